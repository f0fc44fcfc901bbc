/* The list of all that the core describes. A line both declares its symbol and lists it. Pose
 * modifiers, vcams and camera components have lists of their own, which this one takes in. */
#include "world/catalog.h"

#include "animation/modifier/stock.h"
#include "camera/vcam.h"

#include <string.h>

#define KINDS(X)                                                                                   \
    X(rtk_world_kind)                                                                              \
    X(rtk_frame_clock_kind)                                                                        \
    X(rtk_input_kind)                                                                              \
    X(rtk_entity_kind)                                                                             \
    X(rtk_timer_kind)                                                                              \
    X(rtk_connection_kind)                                                                         \
    X(rtk_tick_connection_kind)                                                                    \
    X(rtk_late_tick_connection_kind)                                                               \
    X(rtk_frame_connection_kind)                                                                   \
    X(rtk_draw_connection_kind)                                                                    \
    X(rtk_draw_kind)                                                                               \
    X(rtk_own_events_kind)                                                                         \
    X(rtk_hidden_meshes_kind)                                                                      \
    X(rtk_shape_kind)                                                                              \
    X(rtk_physics_kind)                                                                            \
    X(rtk_watch_kind)                                                                              \
    X(rtk_ride_kind)                                                                               \
    X(rtk_animator_kind)                                                                           \
    X(rtk_parameters_kind)                                                                         \
    X(rtk_open_windows_kind)                                                                       \
    X(rtk_pose_editor_kind)                                                                        \
    X(rtk_overlay_kind)                                                                            \
    X(rtk_previous_pose_kind)                                                                      \
    X(rtk_inertia_kind)                                                                            \
    X(rtk_windings_kind)                                                                           \
    X(rtk_matcher_kind)                                                                            \
    X(rtk_springs_kind)                                                                            \
    X(rtk_socket_kind)                                                                             \
    X(rtk_detail_choice_kind)                                                                      \
    X(rtk_vcam_order_kind)                                                                         \
    X(rtk_brain_kind)                                                                              \
    X(rtk_override_kind)                                                                           \
    X(rtk_camera_properties_kind)                                                                  \
    X(rtk_group_kind)                                                                              \
    X(rtk_impulse_kind)                                                                            \
    X(rtk_sequencer_kind)                                                                          \
    X(rtk_cast_kind)                                                                               \
    X(rtk_original_kind)                                                                           \
    X(rtk_track_shot_kind)                                                                         \
    X(rtk_fade_kind)                                                                               \
    X(rtk_sound_kind)                                                                              \
    X(rtk_recorder_kind)                                                                           \
    X(rtk_snapshot_kind)                                                                           \
    X(rtk_host_state_kind)                                                                         \
    X(rtk_inclusion_kind)

#define ASSET_KINDS(X)                                                                             \
    X(rtk_host_value_kind)                                                                         \
    X(rtk_curve_kind)                                                                              \
    X(rtk_model_kind)                                                                              \
    X(rtk_clip_kind)                                                                               \
    X(rtk_mask_kind)                                                                               \
    X(rtk_avatar_kind)                                                                             \
    X(rtk_blend_tree_kind)                                                                         \
    X(rtk_motion_database_kind)                                                                    \
    X(rtk_controller_kind)                                                                         \
    X(rtk_spline_kind)                                                                             \
    X(rtk_polygon_kind)                                                                            \
    X(rtk_noise_profile_kind)                                                                      \
    X(rtk_sequence_kind)

/* A public struct, and its table. */
#define STRUCTS(X)                                                                                 \
    X(rtk_blend_child, rtk_blend_child_fields)                                                     \
    X(rtk_motion_database_def, rtk_motion_database_options)                                        \
    X(rtk_database_clip, rtk_database_clip_options)                                                \
    X(rtk_steering, rtk_steering_options)                                                          \
    X(rtk_layer_def, rtk_layer_fields)                                                             \
    X(rtk_state_def, rtk_state_fields)                                                             \
    X(rtk_transition_def, rtk_transition_fields)                                                   \
    X(rtk_match_def, rtk_match_options)                                                            \
    X(rtk_limb_goal, rtk_limb_goal_options)                                                        \
    X(rtk_look_goal, rtk_look_goal_options)                                                        \
    X(rtk_aim_goal, rtk_aim_goal_options)                                                          \
    X(rtk_chain_goal, rtk_chain_goal_options)                                                      \
    X(rtk_constraint_def, rtk_constraint_options)                                                  \
    X(rtk_spring, rtk_spring_options)                                                              \
    X(rtk_spring_collider, rtk_spring_collider_options)                                            \
    X(rtk_detail_level, rtk_detail_level_table)                                                    \
    X(rtk_lens, rtk_lens_table)                                                                    \
    X(rtk_camera, rtk_camera_table)                                                                \
    X(rtk_blend_def, rtk_blend_table)                                                              \
    X(rtk_blend_rule, rtk_blend_rule_table)                                                        \
    X(rtk_child, rtk_child_table)                                                                  \
    X(rtk_group_member, rtk_group_member_table)                                                    \
    X(rtk_recenter, rtk_recenter_table)                                                            \
    X(rtk_ring, rtk_ring_table)                                                                    \
    X(rtk_noise_layer, rtk_noise_layer_table)

#define DECLARE_KIND(kind) extern const rtk_kind kind;
#define DECLARE_ASSET_KIND(kind) extern const rtk_asset_kind kind;
#define DECLARE_TABLE(type, table) extern const rtk_struct table;
#define ADDRESS(kind) &(kind),
#define NAMED_TABLE(type, table) {#type, &(table)},

/* NOLINTBEGIN(readability-redundant-declaration): the headers above happen to declare a few */
KINDS(DECLARE_KIND)
ASSET_KINDS(DECLARE_ASSET_KIND)
STRUCTS(DECLARE_TABLE)
/* NOLINTEND(readability-redundant-declaration) */

static const rtk_kind *const kinds[] = {KINDS(ADDRESS)};
static const rtk_asset_kind *const asset_kinds[] = {ASSET_KINDS(ADDRESS)};
static const struct {
    const char *name;
    const rtk_struct *table;
} structs[] = {STRUCTS(NAMED_TABLE)};

const rtk_kind *rtk_stock_kind_at(size_t index) {
    if (index < RTK_COUNT(kinds))
        return kinds[index];
    index -= RTK_COUNT(kinds);
    for (const rtk_modifier_type *const *type = rtk_stock_modifiers; *type; type++)
        if (index-- == 0)
            return &(*type)->kind;
    for (const rtk_vcam_kind *const *vcam = rtk_vcam_kinds; *vcam; vcam++)
        if (index-- == 0)
            return &(*vcam)->kind;
    for (const rtk_component_type *const *type = rtk_stock_components(); *type; type++)
        if (index-- == 0)
            return &((const rtk_component_kind *)(*type)->internal)->kind;
    return NULL;
}

const rtk_kind *rtk_stock_kind(const char *name) {
    const rtk_kind *kind;
    for (size_t i = 0; name && (kind = rtk_stock_kind_at(i)); i++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}

const rtk_asset_kind *rtk_stock_asset_kind(const char *name) {
    for (size_t i = 0; name && i < RTK_COUNT(asset_kinds); i++)
        if (strcmp(asset_kinds[i]->name, name) == 0)
            return asset_kinds[i];
    for (size_t slot = 0; name && slot <= RTK_EXTENSION; slot++)
        if (strcmp(rtk_component_asset_kinds[slot].name, name) == 0)
            return &rtk_component_asset_kinds[slot];
    return NULL;
}

const rtk_struct *rtk_stock_options(const char *kind) {
    const rtk_kind *found = rtk_stock_kind(kind);
    return found ? found->def : NULL;
}

const char *rtk_stock_kind_name(size_t index) {
    const rtk_kind *kind;
    for (size_t i = 0; (kind = rtk_stock_kind_at(i)); i++)
        if (kind->def && index-- == 0)
            return kind->name;
    return NULL;
}

const rtk_struct *rtk_stock_struct(const char *name) {
    for (size_t i = 0; name && i < RTK_COUNT(structs); i++)
        if (strcmp(structs[i].name, name) == 0)
            return structs[i].table;
    return NULL;
}
