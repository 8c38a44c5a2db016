#include "primitives/features/frames.hpp"

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

Frames checked(Frames frames, const InputRange& range) {
    for (size_t i = 0; i < frames.size(); ++i) {
        const auto nameOf = [&](const char* noun) {
            return frames.size() == 1 ? noun : format("%ss[%zu]", noun, i);
        };
        checkImage(frames.images[i], range, nameOf("image").c_str());
        if (!frames.images[i].empty())
            checkMask(frames.masks[i], frames.images[i].size(), nameOf("mask").c_str());
    }
    return frames;
}

} // namespace

Frames Frames::one(InputArray image, InputArray mask, const InputRange& range) {
    return checked({{Array(image, "image")}, {Array(mask, "mask")}}, range);
}

Frames Frames::list(InputArrayOfArrays images, InputArrayOfArrays masks, const InputRange& range) {
    Frames frames{Array::listOf(images, "images"), Array::listOf(masks, "masks")};
    if (frames.masks.empty() || (frames.masks.size() == 1 && frames.masks[0].empty()))
        frames.masks.resize(frames.size());
    GPUFEAT_REQUIRE(frames.masks.size() == frames.size(),
                    "masks has %zu elements; it must have none, or one for each of the %zu images",
                    frames.masks.size(), frames.size());
    return checked(std::move(frames), range);
}

Frames Frames::slice(size_t first, size_t count) const {
    const auto begin = static_cast<ptrdiff_t>(first);
    const auto end = static_cast<ptrdiff_t>(std::min(first + count, size()));
    return {{images.begin() + begin, images.begin() + end}, {masks.begin() + begin, masks.begin() + end}};
}

} // namespace cv::gpufeat::impl
