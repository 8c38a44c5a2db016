// Setters, parameter files and refusals.

#include "orb/orb_support.hpp"

namespace opencv_test {
namespace {

const OrbParams unusual{321, 1.35F, 5, 17, 1, 3, cv::ORB::FAST_SCORE, 25, 13};

OrbParams paramsOf(const cv::ORB& orb) {
    return {orb.getMaxFeatures(),  static_cast<float>(orb.getScaleFactor()),
            orb.getNLevels(),      orb.getEdgeThreshold(),
            orb.getFirstLevel(),   orb.getWTA_K(),
            orb.getScoreType(),    orb.getPatchSize(),
            orb.getFastThreshold()};
}

void readText(Feature2D& detector, const std::string& text) {
    detector.read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
}

TEST(OrbSettings, DefaultsAndDescriptionsAreStock) {
    for (const auto& [ours, stock] :
         {std::pair{gpufeat::ORB::create(), cv::ORB::create()}, {unusual.gpu(), unusual.stock()}}) {
        EXPECT_EQ(paramsOf(*ours).text(), paramsOf(*stock).text());
        EXPECT_EQ(ours->getScaleFactor(), stock->getScaleFactor());
        EXPECT_EQ(ours->descriptorSize(), stock->descriptorSize());
        EXPECT_EQ(ours->descriptorType(), stock->descriptorType());
        EXPECT_EQ(ours->defaultNorm(), stock->defaultNorm());
        EXPECT_EQ(ours->getDefaultName(), stock->getDefaultName());
    }
}

TEST(OrbSettings, SettersTakeEffect) {
    const Mat image = sampleImage("home.jpg");
    const auto configured = [&](const Ptr<cv::ORB>& orb) {
        detectWith(*orb, image);
        orb->setMaxFeatures(321);
        orb->setScaleFactor(1.3); // a double, which no float equals
        orb->setNLevels(5);
        orb->setEdgeThreshold(17);
        orb->setFirstLevel(1);
        orb->setWTA_K(3);
        orb->setScoreType(cv::ORB::FAST_SCORE);
        orb->setPatchSize(25);
        orb->setFastThreshold(13);
        return detectWith(*orb, image);
    };
    EXPECT_SAME_FEATURES(configured(gpufeat::ORB::create()), inRasterOrder(configured(cv::ORB::create())));
}

TEST(OrbSettings, WriteThenReadRestoresEverything) {
    const auto written = unusual.gpu();
    written->setBlurForDescriptor(false);
    written->setInputRange(-0.1, 4095);
    written->setAutoInputRange(true);
    written->setBackend(gpufeat::BACKEND_OPENCL);
    for (const char* extension : {".yml", ".xml", ".json"}) {
        FileStorage storage(extension, FileStorage::WRITE | FileStorage::MEMORY);
        written->write(storage);
        const auto orb = gpufeat::ORB::create();
        readText(*orb, storage.releaseAndGetString());
        EXPECT_EQ(paramsOf(*orb).text(), unusual.text());
        EXPECT_EQ(orb->getScaleFactor(), written->getScaleFactor());
        EXPECT_FALSE(orb->getBlurForDescriptor());
        EXPECT_TRUE(orb->getAutoInputRange());
        EXPECT_EQ(orb->getBackend(), gpufeat::BACKEND_AUTO);
        orb->setAutoInputRange(false);
        EXPECT_EQ(orb->getInputRange(), Vec2d(-0.1, 4095));
    }
}

// What users have stored must always open: never edit these texts.
TEST(OrbSettings, StoredFilesOpen) {
    const std::string fromStock =
        "%YAML:1.0\n---\nname: \"Feature2D.ORB\"\nnfeatures: 321\nscaleFactor: 1.3500000238418579\n"
        "nlevels: 5\nedgeThreshold: 17\nfirstLevel: 1\nwta_k: 3\nscoreType: 1\npatchSize: 25\n"
        "fastThreshold: 13\n";
    const std::string format1 = fromStock + "blurForDescriptor: 0\ninputLow: 5.\ninputHigh: "
                                            "4095.\nautoInputRange: 0\nbackend: 1\ngpufeatFormat: 1\n";
    const auto orb = gpufeat::ORB::create();
    readText(*orb, fromStock);
    EXPECT_EQ(paramsOf(*orb).text(), unusual.text());
    EXPECT_TRUE(orb->getBlurForDescriptor());
    readText(*orb, format1);
    EXPECT_FALSE(orb->getBlurForDescriptor());
    EXPECT_EQ(orb->getInputRange(), Vec2d(5, 4095));
    EXPECT_EQ(orb->getBackend(), gpufeat::BACKEND_AUTO);
}

TEST(OrbSettings, MalformedFileChangesNothing) {
    const auto orb = unusual.gpu();
    for (const std::string line : {"nlevels: many", "nlevels: 2.5", "nlevels: 0", "scaleFactor: [1, 2]",
                                   "blurForDescriptor: 3", "gpufeatFormat: 2"}) {
        EXPECT_TRUE(refuses([&] { readText(*orb, "%YAML:1.0\nnfeatures: 9\n" + line + "\n"); },
                            {line.substr(0, line.find(':'))}));
        EXPECT_EQ(paramsOf(*orb).text(), unusual.text());
    }
    EXPECT_TRUE(refuses([&] { orb->read(FileNode()); }, {"no settings"}));
}

TEST(OrbRefusals, SenselessParameters) {
    const auto orb = gpufeat::ORB::create();
    EXPECT_TRUE(refuses([&] { orb->setMaxFeatures(-1); }, {"nfeatures is -1", "from 0"}));
    EXPECT_TRUE(refuses([&] { orb->setScaleFactor(0.5); }, {"scaleFactor is 0.5", "above 1"}));
    EXPECT_TRUE(refuses([&] { orb->setScaleFactor(NAN); }, {"scaleFactor is nan"}));
    EXPECT_TRUE(refuses([&] { orb->setNLevels(0); }, {"nlevels is 0", "1 to 256"}));
    EXPECT_TRUE(refuses([&] { orb->setEdgeThreshold(-2); }, {"edgeThreshold is -2"}));
    EXPECT_TRUE(refuses([&] { orb->setFirstLevel(-1); }, {"firstLevel is -1"}));
    EXPECT_TRUE(refuses([&] { orb->setWTA_K(5); }, {"WTA_K is 5", "2 to 4"}));
    EXPECT_TRUE(refuses([&] { orb->setPatchSize(1); }, {"patchSize is 1", "2 to 255"}));
    EXPECT_TRUE(refuses([&] { orb->setFastThreshold(256); }, {"fastThreshold is 256", "0 to 255"}));
    EXPECT_TRUE(refuses([&] { orb->setInputRange(5, 5); }, {"range is 5 to 5"}));
    EXPECT_TRUE(refuses([&] { orb->setInputRange(0, INFINITY); }, {"range is 0 to inf"}));
    EXPECT_TRUE(refuses([&] { gpufeat::ORB::create(500, 1.2F, 8, 31, 0, 1); }, {"WTA_K is 1"}));
    EXPECT_TRUE(refuses([&] { gpufeat::DeviceFeatures(-1); }, {"capacity is -1"}));
    const Mat image = sampleImage("box.png");
    EXPECT_TRUE(refuses([&] { detectWith(*gpufeat::ORB::create(500, 1), image); },
                        {"scaleFactor is 1", "nlevels is 8"}));
    EXPECT_TRUE(
        refuses([&] { detectWith(*gpufeat::ORB::create(500, 2, 8, 31, 20), image); }, {"324x223", "limits"}));
    EXPECT_SAME_FEATURES(detectWith(*orb, image), OrbParams().expected(image));
}

TEST(OrbRefusals, WrongImagesAndMasks) {
    const auto orb = gpufeat::ORB::create();
    const Mat image = sampleImage("box.png");
    const auto detecting = [&](const Mat& input, const Mat& mask = Mat()) {
        return [=] { detectWith(*orb, input, mask); };
    };
    EXPECT_TRUE(refuses(detecting(Mat::zeros(9, 9, CV_16UC1)), {"image is CV_16UC1", "setInputRange"}));
    EXPECT_TRUE(refuses(detecting(Mat::zeros(9, 9, CV_32FC3)), {"image is CV_32FC3", "setInputRange"}));
    EXPECT_TRUE(refuses(detecting(Mat::zeros(9, 9, CV_64FC1)), {"image is CV_64FC1", "CV_32F"}));
    EXPECT_TRUE(refuses(detecting(Mat::zeros(9, 9, CV_8UC2)), {"image is CV_8UC2", "1, 3 or 4"}));
    EXPECT_TRUE(refuses(detecting(Mat(std::vector<int>{4, 4, 4}, CV_8U)), {"image has 3 dimensions"}));
    EXPECT_TRUE(refuses(detecting(image, Mat::ones(5, 7, CV_8U)), {"mask is 7x5", "324x223"}));
    EXPECT_TRUE(refuses(detecting(image, Mat::ones(image.size(), CV_32F)), {"mask is CV_32FC1", "CV_8UC1"}));

    std::vector<std::vector<KeyPoint>> keypoints(1);
    std::vector<Mat> descriptors;
    const std::vector<Mat> images{image, Mat::zeros(9, 9, CV_8UC2)};
    const std::vector<Mat> good{image, image};
    EXPECT_TRUE(refuses([&] { orb->detect(images, keypoints); }, {"images[1] is CV_8UC2"}));
    EXPECT_TRUE(refuses([&] { orb->detect(good, keypoints, std::vector<Mat>{image}); }, {"masks has 1"}));
    EXPECT_TRUE(refuses([&] { orb->compute(good, keypoints, descriptors); }, {"keypoints has 1"}));
    EXPECT_TRUE(refuses([&] { detectWith(*orb, good); }, {"image is a vector"}));
    EXPECT_SAME_FEATURES(detectWith(*orb, image), OrbParams().expected(image));
}

} // namespace
} // namespace opencv_test
