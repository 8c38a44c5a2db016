#ifndef OPENCV_GPUFEAT_SCOPE_HPP
#define OPENCV_GPUFEAT_SCOPE_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

class CudaScope;

/** @brief The base of EnqueueScope, DeviceScope and CudaScope.

A scope changes how the calling thread's calls run, for as long as it lives. Scopes nest: an inner one keeps
whatever it does not set itself.
*/
class CV_EXPORTS Scope {
public:
    //! @cond IGNORED
    struct Choices {
        Queue queue;
        bool onlyEnqueues = false;
        Backend backend = BACKEND_AUTO;
        int device = ANY_DEVICE;
        const CudaScope* cudaScope = nullptr;
    };
    static const Choices& current();

    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

protected:
    Scope();
    ~Scope();
    //! @endcond

private:
    Choices outer_;
};

/** @brief Makes every call from arrays to arrays only enqueue its work.

Such a call then waits only to fill an output that is not on the queue's device. Calls that return lists or
numbers to the host, such as `detect` and sum(), work on the same queue and wait for it.
*/
class CV_EXPORTS EnqueueScope : public Scope {
public:
    //! @param queue A cuda::Stream, a `cudaStream_t` or an ocl::Queue, for each call that is given none.
    explicit EnqueueScope(const Queue& queue = Queue());
};

/** @brief Chooses the device of free functions, and of objects that have not chosen their own. */
class CV_EXPORTS DeviceScope : public Scope {
public:
    /**
    @param backend As in `setBackend`.
    @param device As in `setDevice`.
    */
    explicit DeviceScope(Backend backend, int device = ANY_DEVICE);
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
