#include "lua_bindings/save/load.h"

#include "lua_bindings/data/data.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/task/task.h"

void *rtkl_load_allocate(rtkl_load *self, size_t count, size_t item_size) {
    void *items = rtk_arena_allocate(&self->arena, count + !count, item_size);
    rtkl_check_memory(self->L, items != NULL);
    return items;
}

rtk_id rtkl_loaded_id(const rtkl_load *self, const rtkl_node *object) {
    int64_t number = object->object.index.integer;
    if (number < 1 || (uint64_t)number > self->index->objects.count)
        rtkl_refuse_saved_values(self->L);
    return self->index->objects.items[number - 1];
}

/* ---- The roots ---- */

static void make_held(rtkl_load *self) {
    for (uint32_t i = 0; i < self->graph.held.count; i++) {
        const rtkl_saved *row = self->graph.held.items[i].items;
        rtk_saved_asset *saved = rtkl_saved_asset(self->L, self->index, row[0].integer);
        rtkl_push_asset(self->L, saved->hint);
        rtkl_load_over(self, &row[1]);
        rtkl_provide_asset(self->L, self->index, saved);
    }
}

static void make_data(rtkl_load *self) {
    for (uint32_t i = 0; i < self->graph.data.count; i++) {
        const rtkl_saved *row = self->graph.data.items[i].items;
        rtk_id owner = rtkl_loaded_id(self, row[0].node);
        rtkl_push_loaded(self, &row[1]);
        if (!owner || !lua_istable(self->L, -1))
            rtkl_refuse_saved_values(self->L);
        lua_pop(self->L, 1);
        row[1].node->owner = owner;
    }
}

static void push_stack(rtkl_load *self, const rtkl_saved *values, bool has_frames) {
    lua_State *L = self->L;
    /* The commit puts them on a coroutine's stack, and may not fail. */
    if (values->count > LUAI_MAXSTACK - LUA_MINSTACK)
        rtkl_refuse_saved_values(L);
    lua_createtable(L, (int)values->count, 0);
    for (uint32_t i = 0; i < values->count; i++) {
        rtkl_push_loaded(self, &values->items[i]);
        lua_rawseti(L, -2, i + 1);
    }
    if (has_frames) {
        lua_getfield(L, RTKL_HELPER, "number_calls");
        lua_pushvalue(L, -2);
        lua_pushinteger(L, values->count);
        lua_call(L, 2, 0);
    }
}

static size_t count_saved(const rtkl_load *self, const rtk_kind *kind) {
    const rtk_pool *pool = rtk_pool_of(self->scratch, kind);
    return pool ? pool->count : 0;
}

/* Each stack and each result must get its values from here, since its saved list is unchecked. */
static void make_stacks(rtkl_load *self) {
    lua_State *L = self->L;
    size_t count = 0;
    lua_createtable(L, 0, (int)self->graph.stacks.count);
    for (uint32_t i = 0; i < self->graph.stacks.count; i++) {
        const rtkl_saved *row = self->graph.stacks.items[i].items;
        rtk_id id = rtkl_loaded_id(self, row[0].node);
        bool has_frames = rtk_lookup(self->scratch, id, &rtkl_task_stack_kind) != NULL;
        if (!has_frames && !rtk_lookup(self->scratch, id, &rtkl_task_result_kind))
            continue;
        count += lua_rawgeti(L, -1, (lua_Integer)id) == LUA_TNIL;
        lua_pushboolean(L, true);
        lua_rawseti(L, -3, (lua_Integer)id);
        lua_pop(L, 1);
        push_stack(self, &row[1], has_frames);
        lua_rawseti(L, RTKL_STACKS, i + 1);
    }
    lua_pop(L, 1);
    if (count !=
        count_saved(self, &rtkl_task_stack_kind) + count_saved(self, &rtkl_task_result_kind))
        rtkl_refuse_saved_values(L);
}

/* The helper has read the files of the modules that this process lacks. One that it has is written
 * in place. */
static void make_modules(rtkl_load *self) {
    lua_State *L = self->L;
    lua_getfield(L, RTKL_HELPER, "new_modules");
    for (uint32_t i = 0; i < self->graph.modules.count; i++, lua_pop(L, 1)) {
        const rtkl_saved *row = self->graph.modules.items[i].items;
        rtkl_push_saved(L, &row[0]);
        bool is_new = lua_rawget(L, -2) != LUA_TNIL;
        rtkl_push_saved(L, &row[0]);
        rtkl_push_loaded(self, &row[1]);
        if (is_new)
            lua_rawset(L, -4);
        else
            lua_pop(L, 2);
    }
    lua_pop(L, 1);
}

/* ---- The steps ---- */

static void check_locals(const rtkl_load *self) {
    rtkl_tag saved = self->graph.locals.tag;
    if (saved != RTKL_TAG_NIL && (saved == RTKL_TAG_TRUE) != rtkl_has_locals(self->world)) {
        lua_pushfstring(self->L, "the save is of a world with `locals = %s`, and this one has not",
                        saved == RTKL_TAG_TRUE ? "true" : "false");
        lua_error(self->L);
    }
}

static void push_slots(rtkl_load *self) {
    lua_State *L = self->L;
    rtkl_push_saved(L, &self->graph.functions);
    rtkl_push_saved(L, &self->graph.digests);
    rtkl_push_saved(L, &self->graph.modules);
    rtkl_make_helper(L, self->index, "finder", 3);
    lua_createtable(L, (int)self->graph.node_count, 0);
    lua_createtable(L, (int)self->graph.stacks.count, 0);

    lua_createtable(L, RTKL_LAST_LOAD_SLOT, 0);
    for (int slot = RTKL_HELPER; slot <= RTKL_LAST_LOAD_SLOT; slot++) {
        lua_pushvalue(L, slot);
        lua_rawseti(L, -2, slot);
    }
    rtkl_keep_for_now(L, self->world);
}

static rtkl_load *enter(lua_State *L) {
    rtkl_load *self = lua_touserdata(L, 1);
    luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
    self->L = L;
    return self;
}

static int prepare(lua_State *L) {
    rtkl_load *self = enter(L);
    rtkl_read_graph(L, &self->arena, self->section, &self->graph);
    check_locals(self);
    push_slots(self);
    self->has_prototypes = rtkl_can_read_prototypes(L);
    self->functions =
        rtkl_load_allocate(self, self->graph.functions.count + 1, sizeof *self->functions);
    rtkl_pair_values(self);
    rtkl_push_method(L, "is_edited");
    lua_call(L, 1, 1);
    self->is_edited = lua_toboolean(L, -1);

    make_held(self);
    make_stacks(self);
    make_data(self);
    make_modules(self);
    rtkl_make_the_rest(self);
    return 0;
}

rtk_status rtkl_prepare_load(rtk_save_index *index, rtk_world *scratch, rtk_bytes saved) {
    rtk_world *world = index->world;
    rtkl_load *self = rtk_allocate(&world->allocator, 1, sizeof *self);
    if (!self)
        return rtk_out_of_memory(&world->error);
    *self = (rtkl_load){NULL, index, world, scratch, saved, .arena.allocator = world->allocator};
    index->script_context = self;
    return rtkl_protect(world, prepare, self) == RTK_OK ? RTK_OK : RTK_MALFORMED;
}

static int commit(lua_State *L) {
    rtkl_load *self = enter(L);
    for (int slot = RTKL_HELPER; slot <= RTKL_LAST_LOAD_SLOT; slot++) {
        rtkl_push_kept_for_now(L, self->world);
        lua_rawgeti(L, -1, slot);
        lua_remove(L, -2);
    }
    rtkl_commit_values(self);
    return 0;
}

rtk_status rtkl_commit_load(rtk_save_index *index) {
    return rtkl_protect(index->world, commit, index->script_context);
}

void rtkl_free_load(rtk_save_index *index) {
    const rtk_allocator *allocator = &index->world->allocator;
    rtkl_load *self = index->script_context;
    if (!self)
        return;
    rtk_arena_free(&self->arena);
    rtk_map_free(allocator, &self->pairs);
    rtk_array_free(allocator, &self->unfinished);
    rtk_array_free(allocator, &self->steps);
    rtk_free(allocator, self);
    index->script_context = NULL;
}
