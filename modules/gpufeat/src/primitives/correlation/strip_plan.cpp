#include "primitives/correlation/strip_plan.hpp"

#include "primitives/correlation/tuning.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr int columnBlocks = FFT_LENGTH / STRIP_LINES;

int wholeLines(int rows) { return roundUp(rows, STRIP_LINES); }

/// The size of equal shares of `count`, when there are as few as possible and none is above `most`.
int evenShare(int count, int most) { return divUp(count, divUp(count, most)); }

Pieces piecesFor(Size templ, Size piece) {
    return {piece.width, piece.height, divUp(templ.width, piece.width), divUp(templ.height, piece.height)};
}

/// The time of a transform, as a share of that in fast doubles.
double relativeTime(StripPrecision precision, int slownessOfDoubles) {
    if (precision != StripPrecision::doubles)
        return precision == StripPrecision::floats ? tuning::shareOfFloats : tuning::shareOfFloatPairs;
    return slownessOfDoubles == 0 ? std::numeric_limits<double>::infinity()
                                  : std::max(1.0, slownessOfDoubles / tuning::hiddenSlownessOfDoubles);
}

/// Each number becomes a float and what that leaves out.
Mat asFloatPairs(const Mat& doubles) {
    Mat leading;
    Mat errors;
    Mat pairs;
    doubles.convertTo(leading, CV_32F);
    leading.convertTo(errors, CV_64F);
    Mat(doubles - errors).convertTo(errors, CV_32F);
    merge(std::vector{leading, errors}, pairs);
    return pairs;
}

} // namespace

StripPrecision quickestWidePrecision(int slownessOfDoubles) {
    return relativeTime(StripPrecision::doubles, slownessOfDoubles) <=
                   relativeTime(StripPrecision::floatPairs, slownessOfDoubles)
               ? StripPrecision::doubles
               : StripPrecision::floatPairs;
}

void StripTask::addResult(int imagePlane, int templatePlane, int termCount) {
    const int shift = 4 * results.count++;
    results.firstImagePlanes |= static_cast<Offset>(imagePlane) << shift;
    results.firstTemplatePlanes |= static_cast<Offset>(templatePlane) << shift;
    results.termCounts |= static_cast<Offset>(termCount) << shift;
    imagePlanes = std::max(imagePlanes, imagePlane + termCount);
    templatePlanes = std::max(templatePlanes, templatePlane + termCount);
    terms += termCount;
}

StripPlan::StripPlan(const Device& device, const StripTask& task) : task_(task) {
    task_.memoryBudget = std::min(task.memoryBudget, device.largestBuffer());
    const auto consider = [&](Size piece, int stepX) {
        const Cut cut = cutFor(piece, stepX);
        const double cost = costOf(cut, device);
        if (cost < cost_)
            std::tie(cost_, cut_) = std::tuple(cost, cut);
    };
    // Pieces side by side share strips, so their step is a piece's width. One strip may hold all the results.
    const int pieceWidth = std::max<int>(FFT_LENGTH, STRIP_WIDTH + 1 - task.result.width);
    int lastHeight = 0;
    for (const int mostRows : {FFT_LENGTH + 1 - STRIP_LINES, 448, 384, 320, 256, 192}) {
        const int height = evenShare(task.templ.height, mostRows);
        if (std::exchange(lastHeight, height) == height)
            continue;
        if (task.templ.width <= STRIP_WIDTH)
            consider({task.templ.width, height}, STRIP_WIDTH + 1 - task.templ.width);
        if (task.templ.width > pieceWidth)
            consider({pieceWidth, height}, pieceWidth);
    }
}

StripPlan::Cut StripPlan::cutFor(Size piece, int stepX) const {
    const Size step(stepX, (FFT_LENGTH + 1 - piece.height) / STRIP_LINES * STRIP_LINES);
    const Size all(divUp(task_.result.width, step.width), divUp(task_.result.height, step.height));
    const size_t budget = task_.memoryBudget;
    const size_t room = budget - std::min(templateBytes(piecesFor(task_.templ, piece)), budget / 4 * 3);
    Cut cut{piece, step, {}, {1, 1}};
    for (;;) {
        const Size tiles(divUp(all.width, cut.batches.width), divUp(all.height, cut.batches.height));
        cut.batch = {tiles.width * step.width, tiles.height * step.height};
        cut.batches = {divUp(all.width, tiles.width), divUp(all.height, tiles.height)};
        const Strips first = batchOf(cut, 0);
        if (tiles == Size(1, 1) || imageBytesOf(first) + resultBytesOf(first) <= room)
            return cut;
        // Batches above one another transform the rows between them twice, so that is the last resort.
        if (tiles.width > 1)
            cut.batches.width = divUp(all.width, tiles.width * 7 / 8);
        else
            cut.batches.height = divUp(all.height, tiles.height * 7 / 8);
    }
}

Strips StripPlan::batchOf(const Cut& cut, int index) const {
    const Point corner(index % cut.batches.width * cut.batch.width,
                       index / cut.batches.width * cut.batch.height);
    const Rect area = Rect(corner, cut.batch) & Rect({}, task_.result);
    const int strips = divUp(area.width, cut.step.width);
    return {area.x,
            area.y,
            task_.margin.x,
            task_.margin.y,
            cut.step.width,
            cut.step.height,
            strips + piecesFor(task_.templ, cut.piece).across - 1,
            wholeLines(area.height + task_.templ.height - 1),
            strips,
            wholeLines(area.height)};
}

double StripPlan::costOf(const Cut& cut, const Device& device) const {
    const Pieces pieces = piecesFor(task_.templ, cut.piece);
    const Strips first = batchOf(cut, 0);
    // This also keeps the grids within bounds.
    const size_t largestBuffer = std::min(device.largestBuffer(), size_t{16} << 30);
    if (std::max(templateBytes(pieces), imageBytesOf(first)) > largestBuffer)
        return std::numeric_limits<double>::infinity();

    const double pieceCount = 1.0 * pieces.across * pieces.down;
    const double strips = divUp(task_.result.width, cut.step.width);
    const double batches = 1.0 * cut.batches.width * cut.batches.height;
    const double rows = task_.imagePlanes * (strips + cut.batches.width * (pieces.across - 1.0)) *
                            (task_.result.height + cut.batches.height * (task_.templ.height - 1.0)) +
                        task_.results.count * strips * task_.result.height +
                        task_.templatePlanes * pieceCount * pieces.height;
    const double tiles = strips * divUp(task_.result.height, cut.step.height);
    const double columns = FFT_LENGTH * (tiles * (task_.terms * pieceCount + task_.results.count) +
                                         task_.templatePlanes * pieceCount);
    const double each = relativeTime(task_.precision, device.slownessOfDoubles());
    return tuning::stripsStartTime + tuning::stripsBatchTime * batches +
           each * (tuning::rowTransformTime * rows + tuning::columnTransformTime * columns) /
               device.computeUnits();
}

bool StripPlan::isWasteful() const {
    constexpr size_t allowance = size_t{512} << 20;
    constexpr size_t bytesForSample = 64;
    return std::isfinite(cost_) &&
           templateBytes(piecesOf(task_.templ)) + imageBytes() >
               task_.memoryBudget + allowance + bytesForSample * task_.templ.area() * task_.templatePlanes;
}

Pieces StripPlan::piecesOf(Size templ) const { return piecesFor(templ, cut_.piece); }

size_t StripPlan::imageBytesOf(const Strips& strips) const {
    return rowBytes() * task_.imagePlanes * strips.imageStrips * strips.imageRows;
}

size_t StripPlan::resultBytesOf(const Strips& strips) const {
    return rowBytes() * task_.results.count * strips.resultStrips * strips.resultRows;
}

size_t StripPlan::templateBytes(Pieces pieces) const {
    return rowBytes() * task_.templatePlanes * pieces.across * pieces.down * FFT_LENGTH;
}

Grid StripPlan::imageRowsGrid(const Strips& strips) const {
    return {strips.imageRows / STRIP_LINES, strips.imageStrips, task_.imagePlanes};
}

Grid StripPlan::pieceRowsGrid(Pieces pieces) const {
    return {divUp(pieces.height, STRIP_LINES), pieces.across * pieces.down, task_.templatePlanes};
}

Grid StripPlan::pieceColumnsGrid(Pieces pieces) const {
    return {pieces.across * pieces.down * task_.templatePlanes, 1, columnBlocks};
}

Grid StripPlan::columnsGrid(const Strips& strips) const {
    return {divUp(strips.resultRows, strips.stepY) * task_.results.count, strips.resultStrips, columnBlocks};
}

double StripPlan::operationsOfColumnBlock(const Strips& strips, Pieces pieces) const {
    // The wider precisions are used only where they take at most about ten times as long as floats.
    const double ofTransform = FFT_LENGTH * (task_.precision == StripPrecision::floats ? 50 : 500);
    const double tiles = 1.0 * divUp(strips.resultRows, strips.stepY) * strips.resultStrips;
    return ofTransform * STRIP_LINES * tiles *
           (1.0 * task_.terms * pieces.across * pieces.down + task_.results.count);
}

Grid StripPlan::resultRowsGrid(const Strips& strips, int planes) {
    return {strips.resultRows / STRIP_LINES, strips.resultStrips, planes};
}

StripRoots::StripRoots(Device& device, Key precision) : key(precision) {
    std::vector<Complexd> roots;
    for (const int period : {4 * FFT_LENGTH, int{FFT_LENGTH}})
        for (int i = 0; i < FFT_LENGTH; ++i)
            roots.emplace_back(std::cos(2 * CV_PI * i / period), -std::sin(2 * CV_PI * i / period));
    Mat numbers = Mat(roots).reshape(1);
    if (precision == StripPrecision::floats)
        numbers.convertTo(numbers, CV_32F);
    else if (precision == StripPrecision::floatPairs)
        numbers = asFloatPairs(numbers);
    table = device.allocateFilled(std::vector<uchar>(numbers.datastart, numbers.dataend));
}

} // namespace cv::gpufeat::impl
