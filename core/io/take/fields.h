/* What a take records of each kind of subject. */
#ifndef RTK_IO_TAKE_FIELDS_H
#define RTK_IO_TAKE_FIELDS_H

#include <retake/world.h>

/* The field's name is `prefix` and then `name`. */
typedef void rtk_field_sink(void *context, const char *prefix, const char *name, rtk_value value);

typedef struct rtk_subject_type {
    const char *kind;
    /* NULL for one that is left out. */
    const char *(*name)(rtk_world *world, rtk_id object);
    void (*fields)(rtk_world *world, rtk_id object, rtk_field_sink *sink, void *context);
} rtk_subject_type;

/* Ends with {0}. */
extern const rtk_subject_type rtk_subject_types[];

#endif
