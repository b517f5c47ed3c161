/* NEON, which every 64-bit ARM processor has. Without dot products, compilers do well enough with the portable tile. */
#define TARGET
#define V(name) neon_##name

typedef float32x4_t neon_Floats;
typedef int32x4_t neon_Ints;
#define neon_load vld1q_f32
#define neon_store vst1q_f32
#define neon_all vdupq_n_f32
#define neon_plus vaddq_f32
#define neon_minus vsubq_f32
#define neon_times vmulq_f32
#define neon_over vdivq_f32
#define neon_abs vabsq_f32
#define neon_max vmaxnmq_f32
#define neon_min vminnmq_f32
#define neon_largest_lane vmaxnmvq_f32
#define neon_as_floats vcvtq_f32_s32
#define neon_zero_ints() vdupq_n_s32(0)
#define neon_load_ints(address) vreinterpretq_s32_s8(vld1q_s8((const int8_t *)(address)))

INLINE float32x4_t neon_load_bytes(const int8_t *address) {
    int8x8_t bytes = vreinterpret_s8_s32(vdup_n_s32(four_bytes((const uint8_t *)address)));
    return vcvtq_f32_s32(vmovl_s16(vget_low_s16(vmovl_s8(bytes))));
}

INLINE void neon_store_bytes(uint8_t *address, float32x4_t a) {
    uint16x4_t shorts = vmovn_u32(vcvtq_u32_f32(a));
    uint32_t four = vget_lane_u32(vreinterpret_u32_u8(vmovn_u16(vcombine_u16(shorts, shorts))), 0);
    memcpy(address, &four, 4);
}

INLINE unsigned neon_not_below(float32x4_t a, float32x4_t b) {
    static const uint32_t BITS[] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(vcgeq_f32(a, b), vld1q_u32(BITS)));
}
#include "../float_steps.h"
#undef TARGET
#undef V

static const Kernels neon_kernels = {"neon", always, portable_pack, portable_multiply_bytes, &neon_steps};
