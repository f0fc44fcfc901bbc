/* A take is its file's body, and views into it. A recording is first written as a body and then
 * read like any other, so what is saved is always what was seen. */
#ifndef RTK_IO_TAKE_TAKE_H
#define RTK_IO_TAKE_TAKE_H

#include "base/asset.h"
#include "io/file.h"

#include <retake/take.h>

struct rtk_take {
    rtk_asset asset;
    rtk_take_info info;
    rtk_bytes body;
    const rtk_take_subject **by_name; /* These are sorted by name, then by kind, then by age. */
    size_t *ranks; /* Each subject has this many older ones with its name and kind. */
};

extern const rtk_asset_kind rtk_take_kind;

/* How a file numbers the types of value. Apart from rtk_type, which is free to change. */
typedef enum rtk_take_type {
    RTK_TAKE_BOOL = 1,
    RTK_TAKE_NUMBER,
    RTK_TAKE_VEC2,
    RTK_TAKE_VEC3,
    RTK_TAKE_QUAT,
    RTK_TAKE_COLOR,
    RTK_TAKE_TEXT,
    RTK_TAKE_TYPE_END
} rtk_take_type;

/* By rtk_take_type. */
extern const rtk_type rtk_take_value_types[RTK_TAKE_TYPE_END];

enum { RTK_TAKE_FRAME_IS_STEP = 1 << 0, RTK_TAKE_FRAME_PAUSED = 1 << 1 };

/* Fields that are not Retake's own start with one of these. */
#define RTK_TAKE_PROPERTY "property."
#define RTK_TAKE_PARAMETER "parameter."

/* Fills `info` from `body`, which must be in the take's own arena. */
rtk_status rtk_take_parse(rtk_take *take, rtk_error *error);

/* Fills `by_name` and `ranks` from the subjects. It returns false when memory runs out. */
bool rtk_take_index_subjects(rtk_take *take);
bool rtk_take_has_subject(const rtk_take *take, const char *name);
/* Finds the subject of `other` that has the same name and kind, and as many namesakes before it. */
const rtk_take_subject *rtk_take_counterpart(const rtk_take *own, const rtk_take_subject *subject,
                                             const rtk_take *other);

/* The first tick after this one on which either channel has a key, or INT64_MAX. Takes NULL. */
int64_t rtk_take_next_change(const rtk_take_channel *a, const rtk_take_channel *b, int64_t tick);

#endif
