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

const rtk_kind rtk_inclusion_kind = {
    .name = "inclusion",
    .help = "State of a script's own that a recorder keeps.",
    .flags = RTK_KIND_UNHASHED,
    .size = sizeof(inclusion),
    .fields = RTK_TABLE(inclusion, inclusion_fields),
    .lists = {[LATEST] = RTK_LIST_OF("latest", uint8_t, RTK_FIELD_UINT8),
              [FIRST] = RTK_LIST_OF("first", uint8_t, RTK_FIELD_UINT8)},
    .derived_size = sizeof(rtk_include_def),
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
    rtk_asset_key keeps;
    rtk_bytes state;
    RTK_TRY(rtk_hold(world, def->keeps, &keeps));
    RTK_TRY(ask(world, def, &state));
    inclusion *self = rtk_create(world, &rtk_inclusion_kind, NULL, 0);
    if (!self)
        return world->error.status;
    self->recorder = recorder;
    self->keeps = keeps;
    *(rtk_include_def *)rtk_derived(self) = *def;
    if (store(self, FIRST, state) != RTK_OK || store(self, LATEST, state) != RTK_OK) {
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

void rtk_gather_with_inclusions(rtk_world *world, const rtk_interest *interest) {
    RTK_EACH (inclusion, self, world, &rtk_inclusion_kind) {
        rtk_bytes state;
        rtk_status status = ask(world, rtk_derived(self), &state);
        if (status == RTK_OK && rtk_is_alive(self))
            status = store(self, LATEST, state);
        rtk_defer(world, status);
    }
    rtk_defer(world, rtk_gather_only(world, interest));
}

void rtk_gather_everything(rtk_world *world) {
    rtk_gather_with_inclusions(world, NULL);
}

void rtk_restore_inclusions(const rtk_tracker *tracker, rtk_id recorder) {
    rtk_world *world = tracker->world;
    RTK_EACH (inclusion, self, world, &rtk_inclusion_kind) {
        if (recorder && self->recorder != recorder)
            continue;
        rtk_part parts[RTK_MAX_PARTS] = {[1 + LATEST] = rtk_part_of(self, 1 + FIRST)};
        const rtk_copy *copy = rtk_tracker_find(tracker, self->object.id);
        if (copy)
            rtk_copy_parts(copy, parts);
        const rtk_include_def *def = rtk_derived(self);
        rtk_bytes state = {parts[1 + LATEST].bytes, parts[1 + LATEST].size};
        world->callback_depth++;
        rtk_defer(world, def->restore(def->context, world, state));
        world->callback_depth--;
    }
}
