/* The arithmetic by which several sections make one value. It knows nothing of a world. */
#ifndef RTK_SEQUENCE_SHARES_H
#define RTK_SEQUENCE_SHARES_H

#include <retake/sequence.h>

enum { RTK_DEEPEST_SHARE = 63 }; /* Mixing keeps a bit for each depth. */

/* One section's part, of the same type as the original. */
typedef struct rtk_share {
    rtk_value value;
    float weight;
    rtk_section_mode mode;
    uint32_t depth; /* Of its sub-sequence. A shallower mix is laid over a deeper one. */
    bool follows_origin;
} rtk_share;

/* Of values that cannot be mixed, such as text, the heaviest wins, and the later of equals. */
rtk_value rtk_mix_shares(rtk_value original, const rtk_share *shares, size_t count);

#endif
