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
    /// "cuda" or "opencl" for gpufeat; a peer, such as "cv::cuda", "npp", "cv-opencl" or "cv-cpu";
    /// "transfers" for the upload and download alone.
    std::string backend;
    std::function<PreparedCase()> prepare;
};

/// Lists a family's cases, leaving out what this build and machine cannot run.
using CaseFamily = std::vector<BenchmarkCase> (*)();

inline std::vector<CaseFamily>& caseFamilies() {
    static std::vector<CaseFamily> families;
    return families;
}

/// One at namespace scope adds a family to both timing programs.
struct RegisteredCases {
    explicit RegisteredCases(CaseFamily family) { caseFamilies().push_back(family); }
};

inline std::vector<BenchmarkCase> allCases() {
    std::vector<BenchmarkCase> all;
    for (const CaseFamily family : caseFamilies())
        for (BenchmarkCase& entry : family())
            all.push_back(std::move(entry));
    return all;
}

} // namespace opencv_test
