/* Rows of a field table for the state that is neither an option nor a property.
 *
 * Every byte of state has a row, so that state can be named and stored without its memory layout.
 * A row takes its name from its member, and that name is kept for good. Each macro also takes a
 * member that is an array of its type. */
#ifndef RTK_WORLD_STATE_FIELDS_H
#define RTK_WORLD_STATE_FIELDS_H

#include <retake/base.h>

struct rtk_stored;

/* clang-format off */
#define RTK_MEMBER(owner, member) (((owner *)0)->member)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot stand in parentheses. */
#define RTK_ONE_OR_MANY(c_type, result) c_type: (result), c_type *: (result)

/* uint64_t is left out on purpose. Every key is one, so its row has to say what it holds. */
#define RTK_FIELD_TYPE_OF(value) _Generic((value), \
    RTK_ONE_OR_MANY(bool, RTK_FIELD_BOOL), \
    RTK_ONE_OR_MANY(int8_t, RTK_FIELD_INT8), \
    RTK_ONE_OR_MANY(int16_t, RTK_FIELD_INT16), \
    RTK_ONE_OR_MANY(int32_t, RTK_FIELD_INT), \
    RTK_ONE_OR_MANY(int64_t, RTK_FIELD_INT64), \
    RTK_ONE_OR_MANY(uint8_t, RTK_FIELD_UINT8), \
    RTK_ONE_OR_MANY(uint16_t, RTK_FIELD_UINT16), \
    RTK_ONE_OR_MANY(uint32_t, RTK_FIELD_UINT32), \
    RTK_ONE_OR_MANY(float, RTK_FIELD_FLOAT), \
    RTK_ONE_OR_MANY(double, RTK_FIELD_DOUBLE), \
    RTK_ONE_OR_MANY(rtk_vec2, RTK_FIELD_VEC2), \
    RTK_ONE_OR_MANY(rtk_vec3, RTK_FIELD_VEC3), \
    RTK_ONE_OR_MANY(rtk_quat, RTK_FIELD_QUAT), \
    RTK_ONE_OR_MANY(rtk_color, RTK_FIELD_COLOR), \
    RTK_ONE_OR_MANY(struct rtk_stored, RTK_FIELD_VALUE))

/* The long form, for a row whose name is not its member's, as after the member was renamed. */
#define RTK_STATE_ROW(row_name, field_type, owner, member, table) \
    {.name = (row_name), .help = "", .type = (field_type), .offset = offsetof(owner, member), \
     .flags = RTK_HIDDEN, .nested = (table), .size = sizeof(RTK_MEMBER(owner, member))}

/* A number, a bool, an enum, a vector or an rtk_stored. The compiler finds the type. */
#define RTK_STATE(owner, member) \
    RTK_STATE_ROW(#member, RTK_FIELD_TYPE_OF(RTK_MEMBER(owner, member)), owner, member, NULL)
/* These are for an rtk_id or a typed id, an rtk_asset_key, an rtk_name, and a plain uint64_t. */
#define RTK_STATE_OBJECT(owner, member) RTK_STATE_ROW(#member, RTK_FIELD_OBJECT, owner, member, NULL)
#define RTK_STATE_ASSET(owner, member) RTK_STATE_ROW(#member, RTK_FIELD_ASSET, owner, member, NULL)
#define RTK_STATE_TEXT(owner, member) RTK_STATE_ROW(#member, RTK_FIELD_TEXT, owner, member, NULL)
#define RTK_STATE_UINT64(owner, member) RTK_STATE_ROW(#member, RTK_FIELD_UINT64, owner, member, NULL)
#define RTK_STATE_STRUCT(owner, member, table) \
    RTK_STATE_ROW(#member, RTK_FIELD_STRUCT, owner, member, table)
/* These two also say which kinds it may name, as "clip|blend tree", so that a load refuses others.
 * An asset must be there if the flags are RTK_REQUIRED. */
#define RTK_STATE_OBJECT_OF(owner, member, kinds) \
    {.name = #member, .help = "", .type = RTK_FIELD_OBJECT, .offset = offsetof(owner, member), \
     .flags = RTK_HIDDEN, .refers_to = (kinds), .size = sizeof(RTK_MEMBER(owner, member))}
#define RTK_STATE_ASSET_OF(owner, member, kinds, row_flags) \
    {.name = #member, .help = "", .type = RTK_FIELD_ASSET, .offset = offsetof(owner, member), \
     .flags = RTK_HIDDEN | (row_flags), .refers_to = (kinds), .size = sizeof(RTK_MEMBER(owner, member))}

/* This is for a number or an enum that a load must find from `low` to `high`. */
#define RTK_STATE_IN(owner, member, low, high) \
    {.name = #member, .help = "", .type = RTK_FIELD_TYPE_OF(RTK_MEMBER(owner, member)), \
     .offset = offsetof(owner, member), .flags = RTK_HIDDEN, RTK_RANGE(low, high), \
     .size = sizeof(RTK_MEMBER(owner, member))}

/* This is for an rtk_vec3 that is a point in world space; see shift.h. */
#define RTK_STATE_POINT(owner, member) \
    {.name = #member, .help = "", .type = RTK_FIELD_VEC3, .offset = offsetof(owner, member), \
     .flags = RTK_HIDDEN | RTK_WORLD_POINT, .size = sizeof(RTK_MEMBER(owner, member))}
#define RTK_PADDING(owner, member) RTK_STATE_ROW(#member, RTK_FIELD_PADDING, owner, member, NULL)

/* A pointer to a table that needs no name of its own. It works at file scope only. */
#define RTK_TABLE(c_type, field_array) (&(const rtk_struct){RTK_STRUCT(#c_type, c_type, field_array)})

/* An entry of a kind's `lists` whose items are structs. */
#define RTK_LIST(list_name, c_type, field_array) \
    {(list_name), sizeof(c_type), RTK_TABLE(c_type, field_array)}
/* An entry whose items are bare values: RTK_LIST_OF("members", rtk_id, RTK_FIELD_OBJECT). */
#define RTK_LIST_OF(list_name, c_type, field_type) \
    {(list_name), sizeof(c_type), &(const rtk_struct){#c_type, sizeof(c_type), \
        &(const rtk_field){"value", "", (field_type), .flags = RTK_HIDDEN, .size = sizeof(c_type)}, 1}}
/* clang-format on */

#endif
