// ORB, SIFT and the matcher under the checks that all operations share.

#include "matching/matcher_support.hpp"
#include "orb/orb_support.hpp"
#include "orb/spread_reference.hpp"
#include "sift/sift_support.hpp"
#include "support/operation_checks.hpp"

namespace opencv_test {
namespace {

/// A photograph from a drawn place, mirrored as far as is needed, or noise.
Mat drawScene(Size size, RNG& rng) {
    static const Mat photograph = sampleImage("building.jpg", IMREAD_COLOR);
    const int channels = size.area() > 1e7 ? 1 : oneOf(rng, {1, 1, 3, 4});
    if (size.area() < 1e6 && rng.uniform(0, 4) == 0)
        return noiseImage(size, rng.uniform(1, 1000), CV_8UC(channels));
    const Rect part = Rect({rng.uniform(0, 600), rng.uniform(0, 400)}, size) & Rect({}, photograph.size());
    Mat scene = photograph(part);
    if (channels != 3)
        cvtColor(scene, scene, channels == 1 ? COLOR_BGR2GRAY : COLOR_BGR2BGRA);
    Mat whole;
    copyMakeBorder(scene, whole, 0, size.height - part.height, 0, size.width - part.width,
                   BORDER_REFLECT | BORDER_ISOLATED);
    return whole;
}

Mats drawSceneAndMask(Size size, RNG& rng) {
    return {drawScene(size, rng), rng.uniform(0, 3) == 0 ? patternedMask(size) : Mat()};
}

template <class Detector>
auto detectionWith(const Ptr<Detector>& detector) {
    detector->setInputRange(0, 255);
    return [=](const Inputs& in, const Outputs& out, const gpufeat::Queue*) {
        detector->detectAndComputeArrays(in[0], in[1], out[0], out[1]);
    };
}

OrbParams drawOrbParams(Size size, RNG& rng) {
    // Stock throws if a level rounds to nothing.
    const int levels = std::min(size.width, size.height) < 8 ? 1 : rng.uniform(1, 6);
    return {oneOf(rng, {5, 100, 1000}),
            oneOf(rng, {1.1F, 1.2F, 1.5F}),
            levels,
            oneOf(rng, {3, 8, 19, 31}),
            size.area() < 1e6 && levels > 1 ? rng.uniform(0, 2) : 0,
            rng.uniform(2, 5),
            oneOf(rng, {cv::ORB::HARRIS_SCORE, cv::ORB::FAST_SCORE}),
            oneOf(rng, {31, 31, 9, 20}),
            oneOf(rng, {5, 20, 40})};
}

Trial drawOrb(Size size, RNG& rng) {
    const OrbParams params = drawOrbParams(size, rng);
    return {params.text(), drawSceneAndMask(size, rng), 2, detectionWith(params.gpu()),
            [=](const Mats& in, const Mats& out) {
                return difference({keypointsOfRows(out[0]), out[1]}, params.expected(in[0], in[1]));
            }};
}

Trial drawSpreadOrb(Size size, RNG& rng) {
    // The reference has stock ORB rank every corner.
    if (size.area() > 1e7)
        size = {3840, 2160};
    OrbParams params = drawOrbParams(size, rng);
    // With an enlarged level, the reference reads another border of a view's parent.
    params.firstLevel = 0;
    const Ptr<gpufeat::ORB> orb = params.gpu();
    orb->setSpreadEvenly(true);
    orb->setLowFastThreshold(oneOf(rng, {0, 7, 7, 30}));
    return {params.text() + format(", low threshold %d", orb->getLowFastThreshold()),
            drawSceneAndMask(size, rng), 2, detectionWith(orb), [=](const Mats& in, const Mats& out) {
                return difference({keypointsOfRows(out[0]), out[1]}, spreadReference(*orb, in[0], in[1]));
            }};
}

/// The contract's shares. From ten keypoints on, one may miss although that is more than its share.
std::string faultOf(const SiftAgreement& counts) {
    const auto isEnough = [](double found, double of, double share) {
        return found >= share * of || (of >= 10 && found >= of - 1);
    };
    const bool agrees = isEnough(counts.actualFound, counts.actualCount, 0.995) &&
                        isEnough(counts.expectedFound, counts.expectedCount, 0.995) &&
                        isEnough(counts.closeDescriptors, counts.actualFound, 0.99);
    return agrees ? "" : counts.text();
}

Trial drawSift(Size size, RNG& rng) {
    // Stock would need 50 GB for the largest. CudaSiftLarge has that size.
    if (size.area() > 1e7)
        size = {2400, 1800};
    const SiftParams params{oneOf(rng, {0, 0, 40}),  rng.uniform(2, 5),      oneOf(rng, {0.02, 0.04}),
                            oneOf(rng, {6.0, 10.0}), oneOf(rng, {1.6, 1.2}), oneOf(rng, {CV_32F, CV_8U})};
    return {params.text(), drawSceneAndMask(size, rng), 2, detectionWith(params.gpu()),
            [=](const Mats& in, const Mats& out) {
                return faultOf(SiftAgreement().add({keypointsOfRows(out[0]), out[1]},
                                                   detectWith(*params.stock(), in[0], in[1])));
            }};
}

/// The size gives the train rows and the queries.
Trial drawNearest(Size size, RNG& rng) {
    const std::vector<DescriptorKind> kinds = kindsOfLength(oneOf(rng, {32, 64, 128, rng.uniform(1, 140)}));
    const DescriptorKind kind =
        size.area() > 1e7 ? orbKind : kinds[rng.uniform(0, static_cast<int>(kinds.size()))];
    const int levels = oneOf(rng, {2, 256});
    const int k = oneOf(rng, {1, 2, 2, 5});
    const Mat query = kind.random(size.height, rng.uniform(1, 1000), levels);
    const Mat train = kind.random(size.width, rng.uniform(1000, 2000), levels);
    const Ptr<gpufeat::BFMatcher> matcher = gpufeat::BFMatcher::create(kind.norm);
    return {kind.name() + format(", k %d", k),
            {query, train, rng.uniform(0, 3) == 0 ? randomMask(query.rows, train.rows) : Mat()},
            2,
            [=](const Inputs& in, const Outputs& out, const gpufeat::Queue* queue) {
                matcher->knnMatchAsync(in[0], in[1], out[0], out[1], k, in[2],
                                       queue ? *queue : gpufeat::Queue());
            },
            [=](const Mats& in, const Mats& out) {
                const MatchLists actual = listsOfRows(out[0], out[1]);
                const MatchLists stock = stockNearest(in[0], in[1], kind.norm, k, in[2]);
                return kind.values == Values::floats
                           ? differenceBeyondRounding(actual, stock, in[0], in[1], kind.norm)
                           : difference(actual, stock);
            }};
}

GPUFEAT_TEST_OPERATION(Orb, drawOrb)
GPUFEAT_TEST_OPERATION(OrbSpread, drawSpreadOrb)
GPUFEAT_TEST_OPERATION(Sift, drawSift)
GPUFEAT_TEST_OPERATION(Matcher, drawNearest)

// The calls below return lists, so they come only under the check of failures, which needs no judge.

Trial listing(const std::string& description, const Mats& inputs,
              const std::function<Mat(const Inputs&)>& call) {
    return {description, inputs, 1,
            [=](const Inputs& in, const Outputs& out, const gpufeat::Queue*) { call(in).copyTo(out[0]); },
            nullptr};
}

Mat rowsOf(const MatchLists& lists) {
    Mat rows;
    for (const Matches& list : lists)
        for (const DMatch& match : list)
            rows.push_back(Vec3d(match.queryIdx, match.trainIdx, match.distance));
    return rows;
}

Mats twoDescriptorSets(const DescriptorKind& kind) { return {kind.random(70, 1), kind.random(90, 2)}; }

TEST(FilteredMatching, RecoversFromEachFailure) {
    checkFailingSteps([](Size, RNG&) {
        return listing("blocking", twoDescriptorSets(siftKind), [](const Inputs& in) {
            return rowsOf({filteredOf(NORM_L2, in[0], in[1], gpufeat::MatchFilter(0.99F, true, FLT_MAX, 9),
                                      randomPoints(70, 3), randomPoints(90, 4))});
        });
    });
    checkFailingSteps([](Size size, RNG&) {
        return listing("from images, on the device", {noiseImage(size)}, [](const Inputs& in) {
            gpufeat::DeviceFeatures features;
            gpufeat::DeviceMatches matches;
            gpufeat::ORB::create(50, 1.2F, 2, 9)->detectAndComputeAsync(in[0], noArray(), features);
            gpufeat::BFMatcher(NORM_HAMMING)
                .matchFeaturesAsync(features, features, {{0, 0}, {0, 0}}, matches);
            Mat rows;
            matches.copyToAsync(rows, noArray(), 1);
            return rows;
        });
    });
}

TEST(RadiusMatching, RecoversFromEachFailure) {
    checkFailingSteps([](Size, RNG&) {
        return listing("with a second search", twoDescriptorSets(orbKind),
                       [](const Inputs& in) { return rowsOf(withinOf(NORM_HAMMING, in[0], in[1], 128)); });
    });
}

template <class Detector>
Trial drawCompute(Size size, RNG& /*rng*/) {
    return listing("compute", {noiseImage(size + Size(30, 30))}, [](const Inputs& in) {
        return computeWith(*Detector::create(), in[0], {KeyPoint(40, 40, 9, 30), KeyPoint(60, 45, 5, 200)})
            .descriptors;
    });
}

TEST(OrbCompute, RecoversFromEachFailure) { checkFailingSteps(drawCompute<gpufeat::ORB>); }
TEST(SiftCompute, RecoversFromEachFailure) { checkFailingSteps(drawCompute<gpufeat::SIFT>); }

} // namespace
} // namespace opencv_test
