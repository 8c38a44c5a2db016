#ifndef OPENCV_GPUFEAT_TEMPLATE_MATCHER_HPP
#define OPENCV_GPUFEAT_TEMPLATE_MATCHER_HPP

#include "opencv2/gpufeat/device.hpp"
#include "opencv2/gpufeat/opencv_versions.hpp"
#include "opencv2/imgproc.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! How a map of scores is computed. Each way is within the same bounds of the true scores.
enum ScorePath {
    SCORE_PATH_AUTO = 0,   //!< Whichever is expected to be quicker.
    SCORE_PATH_DIRECT = 1, //!< Sums over each window.
    SCORE_PATH_FFT = 2,    //!< Products of spectra: in doubles where those are fast, else in pairs of floats.
    SCORE_PATH_FFT_FLOATS = 3 //!< Products of spectra, in pairs of floats on any device.
};

/** @brief cv::matchTemplate on the GPU, with templates that can be prepared once for many images.

An image and its templates have one type: `CV_8U`, `CV_16U`, `CV_16S` or `CV_32F`, with 1 to 4 channels.
A mask has its template's size, and one channel or as many as the template. In a `CV_8U` mask any value but 0
counts as 1; a `CV_32F` mask holds weights. Scores are `CV_32FC1`. Any number of threads may use one object.

A template that was cut from the image has a #TM_SQDIFF of exactly 0 there, and no such score is negative.

With #TM_CCOEFF_NORMED, a flat window scores 0. A flat template scores 1 everywhere, as in OpenCV, but one
that is flat inside its mask, or whose mask is all 0, scores 0. Only equal samples count as flat. A black
window or template scores 0 with #TM_CCORR_NORMED, and 1 with #TM_SQDIFF_NORMED, which is never above 1.

A window that holds NaN or infinity scores NaN, even where the mask is 0, and other windows are not affected.
Such a value in the template makes all scores NaN, unless the mask is 0 there.

Alpha counts as a channel, and a view's parent is not read. As in OpenCV, a template that is larger than the
image changes places with it, unless there is a mask. Stored templates never do.
*/
class CV_EXPORTS_W TemplateMatcher : public Algorithm {
public:
    /** @param method One of #TemplateMatchModes.
    @param sameSize Whether a map has the image's size: the score at a pixel is then that of the template
    with its pixel (width / 2, height / 2) there, and the image has zeros around it.
    */
    CV_WRAP static Ptr<gpufeat::TemplateMatcher> create(int method = TM_CCOEFF_NORMED, bool sameSize = false);

    //! Scores one template, as cv::matchTemplate does.
    CV_WRAP virtual void match(InputArray image, InputArray templ, OutputArray result,
                               InputArray mask = noArray()) const = 0;
    //! As match, but it only enqueues.
    CV_WRAP virtual void matchAsync(InputArray image, InputArray templ, OutputArray result,
                                    InputArray mask = noArray(), const Queue& queue = Queue()) const = 0;

    /** @brief Copies the templates that matchAll scores. What a device derives from them is kept with them.

    That memory is freed when the templates are replaced or `clear` is called, and not by
    releaseDeviceMemory().

    @param templates One matrix, or a vector of them, of any sizes.
    @param masks Nothing, or one for each template, which may be empty.
    */
    CV_WRAP virtual void setTemplates(CV_ND InputArrayOfArrays templates,
                                      CV_ND InputArrayOfArrays masks = noArray()) = 0;
    CV_WRAP virtual int getTemplateCount() const = 0;

    /** @brief Makes the programs, plans and memory that matchAll needs, so that its first call is quick.

    @param imageSize The size of the images to come.
    @param queue A queue of the device to prepare, if that is not the one that a Mat gets.
    */
    CV_WRAP virtual void prepare(Size imageSize, const Queue& queue = Queue()) const = 0;

    /** @brief Scores each template of setTemplates. They share the work on the image.

    @param image The image.
    @param results A vector of Mat, UMat or cuda::GpuMat; with one template it may be one matrix.
    */
    CV_WRAP virtual void matchAll(InputArray image, OutputArrayOfArrays results) const = 0;
    //! As matchAll, but it only enqueues.
    CV_WRAP virtual void matchAllAsync(InputArray image, OutputArrayOfArrays results,
                                       const Queue& queue = Queue()) const = 0;

    CV_WRAP virtual void setMethod(int method) = 0;
    CV_WRAP virtual int getMethod() const = 0;
    CV_WRAP virtual void setSameSize(bool sameSize) = 0;
    CV_WRAP virtual bool getSameSize() const = 0;
    CV_WRAP virtual void setPath(ScorePath path) = 0;
    CV_WRAP virtual ScorePath getPath() const = 0;
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

//! cv::matchTemplate on the GPU; see TemplateMatcher.
CV_EXPORTS_W void matchTemplate(InputArray image, InputArray templ, OutputArray result, int method,
                                InputArray mask = noArray());
//! The same, but it only enqueues.
CV_EXPORTS_W void matchTemplate(InputArray image, InputArray templ, OutputArray result, int method,
                                InputArray mask CV_WRAP_DEFAULT(noArray()),
                                const Queue& queue CV_WRAP_DEFAULT(Queue()));

//! @}

} // namespace gpufeat
} // namespace cv

#endif
