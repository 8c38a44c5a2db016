#include "runtime/job.hpp"

#include "runtime/pinned_access.hpp"
#include "runtime/test_overrides.hpp"

#include <opencv2/core/utils/logger.hpp>

namespace cv::gpufeat::impl {

bool Job::hasCudaKernels(int architecture) const {
    return !testOverrides.usesSharedKernelsOnly && device().cudaArchitecture() >= architecture;
}

bool Job::hasTensorCores() const {
    return testOverrides.emulatesTensorCores ||
           (!testOverrides.usesSharedKernelsOnly && device().hasTensorCores());
}

bool Job::hasBitProducts() const {
    return !testOverrides.multipliesBitsAsBytes && device().nvidiaGeneration() < 10;
}

Job::~Job() {
    try {
        const auto isEmpty = [](const std::vector<Buffer>& buffers) { return buffers.empty(); };
        const bool usesMemory = !held_.empty() || !std::all_of(borrowed_.begin(), borrowed_.end(), isEmpty);
        const std::shared_ptr<Fence> done = finishedSteps_ < steps_ && usesMemory ? mark() : nullptr;
        // After a failure, counters may not be back at zero, and the buffers may be why memory ran out.
        const bool hasFailed = std::uncaught_exceptions() > 0;
        for (const Memory memory : allMemories)
            if (std::vector<Buffer>& buffers = borrowed_.at(static_cast<size_t>(memory));
                !buffers.empty() && (!hasFailed || memory == Memory::pinnedHost))
                device().pool(memory).giveBack(std::move(buffers), target_.queue, done);
    } catch (const std::exception& error) {
        CV_LOG_WARNING(nullptr, "gpufeat: working memory is freed instead of reused: " << error.what());
    }
}

QueueHandle Job::queueForWork() {
    failIfTestAsks();
    ++steps_;
    return target_.queue;
}

BufferHandle Job::borrow(Memory memory, size_t bytes) {
    // Device memory may put a wait on the queue.
    QueueHandle queue = memory == Memory::pinnedHost ? target_.queue : queueForWork();
    return borrowed_.at(static_cast<size_t>(memory))
        .emplace_back(device().pool(memory).take(bytes, queue))
        .handle();
}

void Job::upload(DeviceRows to, const Mat& from) {
    uchar* pinned = staging(from.rows * to.step);
    // A band travels while the next is filled.
    constexpr size_t bandBytes = size_t{3} << 20;
    const int bandRows = static_cast<int>(std::clamp<size_t>(bandBytes / to.step, 1, from.rows));
    for (int top = 0; top < from.rows; top += bandRows) {
        const Range band(top, std::min(top + bandRows, from.rows));
        fillPinned(from, band, pinned, to.step);
        device().upload(queueForWork(), to.buffer.handle(), to.offset + top * to.step, pinned + top * to.step,
                        band.size() * to.step);
    }
}

bool Job::staysOnHost(size_t bytes) const { return device().writesPinnedMemory() && bytes <= 1 << 16; }

DeviceBytes Job::uploadToReadOnce(size_t bytes, const std::function<void(uchar*)>& fill) {
    uchar* pinned = staging(bytes);
    fill(pinned);
    if (staysOnHost(bytes))
        return DeviceBytes(pinned);
    const DeviceBytes to = scratch(bytes);
    device().upload(queueForWork(), to.handle(), 0, pinned, bytes);
    return to;
}

DeviceBytes Job::scratchToFetch(size_t bytes) {
    return staysOnHost(bytes) ? scratchOnHost(bytes) : scratch(bytes);
}

const uchar* Job::download(DeviceBytes from, size_t offset, size_t bytes) {
    for (const Buffer& onHost : borrowed_.at(static_cast<size_t>(Memory::pinnedHost)))
        if (onHost.handle() == from.handle())
            return static_cast<const uchar*>(from.handle()) + offset;
    uchar* pinned = staging(bytes);
    device().download(queueForWork(), pinned, from.handle(), offset, bytes);
    return pinned;
}

void Job::fetchInBands(DeviceRows from, int rows,
                       const std::function<void(const uchar*, const Range&)>& read) {
    // Half this size takes a quarter longer on an H100, and twice it a tenth.
    constexpr size_t bandBytes = size_t{2} << 20;
    const int bandRows = static_cast<int>(std::clamp<size_t>(bandBytes / from.step, 1, rows));
    const int bands = divUp(rows, bandRows);
    const auto rowsOf = [&](int band) {
        return Range(band * bandRows, std::min(band * bandRows + bandRows, rows));
    };
    // The bands take turns in a few places, so a large result needs little pinned memory.
    constexpr int placeCount = 4;
    uchar* pinned = staging(from.step * std::min(rows, bandRows * placeCount));
    const auto placeOf = [&](int band) { return pinned + from.step * bandRows * (band % placeCount); };
    std::shared_ptr<Fence> arrivals[placeCount];
    for (int band = 0, sent = 0; band < bands; ++band) {
        for (; sent < std::min(band + placeCount, bands); ++sent) {
            device().download(queueForWork(), placeOf(sent), from.buffer.handle(),
                              from.offset + rowsOf(sent).start * from.step, rowsOf(sent).size() * from.step);
            if (sent + 1 < bands)
                arrivals[sent % placeCount] = mark();
        }
        if (band + 1 < bands)
            arrivals[band % placeCount]->wait();
        else
            wait();
        drainPinned(placeOf(band), rowsOf(band).size(), from.step, [&](const Range& part) {
            read(placeOf(band) + part.start * from.step, part + rowsOf(band).start);
        });
    }
}

void Job::copy(DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows) {
    device().copy(queueForWork(), to, from, rowBytes, rows);
}

void Job::wait() {
    failIfTestAsks();
    if (finishedSteps_ < steps_)
        device().wait(target_.queue);
    finishedSteps_ = steps_;
}

void Job::waitForStep(size_t step) {
    if (step <= finishedSteps_)
        return;
    if (step > markedSteps_ || markedSteps_ == steps_)
        return wait();
    fence_->wait();
    finishedSteps_ = markedSteps_;
}

std::shared_ptr<Fence> Job::mark() {
    if (!fence_ || markedSteps_ < steps_)
        fence_ = device().mark(target_.queue);
    markedSteps_ = steps_;
    return fence_;
}

} // namespace cv::gpufeat::impl
