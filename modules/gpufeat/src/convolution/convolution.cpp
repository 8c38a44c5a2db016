#include "convolution/convolution.hpp"

#include "convolution/kernels.hpp"
#include "image/import.hpp"
#include "kernels/convolution.h"
#include "runtime/call.hpp"
#include "runtime/require.hpp"
#include "strips/strip_plan.hpp"
#include "templates/score_checks.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

struct CorrelationTask {
    BufferHandle image;
    BufferHandle weights;
    BufferHandle result;
    Correlation params;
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

int directGroups(const Correlation& c) {
    return divUp(c.resultWidth, DIRECT_TILE_WIDTH) * divUp(c.resultHeight, DIRECT_TILE_HEIGHT) *
           c.image.channels;
}

/// Microseconds, fitted to an H100.
double directCost(const Device& device, const Correlation& c) {
    const double groupsInTurn = std::max(1.0 * directGroups(c) / device.computeUnits(), 2.0);
    return 10 + groupsInTurn * (1.5 + 0.017 * c.weights.width * (c.weights.height + 2));
}

StripPlan stripPlanFor(const Device& device, const Correlation& c, size_t memoryBudget) {
    StripTask task{CV_32F,
                   {c.resultWidth, c.resultHeight},
                   {c.weights.width, c.weights.height},
                   {c.marginX, c.marginY},
                   memoryBudget};
    for (int channel = 0; channel < c.image.channels; ++channel)
        task.addResult(channel, channel % c.weights.channels);
    return {device, task};
}

void correlateInStrips(Job& job, const CorrelationTask& task, const StripPlan& plan) {
    const Correlation& c = task.params;
    const auto roots = job.plan<StripRoots>(CV_32F);
    BufferHandle table = roots->table.handle();
    const Pieces pieces = plan.piecesOf(plan.task().templ);
    BufferHandle weights = job.scratch(plan.templateBytes(pieces));
    BufferHandle image = job.scratch(plan.imageBytes());
    BufferHandle results = job.scratch(plan.resultBytes());

    job.launch(kernel::transformWeightRows, plan.pieceRowsGrid(pieces), task.weights, table, weights, c,
               pieces);
    job.launch(kernel::transformWeightColumns, plan.pieceColumnsGrid(pieces), table, weights, pieces);
    for (int batch = 0; batch < plan.batchCount(); ++batch) {
        const Strips strips = plan.batch(batch);
        job.launch(kernel::transformChannelRows, plan.imageRowsGrid(strips), task.image, table, image,
                   c.image, strips);
        job.launch(kernel::weighColumns, plan.columnsGrid(strips), image, weights, table, results, strips,
                   pieces, plan.task().results);
        job.launch(kernel::restoreChannelRows, StripPlan::resultRowsGrid(strips, c.image.channels), results,
                   table, task.result, c, strips);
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
    const CorrelationTask task{pixels.buffer,
                               weights.buffer,
                               sums.buffer,
                               {sourceImageOf(pixels, image.size(), image.type()),
                                sourceImageOf(weights, templ.size(), templ.type()), !options.correlates,
                                margin.width, margin.height, sums.layout(), size.width, size.height}};
    const StripPlan plan = stripPlanFor(job.device(), task.params, options.memoryBudget);
    if (options.path == ConvolutionPath::quickest ? plan.cost() < directCost(job.device(), task.params)
                                                  : options.path == ConvolutionPath::fft)
        correlateInStrips(job, task, plan);
    else
        job.launch(kernel::correlateDirectly, {directGroups(task.params)}, task.image, task.weights,
                   task.result, task.params);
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
