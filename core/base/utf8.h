/* Reading UTF-8. The C library can do that only in a locale that the host has chosen. */
#ifndef RTK_BASE_UTF8_H
#define RTK_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

/* Moves past one character. Returns false for bytes that RFC 3629 forbids, and then moves past at
 * least one of them. */
static inline bool rtk_utf8_next(const char **text, uint32_t *codepoint) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *at = (const uint8_t *)*text;
    uint8_t lead = *at++;
    int following = lead < 0xC2 || lead > 0xF4 ? 0 : 1 + (lead >= 0xE0) + (lead >= 0xF0);
    int missing = following;
    uint32_t code = following ? lead & (0x3Fu >> following) : lead;
    for (; missing && (*at & 0xC0) == 0x80; missing--)
        code = code << 6 | (*at++ & 0x3F);
    *text = (const char *)at;
    *codepoint = code;
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return following ? !missing && code >= least[following] && code <= 0x10FFFF && !is_surrogate
                     : lead < 0x80;
}

#endif
