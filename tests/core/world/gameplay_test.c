/* Layers, declared names, a game's own events and drawing, as a host in C uses them. */
#include "support/test.h"

#include <retake/draw.h>
#include <retake/physics.h>

static rtk_world *new_world(void) {
    rtk_world *world;
    assert_ok(rtk_world_create(NULL, &world, NULL));
    return world;
}

START_TEST(a_declared_layer_hides_the_property_and_not_the_collision_layer) {
    rtk_world *world = new_world();
    rtk_entity_def def = rtk_entity_default();
    def.layer = "enemy";
    rtk_shape_def shape = rtk_shape_default();
    shape.type = RTK_SHAPE_SPHERE;
    shape.solid = true;
    rtk_entity entity;
    assert_ok(rtk_entity_create(world, &def, &entity));
    assert_ok(rtk_entity_set_shape(world, entity, &shape));
    assert_ok(rtk_entity_declare(world, entity, "layer", rtk_integer_value(3)));
    ck_assert_int_eq(rtk_entity_declare(world, entity, "scale", rtk_integer_value(3)), RTK_INVALID);

    rtk_value value;
    assert_ok(rtk_set(world, entity.id, "layer", rtk_integer_value(4)));
    assert_ok(rtk_get(world, entity.id, "layer", &value));
    ck_assert_int_eq(value.integer, 4);
    size_t count;
    assert_ok(rtk_overlap_sphere(world, RTK_ZERO, 1, &(rtk_filter){.layers = "wall|enemy"}, NULL, 0,
                                 &count));
    ck_assert_uint_eq(count, 1);
    assert_ok(
        rtk_overlap_sphere(world, RTK_ZERO, 1, &(rtk_filter){.layers = "wall"}, NULL, 0, &count));
    ck_assert_uint_eq(count, 0);
    rtk_world_destroy(world);
}
END_TEST

static rtk_status add_score(void *context, rtk_world *world, const rtk_event *event) {
    (void)world;
    *(int64_t *)context += event->arguments[0].integer;
    return RTK_OK;
}

static rtk_status draw_score(void *context, rtk_world *world, const rtk_event *event) {
    (void)event;
    char text[] = {(char)('0' + *(int64_t *)context), 0};
    rtk_drawing drawing = rtk_drawing_default(RTK_DRAW_TEXT);
    drawing.text = text;
    return rtk_draw(world, &drawing);
}

START_TEST(a_host_emits_its_event_and_gets_a_copy_of_what_it_drew) {
    rtk_world *world = new_world();
    rtk_id root = rtk_world_id(world);
    int64_t score = 0;
    ck_assert_int_eq(rtk_on(world, root, "scored", add_score, &score, NULL), RTK_NOT_FOUND);
    assert_ok(rtk_event_declare(world, root, "scored"));
    assert_ok(rtk_on(world, root, "scored", add_score, &score, NULL));
    assert_ok(rtk_on(world, root, "draw", draw_score, &score, NULL));
    assert_ok(rtk_event_emit(world, root, "scored", (rtk_value[]){rtk_integer_value(7)}, 1));
    assert_ok(rtk_world_step(world, 2));
    const rtk_drawing *list;
    size_t count;
    assert_ok(rtk_world_drawings(world, &list, &count));
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(list[0].text, "7");
    rtk_world_destroy(world);
}
END_TEST

TEST_MAIN(a_declared_layer_hides_the_property_and_not_the_collision_layer,
          a_host_emits_its_event_and_gets_a_copy_of_what_it_drew)
