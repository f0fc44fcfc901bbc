/* Blends, and the rules that choose them. */
#include "base/curve.h"
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/userdata.h"
#include "world/property.h"

static void set_field(lua_State *L, rtk_world *world, const char *name, rtk_value value) {
    rtkl_push_value(L, world, value);
    lua_setfield(L, -2, name);
}

int rtkl_push_blend(lua_State *L, rtk_world *world, const rtk_blend_progress *blend) {
    lua_createtable(L, 0, 5);
    set_field(L, world, "from", rtk_object_value(blend->from.id));
    set_field(L, world, "to", rtk_object_value(blend->to.id));
    set_field(L, world, "time", rtk_number_value(blend->time));
    set_field(L, world, "duration", rtk_number_value(blend->duration));
    set_field(L, world, "weight", rtk_number_value(blend->weight));
    return 1;
}

int rtkl_get_blends(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, NULL, &world);
    size_t count = rtk_blend_rules(world, self->id, NULL, 0);
    rtk_blend_rule *rules = lua_newuserdatauv(L, count * sizeof *rules, 0);
    rtk_blend_rules(world, self->id, rules, count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        rtk_blend_rule rule = rules[i];
        lua_createtable(L, 0, 4);
        set_field(L, world, "from", rtk_text_value(rule.from ? rule.from : "*"));
        set_field(L, world, "to", rtk_text_value(rule.to ? rule.to : "*"));
        set_field(L, world, "duration", rtk_number_value(rule.blend.duration));
        set_field(L, world, "curve",
                  rtk_asset_is_stock(rule.blend.curve)
                      ? rtk_text_value(rtk_asset_name(rule.blend.curve))
                      : rtk_asset_value(rule.blend.curve));
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

/* A name, or a vcam that has one. */
static const char *read_side(rtkl_reader *reader, int rule, const char *key) {
    static const rtk_field vcam = {.type = RTK_FIELD_OBJECT, .refers_to = "vcam"};
    if (!rtkl_enter(reader, rule, key))
        return NULL;
    const char *name;
    if (rtkl_to_handle(reader->L, -1)) {
        rtk_id id = rtkl_read_value(reader, -1, &vcam).object;
        name = rtk_text(reader->world, rtk_lookup_any(reader->world, id)->name);
        if (!name)
            rtkl_reader_error(reader, "blends go by names, and this vcam has none");
    } else {
        name = rtkl_read_text(reader, -1);
    }
    rtkl_leave(reader);
    return name;
}

/* What a rule leaves out is as in the default blend. */
int rtkl_set_blends(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, NULL, &world);
    rtk_property property;
    rtk_blend_def usual;
    rtkl_try(L, world, rtk_property_find(world, self->id, "default_blend", &property));
    rtk_property_load(world, self, &property, &usual);
    if (usual.curve == rtk_stock_curve("cut"))
        usual.curve = rtk_blend_default().curve;

    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, self);
    rtkl_descend(&reader, "blends", 0);
    size_t count = lua_isnil(L, 3) ? 0 : rtkl_read_length(&reader, 3);
    if (!lua_isnil(L, 3))
        rtkl_read_struct(&reader, 3, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    rtk_blend_rule *rules = rtkl_scratch(&reader, count, sizeof *rules);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(&reader, 3, (lua_Integer)i + 1);
        rules[i].blend = usual;
        rtkl_read_struct(&reader, -1, rtkl_blend_table(), &rules[i].blend, RTKL_KEYS("from", "to"));
        rules[i].from = read_side(&reader, -1, "from");
        rules[i].to = read_side(&reader, -1, "to");
        rtkl_leave(&reader);
    }
    rtkl_try(L, world, rtk_set_blends(world, self->id, rules, count));
    return 0;
}

/* A number is its duration, and a name its curve. */
static bool read_short_blend(rtkl_reader *reader, int index, void *out) {
    static const rtk_field seconds = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};
    static const rtk_field curve = {.type = RTK_FIELD_CURVE};
    rtk_blend_def *blend = out;
    int type = lua_type(reader->L, index);
    if (type == LUA_TNUMBER)
        blend->duration = rtkl_read_value(reader, index, &seconds).number;
    else if (type == LUA_TSTRING)
        blend->curve = rtkl_read_value(reader, index, &curve).asset;
    return type == LUA_TNUMBER || type == LUA_TSTRING;
}

void rtkl_open_blends(lua_State *L) {
    static const rtkl_shorthand blend = {"blend", read_short_blend};
    rtkl_add_shorthand(L, &blend);
}
