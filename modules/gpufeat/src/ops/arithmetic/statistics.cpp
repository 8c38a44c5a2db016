#include <opencv2/gpufeat/arithmetic.hpp>

#include "ops/arithmetic/kernels.hpp"
#include "ops/arithmetic/samples.hpp"
#include "primitives/image/input_range.hpp"
#include "runtime/call.hpp"

#include <bitset>

namespace cv::gpufeat {
namespace impl {
namespace {

static_assert(STAT_MEAN == 1 << WANT_MEAN && STAT_MIN == 1 << WANT_MIN && STAT_ALL + 1 == 1 << WANT_KINDS);

int talliesFor(int which, bool isUnsigned) {
    const int ofWants[WANT_KINDS] = {1 << TALLY_COUNT,
                                     1 << TALLY_SUM,
                                     1 << (isUnsigned ? TALLY_SUM : TALLY_ABS_SUM),
                                     1 << TALLY_SQR_SUM,
                                     1 << TALLY_COUNT | 1 << TALLY_SUM,
                                     1 << TALLY_COUNT | 1 << TALLY_SUM | 1 << TALLY_SQR_SUM,
                                     1 << TALLY_MIN,
                                     1 << TALLY_MAX,
                                     1 << (isUnsigned ? TALLY_MIN : TALLY_ABS_MIN),
                                     1 << TALLY_MIN | 1 << TALLY_MAX};
    int tallies = 0;
    for (int want = 0; want < WANT_KINDS; ++want)
        tallies |= (which >> want & 1) * ofWants[want];
    return tallies;
}

/// Chooses the fewest groups that finish in as few turns as the largest grid would.
void shareOut(StatisticsParams& p, int sampleBytes) {
    const Samples& image = p.source;
    const bool startsInWord = sampleBytes < 4 && (image.rows.offset | image.rows.step) % 4 != 0;
    const int words = divUp(image.samples * sampleBytes + (startsInWord ? 3 : 0), std::max(sampleBytes, 4));
    p.columns = roundUp(words, image.channels);
    const int rowsAtOnce = ROWS_AT_ONCE(sampleBytes, p.mask.step > 0);
    const size_t tasks = size_t{1} * p.columns * divUp(image.height, ROW_PHASES * rowsAtOnce);
    const int turns = std::max(static_cast<int>(divUp(tasks, STATISTICS_THREADS)), 1);
    p.groups = ROW_PHASES * divUp(turns, divUp(turns, STATISTICS_MAX_GROUPS / ROW_PHASES));
}

void computeStatistics(InputArray src, OutputArray dst, int which, InputArray maskArray) {
    const Array source(src, "src");
    const Array mask(maskArray, "mask");
    checkSamples(source, "src");
    requireInRange("which", which, 1, STAT_ALL);
    checkMask(mask, source.size(), "mask");

    runCall({}, {source, mask}, {dst}, [&](Call& call) {
        Job& job = call.job();
        const DeviceRows rows = source.bind(job);
        const DeviceRows maskRows = mask.bind(job);
        StatisticsParams p{};
        p.source = samplesOf(source, rows);
        if (source.empty())
            p.source = {{}, 1, 0, p.source.channels, p.source.number};
        const DeviceRows target = call.summary(
            dst, {p.source.channels, static_cast<int>(std::bitset<WANT_KINDS>(which).count())}, CV_64FC1);
        if (!target.buffer)
            return;
        p.mask = maskRows.layout();
        p.target = target.layout();
        p.wanted = which;
        p.tallied = talliesFor(which, p.source.number == NUMBER_UNSIGNED);
        p.sumsDoubles = CV_ELEM_SIZE1(source.type()) > 2;
        shareOut(p, CV_ELEM_SIZE1(source.type()));

        constexpr std::array ofDepths{kernel::tally8U,  kernel::tally8S,  kernel::tally16U, kernel::tally16S,
                                      kernel::tally32S, kernel::tally32F, kernel::tally64F};
        const auto ofGroups = job.zeroedScratch<Sum>(TALLY_KINDS * STATISTICS_MAX_GROUPS * 4);
        job.launch(ofDepths[CV_MAT_DEPTH(source.type())], {p.groups}, rows.buffer, maskRows.buffer, ofGroups,
                   target.buffer, p);
        // On CUDA the last group finishes. OpenCL 1.2 cannot show one group another's writes.
        if (job.device().backend() != BACKEND_CUDA)
            job.launch(kernel::finishStatistics, {p.source.channels}, ofGroups, target.buffer, p);
    });
}

Scalar scalarOf(InputArray src, InputArray mask, Statistic which) {
    Mat_<double> row;
    computeStatistics(src, row, which, mask);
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
    copyToOutput(column.reshape(1, output.size() == Size(length, 1) ? 1 : length), output);
}

} // namespace
} // namespace impl

void statistics(InputArray src, OutputArray dst, int which, InputArray mask) {
    impl::computeStatistics(src, dst, which, mask);
}

void statistics(InputArray src, OutputArray dst, int which, InputArray mask, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::statistics(src, dst, which, mask);
}

Scalar sum(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_SUM); }

Scalar absSum(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_ABS_SUM); }

Scalar sqrSum(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_SQR_SUM); }

Scalar mean(InputArray src, InputArray mask) { return impl::scalarOf(src, mask, STAT_MEAN); }

void meanStdDev(InputArray src, OutputArray mean, OutputArray stddev, InputArray mask) {
    // cv::cuda has meanStdDev(src, dst, mask).
    GPUFEAT_REQUIRE(stddev.empty() || stddev.type() != CV_8UC1 || stddev.size() != src.size(),
                    "stddev is CV_8UC1 and of the size of src, so it seems to be a mask; the arguments are "
                    "meanStdDev(src, mean, stddev, mask)");
    Mat_<double> rows;
    impl::computeStatistics(src, rows, STAT_MEAN | STAT_STDDEV, mask);
    impl::storeChannels(rows.row(0), mean);
    impl::storeChannels(rows.row(1), stddev);
}

} // namespace cv::gpufeat
