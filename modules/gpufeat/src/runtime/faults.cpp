#include "runtime/faults.hpp"

namespace cv::gpufeat::impl {
namespace {

thread_local FailingStep* failingStep = nullptr;
thread_local size_t memoryCap = SIZE_MAX;

} // namespace

FailingStep::FailingStep(int stepsBefore) : stepsLeft_(stepsBefore) { failingStep = this; }

FailingStep::~FailingStep() { failingStep = nullptr; }

void FailingStep::passOrThrow() {
    if (failingStep && failingStep->stepsLeft_-- == 0)
        CV_Error(Error::GpuApiCallError, "a test made this step fail");
}

MemoryCap::MemoryCap(size_t bytes) { memoryCap = bytes; }

MemoryCap::~MemoryCap() { memoryCap = SIZE_MAX; }

size_t MemoryCap::bytes() { return memoryCap; }

} // namespace cv::gpufeat::impl
