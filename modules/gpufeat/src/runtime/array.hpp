#pragma once

#include "runtime/job.hpp"

#include <variant>

namespace cv::gpufeat::impl {

/// In rising order of their say in the choice of device.
enum class Residence { host, openCl, cuda };

/// Pixels on each side of a view.
struct Margins {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    bool operator==(const Margins& other) const {
        return left == other.left && top == other.top && right == other.right && bottom == other.bottom;
    }
};

/// A two-dimensional input in any container. It holds a reference, so an output may replace the original.
class Array { // NOLINT(bugprone-exception-escape): OpenCV does not mark its matrices' moves noexcept
public:
    Array() = default;
    /// @param name What the caller knows the argument as, for messages.
    Array(InputArray array, const char* name);
    /// For one operation's result that another takes, on the same queue. It cannot be read on the host.
    Array(DeviceRows rows, Size size, int type) : inScratch_({rows, size, type}) {}
    /// The elements of a vector of matrices, or a single matrix, or nothing for noArray().
    static std::vector<Array> listOf(InputArrayOfArrays arrays, const char* name);

    Size size() const;
    int type() const;
    bool empty() const { return size().empty(); }
    Residence residence() const;

    /// Whether writing to `output` on a device could change this array or its parent.
    bool sharesDeviceMemoryWith(const Array& output) const;

    /// How much of its parent surrounds a view, up to `reach` pixels.
    Margins parentMargins(int reach) const;
    Array widened(Margins margins) const;

    /// The elements on the job's device, copied there unless they are there already. Null if it is empty.
    DeviceRows bind(Job& job) const;
    /// The elements on the host, copied there unless they are there already.
    Mat toHost() const;
    /// The same numbers as CV_32F. Any other depth is converted on the host.
    Array asFloats() const;
    /// The matrix, if it is of that container; otherwise an empty one.
    template <class Container>
    Container heldAs() const {
        const Container* matrix = std::get_if<Container>(&matrix_);
        return matrix ? *matrix : Container();
    }

private:
    struct InScratch {
        DeviceRows rows;
        Size size;
        int type;
    };

    std::variant<Mat, UMat, cuda::GpuMat> matrix_;
    std::optional<InScratch> inScratch_;
};

/// Where a call's data is: on CUDA if any of it is a GpuMat, otherwise with its first input.
Residence residenceOf(const std::vector<Array>& inputs, const std::vector<Array>& masks,
                      OutputArray output = noArray());

/// Resizes a vector of Mat, UMat or GpuMat and returns its elements; for noArray(), as many of that.
std::vector<_OutputArray> resizeOutputList(OutputArrayOfArrays outputs, size_t count, const char* name);

inline size_t rowBytesOf(Size size, int type) { return size_t{1} * size.width * CV_ELEM_SIZE(type); }

/// A matrix on the job's device, and its copy on the host if that has been asked for.
struct Result {
    Size size;
    int type = 0;
    DeviceRows onDevice;
    Fetched<uchar> onHost = {};

    size_t bytes() const { return onDevice.step * size.height; }
    /// The same result, on its way to the host.
    Result fetched(Job& job) const;
    /// Waits for the copy on the host.
    Mat header() const { return {size, type, const_cast<uchar*>(onHost.get()), onDevice.step}; }
};

/// Results up to this size come to the host in one piece, and larger ones in bands.
constexpr size_t mostBytesFetchedWhole = size_t{1} << 20;

/// Fills a Mat, converted to `type`. It waits.
void convertToMat(Job& job, const Result& result, int type, OutputArray output);

/// Fills an output that is not on the job's device. It waits.
void writeElsewhere(Job& job, const Result& result, OutputArray output);

/// Mat::copyTo for any container, or for noArray().
void copyToOutput(const Mat& from, OutputArray output);

/// Gives an output that size and type, and says where its elements are if they are on the job's device.
std::optional<DeviceRows> createOutput(Job& job, Size size, int type, OutputArray output);

/// Fills an output of any kind. A copy on the device is only enqueued.
void writeOutput(Job& job, const Result& result, OutputArray output);

} // namespace cv::gpufeat::impl
