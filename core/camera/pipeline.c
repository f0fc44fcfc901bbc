#include "camera/pipeline.h"

#include "camera/focus.h"
#include "world/events.h"

/* ---- Targets ---- */

static bool was_warped(const rtk_sighting *last, const rtk_sampled_target *now) {
    return now->target.id && now->target.id == last->id && now->warps != last->warps;
}

rtk_targets rtk_sample_targets(const rtk_world *world, const rtk_vcam_object *vcam,
                               const rtk_object *follow, const rtk_object *look_at) {
    rtk_targets targets = {.follow = rtk_sample_target(world, follow)};
    targets.look_at = look_at == follow ? targets.follow : rtk_sample_target(world, look_at);
    targets.warped = was_warped(&vcam->followed, &targets.follow) ||
                     was_warped(&vcam->watched, &targets.look_at);
    return targets;
}

/* A target that is gone leaves its last sighting, so that the next is reached with damping. */
static void note_sighting(const rtk_vcam_object *vcam, const rtk_sighting *last,
                          const rtk_sampled_target *now) {
    rtk_sighting seen = {now->target.id, now->target.position, now->warps};
    if (seen.id)
        rtk_write(vcam, last, &seen, sizeof seen);
}

/* ---- Components ---- */

typedef struct update {
    const rtk_vcam_object *vcam;
    const rtk_live_component *slots[RTK_EXTENSION];
    uint64_t newest; /* Components that scripts add on the way wait for the next update. */
    rtk_camera_step step;
    rtk_camera camera;
} update;

static void run_slot(update *self, rtk_slot slot, rtk_phase phase) {
    if (self->slots[slot])
        rtk_component_run(self->slots[slot], phase, &self->step, &self->camera);
}

static const rtk_live_component *extension_at(const update *self, uint32_t index) {
    rtk_id id = ((const rtk_id *)rtk_items(self->vcam, RTK_EXTENSIONS))[index];
    const void *live = rtk_lookup_any(self->step.world, id);
    return live && !rtk_is_newer(live, self->newest) ? live : NULL;
}

static void run_extensions(update *self, rtk_phase phase) {
    for (uint32_t i = 0; i < rtk_item_count(self->vcam, RTK_EXTENSIONS); i++) {
        const rtk_live_component *live = extension_at(self, i);
        if (live)
            rtk_component_run(live, phase, &self->step, &self->camera);
    }
}

static bool constrain(update *self, const rtk_live_component *live) {
    bool does = live && rtk_type_of_component(live)->constrain;
    if (does)
        rtk_component_constrain(live, &self->step, &self->camera);
    return does;
}

/* Only a component that avoids solids chooses another anchor than the subject. A manager that
 * changes nothing passes on the anchor of its child. */
static void run_constraints(update *self) {
    bool has_anchor = constrain(self, self->slots[RTK_BODY]);
    for (uint32_t i = 0; i < rtk_item_count(self->vcam, RTK_EXTENSIONS); i++)
        has_anchor |= constrain(self, extension_at(self, i));
    if (!has_anchor && (!rtk_is_manager(self->vcam) || self->slots[RTK_AIM]))
        self->camera.anchor = self->camera.subject;
}

static void tell_all(update *self, rtk_phase phase) {
    for (rtk_slot slot = RTK_BODY; slot < RTK_EXTENSION; slot++)
        run_slot(self, slot, phase);
    run_extensions(self, phase);
}

static void prime(const rtk_live_component *live) {
    if (live && !live->primed && rtk_is_alive(live))
        ((rtk_live_component *)rtk_edit(live))->primed = true;
}

static void prime_all(const update *self) {
    for (rtk_slot slot = RTK_BODY; slot < RTK_EXTENSION; slot++)
        prime(self->slots[slot]);
    for (uint32_t i = rtk_item_count(self->vcam, RTK_EXTENSIONS); i-- > 0;) {
        if (rtk_alive(self->step.world, ((const rtk_id *)rtk_items(self->vcam, RTK_EXTENSIONS))[i]))
            prime(extension_at(self, i));
        else
            rtk_remove_item(self->vcam, RTK_EXTENSIONS, i);
    }
}

/* ---- The stages ---- */

static void begin(update *self, const rtk_camera_pass *pass, const rtk_targets *targets,
                  double dt) {
    const rtk_vcam_object *vcam = self->vcam;
    const rtk_target *follow = &targets->follow.target, *look_at = &targets->look_at.target;
    for (rtk_slot slot = RTK_BODY; slot < RTK_EXTENSION; slot++) {
        rtk_id id = vcam->components[slot];
        self->slots[slot] = id ? (const void *)rtk_lookup_any(pass->world, id) : NULL;
    }
    self->newest = pass->world->store.serial;
    bool meets_target = (follow->id && !vcam->followed.id) || (look_at->id && !vcam->watched.id);
    self->step = (rtk_camera_step){
        .world = pass->world,
        .vcam = {vcam->object.id},
        .dt = dt,
        .aspect = pass->brain ? pass->brain->def.aspect : RTK_DEFAULT_ASPECT,
        .up = pass->brain ? rtk_brain_up(pass->brain) : RTK_Y,
        .follow = *follow,
        .look_at = *look_at,
        .previous = {vcam->predecessor},
        .snap = !vcam->is_current || meets_target || vcam->inheriting,
        .inherited = vcam->inheriting,
        .activated = vcam->activating,
        .is_repeat = targets->is_repeat,
        .turned = vcam->was_turned,
        .level = pass->brain ? pass->brain->level : RTK_IDENTITY,
    };
    self->step.warped = targets->warped && !self->step.snap;
    const rtk_target *subject = look_at->id ? look_at : follow;
    self->camera = (rtk_camera){
        .position = vcam->def.position,
        .rotation = vcam->def.rotation,
        .lens = vcam->def.lens,
        .subject = subject->id ? subject->position : vcam->state.subject,
        .anchor = follow->id ? follow->position : vcam->state.anchor,
        .blend_hint = vcam->def.blend_hint,
        .has_subject = subject->id != 0,
        .watches_subject = targets->is_watched && look_at->id,
    };
}

static void take_warp(update *self, const rtk_targets *targets) {
    bool follow_warped = was_warped(&self->vcam->followed, &targets->follow);
    self->step.warp = follow_warped
                          ? rtk_vec3_sub(self->step.follow.position, self->vcam->followed.position)
                          : rtk_vec3_sub(self->step.look_at.position, self->vcam->watched.position);
    if (follow_warped && self->slots[RTK_BODY])
        self->camera.position = rtk_vec3_add(self->camera.position, self->step.warp);
    tell_all(self, RTK_ON_WARP);
}

static void keep_rotation(const update *self, rtk_quat *kept) {
    if (self->slots[RTK_AIM])
        *kept = self->camera.rotation;
}

/* `kept` becomes what the body and aim made of the camera, without anyone's corrections. */
static void run_stages(update *self, rtk_transform *kept) {
    rtk_camera *camera = &self->camera;
    const rtk_live_component *aim = self->slots[RTK_AIM];
    *kept = (rtk_transform){camera->position, camera->rotation};
    run_extensions(self, RTK_BEFORE);
    rtk_vec3 shift = rtk_vec3_sub(camera->position, kept->position);

    if (aim && rtk_type_of_component(aim)->aims_first) {
        run_slot(self, RTK_AIM, RTK_UPDATE);
        keep_rotation(self, &kept->rotation);
        self->step.aimed = true;
    }
    if (self->slots[RTK_BODY]) {
        rtk_quat before = camera->rotation;
        run_slot(self, RTK_BODY, RTK_UPDATE);
        kept->position = rtk_vec3_sub(camera->position, shift);
        /* An aim goes on from its own last rotation, whatever the body would have. */
        if (aim && (self->step.aimed || !self->step.snap))
            camera->rotation = before;
        else if (!rtk_quat_equal(camera->rotation, before))
            kept->rotation = camera->rotation;
    }
    run_extensions(self, RTK_AFTER_BODY);
    if (!self->step.aimed) {
        run_slot(self, RTK_AIM, RTK_UPDATE);
        keep_rotation(self, &kept->rotation);
    }
    run_extensions(self, RTK_AFTER_AIM);
    rtk_vec3 steady = camera->position;
    run_slot(self, RTK_NOISE, RTK_UPDATE);
    run_extensions(self, RTK_AFTER_NOISE);
    self->step.shake = rtk_vec3_sub(camera->position, steady);
    camera->rotation = rtk_quat_normalize(camera->rotation);
    run_extensions(self, RTK_AFTER_FINALIZE);
    run_constraints(self);
    camera->rotation = rtk_add_dutch(camera->rotation, camera->lens.dutch);
}

static void note_update(const rtk_vcam_object *vcam, const rtk_targets *targets) {
    note_sighting(vcam, &vcam->followed, &targets->follow);
    note_sighting(vcam, &vcam->watched, &targets->look_at);
    if (vcam->is_current && !vcam->activating && !vcam->inheriting && !vcam->was_turned &&
        vcam->missed == 0)
        return;
    rtk_vcam_object *self = rtk_edit(vcam);
    self->is_current = true;
    self->activating = self->inheriting = self->was_turned = false;
    self->predecessor = 0;
    self->missed = 0;
}

void rtk_run_pipeline(rtk_camera_pass *pass, const rtk_vcam_object *vcam,
                      const rtk_targets *targets, double dt) {
    update self;
    self.vcam = vcam;
    begin(&self, pass, targets, dt);
    rtk_transform start = {vcam->def.position, vcam->def.rotation}, kept;
    if (self.step.warped || (self.step.snap && !self.step.activated))
        rtk_cache_of(vcam)->jumped = pass->context->passes;
    if (self.step.warped)
        take_warp(&self, targets);
    note_update(vcam, targets);
    if (self.step.activated)
        tell_all(&self, RTK_ON_ACTIVATE);
    if (rtk_is_manager(vcam))
        ((const rtk_vcam_kind *)rtk_kind_of(vcam))->manage(pass, vcam, &self.step, &self.camera);
    run_stages(&self, &kept);
    if (!rtk_is_alive(vcam))
        return;
    prime_all(&self);
    rtk_finish_lens(vcam, &self.step, &self.camera);

    /* Arithmetic that has overflowed is dropped: the picture holds, and starts afresh next time. */
    if (!rtk_camera_is_finite(&self.camera) || !rtk_vec3_finite(kept.position)) {
        ((rtk_vcam_object *)rtk_edit(vcam))->is_current = false;
        return;
    }
    /* A script may have placed the vcam meanwhile, which stands unless the stages moved it. */
    if (!rtk_vec3_equal(kept.position, start.position))
        rtk_write(vcam, &vcam->def.position, &kept.position, sizeof kept.position);
    if (!rtk_quat_equal(kept.rotation, start.rotation))
        rtk_write(vcam, &vcam->def.rotation, &kept.rotation, sizeof kept.rotation);
    rtk_write(vcam, &vcam->state, &self.camera, sizeof self.camera);
}

rtk_camera rtk_preview_vcam(rtk_world *world, const rtk_brain_object *brain,
                            const rtk_vcam_object *vcam) {
    const rtk_object *follow = rtk_lookup_any(world, rtk_follow_of(world, vcam));
    const rtk_object *look_at = rtk_lookup_any(world, rtk_look_at_of(world, vcam));
    rtk_targets targets = rtk_sample_targets(world, vcam, follow, look_at ? look_at : follow);
    targets.is_repeat = true;
    update self = {.vcam = vcam};
    begin(&self, &(rtk_camera_pass){.world = world, .brain = brain}, &targets, 0);
    self.step.snap = true;
    rtk_component_preview(self.slots[RTK_BODY], &self.step, &self.camera);
    rtk_component_preview(self.slots[RTK_AIM], &self.step, &self.camera);
    self.camera.lens.dutch = 0;
    return self.camera;
}
