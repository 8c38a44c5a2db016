#include "primitives/resampling/resize.hpp"

#include "primitives/resampling/kernels.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

struct ResizePlan {
    using Key = Resizing;

    ResizePlan(Device& device, const Key& resizing) : key(resizing) {
        const bool shrinks = key.across.factor <= 1 && key.down.factor <= 1;
        const Mat_<float> across = axisTapsOf(key.across, key.interpolation, shrinks);
        const Mat_<float> down = axisTapsOf(key.down, key.interpolation, shrinks);
        std::vector<float> both(across[0], across[0] + across.total());
        both.insert(both.end(), down[0], down[0] + down.total());
        taps = {across.cols - 1, down.cols - 1};
        table = device.allocateFilled(both);
    }

    Key key;
    Size taps;
    DeviceTable<float> table;
};

/// A kernel, and the rows that each of its threads makes.
auto resizeKernelFor(int type, Size taps) {
    const auto inTurns = [](auto chosen) { return std::pair(chosen, int{RESIZE_TURNS}); };
    const int depth = CV_MAT_DEPTH(type);
    if (taps == Size(1, 1) && depth == CV_8U)
        return inTurns(kernel::resizeBytesNearest);
    if (taps == Size(2, 2) && depth == CV_8U && type != CV_8UC2)
        return inTurns(type == CV_8UC1   ? kernel::resizeGreyBytesLinear
                       : type == CV_8UC3 ? kernel::resizeBgrBytesLinear
                                         : kernel::resizeBgraBytesLinear);
    if (taps == Size(2, 2) && (depth == CV_16U || depth == CV_32F))
        return inTurns(depth == CV_16U ? kernel::resizeWordsLinear : kernel::resizeFloatsLinear);
    return std::pair(type == CV_8UC1   ? kernel::resizeGreyBytes
                     : type == CV_8UC3 ? kernel::resizeBgrBytes
                                       : kernel::resizeImage,
                     1);
}

} // namespace

Resizing Resizing::to(Size from, Size size, int interpolation) {
    return {resizedAxis(from.width, size.width), resizedAxis(from.height, size.height), interpolation};
}

Resizing Resizing::by(Size from, double fx, double fy, int interpolation) {
    const auto sideOf = [](double pixels) { return cvRound(std::min(pixels, 2e9)); };
    const Size size(sideOf(from.width * fx), sideOf(from.height * fy));
    if (size == from)
        return to(from, size, interpolation);
    return {{from.width, size.width, fx}, {from.height, size.height, fy}, interpolation};
}

void enqueueResize(Job& job, const DeviceImage& source, const Resizing& resizing, DeviceRows target) {
    const auto plan = job.plan<ResizePlan>(resizing);
    const Size size = resizing.size();
    const auto [chosen, turns] = resizeKernelFor(source.type, plan->taps);
    job.launch(chosen,
               {divUp(size.width, RESIZE_TILE_COLUMNS) * divUp(size.height, RESIZE_TILE_ROWS * turns)},
               source.rows.buffer, plan->table, target.buffer,
               ResizeParams{source.layout(), target.layout(), size.width, size.height, plan->taps.width,
                            plan->taps.height});
}

DeviceImage resized(Job& job, const DeviceImage& source, const Resizing& resizing) {
    const Size size = resizing.size();
    if (size == source.size)
        return source;
    const DeviceRows rows = job.scratchRows(alignSize(rowBytesOf(size, source.type), 4), size.height);
    enqueueResize(job, source, resizing, rows);
    return {rows, size, source.type};
}

} // namespace cv::gpufeat::impl
