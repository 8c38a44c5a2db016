#pragma once

// Mean-shift and its segmentation, as the manual defines them.

#include <opencv2/core.hpp>

#include <numeric>
#include <unordered_map>
#include <utility>

namespace opencv_test {

struct ShiftSettings {
    int sp;
    int sr;
    int minsize = 0;
    int steps = 5;
    double eps = 1;
    bool tightJoins = true;

    cv::TermCriteria criteria() const {
        return {cv::TermCriteria::MAX_ITER + cv::TermCriteria::EPS, steps, eps};
    }
};

struct Mode {
    cv::Point position;
    cv::Vec3i colour;
};

inline cv::Vec3i colourAt(const cv::Mat& image, cv::Point at) {
    const uchar* pixel = image.ptr(at.y) + at.x * image.channels();
    return image.channels() == 1 ? cv::Vec3i(pixel[0], 0, 0) : cv::Vec3i(pixel[0], pixel[1], pixel[2]);
}

inline void setColour(cv::Mat& image, cv::Point at, cv::Vec3i colour) {
    std::copy_n(colour.val, std::min(image.channels(), 3), image.ptr(at.y) + at.x * image.channels());
}

inline int squaredDistance(const cv::Vec3i& a, const cv::Vec3i& b) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
}

/// Sums of colours and positions, and their truncated means.
struct ModeSum {
    int64 count = 0;
    cv::Point2l position;
    int64 colour[3] = {};

    void add(cv::Point at, const cv::Vec3i& value) {
        ++count;
        position += cv::Point2l(at.x, at.y);
        for (int channel = 0; channel < 3; ++channel)
            colour[channel] += value[channel];
    }

    Mode mean() const {
        const auto share = [&](int64 sum) { return static_cast<int>(sum / count); };
        return {{share(position.x), share(position.y)},
                {share(colour[0]), share(colour[1]), share(colour[2])}};
    }
};

inline Mode referenceMode(const cv::Mat& image, cv::Point start, const ShiftSettings& settings) {
    Mode mode{start, colourAt(image, start)};
    for (int step = 0; step < settings.steps; ++step) {
        ModeSum kept;
        for (int y = mode.position.y - settings.sp; y <= mode.position.y + settings.sp; ++y)
            for (int x = mode.position.x - settings.sp; x <= mode.position.x + settings.sp; ++x) {
                const cv::Vec3i colour =
                    colourAt(image, {std::clamp(x, 0, image.cols - 1), std::clamp(y, 0, image.rows - 1)});
                if (squaredDistance(colour, mode.colour) <= int64{settings.sr} * settings.sr)
                    kept.add({x, y}, colour);
            }
        if (kept.count == 0)
            break;
        const Mode before = std::exchange(mode, kept.mean());
        const cv::Point move = mode.position - before.position;
        if (move == cv::Point() ||
            std::abs(move.x) + std::abs(move.y) + squaredDistance(mode.colour, before.colour) <= settings.eps)
            break;
    }
    return mode;
}

/// Regions of an image's pixels, each named by its first one.
class ReferenceRegions {
public:
    /// @param modes Of each pixel, row after row.
    ReferenceRegions(const cv::Mat& image, const std::vector<Mode>& modes, const ShiftSettings& settings)
        : image_(image), parents_(image.total()) {
        std::iota(parents_.begin(), parents_.end(), 0);
        const int power = settings.tightJoins ? 1 : 2;
        forEachPairOfNeighbours([&](int a, int b) {
            const cv::Point apart = modes[a].position - modes[b].position;
            if (squaredDistance(modes[a].colour, modes[b].colour) < std::pow(settings.sr, power) &&
                apart.ddot(apart) < std::pow(settings.sp, power))
                join(a, b);
        });
        do
            sumRegions();
        while (mergeSmallOnes(settings.minsize));
    }

    cv::Mat colours() {
        cv::Mat painted = image_.clone();
        for (int pixel = 0; pixel < pixelCount(); ++pixel)
            setColour(painted, pointOf(pixel), sums_[regionOf(pixel)].mean().colour);
        return painted;
    }

    cv::Mat labels() {
        cv::Mat numbers(image_.size(), CV_32S);
        int count = 0;
        for (int pixel = 0; pixel < pixelCount(); ++pixel)
            numbers.at<int>(pixel) = regionOf(pixel) == pixel ? count++ : numbers.at<int>(regionOf(pixel));
        return numbers;
    }

private:
    int pixelCount() const { return image_.rows * image_.cols; }
    cv::Point pointOf(int pixel) const { return {pixel % image_.cols, pixel / image_.cols}; }

    int regionOf(int pixel) {
        while (parents_[pixel] != pixel) {
            parents_[pixel] = parents_[parents_[pixel]];
            pixel = parents_[pixel];
        }
        return pixel;
    }

    void join(int a, int b) {
        const int first = regionOf(a);
        const int second = regionOf(b);
        parents_[std::max(first, second)] = std::min(first, second);
    }

    template <class Visit>
    void forEachPairOfNeighbours(Visit visit) const {
        for (int pixel = 0; pixel < pixelCount(); ++pixel)
            for (const cv::Point offset :
                 {cv::Point(1, 0), cv::Point(-1, 1), cv::Point(0, 1), cv::Point(1, 1)})
                if ((pointOf(pixel) + offset).inside({{}, image_.size()}))
                    visit(pixel, pixel + offset.y * image_.cols + offset.x);
    }

    void sumRegions() {
        sums_.assign(pixelCount(), {});
        for (int pixel = 0; pixel < pixelCount(); ++pixel)
            sums_[regionOf(pixel)].add({}, colourAt(image_, pointOf(pixel)));
    }

    bool mergeSmallOnes(int minsize) {
        std::unordered_map<int, std::pair<int, int>> nearest;
        const auto offer = [&](int region, int other) {
            if (region == other || sums_[region].count >= minsize)
                return;
            const std::pair offered(squaredDistance(sums_[region].mean().colour, sums_[other].mean().colour),
                                    other);
            auto& best = nearest.try_emplace(region, offered).first->second;
            best = std::min(best, offered);
        };
        forEachPairOfNeighbours([&](int a, int b) {
            offer(regionOf(a), regionOf(b));
            offer(regionOf(b), regionOf(a));
        });
        for (const auto& [region, best] : nearest)
            join(region, best.second);
        return !nearest.empty();
    }

    cv::Mat image_;
    std::vector<int> parents_;
    std::vector<ModeSum> sums_;
};

} // namespace opencv_test
