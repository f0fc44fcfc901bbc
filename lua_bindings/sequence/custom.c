/* Custom sections written in Lua. */
#include "base/error.h"
#include "base/field.h"
#include "lua_bindings/sequence/bindings.h"
#include "world/call_trace.h"

static const char *const function_keys[] = {[RTK_SECTION_ENTER] = "on_enter",
                                            [RTK_SECTION_UPDATE] = "update",
                                            [RTK_SECTION_EXIT] = "on_exit"};

typedef struct section_call {
    const rtk_host_value *functions;
    rtk_world *world;
    const rtk_section_update *update;
} section_call;

RTKL_STOCK_KIND(sequencer_kind, "sequencer")

static const char *name_of_status(rtk_sequencer_status status) {
    static const char key[] = "status";
    return rtk_field_find(sequencer_kind()->fields, key, sizeof key - 1)->choices[status];
}

static void push_update(lua_State *L, rtk_world *world, const rtk_section_update *update) {
    lua_createtable(L, 0, 14);
    rtkl_set_number(L, "time", update->time);
    rtkl_set_number(L, "previous_time", update->previous_time);
    rtkl_set_number(L, "local_time", update->time - update->start);
    rtkl_set_number(L, "start", update->start);
    rtkl_set_number(L, "stop", update->stop);
    rtkl_set_number(L, "rate", update->rate);
    rtkl_set_number(L, "weight", update->weight);
    rtkl_set_text_if_any(L, "status", name_of_status(update->status));
    rtkl_set_text_if_any(L, "name", update->name);
    rtkl_set_value(L, world, "direction", rtk_integer_value(update->direction));
    rtkl_set_value(L, world, "jumped", rtk_bool_value(update->jumped));
    rtkl_set_value(L, world, "payload", update->payload);
    rtkl_set_value(L, world, "target", rtk_object_value(update->target));
    rtkl_set_value(L, world, "sequencer", rtk_object_value(update->sequencer.id));
}

/* The rewind check sees only the core's own function, which delivers the calls of every section. */
static void name_traced_call(lua_State *L, const section_call *call) {
    rtk_call_trace *trace = call->world->store.trace;
    const void *sequencer = rtk_lookup_any(call->world, call->update->sequencer.id);
    if (!trace || !trace->report || trace->depth != 1)
        return;
    lua_Debug function;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">S", &function);
    snprintf(trace->name, sizeof trace->name, "'custom section' callback of %.80s at %.170s:%d",
             sequencer ? rtk_label_of(sequencer).text : "a destroyed sequencer",
             function.source[0] == '@' ? function.source + 1 : function.short_src,
             function.linedefined);
}

static int call_function(lua_State *L) {
    const section_call *call = lua_touserdata(L, 1);
    rtkl_push_asset(L, call->functions);
    if (lua_getfield(L, -1, function_keys[call->update->phase]) == LUA_TNIL)
        return 0;
    name_traced_call(L, call);
    push_update(L, call->world, call->update);
    rtkl_push_object(L, call->world, call->update->target);
    lua_call(L, 2, 0);
    return 0;
}

static rtk_status handle(void *functions, rtk_world *world, const rtk_section_update *update) {
    return rtkl_protect(world, call_function, &(section_call){functions, world, update});
}

void rtkl_read_custom_section(rtkl_reader *reader, int track, rtk_section_def *out) {
    lua_State *L = reader->L;
    int section = lua_gettop(L);
    lua_newtable(L);
    for (size_t i = 0; i < RTK_COUNT(function_keys); i++) {
        if (!rtkl_enter(reader, section, function_keys[i]) &&
            !rtkl_enter(reader, track, function_keys[i]))
            continue;
        if (!lua_isfunction(L, -1))
            rtkl_reader_expected(reader, -1, "a function");
        lua_pushvalue(L, -1);
        lua_setfield(L, section + 1, function_keys[i]);
        rtkl_leave(reader);
        out->handler = handle;
    }
    if (!out->handler)
        rtkl_reader_error(reader, "it, or its track, needs `update`, `on_enter` or `on_exit`");
    out->context = rtkl_read_payload(reader, -1).asset;
    lua_pop(L, 1);
}
