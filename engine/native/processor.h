/* Which vector instructions this processor has, and how to compile one function for wider ones than the build's. */
#ifndef ZERMELO_PROCESSOR_H
#define ZERMELO_PROCESSOR_H

enum { BASELINE, AVX2, AVX512, VNNI, NEON, INSTRUCTION_SETS };

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define ZERMELO_X86
#elif defined(__aarch64__) || defined(_M_ARM64)
#define ZERMELO_ARM
#endif

#if defined(ZERMELO_X86) && (defined(__GNUC__) || defined(__clang__))
#define FOR_AVX2 __attribute__((target("avx2,fma"), flatten))
#define FOR_AVX512 __attribute__((target("avx512f,avx512bw,avx2,fma"), flatten))
#define FOR_VNNI __attribute__((target("avx512vnni,avx512f,avx512bw,avx2,fma"), flatten))
#else /* MSVC takes any intrinsic anywhere. */
#define FOR_AVX2
#define FOR_AVX512
#define FOR_VNNI
#endif

#if defined(ZERMELO_X86) && defined(_MSC_VER)
#include <intrin.h>
static inline int processor_has(int set) {
    int basic[4], extended[4];
    if (set == BASELINE || set == NEON) return set == BASELINE;
    __cpuid(basic, 0);
    if (basic[0] < 7) return 0;
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    int fma = basic[2] >> 12 & 1, system_saves_registers = basic[2] >> 27 & 1;
    if (!fma || !system_saves_registers) return 0;
    unsigned long long saved = _xgetbv(0);
    if (set == AVX2) return (saved & 0x06) == 0x06 && (extended[1] >> 5 & 1);
    if (set == VNNI && !(extended[2] >> 11 & 1)) return 0;
    return (saved & 0xE6) == 0xE6 && (extended[1] >> 16 & 1) && (extended[1] >> 30 & 1);
}
#elif defined(ZERMELO_X86)
static inline int processor_has(int set) {
    __builtin_cpu_init();
    if (set == AVX2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (set == AVX512) return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw");
    if (set == VNNI) return processor_has(AVX512) && __builtin_cpu_supports("avx512vnni");
    return set == BASELINE;
}
#elif defined(ZERMELO_ARM)
static inline int processor_has(int set) { return set == BASELINE || set == NEON; }
#else
static inline int processor_has(int set) { return set == BASELINE; }
#endif

/* GCC would otherwise fuse the loop over rows into the loop over columns, and then vectorise neither. */
#if defined(__GNUC__) && !defined(__clang__)
#define UNJAMMED __attribute__((optimize("no-loop-unroll-and-jam")))
#else
#define UNJAMMED
#endif

/* Given a Cython function `void name(void *job)` of plain loops, define `name_with(set, job)`, which runs a copy of it
 * that the compiler has vectorised for that instruction set. */
#define WIDEN(name)                                                         \
    UNJAMMED static void name(void *job);                                   \
    UNJAMMED FOR_AVX2 static void name##_avx2(void *job) { name(job); }     \
    UNJAMMED FOR_AVX512 static void name##_avx512(void *job) { name(job); } \
    static void name##_with(int set, void *job) {                           \
        (set == AVX512 || set == VNNI ? name##_avx512 : set == AVX2 ? name##_avx2 : name)(job); \
    }

#endif
