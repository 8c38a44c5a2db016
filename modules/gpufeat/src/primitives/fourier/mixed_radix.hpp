#pragma once

// Our own transform of rows. clFFT gives each thread up to 60 numbers if a length mixes the factors 2, 3 and
// 5, as the sides of most images do, and is then several times slower than this.

#include "primitives/fourier/field.hpp"
#include "runtime/fft_library.hpp"

namespace cv::gpufeat::impl {

/// Whether it can transform such rows. It never mixes two of them.
bool fitsMixedRadix(int length, int depth);
/// Whether it is also faster than clFFT.
bool suitsMixedRadix(int length, int depth);

/// For one axis of dense rows that start their buffers.
void transformMixedRows(Job& job, const FftShape& shape, const Field& from, const Field& to);

} // namespace cv::gpufeat::impl
