/* The network's vector kernels, for each instruction set. All give the same integers.
 * Every array is aligned to 64 bytes, and a width is a multiple of WIDTH_STEP. */
#ifndef ZERMELO_KERNELS_H
#define ZERMELO_KERNELS_H

#include <stdint.h>
#include <string.h>

#include "processor.h"
#include "system.h"

enum { WIDTH_STEP = 128, MOST_WIDTH = 4096, FIRST_HIDDEN = 16, SECOND_HIDDEN = 32 };
/* The integers that stand for 1.0: in an accumulator that is squared, in one that is paired, and in the hidden layers. */
enum { SQUARED_ONE = 255, PAIRED_ONE = 254, FIRST_SUM_BITS = 13, HIDDEN_BITS = 10, HIDDEN_WEIGHT_BITS = 12 };

typedef struct { /* one output bucket's layers, but for the first hidden layer's weights */
    int32_t first_biases[FIRST_HIDDEN];
    int16_t second_weights[FIRST_HIDDEN][SECOND_HIDDEN][2]; /* for a first sum clipped, and squared */
    int32_t second_biases[SECOND_HIDDEN];
    int32_t output_weights[SECOND_HIDDEN];
    int32_t output_bias[16]; /* the first; the others fill a cache line */
} Head;

typedef struct {
    void (*update_pieces)(int16_t *, const int16_t *, const void **, int, const void **, int, int, int);
    void (*update_threats)(int16_t *, int, const int16_t *, int, const uint16_t *, int, int);
    int32_t (*screlu_output)(const int16_t *, const int16_t *, const int16_t *, int);
    void (*first_hidden)(const int16_t *, const int16_t *, const int8_t *, int, int32_t *);
    int32_t (*head_output)(const Head *, const int32_t *);
} Kernels;

static inline int32_t clamp(int32_t x, int32_t low, int32_t high) { return x < low ? low : x > high ? high : x; }

/* For each mask of eight bits, the places of those that are set, a byte each. PLACESn puts each choice of the bits up to n
 * in front of the places in x. */
#define PLACES0(x) x, (x) << 8
#define PLACES1(x) PLACES0(x), PLACES0((x) << 8 | 1)
#define PLACES2(x) PLACES1(x), PLACES1((x) << 8 | 2)
#define PLACES3(x) PLACES2(x), PLACES2((x) << 8 | 3)
#define PLACES4(x) PLACES3(x), PLACES3((x) << 8 | 4)
#define PLACES5(x) PLACES4(x), PLACES4((x) << 8 | 5)
#define PLACES6(x) PLACES5(x), PLACES5((x) << 8 | 6)
#define PLACES7(x) PLACES6(x), PLACES6((x) << 8 | 7)

/* Append `first + i` for each bit i of the mask, with no branch: all eight cells are written. Returns the new count. */
static inline int list_bits(uint16_t *list, int count, unsigned mask, uint16_t first) {
    static const uint64_t places[256] = {PLACES7((uint64_t)0)};
    const uint8_t *eight = (const uint8_t *)&places[mask]; /* Clang would take a copy apart byte by byte. */
    for (int at = 0; at < 8; at++) list[count + at] = first + eight[at];
    return count + popcount(mask);
}

#if defined(ZERMELO_X86)
#include <immintrin.h>

#define NAMED(loop) loop##_baseline
#define TARGET
#define SHORTS __m128i
#define INTS __m128i
#define NO_INTS _mm_setzero_si128()
#define LOAD(at) _mm_load_si128((const __m128i *)(at))
#define LOAD_BYTES(at) _mm_cvtepi8_epi16(_mm_loadl_epi64((const __m128i *)(at)))
#define STORE(at, x) _mm_store_si128((__m128i *)(at), x)
#define ADD _mm_add_epi16
#define SUBTRACT _mm_sub_epi16
#define MULTIPLY _mm_mullo_epi16
#define ALL _mm_set1_epi16
#define HIGH_BYTE(x) _mm_srai_epi16(x, 8)
#define CLIP(x) _mm_min_epi16(_mm_max_epi16(x, NO_INTS), _mm_set1_epi16(SQUARED_ONE))
#define ADD_PRODUCTS(sum, x, y) _mm_add_epi32(sum, _mm_madd_epi16(x, y))
#define CAP(x) _mm_min_epi16(x, _mm_set1_epi16(PAIRED_ONE))
#define PAIR(x, y) _mm_mulhi_epi16(_mm_slli_epi16(_mm_max_epi16(CAP(x), NO_INTS), 7), CAP(y))
#define PACK _mm_packus_epi16
#define LIST_ACTIVE(list, count, x, first) \
    list_bits(list, count, _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(x, NO_INTS))), first)
#define ADD_FOURS(sum, four, at) ADD_PRODUCTS(sum, _mm_maddubs_epi16(_mm_set1_epi32(four), LOAD(at)), _mm_set1_epi16(1))
#define ADD_INTS _mm_add_epi32
#define ADD_TWOS(sum, two, at) ADD_PRODUCTS(sum, _mm_set1_epi32(two), LOAD(at))
#include "kernel_loops.h"

#define NAMED(loop) loop##_avx2
#define TARGET FOR_AVX2
#define SHORTS __m256i
#define INTS __m256i
#define NO_INTS _mm256_setzero_si256()
#define LOAD(at) _mm256_load_si256((const __m256i *)(at))
#define LOAD_BYTES(at) _mm256_cvtepi8_epi16(_mm_load_si128((const __m128i *)(at)))
#define STORE(at, x) _mm256_store_si256((__m256i *)(at), x)
#define ADD _mm256_add_epi16
#define SUBTRACT _mm256_sub_epi16
#define MULTIPLY _mm256_mullo_epi16
#define ALL _mm256_set1_epi16
#define HIGH_BYTE(x) _mm256_srai_epi16(x, 8)
#define CLIP(x) _mm256_min_epi16(_mm256_max_epi16(x, NO_INTS), _mm256_set1_epi16(SQUARED_ONE))
#define ADD_PRODUCTS(sum, x, y) _mm256_add_epi32(sum, _mm256_madd_epi16(x, y))
#define CAP(x) _mm256_min_epi16(x, _mm256_set1_epi16(PAIRED_ONE))
#define PAIR(x, y) _mm256_mulhi_epi16(_mm256_slli_epi16(_mm256_max_epi16(CAP(x), NO_INTS), 7), CAP(y))
#define PACK(x, y) _mm256_permute4x64_epi64(_mm256_packus_epi16(x, y), 0xD8)
#define LIST_ACTIVE(list, count, x, first) \
    list_bits(list, count, _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(x, NO_INTS))), first)
#define ADD_FOURS(sum, four, at) \
    ADD_PRODUCTS(sum, _mm256_maddubs_epi16(_mm256_set1_epi32(four), LOAD(at)), _mm256_set1_epi16(1))
#define ADD_INTS _mm256_add_epi32
#define ADD_TWOS(sum, two, at) ADD_PRODUCTS(sum, _mm256_set1_epi32(two), LOAD(at))
#include "kernel_loops.h"

FOR_AVX512 static inline int list_active_avx512(uint16_t *list, int count, __m512i fours, int first) {
    __mmask16 active = _mm512_test_epi32_mask(fours, fours);
    __m512i places = _mm512_add_epi32(_mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0), _mm512_set1_epi32(first));
    _mm256_storeu_si256((__m256i *)(list + count), _mm512_cvtepi32_epi16(_mm512_mask_compress_epi32(places, active, places)));
    return count + popcount(active);
}

#define NAMED(loop) loop##_avx512
#define TARGET FOR_AVX512
#define SHORTS __m512i
#define INTS __m512i
#define NO_INTS _mm512_setzero_si512()
#define LOAD(at) _mm512_load_si512((const __m512i *)(at))
#define LOAD_BYTES(at) _mm512_cvtepi8_epi16(_mm256_load_si256((const __m256i *)(at)))
#define STORE(at, x) _mm512_store_si512((__m512i *)(at), x)
#define ADD _mm512_add_epi16
#define SUBTRACT _mm512_sub_epi16
#define MULTIPLY _mm512_mullo_epi16
#define ALL _mm512_set1_epi16
#define HIGH_BYTE(x) _mm512_srai_epi16(x, 8)
#define CLIP(x) _mm512_min_epi16(_mm512_max_epi16(x, NO_INTS), _mm512_set1_epi16(SQUARED_ONE))
#define ADD_PRODUCTS(sum, x, y) _mm512_add_epi32(sum, _mm512_madd_epi16(x, y))
#define CAP(x) _mm512_min_epi16(x, _mm512_set1_epi16(PAIRED_ONE))
#define PAIR(x, y) _mm512_mulhi_epi16(_mm512_slli_epi16(_mm512_max_epi16(CAP(x), NO_INTS), 7), CAP(y))
#define PACK(x, y) _mm512_permutexvar_epi64(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), _mm512_packus_epi16(x, y))
#define LIST_ACTIVE list_active_avx512
#define ADD_FOURS(sum, four, at) \
    ADD_PRODUCTS(sum, _mm512_maddubs_epi16(_mm512_set1_epi32(four), LOAD(at)), _mm512_set1_epi16(1))
#define ADD_INTS _mm512_add_epi32
#define ADD_TWOS(sum, two, at) ADD_PRODUCTS(sum, _mm512_set1_epi32(two), LOAD(at))
#define KEEP_VECTORS
#include "kernel_loops.h"

#undef KEEP_VECTORS /* VNNI differs from AVX-512 in one instruction. */
#undef ADD_FOURS
#define NAMED(loop) loop##_vnni
#define TARGET FOR_VNNI
#define ADD_FOURS(sum, four, at) _mm512_dpbusd_epi32(sum, _mm512_set1_epi32(four), LOAD(at))
#include "kernel_loops.h"

#else /* Plain C, a number at a time. */
static void first_hidden_baseline(const int16_t *ours, const int16_t *theirs, const int8_t *weights, int width, int32_t *sums) {
    memset(sums, 0, FIRST_HIDDEN * sizeof *sums);
    for (int at = 0; at < width; at++) {
        const int16_t *pair = at < width / 2 ? ours + at : theirs + at - width / 2;
        int product = clamp(pair[0], 0, PAIRED_ONE) * clamp(pair[width / 2], 0, PAIRED_ONE) >> 9;
        for (int out = 0; product && out < FIRST_HIDDEN; out++)
            sums[out] += product * weights[(at / 4 * FIRST_HIDDEN + out) * 4 + at % 4];
    }
}

#define NAMED(loop) loop##_baseline
#define TARGET
#define SHORTS int16_t
#define INTS uint32_t
#define NO_INTS 0
#define LOAD(at) (*(at))
#define LOAD_BYTES LOAD
#define STORE(at, x) (*(at) = (x))
#define ADD(x, y) ((int16_t)((x) + (y)))
#define SUBTRACT(x, y) ((int16_t)((x) - (y)))
#define MULTIPLY(x, y) ((int16_t)((x) * (y)))
#define ALL(x) (x)
#define HIGH_BYTE(x) ((int16_t)((x) >> 8))
#define CLIP(x) ((int16_t)clamp(x, 0, SQUARED_ONE))
#define ADD_PRODUCTS(sum, x, y) ((sum) + (uint32_t)((x) * (y)))
#include "kernel_loops.h"
#endif

#if defined(ZERMELO_ARM)
#include <arm_neon.h>

static inline int32x4_t add_products_neon(int32x4_t sum, int16x8_t x, int16x8_t y) {
    return vmlal_high_s16(vmlal_s16(sum, vget_low_s16(x), vget_low_s16(y)), x, y);
}

static inline int list_active_neon(uint16_t *list, int count, int16x8_t bytes, int first) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    uint32x4_t fours = vreinterpretq_u32_s16(bytes);
    return list_bits(list, count, vaddvq_u32(vandq_u32(vtstq_u32(fours, fours), vld1q_u32(bits))), first);
}

static inline int32x4_t add_fours_neon(int32x4_t sum, int32_t four, const int8_t *at) {
    int8x16_t inputs = vreinterpretq_s8_s32(vdupq_n_s32(four)), weights = vld1q_s8(at);
    return vpadalq_s16(sum, vpaddq_s16(vmull_s8(vget_low_s8(inputs), vget_low_s8(weights)), vmull_high_s8(inputs, weights)));
}

#define NAMED(loop) loop##_neon
#define TARGET
#define SHORTS int16x8_t
#define INTS int32x4_t
#define NO_INTS vdupq_n_s32(0)
#define LOAD vld1q_s16
#define LOAD_BYTES(at) vmovl_s8(vld1_s8(at))
#define STORE vst1q_s16
#define ADD vaddq_s16
#define SUBTRACT vsubq_s16
#define MULTIPLY vmulq_s16
#define ALL vdupq_n_s16
#define HIGH_BYTE(x) vshrq_n_s16(x, 8)
#define CLIP(x) vminq_s16(vmaxq_s16(x, vdupq_n_s16(0)), vdupq_n_s16(SQUARED_ONE))
#define ADD_PRODUCTS add_products_neon
#define CAP(x) vminq_s16(x, vdupq_n_s16(PAIRED_ONE))
#define PAIR(x, y) vqdmulhq_s16(vshlq_n_s16(vmaxq_s16(CAP(x), vdupq_n_s16(0)), 6), CAP(y))
#define PACK(x, y) vreinterpretq_s16_u8(vcombine_u8(vqmovun_s16(x), vqmovun_s16(y)))
#define LIST_ACTIVE list_active_neon
#define ADD_FOURS add_fours_neon
#define ADD_INTS vaddq_s32
#include "kernel_loops.h"
#endif

#define KERNELS_OF(set) (Kernels){update_pieces_##set, update_threats_##set, screlu_output_##set, first_hidden_##set, head_output_##set}

/* The caller has asked `processor_has(set)`. */
static inline Kernels kernels_for(int set) {
#if defined(ZERMELO_X86)
    if (set == VNNI) return KERNELS_OF(vnni);
    if (set == AVX512) return KERNELS_OF(avx512);
    if (set == AVX2) return KERNELS_OF(avx2);
#elif defined(ZERMELO_ARM)
    if (set == NEON) return KERNELS_OF(neon);
#endif
    return KERNELS_OF(baseline);
}

#endif
