#ifndef OPENCV_GPUFEAT_WARPER_HPP
#define OPENCV_GPUFEAT_WARPER_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Projects a camera's image onto a plane, a cylinder or a sphere, as the stitching module's warpers
do.

Every call takes the camera as its 3x3 intrinsic matrix `K` and its 3x3 rotation `R`, in `CV_32F` or `CV_64F`.
Images are of any type that cv::remap takes. Any number of threads may call one object.

The camera may change on every call at no cost. It is read on the host, and a singular or non-finite one is
refused. A view is warped without its parent's pixels, and `dst` may be `src`.

Regions and points are those of OpenCV's warpers. On Linux x86-64 with glibc the maps have the same bits too,
but for under one value in 100,000. Backward maps are within 0.01 px of the true position for focal lengths
and scales up to 5,000 px, and within 2e-6 of larger ones. Like OpenCV's, they lose precision near the plane's
horizon and within 5 degrees of a pole. Their last bits depend on the device.

Positions are rounded to 1/32 px and weighted as by OpenCV 4's remap. Beside that function, nearest and linear
8-bit results are equal, other integers are within 1, and floats are within 1e-5 of the values' range.

Unlike in OpenCV, a ray that misses the plane or lies behind the camera maps to (-1, -1), and sides beyond
32,767 px work. With a pole of the sphere in view, the region is the whole turn, up to that pole. A view that
contains the plane's horizon or the cylinder's axis has no bounded region, and gets OpenCV's; use the sphere
for such views.

A parameter file has the keys `projection`, `scale`, `translationX`, `translationY` and `translationZ`.
*/
class CV_EXPORTS_W Warper : public Algorithm {
public:
    //! The surface that images are projected onto. `AFFINE` is a plane for flat scans, and its `R` is the
    //! affine transform that cv::detail::AffineWarper takes.
    enum Projection { PLANE = 0, CYLINDRICAL = 1, SPHERICAL = 2, AFFINE = 3 };

    /** @brief Creates a warper.

    @param projection The surface.
    @param scale Its distance from the camera in pixels, above 0; usually the focal length.
    */
    CV_WRAP static Ptr<gpufeat::Warper>
    create(gpufeat::Warper::Projection projection = gpufeat::Warper::SPHERICAL, float scale = 1.f);

    //! Where a point of the image lands on the surface.
    CV_WRAP virtual Point2f warpPoint(const Point2f& pt, InputArray K, InputArray R) const = 0;

    //! Where a point of the surface is in the image, or (-1, -1) if it is behind the camera.
    CV_WRAP virtual Point2f warpPointBackward(const Point2f& pt, InputArray K, InputArray R) const = 0;

    //! The region of the surface that an image of that size covers. It needs no device.
    CV_WRAP virtual Rect warpRoi(Size src_size, InputArray K, InputArray R) const = 0;

    /** @brief Builds the two `CV_32FC1` maps with which cv::remap would do what warp() does.

    @return As in the stitching module, the region less one column and one row: the maps have warpRoi's size.
    */
    CV_WRAP virtual Rect buildMaps(Size src_size, InputArray K, InputArray R, OutputArray xmap,
                                   OutputArray ymap) const = 0;

    //! Builds the maps of warpBackward(), of `dst_size`, and returns what buildMaps() does for that size.
    CV_WRAP virtual Rect buildMapsBackward(Size dst_size, InputArray K, InputArray R, OutputArray xmap,
                                           OutputArray ymap) const = 0;

    /** @brief Projects an image onto the surface, without storing maps.

    @param src The image.
    @param K The camera's intrinsic matrix.
    @param R The camera's rotation.
    @param interp_mode #INTER_NEAREST, #INTER_LINEAR, #INTER_CUBIC or #INTER_LANCZOS4.
    @param border_mode Any of #BorderTypes. The constant is 0. With #BORDER_TRANSPARENT, the pixels beyond the
    image keep their values in `dst`, or are 0 if `dst` has to be created.
    @param dst The result, of warpRoi's size.
    @return The top left corner of the result on the surface.
    */
    CV_WRAP virtual Point warp(InputArray src, InputArray K, InputArray R, int interp_mode, int border_mode,
                               OutputArray dst) const = 0;

    //! As warp(), and writes a `CV_8UC1` mask that is 255 where the nearest pixel is in the image, otherwise
    //! 0.
    CV_WRAP virtual Point warpWithMask(InputArray src, InputArray K, InputArray R, int interp_mode,
                                       int border_mode, OutputArray dst, OutputArray mask) const = 0;

    //! The reverse of warp(): from `src`, which has the size of warpRoi for `dst_size`, to the camera's
    //! image.
    CV_WRAP virtual void warpBackward(InputArray src, InputArray K, InputArray R, int interp_mode,
                                      int border_mode, Size dst_size, OutputArray dst) const = 0;

    /** @name Enqueue-only forms
    These wait only to fill an output that is not on the queue's device. A Mat is copied before the call
    returns. A UMat or cuda::GpuMat must stay alive and unchanged until the queue has done the work.
    @{ */
    CV_WRAP virtual Rect buildMapsAsync(Size src_size, InputArray K, InputArray R, OutputArray xmap,
                                        OutputArray ymap, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual Rect buildMapsBackwardAsync(Size dst_size, InputArray K, InputArray R, OutputArray xmap,
                                                OutputArray ymap, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual Point warpAsync(InputArray src, InputArray K, InputArray R, int interp_mode,
                                    int border_mode, OutputArray dst, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual Point warpWithMaskAsync(InputArray src, InputArray K, InputArray R, int interp_mode,
                                            int border_mode, OutputArray dst, OutputArray mask,
                                            const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void warpBackwardAsync(InputArray src, InputArray K, InputArray R, int interp_mode,
                                           int border_mode, Size dst_size, OutputArray dst,
                                           const Queue& queue = Queue()) const = 0;
    //! @}

    CV_WRAP virtual void setProjection(gpufeat::Warper::Projection projection) = 0;
    CV_WRAP virtual gpufeat::Warper::Projection getProjection() const = 0;

    CV_WRAP virtual void setScale(float scale) = 0;
    CV_WRAP virtual float getScale() const = 0;

    //! The `T` of cv::detail::PlaneWarper; at first 0. The other projections refuse any other value.
    CV_WRAP virtual void setTranslation(const Vec3f& translation) = 0;
    //! @see setTranslation
    CV_WRAP virtual Vec3f getTranslation() const = 0;

    //! Fixes the back end. Matrices held by the other one are then copied through the host.
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    //! @see setBackend
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
