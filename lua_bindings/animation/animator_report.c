/* What a script can read of an animator. */
#include "lua_bindings/animation/animator.h"

static rtk_layer_info read_layer(rtkl_animator_call *call, int index) {
    rtk_layer_info info;
    const char *layer = rtkl_read_layer_name(call, index);
    rtkl_try(call->reader.L, call->world,
             rtk_animator_state(call->world, call->animator, layer, &info));
    return info;
}

static void set_tags(lua_State *L, const char *key, const rtk_state_info *info) {
    lua_createtable(L, (int)info->tag_count, 0);
    for (uint32_t i = 0; i < info->tag_count; i++) {
        lua_pushstring(L, info->tags[i]);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, key);
}

static int state(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "state", 2);
    rtk_layer_info info = read_layer(&call, 2);
    lua_createtable(L, 0, 8);
    set_tags(L, "tags", &info.current);
    rtkl_set_text(L, "name", info.current.name);
    rtkl_set_number(L, "time", info.current.time);
    rtkl_set_number(L, "normalized_time", info.current.normalized_time);
    rtkl_set_number(L, "duration", info.current.duration);
    if (info.in_transition) {
        rtkl_set_text(L, "next", info.next.name);
        rtkl_set_number(L, "next_time", info.next.time);
        rtkl_set_number(L, "next_normalized_time", info.next.normalized_time);
        set_tags(L, "next_tags", &info.next);
        rtkl_set_number(L, "progress", info.progress);
    }
    return 1;
}

static int has_tag(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "has_tag", 3);
    const char *tag = rtkl_read_text(&call.reader, 2);
    rtk_layer_info info = read_layer(&call, 3);
    lua_pushboolean(L, rtk_state_has_tag(info.in_transition ? &info.next : &info.current, tag));
    return 1;
}

static int in_window(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "in_window", 2);
    const char *name = rtkl_read_text(&call.reader, 2);
    bool is_open = false;
    rtkl_try(L, call.world, rtk_animator_in_window(call.world, call.animator, name, &is_open));
    lua_pushboolean(L, is_open);
    return 1;
}

static int layer_weight(lua_State *L) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, "layer_weight", 2);
    lua_pushnumber(L, read_layer(&call, 2).weight);
    return 1;
}

static int layers(lua_State *L) {
    rtk_world *world;
    rtk_animator self = {((const rtk_object *)rtkl_check_self(L, 1, animator_kind(), &world))->id};
    lua_newtable(L);
    for (uint32_t i = 0; rtk_animator_layer_name(world, self, i); i++) {
        lua_pushstring(L, rtk_animator_layer_name(world, self, i));
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static const rtk_weighted_clip *read_clips(lua_State *L, const char *method, uint32_t *count) {
    rtkl_animator_call call;
    rtkl_open_animator_call(&call, L, method, 2);
    const char *layer = rtkl_read_layer_name(&call, 2);
    rtkl_try(L, call.world, rtk_animator_clips(call.world, call.animator, layer, NULL, 0, count));
    uint32_t room = *count;
    rtk_weighted_clip *clips = rtkl_scratch(&call.reader, room, sizeof *clips);
    rtkl_try(L, call.world,
             rtk_animator_clips(call.world, call.animator, layer, clips, room, count));
    *count = *count < room ? *count : room;
    return clips;
}

static int clips(lua_State *L) {
    uint32_t count;
    const rtk_weighted_clip *shown = read_clips(L, "clips", &count);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        lua_createtable(L, 0, 4);
        rtkl_push_asset(L, shown[i].clip);
        lua_setfield(L, -2, "clip");
        rtkl_set_text(L, "name", rtk_asset_name(shown[i].clip));
        rtkl_set_number(L, "time", shown[i].time);
        rtkl_set_number(L, "weight", shown[i].weight);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int weights(lua_State *L) {
    uint32_t count;
    const rtk_weighted_clip *shown = read_clips(L, "weights", &count);
    lua_newtable(L);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = rtk_asset_name(shown[i].clip);
        lua_getfield(L, -1, name);
        double so_far = lua_tonumber(L, -1);
        lua_pop(L, 1);
        rtkl_set_number(L, name, so_far + shown[i].weight);
    }
    return 1;
}

const rtkl_member rtkl_animator_reports[] = {
    RTKL_PROPERTY("layers", layers, NULL, "string[]", "Its layers' names, from the bottom up."),
    RTKL_FUNCTION("layer_weight", layer_weight, "fun(layer: string|integer): number",
                  "How much of a layer shows."),
    RTKL_FUNCTION("has_tag", has_tag, "fun(tag: string, layer?: string|integer): boolean",
                  "Whether the state that a layer is in, or is fading to, has the tag."),
    RTKL_FUNCTION("in_window", in_window, "fun(name: string): boolean",
                  "Whether a window of that name is open in a clip that it plays."),
    RTKL_FUNCTION("clips", clips, "fun(layer?: string|integer): table[]",
                  "What a layer shows: each has a `clip`, its `name`, a `time` and a `weight`."),
    RTKL_FUNCTION("weights", weights, "fun(layer?: string|integer): table<string, number>",
                  "The weights of the clips that a layer shows, by their names."),
    RTKL_FUNCTION(
        "state", state, "fun(layer?: string|integer): retake.LayerState",
        "A layer's `name`, `time`, `normalized_time`, `duration` and `tags`; in a "
        "transition also `next`, `next_tags`, `next_time`, `next_normalized_time` and `progress`."),
    {0},
};
