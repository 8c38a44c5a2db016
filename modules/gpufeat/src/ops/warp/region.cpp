// Stock OpenCV projects every pixel of the image's outline, which takes several times as long as the warp
// does here. The same extremes are found from the few places where they can be.

#include "ops/warp/region.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr int maxSide = 1 << 20;
constexpr double maxPixels = 1 << 30;
// Beyond it, a float cannot name every pixel.
constexpr float maxCoordinate = 1 << 24;

/// The extremes of some points, cut to whole numbers towards 0 as stock does.
struct Bounds {
    float left = INFINITY;
    float top = INFINITY;
    float right = -INFINITY;
    float bottom = -INFINITY;

    void add(Point2f point) {
        left = std::min(left, std::trunc(point.x));
        top = std::min(top, std::trunc(point.y));
        right = std::max(right, std::trunc(point.x));
        bottom = std::max(bottom, std::trunc(point.y));
    }

    bool contain(Point2f point, float margin) const {
        return std::trunc(point.x - margin) >= left && std::trunc(point.y - margin) >= top &&
               std::trunc(point.x + margin) <= right && std::trunc(point.y + margin) <= bottom;
    }
};

struct Edge {
    Point start;
    Point direction;
    int length;

    Point2f at(int index) const { return start + direction * index; }
};

/// Pixels of an edge between which both coordinates on a cylinder or a sphere only rise or only fall.
std::vector<int> turningPoints(const Projector& projector, const Edge& edge) {
    const Matx33d toRay = projector.toRay();
    const Vec3d first = toRay * Vec3d(edge.start.x, edge.start.y, 1);
    const Vec3d step = toRay * Vec3d(edge.direction.x, edge.direction.y, 0);
    const double highestOrLowest = (first[1] * first.dot(step) - step[1] * first.dot(first)) /
                                   (step[1] * first.dot(step) - first[1] * step.dot(step));
    const double onSeam = -first[0] / step[0];
    std::vector<int> indices{0, edge.length - 1};
    for (const double index : {highestOrLowest, onSeam})
        if (index >= 0 && index < edge.length - 1)
            indices.insert(indices.end(), {cvFloor(index), cvFloor(index) + 1});
    return indices;
}

/// Adds a pixel, and says whether rounding could put one that lies further in beyond the bounds.
bool addAndSeeIfClose(const Projector& projector, Point2f pixel, Bounds& bounds) {
    const Vec3f ray = projector.rayThrough(pixel);
    const Point2f point = projector.surfacePointOf(ray);
    bounds.add(point);
    // The error of an angle, which grows towards the poles.
    const float margin =
        16 * FLT_EPSILON * projector.scale() * ray.dot(ray) / (ray[0] * ray[0] + ray[2] * ray[2]);
    return !bounds.contain(point, margin) || std::abs(point.x) + margin >= CV_PI * projector.scale();
}

Bounds boundsOfOutline(const Projector& projector, Size size) {
    const Edge edges[] = {{{0, 0}, {1, 0}, size.width},
                          {{0, size.height - 1}, {1, 0}, size.width},
                          {{0, 0}, {0, 1}, size.height},
                          {{size.width - 1, 0}, {0, 1}, size.height}};
    Bounds bounds;
    std::vector<std::pair<const Edge*, int>> closePoints;
    for (const Edge& edge : edges)
        for (const int index : turningPoints(projector, edge))
            if (addAndSeeIfClose(projector, edge.at(index), bounds))
                closePoints.emplace_back(&edge, index);
    for (const auto& [edge, start] : closePoints)
        for (const int step : {-1, 1})
            for (int index = start; index >= 0 && index < edge->length; index += step)
                if (!addAndSeeIfClose(projector, edge->at(index), bounds))
                    break;
    return bounds;
}

Bounds boundsOf(const Projector& projector, Size size) {
    if (projector.projection() == Warper::PLANE) {
        Bounds bounds;
        for (const int y : {0, size.height - 1})
            for (const int x : {0, size.width - 1})
                bounds.add(projector.surfacePointOf(projector.rayThrough(Point(x, y))));
        return bounds;
    }
    Bounds bounds = boundsOfOutline(projector, size);
    const auto halfTurn = static_cast<float>(CV_PI * projector.scale());
    for (const float down : {-1.0F, 1.0F})
        if (projector.projection() == Warper::SPHERICAL &&
            Rect2f({}, Size2f(size)).contains(projector.pixelOf({0, down, 0})))
            for (const float u : {-halfTurn, halfTurn})
                bounds.add({u, down > 0 ? halfTurn : 0});
    return bounds;
}

bool isWithinLimits(double width, double height) {
    return width >= 1 && height >= 1 && width <= maxSide && height <= maxSide && width * height <= maxPixels;
}

} // namespace

Rect regionOf(const Projector& projector, Size imageSize, const char* name) {
    GPUFEAT_REQUIRE(isWithinLimits(imageSize.width, imageSize.height),
                    "%s is %dx%d; each side must be from 1 to %d, with at most %.0f pixels", name,
                    imageSize.width, imageSize.height, maxSide, maxPixels);
    const auto [left, top, right, bottom] = boundsOf(projector, imageSize);
    const float width = right - left + 1;
    const float height = bottom - top + 1;
    GPUFEAT_REQUIRE(
        isWithinLimits(width, height) && std::max({-left, -top, right, bottom}) < maxCoordinate,
        "the warped region would be %.9gx%.9g at (%.9g, %.9g); at most %d a side and %.0f pixels are "
        "allowed, within %.0f of the origin. The scale is too large, or the view comes near the "
        "plane's horizon or the cylinder's axis",
        width, height, left, top, maxSide, maxPixels, maxCoordinate);
    return Rect2f(left, top, width, height);
}

} // namespace cv::gpufeat::impl
