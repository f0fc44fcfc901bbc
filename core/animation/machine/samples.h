/* From play heads and parameters to clips, times and weights. Nothing here changes state. */
#ifndef RTK_ANIMATION_MACHINE_SAMPLES_H
#define RTK_ANIMATION_MACHINE_SAMPLES_H

#include "animation/machine/state.h"

typedef struct rtk_sample {
    const rtk_clip *clip; /* NULL for what lies beneath its layer. */
    double weight;
    double speed, offset; /* How it keeps to its head's phase. */
    double time;          /* In the clip's seconds, once rtk_sample_layer has given it. */
    /* From a direct tree: it takes no share of the blend, and its change is added afterwards. */
    bool adds;
    bool plants_feet;
    bool is_matched;            /* It is from a motion database, whose warp its travel takes. */
    rtk_coast coast;            /* Only while it is being frozen. */
    const rtk_sync_track *sync; /* It is NULL unless a synced tree bends its time. */
} rtk_sample;

/* The working lists of one thread. */
typedef struct rtk_weighing {
    const rtk_allocator *allocator;
    RTK_ARRAY(rtk_sample) samples;
    RTK_ARRAY(double) weights;
} rtk_weighing;

/* A head's motion at the present parameters: a run of the view's samples. */
typedef struct rtk_weighed_motion {
    size_t first, end;
    double duration; /* Of a cycle. 0 if nothing in it has any length. */
    bool loops;
    bool has_windows;
    bool is_synced; /* Some of its samples have a sync track. */
} rtk_weighed_motion;

/* Appends the samples of what a head plays on a layer, which is its own or one synced to it. */
rtk_weighed_motion rtk_weigh(rtk_animator_view *view, uint32_t layer, const rtk_head *head,
                             double weight);
/* The same with their times, and for a frozen head too. */
void rtk_sample_head(rtk_animator_view *view, uint32_t layer, const rtk_head *head, double weight);
/* Makes the view's samples all that a layer shows, with their times. */
void rtk_sample_layer(rtk_animator_view *view, uint32_t layer);

/* The sample whose events and windows count: the first of the heaviest. NULL if none has a clip. */
static inline const rtk_sample *rtk_heaviest_sample(const rtk_weighing *weighing,
                                                    const rtk_weighed_motion *mix) {
    const rtk_sample *heaviest = NULL;
    for (size_t i = mix->first; i < mix->end; i++) {
        const rtk_sample *sample = &weighing->samples.items[i];
        if (sample->clip && (!heaviest || sample->weight > heaviest->weight))
            heaviest = sample;
    }
    return heaviest;
}

/* What has no length still takes a second a cycle, so that exit times come. */
static inline double rtk_cycle_seconds(double duration) {
    return duration > 0 ? duration : 1;
}

/* Where a head's phase puts the sample in its clip, in cycles, neither wrapped nor clamped. */
static inline double rtk_sample_position(const rtk_sample *sample, double phase) {
    double forwards = phase + sample->offset;
    double even = sample->speed > 0 ? forwards : !sample->clip->loop - forwards;
    return sample->sync ? rtk_sync_position(sample->sync, even) : even;
}

/* The inverse of that, for a loop. */
static inline double rtk_sample_phase(const rtk_sample *sample, double position) {
    double even = sample->sync ? rtk_sync_phase(sample->sync, position) : position;
    return (sample->speed > 0 ? even : -even) - sample->offset;
}

/* The cycles of its head that one of its clip's lasts. */
static inline double rtk_sample_cycles(const rtk_sample *sample) {
    return sample->sync ? (double)sample->sync->count / sample->sync->steps : 1;
}

/* The step that a synced sample is about to play, while its head moves at that rate. */
static inline rtk_sync_step rtk_sample_step(const rtk_sample *sample, double phase, double rate) {
    double forwards = phase + sample->offset;
    return rtk_sync_step_at(sample->sync, sample->speed > 0 ? forwards : -forwards,
                            (rate < 0) != (sample->speed < 0));
}

/* How fast its position changes, while its head moves at that rate. */
static inline double rtk_sample_rate(const rtk_sample *sample, double phase, double rate) {
    double even = sample->speed > 0 ? rate : -rate;
    return sample->sync ? even * rtk_sample_step(sample, phase, rate).slope : even;
}

/* floor(), which is many instructions on plain x86-64, and is mostly 0. */
static inline double rtk_whole_laps(double cycles) {
    return cycles > 0 && cycles < 1 ? 0 : floor(cycles);
}

/* The lap that a position is in. A lap's very end belongs to the next. */
static inline double rtk_lap_of(double position) {
    return rtk_whole_laps(position + RTK_CYCLE_TOLERANCE);
}

/* The clip's own time at that phase. */
static inline double rtk_sample_time(const rtk_sample *sample, double phase) {
    double position = rtk_sample_position(sample, phase);
    position -= sample->clip->loop ? rtk_lap_of(position) : 0;
    return rtk_clamp(position, 0, 1) * sample->clip->duration;
}

#endif
