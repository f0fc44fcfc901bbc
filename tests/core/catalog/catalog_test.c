#include "support/test.h"

#include "world/catalog.h"

#include <retake/retake.h>

START_TEST(an_editor_makes_an_object_from_a_table_alone) {
    const rtk_struct *table = rtk_stock_options("vcam");
    ck_assert_uint_eq(table->size, sizeof(rtk_vcam_def));
    rtk_vcam_def def;
    rtk_struct_defaults(table, &def);
    for (size_t i = 0; i < table->field_count; i++)
        if (strcmp(table->fields[i].name, "name") == 0)
            *(const char **)((char *)&def + table->fields[i].offset) = "chase";

    rtk_world_def world_def = rtk_world_default();
    rtk_world *world;
    rtk_vcam vcam;
    assert_ok(rtk_world_create(&world_def, &world, NULL));
    assert_ok(rtk_vcam_create(world, &def, &vcam));
    ck_assert_uint_eq(rtk_find(world, "chase", "vcam"), vcam.id);
    rtk_world_destroy(world);
}
END_TEST

START_TEST(a_table_describes_the_struct_that_it_is_named_for) {
    ck_assert_uint_eq(rtk_stock_options("body.follow")->size, sizeof(rtk_follow_def));
    ck_assert_uint_eq(rtk_stock_options("recorder")->size, sizeof(rtk_recorder_def));
    ck_assert_uint_eq(rtk_stock_struct("rtk_lens")->size, sizeof(rtk_lens));
    ck_assert_uint_eq(rtk_stock_struct("rtk_layer_def")->size, sizeof(rtk_layer_def));
    ck_assert_uint_eq(rtk_stock_struct("rtk_noise_layer")->size, sizeof(rtk_noise_layer));
}
END_TEST

START_TEST(unknown_names_give_null) {
    ck_assert_ptr_null(rtk_stock_options("body"));
    ck_assert_ptr_null(rtk_stock_options("snapshot"));
    ck_assert_ptr_null(rtk_stock_options(NULL));
    ck_assert_ptr_null(rtk_stock_struct("lens"));
    ck_assert_ptr_null(rtk_stock_struct(NULL));
    ck_assert_ptr_null(rtk_stock_asset_kind("motion"));
}
END_TEST

START_TEST(no_two_kinds_share_a_name_and_hosts_see_those_with_options) {
    size_t listed = 0;
    const rtk_kind *kind;
    for (size_t i = 0; (kind = rtk_stock_kind_at(i)); i++) {
        ck_assert_msg(rtk_stock_kind(kind->name) == kind, "two kinds are named %s", kind->name);
        if (kind->def)
            ck_assert_pstr_eq(rtk_stock_kind_name(listed++), kind->name);
    }
    ck_assert_uint_gt(listed, 0);
    ck_assert_ptr_null(rtk_stock_kind_name(listed));
}
END_TEST

TEST_MAIN(an_editor_makes_an_object_from_a_table_alone,
          a_table_describes_the_struct_that_it_is_named_for, unknown_names_give_null,
          no_two_kinds_share_a_name_and_hosts_see_those_with_options)
