#pragma once

#include "runtime/test_overrides.hpp"

#include <utility>

namespace opencv_test {

/// Changes one of the calling thread's TestOverrides for as long as it lives.
template <auto field>
class Override {
    using Value = std::remove_reference_t<decltype(cv::gpufeat::impl::testOverrides.*field)>;

public:
    explicit Override(Value value = true)
        : before_(std::exchange(cv::gpufeat::impl::testOverrides.*field, value)) {}
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    ~Override() { cv::gpufeat::impl::testOverrides.*field = before_; }

private:
    Value before_;
};

using MemoryCap = Override<&cv::gpufeat::impl::TestOverrides::deviceBytes>;
using SharedKernelsOnly = Override<&cv::gpufeat::impl::TestOverrides::usesSharedKernelsOnly>;
using AsIfWithTensorCores = Override<&cv::gpufeat::impl::TestOverrides::emulatesTensorCores>;
using BitsAsBytes = Override<&cv::gpufeat::impl::TestOverrides::multipliesBitsAsBytes>;
using LaunchBudgetScale = Override<&cv::gpufeat::impl::TestOverrides::launchBudgetScale>;
using WarpsAsOtherRelease = Override<&cv::gpufeat::impl::TestOverrides::warpsAsOtherRelease>;
using MostPosesByScore = Override<&cv::gpufeat::impl::TestOverrides::mostPosesByScore>;
using MostHashedRegions = Override<&cv::gpufeat::impl::TestOverrides::mostHashedRegions>;
using SheetSide = Override<&cv::gpufeat::impl::TestOverrides::sheetSide>;

struct FailingStep : Override<&cv::gpufeat::impl::TestOverrides::stepsBeforeFailure> {
    using Override::Override;

    bool wasReached() const { return cv::gpufeat::impl::testOverrides.stepsBeforeFailure < 0; }
};

} // namespace opencv_test
