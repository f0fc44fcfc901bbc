/* Filling a cast: a host's bindings, looking targets up, and checking them against their tracks. */
#include "sequence/cast.h"
#include "sequence/player.h"
#include "world/events.h"

#include <stdlib.h>
#include <string.h>

/* ---- Finding targets ---- */

typedef struct casting {
    const rtk_pass *pass;
    const rtk_cast_choice *choices;
    size_t choice_count;
    RTK_ARRAY(rtk_role) roles;
} casting;

static size_t first_choice(const casting *self, rtk_name target) {
    size_t low = 0, high = self->choice_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (self->choices[middle].target < target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_choice_for(const casting *self, size_t at, rtk_name target) {
    return at < self->choice_count && self->choices[at].target == target;
}

static rtk_status add_role(casting *self, uint32_t target, rtk_id object) {
    rtk_world *world = self->pass->world;
    return rtk_array_push(&world->allocator, &self->roles, (rtk_role){target, false, object})
               ? RTK_OK
               : rtk_out_of_memory(&world->error);
}

static const char *nearest_name(const rtk_world *world, const char *wrong, const char *kind,
                                const char *const *taken) {
    rtk_suggestion suggestion = {.wrong = wrong};
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *each = world->store.pools.items[i]->kind;
        if (each == &rtk_sequencer_kind || (kind && !rtk_kind_answers_to(each, kind)))
            continue;
        RTK_EACH (rtk_object, object, world, each) {
            if (object->name && rtk_index_of(taken, rtk_text(world, object->name)) < 0)
                rtk_suggest(&suggestion, rtk_text(world, object->name));
        }
    }
    return suggestion.best;
}

static rtk_status refuse_missing(const rtk_pass *pass, const rtk_sequence_target *target,
                                 const char *path) {
    enum { MOST_OFFERED = 3 };
    rtk_world *world = pass->world;
    if (!path)
        return rtk_blame(pass, target->needed_by,
                         rtk_refuse(world, RTK_NOT_FOUND, "the world has no %s", target->kind));
    rtk_error_set(&world->error, RTK_NOT_FOUND, "target '%.80s': no %s is named '%.80s'",
                  target->name, target->kind ? target->kind : "object", path);
    const char *last_name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *offered[MOST_OFFERED + 1] = {0};
    for (int i = 0; i < MOST_OFFERED; i++) {
        /* The others are names that could be mistaken for the nearest. */
        offered[i] = nearest_name(world, i ? offered[0] : last_name, target->kind, offered);
        if (offered[i])
            rtk_error_append(&world->error, "%s'%.40s'", i ? ", " : " (did you mean ", offered[i]);
    }
    rtk_error_append(&world->error, "%s; bind it, or mark it optional", offered[0] ? "?)" : "");
    return rtk_blame(pass, target->needed_by, RTK_NOT_FOUND);
}

static rtk_id owned_by_path(const rtk_world *world, rtk_id owner, const char *path) {
    const rtk_object *at = rtk_lookup_any(world, owner);
    while (at && *path == '/') {
        size_t length = strcspn(++path, "/");
        rtk_name name = rtk_name_of_bytes(path, length);
        const rtk_object *top = at;
        do
            at = rtk_next_descendant(top, at);
        while (at && (at->name != name || at->owner != top->id));
        path += length;
    }
    return at ? at->id : 0;
}

/* With `rest`, a target such as "hero/sword" is looked for under what "hero" is bound to. */
static rtk_status cast_choice(casting *self, uint32_t index, const rtk_cast_choice *chosen,
                              const char *rest) {
    const rtk_pass *pass = self->pass;
    const rtk_sequence_target *target = &pass->sequence->targets.items[index];
    const char *path = rtk_text(pass->world, chosen->path);
    if (!path && !chosen->object)
        return add_role(self, index, 0);
    rtk_id found = path ? rtk_find(pass->world, path, *rest ? NULL : target->kind) : chosen->object;
    found = found ? owned_by_path(pass->world, found, rest) : 0;
    if (found || chosen->optional || !target->needed_by)
        return found || !target->spawnable ? add_role(self, index, found) : RTK_OK;
    if (path || *rest)
        return refuse_missing(pass, target, *rest ? target->name : path);
    return rtk_blame(pass, target->needed_by,
                     rtk_refuse(pass->world, RTK_DEAD,
                                "target '%.100s' is bound to an object that has been destroyed",
                                target->name));
}

static rtk_status cast_target(casting *self, uint32_t index) {
    const rtk_pass *pass = self->pass;
    const rtk_sequence_target *target = &pass->sequence->targets.items[index];
    size_t lengths[] = {target->name ? strlen(target->name) : 0,
                        target->name ? strcspn(target->name, "/") : 0};
    for (size_t i = 0; target->name && self->choice_count && i < RTK_COUNT(lengths); i++) {
        rtk_name name = rtk_name_of_bytes(target->name, lengths[i]);
        size_t first = first_choice(self, name), at = first;
        for (; is_choice_for(self, at, name); at++)
            RTK_TRY(cast_choice(self, index, &self->choices[at], target->name + lengths[i]));
        if (at > first)
            return RTK_OK;
    }
    if (target->spawnable)
        return RTK_OK;
    rtk_id found = 0;
    if (target->name)
        found = rtk_find(pass->world, target->name, target->kind);
    else if (target->kind)
        rtk_objects(pass->world, target->kind, &found, 1);
    if (!found && target->needed_by && !target->provide)
        return refuse_missing(pass, target, target->name);
    return add_role(self, index, found);
}

rtk_status rtk_check_role(const rtk_pass *pass, rtk_role role) {
    const rtk_sequence *sequence = pass->sequence;
    const rtk_sequence_target *target = &sequence->targets.items[role.target];
    const rtk_object *object = rtk_lookup_any(pass->world, role.object);
    if (target->kind && !rtk_kind_answers_to(rtk_kind_of(object), target->kind))
        return rtk_blame(pass, target->needed_by,
                         rtk_refuse(pass->world, RTK_INVALID,
                                    "target '%.100s': expected %s, got %s", target->name,
                                    target->kind, rtk_label_of(object).text));
    for (uint32_t next = target->last_channel; next;) {
        const rtk_track_channel *channel = &sequence->channels.items[next - 1];
        if (channel->count && channel->player->check)
            RTK_TRY(channel->player->check(pass, channel, object));
        next = channel->former_channel;
    }
    return RTK_OK;
}

static rtk_status find_roles(casting *self) {
    const rtk_pass *pass = self->pass;
    for (uint32_t i = 0; i < pass->sequence->targets.count; i++)
        RTK_TRY(cast_target(self, i));
    for (size_t i = 0; i < self->roles.count; i++) {
        if (self->roles.items[i].object)
            RTK_TRY(rtk_check_role(pass, self->roles.items[i]));
    }
    RTK_TRY(rtk_reserve_items(pass->cast, RTK_CAST_ROLES, self->roles.count));
    for (size_t i = 0; i < self->roles.count; i++) {
        rtk_role *role = &self->roles.items[i];
        if (!role->object && pass->sequence->targets.items[role->target].provide)
            RTK_TRY(
                pass->sequence->targets.items[role->target].provide(pass->world, &role->object));
    }
    return RTK_OK;
}

/* The room is already reserved. */
static void store(const void *cast, unsigned list, const void *items, size_t count) {
    (void)rtk_resize_items(cast, list, count);
    if (count)
        memcpy(rtk_edit_items(cast, list), items, count * rtk_cast_kind.lists[list].item_size);
}

rtk_status rtk_cast_bind(const rtk_pass *pass) {
    casting self = {pass, rtk_items(pass->cast, RTK_CAST_CHOICES),
                    rtk_item_count(pass->cast, RTK_CAST_CHOICES)};
    rtk_status status = find_roles(&self);
    if (status == RTK_OK)
        store(pass->cast, RTK_CAST_ROLES, self.roles.items, self.roles.count);
    rtk_array_free(&pass->world->allocator, &self.roles);
    for (size_t i = 0; status == RTK_OK && i < pass->sequence->warnings.count; i++)
        rtk_warn(pass->world, "%s: %s", rtk_label_of(pass->sequencer).text,
                 pass->sequence->warnings.items[i]);
    return status;
}

void rtk_cast_clear(const rtk_pass *pass) {
    store(pass->cast, RTK_CAST_ROLES, NULL, 0);
}

/* ---- A host's bindings ---- */

typedef RTK_ARRAY(rtk_cast_choice) choices;

static int compare_choices(const void *first, const void *second) {
    const rtk_cast_choice *a = first, *b = second;
    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    /* A host may bind one target twice, and qsort would leave the order to the C library. */
    if (a->object != b->object)
        return a->object < b->object ? -1 : 1;
    if (a->path != b->path)
        return a->path < b->path ? -1 : 1;
    return (a->optional > b->optional) - (a->optional < b->optional);
}

static rtk_status add_choices(rtk_world *world, const rtk_target_binding *binding, choices *all) {
    if (!binding->target || (binding->object_count && !binding->objects))
        return rtk_refuse(world, RTK_INVALID,
                          "a binding needs a target, and the objects it counts");
    bool looks_itself_up = binding->optional && !binding->path && !binding->object_count;
    rtk_cast_choice added = {.optional = binding->optional};
    RTK_TRY(rtk_intern(world, binding->target, &added.target));
    RTK_TRY(rtk_intern(world, looks_itself_up ? binding->target : binding->path, &added.path));
    do {
        added.object = binding->object_count ? binding->objects[added.order] : 0;
        if (binding->object_count && !rtk_require(world, added.object, NULL))
            RTK_TRY_AT(world->error.status, &world->error, "%.100s: ", binding->target);
        if (!rtk_array_push(&world->allocator, all, added))
            return rtk_out_of_memory(&world->error);
    } while (++added.order < binding->object_count);
    return RTK_OK;
}

static void sort_choices(casting *self, choices *all) {
    if (all->count)
        qsort(all->items, all->count, sizeof(rtk_cast_choice), compare_choices);
    self->choices = all->items;
    self->choice_count = all->count;
}

/* One table of bindings may serve several sequences, so a spare name is only a warning, unless it
 * is nearly that of a target which has been left unbound. */
static rtk_status check_spare_name(const casting *self, const char *name) {
    const rtk_sequence *sequence = self->pass->sequence;
    rtk_suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < sequence->targets.count; i++) {
        rtk_name target = rtk_name_of(sequence->targets.items[i].name);
        if (!is_choice_for(self, first_choice(self, target), target))
            rtk_suggest(&suggestion, sequence->targets.items[i].name);
    }
    if (suggestion.best && suggestion.distance <= 1 && strlen(name) >= 3)
        return rtk_fail_unknown(&self->pass->world->error, "target", &suggestion);
    rtk_error unused;
    rtk_error_set_unknown(&unused, "target", &suggestion);
    rtk_warn(self->pass->world, "%s: bindings: %s; no track uses it",
             rtk_label_of(self->pass->sequencer).text, unused.message);
    return RTK_OK;
}

static rtk_status check_names(const casting *self, const rtk_target_binding *bindings,
                              size_t count) {
    rtk_world *world = self->pass->world;
    const rtk_sequence *sequence = self->pass->sequence;
    rtk_map used = {0};
    if (!rtk_map_reserve(&world->allocator, &used, 2 * sequence->targets.count))
        return rtk_out_of_memory(&world->error);
    for (size_t i = 0; i < sequence->targets.count; i++) {
        const char *name = sequence->targets.items[i].name;
        if (name) {
            rtk_map_insert(&world->allocator, &used, rtk_name_of(name));
            rtk_map_insert(&world->allocator, &used, rtk_name_of_bytes(name, strcspn(name, "/")));
        }
    }
    rtk_status status = RTK_OK;
    for (size_t i = 0; i < count && status == RTK_OK; i++) {
        if (!rtk_map_find(&used, rtk_name_of(bindings[i].target)))
            status = check_spare_name(self, bindings[i].target);
    }
    rtk_map_free(&world->allocator, &used);
    return status;
}

static rtk_status merge_choices(casting *self, const rtk_target_binding *bindings, size_t count,
                                choices *all) {
    const rtk_pass *pass = self->pass;
    size_t old_count = rtk_item_count(pass->cast, RTK_CAST_CHOICES);
    for (size_t i = 0; i < count; i++)
        RTK_TRY_AT(add_choices(pass->world, &bindings[i], all), &pass->world->error,
                   "%s: bindings: ", rtk_label_of(pass->sequencer).text);
    if (!rtk_array_reserve(&pass->world->allocator, all, all->count + old_count))
        return rtk_out_of_memory(&pass->world->error);
    sort_choices(self, all);
    const rtk_cast_choice *old = rtk_items(pass->cast, RTK_CAST_CHOICES);
    for (size_t i = 0; i < old_count; i++) {
        if (!is_choice_for(self, first_choice(self, old[i].target), old[i].target))
            all->items[all->count++] = old[i];
    }
    sort_choices(self, all);
    RTK_TRY_AT(check_names(self, bindings, count), &pass->world->error,
               "%s: bindings: ", rtk_label_of(pass->sequencer).text);
    return rtk_reserve_items(pass->cast, RTK_CAST_CHOICES, all->count);
}

static void recast(rtk_pass *pass, const casting *found) {
    rtk_sequencer_state *self = rtk_edit(pass->sequencer);
    int32_t status = self->status;
    self->status = RTK_SEQUENCER_STOPPED;
    rtk_let_go(pass);
    store(pass->cast, RTK_CAST_ROLES, found->roles.items, found->roles.count);
    ((rtk_sequencer_state *)rtk_edit(self))->status = status;
    pass->previous = RTK_NOWHERE;
    pass->jumped = true;
    rtk_cross_custom_sections(pass, RTK_NOWHERE, self->now, false);
    rtk_evaluate(pass);
}

rtk_status rtk_sequencer_bind(rtk_world *world, rtk_sequencer sequencer,
                              const rtk_target_binding *bindings, size_t count) {
    const rtk_sequencer_state *self = rtk_require(world, sequencer.id, &rtk_sequencer_kind);
    if (!self)
        return world->error.status;
    rtk_pass pass = rtk_pass_of(world, self);
    RTK_TRY(rtk_sequencer_check_free(&pass));
    casting found = {&pass};
    choices all = {0};
    rtk_status status = merge_choices(&found, bindings, count, &all);
    if (status == RTK_OK && self->status != RTK_SEQUENCER_STOPPED)
        status = find_roles(&found);
    if (status == RTK_OK) {
        store(pass.cast, RTK_CAST_CHOICES, all.items, all.count);
        if (self->status != RTK_SEQUENCER_STOPPED)
            recast(&pass, &found);
    }
    rtk_array_free(&world->allocator, &found.roles);
    rtk_array_free(&world->allocator, &all);
    return status == RTK_OK ? rtk_settle(world) : status;
}
