#pragma once

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

void writeParameterFormat(FileStorage& storage);
/// Refuses a node that is no map of settings, or that a later release wrote in a format unknown here.
void checkParameterFormat(const FileNode& node);

// These leave `value` alone if the key is absent, and refuse what FileNode would turn into a number.
void readParameter(const FileNode& node, const char* key, double& value);
void readParameter(const FileNode& node, const char* key, int& value);
void readParameter(const FileNode& node, const char* key, bool& value);

/// The caller checks the values.
template <class Settings>
void readSettings(const FileNode& node, Settings& settings) {
    checkParameterFormat(node);
    const auto read = [&](const char* key, auto& field) { readParameter(node, key, field); };
    settings.forEachField(read);
    settings.forEachPlacementField(read);
}

template <class Settings>
void writeSettings(FileStorage& storage, const String& name, Settings settings) {
    GPUFEAT_REQUIRE(storage.isOpened(), "the file storage is not open; check that its path can be written");
    storage << "name" << name;
    const auto write = [&](const char* key, const auto& field) { storage << key << field; };
    settings.forEachField(write);
    settings.forEachPlacementField(write);
    writeParameterFormat(storage);
}

} // namespace cv::gpufeat::impl
