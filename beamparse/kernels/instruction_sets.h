/* The table of instruction sets. docs/processors.md has the steps for adding one. */
#include "kernels.h"
#include "processor.h"

#include "sets/portable.h"
#if defined(IS_X86)
#include "sets/avx2.h"
#include "sets/avx512_vnni.h"
#ifdef COMPILES_AVX_VNNI
#include "sets/avx_vnni.h"
#endif
#elif defined(IS_ARM)
#include "sets/neon.h"
#ifdef COMPILES_DOTPROD
#include "sets/neon_dotprod.h"
#endif
#ifdef COMPILES_I8MM
#include "sets/neon_i8mm.h"
#endif
#endif

/* Slowest first. */
static const Kernels *const ALL_KERNELS[] = {
    &portable_kernels,
#if defined(IS_X86)
    &avx2_kernels,
#ifdef COMPILES_AVX_VNNI
    &avx_vnni_kernels,
#endif
    &avx512_vnni_kernels,
#elif defined(IS_ARM)
    &neon_kernels,
#ifdef COMPILES_DOTPROD
    &neon_dotprod_kernels,
#endif
#ifdef COMPILES_I8MM
    &neon_i8mm_kernels,
#endif
#endif
};
enum { KERNEL_COUNT = sizeof ALL_KERNELS / sizeof *ALL_KERNELS };
