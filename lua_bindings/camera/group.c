/* `world:group` and `world:impulse`. */
#include "lua_bindings/camera/camera.h"

RTKL_STOCK_KIND(group_kind, "group")
RTKL_STOCK_KIND(impulse_kind, "impulse")
RTKL_STOCK_STRUCT(member_table, rtk_group_member)

static int create_group(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_move_list_part(L, 2, "members");
    rtk_target_group_def def = rtk_target_group_default();
    rtkl_read_options(L, 2, world, group_kind(), &def);
    rtk_target_group group;
    rtkl_try(L, world, rtk_target_group_create(world, &def, &group));
    return rtkl_push_created(L, 2, world, group.id);
}

/* A target, or a table of options with one as its `target`, its `entity` or its first item. */
static rtk_group_member read_member(rtkl_reader *reader, int index) {
    const rtk_field *target = &member_table()->fields[0];
    index = lua_absindex(reader->L, index);
    rtk_group_member member;
    rtk_struct_defaults(member_table(), &member);
    if (!lua_istable(reader->L, index)) {
        member.target = rtkl_read_value(reader, index, target).object;
        return member;
    }
    rtkl_read_struct(reader, index, member_table(), &member, RTKL_KEYS("entity", RTKL_LIST_PART));
    if (!member.target) {
        rtkl_enter_either(reader, index, "entity", 1);
        member.target = rtkl_read_value(reader, -1, target).object;
        rtkl_leave(reader);
    }
    return member;
}

static int add(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, group_kind(), &world);
    lua_settop(L, 3);
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, self);
    rtkl_descend(&reader, "add", 0);
    rtk_group_member member = read_member(&reader, 2);
    if (!lua_isnil(L, 3))
        rtkl_read_struct(&reader, 3, member_table(), &member, NULL);
    rtkl_try(L, world, rtk_target_group_add(world, (rtk_target_group){self->id}, member));
    return 0;
}

static int remove_member(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, group_kind(), &world);
    rtk_id target = rtkl_check_object(L, 2, "remove: member", world, "entity|group");
    rtkl_try(L, world, rtk_target_group_remove(world, (rtk_target_group){self->id}, target));
    return 0;
}

static int get_members(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, group_kind(), &world);
    rtk_target_group group = {self->id};
    size_t count = rtk_target_group_members(world, group, NULL, 0);
    rtk_group_member *members = lua_newuserdatauv(L, count * sizeof *members, 0);
    size_t still = rtk_target_group_members(world, group, members, count);
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count && i < still; i++) {
        rtkl_push_object(L, world, members[i].target);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int set_members(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, group_kind(), &world);
    rtkl_reader reader;
    rtkl_reader_open_for(&reader, L, world, self);
    rtkl_descend(&reader, "members", 0);
    size_t count = rtkl_read_length(&reader, 3);
    rtk_group_member *members = rtkl_scratch(&reader, count, sizeof *members);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(&reader, 3, (lua_Integer)i + 1);
        members[i] = read_member(&reader, -1);
        rtkl_leave(&reader);
    }
    rtkl_try(L, world, rtk_target_group_set(world, (rtk_target_group){self->id}, members, count));
    return 0;
}

static int create_impulse(lua_State *L) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtk_impulse_def def = rtk_impulse_default();
    rtkl_read_options(L, 2, world, impulse_kind(), &def);
    rtk_id impulse;
    rtkl_try(L, world, rtk_impulse_create(world, &def, &impulse));
    return rtkl_push_created(L, 2, world, impulse);
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("group", create_group, "fun(options?: retake.GroupOptions): retake.Group",
                  "One camera target made of several."),
    RTKL_FUNCTION("impulse", create_impulse, "fun(options?: retake.ImpulseOptions): retake.Impulse",
                  "A shake, for the vcams that have an `impulse_listener`."),
    {0},
};

static const rtkl_member group_members[] = {
    RTKL_PROPERTY("members", get_members, set_members, "any[]",
                  "Each an entity or group, or `{ member, weight =, radius = }`. Reads as those."),
    RTKL_FUNCTION("add", add,
                  "fun(member: retake.Entity|retake.Group, options?: { weight?: number, radius?: "
                  "number })",
                  "Adds a member, or changes the weight and radius of one."),
    RTKL_FUNCTION("remove", remove_member, "fun(member: retake.Entity|retake.Group)",
                  "Takes a member out."),
    {0},
};

void rtkl_open_groups(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    rtkl_extend(L, group_kind(), group_members);
    rtkl_extend(L, impulse_kind(), NULL);
}
