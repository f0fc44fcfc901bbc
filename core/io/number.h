/* Numbers in text files. The C library's readers depend on the locale and need a final zero. */
#ifndef RTK_IO_NUMBER_H
#define RTK_IO_NUMBER_H

#include "io/file.h"

typedef struct rtk_number {
    double real;
    int64_t integer; /* It is exact if `is_integer`, as 64-bit ids need to be. */
    bool is_integer;
} rtk_number;

/* Reads the decimal number that the text starts with. Returns its length, or 0 if there is none. */
size_t rtk_read_number(rtk_bytes text, rtk_number *out);
/* This also takes a decimal comma, which some exporters write in French or German. */
size_t rtk_read_local_number(rtk_bytes text, rtk_number *out);

#endif
