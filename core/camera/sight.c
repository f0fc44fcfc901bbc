#include "camera/sight.h"

#include "world/entity.h"

#define WIDEST_PASSER 1.5F /* In metres. Anything wider is a wall, even if it moves. */
#define STEEPEST 80.0F     /* A level camera that rose further would spin over its target. */

enum { GLIMPSES = 3, MOST_THIN_SOLIDS = 3 };

/* Each is a yaw and a lift, in degrees. The small ones come first, to rule the others out early. */
static const rtk_vec2 swings[] = {
    {0, 0},    {0, -12}, {12, 0},  {-12, 0}, {25, 0},   {-25, 0},  {25, -12}, {-25, -12}, {0, 25},
    {42, 0},   {-42, 0}, {0, 45},  {42, 30}, {-42, 30}, {65, 0},   {-65, 0},  {0, 75},    {65, 45},
    {-65, 45}, {90, 0},  {-90, 0}, {90, 45}, {-90, 45}, {120, 10}, {-120, 10}};

static const rtk_field sight_fields[] = {
    RTK_STATE_OBJECT(rtk_sightline, passer),
    RTK_STATE_POINT(rtk_sightline, passer_position),
    RTK_STATE(rtk_sightline, moving_left),
    RTK_STATE(rtk_sightline, hidden_for),
    RTK_STATE_POINT(rtk_sightline, pivot),
    RTK_STATE(rtk_sightline, velocity),
    RTK_STATE(rtk_sightline, yaw),
    RTK_STATE(rtk_sightline, turn_rate),
    RTK_STATE_STRUCT(rtk_sightline, pull, &rtk_damped_spring_table),
    RTK_STATE(rtk_sightline, hold_left),
    RTK_STATE_STRUCT(rtk_sightline, swing, &rtk_damped_spring_table),
    RTK_STATE_STRUCT(rtk_sightline, lift, &rtk_damped_spring_table),
    RTK_STATE_IN(rtk_sightline, choice, 0, (int)RTK_COUNT(swings) - 1),
    RTK_PADDING(rtk_sightline, unused),
};

const rtk_struct rtk_sightline_table = {RTK_STRUCT("sight", rtk_sightline, sight_fields)};

/* This is the start and the yaw of the arm, now or at a moment to come. */
typedef struct glimpse {
    rtk_vec3 pivot;
    float yaw;
} glimpse;

typedef struct survey {
    const rtk_deocclude_def *def;
    const rtk_camera_step *step;
    rtk_probe probe;
    rtk_vec3 wanted;
    float length, pitch;
    float thin; /* Solids up to this width do not count. */
    glimpse now, ahead[GLIMPSES];
    bool eases;
} survey;

/* ---- Solids that may go by ---- */

/* A solid is narrow if three rays can be drawn round it: one past each side, and one behind. */
static bool is_narrow(const survey *view, rtk_vec3 from, rtk_vec3 way, const rtk_hit *hit,
                      float width) {
    rtk_vec3 across = rtk_vec3_unit_or(rtk_vec3_cross(way, view->step->up), RTK_X);
    const rtk_vec3 sides[] = {across, rtk_vec3_cross(across, way)};
    rtk_vec3 behind = rtk_vec3_add_scaled(hit->position, way, 1.5F * width);
    float reach = rtk_maxf(rtk_vec3_distance(from, hit->position), width);
    float spread = width * (1 + width / reach);
    for (size_t i = 0; i < RTK_COUNT(sides); i++) {
        rtk_vec3 left = rtk_vec3_add_scaled(behind, sides[i], -spread);
        rtk_vec3 right = rtk_vec3_add_scaled(behind, sides[i], spread);
        if (rtk_probe_sees(&view->probe, from, left) && rtk_probe_sees(&view->probe, from, right) &&
            rtk_probe_sees(&view->probe, left, right))
            return true;
    }
    return false;
}

/* A solid that is new in the way counts as moving until a tick has shown otherwise. */
static bool is_moving(rtk_sightline *self, rtk_id id, const rtk_camera_step *step) {
    const rtk_entity_state *entity = rtk_lookup(step->world, id, &rtk_entity_kind);
    if (!entity)
        return false;
    rtk_vec3 position = rtk_entity_shown(step->world, entity).position;
    if (id != self->passer)
        self->moving_left = step->snap ? 0 : 0.02F;
    else if (!rtk_is_rounding(position, self->passer_position))
        self->moving_left = 0.1F;
    else
        self->moving_left = rtk_maxf(self->moving_left - (float)step->dt, 0);
    self->passer = id;
    self->passer_position = position;
    return self->moving_left > 0;
}

static void let_by(rtk_sightline *self, survey *view) {
    const rtk_avoidance *def = &view->def->avoidance;
    rtk_vec3 pivot = view->now.pivot;
    rtk_hit hit = rtk_probe_cast(&view->probe, pivot, view->wanted);
    rtk_vec3 way = rtk_vec3_unit_or(rtk_vec3_sub(view->wanted, pivot), RTK_Z);
    bool passes = hit.found && is_moving(self, hit.entity.id, view->step) &&
                  is_narrow(view, pivot, way, &hit, WIDEST_PASSER);
    bool is_thin = hit.found && def->thin > 0 && is_narrow(view, pivot, way, &hit, def->thin);
    if (!passes && !is_thin)
        self->hidden_for = 0;
    else if (!rtk_probe_sees(&view->probe, view->wanted, pivot))
        self->hidden_for = view->step->snap
                               ? def->patience
                               : rtk_minf(self->hidden_for + (float)view->step->dt, def->patience);
    if (self->hidden_for >= def->patience)
        return;
    view->thin = def->thin;
    if (passes)
        rtk_probe_ignore(&view->probe, hit.entity.id);
}

/* ---- Room for the arm ---- */

/* This is how far the probe gets from the pivot towards `end`. */
static float room_toward(const survey *view, rtk_vec3 pivot, rtk_vec3 end) {
    rtk_vec3 way = rtk_vec3_unit_or(rtk_vec3_sub(end, pivot), RTK_Z), from = pivot;
    float length = rtk_vec3_distance(pivot, end), gone = 0;
    for (int i = 0;; i++) {
        rtk_hit hit = rtk_probe_cast(&view->probe, from, end);
        if (!hit.found)
            return length;
        if (i == MOST_THIN_SOLIDS || view->thin == 0 ||
            !is_narrow(view, from, way, &hit, view->thin))
            return gone + hit.distance;
        gone = rtk_vec3_dot(rtk_vec3_sub(hit.position, pivot), way) + 1.5F * view->thin;
        if (gone >= length)
            return length;
        from = rtk_vec3_add_scaled(pivot, way, gone);
    }
}

static rtk_vec3 end_of_arm(const survey *view, const glimpse *at, rtk_vec2 swing, float length) {
    float pitch = rtk_maxf(view->pitch - swing.y, rtk_minf(view->pitch, -STEEPEST));
    rtk_quat facing = rtk_view_rotation(at->yaw + swing.x, pitch, view->step->level);
    return rtk_vec3_add(at->pivot, rtk_quat_rotate(facing, (rtk_vec3){0, 0, length}));
}

static float room_at(const survey *view, const glimpse *at, rtk_vec2 swing) {
    float room = room_toward(view, at->pivot, end_of_arm(view, at, swing, view->length));
    return room < view->length - 1e-3F ? room : view->length;
}

/* The target is expected to keep its velocity over the ground, and to slide along walls. */
static void look_ahead(rtk_sightline *self, survey *view) {
    const rtk_camera_step *step = view->step;
    if (step->snap) {
        self->velocity = RTK_ZERO;
        self->turn_rate = 0;
    } else if (!step->warped && step->dt > 0) {
        float dt = (float)step->dt, kept = rtk_decay_over(0.15F, dt).of_gap;
        rtk_vec3 move = rtk_vec3_flatten(rtk_vec3_sub(view->now.pivot, self->pivot), step->up);
        self->velocity = rtk_vec3_lerp(rtk_vec3_scale(move, 1 / dt), self->velocity, kept);
        self->turn_rate =
            rtk_lerpf(remainderf(view->now.yaw - self->yaw, 360) / dt, self->turn_rate, kept);
        if (rtk_vec3_length(self->velocity) + fabsf(self->turn_rate) < 1e-3F) {
            self->velocity = RTK_ZERO;
            self->turn_rate = 0;
        }
    }
    self->pivot = view->now.pivot;
    self->yaw = view->now.yaw;

    /* A body is wider than the probe, so it stops further from a wall. */
    rtk_probe body = view->probe;
    body.radius += 0.1F;
    float stride = view->def->avoidance.ease_in / GLIMPSES;
    glimpse at = view->now;
    for (int i = 0; i < GLIMPSES; i++) {
        at.pivot =
            rtk_probe_slide(&body, at.pivot, rtk_vec3_add_scaled(at.pivot, self->velocity, stride));
        at.yaw += rtk_clampf(self->turn_rate * stride, -20, 20);
        view->ahead[i] = at;
    }
}

/* ---- Swinging ---- */

static float angle_between(rtk_vec2 a, rtk_vec2 b) {
    return rtk_vec3_length((rtk_vec3){a.x - b.x, a.y - b.y, 0});
}

/* The costs of a swing are in lengths of the arm: the camera turns a right angle to win a whole. */
static float cost_of_turning(const rtk_sightline *self, uint32_t index) {
    rtk_vec2 present = {self->swing.value, self->lift.value};
    return angle_between(swings[index], swings[0]) / 90 +
           angle_between(swings[index], present) / 300 + (index == self->choice ? 0 : 0.03F);
}

static float cost_of_room(const survey *view, float room) {
    float least = rtk_minf(view->def->min_distance, view->length);
    float cost = room < least ? 3 * (1 - room / least) : 0;
    return view->def->avoidance.strategy == RTK_SLIDE ? cost + 1 - room / view->length : cost;
}

static float cost_of_swing(const rtk_sightline *self, const survey *view, uint32_t index,
                           float bound) {
    float turning = cost_of_turning(self, index), cost = turning, room = view->length;
    for (int i = 0; i < (view->eases ? GLIMPSES : 1) && cost < bound; i++) {
        room = rtk_minf(room, room_at(view, i ? &view->ahead[i - 1] : &view->now, swings[index]));
        cost = turning + cost_of_room(view, room);
    }
    return cost;
}

static uint32_t choose_swing(const rtk_sightline *self, const survey *view) {
    uint32_t choice = 0;
    float best = INFINITY;
    for (uint32_t i = 0; i < RTK_COUNT(swings); i++) {
        float cost = cost_of_swing(self, view, i, best);
        if (cost < best) {
            best = cost;
            choice = i;
        }
    }
    return choice;
}

/* A camera that does not ease may keep its least distance by standing behind a solid. It is out on
 * the far side if a cast back meets another surface than a cast from the pivot does. */
static bool may_stand_behind(const survey *view) {
    float least = rtk_minf(view->def->min_distance, view->length);
    if (view->eases || least == 0 || view->def->avoidance.strategy == RTK_SLIDE)
        return false;
    rtk_vec3 pivot = view->now.pivot, at = rtk_vec3_lerp(pivot, view->wanted, least / view->length);
    if (!rtk_probe_cast(&view->probe, pivot, at).found)
        return false;
    rtk_probe ray = view->probe;
    ray.radius = 0;
    rtk_hit out = rtk_probe_cast(&ray, pivot, at), back = rtk_probe_cast(&ray, at, pivot);
    return out.found && back.found && out.distance + back.distance < least - 1e-3F;
}

/* ---- Pulling in ---- */

static float pull_at_once(rtk_sightline *self, const survey *view, float needed) {
    const rtk_camera_step *step = view->step;
    if (needed >= self->pull.value || step->snap || step->warped) {
        self->pull = (rtk_damped_spring){needed, 0};
        self->hold_left = needed > 0 ? view->def->hold : 0;
        return needed;
    }
    double easing = rtk_max(step->dt - self->hold_left, 0);
    self->hold_left = (float)rtk_max(self->hold_left - step->dt, 0);
    if (self->hold_left == 0)
        self->pull.value = needed + rtk_close_gap(rtk_decay_over(view->def->damping, easing),
                                                  self->pull.value - needed, 0);
    return self->pull.value;
}

static float pull_gradually(rtk_sightline *self, const survey *view, rtk_vec2 swing, float needed) {
    const rtk_camera_step *step = view->step;
    float ease_in = view->def->avoidance.ease_in;
    float most = rtk_maxf(view->length - view->def->min_distance, 0), expected = needed;
    for (int i = 0; i < GLIMPSES; i++) {
        /* By then the arm will have made more of its swing, and the far future is less sure. */
        float share = (float)(i + 1) / GLIMPSES;
        rtk_vec2 later = {rtk_lerpf(swing.x, swings[self->choice].x, share),
                          rtk_lerpf(swing.y, swings[self->choice].y, share)};
        float pull = rtk_minf(view->length - room_at(view, &view->ahead[i], later), most);
        expected = rtk_maxf(expected, pull * (i + 1 < GLIMPSES ? 1 : 0.6F));
    }
    bool goes_in = expected >= self->pull.value;
    self->hold_left =
        goes_in && expected > 0 ? view->def->hold : rtk_maxf(self->hold_left - (float)step->dt, 0);
    if (!goes_in && self->hold_left > 0)
        expected = self->pull.value;
    rtk_damped_spring_toward(&self->pull, expected, goes_in ? ease_in : view->def->damping,
                             step->dt);
    if (needed > self->pull.value)
        self->pull = (rtk_damped_spring){needed, rtk_maxf(self->pull.speed, 0)};
    return self->pull.value;
}

/* The camera goes back up to the height that the pull has cost it, as far as it still sees. */
static rtk_vec3 regain_height(const survey *view, rtk_vec3 at) {
    rtk_vec3 up = view->step->up;
    float lost = rtk_vec3_dot(rtk_vec3_sub(view->wanted, at), up);
    rtk_vec3 raised = rtk_probe_advance(&view->probe, at, rtk_vec3_add_scaled(at, up, lost));
    return rtk_probe_sees(&view->probe, raised, view->now.pivot) ? raised : at;
}

rtk_vec3 rtk_find_sight(rtk_sightline *self, const rtk_deocclude_def *def, rtk_probe probe,
                        rtk_vec3 pivot, rtk_vec3 wanted, const rtk_camera_step *step) {
    const rtk_avoidance *avoidance = &def->avoidance;
    survey view = {def,
                   step,
                   probe,
                   wanted,
                   rtk_vec3_distance(pivot, wanted),
                   .now.pivot = pivot,
                   .eases = avoidance->ease_in > 0};
    if (!(view.length > RTK_TOO_CLOSE) || isinf(view.length))
        return wanted;
    bool may_swing = avoidance->strategy == RTK_SLIDE || def->min_distance > 0;
    if (may_swing || view.eases) {
        rtk_quat facing = rtk_aim_level(rtk_vec3_sub(pivot, wanted), RTK_Z, step->up, RTK_IDENTITY);
        rtk_vec2 angles = rtk_view_angles(facing, step->level);
        view.now.yaw = angles.x;
        view.pitch = angles.y;
    }
    if (avoidance->patience > 0)
        let_by(self, &view);
    if (view.eases)
        look_ahead(self, &view);

    bool is_behind = may_stand_behind(&view), jumps = !view.eases || step->snap || step->warped;
    self->choice = may_swing && !is_behind ? choose_swing(self, &view) : 0;
    float swing_time = jumps ? 0 : 1.5F * avoidance->ease_in;
    rtk_vec2 swing = {
        rtk_damped_spring_toward(&self->swing, swings[self->choice].x, swing_time, step->dt),
        rtk_damped_spring_toward(&self->lift, swings[self->choice].y, swing_time, step->dt)};
    rtk_vec3 end =
        swing.x != 0 || swing.y != 0 ? end_of_arm(&view, &view.now, swing, view.length) : wanted;

    float length = rtk_vec3_distance(pivot, end), most = rtk_maxf(length - def->min_distance, 0);
    float needed = is_behind ? most : length - room_toward(&view, pivot, end);
    float pull =
        jumps ? pull_at_once(self, &view, needed) : pull_gradually(self, &view, swing, needed);
    pull = rtk_minf(pull, rtk_maxf(most, needed));
    if (pull <= 0)
        return end;
    rtk_vec3 at = rtk_vec3_lerp(end, pivot, pull / length);
    if (pull > most) {
        /* The arm has not yet swung far enough, or it has nowhere to swing to. */
        at = rtk_probe_slide(&probe, pivot, rtk_vec3_lerp(end, pivot, most / length));
        return rtk_probe_stand_off(&probe, at, pivot, length - most);
    }
    return avoidance->strategy == RTK_KEEP_HEIGHT ? regain_height(&view, at) : at;
}
