#include "io/fbx/objects.h"

#include "base/key.h"
#include "io/text.h"

typedef struct class_row {
    const char *record, *subclass; /* With no subclass, the row stands for any. */
    rtk_fbx_class kind;
    const char *defaults; /* The file's template whose name starts so has the defaults. */
    const char *left_out; /* A warning says this. */
} class_row;

static const class_row classes[] = {
    {"AnimationCurve", NULL, RTK_FBX_CURVE},
    {"AnimationCurveNode", NULL, RTK_FBX_CURVE_NODE},
    {"AnimationLayer", NULL, RTK_FBX_LAYER, "FbxAnimLayer"},
    {"AnimationStack", NULL, RTK_FBX_STACK, "FbxAnimStack"},
    {"Model", NULL, RTK_FBX_MODEL, "FbxNode"},
    {"NodeAttribute", "Camera", RTK_FBX_CAMERA, "FbxCamera"},
    {"NodeAttribute", "Light", .left_out = "lights are left out, but their nodes are kept"},
    {"NodeAttribute", "LodGroup", .left_out = "LOD groups are left out, so every level is drawn"},
    {"Geometry", "Mesh", RTK_FBX_MESH},
    {"Geometry", "Shape", RTK_FBX_SHAPE},
    {"Geometry", NULL,
     .left_out = "NURBS, patches and lines are left out: convert them to polygons"},
    {"Deformer", "Skin", RTK_FBX_SKIN},
    {"Deformer", "Cluster", RTK_FBX_CLUSTER},
    {"Deformer", "BlendShape", RTK_FBX_BLEND_SHAPE},
    {"Deformer", "BlendShapeChannel", RTK_FBX_BLEND_CHANNEL},
    {"Deformer", NULL, .left_out = "vertex caches are left out: use a skin or blend shapes"},
    {"Material", NULL, RTK_FBX_MATERIAL, "FbxSurface"},
    {"Texture", NULL, RTK_FBX_TEXTURE},
    {"LayeredTexture", NULL, RTK_FBX_LAYERED_TEXTURE},
    {"Video", NULL, RTK_FBX_VIDEO},
    {"Constraint", NULL,
     .left_out = "constraints are left out: bake the animation when you export"},
    {"Audio", NULL, .left_out = "audio is left out"},
};

static const class_row *class_of(const rtk_fbx_record *record) {
    for (const class_row *row = classes; row < classes + RTK_COUNT(classes); row++) {
        if (rtk_fbx_is(record->name, row->record) &&
            (!row->subclass || rtk_fbx_is(rtk_fbx_text(record, 2), row->subclass)))
            return row;
    }
    return NULL;
}

/* ---- Properties ---- */

static uint64_t property_key(const rtk_fbx_record *list, const void *name, size_t size) {
    return rtk_hash_bytes(rtk_hash_word(0, (uintptr_t)list), name, size) | 1;
}

static const rtk_fbx_record *index_properties(rtk_fbx_document *document, rtk_fbx_objects *objects,
                                              const rtk_fbx_record *owner) {
    const rtk_fbx_record *list = rtk_fbx_child(owner, "Properties70");
    for (rtk_fbx_record *p = list ? list->children : NULL; p && rtk_fbx_ok(document); p = p->next) {
        rtk_bytes name = rtk_fbx_text(p, 0);
        if (!rtk_map_put(&document->draft->arena.allocator, &objects->properties,
                         property_key(list, name.data, name.size), p))
            rtk_fbx_out_of_memory(document);
    }
    return list;
}

/* Older files start a template's name with a K. */
static const rtk_fbx_record *find_template(const rtk_fbx_document *document, const char *name) {
    const rtk_fbx_record *definitions = rtk_fbx_child(&document->root, "Definitions");
    for (const rtk_fbx_record *type = name && definitions ? definitions->children : NULL; type;
         type = type->next) {
        for (const rtk_fbx_record *given = type->children; given; given = given->next) {
            rtk_bytes text = rtk_fbx_text(given, 0);
            if (rtk_fbx_is(given->name, "PropertyTemplate") &&
                rtk_text_starts(rtk_text_skip(text, rtk_text_starts(text, "K")), name))
                return given;
        }
    }
    return NULL;
}

const rtk_fbx_record *rtk_fbx_property(const rtk_fbx_objects *objects, const rtk_fbx_object *object,
                                       const char *name) {
    const rtk_fbx_record *own =
        rtk_map_get(&objects->properties, property_key(object->properties, name, strlen(name)));
    if (own || !object->defaults)
        return own;
    return rtk_map_get(&objects->properties, property_key(object->defaults, name, strlen(name)));
}

double rtk_fbx_real(const rtk_fbx_objects *objects, const rtk_fbx_object *object, const char *name,
                    double otherwise) {
    return rtk_fbx_number(rtk_fbx_property(objects, object, name), RTK_FBX_PROPERTY_VALUE,
                          otherwise);
}

rtk_vec3 rtk_fbx_vector(const rtk_fbx_objects *objects, const rtk_fbx_object *object,
                        const char *name, rtk_vec3 otherwise) {
    const rtk_fbx_record *property = rtk_fbx_property(objects, object, name);
    return (rtk_vec3){(float)rtk_fbx_number(property, RTK_FBX_PROPERTY_VALUE, otherwise.x),
                      (float)rtk_fbx_number(property, RTK_FBX_PROPERTY_VALUE + 1, otherwise.y),
                      (float)rtk_fbx_number(property, RTK_FBX_PROPERTY_VALUE + 2, otherwise.z)};
}

int rtk_fbx_choice(const rtk_fbx_objects *objects, const rtk_fbx_object *object, const char *name,
                   int count, int otherwise) {
    double number = rtk_fbx_real(objects, object, name, otherwise);
    return rtk_fbx_is_index(number, (size_t)count) ? (int)number : otherwise;
}

/* ---- Objects ---- */

/* Text has "Model::hips". Binary has "hips", a zero, a one and "Model", so its copy ends in
 * time. */
static const char *name_of(rtk_fbx_document *document, const rtk_fbx_record *record) {
    rtk_bytes whole = rtk_fbx_text(record, 1), after_class = rtk_text_after(whole, "::");
    bool class_is_last = memchr(whole.data, 0, whole.size) != NULL;
    return rtk_fbx_keep_text(document, class_is_last || !after_class.data ? whole : after_class);
}

static uint64_t id_key(const rtk_number *id) {
    return rtk_hash_word(0, (uint64_t)id->integer) | 1;
}

static void list_objects(rtk_fbx_document *document, const rtk_fbx_record *list,
                         rtk_fbx_objects *objects) {
    const rtk_fbx_record *defaults[RTK_COUNT(classes)];
    for (size_t i = 0; i < RTK_COUNT(classes); i++)
        defaults[i] =
            index_properties(document, objects, find_template(document, classes[i].defaults));
    size_t count = 0;
    for (const rtk_fbx_record *record = list->children; record; record = record->next)
        count++;
    objects->items = rtk_fbx_new(document, rtk_fbx_object, count);
    for (const rtk_fbx_record *record = list->children; record && rtk_fbx_ok(document);
         record = record->next) {
        const class_row *row = class_of(record);
        const rtk_number *id = rtk_fbx_find_number(record, 0);
        if (row && row->left_out)
            rtk_fbx_warn(document, "%s", row->left_out);
        if (!row || !id)
            continue;
        rtk_fbx_object *object = &objects->items[objects->count++];
        *object =
            (rtk_fbx_object){row->kind, name_of(document, record), record,
                             index_properties(document, objects, record), defaults[row - classes]};
        if (!rtk_map_put(&document->draft->arena.allocator, &objects->by_id, id_key(id), object))
            rtk_fbx_out_of_memory(document);
    }
}

/* ---- Connections ---- */

static rtk_fbx_object *find_object(rtk_fbx_objects *objects, const rtk_number *id) {
    if (!id)
        return NULL;
    return id->integer ? rtk_map_get(&objects->by_id, id_key(id)) : &objects->root;
}

/* A connection's first value says whether each of its ends is an object, O, or a property, P. */
static bool read_link(rtk_fbx_objects *objects, const rtk_fbx_record *record, rtk_fbx_link *out) {
    rtk_bytes ends = rtk_fbx_text(record, 0);
    *out = (rtk_fbx_link){find_object(objects, rtk_fbx_find_number(record, 1)),
                          find_object(objects, rtk_fbx_find_number(record, 2)),
                          rtk_fbx_text(rtk_fbx_is(ends, "OP") ? record : NULL, 3)};
    return out->part && out->owner && rtk_text_starts(ends, "O");
}

static void connect_objects(rtk_fbx_document *document, rtk_fbx_objects *objects) {
    const rtk_fbx_record *list = rtk_fbx_child(&document->root, "Connections");
    const rtk_fbx_record *first = list ? list->children : NULL;
    size_t count = 0;
    for (const rtk_fbx_record *record = first; record; record = record->next)
        count++;
    rtk_fbx_link *links = rtk_fbx_new(document, rtk_fbx_link, count);
    count = 0;
    for (const rtk_fbx_record *record = first; links && record; record = record->next)
        count += read_link(objects, record, &links[count]);
    while (count--) {
        rtk_fbx_link *link = &links[count];
        link->next_part = link->owner->parts;
        link->next_owner = link->part->owners;
        link->owner->parts = link->part->owners = link;
    }
}

bool rtk_fbx_read_objects(rtk_fbx_document *document, rtk_fbx_objects *out) {
    const rtk_fbx_record *list = rtk_fbx_child(&document->root, "Objects");
    if (!list)
        return rtk_fbx_fail(document, RTK_MALFORMED, NULL, "truncated: it has no Objects");
    if (list->children && !rtk_fbx_child(&document->root, "Connections"))
        return rtk_fbx_fail(document, RTK_MALFORMED, NULL, "truncated: it has no Connections");
    out->settings.properties =
        index_properties(document, out, rtk_fbx_child(&document->root, "GlobalSettings"));
    list_objects(document, list, out);
    connect_objects(document, out);
    return rtk_fbx_ok(document);
}

const rtk_fbx_link *rtk_fbx_next_part(const rtk_fbx_link *link, rtk_fbx_class kind) {
    while (link && link->part->kind != kind)
        link = link->next_part;
    return link;
}

rtk_fbx_object *rtk_fbx_first_part(const rtk_fbx_object *object, rtk_fbx_class kind) {
    const rtk_fbx_link *link = object ? rtk_fbx_next_part(object->parts, kind) : NULL;
    return link ? link->part : NULL;
}

size_t rtk_fbx_count_parts(const rtk_fbx_object *object, rtk_fbx_class kind) {
    size_t count = 0;
    for (const rtk_fbx_link *link = object ? object->parts : NULL; link; link = link->next_part)
        count += link->part->kind == kind;
    return count;
}

bool rtk_fbx_spend_on_search(rtk_fbx_document *document, const rtk_fbx_object *object) {
    if (!object || !rtk_fbx_ok(document))
        return rtk_fbx_ok(document);
    uint64_t steps = 0;
    for (const rtk_fbx_record *child = object->record->children; child; child = child->next)
        steps += 2;
    for (const rtk_fbx_link *link = object->parts; link; link = link->next_part)
        steps++;
    return rtk_fbx_spend(document, steps);
}
