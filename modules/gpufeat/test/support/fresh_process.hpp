#pragma once

#include "test_precomp.hpp"

#include <sys/wait.h>
#include <unistd.h>

namespace opencv_test {

/// Starts the current test again in a new process, where it calls `body`. Returns the exit code, or -1 for a
/// crash. GoogleTest's death tests would do, but OpenCV's copy can only fork, which a driver does not
/// survive.
inline int exitCodeOfFreshProcess(void (*body)(), const char* variables = "") {
    if (std::getenv("GPUFEAT_TEST_IS_CHILD")) { // NOLINT(concurrency-mt-unsafe)
        body();
        return -1;
    }
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    const std::string command = format("%s GPUFEAT_TEST_IS_CHILD=1 GTEST_TOTAL_SHARDS=1 GTEST_SHARD_INDEX=0 "
                                       "exec /proc/%d/exe --gtest_filter=%s.%s >/dev/null",
                                       variables, getpid(), test.test_case_name(), test.name());
    const int status = std::system(command.c_str()); // NOLINT(concurrency-mt-unsafe)
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// Not 0, which a process that ran no test would give too.
constexpr int passedInFreshProcess = 42;

/// Ends the body of a fresh process.
[[noreturn]] inline void exitWithVerdict() {
    std::_Exit(testing::Test::HasFailure() ? 1 : passedInFreshProcess);
}

} // namespace opencv_test
