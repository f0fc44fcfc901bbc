/* What a "pose" callback is given. */
#include "lua_bindings/animation/animator.h"
#include "lua_bindings/animation/model.h"

RTKL_STOCK_KIND(editor_kind, "pose editor")

/* A call on the editor at 1, about the node at 2. */
typedef struct editor_call {
    rtk_world *world;
    rtk_animator animator;
    const rtk_pose *pose;
    int32_t node;
} editor_call;

static editor_call open_call(lua_State *L) {
    editor_call call;
    const rtk_object *editor = rtkl_check_self(L, 1, editor_kind(), &call.world);
    call.animator.id = editor->owner;
    const rtk_object *animator = rtk_require(call.world, editor->owner, animator_kind());
    if (!animator)
        rtkl_error(L, "%s", rtk_world_error(call.world));
    rtkl_try(L, call.world, rtk_entity_pose(call.world, (rtk_entity){animator->owner}, &call.pose));
    call.node = rtkl_check_node(L, 2, rtk_pose_model(call.pose));
    return call;
}

static int get_node(lua_State *L) {
    editor_call call = open_call(L);
    rtk_transform transform = rtk_pose_node(call.pose, call.node);
    return rtkl_push_transform(L, &transform);
}

static int get_local_node(lua_State *L) {
    editor_call call = open_call(L);
    rtk_transform transform = rtk_pose_local(call.pose, call.node);
    return rtkl_push_transform(L, &transform);
}

static int get_morph_weights(lua_State *L) {
    editor_call call = open_call(L);
    uint32_t count;
    const float *weights = rtk_pose_morph_weights(call.pose, call.node, &count);
    rtkl_push_floats(L, weights, count);
    return 1;
}

/* False if the table at 3 lacks it. */
static bool read_part(rtkl_reader *reader, const char *key, rtk_field field, rtk_value *out) {
    if (!rtkl_enter(reader, 3, key))
        return false;
    *out = rtkl_read_value(reader, -1, &field);
    rtkl_leave(reader);
    return true;
}

static int set_in(lua_State *L, rtk_space space) {
    editor_call call = open_call(L);
    rtkl_reader reader;
    lua_settop(L, 3);
    rtkl_reader_open(&reader, L, call.world, "pose");
    rtkl_read_struct(&reader, 3, NULL, NULL, RTKL_KEYS("position", "rotation", "scale"));
    rtk_node_edit edit = {call.node, space};
    rtk_value position, rotation, scale;
    if (read_part(&reader, "position", (rtk_field){.type = RTK_FIELD_VEC3}, &position))
        edit.position = &position.vec3;
    if (read_part(&reader, "rotation", (rtk_field){.type = RTK_FIELD_QUAT}, &rotation))
        edit.rotation = &rotation.quat;
    if (read_part(&reader, "scale", (rtk_field){.type = RTK_FIELD_VEC3, .flags = RTK_UNIFORM},
                  &scale))
        edit.scale = &scale.vec3;
    rtkl_try(L, call.world, rtk_animator_edit_node(call.world, call.animator, &edit));
    return 0;
}

static int set_local_node(lua_State *L) {
    return set_in(L, RTK_SPACE_LOCAL);
}

static int set_node(lua_State *L) {
    return set_in(L, RTK_SPACE_MODEL);
}

static int set_world_node(lua_State *L) {
    return set_in(L, RTK_SPACE_WORLD);
}

static int set_morph_weights(lua_State *L) {
    static const rtk_field weight = {.type = RTK_FIELD_FLOAT};
    editor_call call = open_call(L);
    rtkl_reader reader;
    lua_settop(L, 3);
    rtkl_reader_open(&reader, L, call.world, "pose: weights");
    uint32_t count = (uint32_t)rtkl_read_length(&reader, 3);
    float *weights = rtkl_scratch(&reader, count, sizeof *weights);
    for (uint32_t i = 0; i < count; i++) {
        rtkl_enter_item(&reader, 3, i + 1);
        weights[i] = (float)rtkl_read_value(&reader, -1, &weight).number;
        rtkl_leave(&reader);
    }
    rtkl_try(L, call.world,
             rtk_animator_edit_morph_weights(call.world, call.animator, call.node, weights, count));
    return 0;
}

#define GETTER "fun(node: string|integer): retake.Vec3, retake.Quat, retake.Vec3"
#define SETTER                                                                                     \
    "fun(node: string|integer, parts: { position?: retake.Vector, rotation?: retake.Rotation, "    \
    "scale?: retake.Vector|number })"

static const rtkl_member members[] = {
    RTKL_FUNCTION("node", get_node, GETTER,
                  "A node's position, rotation and scale in model space, with the edits so far."),
    RTKL_FUNCTION("local_node", get_local_node, GETTER, "The same in its parent's space."),
    RTKL_FUNCTION("morph_weights", get_morph_weights, "fun(node: string|integer): number[]",
                  "One weight for each of a node's morph targets."),
    RTKL_FUNCTION("set_node", set_node, SETTER, "Moves a node and all below it, in model space."),
    RTKL_FUNCTION("set_local_node", set_local_node, SETTER, "The same in its parent's space."),
    RTKL_FUNCTION("set_world_node", set_world_node, SETTER, "The same in the world."),
    RTKL_FUNCTION("set_morph_weights", set_morph_weights,
                  "fun(node: string|integer, weights: number[])", "Sets a node's morph weights."),
    {0},
};

void rtkl_open_pose_editors(lua_State *L) {
    rtkl_extend(L, editor_kind(), members);
}
