#include "ops/corners/response.hpp"
#include "ops/tracking/tracked_frame.hpp"
#include "runtime/configurable.hpp"
#include "runtime/device_choice.hpp"

#include <opencv2/gpufeat/scope.hpp>

namespace cv::gpufeat {
namespace impl {
namespace {

constexpr int mostCameras = 1024;

TrackerImages checkedImages(const TrackerSettings& settings, Frames frames, std::vector<Array> rightImages) {
    requireInRange("the number of images", static_cast<int>(frames.size()), 1, mostCameras);
    GPUFEAT_REQUIRE(rightImages.empty() || rightImages.size() == frames.size(),
                    "there are %zu images and %zu right images; each camera must have one of each",
                    frames.size(), rightImages.size());
    const Size size = frames.images[0].size();
    GPUFEAT_REQUIRE(!size.empty(), "the image is empty; the tracker needs a frame");
    checkResponseSize(size, "the image");
    for (const std::vector<Array>* list : {&frames.images, &rightImages})
        for (const Array& image : *list) {
            GPUFEAT_REQUIRE(image.size() == size,
                            "one image is %dx%d and another %dx%d; all must have one size", size.width,
                            size.height, image.size().width, image.size().height);
            checkImage(image, settings.inputRange, "the right image");
        }
    const int count = static_cast<int>(frames.size());
    return {std::move(frames), std::move(rightImages),
            settings.maxModelError > 0 ? camerasOf(settings.cameras, count, settings.model == MODEL_ESSENTIAL)
                                       : std::vector<Camera>()};
}

class Tracker final : public Configurable<PointTracker, TrackerSettings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.PointTracker"; }

    TrackedPoints track(InputArray image, InputArray mask) override {
        const TrackerSettings now = settings();
        return advance(now, Frames::one(image, mask, now.inputRange), {}, Queue(), true)[0];
    }

    TrackedPoints trackStereo(InputArray left, InputArray right, InputArray mask) override {
        const TrackerSettings now = settings();
        return advance(now, Frames::one(left, mask, now.inputRange), {Array(right, "right")}, Queue(),
                       true)[0];
    }

    void trackBatch(InputArrayOfArrays images, std::vector<TrackedPoints>& tracks, InputArrayOfArrays masks,
                    InputArrayOfArrays rightImages) override {
        const TrackerSettings now = settings();
        tracks = advance(now, Frames::list(images, masks, now.inputRange),
                         Array::listOf(rightImages, "rightImages"), Queue(), true);
    }

    void trackAsync(InputArrayOfArrays images, InputArrayOfArrays masks, InputArrayOfArrays rightImages,
                    const Queue& queue) override {
        const TrackerSettings now = settings();
        advance(now, Frames::list(images, masks, now.inputRange), Array::listOf(rightImages, "rightImages"),
                queue, false);
    }

    void download(std::vector<TrackedPoints>& tracks) const override {
        const std::lock_guard lock(framesMutex_);
        tracks.clear();
        if (!last_)
            return;
        Job job(last_->lists.readingTarget());
        tracks = last_->fetch(job);
    }

    void reset() override {
        const std::lock_guard lock(framesMutex_);
        last_.reset();
        spare_.reset();
    }

    void clear() override { reset(); }

    void setCameras(InputArray cameras) override {
        set(&TrackerSettings::cameras, cameras.empty() ? Mat() : Mat(numbersOf(cameras, "cameras").clone()));
    }
    void setInputRange(double low, double high) override {
        set(&TrackerSettings::inputRange, InputRange::fixed(low, high));
    }
    void setMaxBackwardError(double value) override { set(&TrackerSettings::maxBackwardError, value); }
    void setMaxModelError(double value) override { set(&TrackerSettings::maxModelError, value); }
    void setModel(TwoViewModel value) override { set(&TrackerSettings::model, value); }
    void setRefinementRadius(int value) override { set(&TrackerSettings::refinementRadius, value); }
    void setMaxPoints(int value) override { set(&TrackerSettings::maxPoints, value); }
    void setQualityLevel(double value) override { set(&TrackerSettings::qualityLevel, value); }
    void setMinDistance(double value) override { set(&TrackerSettings::minDistance, value); }
    void setWinSize(Size value) override { set(&TrackerSettings::window, value); }
    void setMaxLevel(int value) override { set(&TrackerSettings::maxLevel, value); }

    Mat getCameras() const override { return settings().cameras.clone(); }
    Vec2d getInputRange() const override { return settings().inputRange.bounds(); }
    double getMaxBackwardError() const override { return settings().maxBackwardError; }
    double getMaxModelError() const override { return settings().maxModelError; }
    TwoViewModel getModel() const override { return static_cast<TwoViewModel>(settings().model); }
    int getRefinementRadius() const override { return settings().refinementRadius; }
    int getMaxPoints() const override { return settings().maxPoints; }
    double getQualityLevel() const override { return settings().qualityLevel; }
    double getMinDistance() const override { return settings().minDistance; }
    Size getWinSize() const override { return settings().window; }
    int getMaxLevel() const override { return settings().maxLevel; }

private:
    Target targetFor(const TrackerSettings& now, const TrackerImages& images, const Queue& queue) const {
        if (!last_)
            return chooseTarget(now, residenceOf(images.frames.images, images.frames.masks), queue);
        const Size size = images.frames.images[0].size();
        GPUFEAT_REQUIRE(size == last_->size() &&
                            static_cast<int>(images.frames.size()) == last_->cameraCount(),
                        "this frame has %zu images of %dx%d, but the one before had %d of %dx%d; call "
                        "reset() to start anew",
                        images.frames.size(), size.width, size.height, last_->cameraCount(),
                        last_->size().width, last_->size().height);
        return targetOfResults({{last_->lists, "the frame before"}}, now,
                               queue.backend() == BACKEND_AUTO ? Scope::current().queue : queue);
    }

    /// The new frame is made beside the last, so that a failure loses nothing.
    std::vector<TrackedPoints> advance(const TrackerSettings& now, Frames frames,
                                       std::vector<Array> rightImages, const Queue& queue, bool fetches) {
        const TrackerImages images = checkedImages(now, std::move(frames), std::move(rightImages));
        const std::lock_guard lock(framesMutex_);
        if (!spare_)
            spare_ = std::make_unique<TrackedFrame>();
        std::vector<TrackedPoints> tracks;
        runJob(targetFor(now, images, queue), [&](Job& job) {
            spare_->follow(job, last_.get(), now, images);
            if (fetches)
                tracks = spare_->fetch(job);
        });
        std::swap(last_, spare_);
        return tracks;
    }

    mutable std::mutex framesMutex_;
    std::unique_ptr<TrackedFrame> last_;
    std::unique_ptr<TrackedFrame> spare_;
};

} // namespace
} // namespace impl

Ptr<gpufeat::PointTracker> PointTracker::create(int maxPoints, double qualityLevel, double minDistance,
                                                Size winSize, int maxLevel) {
    return makePtr<impl::Tracker>(
        impl::TrackerSettings{{}, maxPoints, qualityLevel, minDistance, winSize, maxLevel});
}

} // namespace cv::gpufeat
