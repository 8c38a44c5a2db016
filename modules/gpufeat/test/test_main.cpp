#include "test_precomp.hpp"

#include "support/environment.hpp"
#include "support/fresh_process.hpp"

#include <iostream>
int main(int argc, char** argv) {
    opencv_test::testProgram = argv[0];
    // OpenCV would otherwise leave UMat on the host where the only OpenCL device is a CPU.
    opencv_test::setVariableIfUnset("OPENCV_OPENCL_DEVICE", ":ALL:");
    // The reference is OpenCV's own code. IPP's stand-ins give other values, such as at Harris's edges.
    opencv_test::setVariableIfUnset("OPENCV_IPP", "disabled");
    // OpenCV 5 has read that variable before main().
    cv::ipp::setUseIPP(false);
    // Only this makes an OpenCV with TBB follow OPENCV_FOR_THREADS_NUM.
    cv::setNumThreads(-1);
    testing::InitGoogleTest(&argc, argv);
    // A fresh process runs one test, which may need to be the first to start a driver.
    if (!std::getenv("GPUFEAT_TEST_IS_CHILD")) { // NOLINT(concurrency-mt-unsafe)
        std::cout << "OpenCV " << CV_VERSION << "\n" << cv::gpufeat::deviceInfo() << "\n";
        if (!cv::gpufeat::available()) {
            std::cerr << "The back end under test has no device.\n";
            return 1;
        }
        testing::FLAGS_gtest_filter = opencv_test::withExclusions(testing::FLAGS_gtest_filter);
    }
    return RUN_ALL_TESTS();
}
