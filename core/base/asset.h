/* What all assets have in common. Each kind's struct starts with an rtk_asset. */
#ifndef RTK_BASE_ASSET_H
#define RTK_BASE_ASSET_H

#include "base/memory.h"

#include <stdatomic.h>

typedef struct rtk_asset_kind {
    const char *name;
    const char *family; /* Optional: a second name that fields may ask for, such as "motion". */
    size_t size;
    void (*destroy)(void *asset); /* Optional, for what is not in the arena. */
} rtk_asset_kind;

typedef struct rtk_asset {
    const rtk_asset_kind *kind;
    const char *name;
    /* Stands for it in a world's hash. It starts from the kind and the name; a builder folds in
     * the content, and never an address. */
    uint64_t digest;
    atomic_uint references; /* 0 for a static asset, which lives for ever. */
    bool has_host_values;   /* It is an rtk_host_value, or uses one however indirectly. */
    bool has_recipe;        /* A script keeps the definition from which a load can build it. */
    rtk_arena arena;        /* All its memory, this struct included. */
    RTK_ARRAY(const struct rtk_asset *) uses;
    struct rtk_asset *next_to_free;
} rtk_asset;

struct rtk_host_value {
    rtk_asset asset;
    rtk_host_value_def def;
    int64_t number; /* A binding may find its own side of the value by this. It starts as 0. */
};

extern const rtk_asset_kind rtk_host_value_kind;

/* A zeroed asset with one reference, or NULL. A builder that fails halfway just releases it. */
void *rtk_asset_create(const rtk_allocator *allocator, const rtk_asset_kind *kind,
                       const char *name);
/* Keeps `used`, which may be NULL, for as long as `asset`. False when out of memory. */
bool rtk_asset_use(rtk_asset *asset, const void *used);
/* Makes a value the asset's own: copies its text, or keeps its asset. */
bool rtk_asset_keep_value(rtk_asset *asset, rtk_value *value);

/* Part of the library, and known by its name. */
static inline bool rtk_asset_is_stock(const void *asset) {
    return atomic_load_explicit(&((rtk_asset *)asset)->references, memory_order_relaxed) == 0;
}

static inline bool rtk_asset_is(const void *asset, const rtk_asset_kind *kind) {
    return asset && ((const rtk_asset *)asset)->kind == kind;
}

#endif
