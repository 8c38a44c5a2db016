// The benchmark's cases as OpenCV performance tests, named like Gpufeat.time/orb_hd_host_cuda.

#include "cases.hpp"
#include "peers.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/ts.hpp>

#include <regex>

namespace opencv_test {

/// summary.py tells the cases apart by this.
static void PrintTo(const BenchmarkCase& entry, std::ostream* out) {
    *out << "(" << entry.name << ", " << entry.backend << ")";
}

namespace {

std::string testNameOf(const testing::TestParamInfo<BenchmarkCase>& info) {
    static const std::regex punctuation("[^A-Za-z0-9]+");
    return std::regex_replace(info.param.name + "_" + info.param.backend, punctuation, "_");
}

using Gpufeat = perf::TestBaseWithParam<BenchmarkCase>;

PERF_TEST_P_(Gpufeat, time) {
    try {
        gpufeat::releaseDeviceMemory();
        const PreparedCase prepared = GetParam().prepare();
        prepared.run();
        declare.runs(prepared.items);
        TEST_CYCLE() prepared.run();
        RecordProperty("remark", prepared.check());
    } catch (const cv::Exception& error) {
        if (isPeer(GetParam()))
            throw SkipTestException(error.err);
        throw;
    }
    // check() has compared the result with stock OpenCV's, so there is no stored one.
    SANITY_CHECK_NOTHING();
}

INSTANTIATE_TEST_CASE_P(/**/, Gpufeat, ValuesIn(allCases()), testNameOf);

void setUp() {
    CV_Assert(gpufeat::available());
    ::testing::Test::RecordProperty("gpufeat_devices", gpufeat::deviceInfo());
    tunePeers();
}

} // namespace
} // namespace opencv_test

CV_PERF_TEST_MAIN(gpufeat, opencv_test::setUp())
