/* Each instruction set defines a few vector operations and then includes the one body of kernels. */
#include "kernels.h"

#define NAME(name) name##_portable
#define SET_NAME "portable"
#define TARGET
#include "kernel_body.h"

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

#define NAME(name) name##_avx2
#define SET_NAME "avx2"
#define TARGET __attribute__((target("avx2")))
#define LANES 8
#define TILE_ROWS 5
#define TILE_VECTORS 2
#define V(operation) _mm256_##operation
#define INTS __m256i
#define FLOATS __m256
#define LOAD_INTS(address) _mm256_loadu_si256((const __m256i *)(address))
/* With intrinsics for these sums, GCC copies every one of them on every round and runs out of registers. */
#define ADD_DOT(sum, a, b) \
    __asm__("vpaddd %1, %0, %0" : "+x"(sum) : "x"(V(madd_epi16)(V(maddubs_epi16)(a, b), V(set1_epi16)(1))))
#define AT_LEAST(a, b) V(movemask_ps)(V(cmp_ps)(a, b, _CMP_GE_OQ))
#define LARGEST_LANE largest_of_8
#define STORE_BYTES store_8_bytes
#define LOAD_BYTES(address) V(cvtepi8_epi32)(_mm_loadl_epi64((const __m128i *)(address)))
TARGET INLINE float largest_of_8(__m256 lanes) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(lanes), _mm256_extractf128_ps(lanes, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
}
TARGET INLINE void store_8_bytes(uint8_t *out, __m256i lanes) {
    __m128i shorts = _mm_packs_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    _mm_storel_epi64((__m128i *)out, _mm_packus_epi16(shorts, shorts));
}
#include "kernel_body.h"

#define NAME(name) name##_vnni
#define SET_NAME "avx512-vnni"
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vl,avx512dq,avx512vnni")))
#define LANES 16
#define TILE_ROWS 6
#define TILE_VECTORS 4
#define V(operation) _mm512_##operation
#define INTS __m512i
#define FLOATS __m512
#define LOAD_INTS _mm512_loadu_si512
#define ADD_DOT(sum, a, b) __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b))
#define AT_LEAST(a, b) V(cmp_ps_mask)(a, b, _CMP_GE_OQ)
#define LARGEST_LANE _mm512_reduce_max_ps
#define LOAD_BYTES(address) V(cvtepi8_epi32)(_mm_loadu_si128((const __m128i *)(address)))
#define STORE_BYTES(out, lanes) _mm_storeu_si128((__m128i *)(out), _mm512_cvtepi32_epi8(lanes))
#include "kernel_body.h"
#endif

/* List the sets that this processor runs, slowest first, and return their number. */
static int supported_kernels(const Kernels **sets) {
    int count = 0;
    sets[count++] = &kernels_portable;
#if defined(__x86_64__) && defined(__GNUC__)
    if (__builtin_cpu_supports("avx2")) sets[count++] = &kernels_avx2;
    if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
        sets[count++] = &kernels_vnni;
#endif
    return count;
}
