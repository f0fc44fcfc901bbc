/* Finds the valid name nearest to a wrong one, for "did you mean". */
#ifndef RTK_BASE_SUGGEST_H
#define RTK_BASE_SUGGEST_H

#include <retake/base.h>

/* Start with {.wrong = name}, and offer it each valid name. Ties go to the first in the alphabet,
 * so the order of offers does not matter. `best` stays NULL unless a name is close. */
typedef struct rtk_suggestion {
    const char *wrong;
    const char *best;
    unsigned distance;
} rtk_suggestion;

void rtk_suggest(rtk_suggestion *suggestion, const char *candidate);
/* Offers a list that ends in NULL. The list itself may be NULL. */
void rtk_suggest_each(rtk_suggestion *suggestion, const char *const *candidates);
/* Fails with "unknown <what> 'wrong' (did you mean 'best'?)". */
void rtk_error_set_unknown(rtk_error *error, const char *what, const rtk_suggestion *suggestion);
#define rtk_fail_unknown(error, what, suggestion)                                                  \
    (rtk_error_set_unknown((error), (what), (suggestion)), RTK_NOT_FOUND)

/* The name's place in a list that ends in NULL, or -1. */
int rtk_index_of(const char *const *names, const char *name);

#endif
