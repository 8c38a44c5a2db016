#pragma once

#include "runtime/parameter_file.hpp"
#include "runtime/placement.hpp"

#include <mutex>

namespace cv::gpufeat::impl {

/// A public class's settings, for any number of threads, with its parameter file and choice of device.
/// Settings derive from Placement, and have checkEach() and forEachField().
template <class Interface, class Settings>
class Configurable : public Interface {
public:
    explicit Configurable(const Settings& initial) : settings_(initial) { initial.checkEach(); }

    void read(const FileNode& node) override {
        change([&](Settings& changed) { readSettings(node, changed); });
    }

    void write(FileStorage& storage) const override {
        writeSettings(storage, this->getDefaultName(), settings());
    }

    void save(const String& filename) const override { saveSettings(*this, filename); }

    void setBackend(Backend value) override { set(&Settings::backend, value); }
    Backend getBackend() const override { return static_cast<Backend>(settings().backend); }
    void setDevice(int value) override { set(&Settings::device, value); }
    int getDevice() const override { return settings().device; }

protected:
    /// A call works on a copy, so another thread's setter cannot change it halfway.
    Settings settings() const {
        const std::lock_guard lock(mutex_);
        return settings_;
    }

    template <class Member, class Value>
    void set(Member field, const Value& value) {
        change([&](Settings& changed) { changed.*field = value; });
    }

    /// A refused change leaves the object as it was.
    template <class Edit>
    void change(Edit edit) {
        const std::lock_guard lock(mutex_);
        Settings changed = settings_;
        edit(changed);
        changed.checkPlacement();
        changed.checkEach();
        settings_ = changed;
    }

private:
    mutable std::mutex mutex_;
    Settings settings_;
};

} // namespace cv::gpufeat::impl
