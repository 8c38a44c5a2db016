// Follows corners through a video or a camera's frames, and draws their trails.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <map>

namespace {

constexpr size_t trailFrames = 20;

/// The latest positions of each live track, by its id.
using Trails = std::map<int, std::vector<cv::Point>>;

Trails extended(Trails trails, const cv::gpufeat::TrackedPoints& tracks) {
    Trails live;
    for (int i = 0; i < tracks.ids.rows; ++i) {
        const int id = tracks.ids.at<int>(i);
        std::vector<cv::Point>& trail = live[id] = std::move(trails[id]);
        trail.emplace_back(cv::Point2f(tracks.points.at<float>(i, 0), tracks.points.at<float>(i, 1)));
        if (trail.size() > trailFrames)
            trail.erase(trail.begin());
    }
    return live;
}

cv::Mat drawn(const cv::Mat& frame, const Trails& trails) {
    cv::Mat picture = frame.clone();
    for (const auto& [id, trail] : trails) {
        cv::polylines(picture, trail, false, {0, 255, 255}, 1, cv::LINE_AA);
        cv::circle(picture, trail.back(), 2, trail.size() > 1 ? cv::Scalar(0, 255, 0) : cv::Scalar(0, 0, 255),
                   cv::FILLED);
    }
    return picture;
}

cv::VideoCapture open(const std::string& source) {
    const bool isCamera = source.size() == 1 && source[0] >= '0' && source[0] <= '9';
    cv::VideoCapture capture = isCamera ? cv::VideoCapture(source[0] - '0') : cv::VideoCapture(source);
    if (!capture.isOpened())
        throw std::runtime_error("cannot open " + source + (isCamera ? " as a camera" : " as a video"));
    return capture;
}

/// Some of highgui's toolkits end the process when they find no display.
bool hasDisplay() {
#if defined(__linux__)
    return std::getenv("DISPLAY") || std::getenv("WAYLAND_DISPLAY"); // NOLINT(concurrency-mt-unsafe)
#else
    return true;
#endif
}

/// Returns false if a key was pressed. A camera sets its own pace, and a file is shown at its frame rate.
bool show(const cv::Mat& picture, const cv::VideoCapture& video) {
    const double rate = video.get(cv::CAP_PROP_FPS);
    const bool isFile = video.get(cv::CAP_PROP_FRAME_COUNT) > 0 && rate >= 1;
    cv::imshow("gpufeat: any key ends", picture);
    return cv::waitKey(isFile ? cvCeil(1000 / rate) : 1) < 0;
}

} // namespace

int main(int argc, char** argv) try {
    const cv::CommandLineParser arguments =
        parseOptions(argc, argv,
                     "{help h||}{@source||a video, or a camera's number}"
                     "{@picture||where to save the last frame}"
                     "{frames|0|stop after so many; 0 for all}"
                     "{headless||open no window, as when there is no display}");
    const auto source = arguments.get<std::string>("@source");
    const auto picturePath = arguments.get<std::string>("@picture");
    const int lastFrame = arguments.get<int>("frames");
    if (arguments.has("help") || source.empty() || !arguments.check()) {
        arguments.printErrors();
        arguments.printMessage();
        return 2;
    }
    if (!picturePath.empty())
        requireImageEnding(picturePath);
    const bool hasWindow = !arguments.has("headless") && hasDisplay();
    cv::VideoCapture video = open(source);

    const auto tracker = cv::gpufeat::PointTracker::create(500, 0.01, 8);
    Trails trails;
    cv::Mat picture;
    int count = 0;
    for (cv::Mat frame; video.read(frame);) {
        const cv::gpufeat::TrackedPoints tracks = tracker->track(frame);
        trails = extended(std::move(trails), tracks);

        picture = drawn(frame, trails);
        if (++count == lastFrame || (hasWindow && !show(picture, video)))
            break;
    }
    if (count == 0)
        throw std::runtime_error(source + " has no frames");
    if (!picturePath.empty())
        writeImage(picturePath, picture);
    const auto followed =
        std::count_if(trails.begin(), trails.end(), [](const auto& one) { return one.second.size() > 1; });
    std::cout << count << " frames; the last has " << trails.size() << " tracks, " << followed
              << " of them from earlier frames\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
