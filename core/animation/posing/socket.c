#include "animation/posing/socket.h"

#include "animation/machine/context.h"
#include "animation/posing/entity_pose.h"
#include "animation/posing/fetch_ahead.h"
#include "animation/posing/socket_path.h"

RTK_STATE_BEGIN
/* Owned by the entity that it moves. It rests while that has another parent. */
typedef struct socket {
    rtk_object object;
    rtk_id holder;
    rtk_name node; /* By name, so that it outlasts a change of model. */
    int64_t occurrence;
} socket;
RTK_STATE_END

static const rtk_field socket_fields[] = {
    RTK_OBJECT(socket, holder, "entity", "", .flags = RTK_HIDDEN),
    RTK_TEXT(socket, node, "", .flags = RTK_HIDDEN | RTK_REQUIRED),
    RTK_INT64(socket, occurrence, "", .flags = RTK_HIDDEN),
};

const rtk_kind rtk_socket_kind = {
    .name = "socket",
    .owned_by = "entity",
    .system = &rtk_animation_system,
    .size = sizeof(socket),
    .fields = &(const rtk_struct){RTK_STRUCT("socket", socket, socket_fields)},
};

static void place(rtk_world *world, const rtk_entity_state *entity, const rtk_transform *at) {
    const rtk_entity_def *def = &entity->def;
    if (rtk_vec3_equal(def->position, at->position) && rtk_vec3_equal(def->scale, at->scale) &&
        rtk_quat_equal(def->rotation, at->rotation))
        return;
    rtk_entity_resize(world, entity, at->scale);
    rtk_entity_place_local(world, entity, &at->position, &at->rotation);
}

/* NULL while the socket rests. */
static const rtk_entity_state *holder_of(const rtk_world *world, const socket *self,
                                         const rtk_entity_state *entity) {
    const rtk_entity_state *holder = entity ? rtk_entity_parent(world, entity) : NULL;
    return holder && holder->object.id == self->holder && holder->def.model_key ? holder : NULL;
}

/* False if the model lacks the node. */
static bool find_place(const socket *self, const rtk_pose *pose, rtk_transform *out) {
    const rtk_skeleton *skeleton = &pose->model->skeleton;
    const rtk_map_entry *joint = rtk_map_find(&skeleton->joints_by_key,
                                              rtk_node_key(self->node, (uint32_t)self->occurrence));
    if (joint)
        *out = rtk_pose_node(pose, skeleton->node_of_joint[joint->number]);
    return joint != NULL;
}

static rtk_status follow(rtk_world *world, const socket *self) {
    const rtk_entity_state *entity = rtk_lookup(world, self->object.owner, &rtk_entity_kind);
    const rtk_entity_state *holder = holder_of(world, self, entity);
    if (!holder)
        return RTK_OK;
    const rtk_pose *pose;
    RTK_TRY(rtk_pose_of(world, holder, &pose));
    rtk_transform at;
    if (find_place(self, pose, &at))
        place(world, entity, &at);
    return RTK_OK;
}

bool rtk_socket_shown(rtk_world *world, const void *entity, rtk_transform *out) {
    const socket *self = rtk_first_owned(world, ((const rtk_object *)entity)->id, &rtk_socket_kind);
    const rtk_entity_state *holder = self ? holder_of(world, self, entity) : NULL;
    const rtk_pose *pose;
    return holder && rtk_shown_pose_of(world, holder, &pose) == RTK_OK &&
           find_place(self, pose, out);
}

const rtk_entity_state *rtk_socket_holder(const rtk_world *world, rtk_id entity) {
    const socket *self = rtk_first_owned(world, entity, &rtk_socket_kind);
    return self ? holder_of(world, self, rtk_lookup(world, entity, &rtk_entity_kind)) : NULL;
}

int32_t rtk_socket_joint(const rtk_world *world, rtk_id entity, const rtk_model *model) {
    const socket *self = rtk_first_owned(world, entity, &rtk_socket_kind);
    const rtk_map_entry *joint =
        self ? rtk_map_find(&model->skeleton.joints_by_key,
                            rtk_node_key(self->node, (uint32_t)self->occurrence))
             : NULL;
    return joint ? (int32_t)joint->number : RTK_NO_INDEX;
}

bool rtk_socket_place_in(const rtk_world *world, rtk_id entity, const rtk_pose *pose,
                         rtk_transform *out) {
    const socket *self = rtk_first_owned(world, entity, &rtk_socket_kind);
    return self && find_place(self, pose, out);
}

const float *rtk_socket_lens_weights(rtk_world *world, rtk_id entity) {
    const rtk_entity_state *holder = rtk_socket_holder(world, entity);
    if (!holder)
        return NULL;
    const socket *self = rtk_first_owned(world, entity, &rtk_socket_kind);
    const rtk_model *model = rtk_held(world, holder->def.model_key);
    int32_t node =
        rtk_model_find_node(model, rtk_text(world, self->node), (uint32_t)self->occurrence);
    for (uint32_t i = 0; i < model->contents.camera_count; i++) {
        const rtk_model_camera *camera = &model->contents.cameras[i];
        const rtk_pose *pose;
        uint32_t count;
        if (camera->node == node && camera->lens_weights &&
            rtk_shown_pose_of(world, holder, &pose) == RTK_OK)
            return rtk_pose_morph_weights(pose, node, &count) + camera->lens_weights - 1;
    }
    return NULL;
}

bool rtk_holds_socket(const rtk_world *world, rtk_id entity) {
    RTK_EACH_OWNED (rtk_object, child, world, entity, &rtk_entity_kind) {
        if (rtk_socket_holder(world, child->id))
            return true;
    }
    return false;
}

enum { SOCKETS_A_BATCH = 64 };

/* A socket finds its holder's animator by a chain of lookups, each of which waits for memory. Taken
 * link by link for many sockets, those waits overlap. */
static void follow_batch(rtk_world *world, rtk_poser *poser, const socket *const *sockets,
                         size_t count) {
    const rtk_object *animators[SOCKETS_A_BATCH];
    for (size_t i = 0; i < count; i++) {
        const rtk_object *entity = rtk_lookup_any(world, sockets[i]->object.owner);
        if (entity)
            rtk_prefetch(rtk_record_of(entity), sizeof(rtk_record) + sizeof(rtk_entity_state));
    }
    for (size_t i = 0; i < count; i++)
        animators[i] = (const rtk_object *)rtk_animator_of(world, sockets[i]->holder);
    for (size_t i = 0; i < count; i++) {
        rtk_fetch_ahead(world, poser, animators, i, count);
        if (rtk_is_alive(sockets[i]))
            rtk_defer(world, follow(world, sockets[i]));
    }
}

void rtk_move_sockets(rtk_world *world) {
    enum { WORTH_SHARING_OUT = 32 };
    const rtk_pool *sockets = rtk_pool_of(world, &rtk_socket_kind);
    if (!sockets || !sockets->count)
        return;
    rtk_posers *posers = rtk_posers_of(world);
    if (!posers) {
        rtk_defer(world, RTK_NO_MEMORY);
        return;
    }
    if (sockets->count >= WORTH_SHARING_OUT && rtk_parallel_width(&world->parallel) > 1)
        rtk_prepare_poses(world, rtk_holds_socket);
    const socket *batch[SOCKETS_A_BATCH];
    size_t count = 0;
    RTK_EACH_RUNNING (socket, self, world, &rtk_socket_kind) {
        batch[count++] = self;
        if (count == SOCKETS_A_BATCH) {
            follow_batch(world, &posers->own, batch, count);
            count = 0;
        }
    }
    follow_batch(world, &posers->own, batch, count);
}

void rtk_move_sockets_of(rtk_world *world, const rtk_entity_state *entity) {
    if (!entity)
        return;
    RTK_EACH_OWNED (rtk_object, child, world, entity->object.id, &rtk_entity_kind) {
        const socket *self = rtk_first_owned(world, child->id, &rtk_socket_kind);
        if (self)
            rtk_defer(world, follow(world, self));
    }
}

static rtk_id find_socket(const rtk_world *world, const socket *wanted) {
    RTK_EACH_OWNED (rtk_object, child, world, wanted->holder, &rtk_entity_kind) {
        const socket *self = rtk_first_owned(world, child->id, &rtk_socket_kind);
        if (self && self->holder == wanted->holder && self->node == wanted->node &&
            self->occurrence == wanted->occurrence)
            return child->id;
    }
    return 0;
}

static rtk_status add_socket(rtk_world *world, socket wanted, const rtk_transform *at,
                             rtk_entity *out) {
    RTK_TRY(rtk_open_socket_paths(world));
    rtk_entity_def def = rtk_entity_default();
    def.name = rtk_text(world, wanted.node);
    def.parent.id = wanted.holder;
    def.position = at->position;
    def.rotation = at->rotation;
    def.scale = at->scale;
    RTK_TRY(rtk_entity_create(world, &def, out));
    socket *self = rtk_create(world, &rtk_socket_kind, NULL, out->id);
    if (!self) {
        rtk_remove(rtk_lookup_any(world, out->id));
        return world->error.status;
    }
    wanted.object = self->object;
    *self = wanted;
    return follow(world, self);
}

rtk_status rtk_entity_socket(rtk_world *world, rtk_entity entity, int32_t node, rtk_entity *out) {
    const rtk_pose *pose;
    RTK_TRY(rtk_pose_with_node(world, entity, node, &pose));
    const char *name = pose->model->contents.nodes[node].name;
    socket wanted = {.holder = entity.id};
    RTK_TRY(rtk_intern(world, name, &wanted.node));
    while (rtk_model_find_node(pose->model, name, (uint32_t)wanted.occurrence) != node)
        wanted.occurrence++;
    out->id = find_socket(world, &wanted);
    rtk_transform at = rtk_pose_node(pose, node);
    return out->id ? RTK_OK : add_socket(world, wanted, &at, out);
}
