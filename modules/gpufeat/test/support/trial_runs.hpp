#pragma once

// What the shared checks use to draw, run and compare trials.

#include "test_precomp.hpp"

#include <cstring>

namespace opencv_test {

inline int numberInEnvironment(const char* name, int otherwise) {
    const char* text = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
    return text ? std::stoi(text) : otherwise;
}

/// Neighbouring seeds would start cv::RNG on similar numbers.
inline RNG rngFor(int seed) { return {(seed + 1) * 0x9E3779B97F4A7C15ULL}; }

inline std::string describe(const Trial& trial, Size size, int seed) {
    return format("seed %d, %dx%d, %s", seed, size.width, size.height, trial.description.c_str());
}

inline bool haveSameBytes(const Mat& a, const Mat& b) {
    if (a.empty() || b.empty())
        return a.empty() && b.empty();
    if (a.size() != b.size() || a.type() != b.type())
        return false;
    for (int y = 0; y < a.rows; ++y)
        if (std::memcmp(a.ptr(y), b.ptr(y), a.cols * a.elemSize()) != 0)
            return false;
    return true;
}

inline bool haveSameBytes(const Mats& a, const Mats& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const Mat& one, const Mat& other) { return haveSameBytes(one, other); });
}

template <class Container>
Mats runIn(const Trial& trial, const std::vector<Container>& inputs, const UserQueue* queue = nullptr) {
    std::vector<Container> outputs(trial.outputCount);
    const gpufeat::Queue handle = queue ? queue->get() : gpufeat::Queue();
    trial.run(inputsOf(inputs), outputsOf(outputs), queue ? &handle : nullptr);
    if (queue)
        queue->wait();
    return copyEachToMat(outputs);
}

} // namespace opencv_test
