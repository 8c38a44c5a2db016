// Compiled into cv2, possibly as C++11: what the generated code for cv2.gpufeat calls.

#ifdef HAVE_OPENCV_GPUFEAT

typedef std::vector<cuda::GpuMat> vector_cuda_GpuMat;
typedef std::vector<gpufeat::TemplateMatch> vector_TemplateMatch;
typedef std::vector<Ptr<gpufeat::TemplateModel>> vector_Ptr_gpufeat_TemplateModel;
typedef std::vector<gpufeat::TrackedPoints> vector_TrackedPoints;
typedef std::vector<gpufeat::TwoViewGeometry> vector_TwoViewGeometry;
typedef std::vector<Vec2i> vector_Vec2i;

/// Python may drop the stream or queue while the Queue made from it lives on.
template <class Source>
struct OwningQueue : gpufeat::Queue {
    explicit OwningQueue(const Source& from) : gpufeat::Queue(from), source(from) {}
    Source source;
};

// A Ptr, because for a plain Stream the generated code calls Stream::Null(), which aborts without a driver.
static OwningQueue<cuda::Stream>* cv_gpufeat_Queue_Queue(const Ptr<cuda::Stream>& stream) {
    CV_Assert(stream);
    return new OwningQueue<cuda::Stream>(*stream);
}

static gpufeat::Queue* cv_gpufeat_Queue_Queue(size_t address) {
    return new gpufeat::Queue(reinterpret_cast<CUstream_st*>(address));
}

static Ptr<gpufeat::Queue> cv_gpufeat_Queue_openCL() {
    return makePtr<OwningQueue<ocl::Queue>>(ocl::Queue::getDefault());
}

static Ptr<gpufeat::BFMatcher> cv_gpufeat_BFMatcher_clone(const gpufeat::BFMatcher* self,
                                                          bool emptyTrainData) {
    return self->clone(emptyTrainData).dynamicCast<gpufeat::BFMatcher>();
}

// Without a constructor, the generated class would make an object whose first use crashes.
#define GPUFEAT_REFUSE_CONSTRUCTION(Class)                                                                   \
    static gpufeat::Class* cv_gpufeat_##Class##_##Class() {                                                  \
        CV_Error(Error::StsBadFunc, "cv2.gpufeat." #Class " has no constructor; call its create()");         \
    }
GPUFEAT_REFUSE_CONSTRUCTION(CornerResponse)
GPUFEAT_REFUSE_CONSTRUCTION(FastFeatureDetector)
GPUFEAT_REFUSE_CONSTRUCTION(GFTTDetector)
GPUFEAT_REFUSE_CONSTRUCTION(ImageBlender)
GPUFEAT_REFUSE_CONSTRUCTION(MeanShift)
GPUFEAT_REFUSE_CONSTRUCTION(ORB)
GPUFEAT_REFUSE_CONSTRUCTION(PointTracker)
GPUFEAT_REFUSE_CONSTRUCTION(Rig)
GPUFEAT_REFUSE_CONSTRUCTION(SIFT)
GPUFEAT_REFUSE_CONSTRUCTION(TemplateMatcher)
GPUFEAT_REFUSE_CONSTRUCTION(TemplateModel)
GPUFEAT_REFUSE_CONSTRUCTION(TemplateSearch)
GPUFEAT_REFUSE_CONSTRUCTION(TwoViewVerifier)
GPUFEAT_REFUSE_CONSTRUCTION(Warper)

/// As in C++, a stream or its address stands for a Queue.
template <>
bool pyopencv_to(PyObject* object, gpufeat::Queue& queue, const ArgInfo& info) {
    Ptr<gpufeat::Queue>* wrapped = nullptr;
    Ptr<cuda::Stream>* stream = nullptr;
    size_t address = 0;
    if (!object || object == Py_None)
        return true;
    if (pyopencv_gpufeat_Queue_getp(object, wrapped) && *wrapped)
        queue = **wrapped;
    else if (pyopencv_cuda_Stream_getp(object, stream) && *stream)
        queue = **stream;
    else if (pyopencv_to(object, address, info))
        queue = reinterpret_cast<CUstream_st*>(address);
    else
        return failmsg("Argument '%s' must be a gpufeat.Queue, a cuda.Stream or a stream's address",
                       info.name);
    return true;
}

#endif
