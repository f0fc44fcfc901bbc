/* The compiler's half of platform.h. Each name has a form for gcc and clang, and one in plain C11
 * that gives the same results on any other compiler. RTK_PLAIN_C chooses the plain forms. */
#ifndef RTK_PLATFORM_COMPILER_H
#define RTK_PLATFORM_COMPILER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* clang-cl takes the plain forms, since MSVC's linker has no library for the others to call. */
#if (defined(__GNUC__) || defined(__clang__)) && !defined(_MSC_VER) && !defined(RTK_PLAIN_C)
#define RTK_GNU_C 1
#endif

/* ---- Hints, which change no result ---- */

#ifdef RTK_GNU_C
#define RTK_PRAGMA(words) _Pragma(#words)
/* To mingw-w64's gcc, `printf` would mean the formats of an old C library from Microsoft. */
#ifdef __clang__
#define RTK_PRINTF(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))
#else
#define RTK_PRINTF(format_at) __attribute__((format(gnu_printf, (format_at), (format_at) + 1)))
#endif
#define RTK_ALWAYS_INLINE inline __attribute__((always_inline))
#define RTK_NO_INLINE __attribute__((noinline))
#define RTK_UNROLL(times) RTK_PRAGMA(GCC unroll times)
#define RTK_UNREACHABLE() __builtin_unreachable()
#define RTK_FORBID_PADDING                                                                         \
    RTK_PRAGMA(GCC diagnostic push) _Pragma("GCC diagnostic error \"-Wpadded\"")
#define RTK_ALLOW_PADDING RTK_PRAGMA(GCC diagnostic pop)
/* The empty assembly stays because gcc drops calls to a function that only prefetches. */
#define RTK_PREFETCH_TO_READ(address)                                                              \
    do {                                                                                           \
        __builtin_prefetch(address);                                                               \
        __asm__ volatile("");                                                                      \
    } while (0)
#define RTK_PREFETCH_TO_WRITE(address) __builtin_prefetch((address), 1)
/* This one leaves the nearest cache to the work in hand. */
#define RTK_PREFETCH_TO_WRITE_LATER(address) __builtin_prefetch((address), 1, 2)
#else
#define RTK_PRINTF(format_at)
#define RTK_ALWAYS_INLINE inline
#define RTK_NO_INLINE
#define RTK_UNROLL(times)
#define RTK_UNREACHABLE() abort()
#define RTK_FORBID_PADDING
#define RTK_ALLOW_PADDING
#define RTK_PREFETCH_TO_READ(address) ((void)(address))
#define RTK_PREFETCH_TO_WRITE(address) ((void)(address))
#define RTK_PREFETCH_TO_WRITE_LATER(address) ((void)(address))
#endif

/* Tells AddressSanitizer that nothing may touch these bytes. */
#ifdef RTK_FUZZING
#include <sanitizer/asan_interface.h>
#define RTK_POISON(start, size) ASAN_POISON_MEMORY_REGION((start), (size))
#else
#define RTK_POISON(start, size) ((void)0)
#endif

/* C11 has no form of this, but gcc, clang and MSVC 17.9 spell it alike. */
#define RTK_TYPE_OF(expression) __typeof__(expression)

/* ---- The processor ---- */

/* The x86 kernels use operators on vectors, which only gcc and clang have. Emscripten turns SSE2
 * into WebAssembly's SIMD. */
#if defined(RTK_GNU_C) && defined(__SSE2__)
#define RTK_SSE2_KERNELS 1
#endif
#if defined(RTK_GNU_C) && defined(__x86_64__)
#define RTK_X86_KERNELS 1
#define RTK_TARGET_AVX2 __attribute__((target("avx2")))

static inline bool rtk_cpu_has_avx2(void) {
    return __builtin_cpu_supports("avx2");
}
#endif

/* ---- Counting bits. The argument must not be zero. ---- */

static inline unsigned rtk_leading_zeros64(uint64_t bits) {
#ifdef RTK_GNU_C
    return (unsigned)__builtin_clzll(bits);
#else
    unsigned count = 0;
    for (; !(bits >> 63); bits <<= 1)
        count++;
    return count;
#endif
}

static inline unsigned rtk_trailing_zeros64(uint64_t bits) {
#ifdef RTK_GNU_C
    return (unsigned)__builtin_ctzll(bits);
#else
    return 63 - rtk_leading_zeros64(bits & (0 - bits));
#endif
}

static inline unsigned rtk_leading_zeros32(uint32_t bits) {
#ifdef RTK_GNU_C
    return (unsigned)__builtin_clz(bits);
#else
    return rtk_leading_zeros64(bits) - 32;
#endif
}

static inline unsigned rtk_trailing_zeros32(uint32_t bits) {
#ifdef RTK_GNU_C
    return (unsigned)__builtin_ctz(bits);
#else
    return rtk_trailing_zeros64(bits);
#endif
}

/* ---- Products and quotients of 128 bits ---- */

#if defined(RTK_GNU_C) && defined(__SIZEOF_INT128__)
#define RTK_NATIVE_128 1
__extension__ typedef unsigned __int128 rtk_native_128;
#endif

/* Returns the low half of the product. */
static inline uint64_t rtk_multiply_128(uint64_t a, uint64_t b, uint64_t *high) {
#ifdef RTK_NATIVE_128
    *high = (uint64_t)((rtk_native_128)a * b >> 64);
#else
    uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    *high = a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
#endif
    return a * b;
}

/* The divisor must be above `high`, so that the quotient fits, and below 2^63. */
static inline uint64_t rtk_divide_128(uint64_t high, uint64_t low, uint64_t divisor) {
    if (!high)
        return low / divisor;
#ifdef RTK_NATIVE_128
    return (uint64_t)(((rtk_native_128)high << 64 | low) / divisor);
#else
    /* In this long division, the quotient's bits enter `low` as the dividend's bits leave it. */
    for (int i = 0; i < 64; i++) {
        high = high << 1 | low >> 63;
        low = low << 1 | (high >= divisor);
        high -= high >= divisor ? divisor : 0;
    }
    return low;
#endif
}

/* ---- Four 32-bit integers at a time. Sums wrap around, and memory need not be aligned. ---- */

#ifdef RTK_GNU_C
typedef uint32_t rtk_u32x4 __attribute__((vector_size(16)));
typedef uint64_t rtk_u64x2 __attribute__((vector_size(16)));
#define RTK_LANE(vector, index) ((vector)[index])

static inline rtk_u32x4 rtk_u32x4_of_halves(uint64_t first, uint64_t second) {
    return (rtk_u32x4)(rtk_u64x2){first, second};
}

static inline rtk_u32x4 rtk_u32x4_add(rtk_u32x4 a, rtk_u32x4 b) {
    return a + b;
}

static inline rtk_u32x4 rtk_u32x4_sub(rtk_u32x4 a, rtk_u32x4 b) {
    return a - b;
}

static inline bool rtk_u32x4_is_zero(rtk_u32x4 vector) {
    rtk_u64x2 halves = (rtk_u64x2)vector;
    return !(halves[0] | halves[1]);
}
#else
typedef union rtk_u32x4 {
    uint32_t lanes[4];
    uint64_t halves[2];
} rtk_u32x4;
#define RTK_LANE(vector, index) ((vector).lanes[index])

static inline rtk_u32x4 rtk_u32x4_of_halves(uint64_t first, uint64_t second) {
    return (rtk_u32x4){.halves = {first, second}};
}

static inline rtk_u32x4 rtk_u32x4_add(rtk_u32x4 a, rtk_u32x4 b) {
    for (int i = 0; i < 4; i++)
        a.lanes[i] += b.lanes[i];
    return a;
}

static inline rtk_u32x4 rtk_u32x4_sub(rtk_u32x4 a, rtk_u32x4 b) {
    for (int i = 0; i < 4; i++)
        a.lanes[i] -= b.lanes[i];
    return a;
}

static inline bool rtk_u32x4_is_zero(rtk_u32x4 vector) {
    return !(vector.halves[0] | vector.halves[1]);
}
#endif

static inline rtk_u32x4 rtk_u32x4_load(const void *from) {
    rtk_u32x4 vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

static inline void rtk_u32x4_store(void *to, rtk_u32x4 vector) {
    memcpy(to, &vector, sizeof vector);
}

#endif
