/* What the library needs to know of any rtk_value. */
#ifndef RTK_BASE_VALUE_H
#define RTK_BASE_VALUE_H

#include <retake/base.h>

/* With its article, for messages: "a number". */
const char *rtk_type_name(rtk_type type);
/* How many of `floats` a vector, rotation or colour uses; 0 for other types. */
uint32_t rtk_type_floats(rtk_type type);
/* Writes it as a person would read it, and returns `text`. */
const char *rtk_value_format(rtk_value value, char *text, size_t size);
/* Which float of a vector or a colour a letter such as 'x' or 'a' names; otherwise -1. */
int rtk_type_float_named(rtk_type type, char letter);

#endif
