#include "ops/matching/checks.hpp"
#include "ops/matching/neighbour_calls.hpp"
#include "ops/matching/pair_calls.hpp"
#include "ops/matching/window_calls.hpp"
#include "runtime/parameter_file.hpp"

namespace cv::gpufeat {
using namespace impl;

namespace {

/// GpuMat::clone() knows no CudaScope, and needs an OpenCV with CUDA.
cuda::GpuMat copyOf(const cuda::GpuMat& original) {
    cuda::GpuMat copy;
    if (original.empty())
        return copy;
    const Array from(original, "descriptors");
    runCall({}, {from}, {copy}, [&](Call& call) {
        writeOutput(call.job(), {from.size(), from.type(), from.bind(call.job())}, copy);
    });
    return copy;
}

} // namespace

/// Turns a matcher's members into calls, which keeps the private types out of the public header.
class BFMatcher::Calls {
public:
    explicit Calls(const BFMatcher& matcher) : matcher_(matcher) {}

    MatcherSettings settings() const {
        return {{matcher_.backend_, matcher_.device_}, matcher_.normType, matcher_.crossCheck};
    }

    NeighbourCall among(InputArray query, InputArray train, InputArray mask) const {
        return {settings(), query, Array::listOf(train, "trainDescriptors"), mask};
    }

    NeighbourCall inCollection(InputArray query, InputArrayOfArrays masks) const {
        std::vector<Array> images;
        for (size_t i = 0; i < matcher_.trainDescCollection.size(); ++i) {
            if (!matcher_.gpuTrainDescCollection_[i].empty())
                images.emplace_back(matcher_.gpuTrainDescCollection_[i], "descriptors");
            else if (!matcher_.utrainDescCollection[i].empty())
                images.emplace_back(matcher_.utrainDescCollection[i], "descriptors");
            else
                images.emplace_back(matcher_.trainDescCollection[i], "descriptors");
        }
        return {settings(), query, std::move(images), masks};
    }

private:
    const BFMatcher& matcher_;
};

MatchFilter::MatchFilter(float ratio_, bool mutual_, float maxDistance_, float searchRadius_)
    : ratio(ratio_), mutual(mutual_), maxDistance(maxDistance_), searchRadius(searchRadius_) {}

BFMatcher::BFMatcher(int normType_, bool crossCheck_) : cv::BFMatcher(normType_, crossCheck_) {
    checkNorm(normType);
}

Ptr<gpufeat::BFMatcher> BFMatcher::create(int normType, bool crossCheck) {
    return makePtr<gpufeat::BFMatcher>(normType, crossCheck);
}

void BFMatcher::add(InputArrayOfArrays descriptors) {
    for (const Array& image : Array::listOf(descriptors, "descriptors")) {
        trainDescCollection.push_back(image.heldAs<Mat>());
        utrainDescCollection.push_back(image.heldAs<UMat>());
        gpuTrainDescCollection_.push_back(image.heldAs<cuda::GpuMat>());
    }
}

void BFMatcher::clear() {
    cv::BFMatcher::clear();
    gpuTrainDescCollection_.clear();
}

Ptr<DescriptorMatcher> BFMatcher::clone(bool emptyTrainData) const {
    const Ptr<gpufeat::BFMatcher> copy = create(normType, crossCheck);
    copy->backend_ = backend_;
    copy->device_ = device_;
    for (size_t i = 0; !emptyTrainData && i < trainDescCollection.size(); ++i) {
        copy->trainDescCollection.push_back(trainDescCollection[i].clone());
        copy->utrainDescCollection.push_back(utrainDescCollection[i].clone());
        copy->gpuTrainDescCollection_.push_back(copyOf(gpuTrainDescCollection_[i]));
    }
    return copy;
}

void BFMatcher::match(InputArray queryDescriptors, InputArray trainDescriptors, std::vector<DMatch>& matches,
                      InputArray mask) const {
    Calls(*this).among(queryDescriptors, trainDescriptors, mask).nearest(matches);
}

void BFMatcher::knnMatch(InputArray queryDescriptors, InputArray trainDescriptors, MatchLists& matches, int k,
                         InputArray mask, bool compactResult) const {
    Calls(*this).among(queryDescriptors, trainDescriptors, mask).nearest(k, compactResult, matches);
}

void BFMatcher::radiusMatch(InputArray queryDescriptors, InputArray trainDescriptors, MatchLists& matches,
                            float maxDistance, InputArray mask, bool compactResult) const {
    Calls(*this).among(queryDescriptors, trainDescriptors, mask).within(maxDistance, compactResult, matches);
}

void BFMatcher::match(InputArray queryDescriptors, std::vector<DMatch>& matches, InputArrayOfArrays masks) {
    Calls(*this).inCollection(queryDescriptors, masks).nearest(matches);
}

void BFMatcher::knnMatch(InputArray queryDescriptors, MatchLists& matches, int k, InputArrayOfArrays masks,
                         bool compactResult) {
    knnMatchImpl(queryDescriptors, matches, k, masks, compactResult);
}

void BFMatcher::radiusMatch(InputArray queryDescriptors, MatchLists& matches, float maxDistance,
                            InputArrayOfArrays masks, bool compactResult) {
    radiusMatchImpl(queryDescriptors, matches, maxDistance, masks, compactResult);
}

void BFMatcher::knnMatchImpl(InputArray queryDescriptors, MatchLists& matches, int k,
                             InputArrayOfArrays masks, bool compactResult) {
    Calls(*this).inCollection(queryDescriptors, masks).nearest(k, compactResult, matches);
}

void BFMatcher::radiusMatchImpl(InputArray queryDescriptors, MatchLists& matches, float maxDistance,
                                InputArrayOfArrays masks, bool compactResult) {
    Calls(*this).inCollection(queryDescriptors, masks).within(maxDistance, compactResult, matches);
}

void BFMatcher::matchFiltered(InputArray queryDescriptors, InputArray trainDescriptors,
                              std::vector<DMatch>& matches, const MatchFilter& filter,
                              InputArray predictedPoints, InputArray trainPoints) const {
    const PairCall call(Calls(*this).settings(), {Array(queryDescriptors, "queryDescriptors")},
                        {Array(trainDescriptors, "trainDescriptors")}, filter, {{0, 0}}, predictedPoints,
                        trainPoints);
    matches = std::move(call.run()[0]);
}

void BFMatcher::matchFilteredBatch(InputArrayOfArrays queryDescriptors, InputArrayOfArrays trainDescriptors,
                                   const std::vector<Vec2i>& pairs, MatchLists& matches,
                                   const MatchFilter& filter, InputArrayOfArrays predictedPoints,
                                   InputArrayOfArrays trainPoints) const {
    matches = PairCall(Calls(*this).settings(), Array::listOf(queryDescriptors, "queryDescriptors"),
                       Array::listOf(trainDescriptors, "trainDescriptors"), filter, pairs, predictedPoints,
                       trainPoints)
                  .run();
}

void BFMatcher::matchFilteredAsync(InputArrayOfArrays queryDescriptors, InputArrayOfArrays trainDescriptors,
                                   const std::vector<Vec2i>& pairs, DeviceMatches& matches,
                                   const MatchFilter& filter, InputArrayOfArrays predictedPoints,
                                   InputArrayOfArrays trainPoints, const Queue& queue) const {
    PairCall(Calls(*this).settings(), Array::listOf(queryDescriptors, "queryDescriptors"),
             Array::listOf(trainDescriptors, "trainDescriptors"), filter, pairs, predictedPoints, trainPoints)
        .enqueue(matches, queue);
}

void BFMatcher::matchFeaturesAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures,
                                   const std::vector<Vec2i>& pairs, DeviceMatches& matches,
                                   const MatchFilter& filter, InputArrayOfArrays predictedPoints,
                                   const Queue& queue) const {
    enqueueFeatureMatching(Calls(*this).settings(), queryFeatures, trainFeatures, filter, pairs,
                           predictedPoints, matches, queue);
}

void BFMatcher::matchInWindows(InputArray queryDescriptors, InputArray windows,
                               const std::vector<KeyPoint>& trainKeypoints, InputArray trainDescriptors,
                               std::vector<DMatch>& matches, const MatchFilter& filter) const {
    matches = WindowCall(Calls(*this).settings(), queryDescriptors, windows, filter)
                  .run(trainKeypoints, trainDescriptors);
}

void BFMatcher::matchInWindowsAsync(InputArray queryDescriptors, InputArray windows,
                                    const DeviceFeatures& trainFeatures, DeviceMatches& matches,
                                    const MatchFilter& filter, int image, const Queue& queue) const {
    WindowCall(Calls(*this).settings(), queryDescriptors, windows, filter)
        .enqueue(trainFeatures, image, matches, queue);
}

void BFMatcher::knnMatchAsync(InputArray queryDescriptors, InputArray trainDescriptors, OutputArray indices,
                              OutputArray distances, int k, InputArray mask, const Queue& queue) const {
    const NeighbourCall call(Calls(*this).settings(), queryDescriptors,
                             {Array(trainDescriptors, "trainDescriptors")}, mask);
    const EnqueueScope scope(queue);
    call.enqueueNearest(k, indices, distances);
}

void BFMatcher::radiusMatchAsync(InputArray queryDescriptors, InputArray trainDescriptors,
                                 OutputArray indices, OutputArray distances, OutputArray counts,
                                 float maxDistance, int capacity, InputArray mask, const Queue& queue) const {
    const NeighbourCall call(Calls(*this).settings(), queryDescriptors,
                             {Array(trainDescriptors, "trainDescriptors")}, mask);
    const EnqueueScope scope(queue);
    call.enqueueWithin(maxDistance, capacity, indices, distances, counts);
}

void BFMatcher::setBackend(Backend backend) {
    checkBackend(backend);
    backend_ = backend;
}

Backend BFMatcher::getBackend() const { return backend_; }

void BFMatcher::setDevice(int device) {
    checkDeviceNumber(device);
    device_ = device;
}

int BFMatcher::getDevice() const { return device_; }

void BFMatcher::read(const FileNode& node) {
    // The stock class writes nothing.
    if (node.empty() || node.isNone())
        return;
    MatcherSettings changed = Calls(*this).settings();
    readSettings(node, changed);
    checkNorm(changed.norm);
    normType = changed.norm;
    crossCheck = changed.crossCheck;
}

void BFMatcher::write(FileStorage& storage) const {
    writeSettings(storage, "DescriptorMatcher.BFMatcher", Calls(*this).settings());
}

} // namespace cv::gpufeat
