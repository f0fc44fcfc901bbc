/* What benchmarks share: clocks, and stopping at the first failure. */
#ifndef RTK_TESTS_BENCH_H
#define RTK_TESTS_BENCH_H

#include <retake/base.h>

/* Of this thread, so that other programs add little to it. */
double cpu_seconds(void);
double wall_seconds(void);

_Noreturn void give_up(const char *what, const char *detail);

#define MUST(call) ((call) == RTK_OK ? (void)0 : give_up("a call failed", #call))

/* Keeps the size of all that is allocated through it. */
rtk_allocator weighing_allocator(size_t *bytes);

#endif
