#pragma once

#include <functional>
#include <string>
#include <vector>

namespace opencv_test {

/// A case with its inputs in place.
struct PreparedCase {
    /// One timed unit of work, ending in its wait.
    std::function<void()> run;
    /// Throws if gpufeat's last result was wrong. Returns a remark, such as how far a peer agrees, or
    /// nothing.
    std::function<std::string()> check = [] { return std::string(); };
    /// The time is divided by this: the frames of a batch, or the calls before one wait.
    int items = 1;
};

struct BenchmarkCase {
    std::string name;
    /// "cuda" or "opencl" for gpufeat; "cv::cuda", "cv-opencl" or "cv-cpu" for a peer.
    std::string backend;
    std::function<PreparedCase()> prepare;
};

/// These leave out what this build and machine cannot run.
std::vector<BenchmarkCase> orbCases();
std::vector<BenchmarkCase> siftCases();
std::vector<BenchmarkCase> arrayCases();
std::vector<BenchmarkCase> matchingCases();

inline std::vector<BenchmarkCase> allCases() {
    std::vector<BenchmarkCase> all;
    for (const std::vector<BenchmarkCase>& family : {orbCases(), siftCases(), arrayCases(), matchingCases()})
        all.insert(all.end(), family.begin(), family.end());
    return all;
}

} // namespace opencv_test
