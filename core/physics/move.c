/* rtk_entity_move: how a character walks. Each move looks for its own ground. */
#include "physics/ride.h"
#include "world/property.h"

enum { MOST_SLIDES = 16, MOST_STEPS = 1024 };

/* How far it goes over a step before it comes down: less than any stair's tread. */
static const double STRIDE = 0.1;
/* The deepest that following a slope may pull it down in one move. */
static const double DEEPEST_SNAP = 1;
static const double NEGLIGIBLE = 1e-9;
static const dvec DOWN = {0, -1, 0};

typedef struct footing {
    bool found;
    bool on_edge; /* It leans on the rim of level ground. */
    dvec normal;  /* Of that ground, and not of its rim. */
    double height;
    rtk_id entity;
} footing;

typedef struct walker {
    rtk_mover mover;
    double step_height, least_up;
    footing ground; /* The last that it stood on in this move. */
    rtk_planes planes;
    rtk_move_result result;
} walker;

static double feet_of(const walker *self) {
    return self->mover.hull.center.y - self->mover.extent.y;
}

static bool is_walkable(const walker *self, dvec normal) {
    return normal.y >= self->least_up;
}

/* For a strike at the walker's present place. A round foot meets an edge at a slant that says
 * nothing of the ground there, so a short ray just beyond the edge asks. */
static footing footing_of(walker *self, rtk_strike strike) {
    const rtk_impact *impact = &strike.impact;
    footing ground = {true, false, impact->normal, impact->point.y, strike.piece.entity};
    if (!strike.found || impact->normal.y <= 0)
        return (footing){0};
    if (is_walkable(self, impact->normal))
        return ground;
    double skin = self->mover.skin;
    if (impact->point.y - feet_of(self) > self->step_height + skin)
        return (footing){0};
    dvec beyond = dvec_add_scaled(impact->point, dvec_unit(dvec_level(impact->normal)), -2 * skin);
    rtk_strike top = rtk_mover_ray(&self->mover, dvec_add_scaled(beyond, DVEC_UP, 4 * skin),
                                   (rtk_path){DOWN, 8 * skin});
    ground.found = top.found && is_walkable(self, top.impact.normal);
    ground.on_edge = true;
    ground.normal = top.impact.normal;
    return ground;
}

/* Comes down onto ground within that depth, or stays where it is. */
static footing land(walker *self, double depth) {
    dvec before = self->mover.hull.center;
    footing ground = footing_of(self, rtk_mover_advance(&self->mover, (rtk_path){DOWN, depth}));
    if (!ground.found)
        self->mover.hull.center = before;
    return ground;
}

/* At the foot of a steep slope that slope may be the nearest thing below, so it looks again from a
 * little way off. */
static footing find_ground(walker *self) {
    double reach = 4 * self->mover.skin;
    dvec before = self->mover.hull.center;
    rtk_strike below = rtk_mover_look(&self->mover, (rtk_path){DOWN, reach});
    footing ground = footing_of(self, below);
    if (below.found && !ground.found) {
        rtk_mover_advance(&self->mover,
                          (rtk_path){dvec_unit(dvec_level(below.impact.normal)), reach});
        ground = land(self, reach);
        self->mover.hull.center = before;
    }
    return ground;
}

/* Up, over and down. Returns how far it got, which is 0 if there is no step to climb. */
static double step_over(walker *self, rtk_path ahead) {
    rtk_mover *mover = &self->mover;
    dvec before = mover->hull.center;
    double highest = self->ground.height + self->step_height + mover->skin;
    if (ahead.length < NEGLIGIBLE || self->step_height == 0 || highest <= feet_of(self))
        return 0;
    rtk_mover_advance(mover, (rtk_path){DVEC_UP, highest + mover->skin - feet_of(self)});
    ahead.length = rtk_min(ahead.length, STRIDE);
    rtk_strike strike = rtk_mover_advance(mover, ahead);
    double gone = strike.found ? strike.impact.distance : ahead.length;
    bool cleared = !strike.found || gone > 4 * mover->skin;
    footing ground =
        cleared ? land(self, mover->hull.center.y - before.y + mover->skin) : (footing){0};
    if (!ground.found || ground.height > highest) {
        mover->hull.center = before;
        return 0;
    }
    self->ground = ground;
    return gone;
}

/* Ground takes the whole of a fall, so nothing creeps down a slope, and leaves the level part of
 * the motion as it is. */
static dvec along_ground(dvec wish, const footing *ground) {
    dvec normal = ground->on_edge ? DVEC_UP : ground->normal;
    double rise = -dvec_dot(dvec_level(wish), normal) / normal.y;
    return (dvec){wish.x, wish.y > 0 ? rtk_max(wish.y, rise) : rise, wish.z};
}

static void note_obstacle(walker *self, rtk_strike strike) {
    dvec normal = strike.impact.normal;
    rtk_planes_add(&self->planes, normal);
    /* A slope that is too steep also blocks as a wall does, or sliding would climb it. */
    if (normal.y > NEGLIGIBLE)
        rtk_planes_add(&self->planes, dvec_unit(dvec_level(normal)));
    *(normal.y < -0.5 ? &self->result.ceiling : &self->result.wall) = true;
    self->result.normal = dvec_round(normal);
    self->result.entity.id = strike.piece.entity;
}

static void slide(walker *self, dvec wish) {
    footing underfoot = {0};
    bool rising = wish.y > 0;
    for (int slides = 0, steps = 0; slides < MOST_SLIDES && steps < MOST_STEPS;) {
        dvec motion = underfoot.found ? along_ground(wish, &underfoot) : wish;
        rtk_path path = rtk_path_of(rtk_planes_allow(&self->planes, motion));
        if (path.length < NEGLIGIBLE)
            return;
        rtk_strike strike = rtk_mover_advance(&self->mover, path);
        if (!strike.found)
            return;
        double left = rtk_max(1 - strike.impact.distance / path.length, 0);
        wish = dvec_scale(wish, left);
        footing ground = footing_of(self, strike);
        /* An edge that it is not yet over is a step to climb first. */
        bool lands = ground.found && (!ground.on_edge || (!underfoot.found && wish.y < 0));
        if (lands) {
            underfoot = ground;
            if (!ground.on_edge || !self->ground.found)
                self->ground = ground;
            rtk_planes_add(&self->planes, ground.on_edge ? DVEC_UP : ground.normal);
            slides++;
            continue;
        }
        rtk_path ahead = rtk_path_of(dvec_level(dvec_scale(path.direction, path.length * left)));
        double gone = self->ground.found && !rising ? step_over(self, ahead) : 0;
        if (gone > 0) {
            wish = dvec_scale(wish, 1 - gone / ahead.length);
            self->planes.count = 0;
            underfoot.found = false;
            steps++;
        } else {
            note_obstacle(self, strike);
            slides++;
        }
    }
}

/* Keeps a walker that was on the ground on it, down slopes and stairs and over crests. */
static void keep_to_ground(walker *self) {
    dvec travel = dvec_sub(self->mover.hull.center, self->mover.start);
    double steepest = sqrt(1 - self->least_up * self->least_up) / self->least_up;
    double slope = rtk_min(dvec_length(dvec_level(travel)) * steepest, DEEPEST_SNAP);
    land(self, rtk_max(travel.y, 0) + rtk_max(slope, self->step_height) + 2 * self->mover.skin);
}

static void walk(walker *self, dvec motion) {
    const rtk_shape_def *def = &self->mover.shape->def;
    self->step_height = rtk_min(def->step_height, self->mover.extent.y);
    self->least_up = rtk_cos(rtk_radians(def->slope_limit + 0.01));
    self->ground = find_ground(self);
    /* So that standing still on the ground is just that, whatever else it touches. */
    if (!self->ground.found || motion.x != 0 || motion.z != 0 || motion.y > 0) {
        slide(self, motion);
        if (self->ground.found && motion.y <= 0)
            keep_to_ground(self);
    }
    footing ground = find_ground(self);
    double leaving = dvec_dot(motion, ground.normal);
    self->result.grounded = ground.found && (motion.y <= 0 || leaving <= 0);
    if (self->result.grounded) {
        self->result.normal = dvec_round(dvec_add(ground.normal, DVEC_ZERO));
        self->result.entity.id = ground.entity;
    }
}

/* Nothing stops or carries an entity that has no shape. */
static rtk_status move_freely(rtk_world *world, const rtk_entity_state *state, rtk_vec3 motion,
                              rtk_move_result *out) {
    if (out)
        *out = (rtk_move_result){0};
    bool has_parent = state->object.owner != 0;
    rtk_vec3 from = has_parent ? rtk_entity_placed(world, state).position : state->def.position;
    rtk_vec3 to = rtk_vec3_add(from, motion);
    if (!rtk_vec3_finite(to))
        return rtk_refuse(world, RTK_INVALID, "%s: position: would be out of range",
                          rtk_label_of(state).text);
    if (!rtk_vec3_equal(from, to))
        rtk_entity_place(world, state, &to, NULL);
    return RTK_OK;
}

rtk_status rtk_entity_move(rtk_world *world, rtk_entity entity, rtk_vec3 motion,
                           rtk_move_result *out) {
    return rtk_entity_move_among(world, entity, motion, NULL, out);
}

rtk_status rtk_entity_move_among(rtk_world *world, rtk_entity entity, rtk_vec3 motion,
                                 const char *layers, rtk_move_result *out) {
    const rtk_entity_state *state = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!state)
        return world->error.status;
    rtk_value checked = rtk_vec3_value(motion);
    if (!rtk_vec3_finite(motion))
        return rtk_check_argument(world, state, "move", &checked);
    if (!rtk_shape_of(world, entity.id))
        return move_freely(world, state, motion, out);
    RTK_TRY(rtk_carry(world, state));
    walker self = {0};
    RTK_TRY(rtk_mover_begin(&self.mover, world, state, layers));
    if (self.mover.shape)
        walk(&self, dvec_from(motion));
    else
        self.mover.hull.center = dvec_from(motion);
    if (out)
        *out = self.result;
    RTK_TRY(rtk_mover_end(&self.mover));
    return rtk_stand_on(&self.mover, self.result.grounded ? self.result.entity.id : 0);
}
