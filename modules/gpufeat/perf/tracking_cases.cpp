// Optical flow, sub-pixel corners, and the whole frames of odometry.

#include "container_cases.hpp"
#include "operation_cases.hpp"

#include "tracking/tracking_trials.hpp"
#include "warp/image_warp_trials.hpp"

#ifdef HAVE_OPENCV_CALIB3D
#include <opencv2/calib3d.hpp>
#endif
#ifdef HAVE_OPENCV_CUDAOPTFLOW
#include <opencv2/cudaoptflow.hpp>
#endif

#ifdef HAVE_OPENCV_VIDEO
namespace opencv_test {
namespace {

using namespace cv;

void addFlow(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture, int count,
             const FlowOptions& options = {}, int type = CV_8UC1, Point2d shift = {5, 3}) {
    TimedOperation operation{
        name,
        [=] {
            const Mat first = picture.image(type);
            return flowTrial(
                {first, movedImage(first, 1, shift), cornersOf(picture.image(), count).reshape(2, 1)},
                options);
        },
        [=](const Inputs& in, const Outputs& out) {
            cv::calcOpticalFlowPyrLK(in[0], in[1], in[2],
                                     _InputOutputArray(out[0].getFlags(), out[0].getObj()), out[1], out[2],
                                     options.window, options.maxLevel);
        }};
#ifdef HAVE_OPENCV_CUDAOPTFLOW
    operation.peers = {
        {"cv::cuda", [=] {
             return [flow = cuda::SparsePyrLKOpticalFlow::create(options.window, options.maxLevel)](
                        const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                 flow->calc(in[0], in[1], in[2], out[0], out[1], out[2], stream);
             };
         }}};
#endif
    addCases(cases, operation);
}

std::function<Mats()> imageAndCorners(const Picture& picture, int count, int type = CV_8UC1) {
    return remembered<Mats>([=] { return Mats{picture.image(type), cornersOf(picture.image(), count)}; });
}

template <class Container, class Refine>
PreparedCase subpixelCase(const Refine& refine,
                          const Mats& inputs = imageAndCorners(Picture::standard("hd"), 2000)(),
                          int radius = 5) {
    const Mat& image = inputs[0];
    const Mat& corners = inputs[1];
    const TermCriteria criteria(TermCriteria::COUNT + TermCriteria::EPS, 40, 0.001);
    const auto refined = std::make_shared<Mat>();
    return {[=, source = placedAs<Container>(image)] {
                corners.copyTo(*refined);
                refine(source, *refined, Size(radius, radius), Size(-1, -1), criteria);
            },
            [=] {
                Mat expected = corners.clone();
                cv::cornerSubPix(image, expected, {radius, radius}, {-1, -1}, criteria);
                const double share = shareAgreeing(*refined, expected);
                CV_Assert(share >= 0.99);
                return format("%.2f%% within 0.01 px", 100 * share);
            }};
}

/// A camera that moves sideways and back in front of a scene whose lower part is nearer.
Mats swayingFrames(const Mat& scene) {
    Mats maps = lensMaps(scene.size(), 0);
    Mats frames;
    for (const int step : {0, 1, 2, 3, 4, 3, 2, 1}) {
        Mat1f across = maps[0].clone();
        across.forEach([&](float& x, const int* at) {
            x += static_cast<float>(step * (4 + 3 * std::sin(at[1] * 0.006) * std::sin(at[0] * 0.008) +
                                            4.0 * at[0] / scene.rows));
        });
        cv::remap(scene, frames.emplace_back(), across, maps[1], INTER_LINEAR, BORDER_REFLECT);
    }
    return frames;
}

Matx33d cameraFor(Size size) {
    return {0.6 * size.width, 0, size.width / 2.0, 0, 0.6 * size.width, size.height / 2.0, 0, 0, 1};
}

PreparedCase trackerCase(const std::string& size, int count, gpufeat::Backend backend) {
    const Mats frames = swayingFrames(mosaic(size));
    const Matx33d k = cameraFor(frames[0].size());
    const auto tracker = gpufeat::PointTracker::create(count, 0.01, 15);
    tracker->setBackend(backend);
    tracker->setModel(gpufeat::MODEL_AUTO);
    tracker->setMaxModelError(1);
    tracker->setCameras(Matx16d(frames[0].cols, frames[0].rows, k(0, 0), k(1, 1), k(0, 2), k(1, 2)));
    tracker->track(frames.back());
    const auto last = std::make_shared<gpufeat::TrackedPoints>();
    return {[=, time = size_t{0}]() mutable { *last = tracker->track(frames[time++ % frames.size()]); },
            [=] {
                CV_Assert(countNonZero(last->ages) > 0.8 * count && !last->motion.F.empty() &&
                          std::abs(last->motion.t.at<double>(0)) > 0.95);
                return format("%d tracks, %d followed", last->ages.rows, countNonZero(last->ages));
            }};
}

#ifdef HAVE_OPENCV_CALIB3D
/// The steps of trackerCase(), with the faster of OpenCV's methods for each model.
struct TrackerOnCpu {
    void track() {
        const Mat& frame = frames[time++ % frames.size()];
        Mats pyramid;
        cv::buildOpticalFlowPyramid(frame, pyramid, {21, 21}, 3);
        if (!points.empty())
            follow(pyramid);
        before = pyramid;
        followed = static_cast<int>(points.size());
        if (followed == count)
            return;
        Mat isFree(frame.size(), CV_8U, Scalar(255));
        for (const Point2f& point : points)
            circle(isFree, point, 15, 0, FILLED);
        std::vector<Point2f> added;
        cv::goodFeaturesToTrack(frame, added, count - followed, 0.01, 15, isFree);
        if (!added.empty())
            cv::cornerSubPix(frame, added, {5, 5}, {-1, -1},
                             {TermCriteria::COUNT + TermCriteria::EPS, 40, 0.001});
        points.insert(points.end(), added.begin(), added.end());
    }

    void follow(const Mats& pyramid) {
        std::vector<Point2f> ahead;
        std::vector<Point2f> back;
        std::vector<uchar> isFound[2];
        cv::calcOpticalFlowPyrLK(before, pyramid, points, ahead, isFound[0], noArray());
        cv::calcOpticalFlowPyrLK(pyramid, before, ahead, back, isFound[1], noArray());
        std::vector<Point2f> from;
        std::vector<Point2f> to;
        for (size_t i = 0; i < points.size(); ++i) {
            if (isFound[0][i] && isFound[1][i] && norm(back[i] - points[i]) <= 0.5) {
                from.push_back(points[i]);
                to.push_back(ahead[i]);
            }
        }
        const Matx33d camera = cameraFor(frames[0].size());
        std::vector<uchar> isInlier;
        cv::findHomography(from, to, USAC_FAST, 1);
        cv::findFundamentalMat(from, to, FM_RANSAC, 1, 0.999);
        const Mat essential = cv::findEssentialMat(from, to, camera, USAC_FAST, 0.999, 1, 1000, isInlier);
        Mat rotation;
        Mat translation;
        cv::recoverPose(essential, from, to, camera, rotation, translation);
        points.clear();
        for (size_t i = 0; i < to.size(); ++i)
            if (isInlier[i])
                points.push_back(to[i]);
    }

    Mats frames;
    int count = 0;
    size_t time = 0;
    int followed = 0;
    Mats before = {};
    std::vector<Point2f> points = {};
};

PreparedCase trackerCaseOnCpu(const std::string& size, int count) {
    const auto tracker = std::make_shared<TrackerOnCpu>(TrackerOnCpu{swayingFrames(mosaic(size)), count});
    tracker->track();
    return {[=] { tracker->track(); },
            [=] { return format("%zu tracks, %d followed", tracker->points.size(), tracker->followed); }};
}
#endif

/// A frame of stereo SLAM, whose map is the frame before.
template <class Container>
struct StereoFrame {
    explicit StereoFrame(gpufeat::Backend tested) : backend(tested) {
        const Mats lens = lensMaps(frames[0].size(), -0.05F);
        maps = copyEachAs(Container(), lens);
        orb->setSpreadEvenly(true);
        find(0);
        features.download(keypoints, descriptors);
        descriptors.copyTo(mapDescriptors);
        const Mat1f found = copyToMat(disparities);
        for (const KeyPoint& point : keypoints) {
            const auto octave = static_cast<float>(point.octave);
            map.emplace_back(camera.inv() * Vec3d(point.pt.x, point.pt.y, 1) *
                             (camera(0, 0) / found(windows.rows)));
            windows.push_back(Mat1f(
                {1, 6}, {point.pt.x, point.pt.y, point.size / 2, point.size / 2, octave - 1, octave + 1}));
        }
    }

    void find(int time) {
        const gpufeat::DeviceScope onDevice(backend);
        const gpufeat::EnqueueScope enqueued;
        for (int side = 0; side < 2; ++side)
            gpufeat::remap(frames[time + 3 * side], rectified[side], maps[0], maps[1], INTER_LINEAR);
        orb->detectAndComputeAsync(rectified, noArray(), features);
        orb->matchStereoAsync(rectified[0], rectified[1], features, disparities);
    }

    void run() {
        find(1);
        matcher.matchInWindowsAsync(mapDescriptors, windows, features, matches,
                                    gpufeat::MatchFilter(0.9F, false, 100));
        gpufeat::solvePnPRansacAsync(map, features, matches, camera, noArray(), geometry, 300, 2.5F);
        pose = geometry.download();
        features.download(keypoints, descriptors);
        onHost = copyToMat(disparities);
    }

    gpufeat::Backend backend;
    Mats frames = swayingFrames(mosaic("small"));
    Matx33d camera = cameraFor(frames[0].size());
    Ptr<gpufeat::ORB> orb = gpufeat::ORB::create(1000);
    gpufeat::BFMatcher matcher{NORM_HAMMING};
    std::vector<Container> maps;
    std::vector<Container> rectified{2};
    Container disparities;
    gpufeat::DeviceFeatures features;
    gpufeat::DeviceMatches matches;
    gpufeat::DeviceGeometry geometry;
    std::vector<Point3f> map;
    Mat mapDescriptors;
    Mat1f windows;
    gpufeat::TwoViewGeometry pose;
    std::vector<KeyPoint> keypoints;
    Mat descriptors;
    Mat onHost;
};

template <class Container>
void addFrames(std::vector<BenchmarkCase>& cases, const char* name, gpufeat::Backend backend) {
    cases.push_back({"subpix/hd/2000", name, [] { return subpixelCase<Container>(gpufeat::cornerSubPix); }});
    cases.push_back({"frame/klt/small", name, [=] { return trackerCase("small", 300, backend); }});
    cases.push_back({"frame/klt/hd", name, [=] { return trackerCase("hd", 1000, backend); }});
    cases.push_back({"frame/stereo-orb/small", name, [=] {
                         const auto frame = std::make_shared<StereoFrame<Container>>(backend);
                         return PreparedCase{[=] { frame->run(); },
                                             [=] {
                                                 // The frame is a third of the baseline further on.
                                                 CV_Assert(norm(frame->pose.t, Mat(Vec3d(-1.0 / 3, 0, 0))) <
                                                           0.1);
                                                 return format("%d inliers", frame->pose.inliers.rows);
                                             }};
                     }});
}

void surveyFlow(std::vector<BenchmarkCase>& cases) {
    const Picture& baseline = surveyBaseline();
    for (const Picture& picture : surveyPictures())
        addFlow(cases, surveyName("lk", picture), picture, 1000);
    for (const int count : {10, 100, 3000, 30000})
        addFlow(cases, surveyName("lk", "points", count), baseline, count);
    for (const int side : {7, 11, 15, 16, 21, 23, 31, 41, 61})
        addFlow(cases, surveyName("lk", "window", format("%dx%d", side, side)), baseline, 1000,
                {{side, side}});
    for (const int level : {0, 1, 5})
        addFlow(cases, surveyName("lk", "levels", level + 1), baseline, 1000, {{21, 21}, level});
    for (const int type : {CV_8UC3, CV_8UC4})
        addFlow(cases, surveyName("lk", "type", typeName(type)), baseline, 1000, {}, type);
    addFlow(cases, surveyName("lk", "motion", "too-far"), baseline, 1000, {}, CV_8UC1, {150, 90});
}

void surveySubpixel(std::vector<BenchmarkCase>& cases) {
    const auto add = [&](const std::string& name, const std::function<Mats()>& inputs, int radius = 5) {
        addInEachContainer(cases, name, [=](auto kind) {
            return subpixelCase<decltype(kind)>(gpufeat::cornerSubPix, inputs(), radius);
        });
        cases.push_back({name + "/host", "cv-cpu",
                         [=] { return subpixelCase<Mat>(cv::cornerSubPix, inputs(), radius); }});
    };
    for (const Picture& picture : surveyPictures())
        add(surveyName("subpix", picture), imageAndCorners(picture, 1000));
    for (const int count : {4, 54, 300, 10000})
        add(surveyName("subpix", "points", count), imageAndCorners(surveyBaseline(), count));
    for (const int radius : {2, 5, 7, 11, 20})
        add(surveyName("subpix", "window", format("%dx%d", 2 * radius + 1, 2 * radius + 1)),
            imageAndCorners(surveyBaseline(), 300), radius);
    add(surveyName("subpix", "type", typeName(CV_32F)), imageAndCorners(surveyBaseline(), 1000, CV_32F));
}

struct Tracking {
    int points = 500;
    double modelError = 0;
    int cameras = 1;
    bool isStereo = false;
    int type = CV_8UC1;
};

void addTracker(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture,
                Tracking how = {}) {
    const auto video = remembered<Mats>([=] { return swayingFrames(picture.image(how.type)); });
    addInEachContainer(cases, name, [=](auto kind) -> PreparedCase {
        const auto tracker = gpufeat::PointTracker::create(how.points, 0.01, 10);
        tracker->setMaxModelError(how.modelError);
        const auto tracks = std::make_shared<std::vector<gpufeat::TrackedPoints>>();
        return {[=, frames = copyEachAs(kind, video()), time = size_t{0}]() mutable {
                    const std::vector left(how.cameras, frames[time++ % frames.size()]);
                    const std::vector right(how.cameras, frames[time % frames.size()]);
                    tracker->trackBatch(left, *tracks, noArray(),
                                        how.isStereo ? _InputArray(right) : _InputArray());
                },
                [=] {
                    const Mat& ages = tracks->back().ages;
                    CV_Assert(2 * countNonZero(ages) > ages.rows);
                    return format("%d tracks, %d followed", ages.rows, countNonZero(ages));
                }};
    });
}

void surveyTracker(std::vector<BenchmarkCase>& cases) {
    const Picture& baseline = surveyBaseline();
    for (const Picture& picture : surveyPictures())
        if (picture.size.width < 4000 && !picture.isView)
            addTracker(cases, surveyName("tracker", picture), picture);
    for (const int points : {50, 2000, 20000})
        addTracker(cases, surveyName("tracker", "points", points), baseline, {points});
    addTracker(cases, surveyName("tracker", "setting", "fundamental"), baseline, {500, 1});
    addTracker(cases, surveyName("tracker", "setting", "four-cameras"), baseline, {500, 0, 4});
    addTracker(cases, surveyName("tracker", "setting", "stereo"), baseline, {500, 0, 1, true});
    addTracker(cases, surveyName("tracker", "type", typeName(CV_8UC3)), baseline,
               {500, 0, 1, false, CV_8UC3});
}

std::vector<BenchmarkCase> trackingCases() {
    std::vector<BenchmarkCase> cases;
    for (const auto& [size, count] : {std::pair("small", 300), {"small", 1000}, {"hd", 2000}, {"hd", 10000}})
        addFlow(cases, format("lk/%s/%d", size, count), Picture::standard(size), count);
    surveyFlow(cases);
    surveySubpixel(cases);
    surveyTracker(cases);
    if (gpufeat::available(gpufeat::BACKEND_CUDA) && cuda::getCudaEnabledDeviceCount() > 0)
        addFrames<cuda::GpuMat>(cases, "cuda", gpufeat::BACKEND_CUDA);
    if (gpufeat::available(gpufeat::BACKEND_OPENCL))
        addFrames<UMat>(cases, "opencl", gpufeat::BACKEND_OPENCL);
#ifdef HAVE_OPENCV_CALIB3D
    cases.push_back({"frame/klt/small", "cv-cpu", [] { return trackerCaseOnCpu("small", 300); }});
    cases.push_back({"frame/klt/hd", "cv-cpu", [] { return trackerCaseOnCpu("hd", 1000); }});
#endif
    cases.push_back({"subpix/hd/2000", "cv-cpu", [] { return subpixelCase<Mat>(cv::cornerSubPix); }});
    return cases;
}

const RegisteredCases registered(trackingCases);

} // namespace
} // namespace opencv_test
#endif
