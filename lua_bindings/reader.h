/* Reads nested tables into definitions. It knows where it is, so that every error has its path:
 *
 *     controller 'hero': layers[1].transitions[2].when: expected a string, got number */
#ifndef RTKL_READER_H
#define RTKL_READER_H

#include "lua_bindings/binding.h"

enum { RTKL_DEEPEST_PATH = 160 };

typedef struct rtkl_reader {
    lua_State *L;
    rtk_world *world; /* NULL while reading an asset, which cannot name objects. */
    const char *subject, *name;
    const void *object; /* With no subject, an error starts with the label of this. */
    int anchors; /* The stack slot that keeps scratch memory and host values until the call ends. */
    int depth;
    struct {
        const char *key;
        lua_Integer index;
    } path[RTKL_DEEPEST_PATH];
} rtkl_reader;

/* Pushes one value, which must stay on the stack while what was read is in use. */
void rtkl_reader_open(rtkl_reader *reader, lua_State *L, rtk_world *world, const char *subject);
/* The same for what is given to an object. Its label is only made for an error. */
void rtkl_reader_open_for(rtkl_reader *reader, lua_State *L, rtk_world *world, const void *object);
/* The same for the table of options at `index`, whose `name` joins the subject. A missing table
 * becomes an empty one. */
void rtkl_reader_open_table(rtkl_reader *reader, lua_State *L, rtk_world *world,
                            const char *subject, int index);

_Noreturn void rtkl_reader_error(const rtkl_reader *reader, const char *format, ...) RTK_PRINTF(2);
_Noreturn void rtkl_reader_expected(const rtkl_reader *reader, int index, const char *expected);

/* Pushes table[key] and adds it to the path; or, if it is nil, does neither and returns false. */
bool rtkl_enter(rtkl_reader *reader, int table, const char *key);
/* Pushes table[index] and adds it to the path, nil or not. */
void rtkl_enter_item(rtkl_reader *reader, int table, lua_Integer index);
/* For what may be given by name or by place. Always pushes; false if it is nil. */
bool rtkl_enter_either(rtkl_reader *reader, int table, const char *key, lua_Integer index);
/* Adds a step to the path for a value that is already on top of the stack. */
void rtkl_descend(rtkl_reader *reader, const char *key, lua_Integer index);
/* Undoes any of these. */
void rtkl_leave(rtkl_reader *reader);

/* Pops a value, and keeps it until the call ends. */
void rtkl_anchor(const rtkl_reader *reader);
/* Zeroed memory that Lua frees. */
void *rtkl_scratch(rtkl_reader *reader, size_t count, size_t item_size);

/* The length of a table's list part, in which a nil is an error. */
size_t rtkl_read_length(rtkl_reader *reader, int index);
/* A map's keys, which must be strings, sorted: Lua's own order differs from run to run. */
const char **rtkl_read_sorted_keys(rtkl_reader *reader, int index, size_t *count);

/* A value for the field, checked. With no field it is of the type that it looks like: a list of two
 * or three numbers is a vector, of four a colour, and yaw, pitch or roll make a rotation. */
rtk_value rtkl_read_value(rtkl_reader *reader, int index, const rtk_field *field);
double rtkl_read_number(rtkl_reader *reader, int index);
const char *rtkl_read_text(rtkl_reader *reader, int index);
/* NULL if the table at `index` lacks the key. */
const char *rtkl_read_text_at(rtkl_reader *reader, int index, const char *key);
/* Anything at all, to be handed back to a script as it is. */
rtk_value rtkl_read_payload(rtkl_reader *reader, int index);
const rtk_host_value *rtkl_read_function(rtkl_reader *reader, int index);

/* Among `other_keys`: the table may have a list part too. */
#define RTKL_LIST_PART "#"
#define RTKL_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Reads the fields that the table gives over those in `def`. Any other key is an error unless it
 * is among `other_keys`, which are left to the caller even where a field has the same name. Either
 * `fields` or `other_keys` may be NULL. */
void rtkl_read_struct(rtkl_reader *reader, int index, const rtk_struct *fields, void *def,
                      const char *const *other_keys);
/* The same, for a table whose keys the caller has checked. */
void rtkl_read_fields(rtkl_reader *reader, int index, const rtk_struct *fields, void *def,
                      const char *const *other_keys);

/* If the value is a live struct of that table, such as another vcam's `lens`, copies it. */
bool rtkl_copy_nested(rtkl_reader *reader, int index, const rtk_struct *table, void *def);

/* Another spelling for a struct or an asset, wherever a field takes one: `default_blend = 0.5`. */
typedef struct rtkl_shorthand {
    const char *name; /* Of the struct's table, or the field's `refers_to`. */
    /* False if the value is not in this form. Fills the struct, or pushes the asset. */
    bool (*read)(rtkl_reader *reader, int index, void *out);
} rtkl_shorthand;

/* It must be static. */
void rtkl_add_shorthand(lua_State *L, const rtkl_shorthand *shorthand);
/* NULL unless a shorthand made an asset of the value. */
const void *rtkl_read_short_asset(rtkl_reader *reader, int index, const char *kind);
/* Reads a nested struct in any of its forms over what is in `def`. */
void rtkl_read_nested(rtkl_reader *reader, int index, const rtk_struct *table, void *def);

typedef double rtkl_time_reader(rtkl_reader *reader, int index, void *context);

/* A list of `{time, value}`, each with an optional `interpolation`, and a `tangent` or an
 * `in_tangent` and an `out_tangent`. `keys` comes with its interpolation and wrap. `field` is as
 * for rtkl_read_value, and the values' type is returned; a value may also be a list of numbers of
 * any one length, where `keys->width` is given. With no `read_time`, times are numbers. */
rtk_type rtkl_read_keys(rtkl_reader *reader, int index, const rtk_field *field,
                        rtkl_time_reader *read_time, void *context, rtk_keys *keys);

#endif
