/* A BVH file: a hierarchy of joints, and then a row of numbers for each frame. */
#ifndef RTK_IO_BVH_READER_H
#define RTK_IO_BVH_READER_H

#include "io/draft.h"

enum { RTK_BVH_MAX_CHANNELS = 9 }; /* A joint can move, turn and scale along three axes. */

typedef struct rtk_bvh_channel {
    rtk_channel channel;
    int axis;
} rtk_bvh_channel;

typedef struct rtk_bvh_joint {
    rtk_node node;
    uint32_t occurrence; /* It counts the earlier joints of this name. */
    bool is_end_site;
    rtk_bvh_channel channels[RTK_BVH_MAX_CHANNELS];
    uint32_t channel_count;
} rtk_bvh_joint;

typedef struct rtk_bvh {
    rtk_draft *draft;
    rtk_bytes file;
    rtk_bytes rest; /* This is the text that has not been read yet. */
    RTK_ARRAY(rtk_bvh_joint) joints;
    rtk_error *error;
} rtk_bvh;

/* Returns the next word without taking it. It is empty at the end of the file. */
rtk_bytes rtk_bvh_peek(rtk_bvh *bvh);
/* Takes the next word if it is this one, in either case. */
bool rtk_bvh_accept(rtk_bvh *bvh, const char *word);
rtk_status rtk_bvh_expect(rtk_bvh *bvh, const char *word);
rtk_status rtk_bvh_number(rtk_bvh *bvh, const char *what, double *out);
size_t rtk_bvh_line(const rtk_bvh *bvh);
/* Fails with the line, what was wanted, and the word that stands there instead. */
rtk_status rtk_bvh_expected(rtk_bvh *bvh, const char *what);

rtk_status rtk_bvh_read_hierarchy(rtk_bvh *bvh);
rtk_status rtk_bvh_read_motion(rtk_bvh *bvh);

#endif
