/* AVX-512 with VNNI: Intel's servers since Cascade Lake, AMD since Zen 4. */
#define TARGET TARGETING("avx512f,avx512bw,avx512vl,avx512dq,avx512vnni")
#define V(name) avx512_##name
#define SET(name) avx512_vnni_##name
#define TILE_ROWS 6
#define WIDE_TILE_ROWS 2
#define TILE_COLUMNS 64

typedef __m512 avx512_Floats;
typedef __m512i avx512_Ints;
#define avx512_load _mm512_loadu_ps
#define avx512_store _mm512_storeu_ps
#define avx512_all _mm512_set1_ps
#define avx512_plus _mm512_add_ps
#define avx512_minus _mm512_sub_ps
#define avx512_times _mm512_mul_ps
#define avx512_over _mm512_div_ps
#define avx512_max _mm512_max_ps
#define avx512_min _mm512_min_ps
#define avx512_as_floats _mm512_cvtepi32_ps
#define avx512_zero_ints _mm512_setzero_si512
#define avx512_load_ints _mm512_loadu_si512
#define avx512_abs _mm512_abs_ps
#define avx512_largest_lane _mm512_reduce_max_ps
#define avx512_not_below(a, b) _mm512_cmp_ps_mask(a, b, _CMP_GE_OQ)
#define avx512_load_bytes(address) _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(_mm_loadu_si128((const __m128i *)(address))))
#define avx512_store_bytes(address, a) \
    _mm_storeu_si128((__m128i *)(address), _mm512_cvtepi32_epi8(_mm512_cvttps_epi32(a)))
#include "../float_steps.h"

#define avx512_vnni_spread _mm512_set1_epi32
TARGET INLINE __m512i avx512_vnni_add_dots(__m512i sums, __m512i inputs, __m512i weights) {
#ifdef SUMS_NEED_ASSEMBLY
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
    return sums;
#else
    return _mm512_dpbusd_epi32(sums, inputs, weights);
#endif
}
#include "../dot_tile.h"
#include "../products.h"

static const Kernels avx512_vnni_kernels = {
    "avx512-vnni", has_avx512_vnni, pack_panels, avx512_vnni_multiply_bytes, &avx512_steps,
};
