#include "rewind/inclusion.h"

RTK_STATE_BEGIN
typedef struct inclusion {
    rtk_object object;
    rtk_id recorder; /* Not its owner, which would keep it out of history. */
    rtk_asset_key keeps;
} inclusion;
RTK_STATE_END

enum { LATEST, FIRST };

static const rtk_field inclusion_fields[] = {
    RTK_STATE_OBJECT(inclusion, recorder),
    RTK_STATE_ASSET(inclusion, keeps),
};

#define INCLUSION_KIND                                                                             \
    .size = sizeof(inclusion), .fields = RTK_TABLE(inclusion, inclusion_fields),                   \
    .lists = {[LATEST] = RTK_LIST_OF("latest", uint8_t, RTK_FIELD_UINT8),                          \
              [FIRST] = RTK_LIST_OF("first", uint8_t, RTK_FIELD_UINT8)},                           \
    .derived_size = sizeof(rtk_include_def)

const rtk_kind rtk_inclusion_kind = {
    .name = "inclusion",
    .help = "State of a script's own that a recorder keeps.",
    .flags = RTK_KIND_UNHASHED,
    INCLUSION_KIND,
};

const rtk_kind rtk_host_state_kind = {
    .name = "host_state",
    .help = "State of a script's or a host's own that is part of the world.",
    INCLUSION_KIND,
};

static rtk_status store(const inclusion *self, unsigned list, rtk_bytes state) {
    if (state.size == rtk_item_count(self, list) &&
        (!state.size || memcmp(state.data, rtk_items(self, list), state.size) == 0))
        return RTK_OK;
    RTK_TRY(rtk_resize_items(self, list, state.size));
    if (state.size)
        memcpy(rtk_edit_items(self, list), state.data, state.size);
    return RTK_OK;
}

static rtk_status ask(rtk_world *world, const rtk_include_def *def, rtk_bytes *out) {
    *out = (rtk_bytes){0};
    world->callback_depth++;
    rtk_status status = def->record(def->context, world, out);
    world->callback_depth--;
    return status;
}

rtk_status rtk_inclusion_create(rtk_world *world, rtk_id recorder, const rtk_include_def *def,
                                rtk_id *out) {
    if (!def || !def->record || !def->restore)
        return rtk_refuse(world, RTK_INVALID, "include: needs both `record` and `restore`");
    rtk_asset_key keeps;
    rtk_bytes state;
    RTK_TRY(rtk_hold(world, def->keeps, &keeps));
    RTK_TRY(ask(world, def, &state));
    inclusion *self =
        rtk_create(world, recorder ? &rtk_inclusion_kind : &rtk_host_state_kind, NULL, 0);
    if (!self)
        return world->error.status;
    self->recorder = recorder;
    self->keeps = keeps;
    *(rtk_include_def *)rtk_derived(self) = *def;
    if ((def->name &&
         rtk_set(world, self->object.id, "name", rtk_text_value(def->name)) != RTK_OK) ||
        store(self, FIRST, state) != RTK_OK || store(self, LATEST, state) != RTK_OK) {
        rtk_remove(self);
        return world->error.status;
    }
    if (out)
        *out = self->object.id;
    return RTK_OK;
}

void rtk_remove_inclusions(rtk_world *world, rtk_id recorder) {
    RTK_EACH (inclusion, self, world, &rtk_inclusion_kind) {
        if (self->recorder == recorder)
            rtk_remove(self);
    }
}

static rtk_status gather(rtk_world *world, const inclusion *self) {
    rtk_bytes state;
    RTK_TRY(ask(world, rtk_derived(self), &state));
    return rtk_is_alive(self) ? store(self, LATEST, state) : RTK_OK;
}

rtk_status rtk_gather_host_state(rtk_world *world) {
    RTK_EACH (inclusion, self, world, &rtk_host_state_kind)
        RTK_TRY(gather(world, self));
    return RTK_OK;
}

void rtk_gather_with_inclusions(rtk_world *world, const rtk_interest *interest) {
    RTK_EACH (inclusion, self, world, &rtk_inclusion_kind)
        rtk_defer(world, gather(world, self));
    rtk_defer(world, rtk_gather_only(world, interest));
}

void rtk_gather_everything(rtk_world *world) {
    rtk_gather_with_inclusions(world, NULL);
}

static void give(const inclusion *self, rtk_part state) {
    rtk_world *world = rtk_record_of(self)->pool->world;
    const rtk_include_def *def = rtk_derived(self);
    world->callback_depth++;
    rtk_defer(world, def->restore(def->context, world, (rtk_bytes){state.bytes, state.size}));
    world->callback_depth--;
}

void rtk_hand_back_latest(const void *object) {
    give(object, rtk_part_of(object, 1 + LATEST));
}

static void hand_back(const rtk_tracker *tracker, const inclusion *self) {
    rtk_part parts[RTK_MAX_PARTS] = {[1 + LATEST] = rtk_part_of(self, 1 + FIRST)};
    const rtk_copy *copy = rtk_tracker_find(tracker, self->object.id);
    if (copy)
        rtk_copy_parts(copy, parts);
    give(self, parts[1 + LATEST]);
}

void rtk_restore_inclusions(const rtk_tracker *tracker, const rtk_coverage *coverage,
                            rtk_id recorder) {
    RTK_EACH (inclusion, self, tracker->world, &rtk_inclusion_kind) {
        if (!recorder || self->recorder == recorder)
            hand_back(tracker, self);
    }
    RTK_EACH (inclusion, self, tracker->world, &rtk_host_state_kind) {
        if (rtk_covers(tracker->world, coverage, &self->object))
            hand_back(tracker, self);
    }
}
