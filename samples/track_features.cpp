// Tracks evenly spread ORB features through a video or a camera, and draws the tracks and the time taken.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace {

// A corner is often found on several levels, which would fail the test against each other.
constexpr float noRatioTest = 0;
constexpr float farthestDescriptor = 50;
constexpr size_t drawnFrames = 20;
constexpr size_t leastDrawnFrames = 3;

/// A feature's latest positions, oldest first.
using Track = std::vector<cv::Point2f>;

class Tracker {
public:
    Tracker(int featureCount, float searchRadius)
        : orb_(cv::gpufeat::ORB::create(featureCount)),
          filter_(noRatioTest, true, farthestDescriptor, searchRadius) {
        orb_->setSpreadEvenly(true);
    }

    /// Returns a track for each of the frame's features.
    const std::vector<Track>& advance(const cv::Mat& frame) {
        std::swap(current_, previous_);
        enqueue(frame);
        // Ties, as on a drawn pattern, can exceed the usual capacity.
        if (current_.status() == cv::gpufeat::FEATURES_OVERFLOW) {
            current_ = cv::gpufeat::DeviceFeatures(2 * current_.total());
            enqueue(frame);
        }
        std::vector<cv::KeyPoint> keypoints;
        std::vector<cv::DMatch> matches;
        current_.download(keypoints);
        if (!tracks_.empty())
            onDevice_.download(matches);
        extendTracks(keypoints, matches);
        return tracks_;
    }

private:
    void enqueue(const cv::Mat& frame) {
        orb_->detectAndComputeAsync(frame, cv::noArray(), current_);
        if (!tracks_.empty())
            matcher_.matchFeaturesAsync(current_, previous_, {{0, 0}}, onDevice_, filter_);
    }

    void extendTracks(const std::vector<cv::KeyPoint>& keypoints, const std::vector<cv::DMatch>& matches) {
        std::vector<Track> tracks(keypoints.size());
        for (const cv::DMatch& match : matches)
            tracks[match.queryIdx] = std::move(tracks_[match.trainIdx]);
        for (size_t i = 0; i < tracks.size(); ++i) {
            if (tracks[i].size() == drawnFrames)
                tracks[i].erase(tracks[i].begin());
            tracks[i].push_back(keypoints[i].pt);
        }
        tracks_ = std::move(tracks);
    }

    cv::Ptr<cv::gpufeat::ORB> orb_;
    cv::gpufeat::BFMatcher matcher_{cv::NORM_HAMMING};
    cv::gpufeat::MatchFilter filter_;
    cv::gpufeat::DeviceFeatures current_;
    cv::gpufeat::DeviceFeatures previous_;
    cv::gpufeat::DeviceMatches onDevice_;
    std::vector<Track> tracks_;
};

/// Features that have been followed are green, with a yellow track, and new ones red.
void draw(cv::Mat& frame, const std::vector<Track>& tracks, double milliseconds) {
    if (frame.channels() == 1)
        cv::cvtColor(frame, frame, cv::COLOR_GRAY2BGR);
    int followed = 0;
    for (const Track& track : tracks) {
        const bool isFollowed = track.size() >= leastDrawnFrames;
        if (isFollowed)
            cv::polylines(frame, std::vector<cv::Point>(track.begin(), track.end()), false, {0, 255, 255}, 1,
                          cv::LINE_AA);
        cv::circle(frame, track.back(), 2, isFollowed ? cv::Scalar(0, 255, 0) : cv::Scalar(0, 0, 255),
                   cv::FILLED);
        followed += isFollowed;
    }
    cv::rectangle(frame, {0, 0, frame.cols, 24}, cv::Scalar::all(0), cv::FILLED);
    cv::putText(frame, cv::format("%.2f ms, %d of %zu tracked", milliseconds, followed, tracks.size()),
                {6, 17}, cv::FONT_HERSHEY_SIMPLEX, 0.5, cv::Scalar::all(255), 1, cv::LINE_AA);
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

void printTimes(std::vector<double> times) {
    std::cout << cv::format("%zu frames; the first, which starts the device, took %.1f ms", times.size(),
                            times[0]);
    times.erase(times.begin());
    std::sort(times.begin(), times.end());
    if (!times.empty())
        std::cout << cv::format("; then a median of %.3f ms and a 99th percentile of %.3f ms",
                                times[times.size() / 2], times[times.size() * 99 / 100]);
    std::cout << "\n";
}

} // namespace

int main(int argc, char** argv) try {
    const cv::CommandLineParser arguments =
        parseOptions(argc, argv,
                     "{help h||}{@source||a video, or a camera's number}"
                     "{@picture||where to save the last frame with its tracks}"
                     "{features|1000|features in each frame}"
                     "{radius|24|the most pixels that a feature moves between frames}"
                     "{frames|0|stop after so many; 0 for all}"
                     "{headless||open no window, as when there is no display}");
    const auto source = arguments.get<std::string>("@source");
    const auto picturePath = arguments.get<std::string>("@picture");
    const int features = arguments.get<int>("features");
    const auto radius = arguments.get<float>("radius");
    const int lastFrame = arguments.get<int>("frames");
    if (arguments.has("help") || source.empty() || !arguments.check()) {
        arguments.printErrors();
        arguments.printMessage();
        return 2;
    }
    if (!picturePath.empty())
        requireImageEnding(picturePath);
    const bool shows = !arguments.has("headless") && hasDisplay();

    Tracker tracker(features, radius);
    cv::VideoCapture capture = open(source);
    const double framesPerSecond = capture.get(cv::CAP_PROP_FPS);
    std::vector<double> times;
    cv::Mat picture;
    for (cv::Mat frame;
         (lastFrame <= 0 || static_cast<int>(times.size()) < lastFrame) && capture.read(frame);) {
        cv::TickMeter timer;
        timer.start();
        const std::vector<Track>& tracks = tracker.advance(frame);
        timer.stop();
        times.push_back(timer.getTimeMilli());
        std::swap(frame, picture);
        draw(picture, tracks, times.back());
        if (!shows)
            continue;
        cv::imshow("gpufeat: any key ends", picture);
        // A camera sets its own pace; a file has a length.
        const bool isPaced = capture.get(cv::CAP_PROP_FRAME_COUNT) > 0 && framesPerSecond >= 1;
        if (cv::waitKey(isPaced ? cvCeil(1000 / framesPerSecond) : 1) >= 0)
            break;
    }
    if (times.empty())
        throw std::runtime_error(source + " has no frames");
    printTimes(times);
    if (!picturePath.empty())
        writeImage(picturePath, picture);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
