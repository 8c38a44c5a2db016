#pragma once

#include "opencl/api.hpp"

#include <functional>

namespace cv::gpufeat::impl {

bool isPocl(cl_device_id device);

/// Calls `enqueue(waitCount, waitList, &event)` in a way that avoids two crashes in PoCL. It aborts when one
/// kernel runs on two queues at once with different grids, so kernels take turns across all contexts. And it
/// compiles at launch, which fails once exit() has begun, so a thread's kernels finish before that thread
/// does.
cl_int launchOnPocl(cl_context context,
                    const std::function<int(unsigned, const cl_event*, cl_event*)>& enqueue);
/// Lets go of the last launch, if it keeps that context alive.
void forgetLaunchesOnPocl(cl_context context);

} // namespace cv::gpufeat::impl
