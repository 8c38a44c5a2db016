#pragma once

// The sizes and buffers for the stages of strips.h, which score maps and convolution share.

#include "primitives/correlation/kernels/strips.h"
#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

/// What is to be correlated.
struct StripTask {
    /// Adds a result of `termCount` planes of each, from those on.
    void addResult(int imagePlane, int templatePlane, int termCount = 1);

    /// CV_32F or CV_64F, for the arithmetic.
    int depth = CV_32F;
    Size result;
    Size templ;
    /// The zeros before the image.
    Point margin;
    /// What the buffers should stay within.
    size_t memoryBudget = 0;

    // addResult() keeps these.
    int imagePlanes = 0;
    int templatePlanes = 0;
    int terms = 0;
    ResultPlanes results{};
};

/// The quickest division into pieces, strips and batches.
class StripPlan {
public:
    StripPlan(const Device& device, const StripTask& task);

    const StripTask& task() const { return task_; }
    /// In microseconds. Infinity if the device cannot take the task.
    double cost() const { return cost_; }
    /// Whether the memory is out of all proportion, as for a very long, thin template: each of its pieces
    /// takes a whole tile.
    bool isWasteful() const;

    int batchCount() const { return cut_.batches.area(); }
    Strips batch(int index) const { return batchOf(cut_, index); }
    /// Those that a template of at most the task's size needs.
    Pieces piecesOf(Size templ) const;

    size_t imageBytes() const { return imageBytesOf(batch(0)); }
    size_t resultBytes() const { return resultBytesOf(batch(0)); }
    size_t templateBytes(Pieces pieces) const;

    Grid imageRowsGrid(const Strips& strips) const;
    Grid pieceRowsGrid(Pieces pieces) const;
    Grid pieceColumnsGrid(Pieces pieces) const;
    Grid columnsGrid(const Strips& strips) const;
    static Grid resultRowsGrid(const Strips& strips, int planes = 1);

private:
    struct Cut {
        Size piece;
        Size step;
        /// Of results.
        Size batch;
        Size batches;
    };

    Cut cutFor(Size piece, int stepX) const;
    Strips batchOf(const Cut& cut, int index) const;
    double costOf(const Cut& cut, const Device& device) const;
    size_t rowBytes() const { return size_t{STRIP_WIDTH} * CV_ELEM_SIZE1(task_.depth); }
    size_t imageBytesOf(const Strips& strips) const;
    size_t resultBytesOf(const Strips& strips) const;

    StripTask task_;
    Cut cut_;
    double cost_ = std::numeric_limits<double>::infinity();
};

/// The stages' table of roots of unity, for Job::plan().
struct StripRoots {
    /// The depth.
    using Key = int;

    StripRoots(Device& device, Key depth);

    Key key;
    DeviceTable<uchar> table;
};

/// What the stages work in. `Complex` is Vec2f or Vec2d, as the plan's depth is.
template <class Complex>
struct StripBuffers {
    StripBuffers(Job& job, const StripPlan& plan)
        : roots(job.plan<StripRoots>(plan.task().depth)->table.buffer.handle()),
          image(job.scratch(plan.imageBytes()).as<Complex>()),
          results(job.scratch(plan.resultBytes()).as<Complex>()), needsRepair(job.scratch<uint>(1)) {}

    DevicePointer<const Complex> roots;
    DevicePointer<Complex> image;
    DevicePointer<Complex> results;
    /// A word that kernels set if they leave some results to be summed directly.
    DevicePointer<uint> needsRepair;
};

} // namespace cv::gpufeat::impl
