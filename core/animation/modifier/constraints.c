/* Has nodes copy the place of another node, or of an entity.
 *
 * A source that the animator itself carries, such as a weapon on a socket, is read from the pose
 * that is being built, so the two never part. Any other is read on the tick. */
#include "animation/machine/context.h"
#include "animation/machine/orphan.h"
#include "animation/model/node_axes.h"
#include "animation/modifier/goals.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/socket.h"
#include "world/property.h"

#include <retake/constraints.h>

RTK_STATE_BEGIN
typedef struct constraint {
    rtk_id entity; /* It is 0 where the source is a node of the animator's own model. */
    int32_t joint;
    int32_t source_joint; /* It is RTK_NO_INDEX where the source is the entity as a whole. */
    rtk_vec3 offset;
    rtk_quat turn;
    float position_weight, rotation_weight;
    int32_t move;
    /* The place to copy is in the space of this joint, or with RTK_NO_INDEX of the model. */
    int32_t anchor;
    rtk_vec3 position;
    rtk_quat rotation;
} constraint;
RTK_STATE_END

static const rtk_field constraint_fields[] = {
    RTK_STATE_OBJECT_OF(constraint, entity, "entity"),
    RTK_STATE_IN(constraint, joint, 0, RTK_MAX_NODES),
    RTK_STATE_IN(constraint, source_joint, RTK_NO_INDEX, RTK_MAX_NODES),
    RTK_STATE(constraint, offset),
    RTK_STATE(constraint, turn),
    RTK_STATE(constraint, position_weight),
    RTK_STATE(constraint, rotation_weight),
    RTK_STATE(constraint, move),
    RTK_STATE_IN(constraint, anchor, RTK_NO_INDEX, RTK_MAX_NODES),
    RTK_STATE(constraint, position),
    RTK_STATE(constraint, rotation),
};

/* ---- On the pose ---- */

static bool ends_limb(const rtk_model *model, int32_t joint) {
    return model->avatar && rtk_bone_ends_limb(rtk_avatar_bone_at(model->avatar, joint));
}

/* Returns false if the joint has fewer than two above it. */
static bool find_limb(const rtk_model *model, int32_t joint, int32_t *joints) {
    joints[0] = joint;
    for (int i = 1; i < 3; i++) {
        joints[i] = ends_limb(model, joint)
                        ? model->avatar->joints[rtk_avatar_bone_at(model->avatar, joint) - i]
                        : rtk_joint_parent(&model->skeleton, joints[i - 1]);
        if (joints[i] == RTK_NO_INDEX)
            return false;
    }
    return true;
}

static void move_to(const constraint *self, rtk_vec3 position, const rtk_pose_pass *pass) {
    const rtk_skeleton *skeleton = &pass->model->skeleton;
    int32_t joints[3];
    if (self->move == RTK_MOVE_LIMB && find_limb(pass->model, self->joint, joints)) {
        rtk_limb_reach reach = rtk_reach_of_limb(pass, joints);
        reach.position = position;
        reach.position_weight = self->position_weight;
        rtk_solve_reach(skeleton, pass->pose, &reach);
        return;
    }
    rtk_vec3 from = rtk_place_joint(skeleton, pass->pose, self->joint, RTK_NO_INDEX).position;
    rtk_move_joint(skeleton, pass->pose, self->joint,
                   rtk_vec3_scale(rtk_vec3_sub(position, from), self->position_weight));
}

static void apply_constraint(const constraint *self, const rtk_pose_pass *pass) {
    const rtk_skeleton *skeleton = &pass->model->skeleton;
    rtk_transform anchor = rtk_place_as_seen(skeleton, pass->pose, self->anchor);
    rtk_transform goal =
        rtk_transform_mul(&anchor, &(rtk_transform){self->position, self->rotation, RTK_ONE});
    if (self->position_weight > 0)
        move_to(self, goal.position, pass);
    if (self->rotation_weight != 0)
        rtk_turn_node_to(skeleton, pass->pose, self->joint, goal.rotation, self->rotation_weight);
}

static void apply_constraints(const void *self, const rtk_pose_pass *pass) {
    const constraint *items = rtk_items(self, 0);
    int32_t joint_count = (int32_t)pass->model->skeleton.joint_count;
    for (uint32_t i = 0; i < rtk_item_count(self, 0); i++) {
        /* The entity may have been given another model since. */
        if (items[i].joint < joint_count && items[i].anchor < joint_count)
            apply_constraint(&items[i], pass);
    }
}

/* ---- Following a source ---- */

/* Returns the joint whose socket carries the source, and takes `place` into that joint's space. */
static int32_t carrying_joint(const rtk_world *world, const rtk_entity_state *own,
                              const rtk_entity_state *source, rtk_transform *place) {
    rtk_transform carried = *place;
    for (; source; source = rtk_entity_parent(world, source)) {
        if (rtk_socket_holder(world, source->object.id) == own) {
            int32_t joint =
                rtk_socket_joint(world, source->object.id, rtk_held(world, own->def.model_key));
            if (joint != RTK_NO_INDEX)
                *place = carried;
            return joint;
        }
        rtk_transform local = rtk_entity_local(source);
        carried = rtk_transform_mul(&local, &carried);
    }
    return RTK_NO_INDEX;
}

static rtk_status follow_source(rtk_world *world, const rtk_entity_state *own,
                                const rtk_entity_state *source, constraint *self) {
    rtk_transform place = {self->offset, self->turn, RTK_ONE};
    if (source && self->source_joint != RTK_NO_INDEX && source->def.model_key) {
        const rtk_pose *pose;
        RTK_TRY(rtk_pose_of(world, source, &pose));
        const rtk_skeleton *skeleton = &pose->model->skeleton;
        int32_t joint = (uint32_t)self->source_joint < skeleton->joint_count ? self->source_joint
                                                                             : RTK_NO_INDEX;
        rtk_transform node = rtk_place_as_seen(skeleton, pose->local, joint);
        place = rtk_transform_mul(&node, &place);
    }
    self->anchor = source ? carrying_joint(world, own, source, &place) : self->source_joint;
    if (source && self->anchor == RTK_NO_INDEX) {
        rtk_model_space space = rtk_model_space_of(world, own);
        place = rtk_entity_to_world(world, source, place);
        place.position = rtk_point_in_model(&space, place.position);
        place.rotation = rtk_local_rotation(&space.entity, place.rotation);
    }
    self->position = place.position;
    self->rotation = place.rotation;
    return RTK_OK;
}

static bool follows_an_entity(const void *self) {
    const constraint *items = rtk_items(self, 0);
    for (uint32_t i = 0; i < rtk_item_count(self, 0); i++) {
        if (items[i].entity)
            return true;
    }
    return false;
}

static void remove_constraint(const void *modifier, uint32_t index) {
    if (rtk_item_count(modifier, 0) > 1)
        rtk_remove_item(modifier, 0, index);
    else
        rtk_remove(modifier);
}

static bool is_on_a_pose(const rtk_world *world, const rtk_entity_state *source,
                         const constraint *self) {
    while (source && !rtk_socket_holder(world, source->object.id))
        source = rtk_entity_parent(world, source);
    return self->anchor == RTK_NO_INDEX && (source || self->source_joint != RTK_NO_INDEX);
}

static rtk_status follow_sources(const void *self, const rtk_modifier_step *step) {
    rtk_world *world = step->world;
    rtk_animation *system = rtk_system_context(world, &rtk_animation_system);
    const rtk_entity_state *own = rtk_lookup(world, step->animator->object.owner, &rtk_entity_kind);
    for (uint32_t i = rtk_item_count(self, 0); own && own->def.model_key && i-- > 0;) {
        const constraint *kept = (const constraint *)rtk_items(self, 0) + i;
        const rtk_entity_state *source = rtk_lookup(world, kept->entity, &rtk_entity_kind);
        if (source) {
            constraint next = *kept;
            RTK_TRY(follow_source(world, own, source, &next));
            rtk_write(self, kept, &next, sizeof next);
            system->has_followers |= is_on_a_pose(world, source, &next);
        } else if (kept->entity) {
            remove_constraint(self, i);
        }
    }
    return RTK_OK;
}

static const rtk_struct constraint_table = {
    RTK_STRUCT("constraint", constraint, constraint_fields)};

const rtk_modifier_type rtk_constraints_modifier = {
    RTK_LIST_MODIFIER_KIND("constraints", .help = "Has nodes copy other places.",
                           .lists = {{"constraints", sizeof(constraint), &constraint_table}}),
    .step[RTK_AFTER_IK] = follow_sources,
    .step[RTK_AFTER_POSES] = follow_sources,
    .apply[RTK_ON_FINAL_POSE] = apply_constraints,
    .is_busy = follows_an_entity,
};

/* ---- Setting one ---- */

static const char *const move_names[] = {"auto", "limb", "node", NULL};

static const rtk_field options[] = {
    RTK_OBJECT(rtk_constraint_def, entity, "entity", "The source, or what has its `node`."),
    RTK_TEXT(rtk_constraint_def, node, "The source: a node of `entity`, or of its own model."),
    RTK_VEC3(rtk_constraint_def, offset, "The place to copy, in the source's space."),
    RTK_QUAT(rtk_constraint_def, turn, "The rotation to copy, in the source's space."),
    RTK_GOAL_SHARE(rtk_constraint_def, weight, "Scales the other two.", 1),
    RTK_GOAL_SHARE(rtk_constraint_def, position_weight, "How much of the position it copies.", 1),
    RTK_GOAL_SHARE(rtk_constraint_def, rotation_weight, "How much of the rotation it copies.", 1),
    RTK_ENUM(rtk_constraint_def, move, move_names,
             "Whether a limb bends, or the node moves alone."),
};

const rtk_struct rtk_constraint_options = {RTK_STRUCT("constraint", rtk_constraint_def, options)};

rtk_constraint_def rtk_constraint_default(void) {
    rtk_constraint_def def;
    rtk_struct_defaults(&rtk_constraint_options, &def);
    return def;
}

static rtk_status take_source(const rtk_animator_view *view, const rtk_constraint_def *def,
                              constraint *self) {
    rtk_world *world = view->world;
    const rtk_model *model = rtk_animated_model(view);
    const rtk_entity_state *own = rtk_animated_entity(view), *source = NULL;
    if (!def->entity.id && !def->node)
        return rtk_refuse(world, RTK_INVALID, "a new constraint needs an entity or a node to copy");
    if (def->entity.id && def->entity.id != own->object.id)
        source = rtk_lookup(world, def->entity.id, &rtk_entity_kind);
    self->entity = source ? source->object.id : 0;
    self->source_joint = RTK_NO_INDEX;
    if (def->node)
        RTK_TRY_AT(rtk_find_joint(source ? rtk_held(world, source->def.model_key) : model,
                                  def->node, &self->source_joint, &world->error),
                   &world->error, "node: ");
    RTK_TRY(rtk_accept_place(world, &def->offset, &def->turn, &self->offset, &self->turn));
    RTK_TRY(follow_source(world, own, source, self));

    int32_t joints[3];
    bool bends =
        def->move == RTK_MOVE_LIMB || (def->move == RTK_MOVE_AUTO && ends_limb(model, self->joint));
    self->move = bends ? RTK_MOVE_LIMB : RTK_MOVE_NODE;
    if (bends && !find_limb(model, self->joint, joints))
        return rtk_refuse(world, RTK_INVALID, "move: a limb needs two nodes above '%s'",
                          rtk_joint_name(model, self->joint));
    if (self->anchor == self->joint ||
        rtk_joint_is_under(&model->skeleton, self->anchor, self->joint))
        return rtk_refuse(world, RTK_INVALID, "'%s' carries its source, so it could never reach it",
                          rtk_joint_name(model, self->joint));
    return RTK_OK;
}

static rtk_status constrain(const rtk_animator_view *view, const char *node,
                            const rtk_constraint_def *def) {
    rtk_world *world = view->world;
    constraint self = {0};
    RTK_TRY(rtk_find_joint(rtk_animated_model(view), node, &self.joint, &world->error));
    const void *modifier = rtk_modifier_of(view->animator, &rtk_constraints_modifier);
    const constraint *items = modifier ? rtk_items(modifier, 0) : NULL, *old = NULL;
    for (uint32_t i = 0; items && i < rtk_item_count(modifier, 0); i++)
        old = items[i].joint == self.joint ? &items[i] : old;
    if (!def) {
        if (old)
            remove_constraint(modifier, (uint32_t)(old - items));
        return RTK_OK;
    }
    RTK_TRY(rtk_def_check(world, &rtk_constraint_options, def));
    if (old && !def->entity.id && !def->node)
        self = *old;
    else
        RTK_TRY(take_source(view, def, &self));
    self.position_weight = def->weight * def->position_weight;
    self.rotation_weight = def->weight * def->rotation_weight;
    if (old) {
        rtk_write(modifier, old, &self, sizeof self);
        return RTK_OK;
    }
    RTK_TRY(rtk_modifier_with_room(world, view->animator, &rtk_constraints_modifier, 1, &modifier));
    return rtk_append_item(modifier, 0, &self);
}

rtk_status rtk_animator_constrain(rtk_world *world, rtk_animator animator, const char *node,
                                  const rtk_constraint_def *def) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open_on_entity(world, animator, &view));
    rtk_status status = constrain(&view, node, def);
    if (status == RTK_OK && !world->in_tick)
        rtk_move_sockets_of(world, rtk_animated_entity(&view));
    return rtk_goal_close(&view, "constrain", status);
}
