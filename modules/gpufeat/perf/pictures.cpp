#include "pictures.hpp"

#include "support/sample_images.hpp"

#include <map>

namespace opencv_test {
namespace {

using namespace cv;
using Content = Picture::Content;

const Size hd(1920, 1080);
const Rect surveyDetail(100, 60, 96, 96);

Mat photographs(int flags) {
    const char* names[] = {"aero1.jpg", "board.jpg",       "leuvenB.jpg", "stuff.jpg", "graf3.png",
                           "aero3.jpg", "basketball1.png", "aloeR.jpg",   "left01.jpg"};
    Mat all(hd, flags == IMREAD_COLOR ? CV_8UC3 : CV_8UC1);
    for (int i = 0; i < 9; ++i)
        sampleImage(names[i], flags)(Rect(0, 0, 640, 360))
            .copyTo(all(Rect(i % 3 * 640, i / 3 * 360, 640, 360)));
    return all;
}

/// Flat panels, ruled lines and repeated words: exact ties everywhere.
Mat screenshot(int type) {
    const char* words[] = {"File", "Edit", "keypoints", "0.25", "return", "matrix", "of", "Settings"};
    Mat screen(hd, type, Scalar::all(255));
    screen(Rect(0, 0, hd.width, 40)) = Scalar(90, 60, 40);
    screen(Rect(1400, 40, 520, hd.height - 40)) = Scalar(235, 230, 225);
    RNG rng(1);
    for (int y = 70; y < 900; y += 24) {
        line(screen, {0, y + 6}, {1399, y + 6}, Scalar::all(200));
        for (int x = 20; x < 1300; x += 100)
            putText(screen, words[rng.uniform(0, 8)], {x, y}, FONT_HERSHEY_SIMPLEX, 0.5, Scalar(20, 20, 60),
                    1, LINE_AA);
    }
    return screen;
}

Mat drawHd(Content content, int flags) {
    const int type = flags == IMREAD_COLOR ? CV_8UC3 : CV_8UC1;
    if (content == Content::mosaic)
        return mosaic("hd", flags);
    if (content == Content::photographs)
        return photographs(flags);
    if (content == Content::screenshot)
        return screenshot(type);
    if (content == Content::noise)
        return noiseImage(hd, 1, type);
    Mat blank(hd, type, Scalar::all(200));
    sampleImage("aero1.jpg", flags)(surveyDetail).copyTo(blank(surveyDetail));
    return blank;
}

} // namespace

Picture Picture::standard(const std::string& size) {
    static const std::map<std::string, Size> sizes{
        {"small", {752, 480}}, {"hd", hd}, {"4k", hd * 2}, {"12mp", {4000, 3000}}};
    return {size, sizes.at(size), Content::mosaic};
}

Mat Picture::image(int type, double scale) const {
    static std::map<std::pair<Content, int>, Mat> drawn;
    const int flags = CV_MAT_CN(type) == 1 ? IMREAD_GRAYSCALE : IMREAD_COLOR;
    Mat& source = drawn[{content, flags}];
    if (source.empty())
        source = drawHd(content, flags);

    Mat pixels = source(Rect({}, size) & Rect({}, hd));
    if (CV_MAT_CN(type) == 4)
        cvtColor(pixels, pixels, COLOR_BGR2BGRA);
    Mat converted;
    pixels.convertTo(converted, type, scale);
    const Point offset = isView ? Point(3, 5) : Point();
    Mat whole;
    copyMakeBorder(converted, whole, offset.y, size.height - pixels.rows + offset.y, offset.x,
                   size.width - pixels.cols + 2 * offset.x, BORDER_REFLECT);
    return whole(Rect(offset, size));
}

Point Picture::detail() const { return content == Content::mosaic ? Point(300, 200) : surveyDetail.tl(); }

const std::vector<Picture>& surveyPictures() {
    static const std::vector<Picture> all{{"size/320x240", {320, 240}},
                                          {"size/640x480", {640, 480}},
                                          {"size/1280x720", {1280, 720}},
                                          surveyBaseline(),
                                          {"size/3840x2160", hd * 2},
                                          {"size/7680x4320", hd * 4},
                                          {"content/screenshot", hd, Content::screenshot},
                                          {"content/noise", hd, Content::noise},
                                          {"content/nearly-blank", hd, Content::nearlyBlank},
                                          {"shape/odd", {1919, 1079}},
                                          {"shape/upright", {1080, 1920}},
                                          {"shape/view", hd, Content::photographs, true}};
    return all;
}

const Picture& surveyBaseline() {
    static const Picture baseline{"size/1920x1080", hd};
    return baseline;
}

std::string surveyName(const std::string& operation, const Picture& picture) {
    return "survey/" + operation + "/" + picture.name;
}

std::string surveyName(const std::string& operation, const std::string& axis, const std::string& value) {
    return "survey/" + operation + "/" + axis + "/" + value;
}

std::string surveyName(const std::string& operation, const std::string& axis, double value) {
    return surveyName(operation, axis, format("%g", value));
}

std::string typeName(int type) { return typeToString(type).substr(3); }

} // namespace opencv_test
