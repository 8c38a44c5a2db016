#pragma once

#include "runtime/device.hpp"

#include <functional>
#include <type_traits>

namespace cv::gpufeat::impl {

/// While one exists, the calling thread's jobs have no fast kernels or tensor cores, so that a test can
/// compare the two kinds.
class CV_EXPORTS SharedKernelsOnly {
public:
    SharedKernelsOnly();
    SharedKernelsOnly(const SharedKernelsOnly&) = delete;
    SharedKernelsOnly& operator=(const SharedKernelsOnly&) = delete;
    ~SharedKernelsOnly();
};

/// Work on one queue, and the memory lent to it. That memory goes back when the job ends, and is not
/// touched by anyone else until the device is done with it.
class CV_EXPORTS Job {
public:
    explicit Job(Target target) : target_(target) {}
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job();

    Target target() const { return target_; }
    Device& device() const { return *target_.device; }
    bool hasFastKernels() const;
    bool hasTensorCores() const;

    template <class Plan>
    std::shared_ptr<const Plan> plan(const typename Plan::Key& key) {
        auto found = device().plans().get<Plan>(device(), key);
        hold(found);
        return found;
    }

    /// Keeps an owner of device memory alive until a fence follows the job's work.
    void hold(std::shared_ptr<const void> owner) {
        held_.push_back(std::move(owner));
        pending_ = true;
    }

    /// Device memory with undefined contents.
    BufferHandle scratch(size_t bytes) { return borrow(Memory::device, bytes); }
    /// The same, but it is all zero, and the kernels must leave it so. That saves a launch to
    /// clear it.
    BufferHandle countedScratch(size_t bytes) { return borrow(Memory::counted, bytes); }

    /// Host memory that kernels write, to be read after wait(); or null if this device's cannot.
    uchar* hostScratch(size_t bytes) { return device().writesPinnedMemory() ? staging(bytes) : nullptr; }

    /// Arguments are buffer handles and plain structs, in the kernel's order. An empty grid does nothing.
    template <class... Arguments>
    void launch(Kernel kernel, Grid grid, const Arguments&... arguments) {
        static_assert((std::is_trivially_copyable_v<Arguments> && ...));
        static_assert((sizeof(Arguments) + ...) <= 1024, "OpenCL promises no more room for arguments");
        if (grid.x > 0 && grid.y > 0 && grid.z > 0)
            device().launch(queueForWork(), kernel, grid, {Argument{&arguments, sizeof(Arguments)}...});
    }

    /// Sends a matrix's rows, `to.step` apart. The matrix is free to change when this returns.
    void upload(DeviceRows to, const Mat& from);
    template <class Element>
    void upload(BufferHandle to, size_t offset, const std::vector<Element>& table) {
        if (!table.empty())
            upload({to, offset, sizeof(Element)}, Mat(static_cast<int>(table.size()), sizeof(Element), CV_8U,
                                                      const_cast<Element*>(table.data())));
    }
    /// Host memory that holds those bytes from the next wait() until the job ends.
    const uchar* download(BufferHandle from, size_t offset, size_t bytes);
    /// Waits, and has `read(first byte, rows)` take parts of those continuous rows, on several threads. Later
    /// ones travel meanwhile.
    void downloadInBands(DeviceRows from, int rows,
                         const std::function<void(const uchar*, const Range&)>& read);
    void copy(DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows);

    void wait();
    /// A fence behind the work so far.
    std::shared_ptr<Fence> mark();

private:
    BufferHandle borrow(Memory memory, size_t bytes);
    uchar* staging(size_t bytes) { return static_cast<uchar*>(borrow(Memory::pinnedHost, bytes)); }
    QueueHandle queueForWork();

    Target target_;
    std::array<std::vector<Buffer>, std::size(allMemories)> borrowed_;
    std::vector<std::shared_ptr<const void>> held_;
    bool pending_ = false; // whether the queue may still use the lent memory
    std::shared_ptr<Fence> fence_;
};

/// Calls `work` with a new job, and once more if memory runs out: the first job may have borrowed larger
/// buffers than it needed, while the second finds the pools empty.
template <class Work>
void runJob(Target target, const Work& work) {
    try {
        Job job(target);
        work(job);
        return;
    } catch (const Exception& error) {
        if (error.code != Error::StsNoMem)
            throw;
    }
    Job job(target);
    work(job);
}

} // namespace cv::gpufeat::impl
