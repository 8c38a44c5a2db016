#include "ops/panorama/gain_system.hpp"

#include "primitives/numbers/host_arithmetic.hpp"

#include <opencv2/core.hpp>

#include <utility>

namespace cv::gpufeat::impl {
namespace {

// The inverse variances of a grey level and of a gain.
constexpr double levelWeight = 0.01;
constexpr double gainWeight = 100;

/// A symmetric, positive definite matrix.
struct SparseMatrix {
    struct Entry {
        int row;
        int column;
        double value;
    };

    Mat1d diagonal;
    std::vector<Entry> upper;

    Mat1d times(const Mat1d& vector) const {
        Mat1d product = diagonal.mul(vector);
        for (const auto& [row, column, value] : upper) {
            product(row) += value * vector(column);
            product(column) += value * vector(row);
        }
        return product;
    }
};

/// Conjugate gradients, preconditioned by the diagonal. The pull of each gain towards 1 keeps the condition
/// number near 100, however many blocks there are.
Mat1d solved(const SparseMatrix& matrix, const Mat1d& right) {
    Mat1d solution(right.size(), 1.0);
    Mat1d residual = right - matrix.times(solution);
    Mat1d direction = residual / matrix.diagonal;
    const double smallEnough = 1e-18 * sum(right)[0];
    double error = dotOf(residual, direction);
    for (int step = 0; step < 10000 && error > smallEnough; ++step) {
        const Mat1d bent = matrix.times(direction);
        const double length = error / dotOf(direction, bent);
        solution = plusMultiple(solution, length, direction);
        residual = plusMultiple(residual, -length, bent);
        const Mat1d scaled = residual / matrix.diagonal;
        const double before = std::exchange(error, dotOf(residual, scaled));
        direction = plusMultiple(scaled, error / before, direction);
    }
    return solution;
}

} // namespace

std::vector<double> solveGains(int blockCount, const std::vector<BlockOverlap>& overlaps) {
    std::vector<bool> isShared(blockCount);
    for (const BlockOverlap& overlap : overlaps)
        if (overlap.pixels > 0 && overlap.blocks[0] != overlap.blocks[1])
            isShared[overlap.blocks[0]] = isShared[overlap.blocks[1]] = true;
    Mat1d right(1, blockCount, 0.0);
    SparseMatrix matrix{right.clone(), {}};
    for (const BlockOverlap& overlap : overlaps) {
        const auto [first, second] = overlap.blocks;
        const double pixels = std::max(overlap.pixels, 1.0);
        if (first == second) {
            right(first) += gainWeight * pixels;
        } else if (isShared[first] && isShared[second]) {
            const double weight = 2 * levelWeight / pixels;
            for (int side = 0; side < 2; ++side) {
                right(overlap.blocks[side]) += gainWeight * pixels;
                matrix.diagonal(overlap.blocks[side]) += weight * std::pow(overlap.brightness[side], 2);
            }
            matrix.upper.push_back({first, second, -weight * overlap.brightness[0] * overlap.brightness[1]});
        }
    }
    matrix.diagonal += right;
    return solved(matrix, right);
}

} // namespace cv::gpufeat::impl
