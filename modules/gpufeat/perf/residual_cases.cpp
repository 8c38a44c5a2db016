#include "operation_cases.hpp"

#include "residual_trials.hpp"

namespace opencv_test {
namespace {

using namespace cv;

void add(std::vector<BenchmarkCase>& cases, const std::string& name, int side, int depth, int stacked,
         int type) {
    addCases(cases, {"residuals/" + name, [=] {
                         const Size size(side / 2 + 1, side * depth * stacked);
                         RNG rng;
                         const Mat observed = gaussianNoise(size, type, 1, rng);
                         return residualTrial(observed, gaussianNoise(size, type, 1, rng),
                                              {std::vector<double>(size.width, 2), 0, -1, depth, stacked});
                     }});
}

std::vector<BenchmarkCase> residualCases() {
    std::vector<BenchmarkCase> cases;
    add(cases, "256-cubed", 256, 256, 1, CV_32FC2);
    add(cases, "256-cubed-double", 256, 256, 1, CV_64FC2);
    add(cases, "256-squared", 256, 1, 1, CV_32FC2);
    add(cases, "128-squared-1000", 128, 1, 1000, CV_32FC2);
    return cases;
}

const RegisteredCases registered(residualCases);

} // namespace
} // namespace opencv_test
