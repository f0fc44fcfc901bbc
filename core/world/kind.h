/* How a feature describes its state and its work to the world, which knows no feature by name. */
#ifndef RTK_WORLD_KIND_H
#define RTK_WORLD_KIND_H

#include "base/key.h"
#include "base/suggest.h"
#include "platform/platform.h"

/* Put state structs between these. Hashes and history take their bytes as they are, and padding
 * holds whatever the compiler left there, so it is an error. */
#define RTK_STATE_BEGIN RTK_FORBID_PADDING
#define RTK_STATE_END RTK_ALLOW_PADDING

RTK_STATE_BEGIN
/* The first member of every object's state. Change `owner` and `name` through store.h. */
typedef struct rtk_object {
    rtk_id id;
    rtk_id owner; /* It dies with its owner, and a selection of the owner covers it. May be 0. */
    rtk_name name;
    bool immune; /* `rewindable = false` */
    uint8_t unused[7];
} rtk_object;
RTK_STATE_END

/* Time is counted in whole subticks. This many make the usual time scales exact. */
#define RTK_SUBTICKS INT64_C(7207200)

/* The time that a tick or a frame covers. */
typedef struct rtk_step {
    double dt, unscaled_dt;
    int64_t subticks; /* `dt` as an integer; a whole unscaled tick is RTK_SUBTICKS. */
} rtk_step;

/* The slots in which systems run, in order. Each but the first belongs to one system. */
typedef enum rtk_stage {
    RTK_STAGE_TICK_START, /* After input is latched, before timers. Systems come in any order. */
    RTK_STAGE_TASKS,      /* After timers, before "tick" callbacks. */
    RTK_STAGE_SEQUENCERS,
    RTK_STAGE_ANIMATORS,
    RTK_STAGE_PHYSICS,
    RTK_STAGE_ORIGINS, /* Sequences follow the origins that this tick has moved. */
    RTK_STAGE_POSES,   /* Everything is in its place, so IK can reach for it. */
    RTK_STAGE_TRIGGERS,
    RTK_STAGE_TICK_CAMERAS,     /* After "late_tick" callbacks. */
    RTK_STAGE_FRAME_SEQUENCERS, /* Before "frame" callbacks. */
    RTK_STAGE_FRAME_CAMERAS,    /* After "frame" callbacks. */
    RTK_STAGE_COUNT
} rtk_stage;

/* Joins a world with its first object, or when its context is first asked for. */
typedef struct rtk_system {
    /* A stage always runs to its end: it reports a failure with rtk_defer. */
    void (*stages[RTK_STAGE_COUNT])(rtk_world *world, const rtk_step *step);
    /* Adds to the live input before a frame is logged. A replayed frame brings its own. */
    void (*frame_input)(rtk_world *world);
    /* These are for a system that waits for events with no connection. `announced` follows the
     * handlers, and gets the store's revision from before them. A clock event has the source 0. */
    bool (*listens)(void *context, rtk_id source, const char *event);
    void (*announced)(void *context, const rtk_event *event, uint64_t revision);
    size_t context_size; /* Derived data for the whole world: zeroed, and never recorded. */
    void (*open)(rtk_world *world, void *context);    /* Optional. */
    void (*destroy)(rtk_world *world, void *context); /* After every object has been forgotten. */
} rtk_system;

/* State of varying length that is part of an object. Items that hold keys are multiples of 8. */
typedef struct rtk_list_type {
    const char *name;
    size_t item_size;
    const rtk_struct *fields; /* Optional, for divergence reports. */
} rtk_list_type;

enum { RTK_MAX_LISTS = 8 };

typedef struct rtk_event_type {
    const char *name;
    const char *parameters; /* As LuaLS writes them: "dt: number". */
    const char *help;
} rtk_event_type;

/* Properties that differ from object to object, such as those an entity declares. */
typedef struct rtk_dynamic_properties {
    /* Its type, as from rtk_field_for_type, or NULL if the object has no such property. */
    const rtk_field *(*field)(rtk_world *world, const void *object, rtk_name name);
    rtk_value (*get)(rtk_world *world, const void *object, rtk_name name);
    rtk_status (*set)(rtk_world *world, const void *object, rtk_name name, rtk_value value);
    /* NULL past the last. */
    const char *(*name_at)(rtk_world *world, const void *object, size_t index);
} rtk_dynamic_properties;

enum {
    RTK_KIND_UNHASHED = 1 << 0,  /* Recorded, but no part of the hash. */
    RTK_KIND_SCHEDULE = 1 << 1,  /* A timer or a connection, which `only` leaves alone. */
    RTK_KIND_SHARED = 1 << 4,    /* Without an owner, it goes with whoever reaches it: shared.h. */
    RTK_KIND_SHARES = 1 << 5,    /* Its state may name shared objects. */
    RTK_KIND_TRANSIENT = 1 << 3, /* Even `only` brings it back or takes it away, with its owner. */
    RTK_KIND_INSEPARABLE = 1 << 6, /* Its owner cannot do without it: rtk_destroy refuses. */
    RTK_KIND_UNRECORDED = 1 << 7,  /* Outside the hash and history, as is all that it owns. */
};

/* A kind of object. The world makes its pool when the first one is created. */
typedef struct rtk_kind {
    const char *name;   /* Unique: "entity", "body.follow". */
    const char *family; /* Optional: a second name that it answers to, such as "body". */
    const char *help;
    uint32_t flags;
    const rtk_system *system;

    size_t size; /* Of the state, which starts with an rtk_object and is a multiple of 8. */
    /* The definition, whose copy lies at `def_offset` in the state. Its fields are the options and
     * also properties. A field with a `get` is not copied: the creator deals with it. */
    const rtk_struct *def;
    size_t def_offset;
    const rtk_struct *fields; /* The rest of the state, and computed properties. Looked up first. */
    const rtk_dynamic_properties *dynamic;
    rtk_list_type lists[RTK_MAX_LISTS];
    const rtk_event_type *events; /* Ends with {0}. */

    size_t derived_size; /* Zeroed room for caches beside each object. Never recorded. */

    /* Where the order of creation means nothing: this many bytes after the rtk_object tell it from
     * its owner's others, and stand for it in the hash. */
    size_t identity_size;

    /* All optional. */
    /* A kind whose objects animate properties needs this; see original.h. */
    const struct rtk_claimant *claimant;
    /* After a property was written through its field table. */
    void (*changed)(rtk_world *world, void *object, const rtk_field *field);
    /* Before it is destroyed; not when a rewind takes it away. Must not call scripts. */
    void (*destroy)(rtk_world *world, const void *object);
    /* Frees its derived data, however it left. Must not look at other objects. */
    void (*forget)(rtk_world *world, const void *object);
    /* Names an item of its first list, or the whole if that is past the end, in a divergence
     * report. Returns the object to name with it. */
    const void *(*locate)(rtk_world *world, const void *object, size_t item, char *text,
                          size_t size);

    /* A save is untrusted, so these two say what its field tables cannot. The first names the
     * kinds or families that may own it, as "entity|world", and then it must have an owner. */
    const char *owned_by;
    /* This refuses loaded state that a later call could not bear: a bad index, a list of the wrong
     * length, a missing part. It runs in a scratch world that holds the whole save, once every row
     * has passed its table. Other objects may still be bad, and derived data is all zeros. */
    rtk_status (*check)(rtk_world *world, const void *object);
} rtk_kind;

/* For a kind's `check`. It refuses the save, naming the row, unless the condition holds. */
#define RTK_EXPECT(world, condition, row)                                                          \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return rtk_refuse((world), RTK_MALFORMED, "%s: does not fit the rest", (row));         \
    } while (0)

#endif
