#include "animation/posing/socket_path.h"

#include "animation/machine/context.h"
#include "animation/posing/between.h"
#include "animation/posing/compose.h"
#include "animation/posing/socket.h"

typedef struct copied_list {
    size_t first_word, size;
} copied_list;

typedef struct waypoint {
    float share;
    rtk_transform place;
    size_t next; /* It is the number of the path's next waypoint, from 1, or 0. */
} waypoint;

typedef struct path {
    rtk_id socket;
    copied_list parameters, layers, frozen, clips;
    double seconds, overlay_weight;
    size_t first_waypoint; /* Several targets share the poses that one has needed. */
} path;

typedef struct socket_paths {
    RTK_ARRAY(path) paths;
    RTK_ARRAY(uint64_t) words;
    RTK_ARRAY(waypoint) waypoints;
    rtk_map by_socket; /* It gives a path's number, from 1. */
    rtk_pose *pose;
} socket_paths;

static const rtk_system path_system;

static path *path_of(const socket_paths *all, rtk_id socket) {
    const rtk_map_entry *entry = rtk_map_find(&all->by_socket, socket);
    return entry ? &all->paths.items[entry->number - 1] : NULL;
}

static void copy(rtk_world *world, socket_paths *all, const void *object, unsigned list,
                 copied_list *out) {
    rtk_part part = rtk_part_of(object, 1 + list);
    size_t words = (part.size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (!words)
        return;
    if (!rtk_array_reserve(&world->allocator, &all->words, all->words.count + words)) {
        rtk_defer(world, rtk_out_of_memory(&world->error));
        return;
    }
    *out = (copied_list){all->words.count, part.size};
    memcpy(all->words.items + all->words.count, part.bytes, part.size);
    all->words.count += words;
}

/* Sequencers run before animators, so overlays are copied as the tick starts. */
static void start_tick(rtk_world *world, const rtk_step *step) {
    (void)step;
    socket_paths *all = rtk_system_context(world, &path_system);
    for (size_t i = 0; i < all->paths.count; i++)
        rtk_map_remove(&all->by_socket, all->paths.items[i].socket);
    all->paths.count = all->words.count = all->waypoints.count = 0;
    RTK_EACH_RUNNING (rtk_object, socket, world, &rtk_socket_kind) {
        const rtk_object *entity = rtk_lookup_any(world, socket->owner);
        if (!entity)
            continue;
        if (!rtk_map_reserve(&world->allocator, &all->by_socket, all->paths.count + 1) ||
            !rtk_array_push(&world->allocator, &all->paths, (path){entity->id})) {
            rtk_defer(world, rtk_out_of_memory(&world->error));
            return;
        }
        rtk_map_insert(&world->allocator, &all->by_socket, entity->id)->number = all->paths.count;
        path *self = &all->paths.items[all->paths.count - 1];
        const rtk_overlay *overlay = rtk_overlay_of(world, entity->owner);
        self->overlay_weight = overlay ? overlay->weight : 0;
        if (overlay)
            copy(world, all, overlay, RTK_OVERLAY_CLIPS, &self->clips);
    }
}

void rtk_start_socket_paths(rtk_world *world, const rtk_step *step) {
    socket_paths *all = world->socket_during ? rtk_system_context(world, &path_system) : NULL;
    for (size_t i = 0; all && i < all->paths.count; i++) {
        path *self = &all->paths.items[i];
        const rtk_object *entity = rtk_lookup_any(world, self->socket);
        const rtk_animator_data *animator = entity ? rtk_animator_of(world, entity->owner) : NULL;
        if (!animator)
            continue;
        self->seconds =
            (animator->def.unscaled ? step->unscaled_dt : step->dt) * fabs(animator->def.speed);
        copy(world, all, animator, RTK_ANIMATOR_PARAMETERS, &self->parameters);
        copy(world, all, animator, RTK_ANIMATOR_LAYERS, &self->layers);
        copy(world, all, animator, RTK_ANIMATOR_FROZEN, &self->frozen);
    }
}

static rtk_part part_of(const socket_paths *all, copied_list list) {
    return (rtk_part){list.size ? all->words.items + list.first_word : NULL, list.size};
}

static rtk_status build_pose(rtk_world *world, socket_paths *all, const path *self,
                             const rtk_entity_state *holder, float share) {
    rtk_posers *posers = rtk_posers_of(world);
    if (!posers)
        return RTK_NO_MEMORY;
    rtk_interval interval = {.share = share,
                             .seconds = self->seconds,
                             .parameters = part_of(all, self->parameters),
                             .layers = part_of(all, self->layers),
                             .frozen = part_of(all, self->frozen),
                             .clips = part_of(all, self->clips),
                             .overlay_weight = self->overlay_weight};
    rtk_composition composition = {.world = world,
                                   .system = rtk_system_context(world, &rtk_animation_system),
                                   .poser = &posers->own,
                                   .entity = holder,
                                   .animator = rtk_animator_of(world, holder->object.id),
                                   .overlay = rtk_overlay_of(world, holder->object.id),
                                   .interval = &interval};
    RTK_TRY(rtk_rig_of(world, &composition.system->rigs, holder->def.model_key, &composition.rig));
    if (!all->pose || all->pose->model != composition.rig->model) {
        rtk_pose_destroy(all->pose);
        all->pose = NULL;
        RTK_TRY(
            rtk_pose_create(&world->allocator, composition.rig->model, &all->pose, &world->error));
    }
    composition.pose = all->pose;
    return rtk_compose(&composition);
}

static bool socket_during(rtk_world *world, rtk_id entity, float share, rtk_transform *out) {
    socket_paths *all = rtk_system_context(world, &path_system);
    path *self = path_of(all, entity);
    const rtk_entity_state *holder = self ? rtk_socket_holder(world, entity) : NULL;
    if (!holder || !out)
        return holder != NULL;
    for (size_t at = self->first_waypoint; at; at = all->waypoints.items[at - 1].next) {
        if (all->waypoints.items[at - 1].share == share) {
            *out = all->waypoints.items[at - 1].place;
            return true;
        }
    }
    rtk_status status = build_pose(world, all, self, holder, share);
    rtk_defer(world, status);
    if (status != RTK_OK || !rtk_socket_place_in(world, entity, all->pose, out))
        return false;
    waypoint kept = {share, *out, self->first_waypoint};
    if (rtk_array_push(&world->allocator, &all->waypoints, kept))
        self->first_waypoint = all->waypoints.count;
    return true;
}

static void open_paths(rtk_world *world, void *context) {
    (void)context;
    world->socket_during = socket_during;
}

static void destroy_paths(rtk_world *world, void *context) {
    socket_paths *all = context;
    rtk_array_free(&world->allocator, &all->paths);
    rtk_array_free(&world->allocator, &all->words);
    rtk_array_free(&world->allocator, &all->waypoints);
    rtk_map_free(&world->allocator, &all->by_socket);
    rtk_pose_destroy(all->pose);
}

static const rtk_system path_system = {
    .stages = {[RTK_STAGE_TICK_START] = start_tick},
    .context_size = sizeof(socket_paths),
    .open = open_paths,
    .destroy = destroy_paths,
};

rtk_status rtk_open_socket_paths(rtk_world *world) {
    return rtk_system_context(world, &path_system) ? RTK_OK : RTK_NO_MEMORY;
}
