/* Components: as assets, and as live objects that belong to a vcam. */
#ifndef RTK_CAMERA_COMPONENT_H
#define RTK_CAMERA_COMPONENT_H

#include "base/asset.h"
#include "camera/view.h"
#include "world/component.h"
#include "world/store.h"

#include <retake/camera_components.h>

struct rtk_component {
    rtk_asset asset;
    const rtk_component_type *type;
    void *def;
};

/* By slot. */
extern const rtk_asset_kind rtk_component_asset_kinds[];

#define RTK_BODY_FAMILY "body"
#define RTK_AIM_FAMILY "aim"
#define RTK_NOISE_FAMILY "noise"
#define RTK_EXTENSION_FAMILY "extension"

/* Defines the type `symbol`, with a kind that every world shares. It ends with any further members
 * of rtk_component_type. */
#define RTK_COMPONENT_TYPE(symbol, in_slot, short_name, settings_table, def_type, memory_table,    \
                           memory_type, help_text, ...)                                            \
    extern const rtk_component_type symbol;                                                        \
    RTK_COMPONENT_KIND(symbol, in_slot##_FAMILY, short_name, settings_table, def_type,             \
                       memory_table, memory_type, NULL, help_text);                                \
    const rtk_component_type symbol = {.name = in_slot##_FAMILY "." short_name,                    \
                                       .help = (help_text),                                        \
                                       .slot = (in_slot),                                          \
                                       .settings = (settings_table),                               \
                                       .memory_size = sizeof(memory_type),                         \
                                       .memory = (memory_table),                                   \
                                       .internal = &symbol##_kind,                                 \
                                       __VA_ARGS__}

/* How a stock component's file ends. For `follow` it defines rtk_follow_default and the type, from
 * rtk_follow_def, follow_fields, follow_memory and follow_memory_fields. */
#define RTK_COMPONENT_WITH(symbol, in_slot, word, check_function, shift_function, ...)             \
    static const rtk_struct word##_table = {RTK_STRUCT(#word, rtk_##word##_def, word##_fields),    \
                                            .check = (check_function), .shift = (shift_function)}; \
    static const rtk_struct word##_memory_table = {                                                \
        RTK_STRUCT("memory", word##_memory, word##_memory_fields)};                                \
    rtk_##word##_def rtk_##word##_default(void) {                                                  \
        rtk_##word##_def def;                                                                      \
        rtk_struct_defaults(&word##_table, &def);                                                  \
        return def;                                                                                \
    }                                                                                              \
    RTK_COMPONENT_TYPE(symbol, in_slot, #word, &word##_table, rtk_##word##_def,                    \
                       &word##_memory_table, word##_memory, __VA_ARGS__)
#define RTK_CHECKED_COMPONENT(symbol, in_slot, word, check_function, ...)                          \
    RTK_COMPONENT_WITH(symbol, in_slot, word, check_function, NULL, __VA_ARGS__)
#define RTK_COMPONENT(symbol, in_slot, word, ...)                                                  \
    RTK_CHECKED_COMPONENT(symbol, in_slot, word, NULL, __VA_ARGS__)

/* A `shift` function is given a live component's settings, and finds its memory after them. */
#define RTK_MEMORY_AFTER(settings)                                                                 \
    ((void *)((char *)(settings) + RTK_WORDS_FOR(sizeof *(settings))))

/* For one that remembers nothing, ahead of RTK_COMPONENT. */
#define RTK_NO_MEMORY_OF(word)                                                                     \
    typedef struct word##_memory {                                                                 \
        bool unused;                                                                               \
    } word##_memory;                                                                               \
    static const rtk_field word##_memory_fields[] = {RTK_PADDING(word##_memory, unused)}

/* A row for a member of an inner struct, as an option of the component itself. */
#define RTK_INNER_FIELD(field_type, def_type, inner, member, ...)                                  \
    {                                                                                              \
        .name = #member, .type = (field_type), .offset = offsetof(def_type, inner.member),         \
        .help = __VA_ARGS__                                                                        \
    }

/* For a definition's `check`. */
rtk_status rtk_check_range(const char *name, rtk_vec2 range, rtk_error *error);

static inline const rtk_component_type *rtk_type_of_component(const rtk_live_component *live) {
    return ((const rtk_component_kind *)rtk_kind_of(live))->type;
}

/* Both give NULL, with the world's error set, on failure. */
const rtk_kind *rtk_component_kind_in(rtk_world *world, const rtk_component *asset);
const rtk_live_component *rtk_component_instantiate(rtk_world *world, const rtk_component *asset,
                                                    rtk_id vcam);
/* Runs its function for the phase, if it has one. */
void rtk_component_run(const rtk_live_component *live, rtk_phase phase, rtk_camera_step *step,
                       rtk_camera *camera);

/* This runs its `constrain` function, which it must have. */
void rtk_component_constrain(const rtk_live_component *live, rtk_camera_step *step,
                             rtk_camera *camera);

/* What a stock component's update would do, leaving it as it is. Any other does nothing. */
void rtk_component_preview(const rtk_live_component *live, const rtk_camera_step *step,
                           rtk_camera *camera);

/* For a body: names the point that it follows, unless the camera looks at something else. */
static inline void rtk_follow_subject(const rtk_camera_step *step, rtk_camera *camera,
                                      rtk_vec3 point) {
    camera->anchor = point;
    if (step->look_at.id == step->follow.id)
        camera->subject = point;
}

/* For an aim: names the point that it looks at. */
static inline void rtk_watch_subject(rtk_camera *camera, rtk_vec3 point) {
    camera->subject = point;
    camera->has_subject = camera->watches_subject = true;
}

/* A point given in the target's own axes. */
static inline rtk_vec3 rtk_target_point(const rtk_target *target, rtk_vec3 offset) {
    return rtk_vec3_add(target->position, rtk_quat_rotate(target->rotation, offset));
}

#endif
