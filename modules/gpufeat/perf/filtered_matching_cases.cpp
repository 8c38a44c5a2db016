#include "cases.hpp"

#include "places.hpp"
#include "searches.hpp"
#include "support/features.hpp"

#include <memory>

namespace opencv_test {
namespace {

using namespace cv;
using gpufeat::MatchFilter;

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
                return format("%d matches in the first pair equal OpenCV's", matches.count());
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
                const Features query = downloaded(features, 0);
                const Features train = downloaded(features, 1);
                const Mat window = filter.searchRadius > 0
                                       ? windowMask(pointsOf(query.keypoints), pointsOf(train.keypoints),
                                                    filter.searchRadius)
                                       : Mat();
                requireNoFault(difference(*matches, stockFiltered(query.descriptors, train.descriptors,
                                                                  detector->defaultNorm(), filter, window)));
                return format("%zu matches equal OpenCV's", matches->size());
            }};
}

/// The stock call `match` on a collection, from the device to the host.
template <class Place>
PreparedCase inCollection(int images, bool crossCheck) {
    const Mat query = orbKind.random(5000, 1);
    const Mat train = orbKind.random(5000, 2);
    const int rows = train.rows / images;
    const auto place = std::make_shared<Place>();
    for (int image = 0; image < images; ++image)
        place->add(train.rowRange(image * rows, (image + 1) * rows).clone());
    const auto matcher = gpufeat::BFMatcher::create(orbKind.norm, crossCheck);
    matcher->add(place->images);
    place->add(query);
    const auto matches = std::make_shared<Matches>();
    return {[=] { matcher->match(place->images.back(), *matches); },
            [=] {
                Matches expected = stockFiltered(query, train, orbKind.norm, MatchFilter(0, crossCheck));
                for (DMatch& match : expected)
                    match = {match.queryIdx, match.trainIdx % rows, match.trainIdx / rows, match.distance};
                requireNoFault(difference(*matches, expected));
                return format("%zu matches equal OpenCV's", matches->size());
            }};
}

template <class Place>
void addCasesOn(std::vector<BenchmarkCase>& cases) {
    if (!gpufeat::available(Place::backend) || !Place::hasContainer())
        return;
    const auto add = [&](const std::string& name, const std::function<PreparedCase()>& prepare) {
        cases.push_back({name, Place::name, prepare});
    };
    add("filtered/hamming-2000", [] { return filtered<Place>(orbKind, 2000, 1); });
    add("filtered/hamming-2000/batch32", [] { return filtered<Place>(orbKind, 2000, 32); });
    add("filtered/sift-8192", [] { return filtered<Place>(siftKind, 8192, 1); });
    add("pair/orb-graf",
        [] { return photographs<Place>(gpufeat::ORB::create(2000), MatchFilter(0.8F, true)); });
    add("pair/sift-graf",
        [] { return photographs<Place>(gpufeat::SIFT::create(), MatchFilter(0.8F, true)); });
    add("pair/orb-graf/window", [] {
        return photographs<Place>(gpufeat::ORB::create(2000), MatchFilter(0.8F, true, FLT_MAX, 100.3F));
    });
    for (const int images : {1, 10, 100})
        add(surveyName("match", "images", images) + "/to-host",
            [=] { return inCollection<Place>(images, false); });
    add(surveyName("match", "call", "cross-check") + "/to-host", [] { return inCollection<Place>(1, true); });
}

std::vector<BenchmarkCase> filteredMatchingCases() {
    std::vector<BenchmarkCase> cases;
    addCasesOn<OnCuda>(cases);
    addCasesOn<OnOpenCl>(cases);
    return cases;
}

const RegisteredCases registered(filteredMatchingCases);

} // namespace
} // namespace opencv_test
