/* What a tool can read back from blend trees and controllers. */
#include "support/test.h"

#include <retake/animation.h>

static rtk_clip *make_empty_clip(void) {
    rtk_clip_def def = rtk_clip_default();
    rtk_clip *clip;
    assert_ok(rtk_clip_create(NULL, &def, &clip, NULL));
    return clip;
}

START_TEST(a_trees_contents_outlast_the_definition_and_keep_its_order) {
    rtk_clip *clip = make_empty_clip();
    char across[] = "across";
    rtk_blend_child children[] = {{clip, .x = 2, .speed = 1}, {clip, .y = -1, .speed = 3}};
    rtk_blend_tree_def def = {
        "strafe", RTK_BLEND_FREEFORM_CARTESIAN, {across, "along"}, children, 2};
    rtk_blend_tree *tree;
    assert_ok(rtk_blend_tree_create(NULL, &def, &tree, NULL));
    memset(children, 0, sizeof children);
    across[0] = '?';

    rtk_blend_tree_def contents = rtk_blend_tree_contents(tree);
    ck_assert_str_eq(contents.name, "strafe");
    ck_assert_int_eq(contents.mode, RTK_BLEND_FREEFORM_CARTESIAN);
    ck_assert_str_eq(contents.parameters[0], "across");
    ck_assert_str_eq(contents.parameters[1], "along");
    ck_assert_uint_eq(contents.child_count, 2);
    ck_assert_ptr_eq(contents.children[0].motion, clip);
    ck_assert_double_eq(contents.children[0].x, 2);
    ck_assert_double_eq(contents.children[1].speed, 3);
    rtk_release(tree);
    rtk_release(clip);
}
END_TEST

START_TEST(a_direct_trees_parameters_are_its_childrens) {
    rtk_clip *clip = make_empty_clip();
    rtk_blend_child child = {clip, .parameter = "smile", .speed = 1};
    rtk_blend_tree_def def = {NULL, RTK_BLEND_DIRECT, {"unused"}, &child, 1, .normalize = true};
    rtk_blend_tree *tree;
    assert_ok(rtk_blend_tree_create(NULL, &def, &tree, NULL));
    rtk_blend_tree_def contents = rtk_blend_tree_contents(tree);
    ck_assert_ptr_null(contents.parameters[0]);
    ck_assert_str_eq(contents.children[0].parameter, "smile");
    ck_assert(contents.normalize);
    rtk_release(tree);
    rtk_release(clip);
}
END_TEST

START_TEST(a_derived_controller_lists_its_sources_parameters_in_the_order_given) {
    const rtk_parameter_def given[] = {{"speed", RTK_PARAMETER_FLOAT, 1.5},
                                       {"jump", RTK_PARAMETER_TRIGGER}};
    rtk_state_def idle = rtk_state_default();
    idle.name = "idle";
    rtk_controller_def def = {"hero", given, 2, .machine = {&idle, 1}};
    rtk_controller *source, *derived;
    assert_ok(rtk_controller_create(NULL, &def, &source, NULL));
    assert_ok(rtk_controller_derive(NULL, source, "twin", NULL, 0, &derived, NULL));
    rtk_release(source);

    uint32_t count;
    const rtk_parameter_def *parameters = rtk_controller_parameters(derived, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(parameters[0].name, "speed");
    ck_assert_double_eq(parameters[0].initial, 1.5);
    ck_assert_str_eq(parameters[1].name, "jump");
    ck_assert_int_eq(parameters[1].type, RTK_PARAMETER_TRIGGER);
    rtk_release(derived);
}
END_TEST

TEST_MAIN(a_trees_contents_outlast_the_definition_and_keep_its_order,
          a_direct_trees_parameters_are_its_childrens,
          a_derived_controller_lists_its_sources_parameters_in_the_order_given)
