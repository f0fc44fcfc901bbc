/* The lists that belong to objects. */
#include "world/store.h"

#include <string.h>

static size_t item_size_of(const void *object, unsigned list) {
    return rtk_kind_of(object)->lists[list].item_size;
}

static char *item_at(const void *object, unsigned list, size_t index) {
    return (char *)rtk_lists_of(object)[list].items + index * item_size_of(object, list);
}

rtk_status rtk_reserve_items(const void *object, unsigned list, size_t count) {
    rtk_world *world = rtk_record_of(object)->pool->world;
    rtk_list *self = &rtk_lists_of(object)[list];
    size_t capacity = self->capacity;
    if (count <= capacity)
        return RTK_OK;
    if (count > INT32_MAX ||
        !rtk_grow(&world->allocator, &self->items, &capacity, count, item_size_of(object, list)))
        return rtk_out_of_memory(&world->error);
    self->capacity = (uint32_t)capacity;
    return RTK_OK;
}

rtk_status rtk_resize_items(const void *object, unsigned list, size_t count) {
    size_t old_count = rtk_item_count(object, list);
    if (count == old_count)
        return RTK_OK;
    RTK_TRY(rtk_reserve_items(object, list, count));
    if (count > old_count)
        memset(item_at(object, list, old_count), 0,
               (count - old_count) * item_size_of(object, list));
    rtk_lists_of(rtk_edit(object))[list].count = (uint32_t)count;
    return RTK_OK;
}

rtk_status rtk_insert_item(const void *object, unsigned list, size_t index, const void *item) {
    size_t count = rtk_item_count(object, list);
    size_t size = item_size_of(object, list);
    RTK_TRY(rtk_resize_items(object, list, count + 1));
    char *place = item_at(object, list, index);
    memmove(place + size, place, (count - index) * size);
    memcpy(place, item, size);
    return RTK_OK;
}

rtk_status rtk_append_item(const void *object, unsigned list, const void *item) {
    return rtk_insert_item(object, list, rtk_item_count(object, list), item);
}

void rtk_remove_item(const void *object, unsigned list, size_t index) {
    size_t count = --rtk_lists_of(rtk_edit(object))[list].count;
    size_t size = item_size_of(object, list);
    char *place = item_at(object, list, index);
    memmove(place, place + size, (count - index) * size);
}
