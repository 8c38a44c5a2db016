#ifndef OPENCV_GPUFEAT_STITCHING_PARTS_HPP
#define OPENCV_GPUFEAT_STITCHING_PARTS_HPP

// The parts of cv::Stitcher that compose a panorama. Include stitching.hpp instead of this.

#include "opencv2/opencv_modules.hpp"

#ifdef HAVE_OPENCV_STITCHING

#include "opencv2/gpufeat/panorama.hpp"
#include "opencv2/stitching.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! A Warper behind the stitching module's interface.
class RotationWarper : public cv::detail::RotationWarper {
public:
    explicit RotationWarper(const Ptr<Warper>& warper) : warper_(warper) { CV_Assert(warper); }

    Point2f warpPoint(const Point2f& pt, InputArray K, InputArray R) CV_OVERRIDE {
        return warper_->warpPoint(pt, K, R);
    }
    Point2f warpPointBackward(const Point2f& pt, InputArray K, InputArray R) CV_OVERRIDE {
        return warper_->warpPointBackward(pt, K, R);
    }
    Rect warpRoi(Size src_size, InputArray K, InputArray R) CV_OVERRIDE {
        return warper_->warpRoi(src_size, K, R);
    }
    Rect buildMaps(Size src_size, InputArray K, InputArray R, OutputArray xmap,
                   OutputArray ymap) CV_OVERRIDE {
        return warper_->buildMaps(src_size, K, R, xmap, ymap);
    }
    Point warp(InputArray src, InputArray K, InputArray R, int interp_mode, int border_mode,
               OutputArray dst) CV_OVERRIDE {
        return warper_->warp(src, K, R, interp_mode, border_mode, dst);
    }
    void warpBackward(InputArray src, InputArray K, InputArray R, int interp_mode, int border_mode,
                      Size dst_size, OutputArray dst) CV_OVERRIDE {
        warper_->warpBackward(src, K, R, interp_mode, border_mode, dst_size, dst);
    }
    float getScale() const CV_OVERRIDE { return warper_->getScale(); }
    void setScale(float scale) CV_OVERRIDE { warper_->setScale(scale); }
    Warper::Projection getProjection() const { return warper_->getProjection(); }

private:
    Ptr<Warper> warper_;
};

//! For cv::Stitcher::setWarper, under the four names below.
template <Warper::Projection projection>
class WarperCreatorFor : public cv::WarperCreator {
public:
    //! @param backend As in Warper::setBackend.
    //! @param device As in Warper::setDevice.
    explicit WarperCreatorFor(Backend backend = BACKEND_AUTO, int device = ANY_DEVICE)
        : backend_(backend), device_(device) {}

    Ptr<cv::detail::RotationWarper> create(float scale) const CV_OVERRIDE {
        const Ptr<Warper> warper = Warper::create(projection, scale);
        warper->setBackend(backend_);
        warper->setDevice(device_);
        return makePtr<gpufeat::RotationWarper>(warper);
    }

private:
    Backend backend_;
    int device_;
};

using PlaneWarper = WarperCreatorFor<Warper::PLANE>;             //!< Replaces cv::PlaneWarper.
using CylindricalWarper = WarperCreatorFor<Warper::CYLINDRICAL>; //!< Replaces cv::CylindricalWarper.
using SphericalWarper = WarperCreatorFor<Warper::SPHERICAL>;     //!< Replaces cv::SphericalWarper.
using AffineWarper = WarperCreatorFor<Warper::AFFINE>;           //!< Replaces cv::AffineWarper.

//! One image's gains from `getMatGains` of any of OpenCV's compensators, as applyGains() and Rig take them.
inline Mat gainMapOf(const Mat& gains) {
    const bool isScalar = gains.type() == CV_64FC1 && gains.size() == Size(1, 4);
    return isScalar ? gains.rowRange(0, 3).clone().reshape(3, 1) : gains;
}

//! What the four exposure compensators below share. Unlike OpenCV's, `feed` never changes the images.
template <class Base, bool perChannel>
class CompensatorFor : public Base {
public:
    using Base::Base;

    void feed(const std::vector<Point>& corners, const std::vector<UMat>& images,
              const std::vector<UMat>& masks) {
        if (!this->getUpdateGain() && gains_.size() == images.size())
            return;
        std::vector<Mat> found = find(*this, corners, images, masks);
        setMatGains(found);
    }

    void feed(const std::vector<Point>& corners, const std::vector<UMat>& images,
              const std::vector<std::pair<UMat, uchar>>& masks) CV_OVERRIDE {
        std::vector<UMat> counted(masks.size());
        for (size_t i = 0; i < masks.size(); ++i)
            if (masks[i].second == 255)
                counted[i] = masks[i].first;
            else
                compare(masks[i].first, masks[i].second, counted[i], CMP_EQ);
        feed(corners, images, counted);
    }

    void apply(int index, Point /*corner*/, InputOutputArray image, InputArray /*mask*/) CV_OVERRIDE {
        if (index < 0 || index >= static_cast<int>(gains_.size()))
            CV_Error(Error::StsBadArg,
                     format("index is %d, but there are gains for %zu images", index, gains_.size()));
        applyGains(image, gainMapOf(gains_[index]), image);
    }

    void getMatGains(std::vector<Mat>& umv) CV_OVERRIDE { umv = copiesOf(gains_); }

    void setMatGains(std::vector<Mat>& umv) CV_OVERRIDE {
        tellBase(*this, umv);
        gains_ = copiesOf(umv);
    }

private:
    static std::vector<Mat> copiesOf(std::vector<Mat> maps) {
        for (Mat& map : maps)
            map = map.clone();
        return maps;
    }

    static std::vector<Mat> find(cv::detail::BlocksCompensator& settings, InputArray corners,
                                 InputArrayOfArrays images, InputArrayOfArrays masks) {
        std::vector<Mat> maps;
        findGains(images, corners, masks, maps, settings.getBlockSize(), perChannel, settings.getNrFeeds(),
                  settings.getNrGainsFilteringIterations(), settings.getSimilarityThreshold());
        return maps;
    }

    std::vector<Mat> find(const cv::detail::ExposureCompensator& /*wholeImages*/, InputArray corners,
                          InputArrayOfArrays images, InputArrayOfArrays masks) {
        std::vector<Mat> maps;
        findGains(images, corners, masks, maps, Size(), perChannel, this->getNrFeeds(), 0,
                  this->getSimilarityThreshold());
        for (Mat& map : maps)
            map = Mat(cv::mean(map)).rowRange(0, perChannel ? 4 : 1).clone();
        return maps;
    }

    static void tellBase(cv::detail::BlocksCompensator& /*hasNoOtherGetter*/, std::vector<Mat>& /*gains*/) {}

    //! For `gains()`, which is not virtual. OpenCV's `setMatGains` may append, so a new object takes them.
    void tellBase(const cv::detail::ExposureCompensator& /*wholeImages*/, std::vector<Mat>& gains) {
        Base renewed(this->getNrFeeds());
        renewed.setSimilarityThreshold(this->getSimilarityThreshold());
        renewed.setUpdateGain(this->getUpdateGain());
        renewed.setMatGains(gains);
        Base::operator=(renewed);
    }

    std::vector<Mat> gains_;
};

//! @name Exposure compensators
//! Each replaces the class of its name in cv::detail.
//! @{
using GainCompensator = CompensatorFor<cv::detail::GainCompensator, false>;
using ChannelsCompensator = CompensatorFor<cv::detail::ChannelsCompensator, true>;
using BlocksGainCompensator = CompensatorFor<cv::detail::BlocksGainCompensator, false>;
using BlocksChannelsCompensator = CompensatorFor<cv::detail::BlocksChannelsCompensator, true>;
//! @}

//! Replaces cv::detail::GraphCutSeamFinder, with findSeams().
class GraphCutSeamFinder : public cv::detail::GraphCutSeamFinder {
public:
    explicit GraphCutSeamFinder(int cost_type = COST_COLOR_GRAD, float terminal_cost = 10000.f,
                                float bad_region_penalty = 1000.f)
        : costType_(cost_type), terminalCost_(terminal_cost), badRegionPenalty_(bad_region_penalty) {}

    explicit GraphCutSeamFinder(const String& cost_type, float terminal_cost = 10000.f,
                                float bad_region_penalty = 1000.f)
        : cv::detail::GraphCutSeamFinder(cost_type),
          costType_(cost_type == "COST_COLOR" ? COST_COLOR : COST_COLOR_GRAD), terminalCost_(terminal_cost),
          badRegionPenalty_(bad_region_penalty) {}

    void find(const std::vector<UMat>& src, const std::vector<Point>& corners,
              std::vector<UMat>& masks) CV_OVERRIDE {
        findSeams(src, corners, masks, masks, costType_, terminalCost_, badRegionPenalty_);
    }

private:
    int costType_;
    float terminalCost_;
    float badRegionPenalty_;
};

//! What the two blenders below share.
template <class Base>
class BlenderFor : public Base {
public:
    using cv::detail::Blender::prepare;
    void feed(InputArray img, InputArray mask, Point tl) CV_OVERRIDE { blender_->feed(img, mask, tl); }
    void blend(InputOutputArray dst, InputOutputArray dst_mask) CV_OVERRIDE {
        blender_->blend(dst, dst_mask);
    }

protected:
    using Base::Base;

    Ptr<ImageBlender> blender_ = ImageBlender::create();
};

//! Replaces cv::detail::FeatherBlender, with an ImageBlender.
class FeatherBlender : public BlenderFor<cv::detail::FeatherBlender> {
public:
    explicit FeatherBlender(float initial_sharpness = 0.02f) : BlenderFor(initial_sharpness) {
        blender_->setKind(ImageBlender::FEATHER);
    }

    using BlenderFor::prepare;
    void prepare(Rect dst_roi) CV_OVERRIDE {
        blender_->setSharpness(sharpness());
        blender_->prepare(dst_roi);
    }
};

//! Replaces cv::detail::MultiBandBlender, with an ImageBlender. `try_gpu` is ignored.
class MultiBandBlender : public BlenderFor<cv::detail::MultiBandBlender> {
public:
    explicit MultiBandBlender(int try_gpu = false, int num_bands = 5, int weight_type = CV_32F)
        : BlenderFor(false, num_bands, weight_type) {
        CV_UNUSED(try_gpu);
        blender_->setWeightType(weight_type);
    }

    int weightType() const { return blender_->getWeightType(); }

    using BlenderFor::prepare;
    void prepare(Rect dst_roi) CV_OVERRIDE {
        blender_->setNumBands(numBands());
        blender_->prepare(dst_roi);
    }
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif // HAVE_OPENCV_STITCHING

#endif
