/* Finding a take's subjects by name. A long take has one for every bullet that was ever fired. */
#include "io/take/take.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const rtk_take_subject *a, const rtk_take_subject *b) {
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->kind, b->kind);
}

static int by_name_then_age(const void *first, const void *second) {
    const rtk_take_subject *a = *(const rtk_take_subject *const *)first;
    const rtk_take_subject *b = *(const rtk_take_subject *const *)second;
    int order = compare_names(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Gives the place in the index of the first subject with that name and kind, or of the next. */
static size_t first_namesake(const rtk_take *take, const rtk_take_subject *wanted) {
    size_t low = 0, high = take->info.subject_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_names(take->by_name[middle], wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool rtk_take_index_subjects(rtk_take *take) {
    size_t count = take->info.subject_count;
    if (!count)
        return true;
    take->by_name = rtk_arena_allocate(&take->asset.arena, count, sizeof(void *));
    take->ranks = rtk_arena_new(&take->asset.arena, size_t, count);
    if (!take->by_name || !take->ranks)
        return false;
    for (size_t i = 0; i < count; i++)
        take->by_name[i] = &take->info.subjects[i];
    qsort(take->by_name, count, sizeof(void *), by_name_then_age);
    for (size_t i = 1, rank = 0; i < count; i++) {
        rank = compare_names(take->by_name[i - 1], take->by_name[i]) == 0 ? rank + 1 : 0;
        take->ranks[take->by_name[i] - take->info.subjects] = rank;
    }
    return true;
}

static bool is_named(const rtk_take *take, size_t place, const char *name) {
    return place < take->info.subject_count && strcmp(take->by_name[place]->name, name) == 0;
}

static size_t first_named(const rtk_take *take, const char *name) {
    return first_namesake(take, &(rtk_take_subject){.name = name, .kind = ""});
}

bool rtk_take_has_subject(const rtk_take *take, const char *name) {
    return is_named(take, first_named(take, name), name);
}

const rtk_take_channel *rtk_take_find_field(const rtk_take *take, const char *name,
                                            const char *field) {
    const rtk_take_subject *oldest = NULL;
    for (size_t i = first_named(take, name); is_named(take, i, name); i++) {
        if ((!oldest || take->by_name[i] < oldest) &&
            rtk_take_find_channel(take->by_name[i], field))
            oldest = take->by_name[i];
    }
    return rtk_take_find_channel(oldest, field);
}

const rtk_take_subject *rtk_take_counterpart(const rtk_take *own, const rtk_take_subject *subject,
                                             const rtk_take *other) {
    size_t place = first_namesake(other, subject) + own->ranks[subject - own->info.subjects];
    bool exists =
        place < other->info.subject_count && compare_names(other->by_name[place], subject) == 0;
    return exists ? other->by_name[place] : NULL;
}
