#include "cases.hpp"

#include "places.hpp"
#include "searches.hpp"

#ifdef HAVE_OPENCV_CUDAFEATURES2D
#include <opencv2/cudafeatures2d.hpp>
#endif

#include <memory>

namespace opencv_test {
namespace {

using namespace cv;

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
    const auto mask = search.isMasked ? copyAs(results->front(), search.mask()) : results->front();
    const auto matcher = gpufeat::BFMatcher::create(search.kind.norm);
    return {[=, next = size_t{0}]() mutable {
                next = (next + 2) % place->images.size();
                const auto& query = place->images[next];
                const auto& train = place->images[next + 1];
                if (search.radius > 0)
                    matcher->radiusMatchAsync(query, train, results->front(), results->back(), noArray(),
                                              search.radius, search.k, noArray(), place->queue);
                else
                    matcher->knnMatchAsync(query, train, results->front(), results->back(), search.k,
                                           search.isMasked ? _InputArray(mask) : _InputArray(), place->queue);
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
    return {[=, mask = search.mask()] {
                lists->clear();
                if (search.radius > 0)
                    matcher->radiusMatch(query, train, *lists, search.radius);
                else
                    matcher->knnMatch(query, train, *lists, search.k, mask);
            },
            [=] { return isPeer ? search.remarkOn(*lists) : search.check(*lists); }};
}

Ptr<gpufeat::BFMatcher> matcherOn(gpufeat::Backend backend, int norm) {
    auto matcher = gpufeat::BFMatcher::create(norm);
    matcher->setBackend(backend);
    return matcher;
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
}

#ifdef HAVE_OPENCV_CUDAFEATURES2D
PreparedCase cudaPeer(const Search& search, bool fromHost) {
    const auto place = placed<OnCuda>(search);
    const auto matcher = cuda::DescriptorMatcher::createBFMatcher(search.kind.norm);
    const auto found = std::make_shared<cuda::GpuMat>();
    const auto lists = std::make_shared<MatchLists>();
    const cuda::GpuMat mask = search.isMasked ? cuda::GpuMat(search.mask()) : cuda::GpuMat();
    const auto convert = [=] {
        search.radius > 0 ? matcher->radiusMatchConvert(*found, *lists)
                          : matcher->knnMatchConvert(*found, *lists);
    };
    return {[=, query = search.query(), train = search.train()] {
                if (fromHost) {
                    place->images[0].upload(query, place->queue);
                    place->images[1].upload(train, place->queue);
                }
                if (search.radius > 0)
                    matcher->radiusMatchAsync(place->images[0], place->images[1], *found, search.radius, mask,
                                              place->queue);
                else
                    matcher->knnMatchAsync(place->images[0], place->images[1], *found, search.k, mask,
                                           place->queue);
                place->wait();
                if (fromHost)
                    convert();
            },
            [=] {
                convert();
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
