#pragma once

#include "runtime/array.hpp"
#include "runtime/placement.hpp"

namespace cv::gpufeat::impl {

/// One public call from arrays to arrays, in any containers: check the arguments, open a call, bind the
/// inputs, ask for the outputs, launch, and finish.
class CV_EXPORTS Call {
public:
    /// @param preferred The object's setting, or BACKEND_AUTO.
    /// @param queue Null for a blocking call.
    /// @param inputs All that the kernels read, the main image first.
    /// @param outputs For their say in the choice of device.
    Call(Placement preferred, const Queue* queue, std::vector<Array> inputs,
         std::initializer_list<_OutputArray> outputs);
    /// An enqueue-only call with no inputs.
    explicit Call(Target target) : job_(target), blocks_(false) {}

    Job& job() { return job_; }

    /// Creates `output` and says where kernels write it: in place if it is on the device and is not also an
    /// input, otherwise in scratch memory that finish() copies from. For noArray() the buffer is null.
    DeviceRows output(OutputArray output, Size size, int type) {
        return bindOutput(output, size, type, false);
    }
    /// The same for kernels that leave some elements alone. Those keep their values, or are 0 in a new
    /// output.
    DeviceRows updatedOutput(OutputArray output, Size size, int type);
    /// The same for a few numbers that kernels store once and never read. If they are for the host, they may
    /// be written straight there, which saves a download.
    DeviceRows summary(OutputArray output, Size size, int type) {
        return bindOutput(output, size, type, true);
    }

    /// Fills the outputs. It waits if the call is a blocking one, or if an output is not on the device.
    void finish();

private:
    struct Delivery {
        _OutputArray output;
        Result result;
        std::optional<DeviceRows> place;
    };

    DeviceRows bindOutput(OutputArray output, Size size, int type, bool isSummary);

    std::vector<Array> inputs_;
    Job job_;
    bool blocks_;
    std::vector<Delivery> deliveries_;
};

} // namespace cv::gpufeat::impl
