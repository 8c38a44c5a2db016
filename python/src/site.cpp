#include "site.hpp"

#include "runtime/device_choice.hpp"

namespace cv::gpufeat::python {
namespace {

impl::Device& cudaDevice(int number, const Queue& stream) {
    return *impl::chooseTarget({BACKEND_CUDA, number}, impl::Residence::cuda, stream).device;
}

/// A result for a library that cannot allocate one to be filled.
struct OwnMemory {
    impl::Device* device;
    impl::Buffer buffer;

    static void release(void* memory) noexcept {
        const std::unique_ptr<OwnMemory> own(static_cast<OwnMemory*>(memory));
        own->device->markEveryQueue();
    }
};

} // namespace

const BorrowedArray& Site::add(BorrowedArray array, const char* name) {
    const bool isInKnownPlace = array.device == device_ && array.library.is(library_);
    if (array.device != onHost && !isInKnownPlace) {
        const nb::object stream = array.library.attr("current_stream")(array.device);
        const Queue current = stream.is_none() ? Queue(nullptr) : streamAt(stream);
        waitsAtEnd_ |= stream.is_none();
        if (!isOnDevice()) {
            library_ = array.library;
            device_ = array.device;
            deciderName_ = name;
            current_ = current;
            libraryAllocates_ = !stream.is_none();
        }
        GPUFEAT_REQUIRE(array.device == device_, "%s is on GPU %d, but %s is on GPU %d; move one of them",
                        name, array.device, deciderName_, device_);
        GPUFEAT_REQUIRE(current.handle() == current_.handle(),
                        "%s and %s are from libraries whose current streams differ; convert one of them with "
                        "from_dlpack",
                        deciderName_, name);
    } else if (!library_) {
        library_ = array.library;
    }
    return arrays_.emplace_back(std::move(array));
}

void Site::run(const std::function<void()>& work) {
    static Imported choicesInForce("gpufeat._scopes", "CHOICES");
    std::optional<DeviceScope> chosenDevice;
    if (const nb::object choices = choicesInForce().attr("get")(); !choices.is_none()) {
        chosenDevice.emplace(static_cast<Backend>(nb::cast<int>(choices[0])), nb::cast<int>(choices[1]));
        if (queue_.backend() == BACKEND_AUTO)
            nb::try_cast(nb::object(choices[2]), queue_, false);
    }
    const nb::gil_scoped_release unlocked;
    std::shared_lock<std::shared_mutex> reading;
    if (guard_)
        reading = std::shared_lock(*guard_);
    if (isOnDevice())
        return runOnDevice(work);
    if (queue_.backend() == BACKEND_AUTO)
        return work();
    const EnqueueScope enqueued(queue_);
    work();
}

void Site::followCurrentStream() {
    if (queue_.backend() == BACKEND_CUDA && queue_.handle() != current_.handle())
        cudaDevice(device_, queue_).mark(current_.handle())->holdBack(queue_.handle());
}

void Site::runOnDevice(const std::function<void()>& work) {
    if (queue_.backend() == BACKEND_AUTO)
        queue_ = current_;
    const DeviceScope onDevice(BACKEND_CUDA, device_);
    const CudaScope lent(queue_, [this](Size size, int type) { return allocate(size, type); });
    const EnqueueScope enqueued;
    if (queue_.handle() == current_.handle() && !waitsAtEnd_)
        return work();

    // The arrays' library writes, reads and reuses their memory in the order of its own stream.
    impl::Device& device = cudaDevice(device_, queue_);
    followCurrentStream();
    const auto rejoin = [&] {
        const std::shared_ptr<impl::Fence> done = device.mark(queue_.handle());
        if (waitsAtEnd_)
            done->wait();
        else
            done->holdBack(current_.handle());
    };
    try {
        work();
    } catch (...) {
        rejoin();
        throw;
    }
    rejoin();
}

cuda::GpuMat Site::allocate(Size size, int type) {
    const nb::gil_scoped_acquire locked;
    if (libraryAllocates_) {
        const nb::object made =
            library_.attr("allocate")(shapeOf(size, type), elementNameOf(CV_MAT_DEPTH(type)), device_);
        void* address = PyLong_AsVoidPtr(nb::object(made[1]).ptr());
        allocated_.emplace_back(address, made[0]);
        // Another thread may have freed this block since the call began, with work on it still queued.
        followCurrentStream();
        return {size, type, address};
    }
    impl::Device& device = cudaDevice(device_, current_);
    const size_t bytes = static_cast<size_t>(size.width) * size.height * CV_ELEM_SIZE(type);
    auto* memory = new OwnMemory{&device, device.allocate(impl::Memory::device, bytes)};
    const nb::capsule owner(memory, OwnMemory::release);
    cuda::GpuMat header(size, type, memory->buffer.handle());
    allocated_.emplace_back(header.data, toDlpack(header, device_, owner));
    return header;
}

nb::object Site::arrayOf(const Mat& result) {
    if (!isOnDevice())
        return library_ ? library_.attr("adopt")(toNumpy(result)) : toNumpy(result);
    cuda::GpuMat copy = gpuMatWithoutRows(result.cols, result.type());
    if (!result.empty())
        run([&] { impl::copyToOutput(result, copy); });
    return arrayOf(copy);
}

nb::object Site::columnOf(const Mat& result) {
    nb::object array = arrayOf(result);
    return nb::hasattr(array, "reshape") ? array.attr("reshape")(result.rows) : array;
}

nb::object Site::arrayOf(const cuda::GpuMat& result) {
    const void* address = result.empty() ? allocate({result.cols, 0}, result.type()).data : result.data;
    const auto made = std::find_if(allocated_.rbegin(), allocated_.rend(),
                                   [&](const auto& entry) { return entry.first == address; });
    CV_Assert(made != allocated_.rend());
    return libraryAllocates_ ? made->second : library_.attr("adopt")(made->second);
}

} // namespace cv::gpufeat::python
