#include "operation_cases.hpp"

#include "places.hpp"
#include "remembered.hpp"

#include <memory>

namespace opencv_test {
namespace {

using namespace cv;

struct Pace {
    const char* suffix;
    int calls;
    bool rotates;
};
constexpr Pace blocking{"", 1, false};
constexpr Pace queued{"/queued", 20, false};
constexpr Pace rotating{"/rotating", 20, true};

/// Copies of a trial's arrays, used in turn.
template <class Container>
struct Operands {
    std::vector<std::vector<Container>> inputs;
    std::vector<std::vector<Container>> outputs;
    size_t turn = 0;

    void addCopy(const Trial& trial) {
        inputs.emplace_back();
        for (const Mat& input : trial.inputs)
            inputs.back().push_back(placedAs<Container>(input));
        outputs.emplace_back(trial.outputCount);
    }

    size_t bytesOfOneCopy() const {
        size_t bytes = 1;
        for (const std::vector<Container>* matrices : {&inputs[0], &outputs[0]})
            for (const Container& matrix : *matrices)
                bytes += matrix.size().area() * matrix.elemSize1() * matrix.channels();
        return bytes;
    }
};

/// `call(inputs, outputs)` enqueues or blocks, and `wait()` ends a round of calls.
template <class Container, class Call, class Wait>
PreparedCase paced(const Trial& trial, Pace pace, bool isJudged, Call call, Wait wait) {
    constexpr size_t rotationBytes = size_t{200} << 20; // four times an H100's cache
    constexpr size_t maxCopies = 200;
    const auto operands = std::make_shared<Operands<Container>>();
    const auto addCopy = [&] {
        operands->addCopy(trial);
        call(operands->inputs.back(), operands->outputs.back());
        wait();
    };
    if (pace.rotates) {
        addCopy();
        while (operands->inputs.size() < std::min(rotationBytes / operands->bytesOfOneCopy() + 1, maxCopies))
            addCopy();
    } else {
        operands->addCopy(trial);
    }
    const auto run = [=] {
        for (int i = 0; i < pace.calls; ++i) {
            const size_t copy = operands->turn++ % operands->inputs.size();
            call(operands->inputs[copy], operands->outputs[copy]);
        }
        wait();
    };
    const auto check = [=] {
        if (isJudged)
            if (const std::string fault = trial.judge(trial.inputs, copyEachToMat(operands->outputs[0]));
                !fault.empty())
                CV_Error(Error::StsError, fault);
        return std::string(isJudged ? "agrees with the reference" : "");
    };
    return {run, check, pace.calls};
}

template <class Place>
void addOwnCases(std::vector<BenchmarkCase>& cases, const TimedOperation& operation) {
    using Container = typename decltype(Place::images)::value_type;
    if (!gpufeat::available(Place::backend) || !Place::hasContainer())
        return;
    for (const Pace pace : {blocking, queued, rotating})
        cases.push_back({operation.name + pace.suffix, Place::name, [=] {
                             const Trial trial = operation.trial();
                             const auto place = std::make_shared<Place>();
                             const auto call = [=](const auto& inputs, auto& outputs) {
                                 const gpufeat::Queue queue = place->queue;
                                 trial.run(inputsOf(inputs), outputsOf(outputs),
                                           pace.calls > 1 ? &queue : nullptr);
                             };
                             return paced<Container>(trial, pace, true, call, [=] {
                                 if (pace.calls > 1)
                                     place->wait();
                             });
                         }});
}

void addHostCase(std::vector<BenchmarkCase>& cases, const TimedOperation& operation) {
    const bool isOnCuda = gpufeat::deviceInfo().rfind("CUDA", 0) == 0;
    cases.push_back({operation.name + "/host", isOnCuda ? OnCuda::name : OnOpenCl::name, [=] {
                         const Trial trial = operation.trial();
                         const auto call = [=](const Mats& inputs, Mats& outputs) {
                             trial.run(inputsOf(inputs), outputsOf(outputs), nullptr);
                         };
                         return paced<Mat>(trial, blocking, true, call, [] {});
                     }});
}

/// What a call from Mat to Mat costs if it computes nothing, with OpenCV's upload and download.
PreparedCase transfersAlone(const Trial& trial) {
    const auto onHost = std::make_shared<Mats>(trial.outputCount);
    trial.run(inputsOf(trial.inputs), outputsOf(*onHost), nullptr);
    return {[=, inputs = copyEachAs(cuda::GpuMat(), trial.inputs),
             outputs = copyEachAs(cuda::GpuMat(), *onHost)]() mutable {
        for (size_t i = 0; i < inputs.size(); ++i)
            if (!inputs[i].empty())
                inputs[i].upload(trial.inputs[i]);
        for (size_t i = 0; i < outputs.size(); ++i)
            if (!outputs[i].empty())
                outputs[i].download(onHost->at(i));
    }};
}

void addPeerCases(std::vector<BenchmarkCase>& cases, const TimedOperation& operation, const CudaPeer& peer) {
    for (const Pace pace : {blocking, queued})
        cases.push_back({operation.name + pace.suffix, peer.backend, [=] {
                             const auto place = std::make_shared<OnCuda>();
                             const auto call = [place, enqueue = peer.prepare()](const GpuMats& inputs,
                                                                                 GpuMats& outputs) {
                                 enqueue(inputs, outputs, place->queue);
                             };
                             // Some of cv::cuda's kernels fault on a view at an odd offset.
                             Trial trial = operation.trial();
                             trial.inputs = copyEachToMat(trial.inputs);
                             return paced<cuda::GpuMat>(trial, pace, false, call, [=] { place->wait(); });
                         }});
}

void addStockCases(std::vector<BenchmarkCase>& cases, const TimedOperation& operation) {
    const auto call = [=](const auto& inputs, auto& outputs) {
        operation.stock(inputsOf(inputs), outputsOf(outputs));
    };
    if (OnOpenCl::hasContainer())
        for (const Pace pace : {blocking, queued})
            cases.push_back({operation.name + pace.suffix, "cv-opencl",
                             [=] { return paced<UMat>(operation.trial(), pace, false, call, ocl::finish); }});
    cases.push_back({operation.name + "/host", "cv-cpu",
                     [=] { return paced<Mat>(operation.trial(), blocking, false, call, [] {}); }});
}

} // namespace

void addCases(std::vector<BenchmarkCase>& cases, const TimedOperation& timed) {
    TimedOperation operation = timed;
    operation.trial = remembered(timed.trial);
    addOwnCases<OnCuda>(cases, operation);
    addOwnCases<OnOpenCl>(cases, operation);
    if (gpufeat::available())
        addHostCase(cases, operation);
    if (OnCuda::hasContainer()) {
        for (const CudaPeer& peer : operation.peers)
            addPeerCases(cases, operation, peer);
        cases.push_back(
            {operation.name + "/host", "transfers", [=] { return transfersAlone(operation.trial()); }});
    }
    if (operation.stock)
        addStockCases(cases, operation);
}

} // namespace opencv_test
