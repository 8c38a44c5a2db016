#include "ops/template_search/appearance.hpp"

#include "primitives/numbers/host_arithmetic.hpp"
#include "primitives/pyramid/float_pyramid.hpp"

#include <opencv2/imgproc.hpp>

#include <cstring>

namespace cv::gpufeat::impl {
namespace {

bool haveSameBytes(const Mat& a, const Mat& b) {
    if (a.size() != b.size() || a.type() != b.type())
        return false;
    for (int y = 0; y < a.rows; ++y)
        if (std::memcmp(a.ptr(y), b.ptr(y), a.cols * a.elemSize()) != 0)
            return false;
    return true;
}

Mat_<float> channelOf(const Mat& pixels, int channel) {
    Mat one;
    extractChannel(pixels, one, std::min(channel, pixels.channels() - 1));
    return one;
}

Vec2d extremesOf(const Mat& plane, const Mat& mask = Mat()) {
    Vec2d extremes;
    minMaxLoc(plane, &extremes[0], &extremes[1], nullptr, nullptr, mask);
    return extremes;
}

/// From 0 to 1.
Mat_<float> opacityOf(const GivenTemplate& given) {
    if (!given.mask.empty())
        return Mat_<float>(Mat(given.mask != 0)) / 255;
    if (!given.usesAlpha())
        return Mat_<float>::ones(given.pixels.size());
    const Mat_<float> alpha = channelOf(given.pixels, 3);
    return max(alpha / extremesOf(alpha)[1], 0);
}

/// A pixel with much of the background in it would lower the score of a true match.
Mat solidPixelsOf(const Mat_<float>& opacity) { return opacity > 0.75; }

/// Equal weights serve most templates, and let them share one pyramid of the image.
Vec3f weightsFor(const Matx33d& covariance) {
    Vec3d variances;
    Matx33d axes;
    eigen(covariance, variances, axes);
    if (sum(covariance)[0] / 3 >= 0.85 * variances[0])
        return Vec3f::all(1.F / 3);
    const Vec3d axis(axes(0, 0), axes(0, 1), axes(0, 2));
    return axis / norm(axis, NORM_L1);
}

/// The weights that tell the mean colour from grey, or 0 if it is nearly grey or black.
Vec3f hueOf(const Mat& pixels, const Mat& solid) {
    const Vec3d colour(mean(pixels, solid).val);
    const Vec3d hue = colour - Vec3d::all(sum(colour)[0] / 3);
    const double least = std::max(0.15 * norm(colour, NORM_INF), pixels.depth() == CV_8U ? 16.0 : 0.0);
    return norm(hue, NORM_INF) > least ? hue / norm(hue, NORM_L1) : Vec3d();
}

double reachOf(const Mat_<float>& counted) {
    float farthest = 1;
    for (int y = 0; y < counted.rows; ++y)
        for (int x = 0; x < counted.cols; ++x) {
            const Point2f place = (Point2f(Point(2 * x + 1, 2 * y + 1)) - Point2f(Point(counted.size()))) / 2;
            farthest = std::max(farthest, counted(y, x) * place.dot(place));
        }
    return std::sqrt(farthest);
}

} // namespace

bool GivenTemplate::operator==(const GivenTemplate& other) const {
    return haveSameBytes(pixels, other.pixels) && haveSameBytes(mask, other.mask);
}

bool GivenTemplate::usesAlpha() const {
    if (!mask.empty() || pixels.channels() != 4)
        return false;
    const Vec2d alpha = extremesOf(channelOf(pixels, 3));
    return alpha[1] > 0 && alpha[0] <= 0.75 * alpha[1];
}

bool GivenTemplate::isSilhouette() const {
    if (mask.empty() && !usesAlpha())
        return false;
    const Mat_<float> opacity = opacityOf(*this);
    const Mat solid = solidPixelsOf(opacity);
    const int area = countNonZero(solid);
    // Scaling an icon leaves its colour a level or two off, or darkens it along with its alpha.
    const double tolerance = mask.empty()              ? extremesOf(channelOf(pixels, 3))[1] / 100
                             : pixels.depth() == CV_8U ? 0.25
                                                       : 0;
    const auto isFlat = [&](const Mat& plane) {
        const Vec2d extremes = extremesOf(plane, solid);
        Scalar level;
        Scalar deviation;
        meanStdDev(plane, level, deviation, solid);
        return extremes[0] == extremes[1] || deviation[0] < tolerance;
    };
    for (int channel = 0; channel < std::min(pixels.channels(), 3); ++channel)
        if (!isFlat(channelOf(pixels, channel)) && !isFlat(channelOf(pixels, channel) / opacity))
            return false;
    return area > 0 && area < solid.size().area();
}

Mat GivenTemplate::solidPixels() const { return solidPixelsOf(opacityOf(*this)); }

Appearance::Appearance(const GivenTemplate& given, bool imageHasColour)
    : weights(grayWeights), isSilhouette(given.isSilhouette()) {
    const Mat_<float> opacity = opacityOf(given);
    Mat solid = solidPixelsOf(opacity);
    std::vector<Mat_<float>> channels;
    Mat isKnown = given.usesAlpha() ? solid.clone() : Mat(solid.size(), CV_8U, 255);
    for (int channel = 0; channel < (given.pixels.channels() == 1 ? 1 : 3); ++channel)
        isKnown &= abs(channels.emplace_back(channelOf(given.pixels, channel).clone())) < 1e18;
    if (isSilhouette) {
        const Vec3f hue = imageHasColour && channels.size() == 3 ? hueOf(given.pixels, solid) : Vec3f();
        hasHue = hue != Vec3f();
        weights = hasHue ? hue : weights;
        // The outline may run along the template's border.
        constexpr int margin = 2;
        channels.resize(1);
        copyMakeBorder(opacity * 255, channels[0], margin, margin, margin, margin, BORDER_CONSTANT);
        solid = isKnown = Mat(channels[0].size(), CV_8U, 255);
    }
    area = countNonZero(solid);
    if (area == 0 || countNonZero(solid & ~isKnown) > 0)
        return;
    counted = Mat_<float>(solid) / 255;
    known = Mat_<float>(isKnown) / 255;
    reach = reachOf(counted);

    const bool hasColour =
        imageHasColour && channels.size() == 3 &&
        norm(channels[0], channels[1], NORM_INF, solid) + norm(channels[0], channels[2], NORM_INF, solid) > 0;
    Vec3d means;
    for (size_t i = 0; i < channels.size(); ++i) {
        means[static_cast<int>(i)] = mean(channels[i], solid)[0];
        channels[i] -= means[static_cast<int>(i)];
        channels[i].setTo(0, ~isKnown);
    }
    Matx33d covariance;
    if (hasColour) {
        for (int i = 0; i < 3; ++i)
            for (int j = 0; j <= i; ++j)
                covariance(i, j) = covariance(j, i) =
                    dotOf<float>(channels[i], channels[j].mul(counted)) / area;
        weights = weightsFor(covariance);
        merge(channels, colours);
    }
    const Vec3f shares = channels.size() == 1 ? Vec3f(1, 0, 0) : weights;
    plane = Mat_<float>::zeros(solid.size());
    for (size_t i = 0; i < channels.size(); ++i)
        plane = plusMultiple(plane, shares[static_cast<int>(i)], channels[i]);
    const double level = means.dot(shares);
    const Vec2d extremes = extremesOf(plane, solid);
    const double range = extremes[1] - extremes[0];
    variance = range > 1e-6 * std::abs(level) ? dotOf<float>(plane, plane.mul(counted)) / area : 0;
    if (hasColour && variance > 0)
        shareOfColours = variance / weights.dot(weights) / trace(covariance);
    const double darkest = 255 * (sum(shares)[0] - norm(shares, NORM_L1)) / 2 - level;
    surroundings = given.pixels.depth() == CV_8U ? Vec2d(darkest, darkest + 255)
                                                 : Vec2d(extremes[0] - range, extremes[1] + range);
}

Smoothed::Smoothed(const Mat_<float>& plane, const Mat_<float>& weight, double spacing) {
    const int factor = std::max(cvFloor(spacing / 2.5), 1);
    const int border = factor * cvCeil(2 * spacing / factor + 1);
    merge(std::vector<Mat>{plane.mul(weight), weight}, samples_);
    const auto excess = [&](int side) { return border + (factor - side % factor) % factor; };
    copyMakeBorder(samples_, samples_, border, excess(plane.rows), border, excess(plane.cols),
                   BORDER_CONSTANT);
    if (factor > 1)
        resize(samples_, samples_, samples_.size() / factor, 0, 0, INTER_AREA);
    // The variance of the pyramid's filters and of interpolation there, less what the same steps add here.
    const double variance =
        (0.42 * spacing * spacing - 0.25) / (factor * factor) - 0.25 + 0.083 / (factor * factor);
    if (spacing > 1) {
        const double sigma = std::sqrt(std::max(variance, 0.05));
        const std::vector<float> taps = getGaussianKernel(cvRound(8 * sigma + 1) | 1, sigma, CV_32F);
        samples_ = filteredSeparably(samples_, taps, taps, BORDER_CONSTANT);
    }
    shrink_ = 1.F / static_cast<float>(factor);
    centre_ =
        (Point2f(Point(plane.size())) / 2 + Point2f(Point(border, border))) * shrink_ - Point2f(0.5F, 0.5F);
}

Vec2f Smoothed::at(Point2f place) const {
    const Point2f position = place * shrink_ + centre_;
    const int x = cvFloor(position.x);
    const int y = cvFloor(position.y);
    if (x < 0 || y < 0 || x + 1 >= samples_.cols || y + 1 >= samples_.rows)
        return {};
    const Point2f share = position - Point2f(Point(x, y));
    const Vec2f* upper = &samples_(y, x);
    const Vec2f* lower = &samples_(y + 1, x);
    const auto mixed = [&](int i) {
        const float above = upper[0][i] + share.x * (upper[1][i] - upper[0][i]);
        return above + share.y * (lower[0][i] + share.x * (lower[1][i] - lower[0][i]) - above);
    };
    return {mixed(0), mixed(1)};
}

float Smoothed::valueAt(Point2f place) const {
    const Vec2f sample = at(place);
    return sample[1] > 1e-4F ? sample[0] / sample[1] : 0;
}

} // namespace cv::gpufeat::impl
