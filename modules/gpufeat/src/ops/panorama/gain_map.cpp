#include "ops/panorama/gain_map.hpp"

#include "ops/panorama/atlas.hpp"
#include "ops/panorama/kernels.hpp"
#include "primitives/image/device_image.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/panorama.hpp>

namespace cv::gpufeat {
namespace impl {

Mat checkedGains(const Array& gains) {
    const int depth = CV_MAT_DEPTH(gains.type());
    const int channels = CV_MAT_CN(gains.type());
    GPUFEAT_REQUIRE(!gains.empty() && Size2d(gains.size()).area() <= 1 << 24 &&
                        (depth == CV_32F || depth == CV_64F) && (channels == 1 || channels == 3),
                    "gains is %dx%d %s; it must have 1 to 2^24 elements, with 1 or 3 channels of floats",
                    gains.size().width, gains.size().height, typeToString(gains.type()).c_str());
    Mat floats;
    gains.toHost().convertTo(floats, CV_32F);
    GPUFEAT_REQUIRE(checkRange(floats), "gains has NaN or infinity in it; each must be finite");
    return floats;
}

StretchedMap appendGains(std::vector<float>& table, const Mat& gains, Size imageSize) {
    const StretchedMap map = stretchedMap(table.size() / 4, gains.size(), imageSize);
    const size_t next = gains.channels() > 1;
    for (size_t i = 0; i < gains.total(); ++i) {
        const float* gain = gains.ptr<float>() + i * gains.channels();
        table.insert(table.end(), {gain[0], gain[next], gain[2 * next], 0});
    }
    return map;
}

} // namespace impl

void applyGains(InputArray src, InputArray gains, OutputArray dst) {
    using namespace impl;
    const Array image(src, "src");
    checkPanoramaImage(image, "src", {CV_8U});
    const Mat map = checkedGains(Array(gains, "gains"));
    GPUFEAT_REQUIRE(map.channels() <= CV_MAT_CN(image.type()),
                    "src is grey; its gains must have one channel");
    GPUFEAT_REQUIRE(dst.needed(), "dst is noArray(); it must be a matrix");
    std::vector<float> table;
    const StretchedMap stretched = appendGains(table, map, image.size());
    runCall({}, {image}, {dst}, [&](Call& call) {
        Job& job = call.job();
        const DeviceImage source = bound(job, image);
        const DeviceRows target = call.output(dst, source.size, source.type);
        job.launch(kernel::multiplyByGains,
                   {divUp(source.size.width, GAIN_TILE_COLUMNS), divUp(source.size.height, GAIN_TILE_ROWS)},
                   source.rows.buffer, source.layout(), job.upload(table), stretched, target.buffer,
                   target.layout());
    });
}

} // namespace cv::gpufeat
