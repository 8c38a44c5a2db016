#include "convolution/convolution.hpp"

#include "convolution/kernels.hpp"
#include "runtime/call.hpp"
#include "runtime/require.hpp"
#include "strips/strip_plan.hpp"
#include "templates/score_checks.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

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

void convolveInStrips(const Scoring& scoring, const ScoreTask& task, const DirectParams& p,
                      const StripPlan& plan, Grid tiles) {
    Job& job = scoring.job;
    const auto roots = job.plan<StripRoots>(CV_32F);
    BufferHandle table = roots->table.handle();
    const Pieces pieces = plan.piecesOf(plan.task().templ);
    BufferHandle weights = job.scratch(plan.templateBytes(pieces));
    BufferHandle image = job.scratch(plan.imageBytes());
    BufferHandle results = job.scratch(plan.resultBytes());
    BufferHandle needsRepair = job.scratch(sizeof(uint));
    // A longer plain sum could pass the tolerance.
    const Kernel weigh =
        pieces.across * pieces.down <= 8 ? kernel::weighColumns : kernel::weighColumnsCarefully;

    job.launch(kernel::transformWeightRows, plan.pieceRowsGrid(pieces), task.templ.rows.buffer, table,
               weights, p.templ, pieces);
    job.launch(kernel::transformWeightColumns, plan.pieceColumnsGrid(pieces), table, weights, needsRepair,
               pieces);
    for (int batch = 0; batch < plan.batchCount(); ++batch) {
        const Strips strips = plan.batch(batch);
        job.launch(kernel::transformChannelRows, plan.imageRowsGrid(strips), scoring.image.rows.buffer, table,
                   image, p.image, strips);
        job.launch(weigh, plan.columnsGrid(strips), image, weights, table, results, strips, pieces,
                   plan.task().results);
        job.launch(kernel::restoreChannelRows, StripPlan::resultRowsGrid(strips, p.image.channels), results,
                   table, task.scores.buffer, needsRepair, p.map, p.image.channels, strips);
    }
    if (p.image.sampleType == SAMPLE_32F)
        job.launch(kernel::repairConvolution, tiles, scoring.image.rows.buffer, task.templ.rows.buffer,
                   task.scores.buffer, needsRepair, p);
}

} // namespace

void runConvolution(InputArray imageArgument, InputArray templArgument, OutputArray result,
                    const ConvolutionOptions& options, const Queue* queue) {
    const Array image(imageArgument, "the image");
    const Array templ(templArgument, "templ");
    checkArguments(image, templ, result, options.sameSize);
    const int channels = CV_MAT_CN(image.type());

    // It is TM_CCORR with the channels kept apart.
    Call call(BACKEND_AUTO, queue, {image, templ}, {result});
    Job& job = call.job();
    const Scoring scoring{job,
                          {TM_CCORR, options.sameSize},
                          bound(job, image),
                          job.device().computeUnits(),
                          options.memoryBudget};
    const Size size = scoreMapSize(scoring.settings, image.size(), templ.size());
    const ScoreTask task{bound(job, templ), {}, call.output(result, size, CV_32FC(channels))};
    DirectParams params = scoring.directParamsOf(task, DIRECT_TILE_WIDTH);
    params.templ.isTurned = !options.correlates;

    const StripPlan plan = stripPlanFor(job.device(), params, options.memoryBudget);
    const Grid grid{params.tilesAcross * divUp(size.height, DIRECT_TILE_HEIGHT), channels};
    const double directCost = scoring.timeOfSweeps(1.0 * grid.x * grid.y, templ.size(), 1, 0.008);
    if (options.path == ConvolutionPath::quickest ? plan.cost() < directCost && !plan.isWasteful()
                                                  : options.path == ConvolutionPath::fft)
        convolveInStrips(scoring, task, params, plan, grid);
    else
        job.launch(kernel::convolveDirectly, grid, scoring.image.rows.buffer, task.templ.rows.buffer,
                   task.scores.buffer, params);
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
