#pragma once

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

/// What a test can change for the calling thread. The library does not export it.
struct TestOverrides {
    /// How many allocations, launches, copies and waits pass before one fails. -1 lets them all pass.
    int stepsBeforeFailure = -1;
    /// The devices seem to have only this much memory.
    size_t deviceBytes = SIZE_MAX;
    /// Turns off the CUDA-only kernels and the tensor cores.
    bool usesSharedKernelsOnly = false;
    /// Runs the shared kernels for tensor cores on any device, with a plain loop for the instruction.
    bool emulatesTensorCores = false;
    /// Multiplies bits as bytes on tensor cores, as GPUs from Blackwell on must.
    bool multipliesBitsAsBytes = false;
    /// Below 1, it cuts long work into more launches.
    double launchBudgetScale = 1;
    /// Makes remap and the warps follow the other major release of OpenCV.
    bool warpsAsOtherRelease = false;
    /// Shortens the lists of a template search.
    int mostPosesByScore = INT_MAX;
    /// The same for the regions in its hash tables.
    int mostHashedRegions = INT_MAX;
    /// The width of the sheets that a large panorama is made in.
    int sheetSide = 8192;
};

inline thread_local TestOverrides testOverrides;

inline void failIfTestAsks() {
    if (testOverrides.stepsBeforeFailure >= 0 && testOverrides.stepsBeforeFailure-- == 0)
        CV_Error(Error::GpuApiCallError, "a test made this step fail");
}

} // namespace cv::gpufeat::impl
