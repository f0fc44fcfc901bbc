/* The walk that brings mirrors up to date, from each holder through all that it reaches, and then
 * withdraws the mirrors that nothing reaches. It follows the mirrors' own entries, so it asks Lua
 * only about what has changed. */
#include "base/prefetch.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/data/mirror.h"
#include "lua_bindings/userdata.h"
#include "world/events.h"
#include "world/shared.h"

typedef struct walk {
    lua_State *L;
    rtkl_data *data;
    rtk_world *world;
    const rtk_interest *interest;
    bool is_for_restore;

    bool among_the_rest; /* It has come to the holders that are of no interest. */
    bool reads;          /* Otherwise it only marks what the mirrors reach. */
    bool has_skipped;
    size_t next;           /* The first of `reached` that has not been opened. */
    size_t reached_before; /* This many of `reached` are left over from the last walk. */
    size_t values;         /* Under the present `data`. */
    rtk_error refusal;     /* The first. The walk goes on, so that all the rest is recorded. */
} walk;

/* The holder from which this walk came to the mirror, or NULL if it came from some `data`. */
static const rtk_object *holder_of(const walk *self, const rtkl_mirror *mirror) {
    rtk_id referrer;
    do
        referrer = rtkl_cache_of(mirror)->referrer;
    while ((mirror = referrer ? rtkl_find_mirror(self->world, referrer) : NULL));
    return referrer ? rtk_lookup_any(self->world, referrer) : NULL;
}

/* ---- What cannot be recorded ---- */

static void refuse(walk *self, const rtkl_mirror *mirror, rtk_status status, const char *format,
                   ...) RTK_PRINTF(4);

static void refuse(walk *self, const rtkl_mirror *mirror, rtk_status status, const char *format,
                   ...) {
    if (self->refusal.status != RTK_OK || !self->reads)
        return;
    va_list arguments;
    va_start(arguments, format);
    rtk_error_set_list(&self->refusal, status, format, arguments);
    va_end(arguments);
    char path[300];
    const void *owner = rtkl_data_path(self->world, mirror, NULL, path, sizeof path);
    rtk_error_prepend(&self->refusal, "%s: %s: ", rtk_label_of(owner).text, path);
}

static void refuse_in_task(walk *self, const rtkl_mirror *mirror, const rtk_object *holder,
                           const char *what) {
    const rtkl_task_hooks *tasks = self->data->tasks;
    if (self->refusal.status != RTK_OK)
        return;
    refuse(self, mirror, RTK_INVALID, "cannot be recorded: it is %s", what);
    if (tasks && tasks->push_place(self->L, self->world, holder)) {
        rtk_error_prepend(&self->refusal, "the task that waits at %s: ", lua_tostring(self->L, -1));
        lua_pop(self->L, 1);
    }
}

/* `data` refuses all that is opaque. Locals hold files and the like for good reasons, so only what
 * would make a replay differ is reported: as an error in a task, and otherwise as a warning. */
static void report_opaque(walk *self, const rtkl_mirror *mirror) {
    lua_State *L = self->L;
    rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    if (!self->reads || self->is_for_restore || cache->was_reported)
        return;
    rtkl_push_mirror_value(L, self->data, mirror->object.id);
    const char *what = rtkl_cannot_rewind(L, -1);
    const rtk_object *holder = what ? holder_of(self, mirror) : NULL;
    if (cache->depth) {
        if (rtkl_to_handle(L, -1))
            what = "an object of another world";
        refuse(self, mirror, RTK_INVALID,
               "cannot be recorded: it is %s%s. Data holds booleans, numbers, strings, vectors, "
               "objects, assets, functions and tables",
               what ? "" : "a ", what ? what : rtkl_type_name(L, -1));
    } else if (holder && rtk_kind_of(holder) != &rtkl_locals_kind) {
        refuse_in_task(self, mirror, holder, what);
    } else if (what) {
        char path[300];
        const void *owner = rtkl_data_path(self->world, mirror, NULL, path, sizeof path);
        rtk_warn(self->world, "%s: %s is %s, which does not rewind", rtk_label_of(owner).text, path,
                 what);
        cache->was_reported = true;
    }
    lua_pop(L, 1);
}

static void check_limits(walk *self, const rtkl_mirror *mirror) {
    const rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    self->values += cache->entry_count;
    if (cache->depth > RTKL_DEEPEST_DATA)
        refuse(self, mirror, RTK_LIMIT, "tables are nested past the limit of %d",
               RTKL_DEEPEST_DATA);
    if (self->values > RTKL_MOST_DATA_VALUES)
        refuse(self, mirror, RTK_LIMIT, "past the limit of %d values", RTKL_MOST_DATA_VALUES);
}

/* ---- Walking ---- */

/* A walk usually goes as the last one did. That one's mirrors may be gone, so they are only
 * hints. */
static void fetch_likely(const walk *self) {
    enum { AHEAD = 12 };
    size_t place = self->data->reached.count + AHEAD;
    if (place < self->reached_before)
        rtk_prefetch(&rtk_record_of(self->data->reached.items[place])->pool,
                     (size_t)3 * RTK_CACHE_LINE);
}

static void reach(walk *self, const rtkl_mirror *mirror, rtk_id referrer, uint32_t depth) {
    rtkl_data *data = self->data;
    rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    if (cache->walk == data->walk)
        return;
    fetch_likely(self);
    cache->walk = data->walk;
    cache->referrer = referrer;
    cache->rank = (uint32_t)data->reached.count;
    cache->depth = depth;
    cache->is_spared = self->among_the_rest || cache->lent_in == data->rewind;
    RTKL_APPEND(self->L, data, &data->reached, mirror);
}

/* A mirror dies with its owner, though others may still hold the table. */
static const rtkl_mirror *bring_back(const walk *self, rtk_id id) {
    rtkl_push_mirror_value(self->L, self->data, id);
    const rtkl_mirror *mirror =
        lua_isnil(self->L, -1) ? NULL : rtkl_mirror_of(self->L, self->data, -1);
    lua_pop(self->L, 1);
    return mirror;
}

/* An object's own `data` goes with that object, whoever else refers to it. */
static void follow(walk *self, rtk_id id, rtk_id referrer, uint32_t depth) {
    const rtkl_mirror *mirror = rtkl_find_mirror(self->world, id);
    if (!mirror && self->reads)
        mirror = bring_back(self, id);
    if (mirror && mirror->object.owner)
        rtkl_cache_of(mirror)->mentioned = self->data->walk;
    else if (mirror)
        reach(self, mirror, referrer, depth);
}

static void follow_entries(walk *self, const rtkl_mirror *mirror) {
    uint32_t depth = rtkl_cache_of(mirror)->depth;
    uint32_t deeper = depth && mirror->form == RTKL_FORM_TABLE ? depth + 1 : 0;
    rtkl_entry_cursor cursor = rtkl_entries_of(self->world, mirror);
    for (const rtkl_data_entry *entry; (entry = rtkl_next_entry(&cursor));) {
        if (entry->key.type == RTKL_DATA_MIRROR)
            follow(self, entry->key.content, mirror->object.id, deeper);
        if (entry->value.type == RTKL_DATA_MIRROR)
            follow(self, entry->value.content[0], mirror->object.id,
                   entry->key.type == RTKL_DATA_METATABLE ? 0 : deeper);
    }
}

static void open_mirror(walk *self, const rtkl_mirror *mirror, bool may_postpone) {
    const rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    if (mirror->form == RTKL_FORM_FUNCTION && !self->data->locals) {
        if (!cache->has_met_walk)
            rtkl_settle_upvalues(self->L, self->data, mirror, holder_of(self, mirror) != NULL);
        if (self->is_for_restore && !cache->was_reported)
            rtkl_review_upvalues(self->L, self->data, mirror);
    }
    if (self->reads && !(may_postpone && cache->has_mirrored_keys && cache->fingerprint))
        rtkl_read_value_into(self->L, self->data, mirror);
    if (mirror->form == RTKL_FORM_OPAQUE)
        report_opaque(self, mirror);
    else if (cache->depth && mirror->form == RTKL_FORM_TABLE && may_postpone)
        check_limits(self, mirror);
    if (may_postpone && cache->has_mirrored_keys)
        RTKL_APPEND(self->L, self->data, &self->data->postponed, mirror);
    else if (!cache->is_leaf)
        follow_entries(self, mirror);
}

/* The walk mostly waits for memory. Each of these steps needs what the one before has fetched. */
static void fetch_ahead(const walk *self) {
    enum { MIRROR_AHEAD = 18, TABLE_AHEAD = 12, SLOTS_AHEAD = 6 };
    const rtkl_data *data = self->data;
    if (self->next + MIRROR_AHEAD >= data->reached.count || !data->can_fingerprint)
        return;
    const rtkl_mirror *const *coming = data->reached.items + self->next;
    rtk_prefetch(&coming[MIRROR_AHEAD]->form, (size_t)2 * RTK_CACHE_LINE);
    rtk_prefetch(rtkl_cache_of(coming[TABLE_AHEAD])->address, RTK_CACHE_LINE);
    if (coming[SLOTS_AHEAD]->form == RTKL_FORM_TABLE)
        rtkl_prefetch_slots(rtkl_cache_of(coming[SLOTS_AHEAD])->address);
}

static void open_reached(walk *self) {
    while (self->next < self->data->reached.count) {
        fetch_ahead(self);
        open_mirror(self, self->data->reached.items[self->next++], true);
    }
}

static void visit_holder(void *context, const rtk_object *holder) {
    walk *self = context;
    bool is_data = rtk_kind_of(holder) == &rtkl_mirror_kind;
    if (rtk_is_of_interest(self->interest, holder) == self->among_the_rest) {
        self->has_skipped |= !self->among_the_rest;
        if (is_data && !self->among_the_rest && !self->is_for_restore)
            rtk_write(holder, &((const rtkl_mirror *)holder)->unread, &(bool){true}, sizeof(bool));
        return;
    }
    self->values = 0;
    if (is_data) {
        reach(self, (const rtkl_mirror *)holder, 0, 1);
    } else {
        rtk_reference_cursor cursor = {holder};
        for (const rtk_id *id; (id = rtk_next_shared_reference(&cursor));)
            follow(self, *id, holder->id, 0);
    }
    open_reached(self);
}

/* Keys that are tables are sorted by where else they are held, so their tables wait until last. */
static void walk_holders(walk *self) {
    rtkl_data *data = self->data;
    data->postponed.count = 0;
    rtkl_each_holder(data, visit_holder, self);
    for (size_t i = 0; i < data->postponed.count; i++) {
        self->values = 0;
        open_mirror(self, data->postponed.items[i], false);
        open_reached(self);
    }
}

void rtkl_each_holder(const rtkl_data *data, rtkl_holder_visitor *visit, void *context) {
    const rtk_world *world = data->world;
    for (size_t i = 0; i < data->owners.count; i++) {
        RTK_EACH_OWNED (rtk_object, mirror, world, data->owners.items[i], &rtkl_mirror_kind)
            visit(context, mirror);
    }
    for (size_t i = 0; i < data->callback_owners.count; i++) {
        RTK_EACH_OWNED (rtk_object, list, world, data->callback_owners.items[i], &rtkl_locals_kind)
            visit(context, list);
    }
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        if (kind->flags & RTK_KIND_SHARED || !(kind->flags & RTK_KIND_SHARES) ||
            kind == &rtkl_locals_kind)
            continue;
        RTK_EACH (rtk_object, holder, world, kind)
            visit(context, holder);
    }
}

/* ---- Before and after the walk ---- */

/* Makes the mirror of the object's present `data` the only one that it owns. */
static void match_owner(const walk *self, rtk_id owner, int tables) {
    lua_State *L = self->L;
    rtkl_data *data = self->data;
    const void *table = rtk_map_get(&data->table_by_owner, owner);
    const rtkl_mirror *mirror;
    while ((mirror = rtk_first_owned(self->world, owner, &rtkl_mirror_kind))) {
        if (rtkl_cache_of(mirror)->address == table && !rtk_next(mirror, RTK_BY_OWNER))
            return;
        rtkl_try(L, self->world, rtk_set_owner(mirror, 0));
    }
    lua_rawgeti(L, tables, (lua_Integer)owner);
    if (!rtkl_is_bare_table(L, -1) || rtkl_find_mirror(self->world, rtkl_mirror_id(L, data, -1)))
        rtkl_try(L, self->world, rtk_set_owner(rtkl_mirror_of(L, data, -1), owner));
    lua_pop(L, 1);
}

static bool is_needed(const rtkl_data *data, const rtkl_mirror *mirror) {
    const rtkl_mirror_cache *cache = rtkl_cache_of(mirror);
    if (!mirror->object.owner)
        return cache->walk == data->walk;
    return cache->mentioned == data->walk || mirror->unread || mirror->digest ||
           rtk_item_count(mirror, RTKL_DATA_ENTRIES) || rtk_item_count(mirror, RTKL_DATA_SLICES);
}

static void sweep(rtkl_data *data) {
    RTK_EACH (rtkl_mirror, mirror, data->world, &rtkl_mirror_kind) {
        if (!is_needed(data, mirror))
            rtk_withdraw(mirror);
    }
    rtkl_sweep_slices(data);
    data->made_since_sweep = 0;
}

/* Between ticks a stray mirror only takes up room, so a sweep waits until it is worth its cost. */
static bool is_sweep_due(const walk *self) {
    const rtk_pool *pool = rtk_pool_of(self->world, &rtkl_mirror_kind);
    if (!pool || !self->interest || self->is_for_restore)
        return pool != NULL;
    return self->data->made_since_sweep > pool->count / 2;
}

static int gather(lua_State *L) {
    walk *self = lua_touserdata(L, 1);
    rtkl_data *data = self->data;
    self->L = L;
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    data->walk++;
    self->reached_before = data->reached.count;
    data->reached.count = 0;
    if (data->tasks)
        data->tasks->store(L, self->world);
    rtkl_find_callbacks(L, data);
    rtkl_list_owners(L, data);
    rtkl_push_world(L, self->world, RTKL_WORLD_DATA);
    for (size_t i = 0; i < data->owners.count; i++)
        match_owner(self, data->owners.items[i], lua_gettop(L));

    self->reads = true;
    walk_holders(self);
    if (is_sweep_due(self)) {
        self->among_the_rest = true;
        self->reads = self->is_for_restore;
        if (self->has_skipped)
            walk_holders(self);
        sweep(data);
    }
    data->revision = self->world->store.revision;
    return 0;
}

rtk_status rtkl_gather_data(rtk_observer *observer) {
    rtkl_data *data = (rtkl_data *)observer;
    const rtk_interest *interest = data->world->store.interest;
    walk self = {.data = data, .world = data->world, .interest = interest};
    self.is_for_restore = interest && interest->is_restore;
    RTK_TRY(rtkl_protect(data->world, gather, &self));
    if (self.refusal.status != RTK_OK)
        data->world->error = self.refusal;
    return self.refusal.status;
}
