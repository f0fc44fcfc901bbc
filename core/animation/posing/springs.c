#include "animation/posing/springs.h"

#include "animation/machine/context.h"
#include "animation/posing/socket.h"
#include "world/model_hook.h"

static const rtk_field fields[] = {
    RTK_FLOAT(rtk_springs, weight, "How much of the swing shows. At 0 they cost nothing.",
              .initial = {1}, RTK_RANGE(0, 1)),
    RTK_VEC3(rtk_springs, wind, "A pull in the world, which adds to each spring's `gravity`."),
    RTK_PADDING(rtk_springs, unused),
    RTK_STATE_ASSET_OF(rtk_springs, model, "model", 0),
    RTK_STATE_POINT(rtk_springs, place.position),
    RTK_STATE(rtk_springs, place.rotation),
    RTK_STATE(rtk_springs, place.scale),
    RTK_STATE(rtk_springs, travel),
    RTK_STATE(rtk_springs, warps),
    RTK_STATE(rtk_springs, is_lifted),
    RTK_PADDING(rtk_springs, unused_end),
};

static const rtk_field swing_fields[] = {
    RTK_STATE(rtk_swing, head),
    RTK_STATE(rtk_swing, rest),
    RTK_STATE(rtk_swing, bone),
    RTK_STATE(rtk_swing, velocity),
};

static const rtk_field bend_fields[] = {RTK_STATE(rtk_bend, now), RTK_STATE(rtk_bend, before)};

static void forget(rtk_world *world, const void *object) {
    (void)world;
    rtk_springs_cache *cache = rtk_derived(object);
    rtk_pose_destroy(cache->simulated.pose);
    rtk_pose_destroy(cache->drawn.pose);
}

static rtk_status check_springs(rtk_world *world, const void *object) {
    const rtk_model *model = rtk_held(world, ((const rtk_springs *)object)->model);
    if (!model)
        return RTK_OK;
    const rtk_spring_rig *rig = rtk_spring_rig_of(model);
    RTK_EXPECT(world, rig && rtk_item_count(object, RTK_SPRINGS_BENDS) == rig->bone_count, "bends");
    RTK_EXPECT(world, rtk_item_count(object, RTK_SPRINGS_SWINGS) == rig->bone_count, "swings");
    return RTK_OK;
}

const rtk_kind rtk_springs_kind = {
    .name = "springs",
    .check = check_springs,
    .owned_by = "entity",
    .help = "Swings the springs of an entity's model.",
    .flags = RTK_KIND_INSEPARABLE,
    .system = &rtk_animation_system,
    .size = sizeof(rtk_springs),
    .fields = RTK_TABLE(rtk_springs, fields),
    .lists = {[RTK_SPRINGS_SWINGS] = RTK_LIST("swings", rtk_swing, swing_fields),
              [RTK_SPRINGS_BENDS] = RTK_LIST("bends", rtk_bend, bend_fields)},
    .identity_size = sizeof(uint64_t),
    .derived_size = sizeof(rtk_springs_cache),
    .forget = forget,
};

rtk_status rtk_entity_took_model(rtk_world *world, const rtk_entity_state *entity) {
    const rtk_model *model = rtk_held(world, entity->def.model_key);
    const rtk_springs *old = rtk_springs_of(world, entity->object.id);
    bool has_springs = model && model->contents.springs;
    if (old && !has_springs)
        rtk_remove(old);
    if (old || !has_springs)
        return RTK_OK;
    rtk_springs *self = rtk_create(world, &rtk_springs_kind, NULL, entity->object.id);
    if (!self)
        return world->error.status;
    self->weight = 1;
    return RTK_OK;
}

rtk_id rtk_entity_springs(const rtk_world *world, rtk_entity entity) {
    const rtk_springs *self = rtk_springs_of(world, entity.id);
    return self ? self->object.id : 0;
}

rtk_status rtk_springs_reset(rtk_world *world, rtk_id springs) {
    const rtk_springs *self = rtk_require(world, springs, &rtk_springs_kind);
    if (!self)
        return world->error.status;
    ((rtk_springs *)rtk_edit(self))->model = 0;
    const rtk_entity_state *entity = rtk_lookup(world, self->object.owner, &rtk_entity_kind);
    if (entity)
        rtk_move_sockets_of(world, entity);
    return RTK_OK;
}

/* ---- On the pose ---- */

rtk_quat rtk_bent_rotation(const rtk_transform *local, const rtk_spring_bone *bone, rtk_vec3 bend,
                           float weight) {
    rtk_quat turn = rtk_quat_between(rtk_vec3_mul(bone->end, local->scale), bend);
    if (weight < 1)
        turn = rtk_quat_slerp(RTK_IDENTITY, turn, weight);
    return rtk_quat_normalize(rtk_quat_mul(local->rotation, turn));
}

void rtk_apply_springs(const rtk_world *world, const rtk_entity_state *entity, float share,
                       float *pose) {
    const rtk_springs *self = rtk_springs_of(world, entity->object.id);
    if (!self || self->is_lifted || self->weight == 0 || self->model != entity->def.model_key)
        return;
    const rtk_model *model = rtk_held(world, self->model);
    const rtk_spring_rig *rig = rtk_spring_rig_of(model);
    const rtk_bend *bends = rtk_items(self, RTK_SPRINGS_BENDS);
    for (uint32_t i = 0; i < rig->bone_count; i++) {
        const rtk_spring_bone *bone = &rig->bones[i];
        rtk_vec3 bend =
            share < 1 ? rtk_vec3_lerp(bends[i].before, bends[i].now, share) : bends[i].now;
        if (rtk_vec3_equal(bend, RTK_ZERO))
            continue;
        rtk_transform local = rtk_joint_get(&model->skeleton, pose, (uint32_t)bone->joint);
        local.rotation = rtk_bent_rotation(&local, bone, bend, self->weight);
        rtk_joint_set(&model->skeleton, pose, (uint32_t)bone->joint, &local);
    }
}
