#include "lua_bindings/animation/clip_edits.h"

#include <retake/humanoid.h>

#define USUAL_TOLERANCE 0.001

/* Leaves the clip on the stack, which keeps it. */
static const rtk_clip *keep(rtkl_reader *reader, rtk_status status, rtk_clip *const *clip,
                            const rtk_error *error) {
    if (status != RTK_OK)
        rtkl_reader_error(reader, "%s", error->message);
    rtkl_push_built(reader->L, status, clip, error);
    return *clip;
}

/* From the table on top of the stack. */
static double read_time(rtkl_reader *reader, const char *key, int place, double otherwise) {
    double time =
        rtkl_enter_either(reader, -1, key, place) ? rtkl_read_number(reader, -1) : otherwise;
    rtkl_leave(reader);
    return time;
}

static const void *read_asset(rtkl_reader *reader, const rtk_asset_kind *kind,
                              const char *expected) {
    const rtk_asset *asset = rtkl_to_asset(reader->L, -1);
    if (!rtk_asset_is(asset, kind))
        rtkl_reader_expected(reader, -1, expected);
    return asset;
}

const rtk_clip *rtkl_apply_range(rtkl_reader *reader, int table, const rtk_clip *clip) {
    if (!rtkl_enter(reader, table, "range"))
        return clip;
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "start", "stop"));
    if (lua_rawlen(reader->L, -1) > 2)
        rtkl_reader_error(reader, "a range is {start, stop}, in seconds");
    double start = read_time(reader, "start", 1, 0);
    double stop = read_time(reader, "stop", 2, rtk_clip_duration(clip));
    rtkl_leave(reader);
    rtk_clip *made = NULL;
    rtk_error error;
    return keep(reader, rtk_clip_cut(NULL, clip, start, stop, &made, &error), &made, &error);
}

double rtkl_read_tolerance(rtkl_reader *reader, int index) {
    static const rtk_field distance = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};
    if (lua_isboolean(reader->L, index))
        return lua_toboolean(reader->L, index) ? USUAL_TOLERANCE : 0;
    return rtkl_read_value(reader, index, &distance).number;
}

const rtk_clip *rtkl_apply_reduce(rtkl_reader *reader, int table, const rtk_clip *clip) {
    if (!rtkl_enter(reader, table, "reduce"))
        return clip;
    if (!lua_istable(reader->L, -1))
        rtkl_reader_expected(reader, -1, "{ model =, tolerance = }");
    rtkl_read_struct(reader, -1, NULL, NULL,
                     RTKL_KEYS(RTKL_LIST_PART, "model", "tolerance", "distance"));
    if (!rtkl_enter_either(reader, -1, "model", 1)) {
        rtkl_leave(reader);
        rtkl_reader_error(reader, "it needs a `model` to measure the error on");
    }
    const rtk_model *model = read_asset(reader, model_kind(), "a model to measure the error on");
    rtkl_leave(reader);
    double tolerance = rtkl_enter_either(reader, -1, "tolerance", 2)
                           ? rtkl_read_tolerance(reader, -1)
                           : USUAL_TOLERANCE;
    rtkl_leave(reader);
    rtk_reduce_def def = {model, tolerance};
    if (rtkl_enter(reader, -1, "distance")) {
        def.distance = rtkl_read_number(reader, -1);
        rtkl_leave(reader);
    }
    rtkl_leave(reader);
    rtk_clip *made = NULL;
    rtk_error error;
    return keep(reader, rtk_clip_reduce_with(NULL, clip, &def, &made, &error), &made, &error);
}

static rtk_additive_def read_reference(rtkl_reader *reader) {
    lua_State *L = reader->L;
    rtk_additive_def def = rtk_additive_default();
    def.pose = rtkl_to_pose(L, -1);
    if (lua_istable(L, -1)) {
        rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "clip", "time"));
        if (rtkl_enter_either(reader, -1, "clip", 1))
            def.clip = read_asset(reader, clip_kind(), "a clip");
        rtkl_leave(reader);
        def.time = read_time(reader, "time", 2, 0);
    } else if (!def.pose && !lua_isboolean(L, -1)) {
        def.clip = read_asset(reader, clip_kind(), "true, a pose, a clip or {clip, time}");
    }
    return def;
}

const rtk_clip *rtkl_apply_additive(rtkl_reader *reader, int table, const rtk_clip *clip) {
    if (!rtkl_enter(reader, table, "additive"))
        return clip;
    bool wanted = lua_toboolean(reader->L, -1);
    rtk_additive_def def = read_reference(reader);
    rtkl_leave(reader);
    rtk_clip_options plain = rtk_clip_get_options(clip);
    plain.additive_reference = NULL;
    rtk_clip *made = NULL;
    rtk_error error;
    rtk_status status = wanted ? rtk_clip_make_additive(NULL, clip, &def, &made, &error)
                               : rtk_clip_derive(NULL, clip, &plain, &made, &error);
    return keep(reader, status, &made, &error);
}

static bool read_flag(rtkl_reader *reader, int table, const char *key) {
    if (!rtkl_enter(reader, table, key))
        return false;
    bool flag = rtkl_read_value(reader, -1, &(rtk_field){.type = RTK_FIELD_BOOL}).boolean;
    rtkl_leave(reader);
    return flag;
}

/* An avatar, or a model for its own. */
static const rtk_avatar *read_avatar(rtkl_reader *reader) {
    const rtk_model *model = (const void *)rtkl_to_asset(reader->L, -1);
    if (!rtk_asset_is(model, model_kind()))
        return read_asset(reader, avatar_kind(),
                          "true, an avatar, a model or { avatar, translations }");
    const rtk_avatar *avatar = rtk_model_avatar(model);
    if (!avatar)
        rtkl_reader_error(reader, "model '%s' has no avatar; retake.avatar says why",
                          rtk_asset_name(model));
    return avatar;
}

const rtk_clip *rtkl_apply_humanoid(rtkl_reader *reader, int table, const rtk_clip *clip) {
    if (!rtkl_enter(reader, table, "humanoid"))
        return clip;
    bool wanted = lua_toboolean(reader->L, -1);
    rtk_humanoid_def def = rtk_humanoid_default();
    if (lua_istable(reader->L, -1)) {
        rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS("avatar", "translations"));
        def.translations = read_flag(reader, -1, "translations");
        if (rtkl_enter(reader, -1, "avatar")) {
            def.avatar = read_avatar(reader);
            rtkl_leave(reader);
        }
    } else if (!lua_isboolean(reader->L, -1)) {
        def.avatar = read_avatar(reader);
    }
    if (!wanted && rtk_clip_is_humanoid(clip))
        rtkl_reader_error(reader, "a clip in muscles cannot be turned back; keep the original");
    rtkl_leave(reader);
    rtk_clip *made = NULL;
    rtk_error error;
    return wanted ? keep(reader, rtk_clip_make_humanoid(NULL, clip, &def, &made, &error), &made,
                         &error)
                  : clip;
}

const rtk_clip *rtkl_apply_mirror(rtkl_reader *reader, int table, const rtk_clip *clip) {
    if (!read_flag(reader, table, "mirror"))
        return clip;
    rtk_clip *made = NULL;
    rtk_error error;
    return keep(reader, rtk_clip_mirror(NULL, clip, &made, &error), &made, &error);
}
