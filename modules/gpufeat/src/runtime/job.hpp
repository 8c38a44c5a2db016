#pragma once

#include "runtime/device.hpp"

#include <functional>

namespace cv::gpufeat::impl {

class Job;

/// Elements on their way from a device to the host. They last as long as their job.
template <class Element>
class Fetched {
public:
    Fetched() = default;
    Fetched(Job& job, size_t step, const void* elements) : job_(&job), step_(step), elements_(elements) {}

    explicit operator bool() const { return elements_ != nullptr; }
    /// Waits until they have arrived.
    const Element* get() const;
    /// What starts that many bytes further on. It does not wait.
    template <class Part = Element>
    Fetched<Part> at(size_t offset) const {
        return elements_ ? Fetched<Part>(*job_, step_, static_cast<const uchar*>(elements_) + offset)
                         : Fetched<Part>();
    }

private:
    Job* job_ = nullptr;
    size_t step_ = 0;
    const void* elements_ = nullptr;
};

/// Work on one queue, and the memory lent to it. That memory goes back when the job ends, and is not
/// touched by anyone else until the device is done with it.
class Job {
public:
    explicit Job(Target target) : target_(target) {}
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job();

    Target target() const { return target_; }
    Device& device() const { return *target_.device; }
    /// Whether it can launch the CUDA-only kernels that need that architecture.
    bool hasCudaKernels(int architecture = 80) const;
    bool hasTensorCores() const;
    /// Whether the tensor cores multiply single bits. Blackwell's do not.
    bool hasBitProducts() const;

    template <class Plan>
    std::shared_ptr<const Plan> plan(const typename Plan::Key& key) {
        auto found = device().plans().get<Plan>(device(), key);
        hold(found);
        return found;
    }

    /// Keeps an owner of device memory alive until a fence follows the job's work.
    void hold(std::shared_ptr<const void> owner) {
        held_.push_back(std::move(owner));
        ++steps_;
    }

    /// Device memory with undefined contents.
    template <class Element = uchar>
    DevicePointer<Element> scratch(size_t count) {
        return DevicePointer<Element>(borrow(Memory::device, count * sizeof(Element)));
    }
    /// The same, but it is all zero, and the kernels must leave it so. That saves a launch to clear it.
    template <class Element>
    DevicePointer<Element> zeroedScratch(size_t count) {
        return DevicePointer<Element>(borrow(Memory::zeroed, count * sizeof(Element)));
    }
    /// Continuous rows of scratch memory.
    DeviceRows scratchRows(size_t rowBytes, size_t rows) { return {scratch(rowBytes * rows), 0, rowBytes}; }
    /// For a few numbers that kernels store once and never read. Where kernels can write to the host's
    /// memory, it is that, and fetch() has nothing to copy.
    DeviceBytes scratchToFetch(size_t bytes);
    /// The host's memory, for a device whose kernels can write to it.
    DeviceBytes scratchOnHost(size_t bytes) { return DeviceBytes(staging(bytes)); }

    /// An empty grid does nothing.
    template <class... Parameters>
    void launch(const Kernel<void(Parameters...)>& kernel, Grid grid, ArgumentFor<Parameters>... arguments) {
        static_assert((sizeof(arguments) + ...) <= 1024, "OpenCL promises no more room for arguments");
        if (grid.x > 0 && grid.y > 0 && grid.z > 0)
            device().launch(queueForWork(), kernel, grid, {Argument{&arguments, sizeof(arguments)}...});
    }

    /// Sends a matrix's rows, `to.step` apart. The matrix is free to change when this returns.
    void upload(DeviceRows to, const Mat& from);
    /// For bytes that kernels read about once, which `fill` writes. Where kernels can read the host's memory,
    /// a few stay there, which saves a copy.
    DeviceBytes uploadToReadOnce(size_t bytes, const std::function<void(uchar*)>& fill);
    /// Sends a table to `offset` bytes into a buffer.
    template <class Element>
    void upload(DeviceBytes to, size_t offset, const std::vector<Element>& table) {
        if (!table.empty())
            upload({to, offset, sizeof(Element)}, Mat(static_cast<int>(table.size()), sizeof(Element), CV_8U,
                                                      const_cast<Element*>(table.data())));
    }
    /// Sends a table to new scratch memory.
    template <class Element>
    DevicePointer<Element> upload(const std::vector<Element>& table) {
        const DeviceBytes to = scratch(table.size() * sizeof(Element));
        upload(to, 0, table);
        return to.as<Element>();
    }

    /// Starts to bring `count` elements to the host, from `offset` bytes into a buffer. Reading them waits
    /// for all of the job's work, or only for the last mark() if that follows the fetch.
    template <class Element = uchar>
    Fetched<Element> fetch(DeviceBytes from, size_t offset, size_t count) {
        const uchar* bytes = download(from, offset, count * sizeof(Element));
        return {*this, steps_, bytes};
    }
    /// For a large matrix. It waits, and has `read(first byte, rows)` take bands of the rows on several
    /// threads, while later bands travel.
    void fetchInBands(DeviceRows from, int rows, const std::function<void(const uchar*, const Range&)>& read);
    void copy(DeviceRows to, DeviceRows from, size_t rowBytes, size_t rows);

    void wait();
    /// A fence behind the work so far.
    std::shared_ptr<Fence> mark();

private:
    template <class Element>
    friend class Fetched;

    const uchar* download(DeviceBytes from, size_t offset, size_t bytes);
    bool staysOnHost(size_t bytes) const;
    void waitForStep(size_t step);
    BufferHandle borrow(Memory memory, size_t bytes);
    uchar* staging(size_t bytes) { return static_cast<uchar*>(borrow(Memory::pinnedHost, bytes)); }
    QueueHandle queueForWork();

    Target target_;
    std::array<std::vector<Buffer>, std::size(allMemories)> borrowed_;
    std::vector<std::shared_ptr<const void>> held_;
    // Everything that is put on the queue is a step.
    size_t steps_ = 0;
    size_t finishedSteps_ = 0;
    size_t markedSteps_ = 0;
    std::shared_ptr<Fence> fence_; // behind the marked steps
};

template <class Element>
const Element* Fetched<Element>::get() const {
    if (job_)
        job_->waitForStep(step_);
    return static_cast<const Element*>(elements_);
}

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
