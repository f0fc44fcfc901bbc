/* What a "draw" callback draws with, and `world:drawings`. */
#include "world/draw.h"
#include "base/field.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/world/bindings.h"
#include "lua_bindings/world/handle.h"
#include "world/events.h"

static bool is_pair(lua_State *L, int index) {
    rtkl_open_constant(L, index);
    return lua_istable(L, index) && lua_rawlen(L, index) == 2;
}

static rtk_vec3 check_pair_or(lua_State *L, int index, const char *name, uint32_t flags) {
    rtk_field field = {.type = is_pair(L, index) ? RTK_FIELD_VEC2 : RTK_FIELD_VEC3, .flags = flags};
    rtk_value value = rtkl_check_value(L, index, name, &field);
    return value.type == RTK_TYPE_VEC2 ? (rtk_vec3){value.vec2.x, value.vec2.y, 0} : value.vec3;
}

/* Two numbers are a point on the screen, and three are a point in the world. */
static rtk_drawing start(lua_State *L, rtk_drawing_type type, int position, const char *name) {
    rtk_world *world;
    rtkl_check_self(L, 1, &rtk_draw_kind, &world);
    rtk_drawing drawing = rtk_drawing_default(type);
    drawing.position = check_pair_or(L, position, name, 0);
    drawing.space = is_pair(L, position) ? RTK_ON_SCREEN : RTK_IN_WORLD;
    return drawing;
}

static int finish(lua_State *L, rtk_drawing *drawing, const char *subject, int options,
                  const char *const *keys) {
    rtk_world *world;
    rtkl_check_self(L, 1, &rtk_draw_kind, &world);
    if (!lua_isnoneornil(L, options)) {
        rtkl_reader reader;
        rtkl_reader_open_table(&reader, L, world, subject, options);
        rtkl_read_struct(&reader, options, NULL, NULL, keys);
        rtkl_read_fields(&reader, options, &rtk_drawing_table, drawing, NULL);
    }
    rtkl_try(L, world, rtk_draw(world, drawing));
    return 0;
}

#define OPTIONS(...) RTKL_KEYS("color", "space", "brain", __VA_ARGS__)

static int text(lua_State *L) {
    rtk_drawing drawing = start(L, RTK_DRAW_TEXT, 3, "draw: text: position");
    if (lua_type(L, 2) == LUA_TNUMBER)
        lua_tostring(L, 2);
    drawing.text = rtkl_check_text(L, 2, "draw: text");
    return finish(L, &drawing, "draw: text", 4, OPTIONS("size", "align"));
}

static int box(lua_State *L) {
    rtk_drawing drawing = start(L, RTK_DRAW_BOX, 2, "draw: box: position");
    drawing.size = check_pair_or(L, 3, "draw: box: size", RTK_UNIFORM);
    return finish(L, &drawing, "draw: box", 4, OPTIONS("align", "filled", "thickness", "rotation"));
}

static int bar(lua_State *L) {
    rtk_drawing drawing = start(L, RTK_DRAW_BAR, 3, "draw: bar: position");
    drawing.value = (float)rtkl_check_number(L, 2, "draw: bar: value");
    drawing.size = check_pair_or(L, 4, "draw: bar: size", RTK_UNIFORM);
    return finish(L, &drawing, "draw: bar", 5, OPTIONS("align", "background"));
}

static int line(lua_State *L) {
    rtk_drawing drawing = start(L, RTK_DRAW_LINE, 2, "draw: line: from");
    drawing.to = check_pair_or(L, 3, "draw: line: to", 0);
    if (is_pair(L, 2) != is_pair(L, 3))
        rtkl_error(L, "draw: line: one end is on the screen, and the other is in the world");
    return finish(L, &drawing, "draw: line", 4, OPTIONS("thickness"));
}

static int drawings(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    const rtk_drawing *list;
    size_t count;
    rtkl_try(L, world, rtk_world_drawings(world, &list, &count));
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_createtable(L, 0, (int)rtk_drawing_table.field_count);
        for (size_t j = 0; j < rtk_drawing_table.field_count; j++) {
            const rtk_field *field = &rtk_drawing_table.fields[j];
            rtkl_push_value(L, world, rtk_field_read(field, &list[i]));
            lua_setfield(L, -2, field->name);
        }
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const rtkl_member draw_members[] = {
    RTKL_FUNCTION("text", text,
                  "fun(text: string|number, position: retake.Vector, options?: retake.DrawStyle)",
                  "Draws text. Two numbers are a point on the screen, and three in the world."),
    RTKL_FUNCTION(
        "box", box,
        "fun(position: retake.Vector, size: retake.Vector|number, options?: retake.DrawStyle)",
        "Draws a rectangle on the screen, or the edges of a box in the world."),
    RTKL_FUNCTION("bar", bar,
                  "fun(value: number, position: retake.Vector, size: retake.Vector|number, "
                  "options?: retake.DrawStyle)",
                  "Draws a bar that is empty at 0 and full at 1."),
    RTKL_FUNCTION("line", line,
                  "fun(from: retake.Vector, to: retake.Vector, options?: retake.DrawStyle)",
                  "Draws a line."),
    {0},
};

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("drawings", drawings, "fun(): retake.Drawing[]",
                  "What the \"draw\" callbacks drew for the present state, from back to front."),
    {0},
};

static const rtkl_member connection_members[] = {
    RTKL_FUNCTION("disconnect", rtkl_destroy, "fun()", "Stops the calls."),
    {0},
};

void rtkl_open_drawing(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, &rtk_draw_kind, draw_members);
    rtkl_extend(L, &rtk_draw_connection_kind, connection_members);
}
