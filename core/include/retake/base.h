/* What every part of Retake shares: errors, memory, maths, assets, values, field tables, curves.
 *
 * Axes are glTF's: right-handed, +Y up. Units are metres, seconds and degrees. */
#ifndef RETAKE_BASE_H
#define RETAKE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On Windows, a program that links the static libraries defines RTK_STATIC. CMake does that. */
#ifndef RTK_API
#if defined(_WIN32) && defined(RTK_BUILDING)
#define RTK_API __declspec(dllexport)
#elif defined(_WIN32) && !defined(RTK_STATIC)
#define RTK_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define RTK_API __attribute__((visibility("default")))
#else
#define RTK_API
#endif
#endif

/* clang-format off */
#ifdef __cplusplus
#define RTK_BEGIN_DECLS extern "C" {
#define RTK_END_DECLS }
#else
#define RTK_BEGIN_DECLS
#define RTK_END_DECLS
#endif
/* clang-format on */

RTK_BEGIN_DECLS

/* The library's version, as "major.minor.patch". */
RTK_API const char *rtk_version(void);

/* ---- Errors ---- */

/* A call that does not return RTK_OK has changed nothing, unless its comment says otherwise. */
typedef enum rtk_status {
    RTK_OK,
    RTK_INVALID,   /* A wrong type, NaN, or a value out of range. */
    RTK_NOT_FOUND, /* An unknown name. */
    RTK_DEAD,      /* The object is destroyed, or a rewind has taken it away. */
    RTK_BUSY,      /* Not allowed at this moment, such as a step from inside a callback. */
    RTK_LIMIT,     /* Past one of the documented limits. */
    RTK_NO_MEMORY,
    RTK_IO,        /* A file could not be read or written. */
    RTK_MALFORMED, /* A file's contents are wrong. */
    RTK_CALLBACK,  /* A callback of the host's failed. */
} rtk_status;

/* Calls on a world leave their error in it. All others take one to fill, which may be NULL. */
typedef struct rtk_error {
    rtk_status status;
    char message[512];
} rtk_error;

/* ---- Memory ---- */

/* `reallocate` is as realloc, and frees at size 0. Where it or the allocator is NULL, the C
 * library's is used. */
typedef struct rtk_allocator {
    void *(*reallocate)(void *context, void *block, size_t size);
    void *context;
} rtk_allocator;

typedef void rtk_job(void *argument, uint32_t index);
/* Calls `job` once for each index below `count`, on any threads and in any order, and returns when
 * all have returned. No job waits for another. */
typedef void rtk_parallel_for(void *context, uint32_t count, rtk_job *job, void *argument);

/* A view of bytes that someone else owns. */
typedef struct rtk_bytes {
    const uint8_t *data;
    size_t size;
} rtk_bytes;

/* ---- Maths ---- */

typedef struct rtk_vec2 {
    float x, y;
} rtk_vec2;

typedef struct rtk_vec3 {
    float x, y, z;
} rtk_vec3;

typedef struct rtk_quat {
    float x, y, z, w;
} rtk_quat;

typedef struct rtk_color {
    float r, g, b, a;
} rtk_color;

/* Column-major. */
typedef struct rtk_mat4 {
    float m[16];
} rtk_mat4;

typedef struct rtk_transform {
    rtk_vec3 position;
    rtk_quat rotation;
    rtk_vec3 scale;
} rtk_transform;

/* Where something faces: yaw 0 is along +Z and 90 along +X, positive pitch is up, and positive
 * roll drops its right side. */
typedef struct rtk_angles {
    float yaw, pitch, roll;
} rtk_angles;

/* The rotation that makes an entity, which faces its +Z, face that way. */
RTK_API rtk_quat rtk_facing(rtk_angles angles);
/* The same for a camera, which looks down its -Z. */
RTK_API rtk_quat rtk_camera_facing(rtk_angles angles);
/* The share of a gap that closes in `dt`, when `damping` seconds close 99% of it. */
RTK_API double rtk_damp_share(double damping, double dt);

/* ---- Frame time ---- */

/* Frames a second, as a fraction such as 24000/1001. Both parts are from 1 to a thousand
 * million. */
typedef struct rtk_frame_rate {
    int32_t numerator, denominator;
} rtk_frame_rate;

/* The subframe is from 0 up to but not including 1, also before frame 0. */
typedef struct rtk_frame_time {
    int64_t frame;
    double subframe;
} rtk_frame_time;

/* The simplest fraction for a number; 23.976, 29.97 and their kin mean the NTSC rates. */
RTK_API rtk_status rtk_frame_rate_of(double per_second, rtk_frame_rate *out, rtk_error *error);
/* Reads "30", "29.97" or "24000/1001". */
RTK_API rtk_status rtk_frame_rate_parse(const char *text, rtk_frame_rate *out, rtk_error *error);
/* Whole frames convert exactly. A result that 64 bits cannot hold is refused. */
RTK_API rtk_status rtk_convert_frame(rtk_frame_time time, rtk_frame_rate from, rtk_frame_rate to,
                                     rtk_frame_time *out, rtk_error *error);
/* Reads frames ("60f", "12.5f"), seconds ("2.5s") or a timecode ("00:00:04:00", or with a semicolon
 * before the frames for drop-frame), and gives seconds. */
RTK_API rtk_status rtk_time_parse(const char *text, rtk_frame_rate rate, double *seconds,
                                  rtk_error *error);

typedef struct rtk_timecode {
    char text[48];
} rtk_timecode;

/* Drop-frame is for 30000/1001 and its multiples. Hours go on past 24. */
RTK_API rtk_status rtk_timecode_of(int64_t frame, rtk_frame_rate rate, bool drop_frame,
                                   rtk_timecode *out, rtk_error *error);
RTK_API rtk_status rtk_timecode_parse(const char *text, rtk_frame_rate rate, int64_t *frame,
                                      rtk_error *error);

/* ---- Assets ---- */

/* Models, clips, curves, controllers and sequences are assets: immutable, counted, and safe to
 * share between worlds and threads. Whoever creates one releases it once. Worlds and other assets
 * hold their own references. These calls take any kind of asset; the first two also take NULL. */
RTK_API void rtk_retain(const void *asset);
RTK_API void rtk_release(const void *asset);
RTK_API const char *rtk_asset_name(const void *asset);
RTK_API const char *rtk_asset_kind_name(const void *asset);
/* The memory it takes, without the assets it uses. */
RTK_API size_t rtk_asset_bytes(const void *asset);

/* i386 alone would put a key at a multiple of 4 bytes, and state has one layout on every target. */
#if defined(__GNUC__) && defined(__i386__)
#define RTK_KEY_ALIGNMENT __attribute__((aligned(8)))
#else
#define RTK_KEY_ALIGNMENT
#endif

/* Declares a definition's pointer to a string or an asset. Set `member`. State holds no pointers,
 * so the world's copy of the definition holds `member_key` in its place. */
#define RTK_HELD(type, member)                                                                     \
    union {                                                                                        \
        const type *member; /* NOLINT(bugprone-macro-parentheses): a declaration */                \
        uint64_t member##_key RTK_KEY_ALIGNMENT;                                                   \
    }

/* ---- Values ---- */

typedef struct rtk_world rtk_world;

/* Names an object of a world; 0 names none. No id is ever given out twice, not even after a
 * rewind, and an older object has a lower id. */
typedef uint64_t rtk_id;

typedef enum rtk_type {
    RTK_TYPE_NIL,
    RTK_TYPE_BOOL,
    RTK_TYPE_INTEGER,
    RTK_TYPE_NUMBER,
    RTK_TYPE_VEC2,
    RTK_TYPE_VEC3,
    RTK_TYPE_QUAT,
    RTK_TYPE_COLOR,
    RTK_TYPE_TEXT,
    RTK_TYPE_OBJECT,
    RTK_TYPE_ASSET,
} rtk_type;

/* What properties hold and events carry. Text and assets are borrowed. */
typedef struct rtk_value {
    rtk_type type;
    union {
        bool boolean;
        int64_t integer;
        double number;
        rtk_vec2 vec2;
        rtk_vec3 vec3;
        rtk_quat quat;
        rtk_color color;
        float floats[4];
        const char *text;
        rtk_id object;
        const void *asset;
    };
} rtk_value;

#define RTK_VALUE_MAKER(name, c_type, tag, member)                                                 \
    static inline rtk_value name(c_type content) {                                                 \
        rtk_value value = {tag, {false}};                                                          \
        value.member = content;                                                                    \
        return value;                                                                              \
    }
RTK_VALUE_MAKER(rtk_bool_value, bool, RTK_TYPE_BOOL, boolean)
RTK_VALUE_MAKER(rtk_integer_value, int64_t, RTK_TYPE_INTEGER, integer)
RTK_VALUE_MAKER(rtk_number_value, double, RTK_TYPE_NUMBER, number)
RTK_VALUE_MAKER(rtk_vec2_value, rtk_vec2, RTK_TYPE_VEC2, vec2)
RTK_VALUE_MAKER(rtk_vec3_value, rtk_vec3, RTK_TYPE_VEC3, vec3)
RTK_VALUE_MAKER(rtk_quat_value, rtk_quat, RTK_TYPE_QUAT, quat)
RTK_VALUE_MAKER(rtk_color_value, rtk_color, RTK_TYPE_COLOR, color)
/* These three give nil for NULL or 0. */
RTK_VALUE_MAKER(rtk_text_value, const char *, content ? RTK_TYPE_TEXT : RTK_TYPE_NIL, text)
RTK_VALUE_MAKER(rtk_object_value, rtk_id, content ? RTK_TYPE_OBJECT : RTK_TYPE_NIL, object)
RTK_VALUE_MAKER(rtk_asset_value, const void *, content ? RTK_TYPE_ASSET : RTK_TYPE_NIL, asset)
#undef RTK_VALUE_MAKER

static inline rtk_value rtk_nil_value(void) {
    return rtk_object_value(0);
}

/* ---- The host's own values ---- */

#define RTK_MAX_EVENT_ARGUMENTS 4

typedef struct rtk_event {
    const char *name;
    rtk_id source;
    uint32_t argument_count;
    rtk_value arguments[RTK_MAX_EVENT_ARGUMENTS];
} rtk_event;

/* May create or destroy anything, itself included. To fail, return rtk_world_fail(...). */
typedef rtk_status rtk_handler(void *context, rtk_world *world, const rtk_event *event);

typedef struct rtk_host_value_def {
    rtk_handler *call; /* NULL for a plain payload. */
    void *context;
    void (*release)(void *context); /* Optional. Called once nothing can name the value again. */
} rtk_host_value_def;

/* A function or payload of the host's as an asset, so that state, history and other assets can
 * name it and keep it alive. */
typedef struct rtk_host_value rtk_host_value;

RTK_API rtk_status rtk_host_value_create(const rtk_allocator *allocator,
                                         const rtk_host_value_def *def, rtk_host_value **out,
                                         rtk_error *error);
RTK_API void *rtk_host_value_context(const rtk_host_value *value);

/* ---- Curves ---- */

typedef enum rtk_interpolation { RTK_LINEAR, RTK_STEP, RTK_CUBIC } rtk_interpolation;

/* What a curve does outside its keys. */
typedef enum rtk_wrap { RTK_WRAP_CLAMP, RTK_WRAP_LOOP, RTK_WRAP_PING_PONG } rtk_wrap;

#define RTK_MAX_KEYS 10000000

/* A view of keys that someone else owns. Two keys may share a time, to make a jump. */
typedef struct rtk_keys {
    uint32_t count;
    uint32_t width; /* Floats in a value. */
    rtk_interpolation interpolation;
    rtk_wrap wrap;
    bool rotation; /* Values are quaternions: linear keys slerp, and results are unit. */
    const double *times;
    const float *values;
    /* For cubic keys, in units a second: each key's incoming, then outgoing tangent. With NULL
     * they are automatic: smooth, flat at the ends and at peaks, and never overshooting. */
    const float *tangents;
    const uint8_t *modes; /* Optional: the rtk_interpolation from each key to the next. */
} rtk_keys;

/* Refuses keys that are out of order or not finite, giving the key's number, from 1. */
RTK_API rtk_status rtk_keys_check(const rtk_keys *keys, rtk_error *error);
/* Writes `width` floats, or nothing if there are no keys. */
RTK_API void rtk_keys_sample(const rtk_keys *keys, double time, float *out);

/* A function from one number to another, as an asset. */
typedef struct rtk_curve rtk_curve;

RTK_API rtk_status rtk_curve_create(const rtk_allocator *allocator, const char *name,
                                    const rtk_keys *keys, rtk_curve **out, rtk_error *error);
/* A stock curve from (0, 0) to (1, 1), or NULL: "cut", "linear", "ease_in", "ease_out",
 * "ease_in_out", "hard_in" or "hard_out". It needs no release. */
RTK_API const rtk_curve *rtk_stock_curve(const char *name);
RTK_API float rtk_curve_at(const rtk_curve *curve, double time);

/* ---- Field tables ----
 *
 * One table describes a struct to everything that needs to know it: defaults, validation, Lua
 * options and properties, property tracks, the viewer, divergence reports and the reference. */

typedef enum rtk_field_type {
    RTK_FIELD_BOOL,
    RTK_FIELD_INT,   /* int32_t */
    RTK_FIELD_INT64, /* int64_t */
    RTK_FIELD_FLOAT,
    RTK_FIELD_DOUBLE,
    RTK_FIELD_VEC2,
    RTK_FIELD_VEC3,
    RTK_FIELD_DAMPING, /* rtk_vec3, not negative; one number stands for all three. */
    RTK_FIELD_QUAT,
    RTK_FIELD_COLOR,
    RTK_FIELD_ENUM,   /* Read and written as one of `choices`. */
    RTK_FIELD_TEXT,   /* RTK_HELD(char, ...) */
    RTK_FIELD_ASSET,  /* RTK_HELD(rtk_clip, ...) */
    RTK_FIELD_CURVE,  /* RTK_HELD(rtk_curve, ...); also takes a stock curve's name. */
    RTK_FIELD_OBJECT, /* An rtk_id, or a typed id. */
    RTK_FIELD_STRUCT,
    /* The types below describe hidden state only. No option or property has one. */
    RTK_FIELD_INT8,
    RTK_FIELD_INT16,
    RTK_FIELD_UINT8,
    RTK_FIELD_UINT16,
    RTK_FIELD_UINT32,
    RTK_FIELD_UINT64,
    RTK_FIELD_VALUE,       /* A value of any type, as the world stores it together with its type. */
    RTK_FIELD_SMALL_VALUE, /* The same for values of up to 8 bytes, with a uint32_t type after. */
    RTK_FIELD_PADDING,     /* These `size` bytes mean nothing and are always zero. */
} rtk_field_type;

enum {
    RTK_READ_ONLY = 1 << 0,  /* In a definition: an option that is fixed once the object exists. */
    RTK_HIDDEN = 1 << 1,     /* Inner state, which is neither an option nor a property. */
    RTK_COMPUTED = 1 << 2,   /* Has no storage, only `get` and perhaps `set`. */
    RTK_REQUIRED = 1 << 3,   /* Text, an asset or an object that may not be nil. */
    RTK_ENDLESS = 1 << 4,    /* A number that may be infinite. */
    RTK_POSITIVE = 1 << 5,   /* Greater than 0. */
    RTK_UNIFORM = 1 << 6,    /* A vector for which one number may stand. */
    RTK_LOOKS_BACK = 1 << 7, /* A camera's rotation: yaw and pitch aim its -Z. */
    RTK_NAME_LIST = 1 << 8,  /* The text lists names, as "enemy|wall". Lua sees a list. */
    /* The vector is a point in world space, so a shift of the world's origin moves it. */
    RTK_WORLD_POINT = 1 << 12,
    /* The vector is relative to the object's parent, so it moves only if the object has none. */
    RTK_PARENT_POINT = 1 << 13,
    /* The nested struct holds offsets here, even though its table marks rows as points. */
    RTK_NO_POINTS = 1 << 14,
    /* A number above `max` is refused as past a limit, with RTK_LIMIT. */
    RTK_MAX_IS_LIMIT = 1 << 15,
};

typedef struct rtk_struct rtk_struct;

typedef struct rtk_field {
    const char *name;
    const char *help;
    rtk_field_type type;
    uint32_t offset;
    uint32_t flags;
    double initial[4];          /* The default. A rotation left at zero is the identity. */
    const char *initial_text;   /* The default of text, or a curve's stock name. */
    double min, max;            /* For each component; not checked when equal. */
    const char *const *choices; /* An enum's names, ending in NULL. */
    const char *refers_to;      /* The kinds of object or asset it takes: "entity|group". */
    const rtk_struct *nested;
    /* Optional, on an object's fields. `set` gets a checked value and does the write itself. */
    rtk_value (*get)(rtk_world *world, const void *object);
    rtk_status (*set)(rtk_world *world, const void *object, rtk_value value);
    /* A hidden array gives its whole size here, in bytes. Zero means one value of the type. */
    size_t size;
} rtk_field;

struct rtk_struct {
    const char *name;
    size_t size;
    const rtk_field *fields;
    size_t field_count;
    /* Optional: rules that span fields. It must not read text or assets. */
    rtk_status (*check)(const void *instance, rtk_error *error);
    /* This is optional. When the world's origin shifts, it adds `by` to the points that a flag
     * cannot describe. `instance` may be a copy in history, and it must write nothing else. */
    void (*shift)(rtk_world *world, void *instance, rtk_vec3 by);
};

/* Each macro ends with the help text and then any further members of rtk_field:
 *     RTK_FLOAT(rtk_lens, fov, "Vertical, in degrees.", .initial = {60}, RTK_RANGE(1, 179)) */
/* clang-format off */
#define RTK_FIELD(field_type, owner, member, ...) \
    {.name = #member, .type = (field_type), .offset = offsetof(owner, member), .help = __VA_ARGS__}
#define RTK_BOOL(owner, member, ...) RTK_FIELD(RTK_FIELD_BOOL, owner, member, __VA_ARGS__)
#define RTK_INT(owner, member, ...) RTK_FIELD(RTK_FIELD_INT, owner, member, __VA_ARGS__)
#define RTK_INT64(owner, member, ...) RTK_FIELD(RTK_FIELD_INT64, owner, member, __VA_ARGS__)
#define RTK_FLOAT(owner, member, ...) RTK_FIELD(RTK_FIELD_FLOAT, owner, member, __VA_ARGS__)
#define RTK_DOUBLE(owner, member, ...) RTK_FIELD(RTK_FIELD_DOUBLE, owner, member, __VA_ARGS__)
#define RTK_VEC2(owner, member, ...) RTK_FIELD(RTK_FIELD_VEC2, owner, member, __VA_ARGS__)
#define RTK_VEC3(owner, member, ...) RTK_FIELD(RTK_FIELD_VEC3, owner, member, __VA_ARGS__)
#define RTK_DAMPING(owner, member, ...) RTK_FIELD(RTK_FIELD_DAMPING, owner, member, __VA_ARGS__)
#define RTK_QUAT(owner, member, ...) RTK_FIELD(RTK_FIELD_QUAT, owner, member, __VA_ARGS__)
#define RTK_COLOR(owner, member, ...) RTK_FIELD(RTK_FIELD_COLOR, owner, member, __VA_ARGS__)
#define RTK_TEXT(owner, member, ...) RTK_FIELD(RTK_FIELD_TEXT, owner, member, __VA_ARGS__)
#define RTK_NAMES(owner, member, ...) \
    RTK_FIELD(RTK_FIELD_TEXT, owner, member, __VA_ARGS__, .flags = RTK_NAME_LIST)
#define RTK_CURVE(owner, member, ...) RTK_FIELD(RTK_FIELD_CURVE, owner, member, __VA_ARGS__)
#define RTK_ENUM(owner, member, names, ...) \
    RTK_FIELD(RTK_FIELD_ENUM, owner, member, __VA_ARGS__, .choices = (names))
#define RTK_ASSET(owner, member, kinds, ...) \
    RTK_FIELD(RTK_FIELD_ASSET, owner, member, __VA_ARGS__, .refers_to = (kinds))
#define RTK_OBJECT(owner, member, kinds, ...) \
    RTK_FIELD(RTK_FIELD_OBJECT, owner, member, __VA_ARGS__, .refers_to = (kinds))
#define RTK_NESTED(owner, member, table, ...) \
    RTK_FIELD(RTK_FIELD_STRUCT, owner, member, __VA_ARGS__, .nested = (table))
/* A property that is worked out when read. It is read-only unless it is given a `.set`. */
#define RTK_GETTER(field_type, field_name, getter, ...) \
    {.name = (field_name), .type = (field_type), .flags = RTK_COMPUTED, .get = (getter), .help = __VA_ARGS__}
#define RTK_RANGE(low, high) .min = (low), .max = (high)
#define RTK_AT_LEAST(low) RTK_RANGE(low, 1e300)
#define RTK_STRUCT(struct_name, c_type, field_array) \
    .name = (struct_name), .size = sizeof(c_type), .fields = (field_array), \
    .field_count = sizeof(field_array) / sizeof((field_array)[0])
/* clang-format on */

/* Fills an instance with its defaults, and its padding with zeros. */
RTK_API void rtk_struct_defaults(const rtk_struct *table, void *instance);
RTK_API rtk_status rtk_struct_check(const rtk_struct *table, const void *instance,
                                    rtk_error *error);

RTK_END_DECLS

#endif
