/* Which objects a sequencer's targets stand for. The cast is an object of its own, so that a
 * playing sequencer's history does not look through it on every tick. */
#ifndef RTK_SEQUENCE_CAST_H
#define RTK_SEQUENCE_CAST_H

#include "sequence/sequencer.h"

RTK_STATE_BEGIN
/* What a host bound, sorted by target: an object, a path, or neither. */
typedef struct rtk_cast_choice {
    rtk_name target, path;
    rtk_id object;
    uint32_t optional, order;
} rtk_cast_choice;
RTK_STATE_END

enum { RTK_CAST_ROLES, RTK_CAST_CHOICES };

extern const rtk_kind rtk_cast_kind;
extern const rtk_struct rtk_role_table;

/* Refuses loaded roles whose targets the sequencer's sequence lacks. */
rtk_status rtk_check_saved_roles(rtk_world *world, const void *sequencer, rtk_part roles);

/* Finds every target and checks it against its tracks. A refusal changes nothing, and
 * success reports the sequence's warnings. */
rtk_status rtk_cast_bind(const rtk_pass *pass);
void rtk_cast_clear(const rtk_pass *pass);
/* Whether a living object can take all that its target's tracks do. */
rtk_status rtk_check_role(const rtk_pass *pass, rtk_role role);

typedef struct rtk_roles {
    const rtk_role *items;
    size_t count;
} rtk_roles;

/* The target's place in one of an object's lists of roles, and what is there. */
rtk_roles rtk_roles_in(const void *object, unsigned list, uint32_t target, size_t *place);
/* What it is bound to, or else what was spawned for it. Some may be gone. */
rtk_roles rtk_roles_of(const rtk_pass *pass, uint32_t target);
/* Whether a binding stands in for the spawnable. */
bool rtk_is_recast(const rtk_pass *pass, uint32_t target);

/* NULL if it is gone, which is reported the first time. */
const rtk_object *rtk_role_object(const rtk_pass *pass, const rtk_role *role);
/* The first that is alive, or 0. It reports nothing. */
rtk_id rtk_living_object(const rtk_pass *pass, uint32_t target);
/* The same, for a track that is about to use it. */
rtk_id rtk_needed_object(const rtk_pass *pass, uint32_t target);

#endif
