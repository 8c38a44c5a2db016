#ifndef OPENCV_GPUFEAT_PANORAMA_HPP
#define OPENCV_GPUFEAT_PANORAMA_HPP

// The stages that turn warped images into a panorama. They do not need OpenCV's stitching module.

#include "opencv2/gpufeat/opencv_versions.hpp"
#include "opencv2/gpufeat/warper.hpp"
#include "opencv2/imgproc.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Finds the gains that make overlapping images equally bright, as OpenCV's exposure compensators do.

@param images Warped images, with 1, 3 or 4 channels of `CV_8U`. A fourth channel is ignored.
@param corners Each image's top left corner on the panorama, as two whole numbers.
@param masks A `CV_8UC1` mask for each image. Pixels count where it is 255.
@param gains A small map of `CV_32F` for each image, for applyGains().
@param blockSize Each block of about this size gets a gain. With (0, 0) each image gets one.
@param perChannel Whether each colour has its own gains. The maps of colour images then have three channels.
@param feeds How many times the gains are found again, with the earlier ones applied.
@param smoothings How many times a map of blocks is smoothed.
@param similarityThreshold Below 1, pixels whose colours are further apart than this times 255 are left out.
*/
CV_EXPORTS_W void findGains(InputArrayOfArrays images, InputArray corners, InputArrayOfArrays masks,
                            OutputArrayOfArrays gains, Size blockSize = Size(32, 32), bool perChannel = false,
                            int feeds = 1, int smoothings = 2, double similarityThreshold = 1);

//! Multiplies an 8-bit image by a map of gains, which is stretched to its size. Alpha stays as it is.
CV_EXPORTS_W void applyGains(InputArray src, InputArray gains, OutputArray dst);

//! What a seam pays for passing between two pixels. The values are those of cv::detail::GraphCutSeamFinder.
enum SeamCost {
    SEAM_COST_COLOR = 0,     //!< The squared difference of the two images' colours.
    SEAM_COST_COLOR_GRAD = 1 //!< The same, divided by their squared gradients, so seams follow edges.
};

/** @brief Gives each pixel of an overlap to one image, by a minimum cut for each pair of images in turn.

The graph is that of OpenCV's GraphCutSeamFinder, with weights that are not whole numbers rounded, usually to
1/1024.

@param images Warped images, with 1, 3 or 4 channels of `CV_8U` or `CV_32F`. A fourth channel is ignored.
@param corners Each image's top left corner on the panorama, as two whole numbers.
@param masks A `CV_8UC1` mask for each image.
@param seamMasks Those masks, with 0 where another image has won the pixel. It may be `masks` itself.
@param costType A #SeamCost.
@param terminalCost What it costs to put a pixel that one image alone has on the other's side.
@param badRegionPenalty What a seam pays more for each step outside the overlap.
*/
CV_EXPORTS_W void findSeams(InputArrayOfArrays images, InputArray corners, InputArrayOfArrays masks,
                            OutputArrayOfArrays seamMasks, int costType = SEAM_COST_COLOR,
                            float terminalCost = 10000.f, float badRegionPenalty = 1000.f);

/** @brief Blends warped images, with the arithmetic of OpenCV's FeatherBlender and MultiBandBlender.

Call prepare(), then feed() for each image, then blend(). Settings take effect in prepare().
*/
class CV_EXPORTS_W ImageBlender : public Algorithm {
public:
    //! The values are those of cv::detail::Blender.
    enum Kind { FEATHER = 1, MULTI_BAND = 2 };

    /** @brief Creates a blender.

    @param kind Whether weights fall off towards each mask's edge, or each band of frequencies is blended
    alone.
    @param numBands For `MULTI_BAND`. Each further band doubles the width that exposure is blended over.
    @param weightType For `MULTI_BAND`: `CV_32F` or `CV_16S`.
    @param sharpness For `FEATHER`: how much the weight rises with each pixel from the edge.
    */
    CV_WRAP static Ptr<gpufeat::ImageBlender>
    create(gpufeat::ImageBlender::Kind kind = gpufeat::ImageBlender::MULTI_BAND, int numBands = 5,
           int weightType = CV_32F, float sharpness = 0.02f);

    //! Starts a panorama over that region.
    CV_WRAP virtual void prepare(Rect dst_roi) = 0;
    //! Adds an image with 1, 3 or 4 channels of `CV_8U` or `CV_16S`, whose top left corner is at `tl`. Its
    //! mask is `CV_8UC1`.
    CV_WRAP virtual void feed(InputArray img, InputArray mask, Point tl) = 0;
    //! Ends the panorama. It is `CV_16SC3`, and its mask is 255 where any image had weight.
    CV_WRAP virtual void blend(OutputArray dst, OutputArray dst_mask = noArray()) = 0;

    CV_WRAP virtual void setKind(gpufeat::ImageBlender::Kind kind) = 0;
    CV_WRAP virtual gpufeat::ImageBlender::Kind getKind() const = 0;
    CV_WRAP virtual void setNumBands(int numBands) = 0;
    CV_WRAP virtual int getNumBands() const = 0;
    CV_WRAP virtual void setWeightType(int weightType) = 0;
    CV_WRAP virtual int getWeightType() const = 0;
    CV_WRAP virtual void setSharpness(float sharpness) = 0;
    CV_WRAP virtual float getSharpness() const = 0;

    //! @copydoc cv::gpufeat::Warper::setBackend
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    //! @see setBackend
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

//! @cond IGNORED
//! Stitcher's images, which go to the device once. It is in the library because Stitcher is inline.
class CV_EXPORTS DeviceImages {
public:
    struct Held;

    DeviceImages();
    explicit DeviceImages(InputArrayOfArrays images);

    int count() const;
    Size size(int index) const;
    Backend backend() const;
    Mat scaled(int index, double scale, int interpolation = INTER_LINEAR_EXACT) const;
    DeviceImages subset(const std::vector<int>& indices) const;
    const Held& held() const { return *held_; }

private:
    std::shared_ptr<Held> held_;
};
//! @endcond

/** @brief Cameras whose places, gains and seams are fixed, so that each set of frames only needs composing.

Stitcher::rig() calibrates one, and `write` and `read` keep it. Any number of threads may call one object.

Its file has `projection`, `scale`, `numBands`, `roundsAsOpenCV` and a list of `cameras`. Each of those has
`width`, `height`, `K`, `R` and `gains`, and its seam mask as `seamRows` and `seamRuns`, the lengths of the
runs of 0 and of 255 in turn.
*/
class CV_EXPORTS_W Rig : public Algorithm {
public:
    /** @brief Creates a rig without cameras.

    @param projection The panorama's surface.
    @param scale As in Warper::create.
    @param numBands From 0 to 12. Seams are blended over about 2 to the power of this many pixels.
    */
    CV_WRAP static Ptr<gpufeat::Rig>
    create(gpufeat::Warper::Projection projection = gpufeat::Warper::SPHERICAL, float scale = 1.f,
           int numBands = 5);

    /** @brief Adds a camera.

    @param size That of its images.
    @param K Its intrinsic matrix.
    @param R Its rotation.
    @param gains A map from findGains(), which is stretched over the warped image. Without one the gain is 1.
    @param seamMask A mask from findSeams(), which is stretched in the same way. Without one, the camera is
    blended with the others wherever they overlap.
    */
    CV_WRAP virtual void addCamera(Size size, InputArray K, InputArray R, InputArray gains = noArray(),
                                   InputArray seamMask = noArray()) = 0;
    CV_WRAP virtual int cameraCount() const = 0;
    //! The part of the surface that the panorama shows.
    CV_WRAP virtual Rect region() const = 0;

    /** @brief Warps and blends one image from each camera.

    @param images They have 1, 3 or 4 channels of `CV_8U`. Pixels whose alpha is below 128 are left out.
    @param pano `CV_8UC3`, or `CV_8UC1` if all images and gains have one channel. It is 0 where no image is.
    @param mask 255 where an image is.
    */
    CV_WRAP virtual void compose(CV_ND InputArrayOfArrays images, OutputArray pano,
                                 OutputArray mask = noArray()) const = 0;
    //! As compose(), but it waits only to fill an output that is not on the queue's device.
    CV_WRAP virtual void composeAsync(CV_ND InputArrayOfArrays images, OutputArray pano,
                                      OutputArray mask = noArray(), const Queue& queue = Queue()) const = 0;
    //! @cond IGNORED
    virtual void composeHeld(const DeviceImages& images, OutputArray pano, OutputArray mask) const = 0;
    //! @endcond

    CV_WRAP virtual void setProjection(gpufeat::Warper::Projection projection) = 0;
    CV_WRAP virtual gpufeat::Warper::Projection getProjection() const = 0;
    //! Gains and masks stretch with the panorama, so this changes its size and nothing else.
    CV_WRAP virtual void setScale(float scale) = 0;
    //! @see setScale
    CV_WRAP virtual float getScale() const = 0;
    CV_WRAP virtual void setNumBands(int numBands) = 0;
    CV_WRAP virtual int getNumBands() const = 0;
    /** @brief Whether the panorama is that of OpenCV's blender; at first it is not.

    That blender rounds every band towards zero, which takes a few grey levels from each pixel. To repeat it,
    the whole panorama must be split into bands, and not only the surroundings of the seams, which is slower.
    */
    CV_WRAP virtual void setRoundsAsOpenCV(bool flag) = 0;
    //! @see setRoundsAsOpenCV
    CV_WRAP virtual bool getRoundsAsOpenCV() const = 0;

    //! @copydoc cv::gpufeat::Warper::setBackend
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
