/* Writing a save. The state comes first, because it decides what the directory must list. */
#include "base/value.h"
#include "rewind/inclusion.h"
#include "save/container.h"
#include "save/directory.h"
#include "save/names.h"
#include "world/events.h"
#include "world/setup.h"

#include <retake/save.h>

typedef struct writer {
    rtk_world *world;
    rtk_world_setup *setup;
    rtk_arena arena;
    const rtk_kind_layout *layouts[RTK_MAX_POOLS]; /* A pool with nothing to save has none. */
    rtk_save_index index;
    RTK_ARRAY(rtk_name) texts;
    rtk_map text_numbers;
    size_t whole_count;
    rtk_id object;     /* It is being written. */
    bool needs_assets; /* A load brings it back. */
    rtk_sink state, body;
} writer;

/* ---- Keys ---- */

static uint32_t number_text(writer *self, rtk_name name) {
    const rtk_allocator *allocator = &self->world->allocator;
    rtk_map_entry *entry = rtk_map_insert(allocator, &self->text_numbers, name);
    if (entry && !entry->number && rtk_array_push(allocator, &self->texts, name))
        entry->number = self->texts.count;
    return entry ? (uint32_t)entry->number : 0;
}

static uint32_t number_asset(writer *self, const rtk_asset *asset) {
    uint32_t number = rtk_number_asset(&self->index, asset);
    if (!number || !self->needs_assets)
        return number;
    rtk_saved_asset *saved = &self->index.assets.items[number - 1];
    saved->user = saved->is_needed ? saved->user : self->object;
    saved->is_needed = true;
    saved->is_of_setup |= rtk_serial_of(self->object) <= self->setup->serial;
    return number;
}

static bool is_object(const rtk_world *world, uint64_t word) {
    return rtk_kind_of_id(world, word) && rtk_serial_of(word) &&
           rtk_serial_of(word) <= world->store.serial;
}

static void write_key(writer *self, rtk_key_sort sort, uint64_t key) {
    const rtk_asset *asset = sort == RTK_KEY_ASSET ? rtk_held(self->world, key) : NULL;
    bool is_none = sort == RTK_KEY_OBJECT ? !is_object(self->world, key)
                                          : (sort == RTK_KEY_NAME ? !key : !asset);
    uint32_t number = 0;
    if (asset)
        number = number_asset(self, asset);
    else if (!is_none)
        number =
            sort == RTK_KEY_OBJECT ? rtk_number_object(&self->index, key) : number_text(self, key);
    self->state.has_failed |= !number && !is_none;
    rtk_sink_count(&self->state, number);
}

/* ---- State ---- */

static uint64_t bits_at(const void *place, size_t size) {
    uint32_t half;
    uint64_t word;
    memcpy(size == sizeof half ? (void *)&half : (void *)&word, place, size);
    return size == sizeof half ? half : word;
}

static void write_value(writer *self, rtk_stored value) {
    rtk_sink *out = &self->state;
    rtk_sink_count(out, value.type);
    if (value.type == RTK_TYPE_BOOL || value.type == RTK_TYPE_INTEGER)
        rtk_sink_integer(out, (int64_t)value.content[0]);
    else if (value.type == RTK_TYPE_NUMBER)
        rtk_sink_fixed(out, value.content[0], sizeof(double));
    else if (value.type == RTK_TYPE_TEXT)
        write_key(self, RTK_KEY_NAME, value.content[0]);
    else if (value.type == RTK_TYPE_ASSET)
        write_key(self, RTK_KEY_ASSET, value.content[0]);
    else if (value.type >= RTK_TYPE_OBJECT)
        write_key(self, RTK_KEY_OBJECT, value.content[0]);
    else
        for (size_t i = 0; i < rtk_type_floats((rtk_type)value.type); i++)
            rtk_sink_fixed(out, bits_at((char *)value.content + i * sizeof(float), sizeof(float)),
                           sizeof(float));
}

static bool is_known_key(const rtk_world *world, uint64_t word) {
    return rtk_key_sort_of(word) != RTK_KEY_NONE &&
           (is_object(world, word) || rtk_held(world, word) || rtk_text(world, word));
}

/* A host's own bytes may hold ids, which are found as the hash finds them. */
static void write_bytes(writer *self, const uint8_t *bytes, size_t size) {
    rtk_sink *out = &self->state;
    size_t start = out->bytes.count;
    rtk_sink_bytes(out, bytes, size);
    for (size_t i = 0; i < size / sizeof(uint64_t) && !out->has_failed; i++) {
        uint64_t word = bits_at(bytes + i * sizeof word, sizeof word);
        if (!is_known_key(self->world, word))
            continue;
        memset(out->bytes.items + start + i * sizeof word, 0, sizeof word);
        rtk_sink_count(out, rtk_key_sort_of(word));
        rtk_sink_count(out, i);
        bool needed = self->needs_assets;
        self->needs_assets = true;
        write_key(self, rtk_key_sort_of(word), word);
        self->needs_assets = needed;
    }
    rtk_sink_count(out, RTK_KEY_NONE);
}

static void write_element(writer *self, const rtk_row *row, const void *place) {
    switch (row->type) {
    case RTK_SAVED_FLOAT:
        rtk_sink_fixed(&self->state, bits_at(place, sizeof(float)), sizeof(float));
        break;
    case RTK_SAVED_DOUBLE:
        rtk_sink_fixed(&self->state, bits_at(place, sizeof(double)), sizeof(double));
        break;
    case RTK_SAVED_OBJECT:
        write_key(self, RTK_KEY_OBJECT, *(const uint64_t *)place);
        break;
    case RTK_SAVED_ASSET:
        write_key(self, RTK_KEY_ASSET, *(const uint64_t *)place);
        break;
    case RTK_SAVED_TEXT:
        write_key(self, RTK_KEY_NAME, *(const uint64_t *)place);
        break;
    case RTK_SAVED_VALUE:
        write_value(self, rtk_row_value(row, place));
        break;
    default:
        rtk_sink_integer(&self->state, rtk_row_integer(row, place));
    }
}

static void write_rows(writer *self, const rtk_layout *layout, const uint8_t *bytes) {
    for (const rtk_row *row = layout->rows.items; row < layout->rows.items + layout->rows.count;
         row++) {
        if (row->type == RTK_SAVED_BYTES)
            write_bytes(self, bytes + row->offset, row->count);
        else
            for (size_t i = 0; i < row->count; i++)
                write_element(self, row, bytes + row->offset + i * row->stride);
    }
}

static void write_object(writer *self, const rtk_object *object) {
    const rtk_kind_layout *layout = self->layouts[rtk_record_of(object)->pool->number];
    const rtk_script_saver *script = self->setup->script;
    self->object = object->id;
    self->needs_assets =
        !rtk_is_inclusion(layout->kind) && !(script && script->is_mirror(layout->kind));
    write_rows(self, &layout->parts[0], (const uint8_t *)object);
    for (unsigned part = 1; part < layout->part_count; part++) {
        const rtk_layout *item = &layout->parts[part];
        const uint8_t *items = rtk_items(object, part - 1);
        size_t count = rtk_item_count(object, part - 1);
        rtk_sink_count(&self->state, count);
        if (rtk_is_byte_list(item))
            write_bytes(self, items, count);
        else
            for (size_t i = 0; i < count; i++)
                write_rows(self, item, items + i * item->size);
    }
}

static bool write_state(writer *self) {
    rtk_world *world = self->world;
    if (!rtk_map_reserve(&world->allocator, &self->index.numbers, world->store.objects.count))
        return false;
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        RTK_EACH (rtk_object, object, world, kind) {
            if (rtk_record_of(object)->unrecorded)
                continue;
            if (!self->layouts[i])
                self->layouts[i] = rtk_lay_out(&self->arena, kind);
            if (!self->layouts[i] || !rtk_number_object(&self->index, object->id))
                return false;
        }
    }
    self->whole_count = self->index.objects.count;
    for (size_t i = 0; i < self->whole_count; i++)
        write_object(self, rtk_lookup_any(world, self->index.objects.items[i]));
    return !self->state.has_failed;
}

/* ---- The directory ---- */

static void write_texts(writer *self) {
    rtk_sink *out = &self->body;
    for (size_t i = self->whole_count; i < self->index.objects.count; i++) {
        const rtk_object *outside = rtk_lookup_any(self->world, self->index.objects.items[i]);
        out->has_failed |= outside && outside->name && !number_text(self, outside->name);
    }
    rtk_sink_count(out, self->texts.count);
    for (size_t i = 0; i < self->texts.count; i++) {
        rtk_name name = self->texts.items[i];
        const char *text = rtk_text(self->world, name);
        size_t length = rtk_text_length(self->world, name);
        rtk_sink_count(out, text ? length + 1 : 0);
        if (text)
            rtk_sink_bytes(out, text, length);
        else
            rtk_sink_fixed(out, name & RTK_KEY_PAYLOAD_MASK, sizeof name);
    }
}

/* Empty pools are listed too, because the order of pools decides the order of destruction. */
static void write_kinds(writer *self) {
    rtk_sink *out = &self->body;
    const rtk_store *store = &self->world->store;
    rtk_sink_count(out, store->pools.count);
    for (size_t i = 0; i < store->pools.count; i++) {
        const rtk_kind_layout *kind = self->layouts[i];
        rtk_sink_string(out, store->pools.items[i]->kind->name);
        rtk_sink_count(out, kind ? kind->part_count : 0);
        for (unsigned part = 0; kind && part < kind->part_count; part++) {
            const rtk_layout *layout = &kind->parts[part];
            rtk_sink_string(out, layout->name);
            rtk_sink_count(out, layout->rows.count);
            for (size_t row = 0; row < layout->rows.count; row++) {
                rtk_sink_string(out, layout->rows.items[row].name);
                rtk_sink_count(out, layout->rows.items[row].type);
                rtk_sink_count(out, layout->rows.items[row].count);
            }
        }
    }
}

static void write_objects(writer *self) {
    rtk_sink *out = &self->body;
    rtk_sink_count(out, self->index.objects.count);
    uint64_t serial = 0;
    for (size_t i = 0; i < self->index.objects.count; i++) {
        rtk_id id = self->index.objects.items[i];
        const rtk_map_entry *mark = rtk_map_find(&self->setup->marks, id);
        const rtk_object *outside = i < self->whole_count ? NULL : rtk_lookup_any(self->world, id);
        rtk_presence presence = i < self->whole_count ? RTK_SAVED_WHOLE : RTK_SAVED_GONE;
        rtk_sink_count(out, id % RTK_MAX_POOLS);
        rtk_sink_integer(out, (int64_t)(rtk_serial_of(id) - serial));
        rtk_sink_count(out, outside ? RTK_SAVED_OUTSIDE : presence);
        rtk_sink_count(out, mark != NULL);
        if (mark)
            rtk_sink_fixed(out, mark->number, sizeof mark->number);
        if (outside)
            rtk_sink_count(out, outside->name ? number_text(self, outside->name) : 0);
        serial = rtk_serial_of(id);
    }
}

static void write_assets(writer *self) {
    rtk_sink *out = &self->body;
    out->has_failed |= !rtk_find_holders(&self->index);
    rtk_sink_count(out, self->index.assets.count);
    for (size_t i = 0; i < self->index.assets.count; i++) {
        const rtk_saved_asset *asset = &self->index.assets.items[i];
        rtk_sink_string(out, asset->kind);
        rtk_sink_string(out, asset->name);
        rtk_sink_string(out, asset->given_name);
        rtk_sink_fixed(out, asset->digest, sizeof asset->digest);
        rtk_sink_count(out, asset->is_stock);
        rtk_sink_count(out, asset->holder);
        rtk_sink_count(out, asset->rank);
    }
}

static void write_outlines(writer *self) {
    rtk_sink *out = &self->body;
    rtk_sink_count(out, self->index.assets.count);
    for (size_t i = 0; i < self->index.assets.count && !out->has_failed; i++) {
        rtk_outline outline;
        out->has_failed =
            !rtk_outline_of(&self->arena, self->index.assets.items[i].asset, &outline);
        rtk_sink_count(out, outline.count);
        for (uint32_t name = 0; name < outline.count && !out->has_failed; name++)
            rtk_sink_string(out, outline.names[name]);
    }
}

static void write_body(writer *self, rtk_bytes script) {
    rtk_sink *out = &self->body;
    rtk_sink_string(out, rtk_version());
    rtk_sink_integer(out, self->world->root->tick);
    rtk_sink_count(out, (uint64_t)self->world->root->def.tick_rate);
    rtk_sink_count(out, self->setup->serial);
    write_texts(self);
    write_kinds(self);
    write_objects(self);
    write_assets(self);
    write_outlines(self);
    rtk_sink_count(out, self->state.bytes.count);
    rtk_sink_bytes(out, self->state.bytes.items, self->state.bytes.count);
    rtk_sink_count(out, script.size);
    rtk_sink_bytes(out, script.data, script.size);
}

static rtk_status write_save(writer *self, rtk_bytes *out) {
    rtk_world *world = self->world;
    rtk_gather_everything(world);
    RTK_TRY(rtk_take_deferred(world));
    RTK_TRY(rtk_mark_setup(world));
    if (!write_state(self))
        return rtk_out_of_memory(&world->error);
    rtk_bytes script = {0};
    if (self->setup->script)
        RTK_TRY(self->setup->script->write(&self->index, &script));
    RTK_TRY(rtk_check_names(&self->index));
    write_body(self, script);
    if (self->body.has_failed)
        return rtk_out_of_memory(&world->error);
    rtk_bytes body = {self->body.bytes.items, self->body.bytes.count};
    RTK_TRY(rtk_pack_save(&world->allocator, body, out, &world->error));
    rtk_free(&world->allocator, self->setup->last_save);
    self->setup->last_save = (uint8_t *)out->data;
    return RTK_OK;
}

rtk_status rtk_world_serialize(rtk_world *world, rtk_bytes *out) {
    if (rtk_is_busy(world))
        return rtk_refuse(world, RTK_BUSY, "a world cannot be serialized from inside a callback");
    const rtk_allocator *allocator = &world->allocator;
    writer self = {.world = world,
                   .setup = rtk_setup_of(world),
                   .arena.allocator = *allocator,
                   .index.world = world,
                   .state.allocator = allocator,
                   .body.allocator = allocator};
    if (!self.setup)
        return RTK_NO_MEMORY;
    rtk_status status = write_save(&self, out);
    if (self.setup->script)
        self.setup->script->finish(&self.index);
    rtk_save_index_free(&self.index);
    rtk_array_free(allocator, &self.texts);
    rtk_map_free(allocator, &self.text_numbers);
    rtk_array_free(allocator, &self.state.bytes);
    rtk_array_free(allocator, &self.body.bytes);
    rtk_arena_free(&self.arena);
    return status;
}
