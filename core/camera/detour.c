#include "camera/detour.h"

#include "camera/brain.h"
#include "camera/chain.h"
#include "camera/clearance.h"
#include "camera/override.h"
#include "camera/target.h"

#define CATCH_UP_SPEED 14.0F /* In m/s, for a blend whose cameras have no `max_speed`. */
#define BEND_TIME 0.4F       /* A new bend takes this many seconds. */
#define MARGIN 0.15F         /* The path is planned this many metres wider than the camera. */

enum { SAMPLES = 8 };

/* These are to the right and upwards in spans of the route, and a share of the way to the
 * anchor. */
static const rtk_vec3 bends[] = {{0, 0, 0},          {0, 0, 0.25F}, {0.12F, 0, 0}, {-0.12F, 0, 0},
                                 {0, -0.08F, 0.25F}, {0, 0, 0.5F},  {0.25F, 0, 0}, {-0.25F, 0, 0},
                                 {0, -0.12F, 0.5F},  {0, 0.25F, 0}, {0, 0, 0.7F},  {0.4F, 0, 0},
                                 {-0.4F, 0, 0},      {0, 0.45F, 0}, {0.6F, 0, 0},  {-0.6F, 0, 0},
                                 {0, 0.8F, 0},       {1, 0, 0},     {-1, 0, 0}};

static const rtk_field detour_fields[] = {
    RTK_STATE_OBJECT(rtk_detour, from),
    RTK_STATE_OBJECT(rtk_detour, to),
    RTK_STATE_STRUCT(rtk_detour, pursuit, &rtk_pursuit_table),
    RTK_STATE_STRUCT(rtk_detour, reframing, &rtk_reframing_table),
    RTK_STATE_STRUCT(rtk_detour, bend, &rtk_damped_spring_table),
    RTK_STATE(rtk_detour, offset),
    RTK_STATE(rtk_detour, carried),
    RTK_STATE_POINT(rtk_detour, ends),
    RTK_STATE_POINT(rtk_detour, unbent),
    RTK_STATE(rtk_detour, weight),
    RTK_STATE_IN(rtk_detour, choice, 0, (int)RTK_COUNT(bends) - 1),
    RTK_STATE(rtk_detour, is_pursuing),
    RTK_STATE(rtk_detour, was_override),
};

const rtk_struct rtk_detour_table = {RTK_STRUCT("detour", rtk_detour, detour_fields)};

/* ---- The topmost blend ---- */

typedef struct side {
    rtk_id vcam; /* If the side is itself a blend, this is the vcam that it heads for. */
    rtk_camera camera;
    rtk_vec2 aside; /* Its cameras look this far from their anchors, on average. */
} side;

typedef struct blend {
    side a, b, mixed;
    rtk_mix_path path;
    float weight; /* It is 1 when there is no blend. */
    bool is_override;
} blend;

static side side_of(rtk_id vcam, const rtk_camera *camera, const rtk_camera_step *step) {
    return (side){vcam, *camera, rtk_looks_aside(camera, camera->anchor, step)};
}

static blend blend_of(side a, side b, float weight, rtk_mix_path path, rtk_vec3 up) {
    blend made = {a, b, b, path, weight};
    made.mixed.camera = rtk_mix_cameras(&a.camera, &b.camera, weight, up, &path);
    made.mixed.aside = (rtk_vec2){rtk_lerpf(a.aside.x, b.aside.x, weight),
                                  rtk_lerpf(a.aside.y, b.aside.y, weight)};
    return made;
}

static blend alone(side only) {
    return (blend){only, only, only, .weight = 1};
}

static blend top_blend(const rtk_brain_object *brain, const rtk_camera_step *step) {
    blend top = {.weight = 1};
    const rtk_chain_shot *shots = rtk_items(brain, RTK_SHOTS);
    uint32_t count = rtk_item_count(brain, RTK_SHOTS);
    for (uint32_t i = 0; i < count; i++) {
        side next = side_of(shots[i].vcam, &shots[i].seen, step);
        top = i ? blend_of(top.mixed, next, shots[i].weight, shots[i].path, step->up) : alone(next);
    }
    bool shows = count > 0;
    RTK_EACH_OVERRIDE(layer, step->world, brain) {
        size_t first = layer->weight < 1 ? 0 : 1, last = layer->weight > 0 ? 1 : 0;
        if (!layer->sides[first] && !layer->sides[last])
            continue;
        side sides[2];
        for (size_t i = 0; i < RTK_COUNT(sides); i++)
            sides[i] =
                layer->sides[i] ? side_of(layer->sides[i], &layer->seen[i], step) : top.mixed;
        if (first == last || (!shows && !(layer->sides[0] && layer->sides[1])))
            top = alone(sides[layer->sides[last] ? last : first]);
        else
            top = blend_of(sides[0], sides[1], layer->weight, layer->path, step->up);
        top.is_override = shows = true;
    }
    return top;
}

/* ---- What its cameras ask for ---- */

typedef struct rules {
    rtk_probe probe;
    float max_speed, min_distance;
    bool frames_target; /* All the cameras follow one target, and keep it in the picture. */
} rules;

/* A manager that does not avoid solids itself goes by the child that it shows. */
static const rtk_vcam_object *settings_of(const rtk_world *world, rtk_id id,
                                          rtk_deocclude_def *out) {
    const rtk_vcam_object *vcam = rtk_lookup_vcam(world, id);
    if (vcam && rtk_vcam_avoidance(world, id, out))
        return vcam;
    *out = rtk_deocclude_default();
    const rtk_vcam_object *child =
        vcam && rtk_is_manager(vcam) ? settings_of(world, rtk_chain_destination(vcam), out) : NULL;
    return child ? child : vcam;
}

static rules rules_for(const rtk_brain_object *brain, const rtk_camera *picture,
                       const rtk_camera_step *step) {
    rtk_deocclude_def def;
    const rtk_vcam_object *lead = settings_of(step->world, brain->live, &def);
    rtk_id target = rtk_follow_of(step->world, lead);
    if (brain->def.layers_key)
        def.avoidance.layers_key = brain->def.layers_key;
    rules found = {rtk_probe_for(&def, picture, step), def.avoidance.max_speed, def.min_distance,
                   target != 0};
    const rtk_id *live = rtk_items(brain, RTK_LIVE);
    for (uint32_t i = 0; i < rtk_item_count(brain, RTK_LIVE); i++) {
        const rtk_vcam_object *vcam = settings_of(step->world, live[i], &def);
        rtk_id follow = rtk_follow_of(step->world, vcam);
        rtk_probe_ignore(&found.probe, follow);
        rtk_probe_ignore(&found.probe, rtk_look_at_of(step->world, vcam));
        for (int j = 0; j < RTK_MAX_IGNORED; j++)
            rtk_probe_ignore(&found.probe, def.avoidance.ignore.targets[j]);
        /* The probe must fit wherever any of the cameras does. */
        found.probe.radius = rtk_minf(found.probe.radius,
                                      rtk_maxf(def.radius, rtk_near_radius(picture, step->aspect)));
        found.frames_target &= follow == target && def.avoidance.keep_in_frame;
    }
    return found;
}

/* ---- Choosing a bend ---- */

typedef struct route {
    const blend *blend;
    const rules *rules;
    rtk_vec3 up, right, inward;
    float span;
    rtk_vec3 places[SAMPLES + 1], anchors[SAMPLES + 1];
    int first;        /* The blend has left the earlier samples behind. */
    bool keeps_sight; /* Both ends see the anchor, so the places between them should too. */
} route;

static float bulge(float weight) {
    return 4 * weight * (1 - weight);
}

static bool sees_anchor(const rtk_probe *probe, const rtk_camera *camera) {
    return camera->has_subject && rtk_probe_sees(probe, camera->position, camera->anchor);
}

static route survey_route(const blend *top, const rules *asked, rtk_vec3 carried, rtk_vec3 up) {
    const rtk_camera *a = &top->a.camera, *b = &top->b.camera;
    rtk_vec3 chord = rtk_vec3_sub(b->position, a->position);
    route way = {top,
                 asked,
                 up,
                 rtk_vec3_unit_or(rtk_vec3_cross(chord, up), RTK_X),
                 .span = rtk_vec3_length(chord),
                 .first = top->is_override ? 0 : (int)(top->weight * SAMPLES),
                 .keeps_sight = asked->frames_target ||
                                (sees_anchor(&asked->probe, a) && sees_anchor(&asked->probe, b))};
    for (int i = 0; i <= SAMPLES; i++) {
        rtk_mix_path path = top->path;
        rtk_camera between = rtk_mix_cameras(a, b, (float)i / SAMPLES, up, &path);
        float left = rtk_minf((1 - (float)i / SAMPLES) / (1 - top->weight), 1);
        way.places[i] = rtk_vec3_add_scaled(between.position, carried, left);
        way.anchors[i] = between.anchor;
    }
    if (a->has_subject && b->has_subject)
        way.inward = rtk_vec3_sub(way.anchors[SAMPLES / 2], way.places[SAMPLES / 2]);
    return way;
}

static rtk_vec3 bend_at(const route *way, uint32_t index) {
    rtk_vec3 aside =
        rtk_vec3_add_scaled(rtk_vec3_scale(way->right, bends[index].x), way->up, bends[index].y);
    return rtk_vec3_add_scaled(rtk_vec3_scale(aside, way->span), way->inward, bends[index].z);
}

/* A path that passes right over the target makes the picture spin. */
static float crowding(const route *way, rtk_vec3 place, rtk_vec3 anchor) {
    float apart = rtk_vec3_length(rtk_vec3_flatten(rtk_vec3_sub(place, anchor), way->up));
    return way->rules->frames_target ? rtk_maxf(1 - apart / 1.5F, 0) : 0;
}

static float cost_of_bend(const rtk_detour *self, const route *way, uint32_t index, float bound) {
    rtk_vec3 bend = bend_at(way, index);
    rtk_vec3 present = {self->bend[0].value, self->bend[1].value, self->bend[2].value};
    float change = rtk_vec3_distance(bend, present) * bulge(way->blend->weight);
    float cost = (rtk_vec3_length(bend) + change) / rtk_maxf(way->span, 1) +
                 (index == self->choice || index == 0 ? 0 : 0.05F);
    rtk_vec3 last = RTK_ZERO;
    for (int i = way->first; i <= SAMPLES && cost < bound; i++) {
        rtk_vec3 place = rtk_vec3_add_scaled(way->places[i], bend, bulge((float)i / SAMPLES));
        if (i > way->first) {
            /* The ends may touch a wall, so only the middle of the path can have a margin. */
            rtk_probe probe = way->rules->probe;
            probe.radius = i > 2 && i < SAMPLES - 1 ? probe.radius + MARGIN : probe.radius / 2;
            cost += rtk_probe_cast(&probe, last, place).found ? 2 : 0;
            cost += crowding(way, place, way->anchors[i]);
            if (way->keeps_sight && !rtk_probe_sees(&probe, place, way->anchors[i]))
                cost += 1.5F;
        }
        last = place;
    }
    return cost;
}

static rtk_vec3 bent_offset(rtk_detour *self, const route *way, bool is_new, double dt) {
    uint32_t choice = 0;
    float best = INFINITY;
    for (uint32_t i = 0; i < RTK_COUNT(bends); i++) {
        float cost = cost_of_bend(self, way, i, best);
        if (cost < best) {
            best = cost;
            choice = i;
        }
    }
    /* A bend that has got the camera past a solid is kept, because it fades by itself. */
    if (choice || is_new || way->blend->is_override)
        self->choice = choice;
    rtk_vec3 goal = bend_at(way, self->choice);
    float time = is_new ? 0 : BEND_TIME;
    rtk_vec3 bend = {rtk_damped_spring_toward(&self->bend[0], goal.x, time, dt),
                     rtk_damped_spring_toward(&self->bend[1], goal.y, time, dt),
                     rtk_damped_spring_toward(&self->bend[2], goal.z, time, dt)};
    return rtk_vec3_scale(bend, bulge(way->blend->weight));
}

/* A blend that cuts another short starts where that one was bent to, and lets go as it advances. An
 * override may never advance, so there time does it too. */
static rtk_vec3 offset_of(rtk_detour *self, const blend *top, const rules *asked, bool is_new,
                          const rtk_camera_step *step) {
    if (top->weight >= 1)
        return self->carried = RTK_ZERO;
    float kept = rtk_minf((1 - top->weight) / (1 - self->weight), 1);
    if (top->is_override)
        kept *= rtk_decay_over(2, step->dt).of_gap;
    self->carried = is_new ? self->offset : rtk_vec3_scale(self->carried, kept);
    route way = survey_route(top, asked, self->carried, step->up);
    rtk_vec3 bent = bent_offset(self, &way, is_new, step->dt);
    if (is_new && !rtk_vec3_equal(self->offset, RTK_ZERO))
        self->carried = rtk_vec3_sub(self->offset, bent);
    return rtk_vec3_add(bent, self->carried);
}

/* ---- Travelling ---- */

/* An override whose picture leaps has been sought, and is shown where it is now. */
static bool was_sought(const rtk_detour *self, const blend *top) {
    float span = rtk_maxf(rtk_vec3_distance(top->a.camera.position, top->b.camera.position),
                          rtk_vec3_distance(self->ends[0], self->ends[1]));
    return (top->is_override || self->was_override) &&
           rtk_vec3_distance(top->mixed.camera.position, self->unbent) > rtk_maxf(span / 4, 1);
}

/* The goal comes in front of what would hide the target, but it slides aside rather than close. */
static rtk_vec3 in_sight(const rules *asked, rtk_vec3 anchor, rtk_vec3 goal) {
    rtk_vec3 way = rtk_vec3_sub(goal, anchor);
    rtk_hit hit = rtk_probe_cast(&asked->probe, anchor, goal);
    if (hit.distance >= asked->min_distance)
        return hit.found ? rtk_probe_advance(&asked->probe, anchor, goal) : goal;
    way = rtk_vec3_scale(rtk_vec3_unit_or(way, RTK_ZERO), asked->min_distance);
    goal = rtk_probe_slide(&asked->probe, anchor, rtk_vec3_add(anchor, way));
    return rtk_probe_stand_off(&asked->probe, goal, anchor, asked->min_distance);
}

static rtk_vec3 longer(rtk_vec3 a, rtk_vec3 b) {
    return rtk_vec3_dot(a, a) > rtk_vec3_dot(b, b) ? a : b;
}

/* Cameras with a top speed keep to it in a blend, unless they are faster themselves. */
static rtk_vec3 free_move(const rtk_detour *self, const blend *top, const rules *asked,
                          rtk_vec3 goal, bool is_new) {
    if (!asked->frames_target || asked->max_speed == 0)
        return longer(rtk_vec3_sub(top->mixed.camera.position, self->unbent),
                      rtk_vec3_sub(goal, self->pursuit.goal));
    if (is_new)
        return RTK_ZERO;
    rtk_vec3 move = rtk_vec3_sub(top->b.camera.position, self->ends[1]);
    return top->weight < 0.5F ? longer(move, rtk_vec3_sub(top->a.camera.position, self->ends[0]))
                              : move;
}

static void turn(rtk_detour *self, const blend *top, const rules *asked, rtk_camera *picture,
                 const rtk_camera_step *step) {
    rtk_vec3 position = self->pursuit.position;
    bool is_disturbed = top->weight < 1 || !rtk_vec3_equal(position, picture->position);
    if (asked->frames_target && is_disturbed) {
        picture->position = position;
        rtk_look_aside(picture, picture->anchor, top->mixed.aside, step);
        rtk_keep_in_frame(&self->reframing, picture, step);
        self->reframing.is_held = true;
        return;
    }
    if (picture->watches_subject)
        rtk_move_facing(picture, position, picture->subject, step);
    picture->position = position;
    rtk_release_frame(&self->reframing, picture, step);
    self->reframing.aside = rtk_looks_aside(picture, picture->anchor, step);
}

bool rtk_take_detour(rtk_detour *self, const rtk_brain_object *brain, rtk_camera *picture,
                     const rtk_camera_step *step) {
    blend top = top_blend(brain, step);
    rules asked = rules_for(brain, picture, step);
    bool blends = top.weight < 1;
    rtk_id from = blends ? top.a.vcam : 0, to = blends ? top.b.vcam : 0;
    bool is_new = from != self->from || to != self->to;
    bool restarts = step->snap || !self->is_pursuing || was_sought(self, &top);
    bool is_settled = !blends && !is_new && rtk_vec3_equal(self->pursuit.position, self->unbent);
    if (restarts || is_settled)
        self->offset = self->carried = RTK_ZERO;

    rtk_vec3 offset = offset_of(self, &top, &asked, is_new || restarts, step);
    rtk_vec3 goal = rtk_vec3_add(picture->position, offset);
    if (blends && asked.frames_target)
        goal = in_sight(&asked, picture->anchor, goal);
    rtk_chase chase = {
        goal,
        asked.frames_target ? picture->anchor : top.b.camera.position,
        free_move(self, &top, &asked, goal, is_new && blends),
        asked.frames_target && asked.max_speed > 0 ? asked.max_speed : CATCH_UP_SPEED,
        (float)step->dt,
        !asked.frames_target || rtk_vec3_equal(goal, picture->position),
        step->up,
        asked.frames_target ? rtk_vec3_distance(top.b.camera.position, picture->anchor) : 0};

    bool cuts = !restarts && !is_settled && !rtk_pursue(&self->pursuit, &asked.probe, &chase);
    if (restarts || cuts) {
        const side *nearer = cuts || top.weight > 0.5F ? &top.b : &top.a;
        if (blends && !asked.frames_target)
            chase.goal = rtk_probe_slide(&asked.probe, nearer->camera.position, goal);
        rtk_pursuit_restart(&self->pursuit, &chase);
        self->reframing.is_held = false;
    } else if (is_settled) {
        rtk_pursuit_keep_up(&self->pursuit, &chase);
    }
    self->from = from;
    self->to = to;
    self->weight = top.weight;
    self->offset = offset;
    self->ends[0] = top.a.camera.position;
    self->ends[1] = top.b.camera.position;
    self->unbent = picture->position;
    self->is_pursuing = true;
    self->was_override = top.is_override;
    turn(self, &top, &asked, picture, step);
    return cuts;
}
