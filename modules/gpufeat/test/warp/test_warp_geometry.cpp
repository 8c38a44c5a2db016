#include "warp/warp_draws.hpp"

namespace opencv_test {
namespace {

/// The region holds every pixel of the image, but for the pixel that cutting to whole numbers loses.
void expectCovered(const View& view) {
    const Rect2d region = view.region();
    const Rect2d reach(region.x - 1.01, region.y - 1.01, region.width + 1.02, region.height + 1.02);
    const PlainProjector plain(view);
    for (int y = 0; y < view.size.height; ++y)
        for (int x = 0; x < view.size.width; ++x)
            ASSERT_TRUE(reach.contains(plain.toSurface(Point(x, y)))) << Point(x, y) << view.description();
}

TEST(WarpRegion, CoversTheImage) {
    RNG rng(1);
    for (int i = 0; i < 100; ++i)
        expectCovered(drawView({90, 70}, rng));
}

TEST(WarpRegion, CoversASphericalViewOfAPole) {
    RNG rng(2);
    for (int i = 0; i < 40; ++i) {
        const double yaw = rng.uniform(-CV_PI, CV_PI);
        const double pitch = (i % 2 == 0 ? 1 : -1) * CV_PI / 2 + (i < 2 ? 0 : rng.uniform(-0.25, 0.25));
        const View view(Warper::SPHERICAL, {80, 60}, 70, rotationOf(yaw, pitch, rng.uniform(-CV_PI, CV_PI)));
        expectCovered(view);
        EXPECT_EQ(view.region().width, 2 * cvFloor(70 * CV_PI) + 1);
        EXPECT_LT(view.region().height, 70 * CV_PI / 2);
        const Mats maps = mapsOf(view);
        EXPECT_EQ(faultInMaps(view, Direction::forward, maps[0], maps[1]), "");
    }
}

TEST(WarpMaps, SendRaysBehindTheCameraToMinusOne) {
    // The plane's view straddles its horizon, and the others the seam at the back.
    for (const Warper::Projection projection : allProjections) {
        const View view(projection, {80, 60}, 70, rotationOf(projection == Warper::PLANE ? 1.5 : 3, 0.05, 0));
        const Mats maps = mapsOf(view);
        EXPECT_EQ(faultInMaps(view, Direction::forward, maps[0], maps[1]), "");
        std::vector<Point> behind;
        findNonZero((maps[0] == -1) & (maps[1] == -1), behind);
        ASSERT_GT(behind.size(), maps[0].total() / 4) << view.description();
        EXPECT_EQ(
            view.warper()->warpPointBackward(behind[behind.size() / 2] + view.region().tl(), view.K, view.R),
            Point2f(-1, -1));
    }
}

TEST(WarpMaps, SendRaysThatMissThePlaneToMinusOne) {
    const View view(Warper::PLANE, {80, 60}, 70, rotationOf(1.5, 0, 0));
    const Mats maps = mapsOf(view, Direction::backward);
    EXPECT_EQ(Point2f(maps[0].at<float>(30, 70), maps[1].at<float>(30, 70)), Point2f(-1, -1));
    EXPECT_GT(maps[0].at<float>(30, 10), 0);
}

TEST(WarpMaps, LoseOnlyTheArccosinesPrecisionAtAPole) {
    const View view(Warper::SPHERICAL, {80, 60}, 5000, rotationOf(0.3, 1.57, 0.1));
    const Mat1f rows = mapsOf(view, Direction::backward)[1] + view.region().y;
    const PlainProjector plain(view);
    for (int y = 0; y < rows.rows; ++y)
        for (int x = 0; x < rows.cols; ++x)
            ASSERT_NEAR(rows(y, x), plain.toSurface(Point(x, y)).y, 5e-4 * view.scale) << Point(x, y);
}

TEST(WarpPoint, GoesThereAndBack) {
    RNG rng(3);
    for (int i = 0; i < 100; ++i) {
        const View view = drawView({640, 480}, rng);
        const Point2f pixel(rng.uniform(0.0F, 640.0F), rng.uniform(0.0F, 480.0F));
        const Point2f point = view.warper()->warpPoint(pixel, view.K, view.R);
        EXPECT_LT(cv::norm(Point2d(point) - PlainProjector(view).toSurface(pixel)), 0.01);
        EXPECT_LT(cv::norm(view.warper()->warpPointBackward(point, view.K, view.R) - pixel), 0.01);
    }
}

#ifdef HAVE_OPENCV_STITCHING
Rect stockRegion(const View& view) {
    if (view.projection == Warper::PLANE)
        return detail::PlaneWarper(view.scale).warpRoi(view.size, view.K, view.R, view.T);
    return stockWarper(view)->warpRoi(view.size, view.K, view.R);
}

/// Stock looks for the poles in the wrong places.
bool isNearAPole(const View& view) {
    return view.projection == Warper::SPHERICAL &&
           std::abs(view.R(1, 2)) >
               std::cos(std::atan(0.6 * std::hypot(view.size.width, view.size.height) / view.K(0, 0)));
}

TEST(WarpRegion, EqualsStock) {
    RNG rng(4);
    // Round angles make whole edges level, or put them on the seam, where rounding alone picks the extreme.
    const auto drawAngle = [&](double limit) {
        return oneOf(rng,
                     {rng.uniform(-limit, limit), rng.uniform(-limit, limit), 0.0, rng.uniform(-1e-6, 1e-6),
                      CV_PI / 4 * cvRound(rng.uniform(-limit, limit) / (CV_PI / 4))});
    };
    for (int i = 0; i < (wantsLargeTests() ? 60000 : 6000); ++i) {
        const Size size(2 * rng.uniform(1, 600), 2 * rng.uniform(1, 600));
        View view = drawView(size, rng);
        if (view.projection != Warper::PLANE) {
            const double side = std::max(size.width, size.height);
            const double yaw = drawAngle(CV_PI);
            const double pitch = drawAngle(view.projection == Warper::SPHERICAL ? 1.5 : 0.38);
            const double focal = oneOf(rng, {size.width / 2.0, side, side * rng.uniform(0.7, 5.0)});
            view = View(view.projection, size, std::max(focal, side / 2),
                        rotationOf(yaw, pitch, drawAngle(CV_PI)));
            view.scale *= oneOf(rng, {1.0F, rng.uniform(0.1F, 3.0F)});
        }
        if (isNearAPole(view))
            continue;
        ASSERT_EQ(view.region(), stockRegion(view)) << "draw " << i << ", " << view.description();
    }
}

void expectStockMaps(const View& view) {
    const StockOnCpu onCpu;
    Mats ours(2);
    Mats stock(2);
    EXPECT_EQ(
        view.warper()->buildMaps(view.size, view.K, view.R, ours[0], ours[1]),
        view.projection == Warper::PLANE
            ? detail::PlaneWarper(view.scale).buildMaps(view.size, view.K, view.R, view.T, stock[0], stock[1])
            : stockWarper(view)->buildMaps(view.size, view.K, view.R, stock[0], stock[1]));
    ASSERT_EQ(ours[0].size(), stock[0].size());
    const Mat inside =
        (stock[0] > -1) & (stock[0] < view.size.width) & (stock[1] > -1) & (stock[1] < view.size.height);
    ASSERT_GT(countNonZero(inside), 0) << view.description();
    for (int axis = 0; axis < 2; ++axis) {
        EXPECT_LE(cv::norm(ours[axis], stock[axis], NORM_INF, inside), 0.01) << view.description();
#if defined(__GLIBC__) && defined(__x86_64__)
        EXPECT_LE(countNonZero(ours[axis] != stock[axis]), ours[axis].total() / 100000) << view.description();
#endif
    }
}

TEST(WarpMaps, EqualStock) {
    RNG rng(5);
    for (int i = 0; i < 30; ++i)
        expectStockMaps(drawView({320, 240}, rng));
    for (int i = 0; i < 10; ++i)
        expectStockMaps(drawView(i % 2 == 0 ? Size(20000, 4) : Size(4, 70000), rng));
}

TEST(WarpMaps, EqualStockBeyondThePlane) {
    View view(Warper::PLANE, {80, 60}, 70, rotationOf(0.1, 0.2, 0.3));
    view.T = {0.1F, 0.2F, 2.5F};
    expectStockMaps(view);
}

TEST(WarpMapsLarge, EqualStockAt4K) {
    RNG rng(6);
    for (int i = 0; i < 6; ++i)
        expectStockMaps(drawView({3840, 2160}, rng));
}

TEST(WarpPoint, EqualsStock) {
    RNG rng(7);
    for (int i = 0; i < 100; ++i) {
        View view = drawView({640, 480}, rng);
        view.T = {};
        const Point2f pixel(rng.uniform(0.0F, 640.0F), rng.uniform(0.0F, 480.0F));
        const Point2f point = stockWarper(view)->warpPoint(pixel, view.K, view.R);
        EXPECT_LT(cv::norm(view.warper()->warpPoint(pixel, view.K, view.R) - point), 1e-3);
        EXPECT_LT(cv::norm(view.warper()->warpPointBackward(point, view.K, view.R) -
                           stockWarper(view)->warpPointBackward(point, view.K, view.R)),
                  1e-3);
    }
}
#endif

} // namespace
} // namespace opencv_test
