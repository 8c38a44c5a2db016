#include <opencv2/gpufeat/arithmetic.hpp>

#include "ops/arithmetic/kernels.hpp"
#include "ops/arithmetic/samples.hpp"
#include "ops/arithmetic/tuning.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

enum class Summing { columns, area, squaresInArea };

/// The depth to store, with `fallback` for 0 or less, as in stock.
int storedDepth(const Array& source, int depth, int fallback, const char* name) {
    depth = depth <= 0 ? fallback : CV_MAT_DEPTH(depth);
    GPUFEAT_REQUIRE(
        depth == CV_32F || depth == CV_64F || (depth == CV_32S && CV_ELEM_SIZE1(source.type()) <= 2),
        "%s is %s for a src of %s; it must be CV_32F, CV_64F, or CV_32S for input of up to 16 bits", name,
        depthToString(depth), typeToString(source.type()).c_str());
    return depth;
}

void enqueueSums(Call& call, const Array& source, DeviceRows rows, OutputArray output, int depth,
                 Summing summing) {
    Job& job = call.job();
    const int channels = CV_MAT_CN(source.type());
    IntegralParams p{};
    p.source = samplesOf(source, rows);
    p.sumsRows = summing != Summing::columns;
    p.squares = summing == Summing::squaresInArea;
    const Size size = source.size() + Size(p.sumsRows, p.sumsRows);
    const DeviceRows target = call.output(output, size, CV_MAKETYPE(depth, channels));
    if (!target.buffer)
        return;
    p.target = target.layout();
    p.height = size.height;
    p.runs = INTEGRAL_RUNS / channels;
    p.tileSamples = p.sumsRows ? p.runs * INTEGRAL_CHUNK * channels : INTEGRAL_THREADS;
    p.bandRows =
        std::max(tuning::minBandRows, roundUp(divUp(size.height, INTEGRAL_MAX_BANDS), INTEGRAL_CHUNK));
    p.store = depth == CV_32S ? STORE_32S : depth == CV_32F ? STORE_32F : STORE_64F;
    const Grid grid{divUp(p.source.samples, p.tileSamples), divUp(size.height, p.bandRows)};
    p.edgesAreJoined = p.sumsRows && grid.x > INTEGRAL_MAX_EDGES * p.runs;

    const bool isUsual = CV_MAT_DEPTH(source.type()) == CV_8U && depth == CV_32S && !p.squares;
    const int kind = isUsual ? SUM_WORD : CV_ELEM_SIZE1(source.type()) <= 2 ? SUM_LONG : SUM_DOUBLE;
    constexpr std::array bySampleSize{kernel::integrate8Bits, kernel::integrate16Bits,
                                      kernel::integrate32Bits, kernel::integrate64Bits};
    const auto& general = bySampleSize.at(std::ilogb(CV_ELEM_SIZE1(source.type())));

    const int edgeLength = p.sumsRows * size.height * channels;
    p.edges = sizeof(Offset) * p.source.samples * grid.y;
    const DeviceBytes totals = job.scratch(p.edges + sizeof(Offset) * edgeLength * grid.x);
    p.isFirstPass = 1;
    job.launch(isUsual ? kernel::totalBytes : general, grid, rows.buffer, target.buffer, totals, p);
    if (p.edgesAreJoined)
        job.launch(kernel::joinTileEdges, {divUp(edgeLength, INTEGRAL_THREADS)}, totals, p.edges, edgeLength,
                   grid.x, kind);
    p.isFirstPass = 0;
    job.launch(isUsual ? kernel::integrateBytes : general, grid, rows.buffer, target.buffer, totals, p);
}

void integrate(InputArray src, OutputArray sum, OutputArray sqsum, int sdepth, int sqdepth, Summing summing) {
    const Array source(src, "src");
    GPUFEAT_REQUIRE(!source.empty(), "src is empty; it must have at least one pixel");
    checkSamples(source, "src");
    sdepth = storedDepth(source, sdepth, CV_MAT_DEPTH(source.type()) == CV_8U ? CV_32S : CV_64F, "sdepth");
    sqdepth = storedDepth(source, sqdepth, CV_64F, "sqdepth");
    runCall({}, {source}, {sum, sqsum}, [&](Call& call) {
        const DeviceRows rows = source.bind(call.job());
        enqueueSums(call, source, rows, sum, sdepth, summing);
        enqueueSums(call, source, rows, sqsum, sqdepth, Summing::squaresInArea);
    });
}

} // namespace
} // namespace impl

void integral(InputArray src, OutputArray sum, int sdepth) {
    impl::integrate(src, sum, noArray(), sdepth, -1, impl::Summing::area);
}

void integral(InputArray src, OutputArray sum, int sdepth, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::integral(src, sum, sdepth);
}

void integral(InputArray src, OutputArray sum, OutputArray sqsum, int sdepth, int sqdepth) {
    impl::integrate(src, sum, sqsum, sdepth, sqdepth, impl::Summing::area);
}

void integral(InputArray src, OutputArray sum, OutputArray sqsum, int sdepth, int sqdepth,
              const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::integral(src, sum, sqsum, sdepth, sqdepth);
}

void columnSum(InputArray src, OutputArray sum, int sdepth) {
    impl::integrate(src, sum, noArray(), sdepth, -1, impl::Summing::columns);
}

void columnSum(InputArray src, OutputArray sum, int sdepth, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::columnSum(src, sum, sdepth);
}

} // namespace cv::gpufeat
