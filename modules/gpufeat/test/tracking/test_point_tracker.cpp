#include "support/overrides.hpp"
#include "test_precomp.hpp"
#include "tracking/tracking_trials.hpp"

namespace opencv_test {
namespace {

using gpufeat::PointTracker;
using gpufeat::TrackedPoints;

Mat frameAt(int time, const char* name = "graf1.png", int flags = IMREAD_GRAYSCALE) {
    return movedImage(sampleImage(name, flags)(Rect(200, 150, 400, 300)), 0.7 * time,
                      Point2d(6.3, -2.1) * time)(Rect(80, 60, 240, 180))
        .clone();
}

Ptr<PointTracker> smallTracker() { return PointTracker::create(40, 0.01, 12, {15, 15}, 2); }

std::string differenceOf(const TrackedPoints& a, const TrackedPoints& b) {
    return mismatch(a.ids, b.ids) + mismatch(a.ages, b.ages) + mismatch(a.points, b.points) +
           mismatch(a.previous, b.previous) + mismatch(a.right, b.right);
}

/// Each point's place in the second image, or NaN, from the single calls.
Mat2f followedBothWays(const Mat& first, const Mat& second, const Mat& points) {
    Mat2f there;
    Mat2f back;
    Mat1b found;
    Mat1b returned;
    gpufeat::calcOpticalFlowPyrLK(first, second, points, there, found, noArray(), {15, 15}, 2);
    gpufeat::calcOpticalFlowPyrLK(second, first, there, back, returned, noArray(), {15, 15}, 2);
    const Rect2f inside({}, Size2f(first.size() - Size(1, 1)));
    for (int i = 0; i < there.rows; ++i)
        if (!found(i) || !returned(i) || norm(back(i) - points.at<Vec2f>(i, 0)) > 0.5 ||
            !inside.contains(Point2f(there(i))))
            there(i) = {NAN, NAN};
    return there;
}

TEST(PointTracker, DoesWhatTheSingleCallsDo) {
    const auto tracker = smallTracker();
    TrackedPoints before;
    int nextId = 0;
    for (int time = 0; time < 5; ++time) {
        const Mat frame = frameAt(time);
        std::vector<Point2f> points;
        std::vector<int> ids;
        std::vector<int> ages;
        Mat previous(0, 2, CV_32F);
        const Mat2f found = time > 0 ? followedBothWays(frameAt(time - 1), frame, before.points) : Mat2f();
        for (int i = 0; i < found.rows; ++i)
            if (!std::isnan(found(i)[0])) {
                points.emplace_back(found(i));
                ids.push_back(before.ids.at<int>(i));
                ages.push_back(before.ages.at<int>(i) + 1);
                previous.push_back(before.points.row(i));
            }
        ASSERT_TRUE(time == 0 || points.size() > 25);
        std::vector<Point2f> fresh;
        if (points.size() < 40)
            gpufeat::goodFeaturesAwayFrom(frame, points, fresh, 40 - static_cast<int>(points.size()), 0.01,
                                          12);
        std::vector<Point2f> refined = fresh;
        gpufeat::cornerSubPix(frame, refined, {5, 5}, {-1, -1}, {3, 30, 0.01});
        for (size_t i = 0; i < fresh.size(); ++i) {
            points.push_back(norm(Vec2f(refined[i] - fresh[i]), NORM_INF) <= 12 / 4.0 ? refined[i]
                                                                                      : fresh[i]);
            ids.push_back(nextId++);
            ages.push_back(0);
            previous.push_back(Mat1f(1, 2, NAN));
        }
        const Mat right = movedImage(frame, 0, {-7.5, 0});
        TrackedPoints expected;
        expected.ids = Mat(ids);
        expected.ages = Mat(ages);
        expected.points = Mat(points).reshape(1);
        expected.previous = previous;
        expected.right = followedBothWays(frame, right, expected.points).reshape(1);
        before = tracker->trackStereo(frame, right);
        EXPECT_EQ(differenceOf(before, expected), "") << time;
    }
    EXPECT_GT(nextId, 42);
}

TEST(PointTracker, CamerasInABatchAreTrackedAsIfAlone) {
    forEachContainer([](auto kind) {
        const Ptr<PointTracker> trackers[] = {smallTracker(), smallTracker(), smallTracker()};
        for (const auto& tracker : trackers)
            tracker->setMaxModelError(1);
        const Mats masks{Mat(), patternedMask({240, 180})};
        for (int time = 0; time < 3; ++time) {
            const Mats frames{frameAt(time, "graf1.png", IMREAD_COLOR), frameAt(-time, "building.jpg")};
            const auto images = copyEachAs(kind, frames);
            std::vector<TrackedPoints> both;
            trackers[2]->trackAsync(images, masks);
            trackers[2]->download(both);
            ASSERT_EQ(both.size(), 2U);
            for (int i = 0; i < 2; ++i)
                EXPECT_EQ(differenceOf(both[i], trackers[i]->track(frames[i], masks[i])), "") << time;
            for (int i = 0; i < both[1].points.rows; ++i)
                EXPECT_TRUE(masks[1].at<uchar>(Point(*both[1].points.ptr<Point2f>(i))));
        }
    });
}

TEST(PointTracker, RefinesNoTwoTracksOntoOneCorner) {
    const auto tracker = PointTracker::create(300, 0.01, 4, {9, 9}, 1);
    tracker->track(frameAt(0));
    const Mat2f points = tracker->track(frameAt(0)).points.reshape(2);
    ASSERT_GT(points.rows, 100);
    for (int i = 0; i < points.rows; ++i)
        for (int j = 0; j < i; ++j)
            ASSERT_GT(norm(points(i) - points(j)), 1) << i << ", " << j;
}

TEST(PointTracker, RejectsWhatMovesAgainstTheScene) {
    const Rect object(20, 20, 70, 70);
    Mat second = frameAt(1);
    frameAt(0)(object + Point(0, 4)).copyTo(second(object));
    const auto onObject = [&](double maxError) {
        const auto tracker = PointTracker::create(120, 0.01, 7, {11, 11}, 2);
        tracker->setModel(gpufeat::MODEL_HOMOGRAPHY);
        tracker->setMaxModelError(maxError);
        tracker->track(frameAt(0));
        const TrackedPoints tracks = tracker->track(second);
        EXPECT_EQ(tracks.motion.H.empty(), maxError == 0);
        EXPECT_GT(countNonZero(tracks.ages), 50);
        return countNonZero((tracks.points.col(1) - tracks.previous.col(1) < -3.5) &
                            (abs(tracks.points.col(0) - tracks.previous.col(0)) < 1));
    };
    EXPECT_GE(onObject(0), 4);
    EXPECT_EQ(onObject(1), 0);
}

TEST(PointTracker, FindsThePoseOfARectifiedPair) {
    const auto tracker = PointTracker::create(200, 0.01, 8, {21, 21}, 4);
    tracker->setMaxModelError(1);
    tracker->setModel(gpufeat::MODEL_ESSENTIAL);
    Mats pair{sampleImage("aloeL.jpg"), sampleImage("aloeR.jpg")};
    for (Mat& image : pair)
        cv::resize(image, image, {}, 0.25, 0.25, INTER_AREA);
    EXPECT_TRUE(refuses([&] { tracker->track(pair[0]); }, {"cameras"}));
    tracker->setCameras(Matx16d(pair[0].cols, pair[0].rows, 400, 400, 160, 138));
    tracker->track(pair[0]);
    const gpufeat::TwoViewGeometry motion = tracker->track(pair[1]).motion;
    ASSERT_FALSE(motion.t.empty());
    EXPECT_LT(motion.t.at<double>(0), -0.99);
}

TEST(PointTracker, StaysUsable) {
    const auto tracker = smallTracker();
    const auto twin = smallTracker();
    std::vector<TrackedPoints> none;
    tracker->download(none);
    EXPECT_TRUE(none.empty());
    EXPECT_EQ(differenceOf(tracker->track(frameAt(0)), twin->track(frameAt(0))), "");
    EXPECT_TRUE(refuses([&] { tracker->track(Mat1b(50, 60)); }, {"60x50", "240x180", "reset()"}));
    EXPECT_TRUE(refuses([&] { tracker->track(Mat()); }, {"empty"}));
    EXPECT_TRUE(refuses([&] { tracker->trackStereo(frameAt(1), Mat1b(50, 60)); }, {"one size"}));
    const TrackedPoints expected = twin->track(frameAt(1));
    for (int steps = 0, hasFailed = 1; hasFailed; steps += 3) {
        const FailingStep failing(steps);
        try {
            EXPECT_EQ(differenceOf(tracker->track(frameAt(1)), expected), "");
            hasFailed = 0;
        } catch (const Exception&) {
            ASSERT_TRUE(failing.wasReached());
        }
    }

    tracker->setWinSize({25, 25});
    tracker->setMaxPoints(10);
    EXPECT_EQ(countNonZero(tracker->track(frameAt(2)).ages), 10);
    const Mat blank = Mat::zeros(180, 240, CV_8U);
    tracker->setMaxModelError(1);
    EXPECT_EQ(tracker->track(blank).points.rows, 0);
    EXPECT_EQ(tracker->track(blank).points.rows, 0);
    EXPECT_GE(tracker->track(frameAt(0)).ids.at<int>(0), 40);
    tracker->reset();
    EXPECT_EQ(tracker->track(dotGrid({31, 17})).ids.at<int>(0), 0);
    tracker->reset();
    EXPECT_EQ(tracker->track(Mat1b(1, 1, 5)).points.rows, 0);
}

TEST(PointTracker, KeepsItsCamerasInAFile) {
    const auto tracker = smallTracker();
    tracker->setCameras(Matx16d(640, 480, 500, 501, 320, 240));
    FileStorage written(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    tracker->write(written);
    const auto other = PointTracker::create();
    other->read(FileStorage(written.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY).root());
    EXPECT_EQ(mismatch(other->getCameras(), tracker->getCameras()), "");
    EXPECT_EQ(other->getWinSize(), Size(15, 15));
}

void expectFlatMemory(int frames) {
    const auto tracker = smallTracker();
    tracker->setMaxModelError(1);
    const Mats video{frameAt(0), frameAt(1), frameAt(2)};
    size_t warm = 0;
    for (int time = 0; time < frames; ++time) {
        tracker->track(video[time % 3]);
        warm = time == 5 ? gpufeat::deviceMemoryInUse() : warm;
    }
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), warm);
}

TEST(PointTracker, TakesNoMoreMemoryOnceWarm) { expectFlatMemory(20); }
TEST(PointTrackerLarge, TakesNoMoreMemoryInALongVideo) { expectFlatMemory(100000); }

TEST(PointTrackerKernels, RunOnTinyFrames) {
    const auto tracker = PointTracker::create(6, 0.01, 5, {7, 7}, 1);
    tracker->track(frameAt(0)(Rect(0, 0, 48, 40)));
    EXPECT_GT(countNonZero(tracker->track(frameAt(0)(Rect(1, 0, 48, 40))).ages), 0);
}

} // namespace
} // namespace opencv_test
