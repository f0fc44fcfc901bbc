/* A foot moves only while it is clear of the ground. It is held from when the clips put it down to
 * when they lift it, and it takes a step of its own if the body leaves it behind. */
#include "animation/foot_lock/steps.h"

/* These lengths are shares of a leg's. */
static const float highest_landing = 0.1F, lowest_hip = 0.25F, deepest_drop = 0.12F;
static const float farthest_offset = 0.7F, fastest_drop = 0.45F; /* The second is for a second. */
/* With both feet down, one steps when it is this far from its place. */
static const float slack_standing = 0.07F, slack_striding = 0.4F;
static const float swing_seconds = 0.3F;

typedef struct stepper {
    rtk_foot_lock *lock;
    const rtk_feet_step *step;
    float leg_length;
    float pace; /* It is the faster of the entity and the animation, in leg lengths a second. */
    bool is_off[2];
    bool is_down[2]; /* The animation has the foot on the ground. */
} stepper;

static rtk_vec3 offset_of(const stepper *self, rtk_side side) {
    return rtk_from_ground(self->lock->feet[side].offset);
}

static rtk_foot_place place_of(const stepper *self, rtk_side side) {
    return rtk_place_foot(&self->lock->feet[side], &self->step->legs[side], self->lock->drop);
}

static bool bears_weight(const stepper *self, rtk_side side) {
    const rtk_locked_foot *foot = &self->lock->feet[side];
    return foot->is_planted && self->is_down[side] && !foot->is_stepping;
}

/* A foot that is still on its heel, or on its way down, is no support yet. */
static bool stands(const stepper *self, rtk_side side) {
    const rtk_posed_leg *leg = &self->step->legs[side];
    return bears_weight(self, side) &&
           leg->ball_gap + rtk_raise_of(&self->lock->feet[side], leg) < leg->clearance / 5;
}

static void find_contacts(stepper *self) {
    const rtk_feet_step *step = self->step;
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        const rtk_posed_leg *leg = &step->legs[side];
        /* A character that lies or sits on the floor does not stand on its feet. */
        bool is_under_hip =
            leg->hip.y - leg->warped.y + leg->ball_gap > lowest_hip * self->leg_length;
        self->is_off[side] = step->is_off[side] || !is_under_hip;
        /* Clips that disagree leave it to the pose which foot bears the weight. So does a step
         * that they do not know of. */
        bool is_low = leg->gap < leg->clearance / 2;
        float least = is_low && step->stride.contact[!side] <= 0.5F ? 0.2F : 0.5F;
        bool stands_in = is_low && self->lock->feet[!side].is_stepping;
        self->is_down[side] = !self->is_off[side] &&
                              leg->gap < highest_landing * self->leg_length &&
                              (step->stride.contact[side] > least || stands_in);
    }
}

/* A planted foot's offset has changed by this in the tick. */
static rtk_vec3 creep_of(const stepper *self, rtk_side side) {
    return rtk_vec3_sub(offset_of(self, side), rtk_from_ground(self->step->last_offsets[side]));
}

/* A faster gait has less time to get its feet up and down, and so has a foot that a clip whips
 * away on the spot, as in a lunge. */
static float lift_seconds(const stepper *self, rtk_side side, bool rises) {
    float pace = self->pace * self->leg_length;
    if (rises && self->lock->feet[side].is_planted && !self->is_down[side] && self->pace < 0.1F)
        pace = rtk_maxf(pace, rtk_vec3_length(creep_of(self, side)) / self->step->dt);
    float speed = 0.4F * self->leg_length + (rises ? 0.5F : 0.3F) * pace;
    return self->step->legs[side].clearance / speed;
}

/* ---- Letting go ---- */

/* It looks that many seconds ahead. The hips may sink only so far and so fast. */
static bool is_out_of_reach(const stepper *self, rtk_side side, float ahead) {
    const rtk_posed_leg *leg = &self->step->legs[side];
    float dt = self->step->dt;
    rtk_locked_foot foot = self->lock->feet[side];
    rtk_vec3 further = rtk_vec3_scale(creep_of(self, side), ahead / dt);
    foot.offset = rtk_on_ground(rtk_vec3_add(offset_of(self, side), further));
    /* The last foot that is down holds on for longer, or the character would hop. In a stop that
     * only undoes the rise of the hips into the idle. */
    float effort = self->lock->feet[!side].is_stepping ? 1.6F : 1;
    if (!bears_weight(self, !side) && self->step->speed < self->leg_length / 4)
        effort = 3;
    float sinking = effort * fastest_drop * self->leg_length * (dt + ahead / 2);
    float deepest = rtk_minf(self->lock->drop + sinking, deepest_drop * self->leg_length);
    return rtk_place_foot(&foot, leg, self->lock->drop).drop > deepest ||
           rtk_vec3_length(rtk_from_ground(foot.offset)) > farthest_offset * self->leg_length;
}

static float striding_of(const stepper *self) {
    return rtk_smoothstep(0.1F, 0.6F,
                          rtk_vec3_length(self->step->stride.velocity) / self->leg_length);
}

/* Above 1, a foot would rather be where the animation has it. */
static float strain_of(const stepper *self, rtk_side side) {
    float slack = rtk_lerpf(slack_standing, slack_striding, striding_of(self));
    float twist = fabsf(self->lock->feet[side].twist) / RTK_WIDEST_TWIST;
    return rtk_maxf(rtk_vec3_length(offset_of(self, side)) / self->leg_length,
                    1.5F * slack_standing * twist) /
           slack;
}

static bool lets_go(const stepper *self, rtk_side side) {
    const rtk_locked_foot *feet = self->lock->feet;
    if (self->is_off[side] || is_out_of_reach(self, side, 0))
        return true;
    /* With no other foot to stand on, it is lifted before it moves. */
    if (!bears_weight(self, side))
        return stands(self, !side) || feet[side].lift == 1;
    return bears_weight(self, !side) && feet[!side].lift == 0 &&
           strain_of(self, side) > rtk_maxf(1, 0.999F * strain_of(self, !side));
}

/* It leaves from where the last tick had it, at the velocity of a foot that is held. */
static void let_go(const stepper *self, rtk_side side) {
    rtk_locked_foot *foot = &self->lock->feet[side];
    foot->is_planted = false;
    foot->is_stepping = self->is_down[side];
    foot->swing = 1;
    float hurry = foot->is_stepping ? rtk_minf(self->step->speed / self->leg_length / 3, 1) : 0;
    foot->swing_rate = (1 + hurry) / swing_seconds;
    rtk_vec3 moved = creep_of(self, side);
    float speed =
        rtk_minf(rtk_vec3_length(moved) / self->step->dt, (1 + self->pace) * self->leg_length);
    foot->drift =
        rtk_on_ground(rtk_vec3_scale(rtk_vec3_unit_or(moved, RTK_ZERO), speed / foot->swing_rate));
    foot->offset = self->step->last_offsets[side];
}

static float spread_of(const stepper *self, rtk_side side) {
    const rtk_posed_leg *leg = &self->step->legs[side];
    rtk_vec3 ball = rtk_vec3_add(leg->warped, offset_of(self, side));
    return rtk_vec3_distance(rtk_level(ball), rtk_level(leg->hip));
}

static void hold_or_let_go(const stepper *self, rtk_side side) {
    rtk_locked_foot *foot = &self->lock->feet[side];
    const rtk_posed_leg *leg = &self->step->legs[side];
    if (!foot->is_planted)
        return;
    /* A foot that the body is about to leave behind starts to rise while it is still held. It has
     * half the warning if that would leave no foot down. */
    float warning = lift_seconds(self, side, true) / (self->lock->feet[!side].is_stepping ? 2 : 1);
    foot->is_stepping |= leg->ball_gap < leg->clearance && is_out_of_reach(self, side, warning);
    if (lets_go(self, side))
        let_go(self, side);
}

/* ---- Landing ---- */

static void swing(const stepper *self, rtk_side side) {
    rtk_locked_foot *foot = &self->lock->feet[side];
    foot->swing = rtk_maxf(foot->swing - foot->swing_rate * self->step->dt, 0);
    /* In a walk, the clips are about to lift it anyway if the other foot has landed. */
    bool waits = striding_of(self) == 1 && bears_weight(self, !side);
    /* With no other foot down, it catches the body as soon as it is well within reach. */
    float left = rtk_vec3_length(rtk_from_ground(foot->offset)) * rtk_smoothstep(0, 1, foot->swing);
    bool catches = !bears_weight(self, !side) && foot->swing < 0.75F &&
                   left < slack_striding / 2 * self->leg_length;
    foot->is_stepping &= self->is_down[side] && (foot->swing > 0 || waits) && !catches;
}

static void plant(const stepper *self, rtk_side side) {
    rtk_locked_foot *foot = &self->lock->feet[side];
    rtk_foot_place place = place_of(self, side);
    foot->offset = rtk_on_ground(rtk_vec3_sub(place.ball, self->step->legs[side].warped));
    foot->twist = place.twist;
    foot->is_planted = true;
}

static void lift(const stepper *self, rtk_side side) {
    rtk_locked_foot *foot = &self->lock->feet[side];
    const rtk_posed_leg *leg = &self->step->legs[side];
    bool rises = !self->is_off[side] && !bears_weight(self, side);
    float change = self->step->dt / lift_seconds(self, side, rises);
    if (leg->ball_gap >= leg->clearance)
        change = 1;
    /* A foot that moves with no other on the ground gets a head start. That takes time too, or it
     * would be a jump in slow motion. */
    if (rises && !foot->is_planted && !stands(self, !side)) {
        const float start = 0.25F, seconds = 1.0F / 60;
        foot->lift += rtk_clampf(start - foot->lift, 0, start * self->step->dt / seconds);
    }
    foot->lift = rtk_clampf(foot->lift + (rises ? change : -change), 0, 1);
}

static void support(const stepper *self, rtk_side side) {
    rtk_locked_foot *foot = &self->lock->feet[side];
    float change = self->step->dt / swing_seconds;
    foot->support = rtk_clampf(foot->support + (self->is_off[side] ? -change : change), 0, 1);
}

static void sink_hips(const stepper *self) {
    const float rising_seconds = 0.15F;
    rtk_foot_lock *lock = self->lock;
    /* They rise towards a little above their place, so that they get there. */
    float beyond = 0.002F * self->leg_length;
    if (lock->drop > 0)
        lock->drop = rtk_maxf(
            (lock->drop + beyond) * (float)rtk_exp(-self->step->dt / rising_seconds) - beyond, 0);
    float needed = rtk_maxf(place_of(self, RTK_LEFT).drop, place_of(self, RTK_RIGHT).drop);
    lock->drop = rtk_maxf(lock->drop, rtk_minf(needed, deepest_drop * self->leg_length));
}

void rtk_step_feet(rtk_foot_lock *lock, const rtk_feet_step *step) {
    float fastest = rtk_maxf(step->speed, rtk_vec3_length(step->stride.velocity));
    stepper self = {lock, step, lock->leg_length, fastest / lock->leg_length};
    find_contacts(&self);
    /* Of two feet that both want to go, the one that is further out goes first. */
    rtk_side first = spread_of(&self, RTK_RIGHT) > spread_of(&self, RTK_LEFT);
    hold_or_let_go(&self, first);
    hold_or_let_go(&self, !first);
    for (rtk_side side = RTK_LEFT; side <= RTK_RIGHT; side++) {
        rtk_locked_foot *foot = &lock->feet[side];
        if (!foot->is_planted)
            swing(&self, side);
        /* A foot that lands comes down from the next tick on, once it has stopped. */
        if (!foot->is_planted && self.is_down[side] && !foot->is_stepping)
            plant(&self, side);
        else
            lift(&self, side);
    }
    sink_hips(&self);
    support(&self, RTK_LEFT);
    support(&self, RTK_RIGHT);
}
