/* The hierarchy of models, as nodes. */
#include "io/fbx/layers.h"
#include "io/fbx/transform.h"
#include "io/namesakes.h"

#include <stdio.h>

/* ---- Models ---- */

static bool is_stretch(rtk_vec3 scale) {
    float tolerance = 1e-3F * fabsf(scale.x);
    return fabsf(scale.y - scale.x) > tolerance || fabsf(scale.z - scale.x) > tolerance;
}

static bool curves_stretch(rtk_fbx *fbx, const rtk_fbx_curve_node *node, rtk_vec3 rest) {
    const rtk_fbx_layer layer = {.blend = RTK_FBX_OVERRIDE};
    rtk_fbx_animated scale = {rest};
    scale.drivers = &(rtk_fbx_driver){&layer, node, .property = &scale};
    for (int axis = 0; axis < 3; axis++) {
        const rtk_fbx_curve *curve = node->curves[axis];
        for (size_t i = 0; curve && i < curve->count && rtk_fbx_spend(&fbx->document, 1); i++) {
            if (is_stretch(rtk_fbx_vector_at(&scale, curve->keys[i].time)))
                return true;
        }
    }
    return is_stretch(rtk_fbx_vector_at(&scale, 0));
}

static void read_model(rtk_fbx *fbx, rtk_fbx_object *object) {
    const rtk_fbx_objects *objects = &fbx->objects;
    rtk_fbx_model *model = object->model = rtk_fbx_new(&fbx->document, rtk_fbx_model, 1);
    if (!model)
        return;
    model->first_node = RTK_NO_INDEX;
    model->extras = rtk_fbx_extras(&fbx->document, object);
    for (int i = 0; i < RTK_FBX_TERM_COUNT; i++)
        model->terms[i].rest = rtk_fbx_vector(objects, object, rtk_fbx_term_names[i],
                                              i == RTK_FBX_SCALING ? RTK_ONE : RTK_ZERO);
    model->uses_pre_rotation = rtk_fbx_real(objects, object, "RotationActive", 1) != 0 &&
                               rtk_fbx_real(objects, object, "RotationSpaceForLimitOnly", 0) == 0;
    int order =
        rtk_fbx_choice(objects, object, "RotationOrder", RTK_COUNT(rtk_fbx_rotation_orders), 0);
    model->rotation_order = rtk_fbx_rotation_orders[model->uses_pre_rotation ? order : 0];
    model->inheritance = (rtk_fbx_inheritance)rtk_fbx_choice(objects, object, "InheritType", 3,
                                                             RTK_FBX_SCALE_AS_MATRIX);
    rtk_vec3 scale = model->terms[RTK_FBX_SCALING].rest;
    model->stretches = is_stretch(scale);
    RTK_FBX_EACH_PART (link, object, RTK_FBX_CURVE_NODE) {
        if (!model->stretches && rtk_fbx_is(link->property, rtk_fbx_term_names[RTK_FBX_SCALING]))
            model->stretches = curves_stretch(fbx, link->part->curve_node, scale);
    }
}

int32_t rtk_fbx_node_of(const rtk_fbx_object *object) {
    return object ? object->model->first_node : RTK_NO_INDEX;
}

/* ---- Nodes ---- */

/* Clips name their nodes, so the name that the model would make up is needed already. */
static int32_t add_node(rtk_fbx *fbx, const char *name, const char *suffix, int32_t parent) {
    rtk_fbx_document *document = &fbx->document;
    int32_t index = (int32_t)fbx->nodes.count;
    if (index == RTK_MAX_NODES)
        rtk_fbx_fail(document, RTK_LIMIT, NULL, "its nodes are past the limit of %d joints",
                     RTK_MAX_NODES);
    size_t size = strlen(name) + strlen(suffix) + sizeof "node_65535";
    char *text = rtk_fbx_spend(document, size) ? rtk_fbx_new(document, char, size) : NULL;
    if (!text)
        return RTK_NO_INDEX;
    if (name[0])
        snprintf(text, size, "%s%s", name, suffix);
    else
        snprintf(text, size, "node_%u", (uint16_t)index);
    rtk_node node = rtk_node_default();
    node.name = text;
    node.parent = parent;
    uint32_t occurrence = 0;
    if (!rtk_count_namesake(&document->draft->arena.allocator, &fbx->name_counts, text,
                            &occurrence))
        rtk_fbx_out_of_memory(document);
    bool ok = rtk_fbx_ok(document) && rtk_fbx_push(document, &fbx->occurrences, occurrence) &&
              rtk_fbx_push(document, &fbx->nodes, node);
    return ok ? index : RTK_NO_INDEX;
}

int32_t rtk_fbx_add_child(rtk_fbx *fbx, int32_t parent, const char *suffix, rtk_transform rest) {
    int32_t index = add_node(fbx, fbx->nodes.items[parent].name, suffix, parent);
    if (index != RTK_NO_INDEX)
        fbx->nodes.items[index].rest = rest;
    return index;
}

static int32_t place(rtk_fbx *fbx, rtk_fbx_object *object, int32_t parent) {
    rtk_fbx_model *model = object->model;
    rtk_fbx_node node = {object, parent, object->parts, .scale_source = RTK_NO_INDEX,
                         .unscaled = RTK_NO_INDEX};
    if (model->inheritance == RTK_FBX_SCALE_ALONG_OWN_AXES)
        node.scale_source = parent;
    else if (model->inheritance == RTK_FBX_IGNORE_SCALE && parent != RTK_NO_INDEX)
        node.scale_source = fbx->placed.items[parent].scale_source;
    node.stretches = model->stretches || (node.scale_source != RTK_NO_INDEX &&
                                          fbx->placed.items[node.scale_source].stretches);
    int32_t index = add_node(fbx, object->name, "", parent);
    if (index == RTK_NO_INDEX || !rtk_fbx_push(&fbx->document, &fbx->placed, node))
        return RTK_NO_INDEX;
    fbx->nodes.items[index].extras = model->extras;
    model->is_open = true;
    if (model->first_node == RTK_NO_INDEX)
        model->first_node = index;
    return index;
}

static bool is_parenthood(const rtk_fbx *fbx, const rtk_fbx_link *link) {
    return link->part->kind == RTK_FBX_MODEL && !link->property.size &&
           (link->owner->kind == RTK_FBX_MODEL || link->owner == &fbx->objects.root);
}

/* Goes depth first. A model that has several parents is an instance, and is placed under each. */
static void place_tree(rtk_fbx *fbx, rtk_fbx_object *root) {
    int32_t at = place(fbx, root, RTK_NO_INDEX);
    while (at != RTK_NO_INDEX && rtk_fbx_spend(&fbx->document, 1)) {
        rtk_fbx_node *node = &fbx->placed.items[at];
        const rtk_fbx_link *link = node->next_child;
        if (!link) {
            node->object->model->is_open = false;
            at = node->parent;
            continue;
        }
        node->next_child = link->next_part;
        if (!is_parenthood(fbx, link))
            continue;
        if (link->part->model->is_open)
            rtk_fbx_fail(&fbx->document, RTK_MALFORMED, link->part->record->name.data,
                         "a cycle: node '%.100s' is its own ancestor", link->part->name);
        at = place(fbx, link->part, at);
    }
}

static bool has_parent(const rtk_fbx *fbx, const rtk_fbx_object *object) {
    const rtk_fbx_link *link = object->owners;
    while (link && !is_parenthood(fbx, link))
        link = link->next_owner;
    return link != NULL;
}

/* MotionBuilder's own cameras, among others, hang from nothing. They come after the scene. */
static void place_models(rtk_fbx *fbx) {
    rtk_fbx_object *first = fbx->objects.items, *end = first + fbx->objects.count;
    RTK_FBX_EACH_PART (link, &fbx->objects.root, RTK_FBX_MODEL) {
        if (is_parenthood(fbx, link))
            place_tree(fbx, link->part);
    }
    fbx->scene_count = fbx->placed.count;
    for (rtk_fbx_object *object = first; object < end; object++) {
        if (object->kind == RTK_FBX_MODEL && !has_parent(fbx, object))
            place_tree(fbx, object);
    }
    for (rtk_fbx_object *object = first; object < end; object++) {
        if (object->kind == RTK_FBX_MODEL && rtk_fbx_node_of(object) == RTK_NO_INDEX)
            rtk_fbx_warn(&fbx->document, "node '%.100s': left out, as its parents form a cycle",
                         object->name);
    }
}

static void count_step(void *document, const rtk_fbx_animated *property) {
    (void)property;
    rtk_fbx_spend(document, 3);
}

static void set_rest(rtk_fbx *fbx, int32_t index) {
    rtk_fbx_visit_local(fbx, index, RTK_CHANNEL_POSITION, count_step, &fbx->document);
    fbx->nodes.items[index].rest =
        (rtk_transform){rtk_fbx_local_position(fbx, index, 0),
                        rtk_fbx_local_rotation(fbx, index, 0), rtk_fbx_local_scale(fbx, index, 0)};
    if (!rtk_fbx_needs_unscaled_parent(fbx, index))
        return;
    int32_t parent = fbx->placed.items[index].parent,
            *unscaled = &fbx->placed.items[parent].unscaled;
    if (*unscaled == RTK_NO_INDEX)
        *unscaled = rtk_fbx_add_child(
            fbx, parent, ".unscaled",
            (rtk_transform){RTK_ZERO, RTK_IDENTITY, rtk_fbx_undoing_scale(fbx, parent, 0)});
    fbx->nodes.items[index].parent = *unscaled;
}

bool rtk_fbx_read_nodes(rtk_fbx *fbx) {
    for (size_t i = 0; i < fbx->objects.count; i++) {
        if (fbx->objects.items[i].kind == RTK_FBX_MODEL)
            read_model(fbx, &fbx->objects.items[i]);
    }
    if (rtk_fbx_ok(&fbx->document))
        place_models(fbx);
    for (size_t i = 0; i < fbx->placed.count && rtk_fbx_ok(&fbx->document); i++)
        set_rest(fbx, (int32_t)i);
    return rtk_fbx_ok(&fbx->document);
}
