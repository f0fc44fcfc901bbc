/* Finds the chains under a hand, and tells which finger each is. */
#include "animation/humanoid/survey.h"

#include "base/error.h"

enum { MOST_CHAINS = 12, LONGEST_CHAIN = 6, UNKNOWN = -1 };

typedef struct chain {
    int32_t joints[LONGEST_CHAIN];
    int count, finger;
    int first; /* 1 if it starts with a metacarpal, which only a thumb counts as its own. */
    bool named;
} chain;

typedef struct hand {
    const rtk_survey *survey;
    int32_t joint;
    chain chains[MOST_CHAINS];
    int count;
} hand;

static void add_chain(hand *self, int32_t first) {
    const rtk_site *sites = self->survey->sites;
    chain found = {.finger = UNKNOWN};

    for (int32_t at = first; at != RTK_NO_INDEX && found.count < LONGEST_CHAIN;
         at = rtk_survey_heir(self->survey, at)) {
        found.joints[found.count++] = at;
        found.named |= sites[at].hint.likely >= RTK_THUMB || sites[at].hint.possible >= RTK_THUMB;
        if (sites[at].hint.likely >= RTK_THUMB)
            found.finger = (sites[at].hint.likely - RTK_THUMB) / RTK_FINGER_BONES;
    }
    if ((found.named || found.count > 1) && self->count < MOST_CHAINS)
        self->chains[self->count++] = found;
}

/* Fingers may hang in groups from bones of the palm. */
static void list_chains(hand *self) {
    const rtk_survey *survey = self->survey;
    int32_t palms[MOST_CHAINS] = {self->joint};
    for (int done = 0, count = 1; done < count; done++) {
        RTK_EACH_CHILD(survey, child, palms[done]) {
            const rtk_site *site = &survey->sites[child];
            int branches = 0;
            RTK_EACH_CHILD(survey, next, child) {
                branches += survey->sites[next].height > 0;
            }
            if (branches > 1 && count < MOST_CHAINS)
                palms[count++] = child;
            else if (!site->hint.helper)
                add_chain(self, child);
        }
    }
}

static float segment(const hand *self, const chain *finger, int place) {
    return rtk_survey_distance(self->survey, finger->joints[place], finger->joints[place + 1]);
}

/* A metacarpal starts nearer the wrist than it is long. */
static bool has_metacarpal(const hand *self, const chain *finger) {
    return finger->count > RTK_FINGER_BONES &&
           segment(self, finger, 0) > 1.25F * segment(self, finger, 1) &&
           segment(self, finger, 0) >
               rtk_survey_distance(self->survey, self->joint, finger->joints[0]);
}

static bool is_taken(const hand *self, int finger) {
    for (int i = 0; i < self->count; i++) {
        if (self->chains[i].finger == finger)
            return true;
    }
    return false;
}

/* The tip settles a tie. */
static float distance_to(const hand *self, int32_t joint, const chain *finger) {
    return rtk_survey_distance(self->survey, joint, finger->joints[finger->first]) +
           rtk_survey_distance(self->survey, joint, finger->joints[finger->count - 1]) / 100;
}

static chain *nearest_unknown(hand *self, int32_t joint) {
    chain *best = NULL;
    for (chain *each = self->chains; each < self->chains + self->count; each++) {
        if (each->finger == UNKNOWN &&
            (!best || distance_to(self, joint, each) < distance_to(self, joint, best)))
            best = each;
    }
    return best;
}

/* The thumb starts nearest the wrist, and each finger nearest the one before. */
static void number_chains(hand *self) {
    int32_t before = self->joint;
    for (int finger = self->count > 1 ? 0 : 1; finger < RTK_FINGERS; finger++) {
        chain *next = is_taken(self, finger) ? NULL : nearest_unknown(self, before);
        if (next)
            next->finger = finger;
        for (const chain *each = self->chains; each < self->chains + self->count; each++) {
            if (each->finger == finger)
                before = each->joints[finger ? each->first : each->count > 1];
        }
    }
}

void rtk_find_fingers(rtk_survey *self, rtk_side side) {
    hand found = {.survey = self, .joint = self->joints[rtk_sided(RTK_HAND, side)]};
    list_chains(&found);
    for (chain *each = found.chains; each < found.chains + found.count; each++)
        each->first = has_metacarpal(&found, each);
    /* One nameless chain is as likely a prop. */
    if (found.count == 1 && !found.chains[0].named)
        return;
    number_chains(&found);
    for (const chain *each = found.chains; each < found.chains + found.count; each++) {
        if (each->finger == UNKNOWN ||
            self->joints[rtk_finger_bone(side, each->finger, 0)] != RTK_NO_INDEX)
            continue;
        int first = each->finger ? each->first : 0;
        for (int i = 0; first + i < each->count && i < RTK_FINGER_BONES; i++)
            self->joints[rtk_finger_bone(side, each->finger, i)] = each->joints[first + i];
    }
}
