#include "cases.hpp"

#include "features.hpp"
#include "matches.hpp"
#include "pictures.hpp"
#include "places.hpp"
#include "sample_images.hpp"

#ifdef HAVE_OPENCV_CUDAFEATURES2D
#include <opencv2/cudafeatures2d.hpp>
#endif

#include <memory>

namespace opencv_test {
namespace {

using namespace cv;
using gpufeat::MatchFilter;

void requireNoFault(const std::string& fault) {
    if (!fault.empty())
        CV_Error(Error::StsError, fault);
}

/// Random descriptors, and how many neighbours to find.
struct Search {
    std::string name;
    DescriptorKind kind;
    int queries;
    int trainRows;
    int k = 2;
    double offset = 0; // added to every value

    Mat query() const { return kind.random(queries, 1) + offset; }
    Mat train() const { return kind.random(trainRows, 2) + offset; }
    bool isHuge() const { return 1.0 * queries * trainRows > 1e9; }

    std::string check(const MatchLists& all) const {
        CV_Assert(all.size() == static_cast<size_t>(queries));
        const int stride = isHuge() ? 397 : 1;
        const Mat allQueries = query();
        Mat sample;
        MatchLists actual;
        for (int q = 0; q < queries; q += stride) {
            for (DMatch& match : actual.emplace_back(all[q]))
                match.queryIdx /= stride;
            sample.push_back(allQueries.row(q));
        }
        const Mat rows = train();
        const MatchLists expected = stockNearest(sample, rows, kind.norm, k);
        requireNoFault(kind.values == Values::floats
                           ? differenceBeyondRounding(actual, expected, sample, rows, kind.norm)
                           : difference(actual, expected));
        return format("%d queries agree with stock; gpufeat holds %.1f MB", sample.rows,
                      1e-6 * static_cast<double>(gpufeat::deviceMemoryInUse()));
    }

    /// A peer is timed even if it disagrees.
    std::string remarkOn(const MatchLists& all) const try {
        return check(all);
    } catch (const cv::Exception& error) {
        return "disagrees with stock: " + error.err;
    }
};

void addSurvey(std::vector<Search>& all, const std::string& name, DescriptorKind kind,
               std::initializer_list<int> lengths) {
    const auto add = [&](int queries, int trainRows, const char* axis) {
        all.push_back(
            {surveyName(name, axis, format("%dx%d", queries, trainRows)), kind, queries, trainRows});
    };
    for (const int rows : {100, 300, 1000, 3001, 10000})
        add(rows, rows, "size");
    add(90, 100000, "shape");
    add(100000, 90, "shape");
    for (const int k : {1, 2, 3, 4, 5, 8, 9, 16, 17, 32})
        all.push_back({surveyName(name, "k", k), kind, 5000, 5000, k});
    for (const int length : lengths)
        all.push_back({surveyName(name, "length", length), {kind.norm, kind.values, length}, 5000, 5000});
}

std::vector<Search> searches() {
    std::vector<Search> all{{"knn2/hamming-500", orbKind, 500, 500},
                            {"knn2/hamming-2000", orbKind, 2000, 2000},
                            {"knn2/hamming-8192", orbKind, 8192, 8192},
                            {"knn2/hamming-1x1000000", orbKind, 1, 1000000},
                            {"knn2/hamming-100000", orbKind, 100000, 100000},
                            {"knn2/hamming2-8192", {NORM_HAMMING2, Values::bytes, 32}, 8192, 8192},
                            {"knn2/sift-500", siftKind, 500, 500},
                            {"knn2/sift-2000", siftKind, 2000, 2000},
                            {"knn2/sift-8192", siftKind, 8192, 8192},
                            {"knn2/sift-1x1000000", siftKind, 1, 1000000},
                            {"knn2/sift-100000", siftKind, 100000, 100000},
                            {"knn2/sift-bytes-8192", siftBytesKind, 8192, 8192},
                            {"knn2/sift-l1-8192", {NORM_L1, Values::wholeFloats, 128}, 8192, 8192},
                            {"knn2/float128-8192", floatKind, 8192, 8192},
                            {"knn2/float128-offset-8192", floatKind, 8192, 8192, 2, 10000},
                            {"knn2/float256-8192", {NORM_L2, Values::floats, 256}, 8192, 8192},
                            {"knn10/hamming-8192", orbKind, 8192, 8192, 10},
                            {"knn10/sift-8192", siftKind, 8192, 8192, 10}};
    addSurvey(all, "knn-hamming", orbKind, {16, 32, 33, 61, 64, 65, 128});
    addSurvey(all, "knn-sift", siftKind, {64, 128, 129, 256});
    addSurvey(all, "knn-float", floatKind, {3, 32, 64, 128, 129, 256, 257, 512});
    return all;
}

/// Holds a query set and a train set, or for `rotates` far more of them than an L2 cache has room for.
template <class Place>
std::shared_ptr<Place> placed(const Search& search, bool rotates = false) {
    const Mat query = search.query();
    const Mat train = search.train();
    const size_t copies = rotates ? (size_t{200} << 20) / ((query.rows + train.rows) * query.step) : 1;
    auto place = std::make_shared<Place>();
    for (size_t i = 0; i < copies; ++i) {
        place->add(query);
        place->add(train);
    }
    return place;
}

Mat fetched(const UMat& matrix) { return matrix.getMat(ACCESS_READ).clone(); }
Mat fetched(const cuda::GpuMat& matrix) { return Mat(matrix); }

template <class Place>
PreparedCase onDevice(const Search& search, bool rotates) {
    const auto place = placed<Place>(search, rotates);
    const auto results = std::make_shared<decltype(place->images)>(2);
    const auto matcher = gpufeat::BFMatcher::create(search.kind.norm);
    return {[=, next = size_t{0}]() mutable {
                next = (next + 2) % place->images.size();
                matcher->knnMatchAsync(place->images[next], place->images[next + 1], results->front(),
                                       results->back(), search.k, noArray(), place->queue);
                place->wait();
            },
            [=] { return search.check(listsOfRows(fetched(results->front()), fetched(results->back()))); }};
}

/// The call that stock code makes.
template <class Container>
PreparedCase blocking(const Search& search, const Ptr<cv::BFMatcher>& matcher, const Container& query,
                      const Container& train) {
    const auto lists = std::make_shared<MatchLists>();
    const bool isPeer = !matcher.dynamicCast<gpufeat::BFMatcher>();
    return {[=] {
                lists->clear();
                matcher->knnMatch(query, train, *lists, search.k);
            },
            [=] { return isPeer ? search.remarkOn(*lists) : search.check(*lists); }};
}

Ptr<gpufeat::BFMatcher> matcherOn(gpufeat::Backend backend, int norm) {
    auto matcher = gpufeat::BFMatcher::create(norm);
    matcher->setBackend(backend);
    return matcher;
}

/// The ratio test and the mutual check, on each image against the next.
template <class Place>
PreparedCase filtered(const DescriptorKind& kind, int rows, int pairs) {
    const MatchFilter filter(0.97F, true);
    const auto queries = std::make_shared<Place>();
    const auto trains = std::make_shared<Place>();
    std::vector<Vec2i> diagonal;
    for (int pair = 0; pair < pairs; ++pair) {
        diagonal.emplace_back(pair, pair);
        queries->add(kind.random(rows, pair + 1));
        trains->add(kind.random(rows, pair + 2));
    }
    const auto matcher = gpufeat::BFMatcher::create(kind.norm);
    gpufeat::DeviceMatches matches;
    return {[=]() mutable {
                matcher->matchFilteredAsync(queries->images, trains->images, diagonal, matches, filter,
                                            noArray(), noArray(), queries->queue);
                queries->wait();
            },
            [=] {
                for (int pair = 0; pair < pairs; ++pair)
                    requireNoFault(difference(downloaded(matches, pair),
                                              stockFiltered(kind.random(rows, pair + 1),
                                                            kind.random(rows, pair + 2), kind.norm, filter)));
                return format("%d matches in the first pair equal stock's", matches.count());
            },
            pairs};
}

/// From two images on the device to their matches on the host.
template <class Place, class Detector>
PreparedCase photographs(const Ptr<Detector>& detector, const MatchFilter& filter) {
    const auto place = std::make_shared<Place>();
    place->add(sampleImage("graf1.png"));
    place->add(sampleImage("graf3.png"));
    const auto matcher = gpufeat::BFMatcher::create(detector->defaultNorm());
    const auto matches = std::make_shared<Matches>();
    gpufeat::DeviceFeatures features;
    return {[=, onDevice = gpufeat::DeviceMatches()]() mutable {
                detector->detectAndComputeAsync(place->images, noArray(), features, place->queue);
                matcher->matchFeaturesAsync(features, features, {{0, 1}}, onDevice, filter, noArray(),
                                            place->queue);
                onDevice.download(*matches);
            },
            [=] {
                requireNoFault(difference(*matches, stockFiltered(downloaded(features, 0).descriptors,
                                                                  downloaded(features, 1).descriptors,
                                                                  detector->defaultNorm(), filter)));
                return format("%zu matches equal stock's", matches->size());
            }};
}

template <class Place>
void addGpufeatCases(std::vector<BenchmarkCase>& cases) {
    if (!gpufeat::available(Place::backend))
        return;
    const auto add = [&](const std::string& name, const std::function<PreparedCase()>& prepare) {
        cases.push_back({name, Place::name, prepare});
    };
    for (const Search& search : searches()) {
        add(search.name + "/host", [=] {
            return blocking(search, matcherOn(Place::backend, search.kind.norm), search.query(),
                            search.train());
        });
        if (!Place::hasContainer())
            continue;
        add(search.name, [=] { return onDevice<Place>(search, false); });
        if (search.name != "knn2/hamming-8192" && search.name != "knn2/sift-8192")
            continue;
        add(search.name + "/rotating", [=] { return onDevice<Place>(search, true); });
        add(search.name + "/to-host", [=] {
            const auto place = placed<Place>(search);
            return blocking(search, matcherOn(Place::backend, search.kind.norm), place->images[0],
                            place->images[1]);
        });
    }
    if (!Place::hasContainer())
        return;
    add("filtered/hamming-2000", [] { return filtered<Place>(orbKind, 2000, 1); });
    add("filtered/hamming-2000/batch32", [] { return filtered<Place>(orbKind, 2000, 32); });
    add("filtered/sift-8192", [] { return filtered<Place>(siftKind, 8192, 1); });
    add("pair/orb-graf",
        [] { return photographs<Place>(gpufeat::ORB::create(2000), MatchFilter(0.8F, true)); });
    add("pair/sift-graf",
        [] { return photographs<Place>(gpufeat::SIFT::create(), MatchFilter(0.8F, true)); });
}

#ifdef HAVE_OPENCV_CUDAFEATURES2D
PreparedCase cudaPeer(const Search& search, bool fromHost) {
    const auto place = placed<OnCuda>(search);
    const auto matcher = cuda::DescriptorMatcher::createBFMatcher(search.kind.norm);
    const auto found = std::make_shared<cuda::GpuMat>();
    const auto lists = std::make_shared<MatchLists>();
    return {[=, query = search.query(), train = search.train()] {
                if (fromHost) {
                    place->images[0].upload(query, place->queue);
                    place->images[1].upload(train, place->queue);
                }
                matcher->knnMatchAsync(place->images[0], place->images[1], *found, search.k, noArray(),
                                       place->queue);
                place->wait();
                if (fromHost)
                    matcher->knnMatchConvert(*found, *lists);
            },
            [=] {
                matcher->knnMatchConvert(*found, *lists);
                return search.remarkOn(*lists);
            }};
}
#endif

void addPeerCases(std::vector<BenchmarkCase>& cases, const Search& search) {
#ifdef HAVE_OPENCV_CUDAFEATURES2D
    // It has neither NORM_HAMMING2 nor NORM_L2 of bytes.
    if (OnCuda::hasContainer() && (search.kind.norm == NORM_HAMMING || search.kind.values != Values::bytes))
        for (const bool fromHost : {false, true})
            cases.push_back({search.name + (fromHost ? "/host" : ""), "cv::cuda",
                             [=] { return cudaPeer(search, fromHost); }});
#endif
    // Stock takes fewer than 2^18 train rows, and many seconds for the huge cases.
    if (search.trainRows >= 1 << 18 || search.isHuge())
        return;
    const auto stock = cv::BFMatcher::create(search.kind.norm);
    if (OnOpenCl::hasContainer())
        cases.push_back({search.name + "/to-host", "cv-opencl", [=] {
                             const auto place = placed<OnOpenCl>(search);
                             return blocking(search, stock, place->images[0], place->images[1]);
                         }});
    cases.push_back({search.name + "/host", "cv-cpu",
                     [=] { return blocking(search, stock, search.query(), search.train()); }});
}

std::vector<BenchmarkCase> matchingCases() {
    std::vector<BenchmarkCase> cases;
    addGpufeatCases<OnCuda>(cases);
    addGpufeatCases<OnOpenCl>(cases);
    for (const Search& search : searches())
        addPeerCases(cases, search);
    return cases;
}

const RegisteredCases registered(matchingCases);

} // namespace
} // namespace opencv_test
