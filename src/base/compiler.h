/* Hints for compilers that take them. */
#ifndef PDLVM_BASE_COMPILER_H
#define PDLVM_BASE_COMPILER_H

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

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* For messages: "%u value%s", count, PLURAL(count). */
#define PLURAL(count) ((count) == 1 ? "" : "s")

#endif
