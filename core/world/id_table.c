#include "world/id_table.h"

#include "base/memory.h"

void *rtk_id_table_get_overflow(const rtk_id_table *table, uint64_t id) {
    return rtk_map_get(&table->overflow, id);
}

/* Ids that had different slots still do in a larger table. */
static bool grow(const rtk_allocator *allocator, rtk_id_table *table, size_t count) {
    rtk_id_table grown = *table;
    grown.capacity = 8;
    while (grown.capacity / 2 < count)
        grown.capacity *= 2;
    grown.slots = rtk_allocate(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < table->capacity; i++) {
        if (table->slots[i].key)
            *rtk_id_slot(&grown, table->slots[i].key) = table->slots[i];
    }
    rtk_free(allocator, table->slots);
    *table = grown;
    return true;
}

bool rtk_id_table_reserve(const rtk_allocator *allocator, rtk_id_table *table, size_t more) {
    size_t count = table->count + more;
    return (count <= table->capacity / 2 || grow(allocator, table, count)) &&
           rtk_map_reserve(allocator, &table->overflow, table->overflow.count + more);
}

void rtk_id_table_add(rtk_id_table *table, uint64_t id, void *object) {
    rtk_map_entry *slot = rtk_id_slot(table, id);
    if (slot->key)
        rtk_map_put(NULL, &table->overflow, id, object);
    else
        *slot = (rtk_map_entry){.key = id, .pointer = object};
    table->count++;
}

void rtk_id_table_remove(rtk_id_table *table, uint64_t id) {
    rtk_map_entry *slot = rtk_id_slot(table, id);
    if (slot->key == id)
        slot->key = 0;
    else
        rtk_map_remove(&table->overflow, id);
    table->count--;
}

void rtk_id_table_free(const rtk_allocator *allocator, rtk_id_table *table) {
    rtk_free(allocator, table->slots);
    rtk_map_free(allocator, &table->overflow);
    *table = (rtk_id_table){0};
}
