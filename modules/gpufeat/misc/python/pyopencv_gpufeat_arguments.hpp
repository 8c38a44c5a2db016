// Compiled into cv2, possibly as C++11. The generated code of this module alone uses namespace cv::gpufeat,
// so it finds these conversions before OpenCV's template.

#ifdef HAVE_OPENCV_GPUFEAT

namespace cv {
namespace gpufeat {

/// OpenCV would take a number for an output array, and so shift the arguments of a later overload.
template <class Matrix>
static bool convertMatrix(PyObject* object, Matrix& matrix, const ArgInfo& info) {
    if (object && info.outputarg &&
        (PyLong_Check(object) || PyFloat_Check(object) || PyArray_CheckScalar(object)))
        return failmsg("Argument '%s' is an output; it must be an array or None, not a number", info.name);
    return ::pyopencv_to_safe<Matrix>(object, matrix, info);
}

static bool pyopencv_to_safe(PyObject* object, Mat& matrix, const ArgInfo& info) {
    return convertMatrix(object, matrix, info);
}

static bool pyopencv_to_safe(PyObject* object, UMat& matrix, const ArgInfo& info) {
    return convertMatrix(object, matrix, info);
}

/// OpenCV would take one image for a list of its rows.
template <class Matrix>
static bool convertList(PyObject* object, std::vector<Matrix>& matrices, const ArgInfo& info) {
    if (!object || !PyArray_Check(object) || info.nd_mat)
        return ::pyopencv_to_safe<std::vector<Matrix>>(object, matrices, info);
    PyArrayObject* array = reinterpret_cast<PyArrayObject*>(object);
    const bool isBatch = PyArray_NDIM(array) > 3 || (PyArray_NDIM(array) == 3 && PyArray_DIM(array, 2) > 4);
    if (isBatch)
        return ::pyopencv_to_safe<std::vector<Matrix>>(object, matrices, info);
    matrices.resize(1);
    return ::pyopencv_to_safe<Matrix>(object, matrices[0], info);
}

static bool pyopencv_to_safe(PyObject* object, std::vector<Mat>& matrices, const ArgInfo& info) {
    return convertList(object, matrices, info);
}

static bool pyopencv_to_safe(PyObject* object, std::vector<UMat>& matrices, const ArgInfo& info) {
    return convertList(object, matrices, info);
}

/// OpenCV would take any number for True, such as cv::cuda's count of channels.
static bool pyopencv_to_safe(PyObject* object, bool& flag, const ArgInfo& info) {
    if (object && PyLong_Check(object) && (PyLong_AsLong(object) & ~1L) != 0)
        return failmsg("Argument '%s' must be True or False", info.name);
    return ::pyopencv_to_safe<bool>(object, flag, info);
}

} // namespace gpufeat
} // namespace cv

#endif
