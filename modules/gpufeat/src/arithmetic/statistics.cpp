#include <opencv2/gpufeat/arithmetic.hpp>

#include "arithmetic/kernels.hpp"
#include "arithmetic/samples.hpp"
#include "image/input_range.hpp"
#include "runtime/call.hpp"
#include "runtime/gpumat.hpp"

#include <bitset>

namespace cv::gpufeat {
namespace impl {
namespace {

static_assert(STAT_MEAN == 1 << WANT_MEAN && STAT_MIN == 1 << WANT_MIN && STAT_ALL + 1 == 1 << WANT_KINDS);

int talliesFor(int which) {
    const int forMean = which & (STAT_MEAN | STAT_STDDEV) ? STAT_COUNT | STAT_SUM : 0;
    const int forDeviation = which & STAT_STDDEV ? STAT_SQR_SUM : 0;
    return (which & (STAT_MEAN - 1)) | forMean | forDeviation | which >> WANT_MIN << TALLY_MIN;
}

void computeStatistics(InputArray src, OutputArray dst, int which, InputArray maskArray, const Queue* queue) {
    const Array source(src, "src");
    const Array mask(maskArray, "mask");
    checkSamples(source, "src");
    requireInRange("which", which, 1, STAT_ALL);
    checkMask(mask, source.size(), "mask");

    Call call(BACKEND_AUTO, queue, {source, mask}, {dst});
    Job& job = call.job();
    const DeviceRows rows = source.empty() ? DeviceRows() : source.bind(job);
    const DeviceRows maskRows = mask.empty() ? DeviceRows() : mask.bind(job);
    StatisticsParams p{};
    p.source = samplesOf(source, rows);
    if (source.empty())
        p.source = {{}, 1, 0, p.source.channels, p.source.number};
    const DeviceRows target = call.output(
        dst, {p.source.channels, static_cast<int>(std::bitset<WANT_KINDS>(which).count())}, CV_64FC1);
    if (!target.buffer)
        return;
    p.mask = maskRows.layout();
    p.target = target.layout();
    p.hasMask = !mask.empty();
    p.wanted = which;
    p.tallied = talliesFor(which);
    p.sumsDoubles = CV_ELEM_SIZE1(source.type()) > 2;
    const bool isGrayBytes = source.type() == CV_8UC1 && mask.empty();
    const size_t samplesForGroup = size_t{STATISTICS_THREADS} * (isGrayBytes ? 96 : 16);
    p.groups = static_cast<int>(std::clamp<size_t>(
        divUp(size_t{1} * p.source.samples * p.source.height, samplesForGroup), 1, STATISTICS_MAX_GROUPS));

    BufferHandle scratch = job.countedScratch(STATISTICS_COUNTER_BYTES +
                                              sizeof(Offset) * TALLY_KINDS * STATISTICS_MAX_GROUPS * 4);
    Kernel tally = kernelForSamples(
        source.type(), {kernel::tally8Bits, kernel::tally16Bits, kernel::tally32Bits, kernel::tally64Bits});
    if (isGrayBytes)
        tally =
            p.tallied < STAT_SQR_SUM && job.hasFastKernels() ? kernel::sumGrayBytes : kernel::tallyGrayBytes;
    else if (CV_MAT_DEPTH(source.type()) == CV_8U)
        tally = kernel::tallyBytes;
    job.launch(tally, {p.groups}, rows.buffer, maskRows.buffer, scratch, target.buffer, p);
    if (!job.device().groupsCanWait())
        job.launch(kernel::finishStatistics, {}, scratch, target.buffer, p);
    call.finish();
}

Scalar scalarOf(InputArray src, InputArray mask, Statistic which) {
    Mat_<double> row;
    computeStatistics(src, row, which, mask, nullptr);
    Scalar result;
    std::copy(row.begin(), row.end(), result.val);
    return result;
}

/// As stock does, this fills a Scalar up with zeros, keeps a row of the right length, and makes any other
/// output a column.
void storeChannels(const Mat_<double>& row, OutputArray output) {
    if (!output.needed())
        return;
    const int length = output.fixedSize() ? static_cast<int>(output.total()) : row.cols;
    GPUFEAT_REQUIRE(length >= row.cols, "an output has room for %d channels; src has %d", length, row.cols);
    Mat_<double> column(length, 1, 0.0);
    std::copy(row.begin(), row.end(), column.begin());
    const Mat shaped = column.reshape(1, output.size() == Size(length, 1) ? 1 : length);
    if (output.isGpuMat())
        uploadGpuMat(shaped, output);
    else
        shaped.copyTo(output);
}

} // namespace
} // namespace impl

void statistics(InputArray src, OutputArray dst, int which, InputArray mask) {
    impl::computeStatistics(src, dst, which, mask, nullptr);
}

void statistics(InputArray src, OutputArray dst, int which, InputArray mask, const Queue& queue) {
    impl::computeStatistics(src, dst, which, mask, &queue);
}

Scalar sum(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_SUM); }

Scalar absSum(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_ABS_SUM); }

Scalar sqrSum(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_SQR_SUM); }

Scalar mean(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_MEAN); }

void meanStdDev(InputArray src, OutputArray mean, OutputArray stddev, InputArray mask) {
    Mat_<double> rows;
    impl::computeStatistics(src, rows, STAT_MEAN | STAT_STDDEV, mask, nullptr);
    impl::storeChannels(rows.row(0), mean);
    impl::storeChannels(rows.row(1), stddev);
}

} // namespace cv::gpufeat
