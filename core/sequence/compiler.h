/* What each kind of track uses to compile its sections into a sequence. */
#ifndef RTK_SEQUENCE_COMPILER_H
#define RTK_SEQUENCE_COMPILER_H

#include "base/error.h"
#include "base/map.h"
#include "sequence/sequence.h"
#include "sequence/track_options.h"

typedef struct rtk_compiler {
    rtk_sequence *sequence;
    rtk_error *error;
    rtk_map spawnables, targets, channels; /* To their indices, plus one. */
    const rtk_track_def *track;            /* The one being compiled. */
    const rtk_track_info *info;
    rtk_section_def defaults;
} rtk_compiler;

/* What becomes of a section that the next one of its track overlaps. */
typedef enum rtk_overlap {
    RTK_OVERLAP_MIXES,
    RTK_OVERLAP_CROSSFADES, /* It eases out as the next eases in. */
    RTK_OVERLAP_IS_COVERED, /* The next eases in on top of it. */
} rtk_overlap;

typedef struct rtk_track_kind {
    rtk_track_type_info info;
    rtk_overlap overlap;
    /* The section's options are checked, and its times are finite and on whole flicks. */
    rtk_status (*add_section)(rtk_compiler *compiler, const rtk_section_def *def);
    /* This is optional, and holds rules that span several of the track's options. */
    rtk_status (*check)(const rtk_track_def *def, rtk_error *error);
    /* Both optional. How long a section with no `stop` needs; what needs the whole track. */
    double (*natural_length)(const rtk_section_def *def);
    rtk_status (*add_track)(rtk_compiler *compiler, const rtk_section_def *sections);
} rtk_track_kind;

/* NULL for a number that is no type. */
const rtk_track_kind *rtk_track_kind_of(rtk_track_type type);

/* Each checks a definition against the present track's table, and warns of what that lacks. */
rtk_status rtk_check_track_options(rtk_compiler *compiler);
rtk_status rtk_check_section_options(rtk_compiler *compiler, const rtk_section_def *def);
/* This is for a section that has no track, such as the life of a spawnable. */
rtk_status rtk_check_section_times(const rtk_section_def *def, rtk_error *error);

rtk_status rtk_compile_track(rtk_compiler *compiler, const rtk_track_def *def, size_t number,
                             rtk_track_info *info);
rtk_status rtk_declare_spawnable(rtk_compiler *compiler, const rtk_spawnable_def *def,
                                 rtk_track_info *info);
rtk_status rtk_place_spawnable(rtk_compiler *compiler, const rtk_track_info *info);

/* ---- Pieces ---- */

static inline rtk_flicks rtk_compiler_flicks(const rtk_compiler *compiler, double seconds) {
    return rtk_flicks_of(seconds, compiler->sequence->info.rate);
}

/* A copy in the sequence, which joins its digest. NULL stays NULL. */
rtk_status rtk_compiler_text(rtk_compiler *compiler, const char **text);
/* Turns the name of an animator's parameter into its path from the entity. */
rtk_status rtk_compiler_parameter_path(rtk_compiler *compiler, const char **name);
rtk_status rtk_compiler_value(rtk_compiler *compiler, rtk_value *value);
rtk_status rtk_compiler_keyed(rtk_compiler *compiler, rtk_keyed *keyed);
rtk_status rtk_compiler_use(rtk_compiler *compiler, const void *asset);
void rtk_compiler_digest(rtk_compiler *compiler, double number);
/* Keeps a copy for sequencers to report, unless it has that one or too many already. */
rtk_status rtk_compiler_warn(rtk_compiler *compiler, const char *warning);
/* Counts nodes that are about to be added against the limit. */
rtk_status rtk_compiler_count(rtk_compiler *compiler, size_t nodes);

/* Finds or adds a target, whose text must last as long as the sequence. */
rtk_status rtk_compiler_merge_target(rtk_compiler *compiler, rtk_sequence_target target,
                                     uint32_t *out);
/* The same for one that the present track names. */
rtk_status rtk_compiler_target(rtk_compiler *compiler, const char *name, const char *kind,
                               uint32_t *out);
rtk_status rtk_compiler_channel(rtk_compiler *compiler, rtk_track_channel channel, uint32_t *out);

/* Settles the times of a section whose options have been checked. */
rtk_status rtk_compiler_settle(rtk_compiler *compiler, rtk_section_def *def);
/* A section with the definition's times and weight, which samples `keyed` if that is not NULL. */
rtk_status rtk_compiler_section(rtk_compiler *compiler, const rtk_section_def *def,
                                const rtk_keyed *keyed, rtk_section **out);
/* Puts a section on a channel, given by its player, target and path. */
rtk_status rtk_compiler_place(rtk_compiler *compiler, const rtk_section *section,
                              rtk_track_channel channel, uint32_t operand);
/* Adds a placement, less what lies outside the sequence. */
rtk_status rtk_compiler_push(rtk_compiler *compiler, rtk_placement placement);

/* Both steps for the usual case: `keyed` drives a property. An empty one adds nothing. */
rtk_status rtk_compiler_drive(rtk_compiler *compiler, const rtk_section_def *def,
                              const rtk_keyed *keyed, uint32_t target, const char *path);

#endif
