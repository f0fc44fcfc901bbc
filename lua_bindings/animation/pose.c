/* `model:sample` and `model:blend`. To a script a pose never changes, so it is held as an asset. */
#include "lua_bindings/animation/model.h"
#include "lua_bindings/module.h"

#include <retake/nodes.h>

typedef struct held_pose {
    rtk_asset asset;
    rtk_pose *pose;
} held_pose;

static void held_pose_destroy(void *asset) {
    rtk_pose_destroy(((held_pose *)asset)->pose);
}

static const rtk_asset_kind pose_kind = {
    .name = "pose", .size = sizeof(held_pose), .destroy = held_pose_destroy};

/* This is an estimate, which only paces the collector. */
static size_t local_pose_bytes(const rtk_model *model) {
    const rtk_model_def *contents = rtk_model_contents(model);
    size_t floats = 0;
    for (uint32_t i = 0; i < contents->node_count; i++)
        floats += 12 + contents->nodes[i].morph_count;
    return floats * sizeof(float);
}

static int push_blend(rtkl_reader *reader, const rtk_model *model, const rtk_weighted_clip *clips,
                      uint32_t count) {
    lua_State *L = reader->L;
    rtk_error error;
    held_pose *held = rtk_asset_create(NULL, &pose_kind, rtk_asset_name(model));
    if (!held)
        rtkl_reader_error(reader, "out of memory");
    rtkl_push_built(L, RTK_OK, &held, &error);
    if (rtk_pose_create(NULL, model, &held->pose, &error) != RTK_OK ||
        rtk_pose_blend(held->pose, clips, count, &error) != RTK_OK)
        rtkl_reader_error(reader, "%s", error.message);
    held->asset.digest = rtk_pose_hash(held->pose);
    /* The collector cannot see the buffers, and would let a loop of samples pile them up. */
    if (lua_gc(L, LUA_GCISRUNNING) == 1)
        lua_gc(L, LUA_GCSTEP, (int)(local_pose_bytes(model) * (4 + count) / 1024 + 1));
    return 1;
}

static const rtk_model *open_call(rtkl_reader *reader, lua_State *L) {
    const rtk_model *model = rtkl_check_asset(L, 1, model_kind());
    lua_settop(L, 3);
    rtkl_reader_open(reader, L, NULL, "model");
    reader->name = *rtk_asset_name(model) ? rtk_asset_name(model) : NULL;
    return model;
}

static int model_sample(lua_State *L) {
    rtkl_reader reader;
    const rtk_model *model = open_call(&reader, L);
    rtk_weighted_clip only = {.weight = 1};
    if (!lua_isnil(L, 2))
        only.clip = rtkl_read_clip_of(&reader, 2, model);
    if (!lua_isnil(L, 3))
        only.time = rtkl_check_number(L, 3, "sample: time");
    return push_blend(&reader, model, &only, 1);
}

static rtk_weighted_clip read_weighted_clip(rtkl_reader *reader, const rtk_model *model) {
    static const rtk_field weight = {.type = RTK_FIELD_FLOAT, RTK_AT_LEAST(0)};
    rtk_weighted_clip clip = {.weight = 1};
    rtkl_read_struct(reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART, "clip", "time", "weight"));
    rtkl_enter_either(reader, -1, "clip", 1);
    clip.clip = rtkl_read_clip_of(reader, -1, model);
    rtkl_leave(reader);
    if (rtkl_enter_either(reader, -1, "time", 2))
        clip.time = rtkl_read_number(reader, -1);
    rtkl_leave(reader);
    if (rtkl_enter_either(reader, -1, "weight", 3))
        clip.weight = (float)rtkl_read_value(reader, -1, &weight).number;
    rtkl_leave(reader);
    return clip;
}

static int model_blend(lua_State *L) {
    rtkl_reader reader;
    const rtk_model *model = open_call(&reader, L);
    lua_pushvalue(L, 2);
    rtkl_descend(&reader, "blend", 0);
    rtkl_read_struct(&reader, -1, NULL, NULL, RTKL_KEYS(RTKL_LIST_PART));
    uint32_t count = (uint32_t)rtkl_read_length(&reader, -1);
    rtk_weighted_clip *clips = rtkl_scratch(&reader, count, sizeof *clips);
    for (uint32_t i = 0; i < count; i++) {
        rtkl_enter_item(&reader, -1, i + 1);
        clips[i] = read_weighted_clip(&reader, model);
        rtkl_leave(&reader);
    }
    return push_blend(&reader, model, clips, count);
}

int rtkl_push_transform(lua_State *L, const rtk_transform *transform) {
    rtkl_push_vec3(L, transform->position);
    rtkl_push_quat(L, transform->rotation);
    rtkl_push_vec3(L, transform->scale);
    return 3;
}

const rtk_pose *rtkl_to_pose(lua_State *L, int index) {
    const rtk_asset *asset = rtkl_to_asset(L, index);
    return rtk_asset_is(asset, &pose_kind) ? ((const held_pose *)asset)->pose : NULL;
}

static const rtk_pose *check_pose_and_node(lua_State *L, int32_t *node) {
    const held_pose *held = rtkl_check_asset(L, 1, &pose_kind);
    *node = rtkl_check_node(L, 2, rtk_pose_model(held->pose));
    return held->pose;
}

static int pose_node(lua_State *L) {
    int32_t node;
    const rtk_pose *pose = check_pose_and_node(L, &node);
    rtk_transform transform = rtk_pose_node(pose, node);
    return rtkl_push_transform(L, &transform);
}

static int pose_local_node(lua_State *L) {
    int32_t node;
    const rtk_pose *pose = check_pose_and_node(L, &node);
    rtk_transform transform = rtk_pose_local(pose, node);
    return rtkl_push_transform(L, &transform);
}

static int pose_matrix(lua_State *L) {
    int32_t node;
    const rtk_pose *pose = check_pose_and_node(L, &node);
    rtk_mat4 matrix = rtk_pose_matrix(pose, node);
    rtkl_push_floats(L, matrix.m, RTK_COUNT(matrix.m));
    return 1;
}

static int pose_morph_weights(lua_State *L) {
    int32_t node;
    uint32_t count;
    const rtk_pose *pose = check_pose_and_node(L, &node);
    const float *weights = rtk_pose_morph_weights(pose, node, &count);
    rtkl_push_floats(L, weights, count);
    return 1;
}

static int pose_visible(lua_State *L) {
    int32_t node;
    const rtk_pose *pose = check_pose_and_node(L, &node);
    lua_pushboolean(L, rtk_model_node_visible(rtk_pose_model(pose), pose, node));
    return 1;
}

static int pose_cameras(lua_State *L) {
    const held_pose *held = rtkl_check_asset(L, 1, &pose_kind);
    lua_newtable(L);
    for (uint32_t i = 0; i < rtk_model_contents(rtk_pose_model(held->pose))->camera_count; i++) {
        rtk_model_camera camera = rtk_pose_camera(held->pose, i);
        rtkl_push_model_camera(L, &camera);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static const rtkl_member model_members[] = {
    RTKL_FUNCTION(
        "sample", model_sample,
        "fun(clip?: retake.Clip|string|integer, time?: number): retake.Pose",
        "The pose at a time in a clip, which does not loop; with no clip, the rest pose."),
    RTKL_FUNCTION(
        "blend", model_blend, "fun(clips: retake.WeightedClip[]): retake.Pose",
        "The blend of a list of `{clip, time, weight}`. Weights are shares of their sum."),
    {0},
};

static int pose_muscles(lua_State *L) {
    const held_pose *held = rtkl_check_asset(L, 1, &pose_kind);
    return rtkl_push_muscles(L, held->pose);
}

static int pose_body(lua_State *L) {
    const held_pose *held = rtkl_check_asset(L, 1, &pose_kind);
    return rtkl_push_body(L, held->pose);
}

static const rtkl_member pose_members[] = {
    RTKL_FUNCTION("muscles", pose_muscles, "fun(): table<string, number>",
                  "As `animator:muscles()`."),
    RTKL_FUNCTION("body", pose_body, "fun(): retake.Vec3, retake.Quat", "As `animator:body()`."),
    RTKL_FUNCTION("node", pose_node,
                  "fun(node: string|integer): retake.Vec3, retake.Quat, retake.Vec3",
                  "A node's position, rotation and scale in model space."),
    RTKL_FUNCTION("local_node", pose_local_node,
                  "fun(node: string|integer): retake.Vec3, retake.Quat, retake.Vec3",
                  "The same in its parent's space."),
    RTKL_FUNCTION("matrix", pose_matrix, "fun(node: string|integer): number[]",
                  "A node's model-space matrix, column-major, with any shear."),
    RTKL_FUNCTION("morph_weights", pose_morph_weights, "fun(node: string|integer): number[]",
                  "One weight for each of a node's morph targets."),
    RTKL_FUNCTION("visible", pose_visible, "fun(node: string|integer): boolean",
                  "False if the file or the clip hides that node, or one above it."),
    RTKL_FUNCTION("cameras", pose_cameras, "fun(): table[]",
                  "As `model.cameras`, with the lenses that they have in this pose."),
    {0},
};

void rtkl_open_poses(lua_State *L) {
    rtkl_extend_asset(L, model_kind(), model_members);
    rtkl_extend_asset(L, &pose_kind, pose_members);
}
