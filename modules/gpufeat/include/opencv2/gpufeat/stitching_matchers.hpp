#ifndef OPENCV_GPUFEAT_STITCHING_MATCHERS_HPP
#define OPENCV_GPUFEAT_STITCHING_MATCHERS_HPP

// Matchers for cv::Stitcher. Include stitching.hpp instead of this.

#include "opencv2/opencv_modules.hpp"

#ifdef HAVE_OPENCV_STITCHING

#include "opencv2/gpufeat/two_view_verifier.hpp"
#include "opencv2/stitching.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief What the two matchers below share. It finds exact neighbours, for all pairs of images in a batch.

Bytes are compared by Hamming distance and floats by L2. A TwoViewVerifier finds the transforms.

OpenCV's `num_matches_thresh2` has no effect. Two images count as duplicates only if nearly all matches fit
and the images also line up, to within 1% of their size. The stitcher of OpenCV 4.6 asks for one pair at a
time, which gives the same results.
*/
template <class Base>
class BatchMatcher : public Base {
    using Features = cv::detail::ImageFeatures;
    using MatchesInfo = cv::detail::MatchesInfo;

public:
    //! Fixes the back end, as BFMatcher::setBackend does.
    void setBackend(Backend backend) { backend_ = backend; }
    //! @see setBackend
    Backend getBackend() const { return backend_; }
    //! Binds it to a device, as BFMatcher::setDevice does.
    void setDevice(int device) { device_ = device; }
    //! @see setDevice
    int getDevice() const { return device_; }

    using Base::operator();
    //! Matches all pairs that the mask allows in a batch, also where OpenCV's operator is not virtual.
    void operator()(const std::vector<Features>& features, std::vector<MatchesInfo>& pairwise_matches,
                    const UMat& mask = UMat()) {
        match(features, pairwise_matches, mask);
    }

protected:
    template <class... Arguments>
    BatchMatcher(TwoViewModel model, float match_conf, Arguments... arguments)
        : Base(arguments...), model_(model), filter_(1.f - match_conf) {
        if (!(match_conf >= 0 && match_conf < 1))
            CV_Error(Error::StsBadArg, format("match_conf is %g; it must be from 0 to below 1", match_conf));
    }

    void match(const Features& features1, const Features& features2, MatchesInfo& matches_info) CV_OVERRIDE {
        const std::vector<Features> two{features1, features2};
        matches_info = matchPairs(two, {Vec2i(0, 1)})[1];
    }

    void match(const std::vector<Features>& features, std::vector<MatchesInfo>& pairwise_matches,
               const UMat& mask) GPUFEAT_OVERRIDES_BATCH_MATCH {
        const int count = static_cast<int>(features.size());
        if (!mask.empty() && (mask.type() != CV_8UC1 || mask.size() != Size(count, count)))
            CV_Error(Error::StsBadArg, format("mask must be empty, or %dx%d CV_8UC1", count, count));
        Mat allowed;
        mask.copyTo(allowed);
        std::vector<Vec2i> pairs;
        for (int i = 0; i < count; ++i)
            for (int j = i + 1; j < count; ++j)
                if (allowed.empty() || allowed.at<uchar>(i, j) != 0)
                    pairs.emplace_back(i, j);
        pairwise_matches.clear();
        FoundPairs(features, matchPairs(features, pairs))(features, pairwise_matches, mask);
    }

private:
    //! Hands the results of a batch to OpenCV's loop over the pairs, which adds the opposite direction.
    class FoundPairs : public cv::detail::FeaturesMatcher {
    public:
        FoundPairs(const std::vector<Features>& features, std::vector<MatchesInfo> infos)
            : first_(features.data()), count_(features.size()), infos_(std::move(infos)) {}

    protected:
        using cv::detail::FeaturesMatcher::match;
        void match(const Features& from, const Features& to, MatchesInfo& info) CV_OVERRIDE {
            info = infos_[(&from - first_) * count_ + (&to - first_)];
        }

    private:
        const Features* first_;
        size_t count_;
        std::vector<MatchesInfo> infos_;
    };

    //! A square table, by rows, with the matches from each image of a pair to the other.
    std::vector<std::vector<DMatch>> findNeighbours(const std::vector<Features>& features,
                                                    const std::vector<Vec2i>& pairs) const {
        std::vector<UMat> descriptors;
        descriptors.reserve(features.size());
        int norm = NORM_HAMMING;
        for (const Features& image : features) {
            if (static_cast<size_t>(image.descriptors.rows) != image.keypoints.size())
                CV_Error(Error::StsBadArg, "features must have one descriptor for each keypoint");
            descriptors.push_back(image.descriptors);
            if (!image.descriptors.empty() && image.descriptors.depth() != CV_8U)
                norm = NORM_L2;
        }
        // As in OpenCV, a match needs a second neighbour to be compared with.
        std::vector<Vec2i> searches;
        for (const Vec2i& pair : pairs)
            for (const Vec2i& search : {pair, Vec2i(pair[1], pair[0])})
                if (descriptors[search[0]].rows > 0 && descriptors[search[1]].rows > 1)
                    searches.push_back(search);
        gpufeat::BFMatcher matcher(norm);
        matcher.setBackend(backend_);
        matcher.setDevice(device_);
        std::vector<std::vector<DMatch>> lists(features.size() * features.size());
        // Batches of this length fill any device, and bound the memory.
        const size_t batchLength = 1024;
        for (size_t start = 0; start < searches.size(); start += batchLength) {
            const std::vector<Vec2i> batch(searches.data() + start,
                                           searches.data() + std::min(start + batchLength, searches.size()));
            std::vector<std::vector<DMatch>> found;
            matcher.matchFilteredBatch(descriptors, descriptors, batch, found, filter_);
            for (size_t i = 0; i < batch.size(); ++i)
                lists[batch[i][0] * features.size() + batch[i][1]].swap(found[i]);
        }
        return lists;
    }

    //! The matches from the first image, then those from the second that are new.
    static std::vector<DMatch> joined(std::vector<DMatch> forwards, const std::vector<DMatch>& backwards,
                                      size_t firstKeypoints) {
        std::vector<int> partners(firstKeypoints, -1);
        for (const DMatch& forward : forwards)
            partners[forward.queryIdx] = forward.trainIdx;
        for (const DMatch& back : backwards)
            if (partners[back.trainIdx] != back.queryIdx)
                forwards.emplace_back(back.trainIdx, back.queryIdx, back.distance);
        return forwards;
    }

    //! OpenCV goes by the confidence alone, and so can lose clean views that are well apart.
    bool areDuplicates(const MatchesInfo& info, Size size) const {
        const std::vector<Point2d> corners{{-0.5 * size.width, -0.5 * size.height},
                                           {0.5 * size.width, -0.5 * size.height},
                                           {-0.5 * size.width, 0.5 * size.height},
                                           {0.5 * size.width, 0.5 * size.height}};
        std::vector<Point2d> moved;
        perspectiveTransform(corners, moved, info.H);
        return info.confidence > GPUFEAT_CONFIDENCE_OF_DUPLICATES &&
               cv::norm(corners, moved, NORM_INF) < 0.01 * std::max(size.width, size.height);
    }

    void takeGeometry(const TwoViewGeometry& found, Size size, MatchesInfo& info) const {
        info.H = found.H;
        info.inliers_mask.assign(info.matches.size(), 0);
        for (size_t i = 0; i < info.matches.size() && info.num_inliers < found.inliers.rows; ++i) {
            const DMatch& match = info.matches[i];
            info.inliers_mask[i] =
                *found.inliers.ptr<Vec2i>(info.num_inliers) == Vec2i(match.queryIdx, match.trainIdx);
            info.num_inliers += info.inliers_mask[i];
        }
        // Brown and Lowe's measure, as in OpenCV.
        info.confidence = info.num_inliers / (8 + 0.3 * static_cast<double>(info.matches.size()));
        if (model_ == MODEL_HOMOGRAPHY && !info.H.empty() && areDuplicates(info, size))
            info.confidence = 0;
    }

    //! A square table, by rows, in which those pairs are filled.
    std::vector<MatchesInfo> matchPairs(const std::vector<Features>& features,
                                        const std::vector<Vec2i>& pairs) const {
        const size_t count = features.size();
        const std::vector<std::vector<DMatch>> lists = findNeighbours(features, pairs);
        std::vector<MatchesInfo> infos(count * count);
        std::vector<Vec2i> tried;
        std::vector<std::vector<Vec2i>> indices;
        for (const Vec2i& pair : pairs) {
            std::vector<DMatch>& matches = infos[pair[0] * count + pair[1]].matches;
            matches = joined(lists[pair[0] * count + pair[1]], lists[pair[1] * count + pair[0]],
                             features[pair[0]].keypoints.size());
            if (static_cast<int>(matches.size()) < this->num_matches_thresh1_)
                continue;
            tried.push_back(pair);
            indices.emplace_back();
            for (const DMatch& match : matches)
                indices.back().emplace_back(match.queryIdx, match.trainIdx);
        }
        // The stitching module's homographies have their origins at the images' centres.
        const float origin = model_ == MODEL_HOMOGRAPHY ? 0.5f : 0;
        std::vector<std::vector<Point2f>> points(count);
        for (size_t i = 0; i < count; ++i)
            for (const KeyPoint& keypoint : features[i].keypoints)
                points[i].push_back(keypoint.pt - Point2f(Size2f(features[i].img_size)) * origin);
        const Ptr<TwoViewVerifier> verifier = TwoViewVerifier::create(model_, 3, 4, 0.995, 2000);
        verifier->setBackend(backend_);
        verifier->setDevice(device_);
        std::vector<TwoViewGeometry> found;
        verifier->verify(points, tried, indices, found);
        for (size_t i = 0; i < tried.size(); ++i)
            takeGeometry(found[i], features[tried[i][0]].img_size, infos[tried[i][0] * count + tried[i][1]]);
        return infos;
    }

    TwoViewModel model_;
    MatchFilter filter_;
    Backend backend_ = BACKEND_AUTO;
    int device_ = ANY_DEVICE;
};

//! Replaces cv::detail::BestOf2NearestMatcher.
class BestOf2NearestMatcher : public BatchMatcher<cv::detail::BestOf2NearestMatcher> {
public:
    /** @param try_use_gpu Ignored; it keeps OpenCV's order of arguments.
    @param match_conf From 0 to below 1: how much nearer than the second neighbour a match must be.
    @param thresholds The further arguments of OpenCV's class, which differ between releases.
    */
    template <class... Thresholds>
    explicit BestOf2NearestMatcher(bool try_use_gpu = false, float match_conf = 0.3f,
                                   Thresholds... thresholds)
        : BatchMatcher(MODEL_HOMOGRAPHY, match_conf, false, match_conf, thresholds...) {
        CV_UNUSED(try_use_gpu);
    }

    //! Takes the constructor's arguments.
    template <class... Arguments>
    static Ptr<gpufeat::BestOf2NearestMatcher> create(Arguments... arguments) {
        return makePtr<gpufeat::BestOf2NearestMatcher>(arguments...);
    }
};

//! Replaces cv::detail::AffineBestOf2NearestMatcher. `try_use_gpu` is ignored.
class AffineBestOf2NearestMatcher : public BatchMatcher<cv::detail::AffineBestOf2NearestMatcher> {
public:
    explicit AffineBestOf2NearestMatcher(bool full_affine = false, bool try_use_gpu = false,
                                         float match_conf = 0.3f, int num_matches_thresh1 = 6)
        : BatchMatcher(full_affine ? MODEL_AFFINE : MODEL_SIMILARITY, match_conf, full_affine, false,
                       match_conf, num_matches_thresh1) {
        CV_UNUSED(try_use_gpu);
    }
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif // HAVE_OPENCV_STITCHING

#endif
