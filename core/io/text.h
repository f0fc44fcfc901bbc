/* Looking into text that need not end in a zero. */
#ifndef RTK_IO_TEXT_H
#define RTK_IO_TEXT_H

#include "io/file.h"

static inline rtk_bytes rtk_text_skip(rtk_bytes text, size_t count) {
    return (rtk_bytes){text.data + count, text.size - count};
}

bool rtk_text_starts(rtk_bytes text, const char *start);
/* Without a UTF-8 byte-order mark, or space at its start. */
rtk_bytes rtk_text_trim(rtk_bytes text);
/* What follows the first `part`; its data is NULL if there is none. */
rtk_bytes rtk_text_after(rtk_bytes text, const char *part);
/* The number of the line that a place in the text is on, from 1. */
size_t rtk_text_line(rtk_bytes text, const uint8_t *place);
/* The decimal number that it starts with, in any locale, or 0. */
double rtk_text_number(rtk_bytes text);
/* Converts UTF-16, told by its byte-order mark, to UTF-8. False when out of memory. */
bool rtk_text_to_utf8(rtk_arena *arena, rtk_bytes *text);

#endif
