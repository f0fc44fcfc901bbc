#include "io/draft.h"

#include <retake/humanoid.h>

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

/* A map that makes no avatar is a warning, and leaves `out` as it was. */
static rtk_status map_bones(rtk_draft *draft, const char *name, rtk_avatar **out,
                            rtk_error *error) {
    const rtk_allocator *allocator = &draft->arena.allocator;
    const rtk_model_def *whole = &draft->model;
    rtk_model_def rig_def = {name, whole->nodes, whole->node_count, .skins = whole->skins,
                             .skin_count = whole->skin_count};
    rtk_model *rig;
    RTK_TRY(rtk_model_create(allocator, &rig_def, &rig, error));
    rtk_error cause;
    rtk_status status = rtk_avatar_create(
        allocator, &(rtk_avatar_def){rig, draft->bones, draft->bone_count}, out, &cause);
    rtk_release(rig);
    if (status == RTK_OK)
        return RTK_OK;
    rtk_error_prepend(&cause, "the file's bone map is left out: ");
    bool warned = status != RTK_NO_MEMORY && rtk_draft_warn(draft, cause.message);
    return warned ? RTK_OK : rtk_out_of_memory(error);
}

static rtk_status create_model(const rtk_allocator *allocator, const rtk_model_def *def,
                               const rtk_avatar *avatar, rtk_model **out, rtk_error *error) {
    if (!avatar)
        return rtk_model_create(allocator, def, out, error);
    rtk_model *unmapped;
    RTK_TRY(rtk_model_create(allocator, def, &unmapped, error));
    rtk_status status = rtk_model_with_avatar(allocator, unmapped, avatar, out, error);
    rtk_release(unmapped);
    return status;
}

static rtk_status build(rtk_draft *draft, const char *name, double tolerance,
                        const rtk_clip **clips, rtk_model **out, rtk_error *error) {
    const rtk_allocator *allocator = &draft->arena.allocator;
    for (uint32_t i = 0; i < draft->clip_count; i++) {
        rtk_clip *clip;
        RTK_TRY(rtk_clip_create(allocator, &draft->clips[i], &clip, error));
        clips[i] = clip;
    }
    if (tolerance > 0)
        RTK_TRY(reduce_clips(draft, tolerance, clips, error));
    rtk_avatar *avatar = NULL;
    if (draft->bone_count)
        RTK_TRY(map_bones(draft, name, &avatar, error));
    rtk_model_def def = draft->model;
    def.name = name;
    def.clips = clips;
    def.clip_count = draft->clip_count;
    def.warnings = draft->warnings;
    def.warning_count = draft->warning_count;
    rtk_status status = create_model(allocator, &def, avatar, out, error);
    rtk_release(avatar);
    return status;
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
