/* Gives entities and cameras their nodes, meshes and channels. */
#include "base/key.h"
#include "io/export/exporter.h"
#include "io/export/meshes.h"

#include <retake/nodes.h>

/* A trigger is only a place, and must not hide what is in it. */
#define TRIGGER_OPACITY 0.2F

rtk_value rtk_exporter_get(rtk_exporter *self, rtk_id object, const char *path) {
    rtk_value value;
    return rtk_get(self->world, object, path, &value) == RTK_OK ? value : rtk_nil_value();
}

static void add_channel(rtk_exporter *self, rtk_baked_channel channel, int32_t morphed_node) {
    const rtk_allocator *allocator = &self->glb.allocator;
    rtk_glb_check(&self->glb, rtk_array_push(allocator, &self->morphed_nodes, morphed_node) &&
                                  rtk_array_push(allocator, &self->channels, channel));
}

static int32_t add_moving_node(rtk_exporter *self, const char *name) {
    int32_t node = rtk_glb_add_node(&self->glb, name);
    add_channel(self, (rtk_baked_channel){"translation", node, 3}, RTK_NO_INDEX);
    add_channel(self, (rtk_baked_channel){"rotation", node, 4}, RTK_NO_INDEX);
    add_channel(self, (rtk_baked_channel){"scale", node, 3}, RTK_NO_INDEX);
    return node;
}

/* NULL on failure. It is new if it has no channels. */
static rtk_actor *find_or_start(rtk_exporter *self, rtk_id id, uint64_t look, const char *kind) {
    rtk_glb *glb = &self->glb;
    rtk_map_entry *entry =
        rtk_map_insert(&glb->allocator, &self->actors_by_look, rtk_hash_word(look, id) | 1);
    rtk_glb_check(glb, entry != NULL);
    if (!entry)
        return NULL;
    if (!entry->number) {
        const char *listed = rtk_cut_list_name(&self->cuts, id);
        rtk_value name = listed ? rtk_text_value(listed) : rtk_exporter_get(self, id, "name");
        rtk_actor actor = {.id = id, .first_channel = self->channels.count};
        actor.node = add_moving_node(self, name.type == RTK_TYPE_TEXT ? name.text : kind);
        rtk_glb_attach(glb, actor.node, RTK_NO_INDEX);
        if (!rtk_glb_check(glb, rtk_array_push(&glb->allocator, &self->actors, actor)))
            return NULL;
        entry->number = self->actors.count;
    }
    return &self->actors.items[entry->number - 1];
}

static rtk_actor *finish(rtk_exporter *self, rtk_actor *actor) {
    actor->end_channel = self->channels.count;
    return self->glb.status == RTK_OK ? actor : NULL;
}

/* ---- Entities ---- */

static bool has_triangles(const rtk_mesh *mesh) {
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

static bool can_share_node(const rtk_mesh *a, const rtk_mesh *b) {
    return a->node == b->node && a->skin == b->skin && a->morph_count == b->morph_count &&
           has_triangles(b);
}

/* A glTF node has one mesh, skin and set of weights, so any more go to children. */
static int32_t node_for(rtk_glb *glb, int32_t node) {
    if (!json_object_get(rtk_glb_node(glb, node), "mesh"))
        return node;
    int32_t child = rtk_glb_add_node(glb, NULL);
    rtk_glb_attach(glb, child, node);
    return child;
}

static bool is_hidden(const rtk_exporter *self, const rtk_actor *actor, uint32_t mesh) {
    if (actor->posed)
        return !rtk_entity_mesh_visible(self->world, (rtk_entity){actor->id}, mesh);
    return !rtk_model_node_visible(actor->model, NULL,
                                   rtk_model_contents(actor->model)->meshes[mesh].node);
}

static void add_meshes(rtk_exporter *self, const rtk_actor *actor, int32_t first_node,
                       rtk_color tint) {
    const rtk_model_def *model = rtk_model_contents(actor->model);
    rtk_glb *glb = &self->glb;
    int32_t *skins = rtk_arena_new(&self->arena, int32_t, model->skin_count);
    if (!rtk_glb_check(glb, skins != NULL))
        return;
    for (uint32_t i = 0; i < model->skin_count; i++) {
        if (model->skins[i].joint_count)
            skins[i] = rtk_glb_skin(glb, &model->skins[i], first_node);
    }
    for (uint32_t first = 0, end = 1; first < model->mesh_count; first = end++) {
        const rtk_mesh *mesh = &model->meshes[first];
        if (!has_triangles(mesh) || is_hidden(self, actor, first))
            continue;
        while (end < model->mesh_count && can_share_node(mesh, &model->meshes[end]) &&
               !is_hidden(self, actor, end))
            end++;
        int32_t node = node_for(glb, first_node + mesh->node);
        int32_t index = rtk_glb_mesh(glb, mesh, end - first, model->images, tint);
        rtk_glb_set(glb, rtk_glb_node(glb, node), "mesh", json_integer(index));
        if (mesh->skin != RTK_NO_INDEX)
            rtk_glb_set(glb, rtk_glb_node(glb, node), "skin", json_integer(skins[mesh->skin]));
        if (mesh->morph_count)
            add_channel(self, (rtk_baked_channel){"weights", node, mesh->morph_count}, mesh->node);
    }
}

static void add_model(rtk_exporter *self, const rtk_actor *actor, rtk_color tint) {
    const rtk_model_def *model = rtk_model_contents(actor->model);
    int32_t first = actor->node + 1;
    for (uint32_t i = 0; i < model->node_count; i++)
        add_moving_node(self, model->nodes[i].name);
    for (uint32_t i = 0; i < model->node_count; i++) {
        int32_t parent = model->nodes[i].parent;
        rtk_glb_attach(&self->glb, first + (int32_t)i,
                       parent == RTK_NO_INDEX ? actor->node : first + parent);
    }
    add_meshes(self, actor, first, tint);
}

static void add_shape(rtk_exporter *self, const rtk_actor *actor, const rtk_shape_def *shape,
                      uint64_t look, rtk_color tint) {
    rtk_glb *glb = &self->glb;
    rtk_map_entry *mesh = rtk_map_insert(&glb->allocator, &self->shapes_by_look, look | 1);
    if (mesh && !mesh->pointer)
        mesh->pointer = (void *)rtk_shape_triangles(&self->arena, shape);
    if (!mesh || !mesh->pointer) {
        rtk_glb_check(glb, false);
        return;
    }
    tint.a *= shape->trigger ? TRIGGER_OPACITY : 1;
    int32_t index = rtk_glb_mesh(glb, mesh->pointer, 1, NULL, tint);
    rtk_glb_set(glb, rtk_glb_node(glb, actor->node), "mesh", json_integer(index));
}

static uint64_t look_of(const rtk_shape_def *shape) {
    const float sizes[] = {shape->center.x, shape->center.y, shape->center.z, shape->size.x,
                           shape->size.y,   shape->size.z,   shape->radius,   shape->height};
    return rtk_hash_bytes(shape->type, sizes, sizeof sizes);
}

rtk_actor *rtk_actor_of_entity(rtk_exporter *self, rtk_id entity) {
    rtk_shape_def shape = rtk_entity_shape(self->world, (rtk_entity){entity});
    const rtk_model *own = rtk_exporter_get(self, entity, "model").asset;
    const rtk_model *model = own || shape.type != RTK_SHAPE_MESH ? own : shape.model;
    uint64_t look = model ? rtk_hash_word(own != NULL, (uintptr_t)model) : look_of(&shape);
    /* glTF cannot hide a skinned mesh by its node, so each choice of meshes is an actor. */
    for (uint32_t i = 0; own && i < rtk_model_contents(own)->mesh_count; i++) {
        if (!rtk_entity_mesh_visible(self->world, (rtk_entity){entity}, i))
            look = rtk_hash_word(look, i);
    }
    rtk_actor *actor = find_or_start(self, entity, look, "entity");
    if (!actor || actor->end_channel)
        return actor;
    rtk_retain(model);
    actor->model = model;
    actor->posed = own != NULL;
    rtk_color tint = rtk_exporter_get(self, entity, "color").color;
    if (model)
        add_model(self, actor, tint);
    else if (shape.type != RTK_SHAPE_NONE && shape.type != RTK_SHAPE_MESH)
        add_shape(self, actor, &shape, look, tint);
    return finish(self, actor);
}

/* ---- Cameras ---- */

rtk_actor *rtk_actor_of_camera(rtk_exporter *self, rtk_id camera, bool orthographic, bool has_far) {
    rtk_glb *glb = &self->glb;
    rtk_actor *actor = find_or_start(self, camera, orthographic, "camera");
    if (!actor || actor->end_channel)
        return actor;
    const char *type = orthographic ? "orthographic" : "perspective";
    json_t *node = rtk_glb_node(glb, actor->node);
    json_t *json =
        json_pack("{sO*sss{}}", "name", json_object_get(node, "name"), "type", type, type);
    int32_t index = rtk_glb_append(glb, glb->root, "cameras", json);
    rtk_glb_set(glb, node, "camera", json_integer(index));
    const char *paths[] = {orthographic ? "ymag" : "yfov", orthographic ? "xmag" : "aspectRatio",
                           "znear", "zfar"};
    for (int i = 0; i < (orthographic || has_far ? 4 : 3); i++)
        add_channel(self, (rtk_baked_channel){paths[i], index, 1, type}, RTK_NO_INDEX);
    return finish(self, actor);
}
