#include "support/fresh_process.hpp"

#ifdef _WIN32
#include <regex>
#else
#include <sys/wait.h>
#endif

namespace opencv_test {
namespace {

#ifdef _WIN32
int exitCodeOf(const std::string& variables, const std::string& command) {
    const std::regex assignment(R"((\w+)=(?:'([^']*)'|(\S*)))");
    const std::string settings = std::regex_replace(variables, assignment, "set \"$1=$2$3\" &&");
    return std::system((settings + command + " >NUL").c_str());
}
#else
int exitCodeOf(const std::string& variables, const std::string& command) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe)
    const int status = std::system((variables + " exec " + command + " >/dev/null").c_str());
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
#endif

} // namespace

int exitCodeOfFreshProcess(void (*body)(), const char* variables) {
    if (std::getenv("GPUFEAT_TEST_IS_CHILD")) { // NOLINT(concurrency-mt-unsafe)
        body();
        return -1;
    }
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    return exitCodeOf(
        format("%s GPUFEAT_TEST_IS_CHILD=1 GTEST_TOTAL_SHARDS=1 GTEST_SHARD_INDEX=0", variables),
        format("\"%s\" --gtest_filter=%s.%s", testProgram, test.test_case_name(), test.name()));
}

} // namespace opencv_test
