#pragma once

#include "test_precomp.hpp"

namespace opencv_test {

/// The name by which this program was started.
inline const char* testProgram = nullptr;

/// Starts the current test again in a new process, where it calls `body`, and returns the exit code.
/// `variables` is like "A=1 B='2 3'". GoogleTest's death tests would do, but OpenCV's copy can only fork,
/// which a driver does not survive.
int exitCodeOfFreshProcess(void (*body)(), const char* variables = "");

// Not 0, which a process that ran no test would give too.
constexpr int passedInFreshProcess = 42;

/// Ends the body of a fresh process.
[[noreturn]] inline void exitWithVerdict() {
    std::_Exit(testing::Test::HasFailure() ? 1 : passedInFreshProcess);
}

} // namespace opencv_test
