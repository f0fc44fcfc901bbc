#include "animation/posing/poser.h"

static void *refuse(void *context, void *block, size_t size) {
    (void)context, (void)block, (void)size;
    return NULL;
}

static const rtk_allocator no_memory = {refuse};

bool rtk_poser_grow(rtk_poser *poser, size_t size) {
    size_t floats = (RTK_SCRATCH_POSES + RTK_SAMPLER_SLOTS) * size + RTK_CACHE_LINE / sizeof(float);
    if (!rtk_array_reserve(poser->weighing.allocator, &poser->room, floats))
        return false;
    char *room = (char *)poser->room.items;
    float *next = (void *)(room + -(uintptr_t)room % RTK_CACHE_LINE);
    for (size_t i = 0; i < RTK_SCRATCH_POSES; i++, next += size)
        poser->scratch[i] = next;
    poser->sampler = (rtk_sampler){next, size};
    return true;
}

static bool match_room(rtk_poser *poser, const rtk_poser *like) {
    const rtk_allocator *allocator = like->weighing.allocator;
    rtk_weighing *weighing = &poser->weighing;
    weighing->allocator = allocator;
    bool ok = rtk_array_reserve(allocator, &weighing->samples, like->weighing.samples.capacity) &&
              rtk_array_reserve(allocator, &weighing->weights, like->weighing.weights.capacity) &&
              rtk_array_reserve(allocator, &poser->inputs, like->inputs.capacity) &&
              rtk_array_reserve(allocator, &poser->overlaid, like->overlaid.capacity) &&
              rtk_array_reserve(allocator, &poser->layers, like->layers.capacity) &&
              rtk_array_reserve(allocator, &poser->parameters, like->parameters.capacity) &&
              rtk_array_reserve(allocator, &poser->frozen, like->frozen.capacity) &&
              rtk_poser_fit(poser, like->sampler.stride);
    weighing->allocator = &no_memory;
    return ok;
}

bool rtk_posers_ready_workers(rtk_posers *posers, uint32_t count) {
    if (!rtk_array_reserve(posers->own.weighing.allocator, &posers->of_workers, count))
        return false;
    while (posers->of_workers.count < count)
        posers->of_workers.items[posers->of_workers.count++] = (rtk_poser){.is_parallel = true};
    for (uint32_t i = 0; i < count; i++) {
        if (!match_room(&posers->of_workers.items[i], &posers->own))
            return false;
    }
    return true;
}

static void forget_bindings(rtk_poser *poser) {
    poser->sampler = (rtk_sampler){poser->sampler.poses, poser->sampler.stride};
}

rtk_status rtk_posers_forget_bindings(rtk_world *world) {
    rtk_posers *posers = rtk_posers_of(world);
    if (!posers)
        return RTK_NO_MEMORY;
    forget_bindings(&posers->own);
    for (size_t i = 0; i < posers->of_workers.count; i++)
        forget_bindings(&posers->of_workers.items[i]);
    return RTK_OK;
}

static void free_poser(rtk_poser *poser, const rtk_allocator *allocator) {
    rtk_array_free(allocator, &poser->weighing.samples);
    rtk_array_free(allocator, &poser->weighing.weights);
    rtk_array_free(allocator, &poser->inputs);
    rtk_array_free(allocator, &poser->overlaid);
    rtk_array_free(allocator, &poser->layers);
    rtk_array_free(allocator, &poser->parameters);
    rtk_array_free(allocator, &poser->frozen);
    rtk_array_free(allocator, &poser->room);
}

static void open_posers(rtk_world *world, void *context) {
    ((rtk_posers *)context)->own.weighing.allocator = &world->allocator;
}

static void destroy_posers(rtk_world *world, void *context) {
    rtk_posers *posers = context;
    free_poser(&posers->own, &world->allocator);
    for (size_t i = 0; i < posers->of_workers.count; i++)
        free_poser(&posers->of_workers.items[i], &world->allocator);
    rtk_array_free(&world->allocator, &posers->of_workers);
    rtk_array_free(&world->allocator, &posers->sources);
    rtk_array_free(&world->allocator, &posers->details);
}

rtk_posers *rtk_posers_of(rtk_world *world) {
    static const rtk_system system = {
        .context_size = sizeof(rtk_posers), .open = open_posers, .destroy = destroy_posers};
    return rtk_system_context(world, &system);
}
