/* The words of a BVH file. Tools differ on case and on spacing, so neither counts. */
#include "io/bvh/reader.h"

#include "io/number.h"
#include "io/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

static bool is_mark(uint8_t c) {
    return c == '{' || c == '}' || c == ':';
}

static void skip_space(rtk_bvh *bvh) {
    while (bvh->rest.size && bvh->rest.data[0] <= ' ')
        bvh->rest = rtk_text_skip(bvh->rest, 1);
}

rtk_bytes rtk_bvh_peek(rtk_bvh *bvh) {
    skip_space(bvh);
    rtk_bytes word = {bvh->rest.data, 0};
    while (word.size < bvh->rest.size && word.data[word.size] > ' ' &&
           !is_mark(word.data[word.size]))
        word.size++;
    word.size += !word.size && bvh->rest.size;
    return word;
}

bool rtk_bvh_accept(rtk_bvh *bvh, const char *word) {
    rtk_bytes next = rtk_bvh_peek(bvh);
    if (next.size != strlen(word) ||
        !rtk_os_equal_ignoring_case((const char *)next.data, word, next.size))
        return false;
    bvh->rest = rtk_text_skip(bvh->rest, next.size);
    return true;
}

size_t rtk_bvh_line(const rtk_bvh *bvh) {
    return rtk_text_line(bvh->file, bvh->rest.data);
}

rtk_status rtk_bvh_expected(rtk_bvh *bvh, const char *what) {
    rtk_bytes found = rtk_bvh_peek(bvh);
    if (!found.size)
        return rtk_fail(bvh->error, RTK_MALFORMED, "line %zu: truncated: expected %s",
                        rtk_bvh_line(bvh), what);
    return rtk_fail(bvh->error, RTK_MALFORMED, "line %zu: expected %s, got '%.*s'",
                    rtk_bvh_line(bvh), what, found.size < 40 ? (int)found.size : 40,
                    (const char *)found.data);
}

rtk_status rtk_bvh_expect(rtk_bvh *bvh, const char *word) {
    return rtk_bvh_accept(bvh, word) ? RTK_OK : rtk_bvh_expected(bvh, word);
}

rtk_status rtk_bvh_number(rtk_bvh *bvh, const char *what, double *out) {
    skip_space(bvh);
    rtk_number number = {0};
    size_t length = rtk_read_local_number(bvh->rest, &number);
    rtk_bytes after = rtk_text_skip(bvh->rest, length);
    *out = number.real;
    if (!length || fabs(number.real) > FLT_MAX ||
        (after.size && after.data[0] > ' ' && !is_mark(after.data[0])))
        return rtk_bvh_expected(bvh, what);
    bvh->rest = after;
    return RTK_OK;
}

rtk_status rtk_read_bvh(rtk_draft *draft, rtk_bytes file, rtk_error *error) {
    rtk_bvh bvh = {.draft = draft, .file = file, .rest = file, .error = error};
    rtk_status status = rtk_bvh_read_hierarchy(&bvh);
    if (status == RTK_OK)
        status = rtk_bvh_read_motion(&bvh);
    rtk_array_free(&draft->arena.allocator, &bvh.joints);
    return status;
}
