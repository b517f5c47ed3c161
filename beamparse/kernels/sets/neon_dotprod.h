/* NEON with dot products: Apple's M1, Graviton 2, Raspberry Pi 5 and later. */
#define TARGET TARGETING_ARM("dotprod")
#define V(name) neon_##name
#define SET(name) neon_dotprod_##name
#define TILE_ROWS 6
#define WIDE_TILE_ROWS 2
#define TILE_COLUMNS 16

/* The instruction takes signed bytes on both sides, so each input is lowered by 128. */
#define SIGNED_INPUTS
TARGET INLINE int32x4_t neon_dotprod_spread(int32_t four) {
    return veorq_s32(vdupq_n_s32(four), vreinterpretq_s32_u8(vdupq_n_u8(0x80)));
}

TARGET INLINE int32x4_t neon_dotprod_add_dots(int32x4_t sums, int32x4_t inputs, int32x4_t weights) {
    return vdotq_s32(sums, vreinterpretq_s8_s32(inputs), vreinterpretq_s8_s32(weights));
}
#include "../dot_tile.h"
#include "../products.h"

static const Kernels neon_dotprod_kernels = {
    "neon-dotprod", has_dotprod, pack_panels, neon_dotprod_multiply_bytes, &neon_steps,
};
