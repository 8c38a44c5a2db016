#include <opencv2/gpufeat/optical_flow.hpp>

#include "ops/tracking/flow.hpp"
#include "primitives/features/device_lists.hpp"
#include "primitives/features/point_list.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/gpumat.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
using namespace impl;

class FlowPyramid::State : public DeviceLists {
public:
    FlowShape shape;
};

namespace {

/// An image, or the levels of its pyramid.
class FlowImage {
public:
    FlowImage(InputArray argument, const char* name)
        : isPyramid_(argument.isMatVector() || argument.isUMatVector() ||
                     argument.kind() == _InputArray::STD_VECTOR_CUDA_GPU_MAT) {
        const std::vector<Array> all =
            isPyramid_ ? Array::listOf(argument, name) : std::vector{Array(argument, name)};
        GPUFEAT_REQUIRE(!all.empty(), "%s is an empty list; it must be an image or a pyramid", name);
        // The derivatives are made again, which is quicker than reading them.
        const size_t step = all.size() % 2 == 0 && CV_MAT_DEPTH(all[1].type()) == CV_16S ? 2 : 1;
        for (size_t i = 0; i < all.size(); i += step) {
            checkFlowImage(all[i], name);
            const Size finer = levels.empty() ? all[0].size() * 2 : levels.back().size();
            GPUFEAT_REQUIRE(
                all[i].type() == all[0].type() && all[i].size() == (finer + Size(1, 1)) / 2,
                "%s[%zu] is not half of the level before it; the list must come from buildOpticalFlowPyramid",
                name, i);
            levels.push_back(all[i]);
        }
    }

    bool isPyramid() const { return isPyramid_; }
    int topLevel(int wanted) const {
        return isPyramid_ ? std::min(wanted, static_cast<int>(levels.size()) - 1) : wanted;
    }

    /// The levels of a pyramid beyond the first.
    void importCoarser(Job& job, const Pyramids& pyramids, bool withDerivatives) const {
        for (int level = 1; isPyramid_ && level <= pyramids.shape.topLevel(); ++level)
            pyramids.import(job, {levels[level]}, level, withDerivatives);
    }

    std::vector<Array> levels;

private:
    bool isPyramid_;
};

void checkSameForm(Size first, int firstChannels, Size second, int secondChannels) {
    GPUFEAT_REQUIRE(first == second && firstChannels == secondChannels,
                    "prevImg is %dx%d with %d channels, and nextImg %dx%d with %d; they must be the same",
                    first.width, first.height, firstChannels, second.width, second.height, secondChannels);
}

/// The points and the outputs of a call.
class FlowCall {
public:
    FlowCall(InputArray prevPts, InputOutputArray nextPts, OutputArray status, OutputArray err, int flags)
        : points_(prevPts, "prevPts"),
          guesses_(flags & OPTFLOW_USE_INITIAL_FLOW && points_.count() > 0 ? PointList(nextPts, "nextPts")
                                                                           : PointList()),
          found_(nextPts), status_(status), errors_(err), flags_(flags) {
        GPUFEAT_REQUIRE(
            !(flags & OPTFLOW_USE_INITIAL_FLOW) || guesses_.count() == points_.count(),
            "nextPts has %d points and prevPts %d; with OPTFLOW_USE_INITIAL_FLOW they must have as many",
            guesses_.count(), points_.count());
        GPUFEAT_REQUIRE(nextPts.needed() && status.needed(),
                        "nextPts or status is noArray(); both must be given");
    }

    /// @param target Where the pyramids are, if that decides.
    /// @param bindPyramids Returns the two, on the job's device.
    template <class BindPyramids>
    void run(Target target, std::vector<Array> inputs, const FlowSettings& settings,
             const BindPyramids& bindPyramids, const std::function<void(Job&)>& afterwards = {}) const {
        const int count = points_.count();
        if (count == 0) {
            for (const _OutputArray& output : {found_, status_, errors_})
                releaseOutput(output);
            return;
        }
        inputs.insert(inputs.end(), {points_.array(), guesses_.array()});
        runCallOn(target.device ? target : targetFor({}, inputs, {found_, status_, errors_}), inputs,
                  [&](Call& call) {
                      Job& job = call.job();
                      const auto [from, to] = bindPyramids(job);
                      FlowTask task{{points_.bind(job)}, {}, count};
                      task.guesses = guesses_.bind(job);
                      task.found.rows =
                          (guesses_.count() > 0 ? guesses_ : points_).outputLikeThis(call, found_);
                      task.status = call.summary(status_, {1, count}, CV_8U);
                      task.errors = call.summary(errors_, {1, count}, CV_32F);
                      task.errorIsEigenvalue = flags_ & OPTFLOW_LK_GET_MIN_EIGENVALS;
                      enqueueFlow(job, settings, from, to, task);
                      if (afterwards)
                          afterwards(job);
                  });
    }

private:
    PointList points_;
    PointList guesses_;
    _OutputArray found_;
    _OutputArray status_;
    _OutputArray errors_;
    int flags_;
};

FlowShape shapeFor(const Array& image, Size window, int maxLevel) {
    checkFlowImage(image, "img");
    FlowSettings{window, maxLevel}.check(CV_MAT_CN(image.type()));
    return {image.size(), CV_MAT_CN(image.type()), window, maxLevel};
}

void build(Job& job, const Pyramids& pyramids, const Array& image) {
    pyramids.import(job, {image}, 0, 1);
    pyramids.reduce(job, 1, 1);
}

/// A Mat becomes a view of the level with its margins, as OpenCV's own optical flow needs it.
void writeLevel(Job& job, Result level, Size margins, OutputArray output) {
    if (!output.isMat())
        return writeOutput(job, level, output);
    const Rect inner(Point(margins), level.size);
    level.size += margins * 2;
    level.onDevice.offset -= margins.height * level.onDevice.step + rowBytesOf(margins, level.type);
    const DeviceRows dense = job.scratchRows(rowBytesOf(level.size, level.type), level.size.height);
    job.copy(dense, level.onDevice, dense.step, level.size.height);
    Mat whole;
    writeOutput(job, {level.size, level.type, dense}, whole);
    output.getMatRef() = whole(inner);
}

} // namespace

FlowPyramid::FlowPyramid() : state_(makePtr<State>()) {}

int FlowPyramid::maxLevel() const { return state_->layout().listCount > 0 ? state_->shape.topLevel() : -1; }

void calcOpticalFlowPyrLK(InputArray prevImg, InputArray nextImg, InputArray prevPts,
                          InputOutputArray nextPts, OutputArray status, OutputArray err, Size winSize,
                          int maxLevel, TermCriteria criteria, int flags, double minEigThreshold) {
    const FlowImage first(prevImg, "prevImg");
    const FlowImage second(nextImg, "nextImg");
    const Array& image = first.levels[0];
    const int channels = CV_MAT_CN(image.type());
    checkSameForm(image.size(), channels, second.levels[0].size(), CV_MAT_CN(second.levels[0].type()));
    const FlowSettings settings{winSize, maxLevel, criteria, minEigThreshold};
    settings.check(channels);
    const FlowShape shape(image.size(), channels, winSize, first.topLevel(second.topLevel(maxLevel)),
                          !first.isPyramid() || !second.isPyramid());
    FlowCall(prevPts, nextPts, status, err, flags)
        .run({}, {image, second.levels[0]}, settings, [&](Job& job) {
            const Pyramids both{job.scratch(2 * shape.bytes()), shape};
            both.import(job, {image, second.levels[0]}, 0, 1);
            first.importCoarser(job, both, true);
            second.importCoarser(job, both.from(1), false);
            both.from(first.isPyramid())
                .reduce(job, !first.isPyramid() + !second.isPyramid(), !first.isPyramid());
            return std::pair(both, both.from(1));
        });
}

void calcOpticalFlowPyrLK(const FlowPyramid& prevImg, const FlowPyramid& nextImg, InputArray prevPts,
                          InputOutputArray nextPts, OutputArray status, OutputArray err, Size winSize,
                          int maxLevel, TermCriteria criteria, int flags, double minEigThreshold) {
    GPUFEAT_REQUIRE(
        prevImg.maxLevel() >= 0 && nextImg.maxLevel() >= 0,
        "prevImg or nextImg is a FlowPyramid without an image; call buildOpticalFlowPyramid first");
    FlowPyramid::State& first = prevImg.state();
    FlowPyramid::State& second = nextImg.state();
    checkSameForm(first.shape.size(), first.shape.channels(), second.shape.size(), second.shape.channels());
    const FlowSettings settings{winSize, maxLevel, criteria, minEigThreshold};
    settings.check(first.shape.channels());
    for (const Size built : {first.shape.window(), second.shape.window()})
        GPUFEAT_REQUIRE(built.width >= winSize.width && built.height >= winSize.height,
                        "winSize is %dx%d, but a pyramid was built for %dx%d; it must be no larger",
                        winSize.width, winSize.height, built.width, built.height);
    FlowCall(prevPts, nextPts, status, err, flags)
        .run(
            targetOfResults({{first, "prevImg"}, {second, "nextImg"}}, {}, Scope::current().queue), {},
            settings,
            [&](Job& job) {
                first.readyFor(job.target().queue);
                second.readyFor(job.target().queue);
                return std::pair(Pyramids{first.buffer(), first.shape},
                                 Pyramids{second.buffer(), second.shape});
            },
            [&](Job& job) {
                first.addReader(job.mark());
                second.addReader(job.mark());
            });
}

int buildOpticalFlowPyramid(InputArray img, FlowPyramid& pyramid, Size winSize, int maxLevel) {
    const Array image(img, "img");
    const FlowShape shape = shapeFor(image, winSize, maxLevel);
    runCall({}, {image}, {}, [&](Call& call) {
        pyramid.state().shape = shape;
        pyramid.state().fill(call.job().target(), {1, 0, shape.bytes(), 0, {}}, [&](DeviceBytes buffer) {
            build(call.job(), {buffer, shape}, image);
        });
    });
    return shape.topLevel();
}

int buildOpticalFlowPyramid(InputArray img, OutputArrayOfArrays pyramid, Size winSize, int maxLevel,
                            bool withDerivatives, int pyrBorder, int derivBorder,
                            bool /*tryReuseInputImage*/) {
    const Array image(img, "img");
    const FlowShape shape = shapeFor(image, winSize, maxLevel);
    GPUFEAT_REQUIRE(pyrBorder == BORDER_REFLECT_101 && derivBorder == BORDER_CONSTANT,
                    "pyrBorder is %d and derivBorder %d; they must be BORDER_REFLECT_101 and BORDER_CONSTANT",
                    pyrBorder, derivBorder);
    runCall({}, {image}, {pyramid}, [&](Call& call) {
        const Pyramids made{call.job().scratch(shape.bytes()), shape};
        build(call.job(), made, image);
        const int each = withDerivatives ? 2 : 1;
        const std::vector<_OutputArray> outputs =
            resizeOutputList(pyramid, size_t{1} * each * (shape.topLevel() + 1), "pyramid");
        for (int i = 0; i < static_cast<int>(outputs.size()); ++i)
            writeLevel(call.job(), i % each == 0 ? made.level(i / each) : made.derivatives(i / each), winSize,
                       outputs[i]);
    });
    return shape.topLevel();
}

} // namespace cv::gpufeat
