#pragma once

// Copies from local to global memory by the copy engine of sm_90 and later.

/// Each thread calls this between its writes to local memory and the barrier before their copy.
DEVICE void orderBulkCopies() { asm volatile("fence.proxy.async.shared::cta;" : : : "memory"); }

/// Whole, aligned quads.
DEVICE void storeInBulk(float* to, const float* from, int count) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                 :
                 : "l"(to), "r"(static_cast<uint>(__cvta_generic_to_shared(from))), "r"(4 * count)
                 : "memory");
}

/// After this the sources of the thread's copies may change,
DEVICE void awaitBulkReads() {
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" : : : "memory");
}
/// and after this their targets may be read.
DEVICE void awaitBulkStores() {
    asm volatile("cp.async.bulk.wait_group 0; fence.proxy.async.global;" : : : "memory");
}
