#include "ops/templates/score_checks.hpp"

#include "runtime/require.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {

void checkScoreMethod(int method) {
    GPUFEAT_REQUIRE(method >= TM_SQDIFF && method <= TM_CCOEFF_NORMED,
                    "method is %d; it must be from TM_SQDIFF (0) to TM_CCOEFF_NORMED (5)", method);
}

void checkTemplate(const Array& templ, const Array& mask, const char* name) {
    checkCorrelatable(templ.size(), templ.type(), name);
    if (mask.empty())
        return;
    GPUFEAT_REQUIRE(mask.size() == templ.size(), "the mask is %dx%d; it must have the size of %s, %dx%d",
                    mask.size().width, mask.size().height, name, templ.size().width, templ.size().height);
    const int depth = CV_MAT_DEPTH(mask.type());
    const int channels = CV_MAT_CN(mask.type());
    GPUFEAT_REQUIRE((depth == CV_8U || depth == CV_32F) &&
                        (channels == 1 || channels == CV_MAT_CN(templ.type())),
                    "the mask is %s; it must be CV_8U or CV_32F, with one channel or the %d of %s",
                    typeToString(mask.type()).c_str(), CV_MAT_CN(templ.type()), name);
}

void checkTemplateAgainst(const Array& image, const Array& templ, bool sameSize) {
    GPUFEAT_REQUIRE(image.type() == templ.type(),
                    "the image is %s and the template %s; they must have one type",
                    typeToString(image.type()).c_str(), typeToString(templ.type()).c_str());
    GPUFEAT_REQUIRE(sameSize || fitsIn(templ.size(), image.size()),
                    "the template is %dx%d and the image %dx%d; the template must fit in the image",
                    templ.size().width, templ.size().height, image.size().width, image.size().height);
}

} // namespace cv::gpufeat::impl
