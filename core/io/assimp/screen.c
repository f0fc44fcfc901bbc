/* Assimp's parsers recurse, and take memory for whatever count a file claims. This looks first. */
#include "io/assimp/scene.h"
#include "io/text.h"

static size_t line_at(rtk_bytes file, const uint8_t *place) {
    size_t line = 1;
    for (const uint8_t *at = file.data; at < place; at++)
        line += *at == '\n';
    return line;
}

static rtk_status check_nesting(rtk_bytes file, const char *open, const char *close,
                                const char *empty_end, rtk_error *error) {
    size_t depth = 0;
    bool in_tag = false;
    for (rtk_bytes rest = file; rest.size; rest = rtk_text_skip(rest, 1)) {
        char c = (char)rest.data[0];
        if (c == open[0] && rtk_text_starts(rest, open)) {
            depth++;
            in_tag = empty_end != NULL;
        } else if ((c == close[0] && rtk_text_starts(rest, close)) ||
                   (in_tag && rtk_text_starts(rest, empty_end))) {
            depth -= depth > 0;
        }
        in_tag = in_tag && c != '>';
        if (depth > RTK_DEEPEST_FILE_NESTING)
            return rtk_fail(error, RTK_LIMIT, "line %zu: nesting is past the limit of %d deep",
                            line_at(file, rest.data), RTK_DEEPEST_FILE_NESTING);
    }
    return RTK_OK;
}

static size_t count_words(rtk_bytes text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] > ' ' && (i == 0 || text.data[i - 1] <= ' ');
    return count;
}

static rtk_status check_frames(rtk_bytes file, rtk_error *error) {
    rtk_bytes claim = rtk_text_after(file, "Frames:"), motion = rtk_text_after(claim, "Time:");
    if (!motion.data)
        return RTK_OK;
    double frames = rtk_text_number(claim), channels = 0, joints = 0;
    rtk_bytes rest = {file.data, (size_t)(claim.data - file.data)};
    for (; (rest = rtk_text_after(rest, "CHANNELS")).data; joints++)
        channels += rtk_text_number(rest);
    size_t line = line_at(file, claim.data);
    uint8_t first = rtk_text_trim(claim).data[0];
    if (first < '0' || first > '9')
        return rtk_fail(error, RTK_MALFORMED, "line %zu: expected a count of frames", line);
    double numbers = rtk_max((double)count_words(motion) - 1, 0);
    if (frames * channels > numbers)
        return rtk_fail(error, RTK_MALFORMED,
                        "line %zu: truncated: it claims %.0f frames, but holds only %.0f", line,
                        frames, floor(numbers / channels));
    if (frames * rtk_max(joints, 1) > RTK_MAX_KEYS)
        return rtk_fail(error, RTK_LIMIT, "line %zu: its keys are past the limit of %d a clip",
                        line, RTK_MAX_KEYS);
    if (numbers > frames * channels && channels > 0 && frames == 0)
        return rtk_fail(error, RTK_MALFORMED, "line %zu: it claims no frames, but holds some",
                        line);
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
                            line_at(file, rest.data), count);
    }
    return RTK_OK;
}

rtk_status rtk_assimp_screen(rtk_format format, rtk_bytes file, rtk_error *error) {
    if (format == RTK_FORMAT_COLLADA) {
        RTK_TRY(check_nesting(file, "<node", "</node", "/>", error));
        return check_counts(file, error);
    }
    if (format == RTK_FORMAT_ZIPPED_COLLADA)
        return rtk_assimp_screen_zip(file, error);
    if (rtk_text_starts(file, "Kaydara"))
        return rtk_assimp_screen_binary_fbx(file, error);
    RTK_TRY(check_nesting(file, "{", "}", NULL, error));
    return format == RTK_FORMAT_BVH ? check_frames(file, error) : RTK_OK;
}
