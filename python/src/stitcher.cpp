#include "stitcher.hpp"

#include "ops/warp/projector.hpp"
#include "runtime/array.hpp"
#include "runtime/configurable.hpp"

#include <opencv2/gpufeat/sift.hpp>
#include <opencv2/gpufeat/stitching.hpp>

namespace cv::gpufeat::python {
namespace {

struct StitcherSettings : impl::Placement {
    int mode = Stitcher::PANORAMA;
    int exposure = Stitcher::GAIN_BLOCKS;
    bool waveCorrection = true;
    double registrationResol = 0.6;
    double seamEstimationResol = 0.1;
    double compositingResol = -1;
    double panoConfidenceThresh = 1;
    int interpolationFlags = INTER_LINEAR;
    bool useSift = false;
    int projection = Warper::SPHERICAL;
    int numBands = 5;

    template <class Visit>
    void forEachField(Visit visit) {
        visit("mode", mode);
        visit("exposure", exposure);
        visit("waveCorrection", waveCorrection);
        visit("registrationResol", registrationResol);
        visit("seamEstimationResol", seamEstimationResol);
        visit("compositingResol", compositingResol);
        visit("panoConfidenceThresh", panoConfidenceThresh);
        visit("interpolationFlags", interpolationFlags);
        visit("useSift", useSift);
        visit("projection", projection);
        visit("numBands", numBands);
    }

    void checkEach() const {
        impl::requireInRange("mode", mode, Stitcher::PANORAMA, Stitcher::SCANS);
        impl::requireInRange("exposure", exposure, Stitcher::NO, Stitcher::CHANNELS_BLOCKS);
        impl::requireInRange("interp_flags", interpolationFlags, INTER_NEAREST, INTER_LANCZOS4);
        impl::requireInRange("projection", projection, Warper::PLANE, Warper::SPHERICAL);
        impl::requireInRange("numBands", numBands, 0, 12);
        GPUFEAT_REQUIRE(
            std::isfinite(registrationResol + seamEstimationResol + compositingResol + panoConfidenceThresh),
            "a resolution or the confidence is not finite; each must be a number");
    }

    void applyTo(cv::Stitcher& stitcher) const {
        stitcher = *gpufeat::Stitcher::create(static_cast<cv::Stitcher::Mode>(mode));
        stitcher.setWaveCorrection(waveCorrection && mode == Stitcher::PANORAMA);
        const Ptr<cv::detail::ExposureCompensator> compensators[] = {
            makePtr<cv::detail::NoExposureCompensator>(), makePtr<GainCompensator>(),
            makePtr<BlocksGainCompensator>(), makePtr<ChannelsCompensator>(),
            makePtr<BlocksChannelsCompensator>()};
        stitcher.setExposureCompensator(compensators[exposure]);
        stitcher.setRegistrationResol(registrationResol);
        stitcher.setSeamEstimationResol(seamEstimationResol);
        stitcher.setCompositingResol(compositingResol);
        stitcher.setPanoConfidenceThresh(panoConfidenceThresh);
        stitcher.setInterpolationFlags(static_cast<InterpolationFlags>(interpolationFlags));
        stitcher.setBlender(makePtr<MultiBandBlender>(false, numBands));
        if (useSift)
            stitcher.setFeaturesFinder(gpufeat::SIFT::create());
        if (mode == Stitcher::PANORAMA && projection == Warper::PLANE)
            stitcher.setWarper(makePtr<gpufeat::PlaneWarper>());
        if (mode == Stitcher::PANORAMA && projection == Warper::CYLINDRICAL)
            stitcher.setWarper(makePtr<gpufeat::CylindricalWarper>());
    }
};

class LockedStitcher final : public impl::Configurable<Stitcher, StitcherSettings> {
    template <class Work>
    auto locked(const Work& work) const {
        const StitcherSettings now = settings();
        const Scope::Choices& outer = Scope::current();
        const DeviceScope scope(now.backend == BACKEND_AUTO ? outer.backend
                                                            : static_cast<Backend>(now.backend),
                                now.device == ANY_DEVICE ? outer.device : now.device);
        // The package has no UMats, so its OpenCV need not start OpenCL.
        ocl::setUseOpenCL(false);
        const std::lock_guard lock(stitcherMutex_);
        now.applyTo(stitcher_);
        return work();
    }

public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.Stitcher"; }

    int estimateTransform(InputArrayOfArrays images, InputArrayOfArrays masks) override {
        return locked([&] { return stitcher_.estimateTransform(images, masks); });
    }
    int setTransform(InputArrayOfArrays images, InputArrayOfArrays intrinsics,
                     InputArrayOfArrays rotations) override {
        const auto ks = impl::Array::listOf(intrinsics, "intrinsics");
        const auto rs = impl::Array::listOf(rotations, "rotations");
        GPUFEAT_REQUIRE(
            ks.size() == images.total() && rs.size() == ks.size(),
            "there are %zu images, %zu intrinsics and %zu rotations; each image needs one of each",
            images.total(), ks.size(), rs.size());
        std::vector<cv::detail::CameraParams> cameras(ks.size());
        for (size_t i = 0; i < cameras.size(); ++i) {
            const Matx33d k = impl::checkedCameraMatrix(ks[i].toHost(), "K");
            cameras[i].focal = k(0, 0);
            cameras[i].aspect = k(1, 1) / k(0, 0);
            cameras[i].ppx = k(0, 2);
            cameras[i].ppy = k(1, 2);
            cameras[i].R = Mat(impl::checkedCameraMatrix(rs[i].toHost(), "R"));
        }
        return locked([&] {
            stitcher_.setRegistrationResol(-1);
            return stitcher_.setTransform(images, cameras);
        });
    }
    int composePanorama(OutputArray pano) override { return composePanorama(noArray(), pano); }
    int composePanorama(InputArrayOfArrays images, OutputArray pano) override {
        return locked([&] { return stitcher_.composePanorama(images, pano); });
    }
    int stitch(InputArrayOfArrays images, OutputArray pano) override {
        return stitch(images, noArray(), pano);
    }
    int stitch(InputArrayOfArrays images, InputArrayOfArrays masks, OutputArray pano) override {
        return locked([&] { return stitcher_.stitch(images, masks, pano); });
    }
    Ptr<Rig> rig() override {
        const Ptr<Rig> made = locked([&] { return stitcher_.rig(); });
        made->setBackend(getBackend());
        made->setDevice(getDevice());
        return made;
    }
    std::vector<int> component() const override {
        return locked([&] { return stitcher_.component(); });
    }
    std::vector<int> leftOut() const override {
        return locked([&] { return stitcher_.leftOut(); });
    }
    std::vector<CameraParams> cameras() const override {
        const auto found = locked([&] { return stitcher_.cameras(); });
        std::vector<CameraParams> all;
        all.reserve(found.size());
        for (const cv::detail::CameraParams& camera : found)
            all.push_back({camera.focal, camera.aspect, camera.ppx, camera.ppy, camera.R});
        return all;
    }
    double workScale() const override {
        return locked([&] { return stitcher_.workScale(); });
    }
    void resultMask(OutputArray mask) const override {
        locked([&] { stitcher_.resultMask(mask); });
    }
    void cameraMatrices(OutputArrayOfArrays intrinsics, OutputArrayOfArrays rotations) const override {
        const auto [cameras, zoom] =
            locked([&] { return std::pair(stitcher_.cameras(), 1 / stitcher_.workScale()); });
        const auto ks = impl::resizeOutputList(intrinsics, cameras.size(), "intrinsics");
        const auto rs = impl::resizeOutputList(rotations, cameras.size(), "rotations");
        for (size_t i = 0; i < cameras.size(); ++i) {
            impl::copyToOutput(Mat(Matx33d::diag({zoom, zoom, 1}) * Matx33d(cameras[i].K())), ks[i]);
            impl::copyToOutput(cameras[i].R, rs[i]);
        }
    }

    void setRegistrationResol(double value) override { set(&StitcherSettings::registrationResol, value); }
    void setSeamEstimationResol(double value) override { set(&StitcherSettings::seamEstimationResol, value); }
    void setCompositingResol(double value) override { set(&StitcherSettings::compositingResol, value); }
    void setPanoConfidenceThresh(double value) override {
        set(&StitcherSettings::panoConfidenceThresh, value);
    }
    void setWaveCorrection(bool value) override { set(&StitcherSettings::waveCorrection, value); }
    void setInterpolationFlags(int value) override { set(&StitcherSettings::interpolationFlags, value); }
    void setExposure(int value) override { set(&StitcherSettings::exposure, value); }
    void setUseSift(bool value) override { set(&StitcherSettings::useSift, value); }
    void setProjection(Warper::Projection value) override { set(&StitcherSettings::projection, value); }
    void setNumBands(int value) override { set(&StitcherSettings::numBands, value); }
    double registrationResol() const override { return settings().registrationResol; }
    double seamEstimationResol() const override { return settings().seamEstimationResol; }
    double compositingResol() const override { return settings().compositingResol; }
    double panoConfidenceThresh() const override { return settings().panoConfidenceThresh; }
    bool waveCorrection() const override { return settings().waveCorrection; }
    int interpolationFlags() const override { return settings().interpolationFlags; }
    int getExposure() const override { return settings().exposure; }
    bool getUseSift() const override { return settings().useSift; }
    Warper::Projection getProjection() const override {
        return static_cast<Warper::Projection>(settings().projection);
    }
    int getNumBands() const override { return settings().numBands; }

private:
    mutable std::mutex stitcherMutex_;
    mutable gpufeat::Stitcher stitcher_{};
};

} // namespace

Ptr<Stitcher> Stitcher::create(int mode) {
    return makePtr<LockedStitcher>(
        StitcherSettings{{}, mode, mode == PANORAMA ? GAIN_BLOCKS : NO, mode == PANORAMA});
}

} // namespace cv::gpufeat::python
