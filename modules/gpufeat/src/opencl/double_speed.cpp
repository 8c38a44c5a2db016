#include "opencl/double_speed.hpp"

#include "opencl/programs.hpp"

#include <algorithm>

namespace cv::gpufeat::impl {

DeviceModel modelOf(cl_device_id device) {
    constexpr cl_device_info minorCapability = 0x4001;
    const int generation = nvidiaGenerationOf(device);
    return {clDeviceText(device, CL_DEVICE_NAME),
            clProperty<cl_device_fp_config>(clGetDeviceInfo, device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
            (clProperty<cl_device_type>(clGetDeviceInfo, device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
            generation == 0 ? 0
                            : 10 * generation + clProperty<cl_int>(clGetDeviceInfo, device, minorCapability)};
}

int slownessOfDoublesOn(const DeviceModel& model) {
    if (!model.hasDoubles)
        return 0;
    if (model.isProcessor)
        return 2;
    if (model.nvidiaArchitecture != 0) {
        constexpr int forComputing[] = {60, 70, 80, 90, 100};
        if (std::count(std::begin(forComputing), std::end(forComputing), model.nvidiaArchitecture) != 0)
            return 2;
        return model.nvidiaArchitecture < 80 ? 32 : 64;
    }
    // AMD's own driver names a GPU by its instruction set.
    constexpr std::pair<const char*, int> fastModels[] = {{"gfx906", 4},
                                                          {"gfx908", 2},
                                                          {"gfx90a", 2},
                                                          {"gfx94", 2},
                                                          {"gfx95", 2},
                                                          {"Instinct", 2},
                                                          {"Data Center GPU Max", 2},
                                                          {"HD Graphics", 4},
                                                          {"Iris(R) Plus", 4},
                                                          {"Iris(R) Pro", 4}};
    for (const auto& [part, slowness] : fastModels)
        if (model.name.find(part) != std::string::npos)
            return slowness;
    // Other GPUs have 16 to 64. To avoid fast doubles by mistake costs much less than to use slow ones.
    return 32;
}

} // namespace cv::gpufeat::impl
