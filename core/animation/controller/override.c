/* Override controllers: another controller's machines, with some of its clips replaced. */
#include "animation/controller/controller.h"
#include "base/error.h"

#include <string.h>

static bool is_named(const rtk_clip *clip, const rtk_clip_override *override) {
    return override->name ? strcmp(clip->asset.name, override->name) == 0 : clip == override->clip;
}

/* The clip that a state of that path plays alone, in the first layer that has one; or NULL. */
static const rtk_clip *clip_of_state(const rtk_controller *source, const char *path) {
    for (uint32_t i = 0; path && i < source->layer_count; i++) {
        int32_t state = rtk_state_find(source, source->layers[i].root, path);
        if (state != RTK_NO_INDEX && rtk_asset_is(source->states[state].def.motion, &rtk_clip_kind))
            return source->states[state].def.motion;
    }
    return NULL;
}

static rtk_status refuse_unknown(const rtk_controller *source, const rtk_clip_override *override,
                                 rtk_error *error) {
    if (!override->name)
        return rtk_fail(error, RTK_NOT_FOUND, "the controller does not play clip '%s'",
                        override->clip->asset.name);
    rtk_suggestion suggestion = {.wrong = override->name};
    for (size_t i = 0; i < source->clips.count; i++)
        rtk_suggest(&suggestion, source->clips.items[i]->asset.name);
    return rtk_fail_unknown(error, "clip", &suggestion);
}

static rtk_status add_override(rtk_controller *self, const rtk_controller *source,
                               const rtk_clip_override *override, rtk_error *error) {
    if (!rtk_asset_is(override->replacement, &rtk_clip_kind) ||
        !(override->name || rtk_asset_is(override->clip, &rtk_clip_kind)))
        return rtk_fail(error, RTK_INVALID,
                        "each needs a name or a clip, and a clip to replace it");
    bool found = false;
    /* The original clips' names count first, then their replacements', and then the states'. */
    for (int pass = 0; pass < 3 && !found; pass++) {
        const rtk_clip *of_state = pass == 2 ? clip_of_state(source, override->name) : NULL;
        for (size_t i = 0; i < source->clips.count; i++) {
            const rtk_clip *clip = source->clips.items[i];
            if (pass == 2 ? clip != of_state
                          : !is_named(pass ? rtk_controller_clip(source, clip) : clip, override))
                continue;
            rtk_map_find(&self->overrides, (uintptr_t)clip)->pointer =
                (void *) override->replacement;
            found = true;
        }
    }
    return found ? RTK_OK : refuse_unknown(source, override, error);
}

static rtk_status fill(rtk_controller *self, const rtk_controller *source,
                       const rtk_clip_override *overrides, uint32_t count, rtk_error *error) {
    rtk_asset own = self->asset;
    *self = *source;
    self->asset = own;
    self->overrides = (rtk_map){0};
    for (size_t i = 0; i < source->clips.count; i++) {
        const rtk_clip *clip = source->clips.items[i];
        if (!rtk_map_put(&own.arena.allocator, &self->overrides, (uintptr_t)clip,
                         (void *)rtk_controller_clip(source, clip)))
            return rtk_out_of_memory(error);
    }
    for (uint32_t i = 0; i < count; i++)
        RTK_TRY_AT(add_override(self, source, &overrides[i], error), error, "clips: ");
    /* In the controller's order, so that the order of the overrides does not reach the digest. */
    bool kept = rtk_asset_use(&self->asset, source->original);
    for (size_t i = 0; kept && i < source->clips.count; i++)
        kept = rtk_asset_use(&self->asset, rtk_controller_clip(self, source->clips.items[i]));
    return kept ? RTK_OK : rtk_out_of_memory(error);
}

rtk_status rtk_controller_derive(const rtk_allocator *allocator, const rtk_controller *source,
                                 const char *name, const rtk_clip_override *overrides,
                                 uint32_t count, rtk_controller **out, rtk_error *error) {
    if (!rtk_asset_is(source, &rtk_controller_kind) || (count && !overrides))
        return rtk_fail(error, RTK_INVALID, "it needs a controller and a list of overrides");
    rtk_controller *self =
        rtk_asset_create(allocator, &rtk_controller_kind, name ? name : source->asset.name);
    if (!self)
        return rtk_out_of_memory(error);
    rtk_status status = fill(self, source, overrides, count, error);
    if (status == RTK_OK)
        *out = self;
    else
        rtk_release(self);
    return status;
}
