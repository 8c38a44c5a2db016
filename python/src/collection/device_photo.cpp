// A photo that nvJPEG decodes on the GPU, where it is then shrunk and searched.

#include "module.hpp"
#include "runtime/device_choice.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::python {
namespace {

/// Grey pixels on the current CUDA device. It keeps its memory for the next photo.
class DevicePhoto {
public:
    /// Makes room, and returns the address and the step of the rows.
    nb::tuple reserve(int width, int height) {
        {
            const nb::gil_scoped_release unlocked;
            pixels_ = headerIn(pixelMemory_, {width, height});
        }
        return nb::make_tuple(reinterpret_cast<uintptr_t>(pixels_.data), pixels_.step);
    }

    static void waitFor(uintptr_t stream) {
        const nb::gil_scoped_release unlocked;
        device().wait(reinterpret_cast<impl::QueueHandle>(stream)); // NOLINT(performance-no-int-to-ptr)
    }

    /// The detector's detectAndComputeArrays, on the pixels at that size.
    nb::tuple detect(const Holder& detector, int width, int height, nb::handle mask) {
        const BorrowedArray allowed =
            mask.is_none() ? BorrowedArray() : borrowInput(mask, "mask", Axes::image);
        Mat keypoints;
        Mat descriptors;
        {
            const nb::gil_scoped_release unlocked;
            cuda::GpuMat searched = pixels_;
            if (searched.size() != Size(width, height)) {
                searched = headerIn(shrunkMemory_, {width, height});
                gpufeat::resize(pixels_, searched, searched.size(), 0, 0, INTER_AREA);
            }
            if (const Ptr<SIFT> sift = detector.object.dynamicCast<SIFT>())
                sift->detectAndComputeArrays(searched, allowed.mat, keypoints, descriptors);
            else
                dynamic_cast<ORB&>(*detector.object)
                    .detectAndComputeArrays(searched, allowed.mat, keypoints, descriptors);
        }
        return nb::make_tuple(toNumpy(keypoints), toNumpy(descriptors));
    }

private:
    static impl::Device& device() { return *impl::chooseTarget(BACKEND_CUDA, impl::Residence::cuda).device; }

    static cuda::GpuMat headerIn(impl::Buffer& memory, Size size) {
        // The hardware decoder writes whole blocks of 16 rows and columns.
        const size_t step = alignSize(size.width, 256);
        const size_t bytes = step * alignSize(size.height, 16);
        if (memory.bytes < bytes)
            memory = device().allocate(impl::Memory::device, bytes);
        return {size, CV_8UC1, memory.handle(), step};
    }

    impl::Buffer pixelMemory_;
    impl::Buffer shrunkMemory_;
    cuda::GpuMat pixels_;
};

} // namespace

void defineDevicePhoto(nb::module_& module) {
    nb::class_<DevicePhoto>(module, "_DevicePhoto")
        .def(nb::init<>())
        .def("reserve", &DevicePhoto::reserve)
        .def_static("wait_for", &DevicePhoto::waitFor)
        .def("detect", &DevicePhoto::detect, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

} // namespace cv::gpufeat::python
