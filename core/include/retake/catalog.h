/* The field tables of the library's own objects and structs, by name. An editor builds its forms
 * from these before any object exists; rtk_fields describes an object that does.
 *
 * The tables last for ever, and any thread may ask for them. */
#ifndef RETAKE_CATALOG_H
#define RETAKE_CATALOG_H

#include <retake/base.h>

RTK_BEGIN_DECLS

/* The table of the definition that makes a kind of object, by the name that rtk_kind_name gives:
 * "brain" describes rtk_brain_def, and "body.follow" rtk_follow_def. NULL if there is no such kind,
 * or if it has no definition. */
RTK_API const rtk_struct *rtk_stock_options(const char *kind);
/* Walks the kinds that have a definition, in no fixed order. NULL past the last. */
RTK_API const char *rtk_stock_kind_name(size_t index);

/* The table of a struct that makes no object, by its name in C: "rtk_lens", "rtk_transition_def".
 * NULL if it has none. */
RTK_API const rtk_struct *rtk_stock_struct(const char *name);

RTK_END_DECLS

#endif
