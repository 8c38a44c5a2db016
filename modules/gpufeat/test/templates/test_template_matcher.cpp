// The class: stored templates, settings and refusals.

#include "support/threads.hpp"
#include "templates/score_reference.hpp"
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using gpufeat::TemplateMatcher;

Mats cutFrom(const Mat& image) {
    return {image(Rect(5, 7, 20, 12)), image(Rect(30, 9, 7, 31)), image(Rect(40, 40, 20, 12)),
            image(Rect(1, 2, 33, 12)), image(Rect(50, 30, 9, 9))};
}

TEST(TemplateMatcher, ScoresManyStoredTemplates) {
    for (const int type : {CV_8UC3, CV_32FC1}) {
        const Mat image = noiseImage({97, 66}, 1, type);
        const Mats templates = cutFrom(image);
        const Mats masks{Mat(), noiseImage({7, 31}) > 99, Mat(), noiseImage({33, 12}, 2, CV_32F),
                         noiseImage({9, 9}, 3, CV_32F)};
        const auto matcher = TemplateMatcher::create();
        matcher->setTemplates(templates, masks);
        EXPECT_EQ(matcher->getTemplateCount(), 5);
        // What was derived under one setting must not serve another.
        matcher->setPath(gpufeat::SCORE_PATH_FFT_FLOATS);
        EXPECT_EQ(faultOf(storedScoreTrial(matcher, image, templates, masks)), "");
        for (const auto path : {gpufeat::SCORE_PATH_DIRECT, gpufeat::SCORE_PATH_FFT}) {
            for (const int method : {TM_CCOEFF_NORMED, TM_SQDIFF}) {
                for (const bool sameSize : {false, true}) {
                    matcher->setPath(path);
                    matcher->setMethod(method);
                    matcher->setSameSize(sameSize);
                    EXPECT_EQ(faultOf(storedScoreTrial(matcher, image, templates, masks)), "");
                }
            }
        }
    }
}

TEST(TemplateMatcher, TakesStoredTemplatesAndGivesMapsInAnyContainer) {
    const Mat image = noiseImage({97, 66});
    const Mats templates = cutFrom(image);
    forEachContainer([&](auto kind) {
        const auto matcher = TemplateMatcher::create();
        matcher->setTemplates(copyEachAs(kind, templates));
        const UserQueue queue;
        const auto placed = copyAs(kind, image);
        std::vector<decltype(kind)> results;
        matcher->matchAllAsync(placed, results, queue.get());
        queue.wait();
        const Mats maps = copyEachToMat(results);
        ASSERT_EQ(maps.size(), templates.size());
        EXPECT_EQ(storedScoreTrial(matcher, image, templates).judge({image}, maps), "");

        matcher->setTemplates(copyAs(kind, templates[1]));
        matcher->matchAll(placed, kind);
        EXPECT_EQ(mismatch(copyToMat(kind), maps[1]), "");
    });
}

TEST(TemplateMatcher, CopiesItsTemplatesAndServesEightThreads) {
    const Mat image = noiseImage({97, 66});
    Mat templ = image(Rect(5, 7, 20, 12)).clone();
    Mat expected;
    gpufeat::matchTemplate(image, templ, expected, TM_CCOEFF_NORMED);
    const auto matcher = TemplateMatcher::create();
    matcher->setTemplates(templ);
    templ = 0;
    onEightThreads([&](int /*thread*/) {
        for (int call = 0; call < 5; ++call) {
            Mat scores;
            matcher->matchAll(image, scores);
            EXPECT_EQ(mismatch(scores, expected), "");
        }
    });
}

TEST(TemplateMatcher, AllocatesNothingOncePrepared) {
    const Mat image = noiseImage({300, 200}, 1, CV_32F);
    const auto matcher = TemplateMatcher::create();
    matcher->setTemplates(cutFrom(image));
    gpufeat::releaseDeviceMemory();
    const size_t before = gpufeat::deviceMemoryInUse();
    matcher->prepare(image.size());
    const size_t prepared = gpufeat::deviceMemoryInUse();
    Mats results;
    matcher->matchAll(image, results);
    EXPECT_GT(prepared, before);
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), prepared);
}

TEST(TemplateMatcherLarge, NeedsAtMost48BytesForEachSample) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_32FC1}) {
        for (const int side : {16, 128, 256, 400, 512, 700, 900, 1000}) {
            const Mat image = noiseImage({1920, 1080}, 1, type);
            gpufeat::releaseDeviceMemory();
            const size_t before = gpufeat::deviceMemoryInUse();
            Mat scores;
            const Mat templ = image(Rect(0, 0, side, side));
            gpufeat::matchTemplate(image, templ, scores, TM_CCOEFF_NORMED);
            // The copies of the image and the map count too, but not the template's.
            EXPECT_LE(gpufeat::deviceMemoryInUse() - before - templ.total() * templ.elemSize(),
                      48 * image.total() * image.channels())
                << side << " " << type;
        }
    }
}

TEST(TemplateMatcher, CentresAMapOfTheImagesSize) {
    const Mat image = noiseImage({40, 30});
    Mat scores;
    TemplateMatcher::create(TM_SQDIFF, true)->match(image, image(Rect(10, 5, 8, 7)), scores);
    EXPECT_EQ(scores.size(), image.size());
    EXPECT_EQ(scores.at<float>(5 + 3, 10 + 4), 0);
    EXPECT_EQ(
        faultOf(scoreTrial(TemplateMatcher::create(TM_CCOEFF_NORMED, true), image, noiseImage({55, 9}))), "");
}

TEST(TemplateMatcher, FreeFunctionEnqueuesWithAMask) {
    const Mat image = noiseImage({40, 30});
    const Mat templ = noiseImage({8, 6}, 2);
    const Mat mask = noiseImage(templ.size(), 3) > 99;
    forEachContainer([&](auto scores) {
        const UserQueue queue;
        const auto inputs = copyEachAs(scores, {image, templ, mask});
        gpufeat::matchTemplate(inputs[0], inputs[1], scores, TM_SQDIFF, inputs[2], queue.get());
        queue.wait();
        EXPECT_EQ(ScoreReference(image, templ, mask, TM_SQDIFF, false).faultOf(copyToMat(scores)), "");
    });
}

TEST(TemplateMatcher, SwapsATemplateThatHoldsTheImage) {
    const Mat large = noiseImage({40, 30});
    const Mat small = noiseImage({40, 9}, 2);
    Mat swapped;
    Mat stock;
    gpufeat::matchTemplate(small, large, swapped, TM_CCOEFF_NORMED);
    cv::matchTemplate(small, large, stock, TM_CCOEFF_NORMED);
    EXPECT_EQ(mismatch(swapped, stock, 1e-5), "");
}

TEST(TemplateMatcher, RefusesBadInputAndLeavesTheResultAlone) {
    const auto matcher = TemplateMatcher::create();
    const Mat image = noiseImage({40, 30});
    const Mat templ = noiseImage({8, 6});
    Mat result = Mat::ones(2, 2, CV_8U);
    const auto matching = [&](const Mat& in, const Mat& part, const Mat& mask = {}) {
        return [=, &result] { matcher->match(in, part, result, mask); };
    };
    EXPECT_TRUE(refuses(matching(image, noiseImage({50, 9})), {"50x9", "40x30"}));
    EXPECT_TRUE(refuses(matching(templ, image, image), {"40x30", "8x6"}));
    EXPECT_TRUE(refuses(matching(Mat(), templ), {"image", "empty"}));
    EXPECT_TRUE(refuses(matching(image, Mat()), {"template", "empty"}));
    EXPECT_TRUE(refuses(matching(noiseImage({40, 30}, 1, CV_8UC3), templ), {"CV_8UC3", "CV_8UC1"}));
    EXPECT_TRUE(refuses(matching(noiseImage({40, 30}, 1, CV_64F), templ), {"CV_64FC1", "CV_32F"}));
    EXPECT_TRUE(refuses(matching(Mat(1, 5'000'000, CV_8U), templ), {"5000000x1", "4194304"}));
    EXPECT_TRUE(refuses(matching(image, templ, image), {"mask", "40x30", "8x6"}));
    EXPECT_TRUE(refuses(matching(image, templ, noiseImage({8, 6}, 1, CV_8UC3)), {"mask", "CV_8UC3"}));
    EXPECT_TRUE(refuses([&] { gpufeat::matchTemplate(image, templ, result, 6); }, {"method is 6"}));
    EXPECT_TRUE(refuses([&] { matcher->match(image, templ, noArray()); }, {"result"}));
    EXPECT_TRUE(refuses([&] { matcher->matchAll(image, result); }, {"setTemplates"}));

    matcher->setTemplates(Mats{templ, templ});
    EXPECT_TRUE(refuses([&] { matcher->matchAll(image, result); }, {"results", "vector"}));
    EXPECT_TRUE(refuses(
        [&] {
            matcher->setTemplates(Mats{templ, templ, templ}, templ);
        },
        {"1 masks", "3 templates"}));
    EXPECT_TRUE(refuses(
        [&] {
            matcher->setTemplates(Mats{templ, noiseImage({8, 6}, 1, CV_32F)});
        },
        {"template 1"}));
    const Mats oneEmpty{templ, templ, Mat()};
    EXPECT_TRUE(refuses([&] { matcher->setTemplates(oneEmpty); }, {"template 2 is empty"}));
    EXPECT_EQ(matcher->getTemplateCount(), 2);
    EXPECT_EQ(result.size(), Size(2, 2));

    matcher->setPath(gpufeat::SCORE_PATH_FFT);
    EXPECT_TRUE(refuses(matching(noiseImage({2, 4000000}), noiseImage({1, 3000000})),
                        {"SCORE_PATH_FFT", "1x3000000"}));
    EXPECT_EQ(faultOf(scoreTrial(matcher, image, templ)), "");
}

TEST(TemplateMatcher, KeepsItsSettingsInAFile) {
    const auto written = TemplateMatcher::create(TM_CCORR, true);
    written->setPath(gpufeat::SCORE_PATH_DIRECT);
    written->setBackend(gpufeat::BACKEND_OPENCL);
    FileStorage output(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    written->write(output);
    const FileStorage input(output.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY);
    const auto matcher = TemplateMatcher::create();
    matcher->read(input.root());
    EXPECT_EQ(matcher->getMethod(), TM_CCORR);
    EXPECT_TRUE(matcher->getSameSize());
    EXPECT_EQ(matcher->getPath(), gpufeat::SCORE_PATH_DIRECT);
    EXPECT_EQ(matcher->getBackend(), gpufeat::BACKEND_AUTO);
}

} // namespace
} // namespace opencv_test
