#include "opencl/driver_check.hpp"

#include "opencl/kernels.hpp"
#include "opencl/programs.hpp"
#include "runtime/disk_cache.hpp"

#include <map>
#include <mutex>

namespace cv::gpufeat::impl {
namespace {

constexpr const KernelCode& check = kernel::giveKnownAnswers;

std::vector<int> answersOfHost(const std::vector<int>& values) {
    std::vector<int> answers(CHECK_ANSWERS);
    for (int thread = 0; thread < CHECK_THREADS; ++thread)
        for (int i = 0; i < CHECK_PAIRS; ++i)
            answers[thread] += values[thread + 2 * i] * values[thread + 2 * i + 1];
    for (int round = 0; round < CHECK_ROUNDS; ++round)
        for (int thread = 0, place = 0; thread < CHECK_THREADS; ++thread)
            if (values[thread + round] != 0 && values[thread + round + 1] % 2 == 1) {
                answers[place] += values[thread + round] + round;
                answers[CHECK_THREADS + thread] = place++;
            }
    return answers;
}

std::vector<int> answersOfDevice(cl_context context, cl_device_id device, std::vector<int> values) {
    constexpr const char* action = "check its driver";
    std::vector<int> answers(CHECK_ANSWERS);
    cl_int status = CL_SUCCESS;
    const auto copyOf = [&](std::vector<int>& numbers) {
        ClOwner<_cl_mem> buffer(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, numbers.size() * sizeof(int),
                                               numbers.data(), &status),
                                clReleaseMemObject);
        checkCl(status, action);
        return buffer;
    };
    const ClOwner<_cl_mem> buffers[] = {copyOf(values), copyOf(answers)};
    const ClProgram program = compileProgram(context, device, check.name, check.openClSource);
    const ClOwner<_cl_kernel> function(clCreateKernel(program.get(), check.name, &status), clReleaseKernel);
    checkCl(status, action);
    const ClOwner<_cl_command_queue> queue(clCreateCommandQueue(context, device, 0, &status),
                                           clReleaseCommandQueue);
    checkCl(status, action);

    for (cl_uint index = 0; index < std::size(buffers); ++index) {
        cl_mem buffer = buffers[index].get();
        checkCl(clSetKernelArg(function.get(), index, sizeof(cl_mem), &buffer), action);
    }
    const int rounds = CHECK_ROUNDS;
    checkCl(clSetKernelArg(function.get(), std::size(buffers), sizeof(rounds), &rounds), action);
    const size_t threads[] = {CHECK_THREADS, 1, 1};
    checkCl(clEnqueueNDRangeKernel(queue.get(), function.get(), 3, nullptr, threads, threads, 0, nullptr,
                                   nullptr),
            action);
    checkCl(clEnqueueReadBuffer(queue.get(), buffers[1].get(), CL_TRUE, 0, answers.size() * sizeof(int),
                                answers.data(), 0, nullptr, nullptr),
            action);
    return answers;
}

bool isTrusted(cl_context context, cl_device_id device) {
    const DiskCache cache = DiskCache::ofUser();
    const std::string key = "verdict " + cacheKeyOf(device, check.openClSource);
    if (const std::optional<std::string> verdict = cache.load(key))
        return verdict == "right";
    std::vector<int> values(CHECK_THREADS + 2 * CHECK_PAIRS);
    RNG(1).fill(values, RNG::UNIFORM, 0, 8);
    const bool isRight = answersOfDevice(context, device, values) == answersOfHost(values);
    cache.store(key, isRight ? "right" : "wrong");
    return isRight;
}

} // namespace

std::string driverProblem(cl_context context, cl_device_id device) {
    static std::mutex mutex;
    static auto& verdicts = *new std::map<cl_device_id, bool>;
    const std::lock_guard lock(mutex);
    try {
        if (!verdicts.count(device))
            verdicts.emplace(device, isTrusted(context, device));
    } catch (const Exception& error) { // not stored on disk: the next process may have the memory
        return error.err;
    }
    if (verdicts.at(device))
        return {};
    return format("%s is refused, because its driver (version %s) gave wrong answers in a check; update that "
                  "driver, or install another",
                  clDeviceText(device, CL_DEVICE_NAME).c_str(),
                  clDeviceText(device, CL_DRIVER_VERSION).c_str());
}

} // namespace cv::gpufeat::impl
