#include "runtime/parameter_file.hpp"

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

// Files from the stock classes have no such key, and read as format 1.
constexpr const char* formatKey = "gpufeatFormat";
constexpr int currentFormat = 1;

} // namespace

void writeParameterFormat(FileStorage& storage) { storage << formatKey << currentFormat; }

FileNode settingsIn(const FileNode& node) {
    GPUFEAT_REQUIRE(node.isMap(), "the file node holds no settings; it must be a map, as write() makes");
    const FileNode map = node.size() == 1 && (*node.begin()).isMap() ? *node.begin() : node;
    int version = currentFormat;
    readParameter(map, formatKey, version);
    requireInRange(formatKey, version, 1, currentFormat);
    return map;
}

void saveSettings(const Algorithm& object, const String& filename) {
    FileStorage storage(filename, FileStorage::WRITE);
    GPUFEAT_REQUIRE(storage.isOpened(), "%s cannot be written", filename.c_str());
    String key = object.getDefaultName();
    std::replace(key.begin(), key.end(), '.', '_');
    storage.startWriteStruct(key, FileNode::MAP);
    object.write(storage);
    storage.endWriteStruct();
}

void readParameter(const FileNode& node, const char* key, double& value) {
    const FileNode entry = node[key];
    if (entry.empty())
        return;
    GPUFEAT_REQUIRE(entry.isInt() || entry.isReal(), "%s in the file is not a number", key);
    value = entry.real();
}

void readParameter(const FileNode& node, const char* key, int& value) {
    double number = value;
    readParameter(node, key, number);
    GPUFEAT_REQUIRE(std::abs(number) <= INT_MAX && number == std::floor(number),
                    "%s in the file is %g; it must be a whole number of 32 bits", key, number);
    value = static_cast<int>(number);
}

void readParameter(const FileNode& node, const char* key, bool& value) {
    int number = value;
    readParameter(node, key, number);
    requireInRange(key, number, 0, 1);
    value = number;
}

void readParameter(const FileNode& node, const char* key, Mat& value) {
    const FileNode field = node[key];
    if (field.empty())
        return;
    GPUFEAT_REQUIRE(field.isMap(), "%s in the parameter file is not a matrix", key);
    // Copies of the settings share the old one.
    value = Mat();
    field >> value;
}

} // namespace cv::gpufeat::impl
