#ifndef OPENCV_GPUFEAT_MEAN_SHIFT_HPP
#define OPENCV_GPUFEAT_MEAN_SHIFT_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Mean-shift filtering and segmentation, with the same bytes on every device.

From each pixel it repeats a step: of the square window around the current position, with the image's edges
replicated, keep the pixels within `sr` of the current colour, and move to their mean position and colour,
each truncated. The walk ends when no pixel is kept, when the position does not move, or when the criteria are
met. Where it ends is the pixel's mode.

Images are `CV_8U` with 1, 3 or 4 channels. Alpha takes no part and is copied. A grey image has one channel,
so its colour distances are smaller than those of the same image as BGR. A view's parent is not read.
*/
class CV_EXPORTS_W MeanShift : public Algorithm {
public:
    /** @param sp The window's radius, 0 to 300.
    @param sr The colour radius, 0 or more.
    @param minsize Segmentation merges regions of fewer pixels.
    @param criteria The most steps, 5 if not given and kept within 1 to 100; and the greatest
    |dx| + |dy| + squared colour change at which to stop, 1 if not given.
    */
    CV_WRAP static Ptr<gpufeat::MeanShift>
    create(int sp = 10, int sr = 20, int minsize = 0,
           TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));

    /** @brief Finds each pixel's mode.

    @param src The image.
    @param dst The modes' colours, of the image's type.
    */
    CV_WRAP virtual void filter(InputArray src, OutputArray dst) const = 0;

    /** @brief As filter(), with the modes' positions.

    @param src The image. Its longer side plus `sp` must be at most 32768.
    @param dstr The modes' colours.
    @param dstsp Their x and y as `CV_16SC2`, which may lie up to `sp` outside the image.
    */
    CV_WRAP virtual void findModes(InputArray src, OutputArray dstr, OutputArray dstsp) const = 0;

    /** @brief Joins neighbours whose modes are close (see setTightJoins), then merges
    each region under `minsize` into the neighbour of the most similar mean colour.

    A pixel has eight neighbours. Of equally similar regions, the one whose first pixel comes first wins. All
    small regions merge at once, and this repeats until none is small or only one region is left.

    @param src The image.
    @param dst Each region in the mean of its colours in `src`, or noArray().
    @param labels The regions as `CV_32S`, numbered from 0 in the order of their first pixels.
    */
    CV_WRAP virtual void segment(InputArray src, OutputArray dst, OutputArray labels = noArray()) const = 0;

    /** @name Calls that only enqueue
    @{ */
    CV_WRAP virtual void filterAsync(InputArray src, OutputArray dst, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void findModesAsync(InputArray src, OutputArray dstr, OutputArray dstsp,
                                        const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void segmentAsync(InputArray src, OutputArray dst, OutputArray labels = noArray(),
                                      const Queue& queue = Queue()) const = 0;
    //! @}

    /** @name Settings
    See create().
    @{ */
    CV_WRAP virtual void setSpatialRadius(int sp) = 0;
    CV_WRAP virtual int getSpatialRadius() const = 0;
    CV_WRAP virtual void setColorRadius(int sr) = 0;
    CV_WRAP virtual int getColorRadius() const = 0;
    CV_WRAP virtual void setMinSize(int minsize) = 0;
    CV_WRAP virtual int getMinSize() const = 0;
    /** By default segment() joins neighbours whose modes' *squared* distances are below `sr` in colour and
    `sp` in position, as cv::cuda does. With false it compares the distances themselves, which gives far fewer
    regions. One chain of close modes is enough to join two regions, so keep `sr` below about 8 then.
    */
    CV_WRAP virtual void setTightJoins(bool tight) = 0;
    CV_WRAP virtual bool getTightJoins() const = 0;
    CV_WRAP virtual void setTermCriteria(TermCriteria criteria) = 0;
    //! The criteria in effect, with both parts given.
    CV_WRAP virtual TermCriteria getTermCriteria() const = 0;
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
    //! @}
};

//! MeanShift::filter, with the arguments of cuda::meanShiftFiltering.
CV_EXPORTS_W void
meanShiftFiltering(InputArray src, OutputArray dst, int sp, int sr,
                   TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
//! Only enqueues.
CV_EXPORTS_W void meanShiftFiltering(InputArray src, OutputArray dst, int sp, int sr, TermCriteria criteria,
                                     const Queue& queue);

//! MeanShift::findModes, with the arguments of cuda::meanShiftProc.
CV_EXPORTS_W void
meanShiftProc(InputArray src, OutputArray dstr, OutputArray dstsp, int sp, int sr,
              TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
//! Only enqueues.
CV_EXPORTS_W void meanShiftProc(InputArray src, OutputArray dstr, OutputArray dstsp, int sp, int sr,
                                TermCriteria criteria, const Queue& queue);

//! The colours of MeanShift::segment, with the arguments of cuda::meanShiftSegmentation.
CV_EXPORTS_W void
meanShiftSegmentation(InputArray src, OutputArray dst, int sp, int sr, int minsize,
                      TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
//! Only enqueues.
CV_EXPORTS_W void meanShiftSegmentation(InputArray src, OutputArray dst, int sp, int sr, int minsize,
                                        TermCriteria criteria, const Queue& queue);

//! The labels of MeanShift::segment.
CV_EXPORTS_W void
meanShiftLabels(InputArray src, OutputArray labels, int sp, int sr, int minsize,
                TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
//! Only enqueues.
CV_EXPORTS_W void meanShiftLabels(InputArray src, OutputArray labels, int sp, int sr, int minsize,
                                  TermCriteria criteria, const Queue& queue);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
