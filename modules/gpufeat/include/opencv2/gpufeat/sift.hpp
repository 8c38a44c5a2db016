#ifndef OPENCV_GPUFEAT_SIFT_HPP
#define OPENCV_GPUFEAT_SIFT_HPP

#include "opencv2/gpufeat/device_features.hpp"
#include "opencv2/gpufeat/opencv_versions.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief cv::SIFT on the GPU: the same algorithm, so the same features but for rounding.

Detected keypoints are ordered by x, then y, falling size and angle. Images are grey, BGR or BGRA, of 8 bits,
or of 16 bits or float once their range is set. Any number of threads may call one object.

Octave 0 has the image's size, octave -1 twice that and octave 1 half.

`compute` drops a supplied keypoint that is not finite, has no size or is millions of pixels away, and refuses
one whose packed octave names no level. It describes KeyPoint's default angle of -1 as 359 degrees. As in
cv::SIFT, it enlarges the image only if a keypoint comes from octave -1. Unlike there, an empty image is no
error, and gives no keypoints.
*/
class CV_EXPORTS_W SIFT : public cv::SIFT
#ifndef OPENCV_BINDING_PARSER // which would ignore both of two bases
    ,
                          public AsyncDetector
#endif
{
public:
    //! Which features a limit keeps.
    enum LimitKind {
        KEEP_STRONGEST = 0, //!< By response, as cv::SIFT does.
        KEEP_COARSEST = 1   //!< By size.
    };

    //! What readLevel returns.
    enum LevelKind {
        LEVEL_GAUSSIAN = 0,   //!< `CV_32FC1`, from 0 to 255. Layers 0 to nOctaveLayers + 2.
        LEVEL_DIFFERENCE = 1, //!< `CV_32FC1`: the next Gaussian less this one. Layers 0 to nOctaveLayers + 1.
        /** `CV_32FC2`: a Gaussian's central differences, as magnitude and degrees anticlockwise. The
        outermost pixels are 0. */
        LEVEL_GRADIENT = 2
    };

    /** @brief Creates a detector with float descriptors. The arguments are those of cv::SIFT::create.

    @param nfeatures How many features to keep, with ties at the cut; 0 or less for all.
    @param nOctaveLayers Layers in each octave, 1 to 32.
    @param contrastThreshold The contrast that a feature needs, times nOctaveLayers; 0 or less for none.
    @param edgeThreshold The highest ratio of curvatures; 0 or less for no limit.
    @param sigma The blur of each octave's first level, 0.01 to 32.
    @param enable_precise_upscale Enlarge so that pixel x lands on 2x, which removes a bias of 0.25 pixels.
    */
    CV_WRAP static Ptr<gpufeat::SIFT> create(int nfeatures = 0, int nOctaveLayers = 3,
                                             double contrastThreshold = 0.04, double edgeThreshold = 10,
                                             double sigma = 1.6, bool enable_precise_upscale = false);

    //! As above, with a `descriptorType` of `CV_32F` or `CV_8U`. Both hold whole numbers from 0 to 255.
    CV_WRAP static Ptr<gpufeat::SIFT> create(int nfeatures, int nOctaveLayers, double contrastThreshold,
                                             double edgeThreshold, double sigma, int descriptorType,
                                             bool enable_precise_upscale = false);

#ifdef GPUFEAT_STOCK_SIFT_LACKS_SETTERS
    // Later releases have these in cv::SIFT.
    virtual void setNFeatures(int maxFeatures) = 0;
    virtual int getNFeatures() const = 0;
    virtual void setNOctaveLayers(int nOctaveLayers) = 0;
    virtual int getNOctaveLayers() const = 0;
    virtual void setContrastThreshold(double contrastThreshold) = 0;
    virtual double getContrastThreshold() const = 0;
    virtual void setEdgeThreshold(double edgeThreshold) = 0;
    virtual double getEdgeThreshold() const = 0;
    virtual void setSigma(double sigma) = 0;
    virtual double getSigma() const = 0;
#endif

    //! @copydoc cv::gpufeat::ORB::detectAndComputeBatch
    CV_WRAP virtual void detectAndComputeBatch(InputArrayOfArrays images,
                                               InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()),
                                               CV_OUT std::vector<std::vector<KeyPoint>>& keypoints,
                                               OutputArrayOfArrays descriptors) = 0;

    //! @copydoc cv::gpufeat::ORB::detectAndComputeArrays
    CV_WRAP virtual void detectAndComputeArrays(InputArray image, InputArray mask CV_WRAP_DEFAULT(noArray()),
                                                OutputArray keypoints, OutputArray descriptors) = 0;

    //! @copydoc cv::gpufeat::ORB::detectAndComputeAsync
    CV_WRAP virtual void detectAndComputeAsync(InputArray images, InputArray masks CV_WRAP_DEFAULT(noArray()),
                                               CV_IN_OUT DeviceFeatures& features,
                                               const Queue& queue = Queue()) = 0;

    //! @copydoc cv::gpufeat::AsyncDetector::detectAsync
    CV_WRAP void detectAsync(InputArray images, InputArray masks CV_WRAP_DEFAULT(noArray()),
                             CV_IN_OUT DeviceFeatures& features,
                             const Queue& queue = Queue()) CV_OVERRIDE = 0;

    /** @brief As compute, but first turns each keypoint to its strongest gradient direction, or 0 if it has
    none.

    @param image The image.
    @param keypoints The keypoints, whose angles are replaced.
    @param descriptors A row for each keypoint, or noArray() for the angles alone.
    */
    CV_WRAP virtual void computeOrientations(InputArray image, CV_IN_OUT std::vector<KeyPoint>& keypoints,
                                             OutputArray descriptors = noArray()) = 0;

    /** @brief Builds an image's scale space as detection does, and returns one level of it.

    @param image The image.
    @param kind What to return.
    @param octave One of getOctaves(image size).
    @param layer The level within the octave.
    @param level Receives the level.
    */
    CV_WRAP virtual void readLevel(InputArray image, gpufeat::SIFT::LevelKind kind, int octave, int layer,
                                   OutputArray level) = 0;

    //! The octaves that are searched in an image of that size.
    CV_WRAP virtual Range getOctaves(Size imageSize) const = 0;

    /** @brief The bytes of device memory that detection works in, for an image of that size.

    The results, a mask's pixels and the copy of a Mat come on top. releaseDeviceMemory() gives it back.
    */
    CV_WRAP virtual size_t memoryNeeded(Size imageSize) const = 0;

    //! The finest octave, from -3 to 12. The default is -1, as in cv::SIFT. Each step up needs a quarter of
    //! the memory. Octaves above 0 are blurred before they are sampled.
    CV_WRAP virtual void setFirstOctave(int octave) = 0;
    //! @see setFirstOctave
    CV_WRAP virtual int getFirstOctave() const = 0;

    //! The most octaves to search; 0, the default, for all that are large enough.
    CV_WRAP virtual void setNOctaves(int count) = 0;
    //! @see setNOctaves
    CV_WRAP virtual int getNOctaves() const = 0;

    //! Skips octaves with a side above this, which is 32 or more; 0, the default, for none. Coordinates stay
    //! the image's.
    CV_WRAP virtual void setMaxDimension(int pixels) = 0;
    //! @see setMaxDimension
    CV_WRAP virtual int getMaxDimension() const = 0;

    //! Keeps that many of a point's strongest directions; 0, the default, for all.
    CV_WRAP virtual void setMaxOrientations(int count) = 0;
    //! @see setMaxOrientations
    CV_WRAP virtual int getMaxOrientations() const = 0;

    //! Gives each detected point one keypoint, at angle 0.
    CV_WRAP virtual void setUpright(bool upright) = 0;
    //! @see setUpright
    CV_WRAP virtual bool getUpright() const = 0;

    //! Which features `nfeatures` keeps.
    CV_WRAP virtual void setLimitKind(gpufeat::SIFT::LimitKind kind) = 0;
    //! @see setLimitKind
    CV_WRAP virtual gpufeat::SIFT::LimitKind getLimitKind() const = 0;

    //! Whether `nfeatures` counts inside the mask only. By default the mask applies after it, as in cv::SIFT.
    CV_WRAP virtual void setLimitInsideMask(bool inside) = 0;
    //! @see setLimitInsideMask
    CV_WRAP virtual bool getLimitInsideMask() const = 0;

    //! RootSIFT: each element becomes 512 times the square root of its share of the sum, rounded, at most
    //! 255.
    CV_WRAP virtual void setRootSift(bool root) = 0;
    //! @see setRootSift
    CV_WRAP virtual bool getRootSift() const = 0;

    //! See create. Octaves below -1 are always enlarged this way.
    CV_WRAP virtual void setPreciseUpscale(bool precise) = 0;
    //! @see setPreciseUpscale
    CV_WRAP virtual bool getPreciseUpscale() const = 0;

    //! @copydoc cv::gpufeat::ORB::setInputRange
    CV_WRAP virtual void setInputRange(double low, double high) = 0;
    //! @copydoc cv::gpufeat::ORB::getInputRange
    CV_WRAP virtual Vec2d getInputRange() const = 0;

    //! @copydoc cv::gpufeat::ORB::setAutoInputRange
    CV_WRAP virtual void setAutoInputRange(bool automatic) = 0;
    //! @see setAutoInputRange
    CV_WRAP virtual bool getAutoInputRange() const = 0;

    //! @copydoc cv::gpufeat::ORB::setBackend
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
