/* A .glb being written: its JSON and its binary chunk. Failure sticks, so callers check once. */
#ifndef RTK_IO_EXPORT_GLB_H
#define RTK_IO_EXPORT_GLB_H

#include "base/error.h"
#include "base/map.h"
#include "io/gltf/accessor.h"

typedef struct rtk_glb {
    rtk_allocator allocator;
    json_t *root;
    RTK_ARRAY(uint8_t) binary;
    rtk_map shared; /* Indices of what is written once and used often, plus 1. */
    rtk_status status;
} rtk_glb;

typedef enum rtk_glb_use {
    RTK_GLB_OTHER,
    RTK_GLB_VERTICES = 34962,
    RTK_GLB_INDICES = 34963
} rtk_glb_use;

typedef struct rtk_glb_array {
    const void *items;
    uint32_t count, width; /* Of 1 to 4 components, or 16. */
    rtk_gltf_component component;
    rtk_glb_use use;
    bool bounded; /* glTF wants its least and greatest floats. */
} rtk_glb_array;

void rtk_glb_open(rtk_glb *glb, const rtk_allocator *allocator);
void rtk_glb_close(rtk_glb *glb);
/* Returns `ok`; false is a failed allocation. */
bool rtk_glb_check(rtk_glb *glb, bool ok);

/* These take over `value`, which may be NULL from a failed allocation. */
void rtk_glb_set(rtk_glb *glb, json_t *owner, const char *key, json_t *value);
/* To the list at `key`, which it makes if need be, as glTF allows no empty one. Gives the index. */
int32_t rtk_glb_append(rtk_glb *glb, json_t *owner, const char *key, json_t *value);

json_t *rtk_glb_floats(rtk_glb *glb, const void *floats, size_t count);
/* In text that is not UTF-8, each byte past ASCII becomes '?'. NULL when out of memory. */
json_t *rtk_json_text(const rtk_allocator *allocator, const char *text);
/* An object with that name, if there is one. */
json_t *rtk_glb_named(rtk_glb *glb, const char *name);
int32_t rtk_glb_view(rtk_glb *glb, const void *bytes, size_t size, rtk_glb_use use);
int32_t rtk_glb_accessor(rtk_glb *glb, rtk_glb_array array);

json_t *rtk_glb_node(const rtk_glb *glb, int32_t node);
/* Every node needs attaching, to a parent or with RTK_NO_INDEX to the scene. */
int32_t rtk_glb_add_node(rtk_glb *glb, const char *name);
void rtk_glb_attach(rtk_glb *glb, int32_t node, int32_t parent);

rtk_status rtk_glb_error(const rtk_glb *glb, rtk_error *error);
rtk_status rtk_glb_save(rtk_glb *glb, const char *path, rtk_error *error);

#endif
