#include "runtime/job.hpp"

#include "runtime/pinned_access.hpp"

#include <opencv2/core/utils/logger.hpp>

namespace cv::gpufeat::impl {
namespace {

thread_local int sharedKernelsOnlyCount = 0;

} // namespace

SharedKernelsOnly::SharedKernelsOnly() { ++sharedKernelsOnlyCount; }

SharedKernelsOnly::~SharedKernelsOnly() { --sharedKernelsOnlyCount; }

bool Job::hasFastKernels() const { return sharedKernelsOnlyCount == 0 && device().hasFastKernels(); }

Job::~Job() {
    if (scratch_.empty() && staging_.empty())
        return;
    try {
        const std::shared_ptr<Fence> fence = pending_ ? mark() : nullptr;
        device().pool(Memory::device).giveBack(std::move(scratch_), target_.queue, fence);
        device().pool(Memory::pinnedHost).giveBack(std::move(staging_), target_.queue, fence);
    } catch (const std::exception& error) {
        CV_LOG_WARNING(nullptr, "gpufeat: working memory is freed instead of reused: " << error.what());
    }
}

QueueHandle Job::queueForWork() {
    pending_ = true;
    fence_.reset();
    return target_.queue;
}

BufferHandle Job::scratch(size_t bytes) {
    return scratch_.emplace_back(device().pool(Memory::device).take(bytes, queueForWork())).handle();
}

uchar* Job::staging(size_t bytes) {
    const Buffer& buffer =
        staging_.emplace_back(device().pool(Memory::pinnedHost).take(bytes, target_.queue));
    return static_cast<uchar*>(buffer.handle());
}

void Job::upload(DeviceRows to, const Mat& from) {
    uchar* pinned = staging(from.rows * to.step);
    // A band travels while the next is filled.
    constexpr size_t bandBytes = size_t{3} << 20;
    const int bandRows = static_cast<int>(std::clamp<size_t>(bandBytes / to.step, 1, from.rows));
    for (int top = 0; top < from.rows; top += bandRows) {
        const Range band(top, std::min(top + bandRows, from.rows));
        fillPinned(from, band, pinned, to.step);
        device().upload(queueForWork(), to.buffer, to.offset + top * to.step, pinned + top * to.step,
                        band.size() * to.step);
    }
}

const uchar* Job::download(BufferHandle from, size_t offset, size_t bytes) {
    uchar* pinned = staging(bytes);
    device().download(queueForWork(), pinned, from, offset, bytes);
    return pinned;
}

void Job::copy(DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows) {
    device().copy(queueForWork(), to, from, rowBytes, rows);
}

void Job::wait() {
    if (pending_)
        device().wait(target_.queue);
    pending_ = false;
}

std::shared_ptr<Fence> Job::mark() {
    if (!fence_)
        fence_ = device().mark(target_.queue);
    return fence_;
}

} // namespace cv::gpufeat::impl
