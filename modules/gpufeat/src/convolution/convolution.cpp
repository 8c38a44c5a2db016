#include "convolution/convolution.hpp"

#include "convolution/kernels.hpp"
#include "image/import.hpp"
#include "kernels/score_maps.h"
#include "runtime/call.hpp"
#include "runtime/require.hpp"
#include "strips/strip_plan.hpp"
#include "templates/score_checks.hpp"
#include "templates/score_maps.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

struct ConvolutionTask {
    BufferHandle image;
    BufferHandle weights;
    BufferHandle result;
    DirectParams params;
};

void checkArguments(const Array& image, const Array& templ, OutputArray result, bool sameSize) {
    checkScorable(image.size(), image.type(), "the image");
    checkScorable(templ.size(), templ.type(), "templ");
    GPUFEAT_REQUIRE(CV_MAT_CN(templ.type()) == 1 || CV_MAT_CN(templ.type()) == CV_MAT_CN(image.type()),
                    "templ has %d channels; it must have one, or the image's %d", CV_MAT_CN(templ.type()),
                    CV_MAT_CN(image.type()));
    GPUFEAT_REQUIRE(sameSize || fitsIn(templ.size(), image.size()),
                    "templ is %dx%d and the image %dx%d; without sameSize it must fit in the image",
                    templ.size().width, templ.size().height, image.size().width, image.size().height);
    GPUFEAT_REQUIRE(result.needed(), "the result is noArray(); it must be a Mat, UMat or GpuMat");
}

Grid directGrid(const DirectParams& p) {
    return {p.tilesAcross * divUp(p.map.height, DIRECT_TILE_HEIGHT), p.image.channels};
}

double directCost(const Device& device, const DirectParams& p) {
    return timeOfSweeps(device.computeUnits(), 1.0 * directGrid(p).x * p.image.channels,
                        0.019 * p.templ.pixels.width * p.templ.pixels.height);
}

StripPlan stripPlanFor(const Device& device, const DirectParams& p, size_t memoryBudget) {
    StripTask task{CV_32F,
                   {p.map.width, p.map.height},
                   {p.templ.pixels.width, p.templ.pixels.height},
                   {p.left, p.top},
                   memoryBudget};
    for (int channel = 0; channel < p.image.channels; ++channel)
        task.addResult(channel, channel % p.templ.pixels.channels);
    return {device, task};
}

void correlateInStrips(Job& job, const ConvolutionTask& task, const StripPlan& plan) {
    const DirectParams& p = task.params;
    const auto roots = job.plan<StripRoots>(CV_32F);
    BufferHandle table = roots->table.handle();
    const Pieces pieces = plan.piecesOf(plan.task().templ);
    BufferHandle weights = job.scratch(plan.templateBytes(pieces));
    BufferHandle image = job.scratch(plan.imageBytes());
    BufferHandle results = job.scratch(plan.resultBytes());

    job.launch(kernel::transformWeightRows, plan.pieceRowsGrid(pieces), task.weights, table, weights, p.templ,
               pieces);
    job.launch(kernel::transformWeightColumns, plan.pieceColumnsGrid(pieces), table, weights, pieces);
    for (int batch = 0; batch < plan.batchCount(); ++batch) {
        const Strips strips = plan.batch(batch);
        job.launch(kernel::transformChannelRows, plan.imageRowsGrid(strips), task.image, table, image,
                   p.image, strips);
        job.launch(kernel::weighColumns, plan.columnsGrid(strips), image, weights, table, results, strips,
                   pieces, plan.task().results);
        job.launch(kernel::restoreChannelRows, StripPlan::resultRowsGrid(strips, p.image.channels), results,
                   table, task.result, p.map, p.image.channels, strips);
    }
}

} // namespace

void runConvolution(InputArray imageArgument, InputArray templArgument, OutputArray result,
                    const ConvolutionOptions& options, const Queue* queue) {
    const Array image(imageArgument, "the image");
    const Array templ(templArgument, "templ");
    checkArguments(image, templ, result, options.sameSize);
    const int channels = CV_MAT_CN(image.type());
    const Size size = options.sameSize ? image.size() : image.size() - templ.size() + Size(1, 1);
    const Size margin = options.sameSize ? templ.size() / 2 : Size();

    Call call(BACKEND_AUTO, queue, {image, templ}, {result});
    Job& job = call.job();
    const DeviceRows pixels = image.bind(job);
    const DeviceRows weights = templ.bind(job);
    const DeviceRows sums = call.output(result, size, CV_32FC(channels));
    const DirectParams params{
        sourceImageOf(pixels, image.size(), image.type()),
        {sourceImageOf(weights, templ.size(), templ.type()), {}, !options.correlates, 0},
        {sums.layout(), size.width, size.height, MEASURE_CCORR, 0, 0},
        margin.width,
        margin.height,
        divUp(size.width, DIRECT_TILE_WIDTH),
        0};
    const ConvolutionTask task{pixels.buffer, weights.buffer, sums.buffer, params};
    const StripPlan plan = stripPlanFor(job.device(), params, options.memoryBudget);
    if (options.path == ConvolutionPath::quickest ? plan.cost() < directCost(job.device(), params)
                                                  : options.path == ConvolutionPath::fft)
        correlateInStrips(job, task, plan);
    else
        job.launch(kernel::convolveDirectly, directGrid(params), task.image, task.weights, task.result,
                   params);
    call.finish();
}

} // namespace impl

void convolve(InputArray image, InputArray templ, OutputArray result, bool ccorr, bool sameSize) {
    impl::runConvolution(image, templ, result, {ccorr, sameSize}, nullptr);
}

void convolve(InputArray image, InputArray templ, OutputArray result, bool ccorr, bool sameSize,
              const Queue& queue) {
    impl::runConvolution(image, templ, result, {ccorr, sameSize}, &queue);
}

} // namespace cv::gpufeat
