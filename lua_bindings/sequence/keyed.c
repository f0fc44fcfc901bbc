/* Reading what a section animates: one value, or keys. */
#include "base/curve.h"
#include "lua_bindings/sequence/bindings.h"

static const rtk_field key_options[] = {
    RTK_ENUM(rtk_keys, interpolation, rtk_interpolation_names, "From each key to the next."),
    RTK_ENUM(rtk_keys, wrap, rtk_wrap_names, "What it does outside its keys."),
};

const rtk_struct rtkl_key_options = {RTK_STRUCT("keys", rtk_keys, key_options)};

static double read_key_time(rtkl_reader *reader, int index, void *sequence) {
    (void)index;
    return rtkl_read_time(reader, sequence);
}

static bool is_angles(rtkl_reader *reader) {
    bool found = false;
    for (const char *const *key = RTKL_KEYS("yaw", "pitch", "roll");
         lua_istable(reader->L, -1) && *key && !found; key++) {
        found = rtkl_enter(reader, -1, *key);
        if (found)
            rtkl_leave(reader);
    }
    return found;
}

static void read_steps(rtkl_reader *reader, const rtk_sequence_def *sequence, size_t count,
                       rtk_keyed *out) {
    double *times = rtkl_scratch(reader, count, sizeof *times);
    rtk_value *steps = rtkl_scratch(reader, count, sizeof *steps);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(reader, -1, (lua_Integer)i + 1);
        if (rtkl_read_length(reader, -1) != 2)
            rtkl_reader_error(reader, "a key is {time, value}");
        rtkl_enter_item(reader, -1, 1);
        times[i] = rtkl_read_time(reader, sequence);
        rtkl_leave(reader);
        rtkl_enter_item(reader, -1, 2);
        steps[i] = rtkl_read_value(reader, -1, NULL);
        rtkl_leave(reader);
        rtkl_leave(reader);
    }
    out->keys = (rtk_keys){.count = (uint32_t)count, .times = times};
    out->steps = steps;
}

static void read_keys(rtkl_reader *reader, const rtk_sequence_def *sequence, const rtk_field *field,
                      rtk_keyed *out) {
    static const double no_times[1];
    lua_State *L = reader->L;
    rtkl_read_struct(reader, -1, &rtkl_key_options, &out->keys, RTKL_KEYS(RTKL_LIST_PART));
    size_t count = rtkl_read_length(reader, -1);
    out->keys.times = no_times;
    if (!count)
        return;
    rtkl_enter_item(reader, -1, 1);
    rtkl_enter_item(reader, -1, 2);
    bool is_stepped =
        lua_isboolean(L, -1) || lua_type(L, -1) == LUA_TSTRING || rtkl_to_asset(L, -1);
    out->facing = is_angles(reader);
    rtkl_leave(reader);
    rtkl_leave(reader);
    if (is_stepped && (!field || field->type == RTK_FIELD_BOOL))
        read_steps(reader, sequence, count, out);
    else if (field && field->type == RTK_FIELD_BOOL)
        rtkl_reader_error(reader, "expected keys of true or false");
    else
        rtkl_read_keys(reader, -1, field, read_key_time, (void *)sequence, &out->keys);
}

/* Keys are a list of lists, or an empty one; anything else is one value. */
static bool is_keys(lua_State *L) {
    if (!lua_istable(L, -1))
        return false;
    bool starts_with_list = lua_rawgeti(L, -1, 1) == LUA_TTABLE;
    lua_pop(L, 1);
    lua_pushnil(L);
    bool is_empty = !lua_next(L, -2);
    lua_pop(L, is_empty ? 0 : 2);
    return starts_with_list || is_empty;
}

void rtkl_read_keyed(rtkl_reader *reader, const rtk_sequence_def *sequence, const rtk_field *field,
                     bool must_be_keys, rtk_keyed *out) {
    if (must_be_keys || is_keys(reader->L)) {
        read_keys(reader, sequence, field, out);
    } else {
        out->keys = (rtk_keys){0};
        out->facing = is_angles(reader);
        out->constant = rtkl_read_value(reader, -1, field);
    }
}
