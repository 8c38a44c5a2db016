#ifndef OPENCV_GPUFEAT_CUDA_SCOPE_HPP
#define OPENCV_GPUFEAT_CUDA_SCOPE_HPP

#include "opencv2/gpufeat/scope.hpp"

#include <functional>

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Lends the application's CUDA stream and memory to this thread's calls, for as long as it lives.

Every call that is given no queue, blocking or not, then works on that stream, and every cuda::GpuMat output
that lacks the right size and type gets its memory from the allocator. With a cuda::GpuMat header around a raw
pointer as the input, no call needs OpenCV's own CUDA support. Scopes nest.

The allocator may throw. BFMatcher::clone uses the scope too, to copy descriptors that are on the GPU.
*/
class CV_EXPORTS CudaScope : public Scope {
public:
    //! Returns a header of that size and type, for memory that may be used on the scope's stream.
    using Allocator = std::function<cuda::GpuMat(Size size, int type)>;

    /** @param stream A cuda::Stream or a `cudaStream_t`.
    @param allocator Without one, outputs are made by cuda::GpuMat::create.
    */
    explicit CudaScope(const Queue& stream, Allocator allocator = Allocator());

    //! The calling thread's innermost scope, or null.
    static const CudaScope* current();
    //! The stream that it lends.
    const Queue& stream() const { return stream_; }
    //! The allocator that it lends, which may be empty.
    const Allocator& allocator() const { return allocator_; }

private:
    Queue stream_;
    Allocator allocator_;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
