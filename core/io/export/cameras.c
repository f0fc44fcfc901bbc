/* Samples the camera of each brain and, with `shots`, of each vcam that has gone live. */
#include "io/export/exporter.h"

#include "base/maths.h"

/* glTF has no endless orthographic lens, and no perspective one that starts at the eye. */
#define FARTHEST 1e6F
#define NEAREST 1e-4F

/* The object is the brain, or a vcam that it shows. */
static rtk_status sample_camera(rtk_exporter *self, rtk_id object, rtk_id brain,
                                const rtk_camera *camera, rtk_error *error) {
    const rtk_lens *lens = &camera->lens;
    bool flat = lens->projection == RTK_ORTHOGRAPHIC;
    rtk_actor *actor = rtk_actor_of_camera(self, object, flat, isfinite(lens->far_plane));
    if (!actor)
        return rtk_glb_error(&self->glb, error);
    if (actor->seen == self->captures)
        return RTK_OK;
    actor->is_shot = object != brain;
    /* A vcam is not followed while it is out of the picture, so it comes back with a jump. */
    bool jump = rtk_exporter_get(self, brain, "jumped").boolean ||
                (actor->is_shot && actor->seen + 1 != self->captures);
    float aspect = (float)rtk_exporter_get(self, brain, "aspect").number;
    float height = flat ? lens->ortho_size : (float)rtk_radians(lens->fov);
    const float numbers[] = {height, flat ? height * aspect : aspect,
                             rtk_maxf(lens->near_plane, NEAREST),
                             isfinite(lens->far_plane) ? lens->far_plane : FARTHEST};
    rtk_exporter_sample_transform(self, actor->first_channel, jump,
                                  (rtk_transform){camera->position, camera->rotation, RTK_ONE});
    size_t first = actor->first_channel + RTK_TRANSFORM_CHANNELS;
    for (size_t i = 0; i < RTK_COUNT(numbers) && first + i < actor->end_channel; i++)
        rtk_exporter_sample(self, first + i, jump, &numbers[i]);
    actor->seen = self->captures;
    return RTK_OK;
}

/* A vcam that is blending out is still in the picture, so the earlier ones count too. */
static rtk_status sample_shots(rtk_exporter *self, rtk_brain brain, rtk_error *error) {
    for (size_t i = 0; i < self->cuts.vcams.count; i++) {
        rtk_vcam vcam = {self->cuts.vcams.items[i]};
        rtk_camera camera;
        if (rtk_brain_is_live(self->world, brain, vcam) &&
            rtk_vcam_state(self->world, vcam, &camera) == RTK_OK)
            RTK_TRY(sample_camera(self, vcam.id, brain.id, &camera, error));
    }
    return RTK_OK;
}

rtk_status rtk_capture_brain(rtk_exporter *self, rtk_id id, rtk_error *error) {
    rtk_brain brain = {id};
    /* The first picture also stands for the moment before the world's first frame. */
    double time = self->has_filmed ? self->time : 0;
    if ((self->def.shots || self->def.format == RTK_EXPORT_OTIO) &&
        !rtk_cut_list_note(&self->cuts, self->world, brain, time, self->time - self->previous_time))
        return rtk_out_of_memory(error);
    if (self->def.format != RTK_EXPORT_GLB)
        return RTK_OK;
    rtk_camera camera;
    rtk_status status = rtk_brain_output(self->world, brain, &camera);
    if (status != RTK_OK)
        return rtk_fail(error, status, "%s", rtk_world_error(self->world));
    RTK_TRY(sample_camera(self, id, id, &camera, error));
    return sample_shots(self, brain, error);
}

static bool has_changing_lens(const rtk_exporter *self, const rtk_actor *actor) {
    for (size_t i = actor->first_channel; i < actor->end_channel; i++) {
        if (self->channels.items[i].projection && self->channels.items[i].times.count > 1)
            return true;
    }
    return false;
}

void rtk_warn_of_changing_lenses(rtk_exporter *self) {
    for (size_t i = 0; i < self->actors.count; i++) {
        const rtk_actor *actor = &self->actors.items[i];
        if (actor->is_shot != self->def.shots || !has_changing_lens(self, actor))
            continue;
        json_t *name = json_object_get(rtk_glb_node(&self->glb, actor->node), "name");
        rtk_error warning = {0};
        rtk_error_append(&warning,
                         "the lens of camera '%.100s' changes. Many readers, such as Blender 3.4, "
                         "ignore that (KHR_animation_pointer) and keep the first lens%s",
                         name ? json_string_value(name) : "",
                         self->def.shots ? ""
                                         : ". Export with shots (--shots) to give each vcam a "
                                           "camera with its own lens");
        rtk_exporter_warn(self, warning.message);
    }
}
