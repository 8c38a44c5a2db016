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
    //! In degrees, clockwise as the image is shown. cv::getRotationMatrix2D takes its negative.
    CV_PROP_RW float angle = 0;
    CV_PROP_RW float scale = 1;
    //! At most 1, which is a perfect match.
    CV_PROP_RW float score = 0;
    //! The model's position in the list that TemplateSearch::searchModels was given, or 0.
    CV_PROP_RW int model = 0;
    //! Where the model's origin lies. Without a model it is the centre.
    CV_PROP_RW Point2f origin;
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

//! The further columns of the matrix that TemplateSearch::searchModelsAsync fills.
enum ModelMatchColumn {
    MODEL_MATCH_MODEL = 5,
    MODEL_MATCH_ORIGIN_X = 6,
    MODEL_MATCH_ORIGIN_Y = 7,
    MODEL_MATCH_COLUMNS = 8 //!< How many columns there are in all.
};

/** For TemplateSearch::setMethod: the mean cosine between the directions of the template's edges and those of
the image's gradients. It tolerates hidden parts, shadows and clutter. */
enum { TM_GRADIENT_DIRECTION = 100 };

//! Whether it matters to `TM_GRADIENT_DIRECTION` which side of an edge is the brighter one.
enum Polarity {
    POLARITY_KEPT = 0,             //!< It must be the same side as in the template.
    POLARITY_IGNORED_GLOBALLY = 1, //!< The whole part may be reversed, as in a negative.
    POLARITY_IGNORED_LOCALLY = 2   //!< Each edge may be reversed by itself.
};

/** @brief A template with its mask and an origin, for TemplateSearch::searchModels.

It is trained by the first search that uses it. `write` and `save` store it, and `read` loads it. Any number
of threads may use one object.

Its file has the keys `template`, `mask`, `originX` and `originY`.
*/
class CV_EXPORTS_W TemplateModel : public Algorithm {
public:
    /** @param templ As for TemplateSearch::search. It is copied. Without one, the model is empty until it is
    read.
    @param mask As for TemplateSearch::search.
    */
    CV_WRAP static Ptr<gpufeat::TemplateModel> create(InputArray templ = noArray(),
                                                      InputArray mask = noArray());

    //! The template's size.
    CV_WRAP virtual Size getSize() const = 0;
    //! The point that a match reports as its `origin`, in the template's pixels. At first it is the centre.
    CV_WRAP virtual void setOrigin(const Point2f& origin) = 0;
    //! @see setOrigin
    CV_WRAP virtual Point2f getOrigin() const = 0;
};

/** @brief Finds the places where a template occurs, to a fraction of a pixel, turned and scaled if asked.

If a pose within the ranges scores 0.02 above the lowest score, it is returned, or a better one that overlaps
it is. Any number of threads may use one object.

By default, the score is the correlation coefficient of the template with the image, sampled bilinearly at the
match's pose. Interpolation smooths noise, which draws the highest score slightly off the part. The search
fits the pose without that bias, so a pose within half a pixel of a match can score about 0.015 more.

Colour counts if the template has any, and every pixel has the same weight. A template with one channel is
compared with the image in grey. An icon of one colour is found by the edges of its outline: a grey one in any
colour that is brighter or darker than its background, and a coloured one in its own hue. A flat template or
an empty mask has no matches. Unless setFindCutParts() allows more, a match lies inside the image, except for
what the mask leaves out and at most 1.5% of its pixels.

Without angles, scales and models, a search by correlation returns the peaks of matchTemplate()'s map, and
takes any mask that it takes. That does not apply to the default method with alpha, an icon of one colour, or
another number of channels than the image's. A peak has no higher score among its eight neighbours, no equal
one before it, and at least one lower one. Its position is the top of a quadric through the nine scores, and
equal scores are ordered by row and then column.
*/
class CV_EXPORTS_W TemplateSearch : public Algorithm {
public:
    /** @param maxMatches The most matches to return, up to 10,000.
    @param minScore The lowest score of a match, from -1 to 1.
    @param maxOverlap The share of its outline's area, from 0 to 1, that a match may have in common with a
    better one. Of two sizes, the smaller counts, and a mask does not change the outline. With angles or
    scales, it acts as at most 0.95.
    */
    CV_WRAP static Ptr<gpufeat::TemplateSearch> create(int maxMatches = 100, double minScore = 0.8,
                                                       double maxOverlap = 0.5);

    /** @brief Finds the matches, the best first.

    @param image `CV_8U`, `CV_16U`, `CV_16S` or `CV_32F`, with 1, 3 or 4 channels.
    @param templ The template, of the image's depth. Without a mask, its alpha channel is its mask, and
    pixels count if they are more than three quarters opaque.
    @param matches The matches.
    @param mask Nothing, or `CV_8UC1` of the template's size: only its pixels that are not 0 here count.
    */
    CV_WRAP virtual void search(InputArray image, InputArray templ,
                                CV_OUT std::vector<TemplateMatch>& matches,
                                InputArray mask = noArray()) const = 0;

    /** @brief As search, but it only enqueues, if its outputs are on the device.

    With angles, scales, edges, a mask or alpha, the template is read on the host for training. So one that is
    on a device makes the call wait, which a Mat or searchModelsAsync avoids.

    @param image,templ,mask As for search.
    @param matches getMaxMatches() rows; see #TemplateMatchColumn. Those beyond the count are 0.
    @param count One `CV_32S`.
    @param queue Where to enqueue.
    */
    CV_WRAP virtual void searchAsync(InputArray image, InputArray templ, OutputArray matches,
                                     OutputArray count, InputArray mask = noArray(),
                                     const Queue& queue = Queue()) const = 0;

    /** @brief As search, for several models at once. They share the work on the image, and the best of
    overlapping matches is kept whichever model it is of.

    @param image As for search, and of the models' depth.
    @param models One or more.
    @param matches The matches.
    @param region The part of the image to search, or an empty Rect for all of it.
    */
    CV_WRAP virtual void searchModels(InputArray image,
                                      const std::vector<Ptr<gpufeat::TemplateModel>>& models,
                                      CV_OUT std::vector<TemplateMatch>& matches,
                                      const Rect& region = Rect()) const = 0;

    //! As searchModels, with the outputs of searchAsync and the further columns of #ModelMatchColumn.
    CV_WRAP virtual void searchModelsAsync(InputArray image,
                                           const std::vector<Ptr<gpufeat::TemplateModel>>& models,
                                           OutputArray matches, OutputArray count,
                                           const Rect& region = Rect(),
                                           const Queue& queue = Queue()) const = 0;

    //! In degrees clockwise, from -360 to 360; (-180, 180) is the full circle. The default is (0, 0).
    CV_WRAP virtual void setAngleRange(double minAngle, double maxAngle) = 0;
    CV_WRAP virtual Vec2d getAngleRange() const = 0;
    //! A match's size over the template's, from 0.1 to 10. The default is (1, 1).
    CV_WRAP virtual void setScaleRange(double minScale, double maxScale) = 0;
    CV_WRAP virtual Vec2d getScaleRange() const = 0;
    /** The first pass shrinks the template to no fewer cells than this squared; from 12 to 48, and 20 by
    default. It takes more cells by itself where the template needs them. */
    CV_WRAP virtual void setCoarseSize(int coarseSize) = 0;
    CV_WRAP virtual int getCoarseSize() const = 0;
    /** #TM_CCOEFF_NORMED, the default, ignores changes of brightness and contrast. #TM_GRADIENT_DIRECTION
    compares edges. Without angles, scales and models it can also be #TM_CCORR_NORMED, or #TM_SQDIFF_NORMED,
    whose score is 1 minus the difference. */
    CV_WRAP virtual void setMethod(int method) = 0;
    CV_WRAP virtual int getMethod() const = 0;

    /** @brief For #TM_GRADIENT_DIRECTION. The default is #POLARITY_KEPT.

    With #POLARITY_IGNORED_LOCALLY clutter scores about 0.6, so keep the lowest score at 0.85 or more.
    */
    CV_WRAP virtual void setPolarity(Polarity polarity) = 0;
    CV_WRAP virtual Polarity getPolarity() const = 0;
    /** For #TM_GRADIENT_DIRECTION: a change of no more than this over two pixels of the image is no edge. The
    default, 0, stands for a tenth of the template's typical edge. */
    CV_WRAP virtual void setMinContrast(double minContrast) = 0;
    CV_WRAP virtual double getMinContrast() const = 0;
    /** For #TM_GRADIENT_DIRECTION: whether to find parts that the image's edge cuts. What lies outside counts
    as hidden. The default is false. */
    CV_WRAP virtual void setFindCutParts(bool find) = 0;
    CV_WRAP virtual bool getFindCutParts() const = 0;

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
