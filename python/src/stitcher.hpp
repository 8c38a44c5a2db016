// Python's Stitcher. The generator reads this header as it does the public ones.
#pragma once

#include <opencv2/gpufeat/panorama.hpp>

namespace cv {
namespace gpufeat {
namespace python {

//! A camera at the stitcher's workScale(), as cv2.detail.CameraParams has it.
struct CV_EXPORTS_W_SIMPLE CameraParams {
    CV_WRAP CameraParams() = default;

    //! The intrinsic matrix that these numbers make.
    CV_WRAP Mat K() const { return Mat(Matx33d(focal, 0, ppx, 0, focal * aspect, ppy, 0, 0, 1)); }

    //! The focal length along x, in pixels.
    CV_PROP_RW double focal = 1;
    //! That along y, divided by it.
    CV_PROP_RW double aspect = 1;
    //! The x of the principal point.
    CV_PROP_RW double ppx = 0;
    //! The y of the principal point.
    CV_PROP_RW double ppy = 0;
    //! The rotation, or for scans the affine transform.
    CV_PROP_RW Mat R;
};

/** @brief Stitches photographs into a panorama, as cv2.Stitcher does.

Images have 1, 3 or 4 channels of 8 bits. A copy of the object has its settings, but no cameras.
*/
class CV_EXPORTS_W Stitcher : public Algorithm {
public:
    enum Status {
        OK = 0,
        ERR_NEED_MORE_IMGS = 1,
        ERR_HOMOGRAPHY_EST_FAIL = 2,
        ERR_CAMERA_PARAMS_ADJUST_FAIL = 3
    };
    enum Mode { PANORAMA = 0, SCANS = 1 };
    enum Exposure { NO = 0, GAIN = 1, GAIN_BLOCKS = 2, CHANNELS = 3, CHANNELS_BLOCKS = 4 };

    //! `PANORAMA` is for a camera that turns, and `SCANS` for flat things that are seen from straight above.
    CV_WRAP static Ptr<Stitcher> create(int mode = Stitcher::PANORAMA);

    //! Finds the cameras, and keeps the images. Each mask says where its image may have features.
    CV_WRAP virtual int estimateTransform(InputArrayOfArrays images,
                                          InputArrayOfArrays masks = noArray()) = 0;
    //! Takes known cameras instead: the matrices K and R of each image, at its full size.
    CV_WRAP virtual int setTransform(InputArrayOfArrays images, InputArrayOfArrays intrinsics,
                                     InputArrayOfArrays rotations) = 0;
    //! Composes the images that estimateTransform() was given.
    CV_WRAP virtual int composePanorama(OutputArray pano) = 0;
    //! Composes new images from the same cameras.
    CV_WRAP virtual int composePanorama(InputArrayOfArrays images, OutputArray pano) = 0;
    //! estimateTransform() and then composePanorama().
    CV_WRAP virtual int stitch(InputArrayOfArrays images, OutputArray pano) = 0;
    //! The same, with a mask for each image's features.
    CV_WRAP virtual int stitch(InputArrayOfArrays images, InputArrayOfArrays masks, OutputArray pano) = 0;
    //! Finds the gains and the seams, and returns a rig with a camera for each image of component().
    CV_WRAP virtual Ptr<gpufeat::Rig> rig() = 0;

    //! The numbers of the images that are in the panorama.
    CV_WRAP virtual std::vector<int> component() const = 0;
    //! The numbers of the others.
    CV_WRAP virtual std::vector<int> leftOut() const = 0;
    //! The camera of each image of component().
    CV_WRAP virtual std::vector<CameraParams> cameras() const = 0;
    //! The matrices K and R of each image of component(), at that image's full size.
    CV_WRAP virtual void cameraMatrices(OutputArrayOfArrays intrinsics,
                                        OutputArrayOfArrays rotations) const = 0;
    //! The scale at which the cameras were found.
    CV_WRAP virtual double workScale() const = 0;
    //! 255 where the last panorama has an image.
    CV_WRAP virtual void resultMask(OutputArray mask) const = 0;

    //! The megapixels that images are shrunk to for finding the cameras; at first 0.6. With -1 they stay
    //! whole.
    CV_WRAP virtual void setRegistrationResol(double resol_mpx) = 0;
    CV_WRAP virtual double registrationResol() const = 0;
    //! The same for finding the gains and the seams; at first 0.1.
    CV_WRAP virtual void setSeamEstimationResol(double resol_mpx) = 0;
    CV_WRAP virtual double seamEstimationResol() const = 0;
    //! The same for the panorama itself; at first -1.
    CV_WRAP virtual void setCompositingResol(double resol_mpx) = 0;
    CV_WRAP virtual double compositingResol() const = 0;
    //! How sure it must be that two images overlap; at first 1.
    CV_WRAP virtual void setPanoConfidenceThresh(double conf_thresh) = 0;
    CV_WRAP virtual double panoConfidenceThresh() const = 0;
    //! Whether the horizon is made level; at first it is. `SCANS` have none.
    CV_WRAP virtual void setWaveCorrection(bool flag) = 0;
    CV_WRAP virtual bool waveCorrection() const = 0;
    CV_WRAP virtual void setInterpolationFlags(int interp_flags) = 0;
    CV_WRAP virtual int interpolationFlags() const = 0;

    //! SIFT finds more overlaps than ORB, which is the default. It takes effect in estimateTransform().
    CV_WRAP virtual void setUseSift(bool flag) = 0;
    //! @see setUseSift
    CV_WRAP virtual bool getUseSift() const = 0;
    //! The surface of a `PANORAMA`; at first a sphere.
    CV_WRAP virtual void setProjection(gpufeat::Warper::Projection projection) = 0;
    //! @see setProjection
    CV_WRAP virtual gpufeat::Warper::Projection getProjection() const = 0;
    //! How the exposure is evened out; at first `GAIN_BLOCKS` for a `PANORAMA`, and `NO` for `SCANS`.
    CV_WRAP virtual void setExposure(int exposure) = 0;
    //! @see setExposure
    CV_WRAP virtual int getExposure() const = 0;
    //! As in Rig::create; at first 5.
    CV_WRAP virtual void setNumBands(int numBands) = 0;
    //! @see setNumBands
    CV_WRAP virtual int getNumBands() const = 0;

    //! @copydoc cv::gpufeat::Warper::setBackend
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    //! @see setBackend
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

} // namespace python
} // namespace gpufeat
} // namespace cv
