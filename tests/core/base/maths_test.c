#include "support/test.h"

START_TEST(yaw_turns_from_z_to_x_and_pitch_looks_up) {
    assert_vec3(rtk_quat_rotate(rtk_facing((rtk_angles){.yaw = 90}), RTK_Z), 1, 0, 0, 1e-6);
    assert_vec3(rtk_quat_rotate(rtk_facing((rtk_angles){.pitch = 90}), RTK_Z), 0, 1, 0, 1e-6);
    rtk_quat camera = rtk_camera_facing((rtk_angles){.yaw = 90, .pitch = 30});
    assert_vec3(rtk_quat_rotate(camera, (rtk_vec3){0, 0, -1}), sqrtf(3) / 2, 0.5F, 0, 1e-6);
}
END_TEST

START_TEST(angles_come_back_from_a_rotation_even_straight_up) {
    rtk_angles back = rtk_quat_angles(rtk_facing((rtk_angles){-120, 35, 70}));
    assert_vec3(((rtk_vec3){back.yaw, back.pitch, back.roll}), -120, 35, 70, 1e-3);
    rtk_quat up = rtk_facing((rtk_angles){40, 90, 25});
    assert_rotation(rtk_facing(rtk_quat_angles(up)), up, 0.01);
}
END_TEST

START_TEST(slerp_has_constant_speed_and_survives_opposite_signs) {
    rtk_quat turn = rtk_quat_axis_angle(RTK_Y, 160);
    assert_rotation(rtk_quat_slerp(RTK_IDENTITY, turn, 0.25F), rtk_quat_axis_angle(RTK_Y, 40),
                    1e-4);
    rtk_quat negated = {-turn.x, -turn.y, -turn.z, -turn.w};
    rtk_quat middle = rtk_quat_slerp(turn, negated, 0.5F);
    assert_near(fabsf(rtk_quat_dot(middle, turn)), 1, 1e-6);
}
END_TEST

START_TEST(looking_along_up_is_still_a_unit_rotation) {
    rtk_quat down = rtk_quat_look((rtk_vec3){0, -3, 0}, RTK_Y);
    assert_near(rtk_quat_dot(down, down), 1, 1e-6);
    assert_vec3(rtk_quat_rotate(down, RTK_Z), 0, -1, 0, 1e-6);
}
END_TEST

START_TEST(the_turn_between_directions_is_right_when_tiny_or_opposite) {
    rtk_vec3 nearly = rtk_quat_rotate(rtk_quat_axis_angle(RTK_Y, 0.01), RTK_Z);
    assert_near(rtk_quat_angle(rtk_quat_between(RTK_Z, nearly), RTK_IDENTITY), 0.01, 1e-5);
    assert_vec3(rtk_quat_rotate(rtk_quat_between(RTK_X, (rtk_vec3){-2, 0, 0}), RTK_X), -1, 0, 0,
                1e-6);
}
END_TEST

START_TEST(a_matrix_gives_its_transform_back_mirrored_or_flat) {
    const rtk_vec3 scales[] = {{1, 2, 3}, {-1, 2, 3}, {2, 0, 1}};
    for (size_t i = 0; i < RTK_COUNT(scales); i++) {
        rtk_transform transform = {{4, 5, 6}, rtk_facing((rtk_angles){170, -20, 95}), scales[i]};
        rtk_mat4 matrix = rtk_mat4_from_transform(&transform);
        rtk_transform back = rtk_mat4_to_transform(&matrix);
        assert_vec3(back.scale, scales[i].x, scales[i].y, scales[i].z, 1e-5);
        assert_rotation(back.rotation, transform.rotation, 1e-3);
    }
}
END_TEST

START_TEST(damping_closes_99_percent_at_any_rate) {
    for (int steps = 1; steps <= 144; steps += 13) {
        double gap = 1;
        for (int i = 0; i < steps; i++)
            gap *= 1 - rtk_damp_share(2, 2.0 / steps);
        assert_near(gap, 0.01, 1e-12);
    }
    ck_assert_double_eq(rtk_damp_share(0, 0), 1);
}
END_TEST

TEST_MAIN(yaw_turns_from_z_to_x_and_pitch_looks_up,
          angles_come_back_from_a_rotation_even_straight_up,
          slerp_has_constant_speed_and_survives_opposite_signs,
          looking_along_up_is_still_a_unit_rotation,
          the_turn_between_directions_is_right_when_tiny_or_opposite,
          a_matrix_gives_its_transform_back_mirrored_or_flat, damping_closes_99_percent_at_any_rate)
