// Long work is cut into several launches, which must not show in the scores.

#include "support/slicing.hpp"
#include "templates/score_support.hpp"

namespace opencv_test {
namespace {

void checkSlicing(int method, ScorePath path, const Mat& image, const Mat& templ, const Mat& mask = {}) {
    SCOPED_TRACE(format("method %d, %s", method, typeToString(image.type()).c_str()));
    checkSlicesChangeNothing([&] { return Mat(scoresOf(method, path, image, templ, mask)); });
}

TEST(SlicedScores, OfFloatsEqualThoseOfOneLaunch) {
    const Mat image = noiseImage({150, 110}, 1, CV_32FC2);
    for (const int method : {TM_SQDIFF, TM_CCORR, TM_CCOEFF_NORMED})
        checkSlicing(method, gpufeat::SCORE_PATH_DIRECT, image, image(Rect(9, 5, 12, 10)));
}

TEST(SlicedScores, OfBytesEqualThoseOfOneLaunch) {
    // So large a template has several bands.
    const Mat image = noiseImage({440, 250});
    const Mat templ = image(Rect(9, 5, 300, 240));
    checkSlicing(TM_CCOEFF_NORMED, gpufeat::SCORE_PATH_DIRECT, image, templ);
    checkSlicing(TM_SQDIFF, gpufeat::SCORE_PATH_DIRECT, image, templ(Rect(0, 0, 9, 40)),
                 patternedMask({9, 40}));
}

TEST(SlicedScores, OfTransformsAndRepairsEqualThoseOfOneLaunch) {
    Mat image = noiseImage({150, 110}, 1, CV_32F);
    const Mat templ = image(Rect(9, 5, 12, 10)).clone();
    checkSlicing(TM_CCOEFF_NORMED, gpufeat::SCORE_PATH_FFT, image, templ);
    image.at<float>(60, 70) = NAN;
    checkSlicing(TM_CCOEFF_NORMED, gpufeat::SCORE_PATH_FFT, image, templ);
}

} // namespace
} // namespace opencv_test
