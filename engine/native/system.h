/* Bit tricks, atomics, aligned memory and the clock, in their GCC, Clang and MSVC spellings. */
#ifndef ZERMELO_SYSTEM_H
#define ZERMELO_SYSTEM_H

#include <stdint.h>
#include <stdlib.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#if defined(_M_ARM64)
static inline int popcount(uint64_t bits) { return (int)_CountOneBits64(bits); }
static inline void prefetch(const void *address) { __prefetch(address); }
#else
static inline int popcount(uint64_t bits) { return (int)__popcnt64(bits); }
static inline void prefetch(const void *address) { _mm_prefetch((const char *)address, _MM_HINT_T0); }
#endif
static inline int lowest_bit(uint64_t bits) { unsigned long index; _BitScanForward64(&index, bits); return (int)index; }
static inline int highest_bit(uint64_t bits) { unsigned long index; _BitScanReverse64(&index, bits); return (int)index; }
static inline uint64_t multiply_high(uint64_t a, uint64_t b) { return __umulh(a, b); }
static inline uint64_t shared_load(const uint64_t *cell) { return *(const volatile uint64_t *)cell; }
static inline void shared_store(uint64_t *cell, uint64_t value) { *(volatile uint64_t *)cell = value; }
#else
static inline int popcount(uint64_t bits) { return __builtin_popcountll(bits); }
/* The empty asm gives it an effect. Without one, GCC deletes the calls of any function that only prefetches. */
static inline void prefetch(const void *address) { __builtin_prefetch(address); __asm__ volatile(""); }
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
static inline int highest_bit(uint64_t bits) { return 63 ^ __builtin_clzll(bits); }
static inline uint64_t multiply_high(uint64_t a, uint64_t b) { return (uint64_t)(((unsigned __int128)a * b) >> 64); }
/* Relaxed atomics: a cell is never torn or cached in a register, and promises nothing about its neighbours. */
static inline uint64_t shared_load(const uint64_t *cell) { return __atomic_load_n(cell, __ATOMIC_RELAXED); }
static inline void shared_store(uint64_t *cell, uint64_t value) { __atomic_store_n(cell, value, __ATOMIC_RELAXED); }
#endif

/* Large blocks ask for huge pages: the table and the network are read at random, which thrashes the TLB otherwise. */
enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#define NOUSER
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#if defined(_MSC_VER)
#pragma comment(lib, "advapi32")
#endif

/* Windows gives large pages only to a user who has the right "Lock pages in memory", once the process has claimed it. */
static inline int may_have_large_pages(void) {
    HANDLE token;
    TOKEN_PRIVILEGES wanted = {1, {{{0, 0}, SE_PRIVILEGE_ENABLED}}};
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &token)) return 0;
    int granted = LookupPrivilegeValueW(NULL, L"SeLockMemoryPrivilege", &wanted.Privileges[0].Luid) &&
                  AdjustTokenPrivileges(token, FALSE, &wanted, 0, NULL, NULL) && GetLastError() == ERROR_SUCCESS;
    CloseHandle(token);
    return granted;
}

static inline void *allocate_aligned(size_t size) {
    size_t page = size >= HUGE_PAGE / 2 && may_have_large_pages() ? GetLargePageMinimum() : 0;
    DWORD kind = MEM_RESERVE | MEM_COMMIT;
    void *memory = page ? VirtualAlloc(NULL, (size + page - 1) / page * page, kind | MEM_LARGE_PAGES, PAGE_READWRITE) : NULL;
    return memory ? memory : VirtualAlloc(NULL, size, kind, PAGE_READWRITE);
}
static inline void free_aligned(void *memory) {
    if (memory) VirtualFree(memory, 0, MEM_RELEASE);
}

static inline uint64_t microseconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (uint64_t)(ticks.QuadPart / rate.QuadPart * 1000000 + ticks.QuadPart % rate.QuadPart * 1000000 / rate.QuadPart);
}
#else
#include <sys/mman.h>
#include <time.h>

static inline void *allocate_aligned(size_t size) {
    size_t alignment = size >= HUGE_PAGE / 2 ? HUGE_PAGE : CACHE_LINE;
    size_t rounded = (size + alignment - 1) / alignment * alignment;
    void *memory;
    if (posix_memalign(&memory, alignment, rounded)) return NULL;
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE) madvise(memory, rounded, MADV_HUGEPAGE);
#endif
    return memory;
}
static inline void free_aligned(void *memory) { free(memory); }

static inline uint64_t microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}
#endif

#endif
