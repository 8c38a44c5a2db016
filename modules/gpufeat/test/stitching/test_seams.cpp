#include "stitching/warped_scene.hpp"
#include "test_precomp.hpp"

#ifdef HAVE_OPENCV_STITCHING
#include <opencv2/imgproc/detail/gcgraph.hpp>

namespace opencv_test {
namespace {

/// OpenCV's graph for the first two images, in doubles.
class PairGraph {
public:
    PairGraph(const WarpedScene& scene, int costType, double terminalCost)
        : scene_(scene), terminalCost_(terminalCost) {
        area_ = (regionOf(0) & regionOf(1)) - Point(10, 10) + Size(20, 20);
        Mat3f colours[2];
        Mat1d gradients[2] = {Mat1d::zeros(area_.size()), Mat1d::zeros(area_.size())};
        for (int i = 0; i < 2; ++i) {
            colours[i] = placed(scene.images[i], i);
            masks_[i] = placed(scene.masks[i], i);
            for (int axis = 0; axis < 2 && costType == gpufeat::SEAM_COST_COLOR_GRAD; ++axis) {
                Mat derivatives;
                Sobel(scene.images[i], derivatives, CV_32F, 1 - axis, axis);
                gradients[axis] += squaredLengths(placed(derivatives, i));
            }
        }
        const Mat1d differences = squaredLengths(colours[0] - colours[1]);
        const Mat1b isShared = masks_[0] & masks_[1];
        for (int i = 0; i < area_.area(); ++i)
            for (int axis = 0; axis < 2; ++axis) {
                const int j = i + (axis == 0 ? 1 : area_.width);
                if (axis == 0 ? j % area_.width != 0 : j < area_.area())
                    edges_.emplace_back(i, j,
                                        (differences(i) + differences(j)) /
                                                (gradients[axis](i) + gradients[axis](j) + 1) +
                                            1 + (isShared(i) && isShared(j) ? 0 : 1000));
            }
    }

    double leastCost() const { return cheapestCut(masks_[0], masks_[1], terminalCost_); }

    /// The cheapest cut that gives the shared pixels to the images that have them in `seamMasks`.
    double costOf(const Mats& seamMasks) const {
        const Mat1b first = placed(seamMasks[0], 0);
        const Mat1b second = placed(seamMasks[1], 1);
        EXPECT_TRUE(areEqual(first ^ second, masks_[0] | masks_[1]));
        return cheapestCut(first, second, 1e9);
    }

private:
    double cheapestCut(const Mat1b& first, const Mat1b& second, double costOfShared) const {
        detail::GCGraph<double> graph(area_.area(), 2 * edges_.size());
        for (int i = 0; i < area_.area(); ++i) {
            const double cost = masks_[0](i) && masks_[1](i) ? costOfShared : terminalCost_;
            const int side = (first(i) != 0) - (second(i) != 0);
            graph.addTermWeights(graph.addVtx(), side > 0 ? cost : 0, side < 0 ? cost : 0);
        }
        for (const auto& [from, to, weight] : edges_)
            graph.addEdges(from, to, weight, weight);
        return graph.maxFlow();
    }

    Rect regionOf(int image) const { return {scene_.corners[image], scene_.images[image].size()}; }

    Mat placed(const Mat& matrix, int image) const {
        Mat all = Mat::zeros(area_.size(), matrix.type());
        const Rect part = area_ & regionOf(image);
        matrix(part - scene_.corners[image]).copyTo(all(part - area_.tl()));
        return all;
    }

    static Mat1d squaredLengths(const Mat& colours) {
        Mat1f lengths;
        transform(colours.mul(colours), lengths, Matx13f::ones());
        return lengths;
    }

    const WarpedScene& scene_;
    double terminalCost_;
    Rect area_;
    Mat1b masks_[2];
    std::vector<std::tuple<int, int, double>> edges_;
};

Mats seamsOf(detail::SeamFinder&& finder, const WarpedScene& scene) {
    std::vector<UMat> masks = copyEachAs(UMat(), scene.masks);
    finder.find(scene.imagesAs(CV_32F), scene.corners, masks);
    return copyEachToMat(masks);
}

void expectStockCost(const WarpedScene& scene, int costType, float terminalCost = 10000) {
    if ((Rect(scene.corners[0], scene.images[0].size()) & Rect(scene.corners[1], scene.images[1].size()))
            .empty())
        return;
    const PairGraph graph(scene, costType, terminalCost);
    // This is OpenCV's solver. Its seam finder now and then returns a dearer cut, so that is no reference.
    const double expected = graph.leastCost();
    // Whole numbers are exact. The quotients by gradients are rounded to 1/1024 or so.
    EXPECT_NEAR(graph.costOf(seamsOf(gpufeat::GraphCutSeamFinder(costType, terminalCost), scene)), expected,
                costType == gpufeat::SEAM_COST_COLOR ? 0 : 1e-5 * expected);
}

TEST(Seams, CostWhatOpenCvsDo) {
    for (int seed = 0; seed < (wantsLargeTests() ? 200 : 16); ++seed) {
        SCOPED_TRACE(seed);
        expectStockCost({2, {60 + seed % 16 * 7, 130 - seed % 16 * 5}, seed}, seed % 2,
                        seed % 3 == 0 ? 300 : 10000);
    }
}

TEST(Seams, AreMinimalWhereNoSinglePathDividesTheImages) {
    WarpedScene scene(2, {90, 80}, 3);
    scene.corners[1] = scene.corners[0] + Point(4, 2);
    for (int i = 0; i < 2; ++i)
        scene.masks[i] = noiseImage(scene.masks[i].size(), i + 1) > 8;
    expectStockCost(scene, gpufeat::SEAM_COST_COLOR);
}

TEST(SeamKernels, CutATinyPair) {
    WarpedScene scene(2, {24, 20}, 1);
    scene.corners[1] = scene.corners[0] + Point(5, 1);
    expectStockCost(scene, gpufeat::SEAM_COST_COLOR_GRAD);
}

TEST(Seams, RepeatInEveryContainerAndFollowOpenCvsOrderOfPairs) {
    const WarpedScene scene(5, {110, 90}, 7);
    const Mats expected = seamsOf(detail::GraphCutSeamFinder("COST_COLOR"), scene);
    const Mats first = seamsOf(gpufeat::GraphCutSeamFinder("COST_COLOR"), scene);
    forEachContainer([&](auto kind) {
        auto masks = copyEachAs(kind, scene.masks);
        gpufeat::findSeams(copyEachAs(kind, scene.images), scene.corners, masks, masks);
        for (size_t i = 0; i < masks.size(); ++i) {
            EXPECT_TRUE(areEqual(copyToMat(masks[i]), first[i]));
            // Cuts of equal cost may differ.
            EXPECT_LT(countNonZero(first[i] != expected[i]), 0.01 * first[i].size().area());
        }
    });
}

TEST(Seams, NameWhatTheyRefuse) {
    WarpedScene scene(2, {40, 30}, 1);
    scene.corners[1] = scene.corners[0];
    Mats found;
    const auto find = [&] { gpufeat::findSeams(scene.images, scene.corners, scene.masks, found); };
    scene.images[1].convertTo(scene.images[1], CV_32F);
    scene.images[1].at<Vec3f>(9, 9)[1] = NAN;
    EXPECT_TRUE(refuses(find, {"images 0 and 1", "NaN"}));
    scene.images[1].convertTo(scene.images[1], CV_16U);
    EXPECT_TRUE(refuses(find, {"CV_16UC3", "CV_8U or CV_32F"}));
    scene.corners.pop_back();
    EXPECT_TRUE(refuses(find, {"corners"}));
}

} // namespace
} // namespace opencv_test
#endif
