#include "residuals/residual_trials.hpp"
#include "support/operation_checks.hpp"

namespace opencv_test {
namespace {

Trial drawResiduals(Size size, RNG& rng) {
    ResidualSettings settings;
    settings.depth = oneOf(rng, {1, 1, 2, 5, 8});
    settings.stacked = oneOf(rng, {1, 1, 3});
    const int slices = settings.depth * settings.stacked;
    size.height = divUp(size.height, slices) * slices;
    const int type = oneOf(rng, {CV_32FC2, CV_64FC2});
    const double scale = oneOf(rng, {1.0, 1.0, 3e-4, 1e-30, type == CV_64FC2 ? 1e120 : 1e30});
    if (rng.uniform(0, 2) == 0) {
        settings.firstShell = rng.uniform(0, size.width);
        settings.lastShell = settings.firstShell + rng.uniform(0, size.height + 1);
    }
    settings.variances.resize(size.width + size.height);
    for (double& variance : settings.variances)
        variance = scale * scale * rng.uniform(0.05, 4.0);
    // Drawing every row of a huge spectrum would take most of the test's time.
    const auto spectrum = [&] {
        const Mat block = gaussianNoise({size.width, std::min(size.height, 307)}, type, 1, rng) * scale;
        return repeat(block, divUp(size.height, block.rows), 1).rowRange(0, size.height);
    };
    const Mat observed = spectrum();
    return residualTrial(observed, spectrum(), settings);
}

GPUFEAT_TEST_OPERATION(Residuals, drawResiduals)

struct Spectra {
    Mat observed;
    Mat reference;
    std::vector<double> variances;

    /// The residuals have a variance of 2.
    explicit Spectra(Size size, int seed = 1) : variances(size.width, 2) {
        RNG rng(seed);
        observed = gaussianNoise(size, CV_32FC2, 1, rng);
        reference = gaussianNoise(size, CV_32FC2, 1, rng);
    }

    double divergence(int first = 0, int last = -1, int depth = 1) const {
        return gpufeat::residualDivergence(observed, reference, variances, noArray(), noArray(), first, last,
                                           depth);
    }
};

TEST(Residuals, GiveTheDivergenceOfAKnownHistogram) {
    // Shell 0 has one element, whose parts fall in bins 50 and 55.
    const Mat observed(1, 1, CV_64FC2, Scalar(3, 1));
    const Mat reference(1, 1, CV_64FC2, Scalar(3, 3));
    const double peak = 0.2 / std::sqrt(2 * CV_PI);
    forEachContainer([&](auto kind) {
        auto p = kind;
        auto q = kind;
        const double divergence =
            gpufeat::residualDivergence(copyAs(kind, observed), copyAs(kind, reference),
                                        copyAs(kind, Mat(1, 1, CV_32F, Scalar(4))), p, q);
        EXPECT_NEAR(divergence, (std::log(0.5 / peak) + 0.25) / 101, 1e-15);
        Mat expected = Mat::zeros(1, 101, CV_64F);
        expected.at<double>(50) = expected.at<double>(55) = 0.5;
        EXPECT_EQ(mismatch(copyToMat(p), expected), "");
        EXPECT_NEAR(copyToMat(q).template at<double>(50), peak, 1e-15);
        EXPECT_NEAR(sum(copyToMat(q))[0], 1, 1e-15);
    });
}

TEST(Residuals, TellARightNoiseModelFromAWrongOne) {
    Spectra spectra({129, 256});
    EXPECT_LT(spectra.divergence(), 1e-5);
    spectra.variances.assign(129, 1);
    EXPECT_NEAR(spectra.divergence(), (1 - std::log(2)) / 2 / 101, 1e-4);
}

TEST(ResidualsKernels, BinAsDoublesAtEveryEdge) {
    // With a deviation of 10, every odd residual lies on an edge.
    for (const int depth : {CV_32F, CV_64F}) {
        std::vector<double> residuals;
        for (int whole = -105; whole <= 105; ++whole)
            for (const double nudge : {0.0, 1e-14, 1e-9, 2e-7, 1e-6})
                residuals.insert(residuals.end(), {whole * (1 - nudge), whole * (1 + nudge)});
        Mat reference;
        Mat(residuals).reshape(2, 1).convertTo(reference, depth);
        const Mat zeros = Mat::zeros(reference.size(), reference.type());
        EXPECT_EQ(faultOf(residualTrial(zeros, reference, {std::vector<double>(reference.cols, 100)})), "");
    }
    Mat counts;
    gpufeat::countResiduals(Mat::zeros(1, 1, CV_32FC2), Mat(1, 1, CV_32FC2, Scalar(5, -5)),
                            Matx<double, 1, 1>(100), counts);
    EXPECT_EQ(counts.at<int>(53) + counts.at<int>(48), 2) << "52.5 and 47.5 round up";
}

TEST(Residuals, ClampADifferenceThatOverflows) {
    for (const Mat& huge :
         {Mat(1, 1, CV_32FC2, Scalar(FLT_MAX, -FLT_MAX)), Mat(1, 1, CV_64FC2, Scalar(DBL_MAX, -DBL_MAX))})
        EXPECT_EQ(faultOf(residualTrial(huge, -huge, {{1}})), "");
}

TEST(Residuals, TakeAVolumeOfThreeDimensions) {
    const Spectra flat({7, 12 * 10});
    const double expected = flat.divergence(0, -1, 10);
    EXPECT_NE(expected, flat.divergence());
    EXPECT_EQ(
        gpufeat::residualDivergence(flat.observed.reshape(1, {120, 7, 2}), flat.reference, flat.variances),
        flat.divergence());
    const Mat volume = flat.observed.reshape(2, {10, 12, 7});
    Mat padded({11, 13, 8}, CV_32FC2);
    const Mat view = padded({Range(1, 11), Range(0, 12), Range(1, 8)});
    volume.copyTo(view);
    UMat onDevice;
    volume.copyTo(onDevice);
    const Mat partsLast = flat.reference.reshape(1, {10, 12, 7, 2});
    for (const _InputArray& observed : Inputs{volume, view, onDevice})
        EXPECT_EQ(gpufeat::residualDivergence(observed, partsLast, flat.variances), expected);
}

TEST(Residuals, AreTheSameInABatch) {
    Mats observed;
    Mats reference;
    Mat expected;
    for (int seed = 1; seed <= 3; ++seed) {
        const Spectra spectra({17, 32}, seed);
        observed.push_back(spectra.observed);
        reference.push_back(spectra.reference);
        expected.push_back(spectra.divergence(2, 11));
    }
    forEachContainer([&](auto kind) {
        auto counts = kind;
        gpufeat::countResiduals(copyEachAs(kind, observed), copyEachAs(kind, reference),
                                std::vector<float>(12, 2), counts, 2, 11);
        Mat divergences;
        Mat p;
        gpufeat::divergenceOfCounts(counts, divergences, p);
        EXPECT_EQ(mismatch(divergences, expected), "");
        EXPECT_EQ(p.size(), Size(101, 3));
    });
}

TEST(Residuals, TakeVariancesAsAColumnOfALargerMatrix) {
    const Spectra spectra({9, 16});
    Mat table(12, 3, CV_32F, Scalar(7));
    table.col(1) = 2;
    EXPECT_EQ(gpufeat::residualDivergence(spectra.observed, spectra.reference, table.col(1)),
              spectra.divergence());
}

TEST(Residuals, RefuseBadShapes) {
    const Spectra good({9, 16});
    const auto with = [&](InputArray reference) {
        gpufeat::residualDivergence(good.observed, reference, good.variances);
    };
    EXPECT_TRUE(refuses([&] { with(Mat(16, 8, CV_32FC2)); }, {"9x16x1", "8x16x1"}));
    EXPECT_TRUE(refuses([&] { with(Mat(16, 9, CV_64FC2)); }, {"CV_32FC2", "CV_64FC2"}));
    EXPECT_TRUE(refuses([&] { with(Mat({2, 8, 9}, CV_32FC2)); }, {"9x16x1", "9x8x2"}));
    EXPECT_TRUE(refuses([&] { with(Mat(16, 9, CV_32F)); }, {"reference", "CV_32FC1"}));
    EXPECT_TRUE(refuses([&] { with(Mat()); }, {"reference", "empty"}));
    EXPECT_TRUE(refuses([&] { with(Mats{good.reference, good.reference.t()}); }, {"reference[1]"}));
    EXPECT_TRUE(refuses([&] { with(Mat(1, 65002, CV_32FC2)); }, {"65000 shells"}));
    const Mats two(2, good.observed);
    EXPECT_TRUE(refuses([&] { gpufeat::residualDivergence(two, two, good.variances); }, {"countResiduals"}));
    EXPECT_TRUE(refuses([&] { good.divergence(0, -1, 3); }, {"16 rows", "depth of 3"}));
    EXPECT_TRUE(refuses([&] { good.divergence(0, -1, 0); }, {"depth"}));
    EXPECT_TRUE(refuses([&] { gpufeat::divergenceOfCounts(good.observed, noArray()); }, {"counts", "102"}));
}

TEST(Residuals, RefuseBadShellsAndVariances) {
    Spectra spectra({9, 16});
    EXPECT_TRUE(refuses([&] { spectra.divergence(5, 4); }, {"5 to 4", "reversed"}));
    EXPECT_TRUE(refuses([&] { spectra.divergence(12, 20); }, {"12 to 20", "empty", "11"}));
    EXPECT_TRUE(refuses([&] { spectra.divergence(-1); }, {"firstShell"}));
    EXPECT_TRUE(refuses([&] { spectra.divergence(0, 9); }, {"too few variances"}));
    const double withoutThird = spectra.divergence(4);
    for (const double variance : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
        spectra.variances[3] = variance;
        EXPECT_TRUE(refuses([&] { spectra.divergence(); }, {"shell 3", "positive"}));
        EXPECT_EQ(spectra.divergence(4), withoutThird);
    }
}

TEST(Residuals, RefuseAValueThatIsNotFiniteInAnyShell) {
    for (const int depth : {CV_32F, CV_64F})
        for (const Point at : {Point(1, 1), Point(8, 8)}) {
            Spectra spectra({9, 16});
            spectra.observed.at<Vec2f>(at)[0] = NAN;
            spectra.reference.at<Vec2f>(at)[1] = -INFINITY;
            spectra.observed.convertTo(spectra.observed, depth);
            spectra.reference.convertTo(spectra.reference, depth);
            EXPECT_TRUE(refuses([&] { spectra.divergence(); }, {"not finite in 2 places"}));
        }
}

} // namespace
} // namespace opencv_test
