#include "support/recorded_scene.h"

void populate_scene(scene *self, int count) {
    *self = (scene){.world = NULL};
    rtk_world_def def = rtk_world_default();
    def.allocator = test_allocator(&self->memory);
    assert_ok(rtk_world_create(&def, &self->world, NULL));
    rtk_entity_def entity = rtk_entity_default();
    for (int i = 0; i < count; i++)
        assert_ok(rtk_entity_create(self->world, &entity, &self->entities[i]));
}

void close_scene(scene *self) {
    rtk_world_destroy(self->world);
    ck_assert_int_eq(self->memory.live, 0);
}

int64_t recorder_property(const scene *self, const char *name) {
    rtk_value value;
    assert_ok(rtk_get(self->world, self->recorder.id, name, &value));
    return value.integer;
}
