/* What a save holds, for a menu of saves or for `retake inspect`. */
#include "save/directory.h"

#include <retake/save.h>

typedef struct owned_info {
    rtk_save_info info;
    rtk_arena arena;
} owned_info;

static rtk_status describe(rtk_directory *saved, rtk_save_info **out, rtk_error *error) {
    owned_info *self = rtk_arena_new(&saved->arena, owned_info, 1);
    rtk_saved_kind_info *kinds =
        rtk_arena_new(&saved->arena, rtk_saved_kind_info, saved->kind_count + 1);
    rtk_saved_asset_info *assets =
        rtk_arena_new(&saved->arena, rtk_saved_asset_info, saved->asset_count + 1);
    if (!self || !kinds || !assets)
        return rtk_out_of_memory(error);
    self->info = (rtk_save_info){.version = saved->version,
                                 .release = saved->release,
                                 .tick = saved->tick,
                                 .tick_rate = (int32_t)saved->tick_rate,
                                 .kinds = kinds,
                                 .assets = assets,
                                 .asset_count = saved->asset_count,
                                 .script = saved->script};
    for (uint32_t i = 0; i < saved->kind_count; i++) {
        const rtk_saved_kind *kind = &saved->kinds[i];
        if (kind->object_count)
            kinds[self->info.kind_count++] = (rtk_saved_kind_info){kind->name, kind->object_count};
    }
    for (uint32_t i = 0; i < saved->asset_count; i++) {
        const rtk_saved_asset *asset = &saved->assets[i];
        assets[i] = (rtk_saved_asset_info){asset->kind,
                                           *asset->given_name ? asset->given_name : asset->name};
    }
    self->arena = saved->arena;
    *out = &self->info;
    return RTK_OK;
}

rtk_status rtk_save_info_create(const rtk_allocator *allocator, rtk_bytes save, rtk_save_info **out,
                                rtk_error *error) {
    rtk_directory saved = {.arena.allocator = allocator ? *allocator : (rtk_allocator){0}};
    rtk_status status = rtk_read_directory(&saved, save, error);
    if (status == RTK_OK)
        status = describe(&saved, out, error);
    if (status != RTK_OK)
        rtk_arena_free(&saved.arena);
    return status;
}

void rtk_save_info_destroy(rtk_save_info *info) {
    if (!info)
        return;
    rtk_arena arena = ((owned_info *)info)->arena;
    rtk_arena_free(&arena);
}
