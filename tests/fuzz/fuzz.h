/* What the fuzz targets share. Each defines the two functions below, and is linked either with
 * libFuzzer or with replay.c. */
#ifndef RTK_TESTS_FUZZ_H
#define RTK_TESTS_FUZZ_H

#include "base/error.h"
#include "base/maths.h"

typedef void fuzz_sink(const char *name, const void *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
/* Gives `seed` each input to start from. */
void fuzz_make_seeds(fuzz_sink *seed);

/* Unlike assert, it stays in release builds. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* Whether a call succeeded. If it did not, its error must agree and say why. */
bool fuzz_accepted(rtk_status status, const rtk_error *error);
/* Refuses large blocks. A few bytes may rightly ask for gigabytes, and filling them finds
 * nothing. */
extern const rtk_allocator fuzz_allocator;
/* The input as a string, to be freed with free(). */
char *fuzz_text(const uint8_t *data, size_t size);
/* Imports the input as a file of that name, and uses the model if there is one. */
void fuzz_model(const char *name, const uint8_t *data, size_t size);

#endif
