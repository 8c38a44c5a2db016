#include "runtime/pinned_access.hpp"

#include <opencv2/core/utility.hpp>

#include <cstring>

#if defined(__x86_64__) && defined(__GNUC__)
#define GPUFEAT_X86
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace cv::gpufeat::impl {
namespace {

constexpr size_t stripeBytes = size_t{32} << 10;
// Below this, waking other threads takes longer than the copy.
constexpr size_t leastSharedBytes = size_t{400} << 10;

#ifdef GPUFEAT_X86
constexpr size_t cacheLine = 64;

void copyPastCache(uchar* to, const uchar* from, size_t bytes) {
    const size_t head = std::min<size_t>(alignPtr(to, cacheLine) - to, bytes);
    const size_t end = head + (bytes - head) / cacheLine * cacheLine;
    std::memcpy(to, from, head);
    for (size_t i = head; i < end; i += sizeof(__m128i))
        _mm_stream_si128(reinterpret_cast<__m128i*>(to + i),
                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i)));
    std::memcpy(to + end, from + end, bytes - end);
}

void finishCopies() { _mm_sfence(); }

__attribute__((target("clflushopt"))) void evictFromCache(const uchar* first, size_t bytes) {
    static const bool isSupported = [] {
        unsigned registers[4] = {};
        return __get_cpuid_count(7, 0, &registers[0], &registers[1], &registers[2], &registers[3]) &&
               (registers[1] & bit_CLFLUSHOPT);
    }();
    for (size_t i = 0; isSupported && i < bytes; i += cacheLine)
        _mm_clflushopt(const_cast<uchar*>(first + i));
}
#else
void copyPastCache(uchar* to, const uchar* from, size_t bytes) { std::memcpy(to, from, bytes); }
void finishCopies() {}
void evictFromCache(const uchar* /*first*/, size_t /*bytes*/) {}
#endif

void shareOut(Range rows, size_t step, const std::function<void(const Range&)>& work) {
    parallel_for_(rows, work, static_cast<double>(rows.size() * step) / stripeBytes);
}

} // namespace

void fillPinned(const Mat& from, Range rows, uchar* pinned, size_t step) {
    const size_t rowBytes = from.cols * from.elemSize();
    const auto copy = [&](const Range& part) {
        const int rowsAtOnce = from.step == rowBytes && step == rowBytes ? part.size() : 1;
        for (int y = part.start; y < part.end; y += rowsAtOnce)
            copyPastCache(pinned + y * step, from.ptr(y), rowBytes * rowsAtOnce);
        finishCopies();
    };
    if (rows.size() * step < leastSharedBytes)
        copy(rows);
    else
        shareOut(rows, step, copy);
}

void drainPinned(const uchar* pinned, int rows, size_t step, const std::function<void(const Range&)>& read) {
    if (rows * step < leastSharedBytes) {
        read({0, rows});
        return;
    }
    shareOut({0, rows}, step, [&](const Range& part) {
        read(part);
        evictFromCache(pinned + part.start * step, part.size() * step);
    });
}

} // namespace cv::gpufeat::impl
