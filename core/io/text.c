#include "io/text.h"

#include "io/number.h"

#include <string.h>

bool rtk_text_starts(rtk_bytes text, const char *start) {
    return text.size >= strlen(start) && !memcmp(text.data, start, strlen(start));
}

rtk_bytes rtk_text_trim(rtk_bytes text) {
    if (rtk_text_starts(text, "\xEF\xBB\xBF"))
        text = rtk_text_skip(text, 3);
    while (text.size && text.data[0] && strchr(" \t\r\n", text.data[0]))
        text = rtk_text_skip(text, 1);
    return text;
}

rtk_bytes rtk_text_after(rtk_bytes text, const char *part) {
    const uint8_t *found;
    while (text.size && (found = memchr(text.data, part[0], text.size))) {
        text = rtk_text_skip(text, (size_t)(found - text.data));
        if (rtk_text_starts(text, part))
            return rtk_text_skip(text, strlen(part));
        text = rtk_text_skip(text, 1);
    }
    return (rtk_bytes){0};
}

size_t rtk_text_line(rtk_bytes text, const uint8_t *place) {
    size_t line = 1;
    for (const uint8_t *at = text.data; at < place; at++)
        line += *at == '\n';
    return line;
}

double rtk_text_number(rtk_bytes text) {
    rtk_number number;
    return rtk_read_number(rtk_text_trim(text), &number) ? number.real : 0;
}

static uint8_t *put_utf8(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (uint8_t)(leads[more] | code >> 6 * more);
    while (more--)
        *out++ = (uint8_t)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

static uint32_t unit_at(const uint8_t *at, bool big_endian) {
    return (uint32_t)at[!big_endian] << 8 | at[big_endian];
}

bool rtk_text_to_utf8(rtk_arena *arena, rtk_bytes *text) {
    bool big_endian = rtk_text_starts(*text, "\xFE\xFF");
    if (!big_endian && !rtk_text_starts(*text, "\xFF\xFE"))
        return true;
    uint8_t *start = rtk_arena_allocate(arena, text->size / 2, 3), *end = start;
    if (!start)
        return false;
    for (size_t i = 2; i + 1 < text->size; i += 2) {
        uint32_t code = unit_at(text->data + i, big_endian);
        if (code >> 10 == 0x36 && i + 3 < text->size) {
            i += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(text->data + i, big_endian) & 0x3FF));
        }
        end = put_utf8(end, code);
    }
    *text = (rtk_bytes){start, (size_t)(end - start)};
    return true;
}
