/* The objects of an FBX file, their properties, and the connections between them. A connection
 * leads from a part to what it belongs to, or to one property of that. */
#ifndef RTK_IO_FBX_OBJECTS_H
#define RTK_IO_FBX_OBJECTS_H

#include "base/map.h"
#include "io/fbx/document.h"

typedef enum rtk_fbx_class {
    RTK_FBX_OTHER,
    RTK_FBX_MODEL,
    RTK_FBX_CAMERA,
    RTK_FBX_MESH,
    RTK_FBX_SKIN,
    RTK_FBX_CLUSTER,
    RTK_FBX_BLEND_SHAPE,
    RTK_FBX_BLEND_CHANNEL,
    RTK_FBX_SHAPE,
    RTK_FBX_MATERIAL,
    RTK_FBX_TEXTURE,
    RTK_FBX_LAYERED_TEXTURE,
    RTK_FBX_VIDEO,
    RTK_FBX_STACK,
    RTK_FBX_LAYER,
    RTK_FBX_CURVE_NODE,
    RTK_FBX_CURVE,
} rtk_fbx_class;

typedef struct rtk_fbx_link {
    struct rtk_fbx_object *part, *owner;
    rtk_bytes property; /* It is empty for a link to the whole owner. */
    struct rtk_fbx_link *next_part, *next_owner;
} rtk_fbx_link;

typedef struct rtk_fbx_object {
    rtk_fbx_class kind;
    const char *name;
    const rtk_fbx_record *record;
    const rtk_fbx_record *properties, *defaults;
    rtk_fbx_link *parts, *owners; /* Both are in the file's order. */
    /* What the object has been read as is kept, as many may share it. Its class says which. */
    union {
        struct rtk_fbx_model *model;
        struct rtk_fbx_geometry *geometry;
        struct rtk_fbx_blend_channel *blend_channel;
        struct rtk_fbx_curve *curve;
        struct rtk_fbx_curve_node *curve_node;
        rtk_material *material;
    };
} rtk_fbx_object;

typedef struct rtk_fbx_objects {
    rtk_fbx_object *items;
    size_t count;
    rtk_fbx_object root, settings;
    rtk_map by_id, properties;
} rtk_fbx_objects;

bool rtk_fbx_read_objects(rtk_fbx_document *document, rtk_fbx_objects *out);

/* Returns the first link from this one on whose part is of that class, or NULL. */
const rtk_fbx_link *rtk_fbx_next_part(const rtk_fbx_link *link, rtk_fbx_class kind);
/* These take NULL for an object that is not there. */
rtk_fbx_object *rtk_fbx_first_part(const rtk_fbx_object *object, rtk_fbx_class kind);
size_t rtk_fbx_count_parts(const rtk_fbx_object *object, rtk_fbx_class kind);
/* Counts the steps to look through an object that many others may share. It may be NULL. */
bool rtk_fbx_spend_on_search(rtk_fbx_document *document, const rtk_fbx_object *object);

#define RTK_FBX_EACH_PART(link, object, kind)                                                      \
    for (const rtk_fbx_link *(link) = rtk_fbx_next_part((object)->parts, (kind)); (link);          \
         (link) = rtk_fbx_next_part((link)->next_part, (kind)))

/* A property is a record of its name, two types, its flags and then its values. */
enum { RTK_FBX_PROPERTY_TYPE = 1, RTK_FBX_PROPERTY_FLAGS = 3, RTK_FBX_PROPERTY_VALUE = 4 };

/* These fall back on the defaults that the file gives for the object's class. */
const rtk_fbx_record *rtk_fbx_property(const rtk_fbx_objects *objects, const rtk_fbx_object *object,
                                       const char *name);
double rtk_fbx_real(const rtk_fbx_objects *objects, const rtk_fbx_object *object, const char *name,
                    double otherwise);
rtk_vec3 rtk_fbx_vector(const rtk_fbx_objects *objects, const rtk_fbx_object *object,
                        const char *name, rtk_vec3 otherwise);
/* Gives `otherwise` also for a number that is not below `count`. */
int rtk_fbx_choice(const rtk_fbx_objects *objects, const rtk_fbx_object *object, const char *name,
                   int count, int otherwise);

#endif
