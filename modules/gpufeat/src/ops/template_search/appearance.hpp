#pragma once

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

/// A template and its mask as the caller gave them, on the host.
struct GivenTemplate {
    Mat pixels;
    Mat mask;

    bool operator==(const GivenTemplate& other) const;
    /// Whether it has no mask of its own, and an alpha channel that is not the same everywhere.
    bool usesAlpha() const;
    /// Whether its mask cuts out a shape that has one colour.
    bool isSilhouette() const;
    /// The mask that it has, or that its alpha channel stands for.
    Mat solidPixels() const;
};

/// The one plane of a template that the search follows, and what else the last level needs.
struct Appearance {
    /// @param imageHasColour If not, a colour template counts as grey.
    Appearance(const GivenTemplate& given, bool imageHasColour);

    /// How much of blue, green and red the plane has.
    Vec3f weights;
    /// Less its mean, and 0 where it is not known.
    Mat_<float> plane;
    /// 1 where the plane is known, which may include pixels that the mask leaves out.
    Mat_<float> known;
    /// 1 for the pixels that count.
    Mat_<float> counted;
    /// Less their means. It is empty for a grey template.
    Mat_<Vec3f> colours;
    int area = 0;
    /// The plane's variance, or 0 if it is flat, and its share of the variance of all colours.
    double variance = 0;
    double shareOfColours = 1;
    /// From the template's centre to the farthest pixel that counts.
    double reach = 1;
    /// The lowest and highest value that the image may have around the part.
    Vec2f surroundings;
    /// Whether the plane is only the shape of a mask, whose surroundings are unknown.
    bool isSilhouette = false;
    /// Whether that shape has a hue, which the weights then hold.
    bool hasHue = false;
};

/// A plane as the image's pyramid would show it, beside the share of each sample that comes from the plane.
class Smoothed {
public:
    /// @param weight Pixels count by this. Those beyond the plane do not count.
    Smoothed(const Mat_<float>& plane, const Mat_<float>& weight, double spacing);

    /// The weighted sum and the weight, at (u, v) from the plane's centre.
    Vec2f at(Point2f place) const;
    /// The mean of what counts there, or 0.
    float valueAt(Point2f place) const;

private:
    Mat_<Vec2f> samples_;
    Point2f centre_;
    float shrink_ = 1;
};

} // namespace cv::gpufeat::impl
