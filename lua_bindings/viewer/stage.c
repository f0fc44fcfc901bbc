#include "lua_bindings/viewer/stage.h"

#include <retake/nodes.h>

static const rtkv_model *uploaded(lua_State *L, rtkv_stage *stage, const rtk_model *asset) {
    rtkv_model *model = NULL;
    for (size_t i = 0; i < stage->models.count && !model; i++) {
        if (stage->models.items[i].asset == asset)
            model = &stage->models.items[i];
    }
    if (!model) {
        model = RTKV_APPEND(L, &stage->models, 1);
        rtkv_model_upload(L, model, asset);
    }
    model->stagings_left = 2; /* Two worlds that are side by side take turns. */
    return model;
}

static void drop_unused_models(rtkv_stage *stage) {
    size_t kept = 0;
    for (size_t i = 0; i < stage->models.count; i++) {
        rtkv_model model = stage->models.items[i];
        if (model.stagings_left-- > 0) {
            stage->models.items[kept++] = model;
        } else {
            rtkv_model_free(&model);
        }
    }
    stage->models.count = kept;
}

static void add_item(lua_State *L, rtkv_stage *stage, const rtkv_item *item) {
    *RTKV_APPEND(L, &stage->items, 1) = *item;
    rtkv_box_add(&stage->bounds, item->bounds.min);
    rtkv_box_add(&stage->bounds, item->bounds.max);
}

rtkv_item *rtkv_stage_add(lua_State *L, rtkv_stage *stage, rtkv_primitive primitive,
                          const rtk_mat4 *placement, rtk_vec3 center, rtk_vec3 size,
                          rtk_color color) {
    static const rtkv_box unit = {{-1, -1, -1}, {1, 1, 1}};
    rtk_mat4 local = {{size.x, [5] = size.y, [10] = size.z, 0, center.x, center.y, center.z, 1}};
    rtkv_item item = {.mesh = &stage->primitives[primitive],
                      .color = color,
                      .bounds = RTKV_EMPTY_BOX,
                      .first_matrix = stage->matrices.count,
                      .first_weight = RTKV_NOT_MORPHED};
    rtk_mat4 *matrix = RTKV_APPEND(L, &stage->matrices, 1);
    *matrix = rtkv_multiply(placement, &local);
    rtkv_box_add_placed(&item.bounds, &unit, matrix);
    add_item(L, stage, &item);
    return &stage->items.items[stage->items.count - 1];
}

/* An entity's model, as it is posed and placed. */
typedef struct figure {
    const rtk_model_def *contents;
    const rtk_pose *pose;
    rtk_mat4 placement;
    rtk_color tint;
    const rtk_world *world;
    rtk_entity wearer; /* It is 0 for the model of a shape, which hides no meshes. */
} figure;

static size_t add_morph_weights(lua_State *L, rtkv_stage *stage, const figure *self,
                                const rtk_mesh *source) {
    if (!source->morph_count)
        return RTKV_NOT_MORPHED;
    uint32_t count;
    const float *weights = rtk_pose_morph_weights(self->pose, source->node, &count);
    stage->morph_scratch.count = 0;
    (void)RTKV_APPEND(L, &stage->morph_scratch, source->vertex_count);
    float *copy = RTKV_APPEND(L, &stage->weights, count);
    memcpy(copy, weights, count * sizeof *weights);
    return (size_t)(copy - stage->weights.items);
}

static void add_mesh(lua_State *L, rtkv_stage *stage, const figure *self, const rtkv_mesh *mesh) {
    const rtk_mesh *source = mesh->source;
    rtkv_item item = {.mesh = mesh,
                      .color = rtkv_tinted(source->material.color, self->tint),
                      .bounds = RTKV_EMPTY_BOX,
                      .first_matrix = stage->matrices.count,
                      .first_weight = add_morph_weights(L, stage, self, source),
                      .skinned = source->skin != RTK_NO_INDEX};
    rtk_alpha_mode alpha_mode = source->material.alpha_mode;
    if (alpha_mode == RTK_ALPHA_OPAQUE || alpha_mode == RTK_ALPHA_MASK)
        item.color.a = self->tint.a;
    const rtk_skin *skin = item.skinned ? &self->contents->skins[source->skin] : NULL;
    uint32_t count = skin ? skin->joint_count : 1;
    rtk_mat4 *matrices = RTKV_APPEND(L, &stage->matrices, count);
    if (skin) {
        rtk_pose_skin_matrices(self->pose, skin, &self->placement, matrices);
    } else {
        rtk_mat4 node = rtk_pose_matrix(self->pose, source->node);
        *matrices = rtkv_multiply(&self->placement, &node);
    }
    for (uint32_t i = 0; i < count; i++)
        rtkv_box_add_placed(&item.bounds, &mesh->bounds[i], &matrices[i]);
    add_item(L, stage, &item);
}

static rtk_vec3 node_position(const figure *self, int32_t node) {
    rtk_mat4 matrix = rtk_pose_matrix(self->pose, node);
    return (rtk_vec3){matrix.m[12], matrix.m[13], matrix.m[14]};
}

/* A node at the origin marks where the model stands: a line from it is a leash, not a bone. */
static void add_bones(lua_State *L, rtkv_stage *stage, const figure *self) {
    for (int32_t node = 0; node < (int32_t)self->contents->node_count; node++) {
        int32_t parent = self->contents->nodes[node].parent;
        rtk_vec3 from = node_position(self, parent), to = node_position(self, node);
        if (!rtk_vec3_equal(from, RTK_ZERO))
            *RTKV_APPEND(L, &stage->bones, 1) =
                (rtkv_bone){rtkv_point(&self->placement, from), rtkv_point(&self->placement, to)};
    }
}

static bool is_shown(rtk_world *world, rtk_id entity) {
    for (; entity; entity = rtkv_get(world, entity, "parent").object) {
        if (!rtkv_get(world, entity, "visible").boolean)
            return false;
    }
    return true;
}

static void add_model(lua_State *L, rtkv_stage *stage, figure *self, const rtk_model *asset) {
    self->contents = rtk_model_contents(asset);
    size_t first_bone = stage->bones.count;
    add_bones(L, stage, self);
    if (!self->contents->mesh_count)
        rtkv_stage_add_figure(L, stage, first_bone, self->tint);
    const rtkv_model *model = uploaded(L, stage, asset);
    for (uint32_t i = 0; i < self->contents->mesh_count; i++) {
        if (self->wearer.id ? rtk_entity_mesh_visible(self->world, self->wearer, i)
                            : rtk_model_node_visible(asset, NULL, self->contents->meshes[i].node))
            add_mesh(L, stage, self, &model->meshes[i]);
    }
}

/* Where there is a model, a shape only stands in for it. */
static void add_entity(lua_State *L, rtkv_stage *stage, rtk_world *world, rtk_entity entity) {
    figure self = {.tint = rtkv_get(world, entity.id, "color").color, .world = world};
    rtkv_api(L)->try(L, world, rtk_entity_matrix(world, entity, &self.placement));
    const rtk_model *model = rtkv_get(world, entity.id, "model").asset;
    rtk_shape_def shape = rtk_entity_shape(world, entity);
    if (model) {
        self.wearer = entity;
        rtkv_api(L)->try(L, world, rtk_entity_pose(world, entity, &self.pose));
        add_model(L, stage, &self, model);
    } else if (shape.type == RTK_SHAPE_MESH && shape.model) {
        rtk_pose_destroy(stage->rest_pose);
        stage->rest_pose = NULL;
        rtk_error error;
        if (rtk_pose_create(NULL, shape.model, &stage->rest_pose, &error) != RTK_OK)
            rtkv_error(L, "viewer: %s", error.message);
        self.pose = stage->rest_pose;
        memcpy(self.placement.m + 12, (rtk_vec3[]){rtkv_point(&self.placement, shape.center)},
               sizeof(rtk_vec3));
        add_model(L, stage, &self, shape.model);
    } else {
        rtkv_stage_add_shape(L, stage, &shape, &self.placement, self.tint);
    }
}

void rtkv_stage_gather(lua_State *L, rtkv_stage *stage, rtk_world *world) {
    stage->items.count = stage->matrices.count = stage->weights.count = 0;
    stage->bones.count = stage->entities.count = 0;
    stage->bounds = RTKV_EMPTY_BOX;
    size_t count = rtk_objects(world, "entity", NULL, 0);
    rtk_id *entities = RTKV_APPEND(L, &stage->entities, count);
    rtk_objects(world, "entity", entities, count);
    for (size_t i = 0; i < count; i++) {
        if (is_shown(world, entities[i]))
            add_entity(L, stage, world, (rtk_entity){entities[i]});
    }
    drop_unused_models(stage);
}

void rtkv_stage_free(rtkv_stage *stage) {
    for (size_t i = 0; i < stage->models.count; i++)
        rtkv_model_free(&stage->models.items[i]);
    rtk_pose_destroy(stage->rest_pose);
    free(stage->models.items);
    free(stage->items.items);
    free(stage->matrices.items);
    free(stage->weights.items);
    free(stage->bones.items);
    free(stage->entities.items);
    free(stage->morph_scratch.items);
}
