#include "animation/humanoid/names.h"

#include "base/error.h"
#include "base/suggest.h"

#include <string.h>

enum { LONGEST_NAME = 256 };

/* Not ctype.h, whose answers follow the locale. */
static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static char in_case(char c, bool upper) {
    return (char)(upper && is_lower(c) ? c - 'a' + 'A' : !upper && is_upper(c) ? c - 'A' + 'a' : c);
}

typedef struct word {
    const char *start, *end;
    char text[32]; /* In lower case, and cut short if need be. */
} word;

/* Words are runs of letters, which capitals split too: "LThumb", "lShldr", "upper_arm.L". */
static bool next_word(word *self) {
    const char *c = self->end;
    while (*c && !is_upper(*c) && !is_lower(*c))
        c++;
    self->start = c;
    if (is_upper(*c) && is_lower(c[1]))
        c++;
    while (is_upper(*c) && !is_lower(c[1]) && (c == self->start || is_upper(c[-1])))
        c++;
    if (c == self->start || (c == self->start + 1 && is_lower(*c))) {
        while (is_lower(*c))
            c++;
    }
    self->end = c;
    size_t length = 0;
    for (c = self->start; c < self->end && length + 1 < sizeof self->text; c++)
        self->text[length++] = in_case(*c, false);
    self->text[length] = 0;
    return length > 0;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* `length` is that of the part of the word that tells, as in "Lefthand". */
static rtk_side side_of_word(const char *text, size_t *length) {
    bool letter = !text[1];
    if (letter ? *text == 'l' : starts_with(text, "left")) {
        *length = letter ? 1 : strlen("left");
        return RTK_LEFT;
    }
    if (letter ? *text == 'r' : starts_with(text, "right")) {
        *length = letter ? 1 : strlen("right");
        return RTK_RIGHT;
    }
    *length = 0;
    return RTK_NO_SIDE;
}

#define FINGER(number) (RTK_THUMB + RTK_FINGER_BONES * (number))
#define NONE RTK_NO_BONE

/* The first that is in the name counts. Short ones must be whole words, marked by spaces. */
static const struct {
    const char *text;
    rtk_bone likely, possible;
} terms[] = {
    {"toe", RTK_TOES, NONE},
    {" ball ", RTK_TOES, NONE},
    {"footthumb", RTK_TOES, NONE},
    {"thumb", FINGER(0), NONE},
    {"index", FINGER(1), NONE},
    {" middle ", FINGER(2), NONE},
    {" mid ", FINGER(2), NONE},
    {"pinky", FINGER(4), NONE},
    {" ring ", FINGER(3), NONE},
    {"little", FINGER(4), NONE},
    {"finger", NONE, FINGER(1)},
    {"forearm", RTK_LOWER_ARM, NONE},
    {"lowerarm", RTK_LOWER_ARM, NONE},
    {"armlower", RTK_LOWER_ARM, NONE},
    {"elbow", RTK_LOWER_ARM, NONE},
    {"upperarm", RTK_UPPER_ARM, NONE},
    {"armupper", RTK_UPPER_ARM, NONE},
    {"uparm", RTK_UPPER_ARM, NONE},
    {"shldr", RTK_UPPER_ARM, RTK_SHOULDER},
    {"clavicle", RTK_SHOULDER, NONE},
    {"collar", RTK_SHOULDER, NONE},
    {"shoulder", RTK_SHOULDER, RTK_UPPER_ARM},
    {"hand", RTK_HAND, NONE},
    {"wrist", NONE, RTK_HAND},
    {"thigh", RTK_UPPER_LEG, NONE},
    {"upleg", RTK_UPPER_LEG, NONE},
    {"upperleg", RTK_UPPER_LEG, NONE},
    {"legupper", RTK_UPPER_LEG, NONE},
    {"femur", RTK_UPPER_LEG, NONE},
    {"lowerleg", RTK_LOWER_LEG, NONE},
    {"leglower", RTK_LOWER_LEG, NONE},
    {"shin", RTK_LOWER_LEG, NONE},
    {"calf", RTK_LOWER_LEG, NONE},
    {"knee", RTK_LOWER_LEG, NONE},
    {"tibia", RTK_LOWER_LEG, NONE},
    {"ankle", RTK_FOOT, NONE},
    {"foot", RTK_FOOT, RTK_TOES},
    {" eye ", RTK_EYE, NONE},
    {"eyeball", RTK_EYE, NONE},
    {"faceeye", RTK_EYE, NONE},
    {" jaw ", RTK_JAW, NONE},
    {"head", RTK_HEAD, NONE},
    {"neck", RTK_NECK, RTK_HEAD},
    {" hips ", RTK_HIPS, NONE},
    {" hip ", RTK_HIPS, RTK_UPPER_LEG},
    {"pelvis", NONE, RTK_HIPS},
    {"spine", NONE, RTK_SPINE},
    {"chest", NONE, RTK_SPINE},
    {"abdomen", NONE, RTK_SPINE},
};

static const char *const helper_words[] = {
    "ik",   "twist",  "roll", "pole", "target", "ctrl",   "control",  "mch",    "end",  "nub",
    "site", "socket", "slot", "prop", "weapon", "attach", "handslot", "helper", "heel", NULL};

static void append(char *to, const char *text) {
    size_t used = strlen(to), length = strlen(text);
    if (used + length < LONGEST_NAME)
        memcpy(to + used, text, length + 1);
}

rtk_hint rtk_hint_of(const char *name) {
    rtk_hint hint = RTK_NO_HINT;
    const char *prefix_end = strrchr(name, ':');
    char joined[LONGEST_NAME] = "", spaced[LONGEST_NAME] = " ";
    for (word each = {.end = prefix_end ? prefix_end : name}; next_word(&each);) {
        size_t length;
        rtk_side side = side_of_word(each.text, &length);
        hint.side = side == RTK_NO_SIDE ? hint.side : side;
        hint.helper |= rtk_index_of(helper_words, each.text) >= 0;
        append(joined, each.text + length);
        append(spaced, each.text + length);
        append(spaced, " ");
    }
    for (size_t i = 0; i < RTK_COUNT(terms); i++) {
        if (strstr(*terms[i].text == ' ' ? spaced : joined, terms[i].text)) {
            hint.likely = terms[i].likely;
            hint.possible = terms[i].possible;
            break;
        }
    }
    return hint;
}

bool rtk_names_twist_bone(const char *name) {
    for (word each = {.end = name}; next_word(&each);) {
        if (strstr(each.text, "twist") || strcmp(each.text, "roll") == 0)
            return true;
    }
    return false;
}

bool rtk_opposite_name(const char *name, char *out, size_t size) {
    size_t used = 0;
    const char *copied = name;
    for (word each = {.end = name}; next_word(&each);) {
        size_t length;
        rtk_side side = side_of_word(each.text, &length);
        if (side == RTK_NO_SIDE)
            continue;
        const char *other = side == RTK_LEFT ? "right" : "left";
        size_t before = (size_t)(each.start - copied), letters = length > 1 ? strlen(other) : 1;
        if (used + before + letters >= size)
            return false;
        memcpy(out + used, copied, before);
        used += before;
        for (size_t i = 0; i < letters; i++)
            out[used++] = in_case(other[i], is_upper(each.start[i > 0]));
        copied = each.start + length;
    }
    if (copied == name || used + strlen(copied) >= size)
        return false;
    memcpy(out + used, copied, strlen(copied) + 1);
    return true;
}
