/* FBX 7.1 keeps blend shapes inside their geometry, and their sliders as its properties. This gives
 * them the objects that later versions have. */
#include "io/fbx/geometry.h"

typedef struct blend_shape {
    rtk_fbx_object deformer, channel, shape;
    rtk_fbx_link links[3];
    rtk_fbx_blend_channel slider;
} blend_shape;

static void link_alone(rtk_fbx_link *link, rtk_fbx_object *part, rtk_fbx_object *owner) {
    *link = (rtk_fbx_link){.part = part, .owner = owner};
    owner->parts = part->owners = link;
}

static void hand_over_curves(rtk_fbx *fbx, rtk_fbx_object *geometry, rtk_fbx_object *channel) {
    static const char slider[] = "DeformPercent";
    for (rtk_fbx_link *link = geometry->parts; link && rtk_fbx_spend(&fbx->document, 1);
         link = link->next_part) {
        if (link->part->kind == RTK_FBX_CURVE_NODE && rtk_fbx_is(link->property, channel->name)) {
            link->owner = channel;
            link->property = (rtk_bytes){(const uint8_t *)slider, strlen(slider)};
        }
    }
}

void rtk_fbx_upgrade_shapes(rtk_fbx *fbx, rtk_fbx_object *geometry) {
    static const double full = 100;
    rtk_fbx_link **end = &geometry->parts;
    while (*end)
        end = &(*end)->next_part;
    for (const rtk_fbx_record *record = geometry->record->children; record; record = record->next) {
        blend_shape *made =
            rtk_fbx_is(record->name, "Shape") ? rtk_fbx_new(&fbx->document, blend_shape, 1) : NULL;
        if (!made)
            continue;
        const char *name = rtk_fbx_keep_text(&fbx->document, rtk_fbx_text(record, 0));
        made->slider = (rtk_fbx_blend_channel){.full_percents = &full, .shape_count = 1};
        made->slider.percent.rest.x = (float)rtk_fbx_real(&fbx->objects, geometry, name, 0);
        made->deformer = (rtk_fbx_object){RTK_FBX_BLEND_SHAPE, name, record};
        made->channel =
            (rtk_fbx_object){RTK_FBX_BLEND_CHANNEL, name, record, .blend_channel = &made->slider};
        made->shape = (rtk_fbx_object){RTK_FBX_SHAPE, name, record};
        link_alone(&made->links[0], &made->shape, &made->channel);
        link_alone(&made->links[1], &made->channel, &made->deformer);
        made->links[2] = (rtk_fbx_link){.part = &made->deformer, .owner = geometry};
        *end = &made->links[2];
        end = &made->links[2].next_part;
        hand_over_curves(fbx, geometry, &made->channel);
    }
}
