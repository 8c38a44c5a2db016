#ifndef OPENCV_GPUFEAT_STITCHING_HPP
#define OPENCV_GPUFEAT_STITCHING_HPP

// Stitcher and its parts. They are all inline, so only a program that includes this links the stitching
// module. OpenCV's build includes every header, so without that module this one is empty.

#include "opencv2/opencv_modules.hpp"

#ifdef HAVE_OPENCV_STITCHING

#include "opencv2/core/ocl.hpp"
#include "opencv2/gpufeat/orb.hpp"
#include "opencv2/gpufeat/scope.hpp"
#include "opencv2/gpufeat/stitching_adjuster.hpp"
#include "opencv2/gpufeat/stitching_matchers.hpp"
#include "opencv2/gpufeat/stitching_parts.hpp"
#include "opencv2/imgproc.hpp"

#include <functional>
#include <numeric>

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief cv::Stitcher with gpufeat's parts, whose images go to the device once.

OpenCV's methods are not virtual. Through a `Ptr<cv::Stitcher>` they use the same parts one by one, which is
slower. A DeviceScope chooses the device.

Warping, gains and blending run as one stage with any seam finder, and any of OpenCV's or gpufeat's exposure
compensators. With another blender, interpolation or kind of warper, the parts run one by one. The panorama is
then not made in tiles, and transparent pixels are refused.
*/
class Stitcher : public cv::Stitcher {
public:
    static Ptr<gpufeat::Stitcher> create(Mode mode = PANORAMA) {
        const Ptr<gpufeat::Stitcher> made = makePtr<gpufeat::Stitcher>();
        static_cast<cv::Stitcher&>(*made) = *cv::Stitcher::create(mode);
        made->setFeaturesFinder(gpufeat::ORB::create());
        made->setSeamFinder(makePtr<gpufeat::GraphCutSeamFinder>(SEAM_COST_COLOR));
        made->setBlender(makePtr<gpufeat::MultiBandBlender>());
        if (mode == SCANS) {
            made->setFeaturesMatcher(makePtr<gpufeat::AffineBestOf2NearestMatcher>());
            made->setWarper(makePtr<gpufeat::AffineWarper>());
        } else {
            made->setFeaturesMatcher(makePtr<gpufeat::BestOf2NearestMatcher>());
            made->setBundleAdjuster(makePtr<gpufeat::BundleAdjusterRay>());
            made->setWarper(makePtr<gpufeat::SphericalWarper>());
            made->setExposureCompensator(makePtr<gpufeat::BlocksGainCompensator>());
        }
        return made;
    }

    /** @brief Finds the cameras, and keeps the images for composePanorama() and rig().

    @param images They have 1, 3 or 4 channels of `CV_8U`, in any container. Transparent pixels are left out.
    @param masks Where each image may have features.
    */
    Status estimateTransform(InputArrayOfArrays images, InputArrayOfArrays masks = noArray()) {
        Transform found = startedWith(images, registrationResol());
        const int count = found.images.count();
        if (!masks.empty() && static_cast<int>(masks.total()) != count)
            CV_Error(Error::StsBadArg, format("there are %d images and %zu masks", count, masks.total()));
        for (int i = 0; i < count && !masks.empty(); ++i)
            if (masks.size(i) != found.images.size(i) || masks.type(i) != CV_8UC1)
                CV_Error(Error::StsBadArg,
                         format("mask %d must be CV_8UC1, and have the size of its image", i));
        const DeviceImages given(masks);
        const SmallImagesOnHost scope(found.images);
        std::vector<Mat> small(count);
        std::vector<Mat> allowed(count);
        for (int i = 0; i < count; ++i) {
            const Shrunk image(found.images, i, found.workScale);
            small[i] = image.colours;
            allowed[i] = given.count() == 0 ? image.opaque
                                            : image.opaque & given.scaled(i, found.workScale, INTER_NEAREST);
        }
        cv::Stitcher registration = *this;
        registration.setRegistrationResol(ORIG_RESOL);
        const Status status = count < 2 ? ERR_NEED_MORE_IMGS : registration.estimateTransform(small, allowed);
        if (count >= 2)
            found.component = registration.component();
        if (status == OK)
            found.cameras = registration.cameras();
        adopt(found);
        return status;
    }

    //! Takes known cameras instead, one for each image of `component`, at the scale of registrationResol().
    Status setTransform(InputArrayOfArrays images, const std::vector<cv::detail::CameraParams>& cameras,
                        const std::vector<int>& component) {
        Transform given = startedWith(images, registrationResol());
        if (given.images.subset(component).count() < 2)
            return ERR_NEED_MORE_IMGS;
        if (cameras.size() != component.size())
            CV_Error(Error::StsBadArg,
                     format("there are %zu cameras for %zu images", cameras.size(), component.size()));
        given.cameras = cameras;
        given.component = component;
        adopt(given);
        return OK;
    }
    //! @overload
    Status setTransform(InputArrayOfArrays images, const std::vector<cv::detail::CameraParams>& cameras) {
        std::vector<int> all(cameras.size());
        std::iota(all.begin(), all.end(), 0);
        return setTransform(images, cameras, all);
    }

    //! The panorama is `CV_8UC3`, or `CV_8UC1` if all images are grey. It may be composed any number of
    //! times.
    Status composePanorama(OutputArray pano) {
        requireCameras();
        fillMask_ = nullptr;
        if (!composesAsRig())
            return composeWithParts(pano);
        const double scale = scaleFor(compositingResol(), transform_.images.size(transform_.component[0]));
        DeviceImages used = transform_.images.subset(transform_.component);
        if (scale != 1) {
            std::vector<Mat> shrunk(used.count());
            for (int i = 0; i < used.count(); ++i)
                shrunk[i] = used.scaled(i, scale);
            used = DeviceImages(shrunk);
        }
        const Ptr<Rig> made = rigFor(used, scale);
        made->setRoundsAsOpenCV(true);
        made->composeHeld(used, pano, noArray());
        fillMask_ = [=](OutputArray mask) { made->composeHeld(used, noArray(), mask); };
        return OK;
    }

    //! The same for new images from the same cameras, in the order that estimateTransform() was given.
    Status composePanorama(InputArrayOfArrays images, OutputArray pano) {
        requireCameras();
        const DeviceImages next(images);
        for (int i = 0; next.count() > 0 && i < std::max(next.count(), transform_.images.count()); ++i)
            if (next.count() != transform_.images.count() || next.size(i) != transform_.images.size(i))
                CV_Error(Error::StsBadArg,
                         "images must have the number and the sizes of those that gave the cameras");
        if (next.count() > 0)
            transform_.images = next;
        return composePanorama(pano);
    }

    //! estimateTransform() and then composePanorama().
    Status stitch(InputArrayOfArrays images, InputArrayOfArrays masks, OutputArray pano) {
        const Status status = estimateTransform(images, masks);
        return status == OK ? composePanorama(pano) : status;
    }
    //! @overload
    Status stitch(InputArrayOfArrays images, OutputArray pano) { return stitch(images, noArray(), pano); }

    //! Finds the gains and the seams, and returns a rig with a camera for each image of component().
    Ptr<Rig> rig() {
        requireCameras();
        if (!composesAsRig())
            CV_Error(Error::StsBadArg,
                     "a rig needs gpufeat's warper, a MultiBandBlender of up to 12 bands with float weights, "
                     "INTER_LINEAR, and one of OpenCV's or gpufeat's exposure compensators");
        const Ptr<Rig> made = rigFor(transform_.images.subset(transform_.component), 1);
        made->setScale(
            static_cast<float>(made->getScale() * scaleFor(compositingResol(),
                                                           transform_.images.size(transform_.component[0]))));
        return made;
    }

    //! The numbers of the images that are in the panorama.
    std::vector<int> component() const { return transform_.component; }
    //! The numbers of the others.
    std::vector<int> leftOut() const {
        std::vector<int> others;
        for (int i = 0; i < transform_.images.count(); ++i)
            if (std::count(transform_.component.begin(), transform_.component.end(), i) == 0)
                others.push_back(i);
        return others;
    }
    std::vector<cv::detail::CameraParams> cameras() const { return transform_.cameras; }
    double workScale() const { return transform_.workScale; }

    //! 255 where the last panorama has an image. It is made on request, which takes a part of that one's
    //! time.
    void resultMask(OutputArray mask) const {
        if (fillMask_)
            fillMask_(mask);
        else
            mask.release();
    }
    //! @overload
    UMat resultMask() const {
        UMat mask;
        resultMask(mask);
        return mask;
    }

private:
    struct Transform {
        DeviceImages images;
        double workScale = 1;
        std::vector<int> component;
        std::vector<cv::detail::CameraParams> cameras;
    };

    //! OpenCV's stages pass UMats. Small ones are best kept on the host, and worked on where the images are.
    class SmallImagesOnHost {
    public:
        explicit SmallImagesOnHost(const DeviceImages& images)
            : device_(images.backend(), Scope::current().device), usedOpenCl_(ocl::useOpenCL()) {
            ocl::setUseOpenCL(false);
        }
        ~SmallImagesOnHost() { ocl::setUseOpenCL(usedOpenCl_); }

    private:
        DeviceScope device_;
        bool usedOpenCl_;
    };

    static double scaleFor(double megapixels, Size size) {
        return megapixels > 0 ? std::min(1.0, std::sqrt(megapixels * 1e6 / size.area())) : 1;
    }

    static Transform startedWith(InputArrayOfArrays images, double megapixels) {
        Transform started;
        started.images = DeviceImages(images);
        if (started.images.count() > 0)
            started.workScale = scaleFor(megapixels, started.images.size(0));
        return started;
    }

    //! An image as OpenCV's parts want it, with three channels and a mask.
    struct Shrunk {
        Shrunk(const DeviceImages& images, int index, double scale)
            : colours(images.scaled(index, scale)), opaque(colours.size(), CV_8UC1, Scalar(255)),
              isGrey(colours.channels() == 1) {
            if (colours.channels() == 4 &&
                cv::mean(alphaOf(images.scaled(index, scale, INTER_AREA)))[0] < 255) {
                // A pixel must be opaque all over. Otherwise it could win a seam, and not be blended.
                cv::resize(alphaOf(images.scaled(index, 1)) >= 128, opaque, Size(), scale, scale, INTER_AREA);
                opaque = opaque == 255;
                colours.setTo(0, ~opaque);
            }
            if (colours.channels() != 3)
                cvtColor(colours, colours, isGrey ? COLOR_GRAY2BGR : COLOR_BGRA2BGR);
        }

        static Mat alphaOf(const Mat& image) {
            Mat alpha;
            extractChannel(image, alpha, 3);
            return alpha;
        }

        Mat colours;
        Mat opaque;
        bool isGrey;
    };

    void adopt(const Transform& transform) {
        transform_ = transform;
        fillMask_ = nullptr;
    }

    void requireCameras() const {
        if (transform_.cameras.empty())
            CV_Error(Error::StsBadArg,
                     "there are no cameras; estimateTransform or setTransform must succeed first");
    }

    template <class Class, class Part>
    static bool isA(const Ptr<Part>& part) {
        return dynamic_cast<const Class*>(part.get()) != nullptr;
    }

    bool composesAsRig() {
        using namespace cv::detail;
        const Ptr<ExposureCompensator> exposure = exposureCompensator();
        return isA<gpufeat::RotationWarper>(warper()->create(1)) && interpolationFlags() == INTER_LINEAR &&
               isA<gpufeat::MultiBandBlender>(blender()) && multiBand().numBands() <= 12 &&
               multiBand().weightType() == CV_32F &&
               (isA<NoExposureCompensator>(exposure) || isA<cv::detail::GainCompensator>(exposure) ||
                isA<cv::detail::ChannelsCompensator>(exposure) || isA<BlocksCompensator>(exposure));
    }

    gpufeat::MultiBandBlender& multiBand() { return *blender().staticCast<gpufeat::MultiBandBlender>(); }

    //! The median focal length, times `zoom`.
    float surfaceScale(double zoom) const {
        std::vector<double> focals(transform_.cameras.size());
        for (size_t i = 0; i < focals.size(); ++i)
            focals[i] = transform_.cameras[i].focal;
        std::sort(focals.begin(), focals.end());
        const auto median =
            static_cast<float>((focals[focals.size() / 2] + focals[(focals.size() - 1) / 2]) / 2);
        return static_cast<float>(median * zoom);
    }

    //! `used` has the component's images, which are `scale` times as large as the given ones.
    Ptr<Rig> rigFor(const DeviceImages& used, double scale) {
        const SmallImagesOnHost scope(used);
        const int count = used.count();
        const double seamScale = scaleFor(seamEstimationResol(), transform_.images.size(0));
        const double seamZoom = seamScale / transform_.workScale;
        const Ptr<cv::detail::RotationWarper> smallWarper = warper()->create(surfaceScale(seamZoom));
        std::vector<Point> corners(count);
        std::vector<UMat> warped(count);
        std::vector<UMat> masks(count);
        bool isGrey = true;
        for (int i = 0; i < count; ++i) {
            const Shrunk small(transform_.images, transform_.component[i], seamScale);
            isGrey &= small.isGrey;
            const cv::detail::CameraParams& camera = transform_.cameras[i];
            const auto zoom = static_cast<float>(seamZoom);
            const Matx33f intrinsics = Matx33f::diag({zoom, zoom, 1}) * Matx33f(camera.K());
            corners[i] = smallWarper->warp(small.colours, intrinsics, camera.R, INTER_LINEAR, BORDER_REFLECT,
                                           warped[i]);
            smallWarper->warp(small.opaque, intrinsics, camera.R, INTER_NEAREST, BORDER_CONSTANT, masks[i]);
        }
        std::vector<Mat> gains;
        exposureCompensator()->feed(corners, warped, masks);
        exposureCompensator()->getMatGains(gains);
        gains.resize(count);
        for (int i = 0; i < count; ++i) {
            exposureCompensator()->apply(i, corners[i], warped[i], masks[i]);
            warped[i].convertTo(warped[i], CV_32F);
        }
        seamFinder()->find(warped, corners, masks);

        const double zoom = scale / transform_.workScale;
        const Ptr<Rig> made = Rig::create(smallWarper.staticCast<gpufeat::RotationWarper>()->getProjection(),
                                          surfaceScale(zoom), multiBand().numBands());
        for (int i = 0; i < count; ++i) {
            const cv::detail::CameraParams& camera = transform_.cameras[i];
            Mat map = gainMapOf(gains[i]);
            if (isGrey && !map.empty())
                extractChannel(map.clone(), map, 0);
            made->addCamera(used.size(i), Matx33d::diag({zoom, zoom, 1}) * Matx33d(camera.K()), camera.R, map,
                            masks[i]);
        }
        return made;
    }

    Status composeWithParts(OutputArray pano) {
        std::vector<Mat> colours(transform_.component.size());
        bool isGrey = true;
        for (size_t i = 0; i < colours.size(); ++i) {
            const Shrunk image(transform_.images, transform_.component[i], 1);
            colours[i] = image.colours;
            isGrey &= image.isGrey;
            if (countNonZero(image.opaque) < image.opaque.size().area())
                CV_Error(Error::StsBadArg,
                         "transparent pixels need the default kinds of warper, blender and interpolation");
        }
        cv::Stitcher byParts = *this;
        const double megapixels = colours[0].size().area() / 1e6;
        byParts.setRegistrationResol(megapixels * std::pow(transform_.workScale, 2));
        byParts.setSeamEstimationResol(
            megapixels * std::pow(scaleFor(seamEstimationResol(), transform_.images.size(0)), 2));
        byParts.setTransform(colours, transform_.cameras);
        Mat result;
        const Status status = byParts.composePanorama(result);
        if (isGrey)
            extractChannel(result.clone(), result, 0);
        deliver(result, pano);
        const UMat mask = byParts.resultMask();
        fillMask_ = [mask](OutputArray to) { deliver(mask, to); };
        return status;
    }

    static void deliver(InputArray from, OutputArray to) {
        if (to.isGpuMat())
            to.getGpuMatRef().upload(from);
        else
            from.copyTo(to);
    }

    Transform transform_;
    std::function<void(OutputArray)> fillMask_;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif // HAVE_OPENCV_STITCHING

#endif
