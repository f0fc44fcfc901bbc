#include "lua_bindings/viewer/mesh.h"

#include <limits.h>
#include <stb_image.h>

static void upload_attribute(rtkv_mesh *mesh, GLuint slot, const void *data, size_t count,
                             GLint width, GLenum type) {
    if (!data)
        return;
    size_t size = count * width * (type == GL_FLOAT ? sizeof(float) : sizeof(uint16_t));
    glGenBuffers(1, &mesh->buffers[slot]);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[slot]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    glEnableVertexAttribArray(slot);
    glVertexAttribPointer(slot, width, type, GL_FALSE, 0, NULL);
}

void rtkv_mesh_upload(rtkv_mesh *mesh, const rtk_mesh *source) {
    size_t count = source->vertex_count;
    glGenVertexArrays(1, &mesh->vertex_array);
    glBindVertexArray(mesh->vertex_array);
    upload_attribute(mesh, RTKV_POSITIONS, source->positions, count, 3, GL_FLOAT);
    upload_attribute(mesh, RTKV_NORMALS, source->normals, count, 3, GL_FLOAT);
    upload_attribute(mesh, RTKV_UVS, source->uvs, count, 2, GL_FLOAT);
    upload_attribute(mesh, RTKV_JOINTS, source->joints, count, 4, GL_UNSIGNED_SHORT);
    upload_attribute(mesh, RTKV_WEIGHTS, source->weights, count, 4, GL_FLOAT);
    if (source->indices) {
        glGenBuffers(1, &mesh->buffers[RTKV_INDICES]);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffers[RTKV_INDICES]);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(source->index_count * sizeof(uint32_t)),
                     source->indices, GL_STATIC_DRAW);
    }
    mesh->element_count = (GLsizei)(source->indices ? source->index_count : count);
}

void rtkv_mesh_draw(const rtkv_mesh *mesh) {
    glBindVertexArray(mesh->vertex_array);
    if (mesh->buffers[RTKV_INDICES])
        glDrawElements(GL_TRIANGLES, mesh->element_count, GL_UNSIGNED_INT, NULL);
    else
        glDrawArrays(GL_TRIANGLES, 0, mesh->element_count);
}

static void morph_attribute(const rtkv_mesh *mesh, int slot, const float *weights, rtk_vec3 *sum) {
    const rtk_mesh *source = mesh->source;
    size_t size = source->vertex_count * sizeof *sum;
    memcpy(sum, slot == RTKV_NORMALS ? source->normals : source->positions, size);
    for (uint32_t t = 0; t < source->morph_count; t++) {
        const rtk_morph_target *target = &source->morph_targets[t];
        const rtk_vec3 *offsets = slot == RTKV_NORMALS ? target->normals : target->positions;
        for (uint32_t v = 0; offsets && weights[t] != 0 && v < source->vertex_count; v++)
            sum[v] = rtk_vec3_add_scaled(sum[v], offsets[v], weights[t]);
    }
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[slot]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, sum, GL_STREAM_DRAW);
}

void rtkv_mesh_morph(const rtkv_mesh *mesh, const float *weights, rtk_vec3 *scratch) {
    morph_attribute(mesh, RTKV_POSITIONS, weights, scratch);
    if (mesh->source->normals)
        morph_attribute(mesh, RTKV_NORMALS, weights, scratch);
}

static void *allocate(lua_State *L, size_t count, size_t item_size) {
    void *block = calloc(count + 1, item_size);
    if (!block)
        rtkv_error(L, "viewer: out of memory");
    return block;
}

/* Where the vertex can go, with each morph target at full weight. */
static void add_vertex(rtkv_box *box, const rtk_mesh *source, size_t vertex) {
    rtk_vec3 position = source->positions[vertex];
    rtkv_box_add(box, position);
    for (uint32_t t = 0; t < source->morph_count; t++) {
        if (source->morph_targets[t].positions)
            rtkv_box_add(box, rtk_vec3_add(position, source->morph_targets[t].positions[vertex]));
    }
}

static void measure(lua_State *L, rtkv_mesh *mesh, const rtk_model_def *contents) {
    const rtk_mesh *source = mesh->source;
    bool rigid = source->skin == RTK_NO_INDEX;
    uint32_t count = rigid ? 1 : contents->skins[source->skin].joint_count;
    mesh->bounds = allocate(L, count, sizeof *mesh->bounds);
    for (uint32_t i = 0; i < count; i++)
        mesh->bounds[i] = RTKV_EMPTY_BOX;
    for (uint32_t v = 0; rigid && v < source->vertex_count; v++)
        add_vertex(mesh->bounds, source, v);
    for (size_t i = 0; !rigid && i < (size_t)source->vertex_count * RTK_JOINTS_PER_VERTEX; i++) {
        if (source->weights[i] > 0)
            add_vertex(&mesh->bounds[source->joints[i]], source, i / RTK_JOINTS_PER_VERTEX);
    }
}

/* 0 for an image that cannot be used: its meshes keep their plain colour. */
static GLuint upload_texture(const rtk_image *image) {
    int width, height, channels;
    GLint largest;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (!image->size || image->size > INT_MAX ||
        !stbi_info_from_memory(image->bytes, (int)image->size, &width, &height, &channels) ||
        width > largest || height > largest)
        return 0;
    stbi_uc *pixels =
        stbi_load_from_memory(image->bytes, (int)image->size, &width, &height, &channels, 4);
    if (!pixels)
        return 0;
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    stbi_image_free(pixels);
    return texture;
}

void rtkv_model_upload(lua_State *L, rtkv_model *model, const rtk_model *asset) {
    const rtk_model_def *contents = rtk_model_contents(asset);
    rtk_retain(asset);
    *model = (rtkv_model){.asset = asset};
    model->textures = allocate(L, contents->image_count, sizeof *model->textures);
    model->meshes = allocate(L, contents->mesh_count, sizeof *model->meshes);
    for (uint32_t i = 0; i < contents->mesh_count; i++) {
        rtkv_mesh *mesh = &model->meshes[i];
        mesh->source = &contents->meshes[i];
        measure(L, mesh, contents);
        rtkv_mesh_upload(mesh, mesh->source);
        int32_t image = mesh->source->material.image;
        if (image == RTK_NO_INDEX || !mesh->source->uvs)
            continue;
        if (!model->textures[image])
            model->textures[image] = upload_texture(&contents->images[image]);
        mesh->texture = model->textures[image];
    }
}

void rtkv_model_free(rtkv_model *model) {
    const rtk_model_def *contents = rtk_model_contents(model->asset);
    for (uint32_t i = 0; model->meshes && i < contents->mesh_count; i++) {
        glDeleteVertexArrays(1, &model->meshes[i].vertex_array);
        glDeleteBuffers(RTKV_BUFFERS, model->meshes[i].buffers);
        free(model->meshes[i].bounds);
    }
    if (model->textures)
        glDeleteTextures((GLsizei)contents->image_count, model->textures);
    free(model->meshes);
    free(model->textures);
    rtk_release(model->asset);
}
