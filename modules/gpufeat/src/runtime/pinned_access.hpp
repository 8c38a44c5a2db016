#pragma once

#include <opencv2/core.hpp>

#include <functional>

// The host's side of a transfer. One core moves data more slowly than the bus does, so large ones are shared
// out. And the bus slows several-fold on memory that is in a core's cache, so pinned memory is kept out of
// those.

namespace cv::gpufeat::impl {

/// Copies those rows of `from` to `pinned`, which holds all of its rows `step` bytes apart.
void fillPinned(const Mat& from, Range rows, uchar* pinned, size_t step);

/// Calls `read` on parts of the continuous rows at `pinned`, which together are all of them.
void drainPinned(const uchar* pinned, int rows, size_t step, const std::function<void(const Range&)>& read);

} // namespace cv::gpufeat::impl
