/* Objects and their pools: all of a world's state.
 *
 * State is handed out const. rtk_edit gives the right to write and notes the change, which is how
 * history and caches skip what stands still; so edit again after any call that may read it. A
 * pointer to an object stays readable until the world is next swept, even if a callback destroys
 * the object: ask rtk_is_alive after calling out. Only the world's own thread may call rtk_edit. */
#ifndef RTK_WORLD_STORE_H
#define RTK_WORLD_STORE_H

#include "world/state_fields.h"
#include "world/world.h"

/* ---- Finding ---- */

static inline const rtk_kind *rtk_kind_of(const void *object) {
    return rtk_record_of(object)->pool->kind;
}

static inline bool rtk_is_alive(const void *object) {
    return rtk_record_of(object)->alive;
}

/* A living object of any kind, or NULL. */
static inline const rtk_object *rtk_lookup_any(const rtk_world *world, rtk_id id) {
    return rtk_id_table_get(&world->store.objects, id);
}

static inline const void *rtk_lookup(const rtk_world *world, rtk_id id, const rtk_kind *kind) {
    const rtk_object *object = rtk_lookup_any(world, id);
    return object && rtk_kind_of(object) == kind ? object : NULL;
}

/* Sets the world's error to say why the id names no living object of the kind. */
void rtk_explain_absence(rtk_world *world, rtk_id id, const rtk_kind *kind);

/* As rtk_lookup, but NULL comes with the world's error set. A NULL kind takes any. */
static inline const void *rtk_require(rtk_world *world, rtk_id id, const rtk_kind *kind) {
    const void *object = kind ? rtk_lookup(world, id, kind) : rtk_lookup_any(world, id);
    if (!object)
        rtk_explain_absence(world, id, kind);
    return object;
}

/* The kind that an id has or had; NULL for one that this world never gave out. */
const rtk_kind *rtk_kind_of_id(const rtk_world *world, rtk_id id);
/* By its name or its family's. */
bool rtk_kind_answers_to(const rtk_kind *kind, const char *name);

/* NULL until the first object of the kind is created. */
static inline rtk_pool *rtk_pool_of(const rtk_world *world, const rtk_kind *kind) {
    return rtk_map_get(&world->store.pools_by_kind, (uintptr_t)kind);
}

/* For messages: `rtk_label_of(object).text` is "entity 'hero'". */
typedef struct rtk_label {
    char text[160];
} rtk_label;

rtk_label rtk_label_of(const void *object);

/* ---- Walking, oldest first. The body may create and destroy anything. ---- */

const void *rtk_first(const rtk_world *world, const rtk_kind *kind);
const void *rtk_first_owned(const rtk_world *world, rtk_id owner, const rtk_kind *kind);

static inline const void *rtk_next(const void *object, rtk_chain_role role) {
    return rtk_living_from(rtk_record_of(object)->links[role].next, role);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` and `name` make a declaration */
#define RTK_EACH(type, name, world, kind)                                                          \
    for (const type *name = rtk_first((world), (kind)); name; name = rtk_next(name, RTK_BY_POOL))

/* What a stage walks: it leaves out the objects that are being rewound. */
#define RTK_EACH_RUNNING(type, name, world, kind)                                                  \
    RTK_EACH (type, name, world, kind)                                                             \
        if (rtk_runs((world), name))

/* The body must not give the object another owner. */
#define RTK_EACH_OWNED(type, name, world, owner, kind)                                             \
    for (const type *name = rtk_first_owned((world), (owner), (kind)); name;                       \
         name = rtk_next(name, RTK_BY_OWNER))

/* The pool's objects that were created, edited or restored after the store had that revision. The
 * order is not repeatable, so it must not reach state. The body may edit only the one it is at. */
#define RTK_EACH_CHANGED(type, name, pool, revision)                                               \
    for (const type *name = rtk_changed_from((pool) ? (pool)->changes.last : NULL, (revision)),    \
                    *name##_older;                                                                 \
         name && (name##_older = rtk_changed_from(                                                 \
                      rtk_record_of(name)->links[RTK_BY_CHANGE].previous, (revision)),             \
                 true);                                                                            \
         name = name##_older)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const void *rtk_changed_from(const rtk_record *record, uint64_t revision) {
    while (record && record->revision > revision && !record->alive)
        record = record->links[RTK_BY_CHANGE].previous;
    return record && record->revision > revision ? rtk_object_of(record) : NULL;
}

/* Steps through all that `top` owns, however indirectly, owners first. Start with `top` as
 * `current`. NULL at the end. */
const rtk_object *rtk_next_descendant(const void *top, const void *current);

/* ---- Changing ---- */

/* Checks the definition, which is NULL for a kind with none, and makes an object from it. The rest
 * of its state is zero. NULL, with the world's error set, on failure. */
void *rtk_create(rtk_world *world, const rtk_kind *kind, const void *def, rtk_id owner);
/* Makes an object with the same state, but with no name and with empty lists. */
void *rtk_create_like(const void *object, rtk_id owner);
/* Destroys it and all that it owns. Cannot fail. */
void rtk_remove(const void *object);

static inline void *rtk_edit(const void *object) {
    rtk_record *record = rtk_record_of(object);
    rtk_pool *pool = record->pool;
    record->revision = ++pool->world->store.revision;
    if (pool->changes.last != record)
        rtk_make_latest_change(record);
    return (void *)object;
}

/* Writes a part of its state or of its lists, and is an edit only if that changes it. */
void rtk_write(const void *object, const void *part, const void *value, size_t size);

/* Rises whenever the object or its lists change, rewinds included: what a cache compares. */
static inline uint64_t rtk_revision(const void *object) {
    return rtk_record_of(object)->revision;
}

/* Refusing a cycle is the caller's job. */
rtk_status rtk_set_owner(const void *object, rtk_id owner);
rtk_status rtk_refile(const void *object, rtk_id owner, rtk_name name);
rtk_status rtk_set_name(const void *object, const char *name);

static inline void *rtk_derived(const void *object) {
    return rtk_lists_of(object) + rtk_record_of(object)->pool->list_count;
}

/* Frees the dead, after which pointers to them are bad. Only where no caller holds any. */
void rtk_sweep(rtk_world *world);
void rtk_store_free(rtk_world *world);

/* ---- Lists. Items move when their list grows. ---- */

static inline uint32_t rtk_item_count(const void *object, unsigned list) {
    return rtk_lists_of(object)[list].count;
}

static inline const void *rtk_items(const void *object, unsigned list) {
    return rtk_lists_of(object)[list].items;
}

static inline void *rtk_edit_items(const void *object, unsigned list) {
    return rtk_lists_of(rtk_edit(object))[list].items;
}

/* Makes room without changing the list, so that growing to `count` cannot fail. */
rtk_status rtk_reserve_items(const void *object, unsigned list, size_t count);
/* New items are zero. Shrinking cannot fail, and keeps the room. */
rtk_status rtk_resize_items(const void *object, unsigned list, size_t count);
/* `item` must not point into the list. */
rtk_status rtk_insert_item(const void *object, unsigned list, size_t index, const void *item);
rtk_status rtk_append_item(const void *object, unsigned list, const void *item);
void rtk_remove_item(const void *object, unsigned list, size_t index);

/* ---- As plain bytes, for history. Part 0 is the state; the lists follow. ---- */

static inline unsigned rtk_part_count(const void *object) {
    return 1 + rtk_record_of(object)->pool->list_count;
}

static inline rtk_part rtk_part_of(const void *object, unsigned part) {
    const rtk_kind *kind = rtk_kind_of(object);
    if (part == 0)
        return (rtk_part){object, kind->size};
    const rtk_list *list = &rtk_lists_of(object)[part - 1];
    return (rtk_part){list->items, list->count * kind->lists[part - 1].item_size};
}

/* Makes the object whose id starts part 0 exactly this, bringing it back if it is absent. Objects
 * may be restored in any order. Neither call runs any feature's code but `forget`. */
rtk_status rtk_restore_object(rtk_world *world, const rtk_part *parts);
/* Takes away this one object, and not what it owns. */
void rtk_withdraw(const void *object);

/* ---- For loading a save ---- */

/* Makes the kind's pool if need be. NULL, with the world's error set, on failure. */
rtk_pool *rtk_require_pool(rtk_world *world, const rtk_kind *kind);
/* Replaces the world's objects by those of a world with the same pools and keys, whose lists it
 * takes. What `stays` accepts is left, and written over if the other has it too. Only the kinds
 * that `comes` accepts are taken, and they start with no derived data. A failure changes
 * nothing. */
rtk_status rtk_take_objects(rtk_world *world, rtk_world *from, bool (*stays)(const void *object),
                            bool (*comes)(const rtk_kind *kind));

#endif
