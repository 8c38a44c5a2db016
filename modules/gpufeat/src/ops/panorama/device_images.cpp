#include "ops/panorama/device_images.hpp"

#include "ops/panorama/atlas.hpp"
#include "primitives/resampling/resize.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
using namespace impl;

namespace {

/// Images beyond this stay on the host, and go up whenever they are needed.
constexpr size_t mostCopiedBytes = size_t{1} << 30;

/// Whether holding the array keeps its memory alive.
bool ownsMemory(const Array& image) {
    return image.heldAs<Mat>().u || image.heldAs<UMat>().u || image.heldAs<cuda::GpuMat>().refcount;
}

} // namespace

DeviceImages::DeviceImages() : held_(std::make_shared<Held>()) {}

DeviceImages::DeviceImages(InputArrayOfArrays images) : DeviceImages() {
    held_->images = Array::listOf(images, "images");
    for (size_t i = 0; i < held_->images.size(); ++i)
        checkPanoramaImage(held_->images[i], format("image %zu", i).c_str(), {CV_8U});
    if (held_->images.empty())
        return;
    const Target target = targetFor({}, held_->images, {});
    held_->device = target.device->shared_from_this();
    size_t room = std::min(mostCopiedBytes, target.device->largestBuffer() / 4);
    for (Array& image : held_->images) {
        const size_t step = rowBytesOf(image.size(), image.type());
        const size_t bytes = step * image.size().height;
        const bool isOnHost = image.residence() == Residence::host;
        if (isOnHost && bytes > room && !ownsMemory(image))
            image = Array(image.toHost().clone(), "an image");
        if (isOnHost ? bytes > room : ownsMemory(image))
            continue;
        room -= std::min(bytes, room);
        const Buffer& copy = held_->copies.emplace_back(target.device->allocate(Memory::device, bytes));
        const DeviceRows rows{DeviceBytes(copy.handle()), 0, step};
        Job job(target);
        job.hold(copy.owner);
        if (isOnHost)
            job.upload(rows, image.toHost());
        else
            job.copy(rows, image.bind(job), step, image.size().height);
        job.wait();
        image = Array(rows, image.size(), image.type());
    }
}

Backend DeviceImages::backend() const { return held_->device ? held_->device->backend() : BACKEND_AUTO; }

int DeviceImages::count() const { return static_cast<int>(held_->images.size()); }

Size DeviceImages::size(int index) const { return held_->images.at(index).size(); }

Mat DeviceImages::scaled(int index, double scale, int interpolation) const {
    const Array& image = held_->images.at(index);
    const Resizing resizing = Resizing::by(image.size(), scale, scale, interpolation);
    Mat result;
    runCallOn(targetOn(*held_->device), {}, [&](Call& call) {
        enqueueResize(call.job(), bound(call.job(), image), resizing,
                      call.output(result, resizing.size(), image.type()));
    });
    return result;
}

DeviceImages DeviceImages::subset(const std::vector<int>& indices) const {
    DeviceImages part;
    *part.held_ = {held_->device, {}, held_->copies};
    for (const int index : indices) {
        requireInRange("an image's index", index, 0, count() - 1);
        part.held_->images.push_back(held_->images[index]);
    }
    return part;
}

} // namespace cv::gpufeat
