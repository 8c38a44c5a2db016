#pragma once

// The samples' files and options, with messages that say what is wrong.

#include <opencv2/imgcodecs.hpp>

#include <stdexcept>
#include <string>

inline cv::Mat readImage(const std::string& path, int flags = cv::IMREAD_COLOR) {
    cv::Mat image = cv::imread(path, flags);
    if (image.empty())
        throw std::runtime_error("cannot read " + path + " as an image");
    return image;
}

/// Call it before the work, so that a wrong name does not waste that.
inline void requireImageEnding(const std::string& path) {
    if (!cv::haveImageWriter(path))
        throw std::runtime_error("cannot write " + path + "; give it an ending such as .png or .jpg");
}

inline void writeImage(const std::string& path, const cv::Mat& image) {
    requireImageEnding(path);
    if (!cv::imwrite(path, image))
        throw std::runtime_error("cannot write " + path);
}

/// cv::CommandLineParser by itself passes over an option that it does not know.
inline cv::CommandLineParser parseOptions(int argc, char** argv, const std::string& keys) {
    cv::CommandLineParser options(argc, argv, keys);
    for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
        if (word.rfind('-', 0) != 0)
            continue;
        const std::string option = word.substr(0, word.find('='));
        try {
            options.has(option.substr(option.rfind("--", 0) == 0 ? 2 : 1));
        } catch (const cv::Exception&) {
            throw std::runtime_error("unknown option " + option + "; --help lists them");
        }
    }
    return options;
}
