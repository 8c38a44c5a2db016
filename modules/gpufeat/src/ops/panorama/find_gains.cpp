#include "ops/panorama/atlas.hpp"
#include "ops/panorama/gain_system.hpp"
#include "ops/panorama/kernels.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/panorama.hpp>
#include <opencv2/imgproc.hpp>

namespace cv::gpufeat {
namespace impl {
namespace {

/// An image in blocks of about equal size, as OpenCV divides it.
struct BlockGrid {
    BlockGrid(Rect image, Size largest, int firstBlock)
        : region(image),
          count((image.width - 1) / largest.width + 1, (image.height - 1) / largest.height + 1),
          block(divUp(image.width, count.width), divUp(image.height, count.height)), first(firstBlock) {}

    /// Calls `visit(number, part)` for each block that has a part of `area`, which is within the image.
    template <class Visit>
    void forEachIn(Rect area, const Visit& visit) const {
        const Rect own = area - region.tl();
        for (int y = own.y / block.height; y * block.height < own.br().y; ++y)
            for (int x = own.x / block.width; x * block.width < own.br().x; ++x)
                visit(first + y * count.width + x,
                      area & Rect(region.tl() + Point(x * block.width, y * block.height), block));
    }

    Rect region;
    Size count;
    Size block;
    int first;
};

Bounds boundsOf(Rect area) { return {area.x, area.y, area.br().x, area.br().y}; }

/// The pieces of one overlap follow each other.
std::vector<OverlapPiece> piecesOf(const std::vector<BlockGrid>& grids) {
    std::vector<OverlapPiece> pieces;
    for (int i = 0; i < static_cast<int>(grids.size()); ++i)
        for (int j = i; j < static_cast<int>(grids.size()); ++j) {
            const auto addOverlap = [&](int first, int second, Rect overlap) {
                BlockGrid(overlap, {OVERLAP_PIECE_SIDE, OVERLAP_PIECE_SIDE}, 0)
                    .forEachIn(overlap, [&](int /*number*/, Rect piece) {
                        pieces.push_back({{i, j}, {first, second}, boundsOf(overlap), boundsOf(piece)});
                    });
            };
            if (const Rect shared = grids[i].region & grids[j].region; !shared.empty())
                grids[i].forEachIn(shared, [&](int first, Rect part) {
                    grids[j].forEachIn(part, [&](int second, Rect both) { addOverlap(first, second, both); });
                });
        }
    return pieces;
}

std::vector<BlockOverlap> overlapsOf(const std::vector<OverlapPiece>& pieces, const OverlapSums* measured,
                                     int channel) {
    std::vector<BlockOverlap> overlaps;
    for (const OverlapPiece& piece : pieces) {
        if (piece.piece.left == piece.overlap.left && piece.piece.top == piece.overlap.top)
            overlaps.push_back({{piece.blocks[0], piece.blocks[1]}, 0, {0, 0}});
        overlaps.back().pixels += measured->count;
        for (int side = 0; side < 2; ++side)
            overlaps.back().brightness[side] += measured->sums[side][channel];
        ++measured;
    }
    return overlaps;
}

/// A row of each block's gains, with one channel or three. Each feed sees the images with the earlier feeds'
/// gains.
Mat blockGainsOf(Job& job, const Atlas& atlas, const std::vector<OverlapPiece>& pieces, OverlapParams p,
                 int feeds) {
    std::vector<AtlasImage> layouts(atlas.count());
    for (int i = 0; i < atlas.count(); ++i)
        layouts[i] = atlas.layout(i);
    const auto pixels = atlas.upload(job);
    const auto images = job.upload(layouts);
    const auto tasks = job.upload(pieces);
    const auto sums = job.scratch<OverlapSums>(pieces.size());
    const int channels = p.perChannel ? 3 : 1;
    Mat1d total(p.blockCount, channels, 1.0);
    std::vector<Vec4f> earlier;
    for (; p.earlierFeeds < feeds; ++p.earlierFeeds) {
        job.launch(kernel::sumOverlaps, {static_cast<int>(pieces.size())}, pixels, images, tasks,
                   earlier.empty() ? nullptr : job.upload(earlier).as<float>(), sums, p);
        const OverlapSums* measured = job.fetch<OverlapSums>(sums.as<uchar>(), 0, pieces.size()).get();
        Mat1d gains(total.size());
        for (int channel = 0; channel < channels; ++channel)
            Mat(solveGains(p.blockCount, overlapsOf(pieces, measured, channel))).copyTo(gains.col(channel));
        for (int block = 0; block < p.blockCount; ++block)
            earlier.emplace_back(gains(block, 0), gains(block, 1 % channels), gains(block, 2 % channels), 0);
        total = total.mul(gains);
    }
    return Mat(Mat1f(total)).reshape(channels, 1);
}

} // namespace
} // namespace impl

void findGains(InputArrayOfArrays images, InputArray corners, InputArrayOfArrays masks,
               OutputArrayOfArrays gains, Size blockSize, bool perChannel, int feeds, int smoothings,
               double similarityThreshold) {
    using namespace impl;
    const Atlas atlas(images, corners, masks, {CV_8U});
    const bool hasBlocks = blockSize != Size();
    GPUFEAT_REQUIRE(!hasBlocks || !blockSize.empty(),
                    "blockSize is %dx%d; its sides must be above 0, or both 0 for whole images",
                    blockSize.width, blockSize.height);
    requireInRange("feeds", feeds, 1, 100);
    requireInRange("smoothings", smoothings, 0, 1000);
    GPUFEAT_REQUIRE(similarityThreshold >= 0, "similarityThreshold is %g; it must be 0 or more",
                    similarityThreshold);
    std::vector<BlockGrid> grids;
    grids.reserve(atlas.count());
    OverlapParams p{-1, 0, 0, perChannel && !atlas.isGrey(), atlas.isGrey()};
    for (int i = 0; i < atlas.count(); ++i) {
        const Rect region = atlas.region(i);
        p.blockCount +=
            grids.emplace_back(region, hasBlocks ? blockSize : region.size(), p.blockCount).count.area();
    }
    GPUFEAT_REQUIRE(p.blockCount <= 1 << 22,
                    "the images have %d blocks; enlarge blockSize to have at most 2^22", p.blockCount);
    // A grey pixel stands for three equal channels.
    if (similarityThreshold < 1)
        p.squaredSimilarity = static_cast<float>(std::pow(255 * similarityThreshold, 2) * (p.isGrey ? 3 : 1));

    Mat found;
    if (!grids.empty())
        runCall({}, atlas.inputs(), {gains},
                [&](Call& call) { found = blockGainsOf(call.job(), atlas, piecesOf(grids), p, feeds); });
    const std::vector<_OutputArray> outputs = resizeOutputList(gains, grids.size(), "gains");
    const Matx13f binomial(0.25F, 0.5F, 0.25F);
    for (size_t i = 0; i < grids.size(); ++i) {
        const BlockGrid& grid = grids[i];
        Mat map =
            found.colRange(grid.first, grid.first + grid.count.area()).clone().reshape(0, grid.count.height);
        for (int pass = 0; hasBlocks && pass < smoothings; ++pass)
            sepFilter2D(map.clone(), map, CV_32F, binomial, binomial);
        copyToOutput(map, outputs[i]);
    }
}

} // namespace cv::gpufeat
