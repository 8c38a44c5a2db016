// Image files for the command, which has to work without cv2.

#include "module.hpp"

#include <opencv2/imgcodecs.hpp>

namespace cv::gpufeat::python {
namespace {

String fileNameOf(nb::handle path) {
    Path file;
    CV_Assert(fromPython(path, Strictness::strict, file));
    return file;
}

nb::object readImage(nb::handle path) {
    const String name = fileNameOf(path);
    const Mat image = imread(name);
    GPUFEAT_REQUIRE(!image.empty(), "%s cannot be read as an image; it must be a JPEG, PNG, TIFF or BMP file",
                    name.c_str());
    return toNumpy(image);
}

void writeMatches(nb::handle path, nb::handle first, nb::handle firstPoints, nb::handle second,
                  nb::handle secondPoints) {
    const std::vector<KeyPoint> points = keypointsFrom(firstPoints);
    std::vector<DMatch> matches;
    for (int i = 0; i < static_cast<int>(points.size()); ++i)
        matches.emplace_back(i, i, 0.f);
    Mat picture;
    drawMatches(borrowInput(first, "first", Axes::image).mat, points,
                borrowInput(second, "second", Axes::image).mat, keypointsFrom(secondPoints), matches,
                picture);
    const String name = fileNameOf(path);
    GPUFEAT_REQUIRE(haveImageWriter(name) && imwrite(name, picture),
                    "%s cannot be written; it must end in .png or .jpg, and its folder must exist",
                    name.c_str());
}

} // namespace

void definePictures(nb::module_& module) {
    module.def("_read_image", readImage);
    module.def("_write_matches", writeMatches);
}

} // namespace cv::gpufeat::python
