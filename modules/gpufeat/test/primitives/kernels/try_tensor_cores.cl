#include "primitives/tensor_cores/kernels/tensor_cores.cl"

/// `rows` has A's 16 rows of 32 bytes, and then B's 8. `products` gets 16 rows of 8.
KERNEL(tryTensorCores, 32)(GLOBAL const uint* rows, int product, GLOBAL uint* products) {
#ifdef HAS_TENSOR_CORES
    SHARED uint a[16 * 8];
    const int lane = threadIndex();
    for (int i = lane; i < 16 * 8; i += 32)
        a[i] = rows[i];
    syncGroup();
    GLOBAL const uint* b = rows + (16 + lane / 4) * 8 + lane % 4;
    uint sums[4] = {0, 0, 0, 0};
    multiplyFragments(product, sums, sums + 2, loadFragments(ptxAddress(a + lane % 16 * 8 + lane / 16 * 4)),
                      b[0], b[4]);
    for (int i = 0; i < 4; ++i)
        products[i / 2 * 64 + 2 * lane + i % 2] = sums[i];
#endif
}
