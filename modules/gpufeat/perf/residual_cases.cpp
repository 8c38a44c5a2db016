#include "operation_cases.hpp"
#include "places.hpp"

#include "residuals/residual_trials.hpp"

namespace opencv_test {
namespace {

using namespace cv;

Trial trialOf(int side, int depth, int stacked, int type) {
    const Size size(side / 2 + 1, side * depth * stacked);
    RNG rng;
    const Mat observed = gaussianNoise(size, type, 1, rng);
    return residualTrial(observed, gaussianNoise(size, type, 1, rng),
                         {std::vector<double>(size.width, 2), 0, -1, depth, stacked});
}

/// The whole check, from spectra on the device to the number on the host.
template <class Place>
void addDivergence(std::vector<BenchmarkCase>& cases, bool changesModel) {
    constexpr int side = 256;
    const auto prepare = [=]() -> PreparedCase {
        const auto place = std::make_shared<Place>();
        for (const Mat& spectrum : trialOf(side, side, 1, CV_32FC2).inputs)
            place->add(spectrum);
        const auto variances = std::make_shared<std::vector<double>>(side / 2 + 1, 2);
        const auto divergence = [=] {
            variances->front() += changesModel;
            return gpufeat::residualDivergence(place->images[0], place->images[1], *variances, noArray(),
                                               noArray(), 0, -1, side);
        };
        return {divergence, [=] {
                    CV_Assert(divergence() < 1e-6);
                    return std::string("finds the noise model right");
                }};
    };
    if (gpufeat::available(Place::backend) && Place::hasContainer())
        cases.push_back({std::string("residuals/256-cubed/divergence") + (changesModel ? "-new-model" : ""),
                         Place::name, prepare});
}

std::vector<BenchmarkCase> residualCases() {
    std::vector<BenchmarkCase> cases;
    addCases(cases, {"residuals/256-cubed", [] { return trialOf(256, 256, 1, CV_32FC2); }});
    for (const bool changesModel : {false, true}) {
        addDivergence<OnCuda>(cases, changesModel);
        addDivergence<OnOpenCl>(cases, changesModel);
    }
    addCases(cases, {"residuals/256-cubed-double", [] { return trialOf(256, 256, 1, CV_64FC2); }});
    for (const int side : {256, 512, 1024, 2048, 4096})
        addCases(cases, {surveyName("residuals", "size", format("%dx%d", side, side)),
                         [=] { return trialOf(side, 1, 1, CV_32FC2); }});
    addCases(cases, {"residuals/128-squared-1000", [] { return trialOf(128, 1, 1000, CV_32FC2); }});
    return cases;
}

const RegisteredCases registered(residualCases);

} // namespace
} // namespace opencv_test
