/* Text FBX. A record is `Name: value, value { children }`, an array is `*3 { a: 1,2,3 }`, and a
 * comment runs from a semicolon to the end of its line. */
#include "io/text.h"
#include "io/fbx/document.h"

#include <math.h>

typedef struct parser {
    rtk_fbx_document *document;
    rtk_bytes rest;
    RTK_ARRAY(rtk_fbx_value) values; /* These belong to the record that is being read. */
} parser;

/* Returns the next character that counts, or 0 at the end. Commas count for nothing, because some
 * lists start or end with one. */
static uint8_t peek(rtk_bytes *text) {
    for (bool in_comment = false; text->size; *text = rtk_text_skip(*text, 1)) {
        uint8_t c = text->data[0];
        in_comment = c == ';' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && c > ' ' && c != ',')
            return c;
    }
    return 0;
}

static bool ends_word(rtk_bytes text, size_t at) {
    uint8_t c = at < text.size ? text.data[at] : 0;
    return c <= ' ' || c == ',' || c == ':' || c == ';' || c == '{' || c == '}' || c == '"';
}

static rtk_bytes word_at(rtk_bytes text) {
    size_t size = 0;
    while (!ends_word(text, size))
        size++;
    return (rtk_bytes){text.data, size};
}

/* Returns the length of the name that the text starts with, up to and including its colon. */
static size_t name_length(rtk_bytes text) {
    size_t size = word_at(text).size;
    while (size && size < text.size && (text.data[size] == ' ' || text.data[size] == '\t'))
        size++;
    return size && size < text.size && text.data[size] == ':' ? size + 1 : 0;
}

/* Each C library has its own words for what is not finite: "nan", "-nan(ind)", "1.#INF". */
static size_t read_number(rtk_bytes text, rtk_number *out) {
    size_t length = rtk_read_number(text, out);
    if (length && ends_word(text, length))
        return length;
    rtk_bytes word = word_at(text);
    *out = (rtk_number){.real = NAN};
    for (size_t i = 0; i + 3 <= word.size; i++) {
        const char *letters = (const char *)word.data + i;
        if (letters[0] == '#' || rtk_os_equal_ignoring_case(letters, "nan", 3) ||
            rtk_os_equal_ignoring_case(letters, "inf", 3) ||
            rtk_os_equal_ignoring_case(letters, "ind", 3))
            return word.size;
    }
    return 0;
}

static bool expected(rtk_fbx_document *document, rtk_bytes text, const char *what) {
    if (!text.size)
        return rtk_fbx_fail(document, RTK_MALFORMED, text.data, "truncated: expected %s", what);
    size_t size = word_at(text).size;
    return rtk_fbx_fail(document, RTK_MALFORMED, text.data, "expected %s, got '%.*s'", what,
                        size > 40 ? 40 : (int)size + !size, (const char *)text.data);
}

/* Takes all that comes before the mark, and the mark. */
static bool take_until(parser *self, const char *mark, rtk_bytes *out) {
    rtk_bytes after = rtk_text_after(self->rest, mark);
    if (!after.data)
        return rtk_fbx_fail(self->document, RTK_MALFORMED, self->rest.data,
                            "truncated: expected a closing %s", mark);
    *out = (rtk_bytes){self->rest.data, self->rest.size - after.size - 1};
    self->rest = after;
    return true;
}

static bool ends_in_comment(rtk_bytes text) {
    if (!memchr(text.data, ';', text.size))
        return false;
    size_t at = text.size;
    while (at && !strchr(";\r\n", text.data[at - 1]))
        at--;
    return at && text.data[at - 1] == ';';
}

/* The count after the star is not trusted: the numbers that follow are the array. */
static bool parse_array(parser *self, rtk_bytes *out) {
    self->rest = rtk_text_skip(self->rest, word_at(self->rest).size);
    if (peek(&self->rest) != '{')
        return expected(self->document, self->rest, "the { of an array");
    self->rest = rtk_text_skip(self->rest, 1);
    peek(&self->rest);
    self->rest = rtk_text_skip(self->rest, name_length(self->rest));
    out->data = self->rest.data;
    for (rtk_bytes part = {0}; take_until(self, "}", &part);) {
        out->size = (size_t)(part.data - out->data) + part.size;
        if (!ends_in_comment(part))
            return true;
        while (self->rest.size && !strchr("\r\n", self->rest.data[0]))
            self->rest = rtk_text_skip(self->rest, 1);
    }
    return false;
}

static bool parse_value(parser *self, rtk_fbx_value *out) {
    *out = (rtk_fbx_value){.type = self->rest.data[0] == '*' ? RTK_FBX_ARRAY : RTK_FBX_TEXT};
    if (out->type == RTK_FBX_ARRAY)
        return parse_array(self, &out->bytes);
    if (self->rest.data[0] == '"') {
        self->rest = rtk_text_skip(self->rest, 1);
        return take_until(self, "\"", &out->bytes);
    }
    rtk_bytes word = word_at(self->rest);
    if (read_number(self->rest, &out->number))
        out->type = RTK_FBX_NUMBER;
    else if (word.size && (word.data[0] | 0x20) >= 'a')
        out->bytes = word;
    else
        return expected(self->document, self->rest, "a value");
    self->rest = rtk_text_skip(self->rest, word.size);
    return true;
}

static rtk_fbx_record *parse_record(parser *self) {
    rtk_fbx_document *document = self->document;
    rtk_bytes name = word_at(self->rest);
    if (!name_length(self->rest))
        expected(document, self->rest, "the name of an FBX record");
    self->rest = rtk_text_skip(self->rest, name_length(self->rest));
    self->values.count = 0;
    for (uint8_t c; rtk_fbx_ok(document) && (c = peek(&self->rest)) != 0;) {
        rtk_fbx_value value;
        if (c == '{' || c == '}' || name_length(self->rest) || !parse_value(self, &value) ||
            !rtk_fbx_push(document, &self->values, value))
            break;
    }
    rtk_fbx_record *record = rtk_fbx_new(document, rtk_fbx_record, 1);
    rtk_fbx_value *values = rtk_fbx_new(document, rtk_fbx_value, self->values.count);
    if (!values)
        return NULL;
    for (size_t i = 0; i < self->values.count; i++)
        values[i] = self->values.items[i];
    *record = (rtk_fbx_record){name, values, self->values.count};
    return record;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static bool parse_children(parser *self, rtk_fbx_record *parent, int depth) {
    if (depth > RTK_DEEPEST_FILE_NESTING)
        return rtk_fbx_fail(self->document, RTK_LIMIT, self->rest.data,
                            "nesting is past the limit of %d deep", RTK_DEEPEST_FILE_NESTING);
    for (rtk_fbx_record **link = &parent->children;; link = &(*link)->next) {
        uint8_t c = peek(&self->rest);
        if (!c)
            return !depth || expected(self->document, self->rest, "a closing }");
        if (c == '}' && depth) {
            self->rest = rtk_text_skip(self->rest, 1);
            return true;
        }
        *link = parse_record(self);
        if (!*link)
            return false;
        if (!peek(&self->rest) && !(*link)->value_count)
            return expected(self->document, self->rest, "a value or {");
        if (peek(&self->rest) != '{')
            continue;
        self->rest = rtk_text_skip(self->rest, 1);
        if (!parse_children(self, *link, depth + 1))
            return false;
    }
}

/* The oldest files give their version only in their first comment, as in "; FBX 6.1.0". */
static int64_t version_of(const rtk_fbx_document *document) {
    const rtk_fbx_record *header = rtk_fbx_child(&document->root, "FBXHeaderExtension");
    const rtk_number *given = rtk_fbx_find_number(rtk_fbx_child(header, "FBXVersion"), 0);
    if (given && given->is_integer)
        return given->integer;
    rtk_bytes text = rtk_text_trim(document->file);
    rtk_number number;
    bool found = rtk_text_starts(text, "; FBX ") &&
                 rtk_read_number(rtk_text_skip(text, strlen("; FBX ")), &number) &&
                 rtk_fbx_is_index(number.real, 100);
    return found ? (int64_t)round(number.real * 1000) : 0;
}

bool rtk_fbx_parse_text(rtk_fbx_document *document) {
    parser self = {.document = document, .rest = document->file};
    parse_children(&self, &document->root, 0);
    rtk_array_free(&document->draft->arena.allocator, &self.values);
    document->version = version_of(document);
    if (!document->version)
        return rtk_fbx_fail(document, RTK_MALFORMED, NULL, "it is not FBX: it has no FBXVersion");
    /* An old file may not parse, and then its age is the cause to give. */
    rtk_error fault = document->error;
    document->error.status = RTK_OK;
    if (rtk_fbx_check_version(document) || fault.status == RTK_NO_MEMORY)
        document->error = fault;
    return rtk_fbx_ok(document);
}

rtk_fbx_numbers rtk_fbx_decode_text(rtk_fbx_document *document, const rtk_fbx_value *array) {
    size_t room = 1, count = 0;
    for (size_t i = 0; i < array->bytes.size; i++)
        room += array->bytes.data[i] == ',';
    double *items = rtk_fbx_scratch(document, double, room);
    for (rtk_bytes rest = array->bytes; items && peek(&rest);) {
        rtk_number number;
        size_t length = read_number(rest, &number);
        if (!length || count == room) {
            expected(document, rest, length ? "commas between an array's numbers" : "a number");
            return (rtk_fbx_numbers){0};
        }
        items[count++] = number.real;
        rest = rtk_text_skip(rest, length);
    }
    return (rtk_fbx_numbers){items, count};
}
