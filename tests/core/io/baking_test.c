/* Export and clip editing from C, with every allocation failed in turn. */
#include "support/test.h"

#include <retake/camera.h>
#include <retake/io.h>
#include <retake/physics.h>

#include <stdlib.h>
#include <unistd.h>

static rtk_model *create_slider(void) {
    static const double times[] = {0, 1, 2, 3};
    static const float places[] = {0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0};
    rtk_clip_track track = {RTK_CHANNEL_POSITION, "slider",
                            .keys = {4, 3, RTK_CUBIC, .times = times, .values = places}};
    rtk_clip_def motion = rtk_clip_default();
    motion.tracks = &track;
    motion.track_count = 1;
    rtk_clip *clip;
    assert_ok(rtk_clip_create(NULL, &motion, &clip, NULL));
    rtk_node node = rtk_node_default();
    node.name = "slider";
    const rtk_clip *clips[] = {clip};
    rtk_model_def def = {.nodes = &node, .node_count = 1, .clips = clips, .clip_count = 1};
    rtk_model *model;
    assert_ok(rtk_model_create(NULL, &def, &model, NULL));
    rtk_release(clip);
    return model;
}

static rtk_vec3 place_of(const rtk_model *model, const rtk_clip *clip, double time,
                         const char *node) {
    rtk_pose *pose;
    assert_ok(rtk_pose_create(NULL, model, &pose, NULL));
    assert_ok(rtk_pose_sample(pose, clip, time, NULL));
    rtk_vec3 place = rtk_pose_node(pose, rtk_model_find_node(model, node, 0)).position;
    rtk_pose_destroy(pose);
    return place;
}

START_TEST(editing_a_clip_survives_any_failed_allocation) {
    rtk_model *model = create_slider();
    const rtk_clip *source = rtk_model_contents(model)->clips[0];
    rtk_additive_def first_frame = rtk_additive_default();
    const double tolerance = 1e-3;
    rtk_status status = RTK_NO_MEMORY;
    for (long fail_at = 1; status != RTK_OK; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        rtk_clip *cut = NULL, *reduced = NULL, *additive = NULL;
        status = rtk_clip_cut(&allocator, source, 1, 2, &cut, NULL);
        if (status == RTK_OK)
            status = rtk_clip_reduce(&allocator, cut, model, tolerance, &reduced, NULL);
        if (status == RTK_OK)
            status = rtk_clip_make_additive(&allocator, reduced, &first_frame, &additive, NULL);
        if (status == RTK_OK) {
            rtk_vec3 place = place_of(model, reduced, 0.25, "slider");
            assert_vec3(place_of(model, cut, 0.25, "slider"), 1.25, 0, 0, 1e-6);
            assert_vec3(place, 1.25, 0, 0, tolerance);
            assert_vec3(place_of(model, additive, 0.25, "slider"), place.x, place.y, place.z, 1e-6);
        } else {
            ck_assert_int_eq(status, RTK_NO_MEMORY);
        }
        rtk_release(cut);
        rtk_release(reduced);
        rtk_release(additive);
        ck_assert_int_eq(memory.live, 0);
    }
    rtk_release(model);
}
END_TEST

static rtk_world *create_scene(const rtk_model *model) {
    rtk_world_def world_def = rtk_world_default();
    rtk_world *world;
    assert_ok(rtk_world_create(&world_def, &world, NULL));
    rtk_entity_def def = rtk_entity_default();
    rtk_entity entity;
    assert_ok(rtk_entity_create(world, &def, &entity));
    rtk_shape_def shape = rtk_shape_default();
    shape.type = RTK_SHAPE_SPHERE;
    assert_ok(rtk_entity_set_shape(world, entity, &shape));
    def.model = model;
    def.position.y = 7;
    assert_ok(rtk_entity_create(world, &def, &entity));
    rtk_brain_def brain_def = rtk_brain_default();
    rtk_brain brain;
    assert_ok(rtk_brain_create(world, &brain_def, &brain));
    return world;
}

START_TEST(an_export_survives_any_failed_allocation) {
    char path[] = "/tmp/retake_export_XXXXXX";
    close(mkstemp(path));
    rtk_model *model = create_slider(), *baked;
    rtk_world *world = create_scene(model);
    rtk_status status = RTK_NO_MEMORY;
    for (long fail_at = 1; status != RTK_OK; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        rtk_allocator allocator = test_allocator(&memory);
        status = rtk_world_export(&allocator, world, path, 0.05, NULL);
        ck_assert_int_eq(status, memory.allocations >= fail_at ? RTK_NO_MEMORY : RTK_OK);
        ck_assert_int_eq(memory.live, 0);
    }
    assert_ok(rtk_model_load(NULL, path, &baked, NULL));
    assert_vec3(place_of(baked, rtk_model_find_clip(baked, "take"), 0, "slider"), 0, 7, 0, 1e-6);
    ck_assert_uint_eq(rtk_model_contents(baked)->camera_count, 1);
    unlink(path);
    rtk_release(baked);
    rtk_release(model);
    rtk_world_destroy(world);
}
END_TEST

TEST_MAIN(editing_a_clip_survives_any_failed_allocation, an_export_survives_any_failed_allocation)
