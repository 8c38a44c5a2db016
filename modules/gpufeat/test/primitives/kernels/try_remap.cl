#include "primitives/resampling/kernels/remap.cl"

/// A thread for each position, in a square image of bytes.
KERNEL(tryRemap, 256)(GLOBAL const uchar* image, int side, GLOBAL const float2* positions, int border,
                      GLOBAL uchar* pixels) {
    const float2 position = positions[threadIndex()];
    const Taps across = withBorder(tapsAround(roundedPosition(32.0f * position.x), 2), 2, side, border);
    const Taps down = withBorder(tapsAround(roundedPosition(32.0f * position.y), 2), 2, side, border);
    const Fill black = {{0.0f}};
    pixels[threadIndex()] = interpolate(image, side, across, down, black, SAMPLE_8U, 2, 1).bits[0];
}
