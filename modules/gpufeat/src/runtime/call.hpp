#pragma once

#include "runtime/array.hpp"
#include "runtime/placement.hpp"

#include <opencv2/gpufeat/scope.hpp>

namespace cv::gpufeat::impl {

/// The outputs of one public call, in any containers. See runCall().
class Call {
public:
    /// @param inputs All that the kernels read.
    Call(Job& job, const std::vector<Array>& inputs) : inputs_(inputs), job_(job) {}
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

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

    /// Fills the outputs. It waits if one of them is not on the device.
    void finish();

private:
    struct Delivery {
        _OutputArray output;
        Result result;
        std::optional<DeviceRows> place;
    };

    DeviceRows bindOutput(OutputArray output, Size size, int type, bool isSummary);

    const std::vector<Array>& inputs_;
    Job& job_;
    std::vector<Delivery> deliveries_;
    std::vector<_OutputArray> unzeroed_; // new outputs of updatedOutput(), until finish() fills them
};

/// Runs one public call from arrays to arrays. It chooses the device and the queue, lets `enqueue` bind the
/// inputs, ask for the outputs and launch, and then fills the outputs. It waits for the device, except within
/// an EnqueueScope. If memory runs out, `enqueue` runs once more.
/// @param placement The object's setting; {} for a free function.
/// @param inputs All that the kernels read, the main image first.
/// @param outputs For their say in the choice of device.
void runCall(Placement placement, const std::vector<Array>& inputs,
             std::initializer_list<_OutputArray> outputs, const std::function<void(Call&)>& enqueue);

/// The two halves of runCall(), for a call whose device may be that of earlier results.
Target targetFor(Placement placement, const std::vector<Array>& inputs,
                 std::initializer_list<_OutputArray> outputs);
void runCallOn(Target target, const std::vector<Array>& inputs, const std::function<void(Call&)>& enqueue);

} // namespace cv::gpufeat::impl
