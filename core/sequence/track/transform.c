/* Transform track: the position, rotation and scale of an entity or a vcam. */
#include "sequence/compiler.h"
#include "sequence/origin.h"
#include "sequence/values.h"
#include "world/entity.h"

#include <retake/camera.h>

/* ---- The origin ---- */

/* A difference is turned with the origin, and not moved. */
static rtk_value placed_position(const rtk_sampling *sampling, rtk_value value) {
    rtk_scene_space origin;
    if (value.type != RTK_TYPE_VEC3 || !rtk_origin_for(sampling->pass, sampling->object, &origin))
        return value;
    return rtk_vec3_value(sampling->section->mode == RTK_SECTION_ABSOLUTE
                              ? rtk_origin_point(&origin, value.vec3)
                              : rtk_origin_vector(&origin, value.vec3));
}

static rtk_value placed_rotation(const rtk_sampling *sampling, rtk_value value) {
    rtk_scene_space origin;
    if (value.type != RTK_TYPE_QUAT || !rtk_origin_for(sampling->pass, sampling->object, &origin))
        return value;
    return rtk_quat_value(sampling->section->mode == RTK_SECTION_ABSOLUTE
                              ? rtk_origin_turn(&origin, sampling->object, value.quat)
                              : rtk_quat_reflect(value.quat, origin.place.scale));
}

/* ---- Keys ---- */

static rtk_value keyed_position(const rtk_sampling *sampling) {
    return placed_position(sampling, rtk_keyed_at(&sampling->section->keyed, sampling->time));
}

static rtk_value keyed_rotation(const rtk_sampling *sampling) {
    return placed_rotation(sampling, rtk_keyed_at(&sampling->section->keyed, sampling->time));
}

static rtk_value keyed_scale(const rtk_sampling *sampling) {
    rtk_value value = rtk_keyed_at(&sampling->section->keyed, sampling->time);
    const rtk_pass *pass = sampling->pass;
    rtk_scene_space origin;
    if (!pass->sequencer->def.use_origin_scale || sampling->section->mode != RTK_SECTION_ABSOLUTE ||
        !rtk_origin_for(pass, sampling->object, &origin) ||
        rtk_outlet_adapt(pass->world, sampling->outlet, sampling->section, &value) != RTK_OK ||
        value.type != RTK_TYPE_VEC3)
        return value;
    return rtk_vec3_value(rtk_vec3_mul(value.vec3, origin.place.scale));
}

/* ---- A spline ---- */

typedef struct path {
    const rtk_spline *spline;
    rtk_keyed progress;
} path;

static rtk_spline_point point_on_path(const rtk_sampling *sampling) {
    const rtk_section *section = sampling->section;
    const path *self = section->detail;
    rtk_value keyed = rtk_keyed_at(&self->progress, sampling->time);
    double length = section->stop - section->start;
    double progress = length > 0 ? (sampling->time - section->start) / length : 1;
    if (keyed.type != RTK_TYPE_NIL)
        progress = keyed.type == RTK_TYPE_INTEGER ? (double)keyed.integer : keyed.number;
    return rtk_spline_at(self->spline, progress);
}

static rtk_value path_position(const rtk_sampling *sampling) {
    return placed_position(sampling, rtk_vec3_value(point_on_path(sampling).position));
}

static rtk_value path_rotation(const rtk_sampling *sampling) {
    rtk_quat along = rtk_quat_look(point_on_path(sampling).tangent, RTK_Y);
    return placed_rotation(sampling, rtk_quat_value(along));
}

/* ---- Compiling ---- */

typedef struct part {
    const char *property;
    const rtk_keyed *keyed;
    rtk_value (*sample)(const rtk_sampling *sampling);
    const void *detail;
} part;

static rtk_status add_part(rtk_compiler *compiler, const rtk_section_def *def, uint32_t target,
                           part added) {
    if (!added.detail && rtk_keyed_is_empty(added.keyed))
        return RTK_OK;
    rtk_section *section;
    RTK_TRY_AT(rtk_compiler_section(compiler, def, added.keyed, &section), compiler->error,
               "%s: ", added.property);
    section->sample = added.sample;
    section->detail = added.detail;
    section->follows_origin = added.sample != keyed_scale;
    return rtk_compiler_place(compiler, section, rtk_value_channel(target, added.property),
                              RTK_NO_TARGET);
}

static rtk_status add_path(rtk_compiler *compiler, const rtk_section_def *def, uint32_t target) {
    if (!rtk_keyed_is_empty(&def->position))
        return rtk_fail(compiler->error, RTK_INVALID, "give a position or a spline, not both");
    path *self = rtk_arena_new(&compiler->sequence->asset.arena, path, 1);
    if (!self)
        return rtk_out_of_memory(compiler->error);
    *self = (path){def->spline, def->value};
    RTK_TRY(rtk_compiler_use(compiler, def->spline));
    RTK_TRY_AT(rtk_compiler_keyed(compiler, &self->progress), compiler->error, "progress: ");
    rtk_type type = rtk_keyed_at(&self->progress, 0).type;
    if (type != RTK_TYPE_NIL && type != RTK_TYPE_NUMBER && type != RTK_TYPE_INTEGER)
        return rtk_fail(compiler->error, RTK_INVALID, "progress: expected numbers");
    const rtk_keyed facing = {.facing = true};
    RTK_TRY(add_part(compiler, def, target, (part){"position", &facing, path_position, self}));
    if (!def->face || !rtk_keyed_is_empty(&def->rotation))
        return RTK_OK;
    return add_part(compiler, def, target, (part){"rotation", &facing, path_rotation, self});
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    uint32_t target;
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, NULL, &target));
    if (def->spline)
        RTK_TRY(add_path(compiler, def, target));
    else if (!rtk_keyed_is_empty(&def->value))
        return rtk_fail(compiler->error, RTK_INVALID, "progress: it needs a spline");
    RTK_TRY(add_part(compiler, def, target, (part){"position", &def->position, keyed_position}));
    RTK_TRY(add_part(compiler, def, target, (part){"rotation", &def->rotation, keyed_rotation}));
    return add_part(compiler, def, target, (part){"scale", &def->scale, keyed_scale});
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_TARGET,
    RTK_TRACK_OPTIONAL,
    RTK_TRACK_FINISH,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    RTK_SECTION_EASES,
    RTK_SECTION_MIXING,
    {RTK_OPTION_KEYED, RTK_VEC3(rtk_section_def, position, "Where the target is.")},
    {RTK_OPTION_KEYED, RTK_QUAT(rtk_section_def, rotation, "How the target is turned.")},
    {RTK_OPTION_KEYED,
     RTK_VEC3(rtk_section_def, scale, "The scale of the target.", .flags = RTK_UNIFORM)},
    {RTK_OPTION_PLAIN, RTK_ASSET(rtk_section_def, spline, "spline", "The path to move along.")},
    {RTK_OPTION_KEYED,
     {"progress", "How far along the spline it is, from 0 to 1.", RTK_FIELD_DOUBLE,
      offsetof(rtk_section_def, value)}},
    {RTK_OPTION_PLAIN,
     RTK_BOOL(rtk_section_def, face, "Whether it turns along the spline.", .initial = {true})},
};

const rtk_track_kind rtk_transform_track = {
    {"transform", "Moves an entity or a vcam by keys or along a spline.",
     RTK_OPTIONS(track_options), RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
