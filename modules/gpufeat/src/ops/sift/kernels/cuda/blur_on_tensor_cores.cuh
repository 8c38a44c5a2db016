#pragma once

// What blur_octaves.cl does, on tensor cores, for filters that reach no further than TENSOR_HALO.

#include "ops/sift/kernels/blur_launch.cl"
#include "ops/sift/kernels/cuda/banded_products.cuh"
#include "ops/sift/kernels/mark_extrema.cl"

constexpr int tileDifferencePitch = TENSOR_TILE_SIDE / 2 + DIFFERENCE_GAP;
constexpr int tileDifferenceWords = (TENSOR_TILE_SIDE + 2) * tileDifferencePitch + DIFFERENCE_GAP;

template <class Staged>
struct TensorMemory {
    Staged staged;
    uint differences[2][tileDifferenceWords];
};
static_assert(sizeof(TensorMemory<StagedSource>) <= TENSOR_LOCAL_BYTES);

#ifdef HAS_TENSOR_CORES

DEVICE int differenceWordOf(int x, int y) { return (x + 1) * tileDifferencePitch + DIFFERENCE_GAP + y / 2; }

/// The marks of a thread, which has some runs of one column of the tile.
template <int runs>
class ColumnMarks {
public:
    DEVICE ColumnMarks(const Octave& octave, int left, int top, int layers)
        : columns_(octave.markColumns), marksInRow_(layers * octave.markColumns) {
        const int x = left + threadIndex() % TENSOR_TILE_SIDE;
        const int y = top + threadIndex() / TENSOR_TILE_SIDE * runs * BLUR_RUN;
        word_ = opaque(differenceWordOf(x - left, y - top));
        mark_ = opaque(octave.firstMark + y / BLUR_RUN * marksInRow_ + x);
        storedRows_ = opaque(x < columns_ ? octave.height - y : 0);
        UNROLL
        for (int i = 0; i < runs; ++i)
            searched_ |= searchedRows(octave.width, octave.height, x, y + i * BLUR_RUN) << i * BLUR_RUN;
        searched_ = opaque(searched_);
    }

    DEVICE void start(const uint* difference, const uint* below, float threshold) {
        uint rows = 0;
        UNROLL_BY(1)
        for (int i = 0; i < runs; ++i)
            rows |= extremeInPlane(difference + word_ + i * RUN_WORDS, tileDifferencePitch, threshold)
                    << i * BLUR_RUN;
        candidates_ = unbeatenIn(below + word_, rows & searched_, difference + word_, tileDifferencePitch);
    }

    DEVICE void end(const uint* difference, const uint* above, ushort* marks, ushort* settled) {
        const uint rows = unbeatenIn(above + word_, candidates_, difference + word_, tileDifferencePitch);
        UNROLL
        for (int i = 0; i < runs; ++i) {
            if (i * BLUR_RUN < storedRows_) {
                marks[mark_ + i * marksInRow_] = rows >> i * BLUR_RUN;
                settled[mark_ + i * marksInRow_] = 0;
            }
        }
        mark_ += columns_;
    }

private:
    int columns_;
    int marksInRow_;
    int word_;
    uint mark_;
    int storedRows_;
    uint searched_ = 0;
    uint candidates_ = 0;
};

/// A branch here would split the products' code, and make the compiler copy registers.
DEVICE void storeQuadIf(bool isStored, float* to, float4 quad) {
    asm volatile(
        "{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.L1::no_allocate.v4.f32 [%1], {%2, %3, %4, %5}; }"
        :
        : "r"(uint{isStored}), "l"(to), "f"(quad.x), "f"(quad.y), "f"(quad.z), "f"(quad.w));
}

/// Every other row and column of one level is the next octave's source.
template <int length>
DEVICE void storeBlockSamples(const float4 (&level)[length][2], int x, int y, const Octave& octave,
                              float* source) {
    // Otherwise the addresses are worked out before the first level, and take up registers until now.
    asm volatile("" : "+r"(x), "+r"(y));
    const int width = octave.width / 2;
    source += x / 2 * SOURCE_BAND;
    UNROLL
    for (int block = 0; block < length; ++block) {
        const int row = (y + block * TENSOR_BLOCK) / 2;
        if (row < octave.height / 2 && x / 2 < width)
            source[sourceRow(row, width)] = level[block][0].x;
        if (row < octave.height / 2 && x / 2 + 1 < width)
            source[sourceRow(row, width) + SOURCE_BAND] = level[block][0].z;
    }
}

template <class Staged, int threads>
DEVICE void blurTensorTile(const uchar* images, GrayImages layout, float* spaces, ushort* marks,
                           ushort* settled, uint* counters, const Octave* octaves,
                           const TensorFilter* filters, const BlurParams& p, TensorMemory<Staged>& memory) {
    constexpr int strips = TENSOR_TILE_SIDE / TENSOR_BLOCK;
    constexpr int length = strips * strips / (threads / 32); // of a warp's strip, in blocks
    const Octave* place = octaveOfTile(octaves, &p);
    const Octave octave = *place;
    const uint tile = p.firstTile + groupX() - octave.firstTile;
    const uint tilesAcross = (octave.width + TENSOR_TILE_SIDE - 1) / TENSOR_TILE_SIDE;
    const int left = tile % tilesAcross * TENSOR_TILE_SIDE;
    const int top = tile / tilesAcross * TENSOR_TILE_SIDE;
    float* space = spaces + groupY() * p.spaceStride;
    clearCounters(counters, p.clearedWords, threads);
    for (int i = threadIndex(); i < 2 * tileDifferenceWords / 4; i += threads)
        reinterpret_cast<uint4*>(memory.differences)[i] = {};
    if constexpr (Staged::isImage) {
        memory.staged.template load<threads>(imageOf(images, &layout), layout.level, p.enlarges, p.isCentred,
                                             left - TENSOR_HALO, top - TENSOR_HALO);
    } else {
        memory.staged.template load<threads>(space + octave.source, octave.width, octave.height,
                                             left - TENSOR_HALO, top - TENSOR_HALO);
    }
    WarpFilter filter(filters[p.firstStep]);

    const int stripLeft = threadIndex() / 32 % strips * TENSOR_BLOCK;
    const int stripTop = threadIndex() / 32 / strips * length * TENSOR_BLOCK;
    const uint address = opaque(blockAddress(memory.staged, stripLeft, stripTop));
    const int x = left + stripLeft + threadIndex() % 4 * 4;
    const int y = top + stripTop + threadIndex() % 32 / 4 * 2;
    const int storedRows =
        opaque(x < octave.width ? octave.height - y : 0); // a level has room for whole blocks
    float* target = opaqueGlobal(space + octave.firstLevel + (y * octave.pitch + x));
    const int ownWord = opaque(differenceWordOf(x - left, y - top));
    ColumnMarks<length / 2> columnMarks(octave, left, top, p.layers);

    float4 level[length][2] = {};
    UNROLL_BY(1)
    for (int step = p.firstStep; step < p.endStep; ++step, target += octave.levelStride) {
        uint* difference = memory.differences[step & 1];
        const uint* differenceBefore = memory.differences[~step & 1];
        const int duties = opaque(filter.duties);
        blurStrip<Staged, length>(filter, address, [&](int block, float4 upper, float4 lower) {
            // The marks must be done with the difference that this one replaces.
            if (block == 0)
                syncGroup();
            uint* words = difference + ownWord + block * TENSOR_BLOCK / 2;
            float4* rows = level[block];
            words[0] = packFp16(upper.x - rows[0].x, lower.x - rows[1].x);
            words[tileDifferencePitch] = packFp16(upper.y - rows[0].y, lower.y - rows[1].y);
            words[2 * tileDifferencePitch] = packFp16(upper.z - rows[0].z, lower.z - rows[1].z);
            words[3 * tileDifferencePitch] = packFp16(upper.w - rows[0].w, lower.w - rows[1].w);
            rows[0] = upper;
            rows[1] = lower;
            float* to = target + block * TENSOR_BLOCK * octave.pitch;
            storeQuadIf(block * TENSOR_BLOCK < storedRows, to, upper);
            storeQuadIf(block * TENSOR_BLOCK < storedRows, to + octave.pitch, lower);
        });
        if (duties & IS_SAMPLED && p.samplesNext)
            storeBlockSamples(level, x, y, octave, space + place[1].source);
        // It arrives while the marks are made.
        filter = WarpFilter(filters[min(step + 1, p.endStep - 1)]);
        if (duties & (ENDS_MARKS | STARTS_MARKS))
            syncGroup();
        if (duties & ENDS_MARKS)
            columnMarks.end(differenceBefore, difference, marks + groupY() * p.markStride,
                            settled + groupY() * p.markStride);
        if (duties & STARTS_MARKS)
            columnMarks.start(difference, differenceBefore, p.threshold);
    }
}

#endif

TUNED_KERNEL(blurImageOnTensorCores, TENSOR_THREADS,
             3)(const uchar* images, GrayImages layout, float* spaces, ushort* marks, ushort* settled,
                uint* counters, const Octave* octaves, const TensorFilter* filters, BlurParams p) {
#ifdef HAS_TENSOR_CORES
    extern __shared__ __align__(16) TensorMemory<StagedImage> imageMemory[];
    blurTensorTile<StagedImage, TENSOR_THREADS>(images, layout, spaces, marks, settled, counters, octaves,
                                                filters, p, imageMemory[0]);
#endif
}

TUNED_KERNEL(blurSourcesOnTensorCores, TENSOR_THREADS, 3)(float* spaces, ushort* marks, ushort* settled,
                                                          uint* counters, const Octave* octaves,
                                                          const TensorFilter* filters, BlurParams p) {
#ifdef HAS_TENSOR_CORES
    extern __shared__ __align__(16) TensorMemory<StagedSource> sourceMemory[];
    blurTensorTile<StagedSource, TENSOR_THREADS>(nullptr, {}, spaces, marks, settled, counters, octaves,
                                                 filters, p, sourceMemory[0]);
#endif
}

template <>
inline constexpr int dynamicLocalBytes<blurImageOnTensorCores> = sizeof(TensorMemory<StagedImage>);
template <>
inline constexpr int dynamicLocalBytes<blurSourcesOnTensorCores> = TENSOR_LOCAL_BYTES;
