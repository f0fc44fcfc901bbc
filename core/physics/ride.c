#include "physics/ride.h"

enum { MOST_SLIDES = 4 };

/* A rider is still on its platform if that is this near below, in metres, as after a tilt. */
static const double FOOTHOLD = 0.05;

RTK_STATE_BEGIN
/* It holds the places in the world that the platform and the rider's parent last had. */
typedef struct ride {
    rtk_object object;
    rtk_id platform, parent;
    rtk_name layers;
    rtk_vec3 platform_position, parent_position;
    rtk_quat platform_rotation, parent_rotation;
    uint32_t platform_warps, rider_warps;
} ride;
RTK_STATE_END

static const rtk_field ride_fields[] = {
    RTK_STATE_OBJECT_OF(ride, platform, "entity"),
    RTK_STATE_OBJECT_OF(ride, parent, "entity"),
    RTK_STATE_TEXT(ride, layers),
    RTK_STATE_POINT(ride, platform_position),
    RTK_STATE_POINT(ride, parent_position),
    RTK_STATE(ride, platform_rotation),
    RTK_STATE(ride, parent_rotation),
    RTK_STATE(ride, platform_warps),
    RTK_STATE(ride, rider_warps),
};

const rtk_kind rtk_ride_kind = {
    .name = "ride",
    .owned_by = "entity",
    .flags = RTK_KIND_TRANSIENT,
    .system = &rtk_physics_system,
    .size = sizeof(ride),
    .fields = RTK_TABLE(ride, ride_fields),
};

/* A platform takes its own children along anyway. */
static bool carries(const rtk_world *world, rtk_id platform, const rtk_entity_state *rider) {
    const rtk_shape *shape = platform ? rtk_shape_of(world, platform) : NULL;
    return shape && shape->def.solid && shape->def.carries &&
           rtk_lookup(world, platform, &rtk_entity_kind) &&
           !rtk_is_within(world, rider->object.id, platform);
}

static ride as_of_now(const rtk_world *world, ride self, const rtk_entity_state *rider) {
    const rtk_entity_state *platform = rtk_lookup(world, self.platform, &rtk_entity_kind);
    const rtk_entity_state *parent = rtk_entity_parent(world, rider);
    rtk_transform deck = rtk_entity_placed(world, platform);
    /* With no parent, any place that is the same for both ends of a carry will do. */
    rtk_transform base = parent ? rtk_entity_placed(world, parent) : deck;
    return (ride){self.object,
                  self.platform,
                  rider->object.owner,
                  self.layers,
                  deck.position,
                  base.position,
                  deck.rotation,
                  base.rotation,
                  rtk_entity_warps(world, platform),
                  rtk_entity_warps(world, rider)};
}

rtk_status rtk_stand_on(const rtk_mover *mover, rtk_id ground) {
    rtk_world *world = mover->world;
    const ride *self = rtk_first_owned(world, mover->state->object.id, &rtk_ride_kind);
    if (!rtk_is_alive(mover->state) || !carries(world, ground, mover->state)) {
        if (self)
            rtk_remove(self);
        return RTK_OK;
    }
    ride now = {.platform = ground};
    RTK_TRY(rtk_intern(world, mover->layers, &now.layers));
    if (!self && !(self = rtk_create(world, &rtk_ride_kind, NULL, mover->state->object.id)))
        return world->error.status;
    now.object = self->object;
    now = as_of_now(world, now, mover->state);
    rtk_write(self, self, &now, sizeof now);
    return RTK_OK;
}

static rtk_quat turn_between(rtk_quat from, rtk_quat to) {
    return rtk_quat_equal(from, to) ? RTK_IDENTITY
                                    : rtk_quat_normalize(rtk_quat_mul(to, rtk_quat_inverse(from)));
}

static dvec taken_along(dvec point, rtk_vec3 from, rtk_quat turn, rtk_vec3 to) {
    dvec arm = dvec_sub(point, dvec_from(from));
    return dvec_add(dvec_from(to), dvec_from(rtk_quat_rotate(turn, dvec_round(arm))));
}

/* False if something was in its way. */
static bool slide(rtk_mover *mover, dvec motion) {
    rtk_planes planes = {0};
    for (int i = 0; i < MOST_SLIDES; i++) {
        rtk_path path = rtk_path_of(rtk_planes_allow(&planes, motion));
        rtk_strike strike = rtk_mover_advance(mover, path);
        if (!strike.found)
            break;
        rtk_planes_add(&planes, strike.impact.normal);
        motion = dvec_scale(motion, 1 - strike.impact.distance / path.length);
    }
    return planes.count == 0;
}

/* A rider stays upright, so it takes only the part of a turn that is about the vertical. */
static void turn_with(rtk_world *world, const rtk_entity_state *rider, rtk_quat turn) {
    if (turn.y == 0)
        return;
    rtk_quat yaw = rtk_quat_normalize((rtk_quat){0, turn.y, 0, turn.w});
    rtk_quat rotation =
        rtk_quat_normalize(rtk_quat_mul(yaw, rtk_entity_placed(world, rider).rotation));
    rtk_entity_place(world, rider, NULL, &rotation);
}

static rtk_status carry(rtk_world *world, const ride *was, const ride *now,
                        const rtk_entity_state *rider, bool *stays) {
    dvec from = dvec_from(rtk_entity_placed(world, rider).position), to = from;
    rtk_quat turn = turn_between(was->platform_rotation, now->platform_rotation);
    rtk_quat undo =
        now->parent ? turn_between(now->parent_rotation, was->parent_rotation) : RTK_IDENTITY;
    /* What its parent has already done to it must not be done twice. */
    if (now->parent)
        to = taken_along(to, now->parent_position, undo, was->parent_position);
    to = taken_along(to, was->platform_position, turn, now->platform_position);

    rtk_mover mover;
    RTK_TRY(rtk_mover_open(&mover, world, rider, rtk_text(world, now->layers)));
    mover.ignored[1].id = now->platform;
    bool was_free = slide(&mover, dvec_sub(to, from));
    mover.ignored[1].id = 0;
    rtk_strike below = rtk_mover_look(&mover, (rtk_path){{0, -1, 0}, FOOTHOLD});
    *stays = below.found && below.piece.entity == now->platform;
    /* If a free carry does not end on the platform, a script had taken the rider off it. */
    if (was_free && !*stays)
        return mover.status;
    RTK_TRY(rtk_mover_end(&mover));
    if (rtk_is_alive(rider))
        turn_with(world, rider, rtk_quat_mul(turn, undo));
    return RTK_OK;
}

rtk_status rtk_carry(rtk_world *world, const rtk_entity_state *rider) {
    const ride *self = rtk_first_owned(world, rider->object.id, &rtk_ride_kind);
    if (!self)
        return RTK_OK;
    bool stays = carries(world, self->platform, rider) && rtk_shape_of(world, rider->object.id);
    ride now = stays ? as_of_now(world, *self, rider) : *self;
    stays = stays && now.parent == self->parent && now.rider_warps == self->rider_warps &&
            now.platform_warps == self->platform_warps;
    if (stays && rtk_vec3_equal(now.platform_position, self->platform_position) &&
        rtk_quat_equal(now.platform_rotation, self->platform_rotation) &&
        rtk_vec3_equal(now.parent_position, self->parent_position) &&
        rtk_quat_equal(now.parent_rotation, self->parent_rotation))
        return RTK_OK;
    if (stays)
        RTK_TRY(carry(world, self, &now, rider, &stays));
    if (rtk_is_alive(self) && stays)
        rtk_write(self, self, &now, sizeof now);
    else if (rtk_is_alive(self))
        rtk_remove(self);
    return RTK_OK;
}

void rtk_carry_riders(rtk_world *world) {
    RTK_EACH_RUNNING (ride, self, world, &rtk_ride_kind) {
        const rtk_entity_state *rider = rtk_lookup(world, self->object.owner, &rtk_entity_kind);
        if (rider)
            rtk_defer(world, rtk_carry(world, rider));
    }
}
