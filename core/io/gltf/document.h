/* A glTF file being read, and checked access to its JSON.
 *
 * Failure sticks: the first one is kept with its place, and a getter that fails gives its fallback.
 * So a reader takes all the members it needs, and asks rtk_gltf_ok once before it relies on them.
 * A NULL object has no members, and a null member is absent. */
#ifndef RTK_IO_GLTF_DOCUMENT_H
#define RTK_IO_GLTF_DOCUMENT_H

#include "io/draft.h"

#include <jansson.h>

typedef struct rtk_gltf {
    rtk_draft *draft;
    rtk_error error;
    uint64_t decoded_bytes;
    uint64_t merged_bytes;   /* Copies of instanced meshes have taken this much. */
    uint32_t instance_nodes; /* So many copies are to get nodes of their own. */
    bool is_optional;        /* A failure would now become a warning. */
    bool faces_backwards;    /* The file's body faces -Z, and is turned round. */

    json_t *root;
    rtk_bytes binary_chunk;
    struct rtk_gltf_view *views;
    struct rtk_gltf_accessor *accessors;
    struct rtk_gltf_node *nodes;
    struct rtk_gltf_node **camera_holders; /* Each camera has the first node of a list, or NULL. */
    struct rtk_gltf_material *materials;
} rtk_gltf;

static inline bool rtk_gltf_ok(const rtk_gltf *gltf) {
    return gltf->error.status == RTK_OK;
}

/* Each of these fails at `owner`'s member `key`, or with no key at `owner`, and returns false. */
bool rtk_gltf_fail(rtk_gltf *gltf, const json_t *owner, const char *key, const char *format, ...)
    RTK_PRINTF(4);
bool rtk_gltf_fail_with(rtk_gltf *gltf, const json_t *owner, const char *key,
                        const rtk_error *cause);
/* Adds to a failure the member that led to it, and returns false. */
bool rtk_gltf_failed_for(rtk_gltf *gltf, const json_t *owner, const char *key);
/* Notes something that the model leaves out, with its place. */
void rtk_gltf_warn(rtk_gltf *gltf, const json_t *owner, const char *warning);
/* These enclose a part that a model can do without, where a fault becomes a warning that starts
 * with `loss`. The first is false after an earlier failure, and then the part must not be read. The
 * second says whether the part was read. */
bool rtk_gltf_begin_optional(rtk_gltf *gltf);
bool rtk_gltf_end_optional(rtk_gltf *gltf, const char *loss);
/* Fails as "`count` `what` are past the limit" if they are. Returns rtk_gltf_ok. */
bool rtk_gltf_limit(rtk_gltf *gltf, const json_t *owner, const char *key, uint64_t count,
                    uint64_t limit, const char *what);

/* Counts bytes towards the limit on decoded data, before they are taken. Returns rtk_gltf_ok. */
bool rtk_gltf_charge(rtk_gltf *gltf, const json_t *owner, uint64_t bytes);
/* Zeroed memory of the draft's. NULL on failure, an earlier one included. */
void *rtk_gltf_allocate(rtk_gltf *gltf, size_t count, size_t item_size);
#define rtk_gltf_new(gltf, type, count) ((type *)rtk_gltf_allocate((gltf), (count), sizeof(type)))

bool rtk_gltf_has(const json_t *owner, const char *key);
/* Fails if the member is absent. Returns rtk_gltf_ok. */
bool rtk_gltf_require(rtk_gltf *gltf, const json_t *owner, const char *key);

/* These three give NULL for a member that is absent. */
const json_t *rtk_gltf_object(rtk_gltf *gltf, const json_t *owner, const char *key);
const json_t *rtk_gltf_array(rtk_gltf *gltf, const json_t *owner, const char *key);
const char *rtk_gltf_text(rtk_gltf *gltf, const json_t *owner, const char *key);
/* A copy of its name that outlives the JSON; "" if it has none. */
const char *rtk_gltf_name(rtk_gltf *gltf, const json_t *owner);
const char *rtk_gltf_keep_text(rtk_gltf *gltf, const char *text);
/* The object in an array. */
const json_t *rtk_gltf_item(rtk_gltf *gltf, const json_t *array, size_t position);
const json_t *rtk_gltf_extension(rtk_gltf *gltf, const json_t *owner, const char *name);

bool rtk_gltf_flag(rtk_gltf *gltf, const json_t *owner, const char *key);
/* A whole number that is not negative. */
uint64_t rtk_gltf_size(rtk_gltf *gltf, const json_t *owner, const char *key, uint64_t fallback);
float rtk_gltf_float(rtk_gltf *gltf, const json_t *owner, const char *key, float fallback);
/* Exactly `count` numbers. False, with `out` as it was, if they are absent. */
bool rtk_gltf_floats(rtk_gltf *gltf, const json_t *owner, const char *key, float *out,
                     size_t count);

/* A top-level array, such as "nodes": its length, and one of its objects (NULL for none). */
uint32_t rtk_gltf_count(rtk_gltf *gltf, const char *collection);
const json_t *rtk_gltf_get(rtk_gltf *gltf, const char *collection, int64_t index);
/* An index that is within a top-level array, or RTK_NO_INDEX: a member, or an array's item. */
int32_t rtk_gltf_index(rtk_gltf *gltf, const json_t *owner, const char *key,
                       const char *collection);
int32_t rtk_gltf_index_at(rtk_gltf *gltf, const json_t *array, size_t position,
                          const char *collection);

/* The first refuses a file that requires what we lack. The second names what we ignore. */
bool rtk_gltf_check_extensions(rtk_gltf *gltf);
bool rtk_gltf_warn_of_extensions(rtk_gltf *gltf);

/* Parses a .gltf or .glb and checks its version and required extensions. The bytes must outlive
 * the document, which needs closing whether or not this succeeds. */
bool rtk_gltf_open(rtk_gltf *gltf, rtk_bytes file);
void rtk_gltf_close(rtk_gltf *gltf);

#endif
