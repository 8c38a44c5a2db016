#pragma once

#include "primitives/features/kernels/lists.h"
#include "runtime/array.hpp"
#include "runtime/placement.hpp"

#include <functional>

namespace cv::gpufeat::impl {

/// Lists of results in one buffer. Each starts with a ListSummary, and has tables of `capacity` rows.
struct ListLayout {
    struct Table {
        size_t offset; // from the list's start
        int columns;
        int depth;
    };

    int listCount = 0;
    int capacity = 0;
    size_t listStride = 0;
    int summaryRows = 2; // that users see
    std::vector<Table> tables;
};

/// What an enqueue-only call leaves on the device, and the fences that order its readers and writers.
class DeviceLists {
public:
    DeviceLists() = default;
    DeviceLists(const DeviceLists&) = delete;
    DeviceLists& operator=(const DeviceLists&) = delete;
    ~DeviceLists() { releaseBuffer(); }

    /// Makes room, and has `enqueue` fill it on that target. If that throws, no results are left.
    void fill(Target target, const ListLayout& layout, const std::function<void(DeviceBytes)>& enqueue);

    const ListLayout& layout() const { return layout_; }
    DeviceBytes buffer() const { return DeviceBytes(buffer_.handle()); }
    Device& device() const { return *device_; }

    /// A queue of the calling thread's on which the results are ready.
    Target readingTarget() const;
    /// Makes later work on `queue` wait for the results.
    void readyFor(QueueHandle queue) const { filled_->holdBack(queue); }
    /// Makes the next fill wait for queued work that reads the results. Any thread may call it.
    void addReader(std::shared_ptr<Fence> done);

    /// It waits.
    ListSummary fetchSummary(int list) const;
    /// The same for all lists, as far as the longest is used. Each row of the result is a list, and lasts as
    /// long as the job.
    Mat fetchAll(Job& job, size_t headerBytes, size_t rowBytes) const;
    // These take an output for each table, and show zeros beyond the count.
    void view(int list, const std::vector<_OutputArray>& tables, OutputArray summary);
    void copyTo(int list, const std::vector<_OutputArray>& tables, OutputArray summary, const Queue& queue);

private:
    Result summaryOf(int list) const;
    Result tableOf(int list, size_t table) const;
    void zeroUnusedRows(Job& job) const;
    void releaseBuffer();

    ListLayout layout_;
    std::shared_ptr<Device> device_;
    Buffer buffer_;
    std::shared_ptr<Fence> filled_;
    std::mutex mutex_; // for the rest, which readers change
    std::vector<std::shared_ptr<Fence>> readers_;
    bool isViewed_ = false;
    bool areUnusedRowsZero_ = false;
};

struct NamedLists {
    DeviceLists& lists;
    const char* name;
};

/// Where a call on earlier results runs. They are never copied to another device, since that would wait for
/// them.
Target targetOfResults(std::initializer_list<NamedLists> inputs, Placement placement, const Queue& queue);

} // namespace cv::gpufeat::impl
