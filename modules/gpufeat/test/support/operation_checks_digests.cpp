#include "support/operation_checks.hpp"
#include "support/trial_runs.hpp"

#include <fstream>
#include <map>

namespace opencv_test {
namespace {

std::string digestOf(const Mats& outputs) {
    std::string bytes;
    for (const Mat& output : outputs) {
        bytes += format("%dx%d %d", output.cols, output.rows, output.type());
        for (int y = 0; y < output.rows; ++y)
            bytes.append(output.ptr<char>(y), output.cols * output.elemSize());
    }
    return std::to_string(std::hash<std::string>()(bytes));
}

} // namespace

void checkDigests(DrawTrial draw, const std::string& path) {
    std::map<std::string, std::string> stored;
    std::ifstream earlier(path);
    for (std::string key, digest; earlier >> key >> digest;)
        stored[key] = digest;
    std::ofstream additions(path, std::ios::app);
    // Larger images take other kernels.
    const Size sizes[] = {{61, 47}, {200, 130}, {95, 257}, {33, 160}, {150, 150}, {640, 480}, {1920, 1080}};
    for (int seed = 0; seed < numberInEnvironment("GPUFEAT_TEST_DRAWS", 40); ++seed) {
        RNG rng = rngFor(seed);
        const Size size = sizes[seed % (std::size(sizes) - (wantsLargeTests() ? 0 : 2))];
        const Trial trial = draw(size, rng);
        const std::string key =
            format("%s/%d", testing::UnitTest::GetInstance()->current_test_info()->test_case_name(), seed);
        const std::string digest = digestOf(runIn(trial, trial.inputs));
        if (stored.count(key) == 0)
            additions << key << ' ' << digest << '\n';
        else
            EXPECT_EQ(digest, stored[key]) << describe(trial, size, seed);
    }
}

} // namespace opencv_test
