#include "ops/convolution/convolution.hpp"

#include "ops/convolution/kernels.hpp"
#include "ops/convolution/tuning.hpp"
#include "primitives/correlation/strip_plan.hpp"
#include "primitives/correlation/windows.hpp"
#include "runtime/call.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

void checkArguments(const Array& image, const Array& templ, OutputArray result, bool sameSize) {
    checkCorrelatable(image.size(), image.type(), "the image");
    checkCorrelatable(templ.size(), templ.type(), "templ");
    GPUFEAT_REQUIRE(CV_MAT_CN(templ.type()) == 1 || CV_MAT_CN(templ.type()) == CV_MAT_CN(image.type()),
                    "templ has %d channels; it must have one, or the image's %d", CV_MAT_CN(templ.type()),
                    CV_MAT_CN(image.type()));
    GPUFEAT_REQUIRE(sameSize || fitsIn(templ.size(), image.size()),
                    "templ is %dx%d and the image %dx%d; without sameSize it must fit in the image",
                    templ.size().width, templ.size().height, image.size().width, image.size().height);
    GPUFEAT_REQUIRE(result.needed(), "the result is noArray(); it must be a Mat, UMat or GpuMat");
}

StripPlan stripPlanFor(const Device& device, const WindowParams& p, size_t memoryBudget) {
    StripTask task{StripPrecision::floats,
                   {p.map.width, p.map.height},
                   {p.templ.pixels.width, p.templ.pixels.height},
                   {p.left, p.top},
                   memoryBudget};
    for (int channel = 0; channel < p.image.channels; ++channel)
        task.addResult(channel, channel % p.templ.pixels.channels);
    return {device, task};
}

/// Where the kernels read and write.
struct Operands {
    DeviceBytes image;
    DeviceBytes weights;
    DeviceBytes result;
};

/// Launches a kernel of convolve_directly.cl.
template <class SweepKernel, class... Buffers>
void launchSweeps(Job& job, const SweepKernel& sweep, const Operands& operands, const WindowParams& p,
                  Buffers... others) {
    constexpr int operationsOfWeight = 2;
    forEachSliceOfTiles(job.device(), p, operationsOfWeight * p.image.channels,
                        [&](int tiles, const WindowParams& slice) {
                            job.launch(sweep, {tiles, p.image.channels}, operands.image, operands.weights,
                                       operands.result, others..., slice);
                        });
}

void convolveInStrips(Job& job, const Operands& operands, const WindowParams& p, const StripPlan& plan) {
    const StripBuffers<Vec2f> buffers(job, plan);
    const auto [table, image, results, needsRepair] = buffers;
    const Pieces pieces = plan.piecesOf(plan.task().templ);
    const auto weights = job.scratch(plan.templateBytes(pieces)).as<Vec2f>();
    // A longer plain sum could pass the tolerance.
    const auto& weigh =
        pieces.across * pieces.down <= 8 ? kernel::weighColumns : kernel::weighColumnsCarefully;

    job.launch(kernel::transformWeightRows, plan.pieceRowsGrid(pieces), operands.weights, table, weights,
               p.templ, pieces);
    job.launch(kernel::transformWeightColumns, plan.pieceColumnsGrid(pieces), table, weights, needsRepair,
               pieces);
    for (int batch = 0; batch < plan.batchCount(); ++batch) {
        const Strips strips = plan.batch(batch);
        job.launch(kernel::transformChannelRows, plan.imageRowsGrid(strips), operands.image, table, image,
                   p.image, strips);
        plan.correlateColumns(job, weigh, buffers, weights, strips, pieces);
        job.launch(kernel::restoreChannelRows, StripPlan::resultRowsGrid(strips, p.image.channels), results,
                   table, operands.result, needsRepair, p.map, p.image.channels, strips);
    }
    if (p.image.sampleType == SAMPLE_32F)
        launchSweeps(job, kernel::repairConvolution, operands, p, needsRepair);
}

} // namespace

void runConvolution(InputArray imageArgument, InputArray templArgument, OutputArray result,
                    const ConvolutionOptions& options) {
    const Array image(imageArgument, "the image");
    const Array templ(templArgument, "templ");
    checkArguments(image, templ, result, options.sameSize);
    const int channels = CV_MAT_CN(image.type());

    runCall({}, {image, templ}, {result}, [&](Call& call) {
        Job& job = call.job();
        const DeviceImage pixels = bound(job, image);
        const DeviceImage weights = bound(job, templ);
        const Size size = mapSizeOf(image.size(), templ.size(), options.sameSize);
        const DeviceRows rows = call.output(result, size, CV_32FC(channels));
        const Operands operands{pixels.rows.buffer, weights.rows.buffer, rows.buffer};
        WindowParams params = windowParamsOf(pixels, sourceTemplateOf(weights, {}), rows, options.sameSize);
        params.templ.isTurned = !options.correlates;

        const StripPlan plan = stripPlanFor(job.device(), params, options.memoryBudget);
        const double directCost =
            timeOfSweeps(1.0 * sweptTilesOf(size) * channels / job.device().computeUnits(), templ.size(), 1,
                         tuning::weightSampleTime);
        if (options.path == ConvolutionPath::quickest ? plan.cost() < directCost && !plan.isWasteful()
                                                      : options.path == ConvolutionPath::fft)
            convolveInStrips(job, operands, params, plan);
        else
            launchSweeps(job, kernel::convolveDirectly, operands, params);
    });
}

} // namespace impl

void convolve(InputArray image, InputArray templ, OutputArray result, bool ccorr, bool sameSize) {
    impl::runConvolution(image, templ, result, {ccorr, sameSize});
}

void convolve(InputArray image, InputArray templ, OutputArray result, bool ccorr, bool sameSize,
              const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::convolve(image, templ, result, ccorr, sameSize);
}

} // namespace cv::gpufeat
