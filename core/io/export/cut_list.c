#include "io/export/cut_list.h"

#include "base/key.h"

#include <stdio.h>
#include <string.h>

static rtk_value get(rtk_world *world, rtk_id object, const char *path) {
    rtk_value value;
    return rtk_get(world, object, path, &value) == RTK_OK ? value : rtk_nil_value();
}

/* ---- Names ---- */

const char *rtk_cut_list_name(const rtk_cut_list *list, rtk_id vcam) {
    return rtk_map_get(&list->names_by_object, vcam);
}

/* An editor finds a camera by its name, so namesakes are numbered. NULL when out of memory. */
static const char *unique_name(rtk_cut_list *list, rtk_world *world, rtk_id object,
                               const char *fallback) {
    const char *known = rtk_cut_list_name(list, object);
    if (known)
        return known;
    rtk_value own = get(world, object, "name");
    const char *stem = own.type == RTK_TYPE_TEXT && *own.text ? own.text : fallback;
    size_t size = strlen(stem) + sizeof " 4294967295";
    char *name = rtk_arena_new(&list->arena, char, size);
    if (!name)
        return NULL;
    snprintf(name, size, "%s", stem);
    for (unsigned number = 2; rtk_map_get(&list->taken_names, rtk_name_of(name)); number++)
        snprintf(name, size, "%s %u", stem, number);
    const rtk_allocator *allocator = &list->arena.allocator;
    bool is_kept = rtk_map_put(allocator, &list->taken_names, rtk_name_of(name), name) &&
                   rtk_map_put(allocator, &list->names_by_object, object, name);
    return is_kept ? name : NULL;
}

/* ---- Noting ---- */

/* A manager has no lens of its own to hand on, so the shot is that of its chosen child. */
static rtk_id vcam_shown_by(rtk_world *world, rtk_brain brain, bool *is_blending) {
    rtk_blend_progress blend;
    *is_blending = rtk_brain_blend(world, brain, &blend);
    rtk_value live = get(world, brain.id, "live");
    rtk_vcam vcam = {live.type == RTK_TYPE_OBJECT ? live.object : 0};
    for (int depth = 0; depth < RTK_MAX_CAMERA_DEPTH && rtk_manager_children(world, vcam, NULL, 0);
         depth++) {
        rtk_value child = get(world, vcam.id, "active");
        if (child.type != RTK_TYPE_OBJECT)
            break;
        *is_blending |= rtk_manager_blend(world, vcam, &blend);
        vcam.id = child.object;
    }
    return vcam.id;
}

static rtk_cut *last_cut_of(const rtk_cut_list *list, rtk_id brain) {
    for (size_t i = list->cuts.count; i-- > 0;) {
        if (list->cuts.items[i].brain == brain)
            return &list->cuts.items[i];
    }
    return NULL;
}

bool rtk_cut_list_note(rtk_cut_list *list, rtk_world *world, rtk_brain brain, double time,
                       double dt) {
    bool is_blending;
    rtk_id vcam = vcam_shown_by(world, brain, &is_blending);
    rtk_cut *last = last_cut_of(list, brain.id);
    if (last && !last->has_settled)
        last->blend_in = time - last->time;
    if (last && (!vcam || vcam == last->vcam)) {
        last->blend_out = is_blending && last->has_settled ? last->blend_out + dt : 0;
        last->has_settled |= !is_blending;
        return true;
    }
    if (!vcam)
        return true;
    if (!rtk_cut_list_name(list, vcam) &&
        !rtk_array_push(&list->arena.allocator, &list->vcams, vcam))
        return false;
    rtk_cut cut = {brain.id, vcam, .time = time, .has_settled = !is_blending};
    cut.brain_name = unique_name(list, world, brain.id, "camera");
    cut.vcam_name = unique_name(list, world, vcam, "vcam");
    return cut.brain_name && cut.vcam_name &&
           rtk_array_push(&list->arena.allocator, &list->cuts, cut);
}

void rtk_cut_list_free(rtk_cut_list *list) {
    rtk_array_free(&list->arena.allocator, &list->cuts);
    rtk_array_free(&list->arena.allocator, &list->vcams);
    rtk_map_free(&list->arena.allocator, &list->names_by_object);
    rtk_map_free(&list->arena.allocator, &list->taken_names);
    rtk_arena_free(&list->arena);
}

/* ---- In a glTF file ---- */

void rtk_cut_list_write_extras(const rtk_cut_list *list, rtk_glb *glb) {
    json_t *extras = json_object();
    for (size_t i = 0; i < list->cuts.count; i++) {
        const rtk_cut *cut = &list->cuts.items[i];
        rtk_glb_append(glb, extras, "cuts",
                       json_pack("{sfsososfsf}", "time", cut->time, "camera",
                                 rtk_json_text(&glb->allocator, cut->vcam_name), "brain",
                                 rtk_json_text(&glb->allocator, cut->brain_name), "blend_in",
                                 cut->blend_in, "blend_out", cut->blend_out));
    }
    rtk_glb_set(glb, json_array_get(json_object_get(glb->root, "scenes"), 0), "extras", extras);
}
