#pragma once

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

void writeParameterFormat(FileStorage& storage);
/// Refuses a node that is no map of settings, or that a later release wrote in a format unknown here.
void checkParameterFormat(const FileNode& node);

// These leave `value` alone if the key is absent, and refuse what FileNode would turn into a number.
void readParameter(const FileNode& node, const char* key, double& value);
void readParameter(const FileNode& node, const char* key, int& value);
void readParameter(const FileNode& node, const char* key, bool& value);

} // namespace cv::gpufeat::impl
