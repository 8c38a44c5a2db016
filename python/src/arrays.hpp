// Other libraries' arrays as matrices, through DLPack, and matrices as theirs.
#pragma once

#include "common.hpp"

#include <nanobind/ndarray.h>

namespace cv::gpufeat::python {

/// Which axes a parameter's arrays can have.
enum class Axes {
    image,        ///< Rows, columns and up to four channels.
    rows,         ///< The same, but one axis alone is refused: cv2 4 takes it for a column, and 5 for a row.
    manyChannels, ///< The same with more channels.
    table,        ///< As for an image, with points or indices. Integers of any width are taken.
    volume,       ///< Or slices, rows, columns and two parts.
};

inline constexpr int onHost = -1;

/// An array's elements where they are. It keeps them alive.
struct BorrowedArray {
    nb::object array;
    /// The gpufeat._libraries.Library that made it.
    nb::handle library;
    nb::ndarray<nb::ro> memory;
    /// A CUDA device's number, or onHost.
    int device = onHost;
    Mat mat;
    cuda::GpuMat gpuMat;
    bool isOutput = false;

    Size size() const { return device == onHost ? Size(mat.cols, mat.rows) : gpuMat.size(); }
};

/// None for an object that is no array.
nb::handle libraryOf(nb::handle object);
inline bool isArray(nb::handle object) { return !libraryOf(object).is_none(); }

/// An array with gaps between its pixels is copied by its own library.
BorrowedArray borrowInput(nb::handle array, const char* name, Axes axes);
/// Refuses an array that cannot be filled in place.
BorrowedArray borrowOutput(nb::handle array, const char* name);
bool canFill(nb::handle array);
/// Only says where an array is, whatever its shape and type.
BorrowedArray borrowPlace(nb::handle array, const char* name);
/// For a few numbers that the library reads on the host. Nested lists will do, too.
Mat hostCopyOf(nb::handle array, const char* name);

inline cuda::GpuMat gpuMatWithoutRows(int cols, int type) {
    return {0, cols, type, static_cast<void*>(nullptr)};
}

/// The name of a depth in NumPy, PyTorch and CuPy.
const char* elementNameOf(int depth);
/// The shape that cv2 gives a matrix.
nb::tuple shapeOf(Size size, int type);
nb::object toNumpy(const Mat& matrix);
/// An object with `__dlpack__` for dense memory on a CUDA device, which `owner` keeps alive.
nb::object toDlpack(const cuda::GpuMat& matrix, int device, nb::handle owner);

/// The CUDA stream at an address, given as Python's int.
Queue streamAt(nb::handle address);

} // namespace cv::gpufeat::python
