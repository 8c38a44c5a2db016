// Photos' features that stay on the device, and the matching and verification of many pairs of them.

#include "module.hpp"
#include "primitives/features/device_features.hpp"
#include "runtime/device_choice.hpp"

namespace cv::gpufeat::python {
namespace {

using namespace impl;

Target usualTarget() { return chooseTarget({}, Residence::host); }

/// One photo's part of a FeatureBlock, with no unused rows.
class ResidentFeatures {
public:
    ResidentFeatures(nb::handle points, nb::handle descriptors) {
        const BorrowedArray places = borrowInput(points, "points", Axes::table);
        const BorrowedArray rows = borrowInput(descriptors, "descriptors", Axes::rows);
        const nb::gil_scoped_release unlocked;
        const int count = rows.mat.rows;
        layout_ = FeatureBlock::layoutFor(count, {rows.mat.cols, CV_8U});
        Job job(usualTarget());
        memory_ = job.device().allocate(Memory::device, layout_.imageStride);
        const FeatureBlock block{DeviceBytes(memory_.handle()), layout_};
        block.uploadCount(job, count);
        if (count > 0) {
            Mat keypoints = Mat::zeros(count, KEYPOINT_COLUMNS, CV_32F);
            places.mat.colRange(0, 2).convertTo(keypoints.colRange(0, 2), CV_32F);
            job.upload(block.keypoints(count).onDevice, keypoints);
            job.upload(block.descriptors(count).onDevice, rows.mat);
        }
        job.wait();
    }

    const FeatureLayout& layout() const { return layout_; }
    size_t bytes() const { return memory_.bytes; }

    /// Makes these the features of the block's first image.
    void copyTo(Job& job, const FeatureBlock& block) const {
        const auto copy = [&](size_t to, size_t from, size_t bytes) {
            if (bytes > 0)
                job.copy({block.buffer, block.layout.firstImage + to, bytes},
                         {DeviceBytes(memory_.handle()), from, bytes}, bytes, 1);
        };
        job.hold(memory_.owner);
        copy(0, 0, layout_.descriptors);
        copy(block.layout.descriptors, layout_.descriptors,
             size_t{1} * layout_.capacity * layout_.descriptorBytes);
    }

private:
    FeatureLayout layout_{};
    Buffer memory_;
};

/// The results of some pairs, in few arrays.
struct PairTables {
    explicit PairTables(const std::vector<std::vector<DMatch>>& lists,
                        const std::vector<TwoViewGeometry>& found)
        : numbers(static_cast<int>(found.size()), 3), models(numbers.rows, 27, 0.0) {
        for (int i = 0; i < numbers.rows; ++i) {
            const TwoViewGeometry& pair = found[i];
            *numbers.ptr<Vec3i>(i) = {static_cast<int>(lists[i].size()), pair.inliers.rows, pair.kind};
            for (const DMatch& match : lists[i])
                matches.emplace_back(match.queryIdx, match.trainIdx);
            for (int row = 0; row < pair.inliers.rows; ++row)
                inliers.push_back(*pair.inliers.ptr<Vec2i>(row));
            double* place = models[i];
            for (const Mat& model : {pair.F, pair.E, pair.H})
                std::copy_n(model.ptr<double>(), model.total(), std::exchange(place, place + 9));
        }
    }

    nb::tuple asArrays() const {
        const auto arrayOf = [](const std::vector<Vec2i>& rows) {
            return toNumpy(rows.empty() ? Mat(0, 2, CV_32S)
                                        : Mat(rows, true).reshape(1, static_cast<int>(rows.size())));
        };
        return nb::make_tuple(toNumpy(numbers), arrayOf(matches), arrayOf(inliers), toNumpy(models));
    }

    Mat_<int> numbers; // of matches and of inliers, and the kind
    Mat_<double> models;
    std::vector<Vec2i> matches;
    std::vector<Vec2i> inliers;
};

/// It keeps its device memory for the next call, so one thread at a time may use it.
class PairMatcher {
public:
    nb::tuple run(const nb::list& photos, nb::handle pairs, nb::handle cameras, int norm,
                  const MatchFilter& filter) {
        std::vector<const ResidentFeatures*> residents;
        for (const nb::handle photo : photos)
            residents.push_back(nb::cast<const ResidentFeatures*>(photo));
        std::vector<Vec2i> positions;
        CV_Assert(fromPython(pairs, Strictness::strict, positions) && !residents.empty());
        const Mat intrinsics = hostCopyOf(cameras, "cameras");
        const PairTables tables = [&] {
            const nb::gil_scoped_release unlocked;
            gather(residents);
            gpufeat::BFMatcher(norm).matchFeaturesAsync(features_, features_, positions, matches_, filter);
            TwoViewVerifier::create()->verifyAsync(features_, features_, matches_, geometry_, intrinsics);
            std::vector<std::vector<DMatch>> lists;
            std::vector<TwoViewGeometry> found;
            matches_.downloadAll(lists);
            geometry_.downloadAll(found);
            return PairTables(lists, found);
        }();
        return tables.asArrays();
    }

private:
    void gather(const std::vector<const ResidentFeatures*>& photos) {
        int capacity = 1;
        for (const ResidentFeatures* photo : photos)
            capacity = std::max(capacity, photo->layout().capacity);
        // Ties make the counts differ a little, and a size that repeats reuses its memory.
        const FeatureLayout layout =
            FeatureBlock::layoutFor(roundUp(capacity, 256), FeatureBlock::formatOf(photos[0]->layout()));
        Job job(usualTarget());
        features_.state().fill(job.target(), static_cast<int>(photos.size()), layout,
                               [&](const FeatureBlock& block) {
                                   for (size_t i = 0; i < photos.size(); ++i)
                                       photos[i]->copyTo(job, block.from(i));
                               });
    }

    DeviceFeatures features_;
    DeviceMatches matches_;
    DeviceGeometry geometry_;
};

/// For each word, the sum of the rows of bytes that are nearest to it, and then their number.
nb::object sumsByWord(nb::handle descriptors, nb::handle vocabulary) {
    const BorrowedArray rows = borrowInput(descriptors, "descriptors", Axes::rows);
    const BorrowedArray words = borrowInput(vocabulary, "words", Axes::rows);
    const int length = words.mat.cols;
    Mat_<int> sums(words.mat.rows, length + 1, 0);
    {
        const nb::gil_scoped_release unlocked;
        std::vector<DMatch> nearest;
        gpufeat::BFMatcher().match(rows.mat, words.mat, nearest);
        for (const DMatch& match : nearest) {
            int* sum = sums[match.trainIdx];
            std::transform(sum, sum + length, rows.mat.ptr(match.queryIdx), sum, std::plus<>());
            ++sum[length];
        }
    }
    return toNumpy(sums);
}

} // namespace

void defineResidentFeatures(nb::module_& module) {
    nb::class_<ResidentFeatures>(module, "_ResidentFeatures")
        .def(nb::init<nb::handle, nb::handle>())
        .def_prop_ro("bytes", &ResidentFeatures::bytes);
    nb::class_<PairMatcher>(module, "_PairMatcher").def(nb::init<>()).def("run", &PairMatcher::run);
    module.def("_sums_by_word", sumsByWord);
    module.def(
        "_largest_buffer", [] { return usualTarget().device->largestBuffer(); },
        nb::call_guard<nb::gil_scoped_release>());
    // deviceInfo() would tell too, but it starts the other back end's driver as well.
    module.def(
        "_usual_backend", [] { return static_cast<int>(usualTarget().device->backend()); },
        nb::call_guard<nb::gil_scoped_release>());
}

} // namespace cv::gpufeat::python
