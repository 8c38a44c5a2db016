// Copies an image into the form that seekModes reads.

#include "ops/mean_shift/kernels/colour_words.cl"
#include "ops/mean_shift/kernels/mean_shift.h"

KERNEL(packStrips, PACKED_STRIPS* PACKED_ROWS)(GLOBAL const uchar* image, Rows source, GLOBAL uint4* quads,
                                               ColourStrips strips) {
    const int tilesAcross = (strips.stripCount + PACKED_STRIPS - 1) / PACKED_STRIPS;
    const int strip = groupX() % tilesAcross * PACKED_STRIPS + threadIndex() % PACKED_STRIPS;
    const int row = groupX() / tilesAcross * PACKED_ROWS + threadIndex() / PACKED_STRIPS;
    if (strip >= strips.stripCount || row >= strips.stripRows)
        return;
    const int y = clamp(row - 2 * strips.radius, 0, strips.height - 1);
    uint colours[STRIP_PIXELS];
    UNROLL
    for (int i = 0; i < STRIP_PIXELS; ++i) {
        const int x = clamp(strip * STRIP_PIXELS + i - 2 * strips.radius, 0, strips.width - 1);
        colours[i] = colourAt(image + placeOfPixel(source, x, y, strips.channels), strips.channels);
    }
    const uint4 quad = {colours[0], colours[1], colours[2], colours[3]};
    quads[(Offset)strip * strips.stripRows + row] = quad;
}
