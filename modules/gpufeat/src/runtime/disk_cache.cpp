#include "runtime/disk_cache.hpp"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <random>

#include <sys/stat.h>
#ifndef _WIN32
#include <unistd.h>
#endif

namespace cv::gpufeat::impl {
namespace fs = std::filesystem;
namespace {

std::string hashOf(const std::string& text) { return std::to_string(std::hash<std::string>()(text)); }

/// A file's first line, which ties its contents to the key and shows damage.
std::string sealOf(const std::string& key, const std::string& value) { return hashOf(key + value); }

constexpr int largestFile = 1 << 28;

bool isOnlyMine([[maybe_unused]] const struct stat& status) {
#ifdef _WIN32
    return true;
#else
    return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
#endif
}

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
    struct stat status {};
    return stat(folder_.string().c_str(), &status) == 0 && isOnlyMine(status);
}

std::optional<std::string> DiskCache::load(const std::string& key) const {
    if (!isPrivate())
        return std::nullopt;
    // The opened file is checked too, since the owner of a parent folder could swap this one meanwhile.
    const std::unique_ptr<FILE, int (*)(FILE*)> file(
        std::fopen((folder_ / hashOf(key)).string().c_str(), "rb"), std::fclose);
    struct stat status {};
    if (!file || fstat(fileno(file.get()), &status) != 0 || !isOnlyMine(status) ||
        status.st_size > largestFile)
        return std::nullopt;
    std::string contents(status.st_size, '\0');
    contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
    const size_t sealEnd = contents.find('\n');
    std::string value = contents.substr(sealEnd + 1);
    if (sealEnd == std::string::npos || contents.substr(0, sealEnd) != sealOf(key, value))
        return std::nullopt;
    return value;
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
    fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, ignored);
    file << sealOf(key, value) << '\n' << value;
    file.close();
    if (file)
        fs::rename(draft, folder_ / hashOf(key), ignored);
    fs::remove(draft, ignored);
}

} // namespace cv::gpufeat::impl
