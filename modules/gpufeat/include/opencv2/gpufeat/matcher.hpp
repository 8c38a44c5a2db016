#ifndef OPENCV_GPUFEAT_MATCHER_HPP
#define OPENCV_GPUFEAT_MATCHER_HPP

#include "opencv2/gpufeat/device_features.hpp"
#include "opencv2/gpufeat/opencv_versions.hpp"

#include <cfloat>

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! The tests that a query's nearest neighbour has to pass in BFMatcher::matchFiltered.
struct CV_EXPORTS_W_SIMPLE MatchFilter {
    //! Each argument sets the field of its name.
    CV_WRAP explicit MatchFilter(float ratio = 0.8f, bool mutual = false, float maxDistance = FLT_MAX,
                                 float searchRadius = 0);

    /** Lowe's test: the distance must be below this share, at most 1, of the second nearest's, if there is
    one. 0 turns it off. With #NORM_L2SQR, square it. */
    CV_PROP_RW float ratio;
    /** Whether the match must also pass from the train row's side: the query must be that row's nearest, and
    pass Lowe's test against that row's second nearest query. */
    CV_PROP_RW bool mutual;
    //! The greatest distance that passes.
    CV_PROP_RW float maxDistance;
    //! Only train features at most this far from a query's predicted position compete. 0 lets all of them.
    CV_PROP_RW float searchRadius;
};

/** @brief The matches and counts that BFMatcher::matchFilteredAsync leaves on the device.

Pass the same object to each call and its memory is reused. Copies share their contents, as those of a Mat
do. One thread at a time may fill it.
*/
class CV_EXPORTS_W_SIMPLE DeviceMatches {
public:
    CV_WRAP DeviceMatches();

    //! How many pairs the last call had.
    CV_WRAP int pairCount() const;

    //! Waits, then returns how many matches a pair has. Throws if its features had overflowed.
    CV_WRAP int count(int pair = 0) const;

    //! Waits, then fetches a pair's matches in the order of their queries. Throws as count() does.
    CV_WRAP void download(CV_OUT std::vector<DMatch>& matches, int pair = 0) const;

    //! The same for all pairs, which is much faster than one at a time.
    CV_WRAP void downloadAll(CV_OUT std::vector<std::vector<DMatch>>& matches) const;

    /** @brief Points matrix headers at a pair's results, as DeviceFeatures::view does.

    @param matches Rows of four `CV_32S` that hold a DMatch each; the last is the bits of a float.
    @param summary One row of two `CV_32S`: the count, and the #FeatureStatus of the pair's features.
    @param pair The pair's position in the batch.
    */
    void view(OutputArray matches, OutputArray summary, int pair = 0) const;

    //! Enqueues a copy of what view() shows, as DeviceFeatures::copyToAsync does.
    CV_WRAP void copyToAsync(OutputArray matches, OutputArray summary, int pair = 0,
                             const Queue& queue = Queue()) const;

    //! @cond IGNORED
    class State;
    State& state() const { return *state_; }
    //! @endcond

private:
    Ptr<State> state_;
};

/** @brief cv::BFMatcher on the GPU, with the same indices and distances.

Descriptors are rows of `CV_8U` or `CV_32F` in a Mat, UMat or cuda::GpuMat. Neighbours are ordered by
distance, then image, then index. Any number of threads may match with one object, as long as none changes
its collection or its back end meanwhile.

Nothing at a distance of infinity or NaN is a neighbour.

Some calls that fail in cv::BFMatcher work here: those with 2^18 or more train rows, with an empty train set,
with a cross-check together with a mask or a collection, or with a radius of 0. A collection keeps its order
whatever its containers are, and loses no neighbours if an image has fewer than k rows. `radiusMatch` never
returns a masked pair, and with `compactResult` it removes all empty lists.

Through a pointer to one of OpenCV's classes, OpenCV's own checks run first. They take no cuda::GpuMat as a
mask, refuse a radius of 0, and leave the output of `knnMatch` alone if there is no query or no collection.
*/
class CV_EXPORTS_W BFMatcher : public cv::BFMatcher {
public:
    /** @param normType #NORM_L2, #NORM_L2SQR or #NORM_L1; for `CV_8U` also #NORM_HAMMING or #NORM_HAMMING2.
    @param crossCheck Whether match and knnMatch keep only mutual nearest neighbours. k must then be 1.
    */
    CV_WRAP BFMatcher(int normType = NORM_L2, bool crossCheck = false);

    //! Creates a matcher; see the constructor.
    CV_WRAP static Ptr<gpufeat::BFMatcher> create(int normType = NORM_L2, bool crossCheck = false);

    /** @brief Adds one matrix, or a vector of them, in any container to the train collection. Nothing is
    copied.

    A Mat is uploaded on every search, so add a large collection as cuda::GpuMat or UMat.
    `getTrainDescriptors` has an empty Mat in the place of those.
    */
    CV_WRAP void add(InputArrayOfArrays descriptors) CV_OVERRIDE;
    void clear() CV_OVERRIDE;
    Ptr<DescriptorMatcher> clone(bool emptyTrainData = false) const CV_OVERRIDE;

    /** @name The calls of cv::DescriptorMatcher
    These also take a cuda::GpuMat as a mask, and always replace what `matches` held.
    @{ */
    CV_WRAP void match(InputArray queryDescriptors, InputArray trainDescriptors,
                       CV_OUT std::vector<DMatch>& matches, InputArray mask = noArray()) const;
    CV_WRAP void knnMatch(InputArray queryDescriptors, InputArray trainDescriptors,
                          CV_OUT std::vector<std::vector<DMatch>>& matches, int k,
                          InputArray mask = noArray(), bool compactResult = false) const;
    CV_WRAP void radiusMatch(InputArray queryDescriptors, InputArray trainDescriptors,
                             CV_OUT std::vector<std::vector<DMatch>>& matches, float maxDistance,
                             InputArray mask = noArray(), bool compactResult = false) const;
    CV_WRAP void match(InputArray queryDescriptors, CV_OUT std::vector<DMatch>& matches,
                       InputArrayOfArrays masks = noArray());
    CV_WRAP void knnMatch(InputArray queryDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches,
                          int k, InputArrayOfArrays masks = noArray(), bool compactResult = false);
    CV_WRAP void radiusMatch(InputArray queryDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches,
                             float maxDistance, InputArrayOfArrays masks = noArray(),
                             bool compactResult = false);
    //! @}

    /** @brief Finds each query's nearest neighbour, and keeps those that pass the filter.

    @param queryDescriptors The queries.
    @param trainDescriptors The rows to search.
    @param matches The matches, in the order of their queries.
    @param filter The tests. A matcher with `crossCheck` always makes the mutual one.
    @param predictedPoints With a search radius, where each query is expected in the train image: a vector of
    points, or a matrix whose rows start with x and y. A NaN position matches nothing. Other depths than
    `CV_32F` are converted on the host, which waits if they are on a device.
    @param trainPoints With a search radius, where each train feature is.
    */
    CV_WRAP void matchFiltered(InputArray queryDescriptors, InputArray trainDescriptors,
                               CV_OUT std::vector<DMatch>& matches,
                               const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(),
                               InputArray predictedPoints = noArray(),
                               InputArray trainPoints = noArray()) const;

    /** @brief As matchFiltered, for many pairs of images with shared launches.

    @param queryDescriptors A vector of Mat, UMat or cuda::GpuMat, one for each image.
    @param trainDescriptors The same for the other side; it may be the same vector.
    @param pairs The query image and the train image of each pair.
    @param matches The matches of each pair. Their `imgIdx` is always 0.
    @param filter The tests.
    @param predictedPoints With a search radius, a matrix for each pair.
    @param trainPoints With a search radius, a matrix for each train image.
    */
    CV_WRAP void matchFilteredBatch(CV_ND InputArrayOfArrays queryDescriptors,
                                    CV_ND InputArrayOfArrays trainDescriptors,
                                    const std::vector<Vec2i>& pairs,
                                    CV_OUT std::vector<std::vector<DMatch>>& matches,
                                    const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(),
                                    CV_ND InputArrayOfArrays predictedPoints = noArray(),
                                    CV_ND InputArrayOfArrays trainPoints = noArray()) const;

    /** @brief Enqueues matchFilteredBatch, and leaves the matches on the device.

    Each list may also be a single matrix. A Mat is copied before the call returns. A UMat or cuda::GpuMat
    must stay alive and unchanged until the queue has done the work.
    */
    CV_WRAP void
    matchFilteredAsync(CV_ND InputArrayOfArrays queryDescriptors, CV_ND InputArrayOfArrays trainDescriptors,
                       const std::vector<Vec2i>& pairs,
                       CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()),
                       const MatchFilter& filter = MatchFilter(),
                       CV_ND InputArrayOfArrays predictedPoints = noArray(),
                       CV_ND InputArrayOfArrays trainPoints = noArray(), const Queue& queue = Queue()) const;

    /** @brief Enqueues the matching of what a detector left on the device, without waiting for it.

    @param queryFeatures The query images' features.
    @param trainFeatures The train images' features; it may be the same object.
    @param pairs The query image and the train image of each pair.
    @param matches Receives the results.
    @param filter The tests.
    @param predictedPoints With a search radius, a matrix of DeviceFeatures::capacity rows for each pair. With
    noArray(), each query is expected at its own position.
    @param queue A queue on the features' device. It need not be the one that fills them.
    */
    CV_WRAP void
    matchFeaturesAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures,
                       const std::vector<Vec2i>& pairs,
                       CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()),
                       const MatchFilter& filter = MatchFilter(),
                       CV_ND InputArrayOfArrays predictedPoints = noArray(),
                       const Queue& queue = Queue()) const;

    /** @brief As matchFiltered, but each query is compared only with the keypoints in its own window.

    That is how SLAM looks for the points of its map in a new frame.

    @param queryDescriptors The queries.
    @param windows A row for each query: x, y and a radius; or x, y and a radius for each axis; or those four
    and then the least and the greatest octave. A window is a rectangle that includes its edges. One with NaN
    is empty.
    @param trainKeypoints,trainDescriptors The features to search.
    @param matches The matches, in the order of their queries.
    @param filter The tests, without a search radius.
    */
    CV_WRAP void matchInWindows(InputArray queryDescriptors, InputArray windows,
                                const std::vector<KeyPoint>& trainKeypoints, InputArray trainDescriptors,
                                CV_OUT std::vector<DMatch>& matches,
                                const gpufeat::MatchFilter& filter = gpufeat::MatchFilter()) const;

    //! Enqueues matchInWindows against one image of what a detector left on the device.
    CV_WRAP void
    matchInWindowsAsync(InputArray queryDescriptors, InputArray windows, const DeviceFeatures& trainFeatures,
                        CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()),
                        const MatchFilter& filter = MatchFilter(), int image = 0,
                        const Queue& queue = Queue()) const;

    /** @brief Enqueues knnMatch, with matrices as its result. It refuses `crossCheck`.

    It waits only to fill an output that is not on the queue's device.

    @param queryDescriptors The queries.
    @param trainDescriptors The rows to search.
    @param indices k `CV_32S` for each query, nearest first; -1 where there are no more.
    @param distances k `CV_32F` for each query; FLT_MAX where there are no more.
    @param k How many neighbours to find, 1 or more.
    @param mask Which train rows each query may have, or noArray().
    @param queue A cuda::Stream, a `cudaStream_t` or an ocl::Queue.
    */
    CV_WRAP void knnMatchAsync(InputArray queryDescriptors, InputArray trainDescriptors, OutputArray indices,
                               OutputArray distances, int k, InputArray mask = noArray(),
                               const Queue& queue = Queue()) const;

    /** @brief Enqueues radiusMatch, with matrices as its result, as in knnMatchAsync.

    @param queryDescriptors The queries.
    @param trainDescriptors The rows to search.
    @param indices The nearest `capacity` of each query's neighbours.
    @param distances Their distances.
    @param counts A `CV_32S` for each query: how many neighbours it has, even beyond the capacity.
    @param maxDistance The greatest distance of a neighbour.
    @param capacity The columns of `indices` and `distances`, 1 or more.
    @param mask Which train rows each query may have, or noArray().
    @param queue A cuda::Stream, a `cudaStream_t` or an ocl::Queue.
    */
    CV_WRAP void radiusMatchAsync(InputArray queryDescriptors, InputArray trainDescriptors,
                                  OutputArray indices, OutputArray distances, OutputArray counts,
                                  float maxDistance, int capacity, InputArray mask = noArray(),
                                  const Queue& queue = Queue()) const;

    //! Fixes the back end. Matrices held by the other one are then copied through the host.
    CV_WRAP void setBackend(Backend backend);
    //! @see setBackend
    CV_WRAP Backend getBackend() const;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP void setDevice(int device);
    //! @see setDevice
    CV_WRAP int getDevice() const;

    using cv::BFMatcher::read;
    using cv::BFMatcher::write;
    //! Restores the settings that write() stored.
    void read(const FileNode& node) CV_OVERRIDE;
    //! Stores the norm and the cross-check, but not the collection or the device.
    void write(FileStorage& storage) const CV_OVERRIDE;

protected:
    void knnMatchImpl(InputArray queryDescriptors, std::vector<std::vector<DMatch>>& matches, int k,
                      InputArrayOfArrays masks, bool compactResult) CV_OVERRIDE;
    void radiusMatchImpl(InputArray queryDescriptors, std::vector<std::vector<DMatch>>& matches,
                         float maxDistance, InputArrayOfArrays masks, bool compactResult) CV_OVERRIDE;

private:
    class Calls;

    // An image has the same index in this and in the base class's two collections, and is empty in two of
    // them.
    std::vector<cuda::GpuMat> gpuTrainDescCollection_;
    Backend backend_ = BACKEND_AUTO;
    int device_ = ANY_DEVICE;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
