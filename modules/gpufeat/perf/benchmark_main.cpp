// Prints "case,backend,ms" for each case, and on standard error what its check found.

#include "cases.hpp"
#include "peers.hpp"

#include <opencv2/gpufeat/device.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <regex>

namespace {

double millisecondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct Effort {
    int runs;
    /// Slow cases stop early, once they have taken this long.
    double budgetMilliseconds;
    bool checks;
};

/// The times of warm calls, shortest first.
std::vector<double> warmMilliseconds(const std::function<void()>& work, const Effort& effort) {
    const double warmUpMilliseconds = effort.budgetMilliseconds / 20;
    const double first = millisecondsOf(work);
    if (effort.runs == 1 || first > effort.budgetMilliseconds)
        return {first};
    for (double spent = first; spent < warmUpMilliseconds;)
        spent += millisecondsOf(work);
    std::vector<double> times;
    for (double spent = 0; static_cast<int>(times.size()) < effort.runs &&
                           (times.size() < 3 || spent < effort.budgetMilliseconds);)
        spent += times.emplace_back(millisecondsOf(work));
    std::sort(times.begin(), times.end());
    return times;
}

int benchmark(const std::regex& filter, const Effort& effort) {
    std::cerr << cv::gpufeat::deviceInfo() << "\nOpenCV " << CV_VERSION << ", " << cv::getNumThreads()
              << " threads\n";
    std::cout << "case,backend,ms\n";
    int failures = 0;
    for (const opencv_test::BenchmarkCase& entry : opencv_test::allCases()) {
        const std::string label = entry.name + "," + entry.backend;
        if (!std::regex_search(label, filter))
            continue;
        try {
            cv::gpufeat::releaseDeviceMemory();
            const opencv_test::PreparedCase prepared = entry.prepare();
            const double first = millisecondsOf(prepared.run);
            const std::vector<double> times = warmMilliseconds(prepared.run, effort);
            const auto percentile = [&](size_t rank) {
                return times[times.size() * rank / 100] / prepared.items;
            };
            const std::string remark = effort.checks ? prepared.check() : "not checked";
            std::cout << label << cv::format(",%.4g", percentile(50)) << std::endl;
            std::cerr << cv::format("  %s: first call %.3g ms; ", label.c_str(), first);
            if (times.size() > 100)
                std::cerr << cv::format("99th percentile %.4g ms; ", percentile(99));
            std::cerr << remark << "\n";
        } catch (const cv::Exception& error) {
            std::cerr << label << " failed: " << error.err << "\n";
            failures += !opencv_test::isPeer(entry);
        }
    }
    return failures == 0 ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) try {
    const cv::CommandLineParser arguments(
        argc, argv,
        "{help h||}{@filter|.|a regular expression for case,backend}"
        "{runs|31|timed calls for each case}"
        "{budget|400|milliseconds after which a case gets no further calls}"
        "{check|true|compare each of gpufeat's results with its reference}");
    const Effort effort{arguments.get<int>("runs"), arguments.get<double>("budget"),
                        arguments.get<bool>("check")};
    if (arguments.has("help") || !arguments.check() || effort.runs < 1) {
        arguments.printMessage();
        return 2;
    }
    opencv_test::tunePeers();
    return benchmark(std::regex(arguments.get<std::string>("@filter")), effort);
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
