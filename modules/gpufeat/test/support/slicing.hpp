#pragma once

#include "support/overrides.hpp"
#include "test_precomp.hpp"

namespace opencv_test {

/// Checks that `call`, which returns a Mat, takes more launches under the least budget, and gives the same.
template <class Call>
void checkSlicesChangeNothing(const Call& call) {
    const auto counting = [&](Mat& result) {
        const FailingStep never(INT_MAX);
        result = call();
        return INT_MAX - gpufeat::impl::testOverrides.stepsBeforeFailure;
    };
    Mat whole;
    Mat sliced;
    // Slices come first, so that a place that they miss does not hold the right value from the other call.
    const auto countingSlices = [&] {
        const LaunchBudgetScale least(1e-12);
        return counting(sliced);
    };
    countingSlices(); // its allocations would count as steps
    const int stepsWithSlices = countingSlices();
    EXPECT_GT(stepsWithSlices, counting(whole));
    EXPECT_EQ(mismatch(sliced, whole), "");
}

} // namespace opencv_test
