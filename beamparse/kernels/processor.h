/* Which instruction sets the compiler can build, and which the processor runs. */

static int always(void) { return 1; }

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define IS_X86 1
#include <immintrin.h>
#if __clang_major__ >= 13 || __GNUC__ >= 11 || _MSC_VER >= 1930
#define COMPILES_AVX_VNNI 1
#endif

typedef struct {
    unsigned a, b, c, d;
} CpuId;

#ifdef _MSC_VER
#include <intrin.h>
static CpuId cpu_id(int leaf, int part) {
    int found[4];
    __cpuidex(found, leaf, part);
    CpuId id = {found[0], found[1], found[2], found[3]};
    return id;
}
#else
#include <cpuid.h>
static CpuId cpu_id(int leaf, int part) {
    CpuId id;
    __cpuid_count(leaf, part, id.a, id.b, id.c, id.d);
    return id;
}
#endif

/* The bits are those of Intel's manual. */
enum { FEATURE_LEAF = 7, OSXSAVE_AND_AVX = 3 << 27, YMM_STATE = 0x06, ZMM_STATE = 0xE6 };
enum { AVX2 = 1 << 5, AVX_VNNI = 1 << 4, AVX512_VNNI = 1 << 11 };
static const unsigned AVX512_F_DQ_BW_VL = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31;

static int has_all(uint64_t bits, uint64_t wanted) { return (bits & wanted) == wanted; }

/* The operating system must save the registers too. */
TARGETING("xsave") static int can_use(unsigned state) {
    return cpu_id(0, 0).a >= FEATURE_LEAF && has_all(cpu_id(1, 0).c, OSXSAVE_AND_AVX) && has_all(_xgetbv(0), state);
}

static int has_avx2(void) { return can_use(YMM_STATE) && has_all(cpu_id(FEATURE_LEAF, 0).b, AVX2); }

static int has_avx_vnni(void) {
    return has_avx2() && cpu_id(FEATURE_LEAF, 0).a >= 1 && has_all(cpu_id(FEATURE_LEAF, 1).a, AVX_VNNI);
}

static int has_avx512_vnni(void) {
    CpuId id = cpu_id(FEATURE_LEAF, 0);
    return can_use(ZMM_STATE) && has_all(id.b, AVX512_F_DQ_BW_VL) && has_all(id.c, AVX512_VNNI);
}

#elif defined(__AARCH64EL__) || defined(_M_ARM64)
#define IS_ARM 1
#include <arm_neon.h>
/* Older compilers offer these intrinsics only if the whole file may use them. */
#if __clang_major__ >= 16 || __GNUC__ >= 10
#define COMPILES_I8MM 1
#endif
#if defined(COMPILES_I8MM) || defined(__ARM_FEATURE_DOTPROD) || (defined(_MSC_VER) && !defined(__clang__))
#define COMPILES_DOTPROD 1
#endif
#ifdef __clang__
#define TARGETING_ARM(feature) TARGETING(feature)
#else
#define TARGETING_ARM(feature) TARGETING("arch=armv8.2-a+" feature)
#endif

#if defined(__linux__)
#include <sys/auxv.h>
/* Old C libraries lack the names of these bits. */
enum { DOTPROD_BIT = 20, I8MM_BIT = 13 };
static int has_dotprod(void) { return getauxval(AT_HWCAP) >> DOTPROD_BIT & 1; }
static int has_i8mm(void) { return getauxval(AT_HWCAP2) >> I8MM_BIT & 1; }
#elif defined(__APPLE__)
#include <sys/sysctl.h>
static int has_feature(const char *name) {
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, NULL, 0) == 0 && value;
}
static int has_dotprod(void) { return has_feature("hw.optional.arm.FEAT_DotProd"); }
static int has_i8mm(void) { return has_feature("hw.optional.arm.FEAT_I8MM"); }
#elif defined(_WIN32)
#include <windows.h>
/* Old SDKs lack the names of these numbers. */
enum { DOTPROD_FEATURE = 43, I8MM_FEATURE = 66 };
static int has_dotprod(void) { return IsProcessorFeaturePresent(DOTPROD_FEATURE); }
static int has_i8mm(void) { return IsProcessorFeaturePresent(I8MM_FEATURE); }
#else
static int has_dotprod(void) { return 0; }
static int has_i8mm(void) { return 0; }
#endif

#endif
