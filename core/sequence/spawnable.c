/* Spawnables: objects that exist exactly within their span, and their links to other targets. */
#include "sequence/spawnable.h"

#include "base/field.h"
#include "camera/vcam.h"
#include "sequence/cast.h"
#include "sequence/compiler.h"
#include "sequence/origin.h"
#include "sequence/values.h"
#include "world/entity.h"
#include "world/shift.h"

rtk_spawnable_def rtk_spawnable_default(void) {
    return (rtk_spawnable_def){.stop = INFINITY};
}

/* ---- Appearing ---- */

static rtk_status create(rtk_world *world, const rtk_spawnable_def *def, rtk_id *out) {
    if (!def->spawn) {
        rtk_entity entity = {0};
        rtk_status status = rtk_entity_create(world, def->entity, &entity);
        *out = entity.id;
        return status;
    }
    world->callback_depth++;
    rtk_status status =
        def->spawn(def->context ? rtk_host_value_context(def->context) : NULL, world, out);
    world->callback_depth--;
    RTK_TRY(status);
    const rtk_object *object = rtk_require(world, *out, NULL);
    if (!object)
        return world->error.status;
    return object->name ? RTK_OK : rtk_set_name(object, def->name);
}

static bool has_link(const rtk_spawnable_def *def, const char *property) {
    for (size_t i = 0; i < def->link_count; i++) {
        if (strcmp(def->links[i].name, property) == 0)
            return true;
    }
    return false;
}

static rtk_status move_to_origin(const rtk_pass *pass, const rtk_object *object) {
    rtk_world *world = pass->world;
    rtk_scene_space origin;
    rtk_outlet position, rotation;
    if (!rtk_origin_for(pass, object, &origin) ||
        rtk_outlet_find(world, object->id, "position", &position) != RTK_OK ||
        rtk_outlet_find(world, object->id, "rotation", &rotation) != RTK_OK)
        return RTK_OK;
    rtk_vec3 place = rtk_origin_point(&origin, rtk_outlet_read(world, &position).vec3);
    rtk_quat turn = rtk_origin_turn(&origin, object, rtk_outlet_read(world, &rotation).quat);
    RTK_TRY(rtk_outlet_write(world, &position, rtk_vec3_value(place)));
    RTK_TRY(rtk_outlet_write(world, &rotation, rtk_quat_value(turn)));
    if (rtk_kind_of(object) != &rtk_entity_kind)
        return RTK_OK;
    const rtk_entity_state *entity = (const rtk_entity_state *)object;
    rtk_outlet scale;
    RTK_TRY(rtk_outlet_find(world, object->id, "scale", &scale));
    RTK_TRY(rtk_outlet_write(world, &scale,
                             rtk_vec3_value(rtk_vec3_mul(origin.place.scale, entity->def.scale))));
    rtk_entity_cut(world, entity, RTK_WHOLE_PLACE);
    return RTK_OK;
}

/* A rail or a confine was written for the origin that the world had when the sequencer was made. */
static void shift_components(const rtk_pass *pass, const rtk_object *object) {
    if (!rtk_is_vcam(object) || rtk_vec3_equal(pass->sequencer->shifted, RTK_ZERO))
        return;
    for (const rtk_object *part = object; (part = rtk_next_descendant(object, part));)
        rtk_shift_object(part, pass->sequencer->shifted);
}

/* One that fails keeps an empty role, so that it is not tried again on every tick. */
static rtk_status appear(const rtk_pass *pass, uint32_t target, size_t place) {
    const rtk_spawnable_def *def = pass->sequence->targets.items[target].spawnable;
    RTK_TRY(rtk_insert_item(pass->sequencer, RTK_SEQUENCER_SPAWNED, place, &(rtk_role){target}));
    rtk_id id = 0;
    RTK_TRY(create(pass->world, def, &id));
    const rtk_object *object = rtk_lookup_any(pass->world, id);
    bool is_wanted = rtk_is_alive(pass->sequencer);
    rtk_status status = is_wanted ? rtk_check_role(pass, (rtk_role){target, false, id}) : RTK_OK;
    if (!is_wanted || status != RTK_OK) {
        rtk_defer(pass->world, status);
        rtk_remove(object);
        return RTK_OK;
    }
    ((rtk_role *)rtk_edit_items(pass->sequencer, RTK_SEQUENCER_SPAWNED))[place].object = id;
    ((rtk_object *)rtk_edit(object))->immune |= pass->sequencer->object.immune;
    if (!rtk_original_claim(pass->world, id, RTK_SPAWNED_PATH, rtk_nil_value(),
                            (rtk_claim){pass->sequencer->object.id, target}))
        return pass->world->error.status;
    shift_components(pass, object);
    return has_link(def, "parent") ? RTK_OK : move_to_origin(pass, object);
}

static void spawn(const rtk_pass *pass, const rtk_track_channel *channel, rtk_placements active) {
    size_t place;
    if (rtk_roles_in(pass->sequencer, RTK_SEQUENCER_SPAWNED, channel->target, &place).count ||
        rtk_is_recast(pass, channel->target))
        return;
    const rtk_track_info *row = pass->sequence->placements.items[active.items[0]].section->track;
    rtk_defer(pass->world, rtk_blame(pass, row, appear(pass, channel->target, place)));
}

/* ---- Vanishing ---- */

static bool is_spawned(const rtk_world *world, rtk_id sequencer, rtk_id id) {
    const rtk_original *mark = rtk_original_of(world, id, rtk_name_of(RTK_SPAWNED_PATH));
    return mark && rtk_claim_at(mark, 0).holder == sequencer;
}

/* An entity somewhere under the spawnable that is not one of its own parts, or NULL. */
static const rtk_entity_state *first_passenger(const rtk_world *world, rtk_id sequencer,
                                               const rtk_object *top) {
    for (const rtk_object *at = top; (at = rtk_next_descendant(top, at));) {
        if (rtk_kind_of(at) == &rtk_entity_kind &&
            (at->id < top->id || rtk_original_of(world, at->id, rtk_name_of("parent")) ||
             is_spawned(world, sequencer, at->id)))
            return (const rtk_entity_state *)at;
    }
    return NULL;
}

/* What the game put on it stays behind where it is. What a track attached keeps its local place, as
 * it would had a seek jumped over that track. */
static rtk_status set_down_passengers(rtk_world *world, rtk_id sequencer,
                                      const rtk_object *object) {
    for (const rtk_entity_state *each; (each = first_passenger(world, sequencer, object));) {
        rtk_transform placed = rtk_entity_placed(world, each);
        RTK_TRY(rtk_entity_reparent(world, each, 0));
        if (!rtk_original_of(world, each->object.id, rtk_name_of("parent")) &&
            !is_spawned(world, sequencer, each->object.id))
            rtk_entity_place(world, each, &placed.position, &placed.rotation);
    }
    return RTK_OK;
}

static void take_away(rtk_world *world, rtk_id sequencer, rtk_id id) {
    const rtk_object *object = rtk_lookup_any(world, id);
    /* A forged save can name what rtk_destroy would refuse. */
    if (object && object != &world->root->object &&
        !(rtk_kind_of(object)->flags & RTK_KIND_INSEPARABLE)) {
        rtk_defer(world, set_down_passengers(world, sequencer, object));
        rtk_remove(object);
    }
}

static void vanish(const rtk_pass *pass, const rtk_track_channel *channel) {
    size_t place;
    rtk_roles own = rtk_roles_in(pass->sequencer, RTK_SEQUENCER_SPAWNED, channel->target, &place);
    if (!own.count)
        return;
    rtk_id id = own.items[0].object;
    rtk_remove_item(pass->sequencer, RTK_SEQUENCER_SPAWNED, place);
    take_away(pass->world, pass->sequencer->object.id, id);
}

static const rtk_player spawn_player = {RTK_PLAY_SPAWNS, .play = spawn, .leave = vanish,
                                        .end = vanish};

/* ---- After a partial rewind ---- */

/* It is NULL if the sequencer does not know of the marked object. */
static const rtk_role *role_of(const void *sequencer, const rtk_original *mark) {
    uint32_t target = (uint32_t)rtk_claim_at(mark, 0).channel;
    rtk_roles own = rtk_roles_in(sequencer, RTK_SEQUENCER_SPAWNED, target, NULL);
    return own.count && own.items[0].object == mark->object.owner ? own.items : NULL;
}

void rtk_note_destroyed_spawnable(const void *sequencer, const rtk_original *original) {
    const rtk_role *role =
        original->path == rtk_name_of(RTK_SPAWNED_PATH) ? role_of(sequencer, original) : NULL;
    if (role) {
        uint32_t lost = role->lost | RTK_LOSS_BY_THE_GAME;
        rtk_write(sequencer, &role->lost, &lost, sizeof lost);
    }
}

void rtk_remove_stranded_spawnable(rtk_world *world, const rtk_original *mark) {
    rtk_id holder = rtk_claim_at(mark, 0).holder;
    const void *sequencer = rtk_lookup(world, holder, &rtk_sequencer_kind);
    if (!sequencer || !role_of(sequencer, mark))
        take_away(world, holder, mark->object.owner);
}

/* The new object has missed what its tracks kept. */
static void appear_again(const rtk_pass *pass, uint32_t target, size_t place) {
    rtk_remove_item(pass->sequencer, RTK_SEQUENCER_SPAWNED, place);
    rtk_defer(pass->world, rtk_blame(pass, NULL, appear(pass, target, place)));
    const rtk_sequence *sequence = pass->sequence;
    for (uint32_t next = sequence->targets.items[target].last_channel; next;
         next = sequence->channels.items[next - 1].former_channel) {
        const rtk_track_channel *channel = &sequence->channels.items[next - 1];
        if (channel->count && rtk_channel_holds(pass, channel) &&
            !rtk_channel_is_active(pass->world, pass->sequencer->object.id, next - 1))
            channel->player->leave(pass, channel);
    }
}

void rtk_replace_spawnables(const rtk_pass *pass) {
    const rtk_sequencer_state *self = pass->sequencer;
    pass->context->is_evaluating = true;
    for (uint32_t i = 0; rtk_is_alive(self) && i < rtk_item_count(self, RTK_SEQUENCER_SPAWNED);
         i++) {
        rtk_role role = ((const rtk_role *)rtk_items(self, RTK_SEQUENCER_SPAWNED))[i];
        if (role.object && !(role.lost & RTK_LOSS_BY_THE_GAME) &&
            !rtk_alive(pass->world, role.object))
            appear_again(pass, role.target, i);
    }
    pass->context->is_evaluating = false;
}

/* ---- Links, which are made as soon as both ends exist ---- */

static rtk_status link_to(rtk_world *world, rtk_id object, const char *path, rtk_id other) {
    rtk_outlet outlet;
    RTK_TRY(rtk_outlet_find(world, object, path, &outlet));
    if (rtk_outlet_read(world, &outlet).type != RTK_TYPE_NIL)
        return RTK_OK;
    return rtk_outlet_write(world, &outlet, rtk_object_value(other));
}

static void make_link(const rtk_pass *pass, const rtk_track_channel *channel,
                      rtk_placements active) {
    const rtk_placement *placement = &pass->sequence->placements.items[active.items[0]];
    rtk_id object = rtk_living_object(pass, channel->target);
    rtk_id other = rtk_needed_object(pass, placement->operand);
    if (object && other && !rtk_is_recast(pass, channel->target))
        rtk_defer(pass->world, rtk_blame(pass, placement->section->track,
                                         link_to(pass->world, object, channel->path, other)));
}

static const rtk_player link_player = {RTK_PLAY_LINKS, .play = make_link};

/* ---- Compiling ---- */

static rtk_status keep_entity(rtk_compiler *compiler, rtk_spawnable_def *self) {
    rtk_entity_def *entity = rtk_arena_new(&compiler->sequence->asset.arena, rtk_entity_def, 1);
    if (!entity)
        return rtk_out_of_memory(compiler->error);
    *entity = self->entity ? *self->entity : rtk_entity_default();
    self->entity = entity;
    if (entity->parent.id)
        return rtk_fail(compiler->error, RTK_INVALID, "parent: give it as a link to a target");
    RTK_TRY(rtk_struct_check(rtk_entity_kind.def, entity, compiler->error));
    if (!entity->name)
        entity->name = self->name;
    for (size_t i = 0; i < rtk_entity_kind.def->field_count; i++) {
        const rtk_field *field = &rtk_entity_kind.def->fields[i];
        rtk_value value = rtk_field_read(field, entity);
        RTK_TRY(rtk_compiler_value(compiler, &value));
        if (value.type == RTK_TYPE_TEXT)
            rtk_field_write(field, entity, value);
    }
    return RTK_OK;
}

static rtk_status keep_links(rtk_compiler *compiler, rtk_spawnable_def *self) {
    if (self->link_count && !self->links)
        return rtk_fail(compiler->error, RTK_INVALID, "links: must be given");
    rtk_alias *links = rtk_arena_copy(&compiler->sequence->asset.arena, self->links,
                                      self->link_count, sizeof *links);
    if (!links)
        return rtk_out_of_memory(compiler->error);
    self->links = links;
    for (size_t i = 0; i < self->link_count; i++) {
        if (!links[i].name || !links[i].target)
            return rtk_fail(compiler->error, RTK_INVALID, "a link needs a property and a target");
        RTK_TRY(rtk_compiler_text(compiler, &links[i].name));
        RTK_TRY(rtk_compiler_text(compiler, &links[i].target));
    }
    return RTK_OK;
}

static rtk_status describe(rtk_compiler *compiler, const rtk_spawnable_def *self,
                           rtk_track_info *info) {
    rtk_section_def span = rtk_section_default();
    span.start = self->start;
    span.stop = self->stop;
    RTK_TRY(rtk_check_section_times(&span, compiler->error));
    RTK_TRY(rtk_compiler_settle(compiler, &span));
    rtk_section_info row = {self->name, span.start, span.stop};
    rtk_error label = {0};
    rtk_error_append(&label, "spawnable '%.100s'", self->name);
    *info =
        (rtk_track_info){"spawnable", .target = self->name, .label = label.message,
                         rtk_arena_copy(&compiler->sequence->asset.arena, &row, 1, sizeof row), 1};
    return info->sections ? rtk_compiler_text(compiler, &info->label)
                          : rtk_out_of_memory(compiler->error);
}

rtk_status rtk_declare_spawnable(rtk_compiler *compiler, const rtk_spawnable_def *def,
                                 rtk_track_info *info) {
    rtk_arena *arena = &compiler->sequence->asset.arena;
    if (!def->name || rtk_map_find(&compiler->spawnables, rtk_name_of(def->name)))
        return rtk_fail(compiler->error, RTK_INVALID, "each spawnable needs a name of its own");
    rtk_spawnable_def *self = rtk_arena_copy(arena, def, 1, sizeof *def);
    rtk_map_entry *entry =
        rtk_map_insert(&arena->allocator, &compiler->spawnables, rtk_name_of(def->name));
    if (!self || !entry)
        return rtk_out_of_memory(compiler->error);
    RTK_TRY(rtk_compiler_text(compiler, &self->name));
    RTK_TRY(self->spawn ? rtk_compiler_use(compiler, self->context) : keep_entity(compiler, self));
    RTK_TRY(keep_links(compiler, self));
    RTK_TRY(describe(compiler, self, info));
    uint32_t target;
    RTK_TRY(rtk_compiler_merge_target(
        compiler, (rtk_sequence_target){self->name, .spawnable = self}, &target));
    entry->number = target + 1;
    return RTK_OK;
}

rtk_status rtk_place_spawnable(rtk_compiler *compiler, const rtk_track_info *info) {
    static const rtk_track_def no_track = {0};
    compiler->track = &no_track;
    compiler->info = info;
    uint32_t target, other;
    RTK_TRY(rtk_compiler_target(compiler, info->target, NULL, &target));
    const rtk_spawnable_def *self = compiler->sequence->targets.items[target].spawnable;
    rtk_section_def span = rtk_section_default();
    span.start = info->sections[0].start;
    span.stop = info->sections[0].stop;
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(compiler, &span, NULL, &section));
    RTK_TRY(rtk_compiler_place(compiler, section, (rtk_track_channel){&spawn_player, target},
                               RTK_NO_TARGET));
    for (size_t i = 0; i < self->link_count; i++) {
        rtk_track_channel channel = {&link_player, target, self->links[i].name};
        RTK_TRY(rtk_compiler_target(compiler, self->links[i].target, NULL, &other));
        RTK_TRY(rtk_compiler_place(compiler, section, channel, other));
    }
    return RTK_OK;
}
