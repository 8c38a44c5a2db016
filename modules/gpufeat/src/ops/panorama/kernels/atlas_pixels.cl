#pragma once

#include "ops/panorama/kernels/atlas.h"

// x and y are on the panorama.

DEVICE bool isInAtlasImage(AtlasImage image, int x, int y) {
    return (uint)(x - image.left) < (uint)image.width && (uint)(y - image.top) < (uint)image.height;
}

DEVICE int atlasIndex(AtlasImage image, int x, int y) {
    return image.first + (y - image.top) * image.width + x - image.left;
}

/// Beyond the image, all four numbers are 0.
DEVICE float4 atlasPixel(GLOBAL const float* atlas, AtlasImage image, int x, int y) {
    const float4 nothing = {0.0f, 0.0f, 0.0f, 0.0f};
    return isInAtlasImage(image, x, y) ? ((GLOBAL const float4*)atlas)[atlasIndex(image, x, y)] : nothing;
}

DEVICE float squaredLength(float x, float y, float z) { return x * x + y * y + z * z; }

DEVICE float squaredDistance(float4 a, float4 b) { return squaredLength(a.x - b.x, a.y - b.y, a.z - b.z); }
