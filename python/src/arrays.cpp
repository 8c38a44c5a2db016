#include "arrays.hpp"

#include <optional>

namespace cv::gpufeat::python {
namespace {

using Code = nb::dlpack::dtype_code;
using Tensor = nb::ndarray<nb::ro>;

struct Element {
    const char* name;
    Code code;
    uint8_t bits;

    nb::dlpack::dtype dtype() const { return {static_cast<uint8_t>(code), bits, 1}; }
};

// In the order of OpenCV's depths.
constexpr Element elements[] = {{"uint8", Code::UInt, 8},     {"int8", Code::Int, 8},
                                {"uint16", Code::UInt, 16},   {"int16", Code::Int, 16},
                                {"int32", Code::Int, 32},     {"float32", Code::Float, 32},
                                {"float64", Code::Float, 64}, {"float16", Code::Float, 16}};
constexpr size_t mostImageChannels = 4;

int depthOf(const Tensor& tensor) {
    if (tensor.dtype() == nb::dtype<bool>())
        return CV_8U;
    const auto* found = std::find_if(std::begin(elements), std::end(elements),
                                     [&](const Element& known) { return known.dtype() == tensor.dtype(); });
    return found == std::end(elements) ? -1 : static_cast<int>(found - elements);
}

[[noreturn]] void refuseElements(nb::handle array, const char* name) {
    const std::string type = textOf(nb::getattr(array, "dtype", nb::str("an unknown type")));
    const char* remedy =
        type.find("complex") == std::string::npos
            ? "convert it to uint8, int8, uint16, int16, int32, float16, float32 or float64"
            : "give the real and the imaginary part as two channels, as torch.view_as_real(a) "
              "or a[..., None].view(a.real.dtype) does";
    CV_Error(Error::StsBadArg, format("%s has elements of %s; %s", name, type.c_str(), remedy));
}

[[noreturn]] void refuseShape(nb::handle array, const char* name, const char* remedy) {
    const std::string shape = textOf(nb::tuple(nb::getattr(array, "shape", nb::tuple())));
    CV_Error(Error::StsBadArg, format("%s has the shape %s; %s", name, shape.c_str(), remedy));
}

int deviceOf(const Tensor& tensor, const char* name) {
    const int kind = tensor.device_type();
    if (kind == nb::device::cpu::value || kind == nb::device::cuda_host::value)
        return onHost;
    GPUFEAT_REQUIRE(kind == nb::device::cuda::value || kind == nb::device::cuda_managed::value,
                    "%s is on a device of DLPack's type %d; move it to the host or to a CUDA device", name,
                    kind);
    return tensor.device_id();
}

/// The axes that count: slices if it is a volume, rows, columns and channels. Steps are in elements.
struct Layout {
    std::array<int, 4> sizes{1, 1, 1, 1};
    std::array<int64_t, 4> steps{};
    bool isVolume = false;

    /// A matrix can have gaps between its rows only.
    bool isMatrix() const {
        int64_t dense = 1;
        for (int axis = 3; axis >= 0; --axis) {
            const bool mayHaveGaps = axis == 1 && !isVolume;
            if (sizes[axis] > 1 && (mayHaveGaps ? steps[axis] < dense : steps[axis] != dense))
                return false;
            dense *= sizes[axis];
        }
        return true;
    }
};

Layout layoutOf(const BorrowedArray& source, const char* name, Axes axes) {
    const Tensor& tensor = source.memory;
    const size_t mostChannels = axes == Axes::manyChannels ? CV_CN_MAX : mostImageChannels;
    const size_t last = tensor.ndim() > 0 ? tensor.shape(tensor.ndim() - 1) : 0;
    const size_t wantedAxes = last <= mostImageChannels ? 3 : 2;
    Layout layout;
    // A real volume has no axis for the two parts of a complex number.
    layout.isVolume =
        axes == Axes::volume && (tensor.ndim() == 4 || (tensor.ndim() == 3 && last > mostImageChannels));
    // Networks keep a grey image as (1, rows, columns), and one image as a batch of one.
    size_t first = 0;
    while (!layout.isVolume && tensor.ndim() - first > wantedAxes && tensor.shape(first) == 1)
        ++first;
    const size_t count = tensor.ndim() - first;

    if (count == 1 && axes == Axes::rows && last > 0)
        refuseShape(source.array, name, "it must have a row for each descriptor. For one, use a[None]");
    if (count == 3 && !layout.isVolume && last > mostImageChannels &&
        tensor.shape(first) <= mostImageChannels)
        refuseShape(source.array, name,
                    "the channels must be last, in the order BGR. For an RGB tensor use "
                    "a.permute(1, 2, 0).flip(2), and for a batch list(a)");
    if (count == 0 || count > (layout.isVolume ? 4 : 3) ||
        (count == (layout.isVolume ? 4 : 3) && last > mostChannels))
        refuseShape(source.array, name,
                    "it must be (rows, columns) or (rows, columns, 1 to 4 channels). A batch needs a call "
                    "that takes a list, and list(a)");
    if (layout.isVolume && source.device != onHost)
        refuseShape(source.array, name,
                    "on a GPU, stack the slices as rows with a.reshape(-1, *a.shape[2:]), and give depth");
    for (size_t axis = 0; axis < count; ++axis) {
        if (tensor.shape(first + axis) > INT_MAX)
            refuseShape(source.array, name, "no axis can have 2^31 elements");
        layout.sizes[axis + !layout.isVolume] = static_cast<int>(tensor.shape(first + axis));
        layout.steps[axis + !layout.isVolume] = tensor.stride(first + axis);
    }
    return layout;
}

/// Nothing if the library cannot show the array as a matrix without a copy.
std::optional<BorrowedArray> borrow(nb::handle array, nb::handle library, const char* name, Axes axes) {
    BorrowedArray source;
    source.array = nb::borrow(array);
    source.library = library;
    if (!nb::try_cast(library.attr("export")(array, name), source.memory, false))
        return {};
    int depth = depthOf(source.memory);
    const auto code = static_cast<Code>(source.memory.dtype().code);
    if (depth < 0 && axes == Axes::table && (code == Code::Int || code == Code::UInt)) {
        source.array = library.attr("as_doubles")(array);
        if (!nb::try_cast(library.attr("export")(source.array, name), source.memory, false))
            return {};
        depth = depthOf(source.memory);
    }
    if (depth < 0)
        refuseElements(array, name);
    source.device = deviceOf(source.memory, name);
    const Layout layout = layoutOf(source, name, axes);
    const auto [slices, rows, cols, channels] = layout.sizes;
    const int type = CV_MAKETYPE(depth, std::max(channels, 1));
    if (source.memory.size() == 0) {
        // A matcher checks the type and the length of descriptors even when there are none.
        source.mat = Mat(0, cols, type);
        source.gpuMat = gpuMatWithoutRows(cols, type);
        return source;
    }
    void* data = const_cast<void*>(source.memory.data());
    if (!layout.isMatrix() || reinterpret_cast<uintptr_t>(data) % source.memory.itemsize() != 0)
        return {};
    const size_t step = rows > 1 ? layout.steps[1] * source.memory.itemsize() : size_t{Mat::AUTO_STEP};
    if (layout.isVolume)
        source.mat = Mat(3, layout.sizes.data(), type, data);
    else if (source.device == onHost)
        source.mat = Mat(rows, cols, type, data, step);
    else
        source.gpuMat = cuda::GpuMat(rows, cols, type, data, step);
    return source;
}

template <class Framework>
nb::object exported(void* data, Size size, int type, size_t step, int device, nb::handle owner) {
    const int channels = CV_MAT_CN(type);
    const size_t shape[] = {size_t(size.height), size_t(size.width), size_t(channels)};
    const int64_t steps[] = {static_cast<int64_t>(step / CV_ELEM_SIZE1(type)), channels, 1};
    const int kind = device == onHost ? int{nb::device::cpu::value} : int{nb::device::cuda::value};
    return nb::ndarray<Framework>(data, channels > 1 ? 3 : 2, shape, owner, steps,
                                  elements[CV_MAT_DEPTH(type)].dtype(), kind, std::max(device, 0))
        .cast(nb::rv_policy::reference);
}

} // namespace

nb::handle libraryOf(nb::handle object) {
    static Imported known("gpufeat._libraries", "LIBRARIES");
    // The table keeps its values alive.
    return nb::object(known()[object.type()]);
}

BorrowedArray borrowInput(nb::handle array, const char* name, Axes axes) {
    const nb::handle library = libraryOf(array);
    GPUFEAT_REQUIRE(!library.is_none(), "%s holds a %s; it must hold arrays", name,
                    nb::inst_name(array).c_str());
    std::optional<BorrowedArray> source = borrow(array, library, name, axes);
    if (!source)
        source = borrow(library.attr("compact")(array, name), library, name, axes);
    if (!source)
        refuseElements(array, name);
    return std::move(*source);
}

bool canFill(nb::handle array) {
    const nb::handle library = libraryOf(array);
    return !library.is_none() && nb::cast<bool>(library.attr("can_fill")(array));
}

BorrowedArray borrowOutput(nb::handle array, const char* name) {
    const nb::handle library = libraryOf(array);
    GPUFEAT_REQUIRE(canFill(array),
                    "%s is an output, but this %s cannot be written to; pass None, and use the result", name,
                    nb::inst_name(array).c_str());
    std::optional<BorrowedArray> target = borrow(array, library, name, Axes::manyChannels);
    GPUFEAT_REQUIRE(target, "%s is an output whose rows are not contiguous; pass None, and use the result",
                    name);
    target->isOutput = true;
    return std::move(*target);
}

BorrowedArray borrowPlace(nb::handle array, const char* name) {
    BorrowedArray place;
    place.library = libraryOf(array);
    if (!nb::try_cast(place.library.attr("export")(array, name), place.memory, false))
        return borrowInput(array, name, Axes::manyChannels);
    place.device = deviceOf(place.memory, name);
    return place;
}

Mat hostCopyOf(nb::handle array, const char* name) {
    static Imported toHost("gpufeat._libraries", "to_host");
    return array.is_none() ? Mat() : borrowInput(toHost()(array, name), name, Axes::image).mat.clone();
}

const char* elementNameOf(int depth) { return elements[depth].name; }

nb::tuple shapeOf(Size size, int type) {
    return CV_MAT_CN(type) > 1 ? nb::make_tuple(size.height, size.width, CV_MAT_CN(type))
                               : nb::make_tuple(size.height, size.width);
}

nb::object toNumpy(const Mat& matrix) {
    if (matrix.empty())
        return nb::module_::import_("numpy").attr("empty")(shapeOf({matrix.cols, matrix.rows}, matrix.type()),
                                                           elementNameOf(matrix.depth()));
    const nb::capsule owner(new Mat(matrix), [](void* held) noexcept { delete static_cast<Mat*>(held); });
    return exported<nb::numpy>(matrix.data, matrix.size(), matrix.type(), matrix.step, onHost, owner);
}

nb::object toDlpack(const cuda::GpuMat& matrix, int device, nb::handle owner) {
    return exported<nb::array_api>(matrix.data, matrix.size(), matrix.type(), matrix.step, device, owner);
}

Queue streamAt(nb::handle address) { return static_cast<CUstream_st*>(PyLong_AsVoidPtr(address.ptr())); }

} // namespace cv::gpufeat::python
