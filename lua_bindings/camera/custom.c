/* Components written in Lua: `retake.body.custom { ... }` and its like. */
#include "lua_bindings/camera/camera.h"
#include "lua_bindings/catalog.h"
#include "lua_bindings/data/constant.h"
#include "lua_bindings/data/data.h"
#include "world/call_trace.h"
#include "world/component.h"

enum { DEEPEST_DATA = 128 };

typedef struct script_def {
    struct {
        RTK_HELD(rtk_host_value, function);
    } phases[RTK_PHASE_COUNT];
    RTK_HELD(rtk_host_value, first_data);
} script_def;

/* ---- Its `data` ---- */

/* Replaces the value on top with a deep copy. `copies` has those made so far, so that aliases and
 * cycles are kept. */
static void copy_deeply(lua_State *L, int copies, int depth) {
    if (!lua_istable(L, -1))
        return;
    if (depth > DEEPEST_DATA)
        rtkl_error(L, "data: tables are nested past the limit of %d", DEEPEST_DATA);
    luaL_checkstack(L, 6, NULL);
    int source = lua_gettop(L);
    if (rtkl_push_constant_contents(L, source)) { /* Nobody can change it, so all may share it. */
        lua_pop(L, 1);
        return;
    }
    lua_pushvalue(L, source);
    if (lua_rawget(L, copies) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, source);
        lua_pushvalue(L, -2);
        lua_rawset(L, copies);
        for (lua_pushnil(L); lua_next(L, source); lua_rawset(L, source + 1)) {
            copy_deeply(L, copies, depth + 1);
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
        }
    }
    lua_replace(L, source);
}

static void replace_with_copy(lua_State *L) {
    lua_newtable(L);
    lua_insert(L, -2);
    copy_deeply(L, lua_gettop(L) - 1, 1);
    lua_remove(L, -2);
}

static int give_first_data(lua_State *L) {
    const rtk_live_component *live = lua_touserdata(L, 1);
    rtk_world *world = rtk_record_of(live)->pool->world;
    rtkl_push_object(L, world, live->object.id);
    rtkl_push_asset(L, rtk_held(world, ((const script_def *)(live + 1))->first_data_key));
    replace_with_copy(L);
    lua_setfield(L, -2, "data");
    return 0;
}

static rtk_status created(rtk_world *world, const rtk_live_component *live) {
    return rtkl_protect(world, give_first_data, (void *)live);
}

/* ---- Calling it ---- */

typedef struct script_call {
    const rtk_host_value *function;
    rtk_phase phase;
    const rtk_camera_step *step;
    rtk_camera *camera;
} script_call;

/* The script works on a copy, so one that fails, or keeps `state` for later, harms nothing. */
static int call_script(lua_State *L) {
    const script_call *call = lua_touserdata(L, 1);
    const rtk_camera_step *step = call->step;
    const rtk_camera *draft = rtkl_push_camera_draft(L, call->camera);
    rtkl_push_asset(L, call->function);
    lua_pushvalue(L, -2);
    if (call->phase == RTK_ON_ACTIVATE)
        rtkl_push_object(L, step->world,
                         rtk_alive(step->world, step->previous.id) ? step->previous.id : 0);
    else if (call->phase == RTK_ON_WARP)
        rtkl_push_vec3(L, step->warp);
    else
        lua_pushnumber(L, step->dt);
    rtkl_push_data(L, step->world, step->component);
    rtkl_push_object(L, step->world, step->vcam.id);
    lua_call(L, 4, 0);
    *call->camera = *draft;
    return 0;
}

static void run_script(const script_def *def, rtk_phase phase, const rtk_camera_step *step,
                       rtk_camera *camera) {
    script_call call = {rtk_held(step->world, def->phases[phase].function_key), phase, step,
                        camera};
    if (!call.function)
        return;
    rtk_call_trace *trace = step->world->store.trace;
    rtk_event event = {"custom component", step->vcam.id};
    if (trace)
        rtk_trace_call_begins(trace, &event);
    rtk_defer(step->world, rtkl_protect(step->world, call_script, &call));
    if (trace) {
        rtk_trace_result(trace, (rtk_part){camera, sizeof *camera});
        rtk_trace_call_done(trace, call.function, &event);
    }
}

#define PHASE_FUNCTION(name, phase)                                                                \
    static void name(void *settings, void *memory, const rtk_camera_step *step,                    \
                     rtk_camera *camera) {                                                         \
        (void)memory;                                                                              \
        run_script(settings, (phase), step, camera);                                               \
    }

PHASE_FUNCTION(on_activate, RTK_ON_ACTIVATE)
PHASE_FUNCTION(on_warp, RTK_ON_WARP)
PHASE_FUNCTION(update, RTK_UPDATE)
PHASE_FUNCTION(before, RTK_BEFORE)
PHASE_FUNCTION(after_body, RTK_AFTER_BODY)
PHASE_FUNCTION(after_aim, RTK_AFTER_AIM)
PHASE_FUNCTION(after_noise, RTK_AFTER_NOISE)
PHASE_FUNCTION(after_finalize, RTK_AFTER_FINALIZE)

/* ---- The four types ---- */

/* clang-format off */
#define PHASE_FIELD(field_name, phase, help_text) \
    {(field_name), (help_text), RTK_FIELD_ASSET, offsetof(script_def, phases[phase].function), \
     .refers_to = "host value"}
#define SHARED_FIELDS \
    PHASE_FIELD("on_activate", RTK_ON_ACTIVATE, "(state, previous, data, vcam), on going live."), \
    PHASE_FIELD("on_warp", RTK_ON_WARP, "(state, shift, data, vcam), when a target is warped."), \
    RTK_ASSET(script_def, first_data, "host value", "", .flags = RTK_HIDDEN)
/* A type leaves the phases of the other types empty. */
#define UNUSED_PHASES(first, last) \
    {"unused", "", RTK_FIELD_PADDING, offsetof(script_def, phases[first]), RTK_HIDDEN, \
     .size = ((last) - (first) + 1) * sizeof(rtk_asset_key)}
/* clang-format on */

static const rtk_field stage_fields[] = {
    PHASE_FIELD("update", RTK_UPDATE, "(state, dt, data, vcam): changes `state`."),
    SHARED_FIELDS,
    UNUSED_PHASES(RTK_BEFORE, RTK_AFTER_FINALIZE),
};

static const rtk_field extension_fields[] = {
    PHASE_FIELD("before", RTK_BEFORE, "(state, dt, data, vcam), ahead of the body."),
    PHASE_FIELD("after_body", RTK_AFTER_BODY, "The same, after the body."),
    PHASE_FIELD("after_aim", RTK_AFTER_AIM, "The same, after the aim."),
    PHASE_FIELD("after_noise", RTK_AFTER_NOISE, "The same, after the noise."),
    PHASE_FIELD("after_finalize", RTK_AFTER_FINALIZE, "The same, last of all."),
    SHARED_FIELDS,
    UNUSED_PHASES(RTK_UPDATE, RTK_UPDATE),
};

static const rtk_struct stage_table = {RTK_STRUCT("custom", script_def, stage_fields)};
static const rtk_struct extension_table = {RTK_STRUCT("custom", script_def, extension_fields)};

/* What a script remembers is its `data`, but a component's memory cannot be empty. */
typedef struct script_memory {
    bool unused;
} script_memory;

static const rtk_field memory_fields[] = {RTK_PADDING(script_memory, unused)};
static const rtk_struct memory_table = {RTK_STRUCT("memory", script_memory, memory_fields)};

#define HELP "Written in Lua."
#define SCRIPT_TYPE(symbol, in_slot, family, table, ...)                                           \
    static const rtk_component_type symbol;                                                        \
    RTK_COMPONENT_KIND(symbol, family, "custom", &(table), script_def, &memory_table,              \
                       script_memory, created, HELP);                                              \
    static const rtk_component_type symbol = {.name = family ".custom",                            \
                                              .help = HELP,                                        \
                                              .slot = (in_slot),                                   \
                                              .settings = &(table),                                \
                                              .memory_size = sizeof(script_memory),                \
                                              .memory = &memory_table,                             \
                                              .internal = &symbol##_kind,                          \
                                              .run[RTK_ON_ACTIVATE] = on_activate,                 \
                                              .run[RTK_ON_WARP] = on_warp,                         \
                                              __VA_ARGS__}

SCRIPT_TYPE(custom_body, RTK_BODY, "body", stage_table, .run[RTK_UPDATE] = update);
SCRIPT_TYPE(custom_aim, RTK_AIM, "aim", stage_table, .run[RTK_UPDATE] = update);
SCRIPT_TYPE(custom_noise, RTK_NOISE, "noise", stage_table, .run[RTK_UPDATE] = update);
SCRIPT_TYPE(custom_extension, RTK_EXTENSION, "extension", extension_table,
            .run[RTK_BEFORE] = before, .run[RTK_AFTER_BODY] = after_body,
            .run[RTK_AFTER_AIM] = after_aim, .run[RTK_AFTER_NOISE] = after_noise,
            .run[RTK_AFTER_FINALIZE] = after_finalize);

const rtk_kind *const rtkl_custom_component_kinds[] = {
    &custom_body_kind.kind, &custom_aim_kind.kind, &custom_noise_kind.kind,
    &custom_extension_kind.kind, NULL};

static int create_custom(lua_State *L) {
    const rtk_component_type *type = lua_touserdata(L, lua_upvalueindex(1));
    script_def def = {0};
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, type->name, 1);
    rtkl_read_struct(&reader, 1, type->settings, &def, RTKL_KEYS("data", "name"));
    if (!rtkl_enter(&reader, 1, "data"))
        lua_newtable(L);
    else if (!lua_istable(L, -1))
        rtkl_reader_expected(&reader, -1, "a table");
    replace_with_copy(L);
    def.first_data = rtkl_push_host_value(L, -1);
    return rtkl_push_component(L, type, &def);
}

void rtkl_open_custom_components(lua_State *L) {
    static const rtk_component_type *const types[] = {&custom_body, &custom_aim, &custom_noise,
                                                      &custom_extension};
    static const rtkl_member members[] = {
        RTKL_PROPERTY("data", rtkl_get_data, rtkl_set_data, "table",
                      "What it remembers: each vcam has a copy of its own, which is recorded."),
        {0},
    };
    for (size_t i = 0; i < RTK_COUNT(types); i++)
        rtkl_add_component_type(L, types[i], create_custom, members);
}
