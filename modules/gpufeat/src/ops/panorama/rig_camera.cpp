#include "ops/panorama/rig_camera.hpp"

#include "ops/panorama/gain_map.hpp"
#include "runtime/parameter_file.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr int mostMaskPixels = 1 << 28;

/// The lengths of the runs of 0 and of 255 in turn, row after row.
Mat runsOf(const Mat1b& mask) {
    std::vector<int> runs{0};
    for (const uchar value : mask) {
        if ((value != 0) != (runs.size() % 2 == 0))
            runs.push_back(0);
        ++runs.back();
    }
    return Mat(runs, true).t();
}

Mat maskOf(const Mat& runs, int rows) {
    const double pixels = runs.type() == CV_32SC1 && checkRange(runs, true, nullptr, 0) ? sum(runs)[0] : 0;
    GPUFEAT_REQUIRE(rows > 0 && pixels > 0 && pixels <= mostMaskPixels && std::fmod(pixels, rows) == 0,
                    "a camera's seamRuns in the file do not make %d whole rows", rows);
    std::vector<uchar> values;
    for (size_t i = 0; i < runs.total(); ++i)
        values.insert(values.end(), runs.ptr<int>()[i], i % 2 * 255);
    return Mat(values, true).reshape(1, rows);
}

} // namespace

RigCamera::RigCamera(Size imageSize, InputArray intrinsics, InputArray rotation, const Array& gainMap,
                     const Array& mask)
    : size(imageSize), K(checkedCameraMatrix(intrinsics, "K")), R(checkedCameraMatrix(rotation, "R")),
      gains(gainMap.empty() ? Mat(1, 1, CV_32F, 1.0) : checkedGains(gainMap)), seamMask(1, 1, uchar{255}) {
    if (mask.empty())
        return;
    GPUFEAT_REQUIRE(mask.type() == CV_8UC1 && Size2d(mask.size()).area() <= mostMaskPixels,
                    "seamMask is %dx%d %s; it must be CV_8UC1, with at most 2^28 pixels", mask.size().width,
                    mask.size().height, typeToString(mask.type()).c_str());
    seamMask = mask.toHost() != 0;
}

RigCamera RigCamera::read(const FileNode& node) {
    GPUFEAT_REQUIRE(node.isMap(), "a camera in the file is not a map");
    const auto field = [&](const char* key, auto value) {
        readParameter(node, key, value);
        return value;
    };
    return {{field("width", 0), field("height", 0)},
            field("K", Mat()),
            field("R", Mat()),
            Array(field("gains", Mat()), "gains"),
            Array(maskOf(field("seamRuns", Mat()), field("seamRows", 0)), "seamRuns")};
}

void RigCamera::write(FileStorage& storage) const {
    storage.startWriteStruct("", FileNode::MAP);
    storage << "width" << size.width << "height" << size.height << "K" << Mat(K) << "R" << Mat(R) << "gains"
            << gains << "seamRows" << seamMask.rows << "seamRuns" << runsOf(seamMask);
    storage.endWriteStruct();
}

} // namespace cv::gpufeat::impl
