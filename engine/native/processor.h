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

#if defined(ZERMELO_X86)
/* The processor itself is asked: with Zig, which builds the downloads, __builtin_cpu_supports always says no. */
#if defined(_MSC_VER)
#include <intrin.h>
static inline void ask_processor(int leaf, int *answer) { __cpuidex(answer, leaf, 0); }
static inline unsigned saved_registers(void) { return (unsigned)_xgetbv(0); }
#else
static inline void ask_processor(int leaf, int *answer) {
    __asm__("cpuid" : "=a"(answer[0]), "=b"(answer[1]), "=c"(answer[2]), "=d"(answer[3]) : "a"(leaf), "c"(0));
}
static inline unsigned saved_registers(void) {
    unsigned saved;
    __asm__ volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
    return saved;
}
#endif
static inline int processor_has(int set) {
    int basic[4], extended[4];
    if (set == BASELINE || set == NEON) return set == BASELINE;
    ask_processor(0, basic);
    if (basic[0] < 7) return 0;
    ask_processor(1, basic);
    ask_processor(7, extended);
    int fma = basic[2] >> 12 & 1, system_saves_registers = basic[2] >> 27 & 1;
    if (!fma || !system_saves_registers) return 0;
    unsigned saved = saved_registers();
    if (set == AVX2) return (saved & 0x06) == 0x06 && (extended[1] >> 5 & 1);
    if (set == VNNI && !(extended[2] >> 11 & 1)) return 0;
    return (saved & 0xE6) == 0xE6 && (extended[1] >> 16 & 1) && (extended[1] >> 30 & 1);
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
