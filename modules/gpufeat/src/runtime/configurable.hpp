#pragma once

#include "runtime/parameter_file.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/device.hpp>

#include <mutex>

namespace cv::gpufeat::impl {

/// A public class's settings, for any number of threads, with its parameter file and choice of back end.
/// Settings have `int backend`, checkEach() and forEachField().
template <class Interface, class Settings>
class Configurable : public Interface {
public:
    explicit Configurable(const Settings& initial) : settings_(initial) { initial.checkEach(); }

    void read(const FileNode& node) override {
        checkParameterFormat(node);
        change([&](Settings& changed) {
            changed.forEachField([&](const char* key, auto& field) { readParameter(node, key, field); });
        });
    }

    void write(FileStorage& storage) const override {
        GPUFEAT_REQUIRE(storage.isOpened(),
                        "the file storage is not open; check that its path can be written");
        storage << "name" << this->getDefaultName();
        settings().forEachField([&](const char* key, const auto& field) { storage << key << field; });
        writeParameterFormat(storage);
    }

    void setBackend(Backend value) override { set(&Settings::backend, value); }
    Backend getBackend() const override { return static_cast<Backend>(settings().backend); }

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
        changed.checkEach();
        settings_ = changed;
    }

private:
    mutable std::mutex mutex_;
    Settings settings_;
};

} // namespace cv::gpufeat::impl
