#include <opencv2/gpufeat.hpp>

#include <iostream>

int main() {
    cv::Mat image(240, 320, CV_8UC1);
    cv::randu(image, 0, 256);
    std::vector<cv::KeyPoint> ours;
    std::vector<cv::KeyPoint> stock;
    cv::gpufeat::ORB::create()->detect(image, ours);
    cv::ORB::create()->detect(image, stock);
    std::cout << ours.size() << " keypoints, and " << stock.size() << " from stock ORB\n";
    return !ours.empty() && ours.size() == stock.size() ? 0 : 1;
}
