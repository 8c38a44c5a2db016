#include "ops/matching/gather.hpp"

#include "ops/matching/kernels.hpp"

namespace cv::gpufeat::impl {
namespace {

size_t stepWithin(const Piece& piece, size_t matrixStep) {
    return piece.array.size().height == 1 ? piece.bytes.width : matrixStep;
}

size_t placeOf(const Piece& piece, size_t step) { return piece.row * step + piece.column; }

DeviceRows bindPiece(Job& job, const Piece& piece) {
    DeviceRows rows = piece.array.bind(job);
    rows.step = stepWithin(piece, rows.step);
    return rows;
}

/// One upload, however many pieces there are.
DeviceRows gatherOnHost(Job& job, const std::vector<Piece>& pieces, Size bytes) {
    Mat whole(bytes, CV_8U);
    for (const Piece& piece : pieces) {
        if (piece.bytes.empty())
            continue;
        const Mat from = piece.array.toHost();
        const Rect place(Point(static_cast<int>(piece.column), static_cast<int>(piece.row)), piece.bytes);
        Mat(piece.bytes, CV_8U, from.data, stepWithin(piece, from.step)).copyTo(whole(place));
    }
    return Array(whole, "the gathered matrices").bind(job);
}

void gatherInOneLaunch(Job& job, const std::vector<Piece>& pieces, DeviceRows whole) {
    std::vector<GatheredPiece> table;
    size_t mostBytes = 0;
    for (const Piece& piece : pieces) {
        if (piece.bytes.empty())
            continue;
        // On CUDA, a handle is an address.
        const DeviceRows from = bindPiece(job, piece);
        table.push_back({reinterpret_cast<Offset>(from.buffer.handle()) + from.offset, from.step,
                         placeOf(piece, whole.step), piece.bytes.width, piece.bytes.height});
        mostBytes = std::max(mostBytes, size_t{1} * piece.bytes.width * piece.bytes.height);
    }
    if (table.empty())
        return;
    const auto onDevice = job.upload(table);
    const size_t shares =
        std::min<size_t>(divUp(mostBytes, MATCH_THREADS * QUAD_BYTES), job.device().computeUnits());
    job.launch(kernel::gatherPieces, {static_cast<int>(table.size()), static_cast<int>(shares)}, onDevice,
               whole.buffer, Offset{whole.step});
}

} // namespace

DeviceRows gather(Job& job, const std::vector<Piece>& pieces, size_t rows, size_t rowBytes) {
    if (rows == 0 || rowBytes == 0)
        return {};
    if (pieces.size() == 1 && !pieces[0].bytes.empty())
        return bindPiece(job, pieces[0]);
    const auto isOnHost = [](const Piece& piece) { return piece.array.residence() == Residence::host; };
    if (std::all_of(pieces.begin(), pieces.end(), isOnHost))
        return gatherOnHost(job, pieces, {static_cast<int>(rowBytes), static_cast<int>(rows)});
    const DeviceRows whole = job.scratchRows(rowBytes, rows);
    if (job.hasCudaKernels() && pieces.size() > 2) {
        gatherInOneLaunch(job, pieces, whole);
        return whole;
    }
    for (const Piece& piece : pieces)
        if (!piece.bytes.empty())
            job.copy({whole.buffer, placeOf(piece, whole.step), whole.step}, bindPiece(job, piece),
                     piece.bytes.width, piece.bytes.height);
    return whole;
}

} // namespace cv::gpufeat::impl
