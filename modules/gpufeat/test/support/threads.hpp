#pragma once

#include "test_precomp.hpp"

#include <thread>

namespace opencv_test {

inline void onEightThreads(const std::function<void(int)>& work) {
    std::vector<std::thread> threads;
    threads.reserve(8);
    for (int i = 0; i < 8; ++i)
        threads.emplace_back([&, i] { EXPECT_NO_THROW(work(i)); });
    for (std::thread& thread : threads)
        thread.join();
}

} // namespace opencv_test
