/* The kind of an object that is a definition's settings followed by memory, and that a system runs
 * through the functions of a type. It lies below the systems so that a language binding can give
 * its own types a kind that every world shares. */
#ifndef RTK_WORLD_COMPONENT_H
#define RTK_WORLD_COMPONENT_H

#include "world/store.h"

RTK_STATE_BEGIN
/* Its settings follow, and then its memory. */
typedef struct rtk_live_component {
    rtk_object object;
    bool primed; /* It has run since it was added. */
    uint8_t unused[7];
} rtk_live_component;
RTK_STATE_END

/* What the `internal` of a type points to. */
typedef struct rtk_component_kind {
    rtk_kind kind;
    const struct rtk_component_type *type;
    /* Only for one that a script defines: sets up what the script keeps. */
    rtk_status (*created)(rtk_world *world, const rtk_live_component *live);
} rtk_component_kind;

#define RTK_WORDS_FOR(size) (((size) + 7) / 8 * 8)

/* These are the rows of a live component beyond its settings. The settings and the memory are each
 * padded to whole words. */
enum { RTK_COMPONENT_ROWS = 5 };
/* clang-format off */
#define RTK_MEMORY_OFFSET(settings_size) (sizeof(rtk_live_component) + RTK_WORDS_FOR(settings_size))
#define RTK_PADDING_AFTER(start, used) \
    {"unused", "", RTK_FIELD_PADDING, (uint32_t)((start) + (used)), RTK_HIDDEN, \
     .size = RTK_WORDS_FOR(used) - (used)}
#define RTK_COMPONENT_STATE(settings_size, memory_size, memory_type, memory_table) { \
    RTK_STATE(rtk_live_component, primed), \
    RTK_PADDING(rtk_live_component, unused), \
    RTK_PADDING_AFTER(sizeof(rtk_live_component), settings_size), \
    {"memory", "", (memory_type), (uint32_t)RTK_MEMORY_OFFSET(settings_size), RTK_HIDDEN, \
     .nested = (memory_table), .size = (memory_size)}, \
    RTK_PADDING_AFTER(RTK_MEMORY_OFFSET(settings_size), memory_size)}
/* clang-format on */

/* Defines the kind of the type `symbol`, as `symbol` with `_kind` after it. */
#define RTK_COMPONENT_KIND(symbol, family_name, short_name, settings_table, def_type,              \
                           memory_table, memory_type, created_function, help_text)                 \
    static const rtk_field symbol##_state[] = RTK_COMPONENT_STATE(                                 \
        sizeof(def_type), sizeof(memory_type), RTK_FIELD_STRUCT, memory_table);                    \
    static const rtk_component_kind symbol##_kind = {                                              \
        {.name = family_name "." short_name,                                                       \
         .family = (family_name),                                                                  \
         .help = (help_text),                                                                      \
         .size = sizeof(rtk_live_component) + RTK_WORDS_FOR(sizeof(def_type)) +                    \
                 RTK_WORDS_FOR(sizeof(memory_type)),                                               \
         .def = (settings_table),                                                                  \
         .def_offset = sizeof(rtk_live_component),                                                 \
         .fields = &(const rtk_struct){short_name, 0, symbol##_state, RTK_COMPONENT_ROWS}},        \
        &(symbol),                                                                                 \
        (created_function)}

#endif
