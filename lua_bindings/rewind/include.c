/* A script's own state: what its `record` returns is packed, and its `restore` gets a copy. */
#include "lua_bindings/rewind/include.h"

#include "lua_bindings/data/pack.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"

#include <retake/rewind.h>

RTKL_STOCK_KIND(recorder_kind, "recorder")

/* The slots of the table that the inclusion keeps. */
enum { RECORD = 1, RESTORE, BUFFER };

typedef struct exchange {
    const rtk_host_value *kept;
    rtk_world *world;
    rtk_bytes state;
} exchange;

static int call_record(lua_State *L) {
    exchange *self = lua_touserdata(L, 1);
    rtkl_push_asset(L, self->kept);
    lua_rawgeti(L, 2, RECORD);
    lua_call(L, 0, 1);
    lua_rawgeti(L, 2, BUFFER);
    self->state = rtkl_pack(L, self->world, 3, "recorder: include: record()");
    lua_rawseti(L, 2, BUFFER);
    return 0;
}

static int call_restore(lua_State *L) {
    const exchange *self = lua_touserdata(L, 1);
    rtkl_push_asset(L, self->kept);
    lua_rawgeti(L, 2, RESTORE);
    rtkl_unpack(L, self->world, self->state);
    lua_call(L, 1, 0);
    return 0;
}

static rtk_status record(void *context, rtk_world *world, rtk_bytes *out) {
    exchange self = {context, world};
    rtk_status status = rtkl_protect(world, call_record, &self);
    *out = self.state;
    return status;
}

static rtk_status restore(void *context, rtk_world *world, rtk_bytes state) {
    return rtkl_protect(world, call_restore, &(exchange){context, world, state});
}

static void keep_function(rtkl_reader *reader, const char *key, int slot) {
    if (!rtkl_enter(reader, 2, key))
        rtkl_reader_error(reader, "`%s` is missing", key);
    if (!lua_isfunction(reader->L, -1))
        rtkl_reader_expected(reader, -1, "a function");
    lua_pushvalue(reader->L, -1);
    lua_rawseti(reader->L, -3, slot);
    rtkl_leave(reader);
}

int rtkl_include(lua_State *L) {
    rtk_world *world;
    const rtk_object *self = rtkl_check_self(L, 1, recorder_kind(), &world);
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, world, "recorder: include", 2);
    rtkl_read_struct(&reader, 2, NULL, NULL, RTKL_KEYS("record", "restore"));
    lua_newtable(L);
    keep_function(&reader, "record", RECORD);
    keep_function(&reader, "restore", RESTORE);
    const rtk_host_value *kept = rtkl_push_host_value(L, -1);
    rtk_include_def def = {record, restore, (void *)kept, kept};
    rtk_id inclusion = 0;
    rtkl_try(L, world, rtk_recorder_include(world, (rtk_recorder){self->id}, &def, &inclusion));
    rtkl_push_object(L, world, inclusion);
    return 1;
}
