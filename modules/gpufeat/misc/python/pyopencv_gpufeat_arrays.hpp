// Compiled into cv2, possibly as C++11: the native functions behind package/gpufeat.

#ifdef HAVE_OPENCV_GPUFEAT

#include "opencv2/gpufeat/cuda_scope.hpp"

/// Makes a GpuMat and its copies, such as those in a matcher's collection, keep a Python object alive.
class GpuMatOwner : public cuda::GpuMat::Allocator {
public:
    static void attach(cuda::GpuMat& header, PyObject* owner) {
        // Never destroyed, since matrices may be at process exit.
        static GpuMatOwner* const instance = new GpuMatOwner;
        Py_INCREF(owner);
        header.refcount = &(new Hold{1, owner})->refcount;
        header.allocator = instance;
    }

    /// Declining makes the GpuMat turn to the default allocator.
    bool allocate(cuda::GpuMat*, int, int, size_t) CV_OVERRIDE { return false; }

    void free(cuda::GpuMat* header) CV_OVERRIDE {
        const std::unique_ptr<Hold> hold(reinterpret_cast<Hold*>(header->refcount));
        if (Py_IsInitialized()) {
            const PyEnsureGIL gil;
            Py_DECREF(hold->owner);
        }
    }

private:
    struct Hold {
        int refcount;
        PyObject* owner;
    };
};

static PyObject* pyGpufeatHeader(PyObject*, PyObject* args) {
    PyObject* owner = nullptr;
    unsigned long long address = 0, step = 0;
    int rows = 0, cols = 0, type = 0;
    if (!PyArg_ParseTuple(args, "OKiiiK", &owner, &address, &rows, &cols, &type, &step))
        return nullptr;
    cuda::GpuMat header(rows, cols, type, reinterpret_cast<void*>(address), step);
    GpuMatOwner::attach(header, owner);
    return pyopencv_from(header);
}

static PyObject* pyGpufeatCallInScope(PyObject*, PyObject* args) {
    unsigned long long stream = 0;
    PyObject *allocate = nullptr, *function = nullptr, *positional = nullptr, *named = nullptr;
    if (!PyArg_ParseTuple(args, "KOOO!O!", &stream, &allocate, &function, &PyTuple_Type, &positional,
                          &PyDict_Type, &named))
        return nullptr;
    gpufeat::CudaScope::Allocator allocator;
    if (allocate != Py_None)
        allocator = [allocate](Size size, int type) -> cuda::GpuMat {
            const PyEnsureGIL gil;
            PySafeObject made(PyObject_CallFunction(allocate, "iii", size.height, size.width, type));
            // The library refuses an empty one, and `allocate` has kept its own exception.
            cuda::GpuMat header;
            if (!made || !pyopencv_to(static_cast<PyObject*>(made), header, ArgInfo("allocate", 0)))
                PyErr_Clear();
            return header;
        };
    const gpufeat::CudaScope scope(reinterpret_cast<CUstream_st*>(stream), allocator);
    return PyObject_Call(function, positional, named);
}

#define PYOPENCV_EXTRA_METHODS_GPUFEAT                                                                       \
    {"_header", pyGpufeatHeader, METH_VARARGS, "_header(owner, address, rows, cols, type, step)"},           \
        {"_callInScope", pyGpufeatCallInScope, METH_VARARGS,                                                 \
         "_callInScope(stream, allocate, f, args, kwargs)"},                                                 \
        {"_callRecycling", pyGpufeatCallRecycling, METH_VARARGS, "_callRecycling(f, args, kwargs)"},         \
        {"_setRoomForSpares", pyGpufeatSetRoomForSpares, METH_VARARGS,                                       \
         "_setRoomForSpares(bytes) -> bytes held"},

#endif
