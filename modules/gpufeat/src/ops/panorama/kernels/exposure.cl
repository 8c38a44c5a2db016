// Measures how bright overlapping images are, and applies the gains that even them out.

#include "ops/panorama/kernels/atlas_pixels.cl"
#include "ops/panorama/kernels/stretched_maps.cl"
#include "primitives/group/kernels/scan.cl"

DEVICE bool isInBounds(Bounds bounds, int x, int y) {
    return x >= bounds.left && x < bounds.right && y >= bounds.top && y < bounds.bottom;
}

/// Whether the pixel is in a square of 3x3 whose pixels are all alike in the two images.
DEVICE bool isAmongSimilar(GLOBAL const float* atlas, AtlasImage first, AtlasImage second, Bounds overlap,
                           int x, int y, OverlapParams p) {
    uint unlike = 0; // a bit for each of the 5x5 pixels around it
    for (int i = 0; i < 25; ++i) {
        const int nearX = x + i % 5 - 2;
        const int nearY = y + i / 5 - 2;
        if (isInBounds(overlap, nearX, nearY) &&
            squaredDistance(atlasPixel(atlas, first, nearX, nearY), atlasPixel(atlas, second, nearX, nearY)) >
                p.squaredSimilarity)
            unlike |= 1U << i;
    }
    bool isSimilar = false;
    for (int i = 0; i < 9; ++i)
        isSimilar |= isInBounds(overlap, x + i % 3 - 1, y + i / 3 - 1) &&
                     (unlike & 0x1CE7U << (i / 3 * 5 + i % 3)) == 0;
    return isSimilar;
}

/// @param gains Four floats for each block, for each earlier feed.
KERNEL(sumOverlaps, GAIN_THREADS)(GLOBAL const float* atlas, GLOBAL const AtlasImage* images,
                                  GLOBAL const OverlapPiece* pieces, GLOBAL const float* gains,
                                  GLOBAL OverlapSums* results, OverlapParams p) {
    SHARED int scratch[GAIN_THREADS];
    const OverlapPiece task = pieces[groupX()];
    const AtlasImage first = images[task.images[0]];
    const AtlasImage second = images[task.images[1]];
    const int width = task.piece.right - task.piece.left;
    float totals[7] = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
    for (int i = threadIndex(); i < width * (task.piece.bottom - task.piece.top); i += GAIN_THREADS) {
        const int x = task.piece.left + i % width;
        const int y = task.piece.top + i / width;
        const float4 pixels[2] = {atlasPixel(atlas, first, x, y), atlasPixel(atlas, second, x, y)};
        if (pixels[0].w != 255.0f || pixels[1].w != 255.0f ||
            (p.squaredSimilarity >= 0.0f && !isAmongSimilar(atlas, first, second, task.overlap, x, y, p)))
            continue;
        totals[6] += 1.0f;
        UNROLL
        for (int side = 0; side < 2; ++side) {
            float4 pixel = pixels[side];
            for (int feed = 0; feed < p.earlierFeeds; ++feed) {
                const float4 gain = ((GLOBAL const float4*)gains)[feed * p.blockCount + task.blocks[side]];
                pixel.x = (float)gained(pixel.x, gain.x);
                pixel.y = (float)gained(pixel.y, gain.y);
                pixel.z = (float)gained(pixel.z, gain.z);
            }
            totals[3 * side] +=
                p.perChannel || p.isGrey ? pixel.x : sqrtRounded(squaredLength(pixel.x, pixel.y, pixel.z));
            totals[3 * side + 1] += pixel.y;
            totals[3 * side + 2] += pixel.z;
        }
    }
    UNROLL
    for (int i = 0; i < 7; ++i)
        totals[i] = groupFloatSum(totals[i], GAIN_THREADS, scratch);
    const OverlapSums result = {totals[6],
                                {{totals[0], totals[1], totals[2]}, {totals[3], totals[4], totals[5]}}};
    if (threadIndex() == 0)
        results[groupX()] = result;
}

KERNEL(multiplyByGains, GAIN_THREADS)(GLOBAL const uchar* source, SourceImage image,
                                      GLOBAL const float* gains, StretchedMap map, GLOBAL uchar* target,
                                      Rows targetRows) {
    const int x = groupX() * GAIN_TILE_COLUMNS + threadIndex() % GAIN_TILE_COLUMNS;
    const int end = x < image.width ? min((groupY() + 1) * GAIN_TILE_ROWS, image.height) : 0;
    GainColumn column = gainColumnAt(map, x);
    for (int y = groupY() * GAIN_TILE_ROWS + threadIndex() / GAIN_TILE_COLUMNS; y < end;
         y += GAIN_THREADS / GAIN_TILE_COLUMNS) {
        const float4 gain = gainAt(gains, map, &column, mapTapsAt(y, map.scaleY, map.height));
        const float factors[4] = {gain.x, gain.y, gain.z, 1.0f};
        GLOBAL const uchar* from = source + image.offset + y * image.step + x * image.channels;
        GLOBAL uchar* to = target + targetRows.offset + y * targetRows.step + x * image.channels;
        UNROLL
        for (int c = 0; c < 4; ++c)
            if (c < image.channels)
                to[c] = (uchar)gained((float)from[c], factors[c]);
    }
}
