/* Takes: recordings as files that every later release opens. Part of retake::io.
 *
 * A take holds each frame's dt and input, the markers, and what each named entity, animator and
 * brain did. It holds no raw state, and never runs code. docs/takes.md gives the format. */
#ifndef RETAKE_TAKE_H
#define RETAKE_TAKE_H

#include <retake/replay.h>
#include <retake/sequence.h>

RTK_BEGIN_DECLS

/* The format that this release writes. */
#define RTK_TAKE_VERSION 1

typedef struct rtk_take rtk_take;

/* One field of one subject: a boolean, number, vector, rotation, colour or text. It has a key at
 * each tick on which it changed. */
typedef struct rtk_take_channel {
    const char *field;
    const int64_t *ticks;
    const rtk_value *values;
    size_t key_count;
} rtk_take_channel;

/* Subjects may share a name; they are in order of first appearance. */
typedef struct rtk_take_subject {
    const char *kind; /* "entity", "animator" or "brain". */
    const char *name;
    const rtk_take_channel *channels;
    size_t channel_count;
} rtk_take_subject;

typedef struct rtk_take_info {
    uint32_t version; /* Of the file that it came from. */
    int32_t tick_rate;
    int64_t first_tick, last_tick;
    const rtk_logged_frame *frames; /* For rtk_world_replay. */
    size_t frame_count;
    const rtk_marker *markers;
    size_t marker_count;
    const rtk_take_subject *subjects;
    size_t subject_count;
} rtk_take_info;

/* All that the recorder holds, as an asset. Not from inside a callback. */
RTK_API rtk_status rtk_take_record(const rtk_allocator *allocator, rtk_world *world,
                                   rtk_recorder recorder, rtk_take **out, rtk_error *error);
/* A failure leaves any old file whole. */
RTK_API rtk_status rtk_take_save(const rtk_take *take, const char *path, rtk_error *error);
/* Writes what that file would hold, and returns its size. The buffer needs room for
 * rtk_take_encode_bound bytes: with less, nothing is written and the size is 0. */
RTK_API size_t rtk_take_encode(const rtk_take *take, void *buffer, size_t capacity);
RTK_API size_t rtk_take_encode_bound(const rtk_take *take);
/* A file that is cut short, damaged or from a later release is refused. */
RTK_API rtk_status rtk_take_load(const rtk_allocator *allocator, const char *path, rtk_take **out,
                                 rtk_error *error);
/* The same from a file's contents. `name` is for messages. */
RTK_API rtk_status rtk_take_decode(const rtk_allocator *allocator, const char *name,
                                   const void *bytes, size_t size, rtk_take **out,
                                   rtk_error *error);

/* It lasts as long as the take. */
RTK_API const rtk_take_info *rtk_take_describe(const rtk_take *take);
/* NULL if the subject has no such field. */
RTK_API const rtk_take_channel *rtk_take_find_channel(const rtk_take_subject *subject,
                                                      const char *field);
/* Nil before its first key, and for NULL. */
RTK_API rtk_value rtk_take_value_at(const rtk_take_channel *channel, int64_t tick);

typedef struct rtk_take_tolerance {
    double distance; /* Between numbers, vectors and colours. */
    double degrees;  /* Between rotations. */
} rtk_take_tolerance;

typedef struct rtk_take_difference {
    int64_t tick;
    const char *kind, *name, *field;
    rtk_value expected, actual; /* Borrowed from the takes. */
} rtk_take_difference;

/* Finds the earliest difference over the ticks that both takes ran. Fields that `expected` does not
 * have are passed over, so a release that records more still matches an older take. */
RTK_API bool rtk_takes_differ(const rtk_take *expected, const rtk_take *actual,
                              rtk_take_tolerance tolerance, rtk_take_difference *out);

typedef struct rtk_take_sequence_def {
    const char *const *only; /* The entities to include, by name. With NULL, all. */
    size_t only_count;
    bool world_space; /* Moves children by their place in the world, for ghosts with no parent. */
} rtk_take_sequence_def;

/* A sequence that moves entities as the take's moved, and sets their properties and their
 * animators' parameters. Each target is optional, and is the oldest subject of its name. `def` may
 * be NULL. */
RTK_API rtk_status rtk_take_sequence(const rtk_allocator *allocator, const rtk_take *take,
                                     const rtk_take_sequence_def *def, rtk_sequence **out,
                                     rtk_error *error);

/* Finds the field in the oldest subject of that name that has it. It returns NULL if none has. */
RTK_API const rtk_take_channel *rtk_take_find_field(const rtk_take *take, const char *name,
                                                    const char *field);

RTK_END_DECLS

#endif
