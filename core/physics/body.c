#include "physics/body.h"

#include "physics/ride.h"
#include "world/property.h"

#include <float.h>

enum { MOST_IMPACTS = 16 };

RTK_STATE_BEGIN
typedef struct body {
    rtk_object object;
    rtk_physics_def def;
    bool grounded;
    uint8_t grasp; /* An rtk_grasp. */
    uint8_t unused[6];
} body;
RTK_STATE_END

static const rtk_field body_options[] = {
    RTK_VEC3(rtk_physics_def, velocity, "In the world, in metres a second."),
    RTK_VEC3(rtk_physics_def, spin, "An axis in the world, as long as its degrees a second."),
    RTK_FLOAT(rtk_physics_def, gravity, "Its acceleration along -Y.", .initial = {9.81}),
    RTK_FLOAT(rtk_physics_def, bounce, "The share of its speed into a solid that it gets back.",
              RTK_RANGE(0, 1)),
    RTK_FLOAT(rtk_physics_def, friction, "The coefficient of friction against solids.",
              .initial = {0.5}, RTK_AT_LEAST(0)),
    RTK_NAMES(rtk_physics_def, layers, "The layers that it collides with; the entity's if nil."),
};

static const rtk_field body_fields[] = {
    RTK_BOOL(body, grounded, "Whether something held it up as the last tick ended.",
             .flags = RTK_READ_ONLY),
    RTK_STATE(body, grasp),
    RTK_PADDING(body, unused),
};

const rtk_kind rtk_physics_kind = {
    .name = "physics",
    .owned_by = "entity",
    .help = "Makes an entity fall, and bounce off solids.",
    .system = &rtk_physics_system,
    .size = sizeof(body),
    .def = &(const rtk_struct){RTK_STRUCT("physics", rtk_physics_def, body_options)},
    .def_offset = offsetof(body, def),
    .fields = &(const rtk_struct){RTK_STRUCT("physics", body, body_fields)},
};

rtk_physics_def rtk_physics_default(void) {
    rtk_physics_def def;
    rtk_struct_defaults(rtk_physics_kind.def, &def);
    return def;
}

rtk_id rtk_entity_physics(const rtk_world *world, rtk_entity entity) {
    const body *self = rtk_first_owned(world, entity.id, &rtk_physics_kind);
    return self ? self->object.id : 0;
}

rtk_status rtk_entity_set_physics(rtk_world *world, rtk_entity entity, const rtk_physics_def *def) {
    const rtk_entity_state *owner = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!owner)
        return world->error.status;
    const body *self = rtk_first_owned(world, entity.id, &rtk_physics_kind);
    if (!def) {
        if (self)
            rtk_remove(self);
        return RTK_OK;
    }
    RTK_TRY_AT(rtk_def_check(world, rtk_physics_kind.def, def), &world->error, "%s: physics.",
               rtk_label_of(owner).text);
    if (!self)
        return rtk_create(world, &rtk_physics_kind, def, entity.id) ? RTK_OK : world->error.status;
    rtk_physics_def stored;
    memset(&stored, 0, sizeof stored);
    RTK_TRY(rtk_def_store(world, rtk_physics_kind.def, def, &stored));
    memcpy(&((body *)rtk_edit(self))->def, &stored, sizeof stored);
    return RTK_OK;
}

void rtk_grasp_body(rtk_world *world, rtk_id entity, rtk_grasp grasp) {
    const body *self = rtk_first_owned(world, entity, &rtk_physics_kind);
    if (self && self->grasp < grasp)
        ((body *)rtk_edit(self))->grasp = (uint8_t)grasp;
}

/* ---- A tick ---- */

typedef struct flight {
    rtk_mover mover;
    const rtk_physics_def *def;
    dvec velocity;
    rtk_planes supports;
    double grip; /* The speed that friction could have taken so far. */
    bool grounded;
    rtk_id ground; /* It is the last thing below that it met. */
} flight;

static dvec slowed(dvec velocity, double by) {
    double speed = dvec_length(velocity);
    return speed > by ? dvec_scale(velocity, 1 - by / speed) : DVEC_ZERO;
}

/* The velocity that the supports leave. Friction goes by how hard they pushed. */
static dvec supported(const flight *self, dvec velocity, double *grip) {
    dvec allowed = rtk_planes_allow(&self->supports, velocity);
    *grip = self->def->friction * dvec_length(dvec_sub(allowed, velocity));
    return slowed(allowed, *grip);
}

/* A rebound that gravity would undo within a tick is no bounce, or it would never come to rest. */
static void collide(flight *self, dvec normal, double dt) {
    double closing = -dvec_dot(self->velocity, normal);
    double rebound = closing * self->def->bounce, pull = self->def->gravity * normal.y;
    double grip;
    if (rebound > rtk_max(pull * dt, 1e-6)) {
        grip = self->def->friction * (closing + rebound);
        dvec sliding = slowed(dvec_add_scaled(self->velocity, normal, closing), grip);
        self->velocity = dvec_add_scaled(sliding, normal, rebound);
        self->supports.count = 0;
        self->grounded = false;
    } else {
        rtk_planes_add(&self->supports, normal);
        self->velocity = supported(self, self->velocity, &grip);
        self->grounded = self->grounded || pull > 0;
    }
    self->grip += grip;
}

/* Each leg goes at its mean velocity, which puts free flight exactly on its parabola. */
static void fly(flight *self, double dt) {
    double left = dt;
    for (int i = 0; i < MOST_IMPACTS && left > 0; i++) {
        double grip;
        dvec last = supported(
            self, dvec_add_scaled(self->velocity, DVEC_UP, -self->def->gravity * left), &grip);
        rtk_path path = rtk_path_of(dvec_scale(dvec_add(self->velocity, last), left / 2));
        rtk_strike strike = rtk_mover_advance(&self->mover, path);
        double share = strike.found ? rtk_min(strike.impact.distance / path.length, 1) : 1;
        self->grip += grip * share;
        if (!strike.found) {
            self->velocity = last;
            return;
        }
        self->velocity = dvec_add_scaled(self->velocity, dvec_sub(last, self->velocity), share);
        left *= 1 - share;
        if (strike.impact.normal.y > 0)
            self->ground = strike.piece.entity;
        collide(self, strike.impact.normal, dt);
    }
}

static void take_back(flight *self, rtk_grasp grasp) {
    if (grasp == RTK_GRASP_POSITION) {
        self->mover.hull.center = self->mover.start;
        self->velocity = dvec_from(self->def->velocity);
    } else if (grasp == RTK_GRASP_HEIGHT) {
        self->mover.hull.center.y = self->mover.start.y;
        self->velocity.y = self->def->velocity.y;
    }
}

static void turn(rtk_world *world, const rtk_entity_state *entity, rtk_vec3 spin, double dt) {
    double degrees = rtk_vec3_exact_length(spin) * dt;
    if (degrees == 0)
        return;
    rtk_quat by = rtk_quat_axis_angle(rtk_vec3_unit_or(spin, RTK_Y), degrees);
    rtk_quat rotation =
        rtk_quat_normalize(rtk_quat_mul(by, rtk_entity_placed(world, entity).rotation));
    rtk_entity_place(world, entity, NULL, &rotation);
}

static rtk_status run_body(rtk_world *world, const body *state, rtk_grasp grasp, double dt) {
    const rtk_entity_state *entity = rtk_lookup(world, state->object.owner, &rtk_entity_kind);
    /* An older body may just have moved its platform. */
    if (entity)
        RTK_TRY(rtk_carry(world, entity));
    if (!entity || !rtk_is_alive(entity) || !rtk_is_alive(state))
        return RTK_OK;
    turn(world, entity, state->def.spin, dt);
    flight self = {.def = &state->def, .velocity = dvec_from(state->def.velocity)};
    const char *layers = state->def.layers_key ? rtk_text(world, state->def.layers_key) : NULL;
    RTK_TRY(rtk_mover_begin(&self.mover, world, entity, layers));
    fly(&self, dt);
    if (!(dvec_length(self.velocity) <= FLT_MAX))
        return rtk_refuse(world, RTK_INVALID, "%s: physics.velocity: would be out of range",
                          rtk_label_of(entity).text);
    /* One that is grasped has still flown, to learn whether it is on the ground. */
    take_back(&self, grasp);
    RTK_TRY(rtk_mover_end(&self.mover));
    RTK_TRY(rtk_stand_on(&self.mover, self.grounded && !grasp ? self.ground : 0));

    rtk_vec3 velocity = dvec_round(self.velocity), spin = state->def.spin;
    if (self.grip > 0) {
        double arm = rtk_max(dvec_greatest(self.mover.extent), self.mover.skin);
        spin = dvec_round(slowed(dvec_from(spin), rtk_degrees(self.grip / arm)));
    }
    if (!rtk_is_alive(state) ||
        (rtk_vec3_equal(velocity, state->def.velocity) && rtk_vec3_equal(spin, state->def.spin) &&
         self.grounded == state->grounded))
        return RTK_OK;
    body *changed = rtk_edit(state);
    changed->def.velocity = velocity;
    changed->def.spin = spin;
    changed->grounded = self.grounded;
    return RTK_OK;
}

void rtk_run_bodies(rtk_world *world, const rtk_step *step) {
    rtk_carry_riders(world);
    RTK_EACH_RUNNING (body, each, world, &rtk_physics_kind) {
        rtk_grasp grasp = (rtk_grasp)each->grasp;
        if (grasp)
            ((body *)rtk_edit(each))->grasp = RTK_GRASP_NONE;
        if (step->dt != 0)
            rtk_defer(world, run_body(world, each, grasp, step->dt));
    }
    /* A platform may itself be a body, or hang from one. */
    if (rtk_first(world, &rtk_physics_kind))
        rtk_carry_riders(world);
}
