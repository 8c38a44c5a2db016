#include "opencl/programs.hpp"

#include "runtime/disk_cache.hpp"

namespace cv::gpufeat::impl {
namespace {

bool isLlvmpipe(cl_device_id device) {
    return clDeviceText(device, CL_DEVICE_NAME).rfind("llvmpipe", 0) == 0;
}

std::string buildOptionsFor(cl_device_id device) {
    return std::string("-cl-std=CL1.2 -w") +
           (nvidiaGenerationOf(device) >= 7 ? " -DHAS_PTX_BYTE_INSTRUCTIONS" : "") +
           (compilesTensorCores(nvidiaGenerationOf(device)) ? " -DHAS_TENSOR_CORES" : "") +
           (isLlvmpipe(device) ? " -DRUNS_UNIFORM_LOADS_ALWAYS" : "");
}

bool builds(cl_program program, cl_device_id device) {
    return clBuildProgram(program, 1, &device, buildOptionsFor(device).c_str(), nullptr, nullptr) ==
           CL_SUCCESS;
}

ClProgram loadBinary(cl_context context, cl_device_id device, const std::string& binary) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
    const size_t size = binary.size();
    ClProgram program(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, nullptr, nullptr),
                      clReleaseProgram);
    if (program && !builds(program.get(), device))
        program.reset();
    return program;
}

ClProgram programOfSource(cl_context context, std::string_view source) {
    const char* text = source.data();
    const size_t length = source.size();
    cl_int status = CL_SUCCESS;
    ClProgram program(clCreateProgramWithSource(context, 1, &text, &length, &status), clReleaseProgram);
    checkCl(status, "create a program");
    return program;
}

std::string withOneKernel(const char* name, std::string_view source) {
    return format("#define HAS_ONE_KERNEL\n#define WANTED_%s gnu_inline\n", name).append(source);
}

/// Empty if the driver gives none, or if the context has several devices.
std::string binaryOf(cl_program program) {
    size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr) != CL_SUCCESS)
        return {};
    std::string binary(size, '\0');
    char* bytes = binary.data();
    if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(bytes), &bytes, nullptr) != CL_SUCCESS)
        return {};
    return binary;
}

} // namespace

int nvidiaGenerationOf(cl_device_id device) {
    constexpr cl_device_info computeCapability = 0x4000;
    if (clDeviceText(device, CL_DEVICE_EXTENSIONS).find("cl_nv_device_attribute_query") == std::string::npos)
        return 0;
    return static_cast<int>(clProperty<cl_uint>(clGetDeviceInfo, device, computeCapability));
}

bool compilesTensorCores(int nvidiaGeneration) { return nvidiaGeneration >= 8; }

ClProgram compileProgram(cl_context context, cl_device_id device, const char* name, std::string_view source) {
    ClProgram program = programOfSource(context, source);
    if (!builds(program.get(), device)) {
        const std::string log = clText([&](size_t bytes, void* to, size_t* needed) {
            return clGetProgramBuildInfo(program.get(), device, CL_PROGRAM_BUILD_LOG, bytes, to, needed);
        });
        CV_Error(Error::OpenCLApiCallError, format("%s could not compile gpufeat's kernel %s; update its "
                                                   "driver, or report this log:\n",
                                                   clDeviceText(device, CL_DEVICE_NAME).c_str(), name) +
                                                log);
    }
    return program;
}

std::string cacheKeyOf(cl_device_id device, std::string_view source) {
    std::string key = buildOptionsFor(device);
    for (const cl_device_info property : {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
        key += "\n" + clDeviceText(device, property);
    return key += source;
}

ClProgram compileOneKernel(cl_context context, cl_device_id device, const char* name, std::string_view file) {
    // The standard does not promise that this form works.
    ClProgram alone = programOfSource(context, withOneKernel(name, file));
    if (builds(alone.get(), device) &&
        ClOwner<_cl_kernel>(clCreateKernel(alone.get(), name, nullptr), clReleaseKernel))
        return alone;
    return compileProgram(context, device, name, file);
}

ClProgram buildProgram(cl_context context, cl_device_id device, const char* name, std::string_view file) {
    // NVIDIA's compiler spends its time on each kernel's code. Others may spend it on parsing the file.
    const bool isAlone = nvidiaGenerationOf(device) > 0;
    const std::string key = cacheKeyOf(device, isAlone ? withOneKernel(name, file) : file);
    const DiskCache cache = DiskCache::ofUser();
    if (const std::optional<std::string> binary = cache.load(key))
        if (ClProgram program = loadBinary(context, device, *binary))
            return program;
    ClProgram program = (isAlone ? compileOneKernel : compileProgram)(context, device, name, file);
    if (const std::string binary = binaryOf(program.get()); !binary.empty())
        cache.store(key, binary);
    return program;
}

} // namespace cv::gpufeat::impl
