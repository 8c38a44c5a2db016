#pragma once

// What must hold for every operation. A family supplies a function that draws a trial.

#include "test_precomp.hpp"

namespace opencv_test {

/// Draws types, contents and settings for a main image of about that size. The reference must be quick
/// enough for it: `size` may be anything from 1x1 to 16000x12000.
using DrawTrial = Trial (*)(Size size, RNG& rng);

template <class Value>
Value oneOf(RNG& rng, std::initializer_list<Value> values) {
    return values.begin()[rng.uniform(0, static_cast<int>(values.size()))];
}

/// Random sizes; inputs and outputs are views in any mix of containers, with guard bytes around the outputs.
/// GPUFEAT_TEST_DRAWS sets how many, and GPUFEAT_TEST_SEED the first seed.
void checkDrawnCases(DrawTrial draw);
/// Takes the place of that check if GPUFEAT_TEST_DIGESTS names a file. The first run stores a digest of each
/// output there, and later runs, such as one after a change that should not show, must give the same bytes.
void checkDigests(DrawTrial draw, const std::string& path);
void checkEveryWidth(DrawTrial draw);
void checkThreads(DrawTrial draw);
void checkOutputAsInput(DrawTrial draw);
/// An operation that does not take floats must refuse every case.
void checkNonFiniteInput(DrawTrial draw, bool takesFloats = true);
void checkFailingSteps(DrawTrial draw);
void checkAbsurdSize(DrawTrial draw);
void checkMemoryGrowth(DrawTrial draw);
void checkTinyCases(DrawTrial draw);
void checkHugeImages(DrawTrial draw);

/// Every operation, for the tests that mix them.
inline std::vector<DrawTrial>& allOperations() {
    static std::vector<DrawTrial> operations;
    return operations;
}

#define GPUFEAT_TEST_OPERATION(name, draw) GPUFEAT_TEST_OPERATION_TAKING_FLOATS(name, draw, true)
#define GPUFEAT_TEST_OPERATION_TAKING_FLOATS(name, draw, takesFloats)                                        \
    const DrawTrial listed##name = allOperations().emplace_back(draw);                                       \
    TEST(name, RecoversFromEachFailure) { checkFailingSteps(draw); }                                         \
    TEST(name, RefusesAnAbsurdSizeAtOnce) { checkAbsurdSize(draw); }                                         \
    TEST(name##Large, TakesMemoryInProportion) { checkMemoryGrowth(draw); }                                  \
    TEST(name, IsRightOnDrawnCases) { checkDrawnCases(draw); }                                               \
    TEST(name, IsRightAtEveryWidth) { checkEveryWidth(draw); }                                               \
    TEST(name, RepeatsOnEightThreads) { checkThreads(draw); }                                                \
    TEST(name, MayOverwriteItsInput) { checkOutputAsInput(draw); }                                           \
    TEST(name, SurvivesNonFiniteInput) { checkNonFiniteInput(draw, takesFloats); }                           \
    TEST(name##Kernels, RunOnTinyCases) { checkTinyCases(draw); }                                            \
    TEST(name##Large, IsRightOnHugeImages) { checkHugeImages(draw); }

} // namespace opencv_test
