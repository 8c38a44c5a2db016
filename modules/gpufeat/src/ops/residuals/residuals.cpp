#include <opencv2/gpufeat/residuals.hpp>

#include "ops/residuals/kernels.hpp"
#include "ops/residuals/spectra.hpp"
#include "ops/residuals/tuning.hpp"
#include "primitives/fourier/fourier.hpp"
#include "runtime/call.hpp"
#include "runtime/require.hpp"

#include <cstring>
#include <numeric>

namespace cv::gpufeat {
namespace impl {
namespace {

struct Shells {
    int first;
    int last;
};

Shells checkedShells(Shells given, const HalfSpectra& spectra) {
    requireInRange("firstShell", given.first, 0, INT_MAX);
    requireInRange("lastShell", given.last, -1, INT_MAX);
    const Shells shells{given.first, given.last < 0 ? spectra.width - 1 : given.last};
    GPUFEAT_REQUIRE(shells.first <= shells.last, "the range of shells, %d to %d, is reversed", shells.first,
                    shells.last);
    GPUFEAT_REQUIRE(shells.first <= spectra.largestShell(),
                    "the range of shells, %d to %d, is empty; the spectrum's largest is %d", shells.first,
                    shells.last, spectra.largestShell());
    return shells;
}

/// Those of shells 0 to the last, with 0 for each before the first.
std::vector<double> checkedVariances(InputArray argument, Shells shells) {
    const Array given(argument, "variances");
    const Size size = given.size();
    GPUFEAT_REQUIRE(given.empty() || ((given.type() == CV_32F || given.type() == CV_64F) &&
                                      std::min(size.width, size.height) == 1),
                    "variances is %dx%d %s; it must be one row or column of CV_32F or CV_64F", size.width,
                    size.height, typeToString(given.type()).c_str());
    GPUFEAT_REQUIRE(size.area() > shells.last, "there are too few variances: %d, for shells 0 to %d",
                    size.area(), shells.last);
    std::vector<double> variances;
    given.toHost().convertTo(variances, CV_64F);
    variances.resize(shells.last + 1);
    std::fill_n(variances.begin(), shells.first, 0);
    for (int shell = shells.first; shell <= shells.last; ++shell)
        GPUFEAT_REQUIRE(variances[shell] > 0 && std::isfinite(variances[shell]),
                        "the variance of shell %d is %g; it must be positive and finite", shell,
                        variances[shell]);
    return variances;
}

/// One noise model serves many spectra, and sending it takes longer than counting a small one.
struct NoisePlan {
    using Key = std::vector<double>;

    NoisePlan(Device& device, Key variances) : key(std::move(variances)) {
        std::vector<ShellNoise> noises(key.size() + 1);
        for (size_t shell = 0; shell < key.size(); ++shell) {
            const double deviation = std::sqrt(key[shell]);
            std::memcpy(&noises[shell].deviation, &deviation, sizeof(deviation));
            if (deviation > 0)
                noises[shell].binsPerUnit =
                    deviation > 1e-25 && deviation < 1e25 ? static_cast<float>(5 / deviation) : NAN;
        }
        table = device.allocateFilled(noises);
    }

    Key key;
    DeviceTable<ShellNoise> table;
};

int groupsForEach(const HalfSpectra& spectra, int stacked, const Device& device) {
    const int rows = spectra.height * spectra.depth;
    const int least = divUp(spectra.width * std::min(rows, tuning::leastRowsAtOnce), RESIDUAL_THREADS);
    const int useful = divUp(spectra.width * divUp(rows, RESIDUAL_TURNS), RESIDUAL_THREADS);
    return std::max(least, std::min(useful, tuning::residualGroupsPerUnit * device.computeUnits() / stacked));
}

/// Counts the residuals of `stacked` spectra, which have that place among all of the call's.
using CountStack =
    std::function<void(DeviceRows observed, DeviceRows reference, int firstSpectrum, int stacked)>;

/// The transform is linear, so one of the difference is enough. It also loses less to rounding than two.
void countRealImages(Job& job, const HalfSpectra& observed, const HalfSpectra& reference,
                     const CountStack& countStack) {
    // A stack of images is one batch, and volumes take turns.
    const bool isVolume = observed.depth > 1;
    const int atOnce = isVolume ? 1 : observed.stacked;
    const int slices = observed.depth * atOnce;
    const Size size(observed.arrays.front().size().width, observed.height * slices);
    Fourier fourier(job, observed.type(), {size.width, observed.height, slices}, isVolume ? 3 : 2);
    const DeviceRows zeros{job.zeroedScratch<uchar>(observed.width * sizeof(Vec2d)), 0, 0};
    for (size_t i = 0; i < observed.arrays.size(); ++i) {
        DeviceRows seen = observed.arrays[i].bind(job);
        DeviceRows expected = reference.arrays[i].bind(job);
        for (int first = 0; first < observed.stacked; first += atOnce) {
            Field residuals = fourier.inputFor(FftKind::realToHalf);
            subtractFields(job, residuals, Field::of(expected, size, observed.type(), slices),
                           Field::of(seen, size, observed.type(), slices));
            residuals = fourier.transform(FftKind::realToHalf, std::move(residuals));
            const Field layout = Field::laidOut(residuals.extents, residuals.type);
            residuals = fourier.arranged(residuals, layout);
            countStack(zeros, {residuals.buffer, 0, layout.steps[1]},
                       static_cast<int>(i) * observed.stacked + first, atOnce);
            seen.offset += seen.step * size.height;
            expected.offset += expected.step * size.height;
        }
    }
}

void count(InputArrayOfArrays observedArgument, InputArrayOfArrays referenceArgument, InputArray variances,
           OutputArray counts, Shells givenShells, int depth, int stacked) {
    const HalfSpectra observed(observedArgument, "observed", depth, stacked);
    const HalfSpectra reference(referenceArgument, "reference", depth, stacked);
    GPUFEAT_REQUIRE(observed.pairsWith(reference),
                    "observed is %s and reference is %s; they must have the same number, shape and type",
                    observed.describe().c_str(), reference.describe().c_str());
    GPUFEAT_REQUIRE(counts.needed(), "counts is noArray(); it must be a matrix");
    const Shells shells = checkedShells(givenShells, observed);
    const std::vector<double> model = checkedVariances(variances, shells);

    std::vector<Array> inputs = observed.arrays;
    std::copy(reference.arrays.begin(), reference.arrays.end(), std::back_inserter(inputs));
    runCall({}, inputs, {counts}, [&](Call& call) {
        Job& job = call.job();
        const auto noise = job.plan<NoisePlan>(model);
        const int spectra = static_cast<int>(observed.arrays.size()) * stacked;
        const DeviceRows target = call.summary(counts, {RESIDUAL_COUNTS, spectra}, CV_32S);
        const auto totals = job.zeroedScratch<uint>(size_t{1} * RESIDUAL_COUNTS * spectra);

        const auto countStack = [&](DeviceRows seen, DeviceRows expected, int firstSpectrum, int count) {
            const int groupsEach = groupsForEach(observed, count, job.device());
            const ResidualParams params{seen.layout(),   expected.layout(), firstSpectrum,   observed.width,
                                        observed.height, observed.depth,    shells.last + 1, groupsEach};
            job.launch(CV_MAT_DEPTH(observed.type()) == CV_32F ? kernel::countFloatResiduals
                                                               : kernel::countDoubleResiduals,
                       {groupsEach * count}, seen.buffer, expected.buffer, noise->table, totals, params);
        };
        if (observed.isReal())
            countRealImages(job, observed, reference, countStack);
        else
            for (size_t i = 0; i < observed.arrays.size(); ++i)
                countStack(observed.arrays[i].bind(job), reference.arrays[i].bind(job),
                           static_cast<int>(i) * stacked, stacked);
        job.launch(kernel::moveResidualCounts, {spectra}, totals, target.buffer, target.layout());
    });
}

Mat gaussianAtBinCentres() {
    Mat density(1, RESIDUAL_BINS, CV_64F);
    for (int bin = 0; bin < RESIDUAL_BINS; ++bin)
        density.at<double>(bin) = std::exp(-0.5 * std::pow((bin - 50) / 5.0, 2));
    return density / sum(density)[0];
}

} // namespace
} // namespace impl

void countResiduals(InputArrayOfArrays observed, InputArrayOfArrays reference, InputArray variances,
                    OutputArray counts, int firstShell, int lastShell, int depth, int stacked) {
    impl::count(observed, reference, variances, counts, {firstShell, lastShell}, depth, stacked);
}

void countResiduals(InputArrayOfArrays observed, InputArrayOfArrays reference, InputArray variances,
                    OutputArray counts, int firstShell, int lastShell, int depth, int stacked,
                    const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::countResiduals(observed, reference, variances, counts, firstShell, lastShell, depth, stacked);
}

void divergenceOfCounts(InputArray counts, OutputArray divergences, OutputArray p, OutputArray q) {
    using namespace impl;
    const Mat rows = Array(counts, "counts").toHost().clone();
    GPUFEAT_REQUIRE(rows.cols == RESIDUAL_COUNTS && rows.type() == CV_32S,
                    "counts is %dx%d %s; it must be rows of 102 CV_32S, as countResiduals makes", rows.cols,
                    rows.rows, typeToString(rows.type()).c_str());
    static const Mat gaussian = gaussianAtBinCentres();
    Mat shares(rows.rows, RESIDUAL_BINS, CV_64F);
    Mat results(rows.rows, 1, CV_64F);
    for (int spectrum = 0; spectrum < rows.rows; ++spectrum) {
        const int* bins = rows.ptr<int>(spectrum);
        GPUFEAT_REQUIRE(bins[RESIDUAL_BINS] == 0,
                        "observed or reference is not finite in %d places of spectrum %d",
                        bins[RESIDUAL_BINS], spectrum);
        const double total = std::accumulate(bins, bins + RESIDUAL_BINS, 0.0);
        GPUFEAT_REQUIRE(total > 0, "the histogram of spectrum %d is empty", spectrum);
        double divergence = 0;
        for (int bin = 0; bin < RESIDUAL_BINS; ++bin) {
            const double share = shares.at<double>(spectrum, bin) = bins[bin] / total;
            if (share > 0)
                divergence += share * std::log(share / gaussian.at<double>(bin));
        }
        results.at<double>(spectrum) = divergence / RESIDUAL_BINS;
    }
    copyToOutput(results, divergences);
    copyToOutput(shares, p);
    copyToOutput(gaussian, q);
}

double residualDivergence(InputArray observed, InputArray reference, InputArray variances, OutputArray p,
                          OutputArray q, int firstShell, int lastShell, int depth) {
    Mat counts;
    countResiduals(observed, reference, variances, counts, firstShell, lastShell, depth);
    GPUFEAT_REQUIRE(
        counts.rows == 1,
        "observed is a list of %d spectra; for a batch, call countResiduals and divergenceOfCounts",
        counts.rows);
    Mat divergence;
    divergenceOfCounts(counts, divergence, p, q);
    return divergence.at<double>(0);
}

} // namespace cv::gpufeat
