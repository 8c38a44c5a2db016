#include "detector_cases.hpp"

#include "sift_agreement.hpp"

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
    return {"sift/" + name,
            image,
            [=] { return gpufeat::SIFT::create(features, layers, 0.04, 10, sigma); },
            stock,
            [=] { return detectWith(*stock(), image()); },
            requireAgreement};
}

/// Stock SIFT cannot detect from octave 0, but it describes from there when no keypoint is finer.
SiftWorkload fromOctaveZero() {
    SiftWorkload work = workload("hd/first-octave-0", [] { return mosaic("hd"); });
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

std::vector<BenchmarkCase> siftCases() {
    std::vector<BenchmarkCase> cases;
    for (const std::string size : {"small", "hd", "4k"}) {
        SiftWorkload work = workload(size, [=] { return mosaic(size); });
        work.isStandard = true;
        addDetectorCases(cases, work);
    }
    const auto hd = [] { return mosaic("hd"); };
    // After the first, inputs and settings that nothing was tuned on.
    for (const SiftWorkload& work :
         {fromOctaveZero(), workload("box-324x223", [] { return sampleImage("box.png"); }),
          workload("aloe-1282x1110", [] { return sampleImage("aloeR.jpg"); }),
          workload("hd-noise",
                   [] {
                       return noiseImage({1920, 1080});
                   }),
          workload("hd-2000", hd, 2000), workload("hd-layers2", hd, 0, 2),
          workload("hd-sigma2", hd, 0, 3, 2)})
        addDetectorCases(cases, work);
    return cases;
}

const RegisteredCases registered(siftCases);

} // namespace
} // namespace opencv_test
