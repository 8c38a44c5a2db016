#pragma once

// The ways of calling a detector that are timed, for any gpufeat detector class.

#include "cases.hpp"

#include "pictures.hpp"
#include "places.hpp"
#include "support/features.hpp"
#include "support/sample_images.hpp"

#include <memory>
#include <optional>

namespace opencv_test {

/// An image and what to ask of it.
template <class Detector>
struct Workload {
    std::string name;
    std::function<cv::Mat()> image;
    std::function<cv::Ptr<Detector>()> create;
    /// Null for a setting that stock OpenCV lacks.
    std::function<cv::Ptr<cv::Feature2D>()> createStock;
    std::function<Features()> reference;
    /// Describes how far the two agree, and throws if that is not far enough for gpufeat.
    std::function<std::string(const Features& actual, const Features& expected)> judge;
    /// Whether it has a target, and so is timed in every way.
    bool isStandard = false;
    int capacity = 0;

    cv::Ptr<Detector> on(cv::gpufeat::Backend backend) const {
        cv::Ptr<Detector> detector = create();
        detector->setBackend(backend);
        return detector;
    }

    const Features& expected() const {
        if (!*cached)
            *cached = reference();
        return **cached;
    }

    std::string check(const Features& actual) const {
        const auto held = static_cast<double>(cv::gpufeat::deviceMemoryInUse());
        return judge(actual, expected()) + cv::format("; %.1f bytes of device memory a pixel",
                                                      held / static_cast<double>(image().total()));
    }

    std::shared_ptr<std::optional<Features>> cached = std::make_shared<std::optional<Features>>();
};

inline std::string countOf(size_t features) { return cv::format("%zu features", features); }

inline std::string countOfFeatures(const Features& features) { return countOf(features.keypoints.size()); }

inline std::function<cv::Mat()> imageOf(const Picture& picture, int type = CV_8UC1) {
    return [=] { return picture.image(type); };
}

inline std::function<cv::Mat()> imageOf(const std::string& standardSize) {
    return imageOf(Picture::standard(standardSize));
}

/// A judge for a detector that is exact.
inline std::string requireEqual(const Features& actual, const Features& expected) {
    if (const std::string fault = difference(actual, expected); !fault.empty())
        CV_Error(cv::Error::StsError, fault);
    return cv::format("all %zu features equal the reference's", actual.keypoints.size());
}

template <class Place>
auto copyTo(const cv::Mat& image) {
    return placedAs<typename decltype(Place::images)::value_type>(image);
}

template <class Detector, class = void>
inline constexpr bool describes = false;
template <class Detector>
inline constexpr bool describes<Detector, std::void_t<decltype(&Detector::detectAndComputeAsync)>> = true;

enum class Feed { oneImage, rotating, batchOf16 };

template <class Place, class Detector>
PreparedCase enqueuedCase(const Workload<Detector>& work, Feed feed) {
    const cv::Mat image = work.image();
    const int batch = feed == Feed::batchOf16 ? 16 : 1;
    // Rotating inputs take far more memory than an L2 cache has.
    const size_t copies = feed == Feed::rotating ? (size_t{200} << 20) / image.total() : batch;
    const auto place = std::make_shared<Place>();
    for (size_t i = 0; i < copies; ++i)
        place->add(image);
    const cv::Ptr<Detector> detector = work.on(Place::backend);
    cv::gpufeat::DeviceFeatures features(work.capacity);
    return {[=, next = size_t{0}]() mutable {
                const cv::_InputArray input = batch > 1 ? cv::_InputArray(place->images)
                                                        : cv::_InputArray(place->images[next++ % copies]);
                if constexpr (describes<Detector>)
                    detector->detectAndComputeAsync(input, cv::noArray(), features, place->queue);
                else
                    detector->detectAsync(input, cv::noArray(), features, place->queue);
                place->wait();
            },
            [=] { return work.check(downloaded(features, batch - 1)); }, batch};
}

/// The call that stock code makes. With `isCreatedEachTime`, on a new object.
template <class Image>
PreparedCase blockingCase(const std::function<cv::Ptr<cv::Feature2D>()>& create, const Image& image,
                          const std::function<std::string(const Features&)>& check,
                          bool isCreatedEachTime = false) {
    const auto features = std::make_shared<Features>();
    return {[=, kept = create()] {
                const cv::Ptr<cv::Feature2D> detector = isCreatedEachTime ? create() : kept;
                if (detector->descriptorSize() > 0)
                    detector->detectAndCompute(image, cv::noArray(), features->keypoints,
                                               features->descriptors);
                else
                    detector->detect(image, features->keypoints);
            },
            [=] { return check(*features); }};
}

template <class Place, class Detector>
void addBackendCases(std::vector<BenchmarkCase>& cases, const Workload<Detector>& work) {
    if (!cv::gpufeat::available(Place::backend))
        return;
    const auto add = [&](bool applies, const char* suffix, const std::function<PreparedCase()>& prepare) {
        if (applies)
            cases.push_back({work.name + suffix, Place::name, prepare});
    };
    const auto create = [=] { return work.on(Place::backend); };
    const auto check = [=](const Features& features) { return work.check(features); };
    const bool inEveryWay = work.isStandard && Place::hasContainer();
    add(Place::hasContainer(), "", [=] { return enqueuedCase<Place>(work, Feed::oneImage); });
    add(true, "/host", [=] { return blockingCase(create, work.image(), check); });
    add(work.isStandard, "/create", [=] { return blockingCase(create, work.image(), check, true); });
    add(inEveryWay, "/to-host", [=] { return blockingCase(create, copyTo<Place>(work.image()), check); });
    add(inEveryWay, "/rotating", [=] { return enqueuedCase<Place>(work, Feed::rotating); });
    add(inEveryWay && work.name.find("/small") != std::string::npos, "/batch16",
        [=] { return enqueuedCase<Place>(work, Feed::batchOf16); });
}

/// gpufeat on both back ends, and stock OpenCV on the CPU.
template <class Detector>
void addDetectorCases(std::vector<BenchmarkCase>& cases, const Workload<Detector>& work) {
    addBackendCases<OnCuda>(cases, work);
    addBackendCases<OnOpenCl>(cases, work);
    if (work.createStock)
        cases.push_back({work.name + "/host", "cv-cpu",
                         [=] { return blockingCase(work.createStock, work.image(), countOfFeatures); }});
}

/// The steps of a call of a cv::cuda detector.
struct CudaDetectorPeer {
    struct State {
        cv::cuda::Stream stream;
        cv::cuda::GpuMat image, rows, descriptors;
        Features fetched;
    };
    std::function<void(State&)> enqueue;
    std::function<void(State&)> fetch;
    std::function<std::string(State&)> check;
};

template <class Detector>
void addCudaPeerCases(std::vector<BenchmarkCase>& cases, const Workload<Detector>& work,
                      const std::function<CudaDetectorPeer()>& create) {
    if (!OnCuda::hasContainer())
        return;
    for (const bool fromHost : {false, true})
        cases.push_back({work.name + (fromHost ? "/host" : ""), "cv::cuda", [=]() -> PreparedCase {
                             const CudaDetectorPeer peer = create();
                             const cv::Mat image = work.image();
                             const auto state = std::make_shared<CudaDetectorPeer::State>();
                             state->image.upload(image);
                             return {[=] {
                                         if (fromHost)
                                             state->image.upload(image, state->stream);
                                         peer.enqueue(*state);
                                         state->stream.waitForCompletion();
                                         if (fromHost)
                                             peer.fetch(*state);
                                     },
                                     [=] { return peer.check(*state); }};
                         }});
}

/// Stock OpenCV's OpenCL path, which returns its keypoints to the host.
template <class Detector>
void addStockOpenClCase(std::vector<BenchmarkCase>& cases, const Workload<Detector>& work) {
    if (OnOpenCl::hasContainer())
        cases.push_back({work.name, "cv-opencl", [=] {
                             return blockingCase(work.createStock, copyTo<OnOpenCl>(work.image()),
                                                 countOfFeatures);
                         }});
}

} // namespace opencv_test
