#include "animation/posing/detail.h"

#include "animation/posing/socket.h"

/* ---- A level that the host chose ---- */

RTK_STATE_BEGIN
typedef struct detail_choice {
    rtk_object object;
    uint8_t unused[8]; /* As its identity, this makes it a value of the entity that owns it. */
    int32_t level;
    uint8_t unused_end[4];
} detail_choice;
RTK_STATE_END

static const rtk_field choice_fields[] = {
    RTK_PADDING(detail_choice, unused),
    RTK_STATE(detail_choice, level),
    RTK_PADDING(detail_choice, unused_end),
};

const rtk_kind rtk_detail_choice_kind = {
    .name = "detail choice",
    .owned_by = "entity",
    .flags = RTK_KIND_UNHASHED,
    .size = sizeof(detail_choice),
    .fields = RTK_TABLE(detail_choice, choice_fields),
    .identity_size = sizeof(uint64_t),
};

int32_t rtk_chosen_level(const rtk_world *world, rtk_id entity) {
    const detail_choice *choice = rtk_first_owned(world, entity, &rtk_detail_choice_kind);
    return choice && choice->level >= 0 ? choice->level : -1;
}

rtk_status rtk_choose_level(rtk_world *world, rtk_id entity, int32_t level) {
    const detail_choice *choice = rtk_first_owned(world, entity, &rtk_detail_choice_kind);
    if (level < 0) {
        if (choice)
            rtk_remove(choice);
        return RTK_OK;
    }
    if (!choice && !(choice = rtk_create(world, &rtk_detail_choice_kind, NULL, entity)))
        return world->error.status;
    rtk_write(choice, &choice->level, &level, sizeof level);
    return RTK_OK;
}

/* ---- The world's levels ---- */

static void count_frame(rtk_observer *observer) {
    rtk_detail *self = (rtk_detail *)observer;
    self->frame++;
    self->tick = self->world->root->tick;
}

/* A rewind restores on every frame, but moves about as little in each as play does. A seek
 * jumps. */
static void notice_restore(rtk_observer *observer) {
    rtk_detail *self = (rtk_detail *)observer;
    const int64_t longest_stride = 8, stride = self->world->root->tick - self->tick;
    self->era += !self->world->driver || stride > longest_stride || stride < -longest_stride;
    self->tick += stride;
}

static void open_detail(rtk_world *world, void *context) {
    rtk_detail *self = context;
    self->observer = (rtk_observer){.frame_done = count_frame, .restored = notice_restore};
    self->world = world;
    rtk_observe(world, &self->observer);
}

static void destroy_detail(rtk_world *world, void *context) {
    rtk_detail *self = context;
    rtk_array_free(&world->allocator, &self->levels);
    rtk_array_free(&world->allocator, &self->viewpoints);
}

static const rtk_system detail_system = {
    .context_size = sizeof(rtk_detail), .open = open_detail, .destroy = destroy_detail};

rtk_detail *rtk_detail_of(rtk_world *world) {
    return rtk_system_context(world, &detail_system);
}

/* A world that never had levels does not get the system just for being drawn. */
static rtk_detail *installed_detail(const rtk_world *world) {
    for (size_t i = 0; i < world->systems.count; i++) {
        if (world->systems.items[i].system == &detail_system)
            return world->systems.items[i].context;
    }
    return NULL;
}

const rtk_detail *rtk_detail_for_drawing(rtk_world *world) {
    /* Whatever a callback reads may reach state. */
    rtk_detail *self = rtk_is_busy(world) ? NULL : installed_detail(world);
    if (!self || !self->levels.count)
        return NULL;
    for (size_t i = 0; i < self->viewpoints.count; i++)
        self->find_viewpoint(world, self->fov, &self->viewpoints.items[i]);
    self->has_choices = rtk_first(world, &rtk_detail_choice_kind) != NULL;
    self->has_sockets = rtk_first(world, &rtk_socket_kind) != NULL;
    return self;
}

/* ---- One entity ---- */

static uint32_t level_by_distance(const rtk_detail *self, const rtk_entity_state *entity) {
    rtk_vec3 position = entity->object.owner ? rtk_entity_placed(self->world, entity).position
                                             : entity->def.position;
    float nearest = INFINITY;
    for (size_t i = 0; i < self->viewpoints.count; i++) {
        const rtk_viewpoint *viewpoint = &self->viewpoints.items[i];
        rtk_vec3 way = rtk_vec3_sub(position, viewpoint->position);
        float squared = rtk_vec3_dot(way, way) * viewpoint->nearness;
        nearest = squared < nearest ? squared : nearest;
    }
    uint32_t level = 0;
    for (size_t i = 0; i < self->levels.count; i++)
        level += nearest >= self->levels.items[i].squared_distance;
    return nearest < INFINITY ? level : 0;
}

rtk_pose_detail rtk_choose_detail(const rtk_detail *self, const rtk_entity_state *entity) {
    if (!self)
        return (rtk_pose_detail){0};
    const rtk_id id = entity->object.id;
    int32_t chosen = self->has_choices ? rtk_chosen_level(self->world, id) : -1;
    uint32_t level = chosen >= 0 ? (uint32_t)chosen : level_by_distance(self, entity);
    /* A socket is exact, so a sword would leave a hand that lagged behind. */
    if (!level || (self->has_sockets && rtk_holds_socket(self->world, id)))
        return (rtk_pose_detail){0};
    if (level > self->levels.count)
        level = (uint32_t)self->levels.count;
    const rtk_detail_rule *rule = &self->levels.items[level - 1];
    /* Each entity has its turn on a frame of its own, which spreads the work evenly. */
    uint32_t turn = (self->frame + (uint16_t)rtk_hash_word(0, id)) / rule->interval;
    uint64_t period = (uint64_t)self->era << 40 | (uint64_t)level << 32 | turn;
    return (rtk_pose_detail){(int32_t)level, rule->joint_size, rule->interval > 1 ? period : 0};
}
