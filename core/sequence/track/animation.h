/* What the animation track's poses, root motion, values and events share. */
#ifndef RTK_SEQUENCE_TRACK_ANIMATION_H
#define RTK_SEQUENCE_TRACK_ANIMATION_H

#include "sequence/compiler.h"
#include "sequence/player.h"
#include "world/entity.h"

/* How a section plays its clip. */
typedef struct rtk_clip_play {
    const rtk_clip *clip;
    double from, length; /* The part that it plays. */
    double offset, rate; /* Into that part. */
    bool loop;
} rtk_clip_play;

typedef struct rtk_clip_place {
    double laps;
    double time; /* In the clip. */
} rtk_clip_place;

rtk_clip_play rtk_clip_play_of(const rtk_section_def *def);
/* The very end of a lap belongs to that lap only if `is_last`. */
rtk_clip_place rtk_clip_place_after(const rtk_clip_play *play, double seconds, bool is_last);
/* The clip's time at a time of the section's own sequence. `lead` is from rtk_clip_lead. */
double rtk_clip_time_in(const rtk_clip_play *play, const rtk_section *section, double time,
                        double lead);

/* A clip that loops goes on while its sequencer waits, so it is these seconds of the section's own
 * sequence ahead. */
double rtk_clip_lead(const rtk_pass *pass, const rtk_placement *placement,
                     const rtk_clip_play *play);

/* Adds the travel of the track's clips to its target's position and rotation. */
rtk_status rtk_add_root_motion(rtk_compiler *compiler, const rtk_section_def *sections);

/* Adds a section for each property and parameter that the clip drives. `play` must last. */
rtk_status rtk_add_clip_values(rtk_compiler *compiler, const rtk_section_def *def,
                               const rtk_clip_play *play);
/* Of each of those properties that the entity cannot take. */
void rtk_warn_of_clip_values(rtk_world *world, const rtk_entity_state *entity,
                             const rtk_clip *clip);

typedef struct rtk_clip_cue {
    rtk_flicks time;
    const rtk_clip_event *event;
    uint32_t placement, order;
} rtk_clip_cue;

/* Lists in the context's `clip_cues`, by time, those from `low` to `high` inclusive. It lists none
 * if nothing would hear them. */
rtk_status rtk_find_clip_cues(const rtk_pass *pass, rtk_flicks low, rtk_flicks high);
/* Does the same for those that looping clips have passed while the sequencer waited in this
 * tick. */
rtk_status rtk_find_waiting_clip_cues(const rtk_pass *pass);

#endif
