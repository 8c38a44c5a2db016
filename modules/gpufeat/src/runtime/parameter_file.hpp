#pragma once

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

void writeParameterFormat(FileStorage& storage);
/// The map of settings: the node itself, or its only member if it is the root of a file that save() made.
/// Refuses any other node, and one that a later release wrote in a format unknown here.
FileNode settingsIn(const FileNode& node);
/// Algorithm::save, for a name that is no valid key.
void saveSettings(const Algorithm& object, const String& filename);

// These leave `value` alone if the key is absent, and refuse what FileNode would turn into a number.
void readParameter(const FileNode& node, const char* key, double& value);
void readParameter(const FileNode& node, const char* key, int& value);
void readParameter(const FileNode& node, const char* key, bool& value);
void readParameter(const FileNode& node, const char* key, Mat& value);

/// The caller checks the values.
template <class Settings>
void readSettings(const FileNode& node, Settings& settings) {
    const FileNode map = settingsIn(node);
    settings.forEachField([&](const char* key, auto& field) { readParameter(map, key, field); });
}

template <class Settings>
void writeSettings(FileStorage& storage, const String& name, Settings settings) {
    GPUFEAT_REQUIRE(storage.isOpened(), "the file storage is not open; check that its path can be written");
    storage << "name" << name;
    settings.forEachField([&](const char* key, const auto& field) { storage << key << field; });
    writeParameterFormat(storage);
}

} // namespace cv::gpufeat::impl
