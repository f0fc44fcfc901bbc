/* The forms that other compilers get must give the same results. */
#define RTK_PLAIN_C
#include "arithmetic_test.c" /* NOLINT(bugprone-suspicious-include) */
