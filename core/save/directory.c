#include "save/directory.h"

#include "save/container.h"

#include <retake/save.h>

enum { MOST_PARTS = 64 };

typedef struct reading {
    rtk_directory *out;
    rtk_source in;
    bool is_out_of_memory;
} reading;

/* A failure empties the source, so every loop that follows ends at once. */
static void *allocate(reading *self, uint32_t *count, size_t item_size) {
    *count = rtk_source_length(&self->in);
    if (*count > RTK_MAX_SAVE_BYTES / item_size)
        rtk_source_fail(&self->in);
    void *items = self->in.has_failed
                      ? NULL
                      : rtk_arena_allocate(&self->out->arena, (size_t)*count + 1, item_size);
    self->is_out_of_memory |= !items && !self->in.has_failed;
    if (!items) {
        *count = 0;
        rtk_source_fail(&self->in);
    }
    return items;
}

static const char *read_string(reading *self) {
    rtk_bytes bytes = rtk_source_bytes(&self->in, rtk_source_length(&self->in));
    char *text = bytes.size ? rtk_arena_allocate(&self->out->arena, bytes.size + 1, 1) : NULL;
    self->is_out_of_memory |= bytes.size && !text;
    return text ? memcpy(text, bytes.data, bytes.size) : "";
}

static void read_head(reading *self) {
    rtk_directory *out = self->out;
    out->release = read_string(self);
    out->tick = rtk_source_integer(&self->in);
    out->tick_rate = rtk_source_up_to(&self->in, INT32_MAX);
    out->setup_serial = rtk_source_count(&self->in);
    if (out->setup_serial > RTK_HIGHEST_SAVED_SERIAL)
        rtk_source_fail(&self->in);
}

static void read_texts(reading *self) {
    rtk_directory *out = self->out;
    out->texts = allocate(self, &out->text_count, sizeof *out->texts);
    for (uint32_t i = 0; i < out->text_count; i++) {
        rtk_saved_text *text = &out->texts[i];
        uint64_t length = rtk_source_count(&self->in);
        if (length) {
            text->bytes = rtk_source_bytes(&self->in, length - 1);
            text->key = rtk_name_of_bytes((const char *)text->bytes.data, text->bytes.size);
        } else {
            text->key = rtk_key_make(RTK_KEY_NAME, rtk_source_fixed(&self->in, sizeof(uint64_t)));
        }
    }
}

/* Every row takes at least a byte, so a list cannot be longer than the save. */
static void read_part(reading *self, rtk_saved_part *part) {
    part->name = read_string(self);
    part->rows = allocate(self, &part->row_count, sizeof *part->rows);
    if (!part->row_count)
        rtk_source_fail(&self->in);
    for (uint32_t i = 0; i < part->row_count; i++) {
        rtk_saved_row *row = &part->rows[i];
        row->name = read_string(self);
        row->type = (rtk_saved_type)rtk_source_up_to(&self->in, RTK_SAVED_TYPE_COUNT - 1);
        row->count = rtk_source_up_to(&self->in, RTK_MAX_SAVE_BYTES);
        if (!row->count)
            rtk_source_fail(&self->in);
    }
}

static void read_kinds(reading *self) {
    rtk_directory *out = self->out;
    out->kinds = allocate(self, &out->kind_count, sizeof *out->kinds);
    if (out->kind_count > RTK_MAX_POOLS)
        rtk_source_fail(&self->in);
    for (uint32_t i = 0; i < out->kind_count; i++) {
        rtk_saved_kind *kind = &out->kinds[i];
        kind->name = read_string(self);
        kind->parts = allocate(self, &kind->part_count, sizeof *kind->parts);
        if (kind->part_count > MOST_PARTS)
            rtk_source_fail(&self->in);
        for (uint32_t part = 0; part < kind->part_count; part++)
            read_part(self, &kind->parts[part]);
    }
}

static void read_objects(reading *self) {
    rtk_directory *out = self->out;
    rtk_source *in = &self->in;
    out->objects = allocate(self, &out->object_count, sizeof *out->objects);
    uint64_t serial = 0;
    for (uint32_t i = 0; i < out->object_count && !in->has_failed; i++) {
        rtk_saved_object *object = &out->objects[i];
        object->kind = rtk_source_up_to(in, RTK_MAX_POOLS);
        object->serial = serial += (uint64_t)rtk_source_integer(in);
        object->presence = (rtk_presence)rtk_source_up_to(in, RTK_SAVED_OUTSIDE);
        if (rtk_source_up_to(in, 1))
            object->mark = rtk_source_fixed(in, sizeof object->mark);
        if (object->presence == RTK_SAVED_OUTSIDE)
            object->name = rtk_source_up_to(in, out->text_count);
        bool is_whole = object->presence == RTK_SAVED_WHOLE;
        if (object->kind >= out->kind_count || !serial || serial > RTK_HIGHEST_SAVED_SERIAL ||
            (is_whole && !out->kinds[object->kind].part_count))
            rtk_source_fail(in);
        else
            out->kinds[object->kind].object_count += is_whole;
    }
}

static void read_assets(reading *self) {
    rtk_directory *out = self->out;
    out->assets = allocate(self, &out->asset_count, sizeof *out->assets);
    for (uint32_t i = 0; i < out->asset_count; i++) {
        rtk_saved_asset *asset = &out->assets[i];
        asset->kind = read_string(self);
        asset->name = read_string(self);
        asset->given_name = read_string(self);
        asset->digest = rtk_source_fixed(&self->in, sizeof asset->digest);
        asset->is_stock = rtk_source_up_to(&self->in, 1);
        asset->holder = rtk_source_up_to(&self->in, out->asset_count);
        asset->rank = rtk_source_up_to(&self->in, UINT32_MAX);
    }
}

static void read_outlines(reading *self) {
    rtk_directory *out = self->out;
    uint32_t count;
    out->outlines = allocate(self, &count, sizeof *out->outlines);
    if (count != out->asset_count)
        rtk_source_fail(&self->in);
    for (uint32_t i = 0; i < count; i++) {
        rtk_outline *outline = &out->outlines[i].outline;
        outline->names = allocate(self, &outline->count, sizeof *outline->names);
        for (uint32_t name = 0; name < outline->count; name++)
            outline->names[name] = read_string(self);
    }
}

static void read_rest(reading *self) {
    self->out->state = rtk_source_bytes(&self->in, rtk_source_count(&self->in));
    self->out->script = rtk_source_bytes(&self->in, rtk_source_count(&self->in));
    if (rtk_source_left(&self->in))
        rtk_source_fail(&self->in);
}

rtk_status rtk_read_directory(rtk_directory *self, rtk_bytes save, rtk_error *error) {
    static const struct {
        void (*read)(reading *);
        const char *name;
    } sections[] = {{read_head, "head"},
                    {read_texts, "list of text"},
                    {read_kinds, "list of kinds"},
                    {read_objects, "list of objects"},
                    {read_assets, "list of assets"},
                    {read_outlines, "list of outlines"},
                    {read_rest, "length"}};
    rtk_bytes body = {0};
    RTK_TRY(rtk_unpack_save(&self->arena, save, &self->version, &body, error));
    reading progress = {self, {body.data, body.data + body.size}};
    for (size_t i = 0; i < RTK_COUNT(sections); i++) {
        sections[i].read(&progress);
        if (progress.is_out_of_memory)
            return rtk_out_of_memory(error);
        if (progress.in.has_failed)
            return rtk_fail(error, RTK_MALFORMED, "the save's %s is malformed", sections[i].name);
    }
    return RTK_OK;
}
