#include "ops/orb/spread_plan.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr int mainShift = GRID_FRACTION_BITS;
constexpr int wholeShift = mainShift + 4;
constexpr double longestCellSide = 42; // halving makes them about 30
constexpr double leastBoxPixels = 32;
/// In a larger box two corners could make the same claim.
constexpr double longestBoxSide = 1 << CLAIM_POSITION_BITS;

/// How one side of a level is divided.
struct Axis {
    int pixels;
    int mainBoxes;
    int shift = wholeShift;

    int boxes() const { return ((mainBoxes << mainShift) - 1) / (1 << shift) + 1; }
    double boxSide() const { return std::ldexp(static_cast<double>(pixels) / mainBoxes, shift - mainShift); }
};

struct Division {
    Axis x;
    Axis y;

    int64 boxes() const { return int64{x.boxes()} * y.boxes(); }
    bool canBeHalved() const { return x.boxSide() * y.boxSide() >= 2 * leastBoxPixels; }

    /// Along the boxes' longer side, but so that the main grid is one of the steps.
    Division halved() const {
        Division finer = *this;
        const bool isOneMain = (x.shift > mainShift) != (y.shift > mainShift);
        --((isOneMain ? x.shift > mainShift : x.boxSide() >= y.boxSide()) ? finer.x : finer.y).shift;
        return finer;
    }

    BoxGrid placedAt(int& end) const {
        const BoxGrid grid{x.shift, y.shift, x.boxes(), end};
        end += static_cast<int>(boxes());
        return grid;
    }
};

/// The finest in which the quota has room for a corner from every box.
Division firstDivision(const CornerLevel& level) {
    Division division{{level.pixels.width, MAIN_GRID_COLUMNS}, {level.pixels.height, MAIN_GRID_ROWS}};
    while (std::max(division.x.boxSide(), division.y.boxSide()) > longestBoxSide ||
           (division.canBeHalved() && division.halved().boxes() <= level.quota))
        division = division.halved();
    return division;
}

/// Cells are no larger than the boxes of the main grid or of the first grid, whichever are larger. Otherwise
/// a strong corner in one box would bar the weak corners of its neighbour.
Axis cellAxis(Axis axis) {
    axis.shift = std::max(axis.shift, mainShift);
    while (axis.boxSide() > longestCellSide)
        --axis.shift;
    return axis;
}

} // namespace

SpreadPlan::SpreadPlan(Device& device, const Key& wanted) : key(wanted) {
    const auto orb = device.plans().get<OrbPlan>(device, wanted);
    std::vector<SpreadLevel> spreads;
    for (const CornerLevel& level : orb->levels) {
        SpreadLevel& spread = spreads.emplace_back();
        Division division = firstDivision(level);
        spread.cells = Division{cellAxis(division.x), cellAxis(division.y)}.placedAt(boxCount);
        spread.grids[spread.gridCount++] = division.placedAt(boxCount);
        while (spread.gridCount < SPREAD_GRIDS && division.canBeHalved()) {
            division = division.halved();
            spread.grids[spread.gridCount++] = division.placedAt(boxCount);
        }
    }
    levelTable = device.allocateFilled(spreads);
}

} // namespace cv::gpufeat::impl
