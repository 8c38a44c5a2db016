#pragma once

#include <string>
#include <vector>

namespace cv::gpufeat::impl {

/// A library that is opened at run time, so that gpufeat builds and runs without it. It is never closed.
class SharedLibrary {
public:
    /// Opens the first of `files` that loads, or throws a message that ends with `remedy`.
    /// @param variable An environment variable that can name the file instead.
    SharedLibrary(const char* name, std::vector<std::string> files, const char* variable, const char* remedy);

    /// Throws if the library lacks that function.
    template <class Function>
    void find(const char* name, Function*& function) const {
        function = reinterpret_cast<Function*>(addressOf(name));
    }

    /// Whether the program had loaded it already.
    bool isShared() const { return isShared_; }

private:
    void* addressOf(const char* function) const;

    std::string file_;
    void* handle_ = nullptr;
    bool isShared_ = false;
};

} // namespace cv::gpufeat::impl
