#include "matching/gather.hpp"

namespace cv::gpufeat::impl {
namespace {

size_t stepWithin(const Piece& piece, size_t matrixStep) {
    return piece.array.size().height == 1 ? piece.bytes.width : matrixStep;
}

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

} // namespace

DeviceRows gather(Job& job, const std::vector<Piece>& pieces, size_t rows, size_t rowBytes) {
    if (rows == 0 || rowBytes == 0)
        return {};
    if (pieces.size() == 1 && !pieces[0].bytes.empty())
        return bindPiece(job, pieces[0]);
    const auto isOnHost = [](const Piece& piece) { return piece.array.residence() == Residence::host; };
    if (std::all_of(pieces.begin(), pieces.end(), isOnHost))
        return gatherOnHost(job, pieces, {static_cast<int>(rowBytes), static_cast<int>(rows)});
    BufferHandle whole = job.scratch(rows * rowBytes);
    for (const Piece& piece : pieces)
        if (!piece.bytes.empty())
            job.copy({whole, piece.row * rowBytes + piece.column, rowBytes}, bindPiece(job, piece),
                     piece.bytes.width, piece.bytes.height);
    return {whole, 0, rowBytes};
}

} // namespace cv::gpufeat::impl
