#pragma once

// The suite runs on the back end that a Mat gets, so GPUFEAT_BACKEND chooses it.

#include "support/features.hpp"
#include "support/sample_images.hpp"
#include "support/trial.hpp"

#ifdef __OPENCV_BUILD
// OpenCV's copy of GoogleTest 1.8. The rest of its ts module would shadow names from cv.
#include <opencv2/ts/ts_gtest.h>
// It looks for NULL with sizeof, which allows no lambda in EXPECT_EQ's first argument.
#undef GTEST_IS_NULL_LITERAL_
#define GTEST_IS_NULL_LITERAL_(x) false
#else
#include <gtest/gtest.h>
#endif

#include <functional>

namespace opencv_test {

using namespace cv;

#define EXPECT_SAME_FEATURES(actual, expected) EXPECT_EQ(difference(actual, expected), "")

inline bool areEqual(InputArray a, InputArray b) {
    return a.size() == b.size() && a.type() == b.type() && (a.empty() || cv::norm(a, b, NORM_INF) == 0);
}

/// Whether `call` throws a cv::Exception whose message has all of those words.
inline testing::AssertionResult refuses(const std::function<void()>& call,
                                        const std::vector<std::string>& words) {
    try {
        call();
    } catch (const cv::Exception& error) {
        for (const std::string& word : words)
            if (error.err.find(word) == std::string::npos)
                return testing::AssertionFailure() << "no '" << word << "' in: " << error.err;
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

inline gpufeat::Backend testedBackend() {
    return gpufeat::deviceInfo().rfind("CUDA", 0) == 0 ? gpufeat::BACKEND_CUDA : gpufeat::BACKEND_OPENCL;
}

inline bool wantsLargeTests() {
    return std::getenv("GPUFEAT_TEST_LARGE") != nullptr; // NOLINT(concurrency-mt-unsafe)
}

/// Suites named Cuda..., OpenCl... and Pocl... are for that back end or driver alone, and ...Large ones run
/// only on request.
inline std::string withExclusions(const std::string& filter) {
    return filter + (filter.find('-') == std::string::npos ? "-" : ":") +
           (testedBackend() == gpufeat::BACKEND_CUDA ? "OpenCl*" : "Cuda*") +
           (gpufeat::deviceInfo(testedBackend()).find("PoCL") == std::string::npos ? ":Pocl*" : "") +
           (wantsLargeTests() ? "" : ":*Large.*");
}

/// Whether this OpenCV can make a GpuMat.
inline bool hasGpuMat() { return cuda::getCudaEnabledDeviceCount() > 0; }

/// Calls `check` with an empty Mat, UMat and, where there is one, GpuMat.
template <class Check>
void forEachContainer(Check check) {
    {
        SCOPED_TRACE("Mat");
        check(Mat());
    }
    {
        SCOPED_TRACE("UMat");
        check(UMat());
    }
    if (hasGpuMat()) {
        SCOPED_TRACE("GpuMat");
        check(cuda::GpuMat());
    }
}

/// A queue of the application's own on the tested back end, where this OpenCV can make one.
class UserQueue {
public:
    UserQueue() {
        if (testedBackend() == gpufeat::BACKEND_CUDA && hasGpuMat())
            stream_ = makePtr<cuda::Stream>();
    }

    gpufeat::Queue get() const {
        if (stream_)
            return *stream_;
        if (testedBackend() == gpufeat::BACKEND_OPENCL && ocl::useOpenCL())
            return ocl::Queue::getDefault();
        return {};
    }

    /// Work on the library's own queue needs no wait before a copy of its results.
    void wait() const {
        if (stream_)
            stream_->waitForCompletion();
        else if (ocl::useOpenCL())
            ocl::finish();
    }

private:
    Ptr<cuda::Stream> stream_;
};

} // namespace opencv_test
