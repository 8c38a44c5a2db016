#pragma once

// Finds the windows of a tile that have no energy: they are black, or flat if means are taken off. Most
// repairs are of these, and this reads the tile's samples twice where a sweep reads them for each of the
// template's.

#include "ops/templates/kernels/score_rules.cl"
#include "primitives/correlation/kernels/window_sweeps.cl"

/// Marks hold a bit for each window with energy: a word for each row of the tile's left half, then its right.
enum { ENERGY_MARKS = DIRECT_TILE_WIDTH / 32 * DIRECT_TILE_HEIGHT };

/// What a row of samples shows, as a bit for each column of windows.
typedef struct {
    Offset uneven;  // it gives energy to the windows that hold it
    Offset stepped; // it does so if they hold the row above too
} RowMarks;

DEVICE RowMarks marksOfRow(Sweep s, WindowParams p, int kind, int row) {
    enum { AT_ONCE = 8 };
    const int width = p.templ.pixels.width;
    RowMarks marks = {0, 0};
    for (int channel = 0; channel < p.image.channels; ++channel) {
        float before = noScore();
        int equalSamples = 0;
        for (int first = 0; first < width + DIRECT_TILE_WIDTH - 1; first += AT_ONCE) {
            float samples[AT_ONCE];
            float above[AT_ONCE];
            loadSamples(samples, AT_ONCE, s.image, p.image, s.left + first, s.top + row, 1, 0, channel);
            loadSamples(above, AT_ONCE, s.image, p.image, s.left + first, s.top + row - 1, 1, 0, channel);
            UNROLL
            for (int i = 0; i < AT_ONCE; ++i) {
                const bool counts = kind == SWEEP_CENTRED ? isfinite(samples[i]) : samples[i] == 0.0f;
                equalSamples = !counts ? 0 : samples[i] == before ? equalSamples + 1 : 1;
                before = samples[i];
                const uint window = first + i - (width - 1); // that ends here
                if (window < DIRECT_TILE_WIDTH && equalSamples < width)
                    marks.uneven |= (Offset)1 << window;
                if (window < DIRECT_TILE_WIDTH && samples[i] != above[i])
                    marks.stepped |= (Offset)1 << window;
            }
        }
    }
    return marks;
}

/// The marks start at zero.
DEVICE void markWindowsWithEnergy(Sweep s, WindowParams p, int kind, LOCAL uint* marks) {
    const int height = p.templ.pixels.height;
    for (int row = threadIndex(); row < height + DIRECT_TILE_HEIGHT - 1; row += DIRECT_THREADS) {
        const RowMarks own = marksOfRow(s, p, kind, row);
        for (int turn = 0; turn < ENERGY_MARKS; ++turn) {
            // Neighbours take different words.
            const int word = (turn + row) % ENERGY_MARKS;
            const int rowInWindow = row - word % DIRECT_TILE_HEIGHT;
            const Offset both = own.uneven | (rowInWindow > 0 ? own.stepped : 0);
            const uint bits = (uint)(both >> word / DIRECT_TILE_HEIGHT * 32);
            if (rowInWindow >= 0 && rowInWindow < height && bits != 0)
                atomic_or(marks + word, bits);
        }
    }
}

/// A bit for each of the thread's windows.
DEVICE uint windowsWithEnergy(LOCAL const uint* marks) {
    LOCAL const uint* own = marks + columnInTile() / 32 * DIRECT_TILE_HEIGHT + firstRowInTile();
    uint windows = 0;
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        windows |= (own[i] >> columnInTile() % 32 & 1) << i;
    return windows;
}
