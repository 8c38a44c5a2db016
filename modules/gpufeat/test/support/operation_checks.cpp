#include "support/operation_checks.hpp"

#include "support/threads.hpp"
#include "support/trial_runs.hpp"

#include <variant>

namespace opencv_test {
namespace {

using AnyMatrix = std::variant<Mat, UMat, cuda::GpuMat>;

bool hasElements(const Mats& outputs) {
    return std::any_of(outputs.begin(), outputs.end(), [](const Mat& output) { return !output.empty(); });
}

/// Returns whether there was a result to judge.
bool checkOnHost(DrawTrial draw, Size size, int seed) {
    RNG rng = rngFor(seed);
    const Trial trial = draw(size, rng);
    const Mats outputs = runIn(trial, trial.inputs);
    EXPECT_EQ(trial.judge(trial.inputs, outputs), "") << describe(trial, size, seed);
    return hasElements(outputs);
}

/// A check that met only empty results could not have failed.
void expectAnyCase(int casesWithResults) { EXPECT_GT(casesWithResults, 0) << "no case gave a result"; }

/// A matrix inside a larger one, on the host and in a drawn container.
class Framed {
public:
    /// The frame continues the other side, which no border mode but BORDER_WRAP would.
    Framed(const Mat& matrix, RNG& rng) {
        if (matrix.empty())
            return;
        const bool isWhole = rng.uniform(0, 4) == 0;
        const auto margin = [&] { return isWhole ? 0 : rng.uniform(0, 8); };
        area_ = {{margin(), margin()}, matrix.size()};
        const Size after{margin(), margin()};
        copyMakeBorder(matrix, onHost_, area_.y, after.height, area_.x, after.width,
                       BORDER_WRAP | BORDER_ISOLATED);
        const AnyMatrix kinds[] = {Mat(), UMat(), cuda::GpuMat()};
        std::visit(
            [&](const auto& kind) {
                const auto whole = copyAs(kind, onHost_);
                whole_ = whole;
                view_ = whole(area_);
            },
            kinds[rng.uniform(0, hasGpuMat() ? 3 : 2)]);
    }

    Mat viewOnHost() const { return onHost_.empty() ? Mat() : onHost_(area_); }

    _InputArray input() const {
        const auto wrap = [](const auto& view) { return view.empty() ? _InputArray() : _InputArray(view); };
        return std::visit(wrap, view_);
    }

    _OutputArray output() {
        return std::visit([](auto& view) { return _OutputArray(view); }, view_);
    }

    /// Whether the view holds `expected`, and nothing around it has changed.
    bool holds(const Mat& expected) const {
        const auto fetch = [](const auto& matrix) { return copyToMat(matrix); };
        if (expected.empty())
            return std::visit(fetch, view_).empty();
        const Mat wanted = onHost_.clone();
        expected.copyTo(wanted(area_));
        return haveSameBytes(std::visit(fetch, whole_), wanted);
    }

private:
    Mat onHost_;
    Rect area_;
    AnyMatrix whole_;
    AnyMatrix view_;
};

Mat poisonLike(const Mat& matrix, RNG& rng) {
    if (matrix.empty())
        return {};
    Mat poison(matrix.size(), matrix.type());
    rng.fill(Mat(poison.rows, static_cast<int>(poison.step[0]), CV_8U, poison.data), RNG::UNIFORM, 0, 256);
    return poison;
}

bool checkFramed(DrawTrial draw, Size size, int seed) {
    RNG rng = rngFor(seed);
    const Trial trial = draw(size, rng);
    SCOPED_TRACE(describe(trial, size, seed));
    std::vector<Framed> inputs;
    Mats views;
    for (const Mat& input : trial.inputs)
        views.push_back(inputs.emplace_back(input, rng).viewOnHost());
    const Mats expected = runIn(trial, views);
    EXPECT_EQ(trial.judge(views, expected), "");

    std::vector<Framed> outputs;
    for (const Mat& output : expected)
        outputs.emplace_back(poisonLike(output, rng), rng);
    Inputs in(inputs.size());
    std::transform(inputs.begin(), inputs.end(), in.begin(), std::mem_fn(&Framed::input));
    Outputs out(outputs.size());
    std::transform(outputs.begin(), outputs.end(), out.begin(), std::mem_fn(&Framed::output));
    const UserQueue queue;
    const gpufeat::Queue handle = queue.get();
    trial.run(in, out, rng.uniform(0, 2) == 0 ? &handle : nullptr);
    queue.wait();
    for (size_t i = 0; i < outputs.size(); ++i)
        EXPECT_TRUE(outputs[i].holds(expected[i])) << "output " << i << " or its frame differs as a view";
    for (size_t i = 0; i < inputs.size(); ++i)
        EXPECT_TRUE(inputs[i].holds(views[i])) << "input " << i << " has changed";
    return hasElements(expected);
}

/// Small sides and those beside a multiple of 32 are likelier than the rest.
int drawSide(RNG& rng) {
    return oneOf(rng, {rng.uniform(1, 12), rng.uniform(1, 200), rng.uniform(1, 200),
                       32 * rng.uniform(1, 9) + rng.uniform(-1, 2)});
}

constexpr float hostileNumbers[] = {NAN, INFINITY, -INFINITY, 3e38F, -3e38F};

bool isFloat(const Mat& matrix) {
    return !matrix.empty() && (matrix.depth() == CV_32F || matrix.depth() == CV_64F);
}

/// Spoils one of the float inputs. If there is none, the first input becomes one.
Mats spoiled(const Mats& inputs, RNG& rng) {
    Mats copies = copyEachAs(Mat(), inputs);
    if (std::none_of(copies.begin(), copies.end(), isFloat))
        copies[0].convertTo(copies[0], CV_32F);
    Mats floats;
    std::copy_if(copies.begin(), copies.end(), std::back_inserter(floats), isFloat);
    const Mat samples = floats[rng.uniform(0, static_cast<int>(floats.size()))].reshape(1);
    for (const float value : hostileNumbers)
        samples.row(rng.uniform(0, samples.rows)).col(rng.uniform(0, samples.cols)).setTo(value);
    return copies;
}

} // namespace

void checkDrawnCases(DrawTrial draw) {
    if (const char* path = std::getenv("GPUFEAT_TEST_DIGESTS")) // NOLINT(concurrency-mt-unsafe)
        return checkDigests(draw, path);
    const int first = numberInEnvironment("GPUFEAT_TEST_SEED", 0);
    const int end = first + numberInEnvironment("GPUFEAT_TEST_DRAWS", 40);
    int cases = 0;
    for (int seed = first; seed < end && !testing::Test::HasFailure(); ++seed) {
        RNG rng = rngFor(~seed - 1);
        cases += checkFramed(draw, {drawSide(rng), drawSide(rng)}, seed);
    }
    expectAnyCase(cases);
}

void checkEveryWidth(DrawTrial draw) {
    int cases = 0;
    for (int width = 1; width <= 70 && !testing::Test::HasFailure(); ++width)
        cases += checkOnHost(draw, {width, 1 + width * 7 % 19}, width);
    for (const int side : {127, 128, 129, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025}) {
        cases += checkOnHost(draw, {side, 9}, side);
        cases += checkOnHost(draw, {9, side}, side + 2000);
    }
    expectAnyCase(cases);
}

void checkThreads(DrawTrial draw) {
    std::vector<Trial> trials;
    std::vector<Mats> alone;
    for (int seed = 0; seed < 4; ++seed) {
        RNG rng = rngFor(seed);
        const Trial& trial = trials.emplace_back(draw({90 + 13 * seed, 70 - 9 * seed}, rng));
        alone.push_back(runIn(trial, trial.inputs));
    }
    expectAnyCase(static_cast<int>(std::count_if(alone.begin(), alone.end(), hasElements)));
    onEightThreads([&](int thread) {
        const UserQueue queue;
        for (size_t call = 0; call < 13; ++call) {
            const size_t index = (thread + call) % trials.size();
            const Trial& trial = trials[index];
            const UserQueue* enqueueOn = call % 2 == 0 ? &queue : nullptr;
            const Mats outputs = testedBackend() == gpufeat::BACKEND_CUDA && hasGpuMat()
                                     ? runIn(trial, copyEachAs(cuda::GpuMat(), trial.inputs), enqueueOn)
                                     : runIn(trial, trial.inputs, enqueueOn);
            EXPECT_TRUE(haveSameBytes(outputs, alone[index])) << trial.description;
        }
    });
}

void checkOutputAsInput(DrawTrial draw) {
    int cases = 0;
    for (int seed = 0; seed < 6; ++seed) {
        RNG rng = rngFor(seed);
        const Trial trial = draw({150, 75}, rng);
        const Mats expected = runIn(trial, trial.inputs);
        cases += hasElements(expected);
        forEachContainer([&](auto kind) {
            auto inputs = copyEachAs(kind, trial.inputs);
            std::vector<decltype(kind)> outputs(trial.outputCount);
            Outputs out = outputsOf(outputs);
            auto& shared = inputs.empty() ? outputs[0] : inputs[seed % inputs.size()];
            out[0] = shared;
            trial.run(inputsOf(inputs), out, nullptr);
            outputs[0] = shared;
            EXPECT_TRUE(haveSameBytes(copyEachToMat(outputs), expected)) << trial.description;
        });
    }
    expectAnyCase(cases);
}

void checkNonFiniteInput(DrawTrial draw, bool takesFloats) {
    int survived = 0;
    for (int seed = 0; seed < 12; ++seed) {
        RNG rng = rngFor(seed);
        const Size size(67, 45);
        const Trial trial = draw(size, rng);
        try {
            if (trial.inputs.empty())
                trial.runWith(size, hostileNumbers[seed % std::size(hostileNumbers)]);
            else
                runIn(trial, spoiled(trial.inputs, rng));
            ++survived;
        } catch (const cv::Exception& error) {
            EXPECT_EQ(error.code, Error::StsBadArg) << error.err;
        }
        EXPECT_EQ(faultOf(trial), "") << trial.description;
    }
    // A refusal of every case would keep the numbers from the kernels.
    EXPECT_EQ(survived > 0, takesFloats);
}

void checkTinyCases(DrawTrial draw) {
    int cases = 0;
    for (int seed = 0; seed < 4 || (cases == 0 && seed < 20); ++seed)
        cases += checkOnHost(draw, {37 - 9 * (seed % 4), 11 + 3 * seed}, seed);
    expectAnyCase(cases);
}

void checkHugeImages(DrawTrial draw) {
    int seed = 0;
    int cases = 0;
    for (const Size size : {Size(20000, 64), Size(64, 70000), Size(16000, 12000)})
        cases += checkOnHost(draw, size, seed++);
    expectAnyCase(cases);
}

} // namespace opencv_test
