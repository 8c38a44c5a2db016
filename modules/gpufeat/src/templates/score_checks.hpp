#pragma once

#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

void checkScoreMethod(int method);
/// Refuses what is empty, too large or of a type that cannot be scored.
void checkScorable(Size size, int type, const char* name);
/// `mask` may be empty.
void checkTemplate(const Array& templ, const Array& mask, const char* name = "the template");
/// Both must have one type and, unless the map has the image's size, the template must fit.
void checkTemplateAgainst(const Array& image, const Array& templ, bool sameSize);

inline bool fitsIn(Size inner, Size outer) {
    return inner.width <= outer.width && inner.height <= outer.height;
}

} // namespace cv::gpufeat::impl
