/* Attach track: gives an entity another parent, and perhaps a place on it. */
#include "sequence/cast.h"
#include "sequence/compiler.h"
#include "sequence/values.h"
#include "world/entity.h"

#include <retake/nodes.h>

/* ---- A node as the parent. Its socket is made before any value is sampled. ---- */

static rtk_status find_node(rtk_world *world, const void *object, const char *name, int32_t *out) {
    const rtk_entity_state *entity = object;
    const rtk_model *model =
        rtk_kind_of(object) == &rtk_entity_kind ? rtk_held(world, entity->def.model_key) : NULL;
    if (!model)
        rtk_error_set_unknown(&world->error, "node", &(rtk_suggestion){.wrong = name});
    else if (rtk_model_resolve_node(model, name, out, &world->error) == RTK_OK)
        return RTK_OK;
    rtk_error_prepend(&world->error, "%s: ", rtk_label_of(object).text);
    return RTK_NOT_FOUND;
}

static rtk_status socket_on(rtk_world *world, rtk_id holder, const char *name, rtk_entity *out) {
    int32_t node;
    RTK_TRY(find_node(world, rtk_lookup_any(world, holder), name, &node));
    return rtk_entity_socket(world, (rtk_entity){holder}, node, out);
}

static rtk_status check_node(const rtk_pass *pass, const rtk_track_channel *channel,
                             const void *object) {
    int32_t node;
    return rtk_blame(pass, pass->sequence->placements.items[channel->first].section->track,
                     find_node(pass->world, object, channel->path, &node));
}

static void make_socket(const rtk_pass *pass, const rtk_track_channel *channel,
                        rtk_placements active) {
    rtk_id holder = rtk_living_object(pass, channel->target);
    rtk_entity socket;
    if (holder)
        rtk_defer(pass->world,
                  rtk_blame(pass, pass->sequence->placements.items[active.items[0]].section->track,
                            socket_on(pass->world, holder, channel->path, &socket)));
}

static const rtk_player socket_player = {RTK_PLAY_LINKS, .check = check_node, .play = make_socket};

/* ---- Values ---- */

static rtk_value sample_parent(const rtk_sampling *sampling) {
    const char *node = sampling->section->detail;
    rtk_entity parent = {rtk_living_object(sampling->pass, sampling->placement->operand)};
    if (node && parent.id && socket_on(sampling->pass->world, parent.id, node, &parent) != RTK_OK)
        return rtk_nil_value();
    return rtk_object_value(parent.id);
}

/* A place on a parent that is not there means nothing. */
static rtk_value sample_place(const rtk_sampling *sampling) {
    if (sample_parent(sampling).type == RTK_TYPE_NIL)
        return rtk_nil_value();
    return rtk_keyed_at(&sampling->section->keyed, sampling->time);
}

static rtk_status add_section(rtk_compiler *compiler, const rtk_section_def *def) {
    uint32_t target, parent;
    RTK_TRY(rtk_compiler_target(compiler, compiler->track->target, "entity", &target));
    RTK_TRY(rtk_compiler_target(compiler, def->parent, "entity", &parent));
    rtk_section *section;
    RTK_TRY(rtk_compiler_section(compiler, def, NULL, &section));
    const char *node = def->node;
    RTK_TRY(rtk_compiler_text(compiler, &node));
    section->sample = sample_parent;
    section->detail = node;
    if (node)
        RTK_TRY(rtk_compiler_place(
            compiler, section, (rtk_track_channel){&socket_player, parent, node}, RTK_NO_TARGET));
    RTK_TRY(rtk_compiler_place(compiler, section, rtk_value_channel(target, "parent"), parent));

    const rtk_keyed *keyed[] = {&def->position, &def->rotation};
    const char *const properties[] = {"position", "rotation"};
    for (size_t i = 0; i < RTK_COUNT(keyed); i++) {
        if (rtk_keyed_is_empty(keyed[i]))
            continue;
        RTK_TRY_AT(rtk_compiler_section(compiler, def, keyed[i], &section), compiler->error,
                   "%s: ", properties[i]);
        section->sample = sample_place;
        RTK_TRY(rtk_compiler_place(compiler, section, rtk_value_channel(target, properties[i]),
                                   parent));
    }
    return RTK_OK;
}

static const rtk_track_option track_options[] = {
    RTK_TRACK_BASICS,
    RTK_TRACK_TARGET,
    RTK_TRACK_OPTIONAL,
    RTK_TRACK_FINISH,
};

static const rtk_track_option section_options[] = {
    RTK_SECTION_TIMES,
    {RTK_OPTION_TARGET,
     RTK_TEXT(rtk_section_def, parent, "The target to attach to.", .flags = RTK_REQUIRED)},
    {RTK_OPTION_PLAIN,
     RTK_TEXT(rtk_section_def, node, "The node of the parent's model to attach to.")},
    {RTK_OPTION_KEYED, RTK_VEC3(rtk_section_def, position, "Its place on the parent.")},
    {RTK_OPTION_KEYED, RTK_QUAT(rtk_section_def, rotation, "Its rotation on the parent.")},
    RTK_SECTION_INTERPOLATION,
};

const rtk_track_kind rtk_attach_track = {
    {"attach", "Gives an entity another parent.", RTK_OPTIONS(track_options),
     RTK_OPTIONS(section_options)},
    .add_section = add_section,
};
