#pragma once

// The searches that the matching cases time, and their checks.

#include "matching/matches.hpp"
#include "pictures.hpp"
#include "support/sample_images.hpp"

namespace opencv_test {

inline void requireNoFault(const std::string& fault) {
    if (!fault.empty())
        CV_Error(cv::Error::StsError, fault);
}

/// Random descriptors, and how many neighbours to find.
struct Search {
    std::string name;
    DescriptorKind kind;
    int queries;
    int trainRows;
    int k = 2;
    double offset = 0; // added to every value
    bool isMasked = false;
    float radius = 0;            // for radiusMatch, of which k are kept
    double firstColumnScale = 1; // a large one hides the other columns from half precision

    cv::Mat randomRows(int count, int seed) const {
        cv::Mat rows = kind.random(count, seed) + offset;
        if (firstColumnScale != 1)
            rows.col(0) *= firstColumnScale;
        return rows;
    }
    cv::Mat query() const { return randomRows(queries, 1); }
    cv::Mat train() const { return randomRows(trainRows, 2); }
    cv::Mat mask() const { return isMasked ? cv::Mat(noiseImage({trainRows, queries}, 3) > 127) : cv::Mat(); }
    bool isHuge() const { return 1.0 * queries * trainRows > 1e9; }

    std::string check(const MatchLists& all) const {
        CV_Assert(all.size() == static_cast<size_t>(queries));
        const int stride = isHuge() ? 397 : 1;
        const cv::Mat allQueries = query();
        cv::Mat sample;
        MatchLists actual;
        for (int q = 0; q < queries; q += stride) {
            for (cv::DMatch& match : actual.emplace_back(all[q]))
                match.queryIdx /= stride;
            sample.push_back(allQueries.row(q));
        }
        const cv::Mat rows = train();
        MatchLists expected = stockNearest(sample, rows, kind.norm, k, mask());
        // A float distance that is within rounding of the radius may be on either side of it.
        const float rounding =
            kind.values == Values::floats ? static_cast<float>(kind.length) * FLT_EPSILON / 2 : 0;
        for (size_t q = 0; radius > 0 && q < expected.size(); ++q)
            for (Matches& list = expected[q]; !list.empty(); list.pop_back())
                if (list.back().distance <=
                    radius * (list.size() > actual[q].size() ? 1 - rounding : 1 + rounding))
                    break;
        requireNoFault(kind.values == Values::floats
                           ? differenceBeyondRounding(actual, expected, sample, rows, kind.norm)
                           : difference(actual, expected));
        return cv::format("%d queries agree with OpenCV; gpufeat holds %.1f MB", sample.rows,
                          1e-6 * static_cast<double>(cv::gpufeat::deviceMemoryInUse()));
    }

    /// A peer is timed even if it disagrees.
    std::string remarkOn(const MatchLists& all) const try {
        return check(all);
    } catch (const cv::Exception& error) {
        return "disagrees with OpenCV: " + error.err;
    }
};

inline void addSurvey(std::vector<Search>& all, const std::string& name, DescriptorKind kind, float radius,
                      std::initializer_list<int> lengths) {
    const auto add = [&](int queries, int trainRows, const char* axis) {
        all.push_back(
            {surveyName(name, axis, cv::format("%dx%d", queries, trainRows)), kind, queries, trainRows});
    };
    for (const int rows : {100, 300, 1000, 3001, 10000})
        add(rows, rows, "size");
    add(90, 100000, "shape");
    add(100000, 90, "shape");
    for (const int k : {1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 64, 65, 200})
        all.push_back({surveyName(name, "k", k), kind, 5000, 5000, k});
    all.push_back({surveyName(name, "call", "masked"), kind, 5000, 5000, 2, 0, true});
    all.push_back({surveyName(name, "call", "radius"), kind, 5000, 5000, 32, 0, false, radius});
    for (const int length : lengths)
        all.push_back({surveyName(name, "length", length), {kind.norm, kind.values, length}, 5000, 5000});
}

inline std::vector<Search> searches() {
    std::vector<Search> all{{"knn2/hamming-500", orbKind, 500, 500},
                            {"knn2/hamming-2000", orbKind, 2000, 2000},
                            {"knn2/hamming-8192", orbKind, 8192, 8192},
                            {"knn2/hamming-1x1000000", orbKind, 1, 1000000},
                            {"knn2/hamming-100000", orbKind, 100000, 100000},
                            {"knn2/hamming2-8192", {cv::NORM_HAMMING2, Values::bytes, 32}, 8192, 8192},
                            {"knn2/sift-500", siftKind, 500, 500},
                            {"knn2/sift-2000", siftKind, 2000, 2000},
                            {"knn2/sift-8192", siftKind, 8192, 8192},
                            {"knn2/sift-1x1000000", siftKind, 1, 1000000},
                            {"knn2/sift-100000", siftKind, 100000, 100000},
                            {"knn2/sift-bytes-8192", siftBytesKind, 8192, 8192},
                            {"knn2/sift-l1-8192", {cv::NORM_L1, Values::wholeFloats, 128}, 8192, 8192},
                            {"knn2/float128-8192", floatKind, 8192, 8192},
                            {"knn2/float128-offset-8192", floatKind, 8192, 8192, 2, 10000},
                            {"knn2/float256-8192", {cv::NORM_L2, Values::floats, 256}, 8192, 8192},
                            {"knn10/hamming-8192", orbKind, 8192, 8192, 10},
                            {"knn10/sift-8192", siftKind, 8192, 8192, 10}};
    // About eight rows are within each radius.
    addSurvey(all, "knn-hamming", orbKind, 104, {16, 32, 33, 61, 64, 65, 128});
    addSurvey(all, "knn-sift", siftKind, 1000, {64, 128, 129, 256});
    addSurvey(all, "knn-float", floatKind, 3.9F, {3, 32, 64, 128, 129, 256, 257, 512});
    for (const int k : {2, 10})
        for (const int scale : {30, 100, 1000})
            all.push_back({surveyName(cv::format("knn%d-float", k), "first-column", scale), floatKind, 5000,
                           5000, k, 0, false, 0, 1.0 * scale});
    return all;
}

} // namespace opencv_test
