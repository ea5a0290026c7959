/* Hints for compilers that take them. */
#ifndef PDLVM_BASE_COMPILER_H
#define PDLVM_BASE_COMPILER_H

#include <stdint.h>

#ifdef __GNUC__
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define COLD
#define NOINLINE
#define ALWAYS_INLINE inline
#define PREFETCH(address) ((void)(address))
#define PRINTF_LIKE(format_at, first_at)
#endif

#ifdef __has_feature
#define HAS_SANITIZER (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HAS_SANITIZER 1
#else
#define HAS_SANITIZER 0
#endif

/* The address may lie outside any object, so it is not formed as a pointer sum. */
/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
#define PREFETCH_PAST(address, bytes) PREFETCH((const void *)((uintptr_t)(address) + (bytes)))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* For messages: "%u value%s", count, PLURAL(count). */
#define PLURAL(count) ((count) == 1 ? "" : "s")

#endif
