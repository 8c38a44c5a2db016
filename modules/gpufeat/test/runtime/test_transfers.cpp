// Uploads, downloads and copies of rows.

#include "test_precomp.hpp"

#include "support/sample_images.hpp"
#include "support/trial.hpp"

#include "runtime/call.hpp"

namespace opencv_test {
namespace {

using namespace cv::gpufeat::impl;

void copyThroughDevice(const Mat& from, OutputArray to) {
    const Array source(from, "from");
    runCall({}, {source}, {to}, [&](Call& call) {
        call.job().copy(call.output(to, from.size(), from.type()), source.bind(call.job()),
                        rowBytesOf(from.size(), from.type()), from.rows);
    });
}

TEST(Transfers, KeepEveryByteWhateverTheBands) {
    // One band, exactly two, more than there are places for, and rows that are longer than a band.
    for (const Size size : {Size(1100, 1000), Size(2048, 2048), Size(4001, 3333), Size(3'200'001, 6)}) {
        const Mat sent = noiseImage(size + Size(3, 1))(Rect({3, 1}, size));
        Mat parent = Mat::zeros(size + Size(2, 2), CV_8U);
        const Mat view = parent(Rect({1, 1}, size));
        copyThroughDevice(sent, view);
        EXPECT_EQ(cv::norm(view, sent, NORM_INF), 0) << size;
        EXPECT_EQ(countNonZero(parent), countNonZero(sent)) << size;
    }
}

TEST(Transfers, KeepTheGapsOfAViewWithAsManyRowsAsItsStep) {
    const Rect column(5, 1, 4, 24);
    const Mat sent = noiseImage({24, 26}, 1);
    const Mat before = noiseImage({24, 26}, 2);
    const Mat expected = before.clone();
    sent(column).copyTo(expected(column));

    const UMat from = copyAs(UMat(), sent);
    const UMat copied = copyAs(UMat(), before);
    const Array source(from(column), "from");
    const UMat view = copied(column);
    runCall({}, {source}, {view}, [&](Call& call) {
        call.job().copy(call.output(view, column.size(), CV_8U), source.bind(call.job()), column.width,
                        column.height);
    });
    EXPECT_EQ(cv::norm(copied, expected, NORM_INF), 0);

    const UMat uploaded = copyAs(UMat(), before);
    copyToOutput(sent(column), uploaded(column));
    EXPECT_EQ(cv::norm(uploaded, expected, NORM_INF), 0);
}

} // namespace
} // namespace opencv_test
