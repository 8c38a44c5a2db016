#pragma once

#include "ops/template_search/training.hpp"
#include "runtime/array.hpp"

#include <opencv2/gpufeat/template_search.hpp>

#include <mutex>

namespace cv::gpufeat::impl {

/// A template on the host, with what training has made of it for the last few kinds of search.
class Part {
public:
    /// It copies the matrices.
    explicit Part(const GivenTemplate& given) : given_{given.pixels.clone(), given.mask.clone()} {}

    const GivenTemplate& given() const { return given_; }
    std::shared_ptr<const TrainedTemplate> trainedFor(const TrainingKey& key) const;

private:
    GivenTemplate given_;
    mutable std::mutex mutex_;
    mutable std::vector<std::pair<TrainingKey, std::shared_ptr<const TrainedTemplate>>> trained_;
};

/// What one call searches for.
struct SoughtPart {
    std::shared_ptr<const Part> part;
    /// In the template's pixels.
    Point2f origin;
};

inline Point2f centreOf(Size size) { return Point2f(Point(size) - Point(1, 1)) / 2; }

/// Whether a search over poses takes a template of that size and type.
bool canBePart(const Array& templ);
/// Refuses what a search over poses cannot take.
void checkPart(const Array& templ, const Array& mask);

/// Refuses a model that is null or empty.
SoughtPart soughtPartOf(const Ptr<TemplateModel>& model, size_t position);

} // namespace cv::gpufeat::impl
