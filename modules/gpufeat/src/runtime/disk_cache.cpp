#include "runtime/disk_cache.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace cv::gpufeat::impl {
namespace fs = std::filesystem;
namespace {

std::string hashOf(const std::string& text) { return std::to_string(std::hash<std::string>()(text)); }

/// A file's first line, which ties its contents to the key and shows damage.
std::string sealOf(const std::string& key, const std::string& value) { return hashOf(key + value); }

fs::path pathIn(const char* variable) {
    const char* value = std::getenv(variable); // NOLINT(concurrency-mt-unsafe)
    return value ? value : "";
}

} // namespace

DiskCache DiskCache::ofUser() {
    const std::pair<const char*, const char*> places[] = {{"GPUFEAT_CACHE_DIR", "programs"},
                                                          {"XDG_CACHE_HOME", "gpufeat/programs"},
                                                          {"LOCALAPPDATA", "gpufeat/programs"},
                                                          {"HOME", ".cache/gpufeat/programs"}};
    for (const auto& [variable, subfolder] : places)
        if (const fs::path root = pathIn(variable); !root.empty())
            return DiskCache(root / subfolder);
    return DiskCache({});
}

bool DiskCache::isPrivate() const {
#ifdef _WIN32
    return !folder_.empty();
#else
    struct stat status {};
    return stat(folder_.c_str(), &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
#endif
}

std::optional<std::string> DiskCache::load(const std::string& key) const {
    if (!isPrivate())
        return std::nullopt;
    std::ifstream file(folder_ / hashOf(key), std::ios::binary);
    std::string seal;
    std::ostringstream value;
    if (std::getline(file, seal) && value << file.rdbuf() && seal == sealOf(key, value.str()))
        return value.str();
    return std::nullopt;
}

void DiskCache::store(const std::string& key, const std::string& value) const {
    std::error_code ignored;
    if (fs::create_directories(folder_, ignored))
        fs::permissions(folder_, fs::perms::owner_all, ignored);
    if (!isPrivate())
        return;
    // Renaming a finished file keeps other processes from reading half of it.
    const fs::path draft = folder_ / (hashOf(key) + "." + std::to_string(std::random_device()()));
    std::ofstream file(draft, std::ios::binary);
    file << sealOf(key, value) << '\n' << value;
    file.close();
    if (file)
        fs::rename(draft, folder_ / hashOf(key), ignored);
    fs::remove(draft, ignored);
}

} // namespace cv::gpufeat::impl
