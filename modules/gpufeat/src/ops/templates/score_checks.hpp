#pragma once

#include "primitives/correlation/windows.hpp"

namespace cv::gpufeat::impl {

void checkScoreMethod(int method);
/// `mask` may be empty.
void checkTemplate(const Array& templ, const Array& mask, const char* name = "the template");
/// Both must have one type and, unless the map has the image's size, the template must fit.
void checkTemplateAgainst(const Array& image, const Array& templ, bool sameSize);

} // namespace cv::gpufeat::impl
