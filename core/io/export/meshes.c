/* glTF is stricter than a model is, so normals, weights and matrices are tidied on the way. */
#include "io/export/meshes.h"

#include "base/key.h"
#include "base/maths.h"
#include "io/influences.h"

typedef enum role { OFFSETS, NORMALS, UVS, INDICES, JOINTS, WEIGHTS, BINDS, IMAGE } role;

/* Its number is 0 until it is written, and then its index plus 1. */
static rtk_map_entry *slot_of(rtk_glb *glb, const void *items, uint64_t count, role use) {
    uint64_t key = rtk_hash_word(rtk_hash_word(rtk_hash_word(0, (uintptr_t)items), count), use);
    rtk_map_entry *slot = rtk_map_insert(&glb->allocator, &glb->shared, key | 1);
    rtk_glb_check(glb, slot != NULL);
    return slot;
}

/* A joint may be named only once for a vertex, and not at all without weight. */
static void tidy_influences(const rtk_mesh *mesh, size_t vertex, uint16_t *joints, float *weights) {
    const uint16_t *given = mesh->joints + vertex * RTK_JOINTS_PER_VERTEX;
    for (int i = 0; i < RTK_JOINTS_PER_VERTEX; i++) {
        int first = 0;
        while (given[first] != given[i])
            first++;
        weights[first] += rtk_maxf(mesh->weights[vertex * RTK_JOINTS_PER_VERTEX + i], 0);
    }
    rtk_normalize_influences(weights);
    for (int i = 0; i < RTK_JOINTS_PER_VERTEX; i++)
        joints[i] = weights[i] > 0 ? given[i] : 0;
}

/* NULL when out of memory. */
static void *tidied(rtk_glb *glb, rtk_glb_array array, role use, const rtk_mesh *mesh) {
    size_t size = array.width * (use == JOINTS ? sizeof(uint16_t) : sizeof(float));
    char *copy = rtk_allocate(&glb->allocator, array.count, size);
    for (size_t i = 0; copy && i < array.count; i++) {
        void *item = memcpy(copy + i * size, (const char *)array.items + i * size, size);
        if (use == NORMALS) {
            *(rtk_vec3 *)item = rtk_vec3_unit_or(*(rtk_vec3 *)item, RTK_Y);
        } else if (use == BINDS) {
            float *m = item;
            m[3] = m[7] = m[11] = 0;
            m[15] = 1;
        } else if (mesh && (use == JOINTS || use == WEIGHTS)) {
            uint16_t joints[RTK_JOINTS_PER_VERTEX];
            float weights[RTK_JOINTS_PER_VERTEX] = {0};
            tidy_influences(mesh, i, joints, weights);
            memcpy(item, use == JOINTS ? (void *)joints : (void *)weights, size);
        }
    }
    return copy;
}

/* Names the array's accessor in `owner`, unless the array is NULL. */
static void add_array(rtk_glb *glb, json_t *owner, const char *key, const void *items,
                      uint32_t count, role use, const rtk_mesh *mesh) {
    static const rtk_glb_array layouts[] = {
        [OFFSETS] = {.width = 3, RTK_GLTF_F32, RTK_GLB_VERTICES, true},
        [NORMALS] = {.width = 3, RTK_GLTF_F32, RTK_GLB_VERTICES},
        [UVS] = {.width = 2, RTK_GLTF_F32, RTK_GLB_VERTICES},
        [INDICES] = {.width = 1, RTK_GLTF_U32, RTK_GLB_INDICES},
        [JOINTS] = {.width = 4, RTK_GLTF_U16, RTK_GLB_VERTICES},
        [WEIGHTS] = {.width = 4, RTK_GLTF_F32, RTK_GLB_VERTICES},
        [BINDS] = {.width = 16, RTK_GLTF_F32, RTK_GLB_OTHER},
    };
    rtk_map_entry *slot = items ? slot_of(glb, items, count, use) : NULL;
    if (!slot)
        return;
    if (!slot->number) {
        rtk_glb_array array = layouts[use];
        array.items = items;
        array.count = count;
        void *copy = tidied(glb, array, use, mesh);
        array.items = copy;
        slot->number = (uint64_t)rtk_glb_accessor(glb, array) + 1;
        rtk_free(&glb->allocator, copy);
    }
    rtk_glb_set(glb, owner, key, json_integer((json_int_t)slot->number - 1));
}

/* RTK_NO_INDEX for an image of a kind that glTF's core lacks. */
static int32_t texture_of(rtk_glb *glb, const rtk_image *image) {
    const char *type = rtk_image_media_type((rtk_bytes){image->bytes, image->size});
    bool in_core = type && (!strcmp(type, "image/png") || !strcmp(type, "image/jpeg"));
    rtk_map_entry *slot = in_core ? slot_of(glb, image->bytes, image->size, IMAGE) : NULL;
    if (slot && !slot->number) {
        int32_t view = rtk_glb_view(glb, image->bytes, image->size, RTK_GLB_OTHER);
        int32_t source = rtk_glb_append(glb, glb->root, "images",
                                        json_pack("{siss}", "bufferView", view, "mimeType", type));
        slot->number = (uint64_t)rtk_glb_append(glb, glb->root, "textures",
                                                json_pack("{si}", "source", source)) +
                       1;
    }
    return slot ? (int32_t)slot->number - 1 : RTK_NO_INDEX;
}

static int32_t add_material(rtk_glb *glb, const rtk_mesh *mesh, const rtk_image *images,
                            rtk_color tint) {
    const rtk_material *look = &mesh->material;
    float color[] = {look->color.r * tint.r, look->color.g * tint.g, look->color.b * tint.b,
                     look->color.a * tint.a};
    bool is_solid = look->alpha_mode == RTK_ALPHA_OPAQUE || look->alpha_mode == RTK_ALPHA_MASK;
    /* glTF has no mode for a mask that fades, so a tint's alpha makes the surface blend. */
    if (is_solid && tint.a < 1)
        color[3] = tint.a;
    for (int i = 0; i < 4; i++)
        color[i] = rtk_clampf(color[i], 0, 1);
    json_t *surface =
        json_pack("{sosi}", "baseColorFactor", rtk_glb_floats(glb, color, 4), "metallicFactor", 0);
    bool textured = mesh->uvs && images && look->image != RTK_NO_INDEX;
    int32_t texture = textured ? texture_of(glb, &images[look->image]) : RTK_NO_INDEX;
    if (texture != RTK_NO_INDEX)
        rtk_glb_set(glb, surface, "baseColorTexture", json_pack("{si}", "index", texture));
    json_t *material = rtk_glb_named(glb, look->name);
    rtk_glb_set(glb, material, "pbrMetallicRoughness", surface);
    rtk_glb_set(glb, material, "doubleSided", json_boolean(look->double_sided));
    if (look->alpha_mode == RTK_ALPHA_BLEND || (is_solid ? tint.a : color[3]) < 1) {
        rtk_glb_set(glb, material, "alphaMode", json_string("BLEND"));
    } else if (look->alpha_mode == RTK_ALPHA_MASK) {
        rtk_glb_set(glb, material, "alphaMode", json_string("MASK"));
        rtk_glb_set(glb, material, "alphaCutoff", json_real(rtk_maxf(look->alpha_cutoff, 0)));
    }
    return rtk_glb_append(glb, glb->root, "materials", material);
}

static json_t *morph_target(rtk_glb *glb, const rtk_mesh *mesh, const rtk_morph_target *target) {
    json_t *json = json_object();
    uint32_t count = mesh->vertex_count;
    add_array(glb, json, "POSITION", target->positions, count, OFFSETS, mesh);
    add_array(glb, json, "NORMAL", mesh->normals ? target->normals : NULL, count, OFFSETS, mesh);
    if (json_object_size(json))
        return json;
    /* A target may not be empty; an accessor with no view is all zeros. */
    json_t *zeros = json_pack("{sisIsss[iii]s[iii]}", "componentType", RTK_GLTF_F32, "count",
                              (json_int_t)count, "type", "VEC3", "min", 0, 0, 0, "max", 0, 0, 0);
    rtk_glb_set(glb, json, "POSITION",
                json_integer(rtk_glb_append(glb, glb->root, "accessors", zeros)));
    return json;
}

static json_t *primitive(rtk_glb *glb, const rtk_mesh *mesh, int32_t material) {
    json_t *json = json_pack("{si}", "material", material), *attributes = json_object();
    uint32_t count = mesh->vertex_count;
    add_array(glb, attributes, "POSITION", mesh->positions, count, OFFSETS, mesh);
    add_array(glb, attributes, "NORMAL", mesh->normals, count, NORMALS, mesh);
    add_array(glb, attributes, "TEXCOORD_0", mesh->uvs, count, UVS, mesh);
    if (mesh->skin != RTK_NO_INDEX) {
        add_array(glb, attributes, "JOINTS_0", mesh->joints, count, JOINTS, mesh);
        add_array(glb, attributes, "WEIGHTS_0", mesh->weights, count, WEIGHTS, mesh);
    }
    rtk_glb_set(glb, json, "attributes", attributes);
    add_array(glb, json, "indices", mesh->indices, mesh->index_count, INDICES, mesh);
    for (uint32_t i = 0; i < mesh->morph_count; i++)
        rtk_glb_append(glb, json, "targets", morph_target(glb, mesh, &mesh->morph_targets[i]));
    return json;
}

int32_t rtk_glb_mesh(rtk_glb *glb, const rtk_mesh *meshes, uint32_t count, const rtk_image *images,
                     rtk_color tint) {
    json_t *json = rtk_glb_named(glb, meshes->name);
    for (const rtk_mesh *mesh = meshes; mesh < meshes + count; mesh++)
        rtk_glb_append(glb, json, "primitives",
                       primitive(glb, mesh, add_material(glb, mesh, images, tint)));
    if (meshes->morph_count)
        rtk_glb_set(glb, json, "extras", json_object());
    for (uint32_t i = 0; i < meshes->morph_count; i++) {
        json_t *named = rtk_glb_named(glb, meshes->morph_targets[i].name);
        json_t *name = json_incref(json_object_get(named, "name"));
        rtk_glb_append(glb, json_object_get(json, "extras"), "targetNames",
                       name ? name : json_string(""));
        json_decref(named);
    }
    return rtk_glb_append(glb, glb->root, "meshes", json);
}

int32_t rtk_glb_skin(rtk_glb *glb, const rtk_skin *skin, int32_t first_node) {
    json_t *json = rtk_glb_named(glb, skin->name);
    for (uint32_t i = 0; i < skin->joint_count; i++)
        rtk_glb_append(glb, json, "joints", json_integer(first_node + skin->joints[i]));
    add_array(glb, json, "inverseBindMatrices", skin->inverse_bind_matrices, skin->joint_count,
              BINDS, NULL);
    return rtk_glb_append(glb, glb->root, "skins", json);
}
