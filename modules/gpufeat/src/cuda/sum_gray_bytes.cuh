#pragma once

// The plain sum of a grey image. One atomic addition carries both a group's sum and its arrival, so the last
// group has the total with no fence and no second reading.

#include "kernels/gather_wholes.cl"
#include "kernels/merge_tallies.cl"

namespace cv::gpufeat::impl {

KERNEL(sumGrayBytes, STATISTICS_THREADS)(const uchar* source, const uchar* /*mask*/, uchar* scratch,
                                         uchar* target, StatisticsParams p) {
    constexpr int teams = STATISTICS_THREADS / 32;
    constexpr unsigned long long oneArrival = 1ULL << 48;
    SHARED uint teamSums[teams];
    SHARED Sum cells[TALLY_CELLS];
    p.tallied = 0; // compiles the extremes out
    const uint sum = teamSum(wholesOfQuads(source, p).sum, nullptr);
    if (threadIndex() % 32 == 0)
        teamSums[threadIndex() / 32] = sum;
    syncGroup();
    if (threadIndex() != 0)
        return;
    unsigned long long total = oneArrival;
    UNROLL
    for (const uint part : teamSums)
        total += part;
    auto* counter = reinterpret_cast<unsigned long long*>(scratch);
    total += atomicAdd(counter, total);
    if (total / oneArrival != static_cast<uint>(p.groups))
        return;
    *counter = 0;
    cells[TALLY_COUNT * STATISTICS_THREADS] = Sum{1} * p.source.samples * p.source.height;
    cells[TALLY_SUM * STATISTICS_THREADS] = cells[TALLY_ABS_SUM * STATISTICS_THREADS] = total % oneArrival;
    UNROLL
    for (const int want : {WANT_COUNT, WANT_SUM, WANT_ABS_SUM, WANT_MEAN})
        writeStatistics(cells, target, p, false, want, 0);
}

} // namespace cv::gpufeat::impl
