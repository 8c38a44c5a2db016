// Each of ORB's stages against a short CPU version.

#include "orb/orb_support.hpp"

#include "ops/orb/pattern.hpp"
#include "ops/orb/stages.hpp"
#include "ops/orb/stock_sines.hpp"
#include "runtime/device_choice.hpp"

#include <map>

namespace opencv_test {
namespace {

using namespace cv::gpufeat::impl;

/// Response by position, which is the kernels' order.
using Corners = std::map<unsigned, float>;

Corners bestWithTies(const Corners& corners, int count) {
    std::vector<float> responses;
    for (const auto& corner : corners)
        responses.push_back(corner.second);
    std::sort(responses.rbegin(), responses.rend());
    Corners best;
    for (const auto& corner : corners)
        if (corner.second >= responses[std::min<size_t>(count, responses.size()) - 1])
            best.insert(corner);
    return best;
}

float harrisAt(const Mat& level, Point centre) {
    Mat dx;
    Mat dy;
    const Mat block = level(Rect(centre - Point(3, 3), Size(7, 7)));
    Sobel(block, dx, CV_64F, 1, 0);
    Sobel(block, dy, CV_64F, 0, 1);
    const auto a = static_cast<float>(dx.dot(dx));
    const auto b = static_cast<float>(dy.dot(dy));
    const auto c = static_cast<float>(dx.dot(dy));
    const float scale = 1.F / (4 * 7 * 255);
    return (a * b - c * c - 0.04F * (a + b) * (a + b)) * (scale * scale * scale * scale);
}

int mirroredPixel(const Mat& level, Point at) {
    return level.at<uchar>(borderInterpolate(at.y, level.rows, BORDER_REFLECT_101),
                           borderInterpolate(at.x, level.cols, BORDER_REFLECT_101));
}

float angleAt(const Mat& level, Point centre) {
    const int halfWidths[] = {15, 15, 15, 15, 14, 14, 14, 13, 13, 12, 11, 10, 9, 8, 6, 3};
    Point moments;
    for (int v = -15; v <= 15; ++v)
        for (int u = -halfWidths[std::abs(v)]; u <= halfWidths[std::abs(v)]; ++u)
            moments += Point(u, v) * mirroredPixel(level, centre + Point(u, v));
    return fastAtan2(static_cast<float>(moments.y), static_cast<float>(moments.x));
}

Mat descriptorOf(const Mat& level, const Mat& blurred, const Patch& patch) {
    Mat descriptor = Mat::zeros(1, 32, CV_8U);
    int bit = 0;
    for (const PatternTuple& tuple : orbPattern(31, 2)) {
        int values[4];
        for (int i = 0; i < 4; ++i) {
            const Point2f point(tuple.x[i], tuple.y[i]);
            const Point at(patch.x + cvRound(point.x * patch.cosine - point.y * patch.sine),
                           patch.y + cvRound(point.x * patch.sine + point.y * patch.cosine));
            values[i] = mirroredPixel(at.inside({{}, level.size()}) ? blurred : level, at);
        }
        for (int i = 0; i < 4; i += 2, ++bit)
            descriptor.at<uchar>(bit / 8) |= (values[i] < values[i + 1]) << bit % 8;
    }
    return descriptor;
}

/// Runs the stages on one colour image with a mask, and reads their buffers back.
class Staged {
public:
    explicit Staged(const OrbSettings& settings, const Mat& colour = sampleImage("messi5.jpg", IMREAD_COLOR))
        : image(colour), mask(patternedMask(image.size())),
          job(chooseTarget(gpufeat::BACKEND_AUTO, Residence::host)),
          stages(job, settings, {{Array(image, "image")}, {Array(mask / 255, "mask")}}),
          levels(stages.plan().levels) {
        stages.buildPyramids();
    }

    template <class Element, class Stored>
    std::vector<Element> read(DevicePointer<Stored> buffer, size_t first, size_t count) {
        if (count == 0)
            return {};
        const Element* elements =
            job.fetch<Element>(buffer.template as<uchar>(), first * sizeof(Element), count).get();
        return {elements, elements + count};
    }

    Mat pixels(size_t index, DeviceBytes pyramid = nullptr) {
        const Level& level = levels[index].pixels;
        std::vector<uchar> bytes = read<uchar>(pyramid ? pyramid : stages.buffers().pyramids, level.origin,
                                               size_t{1} * level.pitch * level.height);
        return Mat(level.height, level.width, CV_8U, bytes.data(), level.pitch).clone();
    }

    CornerTally tally(size_t level) { return read<CornerTally>(stages.buffers().tallies, level, 1)[0]; }

    Corners found(size_t level) {
        const auto positions =
            read<unsigned>(stages.buffers().positions, levels[level].firstSlot, tally(level).found);
        const auto scores = read<uchar>(stages.buffers().scores, levels[level].firstSlot, positions.size());
        Corners corners;
        for (size_t i = 0; i < positions.size(); ++i)
            EXPECT_TRUE(corners.emplace(positions[i], scores[i]).second);
        return corners;
    }

    std::vector<RankedCorner> shortlist(size_t level) {
        return read<RankedCorner>(stages.buffers().shortlists, levels[level].firstSlot,
                                  tally(level).shortlisted);
    }

    Point pointOf(size_t level, unsigned position) const {
        const int bits = levels[level].columnBits;
        return {static_cast<int>(position % (1U << bits)), static_cast<int>(position >> bits)};
    }

    /// Runs every later stage, and returns the patches.
    std::vector<Patch> finish() {
        results = {nullptr, FeatureBlock::layoutFor(2000, {32, CV_8U})};
        results.buffer = job.scratch(results.layout.imageStride);
        stages.findCorners();
        stages.shortlistCorners();
        stages.selectCorners();
        stages.orientCorners(results);
        stages.describePatches(results);
        return read<Patch>(stages.buffers().patches, 0, read<ListSummary>(results.buffer, 0, 1)[0].count);
    }

    Mat image;
    Mat mask;
    Job job;
    OrbStages stages;
    std::vector<CornerLevel> levels;
    FeatureBlock results;
};

OrbSettings upToTheEdges() {
    OrbSettings settings;
    settings.edgeThreshold = 0;
    return settings;
}

Corners cornersOf(const std::vector<RankedCorner>& list) {
    Corners corners;
    for (const RankedCorner& corner : list)
        EXPECT_TRUE(corners.emplace(corner.position, corner.response).second);
    return corners;
}

void expectPyramid(const OrbSettings& settings, const Mat& colour) {
    Staged run(settings, colour);
    Mat source;
    cvtColor(colour, source, COLOR_BGR2GRAY);
    Mat sourceMask = run.mask;
    for (size_t level = 0; level < run.levels.size(); ++level) {
        const Mat actual = run.pixels(level);
        Mat expected;
        Mat expectedMask;
        resize(source, expected, actual.size(), 0, 0, INTER_LINEAR_EXACT);
        resize(sourceMask, expectedMask, actual.size(), 0, 0, INTER_LINEAR_EXACT);
        if (static_cast<int>(level) > settings.firstLevel) {
            source = expected;
            sourceMask = expectedMask = expectedMask == 255;
        }
        EXPECT_TRUE(areEqual(actual, expected)) << "level " << level;
        EXPECT_TRUE(areEqual(run.pixels(level, run.stages.buffers().masks), expectedMask))
            << "mask level " << level;
    }
}

TEST(OrbStages, Pyramid) {
    for (const Size size : {Size(548, 342), Size(1501, 1003), Size(97, 3), Size(1, 130)})
        for (const auto& [scaleFactor, levelCount, firstLevel] :
             {std::tuple{1.2, 8, 0}, {1.01, 20, 0}, {2.0, 12, 0}, {1.5, 9, 2}, {37.0, 3, 0}}) {
            SCOPED_TRACE(format("%dx%d by %g", size.width, size.height, scaleFactor));
            OrbSettings settings;
            settings.scaleFactor = scaleFactor;
            settings.levelCount = levelCount;
            settings.firstLevel = firstLevel;
            expectPyramid(settings, noiseImage(size, 1, CV_8UC3));
        }
}

TEST(OrbStages, Corners) {
    Staged run(upToTheEdges());
    run.stages.findCorners();
    for (size_t level = 0; level < run.levels.size(); ++level) {
        std::vector<KeyPoint> keypoints;
        FastFeatureDetector::create(20)->detect(run.pixels(level), keypoints,
                                                run.pixels(level, run.stages.buffers().masks));
        Corners expected;
        std::vector<unsigned> byScore(256);
        for (const KeyPoint& keypoint : keypoints) {
            expected[cvRound(keypoint.pt.y) << run.levels[level].columnBits | cvRound(keypoint.pt.x)] =
                keypoint.response;
            ++byScore[cvRound(keypoint.response)];
        }
        ASSERT_GT(expected.size(), 10U);
        EXPECT_EQ(run.found(level), expected);
        EXPECT_TRUE(std::equal(byScore.begin(), byScore.end(), run.tally(level).cornersByScore));
    }
}

TEST(OrbStages, Shortlist) {
    Staged run(upToTheEdges());
    run.stages.findCorners();
    run.stages.shortlistCorners();
    ASSERT_LT(run.tally(0).shortlisted, run.tally(0).found);
    for (size_t level = 0; level < run.levels.size(); ++level) {
        const Mat pixels = run.pixels(level);
        Corners expected = bestWithTies(run.found(level), 2 * run.levels[level].quota);
        for (auto& [position, response] : expected)
            response = harrisAt(pixels, run.pointOf(level, position));
        EXPECT_EQ(cornersOf(run.shortlist(level)), expected);
    }
}

TEST(OrbStages, Selection) {
    Staged run(upToTheEdges());
    run.finish();
    ASSERT_LT(run.tally(0).selected, run.tally(0).shortlisted);
    for (size_t level = 0; level < run.levels.size(); ++level) {
        const std::vector<RankedCorner> shortlist = run.shortlist(level);
        std::vector<RankedCorner> selected;
        for (const unsigned index : run.read<unsigned>(
                 run.stages.buffers().positions, run.levels[level].firstSlot, run.tally(level).selected))
            selected.push_back(shortlist.at(index));
        EXPECT_EQ(cornersOf(selected), bestWithTies(cornersOf(shortlist), run.levels[level].quota));
        const int shift = run.levels[level].bandShift;
        EXPECT_TRUE(std::is_sorted(selected.begin(), selected.end(), [&](RankedCorner a, RankedCorner b) {
            return a.position >> shift < b.position >> shift;
        }));
    }
}

TEST(OrbStages, Orientation) {
    Staged run(upToTheEdges());
    const std::vector<Patch> patches = run.finish();
    size_t next = 0;
    for (size_t level = 0; level < run.levels.size(); ++level) {
        const Mat pixels = run.pixels(level);
        for (const auto& corner : bestWithTies(cornersOf(run.shortlist(level)), run.levels[level].quota)) {
            const Patch& patch = patches.at(next++);
            const Point centre = run.pointOf(level, corner.first);
            const Patch expected = patchAt(0, 0, 0, angleAt(pixels, centre));
            EXPECT_EQ(
                std::tuple(patch.level, patch.x, patch.y, patch.cosine, patch.sine),
                std::tuple(static_cast<int>(level), centre.x, centre.y, expected.cosine, expected.sine));
        }
    }
    EXPECT_EQ(next, patches.size());
    EXPECT_GT(next, 300U);
}

TEST(OrbStages, DescriptionWithAndWithoutBlur) {
    for (const bool blur : {true, false}) {
        OrbSettings settings = upToTheEdges();
        settings.blur = blur;
        Staged run(settings);
        const std::vector<Patch> patches = run.finish();
        const Mat weights = blur ? getGaussianKernel(7, 2, CV_32F) : Mat::ones(1, 1, CV_32F);
        Mat expected;
        for (size_t level = 0; level < run.levels.size(); ++level) {
            const Mat pixels = run.pixels(level);
            Mat blurred;
            sepFilter2D(pixels, blurred, CV_8U, weights, weights);
            for (const Patch& patch : patches)
                if (patch.level == static_cast<int>(level))
                    expected.push_back(descriptorOf(pixels, blurred, patch));
        }
        const auto orb = OrbParams{500, 1.2F, 8, 0}.gpu();
        orb->setBlurForDescriptor(blur);
        ASSERT_GT(expected.rows, 300);
        EXPECT_TRUE(areEqual(detectWith(*orb, run.image, run.mask).descriptors, expected)) << "blur " << blur;
    }
}

} // namespace
} // namespace opencv_test
