/* User properties, as extras. */
#include "io/fbx/reader.h"
#include "io/text.h"

/* A string in a text file cannot hold a quote or a line's end, so it has words for them. */
static const char *unescaped(rtk_fbx_document *document, rtk_bytes text) {
    static const struct {
        const char *word;
        char meaning;
    } escapes[] = {{"&quot;", '"'}, {"&cr;", '\r'}, {"&lf;", '\n'}};
    char *copy = rtk_fbx_new(document, char, text.size + 1);
    for (char *end = copy; copy && text.size; end++) {
        size_t length = 1;
        *end = (char)text.data[0];
        for (size_t i = 0; !document->binary && i < RTK_COUNT(escapes); i++) {
            if (rtk_text_starts(text, escapes[i].word)) {
                *end = escapes[i].meaning;
                length = strlen(escapes[i].word);
            }
        }
        text = rtk_text_skip(text, length);
    }
    return copy;
}

/* Tools spell a type in several ways, such as "int" and "Integer". */
static bool has_type(const rtk_fbx_record *property, const char *start) {
    rtk_bytes type = rtk_fbx_text(property, RTK_FBX_PROPERTY_TYPE);
    return type.size >= strlen(start) &&
           rtk_os_equal_ignoring_case((const char *)type.data, start, strlen(start));
}

/* The type decides how many numbers count, because a single one may be followed by its range. */
static rtk_value value_of(rtk_fbx_document *document, const rtk_fbx_record *property) {
    const rtk_number *first = rtk_fbx_find_number(property, RTK_FBX_PROPERTY_VALUE);
    if (!first)
        return rtk_text_value(unescaped(document, rtk_fbx_text(property, RTK_FBX_PROPERTY_VALUE)));
    float v[4];
    for (size_t i = 0; i < 4; i++)
        v[i] = (float)rtk_fbx_number(property, RTK_FBX_PROPERTY_VALUE + i, i == 3);
    if (has_type(property, "color"))
        return rtk_color_value((rtk_color){v[0], v[1], v[2], v[3]});
    if (has_type(property, "vector"))
        return rtk_vec3_value((rtk_vec3){v[0], v[1], v[2]});
    if (has_type(property, "bool"))
        return rtk_bool_value(first->real != 0);
    bool is_whole = has_type(property, "int") || has_type(property, "enum") ||
                    has_type(property, "short") || has_type(property, "ulong");
    return is_whole && first->is_integer ? rtk_integer_value(first->integer)
                                         : rtk_number_value(first->real);
}

/* One without a value is only a heading, or a place to connect to. */
static bool is_extra(const rtk_fbx_record *property) {
    rtk_bytes flags = rtk_fbx_text(property, RTK_FBX_PROPERTY_FLAGS);
    return memchr(flags.data, 'U', flags.size) && property->value_count > RTK_FBX_PROPERTY_VALUE;
}

rtk_extras rtk_fbx_extras(rtk_fbx_document *document, const rtk_fbx_object *object) {
    const rtk_fbx_record *first = object->properties ? object->properties->children : NULL;
    uint32_t count = 0;
    for (const rtk_fbx_record *property = first; property; property = property->next)
        count += is_extra(property);
    rtk_extra *items = count ? rtk_fbx_new(document, rtk_extra, count) : NULL, *next = items;
    for (const rtk_fbx_record *property = first; items && property; property = property->next) {
        if (is_extra(property))
            *next++ = (rtk_extra){rtk_fbx_keep_text(document, rtk_fbx_text(property, 0)),
                                  value_of(document, property)};
    }
    return (rtk_extras){items, count};
}
