/* Which curves animate which properties in a take. */
#include "io/fbx/geometry.h"
#include "io/fbx/layers.h"

static const char *const axis_names[] = {"d|X", "d|Y", "d|Z"};

static void read_curve_node(rtk_fbx *fbx, rtk_fbx_object *object) {
    rtk_fbx_curve_node *node = object->curve_node =
        rtk_fbx_new(&fbx->document, rtk_fbx_curve_node, 1);
    if (!node)
        return;
    for (int i = 0; i < 3; i++)
        node->defaults[i] = (float)rtk_fbx_real(&fbx->objects, object, axis_names[i], NAN);
    node->defaults[0] =
        (float)rtk_fbx_real(&fbx->objects, object, "d|DeformPercent", node->defaults[0]);
    /* The curve of a single number is named after its property, and takes the place of x. */
    RTK_FBX_EACH_PART (link, object, RTK_FBX_CURVE) {
        uint8_t last = link->property.size ? link->property.data[link->property.size - 1] : 0;
        bool is_axis = link->property.size <= strlen("d|X") && (last == 'Y' || last == 'Z');
        node->curves[is_axis ? last - 'X' : 0] = link->part->curve;
    }
}

bool rtk_fbx_read_curves(rtk_fbx *fbx) {
    rtk_fbx_document *document = &fbx->document;
    rtk_fbx_object *first = fbx->objects.items, *end = first + fbx->objects.count;
    for (rtk_fbx_object *object = first; object < end && rtk_fbx_ok(document); object++) {
        if (object->kind != RTK_FBX_CURVE)
            continue;
        object->curve = rtk_fbx_read_curve(document, object->record, fbx->ticks_per_second);
        rtk_fbx_free_scratch(document);
    }
    for (rtk_fbx_object *object = first; object < end; object++) {
        if (object->kind == RTK_FBX_CURVE_NODE)
            read_curve_node(fbx, object);
    }
    return rtk_fbx_ok(document);
}

/* Returns NULL for a property that a clip cannot hold. */
static rtk_fbx_animated *property_of(const rtk_fbx_link *link) {
    rtk_fbx_object *owner = link->owner;
    if (owner->kind == RTK_FBX_BLEND_CHANNEL && owner->blend_channel &&
        rtk_fbx_is(link->property, "DeformPercent"))
        return &owner->blend_channel->percent;
    for (int i = 0; owner->kind == RTK_FBX_MODEL && i < RTK_FBX_TERM_COUNT; i++) {
        if (rtk_fbx_is(link->property, rtk_fbx_term_names[i]))
            return &owner->model->terms[i];
    }
    return NULL;
}

/* Exporters key every property that can be keyed, and those that stand still lose nothing. */
static void warn_if_moving(rtk_fbx *fbx, const rtk_fbx_link *link) {
    bool moves = false;
    for (int axis = 0; axis < 3; axis++) {
        const rtk_fbx_curve *curve = link->part->curve_node->curves[axis];
        for (size_t i = 1; curve && !moves && i < curve->count; i++)
            moves =
                rtk_fbx_spend(&fbx->document, 1) && curve->keys[i].value != curve->keys[0].value;
    }
    if (moves)
        rtk_fbx_warn(&fbx->document,
                     "the animation of '%.*s' is left out: only transforms and blend shapes move",
                     link->property.size < 100 ? (int)link->property.size : 100,
                     (const char *)link->property.data);
}

static void add_driver(rtk_fbx *fbx, rtk_fbx_take *take, rtk_fbx_layer *layer,
                       const rtk_fbx_link *link) {
    const rtk_fbx_curve_node *node = link->part->curve_node;
    if (link->owner->kind == RTK_FBX_LAYER && rtk_fbx_is(link->property, "Weight")) {
        layer->weight_curve = node->curves[0];
        return;
    }
    rtk_fbx_animated *property = property_of(link);
    if (!property) {
        warn_if_moving(fbx, link);
        return;
    }
    /* Of a layer's two curve nodes for one property, the first counts. */
    if (property->drivers && property->last_driver->layer == layer)
        return;
    rtk_fbx_driver *driver = rtk_fbx_scratch(&fbx->document, rtk_fbx_driver, 1);
    if (!driver)
        return;
    *driver = (rtk_fbx_driver){layer, node, NULL, property, take->drivers};
    *(property->drivers ? &property->last_driver->next : &property->drivers) = driver;
    property->last_driver = take->drivers = driver;
}

static void widen_span(rtk_fbx_take *take, const rtk_fbx_curve_node *node) {
    for (int i = 0; i < 3; i++) {
        const rtk_fbx_curve *curve = node->curves[i];
        if (curve) {
            take->start = rtk_min(take->start, curve->keys[0].time);
            take->stop = rtk_max(take->stop, curve->keys[curve->count - 1].time);
        }
    }
}

static void add_layer(rtk_fbx *fbx, rtk_fbx_take *take, const rtk_fbx_object *object,
                      bool is_base) {
    const rtk_fbx_objects *objects = &fbx->objects;
    rtk_fbx_layer *layer = rtk_fbx_scratch(&fbx->document, rtk_fbx_layer, 1);
    if (!layer || (!is_base && rtk_fbx_real(objects, object, "Mute", 0) != 0))
        return;
    *layer = (rtk_fbx_layer){
        .blend = is_base
                     ? RTK_FBX_OVERRIDE
                     : (rtk_fbx_blend)rtk_fbx_choice(objects, object, "BlendMode", 3, RTK_FBX_ADD),
        .composes_rotation = rtk_fbx_real(objects, object, "RotationAccumulationMode", 0) == 0,
        .multiplies_scale = rtk_fbx_real(objects, object, "ScaleAccumulationMode", 0) == 0,
        .weight = (float)rtk_fbx_real(objects, object, "Weight", 100)};
    for (const rtk_fbx_link *member = object->parts; member && rtk_fbx_spend(&fbx->document, 1);
         member = member->next_part) {
        if (member->part->kind != RTK_FBX_CURVE_NODE || member->property.size)
            continue;
        widen_span(take, member->part->curve_node);
        for (const rtk_fbx_link *link = member->part->owners;
             link && rtk_fbx_spend(&fbx->document, 1); link = link->next_owner) {
            take->is_empty &= !link->property.size;
            if (link->property.size)
                add_driver(fbx, take, layer, link);
        }
    }
}

static bool read_span(const rtk_fbx *fbx, const rtk_fbx_object *stack, rtk_fbx_take *take) {
    double start = rtk_fbx_real(&fbx->objects, stack, "LocalStart", 0);
    double stop = rtk_fbx_real(&fbx->objects, stack, "LocalStop", 0);
    if ((start == 0 && stop == 0) || !(stop >= start) || !isfinite(stop - start))
        return false;
    take->start = start / fbx->ticks_per_second;
    take->stop = stop / fbx->ticks_per_second;
    return true;
}

rtk_fbx_take rtk_fbx_open_take(rtk_fbx *fbx, const rtk_fbx_object *stack) {
    rtk_fbx_take take = {.is_empty = true, .start = INFINITY, .stop = -INFINITY};
    bool is_base = true;
    RTK_FBX_EACH_PART (link, stack, RTK_FBX_LAYER) {
        add_layer(fbx, &take, link->part, is_base);
        is_base = false;
    }
    /* A take that gives no span lasts as long as its keys do. */
    if (!read_span(fbx, stack, &take) && take.stop < take.start)
        take.start = take.stop = 0;
    return take;
}

void rtk_fbx_close_take(rtk_fbx *fbx, const rtk_fbx_take *take) {
    for (rtk_fbx_driver *driver = take->drivers; driver; driver = driver->next_in_take)
        driver->property->drivers = NULL;
    rtk_fbx_free_scratch(&fbx->document);
}
