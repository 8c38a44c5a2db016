// Image files for the command, which has to work without cv2.

#include "module.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::python {
namespace {

String fileNameOf(nb::handle path) {
    Path file;
    CV_Assert(fromPython(path, Strictness::strict, file));
    return file.name;
}

nb::object readImage(nb::handle path, int flags) {
    const String name = fileNameOf(path);
    const Mat image = [&] {
        const nb::gil_scoped_release unlocked;
        return imread(name, flags);
    }();
    GPUFEAT_REQUIRE(!image.empty(), "%s cannot be read as an image; it must be a JPEG, PNG, TIFF or BMP file",
                    name.c_str());
    return toNumpy(image);
}

void writeImage(nb::handle path, const Mat& picture) {
    const String name = fileNameOf(path);
    GPUFEAT_REQUIRE(haveImageWriter(name) && imwrite(name, picture),
                    "%s cannot be written; it must end in .png or .jpg, and its folder must exist",
                    name.c_str());
}

/// A copy of the second image with the outline of the first, where that lies in front of the camera.
Mat outlined(const Mat& second, Size first, const Mat& homography) {
    Mat picture = second.clone();
    if (homography.empty())
        return picture;
    const Size2f size = first;
    std::vector<Point2f> corners{{0, 0}, {size.width, 0}, {size.width, size.height}, {0, size.height}};
    perspectiveTransform(corners, corners, homography);
    if (isContourConvex(corners))
        polylines(picture, std::vector<Point>(corners.begin(), corners.end()), true, Scalar(0, 255, 0),
                  2 + picture.cols / 1000, LINE_AA);
    return picture;
}

void writeMatches(nb::handle path, nb::handle first, nb::handle firstPoints, nb::handle second,
                  nb::handle secondPoints, nb::handle homography) {
    const std::vector<KeyPoint> points = keypointsFrom(firstPoints);
    std::vector<DMatch> matches;
    matches.reserve(points.size());
    for (int i = 0; i < static_cast<int>(points.size()); ++i)
        matches.emplace_back(i, i, 0.f);
    Mat picture;
    Mat map;
    CV_Assert(fromPython(homography, Strictness::strict, map));
    const auto left = borrowInput(first, "first", Axes::image);
    drawMatches(left.mat, points,
                outlined(borrowInput(second, "second", Axes::image).mat, left.mat.size(), map),
                keypointsFrom(secondPoints), matches, picture);
    writeImage(path, picture);
}

/// Each outline has a line from its centre to the part's top, and its position in the list.
void writeOutlines(nb::handle path, nb::handle image, const nb::tuple& matches) {
    Mat picture = borrowInput(image, "image", Axes::image).mat.clone();
    if (picture.depth() != CV_8U)
        normalize(picture.clone(), picture, 0, 255, NORM_MINMAX, CV_8U);
    const Scalar green(0, 255, 0);
    const int thickness = 1 + std::max(picture.cols, picture.rows) / 1000;
    for (size_t i = 0; i < matches.size(); ++i) {
        const auto match = nb::cast<TemplateMatch>(matches[i]);
        std::array<Point2f, 4> corners;
        match.box().points(corners.data());
        polylines(picture, std::vector<Point>(corners.begin(), corners.end()), true, green, thickness,
                  LINE_AA);
        line(picture, match.center, (corners[1] + corners[2]) / 2, green, thickness, LINE_AA);
        putText(picture, std::to_string(i + 1), match.center, FONT_HERSHEY_SIMPLEX, 0.5 * thickness, green,
                thickness, LINE_AA);
    }
    writeImage(path, picture);
}

} // namespace

void definePictures(nb::module_& module) {
    module.def("_read_image", readImage);
    module.def("_write_image", [](nb::handle path, nb::handle image) {
        writeImage(path, borrowInput(image, "image", Axes::image).mat);
    });
    module.def("_write_matches", writeMatches, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
               nb::arg().none());
    module.def("_write_outlines", writeOutlines);
}

} // namespace cv::gpufeat::python
