#include "runtime/call.hpp"

#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

Target targetFor(Placement preferred, const Queue* queue, const std::vector<Array>& inputs,
                 std::initializer_list<_OutputArray> outputs) {
    Residence residence = residenceOf(inputs, {});
    for (OutputArray output : outputs) {
        if (residenceOf({}, {}, output) == Residence::cuda)
            residence = Residence::cuda;
        else if (inputs.empty() && output.isUMat() && residence == Residence::host)
            residence = Residence::openCl;
    }
    return chooseTarget(preferred, residence, queue ? *queue : Queue());
}

} // namespace

Call::Call(Placement preferred, const Queue* queue, std::vector<Array> inputs,
           std::initializer_list<_OutputArray> outputs)
    : inputs_(std::move(inputs)), job_(targetFor(preferred, queue, inputs_, outputs)), blocks_(!queue) {}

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
    const size_t bytes = rowBytes * size.height;
    constexpr size_t largestWrittenToHost = 1 << 16;
    uchar* onHost = isSummary && !place && bytes <= largestWrittenToHost ? job_.hostScratch(bytes) : nullptr;
    const DeviceRows scratch{onHost ? onHost : job_.scratch(bytes), 0, rowBytes};
    deliveries_.push_back({output, {size, type, scratch, onHost}, place});
    return scratch;
}

DeviceRows Call::updatedOutput(OutputArray output, Size size, int type) {
    const Array before(output, "the output");
    const bool isNew = before.size() != size || before.type() != type;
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
    // Small results come together, with one wait.
    constexpr size_t largestFetchedWhole = size_t{1} << 20;
    bool hasFetched = false;
    for (auto& [output, result, place] : deliveries_) {
        const size_t bytes = result.onDevice.step * result.size.height;
        if (place) {
            job_.copy(*place, result.onDevice, result.onDevice.step, result.size.height);
        } else if (bytes <= largestFetchedWhole) {
            if (!result.onHost)
                result.onHost = job_.download(result.onDevice.buffer, 0, bytes);
            hasFetched = true;
        }
    }
    if (hasFetched)
        job_.wait();
    for (const Delivery& delivery : deliveries_)
        if (!delivery.place)
            writeElsewhere(job_, delivery.result, delivery.output);
    if (blocks_)
        job_.wait();
}

} // namespace cv::gpufeat::impl
