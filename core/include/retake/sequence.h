/* Sequences, which are timelines of tracks, and the sequencers that play them in a world.
 *
 * Times are seconds; rtk_time_parse reads frames and timecodes. Inside, time is whole numbers, so
 * playing never drifts. */
#ifndef RETAKE_SEQUENCE_H
#define RETAKE_SEQUENCE_H

#include <retake/animation.h>
#include <retake/world.h>

RTK_BEGIN_DECLS

typedef struct rtk_sequence rtk_sequence;
typedef struct rtk_spline rtk_spline;

typedef struct rtk_sequencer {
    rtk_id id;
} rtk_sequencer;

#define RTK_MAX_SEQUENCE_DEPTH 32
#define RTK_MAX_SEQUENCE_NODES 1000000 /* Sections and events, with sub-sequences expanded. */
#define RTK_MAX_SEQUENCE_SECONDS 1e9
#define RTK_MAX_SEQUENCE_LAPS 64 /* Laps whose events fire in one tick. */

typedef enum rtk_sequencer_status {
    RTK_SEQUENCER_STOPPED,
    RTK_SEQUENCER_PLAYING,
    RTK_SEQUENCER_PAUSED
} rtk_sequencer_status;

/* What becomes of a property when its section, or the sequencer, is done with it. */
typedef enum rtk_finish { RTK_FINISH_INHERIT, RTK_FINISH_RESTORE, RTK_FINISH_KEEP } rtk_finish;

/* ---- Sections ---- */

typedef enum rtk_section_mode {
    RTK_SECTION_ABSOLUTE, /* Part of a weighted mean; the original makes up a weight short of 1. */
    RTK_SECTION_ADDITIVE, /* Added to that mean. */
    RTK_SECTION_RELATIVE, /* The original plus the value, as part of the mean. */
} rtk_section_mode;

/* A value over sequence time. All zeros contributes nothing. */
typedef struct rtk_keyed {
    rtk_value constant; /* Where there are no keys. */
    rtk_keys keys;      /* By their width: numbers, 2D vectors, vectors, colours or rotations. */
    const rtk_value *steps; /* For booleans and text: one for each key, in place of its floats. */
    bool facing;            /* Rotations came from rtk_facing, and are turned about for a camera. */
} rtk_keyed;

/* Ties a name of one's own to a target. */
typedef struct rtk_alias {
    const char *name, *target;
} rtk_alias;

typedef enum rtk_section_phase {
    RTK_SECTION_ENTER,
    RTK_SECTION_UPDATE,
    RTK_SECTION_EXIT
} rtk_section_phase;

/* What a custom section is told. Times are those of its own sequence. */
typedef struct rtk_section_update {
    rtk_section_phase phase;
    rtk_sequencer sequencer; /* On exit, it may be gone. */
    rtk_id target;           /* 0 if the track has none. */
    const char *name;
    rtk_value payload;
    double time, previous_time;
    double start, stop;
    double rate;       /* Of its own time, and never negative. */
    int32_t direction; /* 1 or -1 */
    rtk_sequencer_status status;
    bool jumped; /* It came here by a seek or a skip, not by playing. */
    float weight;
} rtk_section_update;

/* Runs in order with the sequencer's events, and may do anything that a handler may. */
typedef rtk_status rtk_section_handler(void *context, rtk_world *world,
                                       const rtk_section_update *update);

/* It covers `start` up to but not including `stop`, and the sequence's end if it reaches that. */
typedef struct rtk_section_def {
    const char *name;
    double start, stop;
    double ease_in, ease_out; /* Seconds. */
    const rtk_curve *curve;   /* The shape of both eases. */
    float weight;
    rtk_section_mode mode;

    /* Each type of track takes only some members, which rtk_track_type_describe lists. */
    rtk_keyed value; /* Property, visibility, time scale, fade; progress along a spline. */
    rtk_keyed position, rotation, scale; /* Transform, attach. */
    const rtk_spline *spline;            /* Transform: in place of `position`. */
    bool face;                           /* Transform: turns along the spline. */
    bool loop, root_motion;              /* Animation. `loop` counts, whatever the clip says. */
    const rtk_clip *clip;                /* Animation. */
    double clip_start, clip_stop;        /* Animation: the part of the clip to play. */
    double offset, rate;                 /* Animation, audio, sub-sequence. */
    const rtk_sequence *sequence;        /* Sub-sequence. */
    const rtk_alias *bindings;           /* Sub-sequence: from its targets to this sequence's. */
    size_t binding_count;
    const char *vcam;             /* Camera: a target. */
    const char *parent, *node;    /* Attach: a target, and perhaps a node of its model. */
    rtk_color color;              /* Fade. */
    rtk_section_handler *handler; /* Custom: called with the context of `context`, or NULL. */
    const rtk_host_value *context;
    rtk_value payload; /* Custom. */
    /* A property that holds an object, such as "focus_target", is set to this target. */
    const char *object;
    const char *text;    /* A subtitle shows this UTF-8. */
    const char *speaker; /* This is who says a subtitle's text, or NULL. */
    const char *file;    /* An audio section plays the sound that the host knows by this name. */
    rtk_keyed volume; /* An audio section's samples are multiplied by this; by 1 if it is empty. */
    bool loop_sound;  /* An audio section's file repeats. Its option is named "loop". */
    /* An animation, audio or subtitle section with this loops, and does not end until
     * rtk_sequencer_release is called. */
    bool until_released;
} rtk_section_def;

/* The whole sequence, at full weight, with linear eases. */
RTK_API rtk_section_def rtk_section_default(void);

/* ---- Tracks ---- */

typedef enum rtk_track_type {
    RTK_TRACK_PROPERTY,
    RTK_TRACK_TRANSFORM,
    RTK_TRACK_VISIBILITY,
    RTK_TRACK_ANIMATION,
    RTK_TRACK_CAMERA,
    RTK_TRACK_EVENT,
    RTK_TRACK_SEQUENCE,
    RTK_TRACK_ATTACH,
    RTK_TRACK_TIME_SCALE,
    RTK_TRACK_FADE,
    RTK_TRACK_CUSTOM,
    RTK_TRACK_SUBTITLE,
    RTK_TRACK_AUDIO,
} rtk_track_type;

typedef struct rtk_sequence_event {
    double time;
    const char *name;
    rtk_value payload;
    bool skippable; /* A skip leaves it out. */
    bool hold;      /* The sequencer pauses exactly here. */
} rtk_sequence_event;

/* Zero is the default of every member. */
typedef struct rtk_track_def {
    rtk_track_type type;
    const char *name;
    const char *target;    /* A name or path. For a camera track the brain, or NULL: the oldest. */
    const char *property;  /* Any path that rtk_set takes, or one part of it: "position.x". */
    const char *parameter; /* In place of `property`: one of the target's animator. */
    rtk_finish finish;
    bool optional; /* What it names need not exist. */
    bool mute;
    const rtk_section_def *sections;
    size_t section_count;
    const rtk_sequence_event *events;
    size_t event_count;
    bool accumulate; /* Animation: each repeat's root motion goes on from where the last ended. */
} rtk_track_def;

/* ---- The options of each type of track, for editors and file readers ---- */

/* The form says what lies at an option's offset. */
typedef enum rtk_option_form {
    RTK_OPTION_PLAIN,       /* The member is what its field says. */
    RTK_OPTION_TIME,        /* The member is a double, in seconds. */
    RTK_OPTION_RANGE_START, /* The member is a time, in seconds, at which a part begins. */
    RTK_OPTION_RANGE_STOP,  /* The member is the time, in seconds, at which that part ends. */
    RTK_OPTION_TARGET,      /* The member is text that names a target. */
    RTK_OPTION_KEYED,       /* The member is an rtk_keyed with values of the field's type. */
    RTK_OPTION_KEYED_ANY,   /* The member is an rtk_keyed with values of any one type. */
    RTK_OPTION_KEY_STYLE,   /* The member is in the rtk_keys of each keyed option. */
    RTK_OPTION_PAYLOAD,     /* The member is an rtk_value of any type. */
    RTK_OPTION_ALIASES,     /* The member points to aliases, and their count follows it. */
    RTK_OPTION_HANDLER,     /* The member is an rtk_section_handler, and its context follows it. */
} rtk_option_form;

typedef struct rtk_track_option {
    rtk_option_form form; /* This says how to read the member. */
    rtk_field field;      /* This gives its name, offset, default, range and help. */
} rtk_track_option;

typedef struct rtk_track_options {
    const rtk_track_option *items; /* An option comes after any that it depends on. */
    size_t count;                  /* This is the number of items. */
} rtk_track_options;

typedef struct rtk_track_type_info {
    const char *name;          /* Lua and rtk_track_info know the type by this name. */
    const char *help;          /* This sentence says what the track does. */
    rtk_track_options track;   /* It takes these members of rtk_track_def. */
    rtk_track_options section; /* It takes these of rtk_section_def, or none if it has events. */
    rtk_track_options event;   /* It takes these of rtk_sequence_event, or none. */
} rtk_track_type_info;

/* Returns NULL past the last type. If a definition sets a member that its type does not list, the
 * world gets a "warning" event each time a sequencer starts that sequence. A member that is zero,
 * or has its default, does not count as set. */
RTK_API const rtk_track_type_info *rtk_track_type_describe(rtk_track_type type);

/* ---- Sequences ---- */

/* Makes an object of any kind. It may not control a sequencer. */
typedef rtk_status rtk_spawner(void *context, rtk_world *world, rtk_id *out);

/* An object that exists exactly from `start` to `stop`. Tracks name it as a target. */
typedef struct rtk_spawnable_def {
    const char *name;
    double start, stop;
    const rtk_entity_def *entity; /* With neither this nor `spawn`, a plain entity. */
    rtk_spawner *spawn;           /* Called with the context of `context`, or NULL. */
    const rtk_host_value *context;
    const rtk_alias *links; /* Its properties, such as "follow", that are set to targets. */
    size_t link_count;
} rtk_spawnable_def;

RTK_API rtk_spawnable_def rtk_spawnable_default(void);

typedef struct rtk_sequence_marker {
    const char *name;
    double time;
} rtk_sequence_marker;

typedef struct rtk_sequence_def {
    const char *name;
    rtk_frame_rate rate;
    double duration; /* Infinite by default, which means up to the last thing in it. */
    const rtk_track_def *tracks;
    size_t track_count;
    const rtk_spawnable_def *spawnables;
    size_t spawnable_count;
    const rtk_sequence_marker *markers;
    size_t marker_count;
} rtk_sequence_def;

RTK_API rtk_sequence_def rtk_sequence_default(void);
/* Compiles it, and copies all that it needs. */
RTK_API rtk_status rtk_sequence_create(const rtk_allocator *allocator, const rtk_sequence_def *def,
                                       rtk_sequence **out, rtk_error *error);

/* A section, or an event, as a timeline draws it. */
typedef struct rtk_section_info {
    const char *name; /* This is its own, or that of what it plays or shows; or NULL. */
    double start, stop, ease_in, ease_out;
    const rtk_sequence *sequence; /* The sub-sequence, if it is one. */
    const rtk_spline *spline;     /* The one that it moves along, if any. */
    const char *text, *speaker;   /* A subtitle has these, though it may have no speaker. */
    const char *file;             /* An audio section plays this. */
    double offset, rate;          /* It starts these seconds into its file, and has this speed. */
    bool loop;                    /* Its file repeats. */
    bool until_released;          /* The sequencer waits in it until it is released. */
} rtk_section_info;

typedef struct rtk_track_info {
    const char *kind; /* "property", or "spawnable" for the rows that follow the tracks. */
    const char *name, *target, *property; /* Any may be NULL. */
    const char *label;                    /* What messages call it. */
    const rtk_section_info *sections;
    size_t section_count;
} rtk_track_info;

typedef struct rtk_sequence_info {
    rtk_frame_rate rate;
    double duration;
    const rtk_track_info *tracks;
    size_t track_count;
    const rtk_sequence_marker *markers; /* In order of time. */
    size_t marker_count;
} rtk_sequence_info;

/* It lasts as long as the sequence. */
RTK_API const rtk_sequence_info *rtk_sequence_describe(const rtk_sequence *sequence);
/* The seconds of a marker, or of what rtk_time_parse reads at the sequence's rate. */
RTK_API rtk_status rtk_sequence_time(const rtk_sequence *sequence, const char *text,
                                     double *seconds, rtk_error *error);
/* Does the same for a sequence that is still being defined. It reads only the rate and markers. */
RTK_API rtk_status rtk_sequence_def_time(const rtk_sequence_def *def, const char *text,
                                         double *seconds, rtk_error *error);

/* ---- Sequencers ----
 *
 * Besides these options, rtk_get gives "time", "frame", "subframe", "status", "lap", "direction",
 * "duration" and "waiting". Its events are "event" (name, payload), "clip_event" (name, payload,
 * target), "looped" (lap), "waiting" (section), "finished" and "lost" (target), which with no
 * handler is a warning of the world's. When a handler stops or seeks it, the events that it had
 * passed later in the same tick are dropped. */

typedef struct rtk_sequencer_def {
    RTK_HELD(char, name);
    RTK_HELD(rtk_sequence, sequence);
    double rate;
    double repeats; /* Extra passes; may be infinite. */
    double range_start, range_stop;
    rtk_entity origin;        /* Transform tracks and spawnables are placed relative to it... */
    rtk_vec3 origin_position; /* ...and to these, within it. */
    rtk_quat origin_rotation;
    rtk_finish finish;
    bool ping_pong;
    bool frame_locked;
    bool unscaled;
    bool use_origin_scale; /* The scale of `origin` stretches and mirrors what it places. */
} rtk_sequencer_def;

RTK_API rtk_sequencer_def rtk_sequencer_default(void);
RTK_API rtk_status rtk_sequencer_create(rtk_world *world, const rtk_sequencer_def *def,
                                        rtk_sequencer *out);

/* What a target stands for. With all zeros it is bound to nothing, and its tracks are silent. */
typedef struct rtk_target_binding {
    const char *target;
    const rtk_id *objects;
    size_t object_count;
    const char *path; /* In place of objects: what to look up. */
    bool optional;    /* Look it up, by `path` or its own name, but do without if it is absent. */
} rtk_target_binding;

/* Replaces the bindings of those targets. Others are looked up with rtk_find each time it starts.
 * A bound spawnable is not spawned. If it has started, it lets go and takes hold again at once. */
RTK_API rtk_status rtk_sequencer_bind(rtk_world *world, rtk_sequencer sequencer,
                                      const rtk_target_binding *bindings, size_t count);

typedef struct rtk_bound_object {
    const char *target; /* The name lasts as long as the sequence. */
    size_t index;       /* This is its place among the target's objects, from 0. */
    rtk_id object;      /* It may have been destroyed, if another of the target's has not. */
} rtk_bound_object;

/* Lists what the named targets are bound to, or have spawned, at present. It writes up to
 * `capacity` of them, and to `count` how many there are. */
RTK_API rtk_status rtk_sequencer_bound_objects(rtk_world *world, rtk_sequencer sequencer,
                                               rtk_bound_object *out, size_t capacity,
                                               size_t *count);

/* Play, seek and skip start a stopped sequencer: they bind its targets, refuse if one is missing
 * or lacks what its track animates, and evaluate at once. */
RTK_API rtk_status rtk_sequencer_play(rtk_world *world, rtk_sequencer sequencer);
/* Negates its rate, and plays. */
RTK_API rtk_status rtk_sequencer_reverse(rtk_world *world, rtk_sequencer sequencer);
RTK_API rtk_status rtk_sequencer_pause(rtk_world *world, rtk_sequencer sequencer);
/* Restores or keeps what it animated, and goes back to its start. It does not emit "finished". */
RTK_API rtk_status rtk_sequencer_stop(rtk_world *world, rtk_sequencer sequencer);
/* Jumps, within its range, firing no events. A stopped sequencer becomes paused. */
RTK_API rtk_status rtk_sequencer_seek(rtk_world *world, rtk_sequencer sequencer, double seconds);
/* Fires the rest of this pass's events but for the skippable, evaluates the end and finishes. It
 * does nothing to one that has just finished. */
RTK_API rtk_status rtk_sequencer_skip(rtk_world *world, rtk_sequencer sequencer);

/* A sequencer waits at the last moment before a section with `until_released` eases out. Its time
 * stands still there, and looping clips and sounds go on. This call ends that wait, or, if it comes
 * earlier in the section, prevents it. `released`, which may be NULL, tells whether it did. */
RTK_API rtk_status rtk_sequencer_release(rtk_world *world, rtk_sequencer sequencer, bool *released);

/* An active section, and one object that it is bound to. */
typedef struct rtk_explanation {
    const rtk_track_info *track;
    const char *sequence;                    /* The name of the one that the track is in. */
    const char *section, *target, *property; /* Any may be NULL. */
    double start, stop;                      /* In the sequencer's time. */
    float weight;
    rtk_id object;     /* 0 if it is bound to nothing. */
    rtk_value value;   /* What the section gives: a value, its vcam, or the time in its clip. */
    rtk_value written; /* What the property holds, with every section's share. */
} rtk_explanation;

/* Writes up to `capacity` of them, and to `count` how many there are. */
RTK_API rtk_status rtk_sequencer_explain(rtk_world *world, rtk_sequencer sequencer,
                                         rtk_explanation *out, size_t capacity, size_t *count);

/* ---- Subtitles. <retake/sound.h> lists the sections of audio tracks in the same way. ---- */

typedef struct rtk_subtitle {
    rtk_sequencer sequencer; /* This sequencer shows it. */
    uint32_t section;        /* This tells that sequencer's sections apart. */
    const char *text;        /* This UTF-8 lasts as long as the sequence. */
    const char *speaker;     /* This is who says it, or NULL. */
    double time;             /* The sequencer is at this second. */
    double start, stop;      /* It shows between these seconds of the sequencer's time. */
    double rate;             /* `time` changes by this much in a real second; by 0 in a pause. */
    float weight;            /* This follows its eases, so it can serve as an opacity. */
} rtk_subtitle;

/* Lists what should be showing now, from the oldest sequencer to the newest. It writes up to
 * `capacity` of them, and to `count` how many there are. */
RTK_API rtk_status rtk_world_subtitles(rtk_world *world, rtk_subtitle *out, size_t capacity,
                                       size_t *count);

/* ---- The fade ---- */

/* The colour for a host to lay over its picture; at an amount of 1 it hides all. */
typedef struct rtk_fade {
    float amount;
    rtk_color color;
} rtk_fade;

/* With `interpolate`, and outside a tick, this gives the fade at the moment that is drawn. */
RTK_API rtk_fade rtk_world_fade(const rtk_world *world);
RTK_API rtk_status rtk_world_set_fade(rtk_world *world, rtk_fade fade);

RTK_END_DECLS

#endif
