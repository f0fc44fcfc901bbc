/* The meshes that an entity hides. They are kept by name, so that they outlast a change of model,
 * and sorted, so that the order of hiding cannot reach the hash. */
#include "animation/model/model.h"
#include "world/entity.h"

#include <retake/nodes.h>

enum { NAMES };

const rtk_kind rtk_hidden_meshes_kind = {
    .name = "hidden meshes",
    .owned_by = "entity",
    .size = sizeof(rtk_object),
    .lists = {[NAMES] = RTK_LIST_OF("names", rtk_name, RTK_FIELD_TEXT)},
};

static const void *list_of(const rtk_world *world, rtk_entity entity) {
    return rtk_first_owned(world, entity.id, &rtk_hidden_meshes_kind);
}

static const rtk_model_def *contents_of(const rtk_world *world, rtk_entity entity) {
    const rtk_entity_state *self = rtk_lookup(world, entity.id, &rtk_entity_kind);
    const rtk_model *model = self ? rtk_held(world, self->def.model_key) : NULL;
    return model ? &model->contents : NULL;
}

static bool answers_to(const rtk_model_def *contents, uint32_t index, const char *name) {
    const rtk_mesh *mesh = &contents->meshes[index];
    return (mesh->name && strcmp(mesh->name, name) == 0) ||
           strcmp(contents->nodes[mesh->node].name, name) == 0;
}

const char *rtk_entity_hidden_mesh(const rtk_world *world, rtk_entity entity, size_t index) {
    const void *list = list_of(world, entity);
    if (!list || index >= rtk_item_count(list, NAMES))
        return NULL;
    return rtk_text(world, ((const rtk_name *)rtk_items(list, NAMES))[index]);
}

/* A pose is derived data, so building one changes nothing that a const world promises. */
static bool is_node_shown(const rtk_world *world, rtk_entity entity, const rtk_model_def *contents,
                          int32_t node) {
    while (node != RTK_NO_INDEX && !contents->nodes[node].visibility_weight)
        node = contents->nodes[node].parent;
    const rtk_pose *pose;
    return node == RTK_NO_INDEX || rtk_entity_pose((rtk_world *)world, entity, &pose) != RTK_OK ||
           rtk_model_node_visible(rtk_pose_model(pose), pose, node);
}

bool rtk_entity_mesh_visible(const rtk_world *world, rtk_entity entity, uint32_t mesh) {
    const rtk_model_def *contents = contents_of(world, entity);
    if (!contents || mesh >= contents->mesh_count)
        return false;
    const char *name;
    for (size_t i = 0; (name = rtk_entity_hidden_mesh(world, entity, i)); i++) {
        if (answers_to(contents, mesh, name))
            return false;
    }
    return is_node_shown(world, entity, contents, contents->meshes[mesh].node);
}

/* It gives the name's place in the list, or the place where it would go. */
static bool find(const rtk_world *world, rtk_entity entity, const char *name, size_t *place) {
    const char *listed;
    for (*place = 0; (listed = rtk_entity_hidden_mesh(world, entity, *place)); ++*place) {
        if (strcmp(listed, name) >= 0)
            return strcmp(listed, name) == 0;
    }
    return false;
}

static rtk_status check_name(rtk_world *world, rtk_entity entity, const char *name) {
    size_t place;
    if (!name || !*name)
        return rtk_refuse(world, RTK_INVALID, "the mesh's name is missing");
    if (find(world, entity, name, &place))
        return RTK_OK;
    const rtk_model_def *contents = contents_of(world, entity);
    if (!contents)
        return rtk_refuse(world, RTK_INVALID, "it has no model, and so no mesh '%s'", name);
    rtk_suggestion suggestion = {.wrong = name};
    for (uint32_t i = 0; i < contents->mesh_count; i++) {
        if (answers_to(contents, i, name))
            return RTK_OK;
        rtk_suggest(&suggestion, contents->nodes[contents->meshes[i].node].name);
        rtk_suggest(&suggestion, contents->meshes[i].name);
    }
    return rtk_fail_unknown(&world->error, "mesh", &suggestion);
}

static void drop_if_empty(const void *list) {
    if (list && !rtk_item_count(list, NAMES))
        rtk_remove(list);
}

/* Whatever can fail is done here, before the list changes. */
static rtk_status prepare(rtk_world *world, rtk_entity entity, const char *const *names,
                          size_t count, const void **out) {
    const rtk_object *owner = rtk_require(world, entity.id, &rtk_entity_kind);
    if (!owner)
        return world->error.status == RTK_DEAD ? RTK_DEAD : RTK_INVALID;
    for (size_t i = 0; i < count; i++) {
        rtk_name key;
        RTK_TRY_AT(check_name(world, entity, names[i]), &world->error,
                   "%s: ", rtk_label_of(owner).text);
        RTK_TRY(rtk_intern(world, names[i], &key));
    }
    const void *list = list_of(world, entity);
    if (!list && !(list = rtk_create(world, &rtk_hidden_meshes_kind, NULL, entity.id)))
        return RTK_NO_MEMORY;
    rtk_status status = rtk_reserve_items(list, NAMES, rtk_item_count(list, NAMES) + count);
    if (status != RTK_OK)
        drop_if_empty(list);
    *out = list;
    return status;
}

static rtk_status set(rtk_world *world, rtk_entity entity, const void *list, const char *name,
                      bool visible) {
    size_t place;
    bool is_hidden = find(world, entity, name, &place);
    if (is_hidden && visible)
        rtk_remove_item(list, NAMES, place);
    if (is_hidden || visible)
        return RTK_OK;
    rtk_name key = rtk_name_of(name);
    return rtk_insert_item(list, NAMES, place, &key);
}

rtk_status rtk_entity_set_mesh_visible(rtk_world *world, rtk_entity entity, const char *name,
                                       bool visible) {
    const void *list;
    RTK_TRY(prepare(world, entity, &name, 1, &list));
    RTK_TRY(set(world, entity, list, name, visible));
    drop_if_empty(list);
    return RTK_OK;
}

rtk_status rtk_entity_set_hidden_meshes(rtk_world *world, rtk_entity entity,
                                        const char *const *names, size_t count) {
    const void *list;
    RTK_TRY(prepare(world, entity, names, count, &list));
    RTK_TRY(rtk_resize_items(list, NAMES, 0));
    for (size_t i = 0; i < count; i++)
        RTK_TRY(set(world, entity, list, names[i], false));
    drop_if_empty(list);
    return RTK_OK;
}
