/* From the saved rows to objects of the scratch world. A row is found by its name. One that this
 * release lacks is passed over, and one that the save lacks has its default. */
#include "base/field.h"
#include "base/value.h"
#include "rewind/inclusion.h"
#include "save/loading.h"

#include <retake/save.h>

/* How the rows of one saved part map to this release's. */
typedef struct part_plan {
    const rtk_saved_part *saved;
    const rtk_layout *layout; /* It is NULL for a list that this release lacks. */
    unsigned part;
    const rtk_row **rows; /* There is one, or NULL, for each saved row. */
    uint8_t *defaults;
} part_plan;

typedef struct reader {
    rtk_loading *loading;
    rtk_source in;
    part_plan *plans[RTK_MAX_POOLS];
    uint64_t bytes;  /* The state that has been made takes this many. */
    const char *row; /* It is the one being read, for a message. */
    bool is_out_of_memory;

    /* These describe the object being read. */
    const rtk_saved_object *saved;
    const rtk_kind *kind;
    const rtk_object *object;
    unsigned part;
} reader;

/* ---- Plans ---- */

static bool is_real_number(rtk_saved_type type) {
    return type == RTK_SAVED_FLOAT || type == RTK_SAVED_DOUBLE;
}

static const rtk_row *find_row(const rtk_layout *layout, const rtk_saved_row *saved) {
    for (size_t i = 0; layout && i < layout->rows.count; i++) {
        const rtk_row *row = &layout->rows.items[i];
        bool fits =
            row->type == saved->type || (is_real_number(row->type) && is_real_number(saved->type));
        if (fits && strcmp(row->name, saved->name) == 0)
            return row;
    }
    return NULL;
}

static rtk_status default_key(rtk_loading *loading, const rtk_field *field, uint64_t *out) {
    rtk_value value = rtk_field_default(field);
    if (value.type == RTK_TYPE_TEXT)
        return rtk_loading_intern(loading, value.text, out);
    return rtk_loading_hold(loading, value.type == RTK_TYPE_ASSET ? value.asset : NULL, out);
}

static rtk_status write_default(rtk_loading *loading, const rtk_row *row, uint8_t *place) {
    const rtk_field *field = row->field;
    if (field->type == RTK_FIELD_TEXT || field->type == RTK_FIELD_CURVE)
        return field->initial_text ? default_key(loading, field, (uint64_t *)place) : RTK_OK;
    size_t width = rtk_field_element_size(field);
    for (size_t at = 0; at < rtk_field_size(field); at += width) {
        if (is_real_number(row->type))
            rtk_field_write(&(rtk_field){.type = field->type}, place + at,
                            rtk_field_default(field));
        else if (row->type <= RTK_SAVED_INTEGER)
            rtk_row_set_integer(row, place + at, (int64_t)field->initial[0]);
    }
    return RTK_OK;
}

static rtk_status plan_part(rtk_loading *loading, part_plan *plan) {
    rtk_arena *arena = &loading->saved.arena;
    const rtk_layout *layout = plan->layout;
    plan->rows = rtk_arena_new(arena, const rtk_row *, plan->saved->row_count);
    plan->defaults = rtk_arena_allocate(arena, layout ? layout->size / 8 + 1 : 1, 8);
    if (!plan->rows || !plan->defaults)
        return RTK_NO_MEMORY;
    for (uint32_t i = 0; i < plan->saved->row_count; i++)
        plan->rows[i] = find_row(layout, &plan->saved->rows[i]);
    for (size_t i = 0; layout && i < layout->rows.count; i++) {
        const rtk_row *row = &layout->rows.items[i];
        RTK_TRY(write_default(loading, row, plan->defaults + row->offset));
    }
    return RTK_OK;
}

static rtk_status plan_kind(reader *self, uint32_t number) {
    rtk_loading *loading = self->loading;
    const rtk_saved_kind *saved = &loading->saved.kinds[number];
    const rtk_kind_layout *kind = loading->layouts[number];
    part_plan *plans = rtk_arena_new(&loading->saved.arena, part_plan, saved->part_count);
    if (!plans)
        return RTK_NO_MEMORY;
    self->plans[number] = plans;
    /* A list is filled once, however often the save names it, because its items must not move. */
    bool is_planned[1 + RTK_MAX_LISTS] = {0};
    bool is_left_out = loading->is_for_real && rtk_loading_is_mirror(loading, kind->kind);
    for (uint32_t i = 0; i < saved->part_count; i++) {
        plans[i].saved = &saved->parts[i];
        for (unsigned part = 0; part < kind->part_count && !is_left_out; part++) {
            bool is_same =
                i && part ? strcmp(kind->parts[part].name, saved->parts[i].name) == 0 : i == part;
            if (is_same && !is_planned[part]) {
                plans[i].layout = &kind->parts[part];
                plans[i].part = part;
                is_planned[part] = true;
            }
        }
        RTK_TRY(plan_part(loading, &plans[i]));
    }
    return RTK_OK;
}

/* ---- Values. `place` is NULL for one that is passed over. ---- */

/* What the real world has in the same place is the likeliest match. */
static void note_asset(reader *self, uint32_t number, void *place, bool is_hosts) {
    rtk_loading *loading = self->loading;
    if (loading->is_for_real && rtk_is_inclusion(self->kind) && !is_hosts)
        return;
    rtk_saved_asset *asset = &loading->index.assets.items[number - 1];
    asset->is_needed = true;
    self->is_out_of_memory |= !rtk_array_push(&loading->world->allocator, &loading->asset_places,
                                              (rtk_asset_place){place, number});
    const rtk_object *counterpart =
        asset->is_hint_of_setup ? NULL : rtk_lookup_any(loading->world, self->object->id);
    rtk_part there = counterpart ? rtk_part_of(counterpart, self->part) : (rtk_part){0};
    size_t offset =
        (size_t)((char *)place - (const char *)rtk_part_of(self->object, self->part).bytes);
    if (!there.bytes || offset + sizeof(uint64_t) > there.size)
        return;
    uint64_t key;
    memcpy(&key, (const char *)there.bytes + offset, sizeof key);
    const rtk_asset *hint = rtk_held(loading->world, key);
    if (hint && (!asset->hint || self->saved->mark)) {
        asset->hint = hint;
        asset->is_hint_of_setup = self->saved->mark != 0;
    }
}

static void read_key(reader *self, rtk_key_sort sort, void *place, bool is_hosts) {
    const rtk_directory *saved = &self->loading->saved;
    uint32_t count = sort == RTK_KEY_OBJECT ? saved->object_count : saved->text_count;
    uint32_t number =
        rtk_source_up_to(&self->in, sort == RTK_KEY_ASSET ? saved->asset_count : count);
    uint64_t key = 0;
    if (!place)
        return;
    if (number && sort == RTK_KEY_OBJECT)
        key = self->loading->index.objects.items[number - 1];
    else if (number && sort == RTK_KEY_NAME)
        key = saved->texts[number - 1].key;
    else if (number)
        note_asset(self, number, place, is_hosts);
    memcpy(place, &key, sizeof key);
}

static double read_real(reader *self, rtk_saved_type type) {
    if (type == RTK_SAVED_FLOAT) {
        uint32_t bits = (uint32_t)rtk_source_fixed(&self->in, sizeof bits);
        float single;
        memcpy(&single, &bits, sizeof single);
        return single;
    }
    uint64_t bits = rtk_source_fixed(&self->in, sizeof bits);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static void read_value(reader *self, const rtk_row *row, void *place) {
    uint32_t type = rtk_source_up_to(&self->in, UINT8_MAX);
    uint64_t content[2] = {0};
    bool is_small = place && row->field->type == RTK_FIELD_SMALL_VALUE;
    if (type == RTK_TYPE_BOOL || type == RTK_TYPE_INTEGER)
        content[0] = (uint64_t)rtk_source_integer(&self->in);
    else if (type == RTK_TYPE_NUMBER)
        content[0] = rtk_source_fixed(&self->in, sizeof(double));
    for (size_t i = 0; type < RTK_TYPE_TEXT && i < rtk_type_floats((rtk_type)type); i++) {
        uint32_t bits = (uint32_t)rtk_source_fixed(&self->in, sizeof bits);
        memcpy((char *)content + i * sizeof bits, &bits, sizeof bits);
    }
    if (is_small) {
        memcpy(place, content, sizeof *content);
        memcpy((uint64_t *)place + 1, &type, sizeof type);
    } else if (place) {
        *(rtk_stored *)place = (rtk_stored){{content[0], content[1]}, type};
    }
    if (type == RTK_TYPE_TEXT)
        read_key(self, RTK_KEY_NAME, place, false);
    else if (type >= RTK_TYPE_OBJECT)
        read_key(self, type == RTK_TYPE_ASSET ? RTK_KEY_ASSET : RTK_KEY_OBJECT, place, false);
}

static void read_bytes(reader *self, size_t size, uint8_t *place, size_t room) {
    rtk_bytes bytes = rtk_source_bytes(&self->in, size);
    room = bytes.size < room ? bytes.size : room;
    if (place && room)
        memcpy(place, bytes.data, room);
    for (rtk_key_sort sort; (sort = (rtk_key_sort)rtk_source_up_to(&self->in, RTK_KEY_NAME));) {
        size_t word = rtk_source_up_to(&self->in, size / sizeof(uint64_t));
        bool fits = place && word < room / sizeof(uint64_t);
        read_key(self, sort, fits ? place + word * sizeof(uint64_t) : NULL, true);
    }
}

static void read_element(reader *self, rtk_saved_type type, const rtk_row *row, void *place) {
    if (type <= RTK_SAVED_INTEGER) {
        int64_t value = rtk_source_integer(&self->in);
        if (place && !rtk_row_set_integer(row, place, value))
            rtk_source_fail(&self->in);
    } else if (is_real_number(type)) {
        double number = read_real(self, type);
        if (place && row->type == RTK_SAVED_FLOAT)
            *(float *)place = (float)number;
        else if (place)
            *(double *)place = number;
    } else if (type == RTK_SAVED_VALUE) {
        read_value(self, row, place);
    } else {
        rtk_key_sort sort = type == RTK_SAVED_OBJECT ? RTK_KEY_OBJECT : RTK_KEY_NAME;
        read_key(self, type == RTK_SAVED_ASSET ? RTK_KEY_ASSET : sort, place, false);
    }
}

static void read_rows(reader *self, const part_plan *plan, uint8_t *item) {
    for (uint32_t i = 0; i < plan->saved->row_count && !self->in.has_failed; i++) {
        const rtk_saved_row *saved = &plan->saved->rows[i];
        const rtk_row *row = plan->rows[i];
        uint8_t *place = row ? item + row->offset : NULL;
        self->row = saved->name;
        if (saved->type == RTK_SAVED_BYTES) {
            read_bytes(self, saved->count, place, row ? row->count : 0);
            continue;
        }
        for (size_t at = 0; at < saved->count && !self->in.has_failed; at++)
            read_element(self, saved->type, row,
                         row && at < row->count ? place + at * row->stride : NULL);
    }
}

/* ---- Objects ---- */

static rtk_status spend(reader *self, uint64_t bytes) {
    self->bytes += bytes;
    if (self->bytes > RTK_MAX_SAVE_BYTES)
        return rtk_refuse(self->loading->world, RTK_LIMIT,
                          "the save's state is past the limit of 1 GiB");
    return RTK_OK;
}

static void enter_part(reader *self, const rtk_object *object, unsigned part) {
    self->object = object;
    self->part = part;
}

static rtk_status read_list(reader *self, const part_plan *plan, const rtk_object *object) {
    const rtk_layout *layout = object ? plan->layout : NULL;
    const rtk_saved_part *saved = plan->saved;
    self->row = saved->name;
    size_t count = rtk_source_length(&self->in);
    uint8_t *items = NULL;
    if (layout && (count || rtk_item_count(object, plan->part - 1))) {
        RTK_TRY(spend(self, (uint64_t)count * layout->size));
        self->is_out_of_memory |= rtk_resize_items(object, plan->part - 1, count) != RTK_OK;
        if (self->is_out_of_memory)
            return RTK_OK;
        enter_part(self, object, plan->part);
        items = rtk_edit_items(object, plan->part - 1);
    }
    if (saved->row_count == 1 && saved->rows->type == RTK_SAVED_BYTES && saved->rows->count == 1) {
        read_bytes(self, count, layout && rtk_is_byte_list(layout) ? items : NULL, count);
        return RTK_OK;
    }
    for (size_t i = 0; i < count && !self->in.has_failed; i++) {
        uint8_t *item =
            layout ? memcpy(items + i * layout->size, plan->defaults, layout->size) : NULL;
        read_rows(self, plan, item);
    }
    return RTK_OK;
}

static bool admit(reader *self, rtk_id id, uint8_t *state) {
    rtk_world *scratch = self->loading->scratch;
    rtk_part parts[1 + RTK_MAX_LISTS] = {{state, rtk_kind_of_id(scratch, id)->size}};
    memcpy(state, &id, sizeof id);
    self->is_out_of_memory |= rtk_restore_object(scratch, parts) != RTK_OK;
    return !self->is_out_of_memory;
}

/* The store files an object by its owner and its name, so those are given to it afterwards. */
static void read_fixed_part(reader *self, const part_plan *plan, const rtk_object *object) {
    if (!object) {
        read_rows(self, plan, NULL);
        return;
    }
    rtk_object filed = *object;
    enter_part(self, object, 0);
    read_rows(self, plan, rtk_edit(object));
    rtk_object read = *object;
    *(rtk_object *)rtk_edit(object) = (rtk_object){filed.id, filed.owner, filed.name, read.immune};
    self->is_out_of_memory |= rtk_refile(object, read.owner, read.name) != RTK_OK;
}

static rtk_status read_object(reader *self, rtk_id id, rtk_map *seen) {
    rtk_loading *loading = self->loading;
    const rtk_saved_kind *kind = &loading->saved.kinds[self->saved->kind];
    if (!self->plans[self->saved->kind] && plan_kind(self, self->saved->kind) != RTK_OK)
        return rtk_out_of_memory(&loading->world->error);
    const part_plan *plans = self->plans[self->saved->kind];
    self->kind = loading->layouts[self->saved->kind]->kind;
    const rtk_object *object = NULL;
    if (plans->layout) {
        if (rtk_map_find(seen, id))
            return rtk_refuse(loading->world, RTK_MALFORMED, "the save holds the same %s twice",
                              self->kind->name);
        RTK_TRY(spend(self, rtk_pool_of(loading->scratch, self->kind)->block_size));
        if (!rtk_map_insert(&loading->world->allocator, seen, id) ||
            !admit(self, id, plans->defaults))
            return rtk_out_of_memory(&loading->world->error);
        object = rtk_lookup_any(loading->scratch, id);
    }
    read_fixed_part(self, plans, object);
    for (uint32_t i = 1; i < kind->part_count && !self->in.has_failed; i++)
        RTK_TRY(read_list(self, &plans[i], object));
    if (self->is_out_of_memory)
        return rtk_out_of_memory(&loading->world->error);
    if (self->in.has_failed)
        return rtk_refuse(loading->world, RTK_MALFORMED,
                          "the save's %s: %.100s: is cut short or out of range", self->kind->name,
                          self->row);
    return RTK_OK;
}

rtk_status rtk_read_state(rtk_loading *loading) {
    const rtk_directory *saved = &loading->saved;
    reader self = {loading, {saved->state.data, saved->state.data + saved->state.size}};
    rtk_map seen = {0};
    if (!rtk_map_reserve(&loading->world->allocator, &seen, saved->object_count))
        return rtk_out_of_memory(&loading->world->error);
    rtk_status status = RTK_OK;
    for (uint32_t i = 0; i < saved->object_count && status == RTK_OK; i++) {
        self.saved = &saved->objects[i];
        if (self.saved->presence == RTK_SAVED_WHOLE)
            status = read_object(&self, loading->index.objects.items[i], &seen);
    }
    rtk_map_free(&loading->world->allocator, &seen);
    if (status == RTK_OK && rtk_source_left(&self.in))
        return rtk_refuse(loading->world, RTK_MALFORMED, "the save has more state than objects");
    return status;
}
