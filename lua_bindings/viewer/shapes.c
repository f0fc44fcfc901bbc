/* What is drawn without a mesh of its own: shapes, and models that are only a skeleton. */
#include "lua_bindings/viewer/stage.h"

/* White is what an entity has when it is given no colour, and would glare. */
static const rtk_color plaster = {0.52f, 0.57f, 0.66f, 1};
static const rtk_color mint = {0.35f, 0.8f, 0.6f, 1};

static void add_capsule(lua_State *L, rtkv_stage *stage, const rtk_mat4 *placement,
                        const rtk_shape_def *shape, rtk_color color) {
    float radius = shape->radius, reach = glm_max(shape->height / 2 - radius, 0);
    rtkv_stage_add(L, stage, RTKV_TUBE, placement, shape->center, (rtk_vec3){radius, reach, radius},
                   color);
    for (int side = -1; side <= 1; side += 2)
        rtkv_stage_add(L, stage, RTKV_DOME, placement,
                       rtk_vec3_add_scaled(shape->center, RTK_Y, reach * side),
                       (rtk_vec3){radius, radius * side, radius}, color);
}

/* A trigger of some size is a place to walk through. A small one is a thing, such as a coin. */
static bool is_glass(const rtk_shape_def *shape) {
    float across = shape->type == RTK_SHAPE_BOX ? rtk_vec3_length(shape->size) : 2 * shape->radius;
    return shape->trigger && !shape->solid && across > 1.5f;
}

void rtkv_stage_add_shape(lua_State *L, rtkv_stage *stage, const rtk_shape_def *shape,
                          const rtk_mat4 *placement, rtk_color tint) {
    bool is_white = tint.r == 1 && tint.g == 1 && tint.b == 1;
    rtk_color color = is_white ? rtkv_tinted(is_glass(shape) ? mint : plaster, tint) : tint;
    color.a = is_glass(shape) && color.a == 1 ? 0.22f : color.a;
    if (shape->type == RTK_SHAPE_BOX) {
        rtk_vec3 half = rtk_vec3_scale(shape->size, 0.5f);
        rtkv_stage_add(L, stage, RTKV_CUBE, placement, shape->center, half, color)->checker = half;
    } else if (shape->type == RTK_SHAPE_SPHERE) {
        rtkv_stage_add(L, stage, RTKV_SPHERE, placement, shape->center,
                       (rtk_vec3){shape->radius, shape->radius, shape->radius}, color);
    } else if (shape->type == RTK_SHAPE_CAPSULE) {
        add_capsule(L, stage, placement, shape, color);
    }
}

/* Unit axes whose Y runs along the bone, from its start. */
static rtk_mat4 along_bone(rtkv_bone bone) {
    rtk_vec3 y = rtk_vec3_unit_or(rtk_vec3_sub(bone.to, bone.from), RTK_Y);
    rtk_vec3 x = rtk_vec3_unit_or(rtk_vec3_cross(y, RTK_Y), (rtk_vec3){1, 0, 0});
    rtk_vec3 z = rtk_vec3_cross(x, y);
    return (rtk_mat4){{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, bone.from.x,
                       bone.from.y, bone.from.z, 1}};
}

void rtkv_stage_add_figure(lua_State *L, rtkv_stage *stage, size_t first, rtk_color tint) {
    rtk_color rod = rtkv_tinted((rtk_color){0.8f, 0.58f, 0.34f, 1}, tint);
    rtk_color ball = rtkv_tinted((rtk_color){0.2f, 0.12f, 0.08f, 1}, tint);
    float longest = 0;
    for (size_t i = first; i < stage->bones.count; i++)
        longest = glm_max(longest,
                          rtk_vec3_distance(stage->bones.items[i].from, stage->bones.items[i].to));
    for (size_t i = first; i < stage->bones.count; i++) {
        rtkv_bone bone = stage->bones.items[i];
        float length = rtk_vec3_distance(bone.from, bone.to);
        float radius = glm_min(0.05f * longest, 0.2f * length), knob = 1.3f * radius;
        rtk_mat4 axes = along_bone(bone);
        rtkv_stage_add(L, stage, RTKV_TUBE, &axes, (rtk_vec3){0, length / 2, 0},
                       (rtk_vec3){radius, length / 2, radius}, rod);
        rtkv_stage_add(L, stage, RTKV_SPHERE, &axes, (rtk_vec3){0, length, 0},
                       (rtk_vec3){knob, knob, knob}, ball);
    }
}
