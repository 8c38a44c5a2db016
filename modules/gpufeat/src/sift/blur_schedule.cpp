#include "sift/blur_schedule.hpp"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace cv::gpufeat::impl {
namespace {

#define GPUFEAT_LISTED(radius) radius,
constexpr int unrolledRadii[] = {UNROLLED_RADII(GPUFEAT_LISTED)};

/// The blur that makes a level from the one before, or the first from the image, as stock SIFT computes it.
double sigmaOfStep(const ScaleSpaceShape& shape, int level) {
    if (level > 0) {
        const double ratio = std::pow(2.0, 1.0 / shape.layers);
        const double before = std::pow(ratio, level - 1) * shape.sigma;
        return std::sqrt(before * ratio * (before * ratio) - before * before);
    }
    // The image is taken to have a blur of half a pixel. Reduced octaves are blurred in the image's pixels.
    const float wanted = std::ldexp(static_cast<float>(shape.sigma), std::max(shape.firstOctave, 0));
    const float present = std::ldexp(0.5F, std::max(-shape.firstOctave, 0));
    return std::sqrt(std::max(wanted * wanted - present * present, 0.01F));
}

/// Sets the radius and weights of cv::GaussianBlur on floats.
void setKernel(TileRow& row, double sigma, std::vector<float>& table) {
    const int radius = (cvRound(sigma * 8 + 1) | 1) / 2;
    const std::vector<float> weights = getGaussianKernel(2 * radius + 1, sigma, CV_32F);
    const int* unrolled = std::lower_bound(std::begin(unrolledRadii), std::end(unrolledRadii), radius);
    if (unrolled != std::end(unrolledRadii) && row.reduction == 0) {
        row.radius = *unrolled;
        row.firstWeight = -1;
        std::copy(weights.begin() + radius, weights.end(), row.weights);
    } else {
        row.radius = radius;
        row.firstWeight = static_cast<int>(table.size());
        table.insert(table.end(), weights.begin(), weights.end());
    }
}

/// Tall tiles do less work twice. Short ones finish sooner, which is what counts in a small octave.
int tileHeightFor(const TileRow& row) {
    const int64 pixels = int64{row.width} * row.height;
    const int wanted = pixels > 1000000 ? 4 * BLUR_RUN : pixels > 200000 ? 2 * BLUR_RUN : BLUR_RUN;
    const int pitch = BLUR_TILE_WIDTH + 2 * static_cast<int>(alignSize(row.radius, 4)) + 4;
    const int rows = row.firstWeight < 0 ? BLUR_TILE_FLOATS / pitch : ANY_BLUR_ROWS;
    return std::clamp((rows - 2 * row.radius) / BLUR_RUN * BLUR_RUN, int{BLUR_RUN}, wanted);
}

/// A level's rows of tiles in the schedule.
struct Pass {
    int firstRow = 0;
    int rowCount = 0;
    int tileHeight = 0;
    int tilesAcross = 0;
};

class Scheduler {
public:
    Scheduler(const ScaleSpaceShape& shape, const std::vector<Octave>& octaves, int imagePitch)
        : shape_(shape), octaves_(octaves) {
        for (int level = 0; level <= shape.topLevel; ++level) {
            TileRow& row = levelTemplates_.emplace_back();
            row.reduction = level == 0 ? std::max(shape.firstOctave, 0) : 0;
            setKernel(row, sigmaOfStep(shape, level), schedule_.weights);
        }
        // Each octave waits for level `layers` of the one before, and that chain is the longest.
        std::vector<Pass> chainEnds;
        Pass before = addFirstLevel(imagePitch);
        for (size_t index = 0; index < octaves.size(); ++index) {
            for (int level = 1; level <= shape.layers; ++level)
                before = addLevel(index, level, before, Range(0, 0));
            chainEnds.push_back(before);
        }
        // The levels above it are spread over the chain's later steps, which are too small to fill a device.
        // Those for the other kernel come after it instead, or each step would need a launch of its own.
        const int lastStep = *std::max_element(steps_.begin(), steps_.end());
        for (size_t index = 0; index < octaves.size(); ++index) {
            before = chainEnds[index];
            for (int level = shape.layers + 1; level <= shape.topLevel; ++level) {
                const int chainEnd = steps_[chainEnds[index].firstRow];
                const int afterChain = lastStep + level - shape.layers;
                const bool isUnrolled = levelTemplates_[level].firstWeight < 0;
                before = addLevel(index, level, before,
                                  isUnrolled ? Range(chainEnd + 1, lastStep) : Range(afterChain, afterChain));
            }
        }
    }

    BlurSchedule finish(bool groupsCanWait) {
        std::vector<int> order(steps_.size());
        std::iota(order.begin(), order.end(), 0);
        const auto keyOf = [&](int row) {
            return std::pair(steps_[row], schedule_.rows[row].firstWeight < 0);
        };
        std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return keyOf(a) < keyOf(b); });
        int lastStep = 0;
        for (const int index : order) {
            for (TileTask task = firstTasks_[index]; task.left < schedule_.rows[index].width;
                 task.left += BLUR_TILE_WIDTH)
                schedule_.tasks.push_back(task);
            const auto [step, isUnrolled] = keyOf(index);
            std::vector<BlurLaunch>& launches = schedule_.launches;
            if (launches.empty() || launches.back().isUnrolled != isUnrolled ||
                (step != lastStep && !groupsCanWait))
                launches.push_back({0, isUnrolled});
            launches.back().endTask = static_cast<int>(schedule_.tasks.size());
            lastStep = step;
        }
        return std::move(schedule_);
    }

private:
    TileRow rowFor(size_t index, int level) const {
        const Octave& octave = octaves_[index];
        TileRow row = levelTemplates_[level];
        row.target = octave.firstLevel + level * octave.levelStride;
        row.width = octave.width;
        row.height = octave.height;
        row.pitch = octave.pitch;
        row.tileHeight = tileHeightFor(row);
        if (level == shape_.layers && index + 1 < octaves_.size()) {
            row.halved = octaves_[index + 1].firstLevel;
            row.halvedPitch = octaves_[index + 1].pitch;
        }
        // This level less the one before is the difference of layer level - 1.
        const bool isSearched = shape_.isSearched && level >= 2 && level <= shape_.layers + 1;
        row.firstMark = isSearched ? octave.firstMark + (level - 2) * octave.markColumns : -1;
        row.markStride = shape_.layers * octave.markColumns;
        return row;
    }

    Pass passOf(const TileRow& row) const {
        return {static_cast<int>(steps_.size()), divUp(row.height, row.tileHeight), row.tileHeight,
                divUp(row.width, BLUR_TILE_WIDTH)};
    }

    void addRow(const TileRow& row, int step, int firstAwaited, int awaitedCount, int awaitedTiles) {
        firstTasks_.push_back({static_cast<int>(steps_.size()), 0, firstAwaited, awaitedCount, awaitedTiles});
        schedule_.rows.push_back(row);
        steps_.push_back(step);
    }

    Pass addFirstLevel(int imagePitch) {
        TileRow row = rowFor(0, 0);
        row.readsImage = 1;
        row.sourceWidth = shape_.size.width;
        row.sourceHeight = shape_.size.height;
        row.sourcePitch = imagePitch;
        row.enlargement = std::max(-shape_.firstOctave, 0);
        row.halfPixel = row.enlargement == 1 && !shape_.preciseUpscale;
        const Pass pass = passOf(row);
        for (int i = 0; i < pass.rowCount; ++i, row.top += row.tileHeight) {
            addRow(row, 0, 0, 0, 0);
        }
        return pass;
    }

    /// The rows are spread evenly over `steps`, or come later if their sources do.
    Pass addLevel(size_t index, int level, const Pass& before, Range steps) {
        TileRow row = rowFor(index, level);
        row.source = row.target - octaves_[index].levelStride;
        row.sourceWidth = row.width;
        row.sourceHeight = row.height;
        row.sourcePitch = row.pitch;
        // An octave's first level is written by the octave before, half a tile at a time.
        const int awaitedHeight = level == 1 && index > 0 ? before.tileHeight / 2 : before.tileHeight;
        const Pass pass = passOf(row);
        for (int i = 0; i < pass.rowCount; ++i, row.top += row.tileHeight) {
            // A tile that ends beyond the level reads mirrored rows, up to a run further back.
            const int firstRead = std::min(row.top, row.height - 1 - BLUR_RUN) - row.radius;
            const int first = std::max(firstRead, 0) / awaitedHeight;
            const int last =
                std::min(row.top + row.tileHeight + row.radius - 1, row.height - 1) / awaitedHeight;
            const int spread = steps.start + std::max(steps.size(), 0) * i / pass.rowCount;
            addRow(row, std::max(steps_[before.firstRow + last] + 1, spread), before.firstRow + first,
                   last - first + 1, before.tilesAcross);
        }
        return pass;
    }

    const ScaleSpaceShape& shape_;
    const std::vector<Octave>& octaves_;
    std::vector<TileRow> levelTemplates_;
    BlurSchedule schedule_;
    std::vector<TileTask> firstTasks_; // of each row
    std::vector<int> steps_;           // of each row; they never fall within a level
};

} // namespace

BlurSchedule scheduleBlurs(const ScaleSpaceShape& shape, const std::vector<Octave>& octaves, int imagePitch,
                           bool groupsCanWait) {
    return Scheduler(shape, octaves, imagePitch).finish(groupsCanWait);
}

} // namespace cv::gpufeat::impl
