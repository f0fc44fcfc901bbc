#include "io/draft.h"

#include <math.h>

bool rtk_draft_warn(rtk_draft *draft, const char *warning) {
    if (draft->warning_count == RTK_MAX_WARNINGS)
        return true;
    bool last = draft->warning_count + 1 == RTK_MAX_WARNINGS;
    const char *kept = last ? "more is left out" : rtk_arena_text(&draft->arena, warning);
    if (kept)
        draft->warnings[draft->warning_count++] = kept;
    return kept != NULL;
}

bool rtk_camera_sees(const rtk_model_camera *camera) {
    bool sees = camera->orthographic
                    ? camera->ortho_size > 0 && camera->near_plane >= 0
                    : camera->fov > 0 && camera->fov < 180 && camera->near_plane > 0;
    return sees && camera->far_plane > camera->near_plane && camera->aspect >= 0 &&
           isfinite(camera->aspect);
}

static rtk_status reduce_clips(const rtk_draft *draft, double tolerance, const rtk_clip **clips,
                               rtk_error *error) {
    const rtk_allocator *allocator = &draft->arena.allocator;
    rtk_model *still;
    RTK_TRY(rtk_model_create(allocator, &draft->model, &still, error));
    rtk_status status = RTK_OK;
    for (uint32_t i = 0; i < draft->clip_count && status == RTK_OK; i++) {
        rtk_clip *reduced = NULL;
        status = rtk_clip_reduce(allocator, clips[i], still, tolerance, &reduced, error);
        rtk_release(clips[i]);
        clips[i] = reduced;
    }
    rtk_release(still);
    return status;
}

static rtk_status build(const rtk_draft *draft, const char *name, double tolerance,
                        const rtk_clip **clips, rtk_model **out, rtk_error *error) {
    const rtk_allocator *allocator = &draft->arena.allocator;
    for (uint32_t i = 0; i < draft->clip_count; i++) {
        rtk_clip *clip;
        RTK_TRY(rtk_clip_create(allocator, &draft->clips[i], &clip, error));
        clips[i] = clip;
    }
    if (tolerance > 0)
        RTK_TRY(reduce_clips(draft, tolerance, clips, error));
    rtk_model_def def = draft->model;
    def.name = name;
    def.clips = clips;
    def.clip_count = draft->clip_count;
    def.warnings = draft->warnings;
    def.warning_count = draft->warning_count;
    return rtk_model_create(allocator, &def, out, error);
}

rtk_status rtk_draft_build(rtk_draft *draft, const char *name, double tolerance, rtk_model **out,
                           rtk_error *error) {
    const rtk_clip **clips = rtk_arena_new(&draft->arena, const rtk_clip *, draft->clip_count);
    if (!clips)
        return rtk_out_of_memory(error);
    rtk_status status = build(draft, name, tolerance, clips, out, error);
    for (uint32_t i = 0; i < draft->clip_count; i++)
        rtk_release(clips[i]);
    /* What a builder calls an invalid argument came from the file. */
    if (status == RTK_INVALID && error)
        error->status = RTK_MALFORMED;
    return status == RTK_INVALID ? RTK_MALFORMED : status;
}
