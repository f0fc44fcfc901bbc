/* `retake.avatar`, and the avatars of models and entities. */
#include "base/suggest.h"
#include "lua_bindings/animation/model.h"
#include "lua_bindings/module.h"
#include "lua_bindings/userdata.h"
#include "world/entity.h"

#include <retake/humanoid.h>
#include <string.h>

/* A node is given by its name or its place in `model.nodes`; false leaves the bone out. */
static void read_node(rtkl_reader *reader, const rtk_model *model, rtk_avatar_bone *bone) {
    lua_State *L = reader->L;
    if (lua_isboolean(L, -1) && !lua_toboolean(L, -1))
        return;
    if (lua_type(L, -1) != LUA_TNUMBER) {
        bone->node = rtkl_read_text(reader, -1);
        return;
    }
    int32_t node = rtkl_check_node(L, -1, model);
    bone->node = rtk_model_contents(model)->nodes[node].name;
    while (rtk_model_find_node(model, bone->node, bone->occurrence) != node)
        bone->occurrence++;
}

static void read_bones(rtkl_reader *reader, rtk_avatar_def *def) {
    size_t count;
    const char **names = rtkl_read_sorted_keys(reader, -1, &count);
    rtk_avatar_bone *bones = rtkl_scratch(reader, count, sizeof *bones);
    for (size_t i = 0; i < count; i++) {
        bones[i].bone = names[i];
        rtkl_enter(reader, -1, names[i]);
        read_node(reader, def->model, &bones[i]);
        rtkl_leave(reader);
    }
    def->bones = bones;
    def->bone_count = (uint32_t)count;
}

static const rtk_field avatar_fields[] = {
    RTK_FLOAT(rtk_avatar_def, twist, "The share of a hand's or foot's twist that its limb takes.",
              RTK_RANGE(0, 1)),
    RTK_FLOAT(rtk_avatar_def, feet_spacing, "Added between the feet by foot IK."),
    RTK_BOOL(rtk_avatar_def, clamp, "Whether muscles are held within their limits."),
};

static const rtk_struct avatar_struct = {RTK_STRUCT("avatar", rtk_avatar_def, avatar_fields)};

static int avatar_new(lua_State *L) {
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "avatar", 1);
    rtk_avatar_def def = rtk_avatar_default();
    rtkl_read_struct(&reader, 1, &avatar_struct, &def, RTKL_KEYS(RTKL_LIST_PART, "model", "bones"));
    rtkl_enter_either(&reader, 1, "model", 1);
    def.model = (const void *)rtkl_to_asset(L, -1);
    if (!rtk_asset_is(def.model, model_kind()))
        rtkl_reader_expected(&reader, -1, "a model");
    rtkl_leave(&reader);
    reader.name = *rtk_asset_name(def.model) ? rtk_asset_name(def.model) : NULL;
    if (rtkl_enter(&reader, 1, "bones")) {
        read_bones(&reader, &def);
        rtkl_leave(&reader);
    }
    rtk_avatar *avatar;
    rtk_error error;
    if (rtk_avatar_create(NULL, &def, &avatar, &error) != RTK_OK)
        rtkl_reader_error(&reader, "%s", error.message);
    return rtkl_push_built(L, RTK_OK, &avatar, &error);
}

static const rtk_avatar *check_avatar(lua_State *L) {
    return rtkl_check_asset(L, 1, avatar_kind());
}

static int avatar_bone(lua_State *L) {
    const rtk_avatar *avatar = check_avatar(L);
    rtk_suggestion suggestion = {.wrong = rtkl_check_text(L, 2, "bone")};
    for (uint32_t i = 0; i < RTK_BONE_COUNT; i++) {
        if (strcmp(rtk_bone_name(i), suggestion.wrong) == 0) {
            lua_pushstring(L, rtk_avatar_describe(avatar, i).node);
            return 1;
        }
    }
    for (uint32_t i = 0; i < RTK_BONE_COUNT; i++)
        rtk_suggest(&suggestion, rtk_bone_name(i));
    rtk_error error;
    rtk_error_set_unknown(&error, "bone", &suggestion);
    rtkl_error(L, "avatar '%s': %s", rtk_asset_name(avatar), error.message);
}

static int avatar_bones(lua_State *L) {
    const rtk_avatar *avatar = check_avatar(L);
    lua_createtable(L, 0, RTK_BONE_COUNT);
    for (uint32_t i = 0; i < RTK_BONE_COUNT; i++) {
        rtk_avatar_bone each = rtk_avatar_describe(avatar, i);
        lua_pushstring(L, each.node);
        lua_setfield(L, -2, each.bone);
    }
    return 1;
}

static int avatar_leg_length(lua_State *L) {
    lua_pushnumber(L, rtk_avatar_leg_length(check_avatar(L)));
    return 1;
}

/* ---- Models and entities ---- */

static const char fitted_key;

/* The last result for each avatar is kept, so that a crowd shares one model and its bindings. */
static const rtk_model *push_fitted(lua_State *L, const rtk_model *model, int avatar_at) {
    const rtk_avatar *avatar = rtkl_check_asset(L, avatar_at, avatar_kind());
    rtkl_push_registry_table(L, &fitted_key, "k");
    lua_pushvalue(L, avatar_at);
    lua_rawget(L, -2);
    const rtk_model *last = (const void *)rtkl_to_asset(L, -1);
    if (last && rtk_model_contents(last)->nodes == rtk_model_contents(model)->nodes)
        return last;
    rtk_model *fitted;
    rtk_error error;
    if (rtk_model_with_avatar(NULL, model, avatar, &fitted, &error) != RTK_OK)
        rtkl_error(L, "model '%s': avatar: %s", rtk_asset_name(model), error.message);
    rtkl_push_built(L, RTK_OK, &fitted, &error);
    lua_pushvalue(L, avatar_at);
    lua_pushvalue(L, -2);
    lua_rawset(L, -5);
    return fitted;
}

static int model_avatar(lua_State *L) {
    rtkl_push_asset(L, rtk_model_avatar(rtkl_check_asset(L, 1, model_kind())));
    return 1;
}

static int model_with(lua_State *L) {
    const rtk_model *model = rtkl_check_asset(L, 1, model_kind());
    rtkl_reader reader;
    rtkl_reader_open_table(&reader, L, NULL, "model", 2);
    rtkl_read_struct(&reader, 2, NULL, NULL, RTKL_KEYS("avatar"));
    rtkl_enter_either(&reader, 2, "avatar", 1);
    if (!rtk_asset_is(rtkl_to_asset(L, -1), avatar_kind()))
        rtkl_reader_expected(&reader, -1, "an avatar");
    push_fitted(L, model, lua_gettop(L));
    return 1;
}

static int entity_avatar(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *entity = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    const rtk_model *model = rtk_held(world, entity->def.model_key);
    rtkl_push_asset(L, model ? rtk_model_avatar(model) : NULL);
    return 1;
}

static int set_entity_avatar(lua_State *L) {
    rtk_world *world;
    const rtk_entity_state *entity = rtkl_check_self(L, 1, &rtk_entity_kind, &world);
    const rtk_model *model = rtk_held(world, entity->def.model_key);
    if (!model)
        rtkl_error(L, "%s: avatar: it needs a model first", rtk_label_of(entity).text);
    rtk_id id = ((const rtk_object *)entity)->id;
    rtkl_try(L, world, rtk_set(world, id, "model", rtk_asset_value(push_fitted(L, model, 3))));
    return 0;
}

static const rtkl_member functions[] = {
    RTKL_FUNCTION(
        "avatar", avatar_new, "fun(options: retake.AvatarOptions): retake.Avatar",
        "The humanoid mapping of a `model`: automatic, or as `bones` gives it. Also takes "
        "`twist`, `feet_spacing` and `clamp`."),
    {0},
};

static const rtkl_member avatar_members[] = {
    RTKL_FUNCTION("bone", avatar_bone, "fun(bone: string): string?",
                  "The name of a bone's node, or nil for an optional bone that the rig lacks."),
    RTKL_PROPERTY("bones", avatar_bones, NULL, "table<string, string>",
                  "The node of every bone that it has."),
    RTKL_PROPERTY("leg_length", avatar_leg_length, NULL, "number",
                  "Thigh plus shin, by which travel is scaled."),
    {0},
};

static const rtkl_member model_members[] = {
    RTKL_PROPERTY("avatar", model_avatar, NULL, "retake.Avatar?",
                  "Its humanoid mapping; nil for other rigs."),
    RTKL_FUNCTION("with", model_with, "fun(options: retake.ModelChanges): retake.Model",
                  "A model that shares all it holds, with another `avatar`."),
    {0},
};

static const rtkl_member entity_members[] = {
    RTKL_PROPERTY("avatar", entity_avatar, set_entity_avatar, "retake.Avatar?",
                  "Its model's. Setting it gives the entity `model:with { avatar }`."),
    {0},
};

void rtkl_open_avatars(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, avatar_kind(), avatar_members);
    rtkl_extend_asset(L, model_kind(), model_members);
    rtkl_extend(L, &rtk_entity_kind, entity_members);
    rtkl_declare_options(L, &avatar_struct);
}
