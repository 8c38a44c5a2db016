// Large results on the host take the memory of released ones. Fresh pages from the system would make a call
// several times slower.

#include "module.hpp"

#include <list>
#include <mutex>

namespace cv::gpufeat::python {
namespace {

constexpr size_t leastRecycledBytes = size_t{1} << 20;
constexpr size_t mostSpareBytes = size_t{512} << 20;

class RecyclingAllocator final : public MatAllocator {
public:
    /// Never destroyed, since arrays may be at process exit.
    static RecyclingAllocator& instance() {
        static auto* allocator = new RecyclingAllocator;
        return *allocator;
    }

    UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* steps, AccessFlag flags,
                       UMatUsageFlags usage) const override {
        const size_t bytes = data || !steps ? 0 : steps[0] * sizes[0];
        if (bytes < leastRecycledBytes)
            return Mat::getStdAllocator()->allocate(dims, sizes, type, data, steps, flags, usage);
        void* block = take(blockBytesFor(bytes));
        auto* made = new UMatData(this);
        made->data = made->origdata = static_cast<uchar*>(block);
        made->size = bytes;
        return made;
    }

    bool allocate(UMatData* data, AccessFlag /*flags*/, UMatUsageFlags /*usage*/) const override {
        return data != nullptr;
    }

    void deallocate(UMatData* data) const override {
        const std::unique_ptr<UMatData> released(data);
        const std::lock_guard lock(mutex_);
        spares_.push_front({data->origdata, blockBytesFor(data->size)});
        spareBytes_ += spares_.front().bytes;
        trim();
    }

    void setRoom(size_t bytes) {
        const std::lock_guard lock(mutex_);
        room_ = bytes;
        trim();
    }

    size_t spareBytes() const {
        const std::lock_guard lock(mutex_);
        return spareBytes_;
    }

private:
    struct Spare {
        void* block;
        size_t bytes;
    };

    /// So that results of about one size fit the same blocks.
    static size_t blockBytesFor(size_t bytes) { return alignSize(bytes, 1 << 20); }

    void* take(size_t bytes) const {
        const std::lock_guard lock(mutex_);
        const auto found =
            std::find_if(spares_.begin(), spares_.end(), [=](Spare spare) { return spare.bytes == bytes; });
        if (found == spares_.end())
            return fastMalloc(bytes);
        void* block = found->block;
        spareBytes_ -= bytes;
        spares_.erase(found);
        return block;
    }

    void trim() const {
        for (; spareBytes_ > room_; spares_.pop_back()) {
            spareBytes_ -= spares_.back().bytes;
            fastFree(spares_.back().block);
        }
    }

    mutable std::mutex mutex_;
    mutable std::list<Spare> spares_; // the newest first
    mutable size_t spareBytes_ = 0;
    size_t room_ = mostSpareBytes;
};

} // namespace

nb::object setRecycling(Call& call) {
    RecyclingAllocator::instance().setRoom(call.value<bool>(0) ? mostSpareBytes : 0);
    return nb::none();
}

void defineHostMemory(nb::module_& module) {
    // This OpenCV is the package's own, so no one else's matrices are affected.
    Mat::setDefaultAllocator(&RecyclingAllocator::instance());
    module.def("_spare_bytes", [] { return RecyclingAllocator::instance().spareBytes(); });
}

} // namespace cv::gpufeat::python
