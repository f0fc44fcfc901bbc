/* Motion matching: a motion that keeps finding, among many clips, the frame that best goes on from
 * the present pose towards where the character is steered. */
#ifndef RETAKE_MOTION_MATCHING_H
#define RETAKE_MOTION_MATCHING_H

#include <retake/animation.h>

RTK_BEGIN_DECLS

#define RTK_MAX_MOTION_TAGS 64        /* One database may have this many different tags. */
#define RTK_MAX_MOTION_FRAMES 4194304 /* One database may have this many frames, 30 a second. */

/* ---- Databases ---- */

/* It is an asset, and a motion for rtk_play_def or rtk_state_def. */
typedef struct rtk_motion_database rtk_motion_database;

/* A number for each of the things that a search compares. They are weights in a definition, and
 * the parts of a cost in an explanation. */
typedef struct rtk_motion_terms {
    float foot_position; /* This is for where the feet are. */
    float foot_velocity; /* This is for how fast they move. */
    float body_velocity; /* This is for how fast the body moves. */
    float path;          /* This is for where the character goes in the next second. */
    float facing;        /* This is for how it turns in the next second. */
    /* This is for what counts against a frame whatever is asked: its clip's `cost`, the end of its
     * clip being near, and restless hands while it stands. */
    float penalty;
} rtk_motion_terms;

typedef struct rtk_database_clip {
    /* It may be a raw capture, or be made for another humanoid. */
    const rtk_clip *clip;
    /* These are names that rtk_steering can ask for, as "crouch|armed". It may be NULL. */
    const char *tags;
    /* This is added to the cost of each of its frames, so that it plays less often. */
    float cost;
    /* Its mirror image is searched too, even if the database's `mirror` is false. */
    bool mirror;
    /* It keeps the root motion that it has. Otherwise the database finds a smooth one. */
    bool keep_root_motion;
    /* A clip that runs in place travels at this velocity, in model space and units a second. With
     * zero, it is found from a humanoid's footfalls. */
    rtk_vec3 velocity;
} rtk_database_clip;

typedef struct rtk_motion_database_def {
    const char *name;               /* It may be NULL. */
    const rtk_model *model;         /* The clips are measured on this model. */
    const rtk_database_clip *clips; /* Of two frames with the same cost, the earlier one wins. */
    uint32_t clip_count;            /* It is at least 1. */
    bool mirror;                    /* The mirror image of every clip is searched too. */
    /* These name the two nodes that stand for the feet. A humanoid needs neither. */
    const char *feet[2];
    rtk_motion_terms weights; /* Each is 1 by default, and 0 leaves its term out. */
    double interval;          /* This many seconds pass between searches. */
    double blend_time;        /* The pose settles in this many seconds after a jump. */
    double damping;           /* The wanted path takes up a new steering in this many seconds. */
    /* It jumps only to a frame that costs this much less than playing on. */
    double jump_cost;
    /* It adjusts the clips' tempo, stride and turning until the character moves as it is steered.
     * This is true by default. Otherwise the clips and their root motion play unchanged. */
    bool warp;
} rtk_motion_database_def;

RTK_API rtk_motion_database_def rtk_motion_database_default(void);
RTK_API rtk_status rtk_motion_database_create(const rtk_allocator *allocator,
                                              const rtk_motion_database_def *def,
                                              rtk_motion_database **out, rtk_error *error);

typedef struct rtk_motion_database_info {
    uint32_t clip_count;  /* Mirror images are counted too. */
    uint32_t frame_count; /* A search can choose among this many frames. */
    double duration;      /* This is the sum of the clips' lengths, in seconds. */
} rtk_motion_database_info;

RTK_API rtk_motion_database_info rtk_motion_database_describe(const rtk_motion_database *database);

/* ---- Steering ---- */

/* All zeros asks the character to stand. */
typedef struct rtk_steering {
    /* This is in world space, in metres a second. The part along the entity's up is ignored. */
    rtk_vec3 velocity;
    /* This is a direction in world space. With zero, the character faces the way that it goes. */
    rtk_vec3 facing;
    /* Only clips that have all of these tags play, as "crouch|armed". It may be NULL. */
    const char *tags;
    /* Clips that have any of these tags do not play. It may be NULL. */
    const char *without;
} rtk_steering;

/* It holds until the next call, for every database that the animator plays. NULL means to stand. */
RTK_API rtk_status rtk_animator_steer(rtk_world *world, rtk_animator animator,
                                      const rtk_steering *steering);

/* ---- Explaining ---- */

typedef enum rtk_jump_reason {
    RTK_JUMP_START,    /* The database began to play. */
    RTK_JUMP_BETTER,   /* Another frame cost less than playing on. */
    RTK_JUMP_CLIP_END, /* The clip was about to end. */
    RTK_JUMP_TAGS,     /* The steering's tags ruled the clip out. */
    RTK_JUMP_STUCK,    /* The clip was coming no nearer to the wanted velocity. */
} rtk_jump_reason;

#define RTK_PATH_POINTS 4 /* A path has a point for now, and for each third of the next second. */

typedef struct rtk_path_point {
    rtk_vec3 position; /* It is in world space. */
    rtk_vec3 facing;   /* It is a unit vector in world space. */
} rtk_path_point;

typedef struct rtk_motion_choice {
    /* With NULL, the layer plays no database and all the rest is zero. */
    const rtk_motion_database *database;
    const rtk_clip *clip;   /* This is the playing clip, as the database prepared it. */
    uint32_t source;        /* It was made from this item of the definition's `clips`, from 0. */
    bool mirrored;          /* It is the mirror image of that item. */
    double time;            /* It has come this far, in the clip's seconds. */
    rtk_jump_reason reason; /* This says why the last jump was made. */
    double age;             /* That jump was made this many seconds ago. */
    float chosen_cost;      /* The frame that it went to had this cost. */
    float rejected_cost;    /* Playing on would have had this cost. It is 0 at the start. */
    rtk_motion_terms costs; /* These are the parts of the present frame's cost. */
    float tempo;            /* The clip plays this many times as fast as it was made. */
    float stride;           /* Its travel is this many times as long. */
    rtk_path_point wanted[RTK_PATH_POINTS];  /* This is the path that the steering asks for. */
    rtk_path_point matched[RTK_PATH_POINTS]; /* This is the path of the clip, if it plays on. */
} rtk_motion_choice;

/* With a NULL layer, it explains the first one that plays a database. It changes no state. */
RTK_API rtk_status rtk_animator_explain(rtk_world *world, rtk_animator animator, const char *layer,
                                        rtk_motion_choice *out);

RTK_END_DECLS

#endif
