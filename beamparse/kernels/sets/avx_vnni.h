/* AVX-VNNI: Intel since Alder Lake, AMD since Zen 5. Its vectors are AVX2's. */
#define TARGET TARGETING("avx2,avxvnni")
#define V(name) avx2_##name
#define SET(name) avx_vnni_##name
#define TILE_ROWS 6
#define WIDE_TILE_ROWS 2
#define TILE_COLUMNS 16

#define avx_vnni_spread _mm256_set1_epi32
TARGET INLINE __m256i avx_vnni_add_dots(__m256i sums, __m256i inputs, __m256i weights) {
#ifdef SUMS_NEED_ASSEMBLY
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(inputs), "x"(weights));
    return sums;
#else
    return _mm256_dpbusd_avx_epi32(sums, inputs, weights);
#endif
}
#include "../dot_tile.h"
#include "../products.h"

static const Kernels avx_vnni_kernels = {"avx-vnni", has_avx_vnni, pack_panels, avx_vnni_multiply_bytes, &avx2_steps};
