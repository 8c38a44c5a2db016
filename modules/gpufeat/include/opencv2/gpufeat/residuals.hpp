#ifndef OPENCV_GPUFEAT_RESIDUALS_HPP
#define OPENCV_GPUFEAT_RESIDUALS_HPP

#include "opencv2/gpufeat/device.hpp"
#include "opencv2/gpufeat/opencv_versions.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief How far the residuals between two spectra are from the Gaussian noise that a model expects.

An element's shell is its frequency radius, rounded. In the range of shells, the real and the imaginary part
of `reference - observed` are each divided by the shell's standard deviation, and each such value v is counted
in bin round(5·(v + 10)), clamped to 0 to 100.

@param observed A half spectrum in FFTW's real-to-complex layout, as `CV_32FC2` or `CV_64FC2`. Or a real
image as `CV_32FC1` or `CV_64FC1`, whose unscaled spectrum is then made as by dft(). A volume has three
dimensions, or its slices stacked as rows.
@param reference One of the same shape and type.
@param variances The noise variance of each shell from 0 on, as floats or doubles. They are read on the host.
@param p The histogram, scaled to sum to 1, as a row of 101 `CV_64F`.
@param q The unit Gaussian at the bins' centres, in the same form.
@param firstShell The first shell that counts.
@param lastShell The last one, or -1 for the spectrum's width less one.
@param depth The number of slices, if they are stacked as rows.
@return The sum of p·ln(p/q) over the bins with p > 0, divided by 101.
*/
CV_EXPORTS_W double residualDivergence(InputArray observed, InputArray reference, InputArray variances,
                                       OutputArray p = noArray(), OutputArray q = noArray(),
                                       int firstShell = 0, int lastShell = -1, int depth = 1);

/** @brief The histograms of residualDivergence() for a batch, which divergenceOfCounts() takes further.

@param observed One array or a list, all of one shape and type.
@param reference As many.
@param variances For all of them.
@param counts A row of 102 `CV_32S` for each spectrum: the bins, then how many values were not finite.
@param firstShell See residualDivergence().
@param lastShell See residualDivergence().
@param depth The number of slices in each spectrum, if they are stacked as rows.
@param stacked The number of spectra in each array, one after the other. This is faster than a list.
*/
CV_EXPORTS_W void countResiduals(CV_ND InputArrayOfArrays observed, CV_ND InputArrayOfArrays reference,
                                 InputArray variances, OutputArray counts, int firstShell = 0,
                                 int lastShell = -1, int depth = 1, int stacked = 1);
//! Only enqueues.
CV_EXPORTS_W void countResiduals(CV_ND InputArrayOfArrays observed, CV_ND InputArrayOfArrays reference,
                                 InputArray variances, OutputArray counts, int firstShell, int lastShell,
                                 int depth, int stacked, const Queue& queue);

/** @brief Fetches the counts of countResiduals(), and throws if a value was not finite.

@param counts Its output. Wait for its queue first.
@param divergences A row of one `CV_64F` for each spectrum.
@param p A row for each spectrum; see residualDivergence().
@param q One row.
*/
CV_EXPORTS_W void divergenceOfCounts(InputArray counts, OutputArray divergences, OutputArray p = noArray(),
                                     OutputArray q = noArray());

//! @}

} // namespace gpufeat
} // namespace cv

#endif
