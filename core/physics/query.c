#include "physics/query.h"

#include "base/name_list.h"

bool rtk_is_within(const rtk_world *world, rtk_id entity, rtk_id top) {
    while (entity && entity != top) {
        const rtk_object *object = rtk_lookup_any(world, entity);
        entity = object ? object->owner : 0;
    }
    return entity;
}

bool rtk_is_on_layers(const rtk_world *world, rtk_id entity, const char *layers) {
    if (!layers)
        return true;
    const rtk_entity_state *self = rtk_lookup(world, entity, &rtk_entity_kind);
    const char *layer = self ? rtk_text(world, self->def.layer_key) : NULL;
    return layer && rtk_name_list_has(layers, layer, strlen(layer));
}

bool rtk_query_passes(const rtk_query *query, const rtk_shape *shape) {
    const rtk_filter *filter = &query->filter;
    bool wanted = shape->def.solid || filter->among == RTK_AMONG_ALL ||
                  (filter->among == RTK_AMONG_SHAPES && !shape->def.trigger);
    for (size_t i = 0; wanted && i < filter->ignore_count; i++)
        wanted = !rtk_is_within(query->world, shape->object.owner, filter->ignore[i].id);
    return wanted && rtk_is_alive(shape) &&
           rtk_is_on_layers(query->world, shape->object.owner, filter->layers);
}

typedef struct mesh_search {
    rtk_search search;
    rtk_query *query;
    const rtk_shape *shape;
} mesh_search;

static void visit_triangle(rtk_search *search, const void *item) {
    const mesh_search *self = (const mesh_search *)search;
    const rtk_collider *collider = rtk_collider_of(self->shape);
    const rtk_triangle *triangle = item;
    dvec corners[3];
    for (int i = 0; i < 3; i++) {
        dvec scaled = dvec_mul(dvec_from(triangle->corners[i]), collider->scale);
        corners[i] = dvec_add(collider->origin, dvec_out_of(collider->hull.axes, scaled));
    }
    rtk_hull obstacle = rtk_hull_triangle(corners[0], corners[1], corners[2]);
    size_t index = (size_t)(triangle - collider->mesh->triangles.items);
    self->query->meet(self->query, &obstacle, (rtk_piece){self->shape->object.owner, index});
    search->path.length = self->query->search.path.length;
}

static double inverse_of(double scale) {
    return fabs(scale) > 1e-12 ? 1 / scale : 1e12;
}

/* The search goes into the model's space with a direction that is no longer unit, so that distances
 * along it stay the world's. */
static void search_mesh(rtk_query *query, const rtk_shape *shape) {
    const rtk_collider *collider = rtk_collider_of(shape);
    const rtk_search *outer = &query->search;
    const dvec *axes = collider->hull.axes;
    const dvec reach[] = {dvec_abs(axes[0]), dvec_abs(axes[1]), dvec_abs(axes[2])};
    dvec shrink = {inverse_of(collider->scale.x), inverse_of(collider->scale.y),
                   inverse_of(collider->scale.z)};
    mesh_search self = {
        {dvec_mul(dvec_into(axes, dvec_sub(outer->from, collider->origin)), shrink),
         dvec_mul(dvec_into(reach, outer->extent), dvec_abs(shrink)),
         {dvec_mul(dvec_into(axes, outer->path.direction), shrink), outer->path.length},
         visit_triangle},
        query,
        shape};
    rtk_tree_search(&collider->mesh->tree, &self.search);
}

void rtk_query_shape(rtk_query *query, const rtk_shape *shape) {
    const rtk_collider *collider = rtk_collider_of(shape);
    if (collider->mesh)
        search_mesh(query, shape);
    else
        query->meet(query, &collider->hull, (rtk_piece){shape->object.owner, 0});
}

static void visit_shape(rtk_search *search, const void *shape) {
    if (rtk_query_passes((rtk_query *)search, shape))
        rtk_query_shape((rtk_query *)search, shape);
}

void rtk_query_aim(rtk_query *query, const rtk_hull *hull, rtk_path path, double margin) {
    dvec extent = dvec_add(rtk_hull_extent(hull), (dvec){margin, margin, margin});
    query->search = (rtk_search){hull->center, extent, path, visit_shape};
    query->hull = hull;
}

void rtk_query_broad_phase(rtk_query *query, const rtk_broad_phase *broad_phase) {
    query->world = broad_phase->world;
    rtk_tree_search(&broad_phase->tree, &query->search);
}

void rtk_keep_nearest(rtk_query *query, rtk_strike *best, rtk_impact impact, rtk_piece piece) {
    if (best->found && impact.distance == best->impact.distance &&
        !rtk_piece_is_older(piece, best->piece))
        return;
    *best = (rtk_strike){true, impact, piece};
    query->search.path.length = impact.distance;
}
