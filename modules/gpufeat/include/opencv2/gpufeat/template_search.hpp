#ifndef OPENCV_GPUFEAT_TEMPLATE_SEARCH_HPP
#define OPENCV_GPUFEAT_TEMPLATE_SEARCH_HPP

#include "opencv2/gpufeat/device.hpp"
#include "opencv2/imgproc.hpp"

#include <vector>

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! A place where TemplateSearch found its template.
struct CV_EXPORTS_W_SIMPLE TemplateMatch {
    CV_WRAP TemplateMatch() = default;

    //! The template's outline in the image.
    CV_WRAP RotatedRect box() const { return {center, size, angle}; }

    //! Where the template's point ((width - 1) / 2, (height - 1) / 2) lies.
    CV_PROP_RW Point2f center;
    //! The template's size times the scale.
    CV_PROP_RW Size2f size;
    //! In degrees, clockwise as the image is shown.
    CV_PROP_RW float angle = 0;
    CV_PROP_RW float scale = 1;
    //! At most 1, which is a perfect match.
    CV_PROP_RW float score = 0;
};

//! The columns of the `CV_32F` matrix that TemplateSearch::searchAsync fills. They mean what
//! TemplateMatch's fields do.
enum TemplateMatchColumn {
    TEMPLATE_MATCH_X = 0,
    TEMPLATE_MATCH_Y = 1,
    TEMPLATE_MATCH_ANGLE = 2,
    TEMPLATE_MATCH_SCALE = 3,
    TEMPLATE_MATCH_SCORE = 4,
    TEMPLATE_MATCH_COLUMNS = 5 //!< How many columns there are.
};

/** @brief Finds the places where a template occurs, to a fraction of a pixel, turned and scaled if asked.

By default it takes the peaks of the map that matchTemplate() gives. With a range of angles or scales it
searches from coarse to fine, in grey. Any number of threads may use one object.
*/
class CV_EXPORTS_W TemplateSearch : public Algorithm {
public:
    /** @param maxMatches The most matches to return, up to 10,000.
    @param minScore The lowest score of a match, from -1 to 1.
    @param maxOverlap The share of its outline's area, from 0 to 1, that a match may have in common with a
    better one. Of two sizes, the smaller counts.
    */
    CV_WRAP static Ptr<gpufeat::TemplateSearch> create(int maxMatches = 100, double minScore = 0.8,
                                                       double maxOverlap = 0.5);

    /** @brief Finds the matches, the best first.

    @param image `CV_8U`, `CV_16U`, `CV_16S` or `CV_32F`, with 1, 3 or 4 channels.
    @param templ The template, of the image's type.
    @param matches The matches.
    @param mask Nothing, or `CV_8UC1` of the template's size: only its pixels that are not 0 here count.
    */
    CV_WRAP virtual void search(InputArray image, InputArray templ,
                                CV_OUT std::vector<TemplateMatch>& matches,
                                InputArray mask = noArray()) const = 0;

    /** @brief As search, but it only enqueues, if its outputs are on the device.

    @param image,templ,mask As for search.
    @param matches getMaxMatches() rows; see #TemplateMatchColumn. Those beyond the count are 0.
    @param count One `CV_32S`.
    @param queue Where to enqueue.
    */
    CV_WRAP virtual void searchAsync(InputArray image, InputArray templ, OutputArray matches,
                                     OutputArray count, InputArray mask = noArray(),
                                     const Queue& queue = Queue()) const = 0;

    //! In degrees clockwise, from -360 to 360; (-180, 180) is the full circle. The default is (0, 0).
    CV_WRAP virtual void setAngleRange(double minAngle, double maxAngle) = 0;
    CV_WRAP virtual Vec2d getAngleRange() const = 0;
    //! A match's size over the template's, from 0.1 to 10. The default is (1, 1).
    CV_WRAP virtual void setScaleRange(double minScale, double maxScale) = 0;
    CV_WRAP virtual Vec2d getScaleRange() const = 0;
    /** The side, from 12 to 48 cells, to which the first pass over angles and scales shrinks the template.
    The default is 20. More finds parts with only fine detail, at a cost that grows with its fifth power. */
    CV_WRAP virtual void setCoarseSize(int coarseSize) = 0;
    CV_WRAP virtual int getCoarseSize() const = 0;
    /** #TM_CCOEFF_NORMED, the default, ignores changes of brightness and contrast. Without angles and scales
    it can also be #TM_CCORR_NORMED, or #TM_SQDIFF_NORMED, whose score is 1 minus the difference. */
    CV_WRAP virtual void setMethod(int method) = 0;
    CV_WRAP virtual int getMethod() const = 0;

    CV_WRAP virtual void setMaxMatches(int maxMatches) = 0;
    CV_WRAP virtual int getMaxMatches() const = 0;
    CV_WRAP virtual void setMinScore(double minScore) = 0;
    CV_WRAP virtual double getMinScore() const = 0;
    CV_WRAP virtual void setMaxOverlap(double maxOverlap) = 0;
    CV_WRAP virtual double getMaxOverlap() const = 0;
    CV_WRAP virtual void setBackend(Backend backend) = 0;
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
