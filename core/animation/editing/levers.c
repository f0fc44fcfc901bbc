#include "animation/editing/levers.h"

#include "animation/sampling/pose.h"
#include "base/error.h"
#include "base/maths.h"

#include <string.h>

enum { POSES = 6 };

typedef struct rtk_ball {
    rtk_vec3 center;
    float scale, radius; /* Both are in model space. */
} rtk_ball;

/* The prices that a joint carries are like masses, and a lever is their moment of inertia. */
typedef struct rtk_load {
    double mass, moment[3], inertia;
} rtk_load;

static float largest_axis(const rtk_mat4 *matrix) {
    float largest = 0;
    for (const float *m = matrix->m; m < matrix->m + 12; m += 4)
        largest = rtk_maxf(largest, rtk_vec3_length((rtk_vec3){m[0], m[1], m[2]}));
    return largest;
}

rtk_status rtk_levers_open(rtk_levers *self, rtk_arena *arena, const rtk_reduction *job,
                           rtk_pose *pose, rtk_error *error) {
    const size_t joints = job->model->skeleton.joint_count;
    *self = (rtk_levers){.skeleton = &job->model->skeleton};
    self->balls = rtk_arena_new(arena, rtk_ball, POSES * joints);
    self->loads = rtk_arena_new(arena, rtk_load, joints);
    self->of_rotation = rtk_arena_new(arena, double, joints);
    self->of_position = rtk_arena_new(arena, double, joints);
    if (!self->balls || !self->loads || !self->of_rotation || !self->of_position)
        return rtk_out_of_memory(error);
    rtk_ball *ball = self->balls;
    for (int i = 0; i < POSES; i++) {
        RTK_TRY(rtk_pose_sample(pose, job->source, job->source->duration * i / (POSES - 1), error));
        for (size_t joint = 0; joint < joints; joint++) {
            float scale = largest_axis(&pose->matrices[joint]);
            *ball++ = (rtk_ball){rtk_mat4_point(&pose->matrices[joint], RTK_ZERO), scale,
                                 scale * job->radii[joint]};
        }
    }
    return RTK_OK;
}

/* The parallel axis theorem moves a load to its parent. */
static void hand_up(const rtk_load *load, rtk_vec3 offset, rtk_load *parent) {
    const double way[] = {offset.x, offset.y, offset.z};
    parent->mass += load->mass;
    parent->inertia += load->inertia;
    for (int axis = 0; axis < 3; axis++) {
        parent->inertia += way[axis] * (2 * load->moment[axis] + load->mass * way[axis]);
        parent->moment[axis] += load->moment[axis] + load->mass * way[axis];
    }
}

void rtk_levers_weigh(const rtk_levers *self, const double *prices) {
    const rtk_skeleton *skeleton = self->skeleton;
    const size_t joints = skeleton->joint_count;
    memset(self->of_rotation, 0, joints * sizeof *self->of_rotation);
    memset(self->of_position, 0, joints * sizeof *self->of_position);
    for (const rtk_ball *balls = self->balls; balls < self->balls + POSES * joints;
         balls += joints) {
        for (size_t i = 0; i < joints; i++)
            self->loads[i] =
                (rtk_load){prices[i], .inertia = prices[i] * balls[i].radius * balls[i].radius};
        for (size_t i = joints; i-- > 0;) {
            const rtk_ball *parent = i < skeleton->root_count ? NULL : &balls[skeleton->parents[i]];
            double scale = parent ? parent->scale : 1;
            self->of_rotation[i] += self->loads[i].inertia / POSES;
            self->of_position[i] += self->loads[i].mass * scale * scale / POSES;
            if (parent)
                hand_up(&self->loads[i], rtk_vec3_sub(balls[i].center, parent->center),
                        &self->loads[skeleton->parents[i]]);
        }
    }
}
