#include "primitives/fourier/factor_tables.hpp"

namespace cv::gpufeat::impl {

Vec2d rootOfUnity(int64 parts, int64 whole, bool isInverse) {
    const double angle = 2 * CV_PI * static_cast<double>(parts % whole) / static_cast<double>(whole);
    return {std::cos(angle), isInverse ? std::sin(angle) : -std::sin(angle)};
}

FactorTable::FactorTable(Device& device, const Mat_<Vec2d>& factors, int depth)
    : size_(factors.size()), type_(CV_MAKETYPE(depth, 2)) {
    std::vector<uchar> bytes(factors.total() * CV_ELEM_SIZE(type_));
    factors.convertTo(Mat(size_, type_, bytes.data()), depth);
    table_ = device.allocateFilled(bytes);
}

Field FactorTable::along(int axis) const {
    CV_Assert(axis == 0 || size_.height == 1);
    Vec3i extents(1, size_.height, 1);
    extents[axis] = size_.width;
    Field field = Field::laidOut(extents, type_, axis);
    field.buffer = DeviceBytes(table_.buffer.handle());
    return field;
}

TwiddlePlan::TwiddlePlan(Device& device, Key givenKey) : key(givenKey) {
    Mat_<Vec2d> factors(key.otherLength, key.length / key.otherLength);
    for (int y = 0; y < factors.rows; ++y)
        for (int x = 0; x < factors.cols; ++x)
            factors(y, x) = rootOfUnity(int64{x} * y, key.length, key.isInverse);
    twiddles = {device, factors, key.depth};
}

ChirpPlan::ChirpPlan(Device& device, Key givenKey) : key(givenKey) {
    Mat_<Vec2d> factors(1, key.length);
    Mat_<Vec2d> wrapped(1, key.otherLength, Vec2d());
    for (int i = 0; i < key.length; ++i) {
        factors(i) = rootOfUnity(int64{i} * i, int64{2} * key.length, key.isInverse);
        wrapped(i) = wrapped((key.otherLength - i) % key.otherLength) = factors(i).conj();
    }
    cv::dft(wrapped, wrapped, DFT_SCALE);
    chirp = {device, factors, key.depth};
    filter = {device, wrapped, key.depth};
}

} // namespace cv::gpufeat::impl
