/* A motion database: its clips, their frames, and the tree that finds the nearest. */
#ifndef RTK_ANIMATION_MATCHING_DATABASE_H
#define RTK_ANIMATION_MATCHING_DATABASE_H

#include "animation/matching/frames.h"
#include "animation/matching/search.h"

/* A search lands only on frames that can play on for this many seconds. */
#define RTK_LEAST_RUNWAY 0.45F

typedef struct rtk_matched_clip {
    const rtk_clip *clip;
    uint64_t tags;               /* It has a bit for each of the database's tags. */
    uint32_t first_frame, steps; /* It has one frame more than it has steps. */
    uint32_t source;             /* It is the index of its item in the definition. */
    bool mirrored;
} rtk_matched_clip;

/* A velocity that a clip keeps up for a while, such as that of a walk. */
typedef struct rtk_steady_pace {
    rtk_vec2 velocity;
    uint32_t clip, frame_count;
} rtk_steady_pace;

struct rtk_motion_database {
    rtk_asset asset;
    rtk_motion_database_def def; /* Its pointers are NULL, except for the model. */
    rtk_matched_figure figure;
    rtk_features scales;
    RTK_ARRAY(rtk_matched_clip) clips;
    RTK_ARRAY(rtk_motion_frame) frames;
    RTK_ARRAY(rtk_steady_pace) paces;
    rtk_search_tree tree;   /* Its ids are the indices of frames. */
    uint32_t resting_frame; /* It is the calmest, and is shown until the first search. */
    const char *tags[RTK_MAX_MOTION_TAGS];
    uint32_t tag_count;
};

extern const rtk_asset_kind rtk_motion_database_kind;
extern const rtk_struct rtk_motion_database_options, rtk_database_clip_options;

/* It is NULL for any other motion. */
static inline const rtk_motion_database *rtk_as_database(const rtk_motion *motion) {
    return rtk_asset_is(motion, &rtk_motion_database_kind) ? motion : NULL;
}

/* A place in one of the database's clips. */
typedef struct rtk_database_place {
    uint32_t clip;
    double fraction; /* It is from 0 to 1. */
} rtk_database_place;

rtk_database_place rtk_place_of_frame(const rtk_motion_database *self, uint32_t frame);
/* Gives a frame that lies between the two that were measured. */
rtk_motion_frame rtk_motion_frame_at(const rtk_motion_database *self, rtk_database_place place);

/* Gives the bits of a list of tags, which may be NULL. Unless `unknown` is NULL, it is set to
 * where the list has a tag that no clip has, and otherwise left alone. */
uint64_t rtk_tag_bits(const rtk_motion_database *self, const char *list, const char **unknown);

#endif
