#include "detector_cases.hpp"

#ifdef HAVE_OPENCV_CUDAFEATURES2D
#include <opencv2/cudafeatures2d.hpp>
#endif

#include <map>

namespace opencv_test {
namespace {

using namespace cv;
using OrbWorkload = Workload<gpufeat::ORB>;

OrbWorkload workload(
    const std::string& name, const std::function<Mat()>& image, int features,
    const std::function<void(cv::ORB&)>& change = [](cv::ORB&) {}) {
    const auto changed = [=](auto orb) {
        change(*orb);
        return orb;
    };
    const auto stock = [=] { return changed(cv::ORB::create(features)); };
    return {"orb/" + name,
            image,
            [=] { return changed(gpufeat::ORB::create(features)); },
            stock,
            [=] { return inRasterOrder(detectWith(*stock(), image())); },
            requireEqual};
}

std::vector<OrbWorkload> workloads() {
    const auto hd = [] { return mosaic("hd"); };
    std::vector<OrbWorkload> all{workload(
                                     "small", [] { return mosaic("small"); }, 1000),
                                 workload("hd", hd, 2000),
                                 workload(
                                     "4k", [] { return mosaic("4k"); }, 8000)};
    for (OrbWorkload& work : all)
        work.isStandard = true;
    // Inputs and settings that nothing was tuned on.
    all.push_back(workload(
        "box-324x223", [] { return sampleImage("box.png"); }, 500));
    all.push_back(workload(
        "aloe-1282x1110", [] { return sampleImage("aloeR.jpg"); }, 2000));
    all.push_back(workload(
        "8k", [] { return repeat(mosaic("4k"), 2, 2); }, 20000));
    all.push_back(workload(
        "hd-bgr", [] { return mosaic("hd", IMREAD_COLOR); }, 2000));
    all.push_back(workload(
        "hd-noise",
        [] {
            return noiseImage({1920, 1080});
        },
        2000));
    all.push_back(workload("hd-50000", hd, 50000));
    all.push_back(workload("hd-fast7", hd, 2000, [](cv::ORB& orb) { orb.setFastThreshold(7); }));
    all.push_back(workload("hd-patch63", hd, 2000, [](cv::ORB& orb) { orb.setPatchSize(63); }));
    all.push_back(workload("hd-scale2", hd, 2000, [](cv::ORB& orb) { orb.setScaleFactor(2); }));
    all.push_back(workload(
        "hd-dots",
        [] {
            return dotGrid({1920, 1080});
        },
        2000));
    all.back().capacity = 140000;
    return all;
}

std::string agreementWithStock(const OrbWorkload& work, const Features& actual) {
    const Features& expected = work.expected();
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
PreparedCase cudaPeer(const OrbWorkload& work, bool fromHost) {
    struct State {
        cuda::Stream stream;
        cuda::GpuMat image, keypoints, descriptors;
        Features features;
    };
    const auto stock = work.create();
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

std::vector<BenchmarkCase> orbCases() {
    std::vector<BenchmarkCase> cases;
    for (const OrbWorkload& work : workloads()) {
        addDetectorCases(cases, work);
#ifdef HAVE_OPENCV_CUDAFEATURES2D
        // cv::cuda::ORB takes no colour, no levels smaller than its border and no patch this large.
        if (OnCuda::hasContainer() && work.name != "orb/hd-bgr" && work.name != "orb/hd-scale2" &&
            work.name != "orb/hd-patch63") {
            cases.push_back({work.name, "cv::cuda", [=] { return cudaPeer(work, false); }});
            cases.push_back({work.name + "/host", "cv::cuda", [=] { return cudaPeer(work, true); }});
        }
#endif
        const auto agreement = [=](const Features& features) { return agreementWithStock(work, features); };
        if (work.isStandard && OnOpenCl::hasContainer())
            cases.push_back(
                {work.name, "cv-opencl",
                 [=] { return blockingCase(work.createStock, copyTo<OnOpenCl>(work.image()), agreement); }});
    }
    return cases;
}

const RegisteredCases registered(orbCases);

} // namespace
} // namespace opencv_test
