/* What the targets for models share. Whatever is accepted must be safe to draw and to animate. */
#include "fuzz/fuzz.h"

#include <retake/io.h>
#include <retake/nodes.h>

#include <stdlib.h>

static void check_mesh(const rtk_model_def *model, const rtk_mesh *mesh) {
    REQUIRE(mesh->node >= 0 && (uint32_t)mesh->node < model->node_count);
    REQUIRE(mesh->morph_count <= model->nodes[mesh->node].morph_count);
    REQUIRE(mesh->material.image == RTK_NO_INDEX ||
            (uint32_t)mesh->material.image < model->image_count);
    for (uint32_t i = 0; mesh->indices && i < mesh->index_count; i++)
        REQUIRE(mesh->indices[i] < mesh->vertex_count);
    if (mesh->skin == RTK_NO_INDEX)
        return;
    REQUIRE((uint32_t)mesh->skin < model->skin_count);
    for (size_t i = 0; i < (size_t)mesh->vertex_count * RTK_JOINTS_PER_VERTEX; i++)
        REQUIRE(mesh->joints[i] < model->skins[mesh->skin].joint_count);
}

static void skin(const rtk_model_def *model, const rtk_pose *pose) {
    for (uint32_t i = 0; i < model->skin_count; i++) {
        rtk_mat4 *matrices = calloc(model->skins[i].joint_count + 1, sizeof *matrices);
        REQUIRE(matrices);
        rtk_pose_skin_matrices(pose, &model->skins[i], NULL, matrices);
        free(matrices);
    }
}

static void use(const rtk_model *model) {
    const rtk_model_def *contents = rtk_model_contents(model);
    for (uint32_t i = 0; i < contents->mesh_count; i++)
        check_mesh(contents, &contents->meshes[i]);

    rtk_pose *pose;
    rtk_error error = {0};
    if (!fuzz_accepted(rtk_pose_create(&fuzz_allocator, model, &pose, &error), &error))
        return;
    for (uint32_t i = 0; i < contents->clip_count; i++) {
        const rtk_clip *clip = contents->clips[i];
        for (int third = 0; third <= 3; third++) {
            double time = rtk_clip_duration(clip) / 3 * third;
            fuzz_accepted(rtk_pose_sample(pose, clip, time, &error), &error);
        }
        /* This unpacks every track, and packs it again. */
        rtk_clip *half;
        double middle = rtk_clip_duration(clip) / 2;
        if (rtk_clip_cut(&fuzz_allocator, clip, 0, middle, &half, NULL) == RTK_OK)
            rtk_release(half);
    }
    skin(contents, pose);
    for (uint32_t i = 0; i < contents->camera_count; i++)
        REQUIRE(rtk_pose_camera(pose, i).node == contents->cameras[i].node);
    for (uint32_t i = 0; i < contents->node_count; i++)
        REQUIRE(contents->nodes[i].visibility_weight <= contents->nodes[i].morph_count);
    struct rtk_spline *spline;
    if (rtk_model_spline(&fuzz_allocator, model, 0, NULL, &spline, NULL) == RTK_OK)
        rtk_release(spline);
    rtk_pose_destroy(pose);
}

void fuzz_model(const char *name, const uint8_t *data, size_t size) {
    rtk_import_def def = rtk_import_default();
    def.path = name;
    def.bytes = data;
    def.size = size;
    rtk_model *model;
    rtk_error error = {0};
    if (fuzz_accepted(rtk_model_import(&fuzz_allocator, &def, &model, &error), &error)) {
        use(model);
        rtk_release(model);
    }
}
