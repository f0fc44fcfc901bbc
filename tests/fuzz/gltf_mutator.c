/* Most changes to the bytes of JSON only break its syntax. So half of libFuzzer's mutations of a
 * .gltf change one value instead, and get as far as the reader. */
#include "fuzz/fuzz.h"
#include "support/test.h"

#include <jansson.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

typedef struct place {
    json_t *container, *value;
    const char *key; /* NULL in an array. */
    size_t index;
} place;

typedef struct draw {
    uint64_t *seed;
    size_t seen;
    place chosen;
} draw;

static size_t below(uint64_t *seed, size_t count) {
    return (size_t)(test_random(seed) * (double)count);
}

/* Reservoir sampling: every place at or under this one is equally likely. */
static void draw_from(draw *self, place here) {
    if (here.container && below(self->seed, ++self->seen) == 0)
        self->chosen = here;
    const char *key;
    size_t index;
    json_t *value;
    json_object_foreach(here.value, key, value) draw_from(self, (place){here.value, value, key});
    json_array_foreach(here.value, index, value)
        draw_from(self, (place){here.value, value, NULL, index});
}

static place any_place(json_t *root, uint64_t *seed) {
    draw self = {seed};
    draw_from(&self, (place){.value = root});
    return self.chosen;
}

static json_t *any_number(uint64_t *seed) {
    static const double edges[] = {
        -1,    0.5,   255,    256,    5120,   5121,   5122, 5123,  5125,  5126,  1e-9,
        65535, 65536, 0x1p31, 0x1p32, 0x1p53, 0x1p64, 3e38, -3e38, 1e-45, 1e308,
    };
    return json_real(below(seed, 2) ? (double)below(seed, 16)
                                    : edges[below(seed, RTK_COUNT(edges))]);
}

static void replace(place at, json_t *value) {
    if (at.key)
        json_object_set_new(at.container, at.key, value);
    else
        json_array_set_new(at.container, at.index, value);
}

static void change_one_value(json_t *root, uint64_t *seed) {
    place at = any_place(root, seed), other = any_place(root, seed);
    if (!at.value)
        return;
    enum { REMOVE, REPEAT, BORROW, CHANGES = 6 };
    size_t change = below(seed, CHANGES);
    if (change == REMOVE && at.key)
        json_object_del(at.container, at.key);
    else if (change == REMOVE)
        json_array_remove(at.container, at.index);
    else if (change == REPEAT && !at.key)
        json_array_append_new(at.container, json_deep_copy(at.value));
    else if (change == REPEAT && other.key)
        json_object_set_new(at.container, other.key, json_deep_copy(other.value));
    else
        replace(at, change == BORROW ? json_deep_copy(other.value) : any_number(seed));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    json_t *root = seed % 2 ? json_loadb((const char *)data, size, 0, NULL) : NULL;
    size_t length = 0;
    if (root) {
        change_one_value(root, &(uint64_t){(uint64_t)seed << 32});
        if (json_dumpb(root, NULL, 0, JSON_COMPACT) <= capacity)
            length = json_dumpb(root, (char *)data, capacity, JSON_COMPACT);
        json_decref(root);
    }
    return length ? length : LLVMFuzzerMutate(data, size, capacity);
}
