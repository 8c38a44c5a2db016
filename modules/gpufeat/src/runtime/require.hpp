#pragma once

#include <opencv2/core.hpp>

/// Refuses a caller's argument. The printf-style message names it, what it was and what is allowed.
#define GPUFEAT_REQUIRE(condition, ...)                                                                      \
    ((condition) ? void() : CV_Error(cv::Error::StsBadArg, cv::format(__VA_ARGS__)))

namespace cv::gpufeat::impl {

inline void requireInRange(const char* name, int value, int lowest, int highest) {
    GPUFEAT_REQUIRE(value >= lowest && value <= highest, "%s is %d; it must be from %d to %d", name, value,
                    lowest, highest);
}

} // namespace cv::gpufeat::impl
