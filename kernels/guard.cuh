// The checks that lab/guard.c puts into a student's kernel. One that fails ends its thread before
// any harm is done, and leaves word for the host.
#include "model/guard.h"

using Address = unsigned long long;

extern "C" {
__device__ hp_guard_state hp_the_guard;
}

// Only PTX calls these, so the compiler must keep them whole, and under their own names.
#define CHECK extern "C" __device__ __noinline__ __attribute__((used))

static __device__ void stop(hp_mishap_kind kind, int line, bool writes = false) {
    hp_mishap &first = hp_the_guard.mishap;
    if (atomicCAS(&first.kind, HP_NO_MISHAP, kind) == HP_NO_MISHAP)
        first = {kind,
                 line,
                 writes,
                 {int(threadIdx.x), int(threadIdx.y)},
                 {int(blockIdx.x), int(blockIdx.y)}};
    asm volatile("exit;" ::: "memory");
}

static __device__ bool lies_in(const hp_range *ranges, int count, Address start, Address bytes) {
#pragma unroll 1
    for (const hp_range *range = ranges; range < ranges + count; range++)
        if (bytes <= range->bytes && start - range->start <= range->bytes - bytes)
            return true;
    return false;
}

// Every thread declares each array that it meets. Shared and local arrays have the same generic
// address in all threads, so one table serves.
CHECK void hp_guard_declare(Address start, Address bytes, int line) {
    if (lies_in(hp_the_guard.arrays, HP_GUARD_ARRAYS, start, bytes))
        return;
#pragma unroll 1
    for (hp_range &array : hp_the_guard.arrays) {
        const Address taken = atomicCAS(&array.start, 0, start);
        if (taken == 0 || taken == start) {
            atomicMax(&array.bytes, bytes);
            return;
        }
    }
    stop(HP_TOO_MANY_ARRAYS, line);
}

CHECK void hp_guard_access(Address start, int bytes, int writes, int line) {
    const hp_guard_state &guard = hp_the_guard;
    const void *pointer = reinterpret_cast<const void *>(start);
    const hp_mishap_kind outside = __isShared(pointer)  ? HP_OUTSIDE_SHARED
                                   : __isLocal(pointer) ? HP_OUTSIDE_LOCAL
                                                        : HP_OUTSIDE_PLATE;
    if (!lies_in(&guard.field, 1, start, bytes) &&
        !(!writes && lies_in(guard.tables, HP_GUARD_TABLES, start, bytes)) &&
        !lies_in(guard.arrays, HP_GUARD_ARRAYS, start, bytes))
        stop(outside, line, writes);
    if (start & (bytes - 1))
        stop(HP_MISALIGNED, line, writes);
}

CHECK void hp_guard_mask(unsigned mask, int line) {
    unsigned own_lane;
    asm("mov.u32 %0, %%lanemask_eq;" : "=r"(own_lane));
    if (!(mask & own_lane))
        stop(HP_NOT_IN_MASK, line);
}

// All threads have one deadline, so that the blocks that have yet to start end at once.
CHECK void hp_guard_time(int line) {
    Address now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    const Address deadline = *static_cast<volatile Address *>(&hp_the_guard.deadline);
    if (deadline == 0)
        atomicCAS(&hp_the_guard.deadline, 0, now + HP_GUARD_SECONDS * 1'000'000'000ULL);
    else if (now > deadline)
        stop(HP_ENDLESS, line);
}

CHECK void hp_guard_trap(int line) {
    stop(HP_TRAPPED, line);
}

// These two stand in for what assert and printf call. The real step does the printing.

CHECK void hp_guard_assert(const char *, const char *, int line, const char *, size_t) {
    stop(HP_ASSERTED, line);
}

CHECK int hp_guard_print(const char *, void *) {
    return 0;
}
