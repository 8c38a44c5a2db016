// Runs each family of operations and prints a digest of every result, for comparing one platform with
// another. The suite's drawn cases will not do: OpenCV rounds their inputs differently on ARM, and compilers
// draw their settings in different orders. The inputs here are pixels of PNG files, and results of earlier
// calls.

#include <opencv2/gpufeat.hpp>

#include "support/sample_images.hpp"

#include <iostream>

namespace {

using namespace cv;
using Mats = std::vector<Mat>;

/// The 64-bit FNV-1a hash, because std::hash differs between C++ libraries.
uint64 digestOf(const Mat& matrix) {
    uint64 digest = 0xCBF29CE484222325;
    for (const uchar byte :
         Mat1b(matrix.rows, matrix.cols * static_cast<int>(matrix.elemSize()), matrix.data, matrix.step))
        digest = (digest ^ byte) * 0x100000001B3;
    return digest;
}

void print(const std::string& name, const Mats& results) {
    for (size_t i = 0; i < results.size(); ++i) {
        const Mat& result = results[i];
        // Two platforms that both found nothing would agree.
        if (result.empty() || cv::norm(result, NORM_INF) == 0)
            CV_Error(Error::StsError, format("result %zu of %s is blank", i, name.c_str()));
        std::cout << name << ' ' << i << ": " << result.size() << ' ' << digestOf(result) << std::endl;
    }
}

Mat colourOf(const char* name, Rect area = {200, 100, 240, 180}) {
    return opencv_test::sampleImage(name, IMREAD_COLOR)(area).clone();
}

Mat greenOf(const Mat& colour) {
    Mat green;
    extractChannel(colour, green, 1);
    return green;
}

const Matx33f camera(310.7F, 0, 121.3F, 0, 308.9F, 88.6F, 0, 0, 1);
const Matx33f turn(0.9702957F, -0.0421F, 0.2382F, 0.0519F, 0.9980F, -0.0349F, -0.2363F, 0.0462F, 0.9706F);

void printFeatures(const Mat& image, const Mat& other) {
    Mats orb(2);
    for (const bool spreads : {false, true}) {
        const auto detector = gpufeat::ORB::create(300, 1.17F, 5, 19);
        detector->setSpreadEvenly(spreads);
        detector->detectAndComputeArrays(image, noArray(), orb[0], orb[1]);
        print(spreads ? "Evenly spread ORB" : "ORB", orb);
    }
    std::vector<KeyPoint> given(200);
    for (int i = 0; i < 200; ++i)
        given[i] = {Point2f(Point(50 + i % 140, 50 + i % 79)), 31, 1.7993F * static_cast<float>(i)};
    Mat described;
    gpufeat::ORB::create()->compute(image, given, described);
    print("ORB::compute", {described});

    Mats sift(2);
    gpufeat::SIFT::create(0, 4, 0.03, 10, 1.5)->detectAndComputeArrays(other, noArray(), sift[0], sift[1]);
    print("SIFT", sift);
    Mats nearest(2);
    gpufeat::BFMatcher(NORM_HAMMING).knnMatchAsync(described, orb[1], nearest[0], nearest[1], 2);
    print("Hamming matching", nearest);
    gpufeat::BFMatcher(NORM_L2).knnMatchAsync(sift[1], sift[1], nearest[0], nearest[1], 2);
    print("L2 matching", nearest);
    Mat corners;
    gpufeat::FastFeatureDetector::create(20)->detectArrays(image, noArray(), corners);
    print("FAST", {corners});
}

void printGeometry(const Mat2f& from, const Mat2f& to) {
    Mat inliers;
    const Mat homography = gpufeat::findHomography(from, to, gpufeat::RANSAC, 1, inliers);
    print("findHomography", {homography, inliers});
    const Mat essential = gpufeat::findEssentialMat(from, to, camera);
    Mats pose(3);
    gpufeat::recoverPose(essential, from, to, camera, pose[0], pose[1], 1e6, noArray(), pose[2]);
    print("findEssentialMat", {essential});
    print("findFundamentalMat", {gpufeat::findFundamentalMat(from, to)});
    print("recoverPose", pose);

    Mat3f places(from.size());
    for (int i = 0; i < from.rows; ++i) {
        const float depth = 5 + static_cast<float>(i % 7) / 64;
        places(i) = Vec3f((from(i)[0] - 121) / 310, (from(i)[1] - 88) / 310, 1) * depth;
    }
    const Vec<double, 5> distortion(0.03, -0.01, 0.001, -0.002, 0.004);
    gpufeat::solvePnPRansac(places, to, camera, distortion, pose[0], pose[1], false, 100, 4, 0.99, pose[2]);
    print("solvePnPRansac", pose);
}

void printTracking(const Mat& first, const Mat& second) {
    Mat response;
    gpufeat::cornerHarris(first, response, 3, 3, 0.04);
    print("cornerHarris", {response});
    Mat corners;
    gpufeat::goodFeaturesToTrack(first, corners, 150, 0.005, 5);
    print("goodFeaturesToTrack", {corners});
    gpufeat::cornerSubPix(first, corners, {4, 5}, {-1, -1}, {TermCriteria::COUNT, 10, 0});
    print("cornerSubPix", {corners});
    Mats flow(3);
    gpufeat::calcOpticalFlowPyrLK(first, second, corners, flow[0], flow[1], flow[2]);
    print("calcOpticalFlowPyrLK", flow);
    printGeometry(corners, flow[0]);
}

void printTemplates(const Mat& image) {
    const Mat templ = image(Rect(90, 60, 41, 37));
    Mat scores;
    for (const gpufeat::ScorePath path : {gpufeat::SCORE_PATH_DIRECT, gpufeat::SCORE_PATH_FFT}) {
        const auto matcher = gpufeat::TemplateMatcher::create();
        matcher->setPath(path);
        matcher->match(image, templ, scores);
        print(format("TemplateMatcher, path %d", path), {scores});
    }
    gpufeat::convolve(Mat1f(image), Mat1f(templ(Rect(0, 0, 7, 5))), scores);
    print("convolve", {scores});
}

void printSearches(const char* name, const Mat& image, Rect part) {
    for (const int method : {int{TM_CCOEFF_NORMED}, int{gpufeat::TM_GRADIENT_DIRECTION}}) {
        const auto search = gpufeat::TemplateSearch::create(5, 0.6);
        search->setMethod(method);
        search->setAngleRange(-17, 23);
        search->setScaleRange(0.93, 1.1);
        std::vector<gpufeat::TemplateMatch> matches;
        search->search(image, image(part), matches);
        Mat rows;
        for (const gpufeat::TemplateMatch& match : matches)
            rows.push_back(
                Mat({1, 5}, {match.center.x, match.center.y, match.angle, match.scale, match.score}));
        print(format("TemplateSearch in %s, method %d", name, method), {rows});
    }
}

void printWarps(const Mat& image) {
    Mats warped(4);
    gpufeat::warpAffine(image, warped[0], Matx23d(0.913, -0.271, 17.3, 0.283, 0.977, -21.9), image.size());
    gpufeat::warpPerspective(image, warped[1], Matx33d(0.91, -0.27, 17.3, 0.28, 0.97, -21.9, 3e-4, -7e-4, 1),
                             image.size(), INTER_LANCZOS4);
    gpufeat::resize(image, warped[2], {}, 1.37, 0.83);
    gpufeat::resize(image, warped[3], {}, 0.37, 0.61, INTER_AREA);
    print("Image warps", warped);
    for (const auto projection :
         {gpufeat::Warper::PLANE, gpufeat::Warper::CYLINDRICAL, gpufeat::Warper::SPHERICAL}) {
        const auto warper = gpufeat::Warper::create(projection, 297.3F);
        Mats maps(4);
        warper->buildMaps(image.size(), camera, turn, maps[0], maps[1]);
        warper->buildMapsBackward(image.size(), camera, turn, maps[2], maps[3]);
        print(format("Warper, projection %d", projection), maps);
    }
}

void printStitching(const Mats& images) {
    const std::vector<Point> corners{{0, 0}, {130, 9}};
    const Mats masks(2, Mat1b(images[0].size(), 255));
    Mats gains;
    gpufeat::findGains(images, corners, masks, gains);
    print("findGains", gains);
    Mats seams;
    gpufeat::findSeams(images, corners, masks, seams);
    print("findSeams", seams);
    const auto rig = gpufeat::Rig::create(gpufeat::Warper::SPHERICAL, 297.3F, 3);
    rig->addCamera(images[0].size(), camera, turn.t(), gains[0], seams[0]);
    rig->addCamera(images[1].size(), camera, turn, gains[1], seams[1]);
    Mat panorama;
    rig->compose(images, panorama);
    print("Rig", {panorama});
}

void printOthers(const Mat& colour, const Mat& other) {
    const Mat1f grey = greenOf(colour);
    Mats results(5);
    gpufeat::integral(grey, results[0], CV_32F);
    gpufeat::statistics(colour, results[1]);
    gpufeat::meanShiftSegmentation(colour(Rect(0, 0, 96, 64)), results[2], 4, 12, 9);
    gpufeat::drawColorDisp(greenOf(colour), results[3], 200);
    gpufeat::reprojectImageTo3D(grey, results[4],
                                Matx44d(1, 0, 0, -121.3, 0, 1, 0, -88.6, 0, 0, 0, 310.7, 0, 0, 8.3, 0.7));
    print("integral, statistics, mean-shift and disparity", results);

    const Mat first = Mat1f(grey(Rect(0, 0, 34, 32))).clone().reshape(2);
    const Mat second = Mat1f(greenOf(other)(Rect(0, 0, 34, 32))).reshape(2);
    Mat product;
    gpufeat::mulAndScaleSpectrums(first, second, product, 0, 0.37F);
    print("mulAndScaleSpectrums", {product});
    Mats curves(2);
    const double divergence =
        gpufeat::residualDivergence(first, second, Mat1f(1, 17, 900.7F), curves[0], curves[1]);
    print("residualDivergence", {Mat1d(1, 1, divergence), curves[0], curves[1]});
}

} // namespace

int main() try {
    const Mat wall = colourOf("graf1.png");
    const Mat beside = colourOf("graf3.png", {330, 109, 240, 180});
    printFeatures(greenOf(wall), beside);
    printTracking(greenOf(colourOf("rubberwhale1.png")), greenOf(colourOf("rubberwhale2.png")));
    printTemplates(greenOf(wall));
    printSearches("grey", greenOf(wall), {90, 60, 41, 37});
    printSearches("colour", beside, {60, 30, 110, 95});
    printWarps(wall);
    printStitching({wall, beside});
    printOthers(wall, beside);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
