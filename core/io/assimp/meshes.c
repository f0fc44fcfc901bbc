/* Meshes and their skins: each is read once, and drawn at every node that holds it. */
#include "io/assimp/scene.h"
#include "io/influences.h"
#include "io/triangulate.h"

_Static_assert(sizeof(struct aiVector3D) == sizeof(rtk_vec3), "Assimp must use floats");

static bool is_polygon(const struct aiMesh *source, const struct aiFace *face) {
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= source->mNumVertices)
            return false;
    }
    return face->mNumIndices >= 3;
}

/* Assimp's own triangulation takes seconds over a face of many sides. */
static bool read_triangles(rtk_assimp *self, const struct aiMesh *source, rtk_mesh *mesh) {
    const struct aiFace *first = source->mFaces, *end = first + source->mNumFaces;
    size_t most = 0;
    for (const struct aiFace *face = first; face < end; face++)
        most += is_polygon(source, face) ? 3 * (size_t)(face->mNumIndices - 2) : 0;
    uint32_t *indices = rtk_assimp_new(self, uint32_t, most);
    for (const struct aiFace *face = first; indices && face < end; face++) {
        if (!is_polygon(source, face))
            continue;
        if (!rtk_triangulate(NULL, (const rtk_vec3 *)source->mVertices, face->mIndices,
                             face->mNumIndices, indices + mesh->index_count))
            return false;
        mesh->index_count += 3 * (face->mNumIndices - 2);
    }
    mesh->indices = indices;
    return indices != NULL;
}

/* Less `base`, if there is one. Assimp marks a normal that it cannot give with NaN. */
static bool read_vectors(rtk_assimp *self, const struct aiVector3D *source, const rtk_vec3 *base,
                         uint32_t count, const rtk_vec3 **out) {
    if (!source)
        return true;
    rtk_vec3 *vectors = rtk_assimp_new(self, rtk_vec3, count);
    for (uint32_t i = 0; vectors && i < count; i++) {
        rtk_vec3 v = rtk_vec3_sub(rtk_assimp_vector(source[i]), base ? base[i] : RTK_ZERO);
        vectors[i] = rtk_vec3_finite(v) ? v : RTK_ZERO;
    }
    *out = vectors;
    return vectors != NULL;
}

/* Ours start at the image's top, as glTF's do. */
static bool read_uvs(rtk_assimp *self, const struct aiMesh *source, rtk_mesh *mesh) {
    const struct aiVector3D *given = source->mTextureCoords[0];
    rtk_vec2 *uvs = given ? rtk_assimp_new(self, rtk_vec2, mesh->vertex_count) : NULL;
    for (uint32_t i = 0; uvs && i < mesh->vertex_count; i++)
        uvs[i] = (rtk_vec2){given[i].x, 1 - given[i].y};
    mesh->uvs = uvs;
    return uvs || !given;
}

static bool read_morph_targets(rtk_assimp *self, const struct aiMesh *source, rtk_mesh *mesh) {
    rtk_morph_target *targets = rtk_assimp_new(self, rtk_morph_target, source->mNumAnimMeshes);
    for (unsigned i = 0; targets && i < source->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = source->mAnimMeshes[i];
        uint32_t count = mesh->vertex_count;
        targets[i].name = rtk_arena_text(&self->draft->arena, shape->mName.data);
        if (!targets[i].name)
            return false;
        if (shape->mNumVertices != count)
            continue;
        if (!read_vectors(self, shape->mVertices, mesh->positions, count, &targets[i].positions) ||
            !read_vectors(self, mesh->normals ? shape->mNormals : NULL, mesh->normals, count,
                          &targets[i].normals))
            return false;
    }
    mesh->morph_targets = targets;
    mesh->morph_count = source->mNumAnimMeshes;
    return targets != NULL;
}

static bool read_skin(rtk_assimp *self, const struct aiMesh *source, rtk_mesh *mesh,
                      rtk_skin *skin) {
    size_t total = (size_t)mesh->vertex_count * RTK_JOINTS_PER_VERTEX;
    int32_t *nodes = rtk_assimp_new(self, int32_t, source->mNumBones);
    rtk_mat4 *binds = rtk_assimp_new(self, rtk_mat4, source->mNumBones);
    uint16_t *joints = rtk_assimp_new(self, uint16_t, total);
    float *weights = rtk_assimp_new(self, float, total);
    if (!nodes || !binds || !joints || !weights)
        return false;
    *skin = (rtk_skin){mesh->name, nodes, binds, 0};
    for (unsigned i = 0; i < source->mNumBones; i++) {
        const struct aiBone *bone = source->mBones[i];
        nodes[skin->joint_count] = rtk_assimp_find_node(self, bone->mName.data);
        if (nodes[skin->joint_count] == RTK_NO_INDEX)
            continue;
        binds[skin->joint_count] = rtk_assimp_matrix(&bone->mOffsetMatrix);
        for (unsigned j = 0; bone->mWeights && j < bone->mNumWeights; j++) {
            size_t at = (size_t)bone->mWeights[j].mVertexId * RTK_JOINTS_PER_VERTEX;
            if (at < total)
                rtk_offer_influence(joints + at, weights + at, skin->joint_count,
                                    bone->mWeights[j].mWeight);
        }
        skin->joint_count++;
    }
    for (size_t at = 0; at < total; at += RTK_JOINTS_PER_VERTEX)
        rtk_normalize_influences(weights + at);
    if (skin->joint_count) {
        mesh->joints = joints;
        mesh->weights = weights;
        mesh->skin = (int32_t)self->draft->model.skin_count++;
    }
    return true;
}

static rtk_status read_shape(rtk_assimp *self, const struct aiMesh *source, rtk_skin *next_skin,
                             rtk_mesh *mesh) {
    *mesh = rtk_mesh_default();
    mesh->name = rtk_arena_text(&self->draft->arena, source->mName.data);
    mesh->vertex_count = source->mNumVertices;
    if (source->mMaterialIndex < self->scene->mNumMaterials)
        mesh->material = self->materials[source->mMaterialIndex];
    if (!mesh->name || (source->mVertices && !read_triangles(self, source, mesh)))
        return rtk_out_of_memory(self->error);
    if (!mesh->index_count)
        return rtk_assimp_warn(self, "mesh '%.100s': left out, as it has no triangles", mesh->name);
    mesh->positions = rtk_arena_copy(&self->draft->arena, source->mVertices, mesh->vertex_count,
                                     sizeof(rtk_vec3));
    bool ok = mesh->positions &&
              read_vectors(self, source->mNormals, NULL, mesh->vertex_count, &mesh->normals) &&
              read_uvs(self, source, mesh) && read_morph_targets(self, source, mesh) &&
              (!source->mNumBones || read_skin(self, source, mesh, next_skin));
    return ok ? RTK_OK : rtk_out_of_memory(self->error);
}

static rtk_status place(rtk_assimp *self, const rtk_mesh *shapes) {
    rtk_model_def *model = &self->draft->model;
    size_t total = 0;
    for (uint32_t node = 0; node < self->source_count; node++)
        total += self->sources[node]->mNumMeshes;
    rtk_mesh *meshes = rtk_assimp_new(self, rtk_mesh, total);
    if (!meshes)
        return rtk_out_of_memory(self->error);
    for (uint32_t node = 0; node < self->source_count; node++) {
        for (unsigned i = 0; i < self->sources[node]->mNumMeshes; i++) {
            unsigned shape = self->sources[node]->mMeshes[i];
            if (shape >= self->scene->mNumMeshes || !shapes[shape].index_count)
                continue;
            meshes[model->mesh_count] = shapes[shape];
            meshes[model->mesh_count++].node = (int32_t)node;
        }
    }
    model->meshes = meshes;
    return RTK_OK;
}

rtk_status rtk_assimp_read_meshes(rtk_assimp *self) {
    rtk_model_def *model = &self->draft->model;
    unsigned count = self->scene->mNumMeshes;
    rtk_mesh *shapes = rtk_assimp_new(self, rtk_mesh, count);
    rtk_skin *skins = rtk_assimp_new(self, rtk_skin, count);
    if (!shapes || !skins)
        return rtk_out_of_memory(self->error);
    model->skins = skins;
    for (unsigned i = 0; i < count; i++)
        RTK_TRY(read_shape(self, self->scene->mMeshes[i], &skins[model->skin_count], &shapes[i]));
    return place(self, shapes);
}
