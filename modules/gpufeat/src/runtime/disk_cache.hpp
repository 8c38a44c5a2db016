#pragma once

#include <opencv2/core/cvdef.h>

#include <filesystem>
#include <optional>
#include <string>

namespace cv::gpufeat::impl {

/// Compiled programs on disk. Any fault is a miss: a damaged file, a full disk, or a folder that another
/// user owns or can write to, since its contents would run as this user's code.
class DiskCache {
public:
    explicit DiskCache(std::filesystem::path folder) : folder_(std::move(folder)) {}
    /// In GPUFEAT_CACHE_DIR, or else in the user's cache folder.
    static DiskCache ofUser();

    std::optional<std::string> load(const std::string& key) const;
    void store(const std::string& key, const std::string& value) const;

private:
    bool isPrivate() const;

    std::filesystem::path folder_; // empty for no cache
};

} // namespace cv::gpufeat::impl
