#include "ops/orb/pattern.hpp"

#include <opencv2/core.hpp>

#include <algorithm>

namespace cv::gpufeat::impl {
namespace {

constexpr int poolSize = 512;
constexpr int standardPatchSize = 31;
constexpr int standardCoordinates[2 * poolSize] = {
#include "ops/orb/standard_pattern.inc"
};
// Descriptors agree with stock's only if cv::RNG starts from the same seeds.
constexpr uint64 poolSeed = 0x34985739;
constexpr uint64 tupleSeed = 0x12345678;

std::vector<Point> pointPool(int patchSize) {
    RNG random(poolSeed);
    const int* standard = standardCoordinates;
    const auto nextCoordinate = [&] {
        return patchSize == standardPatchSize ? *standard++
                                              : random.uniform(-patchSize / 2, patchSize / 2 + 1);
    };
    std::vector<Point> pool(poolSize);
    for (Point& point : pool) {
        point.x = nextCoordinate();
        point.y = nextCoordinate();
    }
    return pool;
}

std::vector<Point> drawDistinct(const std::vector<Point>& pool, size_t count, RNG& random) {
    std::vector<Point> drawn;
    while (drawn.size() < count) {
        const Point point = pool[random.uniform(0, poolSize)];
        if (std::find(drawn.begin(), drawn.end(), point) == drawn.end())
            drawn.push_back(point);
    }
    return drawn;
}

/// Of the disc's rows, from the centre out.
std::vector<int> discHalfWidths(int radius) {
    // The circle gives the rows up to the diagonal. The rest mirror those, which makes the disc the
    // same by rows as by columns.
    const int firstMirrored = cvCeil(radius * std::sqrt(0.5));
    const auto onCircle = [&](int y) { return cvRound(std::sqrt(std::max(radius * radius - y * y, 0))); };
    std::vector<int> halfWidths(radius + 1);
    for (int y = 0; y <= radius; ++y) {
        if (y < firstMirrored) {
            halfWidths[y] = onCircle(y);
            continue;
        }
        while (onCircle(halfWidths[y] + 1) >= y)
            ++halfWidths[y];
    }
    return halfWidths;
}

} // namespace

std::vector<PatternTuple> orbPattern(int patchSize, int pointsCompared) {
    const std::vector<Point> pool = pointPool(patchSize);
    RNG random(tupleSeed);
    std::vector<PatternTuple> pattern(DESCRIBE_THREADS);
    auto nextInPool = pool.begin();
    for (PatternTuple& tuple : pattern) {
        const std::vector<Point> points = pointsCompared == 2 ? std::vector<Point>(nextInPool, nextInPool + 4)
                                                              : drawDistinct(pool, pointsCompared, random);
        nextInPool += 4;
        for (size_t i = 0; i < 4; ++i) {
            tuple.x[i] = static_cast<signed char>(points[i % points.size()].x);
            tuple.y[i] = static_cast<signed char>(points[i % points.size()].y);
        }
    }
    return pattern;
}

int radiusOf(const std::vector<PatternTuple>& pattern) {
    double farthest = 0;
    for (const PatternTuple& tuple : pattern)
        for (int i = 0; i < 4; ++i)
            farthest = std::max(farthest, std::hypot(tuple.x[i], tuple.y[i]));
    return cvRound(farthest + 0.001); // the excess covers float's rounding of the rotation
}

std::vector<DiscWord> discOf(int radius) {
    const std::vector<int> halfWidths = discHalfWidths(radius);
    std::vector<DiscWord> disc;
    for (int y = -radius; y <= radius; ++y) {
        const int last = halfWidths[std::abs(y)];
        for (int x = -last; x <= last; x += 4)
            disc.push_back(
                {~0U >> 8 * std::max(x + 3 - last, 0), static_cast<short>(x), static_cast<short>(y)});
    }
    return disc;
}

} // namespace cv::gpufeat::impl
