/* `retake.blend_1d`, `retake.blend_2d` and `retake.blend_direct`. */
#include "lua_bindings/module.h"
#include "lua_bindings/reader.h"
#include "lua_bindings/stock.h"

#include <retake/animation.h>

RTKL_STOCK_ASSET_KIND(blend_tree_kind, "blend tree")
RTKL_STOCK_STRUCT(child_fields, rtk_blend_child)

static const char *const plane_modes[] = {"simple_directional", "freeform_directional",
                                          "freeform_cartesian", NULL};

static void read_position(rtkl_reader *reader, rtk_blend_mode mode, rtk_blend_child *child) {
    if (mode == RTK_BLEND_1D) {
        rtkl_enter_either(reader, -1, "threshold", 1);
        child->x = rtkl_read_number(reader, -1);
        rtkl_leave(reader);
        return;
    }
    rtkl_enter_either(reader, -1, "position", 1);
    if (!lua_istable(reader->L, -1) || lua_rawlen(reader->L, -1) > 2)
        rtkl_reader_expected(reader, -1, "a position, as {x, y}");
    rtkl_enter_either(reader, -1, "x", 1);
    child->x = rtkl_read_number(reader, -1);
    rtkl_leave(reader);
    rtkl_enter_either(reader, -1, "y", 2);
    child->y = rtkl_read_number(reader, -1);
    rtkl_leave(reader);
    rtkl_leave(reader);
}

static const rtk_field motion_field = {
    .type = RTK_FIELD_ASSET, .refers_to = "motion", .flags = RTK_REQUIRED};

/* Where thresholds are found, a child is a clip, or a table that starts with one. */
static rtk_blend_child read_unplaced_child(rtkl_reader *reader) {
    rtk_blend_child child = rtk_blend_child_default();
    if (!lua_istable(reader->L, -1)) {
        child.motion = rtkl_read_value(reader, -1, &motion_field).asset;
        return child;
    }
    if (lua_rawlen(reader->L, -1) > 1)
        rtkl_reader_error(reader, "with `thresholds`, give a clip without a threshold");
    rtkl_read_struct(reader, -1, child_fields(), &child, RTKL_KEYS(RTKL_LIST_PART, "motion"));
    rtkl_enter_either(reader, -1, "motion", 1);
    child.motion = rtkl_read_value(reader, -1, &motion_field).asset;
    rtkl_leave(reader);
    return child;
}

static rtk_blend_child read_child(rtkl_reader *reader, rtk_blend_mode mode) {
    const char *place = mode == RTK_BLEND_DIRECT ? "parameter"
                        : mode == RTK_BLEND_1D   ? "threshold"
                                                 : "position";
    rtk_blend_child child = rtk_blend_child_default();
    rtkl_read_struct(reader, -1, child_fields(), &child,
                     RTKL_KEYS(RTKL_LIST_PART, "motion", place));
    if (mode == RTK_BLEND_DIRECT) {
        rtkl_enter_either(reader, -1, place, 1);
        child.parameter = rtkl_read_text(reader, -1);
        rtkl_leave(reader);
    } else {
        read_position(reader, mode, &child);
    }
    rtkl_enter_either(reader, -1, "motion", 2);
    child.motion = rtkl_read_value(reader, -1, &motion_field).asset;
    rtkl_leave(reader);
    return child;
}

#define TREE_KEYS RTKL_LIST_PART, "name", "sync", "model"

static void read_gait_options(rtkl_reader *reader, rtk_blend_tree_def *def) {
    static const char *const sources[] = {"speed", NULL};
    static const rtk_field source = {.type = RTK_FIELD_ENUM, .choices = sources};
    static const rtk_field flag = {.type = RTK_FIELD_BOOL};
    static const rtk_field model = {.type = RTK_FIELD_ASSET, .refers_to = "model"};
    if (rtkl_enter(reader, 1, "thresholds")) {
        rtkl_read_value(reader, -1, &source);
        def->thresholds_from_speed = true;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, 1, "sync")) {
        def->sync = rtkl_read_value(reader, -1, &flag).boolean;
        rtkl_leave(reader);
    }
    if (rtkl_enter(reader, 1, "model")) {
        def->model = rtkl_read_value(reader, -1, &model).asset;
        rtkl_leave(reader);
    }
}

static int push_tree(rtkl_reader *reader, rtk_blend_tree_def *def) {
    read_gait_options(reader, def);
    def->child_count = (uint32_t)rtkl_read_length(reader, 1);
    rtk_blend_child *children = rtkl_scratch(reader, def->child_count, sizeof *children);
    for (uint32_t i = 0; i < def->child_count; i++) {
        rtkl_enter_item(reader, 1, i + 1);
        children[i] = def->thresholds_from_speed ? read_unplaced_child(reader)
                                                 : read_child(reader, def->mode);
        rtkl_leave(reader);
    }
    def->children = children;
    if (rtkl_enter(reader, 1, "name")) {
        def->name = rtkl_read_text(reader, -1);
        rtkl_leave(reader);
    }
    rtk_blend_tree *tree;
    rtk_error error;
    if (rtk_blend_tree_create(NULL, def, &tree, &error) != RTK_OK)
        rtkl_reader_error(reader, "%s", error.message);
    return rtkl_push_built(reader->L, RTK_OK, &tree, &error);
}

static int blend_1d(lua_State *L) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "blend_1d", 1);
    rtkl_read_struct(&reader, 1, NULL, NULL, RTKL_KEYS(TREE_KEYS, "parameter", "thresholds"));
    rtk_blend_tree_def def = rtk_blend_tree_default();
    if (rtkl_enter(&reader, 1, "parameter")) {
        def.parameters[0] = rtkl_read_text(&reader, -1);
        rtkl_leave(&reader);
    }
    return push_tree(&reader, &def);
}

static rtk_blend_mode read_plane_mode(rtkl_reader *reader) {
    static const char *const short_names[] = {"simple", "directional", "cartesian", NULL};
    static const rtk_field mode = {.type = RTK_FIELD_ENUM, .choices = plane_modes};
    if (!rtkl_enter(reader, 1, "mode"))
        return RTK_BLEND_FREEFORM_DIRECTIONAL;
    int index = rtk_index_of(short_names, rtkl_read_text(reader, -1));
    if (index < 0)
        index = rtk_index_of(plane_modes, rtkl_read_value(reader, -1, &mode).text);
    rtkl_leave(reader);
    return (rtk_blend_mode)(RTK_BLEND_SIMPLE_DIRECTIONAL + index);
}

static int blend_2d(lua_State *L) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "blend_2d", 1);
    rtkl_read_struct(&reader, 1, NULL, NULL,
                     RTKL_KEYS(TREE_KEYS, "parameters", "mode", "thresholds"));
    rtk_blend_tree_def def = {.mode = read_plane_mode(&reader)};
    if (!rtkl_enter(&reader, 1, "parameters") || rtkl_read_length(&reader, -1) != 2)
        rtkl_reader_error(&reader, "it needs two `parameters`, as {\"x\", \"y\"}");
    for (int i = 0; i < 2; i++) {
        rtkl_enter_item(&reader, -1, i + 1);
        def.parameters[i] = rtkl_read_text(&reader, -1);
        rtkl_leave(&reader);
    }
    rtkl_leave(&reader);
    return push_tree(&reader, &def);
}

static int blend_direct(lua_State *L) {
    static const rtk_field fields[] = {RTK_BOOL(rtk_blend_tree_def, normalize, "")};
    static const rtk_struct options = {RTK_STRUCT("blend_direct", rtk_blend_tree_def, fields)};
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "blend_direct", 1);
    rtk_blend_tree_def def = {.mode = RTK_BLEND_DIRECT};
    rtkl_read_struct(&reader, 1, &options, &def, RTKL_KEYS(TREE_KEYS));
    return push_tree(&reader, &def);
}

static int tree_weights(lua_State *L) {
    const rtk_blend_tree *tree = rtkl_check_asset(L, 1, blend_tree_kind());
    rtk_blend_tree_def def = rtk_blend_tree_contents(tree);
    bool is_direct = def.mode == RTK_BLEND_DIRECT;
    uint32_t parameter_count = is_direct ? def.child_count : def.mode == RTK_BLEND_1D ? 1 : 2;
    if (lua_gettop(L) - 1 != (int)parameter_count)
        rtkl_error(L, "weights: expected %u numbers, one for each parameter", parameter_count);
    size_t count = parameter_count + def.child_count;
    double *values = lua_newuserdatauv(L, count * sizeof *values, 0);
    double *weights = values + parameter_count;
    for (uint32_t i = 0; i < parameter_count; i++)
        values[i] = rtkl_check_number(L, (int)i + 2,
                                      is_direct ? def.children[i].parameter : def.parameters[i]);
    rtk_blend_tree_weights(tree, values, weights);
    lua_createtable(L, (int)def.child_count, 0);
    for (uint32_t i = 0; i < def.child_count; i++) {
        lua_pushnumber(L, weights[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION("blend_1d", blend_1d, "fun(options: retake.Blend1dOptions): retake.BlendTree",
                  "Blends a list of `{threshold, motion}` by one `parameter`."),
    RTKL_FUNCTION("blend_2d", blend_2d, "fun(options: retake.Blend2dOptions): retake.BlendTree",
                  "Blends a list of `{{x, y}, motion}` by two `parameters`, in some `mode`."),
    RTKL_FUNCTION("blend_direct", blend_direct,
                  "fun(options: retake.BlendDirectOptions): retake.BlendTree",
                  "Plays a list of `{parameter, motion}`, each by its own weight."),
    {0},
};

static const rtkl_member members[] = {
    RTKL_FUNCTION("weights", tree_weights, "fun(...: number): number[]",
                  "Its children's weights at these values of its parameters."),
    {0},
};

void rtkl_open_blend_trees(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, blend_tree_kind(), members);
    rtkl_declare_options(L, child_fields());
}
