#include "support/test.h"

#include <retake/retake.h>

#include <math.h>

/* The host's only solid is everything beyond the plane z = -2. */
static rtk_status cast_at_wall(void *context, rtk_world *world, const rtk_ray *ray, rtk_hit *out) {
    (void)context, (void)world;
    if (ray->direction.z >= 0 || ray->from.z < -2)
        return RTK_OK;
    float gap = ray->from.z + 2 - ray->radius;
    float distance = gap > 0 ? gap / -ray->direction.z : 0;
    rtk_vec3 position = {ray->from.x + ray->direction.x * distance,
                         ray->from.y + ray->direction.y * distance, -2};
    *out = (rtk_hit){true, {0}, position, {0, 0, 1}, distance};
    return RTK_OK;
}

static rtk_id add(rtk_world *world, rtk_vcam vcam, const rtk_component_type *type,
                  const void *def) {
    rtk_component *asset;
    rtk_id live;
    assert_ok(rtk_component_create(NULL, type, def, &asset, NULL));
    assert_ok(rtk_vcam_add(world, vcam, asset, &live));
    rtk_release(asset);
    return live;
}

START_TEST(a_camera_eases_in_front_of_a_wall_that_only_the_host_knows) {
    rtk_world *world;
    rtk_world_def world_def = rtk_world_default();
    assert_ok(rtk_world_create(&world_def, &world, NULL));
    assert_ok(rtk_world_set_caster(world, cast_at_wall, NULL));
    rtk_entity hero;
    rtk_entity_def entity = rtk_entity_default();
    entity.position.z = 6;
    assert_ok(rtk_entity_create(world, &entity, &hero));
    rtk_vcam vcam;
    rtk_vcam_def def = rtk_vcam_default();
    def.follow = hero.id;
    assert_ok(rtk_vcam_create(world, &def, &vcam));
    add(world, vcam, &rtk_body_orbit, NULL);
    rtk_deocclude_def keep = rtk_deocclude_default();
    keep.avoidance.ease_in = 0.6F;
    keep.avoidance.max_speed = 12;
    add(world, vcam, &rtk_extension_deocclude, &keep);

    rtk_camera camera = {.position.z = 1};
    for (int tick = 0; tick < 240; tick++) {
        float last = camera.position.z;
        rtk_vec3 place = {0, 0, tick < 90 ? 6 - (float)tick / 15 : 0};
        assert_ok(rtk_set(world, hero.id, "position", rtk_vec3_value(place)));
        assert_ok(rtk_world_step(world, 1));
        assert_ok(rtk_vcam_state(world, vcam, &camera));
        ck_assert_float_ge(camera.position.z, -1.8F - 1e-5F);
        ck_assert_float_le(fabsf(camera.position.z - last), 12.0F / 60 + 1e-5F);
    }
    ck_assert_float_eq_tol(camera.position.z, -1.8F, 2e-3F);
    rtk_world_destroy(world);
}
END_TEST

TEST_MAIN(a_camera_eases_in_front_of_a_wall_that_only_the_host_knows)
