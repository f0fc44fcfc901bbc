/* Objects through their field tables: definitions into state, and properties by path. */
#ifndef RTK_WORLD_PROPERTY_H
#define RTK_WORLD_PROPERTY_H

#include "world/store.h"

/* What every object has: name, id and rewindable. */
extern const rtk_struct rtk_object_fields;

rtk_value rtk_object_name(rtk_world *world, const void *object);

/* The `name` of a definition, which rtk_create moves into the rtk_object. */
#define RTK_NAME_OPTION(def_type)                                                                  \
    RTK_TEXT(def_type, name, "What `world:find` and messages know it by.", .get = rtk_object_name)

/* rtk_struct_check, and that the objects it names are alive and of the right kinds. */
rtk_status rtk_def_check(rtk_world *world, const rtk_struct *table, const void *def);
/* Copies a checked definition into state, field by field, with keys for its pointers. */
rtk_status rtk_def_store(rtk_world *world, const rtk_struct *table, const void *def, void *state);
/* The other way. An object that is gone comes back as 0. */
void rtk_def_load(const rtk_world *world, const rtk_struct *table, const void *state, void *def);

/* A path, resolved. It holds pointers to tables, so it may be cached but is not state. */
typedef struct rtk_property {
    rtk_id object;
    const rtk_field *field;
    const rtk_struct *table; /* That holds the field. */
    size_t base;             /* Where that struct lies in the object. */
    rtk_name dynamic;        /* Its name, if it is one of the object's own. */
} rtk_property;

/* The type of a property of the object's own, or NULL. It wins over a built-in one, unless the
 * name is reserved (world/reserved.h). */
const rtk_field *rtk_own_field(rtk_world *world, const void *object, const char *name,
                               size_t length);

/* One step of a path: a property of the object, or of a nested struct. These set no error. */
bool rtk_property_of(rtk_world *world, const void *object, const char *name, size_t length,
                     rtk_property *out);
bool rtk_property_within(const rtk_property *nested, const char *name, size_t length,
                         rtk_property *out);
void rtk_suggest_properties(rtk_world *world, const void *object, rtk_suggestion *suggestion);

/* A whole path, through nested structs and on into the objects that fields name. */
rtk_status rtk_property_find(rtk_world *world, rtk_id object, const char *path, rtk_property *out);

/* `object` is the living one that the property names. An absent object reads as nil. */
rtk_value rtk_property_get(rtk_world *world, const void *object, const rtk_property *property);
rtk_status rtk_property_set(rtk_world *world, const void *object, const rtk_property *property,
                            rtk_value value);

/* A nested struct as a whole, in the form of a definition. */
enum { RTK_LARGEST_NESTED = 512 };
void rtk_property_load(const rtk_world *world, const void *object, const rtk_property *nested,
                       void *def);
rtk_status rtk_property_store(rtk_world *world, const void *object, const rtk_property *nested,
                              const void *def);

/* rtk_field_accept, and that an object is alive and of the right kind. */
rtk_status rtk_accept(rtk_world *world, const rtk_field *field, rtk_value *value);
/* Checks those of the two that are given and copies them out; the others come out as no move. The
 * places to copy to may be NULL. */
rtk_status rtk_accept_place(rtk_world *world, const rtk_vec3 *position, const rtk_quat *rotation,
                            rtk_vec3 *position_out, rtk_quat *rotation_out);
/* A field that takes any value of the type, with integers counted as numbers. NULL for nil. */
const rtk_field *rtk_field_for_type(rtk_type type);
/* Checks an argument of a public call, naming it and the object if it is refused. */
rtk_status rtk_check_argument(rtk_world *world, const void *object, const char *name,
                              rtk_value *value);

#endif
