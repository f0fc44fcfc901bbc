/* `world:state_camera`, `:clear_shot`, `:shot_list` and `:mixer`. */
#include "base/field.h"
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/userdata.h"
#include "world/property.h"

#include <string.h>

RTKL_STOCK_KIND(state_camera_kind, "state_camera")
RTKL_STOCK_KIND(clear_shot_kind, "clear_shot")
RTKL_STOCK_KIND(shot_list_kind, "shot_list")
RTKL_STOCK_KIND(mixer_kind, "mixer")
RTKL_STOCK_STRUCT(child_table, rtk_child)

/* ---- Children ---- */

static const rtk_field vcam_field = {
    .type = RTK_FIELD_OBJECT, .refers_to = "vcam", .flags = RTK_REQUIRED};
static const rtk_field weight_field = {.type = RTK_FIELD_FLOAT, RTK_AT_LEAST(0)};

/* A list of children that is being put together. */
typedef struct roll {
    rtk_world *world;
    const rtk_object *manager;
    rtk_label label;
    rtkl_reader reader;
    rtk_child *children;
    float *weights; /* Negative: as it is. */
    size_t count;
} roll;

static void open_roll(lua_State *L, roll *self, const char *place) {
    self->manager = rtkl_check_vcam(L, &self->world);
    if (rtk_kind_of(self->manager) == rtkl_plain_vcam_kind())
        rtkl_error(L, "expected a manager, got %s", rtk_label_of(self->manager).text);
    self->label = rtk_label_of(self->manager);
    rtkl_reader_open(&self->reader, L, self->world, self->label.text);
    rtkl_descend(&self->reader, place, 0);
    self->count = 0;
}

/* Makes room for that many more, after the living children that `keeps` passes. */
static void start_roll(roll *self, size_t more, bool (*keeps)(const rtk_child *, rtk_id),
                       rtk_id vcam) {
    rtk_vcam manager = {self->manager->id};
    size_t room = keeps ? rtk_manager_children(self->world, manager, NULL, 0) : 0;
    self->children = rtkl_scratch(&self->reader, room + more, sizeof *self->children);
    self->weights = rtkl_scratch(&self->reader, room + more, sizeof *self->weights);
    size_t count = room ? rtk_manager_children(self->world, manager, self->children, room) : 0;
    for (size_t i = 0; i < count && i < room; i++) {
        if (!keeps(&self->children[i], vcam))
            continue;
        self->weights[self->count] = -1;
        self->children[self->count++] = self->children[i];
    }
}

static bool is_other(const rtk_child *child, rtk_id vcam) {
    return child->vcam.id != vcam;
}

static bool has_no_state(const rtk_child *child, rtk_id unused) {
    (void)unused;
    return !child->state;
}

static void read_child_options(roll *self, int index, rtk_child *child, float *weight) {
    rtkl_reader *reader = &self->reader;
    rtkl_read_struct(reader, index, child_table(), child,
                     RTKL_KEYS("blend", "weight", "duration", RTKL_LIST_PART));
    if (rtkl_enter(reader, index, "duration")) {
        const rtk_field *hold = rtk_field_find(child_table(), "hold", strlen("hold"));
        child->hold = rtkl_read_value(reader, -1, hold).number;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "weight")) {
        *weight = (float)rtkl_read_value(reader, -1, &weight_field).number;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, index, "blend")) {
        child->blend = rtk_blend_default();
        rtkl_read_nested(reader, -1, rtkl_blend_table(), &child->blend);
        rtkl_leave(reader);
    }
}

/* A vcam, or a table of options with one as its `vcam` or its first item. */
static rtk_child *read_child(roll *self, int index) {
    rtkl_reader *reader = &self->reader;
    index = lua_absindex(reader->L, index);
    rtk_child *child = &self->children[self->count];
    float *weight = &self->weights[self->count++];
    rtk_struct_defaults(child_table(), child);
    *weight = -1;
    if (!lua_istable(reader->L, index)) {
        child->vcam.id = rtkl_read_value(reader, index, &vcam_field).object;
        return child;
    }
    read_child_options(self, index, child, weight);
    rtkl_enter_either(reader, index, "vcam", 1);
    child->vcam.id = rtkl_read_value(reader, -1, &vcam_field).object;
    rtkl_leave(reader);
    return child;
}

static int write_weights(lua_State *L, const roll *self) {
    rtk_world *world = self->world;
    for (size_t i = 0; i < self->count; i++) {
        if (self->weights[i] >= 0)
            rtkl_try(L, world,
                     rtk_set(world, self->children[i].vcam.id, "weight",
                             rtk_number_value(self->weights[i])));
    }
    return 0;
}

static int close_roll(lua_State *L, const roll *self) {
    rtk_world *world = self->world;
    rtk_vcam manager = {self->manager->id};
    rtkl_try(L, world, rtk_manager_set_children(world, manager, self->children, self->count));
    return write_weights(L, self);
}

static int set_children(lua_State *L) {
    roll list;
    open_roll(L, &list, "children");
    size_t count = rtkl_read_length(&list.reader, 3);
    rtkl_read_struct(&list.reader, 3, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    start_roll(&list, count, NULL, 0);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(&list.reader, 3, (lua_Integer)i + 1);
        read_child(&list, -1);
        rtkl_leave(&list.reader);
    }
    return close_roll(L, &list);
}

static int set_states(lua_State *L) {
    roll list;
    open_roll(L, &list, "states");
    size_t count;
    const char **states = rtkl_read_sorted_keys(&list.reader, 3, &count);
    start_roll(&list, count, has_no_state, 0);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter(&list.reader, 3, states[i]);
        read_child(&list, -1)->state = states[i];
        rtkl_leave(&list.reader);
    }
    return close_roll(L, &list);
}

static int add_child(lua_State *L) {
    if (rtkl_to_asset(L, 2))
        return rtkl_add_to_vcam(L);
    lua_settop(L, 3);
    roll list;
    open_roll(L, &list, "add");
    start_roll(&list, 1, is_other, 0);
    rtk_child *child = read_child(&list, 2);
    if (!lua_isnil(L, 3))
        read_child_options(&list, 3, child, &list.weights[list.count - 1]);
    return close_roll(L, &list);
}

static int remove_child(lua_State *L) {
    lua_settop(L, 2);
    roll list;
    open_roll(L, &list, "remove");
    start_roll(&list, 0, is_other, rtkl_read_value(&list.reader, 2, &vcam_field).object);
    return close_roll(L, &list);
}

static int push_children(lua_State *L, bool by_state) {
    roll list;
    open_roll(L, &list, "children");
    start_roll(&list, 0, is_other, 0);
    lua_newtable(L);
    for (size_t i = 0; i < list.count; i++) {
        const rtk_child *child = &list.children[i];
        rtkl_push_object(L, list.world, child->vcam.id);
        if (!by_state)
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        else
            lua_setfield(L, -2, child->state ? child->state : "*");
    }
    return 1;
}

static int get_children(lua_State *L) {
    return push_children(L, false);
}

static int get_states(lua_State *L) {
    return push_children(L, true);
}

static int get_weights(lua_State *L) {
    push_children(L, false);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++) {
        lua_getfield(L, -1, "weight");
        lua_rawseti(L, -3, i);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return 1;
}

static int set_weights(lua_State *L) {
    roll list;
    open_roll(L, &list, "weights");
    size_t count = rtkl_read_length(&list.reader, 3);
    start_roll(&list, 0, is_other, 0);
    if (count != list.count)
        rtkl_reader_error(&list.reader, "expected one for each of its %zu children, got %zu",
                          list.count, count);
    for (size_t i = 0; i < count; i++) {
        rtkl_enter_item(&list.reader, 3, (lua_Integer)i + 1);
        list.weights[i] = (float)rtkl_read_value(&list.reader, -1, &weight_field).number;
        rtkl_leave(&list.reader);
    }
    return write_weights(L, &list);
}

static int get_blend(lua_State *L) {
    rtk_world *world;
    rtk_vcam self = {rtkl_check_vcam(L, &world)->id};
    rtk_blend_progress blend;
    return rtk_manager_blend(world, self, &blend) ? rtkl_push_blend(L, world, &blend) : 0;
}

/* ---- Creating ---- */

/* These are set last: `blends` draws on `default_blend`, and a manager that is refused is
 * destroyed, which must not take its children along. */
static const char *const last_options[] = {"blends", "children", "shots",
                                           "states", "weights",  NULL};

static int set_last_options(lua_State *L) {
    for (const char *const *name = last_options; *name; name++) {
        if (lua_getfield(L, 2, *name) != LUA_TNIL)
            lua_setfield(L, 1, *name);
        lua_settop(L, 2);
    }
    return 0;
}

static void push_first_options(lua_State *L, int options) {
    rtkl_open_constant(L, options);
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, options); lua_pop(L, 1)) {
        if (rtk_index_of(last_options, lua_tostring(L, -2)) >= 0)
            continue;
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -5);
    }
}

/* The children may also be the list part of the options. */
static int create_manager(lua_State *L, rtk_manager_type type, const rtk_kind *kind) {
    rtk_world *world = rtkl_check_world(L, 1);
    rtkl_move_list_part(L, 2, "children");
    rtk_vcam_def def = rtk_vcam_default();
    rtkl_read_options(L, 2, world, kind, &def);
    push_first_options(L, 2);
    rtk_vcam manager;
    rtkl_try(L, world, rtk_manager_create(world, type, &def, &manager));
    rtkl_push_created(L, -1, world, manager.id);
    lua_pushcfunction(L, set_last_options);
    lua_pushvalue(L, -2);
    lua_pushvalue(L, 2);
    if (lua_pcall(L, 2, 0, 0) == LUA_OK)
        return 1;
    rtk_manager_set_children(world, manager, NULL, 0);
    rtk_destroy(world, manager.id);
    return lua_error(L);
}

static int state_camera(lua_State *L) {
    return create_manager(L, RTK_STATE_CAMERA, state_camera_kind());
}

static int clear_shot(lua_State *L) {
    return create_manager(L, RTK_CLEAR_SHOT, clear_shot_kind());
}

static int shot_list(lua_State *L) {
    return create_manager(L, RTK_SHOT_LIST, shot_list_kind());
}

static int mixer(lua_State *L) {
    return create_manager(L, RTK_MIXER, mixer_kind());
}

static const rtkl_member world_members[] = {
    RTKL_FUNCTION("state_camera", state_camera,
                  "fun(options?: retake.StateCameraOptions): retake.StateCamera",
                  "A vcam that shows the child that goes with an animator's state."),
    RTKL_FUNCTION("clear_shot", clear_shot,
                  "fun(options?: retake.ClearShotOptions): retake.ClearShot",
                  "A vcam that shows the child with the best view of its subject."),
    RTKL_FUNCTION("shot_list", shot_list, "fun(options?: retake.ShotListOptions): retake.ShotList",
                  "A vcam that shows its children in turn."),
    RTKL_FUNCTION("mixer", mixer, "fun(options?: retake.MixerOptions): retake.Mixer",
                  "A vcam that shows all its children at once, each by its `weight`."),
    {0},
};

static const rtkl_member manager_members[] = {
    RTKL_PROPERTY(
        "children", get_children, set_children, "retake.Child[]",
        "Each a vcam, or `{ vcam, state =, hold =, blend =, weight = }`. Reads as vcams."),
    RTKL_FUNCTION("add", add_child, "fun(child: any, options?: retake.ChildOptions): any",
                  "Adds a child, or as for any vcam a component."),
    RTKL_FUNCTION("remove", remove_child, "fun(child: retake.Vcam)", "Lets a child go free."),
    {0},
};

static const rtkl_member chooser_members[] = {
    RTKL_PROPERTY("blend", get_blend, NULL, "retake.BlendProgress?", "The blend in progress."),
    RTKL_PROPERTY("blends", rtkl_get_blends, rtkl_set_blends, "retake.BlendRule[]",
                  "Blends by the names of the two children. Reads as a copy."),
    {0},
};

static const rtkl_member state_camera_members[] = {
    RTKL_PROPERTY("states", get_states, set_states, "table<string, retake.Child>",
                  "The child for each state or sub-machine; \"*\" is for any other."),
    {0},
};

static const rtkl_member shot_list_members[] = {
    RTKL_PROPERTY("shots", get_children, set_children, "retake.Child[]", "The same as `children`."),
    {0},
};

static const rtkl_member mixer_members[] = {
    RTKL_PROPERTY("weights", get_weights, set_weights, "number[]",
                  "The `weight` of each child, in order. Reads as a copy."),
    {0},
};

void rtkl_open_managers(lua_State *L) {
    rtkl_extend(L, &rtk_world_kind, world_members);
    const rtk_kind *managers[] = {state_camera_kind(), clear_shot_kind(), shot_list_kind(),
                                  mixer_kind()};
    for (size_t i = 0; i < RTK_COUNT(managers); i++) {
        if (managers[i] != mixer_kind())
            rtkl_extend(L, managers[i], chooser_members);
        rtkl_extend(L, managers[i], manager_members);
    }
    rtkl_extend(L, state_camera_kind(), state_camera_members);
    rtkl_extend(L, shot_list_kind(), shot_list_members);
    rtkl_extend(L, mixer_kind(), mixer_members);
}
