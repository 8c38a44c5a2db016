#include "ops/panorama/sheets.hpp"

#include "ops/panorama/bands.hpp"
#include "ops/panorama/tuning.hpp"
#include "runtime/require.hpp"

#include <opencv2/imgproc.hpp>

#include <map>
#include <utility>

namespace cv::gpufeat::impl {
namespace {

Rect grown(Rect area, int margin) { return area - Point(margin, margin) + Size(2 * margin, 2 * margin); }

/// The elements of a map of that length that the pixels from `start` to before `end` are interpolated from.
Range elementsUnder(int start, int end, int pixels, int length) {
    const double scale = 1.0 * length / pixels;
    return {std::clamp(cvFloor((start + 0.5) * scale - 0.5), 0, length - 1),
            std::clamp(cvFloor((end - 0.5) * scale + 1.5), 1, length)};
}

/// The canvas in square cells. Rectangles count cells unless they are said to count pixels.
class Cells {
public:
    Cells(Size canvas, const std::vector<Footprint>& footprints, int bands, bool blendsAll)
        : unit_(1 << bands), side_(std::max<int>(VIEW_TILE_COLUMNS, unit_)), reach_(divUp(3 * unit_, side_)),
          canvas_({}, canvas), all_(0, 0, divUp(canvas.width, side_), divUp(canvas.height, side_)),
          stripRows_(blendsAll ? all_.height
                               : std::max(tuning::stripRows * unit_, tuning::leastStripRows) / side_),
          painters_(all_.size(), Vec2i(0, TILE_BLANK)), isMixed_(all_.size(), uchar{0}) {
        Mat1b isReached(all_.size(), uchar{0});
        for (const Footprint& footprint : footprints) {
            const Rect pixels = alignedOutwards(footprint.region, side_);
            const Rect area = grown({pixels.tl() / side_, pixels.size() / side_}, reach_) & all_;
            Mat1b covered = claimCells(footprint, area, static_cast<int>(reached_.size()));
            dilate(covered.clone(), covered, Mat::ones(2 * reach_ + 1, 2 * reach_ + 1, CV_8U));
            isMixed_(area) |= blendsAll ? covered : Mat1b(isReached(area) & covered);
            isReached(area) |= covered;
            reached_.push_back({area, covered});
        }
    }

    std::vector<Sheet> sheets(int longest) {
        const int across = std::max(longest / side_, 4 * reach_);
        // One sheet is faster, so it may be somewhat larger than each of several.
        const Size size = all_.area() <= 0.75 * across * across ? all_.size() : Size(across, across / 2);
        std::vector<Sheet> made;
        for (int y = 0; y < all_.height; y += size.height)
            for (int x = 0; x < all_.width; x += size.width)
                made.push_back(sheetOver(Rect({x, y}, size) & all_));
        return made;
    }

private:
    using TilesByCamera = std::map<int, std::vector<ViewTile>>;

    Rect inPixels(Rect cells) const { return {cells.tl() * side_, cells.size() * side_}; }

    /// Returns the cells of `area` where the camera has any weight, and makes it their painter.
    Mat1b claimCells(const Footprint& footprint, Rect area, int camera) {
        Mat1i sums;
        cv::integral(footprint.mask & 1, sums, CV_32S);
        const Rect region = footprint.region;
        Mat1b covered(area.size(), uchar{0});
        for (int y = 0; y < area.height; ++y)
            for (int x = 0; x < area.width; ++x) {
                const Rect part = (inPixels({area.x + x, area.y + y, 1, 1}) & region) - region.tl();
                if (part.empty())
                    continue;
                const Range u = elementsUnder(part.x, part.br().x, region.width, footprint.mask.cols);
                const Range v = elementsUnder(part.y, part.br().y, region.height, footprint.mask.rows);
                const int count =
                    sums(v.end, u.end) - sums(v.start, u.end) - sums(v.end, u.start) + sums(v.start, u.start);
                if (count == 0)
                    continue;
                covered(y, x) = 255;
                painters_(area.y + y,
                          area.x + x) = {camera, count == u.size() * v.size() ? TILE_PAINTED : TILE_FRINGE};
            }
        return covered;
    }

    /// The bounds of the cells of a map that are set, within `area`.
    static Rect boundsIn(const Footprint& map, Rect area) {
        area &= map.region;
        return area.empty() ? Rect() : boundingRect(map.mask(area - map.region.tl())) + area.tl();
    }

    static void addTiles(Rect pixels, int layer, std::vector<ViewTile>& tiles) {
        for (int y = pixels.y; y < pixels.br().y; y += VIEW_TILE_ROWS)
            for (int x = pixels.x; x < pixels.br().x; x += VIEW_TILE_COLUMNS)
                tiles.push_back({x, y, layer});
    }

    /// Where a seam goes on beyond the patch, its pyramids reach further, so that the two patches agree.
    void addPatch(Rect area, Sheet& sheet, TilesByCamera& tiles) {
        const Rect around = boundsIn({all_, isMixed_}, grown(area, reach_)) | area;
        const Rect padded = alignedOutwards(canvas_, unit_);
        const Rect shown = inPixels(area) & canvas_;
        BandPatch patch{placePyramid(inPixels(around) & padded, sheet.pixels, false),
                        static_cast<int>(sheet.layers.size()),
                        0,
                        shown.x,
                        shown.y,
                        shown.br().x,
                        shown.br().y};
        for (size_t camera = 0; camera < reached_.size(); ++camera)
            if (const Rect pixels = inPixels(boundsIn(reached_[camera], around)) & padded; !pixels.empty()) {
                addTiles(pixels, patch.firstLayer + patch.layerCount++, tiles[static_cast<int>(camera)]);
                sheet.layers.push_back(placePyramid(pixels, sheet.pixels));
            }
        sheet.patches.push_back(patch);
        painters_(area) = Vec2i(0, inPatch);
    }

    Sheet sheetOver(Rect area) {
        Sheet sheet;
        sheet.area = inPixels(area) & canvas_;
        TilesByCamera tiles;
        for (int top = area.y; top < area.br().y; top += stripRows_) {
            const Rect strip = Rect(area.x, top, area.width, stripRows_) & area;
            Rect run;
            for (int x = strip.x; x <= strip.br().x; ++x) {
                const Rect column = boundsIn({all_, isMixed_}, Rect(x, top, 1, stripRows_) & strip);
                if (column.empty() && !run.empty())
                    addPatch(std::exchange(run, {}), sheet, tiles);
                run |= column;
            }
        }
        GPUFEAT_REQUIRE(sheet.layers.size() < 1 << 16,
                        "the seams fall into over 65535 pieces; smooth the masks");
        std::vector<ViewTile> blank;
        for (int y = area.y; y < area.br().y; ++y)
            for (int x = area.x; x < area.br().x; ++x)
                if (const auto [camera, kind] = painters_(y, x).val; kind != inPatch)
                    addTiles(inPixels({x, y, 1, 1}) & canvas_, kind,
                             kind == TILE_BLANK ? blank : tiles[camera]);
        std::vector<ViewTile>& first = tiles.empty() ? tiles[0] : tiles.begin()->second;
        first.insert(first.end(), blank.begin(), blank.end());
        for (const auto& [camera, own] : tiles) {
            sheet.views.push_back(
                {camera, static_cast<int>(sheet.tiles.size()), static_cast<int>(own.size())});
            sheet.tiles.insert(sheet.tiles.end(), own.begin(), own.end());
        }
        return sheet;
    }

    static constexpr int inPatch = INT_MAX;

    int unit_;  // the pixels of the coarsest band
    int side_;  // of a cell
    int reach_; // a seam changes what is further away by under a thousandth of the step across it
    Rect canvas_;
    Rect all_;
    int stripRows_;
    Mat2i painters_; // the camera and the kind of tile
    Mat1b isMixed_;
    std::vector<Footprint> reached_; // in cells
};

} // namespace

std::vector<Sheet> sheetsOf(Size canvas, const std::vector<Footprint>& footprints, int bands, bool blendsAll,
                            int side) {
    return Cells(canvas, footprints, bands, blendsAll).sheets(side);
}

} // namespace cv::gpufeat::impl
