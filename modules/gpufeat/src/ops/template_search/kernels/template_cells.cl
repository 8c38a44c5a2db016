#pragma once

// A shrunken template's cells, and which of them count. Those near its outline hold some of the background in
// an image, so they are left out.

#include "ops/template_search/kernels/template_search.h"
#include "primitives/pyramid/kernels/float_planes.cl"

/// Whether a cell that many template pixels from the centre is clear of the template's sides.
DEVICE bool isClearOfSides(Extent templ, float u, float v, float spacing) {
    const float margin = 0.75f * spacing - 0.25f;
    return fabs(u) <= 0.5f * templ.width - margin && fabs(v) <= 0.5f * templ.height - margin;
}

/// The share of a cell that the mask must cover, from the sums of all shares and of their squares. A thin or
/// speckled mask covers no cell fully.
DEVICE float neededCover(float sum, float sumOfSquares) {
    return sum > 0.0f ? fmin(0.99f * sumOfSquares / sum, 0.9f) : 1.0f;
}

/// How the pixel at (u, v) from the centre changes with x, y, angle and scale. The last two are measured by
/// how far they move a point at distance 1.
DEVICE void slopesOf(float4 sample, float u, float v, float* slopes) {
    slopes[0] = sample.y;
    slopes[1] = sample.z;
    slopes[2] = u * sample.z - v * sample.y;
    slopes[3] = u * sample.y + v * sample.z;
}

/// Half the diagonal, which is that distance.
DEVICE float reachOf(Extent templ) {
    return 0.5f * sqrt((float)templ.width * templ.width + (float)templ.height * templ.height);
}
