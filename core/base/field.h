/* Reading, writing and checking a struct through its field table. These work on definitions, where
 * text and assets are pointers; world/property.h does the same for state, where they are keys. */
#ifndef RTK_BASE_FIELD_H
#define RTK_BASE_FIELD_H

#include "base/suggest.h"

/* NULL if the table, which may be NULL, has no such field or hides it. */
const rtk_field *rtk_field_find(const rtk_struct *table, const char *name, size_t length);
void rtk_suggest_fields(rtk_suggestion *suggestion, const rtk_struct *table);

/* The size of an RTK_FIELD_VALUE, whose layout is the world's business. */
enum { RTK_STORED_VALUE_SIZE = 24 };

/* The two sizes differ for an array, and for padding, which has no elements. */
size_t rtk_field_size(const rtk_field *field);
size_t rtk_field_element_size(const rtk_field *field);
rtk_type rtk_field_value_type(const rtk_field *field);
rtk_value rtk_field_default(const rtk_field *field);

static inline bool rtk_field_is_held(const rtk_field *field) {
    return field->type == RTK_FIELD_TEXT || field->type == RTK_FIELD_ASSET ||
           field->type == RTK_FIELD_CURVE;
}

static inline bool rtk_field_holds_data(const rtk_field *field) {
    return !(field->flags & RTK_COMPUTED) && field->type != RTK_FIELD_PADDING;
}

static inline bool rtk_field_is_writable(const rtk_field *field) {
    return !(field->flags & RTK_READ_ONLY) && (field->set || !(field->flags & RTK_COMPUTED));
}

/* Checks a value and converts it to the field's own type. Whether an object is alive and of the
 * right kind is for its world to check. The message does not name the field. */
rtk_status rtk_field_accept(const rtk_field *field, rtk_value *value, rtk_error *error);
/* `instance` is the struct that holds the field. An array reads as its first element. A nested
 * struct and a stored value read as nil. */
rtk_value rtk_field_read(const rtk_field *field, const void *instance);
/* Takes a value that rtk_field_accept has passed. */
void rtk_field_write(const rtk_field *field, void *instance, rtk_value value);

/* Whether `refers_to` names the kind or its family. NULL takes anything. */
bool rtk_field_takes(const rtk_field *field, const char *kind, const char *family);

#endif
