/* Draws each geometry at the nodes that hold it. */
#include "io/euler.h"
#include "io/fbx/geometry.h"
#include "io/fbx/transform.h"

static const rtk_fbx_geometry *geometry_of(rtk_fbx *fbx, rtk_fbx_object *object, int32_t node) {
    rtk_fbx_document *document = &fbx->document;
    if (object->geometry)
        return object->geometry;
    rtk_fbx_geometry *geometry = object->geometry = rtk_fbx_new(document, rtk_fbx_geometry, 1);
    if (!geometry)
        return NULL;
    geometry->object = object;
    geometry->extras = rtk_fbx_extras(document, object);
    rtk_fbx_upgrade_shapes(fbx, object);
    rtk_fbx_read_faces(fbx, geometry);
    if (geometry->surface_count && rtk_fbx_ok(document))
        rtk_fbx_read_skin(fbx, geometry, node);
    if (geometry->surface_count && rtk_fbx_ok(document))
        rtk_fbx_read_shapes(fbx, geometry);
    rtk_fbx_free_scratch(document);
    return rtk_fbx_ok(document) ? geometry : NULL;
}

/* ---- The geometric transform, which moves a node's mesh and not its children ---- */

static rtk_transform geometric_transform(const rtk_fbx *fbx, const rtk_fbx_object *model) {
    const rtk_fbx_objects *objects = &fbx->objects;
    rtk_vec3 angles = rtk_fbx_vector(objects, model, "GeometricRotation", RTK_ZERO);
    return (rtk_transform){rtk_fbx_vector(objects, model, "GeometricTranslation", RTK_ZERO),
                           rtk_euler_to_quat(angles, rtk_fbx_rotation_orders[0]),
                           rtk_fbx_vector(objects, model, "GeometricScaling", RTK_ONE)};
}

static rtk_vec3 *moved(rtk_fbx *fbx, const rtk_transform *by, const rtk_vec3 *vectors,
                       uint32_t count) {
    bool wanted = vectors && rtk_fbx_spend(&fbx->document, count);
    rtk_vec3 *copy = wanted ? rtk_fbx_new(&fbx->document, rtk_vec3, count) : NULL;
    for (uint32_t i = 0; copy && i < count; i++)
        copy[i] = rtk_transform_point(by, vectors[i]);
    return copy;
}

static void turn_inside_out(rtk_fbx *fbx, rtk_mesh *mesh) {
    rtk_fbx_spend(&fbx->document, mesh->index_count);
    uint32_t *indices = rtk_fbx_new(&fbx->document, uint32_t, mesh->index_count);
    for (uint32_t i = 0; indices && i < mesh->index_count; i++)
        indices[i] = mesh->indices[i - i % 3 + 2 - i % 3];
    mesh->indices = indices;
}

static void move_mesh(rtk_fbx *fbx, const rtk_transform *by, rtk_mesh *mesh) {
    rtk_vec3 s = by->scale;
    if (rtk_vec3_equal(by->position, RTK_ZERO) && rtk_quat_equal(by->rotation, RTK_IDENTITY) &&
        rtk_vec3_equal(s, RTK_ONE))
        return;
    /* Normals scale by the inverse. This has its direction, and needs no division by zero. */
    bool mirrors = s.x * s.y * s.z < 0;
    rtk_vec3 inverse = rtk_vec3_unit_or((rtk_vec3){s.y * s.z, s.z * s.x, s.x * s.y}, RTK_ONE);
    rtk_transform for_normals = {RTK_ZERO, by->rotation,
                                 rtk_vec3_scale(inverse, mirrors ? -sqrtf(3) : sqrtf(3))};
    rtk_transform for_offsets = {RTK_ZERO, by->rotation, s};
    uint32_t count = mesh->vertex_count;
    rtk_vec3 *normals = moved(fbx, &for_normals, mesh->normals, count);
    for (uint32_t i = 0; normals && i < count; i++)
        normals[i] = rtk_vec3_unit_or(normals[i], RTK_ZERO);
    mesh->normals = normals;
    mesh->positions = moved(fbx, by, mesh->positions, count);
    rtk_morph_target *targets = rtk_fbx_new(&fbx->document, rtk_morph_target, mesh->morph_count);
    for (uint32_t i = 0; targets && i < mesh->morph_count; i++) {
        targets[i] = mesh->morph_targets[i];
        targets[i].positions = moved(fbx, &for_offsets, targets[i].positions, count);
        targets[i].normals = moved(fbx, &for_normals, targets[i].normals, count);
    }
    mesh->morph_targets = targets;
    if (mirrors)
        turn_inside_out(fbx, mesh);
}

/* ---- Placing ---- */

static int32_t place_skin(rtk_fbx *fbx, const rtk_fbx_geometry *geometry, const char *name,
                          int32_t node) {
    rtk_skin skin = geometry->skin;
    if (!skin.joint_count || !rtk_fbx_spend(&fbx->document, skin.joint_count))
        return RTK_NO_INDEX;
    skin.name = name;
    int32_t *joints =
        geometry->has_loose_points ? rtk_fbx_new(&fbx->document, int32_t, skin.joint_count) : NULL;
    if (joints) {
        skin.joints = memcpy(joints, skin.joints, skin.joint_count * sizeof *joints);
        joints[skin.joint_count - 1] = node;
    }
    (void)rtk_fbx_push(&fbx->document, &fbx->skins, skin);
    return (int32_t)fbx->skins.count - 1;
}

static void set_rest_weights(rtk_fbx *fbx, const rtk_fbx_geometry *geometry, rtk_node *node) {
    rtk_fbx_spend(&fbx->document, (uint64_t)geometry->channel_count +
                                      (uint64_t)geometry->morph_count * geometry->surface_count);
    float *weights = rtk_fbx_new(&fbx->document, float, geometry->morph_count);
    if (!weights || !geometry->morph_count)
        return;
    rtk_fbx_morph_weights(geometry, 0, weights);
    node->morph_weights = weights;
    node->morph_count = geometry->morph_count;
}

/* The model copies these names for each instance. */
static bool spend_on_names(rtk_fbx_document *document, const rtk_mesh *mesh) {
    const char *material = mesh->material.name ? mesh->material.name : "";
    bool ok = rtk_fbx_spend(document, (strlen(mesh->name) + strlen(material)) / 4);
    for (uint32_t i = 0; ok && i < mesh->morph_count; i++)
        ok = rtk_fbx_spend(document, strlen(mesh->morph_targets[i].name) / 4);
    return ok;
}

static void place_geometry(rtk_fbx *fbx, const rtk_fbx_geometry *geometry, int32_t node) {
    const rtk_fbx_object *model = fbx->placed.items[node].object;
    const char *name = geometry->object->name[0] ? geometry->object->name : model->name;
    if (!geometry->surface_count)
        rtk_fbx_warn(&fbx->document, "mesh '%.100s': left out, as it has no triangles", name);
    else if (rtk_fbx_real(&fbx->objects, model, "Visibility", 1) == 0)
        rtk_fbx_warn(&fbx->document, "mesh '%.100s': it is hidden in the file, but is drawn", name);
    fbx->placed.items[node].geometry = geometry;
    set_rest_weights(fbx, geometry, &fbx->nodes.items[node]);
    int32_t skin = place_skin(fbx, geometry, name, node);
    rtk_transform geometric = geometric_transform(fbx, model);
    const rtk_fbx_link *material = rtk_fbx_next_part(model->parts, RTK_FBX_MATERIAL);
    for (uint32_t i = 0, slot = 0; i < geometry->surface_count; i++) {
        if (!rtk_fbx_spend(&fbx->document, sizeof(rtk_mesh)))
            return;
        for (; material && slot < geometry->surfaces[i].material_slot; slot++)
            material = rtk_fbx_next_part(material->next_part, RTK_FBX_MATERIAL);
        rtk_mesh mesh = geometry->surfaces[i].mesh;
        mesh.name = name;
        mesh.extras = geometry->extras;
        mesh.node = node;
        mesh.skin = skin;
        mesh.material.color = (rtk_color){RTK_FBX_GREY.x, RTK_FBX_GREY.y, RTK_FBX_GREY.z, 1};
        if (material)
            mesh.material = *material->part->material;
        if (!spend_on_names(&fbx->document, &mesh))
            return;
        move_mesh(fbx, &geometric, &mesh);
        (void)rtk_fbx_push(&fbx->document, &fbx->meshes, mesh);
    }
}

bool rtk_fbx_read_meshes(rtk_fbx *fbx) {
    for (size_t i = 0; i < fbx->placed.count && rtk_fbx_ok(&fbx->document); i++) {
        const rtk_fbx_object *model = fbx->placed.items[i].object;
        rtk_fbx_object *object = rtk_fbx_first_part(model, RTK_FBX_MESH);
        const rtk_fbx_geometry *geometry = object ? geometry_of(fbx, object, (int32_t)i) : NULL;
        if (geometry)
            place_geometry(fbx, geometry, (int32_t)i);
        if (rtk_fbx_count_parts(model, RTK_FBX_MESH) > 1)
            rtk_fbx_warn(&fbx->document, "node '%.100s': all but its first mesh is left out",
                         model->name);
    }
    return rtk_fbx_ok(&fbx->document);
}
