#ifndef OPENCV_GPUFEAT_OPTICAL_FLOW_HPP
#define OPENCV_GPUFEAT_OPTICAL_FLOW_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! The flags of calcOpticalFlowPyrLK. They have the values of OpenCV's, which need its video module.
enum {
    OPTFLOW_USE_INITIAL_FLOW = 4,    //!< The search for each point starts where `nextPts` has it.
    OPTFLOW_LK_GET_MIN_EIGENVALS = 8 //!< `err` is each window's smaller eigenvalue, divided by its area.
};

/** @brief An image's pyramid on the device, for any number of calls of calcOpticalFlowPyrLK.

Pass the same object to each buildOpticalFlowPyramid and its memory is reused. Copies share their contents, as
those of a Mat do. One thread at a time may fill it.
*/
class CV_EXPORTS_W_SIMPLE FlowPyramid {
public:
    CV_WRAP FlowPyramid();

    //! The number of its coarsest level, or -1 before it is built.
    CV_WRAP int maxLevel() const;

    //! @cond IGNORED
    class State;
    State& state() const { return *state_; }
    //! @endcond

private:
    Ptr<State> state_;
};

/** @brief cv::calcOpticalFlowPyrLK on the GPU, with the same positions and status as OpenCV's x86-64 code.

`err` is the same but for rounding, and means nothing for a point that was lost. A point with NaN or infinity
is lost. An empty list of points gives empty results.

@param prevImg,nextImg Two images of one size, with the same 1 to 4 channels of `CV_8U`. In C++, either may be
a vector of levels from buildOpticalFlowPyramid.
@param prevPts The points to follow: a vector of points, or a matrix with x and y in each row.
@param nextPts Their places in the second image.
@param status A byte for each point: 1 if it was found.
@param err For each point that was found, the mean difference between its two windows; or noArray().
@param winSize The window on each level.
@param maxLevel The number of the coarsest level. With 0 there is no pyramid.
@param criteria When to stop refining a point on a level.
@param flags #OPTFLOW_USE_INITIAL_FLOW, #OPTFLOW_LK_GET_MIN_EIGENVALS, or both.
@param minEigThreshold A window with a smaller eigenvalue is too flat to follow.
*/
CV_EXPORTS_W void
calcOpticalFlowPyrLK(InputArray prevImg, InputArray nextImg, InputArray prevPts, InputOutputArray nextPts,
                     OutputArray status, OutputArray err, Size winSize = Size(21, 21), int maxLevel = 3,
                     TermCriteria criteria = TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01),
                     int flags = 0, double minEigThreshold = 1e-4);

//! The same for two pyramids that are on the device. They must have been built for a window at least as
//! large.
CV_EXPORTS_W void
calcOpticalFlowPyrLK(const FlowPyramid& prevImg, const FlowPyramid& nextImg, InputArray prevPts,
                     InputOutputArray nextPts, OutputArray status, OutputArray err,
                     Size winSize = Size(21, 21), int maxLevel = 3,
                     TermCriteria criteria = TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01),
                     int flags = 0, double minEigThreshold = 1e-4);

/** @brief Builds a pyramid that stays on the device.

@param img,winSize,maxLevel As for calcOpticalFlowPyrLK.
@param pyramid Receives the pyramid.
@return The number of the coarsest level. A level that would be no larger than the window is left out.
*/
CV_EXPORTS_W int buildOpticalFlowPyramid(InputArray img, CV_OUT FlowPyramid& pyramid, Size winSize,
                                         int maxLevel);

/** @brief cv::buildOpticalFlowPyramid on the GPU. A FlowPyramid is faster to use than this list.

Levels in a vector of Mat have margins around them, so OpenCV's calcOpticalFlowPyrLK takes them too. The two
borders must keep their defaults.
*/
CV_EXPORTS int buildOpticalFlowPyramid(InputArray img, OutputArrayOfArrays pyramid, Size winSize,
                                       int maxLevel, bool withDerivatives = true,
                                       int pyrBorder = BORDER_REFLECT_101, int derivBorder = BORDER_CONSTANT,
                                       bool tryReuseInputImage = true);

/** @brief cv::cornerSubPix on the GPU.

@param image One channel of `CV_8U` or `CV_32F`.
@param corners The points to refine, as for calcOpticalFlowPyrLK. One outside the image is refused if it is on
the host, and otherwise left as it is.
@param winSize Half of the window's sides.
@param zeroZone Half of the sides of a part in its middle that is left out, or (-1, -1).
@param criteria When to stop refining a point.
*/
CV_EXPORTS_W void cornerSubPix(InputArray image, InputOutputArray corners, Size winSize, Size zeroZone,
                               TermCriteria criteria);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
