/* `world:sequencer`, its controls and bindings, and the world's fade. */
#include "base/value.h"
#include "lua_bindings/sequence/bindings.h"
#include "lua_bindings/userdata.h"
#include "lua_bindings/world/bindings.h"
#include "world/property.h"

#include <math.h>

RTKL_STOCK_KIND(sequencer_kind, "sequencer")

static const rtk_object *check_self(lua_State *L, rtk_world **world) {
    return rtkl_check_self(L, 1, sequencer_kind(), world);
}

static rtk_value get_property(lua_State *L, rtk_world *world, rtk_id self, const char *name) {
    rtk_value value;
    rtkl_try(L, world, rtk_get(world, self, name, &value));
    return value;
}

/* Unlike rtk_set it delivers no events, so no handler sees a change that is half made. */
static void set_number(lua_State *L, rtk_world *world, rtk_id self, const char *name,
                       double number) {
    rtk_property property;
    rtkl_try(L, world, rtk_property_find(world, self, name, &property));
    rtkl_try(
        L, world,
        rtk_property_set(world, rtk_lookup_any(world, self), &property, rtk_number_value(number)));
}

/* ---- Creating ---- */

/* `origin` may also be a point, or `{ position, rotation }`. */
static void spread_origin(lua_State *L, int options) {
    int top = lua_gettop(L);
    if (lua_getfield(L, options, "origin") != LUA_TNIL && !rtkl_to_handle(L, -1)) {
        bool has_parts =
            lua_istable(L, top + 1) && (lua_getfield(L, top + 1, "position") != LUA_TNIL ||
                                        lua_getfield(L, top + 1, "rotation") != LUA_TNIL);
        lua_settop(L, top + 1);
        if (has_parts) {
            rtkl_reader reader;
            rtkl_reader_open(&reader, L, NULL, "sequencer: origin");
            rtkl_read_struct(&reader, top + 1, NULL, NULL, RTKL_KEYS("position", "rotation"));
            lua_getfield(L, top + 1, "rotation");
            lua_setfield(L, options, "origin_rotation");
            lua_getfield(L, top + 1, "position");
        }
        lua_setfield(L, options, "origin_position");
        lua_pushnil(L);
        lua_setfield(L, options, "origin");
    }
    lua_settop(L, top);
}

static int sequencer_new(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    if (lua_istable(L, 2)) {
        rtkl_push_shallow_copy(L, 2);
        lua_replace(L, 2);
        spread_origin(L, 2);
    }
    rtk_sequencer_def def = rtk_sequencer_default();
    rtkl_read_options(L, 2, world, sequencer_kind(), &def);
    rtk_sequencer sequencer;
    rtkl_try(L, world, rtk_sequencer_create(world, &def, &sequencer));
    return rtkl_push_created(L, 2, world, sequencer.id);
}

/* ---- Controls ---- */

static int control(lua_State *L, rtk_status (*action)(rtk_world *world, rtk_sequencer sequencer)) {
    rtk_world *world;
    rtk_sequencer self = {check_self(L, &world)->id};
    rtkl_try(L, world, action(world, self));
    return 0;
}

static int play(lua_State *L) {
    return control(L, rtk_sequencer_play);
}

static int reverse(lua_State *L) {
    return control(L, rtk_sequencer_reverse);
}

static int pause_playing(lua_State *L) {
    return control(L, rtk_sequencer_pause);
}

static int stop(lua_State *L) {
    return control(L, rtk_sequencer_stop);
}

static int skip(lua_State *L) {
    return control(L, rtk_sequencer_skip);
}

static int release(lua_State *L) {
    rtk_world *world;
    rtk_sequencer self = {check_self(L, &world)->id};
    bool released;
    rtkl_try(L, world, rtk_sequencer_release(world, self, &released));
    lua_pushboolean(L, released);
    return 1;
}

/* Opens a reader for one of the sequencer's arguments, which it leaves on top of the stack. */
typedef struct argument {
    rtkl_reader reader;
    rtk_label label;
    rtk_sequence_def times;
    rtk_sequencer sequencer;
} argument;

static rtk_world *open_argument(lua_State *L, int index, const char *name, argument *out) {
    rtk_world *world;
    const rtk_object *self = check_self(L, &world);
    out->label = rtk_label_of(self);
    out->sequencer.id = self->id;
    out->times = rtkl_times_of(get_property(L, world, self->id, "sequence").asset);
    lua_settop(L, index);
    rtkl_reader_open(&out->reader, L, world, out->label.text);
    lua_pushvalue(L, index);
    rtkl_descend(&out->reader, name, 0);
    return world;
}

static int seek(lua_State *L) {
    argument time;
    rtk_world *world = open_argument(L, 2, "seek", &time);
    double seconds = rtkl_read_time(&time.reader, &time.times);
    rtkl_try(L, world, rtk_sequencer_seek(world, time.sequencer, seconds));
    return 0;
}

static int get_range(lua_State *L) {
    rtk_world *world;
    rtk_id self = check_self(L, &world)->id;
    double duration = get_property(L, world, self, "duration").number;
    const double ends[] = {get_property(L, world, self, "range_start").number,
                           get_property(L, world, self, "range_stop").number};
    lua_createtable(L, 2, 0);
    for (int i = 0; i < 2; i++) {
        lua_pushnumber(L, ends[i] < duration ? ends[i] : duration);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static int set_range(lua_State *L) {
    argument range;
    rtk_world *world = open_argument(L, 3, "range", &range);
    double ends[] = {0, INFINITY};
    if (!lua_isnil(L, -1) && rtkl_read_length(&range.reader, -1) != 2)
        rtkl_reader_error(&range.reader, "expected {from, to}");
    for (int i = 0; i < 2 && !lua_isnil(L, -1); i++) {
        rtkl_enter_item(&range.reader, -1, i + 1);
        ends[i] = rtkl_read_time(&range.reader, &range.times);
        rtkl_leave(&range.reader);
    }
    if (!(ends[0] >= 0 && ends[0] <= ends[1] && isfinite(ends[0])))
        rtkl_reader_error(&range.reader, "%g to %g is not a range of time", ends[0], ends[1]);
    /* The start makes way first, so that the range is never back to front. */
    rtk_id self = range.sequencer.id;
    set_number(L, world, self, "range_start", 0);
    set_number(L, world, self, "range_stop", ends[1]);
    set_number(L, world, self, "range_start", ends[0]);
    return 0;
}

/* ---- Bindings ---- */

/* An object, a list of them, a path, false for nothing, or `{ path, optional = true }`. */
static void read_binding(rtkl_reader *reader, rtk_target_binding *out) {
    static const rtk_field object = {.type = RTK_FIELD_OBJECT, .flags = RTK_REQUIRED};
    static const rtk_field flags[] = {RTK_BOOL(rtk_target_binding, optional, "It need not exist.")};
    static const rtk_struct options = {RTK_STRUCT("binding", rtk_target_binding, flags)};
    lua_State *L = reader->L;
    if (lua_isboolean(L, -1) && !lua_toboolean(L, -1))
        return;
    bool is_list = lua_istable(L, -1);
    if (is_list)
        rtkl_read_struct(reader, -1, &options, out, RTKL_KEYS(RTKL_LIST_PART));
    size_t count = is_list ? rtkl_read_length(reader, -1) : 1;
    rtk_id *objects = rtkl_scratch(reader, count, sizeof *objects);
    out->objects = objects;
    for (size_t i = 0; i < count; i++) {
        if (is_list)
            rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        const char *path = lua_type(L, -1) == LUA_TSTRING ? rtkl_read_text(reader, -1) : NULL;
        rtk_id id = path ? rtk_find(reader->world, path, NULL)
                         : rtkl_read_value(reader, -1, &object).object;
        if (path && count == 1)
            out->path = path;
        else if (id)
            objects[out->object_count++] = id;
        else if (!out->optional)
            rtkl_reader_error(reader, "no object is named '%s'", path);
        if (is_list)
            rtkl_leave(reader);
    }
}

static int set_bindings(lua_State *L) {
    argument table;
    rtk_world *world = open_argument(L, 3, "bindings", &table);
    size_t count;
    const char **names = rtkl_read_sorted_keys(&table.reader, -1, &count);
    rtk_target_binding *bindings = rtkl_scratch(&table.reader, count, sizeof *bindings);
    for (size_t i = 0; i < count; i++) {
        bindings[i].target = names[i];
        rtkl_enter(&table.reader, -1, names[i]);
        read_binding(&table.reader, &bindings[i]);
        rtkl_leave(&table.reader);
    }
    rtkl_try(L, world, rtk_sequencer_bind(world, table.sequencer, bindings, count));
    return 0;
}

static int bind(lua_State *L) {
    const char *target = rtkl_check_text(L, 2, "bind: target");
    lua_settop(L, 3);
    lua_newtable(L);
    if (lua_isnil(L, 3))
        lua_pushboolean(L, false);
    else
        lua_pushvalue(L, 3);
    lua_setfield(L, -2, target);
    lua_replace(L, 3);
    return set_bindings(L);
}

static int get_bindings(lua_State *L) {
    rtk_world *world;
    rtk_sequencer self = {check_self(L, &world)->id};
    size_t count = 0;
    rtkl_try(L, world, rtk_sequencer_bound_objects(world, self, NULL, 0, &count));
    rtk_bound_object *all = lua_newuserdatauv(L, count * sizeof *all, 0);
    size_t still = 0;
    rtkl_try(L, world, rtk_sequencer_bound_objects(world, self, all, count, &still));
    count = still < count ? still : count;
    lua_newtable(L);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && all[end].index)
            end++;
        bool is_list = end - first > 1;
        if (is_list)
            lua_newtable(L);
        for (size_t i = first; i < end; i++) {
            rtkl_push_object(L, world, all[i].object);
            if (is_list)
                lua_rawseti(L, -2, (lua_Integer)all[i].index + 1);
        }
        lua_setfield(L, -2, all[first].target);
    }
    return 1;
}

/* ---- Explaining ---- */

static void append_value(rtk_error *line, const rtk_world *world, const char *before,
                         rtk_value value) {
    char text[128];
    if (value.type == RTK_TYPE_OBJECT && rtk_alive(world, value.object))
        rtk_error_append(line, "%s%s", before,
                         rtk_label_of(rtk_lookup_any(world, value.object)).text);
    else if (value.type != RTK_TYPE_NIL)
        rtk_error_append(line, "%s%s", before, rtk_value_format(value, text, sizeof text));
}

static void push_explanation(lua_State *L, rtk_world *world, const rtk_explanation *each) {
    rtk_error line = {0};
    rtk_error_append(&line, "%s, %g to %g s, weight %g", each->track->label, each->start,
                     each->stop, each->weight);
    if (each->target)
        rtk_error_append(&line, ": '%s' is %s", each->target,
                         each->object ? "" : "bound to nothing");
    append_value(&line, world, "", rtk_object_value(each->object));
    append_value(&line, world, ", gives ", each->value);
    if (each->property && each->written.type != RTK_TYPE_NIL) {
        rtk_error_append(&line, ", %s", each->property);
        append_value(&line, world, " = ", each->written);
    }
    lua_createtable(L, 0, 13);
    rtkl_set_text_if_any(L, "text", line.message);
    rtkl_set_text_if_any(L, "track", each->track->kind);
    rtkl_set_text_if_any(L, "track_name", each->track->name);
    rtkl_set_text_if_any(L, "sequence", each->sequence);
    rtkl_set_text_if_any(L, "section", each->section);
    rtkl_set_text_if_any(L, "target", each->target);
    rtkl_set_text_if_any(L, "property", each->property);
    rtkl_set_number(L, "start", each->start);
    rtkl_set_number(L, "stop", each->stop);
    rtkl_set_number(L, "weight", each->weight);
    rtkl_set_value(L, world, "object", rtk_object_value(each->object));
    rtkl_set_value(L, world, "value", each->value);
    rtkl_set_value(L, world, "written", each->written);
}

static int explanations_tostring(lua_State *L) {
    luaL_Buffer lines;
    luaL_buffinit(L, &lines);
    for (lua_Integer i = 1; i <= (lua_Integer)lua_rawlen(L, 1); i++) {
        luaL_addstring(&lines, i > 1 ? "\n" : "");
        lua_geti(L, 1, i);
        lua_getfield(L, -1, "text");
        lua_remove(L, -2);
        luaL_addvalue(&lines);
    }
    luaL_pushresult(&lines);
    return 1;
}

static int explain(lua_State *L) {
    rtk_world *world;
    rtk_sequencer self = {check_self(L, &world)->id};
    size_t count = 0, still = 0;
    rtkl_try(L, world, rtk_sequencer_explain(world, self, NULL, 0, &count));
    rtk_explanation *all = lua_newuserdatauv(L, count * sizeof *all, 0);
    rtkl_try(L, world, rtk_sequencer_explain(world, self, all, count, &still));
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && i < still; i++) {
        push_explanation(L, world, &all[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_createtable(L, 0, 1);
    lua_pushcfunction(L, explanations_tostring);
    lua_setfield(L, -2, "__tostring");
    lua_setmetatable(L, -2);
    return 1;
}

/* ---- The fade ---- */

static int fade(lua_State *L) {
    rtk_fade present = rtk_world_fade(rtkl_check_world(L, 1));
    lua_pushnumber(L, present.amount);
    rtkl_push_color(L, present.color);
    return 2;
}

static int set_fade(lua_State *L) {
    static const rtk_field amount = {.type = RTK_FIELD_FLOAT, RTK_RANGE(0, 1)};
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_fade wanted = rtk_world_fade(world);
    wanted.amount = (float)rtkl_check_value(L, 2, "set_fade: amount", &amount).number;
    if (!lua_isnoneornil(L, 3))
        wanted.color =
            rtkl_check_value(L, 3, "set_fade: color", rtk_field_for_type(RTK_TYPE_COLOR)).color;
    rtkl_try(L, world, rtk_world_set_fade(world, wanted));
    return 0;
}

/* ---- Opening ---- */

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("sequencer", sequencer_new,
                  "fun(options: retake.SequencerOptions): retake.Sequencer",
                  "A new, stopped player of a sequence."),
    RTKL_FUNCTION("fade", fade, "fun(): number, retake.Color",
                  "How much of the picture the fade hides, from 0 to 1, and with what colour."),
    RTKL_FUNCTION("set_fade", set_fade, "fun(amount: number, color?: retake.Color|number[])",
                  "Sets the fade, as a fade track does."),
    {0},
};

static const rtkl_member sequencer_members[] = {
    RTKL_PROPERTY("bindings", get_bindings, set_bindings, "table<string, any>",
                  "By target: an object, a list of them, a path, false for nothing, or "
                  "`{ optional = true }`. Reads as what is bound or spawned at present."),
    RTKL_PROPERTY("range", get_range, set_range, "(number|string)[]",
                  "The part that it plays, as `{from, to}`: times or markers."),
    RTKL_FUNCTION("play", play, "fun()", "Starts it, or goes on. Raises if a target is missing."),
    RTKL_FUNCTION("reverse", reverse, "fun()", "Negates its rate, and plays."),
    RTKL_FUNCTION("pause", pause_playing, "fun()", "Holds it where it is."),
    RTKL_FUNCTION("stop", stop, "fun()",
                  "Restores or keeps what it animated, and goes back to its start."),
    RTKL_FUNCTION("seek", seek, "fun(time: number|string)",
                  "Jumps to a time or a marker and evaluates at once, firing no events."),
    RTKL_FUNCTION("skip", skip, "fun()",
                  "Fires the remaining events but for the skippable, evaluates the end, finishes."),
    RTKL_FUNCTION("release", release, "fun(): boolean",
                  "Lets an active section with `until_released` end. False if none needed that."),
    RTKL_FUNCTION("bind", bind, "fun(target: string, objects: any)", "Sets one of its `bindings`."),
    RTKL_FUNCTION("explain", explain, "fun(): table[]",
                  "Each active section, what it is bound to and what it wrote. It can be printed."),
    {0},
};

void rtkl_open_sequencers(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, sequencer_kind(), sequencer_members);
    rtkl_extend(L, sequencer_kind(), rtkl_gameplay_members);
}
