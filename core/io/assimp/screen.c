/* Assimp's parsers recurse, and take memory for whatever count a file claims. This looks first. */
#include "io/assimp/scene.h"
#include "io/text.h"

static rtk_status check_nesting(rtk_bytes file, rtk_error *error) {
    size_t depth = 0;
    bool in_tag = false;
    for (rtk_bytes rest = file; rest.size; rest = rtk_text_skip(rest, 1)) {
        char c = (char)rest.data[0];
        if (c == '<' && rtk_text_starts(rest, "<node")) {
            depth++;
            in_tag = true;
        } else if ((c == '<' && rtk_text_starts(rest, "</node")) ||
                   (in_tag && rtk_text_starts(rest, "/>"))) {
            depth -= depth > 0;
        }
        in_tag = in_tag && c != '>';
        if (depth > RTK_DEEPEST_FILE_NESTING)
            return rtk_fail(error, RTK_LIMIT, "line %zu: nesting is past the limit of %d deep",
                            rtk_text_line(file, rest.data), RTK_DEEPEST_FILE_NESTING);
    }
    return RTK_OK;
}

/* Each counted thing takes some of the text. Small files are let off, as tools do miscount. */
static rtk_status check_counts(rtk_bytes file, rtk_error *error) {
    const double possible = rtk_max((double)file.size, 1 << 20);
    for (rtk_bytes rest = file; (rest = rtk_text_after(rest, " count=")).size;) {
        double count = rtk_text_number(rtk_text_skip(rest, 1));
        if (count > possible)
            return rtk_fail(error, RTK_MALFORMED,
                            "line %zu: a count of %.0f is more than the file can hold",
                            rtk_text_line(file, rest.data), count);
    }
    return RTK_OK;
}

rtk_status rtk_assimp_screen(rtk_format format, rtk_bytes file, rtk_error *error) {
    if (format == RTK_FORMAT_ZIPPED_COLLADA)
        return rtk_assimp_screen_zip(file, error);
    RTK_TRY(check_nesting(file, error));
    return check_counts(file, error);
}
