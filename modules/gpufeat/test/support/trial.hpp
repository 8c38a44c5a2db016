#pragma once

// One use of an operation, in the form that both the shared checks and the benchmark take.

#include <opencv2/gpufeat/device.hpp>

#include <functional>

namespace opencv_test {

using Inputs = std::vector<cv::_InputArray>;
using Outputs = std::vector<cv::_OutputArray>;
using Mats = std::vector<cv::Mat>;

struct Trial {
    /// The settings in words, for messages.
    std::string description;
    /// An empty one stands for noArray().
    Mats inputs;
    int outputCount = 1;
    /// Calls the operation: its enqueue-only form if there is a queue.
    std::function<void(const Inputs&, const Outputs&, const cv::gpufeat::Queue*)> run;
    /// What is wrong with the outputs, or nothing. The inputs may be views into larger images.
    std::function<std::string(const Mats& inputs, const Mats& outputs)> judge;
    /// For an operation without input arrays: calls it for that size, with that number among its arguments.
    std::function<void(cv::Size, float)> runWith = nullptr;
};

template <class Container>
Inputs inputsOf(const std::vector<Container>& matrices) {
    Inputs inputs;
    for (const Container& matrix : matrices)
        inputs.push_back(matrix.empty() ? cv::_InputArray() : cv::_InputArray(matrix));
    return inputs;
}

template <class Container>
Outputs outputsOf(std::vector<Container>& matrices) {
    return {matrices.begin(), matrices.end()};
}

/// Runs a trial on the host and judges it.
inline std::string faultOf(const Trial& trial) {
    Mats outputs(trial.outputCount);
    trial.run(inputsOf(trial.inputs), outputsOf(outputs), nullptr);
    return trial.judge(trial.inputs, outputs);
}

template <class Container>
Container copyAs(const Container& /*kind*/, const cv::Mat& from) {
    Container to;
    if constexpr (std::is_same_v<Container, cv::cuda::GpuMat>) {
        if (!from.empty())
            to.upload(from);
    } else {
        from.copyTo(to);
    }
    return to;
}

template <class Container>
std::vector<Container> copyEachAs(const Container& kind, const Mats& from) {
    std::vector<Container> to(from.size());
    std::transform(from.begin(), from.end(), to.begin(),
                   [&](const cv::Mat& one) { return copyAs(kind, one); });
    return to;
}

inline cv::Mat copyToMat(cv::InputArray from) {
    cv::Mat to;
    if (!from.isGpuMat())
        from.copyTo(to);
    else if (!from.empty())
        static_cast<const cv::cuda::GpuMat*>(from.getObj())->download(to);
    return to;
}

template <class Container>
Mats copyEachToMat(const std::vector<Container>& from) {
    Mats to(from.size());
    std::transform(from.begin(), from.end(), to.begin(), [](const Container& one) { return copyToMat(one); });
    return to;
}

/// For a judge: nothing if the two have one size and type and differ by at most `tolerance` everywhere.
inline std::string mismatch(const cv::Mat& actual, const cv::Mat& expected, double tolerance = 0) {
    if (actual.size() != expected.size() || actual.type() != expected.type())
        return cv::format("the result is %dx%d %s instead of %dx%d %s", actual.cols, actual.rows,
                          cv::typeToString(actual.type()).c_str(), expected.cols, expected.rows,
                          cv::typeToString(expected.type()).c_str());
    cv::Mat_<double> got;
    cv::Mat_<double> wanted;
    for (int y = 0; y < actual.rows; ++y) {
        actual.row(y).reshape(1).convertTo(got, CV_64F);
        expected.row(y).reshape(1).convertTo(wanted, CV_64F);
        for (int i = 0; i < got.cols; ++i)
            if (got(i) != wanted(i) && !(std::abs(got(i) - wanted(i)) <= tolerance) &&
                !(std::isnan(got(i)) && std::isnan(wanted(i))))
                return cv::format("(%d, %d) channel %d is %.9g instead of %.9g", i / actual.channels(), y,
                                  i % actual.channels(), got(i), wanted(i));
    }
    return {};
}

} // namespace opencv_test
