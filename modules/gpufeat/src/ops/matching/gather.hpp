#pragma once

#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// A matrix's place among others.
struct Piece {
    Array array;
    Size bytes;        // what is taken of it; a single row that is asked for more rows is cut into them
    size_t row = 0;    // in the whole
    size_t column = 0; // in bytes
};

/// Rows on the job's device that hold each piece at its place, and nothing defined elsewhere. A piece that is
/// the whole is not copied.
DeviceRows gather(Job& job, const std::vector<Piece>& pieces, size_t rows, size_t rowBytes);

} // namespace cv::gpufeat::impl
