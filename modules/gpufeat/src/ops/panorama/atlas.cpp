#include "ops/panorama/atlas.hpp"

#include "ops/panorama/kernels.hpp"
#include "primitives/image/device_image.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

void checkPanoramaImage(const Array& image, const char* name, std::initializer_list<int> depths) {
    GPUFEAT_REQUIRE(!image.empty(), "%s is empty; it must be an image", name);
    const int channels = CV_MAT_CN(image.type());
    std::string allowed;
    for (const int depth : depths)
        allowed += (allowed.empty() ? "" : " or ") + std::string(depthToString(depth));
    GPUFEAT_REQUIRE(std::count(depths.begin(), depths.end(), CV_MAT_DEPTH(image.type())) &&
                        (channels == 1 || channels == 3 || channels == 4),
                    "%s is %s; it must have 1, 3 or 4 channels of %s", name,
                    typeToString(image.type()).c_str(), allowed.c_str());
    const Size size = image.size();
    GPUFEAT_REQUIRE(std::max(size.width, size.height) <= 1 << 20 && Size2d(size).area() <= 1 << 29,
                    "%s is %dx%d; it must have at most 2^20 pixels a side, and 2^29 in all", name, size.width,
                    size.height);
}

void checkPanoramaMask(const Array& mask, Size size) {
    GPUFEAT_REQUIRE(mask.size() == size && mask.type() == CV_8UC1,
                    "a mask is %dx%d %s; it must be CV_8UC1, and %dx%d as its image is", mask.size().width,
                    mask.size().height, typeToString(mask.type()).c_str(), size.width, size.height);
}

void checkPanoramaRegion(Point corner, Size size, const char* name) {
    GPUFEAT_REQUIRE(
        !size.empty() && std::max(size.width, size.height) <= 1 << 20 && norm(corner) <= 1 << 28,
        "%s is %dx%d at (%d, %d); it must have 1 to 2^20 pixels a side, within 2^28 of the origin", name,
        size.width, size.height, corner.x, corner.y);
}

Atlas::Atlas(InputArrayOfArrays images, InputArray corners, InputArrayOfArrays masks,
             std::initializer_list<int> depths)
    : inputs_(Array::listOf(images, "images")) {
    const std::vector<Array> maskList = Array::listOf(masks, "masks");
    const Mat given = Array(corners, "corners").toHost();
    Mat places;
    given.convertTo(places, CV_32S);
    GPUFEAT_REQUIRE(maskList.size() == inputs_.size(), "there are %zu images and %zu masks; each needs one",
                    inputs_.size(), maskList.size());
    GPUFEAT_REQUIRE(inputs_.empty() || (places.checkVector(2) == static_cast<int>(inputs_.size()) &&
                                        norm(Mat1d(places.reshape(1)), Mat1d(given.reshape(1))) == 0),
                    "corners must have a point of two whole numbers for each of the %zu images",
                    inputs_.size());
    for (size_t i = 0; i < inputs_.size(); ++i) {
        const Size size = inputs_[i].size();
        const Point corner = places.ptr<Point>()[i];
        checkPanoramaImage(inputs_[i], "an image", depths);
        checkPanoramaMask(maskList[i], size);
        checkPanoramaRegion(corner, size, "an image");
        layouts_.push_back({pixels_, corner.x, corner.y, size.width, size.height});
        pixels_ += size.area();
        GPUFEAT_REQUIRE(pixels_ <= 1 << 28, "the images have over 2^28 pixels in all; shrink them first");
    }
    inputs_.insert(inputs_.end(), maskList.begin(), maskList.end());
}

Rect Atlas::region(int image) const {
    const AtlasImage& place = layouts_[image];
    return {place.left, place.top, place.width, place.height};
}

bool Atlas::isGrey() const {
    return std::all_of(inputs_.begin(), inputs_.end(),
                       [](const Array& input) { return CV_MAT_CN(input.type()) == 1; });
}

DevicePointer<float> Atlas::upload(Job& job) const {
    const DevicePointer<float> pixels = job.scratch<float>(size_t{4} * pixels_);
    for (int i = 0; i < count(); ++i) {
        const DeviceImage image = bound(job, inputs_[i]);
        const DeviceRows mask = inputs_[count() + i].bind(job);
        job.launch(kernel::importToAtlas, {divUp(image.size.area(), ATLAS_THREADS)}, image.rows.buffer,
                   image.layout(), mask.buffer, mask.layout(), pixels, layouts_[i]);
    }
    return pixels;
}

} // namespace cv::gpufeat::impl
