#include "runtime/array.hpp"

#include "runtime/gpumat.hpp"
#include "runtime/pinned_access.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

template <class Container>
Container& objectOf(InputArray array) {
    return *static_cast<Container*>(array.getObj());
}

bool isGpuMatVector(InputArray array) { return array.kind() == _InputArray::STD_VECTOR_CUDA_GPU_MAT; }

template <class Matrix>
std::vector<Array> arraysOf(const std::vector<Matrix>& matrices, const char* name) {
    std::vector<Array> arrays;
    arrays.reserve(matrices.size());
    for (const Matrix& matrix : matrices)
        arrays.emplace_back(matrix, name);
    return arrays;
}

template <class Matrix>
std::vector<_OutputArray> resized(std::vector<Matrix>& matrices, size_t count) {
    matrices.resize(count);
    return {matrices.begin(), matrices.end()};
}

/// Without its flag, a UMat with padded rows would seem to be a view of them. A GpuMat has no such flag.
template <class Matrix>
bool mayHaveParent(const Matrix& matrix) {
    return matrix.isSubmatrix();
}
bool mayHaveParent(const cuda::GpuMat& /*matrix*/) { return true; }

Mat onHost(const Mat& matrix) { return matrix; }

Mat onHost(const UMat& matrix) { return matrix.getMat(ACCESS_READ); }

Mat onHost(const cuda::GpuMat& matrix) { return downloadGpuMat(matrix); }

} // namespace

Array::Array(InputArray array, const char* name) {
    if (array.isGpuMat()) {
        matrix_ = objectOf<cuda::GpuMat>(array);
        return;
    }
    GPUFEAT_REQUIRE(!array.isMatVector() && !array.isUMatVector() && !isGpuMatVector(array),
                    "%s is a vector of matrices; this call takes one Mat, UMat or GpuMat", name);
    GPUFEAT_REQUIRE(array.dims() <= 2, "%s has %d dimensions; it must have 2", name, array.dims());
    if (array.isUMat())
        matrix_ = objectOf<UMat>(array);
    else
        matrix_ = array.getMat();
}

std::vector<Array> Array::listOf(InputArrayOfArrays arrays, const char* name) {
    if (arrays.kind() == _InputArray::NONE)
        return {};
    if (isGpuMatVector(arrays))
        return arraysOf(objectOf<std::vector<cuda::GpuMat>>(arrays), name);
    if (arrays.isUMatVector())
        return arraysOf(objectOf<std::vector<UMat>>(arrays), name);
    if (!arrays.isMatVector() && arrays.kind() != _InputArray::STD_ARRAY_MAT &&
        arrays.kind() != _InputArray::STD_VECTOR_VECTOR)
        return {Array(arrays, name)};
    std::vector<Mat> matrices;
    arrays.getMatVector(matrices);
    return arraysOf(matrices, name);
}

Size Array::size() const {
    if (inScratch_)
        return inScratch_->size;
    return std::visit([](const auto& matrix) { return Size(matrix.cols, matrix.rows); }, matrix_);
}

int Array::type() const {
    if (inScratch_)
        return inScratch_->type;
    return std::visit([](const auto& matrix) { return matrix.type(); }, matrix_);
}

Residence Array::residence() const {
    if (empty() || std::holds_alternative<Mat>(matrix_))
        return Residence::host;
    // Where OpenCV has no OpenCL device, a UMat is host memory.
    if (const auto* matrix = std::get_if<UMat>(&matrix_))
        return matrix->u->handle ? Residence::openCl : Residence::host;
    return Residence::cuda;
}

bool Array::sharesDeviceMemoryWith(const Array& output) const {
    if (residence() != output.residence() || residence() == Residence::host)
        return false;
    if (residence() == Residence::openCl)
        return std::get<UMat>(matrix_).u->handle == std::get<UMat>(output.matrix_).u->handle;
    const auto& read = std::get<cuda::GpuMat>(matrix_);
    const auto& written = std::get<cuda::GpuMat>(output.matrix_);
    return read.datastart < written.dataend && written.data < read.dataend;
}

Margins Array::parentMargins(int reach) const {
    if (reach == 0 || empty() ||
        !std::visit([](const auto& matrix) { return mayHaveParent(matrix); }, matrix_))
        return {};
    Size whole;
    Point corner;
    std::visit([&](const auto& matrix) { matrix.locateROI(whole, corner); }, matrix_);
    return {std::min(corner.x, reach), std::min(corner.y, reach),
            std::min(whole.width - corner.x - size().width, reach),
            std::min(whole.height - corner.y - size().height, reach)};
}

Array Array::widened(Margins margins) const {
    Array wider = *this;
    if (!(margins == Margins()))
        std::visit(
            [&](auto& view) { view.adjustROI(margins.top, margins.bottom, margins.left, margins.right); },
            wider.matrix_);
    return wider;
}

DeviceRows Array::bind(Job& job) const {
    if (empty())
        return {};
    if (inScratch_)
        return inScratch_->rows;
    return std::visit(
        [&](const auto& matrix) {
            if (const std::optional<DeviceRows> rows = job.device().locate(matrix, ACCESS_READ))
                return *rows;
            const DeviceRows rows = job.scratchRows(matrix.cols * matrix.elemSize(), matrix.rows);
            job.upload(rows, onHost(matrix));
            return rows;
        },
        matrix_);
}

Mat Array::toHost() const {
    CV_Assert(!inScratch_);
    return std::visit([](const auto& matrix) { return onHost(matrix); }, matrix_);
}

Array Array::asFloats() const {
    if (empty() || CV_MAT_DEPTH(type()) == CV_32F)
        return *this;
    Array floats;
    toHost().convertTo(std::get<Mat>(floats.matrix_), CV_32F);
    return floats;
}

Residence residenceOf(const std::vector<Array>& inputs, const std::vector<Array>& masks, OutputArray output) {
    const auto isOnCuda = [](const Array& array) { return array.residence() == Residence::cuda; };
    if (output.isGpuMat() || isGpuMatVector(output) || std::any_of(inputs.begin(), inputs.end(), isOnCuda) ||
        std::any_of(masks.begin(), masks.end(), isOnCuda))
        return Residence::cuda;
    const auto first =
        std::find_if(inputs.begin(), inputs.end(), [](const Array& in) { return !in.empty(); });
    return first == inputs.end() ? Residence::host : first->residence();
}

std::vector<_OutputArray> resizeOutputList(OutputArrayOfArrays outputs, size_t count, const char* name) {
    if (!outputs.needed())
        return std::vector<_OutputArray>(count);
    if (outputs.isMatVector())
        return resized(objectOf<std::vector<Mat>>(outputs), count);
    if (outputs.isUMatVector())
        return resized(objectOf<std::vector<UMat>>(outputs), count);
    GPUFEAT_REQUIRE(isGpuMatVector(outputs), "%s is not a list; it must be a vector of Mat, UMat or GpuMat",
                    name);
    return resized(objectOf<std::vector<cuda::GpuMat>>(outputs), count);
}

Result Result::fetched(Job& job) const {
    if (onHost || size.empty())
        return *this;
    return {size, type, onDevice, job.fetch(onDevice.buffer, onDevice.offset, bytes())};
}

void convertToMat(Job& job, const Result& result, int type, OutputArray output) {
    output.create(result.size, type);
    if (result.size.empty())
        return;
    const Mat to = output.getMat();
    const size_t step = result.onDevice.step;
    const auto convert = [&](const uchar* from, const Range& rows) {
        Mat(rows.size(), result.size.width, result.type, const_cast<uchar*>(from), step)
            .convertTo(to.rowRange(rows), type);
    };
    if (!result.onHost)
        return job.fetchInBands(result.onDevice, result.size.height, convert);
    const uchar* fetched = result.onHost.get();
    drainPinned(fetched, result.size.height, step,
                [&](const Range& rows) { convert(fetched + rows.start * step, rows); });
}

void copyToOutput(const Mat& from, OutputArray output) {
    if (output.isGpuMat())
        uploadGpuMat(from, output);
    else if (output.isUMat() && !from.empty() && output.size() == from.size() && output.type() == from.type())
        // The output may be a view. One channel keeps OpenCV from misplacing a view that starts within an
        // element, and a continuous source keeps Mesa 26.1 from overwriting the pixels beside the view.
        (from.isContinuous() ? from : from.clone()).reshape(1).copyTo(output.getUMatRef().reshape(1));
    else if (output.needed())
        from.copyTo(output);
}

void writeElsewhere(Job& job, const Result& result, OutputArray output) {
    if (output.isMat())
        convertToMat(job, result, result.type, output);
    else // The other containers copy in one piece, so bands would only add a copy on the way.
        copyToOutput(result.fetched(job).header(), output);
}

std::optional<DeviceRows> createOutput(Job& job, Size size, int type, OutputArray output) {
    if (output.isGpuMat())
        createGpuMat(job.device(), size, type, output);
    else
        job.device().create(output, size, type);
    return job.device().locate(output, ACCESS_WRITE);
}

void writeOutput(Job& job, const Result& result, OutputArray output) {
    if (!output.needed())
        return;
    if (result.size.empty()) {
        // A matcher checks the type of descriptors even when there are none.
        releaseOutput(output);
        if (output.isGpuMat()) { // whose create() ignores an empty size
            output.getGpuMatRef().flags = Mat::MAGIC_VAL + result.type;
            output.getGpuMatRef().cols = result.size.width;
        } else if (result.size.width > 0) {
            output.create(result.size, result.type);
        }
        return;
    }
    if (const std::optional<DeviceRows> rows = createOutput(job, result.size, result.type, output))
        job.copy(*rows, result.onDevice, rowBytesOf(result.size, result.type), result.size.height);
    else
        writeElsewhere(job, result, output);
}

} // namespace cv::gpufeat::impl
