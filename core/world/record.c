#include "world/record.h"

#include "world/id_set.h"
#include "world/world.h"

/* A chain is indexed once an insertion has had to walk further than this. */
enum { LONGEST_WALK = 32 };

static void link_after(rtk_chain *chain, rtk_record *before, rtk_record *record,
                       rtk_chain_role role) {
    rtk_record **forward = before ? &before->links[role].next : &chain->first;
    rtk_record *after = *forward;
    record->links[role].previous = before;
    record->links[role].next = after;
    *forward = record;
    *(after ? &after->links[role].previous : &chain->last) = record;
}

void rtk_chain_append(rtk_chain *chain, rtk_record *record, rtk_chain_role role) {
    link_after(chain, chain->last, record, role);
}

static bool is_older(const rtk_record *a, const rtk_record *b) {
    return rtk_object_of(a)->id < rtk_object_of(b)->id;
}

static uint64_t number_of(const rtk_record *record) {
    return rtk_object_of(record)->id >> RTK_POOL_BITS;
}

static const rtk_allocator *allocator_of(const rtk_record *record) {
    return &record->pool->world->allocator;
}

static void drop_index(rtk_chain *chain, const rtk_record *member) {
    rtk_map_free(allocator_of(member), chain->ids);
    rtk_free(allocator_of(member), chain->ids);
    chain->ids = NULL;
}

/* The index only saves time, so a chain goes without it when memory is short. */
static void add_to_index(rtk_chain *chain, const rtk_record *record) {
    if (chain->ids && !rtk_id_set_add(allocator_of(record), chain->ids, number_of(record)))
        drop_index(chain, record);
}

static void build_index(rtk_chain *chain, rtk_chain_role role) {
    chain->ids = rtk_allocate(allocator_of(chain->first), 1, sizeof *chain->ids);
    for (const rtk_record *each = chain->first; each; each = each->links[role].next)
        add_to_index(chain, each);
}

/* Finds the member that the record will follow, by walking from any other. */
static rtk_record *walk_from(rtk_record *at, const rtk_record *record, rtk_chain_role role,
                             size_t *steps) {
    for (; is_older(record, at); ++*steps)
        at = at->links[role].previous;
    for (; at->links[role].next && is_older(at->links[role].next, record); ++*steps)
        at = at->links[role].next;
    return at;
}

/* The same by the index. The dead cannot be looked up, so it walks only to pass them. */
static rtk_record *look_up(const rtk_chain *chain, const rtk_record *record, rtk_chain_role role) {
    const rtk_pool *pool = record->pool;
    uint64_t nearest = rtk_id_set_below(chain->ids, number_of(record));
    size_t steps = 0;
    for (uint64_t at = nearest; at; at = rtk_id_set_below(chain->ids, at)) {
        const void *object =
            rtk_id_table_get(&pool->world->store.objects, at << RTK_POOL_BITS | pool->number);
        if (object)
            return at == nearest ? rtk_record_of(object)
                                 : walk_from(rtk_record_of(object), record, role, &steps);
    }
    return walk_from(chain->first, record, role, &steps);
}

void rtk_chain_insert(rtk_chain *chain, rtk_record *record, rtk_chain_role role) {
    rtk_record *before = chain->last;
    size_t walked = 0;
    if (before && is_older(record, chain->first))
        before = NULL;
    else if (before && is_older(record, before))
        before = chain->ids ? look_up(chain, record, role)
                            : walk_from(chain->hint ? chain->hint : before, record, role, &walked);
    link_after(chain, before, record, role);
    chain->hint = record;
    if (walked > LONGEST_WALK)
        build_index(chain, role);
    else
        add_to_index(chain, record);
}

void rtk_chain_remove(rtk_chain *chain, rtk_record *record, rtk_chain_role role) {
    rtk_record *before = record->links[role].previous;
    rtk_record *after = record->links[role].next;
    *(before ? &before->links[role].next : &chain->first) = after;
    *(after ? &after->links[role].previous : &chain->last) = before;
    if (chain->hint == record)
        chain->hint = before;
    if (chain->ids)
        rtk_id_set_remove(chain->ids, number_of(record));
    if (chain->ids && !chain->first)
        drop_index(chain, record);
}

/* That chain has no hint and no index to keep up. */
void rtk_make_latest_change(rtk_record *record) {
    rtk_chain *chain = &record->pool->changes;
    rtk_record *before = record->links[RTK_BY_CHANGE].previous;
    rtk_record *after = record->links[RTK_BY_CHANGE].next;
    *(before ? &before->links[RTK_BY_CHANGE].next : &chain->first) = after;
    after->links[RTK_BY_CHANGE].previous = before;
    record->links[RTK_BY_CHANGE].previous = chain->last;
    record->links[RTK_BY_CHANGE].next = NULL;
    chain->last->links[RTK_BY_CHANGE].next = record;
    chain->last = record;
}

static void keep_spare(rtk_index *index, rtk_group *group) {
    group->next = index->spare;
    index->spare = group;
    index->spare_count++;
}

bool rtk_index_reserve(const rtk_allocator *allocator, rtk_index *index, size_t more) {
    if (index->spare_count < more) {
        size_t count = more - index->spare_count;
        index->arena.allocator = *allocator;
        rtk_group *groups = rtk_arena_new(&index->arena, rtk_group, count);
        if (!groups)
            return false;
        while (count--)
            keep_spare(index, &groups[count]);
    }
    return rtk_map_reserve(allocator, &index->groups, index->groups.count + more);
}

/* The link that leads to the pool's group, or to where that would go. */
static rtk_group **link_to(rtk_group **link, const rtk_pool *pool) {
    while (*link && (*link)->pool->number < pool->number)
        link = &(*link)->next;
    return link;
}

const rtk_group *rtk_index_add(rtk_index *index, uint64_t key, rtk_record *record,
                               rtk_chain_role role) {
    if (!key)
        return NULL;
    rtk_map_entry *entry = rtk_map_insert(NULL, &index->groups, key);
    rtk_group *groups = entry->pointer;
    rtk_group **link = link_to(&groups, record->pool);
    if (!*link || (*link)->pool != record->pool) {
        rtk_group *group = index->spare;
        index->spare = group->next;
        index->spare_count--;
        *group = (rtk_group){.pool = record->pool, .next = *link};
        *link = group;
    }
    rtk_chain_insert(&(*link)->chain, record, role);
    return entry->pointer = groups;
}

const rtk_group *rtk_index_remove(rtk_index *index, uint64_t key, rtk_record *record,
                                  rtk_chain_role role) {
    rtk_map_entry *entry = key ? rtk_map_find(&index->groups, key) : NULL;
    if (!entry)
        return NULL;
    rtk_group *groups = entry->pointer;
    rtk_group **link = link_to(&groups, record->pool);
    rtk_group *group = *link;
    if (!group)
        return groups;
    rtk_chain_remove(&group->chain, record, role);
    if (group->chain.first)
        return groups;
    *link = group->next;
    keep_spare(index, group);
    entry->pointer = groups;
    if (!groups)
        rtk_map_remove(&index->groups, key);
    return groups;
}

void rtk_index_free(const rtk_allocator *allocator, rtk_index *index) {
    rtk_arena_free(&index->arena);
    rtk_map_free(allocator, &index->groups);
}
