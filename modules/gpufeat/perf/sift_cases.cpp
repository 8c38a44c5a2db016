#include "detector_cases.hpp"

#include "sift/sift_agreement.hpp"

#include <filesystem>

namespace opencv_test {
namespace {

using namespace cv;
using SiftWorkload = Workload<gpufeat::SIFT>;

std::string requireAgreement(const Features& actual, const Features& expected) {
    const SiftAgreement agreement = SiftAgreement().add(actual, expected);
    if (!agreement.meetsContract())
        CV_Error(Error::StsError, agreement.text());
    return agreement.text();
}

SiftWorkload workload(const std::string& name, const std::function<Mat()>& image, int features = 0,
                      int layers = 3, double sigma = 1.6) {
    const auto stock = [=] { return cv::SIFT::create(features, layers, 0.04, 10, sigma); };
    return {name,
            image,
            [=] { return gpufeat::SIFT::create(features, layers, 0.04, 10, sigma); },
            stock,
            [=] { return detectWith(*stock(), image()); },
            requireAgreement};
}

/// Stock SIFT cannot detect from octave 0, but it describes from there when no keypoint is finer.
SiftWorkload fromOctaveZero() {
    SiftWorkload work = workload("sift/hd/first-octave-0", imageOf("hd"));
    work.create = [] {
        auto sift = gpufeat::SIFT::create();
        sift->setFirstOctave(0);
        return sift;
    };
    work.createStock = nullptr;
    work.reference = [create = work.create, image = work.image] {
        return computeWith(*cv::SIFT::create(), image(), detectWith(*create(), image()).keypoints);
    };
    return work;
}

/// Describes the keypoints of detection, from and to the host.
PreparedCase computeCase(const Ptr<Feature2D>& sift, const Mat& image) {
    const auto features = std::make_shared<Features>();
    gpufeat::SIFT::create()->detect(image, features->keypoints);
    return {[=] { sift->compute(image, features->keypoints, features->descriptors); },
            [=] {
                return requireAgreement(*features,
                                        computeWith(*cv::SIFT::create(), image, features->keypoints));
            }};
}

template <class Place>
void addComputeCase(std::vector<BenchmarkCase>& cases, const SiftWorkload& work) {
    if (gpufeat::available(Place::backend))
        cases.push_back({work.name + "/compute", Place::name,
                         [=] { return computeCase(work.on(Place::backend), work.image()); }});
}

/// One for each file in the folder that GPUFEAT_PHOTOS names.
void addPhotoCases(std::vector<BenchmarkCase>& cases) {
    std::vector<String> paths;
    if (const char* folder = std::getenv("GPUFEAT_PHOTOS")) // NOLINT(concurrency-mt-unsafe)
        glob(folder, paths);
    for (const std::filesystem::path path : paths)
        addDetectorCases(cases, workload("sift/photo/" + path.stem().string(),
                                         [=] { return imread(path.string(), IMREAD_GRAYSCALE); }));
}

std::vector<BenchmarkCase> siftCases() {
    std::vector<BenchmarkCase> cases;
    for (const std::string size : {"small", "hd", "4k"}) {
        SiftWorkload work = workload("sift/" + size, imageOf(size));
        work.isStandard = true;
        addDetectorCases(cases, work);
        addComputeCase<OnCuda>(cases, work);
        addComputeCase<OnOpenCl>(cases, work);
    }
    addDetectorCases(cases, fromOctaveZero());
    addPhotoCases(cases);

    for (const Picture& picture : surveyPictures())
        addDetectorCases(cases, workload(surveyName("sift", picture), imageOf(picture)));
    const auto image = imageOf(surveyBaseline());
    addDetectorCases(cases, workload(surveyName("sift", "type", "8UC3"), imageOf(surveyBaseline(), CV_8UC3)));
    for (const int features : {500, 2000, 8000})
        addDetectorCases(cases, workload(surveyName("sift", "features", features), image, features));
    for (const int layers : {1, 2, 3, 4, 5, 6})
        addDetectorCases(cases, workload(surveyName("sift", "layers", layers), image, 0, layers));
    for (const double sigma : {1.2, 1.6, 2.0, 2.5})
        addDetectorCases(cases, workload(surveyName("sift", "sigma", sigma), image, 0, 3, sigma));
    return cases;
}

const RegisteredCases registered(siftCases);

} // namespace
} // namespace opencv_test
