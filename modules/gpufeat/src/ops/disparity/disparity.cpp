#include <opencv2/gpufeat/disparity.hpp>

#include "ops/disparity/kernels.hpp"
#include "ops/disparity/tuning.hpp"
#include "runtime/call.hpp"
#include "runtime/require.hpp"

#include <cstring>

namespace cv::gpufeat {
namespace impl {
namespace {

Array checkedDisparities(InputArray argument, const char* name, OutputArray output) {
    Array map(argument, name);
    GPUFEAT_REQUIRE(!map.empty(), "%s is empty", name);
    const int type = map.type();
    GPUFEAT_REQUIRE(type == CV_8UC1 || type == CV_16SC1 || type == CV_32SC1 || type == CV_32FC1,
                    "%s is %s; it must be one channel of CV_8U, CV_16S, CV_32S or CV_32F", name,
                    typeToString(type).c_str());
    GPUFEAT_REQUIRE(Size2d(map.size()).area() <= 2e9, "%s is %dx%d; it must have at most 2e9 pixels", name,
                    map.size().width, map.size().height);
    GPUFEAT_REQUIRE(output.needed(), "the output is noArray(); it must be a matrix");
    return map;
}

DisparityMap describe(const Array& map, DeviceRows rows) {
    return {rows.layout(), map.size().width, map.size().height, map.type()};
}

int tilesOf(Size size, int turns) {
    return divUp(size.width, 32 * turns) * divUp(size.height, DISPARITY_TILE_ROWS);
}

void paint(InputArray disparities, OutputArray picture, int count) {
    const Array map = checkedDisparities(disparities, "src_disp", picture);
    requireInRange("ndisp", count, 1, 1 << 16);
    runCall({}, {map}, {picture}, [&](Call& call) {
        const DeviceRows from = map.bind(call.job());
        const DeviceRows to = call.output(picture, map.size(), CV_8UC4);
        call.job().launch(kernel::paintDisparities, {tilesOf(map.size(), PAINTED_TURNS)}, from.buffer,
                          describe(map, from), to.buffer, to.layout(), static_cast<float>(count),
                          1.0F / static_cast<float>(count));
    });
}

Matx44d checkedProjection(InputArray argument) {
    const Array given(argument, "Q");
    GPUFEAT_REQUIRE(given.size() == Size(4, 4) && CV_MAT_CN(given.type()) == 1,
                    "Q is %dx%d %s; it must be 4x4 with one channel", given.size().width, given.size().height,
                    typeToString(given.type()).c_str());
    Matx44d q;
    given.toHost().convertTo(q, CV_64F);
    GPUFEAT_REQUIRE(
        std::all_of(std::begin(q.val), std::end(q.val), [](double entry) { return std::isfinite(entry); }),
        "Q has an entry that is not finite");
    return q;
}

/// Whether two floats hold each entry and one each coordinate, with room for the products.
bool suitsFloats(const Matx44d& q, Size size) {
    return std::max(size.width, size.height) <= 1 << 24 &&
           std::all_of(std::begin(q.val), std::end(q.val), [](double entry) {
               return entry == 0 || (std::abs(entry) > 1e-20 && std::abs(entry) < 1e20);
           });
}

ProjectionRow projectionRow(const double* entries) {
    ProjectionRow row{};
    std::memcpy(row.exact, entries, sizeof(row.exact));
    for (int i = 0; i < 4; ++i) {
        row.high[i] = static_cast<float>(entries[i]);
        row.low[i] = static_cast<float>(entries[i] - row.high[i]);
    }
    // A sum that was rounded may be 32 times the result. Any term is good to 2^-46, so it may be 2^20 times.
    constexpr float rounded = 0x1p-5F;
    constexpr float exact = 0x1p-20F;
    row.yDoubt = entries[1] != 0 ? rounded : 0;
    row.xDoubt = entries[0] != 0 ? rounded : 0;
    row.constantDoubt = exact * std::abs(row.high[3]);
    return row;
}

DevicePointer<uint> findLowest(Job& job, DeviceBytes disparities, const DisparityMap& map) {
    const auto lowest = job.scratch<uint>(1);
    const int tiles = tilesOf({map.width, map.height}, PAINTED_TURNS);
    job.launch(kernel::forgetLowest, {}, lowest);
    job.launch(kernel::findLowestDisparity,
               {std::min(tiles, tuning::lowestGroupsPerUnit * job.device().computeUnits())}, disparities, map,
               tiles, lowest);
    return lowest;
}

void reproject(InputArray disparities, OutputArray points, InputArray projection, bool marksMissing,
               int type) {
    const Array map = checkedDisparities(disparities, "disparity", points);
    const Matx44d q = checkedProjection(projection);
    runCall({}, {map}, {points}, [&](Call& call) {
        const DeviceRows from = map.bind(call.job());
        const DeviceRows to = call.output(points, map.size(), type);

        ReprojectParams params{};
        for (int i = 0; i < 4; ++i)
            params.q[i] = projectionRow(&q(i, 0));
        params.map = describe(map, from);
        params.points = to.layout();
        params.channels = CV_MAT_CN(type);
        params.depth = CV_MAT_DEPTH(type);
        // Rounding to whole numbers would magnify the least difference from stock.
        params.needsDoubles = params.depth != CV_32F || !suitsFloats(q, map.size());
        params.marksMissing = marksMissing;
        const DevicePointer<uint> lowest =
            marksMissing ? findLowest(call.job(), from.buffer, params.map) : nullptr;
        const bool hasQuads = type == CV_32FC4 && (to.offset | to.step) % sizeof(Vec4f) == 0;
        call.job().launch(hasQuads ? kernel::reprojectToQuads : kernel::reproject,
                          {tilesOf(map.size(), REPROJECTED_TURNS)}, from.buffer, lowest, to.buffer, params);
    });
}

int typeOfPoints(OutputArray points, int ddepth) {
    const int depth = ddepth >= 0 ? CV_MAT_DEPTH(ddepth) : points.fixedType() ? points.depth() : CV_32F;
    GPUFEAT_REQUIRE(depth == CV_16S || depth == CV_32S || depth == CV_32F,
                    "ddepth is %s; it must be CV_16S, CV_32S, CV_32F or -1", depthToString(depth));
    return CV_MAKETYPE(depth, 3);
}

} // namespace
} // namespace impl

void drawColorDisp(InputArray src_disp, OutputArray dst_disp, int ndisp) {
    impl::paint(src_disp, dst_disp, ndisp);
}

void drawColorDisp(InputArray src_disp, OutputArray dst_disp, int ndisp, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::drawColorDisp(src_disp, dst_disp, ndisp);
}

void reprojectImageTo3D(InputArray disparity, OutputArray _3dImage, InputArray Q, bool handleMissingValues,
                        int ddepth) {
    impl::reproject(disparity, _3dImage, Q, handleMissingValues, impl::typeOfPoints(_3dImage, ddepth));
}

void reprojectImageTo3D(InputArray disparity, OutputArray _3dImage, InputArray Q, bool handleMissingValues,
                        int ddepth, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::reprojectImageTo3D(disparity, _3dImage, Q, handleMissingValues, ddepth);
}

void reprojectImageToXYZW(InputArray disparity, OutputArray xyzw, InputArray Q, bool handleMissingValues) {
    impl::reproject(disparity, xyzw, Q, handleMissingValues, CV_32FC4);
}

void reprojectImageToXYZW(InputArray disparity, OutputArray xyzw, InputArray Q, bool handleMissingValues,
                          const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::reprojectImageToXYZW(disparity, xyzw, Q, handleMissingValues);
}

} // namespace cv::gpufeat
