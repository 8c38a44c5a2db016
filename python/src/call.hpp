// What the generated code of each function is made of.
#pragma once

#include "records.hpp"
#include "site.hpp"

namespace cv::gpufeat::python {

struct Argument {
    const char* name = "";
    /// None if it was left out.
    nb::handle value = Py_None;
};

/// One call from Python, with its arguments in the order of its parameters.
class Call {
public:
    static constexpr size_t mostArguments = 16;

    nb::handle self;
    std::array<Argument, mostArguments> arguments;
    Site site;

    template <class Value>
    Value value(size_t position, Value fallback = Value()) const {
        if (!arguments[position].value.is_none())
            fromPython(arguments[position].value, Strictness::lenient, fallback);
        return fallback;
    }

    /// The object on a device to fill, such as a DeviceFeatures: the caller's, or a new one.
    template <class Value>
    nb::object filled(size_t position) const {
        const nb::handle given = arguments[position].value;
        return given.is_none() ? nb::cast(Value()) : nb::borrow(given);
    }

    Mat hostMatrix(size_t position) const {
        return hostCopyOf(arguments[position].value, arguments[position].name);
    }

    std::vector<KeyPoint> keypoints(size_t position) const {
        return keypointsFrom(arguments[position].value);
    }
    std::vector<std::vector<KeyPoint>> keypointLists(size_t position) const;

    /// Lets the array that was given as `like` decide where the results go.
    void follow(size_t position);

    template <class Record>
    nb::object rows(const std::vector<Record>& records) {
        return site.arrayOf(rowsOf(records));
    }
    nb::object rows(const std::vector<std::vector<KeyPoint>>& lists);
    /// The indices, and the distances with one axis.
    nb::object table(const MatchTable& matches);
    /// A tuple of indices and one of distances.
    nb::object tables(const std::vector<std::vector<DMatch>>& lists);
    nb::object neighbours(const std::vector<std::vector<DMatch>>& lists, int k, bool withImages);
};

/// One array, or None.
class Input {
public:
    Input(Call& call, size_t position, Axes axes = Axes::image);
    _InputArray get() const;

private:
    const BorrowedArray* array_ = nullptr;
};

/// A sequence of arrays, a batch in one array, one array, or None.
class InputList {
public:
    InputList(Call& call, size_t position, Axes axes = Axes::image);
    _InputArray get() const { return isOnDevice_ ? _InputArray(gpuMats_) : _InputArray(mats_); }
    /// NumPy copies, with None for an empty one.
    nb::object hostCopies(Call& call) const;

    /// The array that each matrix points into.
    const nb::list& objects() const { return objects_; }

private:
    nb::list objects_;
    std::vector<Mat> mats_;
    std::vector<cuda::GpuMat> gpuMats_;
    bool isOnDevice_ = false;
};

/// cv2 returns None for an empty matrix, and the calls that are named ...Arrays an array without rows.
enum class IfEmpty { none, noRows };

/// A result, which goes into the caller's array if that has the right shape.
class Output {
public:
    /// @param isInput Whether the call reads it too. One on the host that cannot be written to is then
    /// copied.
    Output(Call& call, Argument given, bool isInput = false);
    Output(Call& call, size_t position, bool isInput = false)
        : Output(call, call.arguments[position], isInput) {}
    _InputOutputArray get() { return isOnDevice() ? _InputOutputArray(gpuMat_) : _InputOutputArray(mat_); }
    nb::object result(IfEmpty ifEmpty);

private:
    friend class OutputList;

    bool isOnDevice() const { return given_ ? given_->device != onHost : mat_.empty() && site_.isOnDevice(); }

    Site& site_;
    const char* name_;
    const BorrowedArray* given_ = nullptr;
    Mat mat_;
    cuda::GpuMat gpuMat_;
};

class OutputList {
public:
    OutputList(Call& call, size_t position);
    _OutputArray get();
    nb::object result(IfEmpty ifEmpty);

private:
    Call& call_;
    const char* name_;
    std::vector<Output> outputs_;
    std::vector<Mat> mats_;
    std::vector<cuda::GpuMat> gpuMats_;
};

} // namespace cv::gpufeat::python
