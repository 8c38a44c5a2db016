#pragma once

// Template scores by their definition, as sums in double precision.

#include "support/trial.hpp"

#include <opencv2/gpufeat/template_matcher.hpp>

namespace opencv_test {

class ScoreReference {
public:
    ScoreReference(const cv::Mat& image, const cv::Mat& templ, const cv::Mat& mask, int method, bool sameSize)
        : method_(method), hasMask_(!mask.empty()), size_(templ.size()) {
        const cv::Size before = sameSize ? size_ / 2 : cv::Size();
        const cv::Size after = sameSize ? size_ - before - cv::Size(1, 1) : cv::Size();
        cv::copyMakeBorder(image, image_, before.height, after.height, before.width, after.width,
                           cv::BORDER_CONSTANT | cv::BORDER_ISOLATED);
        cv::Mat factors = mask.empty() ? cv::Mat::ones(size_, CV_8U) : mask.clone();
        if (factors.depth() == CV_8U)
            cv::threshold(factors, factors, 0, 1, cv::THRESH_BINARY);
        if (factors.channels() != templ.channels())
            cv::merge(Mats(templ.channels(), factors), factors);
        factors.convertTo(mask_, CV_64F);
        templ_ = prepared(templ);
    }

    cv::Size mapSize() const { return image_.size() - size_ + cv::Size(1, 1); }

    double at(cv::Point place) const {
        const cv::Mat window = prepared(image_(cv::Rect(place, size_)));
        const int measure = method_ & ~1;
        const double score =
            measure == cv::TM_SQDIFF ? cv::norm(window, templ_, cv::NORM_L2SQR) : window.dot(templ_);
        if (method_ == measure)
            return score;
        if (method_ == cv::TM_CCOEFF_NORMED && cv::norm(templ_) == 0)
            return hasMask_ ? 0 : 1;
        const double norms = cv::norm(window) * cv::norm(templ_);
        return norms == 0 ? (measure == cv::TM_SQDIFF ? 1 : 0) : std::min(score / norms, 1.0);
    }

    /// For a judge. A map that would take long is checked at its corners, its extremes and drawn places.
    std::string faultOf(const cv::Mat& scores) const {
        if (scores.size() != mapSize() || scores.type() != CV_32FC1)
            return mismatch(scores, cv::Mat(mapSize(), CV_32FC1));
        const bool isNormed = method_ % 2 != 0;
        const float lowest = method_ <= cv::TM_SQDIFF_NORMED ? 0 : isNormed ? -1 : -FLT_MAX;
        cv::Point place;
        if (!cv::checkRange(scores, true, &place, lowest, isNormed ? 1 + FLT_EPSILON : FLT_MAX))
            return cv::format("(%d, %d) is %g, out of range", place.x, place.y, scores.at<float>(place));
        const std::vector<cv::Point> places = placesToCheck(scores);
        std::vector<double> wanted(places.size());
        std::transform(places.begin(), places.end(), wanted.begin(), [&](cv::Point one) { return at(one); });
        // Where all scores are 0, the reference's own rounding is the limit.
        const double noise = 1e-14 * cv::norm(image_, cv::NORM_INF) * cv::norm(templ_, cv::NORM_L1);
        const double tolerance = isNormed ? 1e-4 : std::max(1e-6 * cv::norm(wanted, cv::NORM_INF), noise);
        for (size_t i = 0; i < places.size(); ++i)
            if (!(std::abs(scores.at<float>(places[i]) - wanted[i]) <= tolerance))
                return cv::format("(%d, %d) is %.9g instead of %.9g, within %g", places[i].x, places[i].y,
                                  scores.at<float>(places[i]), wanted[i], tolerance);
        return {};
    }

private:
    /// Times the mask, after taking off the mean if the method does.
    cv::Mat prepared(const cv::Mat& window) const {
        cv::Mat values;
        window.convertTo(values, CV_64F);
        const int channels = values.channels();
        const size_t count = values.total() * channels;
        auto* value = values.ptr<double>();
        const auto* factor = mask_.ptr<double>();
        for (int channel = 0; channel < channels; ++channel) {
            // Measured from one of its samples, a flat window's mean is exact.
            double pivot = 0;
            double sum = 0;
            double factorSum = 0;
            for (size_t i = channel; i < count && method_ >= cv::TM_CCOEFF; i += channels) {
                pivot = factorSum == 0 ? value[i] : pivot;
                sum += factor[i] * (value[i] - pivot);
                factorSum += factor[i];
            }
            const double mean = factorSum == 0 ? 0 : sum / factorSum;
            for (size_t i = channel; i < count; i += channels)
                value[i] = factor[i] * (value[i] - pivot - mean);
        }
        return values;
    }

    std::vector<cv::Point> placesToCheck(const cv::Mat& scores) const {
        const size_t affordable =
            std::clamp<size_t>(8'000'000 / (templ_.total() * templ_.channels()), 20, 8000);
        std::vector<cv::Point> places;
        if (scores.total() <= affordable) {
            for (int i = 0; i < scores.size().area(); ++i)
                places.emplace_back(i % scores.cols, i / scores.cols);
            return places;
        }
        places = {{}, {}, {}, {scores.cols - 1, 0}, {0, scores.rows - 1}, {scores.cols - 1, scores.rows - 1}};
        cv::minMaxLoc(scores, nullptr, nullptr, places.data(), &places[1]);
        for (cv::RNG rng; places.size() < affordable;)
            places.emplace_back(rng.uniform(0, scores.cols), rng.uniform(0, scores.rows));
        return places;
    }

    int method_;
    bool hasMask_;
    cv::Size size_;
    cv::Mat image_;
    cv::Mat mask_;
    cv::Mat templ_;
};

/// Its inputs are the image, the template and the mask.
inline Trial scoreTrial(const cv::Ptr<cv::gpufeat::TemplateMatcher>& matcher, const cv::Mat& image,
                        const cv::Mat& templ, const cv::Mat& mask = {}) {
    Trial trial;
    trial.description =
        cv::format("method %d, path %d, same size %d, %s, template %dx%d, mask %s", matcher->getMethod(),
                   matcher->getPath(), matcher->getSameSize(), cv::typeToString(image.type()).c_str(),
                   templ.cols, templ.rows, mask.empty() ? "none" : cv::typeToString(mask.type()).c_str());
    trial.inputs = {image, templ, mask};
    trial.run = [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
        if (queue)
            matcher->matchAsync(in[0], in[1], out[0], in[2], *queue);
        else
            matcher->match(in[0], in[1], out[0], in[2]);
    };
    trial.judge = [=](const Mats& in, const Mats& out) {
        return ScoreReference(in[0], in[1], in[2], matcher->getMethod(), matcher->getSameSize())
            .faultOf(out[0]);
    };
    return trial;
}

/// For a matcher that was given those templates and masks. Its input is the image.
inline Trial storedScoreTrial(const cv::Ptr<cv::gpufeat::TemplateMatcher>& matcher, const cv::Mat& image,
                              const Mats& templates, const Mats& masks = {}) {
    Trial trial;
    trial.description =
        cv::format("method %d, path %d, same size %d, %s", matcher->getMethod(), matcher->getPath(),
                   matcher->getSameSize(), cv::typeToString(image.type()).c_str());
    trial.inputs = {image};
    trial.outputCount = static_cast<int>(templates.size());
    trial.run = [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
        const auto runAs = [&](auto kind) {
            std::vector<decltype(kind)> results;
            for (const cv::_OutputArray& one : out)
                results.push_back(*static_cast<decltype(kind)*>(one.getObj()));
            if (queue)
                matcher->matchAllAsync(in[0], results, *queue);
            else
                matcher->matchAll(in[0], results);
            for (size_t i = 0; i < out.size(); ++i)
                *static_cast<decltype(kind)*>(out[i].getObj()) = results[i];
        };
        const auto differs = [&](const cv::_OutputArray& one) { return one.kind() != out[0].kind(); };
        if (std::any_of(out.begin(), out.end(), differs)) {
            // No vector holds a mixture.
            Mats results;
            matcher->matchAllAsync(in[0], results, queue ? *queue : cv::gpufeat::Queue());
            for (size_t i = 0; i < out.size(); ++i)
                out[i].isGpuMat() ? static_cast<cv::cuda::GpuMat*>(out[i].getObj())->upload(results[i])
                                  : results[i].copyTo(out[i]);
        } else if (out[0].isGpuMat())
            runAs(cv::cuda::GpuMat());
        else if (out[0].isUMat())
            runAs(cv::UMat());
        else
            runAs(cv::Mat());
    };
    trial.judge = [=](const Mats& in, const Mats& out) {
        std::string faults;
        for (size_t i = 0; i < templates.size(); ++i)
            faults += ScoreReference(in[0], templates[i], masks.empty() ? cv::Mat() : masks[i],
                                     matcher->getMethod(), matcher->getSameSize())
                          .faultOf(out[i]);
        return faults;
    };
    return trial;
}

} // namespace opencv_test
