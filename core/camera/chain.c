#include "camera/chain.h"

#include "camera/properties.h"
#include "camera/vcam.h"
#include "world/property.h"

static const rtk_field blend_fields[] = {
    RTK_DOUBLE(rtk_blend_def, duration, "In seconds; 0 is a cut.", .initial = {2}, RTK_AT_LEAST(0)),
    RTK_CURVE(rtk_blend_def, curve, "The incoming camera's weight, as time goes from 0 to 1.",
              .initial_text = "ease_in_out"),
};

const rtk_struct rtk_blend_table = {RTK_STRUCT("blend", rtk_blend_def, blend_fields)};

static const rtk_field rule_fields[] = {
    RTK_TEXT(rtk_blend_rule, from, "The outgoing vcam's name, or \"*\"."),
    RTK_TEXT(rtk_blend_rule, to, "The incoming vcam's name, or \"*\"."),
    RTK_NESTED(rtk_blend_rule, blend, &rtk_blend_table, "How."),
};

const rtk_struct rtk_blend_rule_table = {RTK_STRUCT("blend rule", rtk_blend_rule, rule_fields)};

static const rtk_field shot_fields[] = {
    RTK_STATE_OBJECT_OF(rtk_chain_shot, vcam, "vcam"),
    RTK_STATE_TEXT(rtk_chain_shot, name),
    RTK_STATE_STRUCT(rtk_chain_shot, seen, &rtk_camera_table),
    RTK_STATE_STRUCT(rtk_chain_shot, blend, &rtk_blend_table),
    RTK_STATE(rtk_chain_shot, time),
    RTK_STATE(rtk_chain_shot, start),
    RTK_STATE_STRUCT(rtk_chain_shot, path, &rtk_mix_path_table),
    RTK_STATE(rtk_chain_shot, weight),
    RTK_PADDING(rtk_chain_shot, unused),
};

const rtk_struct rtk_chain_shot_table = {RTK_STRUCT("shot", rtk_chain_shot, shot_fields)};

/* ---- Rules ---- */

rtk_blend_def rtk_blend_default(void) {
    rtk_blend_def def;
    rtk_struct_defaults(&rtk_blend_table, &def);
    return def;
}

static rtk_status store_rule(rtk_world *world, rtk_blend_rule rule, rtk_blend_rule *out) {
    RTK_TRY(rtk_def_check(world, &rtk_blend_rule_table, &rule));
    if (rule.from && strcmp(rule.from, "*") == 0)
        rule.from = NULL;
    if (rule.to && strcmp(rule.to, "*") == 0)
        rule.to = NULL;
    return rtk_def_store(world, &rtk_blend_rule_table, &rule, out);
}

static bool is_chooser(const void *object) {
    return object && rtk_kind_of(object)->lists[RTK_BLEND_RULES].fields == &rtk_blend_rule_table;
}

rtk_status rtk_set_blends(rtk_world *world, rtk_id chooser, const rtk_blend_rule *rules,
                          size_t count) {
    const rtk_object *self = rtk_require(world, chooser, NULL);
    if (!self)
        return world->error.status;
    if (!is_chooser(self))
        return rtk_refuse(world, RTK_INVALID, "%s does not blend", rtk_label_of(self).text);
    /* All that can fail is tried first, so that a refusal changes nothing. */
    for (size_t i = 0; i < count; i++)
        RTK_TRY_AT(store_rule(world, rules[i], &(rtk_blend_rule){0}), &world->error,
                   "%s: blends[%zu]: ", rtk_label_of(self).text, i + 1);
    RTK_TRY(rtk_resize_items(self, RTK_BLEND_RULES, count));
    rtk_blend_rule *stored = rtk_edit_items(self, RTK_BLEND_RULES);
    for (size_t i = 0; i < count; i++)
        RTK_TRY(store_rule(world, rules[i], &stored[i]));
    return RTK_OK;
}

size_t rtk_blend_rules(const rtk_world *world, rtk_id chooser, rtk_blend_rule *out,
                       size_t capacity) {
    const rtk_object *self = rtk_lookup_any(world, chooser);
    if (!is_chooser(self))
        return 0;
    const rtk_blend_rule *rules = rtk_items(self, RTK_BLEND_RULES);
    size_t count = rtk_item_count(self, RTK_BLEND_RULES);
    for (size_t i = 0; i < count && i < capacity; i++)
        rtk_def_load(world, &rtk_blend_rule_table, &rules[i], &out[i]);
    return count;
}

static rtk_blend_def blend_between(const void *chooser, rtk_name from, rtk_name to,
                                   const rtk_blend_def *otherwise) {
    const rtk_blend_rule *rules = rtk_items(chooser, RTK_BLEND_RULES);
    int best = -1;
    for (uint32_t i = 0; i < rtk_item_count(chooser, RTK_BLEND_RULES); i++) {
        const rtk_blend_rule *rule = &rules[i];
        bool applies =
            (!rule->from_key || rule->from_key == from) && (!rule->to_key || rule->to_key == to);
        int closeness = (rule->to_key ? 2 : 0) + (rule->from_key ? 1 : 0);
        if (applies && closeness > best) {
            best = closeness;
            otherwise = &rule->blend;
        }
    }
    return *otherwise;
}

/* ---- The chain ---- */

static const rtk_chain_shot *shots_of(const void *chooser, uint32_t *count) {
    *count = rtk_item_count(chooser, RTK_SHOTS);
    return rtk_items(chooser, RTK_SHOTS);
}

rtk_id rtk_chain_destination(const void *chooser) {
    uint32_t count;
    const rtk_chain_shot *shots = shots_of(chooser, &count);
    return count ? shots[count - 1].vcam : 0;
}

void rtk_chain_finish(const void *chooser) {
    uint32_t count = rtk_item_count(chooser, RTK_SHOTS);
    if (count < 2)
        return;
    rtk_chain_shot *shots = rtk_edit_items(chooser, RTK_SHOTS);
    const rtk_chain_shot *last = &shots[count - 1];
    shots[0] = (rtk_chain_shot){.vcam = last->vcam, .name = last->name, .seen = last->seen};
    rtk_resize_items(chooser, RTK_SHOTS, 1);
}

static void collapse_oldest(const void *chooser, rtk_vec3 up) {
    rtk_chain_shot *shots = rtk_edit_items(chooser, RTK_SHOTS);
    rtk_camera both =
        rtk_mix_cameras(&shots[0].seen, &shots[1].seen, shots[1].weight, up, &shots[1].path);
    shots[0] = (rtk_chain_shot){.seen = both};
    rtk_remove_item(chooser, RTK_SHOTS, 1);
}

/* False for a cut. */
static bool begin_blend(rtk_world *world, const void *chooser, const rtk_object *vcam,
                        const rtk_blend_def *otherwise, rtk_vec3 up) {
    uint32_t count;
    const rtk_chain_shot *shots = shots_of(chooser, &count);
    rtk_chain_shot shot = {
        .vcam = vcam->id, .name = vcam->name, .seen = ((const rtk_vcam_object *)vcam)->state};
    if (count)
        shot.blend = blend_between(chooser, shots[count - 1].name, vcam->name, otherwise);
    bool blends =
        shot.blend.duration > 0 && rtk_held(world, shot.blend.curve_key) != rtk_stock_curve("cut");
    if (blends && count > 1 && shots[count - 2].vcam == vcam->id) {
        const rtk_chain_shot *left = &shots[count - 1];
        double done = left->time > 0 ? left->time / left->blend.duration : 0;
        double progress = left->start + (1 - left->start) * done;
        shot.blend.duration *= progress;
        shot.start = 1 - progress;
    }
    if (count > RTK_MAX_CHAINED_BLENDS) {
        rtk_collapse_oldest_properties(world, chooser);
        collapse_oldest(chooser, up);
    }
    if (!blends)
        shot = (rtk_chain_shot){.vcam = shot.vcam, .name = shot.name, .seen = shot.seen};
    rtk_defer(world, rtk_append_item(chooser, RTK_SHOTS, &shot));
    if (!blends)
        rtk_chain_finish(chooser);
    return blends;
}

rtk_chain_news rtk_chain_advance(rtk_world *world, const void *chooser, const rtk_object *vcam,
                                 const rtk_blend_def *otherwise, double dt, rtk_vec3 up) {
    rtk_chain_news news = {.switched = rtk_chain_destination(chooser) != (vcam ? vcam->id : 0)};
    if (!vcam) {
        rtk_resize_items(chooser, RTK_SHOTS, 0);
        return news;
    }
    if (news.switched)
        news.cut = !begin_blend(world, chooser, vcam, otherwise, up);
    uint32_t count = rtk_item_count(chooser, RTK_SHOTS);
    if (count < 2 || (dt == 0 && !news.switched))
        return news;
    rtk_chain_shot *last = (rtk_chain_shot *)rtk_edit_items(chooser, RTK_SHOTS) + count - 1;
    last->time += dt;
    /* Only a forged save has a blend with no curve. */
    news.finished =
        !last->blend.curve_key || last->time >= last->blend.duration - RTK_TIME_TOLERANCE;
    if (news.finished) {
        rtk_chain_finish(chooser);
    } else {
        const rtk_curve *curve = rtk_held(world, last->blend.curve_key);
        last->weight = rtk_clampf(rtk_curve_at(curve, last->time / last->blend.duration), 0, 1);
    }
    return news;
}

bool rtk_chain_compose(rtk_world *world, const void *chooser, rtk_vec3 up, rtk_camera *out) {
    uint32_t count;
    const rtk_chain_shot *shots = shots_of(chooser, &count);
    for (uint32_t i = 0; i < count; i++) {
        rtk_chain_shot shot = shots[i];
        const rtk_vcam_object *vcam = rtk_lookup_vcam(world, shot.vcam);
        if (vcam) {
            shot.seen = vcam->state;
            shot.name = vcam->object.name;
        }
        *out = i ? rtk_mix_cameras(out, &shot.seen, shot.weight, up, &shot.path) : shot.seen;
        rtk_write(chooser, &shots[i], &shot, sizeof shot);
    }
    rtk_compose_chain_properties(world, chooser);
    return count > 0;
}

bool rtk_chain_blend(const rtk_world *world, const void *chooser, rtk_blend_progress *out) {
    uint32_t count;
    const rtk_chain_shot *shots = shots_of(chooser, &count);
    if (count < 2)
        return false;
    const rtk_chain_shot *last = &shots[count - 1];
    *out = (rtk_blend_progress){
        .from = {count == 2 && rtk_alive(world, shots[0].vcam) ? shots[0].vcam : 0},
        .to = {rtk_alive(world, last->vcam) ? last->vcam : 0},
        .time = last->time,
        .duration = last->blend.duration,
        .weight = last->weight};
    return true;
}
