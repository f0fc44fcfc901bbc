#include "base/asset.h"

#include "base/error.h"
#include "base/key.h"

#include <string.h>

void *rtk_asset_create(const rtk_allocator *allocator, const rtk_asset_kind *kind,
                       const char *name) {
    rtk_arena arena = {.allocator = allocator ? *allocator : (rtk_allocator){0}};
    const size_t padding = 32;
    if (!rtk_arena_reserve(&arena, kind->size + (name ? strlen(name) : 0) + padding))
        return NULL;
    rtk_asset *asset = rtk_arena_allocate(&arena, 1, kind->size);
    const char *own_name = rtk_arena_text(&arena, name);
    if (!asset || !own_name) {
        rtk_arena_free(&arena);
        return NULL;
    }
    asset->kind = kind;
    asset->name = own_name;
    asset->digest = rtk_hash_word(rtk_hash_word(0, rtk_name_of(kind->name)), rtk_name_of(own_name));
    asset->arena = arena;
    atomic_init(&asset->references, 1);
    return asset;
}

bool rtk_asset_use(rtk_asset *asset, const void *used) {
    const rtk_asset *other = used;
    if (!other)
        return true;
    if (!rtk_array_push(&asset->arena.allocator, &asset->uses, other))
        return false;
    rtk_retain(other);
    asset->has_host_values |= other->has_host_values;
    asset->digest = rtk_hash_word(asset->digest, other->digest);
    return true;
}

bool rtk_asset_keep_value(rtk_asset *asset, rtk_value *value) {
    if (value->type == RTK_TYPE_TEXT) {
        value->text = rtk_arena_text(&asset->arena, value->text);
        return value->text != NULL;
    }
    return value->type != RTK_TYPE_ASSET || rtk_asset_use(asset, value->asset);
}

static bool is_counted(rtk_asset *asset) {
    return asset && atomic_load_explicit(&asset->references, memory_order_relaxed) > 0;
}

void rtk_retain(const void *asset) {
    rtk_asset *self = (rtk_asset *)asset;
    if (is_counted(self))
        atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
}

static void drop_reference(const rtk_asset *asset, rtk_asset **to_free) {
    rtk_asset *self = (rtk_asset *)asset;
    if (is_counted(self) && atomic_fetch_sub(&self->references, 1) == 1) {
        self->next_to_free = *to_free;
        *to_free = self;
    }
}

/* A loop, not recursion: a clip derived from a derived clip may be any number of assets deep. */
void rtk_release(const void *asset) {
    rtk_asset *to_free = NULL;
    drop_reference(asset, &to_free);
    while (to_free) {
        rtk_asset *self = to_free;
        to_free = self->next_to_free;
        if (self->kind->destroy)
            self->kind->destroy(self);
        for (size_t i = 0; i < self->uses.count; i++)
            drop_reference(self->uses.items[i], &to_free);
        rtk_array_free(&self->arena.allocator, &self->uses);
        rtk_arena_free(&self->arena);
    }
}

const char *rtk_asset_name(const void *asset) {
    return ((const rtk_asset *)asset)->name;
}

const char *rtk_asset_kind_name(const void *asset) {
    return ((const rtk_asset *)asset)->kind->name;
}

size_t rtk_asset_bytes(const void *asset) {
    return ((const rtk_asset *)asset)->arena.bytes;
}

static void host_value_destroy(void *asset) {
    const rtk_host_value *self = asset;
    if (self->def.release)
        self->def.release(self->def.context);
}

const rtk_asset_kind rtk_host_value_kind = {
    .name = "host value", .size = sizeof(rtk_host_value), .destroy = host_value_destroy};

rtk_status rtk_host_value_create(const rtk_allocator *allocator, const rtk_host_value_def *def,
                                 rtk_host_value **out, rtk_error *error) {
    rtk_host_value *self = rtk_asset_create(allocator, &rtk_host_value_kind, NULL);
    if (!self)
        return rtk_out_of_memory(error);
    self->asset.has_host_values = true;
    self->def = *def;
    *out = self;
    return RTK_OK;
}

void *rtk_host_value_context(const rtk_host_value *value) {
    return value->def.context;
}
