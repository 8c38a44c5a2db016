// Inputs on which template matching commonly goes wrong, on each path.

#include "templates/score_support.hpp"

namespace opencv_test {
namespace {

constexpr int allMethods[] = {TM_SQDIFF,       TM_SQDIFF_NORMED, TM_CCORR,
                              TM_CCORR_NORMED, TM_CCOEFF,        TM_CCOEFF_NORMED};
constexpr int normedMethods[] = {TM_SQDIFF_NORMED, TM_CCORR_NORMED, TM_CCOEFF_NORMED};

Mat photograph(int flags = IMREAD_GRAYSCALE) {
    return sampleImage("graf1.png", flags)(Rect(200, 200, 150, 110));
}

/// A white page with a black bar and a grey one, and one icon in two places.
struct Screenshot {
    Screenshot() {
        image(Rect(0, 0, 160, 30)) = 0;
        image(Rect(0, 90, 160, 30)) = 77;
        for (const Point place : places)
            icon.copyTo(image(Rect(place, icon.size())));
    }

    Mat image{120, 160, CV_8U, Scalar(255)};
    Mat icon = noiseImage({17, 15});
    std::vector<Point> places{{21, 40}, {100, 63}};
};

TEST(HardScores, AgreeWithStockOnPhotographs) {
    for (const int method : allMethods) {
        for (const Mat& image :
             {photograph(), photograph(IMREAD_COLOR), converted(photograph(), CV_32F, 1.0 / 255)}) {
            const Mat templ = image(Rect(60, 40, 31, 24));
            for (const Mat& mask : {Mat(), patternedMask(templ.size()),
                                    noiseImage(templ.size(), 2, CV_32FC(image.channels()))}) {
                Mat ours;
                Mat stock;
                gpufeat::matchTemplate(image, templ, ours, method, mask);
                cv::matchTemplate(image, templ, stock, method, mask);
                if (method == TM_SQDIFF_NORMED)
                    stock = min(stock, 1);
                // The bound is for stock's rounding.
                EXPECT_EQ(mismatch(ours, stock, 2e-4 * cv::norm(stock, NORM_INF)), "")
                    << method << " " << mask.type();
            }
        }
    }
}

TEST(HardScores, FindASmallTemplateAtTheEndOfABright4kImage) {
    const Mat image = converted(noiseImage({3840, 2160}), CV_8U, 1.0 / 40, 249);
    const Rect area(3821, 2145, 9, 8);
    Point best;
    minMaxLoc(scoresOf(TM_CCOEFF_NORMED, gpufeat::SCORE_PATH_AUTO, image, image(area)), nullptr, nullptr,
              nullptr, &best);
    EXPECT_EQ(best, area.tl());
    minMaxLoc(scoresOf(TM_SQDIFF, gpufeat::SCORE_PATH_AUTO, image, image(area)), nullptr, nullptr, &best);
    EXPECT_EQ(best, area.tl());
}

TEST(HardScores, AreExactlyZeroWhereATemplateWasCut) {
    const Rect area(47, 33, 64, 50);
    onEveryPath([&](ScorePath path) {
        for (const Mat& image : {photograph(IMREAD_COLOR), converted(photograph(), CV_16U, 257),
                                 converted(photograph(), CV_32F, 0.1)}) {
            for (const Mat& mask : {Mat(), patternedMask(area.size())}) {
                const Mat_<float> scores = scoresOf(TM_SQDIFF, path, image, image(area), mask);
                EXPECT_EQ(scores(area.tl()), 0);
                EXPECT_EQ(countNonZero(scores > 0), scores.size().area() - 1);
            }
        }
    });
}

TEST(HardScores, FindOnlyTrueMatchesInAScreenshot) {
    const Screenshot shot;
    onEveryPath([&](ScorePath path) {
        for (const int depth : {CV_8U, CV_16U, CV_32F}) {
            const double scale = depth == CV_32F ? 1.0 / 255 : depth == CV_16U ? 257 : 1;
            for (const Mat& mask : {Mat(), patternedMask(shot.icon.size())}) {
                const Mat_<float> scores =
                    scoresOf(TM_CCOEFF_NORMED, path, converted(shot.image, depth, scale),
                             converted(shot.icon, depth, scale), mask);
                std::vector<Point> found;
                findNonZero(scores > 0.999, found);
                EXPECT_EQ(found, shot.places);
                for (const Rect flat : {Rect(0, 0, 140, 15), Rect(40, 30, 40, 45), Rect(0, 90, 140, 15)})
                    EXPECT_EQ(countNonZero(scores(flat)), 0) << flat;
            }
        }
    });
}

TEST(HardScores, StayInRangeUnderAMaskOverFlatAreas) {
    const Screenshot shot;
    const Size size = shot.icon.size();
    onEveryPath([&](ScorePath path) {
        for (const int method : normedMethods) {
            const Mat_<float> unmasked = scoresOf(method, path, shot.image, shot.icon);
            for (const Mat& full : {Mat(size, CV_8U, Scalar(7)), Mat(size, CV_32F, Scalar(1))})
                EXPECT_EQ(mismatch(scoresOf(method, path, shot.image, shot.icon, full), unmasked, 1e-5), "");
            for (const Mat& mask :
                 {patternedMask(size), noiseImage(size, 3, CV_32F), Mat(Mat::zeros(size, CV_8U))})
                EXPECT_EQ(faultOn(method, path, shot.image, shot.icon, mask), "");
        }
    });
}

TEST(HardScores, AreZeroForATemplateThatIsFlatInsideItsMask) {
    Mat ring = Mat::zeros(22, 22, CV_8U);
    circle(ring, {11, 11}, 7, 255, 3);
    Mat icon = noiseImage(ring.size());
    icon.setTo(255, ring);
    onEveryPath([&](ScorePath path) {
        for (const int depth : {CV_8U, CV_16U, CV_32F})
            for (const Mat& mask : {ring, converted(ring, CV_32F, 0.003), Mat(ring & 0)}) {
                const Mat scores = scoresOf(TM_CCOEFF_NORMED, path, converted(photograph(), depth),
                                            converted(icon, depth), mask);
                EXPECT_EQ(mismatch(scores, Mat::zeros(scores.size(), CV_32F)), "")
                    << depth << " " << mask.type();
            }
    });
}

TEST(HardScores, TellFlatWindowsFromFlawedOnesUnderWeights) {
    onFftPaths([&](ScorePath path) {
        Mat image(70, 90, CV_8U, Scalar(240));
        image.at<uchar>(30, 40) = 239;
        noiseImage({9, 9}).copyTo(image(Rect(70, 50, 9, 9)));
        for (const double weight : {1.0, 255.0, 1e-3}) {
            Mat mask = Mat::zeros(21, 21, CV_32F);
            circle(mask, {10, 10}, 10, weight, FILLED);
            circle(mask, {10, 10}, 4, 0.3 * weight, FILLED);
            EXPECT_EQ(faultOn(TM_CCOEFF_NORMED, path, image, noiseImage(mask.size()), mask), "");
        }
    });
}

TEST(HardScores, AreStocksForAFlatTemplate) {
    const Mat image = photograph();
    onEveryPath([&](ScorePath path) {
        for (const int level : {0, 93}) {
            const Mat templ(9, 14, CV_8U, Scalar(level));
            for (const int method : normedMethods) {
                Mat stock;
                cv::matchTemplate(image, templ, stock, method);
                EXPECT_EQ(mismatch(scoresOf(method, path, image, templ), stock, 1e-5), "");
                EXPECT_EQ(mismatch(scoresOf(method, path, converted(image, CV_32F, 0.1),
                                            converted(templ, CV_32F, 0.1)),
                                   stock, 1e-5),
                          "");
            }
        }
    });
}

TEST(HardScores, OfNormedDifferencesStopAtOne) {
    Screenshot shot;
    shot.image(Rect(0, 90, 160, 30)) = 2;
    onEveryPath([&](ScorePath path) {
        for (const Mat& mask : {Mat(), patternedMask(shot.icon.size())}) {
            const Mat_<float> scores = scoresOf(TM_SQDIFF_NORMED, path, shot.image, shot.icon, mask);
            EXPECT_EQ(cv::norm(scores, NORM_INF), 1);
            EXPECT_EQ(scores(3, 50), 1) << "black";
            EXPECT_EQ(scores(100, 50), 1) << "dark";
        }
    });
}

TEST(HardScores, KeepTheirAccuracyOnABrightGround) {
    const Mat detail = converted(noiseImage({90, 65}, 1, CV_32F), CV_32F, 1.0 / 128, -1);
    const Rect area(30, 20, 32, 24);
    onEveryPath([&](ScorePath path) {
        for (const double ground : {1e4, 1e6}) {
            const Mat image = detail + ground;
            for (const int method : allMethods)
                EXPECT_EQ(faultOn(method, path, image, image(area)), "") << ground;
            // No double holds the mean of these samples.
            EXPECT_EQ(faultOn(TM_CCOEFF, path, image, image(Rect(30, 20, 31, 23))), "") << ground;
            EXPECT_EQ(faultOn(TM_CCORR, path, image, detail(area) - mean(detail(area))), "") << ground;
        }
    });
}

TEST(HardScores, KeepTheirAccuracyInDarkWindowsBesideBrightOnes) {
    Mat image = converted(photograph(), CV_32F, 1000);
    image.colRange(0, 70) *= 1e-9;
    onEveryPath([&](ScorePath path) {
        for (const int method : normedMethods)
            EXPECT_EQ(faultOn(method, path, image, image(Rect(10, 20, 20, 20))), "");
    });
}

/// Pairs of floats have only a float's range.
TEST(HardScores, KeepTheirAccuracyOnTinyAndHugeSamples) {
    onEveryPath([&](ScorePath path) {
        for (const double scale : {1e-17, 1e14}) {
            const Mat image = converted(photograph(), CV_32F, scale);
            for (const int method : {TM_SQDIFF, TM_CCORR, TM_CCOEFF_NORMED})
                EXPECT_EQ(faultOn(method, path, image, image(Rect(10, 20, 9, 7))), "") << scale;
        }
    });
}

TEST(HardScores, AreRightForTemplatesOfExtremeShapes) {
    onEveryPath([&](ScorePath path) {
        for (const Mat& image : {photograph(), converted(photograph(), CV_32F)})
            for (const Size size : {image.size(), Size(1, 1), Size(image.cols, 1), Size(1, image.rows)})
                for (const int method : {TM_SQDIFF, TM_CCORR, TM_CCOEFF_NORMED})
                    EXPECT_EQ(faultOn(method, path, image, noiseImage(size, 4, image.type())), "");
    });
}

TEST(HardScores, ThatAreWholeNumbersAreExact) {
    const Mat image = sampleImage("graf1.png")(Rect(0, 0, 800, 40));
    const Mat templ = image(Rect(9, 5, 40, 30));
    for (const int method : {TM_SQDIFF, TM_CCORR}) {
        for (const Mat& mask : {Mat(), patternedMask(templ.size())}) {
            const ScoreReference reference(image, templ, mask, method, false);
            Mat_<float> exact(reference.mapSize());
            for (auto score = exact.begin(); score != exact.end(); ++score)
                *score = static_cast<float>(reference.at(score.pos()));
            onEveryPath([&](ScorePath path) {
                EXPECT_EQ(mismatch(scoresOf(method, path, image, templ, mask), exact), "");
            });
        }
    }
}

TEST(HardScores, AreNanOnlyInWindowsThatHoldNoNumber) {
    const Mat clean = converted(photograph(), CV_32F);
    const Mat templ = clean(Rect(5, 5, 11, 9));
    Mat image = clean.clone();
    image.at<float>(50, 60) = std::numeric_limits<float>::quiet_NaN();
    image.at<float>(20, 100) = std::numeric_limits<float>::infinity();
    onEveryPath([&](ScorePath path) {
        for (const int method : allMethods) {
            Mat expected = scoresOf(method, path, clean, templ);
            const double tolerance = 2e-6 * cv::norm(expected, NORM_INF);
            for (const Point corner : {Point(50, 42), Point(90, 12)})
                expected(Rect(corner, templ.size())) = std::nan("");
            EXPECT_EQ(mismatch(scoresOf(method, path, image, templ), expected, tolerance), "") << method;
        }
    });
}

TEST(HardScores, TreatNanUnderAMaskAsDocumented) {
    const Mat clean = converted(photograph(), CV_32F);
    const Rect area(5, 5, 11, 9);
    Mat spoilt = clean.clone();
    spoilt.at<float>(area.tl()) = NAN;
    Mat mask = Mat::ones(area.size(), CV_8U);
    mask.at<uchar>(0, 0) = 0;
    onEveryPath([&](ScorePath path) {
        for (const int method : allMethods) {
            Mat expected = scoresOf(method, path, clean, clean(area), mask);
            EXPECT_EQ(mismatch(scoresOf(method, path, clean, spoilt(area), mask), expected), "") << method;
            const double tolerance = 2e-6 * cv::norm(expected, NORM_INF);
            expected(Rect(0, 0, area.x + 1, area.y + 1)) = NAN;
            EXPECT_EQ(mismatch(scoresOf(method, path, spoilt, clean(area), mask), expected, tolerance), "")
                << method;
            expected = NAN;
            EXPECT_EQ(mismatch(scoresOf(method, path, clean, spoilt(area)), expected), "") << method;
        }
    });
}

/// One bright pixel makes a transform's rounding swamp all else, so each window is either empty or summed. A
/// tile is summed as a whole, so each flaw has its own image.
TEST(HardScores, TellFlatWindowsFromThoseWithOneFlaw) {
    onFftPaths([&](ScorePath path) {
        const Mat templ = noiseImage({9, 5}, 1, CV_32FC2);
        const Rect tile(64, 32, 64 + templ.cols - 1, 32 + templ.rows - 1);
        const Point last = tile.br() - Point(1, 1);
        const Rect flaws[] = {{tile.tl(), Size(1, 1)}, {last, Size(1, 1)},  {tile.x, last.y, 1, 1},
                              {last.x, tile.y, 1, 1},  {0, tile.y, 150, 1}, {0, last.y, 150, 1},
                              {tile.x, 0, 1, 80},      {last.x, 0, 1, 80}};
        for (const auto& [method, level] : {std::pair(TM_CCOEFF_NORMED, 3), std::pair(TM_CCORR_NORMED, 0)}) {
            for (const Rect flaw : flaws) {
                Mat image(80, 150, CV_32FC2, Scalar::all(level));
                image.at<Vec2f>(0, 0)[0] = 1e9F;
                image(flaw) = Scalar(level, level + 1);
                EXPECT_EQ(mismatch(scoresOf(method, path, image, templ),
                                   scoresOf(method, gpufeat::SCORE_PATH_DIRECT, image, templ), 1e-4),
                          "")
                    << method << " " << flaw;
            }
        }
    });
}

} // namespace
} // namespace opencv_test
