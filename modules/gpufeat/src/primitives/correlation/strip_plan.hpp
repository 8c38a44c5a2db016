#pragma once

// The sizes and buffers for the stages of strips.h, which score maps and convolution share.

#include "primitives/correlation/kernels/strips.h"
#include "runtime/job.hpp"
#include "runtime/slices.hpp"

namespace cv::gpufeat::impl {

/// The numbers of the transforms. Each has a file in kernels/.
enum class StripPrecision { floats, doubles, floatPairs };

/// Whichever of doubles and pairs of floats is quicker on a device with that Device::slownessOfDoubles().
StripPrecision quickestWidePrecision(int slownessOfDoubles);

/// What is to be correlated.
struct StripTask {
    /// Adds a result of `termCount` planes of each, from those on.
    void addResult(int imagePlane, int templatePlane, int termCount = 1);

    StripPrecision precision = StripPrecision::floats;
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
    static Grid resultRowsGrid(const Strips& strips, int planes = 1);

    /// Launches a COLUMNS_KERNEL, in slices if a template of many pieces makes it long.
    template <class ColumnsKernel, class Buffers, class Spectra>
    void correlateColumns(Job& job, const ColumnsKernel& kernel, const Buffers& buffers, Spectra templ,
                          const Strips& strips, Pieces pieces) const {
        const Grid all = columnsGrid(strips);
        forEachSlice(
            all.z, operationsOfColumnBlock(strips, pieces), launchBudget(job.device()), [&](Range blocks) {
                job.launch(kernel, {all.x, all.y, blocks.size()}, buffers.image, templ, buffers.roots,
                           buffers.results, strips, pieces, task_.results, blocks.start);
            });
    }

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
    Grid columnsGrid(const Strips& strips) const;
    double operationsOfColumnBlock(const Strips& strips, Pieces pieces) const;
    size_t rowBytes() const {
        return FFT_LENGTH * (task_.precision == StripPrecision::floats ? sizeof(Vec2f) : sizeof(WideComplex));
    }
    size_t imageBytesOf(const Strips& strips) const;
    size_t resultBytesOf(const Strips& strips) const;

    StripTask task_;
    Cut cut_;
    double cost_ = std::numeric_limits<double>::infinity();
};

/// The stages' table of roots of unity, for Job::plan().
struct StripRoots {
    using Key = StripPrecision;

    StripRoots(Device& device, Key precision);

    Key key;
    DeviceTable<uchar> table;
};

/// What the stages work in. `Complex` is Vec2f or WideComplex, as the plan's precision needs.
template <class Complex>
struct StripBuffers {
    StripBuffers(Job& job, const StripPlan& plan)
        : roots(job.plan<StripRoots>(plan.task().precision)->table.buffer.handle()),
          image(job.scratch(plan.imageBytes()).as<Complex>()),
          results(job.scratch(plan.resultBytes()).as<Complex>()), needsRepair(job.scratch<uint>(1)) {}

    DevicePointer<const Complex> roots;
    DevicePointer<Complex> image;
    DevicePointer<Complex> results;
    /// A word that kernels set if they leave some results to be summed directly.
    DevicePointer<uint> needsRepair;
};

} // namespace cv::gpufeat::impl
