/* The public calls for detail levels, which join the poses to the brains that see them. */
#include "animation/posing/detail.h"

#include "animation/model/model.h"
#include "base/scalar.h"
#include "camera/brain.h"
#include "world/property.h"

#include <retake/detail.h>

static const rtk_field level_fields[] = {
    RTK_FLOAT(rtk_detail_level, distance, "It begins this far from the nearest brain.",
              RTK_AT_LEAST(0)),
    RTK_INT(rtk_detail_level, interval, "The pose is built once in this many frames.",
            .initial = {1}, RTK_RANGE(1, 1000)),
    RTK_FLOAT(rtk_detail_level, joint_size,
              "A joint may stay at rest if all that it carries is this near to it.",
              RTK_AT_LEAST(0)),
};

const rtk_struct rtk_detail_level_table = {
    RTK_STRUCT("detail level", rtk_detail_level, level_fields)};

rtk_detail_level rtk_detail_level_default(void) {
    rtk_detail_level level;
    rtk_struct_defaults(&rtk_detail_level_table, &level);
    return level;
}

static void find_viewpoint(rtk_world *world, float fov, rtk_viewpoint *viewpoint) {
    const rtk_brain_object *brain = rtk_lookup(world, viewpoint->brain, &rtk_brain_kind);
    viewpoint->nearness = brain ? 1 : INFINITY;
    if (!brain)
        return;
    const rtk_camera *camera = &brain->output;
    viewpoint->position = camera->position;
    if (fov > 0 && camera->lens.projection == RTK_PERSPECTIVE) {
        double zoom = rtk_tan(rtk_radians(camera->lens.fov / 2)) / rtk_tan(rtk_radians(fov / 2));
        viewpoint->nearness = (float)(zoom * zoom);
    }
}

static rtk_status check_levels(rtk_world *world, const rtk_detail_def *def) {
    if (def->level_count > RTK_MAX_DETAIL_LEVELS)
        return rtk_refuse(world, RTK_LIMIT, "%u levels are past the limit of %d", def->level_count,
                          RTK_MAX_DETAIL_LEVELS);
    if (def->level_count && !def->levels)
        return rtk_refuse(world, RTK_INVALID, "levels: the list is missing");
    for (uint32_t i = 0; i < def->level_count; i++) {
        rtk_detail_level level = def->levels[i];
        RTK_TRY_AT(rtk_struct_check(&rtk_detail_level_table, &level, &world->error), &world->error,
                   "levels[%u]: ", i + 1);
        if (i && def->brain_count && level.distance <= def->levels[i - 1].distance)
            return rtk_refuse(world, RTK_INVALID,
                              "levels[%u]: distance: must be more than the %g before it, not %g",
                              i + 1, def->levels[i - 1].distance, level.distance);
    }
    return RTK_OK;
}

static rtk_status check_brains(rtk_world *world, const rtk_detail_def *def) {
    if (!(def->fov >= 0 && def->fov < 180))
        return rtk_refuse(world, RTK_INVALID, "fov: must be from 0 to under 180, not %g", def->fov);
    if (def->brain_count && !def->brains)
        return rtk_refuse(world, RTK_INVALID, "brains: the list is missing");
    for (uint32_t i = 0; i < def->brain_count; i++)
        RTK_TRY_AT(rtk_require(world, def->brains[i].id, &rtk_brain_kind) ? RTK_OK
                                                                          : world->error.status,
                   &world->error, "brains[%u]: ", i + 1);
    return RTK_OK;
}

rtk_status rtk_world_set_detail(rtk_world *world, const rtk_detail_def *def) {
    static const rtk_detail_def none = {0};
    def = def ? def : &none;
    RTK_TRY_AT(check_levels(world, def), &world->error, "detail: ");
    RTK_TRY_AT(check_brains(world, def), &world->error, "detail: ");
    rtk_detail *self = rtk_detail_of(world);
    if (!self || !rtk_array_reserve(&world->allocator, &self->levels, def->level_count) ||
        !rtk_array_reserve(&world->allocator, &self->viewpoints, def->brain_count))
        return rtk_out_of_memory(&world->error);
    self->levels.count = def->level_count;
    for (uint32_t i = 0; i < def->level_count; i++) {
        const rtk_detail_level *level = &def->levels[i];
        self->levels.items[i] = (rtk_detail_rule){level->distance * level->distance,
                                                  level->joint_size, (uint32_t)level->interval};
    }
    self->viewpoints.count = def->brain_count;
    for (uint32_t i = 0; i < def->brain_count; i++)
        self->viewpoints.items[i] = (rtk_viewpoint){def->brains[i].id};
    self->find_viewpoint = find_viewpoint;
    self->fov = def->fov;
    self->era++;
    return RTK_OK;
}

rtk_status rtk_entity_set_detail(rtk_world *world, rtk_entity entity, int32_t level) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self)
        return world->error.status;
    if (level < RTK_DETAIL_BY_DISTANCE || level > RTK_MAX_DETAIL_LEVELS)
        return rtk_refuse(world, RTK_INVALID, "%s: detail: must be from 0 to %d, not %d",
                          rtk_label_of(self).text, RTK_MAX_DETAIL_LEVELS, level);
    return rtk_choose_level(world, entity.id, level);
}

int32_t rtk_entity_detail(const rtk_world *world, rtk_entity entity) {
    return rtk_chosen_level(world, entity.id);
}

rtk_status rtk_entity_drawn_detail(rtk_world *world, rtk_entity entity, rtk_drawn_detail *out) {
    const rtk_entity_state *self = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!self)
        return world->error.status;
    const rtk_model *model = rtk_held(world, self->def.model_key);
    if (!model)
        return rtk_refuse(world, RTK_INVALID, "%s has no model", rtk_label_of(self).text);
    rtk_pose_detail detail = rtk_choose_detail(rtk_detail_for_drawing(world), self);
    *out = (rtk_drawn_detail){
        detail.level, rtk_joints_to_pose(&model->skeleton, model->joint_sizes, detail.joint_size),
        detail.period};
    return RTK_OK;
}
