#pragma once

#include "templates/score_reference.hpp"
#include "test_precomp.hpp"

namespace opencv_test {

using gpufeat::ScorePath;

inline Ptr<gpufeat::TemplateMatcher> matcherFor(int method, ScorePath path) {
    auto matcher = gpufeat::TemplateMatcher::create(method);
    matcher->setPath(path);
    return matcher;
}

inline Mat_<float> scoresOf(int method, ScorePath path, const Mat& image, const Mat& templ,
                            const Mat& mask = {}) {
    Mat scores;
    matcherFor(method, path)->match(image, templ, scores, mask);
    return scores;
}

inline std::string faultOn(int method, ScorePath path, const Mat& image, const Mat& templ,
                           const Mat& mask = {}) {
    const Trial trial = scoreTrial(matcherFor(method, path), image, templ, mask);
    const std::string fault = faultOf(trial);
    return fault.empty() ? fault : trial.description + ": " + fault;
}

template <class Check>
void onPaths(std::initializer_list<ScorePath> paths, Check check) {
    for (const ScorePath path : paths) {
        SCOPED_TRACE(format("path %d", path));
        check(path);
    }
}

template <class Check>
void onFftPaths(Check check) {
    onPaths({gpufeat::SCORE_PATH_FFT, gpufeat::SCORE_PATH_FFT_FLOATS}, check);
}

template <class Check>
void onEveryPath(Check check) {
    onPaths({gpufeat::SCORE_PATH_DIRECT}, check);
    onFftPaths(check);
}

inline Mat converted(const Mat& image, int depth, double scale = 1, double shift = 0) {
    Mat result;
    image.convertTo(result, depth, scale, shift);
    return result;
}

} // namespace opencv_test
