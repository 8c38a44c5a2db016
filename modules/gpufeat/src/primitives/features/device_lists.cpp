#include "primitives/features/device_lists.hpp"

#include "primitives/features/kernels.hpp"
#include "runtime/call.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/gpumat.hpp"
#include "runtime/require.hpp"

#include <utility>

namespace cv::gpufeat::impl {
namespace {

constexpr int wordsForThread = 4;

CopyRowsParams paramsFor(const Result& summary, const Result& table, size_t listStride) {
    return {summary.onDevice.offset,
            table.onDevice.offset,
            listStride,
            {},
            static_cast<int>(table.onDevice.step / sizeof(int)),
            table.size.height};
}

int groupsToCopy(const CopyRowsParams& params) {
    return groupsFor(saturate_cast<int>(int64{params.capacity} * params.rowWords),
                     COPY_ROWS_THREADS * wordsForThread);
}

} // namespace

void DeviceLists::releaseBuffer() {
    if (isViewed_ && buffer_.owner)
        device_->markEveryQueue();
    buffer_ = {};
}

void DeviceLists::fill(Target target, const ListLayout& layout,
                       const std::function<void(DeviceBytes)>& enqueue) {
    layout_.listCount = 0;
    const size_t bytes = layout.listStride * layout.listCount;
    const bool isNew = target.device != device_.get() || !buffer_.owner || buffer_.bytes < bytes;
    if (isNew) {
        releaseBuffer();
        buffer_ = target.device->allocate(Memory::device, bytes);
        device_ = target.device->shared_from_this();
    } else {
        filled_->holdBack(target.queue);
    }
    for (const std::shared_ptr<Fence>& reader : std::exchange(readers_, {}))
        if (!isNew)
            reader->holdBack(target.queue);
    try {
        Job job(target);
        job.hold(buffer_.owner);
        enqueue(buffer());
        layout_ = layout;
        // Only a view can show those rows, so most objects are spared the launches.
        areUnusedRowsZero_ = isNew || isViewed_;
        if (areUnusedRowsZero_)
            zeroUnusedRows(job);
        filled_ = job.mark();
    } catch (...) {
        layout_.listCount = 0;
        releaseBuffer();
        throw;
    }
}

Target DeviceLists::readingTarget() const {
    const Target target = targetOn(*device_);
    readyFor(target.queue);
    return target;
}

void DeviceLists::addReader(std::shared_ptr<Fence> done) {
    const std::lock_guard lock(mutex_);
    readers_.erase(readers_.begin(), std::find_if(readers_.begin(), readers_.end(),
                                                  [](const auto& reader) { return !reader->reached(); }));
    readers_.push_back(std::move(done));
}

Result DeviceLists::summaryOf(int list) const {
    return {{2, layout_.summaryRows}, CV_32S, {buffer(), list * layout_.listStride, 2 * sizeof(int)}};
}

Result DeviceLists::tableOf(int list, size_t table) const {
    const auto [offset, columns, depth] = layout_.tables.at(table);
    const Size size(columns, layout_.capacity);
    return {size, depth, {buffer(), list * layout_.listStride + offset, rowBytesOf(size, depth)}};
}

ListSummary DeviceLists::fetchSummary(int list) const {
    Job job(readingTarget());
    return *job.fetch<ListSummary>(buffer(), list * layout_.listStride, 1).get();
}

Mat DeviceLists::fetchAll(Job& job, size_t headerBytes, size_t rowBytes) const {
    const auto fetchStarts = [&](size_t bytes) {
        const DeviceRows starts = job.scratchRows(bytes, layout_.listCount);
        job.copy(starts, {buffer(), 0, layout_.listStride}, bytes, layout_.listCount);
        return Result{{static_cast<int>(bytes), layout_.listCount}, CV_8U, starts}.fetched(job).header();
    };
    // Most of each list is unused, so the counts come first.
    const Mat summaries = fetchStarts(sizeof(ListSummary));
    int most = 0;
    for (int i = 0; i < summaries.rows; ++i)
        most = std::max(most, summaries.ptr<ListSummary>(i)->count);
    return fetchStarts(headerBytes + most * rowBytes);
}

void DeviceLists::zeroUnusedRows(Job& job) const {
    constexpr int mostListsInGrid = 65535;
    for (int first = 0; first < layout_.listCount; first += mostListsInGrid)
        for (size_t table = 0; table < layout_.tables.size(); ++table)
            if (const Result rows = tableOf(first, table); !rows.size.empty()) {
                const CopyRowsParams params = paramsFor(summaryOf(first), rows, layout_.listStride);
                job.launch(kernel::zeroUnusedRows,
                           {groupsToCopy(params), std::min(layout_.listCount - first, mostListsInGrid)},
                           buffer(), params);
            }
}

void DeviceLists::view(int list, const std::vector<_OutputArray>& tables, OutputArray summary) {
    requireAlive(*device_);
    const auto point = [&](OutputArray header, const Result& part) {
        if (!header.needed())
            return;
        if (part.size.empty())
            return releaseOutput(header);
        device_->wrap(part.onDevice, part.size, part.type, header);
        if (header.isGpuMat())
            shareOwnership(header.getGpuMatRef(), *device_, buffer_);
    };
    for (size_t table = 0; table < tables.size(); ++table)
        point(tables[table], tableOf(list, table));
    point(summary, summaryOf(list));

    const std::lock_guard lock(mutex_);
    isViewed_ = true;
    if (!areUnusedRowsZero_) {
        Job job(readingTarget());
        zeroUnusedRows(job);
        job.wait();
        areUnusedRowsZero_ = true;
    }
}

void DeviceLists::copyTo(int list, const std::vector<_OutputArray>& tables, OutputArray summary,
                         const Queue& queue) {
    Job job(queue.backend() == BACKEND_AUTO ? targetOn(*device_)
                                            : chooseTarget(BACKEND_AUTO, Residence::host, queue));
    const std::vector<Array> noInputs;
    Call call(job, noInputs);
    GPUFEAT_REQUIRE(&job.device() == device_.get(),
                    "the results are on %s, but queue is on %s or in another context; they must be the same",
                    device_->description().c_str(), job.device().description().c_str());
    readyFor(job.target().queue);
    job.hold(buffer_.owner);
    for (size_t table = 0; table < tables.size(); ++table) {
        const Result rows = tableOf(list, table);
        if (rows.size.empty()) {
            writeOutput(job, rows, tables[table]);
        } else if (const DeviceRows target = call.output(tables[table], rows.size, rows.type);
                   target.buffer) {
            CopyRowsParams params = paramsFor(summaryOf(list), rows, layout_.listStride);
            params.target = target.layout();
            job.launch(kernel::copyValidRows, {groupsToCopy(params)}, buffer(), target.buffer, params);
        }
    }
    const Result numbers = summaryOf(list);
    if (const DeviceRows target = call.output(summary, numbers.size, numbers.type); target.buffer)
        job.copy(target, numbers.onDevice, numbers.onDevice.step, numbers.size.height);
    addReader(job.mark());
    call.finish();
}

Target targetOfResults(std::initializer_list<NamedLists> inputs, Placement placement, const Queue& queue) {
    Device& device = inputs.begin()->lists.device();
    const auto requireSame = [&](const Device& other, const char* whose, const char* verb) {
        GPUFEAT_REQUIRE(&other == &device,
                        "%s is on device %d, %s, but %s %s on device %d, %s, or in another context; "
                        "they must be the same",
                        inputs.begin()->name, device.number(), device.description().c_str(), whose, verb,
                        other.number(), other.description().c_str());
    };
    for (const NamedLists& input : inputs)
        requireSame(input.lists.device(), input.name, "is");
    if (queue.backend() == BACKEND_AUTO &&
        (placement.backend == BACKEND_AUTO || placement.backend == device.backend()) &&
        (placement.device == ANY_DEVICE || placement.device == device.number()))
        return targetOn(device);
    const Target target = chooseTarget(placement, Residence::host, queue);
    requireSame(*target.device, "the queue, setBackend or setDevice", "puts this call");
    return target;
}

} // namespace cv::gpufeat::impl
