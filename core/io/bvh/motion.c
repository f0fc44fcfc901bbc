/* The frames of a BVH file, as one clip. */
#include "io/bvh/reader.h"
#include "io/euler.h"

enum { TRACKS_PER_JOINT = 3 };

typedef struct motion {
    rtk_bvh *bvh;
    size_t frames_line;
    double claimed_frames, frame_time;
    uint32_t frames; /* It is less than the claim if the text is too short to hold so many. */
    size_t width;    /* A frame has this many numbers. */
    rtk_clip_track *tracks;
    uint32_t track_count;
} motion;

static rtk_status read_header(motion *self) {
    rtk_bvh *bvh = self->bvh;
    RTK_TRY(rtk_bvh_expect(bvh, "MOTION"));
    RTK_TRY(rtk_bvh_expect(bvh, "Frames"));
    rtk_bvh_accept(bvh, ":");
    rtk_bytes count = bvh->rest;
    RTK_TRY(rtk_bvh_number(bvh, "a count of frames", &self->claimed_frames));
    self->frames_line = rtk_bvh_line(bvh);
    if (self->claimed_frames < 0 || self->claimed_frames != floor(self->claimed_frames)) {
        bvh->rest = count;
        return rtk_bvh_expected(bvh, "a count of frames");
    }
    if (!rtk_bvh_accept(bvh, "FrameTime") &&
        !(rtk_bvh_accept(bvh, "Frame") && rtk_bvh_accept(bvh, "Time")))
        return rtk_bvh_expected(bvh, "Frame Time");
    rtk_bvh_accept(bvh, ":");
    RTK_TRY(rtk_bvh_number(bvh, "the seconds of a frame", &self->frame_time));
    if (!(self->frame_time > 0))
        return rtk_fail(bvh->error, RTK_MALFORMED, "line %zu: its Frame Time must be above 0",
                        rtk_bvh_line(bvh));
    return RTK_OK;
}

static rtk_status truncated(const motion *self, uint32_t frames) {
    return rtk_fail(self->bvh->error, RTK_MALFORMED,
                    "line %zu: truncated: it claims %.0f frames, but holds only %u",
                    self->frames_line, self->claimed_frames, frames);
}

/* A number and its space take two bytes, so a false claim cannot ask for much memory. */
static rtk_status count_frames(motion *self) {
    rtk_bvh *bvh = self->bvh;
    double moving_joints = 0;
    for (size_t i = 0; i < bvh->joints.count; i++) {
        self->width += bvh->joints.items[i].channel_count;
        moving_joints += bvh->joints.items[i].channel_count > 0;
    }
    double room = self->width ? floor((double)bvh->rest.size / 2 / (double)self->width) : 1;
    double frames = rtk_min(self->claimed_frames, room);
    if (frames * moving_joints > RTK_MAX_KEYS)
        return rtk_fail(bvh->error, RTK_LIMIT, "line %zu: its keys are past the limit of %d a clip",
                        self->frames_line, RTK_MAX_KEYS);
    self->frames = (uint32_t)frames;
    if (self->claimed_frames == 0 && self->width && rtk_bvh_peek(bvh).size)
        return rtk_fail(bvh->error, RTK_MALFORMED, "line %zu: it claims no frames, but holds some",
                        self->frames_line);
    return frames || !self->claimed_frames ? RTK_OK : truncated(self, 0);
}

/* What a joint has no channel for gets one key, which holds it at rest. */
static bool add_track(motion *self, const rtk_bvh_joint *joint, rtk_channel channel,
                      const double *times) {
    rtk_keys keys = {.count = 1, .width = channel == RTK_CHANNEL_ROTATION ? 4 : 3, .times = times};
    for (uint32_t i = 0; i < joint->channel_count; i++)
        keys.count = joint->channels[i].channel == channel ? self->frames : keys.count;
    keys.values =
        rtk_arena_allocate(&self->bvh->draft->arena, keys.count, keys.width * sizeof(float));
    self->tracks[self->track_count++] = (rtk_clip_track){.channel = channel,
                                                         .target = joint->node.name,
                                                         .occurrence = joint->occurrence,
                                                         .keys = keys};
    return keys.values != NULL;
}

static rtk_status add_tracks(motion *self) {
    rtk_bvh *bvh = self->bvh;
    double *times = rtk_arena_new(&bvh->draft->arena, double, self->frames);
    self->tracks =
        rtk_arena_new(&bvh->draft->arena, rtk_clip_track, TRACKS_PER_JOINT * bvh->joints.count);
    bool ok = times && self->tracks;
    for (uint32_t i = 0; ok && i < self->frames; i++)
        times[i] = i * self->frame_time;
    for (size_t i = 0; self->frames && i < TRACKS_PER_JOINT * bvh->joints.count; i++) {
        const rtk_bvh_joint *joint = &bvh->joints.items[i / TRACKS_PER_JOINT];
        if (ok && !joint->is_end_site)
            ok = add_track(self, joint, (rtk_channel)(i % TRACKS_PER_JOINT), times);
    }
    return ok ? RTK_OK : rtk_out_of_memory(bvh->error);
}

/* A position channel takes the place of the offset. Each turn is about the axes that the turns
 * before it have left. */
static rtk_status read_joint(motion *self, const rtk_bvh_joint *joint, uint32_t frame,
                             const rtk_clip_track *tracks) {
    rtk_vec3 offset = joint->node.rest.position;
    float position[] = {offset.x, offset.y, offset.z}, scale[] = {1, 1, 1};
    rtk_quat rotation = RTK_IDENTITY;
    for (uint32_t i = 0; i < joint->channel_count; i++) {
        rtk_bvh_channel channel = joint->channels[i];
        double value;
        rtk_status status = rtk_bvh_number(self->bvh, "a number", &value);
        if (status != RTK_OK)
            return self->bvh->rest.size ? status : truncated(self, frame);
        if (channel.channel == RTK_CHANNEL_ROTATION)
            rotation = rtk_quat_mul(rotation, rtk_axis_turn(channel.axis, value));
        else
            (channel.channel == RTK_CHANNEL_SCALE ? scale : position)[channel.axis] = (float)value;
    }
    const void *const values[] = {position, &rotation, scale};
    for (int i = 0; i < TRACKS_PER_JOINT; i++) {
        const rtk_keys *keys = &tracks[i].keys;
        if (frame < keys->count)
            memcpy((float *)keys->values + (size_t)frame * keys->width, values[i],
                   keys->width * sizeof(float));
    }
    return RTK_OK;
}

/* After the first frame, only the joints that have channels are visited. */
static rtk_status read_frames(motion *self) {
    rtk_bvh *bvh = self->bvh;
    struct visit {
        const rtk_bvh_joint *joint;
        const rtk_clip_track *tracks;
    } *moving = rtk_arena_new(&bvh->draft->arena, struct visit, bvh->joints.count);
    if (!moving)
        return rtk_out_of_memory(bvh->error);
    size_t count = 0;
    const rtk_clip_track *tracks = self->tracks;
    for (size_t i = 0; self->frames && i < bvh->joints.count; i++) {
        const rtk_bvh_joint *joint = &bvh->joints.items[i];
        if (joint->is_end_site)
            continue;
        RTK_TRY(read_joint(self, joint, 0, tracks));
        if (joint->channel_count)
            moving[count++] = (struct visit){joint, tracks};
        tracks += TRACKS_PER_JOINT;
    }
    for (uint32_t frame = 1; frame < self->frames; frame++) {
        for (size_t i = 0; i < count; i++)
            RTK_TRY(read_joint(self, moving[i].joint, frame, moving[i].tracks));
    }
    return self->width && self->frames < self->claimed_frames ? truncated(self, self->frames)
                                                              : RTK_OK;
}

rtk_status rtk_bvh_read_motion(rtk_bvh *bvh) {
    /* Some tools save a skeleton alone. */
    if (!rtk_bvh_peek(bvh).size)
        return RTK_OK;
    motion self = {.bvh = bvh};
    RTK_TRY(read_header(&self));
    RTK_TRY(count_frames(&self));
    RTK_TRY(add_tracks(&self));
    RTK_TRY(read_frames(&self));
    rtk_clip_def *clip = rtk_arena_new(&bvh->draft->arena, rtk_clip_def, 1);
    if (!clip || (rtk_bvh_peek(bvh).size &&
                  !rtk_draft_warn(bvh->draft, "what follows the last frame is left out: "
                                              "check the count after Frames")))
        return rtk_out_of_memory(bvh->error);
    *clip = rtk_clip_default();
    clip->name = "";
    clip->duration = rtk_max(self.claimed_frames - 1, 0) * self.frame_time;
    clip->tracks = self.tracks;
    clip->track_count = self.track_count;
    bvh->draft->clips = clip;
    bvh->draft->clip_count = 1;
    return RTK_OK;
}
