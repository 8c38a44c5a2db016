#include "ops/sift/scale_space.hpp"

#include "ops/sift/kernels.hpp"
#include "ops/sift/memory.hpp"
#include "primitives/image/import.hpp"
#include "primitives/pyramid/pyramid.hpp"

namespace cv::gpufeat::impl {
namespace {

/// Kernels read whole words, so an image whose rows end within one is copied.
GrayBatch importInWholeWords(Job& job, const std::vector<Array>& images, const InputRange& range,
                             const ScaleSpacePlan& plan) {
    if (plan.image.width % 4 == 0)
        return importBatch(job, images, range);
    const DeviceBytes buffer = job.scratch(plan.imageStride * images.size());
    for (size_t i = 0; i < images.size(); ++i)
        importImage(job, images[i], range, {buffer, i * plan.imageStride, plan.image});
    return {buffer, {0, plan.imageStride, plan.image}};
}

/// Makes an octave's source from the image if it is the first, and otherwise from the source before.
void makeSource(Job& job, const ScaleSpaces& spaces, const GrayBatch& grays, int imageCount, int index) {
    const ScaleSpacePlan& plan = *spaces.plan;
    const ScaleSpaceShape& shape = plan.key;
    const Octave& octave = plan.octaves[index];
    SourceParams params{};
    params.images = grays.layout;
    params.spaceStride = plan.spaceStride;
    params.readsImage = index == 0;
    params.from = index == 0 ? 0 : plan.octaves[index - 1].source;
    params.fromWidth = index == 0 ? shape.size.width : plan.octaves[index - 1].width;
    params.fromHeight = index == 0 ? shape.size.height : plan.octaves[index - 1].height;
    params.to = octave.source;
    params.width = octave.width / shape.phasesOf(index);
    params.height = octave.height / shape.phasesOf(index);
    if (shape.readsImage(index)) {
        params.shift = std::max(-shape.firstOctave - 1, 0); // the filters double it once more
        const int tiles = divUp(params.width, CONVERTED_TILE_WIDTH) * divUp(params.height, SOURCE_BAND);
        job.launch(kernel::convertImage, {tiles, imageCount}, grays.buffer, spaces.levels, params);
        return;
    }
    const Reduction& reduction = index == 0 ? plan.toFirstOctave : plan.toNextOctave;
    params.shift = reduction.shift;
    params.radius = reduction.radius;
    params.weights = reduction.weights;
    params.sampleCount = reduction.sampleCount;
    const int tiles = divUp(params.width, REDUCED_TILE_SIDE) * divUp(params.height, REDUCED_TILE_SIDE);
    job.launch(kernel::reduceSource, {tiles, imageCount}, grays.buffer, spaces.levels, plan.weights, params);
}

void makeLevels(Job& job, const ScaleSpaces& spaces, const GrayBatch& grays, int imageCount, Range indices,
                float threshold) {
    const ScaleSpacePlan& plan = *spaces.plan;
    const ScaleSpaceShape& shape = plan.key;
    const bool isLast = indices.end == shape.octaveCount;
    BlurParams params{};
    params.spaceStride = plan.spaceStride;
    params.markStride = plan.markStride;
    params.firstOctave = indices.start;
    params.endOctave = indices.end;
    const Range steps = shape.readsImage(indices.start) ? plan.stepsFromImage : plan.stepsFromLevelZero;
    params.firstStep = steps.start;
    params.endStep = steps.end;
    params.samplesNext = !isLast;
    params.layers = shape.layers;
    params.isCentred = shape.isCentred();
    params.clearedWords = indices.start == 0 ? spaces.counterStride : 0;
    params.threshold = threshold;
    params.enlarges = shape.phasesOf(indices.start) == 2;
    params.firstTile = plan.octaves[indices.start].firstTile;
    const int endTile = isLast ? plan.tileCount : plan.octaves[indices.end].firstTile;
    const Grid grid{endTile - params.firstTile, imageCount};
    if (!plan.usesTensorCores)
        job.launch(params.enlarges ? kernel::blurEnlargedOctave : kernel::blurOctaves, grid, spaces.levels,
                   spaces.marks, spaces.settled, spaces.counters, plan.octaveTable, plan.steps, plan.weights,
                   params);
    else if (shape.readsImage(indices.start))
        job.launch(kernel::blurImageOnTensorCores, grid, grays.buffer, grays.layout, spaces.levels,
                   spaces.marks, spaces.settled, spaces.counters, plan.octaveTable, plan.tensorSteps, params);
    else
        job.launch(kernel::blurSourcesOnTensorCores, grid, spaces.levels, spaces.marks, spaces.settled,
                   spaces.counters, plan.octaveTable, plan.tensorSteps, params);
}

/// Blurs each level of an octave from the one before. The octave before has made its level 0.
void chainLevels(Job& job, const ScaleSpaces& spaces, const GrayBatch& grays, int imageCount, int index) {
    const ScaleSpacePlan& plan = *spaces.plan;
    const ScaleSpaceShape& shape = plan.key;
    const Octave& octave = plan.octaves[index];
    const bool isLast = index + 1 == shape.octaveCount;
    const Octave& next = plan.octaves[isLast ? index : index + 1];
    const Grid grid{(isLast ? plan.tileCount : next.firstTile) - octave.firstTile, imageCount};
    ChainParams params{};
    params.spaceStride = plan.spaceStride;
    params.next = next.firstLevel;
    params.width = octave.width;
    params.height = octave.height;
    params.pitch = octave.pitch;
    params.isCentred = shape.isCentred();
    params.to = octave.firstLevel;
    if (index == 0) {
        params.to += octave.levelStride; // the room of level 1 is still free
        job.launch(kernel::doubleImage, grid, grays.buffer, grays.layout, spaces.levels, params);
    }
    for (int level = index == 0 ? 0 : 1; level <= shape.topLevel; ++level) {
        params.from = params.to;
        params.to = octave.firstLevel + level * octave.levelStride;
        params.nextPitch = level == shape.layers && !isLast ? next.pitch : 0;
        params.radius = plan.chain[level].radius;
        params.reach = plan.chain[level].reach;
        params.weights = plan.chain[level].weights;
        job.launch(kernel::blurLevel, grid, spaces.levels, plan.weights, params);
    }
}

void markLevels(Job& job, const ScaleSpaces& spaces, int imageCount, float threshold) {
    const ScaleSpacePlan& plan = *spaces.plan;
    BlurParams params{};
    params.spaceStride = plan.spaceStride;
    params.markStride = plan.markStride;
    params.endOctave = plan.key.octaveCount;
    params.layers = plan.key.layers;
    params.clearedWords = spaces.counterStride;
    params.threshold = threshold;
    job.launch(kernel::markLevels, {plan.tileCount, imageCount}, spaces.levels, spaces.marks, spaces.settled,
               spaces.counters, plan.octaveTable, params);
}

/// The cards with room for two groups of those kernels are also the ones whose tensor cores are fast enough.
bool mayUseTensorCores(const Job& job) {
    return job.hasCudaKernels() && job.device().mostLocalBytes() >= size_t{2} * TENSOR_LOCAL_BYTES;
}

} // namespace

ScaleSpacePlan::ScaleSpacePlan(Device& device, const Key& shape) : key(shape) {
    requireRoom(device, shape);
    const ScaleSpaceFilters made(shape, shape.mayUseTensorCores);
    usesTensorCores = !made.tensorSteps.empty();
    image = placeLevel(shape.size, {}, imageStride);
    for (int index = 0; index < shape.octaveCount; ++index) {
        const Size size = shape.sizeOf(index);
        Octave& octave = octaves.emplace_back();
        octave.width = size.width;
        octave.height = size.height;
        octave.pitch = roundUp(size.width, BLUR_TILE_WIDTH);
        octave.firstLevel = spaceStride;
        octave.levelStride = size_t{1} * octave.pitch * alignSize(size.height, BLUR_RUN);
        octave.firstMark = static_cast<int>(markStride);
        octave.markColumns = static_cast<int>(alignSize(size.width, 2));
        octave.markCount =
            shape.isSearched ? divUp(size.height, BLUR_RUN) * shape.layers * octave.markColumns : 0;
        octave.firstChunk = chunkCount;
        octave.firstTile = tileCount;
        octave.number = shape.firstOctave + index;
        octave.scale = std::ldexp(1.F, octave.number);
        // A source that has no room of its own lies in the next octave's levels, which start here too.
        octave.source = spaceStride += octave.levelStride * (shape.topLevel + 1);
        spaceStride += static_cast<size_t>(shape.ownSourceFloats(index));
        markStride += octave.markCount;
        chunkCount += divUp(octave.markCount, REFINE_CHUNK);
        const int phases = shape.isChained() ? 1 : shape.phasesOf(index);
        const Size tile = usesTensorCores ? Size(TENSOR_TILE_SIDE, TENSOR_TILE_SIDE)
                                          : Size(BLUR_TILE_WIDTH, phases * BLUR_SOURCE_ROWS);
        tileCount += divUp(size.width, tile.width) * divUp(size.height, tile.height);
    }
    stepsFromLevelZero = made.stepsFromLevelZero;
    stepsFromImage = made.stepsFromImage;
    toFirstOctave = made.toFirstOctave;
    toNextOctave = made.toNextOctave;
    chain = made.chain;
    octaveTable = device.allocateFilled(octaves);
    weights = device.allocateFilled(made.weights);
    if (usesTensorCores)
        tensorSteps = device.allocateFilled(made.tensorSteps);
    else if (!shape.isChained())
        steps = device.allocateFilled(made.steps);
}

ScaleSpaces::ScaleSpaces(Job& job, const ScaleSpaceShape& shape, const std::vector<Array>& images,
                         const InputRange& range, int tallyWords, float threshold)
    : plan(job.plan<ScaleSpacePlan>({shape, mayUseTensorCores(job)})), counterStride(tallyWords) {
    const int imageCount = static_cast<int>(images.size());
    levels = job.scratch<float>(plan->spaceStride * imageCount);
    marks = job.scratch<ushort>(plan->markStride * imageCount);
    settled = job.scratch<ushort>(plan->markStride * imageCount);
    counters = job.scratch<unsigned>(size_t{1} * counterStride * imageCount);
    const GrayBatch grays = importInWholeWords(job, images, range, *plan);
    if (shape.isChained()) {
        for (int index = 0; index < shape.octaveCount; ++index)
            chainLevels(job, *this, grays, imageCount, index);
        if (shape.isSearched)
            markLevels(job, *this, imageCount, threshold);
        return;
    }

    int firstUnmade = 0;
    for (int index = 0; index < shape.octaveCount; ++index) {
        const bool hasSource =
            index == 0 ? shape.readsImage(0) && plan->usesTensorCores : shape.hasOwnLaunch(index - 1);
        if (!hasSource)
            makeSource(job, *this, grays, imageCount, index);
        if (shape.hasOwnLaunch(index) || index + 1 == shape.octaveCount) {
            makeLevels(job, *this, grays, imageCount, {firstUnmade, index + 1}, threshold);
            firstUnmade = index + 1;
        }
    }
}

} // namespace cv::gpufeat::impl
