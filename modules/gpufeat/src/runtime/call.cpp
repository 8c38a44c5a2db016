#include "runtime/call.hpp"

#include "runtime/device_choice.hpp"
#include "runtime/gpumat.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

Target targetFor(Placement placement, const std::vector<Array>& inputs,
                 std::initializer_list<_OutputArray> outputs) {
    Residence residence = residenceOf(inputs, {});
    for (OutputArray output : outputs) {
        if (residenceOf({}, {}, output) == Residence::cuda)
            residence = Residence::cuda;
        else if (inputs.empty() && output.isUMat() && residence == Residence::host)
            residence = Residence::openCl;
    }
    return chooseTarget(placement, residence);
}

void runCallOn(Target target, const std::vector<Array>& inputs, const std::function<void(Call&)>& enqueue) {
    runJob(target, [&](Job& job) {
        Call call(job, inputs);
        enqueue(call);
        call.finish();
        if (!Scope::current().onlyEnqueues)
            job.wait();
    });
}

void runCall(Placement placement, const std::vector<Array>& inputs,
             std::initializer_list<_OutputArray> outputs, const std::function<void(Call&)>& enqueue) {
    runCallOn(targetFor(placement, inputs, outputs), inputs, enqueue);
}

Call::~Call() {
    // The next call would take what they hold for values to keep.
    for (const _OutputArray& output : unzeroed_)
        releaseOutput(output);
}

DeviceRows Call::bindOutput(OutputArray output, Size size, int type, bool isSummary) {
    if (!output.needed())
        return {};
    GPUFEAT_REQUIRE(!output.fixedType() || output.type() == type,
                    "an output's type is fixed as %s; it must be %s", typeToString(output.type()).c_str(),
                    typeToString(type).c_str());
    const std::optional<DeviceRows> place = createOutput(job_, size, type, output);
    if (place) {
        const Array written(output, "the output");
        if (std::none_of(inputs_.begin(), inputs_.end(),
                         [&](const Array& input) { return input.sharesDeviceMemoryWith(written); }))
            return *place;
    }
    const size_t rowBytes = rowBytesOf(size, type);
    const DeviceRows scratch = isSummary && !place
                                   ? DeviceRows{job_.scratchToFetch(rowBytes * size.height), 0, rowBytes}
                                   : job_.scratchRows(rowBytes, size.height);
    deliveries_.push_back({output, {size, type, scratch}, place});
    return scratch;
}

DeviceRows Call::updatedOutput(OutputArray output, Size size, int type) {
    const Array before(output, "the output");
    const bool isNew = before.size() != size || before.type() != type;
    if (isNew && !output.fixedSize())
        unzeroed_.push_back(output);
    const size_t deliveryCount = deliveries_.size();
    const DeviceRows rows = bindOutput(output, size, type, false);
    const bool isInPlace = deliveries_.size() == deliveryCount;
    if (isNew || !isInPlace) {
        const Array start = isNew ? Array(Mat::zeros(size, type), "zeros") : before;
        job_.copy(rows, start.bind(job_), rowBytesOf(size, type), size.height);
    }
    return rows;
}

void Call::finish() {
    // Small results travel together, so the first wait serves them all.
    for (auto& [output, result, place] : deliveries_) {
        if (place)
            job_.copy(*place, result.onDevice, result.onDevice.step, result.size.height);
        else if (result.bytes() <= mostBytesFetchedWhole)
            result = result.fetched(job_);
    }
    for (const Delivery& delivery : deliveries_)
        if (!delivery.place)
            writeElsewhere(job_, delivery.result, delivery.output);
    unzeroed_.clear();
}

} // namespace cv::gpufeat::impl
