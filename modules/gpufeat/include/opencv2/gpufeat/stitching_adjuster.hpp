#ifndef OPENCV_GPUFEAT_STITCHING_ADJUSTER_HPP
#define OPENCV_GPUFEAT_STITCHING_ADJUSTER_HPP

// Bundle adjustment for cv::Stitcher. Include stitching.hpp instead of this.

#include "opencv2/core.hpp"
#include "opencv2/opencv_modules.hpp"

#ifdef HAVE_OPENCV_STITCHING
#include "opencv2/stitching/detail/motion_estimators.hpp"
#endif

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! @cond IGNORED
//! The work of BundleAdjusterRay. It is in the library because that class is inline.
class CV_EXPORTS RayBundle {
public:
    struct Camera {
        double focal;
        Matx33d rotation;
    };
    struct Pair {
        int images[2];
        //! Each match's x and y in the first image and in the second, from the images' centres.
        std::vector<Vec4d> matches;
    };

    //! Returns whether the cameras are finite.
    bool adjust(TermCriteria criteria);

    std::vector<Camera> cameras;
    std::vector<Pair> pairs;
};
//! @endcond

#ifdef HAVE_OPENCV_STITCHING

/** @brief Replaces cv::detail::BundleAdjusterRay, and finds the same cameras to about six digits.

It runs on the CPU too. It takes each match once in a step, where OpenCV's work for each match grows with the
square of the number of images. Both also solve a system whose cost grows with the cube of that number.
*/
class BundleAdjusterRay : public cv::detail::BundleAdjusterRay {
private:
    bool estimate(const std::vector<cv::detail::ImageFeatures>& features,
                  const std::vector<cv::detail::MatchesInfo>& pairwise_matches,
                  std::vector<cv::detail::CameraParams>& cameras) CV_OVERRIDE {
        const int count = static_cast<int>(features.size());
        if (count == 0 || cameras.size() != features.size() ||
            pairwise_matches.size() != features.size() * count)
            CV_Error(
                Error::StsBadArg,
                format("there are %d images, %zu cameras and %zu pairs; each image must have a camera, and "
                       "a pair with every image",
                       count, cameras.size(), pairwise_matches.size()));
        RayBundle bundle;
        for (int i = 0; i < count; ++i) {
            bundle.cameras.push_back({cameras[i].focal, cameras[i].R});
            for (int j = i + 1; j < count; ++j)
                if (pairwise_matches[i * count + j].confidence > confThresh())
                    bundle.pairs.push_back(
                        {{i, j}, inliersOf(features[i], features[j], pairwise_matches[i * count + j])});
        }
        if (!bundle.adjust(termCriteria()))
            return false;
        // As in OpenCV, the middle image looks straight ahead.
        cv::detail::Graph tree;
        std::vector<int> middles;
        cv::detail::findMaxSpanningTree(count, pairwise_matches, tree, middles);
        for (int i = 0; i < count; ++i) {
            cameras[i].focal = bundle.cameras[i].focal;
            cameras[i].R = Mat(Matx33f(bundle.cameras[middles[0]].rotation.t() * bundle.cameras[i].rotation));
        }
        return true;
    }

    static std::vector<Vec4d> inliersOf(const cv::detail::ImageFeatures& first,
                                        const cv::detail::ImageFeatures& second,
                                        const cv::detail::MatchesInfo& found) {
        const auto fromCentre = [](const cv::detail::ImageFeatures& image, int keypoint) {
            if (keypoint < 0 || static_cast<size_t>(keypoint) >= image.keypoints.size())
                CV_Error(Error::StsBadArg, format("a match names keypoint %d of image %d, which has %zu",
                                                  keypoint, image.img_idx, image.keypoints.size()));
            return Point2d(image.keypoints[keypoint].pt) - Point2d(Size2d(image.img_size)) / 2;
        };
        if (found.inliers_mask.size() < found.matches.size())
            CV_Error(Error::StsBadArg,
                     format("images %d and %d have %zu matches, but their inliers_mask has %zu entries",
                            first.img_idx, second.img_idx, found.matches.size(), found.inliers_mask.size()));
        std::vector<Vec4d> inliers;
        for (size_t i = 0; i < found.matches.size(); ++i)
            if (found.inliers_mask[i]) {
                const Point2d from = fromCentre(first, found.matches[i].queryIdx);
                const Point2d to = fromCentre(second, found.matches[i].trainIdx);
                inliers.emplace_back(from.x, from.y, to.x, to.y);
            }
        return inliers;
    }
};

#endif // HAVE_OPENCV_STITCHING

//! @}

} // namespace gpufeat
} // namespace cv

#endif
