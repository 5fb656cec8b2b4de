/* Small things that every layer needs, in C and in CUDA. */
#pragma once

#include <hotplate/hotplate.h>

/* A function that the host and the device share. */
#ifdef __CUDACC__
#define HP_INLINE static __host__ __device__ __forceinline__
#else
#define HP_INLINE static inline __attribute__((always_inline))
#endif

/* Before a loop that seldom runs. Unrolled, it would take registers from the whole kernel. */
#ifdef __CUDA_ARCH__
#define HP_NOT_UNROLLED _Pragma("unroll 1")
#else
#define HP_NOT_UNROLLED
#endif

#define HP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

HP_INLINE int hp_min(int a, int b) {
    return a < b ? a : b;
}

HP_INLINE int hp_max(int a, int b) {
    return a > b ? a : b;
}

HP_INLINE int hp_divide_up(int count, int size) {
    return (count + size - 1) / size;
}

/* `index` brought into [0, period). */
HP_INLINE int hp_wrap(int index, int period) {
    const int rest = index % period;
    return rest < 0 ? rest + period : rest;
}

HP_INLINE size_t hp_precision_size(hp_precision precision) {
    return precision == HP_F32 ? sizeof(float) : sizeof(double);
}

HP_INLINE const char *hp_precision_name(hp_precision precision) {
    return precision == HP_F32 ? "f32" : "f64";
}

/* Element `index` of an array whose precision is known only at run time. */
HP_INLINE double hp_real_get(const void *array, hp_precision precision, ptrdiff_t index) {
    return precision == HP_F32 ? (double)((const float *)array)[index]
                               : ((const double *)array)[index];
}

HP_INLINE void hp_real_set(void *array, hp_precision precision, ptrdiff_t index, double value) {
    if (precision == HP_F32)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}
