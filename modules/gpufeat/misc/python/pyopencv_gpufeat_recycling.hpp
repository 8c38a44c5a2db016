// Compiled into cv2, possibly as C++11: large NumPy results take the memory of released ones. Fresh pages
// from the system would make a call several times slower. Python's lock guards all of it.

#ifdef HAVE_OPENCV_GPUFEAT

#include <list>

#if defined(NPY_1_22_API_VERSION) && NPY_FEATURE_VERSION >= NPY_1_22_API_VERSION

namespace gpufeat_recycling {

const size_t leastBytes = size_t(4) << 20;

struct Spare {
    void* block;
    size_t bytes;
};

struct Spares {
    std::list<Spare> newestFirst;
    size_t bytes = 0;
    size_t room = 0;
};

/// Never destroyed, since arrays may be at process exit.
static Spares& spares() {
    static Spares* const instance = new Spares;
    return *instance;
}

static const PyDataMemAllocator& numpys() {
    return static_cast<PyDataMem_Handler*>(PyCapsule_GetPointer(PyDataMem_DefaultHandler, "mem_handler"))
        ->allocator;
}

/// So that results of about one size fit the same blocks.
static size_t blockBytesFor(size_t bytes) { return bytes < leastBytes ? bytes : alignSize(bytes, 1 << 20); }

static void trim() {
    for (Spares& held = spares(); held.bytes > held.room; held.newestFirst.pop_back()) {
        const Spare& oldest = held.newestFirst.back();
        held.bytes -= oldest.bytes;
        numpys().free(numpys().ctx, oldest.block, oldest.bytes);
    }
}

static void* allocate(void*, size_t wanted) {
    const size_t bytes = blockBytesFor(wanted);
    std::list<Spare>& list = spares().newestFirst;
    const auto found = std::find_if(list.begin(), list.end(), [=](Spare one) { return one.bytes == bytes; });
    if (found == list.end())
        return numpys().malloc(numpys().ctx, bytes);
    void* const block = found->block;
    spares().bytes -= bytes;
    list.erase(found);
    return block;
}

static void* allocateZeros(void*, size_t count, size_t size) {
    return numpys().calloc(numpys().ctx, blockBytesFor(count * size), 1);
}

static void* reallocate(void*, void* block, size_t wanted) {
    return numpys().realloc(numpys().ctx, block, blockBytesFor(wanted));
}

static void release(void*, void* block, size_t wanted) {
    const size_t bytes = blockBytesFor(wanted);
    if (!block || bytes < leastBytes || bytes > spares().room)
        return numpys().free(numpys().ctx, block, bytes);
    spares().newestFirst.push_front({block, bytes});
    spares().bytes += bytes;
    trim();
}

static size_t setRoom(size_t bytes) {
    spares().room = bytes;
    trim();
    return spares().bytes;
}

/// An array remembers the handler that made it, and gives its memory back to that one.
static PyObject* call(PyObject* function, PyObject* positional, PyObject* named) {
    static PyDataMem_Handler handler = {
        "gpufeat", 1, {nullptr, allocate, allocateZeros, reallocate, release}};
    static PyObject* const capsule = PyCapsule_New(&handler, "mem_handler", nullptr);
    PySafeObject before(PyDataMem_GetHandler());
    if (before != PyDataMem_DefaultHandler) // the application's own
        return PyObject_Call(function, positional, named);
    Py_DecRef(PyDataMem_SetHandler(capsule));
    PyObject* const results = PyObject_Call(function, positional, named);
    PyObject *type = nullptr, *error = nullptr, *trace = nullptr;
    PyErr_Fetch(&type, &error, &trace);
    Py_DecRef(PyDataMem_SetHandler(before));
    PyErr_Restore(type, error, trace);
    return results;
}

} // namespace gpufeat_recycling

#else

namespace gpufeat_recycling {

static size_t setRoom(size_t) { return 0; }

static PyObject* call(PyObject* function, PyObject* positional, PyObject* named) {
    return PyObject_Call(function, positional, named);
}

} // namespace gpufeat_recycling

#endif

static PyObject* pyGpufeatSetRoomForSpares(PyObject*, PyObject* args) {
    unsigned long long bytes = 0;
    return PyArg_ParseTuple(args, "K", &bytes) ? PyLong_FromSize_t(gpufeat_recycling::setRoom(bytes))
                                               : nullptr;
}

static PyObject* pyGpufeatCallRecycling(PyObject*, PyObject* args) {
    PyObject *function = nullptr, *positional = nullptr, *named = nullptr;
    if (!PyArg_ParseTuple(args, "OO!O!", &function, &PyTuple_Type, &positional, &PyDict_Type, &named))
        return nullptr;
    return gpufeat_recycling::call(function, positional, named);
}

#endif
