#include "cases.hpp"

#include "features.hpp"
#include "sample_images.hpp"

#ifdef HAVE_OPENCV_CUDAFEATURES2D
#include <opencv2/cudafeatures2d.hpp>
#endif

#include <map>
#include <memory>

namespace opencv_test {
namespace {

using namespace cv;

/// An image and what to ask of it.
struct Workload {
    std::string name;
    std::function<Mat()> image;
    std::function<void(cv::ORB&)> configure;

    template <class Detector>
    Ptr<Detector> create() const {
        Ptr<Detector> orb = Detector::create();
        configure(*orb);
        return orb;
    }

    Ptr<gpufeat::ORB> gpu(gpufeat::Backend backend) const {
        auto orb = create<gpufeat::ORB>();
        orb->setBackend(backend);
        return orb;
    }

    Features expected() const { return inRasterOrder(detectWith(*create<cv::ORB>(), image())); }

    std::string check(const Features& actual) const {
        if (const std::string fault = difference(actual, expected()); !fault.empty())
            CV_Error(Error::StsError, name + ": " + fault);
        return format(
            "all %zu features equal stock's; %.1f bytes of device memory a pixel", actual.keypoints.size(),
            static_cast<double>(gpufeat::deviceMemoryInUse()) / static_cast<double>(image().total()));
    }
};

Workload workload(const std::string& name, const std::function<Mat()>& image, int features,
                  const std::function<void(cv::ORB&)>& change = nullptr) {
    return {"orb/" + name, image, [=](cv::ORB& orb) {
                orb.setMaxFeatures(features);
                if (change)
                    change(orb);
            }};
}

std::vector<Workload> standardWorkloads() {
    return {workload(
                "small", [] { return mosaic("small"); }, 1000),
            workload(
                "hd", [] { return mosaic("hd"); }, 2000),
            workload(
                "4k", [] { return mosaic("4k"); }, 8000)};
}

/// Inputs and settings that nothing was tuned on.
std::vector<Workload> otherWorkloads() {
    const auto hd = [] { return mosaic("hd"); };
    return {workload(
                "box-324x223", [] { return sampleImage("box.png"); }, 500),
            workload(
                "aloe-1282x1110", [] { return sampleImage("aloeR.jpg"); }, 2000),
            workload(
                "8k", [] { return repeat(mosaic("4k"), 2, 2); }, 20000),
            workload(
                "hd-bgr", [] { return mosaic("hd", IMREAD_COLOR); }, 2000),
            workload(
                "hd-noise",
                [] {
                    return noiseImage({1920, 1080});
                },
                2000),
            workload(
                "hd-dots",
                [] {
                    return dotGrid({1920, 1080});
                },
                2000),
            workload("hd-50000", hd, 50000),
            workload("hd-fast7", hd, 2000, [](cv::ORB& orb) { orb.setFastThreshold(7); }),
            workload("hd-patch63", hd, 2000, [](cv::ORB& orb) { orb.setPatchSize(63); }),
            workload("hd-scale2", hd, 2000, [](cv::ORB& orb) { orb.setScaleFactor(2); })};
}

/// Copies of an image on one back end's device, and a queue there.
struct OnCuda {
    static constexpr gpufeat::Backend backend = gpufeat::BACKEND_CUDA;
    std::vector<cuda::GpuMat> images;
    cuda::Stream queue;

    void add(const Mat& image) { images.emplace_back(image); }
    void wait() { queue.waitForCompletion(); }
};

struct OnOpenCl {
    static constexpr gpufeat::Backend backend = gpufeat::BACKEND_OPENCL;
    std::vector<UMat> images;
    ocl::Queue queue = ocl::Queue::getDefault();

    void add(const Mat& image) { image.copyTo(images.emplace_back()); }
    void wait() { queue.finish(); }
};

enum class Feed { oneImage, rotating, batchOf16 };

template <class Place>
PreparedCase onDevice(const Workload& work, Feed feed) {
    const Mat image = work.image();
    // Rotating inputs take far more memory than an L2 cache has.
    const size_t copies = feed == Feed::rotating    ? (size_t{200} << 20) / image.total()
                          : feed == Feed::batchOf16 ? 16
                                                    : 1;
    const auto place = std::make_shared<Place>();
    for (size_t i = 0; i < copies; ++i)
        place->add(image);
    const auto orb = work.gpu(Place::backend);
    gpufeat::DeviceFeatures features(static_cast<int>(work.expected().keypoints.size()) * 5 / 4 + 256);
    return {[=, next = size_t{0}]() mutable {
                if (feed == Feed::batchOf16)
                    orb->detectAndComputeAsync(place->images, noArray(), features, place->queue);
                else
                    orb->detectAndComputeAsync(place->images[next++ % copies], noArray(), features,
                                               place->queue);
                place->wait();
            },
            [=] { return work.check(downloaded(features, features.imageCount() - 1)); },
            feed == Feed::batchOf16 ? 16 : 1};
}

/// The call that stock code makes. `detector` gives the object for each call.
PreparedCase blocking(const std::function<Ptr<Feature2D>()>& detector,
                      const std::function<_InputArray()>& input,
                      const std::function<std::string(const Features&)>& check) {
    const auto features = std::make_shared<Features>();
    return {
        [=] { detector()->detectAndCompute(input(), noArray(), features->keypoints, features->descriptors); },
        [=] { return check(*features); }};
}

template <class Value>
auto holding(Value value) {
    return [value]() -> const Value& { return value; };
}

std::string agreementWithStock(const Workload& work, const Features& actual) {
    const Features expected = work.expected();
    const auto placeOf = [](const KeyPoint& k) {
        return std::tuple(k.octave, cvRound(k.pt.x), cvRound(k.pt.y));
    };
    std::map<std::tuple<int, int, int>, int> rows;
    for (int i = 0; i < actual.descriptors.rows; ++i)
        rows[placeOf(actual.keypoints[i])] = i;
    double samePlace = 0;
    double sameDescriptor = 0;
    for (int i = 0; i < expected.descriptors.rows; ++i)
        if (const auto row = rows.find(placeOf(expected.keypoints[i])); row != rows.end()) {
            ++samePlace;
            sameDescriptor += cv::norm(actual.descriptors.row(row->second), expected.descriptors.row(i)) == 0;
        }
    return format("%.1f%% of stock's keypoints, %.1f%% with the same descriptor",
                  100 * samePlace / expected.descriptors.rows,
                  100 * sameDescriptor / expected.descriptors.rows);
}

#ifdef HAVE_OPENCV_CUDAFEATURES2D
PreparedCase cudaPeer(const Workload& work, bool fromHost) {
    struct State {
        cuda::Stream stream;
        cuda::GpuMat image, keypoints, descriptors;
        Features features;
    };
    const auto stock = work.create<cv::ORB>();
    const auto orb =
        cuda::ORB::create(stock->getMaxFeatures(), static_cast<float>(stock->getScaleFactor()), 8, 31, 0, 2,
                          cv::ORB::HARRIS_SCORE, stock->getPatchSize(), stock->getFastThreshold(), true);
    const Mat image = work.image();
    const auto state = std::make_shared<State>();
    state->image.upload(image);
    const auto fetch = [=] {
        orb->convert(state->keypoints, state->features.keypoints);
        state->descriptors.download(state->features.descriptors);
    };
    return {[=] {
                if (fromHost)
                    state->image.upload(image, state->stream);
                orb->detectAndComputeAsync(state->image, noArray(), state->keypoints, state->descriptors,
                                           false, state->stream);
                state->stream.waitForCompletion();
                if (fromHost)
                    fetch();
            },
            [=] {
                fetch();
                return agreementWithStock(work, state->features);
            }};
}
#endif

template <class Place>
void addGpufeatCases(std::vector<BenchmarkCase>& cases, const Workload& work, bool isStandard,
                     bool hasContainer) {
    if (!gpufeat::available(Place::backend))
        return;
    const auto add = [&](const char* suffix, const std::function<PreparedCase()>& prepare) {
        cases.push_back(
            {work.name + suffix, Place::backend == gpufeat::BACKEND_CUDA ? "cuda" : "opencl", prepare});
    };
    const auto check = [=](const Features& features) { return work.check(features); };
    if (hasContainer)
        add("", [=] { return onDevice<Place>(work, Feed::oneImage); });
    add("/host", [=] { return blocking(holding(work.gpu(Place::backend)), holding(work.image()), check); });
    if (isStandard)
        add("/create",
            [=] { return blocking([=] { return work.gpu(Place::backend); }, holding(work.image()), check); });
    if (!isStandard || !hasContainer)
        return;
    add("/to-host", [=] {
        Place place;
        place.add(work.image());
        return blocking(holding(work.gpu(Place::backend)), holding(place.images[0]), check);
    });
    add("/rotating", [=] { return onDevice<Place>(work, Feed::rotating); });
    if (work.name == "orb/small")
        add("/batch16", [=] { return onDevice<Place>(work, Feed::batchOf16); });
}

void addCases(std::vector<BenchmarkCase>& cases, const Workload& work, bool isStandard) {
    const bool hasGpuMat = cuda::getCudaEnabledDeviceCount() > 0;
    addGpufeatCases<OnCuda>(cases, work, isStandard, hasGpuMat);
    addGpufeatCases<OnOpenCl>(cases, work, isStandard, ocl::useOpenCL());
#ifdef HAVE_OPENCV_CUDAFEATURES2D
    if (hasGpuMat && work.image().channels() == 1 && work.name != "orb/hd-scale2") {
        cases.push_back({work.name, "cv::cuda", [=] { return cudaPeer(work, false); }});
        cases.push_back({work.name + "/host", "cv::cuda", [=] { return cudaPeer(work, true); }});
    }
#endif
    const auto agreement = [=](const Features& features) { return agreementWithStock(work, features); };
    if (isStandard && ocl::useOpenCL())
        cases.push_back({work.name, "cv-opencl", [=] {
                             OnOpenCl place;
                             place.add(work.image());
                             return blocking(holding(work.create<cv::ORB>()), holding(place.images[0]),
                                             agreement);
                         }});
    cases.push_back({work.name + "/host", "cv-cpu", [=] {
                         return blocking(holding(work.create<cv::ORB>()), holding(work.image()), agreement);
                     }});
}

} // namespace

std::vector<BenchmarkCase> orbCases() {
    std::vector<BenchmarkCase> cases;
    for (const Workload& work : standardWorkloads())
        addCases(cases, work, true);
    for (const Workload& work : otherWorkloads())
        addCases(cases, work, false);
    return cases;
}

} // namespace opencv_test
