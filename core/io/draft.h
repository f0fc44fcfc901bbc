/* What a reader of any format makes: the definitions of a model and its clips, not yet built. */
#ifndef RTK_IO_DRAFT_H
#define RTK_IO_DRAFT_H

#include "base/error.h"
#include "io/format.h"

#include <retake/animation.h>

#define RTK_MAX_WARNINGS 32
#define RTK_DEEPEST_FILE_NESTING 512

typedef struct rtk_draft {
    rtk_arena arena; /* Holds all that the definitions point to. */
    /* Other files come from the host's function if there is one, or else from this folder. It is
     * empty or ends with a slash. With neither, no file is opened. */
    rtk_file_supplier *read_file;
    void *read_context;
    const char *folder;
    rtk_model_def model; /* Without its name, clips and warnings. */
    double unit;         /* The metres in one of the file's lengths; 1 where it names none. */
    const rtk_clip_def *clips;
    uint32_t clip_count;
    const struct rtk_avatar_bone *bones; /* They are the file's own map of a humanoid. */
    uint32_t bone_count;
    const char *warnings[RTK_MAX_WARNINGS];
    uint32_t warning_count;
    /* The definitions may also point into this, which is given back once the model is built. */
    void *borrowed;
    void (*return_borrowed)(void *borrowed);
} rtk_draft;

/* Notes what a reader left out. False when out of memory. */
bool rtk_draft_warn(rtk_draft *draft, const char *warning);
/* Whether a model can keep the lens. */
bool rtk_camera_sees(const rtk_model_camera *camera);
/* Multiplies every length. */
rtk_status rtk_draft_rescale(rtk_draft *draft, double factor, rtk_error *error);
/* With a tolerance above 0, its clips are reduced. */
rtk_status rtk_draft_build(rtk_draft *draft, const char *name, double tolerance, rtk_model **out,
                           rtk_error *error);

/* The readers. */
rtk_status rtk_read_gltf(rtk_draft *draft, rtk_bytes file, rtk_error *error);
rtk_status rtk_read_fbx(rtk_draft *draft, rtk_bytes file, rtk_error *error);
rtk_status rtk_read_bvh(rtk_draft *draft, rtk_bytes file, rtk_error *error);
rtk_status rtk_read_with_assimp(rtk_draft *draft, rtk_format format, rtk_bytes file,
                                rtk_error *error);

#endif
