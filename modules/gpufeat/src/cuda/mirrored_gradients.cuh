#pragma once

// The gradients of four pixels of a SIFT descriptor's window and of their mirror images through its centre,
// shared out among the directions. The two halves of a half2 are a pixel and its mirror image.

#include "kernels/descriptor_window.cl"

#include <cuda_fp16.h>

namespace cv::gpufeat::impl {

DEVICE uint bitsOf(half2 value) { return reinterpret_cast<const uint&>(value); }
DEVICE half2 halvesOf(uint bits) { return reinterpret_cast<const half2&>(bits); }

/// From the pixel at `first`, which is `shift`, 1 or -1, from an aligned one. So are the mirror images of an
/// aligned quad, if the centre's column is even or odd.
template <int shift>
DEVICE QuadGradients shiftedGradients(const float* level, int pitch, int first) {
    const auto rowAt = [&](int index) { return level + static_cast<int>(opaque(index - shift)); };
    const float* const rows[3] = {rowAt(first - pitch), rowAt(first), rowAt(first + pitch)};
    const float4 above = *reinterpret_cast<const float4*>(rows[0]);
    const float4 middle = *reinterpret_cast<const float4*>(rows[1]);
    const float4 below = *reinterpret_cast<const float4*>(rows[2]);
    const float2 beside = reinterpret_cast<const float2*>(rows[1])[shift < 0 ? -1 : 2];
    const float dyBeside = rows[0][shift < 0 ? -1 : 4] - rows[2][shift < 0 ? -1 : 4];
    const float dy[4] = {above.x - below.x, above.y - below.y, above.z - below.z, above.w - below.w};
    if (shift < 0)
        return {{middle.x - beside.x, middle.y - beside.y, middle.z - middle.x, middle.w - middle.y},
                {dyBeside, dy[0], dy[1], dy[2]}};
    return {{middle.z - middle.x, middle.w - middle.y, beside.x - middle.z, beside.y - middle.w},
            {dy[1], dy[2], dy[3], dyBeside}};
}

/// Inclusive, and relative to a window's centre.
struct PixelBounds {
    int left;
    int right;
    int top;
    int bottom;
};

/// Both from left to right.
struct MirroredGradients {
    QuadGradients own;
    QuadGradients mirrored;
};

/// Reads a window's pixels: in aligned words where it is clear of the level's border, else one by one.
/// The centre is inside that border.
class WindowPixels {
public:
    DEVICE WindowPixels(const float* level, LevelPoint point, const DescriptorWindow& window)
        : level_(level), pitch_(point.pitch), isOdd_(window.x % 2),
          centre_(window.y * point.pitch + window.x) {
        const int x = window.x;
        const int y = window.y;
        constexpr int overshoot = 8; // of quads and their loads
        const int reach = static_cast<int>(window.reach);
        bounds_ = {max(1 - x, -reach), min(point.width - 2 - x, reach), max(1 - y, -reach),
                   min(point.height - 2 - y, reach)};
        isClear_ = min(x, point.width - 1 - x) >= reach + overshoot && bounds_.top == -reach &&
                   bounds_.bottom == reach;
    }

    /// The lower half of the pixels that have a gradient, or whose mirror images have.
    DEVICE PixelBounds visited() const {
        const int widest = max(bounds_.right, -bounds_.left);
        return {-widest, widest, 0, max(bounds_.bottom, -bounds_.top)};
    }

    /// Of the aligned quad that starts at (u, v).
    DEVICE MirroredGradients gradientsAt(int u, int v) const {
        if (!isClear_)
            return {boundedGradients(u, v), boundedGradients(-u - 3, -v)};
        return isOdd_ ? clearGradients<-1>(v * pitch_ + u) : clearGradients<1>(v * pitch_ + u);
    }

private:
    template <int shift>
    DEVICE MirroredGradients clearGradients(int offset) const {
        return {gradientsOfQuad(loadQuadPixels(level_, pitch_, centre_ + offset)),
                shiftedGradients<shift>(level_, pitch_, centre_ - offset - 3)};
    }

    DEVICE QuadGradients boundedGradients(int u, int v) const {
        const float* pixels = opaqueGlobal(level_ + (Long{v} * pitch_ + centre_ + u));
        const float* above = opaqueGlobal(pixels - pitch_);
        const float* below = opaqueGlobal(pixels + pitch_);
        const bool hasRow = v >= bounds_.top && v <= bounds_.bottom;
        QuadGradients gradients;
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const bool isInside = hasRow && u + i >= bounds_.left && u + i <= bounds_.right;
            gradients.dx[i] = (isInside ? pixels[i + 1] : 0) - (isInside ? pixels[i - 1] : 0);
            gradients.dy[i] = (isInside ? above[i] : 0) - (isInside ? below[i] : 0);
        }
        return gradients;
    }

    const float* level_;
    int pitch_;
    bool isOdd_;
    int centre_;
    PixelBounds bounds_; // of the pixels that have a gradient and are in reach
    bool isClear_;
};

DEVICE half2 withSignsOf(half2 magnitudes, half2 signs) {
    uint bits = 0; // the compiler would take two instructions
    asm("lop3.b32 %0, %1, %2, 0x80008000, 0xF8;" : "=r"(bits) : "r"(bitsOf(magnitudes)), "r"(bitsOf(signs)));
    return halvesOf(bits);
}

/// A weighted gradient's shares of directions 0 to 3, or as negative numbers of the opposite ones. Those of
/// odd directions are doubled. `turn` has the cosine and sine of the keypoint's direction.
DEVICE uint4 directionShares(float2 dx, float2 dy, half2 turn, half2 weight) {
    // The floor keeps the reciprocal within a half's range.
    const float2 squares = {fma(dx.x, dx.x, fma(dy.x, dy.x, 2.4e-10f)),
                            fma(dx.y, dx.y, fma(dy.y, dy.y, 2.4e-10f))};
    const float2 inverses = {native_rsqrt(squares.x), native_rsqrt(squares.y)};
    const half2 magnitude = __floats2half2_rn(squares.x * inverses.x, squares.y * inverses.y) * weight;
    const half2 x = __float22half2_rn(dx);
    const half2 y = __float22half2_rn(dy);
    const half2 along = __hfma2(x, __low2half2(turn), y * __high2half2(turn));
    const half2 aside = __hfma2(y, __low2half2(turn), -x * __high2half2(turn));

    // The angle from the nearest diagonal, from -1 along the keypoint's direction to 1 at right angles to it,
    // is 4 / pi * asin(lean / sqrt 2). The polynomial is as close to that as cv::fastAtan2 is.
    const half2 lean = (__habs2(aside) - __habs2(along)) * __float22half2_rn(inverses);
    const half2 square = lean * lean;
    const half2 angle =
        lean * __hfma2(__hfma2(square, __float2half2_rn(0.03204346f), __float2half2_rn(0.06640625f)), square,
                       __float2half2_rn(0.9013672f));
    const half2 zero = __float2half2_rn(0);
    const half2 diagonal = __hfma2_relu(magnitude, -__habs2(angle), magnitude);
    const half2 diagonalAlong = withSignsOf(diagonal, along);
    const half2 diagonalAside = withSignsOf(diagonal, aside);
    return {bitsOf(withSignsOf(__hfma2_relu(magnitude, -angle, zero), along)),
            bitsOf(diagonalAside + diagonalAlong),
            bitsOf(withSignsOf(__hfma2_relu(magnitude, angle, zero), aside)),
            bitsOf(diagonalAside - diagonalAlong)};
}

} // namespace cv::gpufeat::impl
