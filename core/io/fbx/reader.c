#include "io/fbx/reader.h"

#include "io/text.h"

/* A file's clock has the usual rate unless a new enough header says that it has the other. */
static double ticks_per_second(const rtk_fbx_record *header) {
    enum { FIRST_HEADER_WITH_CHOICE = 1004, USUAL_CLOCK = 127 };
    const rtk_fbx_record *clock =
        rtk_fbx_child(rtk_fbx_child(header, "OtherFlags"), "TCDefinition");
    double version = rtk_fbx_number(rtk_fbx_child(header, "FBXHeaderVersion"), 0, 0);
    bool usual =
        version < FIRST_HEADER_WITH_CHOICE || rtk_fbx_number(clock, 0, USUAL_CLOCK) == USUAL_CLOCK;
    return usual ? 46186158000.0 : 141120000.0;
}

/* The file says which of its axes are our x, y and z. */
static rtk_transform frame_of(const rtk_fbx_objects *objects) {
    static const char *const axes[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    static const char *const signs[] = {"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
    rtk_mat4 frame = {{[15] = 1}};
    unsigned used = 0;
    for (int ours = 0; ours < 3; ours++) {
        int theirs = rtk_fbx_choice(objects, &objects->settings, axes[ours], 3, ours);
        bool negative = rtk_fbx_real(objects, &objects->settings, signs[ours], 1) < 0;
        frame.m[4 * theirs + ours] = negative ? -1 : 1;
        used |= 1U << theirs;
    }
    return used == 7 ? rtk_mat4_to_transform(&frame) : RTK_NO_TRANSFORM;
}

static bool read_settings(rtk_fbx *fbx) {
    const rtk_fbx_record *header = rtk_fbx_child(&fbx->document.root, "FBXHeaderExtension");
    fbx->ticks_per_second = ticks_per_second(header);
    fbx->from_blender =
        rtk_text_starts(rtk_fbx_text(rtk_fbx_child(header, "Creator"), 0), "Blender");
    rtk_transform frame = frame_of(&fbx->objects);
    fbx->turn = frame.rotation;
    fbx->mirrored = frame.scale.x < 0;
    double centimetres = rtk_fbx_real(&fbx->objects, &fbx->objects.settings, "UnitScaleFactor", 1);
    fbx->document.draft->unit = centimetres > 0 && isfinite(centimetres) ? centimetres / 100 : 1;
    return true;
}

/* Moves a growing array into the draft. */
#define KEEP(fbx, list, counter)                                                                   \
    do {                                                                                           \
        rtk_draft *draft = (fbx)->document.draft;                                                  \
        draft->model.counter = (uint32_t)(fbx)->list.count;                                        \
        draft->model.list = rtk_arena_copy(&draft->arena, (fbx)->list.items, (fbx)->list.count,    \
                                           sizeof *(fbx)->list.items);                             \
        if (!draft->model.list)                                                                    \
            return rtk_fbx_out_of_memory(&(fbx)->document);                                        \
    } while (0)

static bool keep_lists(rtk_fbx *fbx) {
    KEEP(fbx, nodes, node_count);
    KEEP(fbx, meshes, mesh_count);
    KEEP(fbx, skins, skin_count);
    KEEP(fbx, images, image_count);
    KEEP(fbx, cameras, camera_count);
    return true;
}

static void close_reader(rtk_fbx *fbx) {
    const rtk_allocator *allocator = &fbx->document.draft->arena.allocator;
    rtk_arena_free(&fbx->document.scratch);
    rtk_array_free(allocator, &fbx->placed);
    rtk_array_free(allocator, &fbx->nodes);
    rtk_array_free(allocator, &fbx->occurrences);
    rtk_array_free(allocator, &fbx->meshes);
    rtk_array_free(allocator, &fbx->skins);
    rtk_array_free(allocator, &fbx->images);
    rtk_array_free(allocator, &fbx->cameras);
    rtk_map *maps[] = {&fbx->objects.by_id, &fbx->objects.properties, &fbx->name_counts,
                       &fbx->images_by_path, &fbx->videos_by_file_name};
    for (size_t i = 0; i < RTK_COUNT(maps); i++)
        rtk_map_free(allocator, maps[i]);
}

rtk_status rtk_read_fbx(rtk_draft *draft, rtk_bytes file, rtk_error *error) {
    rtk_fbx fbx = {.document = {.draft = draft, .file = file}};
    bool ok = rtk_fbx_parse(&fbx.document) && rtk_fbx_read_objects(&fbx.document, &fbx.objects) &&
              read_settings(&fbx) && rtk_fbx_read_curves(&fbx) && rtk_fbx_read_nodes(&fbx) &&
              rtk_fbx_read_cameras(&fbx) && rtk_fbx_read_materials(&fbx) &&
              rtk_fbx_read_meshes(&fbx) && rtk_fbx_read_clips(&fbx) && keep_lists(&fbx);
    close_reader(&fbx);
    if (!ok && error)
        *error = fbx.document.error;
    return fbx.document.error.status;
}
