/* What differs between a graphics card and the processor. A kernel is a function of one index, so the tests can run
 * the same code as a plain loop. */
#pragma once
#include <stdint.h>

#if defined(__CUDACC__)
#include <cuda_fp16.h>
#define DEVICE __device__
typedef __half Real;

template <class Work> __global__ void one_each(int64_t count, Work work) {
    int64_t index = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) work(index);
}

/* Returns CUDA's error, or zero. */
template <class Work> int for_each(int64_t count, Work work) {
    enum { THREADS = 128 };
    one_each<<<(count + THREADS - 1) / THREADS, THREADS>>>(count, work);
    return cudaGetLastError();
}

DEVICE inline int popcount(uint64_t bits) { return __popcll(bits); }
DEVICE inline int lowest_bit(uint64_t bits) { return __ffsll(bits) - 1; }
DEVICE inline uint64_t reversed(uint64_t bits) { return __brevll(bits); }
#else
#include <algorithm>
#include <cmath>
#define DEVICE
typedef float Real;
using std::abs, std::max, std::min;

template <class Work> int for_each(int64_t count, Work work) {
    for (int64_t index = 0; index < count; index++) work(index);
    return 0;
}

inline int popcount(uint64_t bits) { return __builtin_popcountll(bits); }
inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
inline uint64_t reversed(uint64_t bits) {
    for (int shift = 1; shift < 8; shift *= 2) {
        uint64_t low = ~0ull / ((1 << shift) + 1);
        bits = (bits & low) << shift | (bits >> shift & low);
    }
    return __builtin_bswap64(bits);
}
#endif

/* Numbers that are read and written at once. */
struct alignas(16) Eight { Real at[8]; };
