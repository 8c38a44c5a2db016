#include "convolution/convolution.hpp"

#include "convolution/kernels.hpp"
#include "image/import.hpp"
#include "kernels/convolution.h"
#include "runtime/call.hpp"
#include "runtime/fft.hpp"
#include "runtime/require.hpp"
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

/// Compares microseconds on an H100.
bool isFftQuicker(Backend backend, const Correlation& c, const Tiling& tiling) {
    constexpr int groupsToFillIt = 264;
    const double products = 1.0 * std::max(directGroups(c), groupsToFillIt) * DIRECT_TILE_WIDTH *
                            DIRECT_TILE_HEIGHT * c.weights.width * (c.weights.height + 2);
    const double libraryCost = backend == BACKEND_CUDA ? 1 : 3;
    return libraryCost * (20 + tiling.work * 16e-6) < products * 0.063e-6;
}

void correlateByFft(Job& job, const CorrelationTask& task, const Tiling& tiling) {
    const Correlation& c = task.params;
    const Size plane = tiling.plane;
    const FftShape ofTiles{plane, tiling.tilesInBatch * c.image.channels};
    const FftShape withWeights{plane, ofTiles.planes + c.weights.channels};
    BufferHandle planes = job.scratch(withWeights.planesBytes());
    BufferHandle spectra = job.scratch(withWeights.spectraBytes());
    const Size blocks(plane.width / FFT_BLOCK_WIDTH, plane.height / FFT_BLOCK_HEIGHT);
    const int elements = ofTiles.spectrumSize().area();

    Fft fft(job);
    const auto run = [&](const TileBatch& batch) {
        job.launch(kernel::cutTiles, {blocks.width, blocks.height, batch.tiles + 1}, task.image, task.weights,
                   c, batch, planes);
        fft.forward(withWeights, planes, spectra);
        job.launch(kernel::weighSpectra,
                   {divUp(elements, FFT_BLOCK_WIDTH * FFT_BLOCK_HEIGHT), ofTiles.planes}, spectra, elements,
                   ofTiles.planes, c.weights.channels, 1 / static_cast<float>(plane.area()));
        fft.inverse(ofTiles, spectra, planes);
        job.launch(kernel::pasteTiles, {blocks.width, blocks.height, batch.tiles}, planes, c, batch,
                   task.result);
    };
    // The last batch may have tiles below the result, so that one plan serves all.
    for (int y = 0; y < c.weights.height; y += tiling.piece.height)
        for (int x = 0; x < c.weights.width; x += tiling.piece.width)
            for (int first = 0; first < tiling.tiles.area(); first += tiling.tilesInBatch)
                run({plane.width, plane.height, x, y, tiling.piece.width, tiling.piece.height,
                     tiling.tiles.width, tiling.tilesInBatch, first});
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
    const Tiling tiling(size, templ.size(), channels, options.limits);
    const bool wantsFft = options.path == ConvolutionPath::quickest
                              ? isFftQuicker(job.device().backend(), task.params, tiling)
                              : options.path == ConvolutionPath::fft;
    if (wantsFft && job.device().hasFft())
        correlateByFft(job, task, tiling);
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
