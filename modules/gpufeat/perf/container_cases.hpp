#pragma once

// The cases of work that is not one call on single arrays: it has state, or takes lists.

#include "cases.hpp"
#include "pictures.hpp"
#include "places.hpp"
#include "remembered.hpp"

#include <opencv2/gpufeat/scope.hpp>

namespace opencv_test {

/// Adds NAME for each back end's own container, and NAME/host for Mat. `prepare` is given an empty container.
template <class Prepare>
void addInEachContainer(std::vector<BenchmarkCase>& cases, const std::string& name, const Prepare& prepare) {
    const auto add = [&](auto kind, const char* suffix, cv::gpufeat::Backend backend) {
        if (!cv::gpufeat::available(backend))
            return;
        const auto onBackend = [=](const auto& work) {
            return [=] {
                const cv::gpufeat::DeviceScope scope(backend);
                return work();
            };
        };
        cases.push_back({name + suffix, backend == OnCuda::backend ? OnCuda::name : OnOpenCl::name,
                         onBackend([=]() -> PreparedCase {
                             const PreparedCase prepared = prepare(kind);
                             return {onBackend(prepared.run), onBackend(prepared.check), prepared.items};
                         })});
    };
    if (OnCuda::hasContainer())
        add(cv::cuda::GpuMat(), "", OnCuda::backend);
    if (OnOpenCl::hasContainer())
        add(cv::UMat(), "", OnOpenCl::backend);
    add(cv::Mat(), "/host", cv::gpufeat::available(OnCuda::backend) ? OnCuda::backend : OnOpenCl::backend);
}

/// For work that the tests judge. `start(container)` returns a call that fills a list of such containers, and
/// the check is that Mats get the same.
template <class Start>
void addListCases(std::vector<BenchmarkCase>& cases, const std::string& name, const Start& start) {
    addInEachContainer(cases, name, [=](auto kind) -> PreparedCase {
        const auto results = std::make_shared<std::vector<decltype(kind)>>(1);
        return {[=, call = start(kind)] { call(*results); },
                [=] {
                    Mats expected(1);
                    start(cv::Mat())(expected);
                    CV_Assert(expected.size() == results->size() && !expected[0].empty());
                    for (size_t i = 0; i < expected.size(); ++i)
                        CV_Assert(mismatch(copyToMat(results->at(i)), expected[i]).empty());
                    return std::string("equals the result from Mats");
                }};
    });
}

} // namespace opencv_test
