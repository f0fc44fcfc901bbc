/* Finding an object by its name, or by a path such as "enemy7/gun".
 *
 * A thousand enemies may each have a "gun", and a level may have a thousand children. So a search
 * starts from each name of the path in turn, with a limit on its steps that grows until one
 * ends. The first name goes first, since it is usually the rarest. */
#include "world/store.h"

#include <string.h>

enum { FIRST_BUDGET = 4, BUDGET_GROWTH = 4 };

typedef struct search {
    const rtk_world *world;
    const char *path;
    const char *kind;
    size_t steps_left; /* A search that has none left may have missed something. */
    rtk_id oldest;
} search;

/* Where the last name in the first `length` bytes of a path starts. */
static size_t last_name_at(const char *path, size_t length) {
    while (length && path[length - 1] != '/')
        length--;
    return length;
}

/* Whether its owners, nearest last, are those that the first `length` bytes name, as "a/b/". */
static bool has_owners(const search *self, const rtk_object *object, size_t length) {
    while (length && object) {
        size_t start = last_name_at(self->path, length - 1);
        object = rtk_lookup_any(self->world, object->owner);
        if (object && object->name != rtk_name_of_bytes(self->path + start, length - 1 - start))
            return false;
        length = start;
    }
    return object != NULL;
}

/* Follows the path from the name at `start`, which is `length` long. It looks among the children
 * of `owner`, or with no owner among all that have the name. */
static void follow(search *self, const rtk_object *owner, size_t start, size_t length) {
    const rtk_store *store = &self->world->store;
    const char *rest = self->path + start + length;
    rtk_name name = rtk_name_of_bytes(self->path + start, length);
    rtk_chain_role role = owner ? RTK_BY_OWNER : RTK_BY_NAME;
    const rtk_group *group =
        owner ? rtk_record_of(owner)->owned : rtk_map_get(&store->names.groups, name);
    for (; group; group = group->next) {
        if (!*rest && self->kind && !rtk_kind_answers_to(group->pool->kind, self->kind))
            continue;
        for (const rtk_object *object = rtk_living_from(group->chain.first, role);
             object && self->steps_left && --self->steps_left; object = rtk_next(object, role)) {
            if (object->name != name || (!owner && !has_owners(self, object, start)))
                continue;
            if (*rest) {
                follow(self, object, start + length + 1, strcspn(rest + 1, "/"));
                continue;
            }
            if (!self->oldest || object->id < self->oldest)
                self->oldest = object->id;
            break;
        }
    }
}

rtk_id rtk_find(const rtk_world *world, const char *path, const char *kind) {
    if (!path)
        return 0;
    /* A name may itself hold a slash. */
    search self = {world, path, kind, SIZE_MAX};
    size_t length = strlen(path);
    follow(&self, NULL, 0, length);
    if (self.oldest || !strchr(path, '/'))
        return self.oldest;
    for (size_t budget = FIRST_BUDGET;; budget *= BUDGET_GROWTH) {
        for (size_t start = 0, size; start <= length; start += size + 1) {
            size = strcspn(path + start, "/");
            self.steps_left = budget;
            follow(&self, NULL, start, size);
            if (self.steps_left)
                return self.oldest;
        }
    }
}
