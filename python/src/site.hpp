#pragma once

#include "arrays.hpp"

#include <deque>
#include <functional>
#include <shared_mutex>

namespace cv::gpufeat::python {

/// Where one call from Python runs, and which library's arrays it returns. Its arrays decide that.
class Site {
public:
    /// Takes an array of the call into account, and keeps it alive. The first one on a GPU decides, or else
    /// the first of all.
    const BorrowedArray& add(BorrowedArray array, const char* name);
    void setQueue(const Queue& queue) { queue_ = queue; }
    /// For a call whose arrays outlive it, and may later be read on any stream.
    void waitAtEnd() { waitsAtEnd_ = true; }

    /// run() then shares this lock, or with null takes none.
    void setGuard(std::shared_mutex* guard) { guard_ = guard; }

    bool isOnDevice() const { return device_ != onHost; }
    const Queue& queue() const { return queue_; }
    const std::deque<BorrowedArray>& arrays() const { return arrays_; }

    /// Runs the library's code without Python's lock, in order with the arrays' current stream.
    void run(const std::function<void()>& work);

    /// A result as an array of the call's library. It is copied to the GPU if the call's arrays are there.
    nb::object arrayOf(const Mat& result);
    /// The same for a matrix that run() allocated, or an empty one.
    nb::object arrayOf(const cuda::GpuMat& result);

    /// The same for one column, as an array with one axis.
    nb::object columnOf(const Mat& result);

private:
    cuda::GpuMat allocate(Size size, int type);
    void followCurrentStream();
    void runOnDevice(const std::function<void()>& work);

    std::deque<BorrowedArray> arrays_;
    nb::handle library_;
    int device_ = onHost;
    const char* deciderName_ = "";
    Queue queue_;
    Queue current_; // the stream on which the arrays' library works now
    bool libraryAllocates_ = false;
    bool waitsAtEnd_ = false;
    std::shared_mutex* guard_ = nullptr;
    std::vector<std::pair<const void*, nb::object>> allocated_;
};

} // namespace cv::gpufeat::python
