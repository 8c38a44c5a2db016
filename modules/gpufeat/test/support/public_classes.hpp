#pragma once

// A row for each public class, for the tests of parameter files and of the choice of device.

#include <opencv2/gpufeat.hpp>
#include <opencv2/imgproc.hpp>

#include <functional>

namespace opencv_test {

struct PublicClass {
    std::string name;
    std::function<cv::Ptr<cv::Algorithm>(int device)> createOn;
    /// Runs an object on a grey image.
    std::function<void(cv::Algorithm&, cv::InputArray image, cv::OutputArray result)> use;
    /// With settings other than the defaults, where OpenCV has such a class.
    cv::Ptr<cv::Algorithm> stock;
};

template <class Class, class Use>
PublicClass rowFor(const char* name, Use use, const cv::Ptr<cv::Algorithm>& stock = {}) {
    return {name,
            [](int device) {
                cv::Ptr<Class> object = Class::create();
                object->setDevice(device);
                return object;
            },
            [=](cv::Algorithm& object, cv::InputArray image, cv::OutputArray result) {
                use(dynamic_cast<Class&>(object), image, result);
            },
            stock};
}

inline std::vector<PublicClass> publicClasses() {
    using namespace cv;
    const auto describe = [](auto& detector, InputArray image, OutputArray result) {
        detector.detectAndComputeArrays(image, noArray(), result, noArray());
    };
    const auto detect = [](auto& detector, InputArray image, OutputArray result) {
        detector.detectArrays(image, noArray(), result);
    };
    return {
        rowFor<gpufeat::ORB>("ORB", describe, cv::ORB::create(77)),
        rowFor<gpufeat::SIFT>("SIFT", describe, cv::SIFT::create(77)),
        rowFor<gpufeat::FastFeatureDetector>("FastFeatureDetector", detect,
                                             cv::FastFeatureDetector::create(77)),
        rowFor<gpufeat::GFTTDetector>("GFTTDetector", detect, cv::GFTTDetector::create(77)),
        rowFor<gpufeat::BFMatcher>(
            "BFMatcher",
            [](auto& matcher, InputArray image, OutputArray result) {
                Mat distances;
                matcher.knnMatchAsync(image, image, result, distances, 2);
            },
            cv::BFMatcher::create()),
        rowFor<gpufeat::TemplateMatcher>("TemplateMatcher",
                                         [](auto& matcher, InputArray image, OutputArray result) {
                                             matcher.match(image, Mat::eye(5, 5, CV_8U), result);
                                         }),
        rowFor<gpufeat::TemplateSearch>("TemplateSearch",
                                        [](auto& finder, InputArray image, OutputArray result) {
                                            Mat count;
                                            finder.setMinScore(0.3);
                                            finder.searchAsync(image, Mat::eye(5, 5, CV_8U), result, count);
                                        }),
        rowFor<gpufeat::CornerResponse>(
            "CornerResponse",
            [](auto& response, InputArray image, OutputArray result) { response.compute(image, result); }),
        rowFor<gpufeat::Warper>("Warper",
                                [](auto& warper, InputArray image, OutputArray result) {
                                    warper.warp(image, Matx33f::eye(), Matx33f::eye(), INTER_LINEAR,
                                                BORDER_REFLECT, result);
                                }),
        rowFor<gpufeat::MeanShift>("MeanShift", [](auto& shift, InputArray image,
                                                   OutputArray result) { shift.filter(image, result); }),
        rowFor<gpufeat::ImageBlender>("ImageBlender",
                                      [](auto& blender, InputArray image, OutputArray result) {
                                          blender.prepare({{}, image.size()});
                                          blender.feed(image, image, {});
                                          blender.blend(result);
                                      }),
        rowFor<gpufeat::Rig>("Rig",
                             [](auto& rig, InputArray image, OutputArray result) {
                                 rig.clear();
                                 rig.addCamera(image.size(), Matx33f::eye(), Matx33f::eye());
                                 rig.compose(image, result);
                             }),
        rowFor<gpufeat::PointTracker>("PointTracker",
                                      [](auto& tracker, InputArray image, OutputArray result) {
                                          tracker.reset();
                                          tracker.track(image).points.copyTo(result);
                                      }),
        rowFor<gpufeat::TwoViewVerifier>("TwoViewVerifier",
                                         [](auto& verifier, InputArray image, OutputArray result) {
                                             // Each row of the image starts with a point.
                                             const std::vector<Mat> matches{Mat::zeros(20, 2, CV_32S)};
                                             std::vector<gpufeat::TwoViewGeometry> found;
                                             verifier.verify(image, {{0, 0}}, matches, found);
                                             Mat(1, 1, CV_32S, found[0].kind).copyTo(result);
                                         }),
    };
}

} // namespace opencv_test
