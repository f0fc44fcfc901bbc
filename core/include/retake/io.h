/* Models from files. This part is a library of its own, retake::io.
 *
 * It reads glTF 2.0, FBX, BVH and COLLADA, telling them apart by content. COLLADA is read by
 * Assimp, in a child process.
 * Models come out in our axes and, where the file names a unit, in metres. A bad file
 * gives an error that starts with the file and the place, as in
 * "fox.glb: accessors[3].count: ...". Places in JSON count from 0, as the file does. What a model
 * can do without, such as a missing texture, is left out and noted in the model's warnings.
 *
 * A file may take 2 GiB, and 4 GiB once decoded. While it is read, the parsed form of glTF and
 * COLLADA is not held by the given allocator. */
#ifndef RETAKE_IO_H
#define RETAKE_IO_H

#include <retake/animation.h>
#include <retake/world.h>

RTK_BEGIN_DECLS

/* Points `out` at a file that a model names, by its path relative to the model, with escapes undone
 * and forward slashes. The path may hold "..". The bytes are copied at once. On failure it may
 * leave the cause in `error`. */
typedef rtk_status rtk_file_supplier(void *context, const char *path, rtk_bytes *out,
                                     rtk_error *error);

typedef struct rtk_import_def {
    /* The file to read or, with `bytes`, only what to call it. The model is named after it. */
    const char *path;
    const void *bytes; /* Optional: the file's contents. */
    size_t size;
    /* Where the files that it names are. By default that is beside the file; a model given as
     * `bytes` opens no file unless this is set. */
    const char *folder;
    double scale;  /* Multiplies every length, after the file's own unit; 1 by default. */
    double reduce; /* If above 0, every clip is reduced to this bound: see rtk_clip_reduce. */
    /* Optional: it gives the buffers and images of a glTF or an FBX, in place of the folder. */
    rtk_file_supplier *read_file;
    void *read_context; /* It is passed to `read_file`. */
} rtk_import_def;

RTK_API rtk_import_def rtk_import_default(void);
RTK_API rtk_status rtk_model_import(const rtk_allocator *allocator, const rtk_import_def *def,
                                    rtk_model **out, rtk_error *error);
/* Imports a file with the defaults. */
RTK_API rtk_status rtk_model_load(const rtk_allocator *allocator, const char *path, rtk_model **out,
                                  rtk_error *error);

/* ---- Export ----
 *
 * Bakes a world into a .glb: each brain as a camera, each entity with its model or shape, and all
 * their motion as one animation. An exporter only reads its world, which must outlast its use. */

typedef struct rtk_exporter rtk_exporter;

typedef enum rtk_export_format {
    RTK_EXPORT_GLB,  /* The file holds the scene, as binary glTF. */
    RTK_EXPORT_SRT,  /* The file holds the subtitles that were shown, as SubRip. */
    RTK_EXPORT_OTIO, /* The file holds the cut list, as OpenTimelineIO. */
} rtk_export_format;

typedef struct rtk_exporter_def {
    rtk_export_format format; /* This says what kind of file is saved. */
    /* A .glb also gets a camera for each vcam that goes live, and the cuts in its scene's
     * extras. */
    bool shots;
    rtk_frame_rate rate; /* A cut list counts this many frames a second; 30 by default. */
} rtk_exporter_def;

RTK_API rtk_exporter_def rtk_exporter_default(void);
RTK_API rtk_status rtk_exporter_create_with(const rtk_allocator *allocator, rtk_world *world,
                                            const rtk_exporter_def *def, rtk_exporter **out,
                                            rtk_error *error);
/* Does the same with the defaults. */
RTK_API rtk_status rtk_exporter_create(const rtk_allocator *allocator, rtk_world *world,
                                       rtk_exporter **out, rtk_error *error);
RTK_API void rtk_exporter_destroy(rtk_exporter *exporter);
/* Takes the world as it is now for that second of the animation. Call it between frames; a time
 * that it already has is ignored, and an earlier one refused. */
RTK_API rtk_status rtk_exporter_capture(rtk_exporter *exporter, double time, rtk_error *error);
/* Ends the capturing. On failure the old file stays whole, and it may be called again. */
RTK_API rtk_status rtk_exporter_save(rtk_exporter *exporter, const char *path, rtk_error *error);
/* After saving, this gives what the file's reader may get wrong or miss, or NULL past the last. The
 * text lasts as long as the exporter. */
RTK_API const char *rtk_exporter_warning(const rtk_exporter *exporter, size_t index);
/* All of that: steps the world for the unscaled seconds, capturing every tick. */
RTK_API rtk_status rtk_world_export(const rtk_allocator *allocator, rtk_world *world,
                                    const char *path, double seconds, rtk_error *error);

/* ---- Other files ---- */

/* Saves the parts, one after another, as takes and exports are saved: it writes a temporary file
 * beside `path` and renames it, so a failure leaves any old file whole. An error starts with the
 * path. */
RTK_API rtk_status rtk_file_write(const char *path, const rtk_bytes *parts, size_t part_count,
                                  rtk_error *error);

/* ---- Saved worlds; see save.h ---- */

/* An error starts with the path. A failed save leaves
 * any old file whole. The allocator, which may be NULL, holds the file while it is read. */
RTK_API rtk_status rtk_world_save(rtk_world *world, const char *path, rtk_error *error);
RTK_API rtk_status rtk_world_load(const rtk_allocator *allocator, rtk_world *world,
                                  const char *path, rtk_error *error);

RTK_END_DECLS

#endif
