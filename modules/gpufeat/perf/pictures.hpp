#pragma once

// The images that cases are timed on.

#include <opencv2/core.hpp>

#include <string>
#include <vector>

namespace opencv_test {

/// Describes an image, which is only made when a case is prepared.
struct Picture {
    /// The mosaic is what kernels are tuned on. The others are for the survey.
    enum class Content { mosaic, photographs, screenshot, noise, nearlyBlank };

    std::string name;
    cv::Size size;
    Content content = Content::photographs;
    /// At an odd offset in a larger image.
    bool isView = false;

    /// The mosaic as "small", "hd", "4k" or "12mp".
    static Picture standard(const std::string& size);

    /// Samples are `scale` times 0 to 255.
    cv::Mat image(int type = CV_8UC1, double scale = 1) const;
    /// A place with detail in every picture, from which to cut templates.
    cv::Point detail() const;
};

/// Sizes from 320x240 to 8K, then other contents and shapes at 1080p.
const std::vector<Picture>& surveyPictures();
/// The one on which the survey varies settings.
const Picture& surveyBaseline();

/// Survey cases are named survey/OPERATION/AXIS/VALUE. scripts/rank-gaps compares neighbours on an axis.
std::string surveyName(const std::string& operation, const Picture& picture);
std::string surveyName(const std::string& operation, const std::string& axis, const std::string& value);
std::string surveyName(const std::string& operation, const std::string& axis, double value);

/// A value of the axis "type", such as 8UC3.
std::string typeName(int type);

} // namespace opencv_test
