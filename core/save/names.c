/* The names that a host gives to its assets and functions. */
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
    if (!named.name || !rtk_array_push(&world->allocator, &setup->named, named)) {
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
