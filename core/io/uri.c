#include "io/uri.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>

static int hex_digit(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    int letter = c | 0x20;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

/* Takes one byte, undoing %XX. A percent sign that starts no escape stands for itself. */
static uint8_t next_unescaped(const char **text) {
    const char *at = (*text)++;
    if (at[0] != '%' || hex_digit(at[1]) < 0 || hex_digit(at[2]) < 0)
        return (uint8_t)at[0];
    *text += 2;
    return (uint8_t)(hex_digit(at[1]) * 16 + hex_digit(at[2]));
}

/* Both alphabets: the usual one and the one for URLs. */
static int base64_digit(uint8_t c) {
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    if (c == '+' || c == '-')
        return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

rtk_status rtk_decode_base64(const char *text, uint8_t *data, size_t *size, rtk_error *error) {
    uint32_t bits = 0, bit_count = 0;
    bool padded = false;
    for (const char *at = text; *at;) {
        uint8_t c = next_unescaped(&at);
        padded = padded || c == '=';
        if (c == '=' || c == ' ' || c == '\t' || c == '\r' || c == '\n')
            continue;
        int digit = base64_digit(c);
        if (digit < 0 || padded)
            return rtk_fail(error, RTK_MALFORMED, "character %td of its data is not valid base64",
                            at - text);
        bits = (bits & 0xFF) << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[(*size)++] = (uint8_t)(bits >> bit_count);
        }
    }
    return RTK_OK;
}

static rtk_status read_data(rtk_arena *arena, const char *uri, rtk_bytes *out, rtk_error *error) {
    static const char marker[] = ";base64";
    const ptrdiff_t marker_length = sizeof marker - 1;
    const char *comma = strchr(uri, ',');
    if (!comma)
        return rtk_fail(error, RTK_MALFORMED, "a data: URI needs a comma before its data");
    const char *text = comma + 1;
    uint8_t *data = rtk_arena_allocate(arena, strlen(text), 1);
    if (!data)
        return rtk_out_of_memory(error);

    size_t size = 0;
    if (comma - uri >= marker_length &&
        rtk_os_equal_ignoring_case(comma - marker_length, marker, marker_length))
        RTK_TRY(rtk_decode_base64(text, data, &size, error));
    else
        while (*text)
            data[size++] = next_unescaped(&text);
    *out = (rtk_bytes){data, size};
    return RTK_OK;
}

/* A colon before the first slash ends a scheme or a drive's letter. */
static bool is_relative(const char *path) {
    return path[0] != '/' && path[strcspn(path, ":/")] != ':';
}

/* `path` has room for `uri`. Tools on Windows leave backslashes. */
static bool unescape_path(const char *uri, char *path) {
    while (*uri) {
        uint8_t c = next_unescaped(&uri);
        if (!c)
            return false;
        *path++ = (char)(c == '\\' ? '/' : c);
    }
    *path = '\0';
    return true;
}

static rtk_status ask_host(rtk_draft *draft, const char *name, rtk_bytes *out, rtk_error *error) {
    rtk_bytes given = {0};
    rtk_error cause = {RTK_NOT_FOUND, "the host has no such file"};
    rtk_status status = draft->read_file(draft->read_context, name, &given, &cause);
    if (status != RTK_OK)
        return rtk_fail(error, status, "%.200s: %s", name, cause.message);
    if (given.size > RTK_MAX_FILE_BYTES)
        return rtk_fail(error, RTK_LIMIT, "%.200s: it is past the limit of 2 GiB for a file", name);
    uint8_t *copy = rtk_arena_allocate(&draft->arena, given.size + 1, 1);
    if (!copy)
        return rtk_out_of_memory(error);
    if (given.size)
        memcpy(copy, given.data, given.size);
    *out = (rtk_bytes){copy, given.size};
    return RTK_OK;
}

static rtk_status read_relative(rtk_draft *draft, const char *uri, rtk_bytes *out,
                                rtk_error *error) {
    const char *folder = draft->folder;
    char name[RTK_PATH_SIZE], path[RTK_PATH_SIZE], verbatim[RTK_PATH_SIZE];
    if ((size_t)snprintf(verbatim, sizeof verbatim, "%s%s", folder ? folder : "", uri) >=
        RTK_PATH_SIZE)
        return rtk_fail(error, RTK_LIMIT, "the path is past the limit of %d bytes",
                        RTK_PATH_SIZE - 1);
    if (!unescape_path(uri, name) || !name[0])
        return rtk_fail(error, RTK_MALFORMED, "\"%.200s\" is not a file's name", uri);
    if (!is_relative(name))
        return rtk_fail(error, RTK_MALFORMED,
                        "\"%.200s\" is refused: a URI must be a relative path or data:, "
                        "not a network or absolute one",
                        uri);
    if (draft->read_file)
        return ask_host(draft, name, out, error);
    if (!folder)
        return rtk_fail(error, RTK_IO, "\"%.200s\" is a file, and no folder was given to look in",
                        uri);

    /* Some exporters do not escape, so "a%20b.bin" may be the file's real name. */
    snprintf(path, sizeof path, "%s%s", folder, name);
    rtk_os_file_info unused;
    bool is_verbatim =
        !rtk_os_path_describe(path, &unused) && rtk_os_path_describe(verbatim, &unused);
    return rtk_file_read(&draft->arena, is_verbatim ? verbatim : path, out, error);
}

rtk_status rtk_uri_read(rtk_draft *draft, const char *uri, rtk_bytes *out, rtk_error *error) {
    if (rtk_os_equal_ignoring_case(uri, "data:", strlen("data:")))
        return read_data(&draft->arena, uri, out, error);
    return read_relative(draft, uri, out, error);
}
