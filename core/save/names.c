/* The names that a host gives to its assets and functions. */
#include "save/names.h"

#include "world/setup.h"

#include <retake/save.h>
#include <string.h>

rtk_status rtk_world_name_asset(rtk_world *world, const char *name, const void *asset) {
    if (!name || !*name || !asset)
        return rtk_refuse(world, RTK_INVALID, "naming needs both a name and an asset");
    rtk_world_setup *setup = rtk_setup_of(world);
    if (!setup)
        return RTK_NO_MEMORY;
    for (size_t i = 0; i < setup->named.count; i++) {
        if (strcmp(setup->named.items[i].name, name) == 0)
            return rtk_refuse(world, RTK_INVALID, "the name '%.100s' is taken", name);
    }
    rtk_named_asset named = {rtk_allocate(&world->allocator, strlen(name) + 1, 1), asset};
    if (!named.name || !rtk_add_digests(&world->allocator, asset, &setup->digests) ||
        !rtk_array_push(&world->allocator, &setup->named, named)) {
        rtk_free(&world->allocator, named.name);
        return rtk_out_of_memory(&world->error);
    }
    memcpy(named.name, name, strlen(name) + 1);
    rtk_retain(asset);
    return RTK_OK;
}

rtk_status rtk_world_name_function(rtk_world *world, const char *name, rtk_handler *call,
                                   void *context) {
    if (!call)
        return rtk_refuse(world, RTK_INVALID, "naming needs both a name and a function");
    rtk_host_value *function;
    RTK_TRY(rtk_host_value_create(&world->allocator, &(rtk_host_value_def){call, context},
                                  &function, &world->error));
    rtk_status status = rtk_world_name_asset(world, name, function);
    rtk_release(function);
    return status;
}

/* ---- What has no name ---- */

static rtk_status refuse_unnamed(rtk_world *world, const rtk_saved_asset *saved) {
    if (saved->asset->kind != &rtk_host_value_kind)
        return rtk_refuse(world, RTK_INVALID,
                          "a new process would lack the %.60s '%.100s', which the set-up did not "
                          "use; name it with rtk_world_name_asset",
                          saved->kind, saved->name);
    bool is_function = ((const rtk_host_value *)saved->asset)->def.call != NULL;
    return rtk_refuse(world, RTK_INVALID, "a new process could not find its %s; name that with %s",
                      is_function ? "function" : "host value",
                      is_function ? "rtk_world_name_function" : "rtk_world_name_asset");
}

static void name_user(rtk_world *world, const rtk_saved_asset *saved) {
    const rtk_object *user = rtk_lookup_any(world, saved->user);
    const rtk_object *owner = rtk_lookup_any(world, user->owner);
    if (owner)
        rtk_error_prepend(&world->error, "%s of %s: ", rtk_label_of(user).text,
                          rtk_label_of(owner).text);
    else
        rtk_error_prepend(&world->error, "%s: ", rtk_label_of(user).text);
}

/* A function is found only in its place, and any other asset by its content. */
static bool will_be_found(const rtk_world_setup *setup, const rtk_saved_asset *saved) {
    if (!saved->is_needed || *saved->given_name || saved->is_scripts)
        return true;
    return saved->asset->kind == &rtk_host_value_kind ? saved->is_of_setup
                                                      : rtk_setup_has_asset(setup, saved->asset);
}

rtk_status rtk_check_names(const rtk_save_index *index) {
    const rtk_world_setup *setup = rtk_setup_of(index->world);
    for (size_t i = 0; i < index->assets.count; i++) {
        const rtk_saved_asset *saved = &index->assets.items[i];
        if (!will_be_found(setup, saved)) {
            rtk_status status = refuse_unnamed(index->world, saved);
            name_user(index->world, saved);
            return status;
        }
    }
    return RTK_OK;
}
