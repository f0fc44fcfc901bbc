#include "lua_bindings/base/collector.h"

#include "lua_bindings/userdata.h"

/* A full collection reads Lua's whole heap, so it waits until half as many bytes have been made
 * outside that heap, and at least this many. */
enum { FEWEST_BYTES_TO_COLLECT = 2 << 20, SMALLEST_NOTED = 4096, WORLDS_FOR_EACH_SKIP = 8 };

typedef struct unseen_memory {
    size_t since_collection;
    size_t in_worlds;   /* They took this much when they were last weighed. */
    int live_kilobytes; /* Lua's heap is known to have been this small. */
    size_t skips;       /* This many more worlds may be made before all are weighed again. */
} unseen_memory;

static const char unseen_key;

static unseen_memory *unseen_of(lua_State *L) {
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &unseen_key) == LUA_TNIL) {
        lua_pop(L, 1);
        *(unseen_memory *)lua_newuserdatauv(L, sizeof(unseen_memory), 0) = (unseen_memory){0};
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &unseen_key);
    }
    unseen_memory *unseen = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return unseen;
}

size_t rtkl_weight_of(const rtk_asset *asset) {
    size_t bytes = asset->arena.bytes;
    for (size_t i = 0; i < asset->uses.count; i++) {
        rtk_asset *used = (rtk_asset *)asset->uses.items[i];
        if (atomic_load_explicit(&used->references, memory_order_relaxed) == 1)
            bytes += rtkl_weight_of(used);
    }
    return bytes;
}

/* A script that has stopped the collector has its reasons. */
static bool collects_after(lua_State *L, unseen_memory *unseen, size_t bytes) {
    unseen->since_collection += bytes;
    if (unseen->since_collection < FEWEST_BYTES_TO_COLLECT || lua_gc(L, LUA_GCISRUNNING) != 1 ||
        unseen->since_collection / 1024 < (size_t)lua_gc(L, LUA_GCCOUNT) / 2)
        return false;
    unseen->since_collection = 0;
    lua_gc(L, LUA_GCCOLLECT);
    return true;
}

/* A dropped callback outlives one collection, since its wrapper has a finalizer. Lua takes it for
 * live data and waits longer each time, so a game that makes many would grow without end. */
static void limit_garbage(lua_State *L, unseen_memory *unseen) {
    enum { MOST_GROWTH = 3 };
    int kilobytes = lua_gc(L, LUA_GCCOUNT);
    if (lua_gc(L, LUA_GCISRUNNING) != 1)
        return;
    if (kilobytes < unseen->live_kilobytes)
        unseen->live_kilobytes = kilobytes;
    if (kilobytes < FEWEST_BYTES_TO_COLLECT / 1024 ||
        kilobytes / MOST_GROWTH < unseen->live_kilobytes)
        return;
    lua_gc(L, LUA_GCCOLLECT);
    lua_gc(L, LUA_GCCOLLECT);
    unseen->live_kilobytes = lua_gc(L, LUA_GCCOUNT);
}

/* Lua counts a small asset closely enough by its userdata. */
void rtkl_note_allocation(lua_State *L, size_t bytes) {
    if (bytes >= SMALLEST_NOTED)
        collects_after(L, unseen_of(L), bytes);
    else
        limit_garbage(L, unseen_of(L));
}

static size_t weight_of_world(rtk_world *world) {
    size_t bytes = sizeof *world;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_pool *pool = world->store.pools.items[i];
        bytes += pool->arena.bytes;
        if (!rtk_kind_answers_to(pool->kind, "recorder"))
            continue;
        RTK_EACH (rtk_object, recorder, world, pool->kind) {
            rtk_value history;
            if (rtk_get(world, recorder->id, "bytes", &history) == RTK_OK)
                bytes += (size_t)history.integer;
        }
    }
    return bytes;
}

static void weigh_all(lua_State *L, int worlds, unseen_memory *unseen) {
    size_t count = 0;
    unseen->in_worlds = 0;
    for (lua_pushnil(L); lua_next(L, worlds); lua_pop(L, 1), count++) {
        const rtkl_world *home = lua_touserdata(L, -1);
        unseen->in_worlds += home->world ? weight_of_world(home->world) : 0;
    }
    unseen->skips = count / WORLDS_FOR_EACH_SKIP;
}

void rtkl_weigh_worlds(lua_State *L, int worlds) {
    worlds = lua_absindex(L, worlds);
    unseen_memory *unseen = unseen_of(L);
    if (unseen->skips) {
        unseen->skips--;
        return;
    }
    size_t before = unseen->in_worlds;
    weigh_all(L, worlds, unseen);
    if (unseen->in_worlds > before && collects_after(L, unseen, unseen->in_worlds - before))
        weigh_all(L, worlds, unseen);
}
