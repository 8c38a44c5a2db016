// Calls that return keypoints as a matrix. misc/python/perf/overhead.py repeats them from Python.

#include "cases.hpp"

#include "features.hpp"
#include "sample_images.hpp"
#include "trial.hpp"

#include <memory>

namespace opencv_test {
namespace {

using namespace cv;

constexpr int featureCount = 2000;

template <class Container>
BenchmarkCase arraysCase(const std::string& photograph, const std::string& container,
                         gpufeat::Backend backend) {
    const auto prepare = [=]() -> PreparedCase {
        struct Arrays {
            Container image, keypoints, descriptors;
        };
        const Mat image = sampleImage(photograph);
        const auto arrays = std::make_shared<Arrays>();
        arrays->image = copyAs(Container(), image);
        const auto orb = gpufeat::ORB::create(featureCount);
        orb->setBackend(backend);
        return {[=] {
                    orb->detectAndComputeArrays(arrays->image, noArray(), arrays->keypoints,
                                                arrays->descriptors);
                },
                [=] {
                    const std::string fault = difference(
                        {keypointsOfRows(copyToMat(arrays->keypoints)), copyToMat(arrays->descriptors)},
                        inRasterOrder(detectWith(*cv::ORB::create(featureCount), image)));
                    if (!fault.empty())
                        CV_Error(Error::StsError, fault);
                    return format("all %d features equal stock's", arrays->keypoints.rows);
                }};
    };
    return {"arrays/" + photograph + "/" + container, backend == gpufeat::BACKEND_CUDA ? "cuda" : "opencl",
            prepare};
}

std::vector<BenchmarkCase> arrayCases() {
    std::vector<BenchmarkCase> cases;
    for (const char* photograph : {"box.png", "graf1.png"}) {
        if (gpufeat::available(gpufeat::BACKEND_CUDA))
            cases.push_back(arraysCase<Mat>(photograph, "Mat", gpufeat::BACKEND_CUDA));
        if (gpufeat::available(gpufeat::BACKEND_CUDA) && cuda::getCudaEnabledDeviceCount() > 0)
            cases.push_back(arraysCase<cuda::GpuMat>(photograph, "GpuMat", gpufeat::BACKEND_CUDA));
        if (gpufeat::available(gpufeat::BACKEND_OPENCL))
            cases.push_back(arraysCase<Mat>(photograph, "Mat", gpufeat::BACKEND_OPENCL));
        if (gpufeat::available(gpufeat::BACKEND_OPENCL) && ocl::useOpenCL())
            cases.push_back(arraysCase<UMat>(photograph, "UMat", gpufeat::BACKEND_OPENCL));
    }
    return cases;
}

const RegisteredCases registered(arrayCases);

} // namespace
} // namespace opencv_test
