#pragma once

#include <functional>
#include <memory>
#include <optional>

namespace opencv_test {

/// The cases of one input follow each other, so keeping the last input of each type makes it only once.
template <class Input>
std::function<Input()> remembered(const std::function<Input()>& make) {
    // It is never destroyed, since an input may hold an object of a device that has shut down.
    static auto& last = *new std::optional<Input>;
    static std::shared_ptr<const void> lastMaker;
    return [maker = std::make_shared<std::function<Input()>>(make)] {
        if (lastMaker != maker) {
            last = (*maker)();
            lastMaker = maker;
        }
        return *last;
    };
}

} // namespace opencv_test
