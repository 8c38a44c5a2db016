#pragma once

#include "runtime/placement.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/warper.hpp>

namespace cv::gpufeat::impl {

struct WarperSettings : Placement {
    int projection = Warper::SPHERICAL;
    double scale = 1;
    Vec3d translation;

    template <class Visit>
    void forEachField(Visit visit) {
        visit("projection", projection);
        visit("scale", scale);
        visit("translationX", translation[0]);
        visit("translationY", translation[1]);
        visit("translationZ", translation[2]);
    }

    void checkEach() const {
        GPUFEAT_REQUIRE(projection >= Warper::PLANE && projection <= Warper::AFFINE,
                        "projection is %d; it must be PLANE, CYLINDRICAL, SPHERICAL or AFFINE", projection);
        GPUFEAT_REQUIRE(scale >= 1e-20 && scale <= 1e20,
                        "scale is %g; it must be positive, from 1e-20 to 1e20", scale);
        GPUFEAT_REQUIRE(norm(translation) <= FLT_MAX, "translation is (%g, %g, %g); it must be finite",
                        translation[0], translation[1], translation[2]);
        GPUFEAT_REQUIRE(static_cast<float>(translation[2]) != 1,
                        "translation has a z of 1, which puts the camera on the plane; it must have another");
    }
};

} // namespace cv::gpufeat::impl
