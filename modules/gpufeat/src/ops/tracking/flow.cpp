#include "ops/tracking/flow.hpp"

#include "ops/tracking/kernels.hpp"
#include "ops/tracking/tuning.hpp"
#include "primitives/image/device_image.hpp"
#include "runtime/require.hpp"

#include <array>
#include <cstring>

namespace cv::gpufeat::impl {
namespace {

constexpr int rowAlignment = 16;
constexpr int widestWindow = FLOW_RUN * FLOW_MOST_THREADS;

FlowLevelParams paramsFor(const Pyramids& pyramids, int level, int derived) {
    const FlowShape& shape = pyramids.shape;
    FlowLevelParams p{};
    p.stride = shape.bytes();
    p.first = pyramids.offset;
    p.derivatives = shape.layout().derivatives;
    p.level = shape.layout().levels[level];
    p.finer = shape.layout().levels[std::max(level - 1, 0)];
    p.channels = shape.channels();
    p.lead = shape.lead();
    p.top = shape.window().height;
    p.tilesAcross = divUp(p.level.pitch, 4 * FLOW_TILE_WORDS);
    p.derivedPyramids = derived;
    return p;
}

/// Small levels are bound by the slowest thread, and large ones by the loads in flight.
Grid chooseTiles(const Job& job, FlowLevelParams& p, int count) {
    const auto tilesFor = [&](int turns) {
        return p.tilesAcross * divUp(p.level.height + 2 * p.top, turns * FLOW_TURN_ROWS - 2);
    };
    p.turns = FLOW_MOST_TURNS;
    while (p.turns > 1 &&
           1.0 * tilesFor(p.turns) * count < tuning::leastTilesOfUnit * job.device().computeUnits())
        p.turns /= 2;
    return {tilesFor(p.turns), count};
}

auto flowKernelFor(const Job& job, const FlowParams& p, double points) {
    const int runsInRow = divUp(p.windowWidth * p.channels, FLOW_RUN);
    const int bands = divUp(p.windowHeight, FLOW_MOST_THREADS / runsInRow);
    if (bands > 1)
        return bands == 2 ? kernel::trackTwoBandWindows : kernel::trackAnyWindows;
    const int runs = runsInRow * p.windowHeight;
    if (p.channels > 1 || runs > 128)
        return kernel::trackLargeWindows;
    if (p.windowWidth != FLOW_USUAL_WINDOW || p.windowHeight != FLOW_USUAL_WINDOW)
        return runs > 64 ? kernel::trackGreyWindows : kernel::trackSmallGreyWindows;
    return points >= tuning::manyPointsOfUnit * job.device().computeUnits() ? kernel::trackManyUsualWindows
                                                                            : kernel::trackUsualWindows;
}

} // namespace

void FlowSettings::check(int channels) const {
    GPUFEAT_REQUIRE(window.width > 2 && window.height > 2 && window.width <= widestWindow / channels &&
                        window.height <= widestWindow,
                    "winSize is %dx%d; each side must be 3 or more, and at most %dx%d", window.width,
                    window.height, widestWindow / channels, widestWindow);
    requireInRange("maxLevel", maxLevel, 0, INT_MAX);
}

void checkFlowImage(const Array& image, const char* name) {
    GPUFEAT_REQUIRE(!image.empty(), "%s is empty; it must be an image", name);
    GPUFEAT_REQUIRE(CV_MAT_DEPTH(image.type()) == CV_8U && CV_MAT_CN(image.type()) <= 4,
                    "%s is %s; it must have 1 to 4 channels of CV_8U", name,
                    typeToString(image.type()).c_str());
}

FlowShape::FlowShape(Size size, int channels, Size window, int maxLevel, bool stopsAtWindow)
    : window_(window), channels_(channels) {
    GPUFEAT_REQUIRE(
        (size.width + 2.0 * window.width + 64) * (size.height + 2.0 * window.height) * channels <= 1e9 &&
            std::max(size.width, size.height) <= 1 << 22,
        "the image is %dx%d; with the window's margins it must have at most 1e9 samples, and 2^22 a side",
        size.width, size.height);
    size_t end = 0;
    do {
        // A row's last run, and the words around it, reach beyond the window.
        const int pitch =
            roundUp(lead() + (size.width + window.width) * channels + 2 * FLOW_RUN, rowAlignment);
        layout_.levels[++topLevel_] = {static_cast<int>(end) + window.height * pitch + lead(), pitch,
                                       size.width, size.height};
        end += size_t{1} * pitch * (size.height + 2 * window.height);
        GPUFEAT_REQUIRE(end <= INT_MAX, "the pyramid has over 2^31 samples; lower maxLevel or winSize");
        size = {(size.width + 1) / 2, (size.height + 1) / 2};
    } while (topLevel_ < std::min<int>(maxLevel, FLOW_LEVELS - 1) &&
             (!stopsAtWindow || (size.width > window.width && size.height > window.height)));
    layout_.derivatives = end;
    layout_.stride = alignSize(end + end * sizeof(Vec2s), 128);
}

int FlowShape::lead() const { return roundUp(window_.width * channels_, rowAlignment); }

FlowPyramids Pyramids::layout() const {
    FlowPyramids placed = shape.layout();
    placed.first = offset;
    return placed;
}

Result Pyramids::level(int level) const {
    const FlowLevel& place = shape.layout().levels[level];
    return {shape.size(level),
            CV_8UC(shape.channels()),
            {buffer, offset + place.origin, static_cast<size_t>(place.pitch)}};
}

Result Pyramids::derivatives(int level) const {
    const FlowLevel& place = shape.layout().levels[level];
    return {shape.size(level),
            CV_16SC(2 * shape.channels()),
            {buffer, offset + shape.layout().derivatives + place.origin * sizeof(Vec2s),
             place.pitch * sizeof(Vec2s)}};
}

void Pyramids::import(Job& job, const std::vector<Array>& images, int level, int derived) const {
    const Size window = shape.window();
    FlowLevelParams p = paramsFor(*this, level, derived);
    std::array<DeviceBytes, 2> pixels;
    for (size_t i = 0; i < images.size(); ++i) {
        const Margins around = images[i].parentMargins(std::max(window.width, window.height));
        const Margins margins{std::min(around.left, window.width), std::min(around.top, window.height),
                              std::min(around.right, window.width), std::min(around.bottom, window.height)};
        const DeviceImage source = bound(job, images[i].widened(margins));
        pixels.at(i) = source.rows.buffer;
        p.sources[i] = {source.layout(), margins.left, margins.top};
    }
    const Grid grid = chooseTiles(job, p, static_cast<int>(images.size()));
    job.launch(p.channels == 1 ? kernel::importGreyFlowLevel : kernel::importFlowLevel, grid, pixels[0],
               pixels[1], buffer, p);
}

void Pyramids::reduce(Job& job, int count, int derived) const {
    for (int level = 1; level <= shape.topLevel(); ++level) {
        FlowLevelParams p = paramsFor(*this, level, derived);
        const Grid grid = chooseTiles(job, p, count);
        job.launch(p.channels == 1 ? kernel::reduceGreyFlowLevel : kernel::reduceFlowLevel, grid, nullptr,
                   nullptr, buffer, p);
    }
}

void enqueueFlow(Job& job, const FlowSettings& settings, const Pyramids& from, const Pyramids& to,
                 const FlowTask& task) {
    const TermCriteria& criteria = settings.criteria;
    const double epsilon = criteria.type & TermCriteria::EPS ? std::clamp(criteria.epsilon, 0.0, 10.0) : 0.01;
    const double squaredEpsilon = epsilon * epsilon;
    FlowParams p{};
    p.from = from.layout();
    p.to = to.layout();
    p.points = {task.points.rows.layout(), task.points.stride};
    p.found = {task.found.rows.layout(), task.found.stride};
    p.guesses = task.guesses.layout();
    p.status = task.status.layout();
    p.errors = task.errors.layout();
    std::memcpy(&p.squaredEpsilon, &squaredEpsilon, sizeof(double));
    p.roughSquaredEpsilon = static_cast<float>(squaredEpsilon);
    p.minEigenvalue = static_cast<float>(settings.minEigenvalue);
    p.maxBackwardError = task.maxBackwardError;
    p.topLevel = std::min({settings.maxLevel, from.shape.topLevel(), to.shape.topLevel()});
    p.windowWidth = settings.window.width;
    p.windowHeight = settings.window.height;
    p.channels = from.shape.channels();
    p.maxIterations = criteria.type & TermCriteria::COUNT ? std::clamp(criteria.maxCount, 0, 100) : 30;
    p.hasGuesses = static_cast<bool>(task.guesses.buffer);
    p.hasStatus = static_cast<bool>(task.status.buffer);
    p.errorKind = !task.errors.buffer      ? FLOW_NO_ERROR
                  : task.errorIsEigenvalue ? FLOW_MIN_EIGENVALUE
                                           : FLOW_MEAN_DIFFERENCE;
    job.launch(flowKernelFor(job, p, 1.0 * task.count * task.cameras), {task.count, task.cameras},
               from.buffer, to.buffer, task.points.rows.buffer, task.guesses.buffer, task.found.rows.buffer,
               task.status.buffer, task.errors.buffer, p);
}

} // namespace cv::gpufeat::impl
