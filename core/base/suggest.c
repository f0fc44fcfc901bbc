#include "base/suggest.h"

#include "base/error.h"

#include <string.h>

enum { LONGEST_COMPARED = 64, SHORTEST_PART = 3 };

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
}

static unsigned compared_length(const char *text) {
    const char *end = memchr(text, '\0', LONGEST_COMPARED);
    return end ? (unsigned)(end - text) : LONGEST_COMPARED;
}

/* Edits from one to the other, ignoring case, with a swap of neighbours counting as one. */
static unsigned edit_distance(const char *a, const char *b) {
    unsigned a_length = compared_length(a);
    unsigned b_length = compared_length(b);
    unsigned rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (unsigned j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (unsigned i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3];
        row[0] = i;
        for (unsigned j = 1; j <= b_length; j++) {
            unsigned replace = above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            row[j] = least(replace, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

/* Whether a name is a good part of another, as "pos" is of "position". */
static bool is_part_of(const char *part, const char *whole) {
    return strlen(part) >= SHORTEST_PART && strstr(whole, part);
}

/* A slip changes at most a third of a name. Anything further off would only mislead. */
static unsigned furthest_slip(const char *wrong, const char *candidate) {
    unsigned a = compared_length(wrong), b = compared_length(candidate);
    unsigned longer = a > b ? a : b;
    return longer == 2 ? 1 : longer / 3;
}

void rtk_suggest(rtk_suggestion *suggestion, const char *candidate) {
    if (!candidate || !*candidate || !suggestion->wrong)
        return;
    unsigned distance = edit_distance(suggestion->wrong, candidate);
    if (is_part_of(suggestion->wrong, candidate))
        distance = least(distance, 2);
    else if (distance > furthest_slip(suggestion->wrong, candidate))
        return;
    if (!suggestion->best || distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

void rtk_suggest_each(rtk_suggestion *suggestion, const char *const *candidates) {
    for (; candidates && *candidates; candidates++)
        rtk_suggest(suggestion, *candidates);
}

void rtk_error_set_unknown(rtk_error *error, const char *what, const rtk_suggestion *suggestion) {
    rtk_error_set(error, RTK_NOT_FOUND, "unknown %s '%.120s'", what,
                  suggestion->wrong ? suggestion->wrong : "");
    if (suggestion->best)
        rtk_error_append(error, " (did you mean '%.120s'?)", suggestion->best);
}

int rtk_index_of(const char *const *names, const char *name) {
    for (int i = 0; names && names[i]; i++) {
        if (*names[i] == *name && strcmp(names[i], name) == 0)
            return i;
    }
    return -1;
}
