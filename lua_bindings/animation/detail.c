/* Detail levels: world:set_detail, entity.detail and entity:drawn_detail. */
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"
#include "world/entity.h"

#include <retake/detail.h>

RTKL_STOCK_STRUCT(level_options, rtk_detail_level)

/* It takes the one on top of the stack. */
static rtk_brain read_brain(rtkl_reader *reader) {
    static const rtk_field brain = {.type = RTK_FIELD_OBJECT, .refers_to = "brain"};
    return (rtk_brain){rtkl_read_value(reader, -1, &brain).object};
}

/* `brain` is one, or a list of them. */
static void read_brains(rtkl_reader *reader, rtk_detail_def *def) {
    if (!rtkl_enter(reader, 2, "brain"))
        return;
    bool is_list = lua_istable(reader->L, -1);
    def->brain_count = is_list ? (uint32_t)rtkl_read_length(reader, -1) : 1;
    rtk_brain *brains = rtkl_scratch(reader, def->brain_count, sizeof *brains);
    for (uint32_t i = 0; i < def->brain_count; i++) {
        if (is_list)
            rtkl_enter_item(reader, -1, i + 1);
        brains[i] = read_brain(reader);
        if (is_list)
            rtkl_leave(reader);
    }
    def->brains = brains;
    rtkl_leave(reader);
}

static int set_detail(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_reader reader;
    lua_settop(L, 2);
    rtkl_reader_open_table(&reader, L, world, "detail", 2);
    rtkl_read_struct(&reader, 2, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "brain", "fov"));
    rtk_detail_def def = {.level_count = (uint32_t)rtkl_read_length(&reader, 2)};
    rtk_detail_level *levels = rtkl_scratch(&reader, def.level_count, sizeof *levels);
    for (uint32_t i = 0; i < def.level_count; i++) {
        levels[i] = rtk_detail_level_default();
        rtkl_enter_item(&reader, 2, i + 1);
        rtkl_read_struct(&reader, -1, level_options(), &levels[i], NULL);
        rtkl_leave(&reader);
    }
    def.levels = levels;
    read_brains(&reader, &def);
    if (rtkl_enter(&reader, 2, "fov")) {
        def.fov = (float)rtkl_read_number(&reader, -1);
        rtkl_leave(&reader);
    }
    rtkl_try(L, world, rtk_world_set_detail(world, &def));
    return 0;
}

static rtk_entity check_entity(lua_State *L, rtk_world **world) {
    const rtk_object *entity = rtkl_check_self(L, 1, &rtk_entity_kind, world);
    return (rtk_entity){entity->id};
}

static int get_level(lua_State *L) {
    rtk_world *world;
    rtk_entity entity = check_entity(L, &world);
    int32_t level = rtk_entity_detail(world, entity);
    if (level == RTK_DETAIL_BY_DISTANCE)
        lua_pushnil(L);
    else
        lua_pushinteger(L, level);
    return 1;
}

static int set_level(lua_State *L) {
    static const rtk_field range = {.type = RTK_FIELD_INT, RTK_RANGE(0, RTK_MAX_DETAIL_LEVELS)};
    rtk_world *world;
    rtk_entity entity = check_entity(L, &world);
    int32_t level = lua_isnil(L, 3) ? RTK_DETAIL_BY_DISTANCE
                                    : (int32_t)rtkl_check_value(L, 3, "detail", &range).integer;
    rtkl_try(L, world, rtk_entity_set_detail(world, entity, level));
    return 0;
}

static int drawn_detail(lua_State *L) {
    rtk_world *world;
    rtk_entity entity = check_entity(L, &world);
    rtk_drawn_detail detail;
    rtkl_try(L, world, rtk_entity_drawn_detail(world, entity, &detail));
    lua_pushinteger(L, detail.level);
    lua_pushinteger(L, detail.joint_count);
    if (detail.period)
        lua_pushinteger(L, (lua_Integer)detail.period);
    else
        lua_pushnil(L);
    return 3;
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("set_detail", set_detail, "fun(levels?: retake.DetailLevels)",
                  "Draws far characters with fewer joints and fewer updates."),
    {0},
};

static const rtkl_member entity_members[] = {
    RTKL_PROPERTY(
        "detail", get_level, set_level, "integer?",
        "Its detail level at any distance; 0 is the full pose. With nil, distance decides."),
    RTKL_FUNCTION("drawn_detail", drawn_detail, "fun(): integer, integer, integer?",
                  "The level that it is drawn at, how many joints are posed, and a number that "
                  "stays the same while its pose is held."),
    {0},
};

void rtkl_open_detail(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, &rtk_entity_kind, entity_members);
    rtkl_declare_options(L, level_options());
}
