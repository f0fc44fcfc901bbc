/* The joints of a BVH file, and the channels that each has in a frame. */
#include "io/bvh/reader.h"
#include "io/namesakes.h"
#include "io/text.h"

#include <stdio.h>

/* Every end site repeats its joint's name, so a long one could fill the memory. */
enum { LONGEST_NAME = 1024 };

/* Braces that close within a word, as in "Left{Foot}", belong to a name. */
static bool opens_block(rtk_bytes text) {
    if (text.data[0] != '{')
        return false;
    size_t end = 1;
    while (end < text.size && text.data[end] > ' ' && !strchr("{}", text.data[end]))
        end++;
    return end == 1 || end == text.size || text.data[end] != '}';
}

/* A name may hold spaces, so it reaches to the end of its line or to its block. */
static rtk_bytes take_name(rtk_bvh *bvh) {
    rtk_bytes name = {rtk_bvh_peek(bvh).data, 0};
    for (size_t i = 0; i < bvh->rest.size; i++) {
        uint8_t c = name.data[i];
        if (opens_block(rtk_text_skip(bvh->rest, i)) || (c < ' ' && c != '\t'))
            break;
        name.size = c > ' ' ? i + 1 : name.size;
    }
    bvh->rest = rtk_text_skip(bvh->rest, name.size);
    return name;
}

static const char *joined(rtk_arena *arena, const char *prefix, rtk_bytes name) {
    size_t size = strlen(prefix) + name.size + 1;
    char *text = rtk_arena_allocate(arena, size, 1);
    if (text)
        snprintf(text, size, "%s%.*s", prefix, (int)name.size, (const char *)name.data);
    return text;
}

static const char *name_of(rtk_bvh *bvh, int32_t parent, bool is_end_site) {
    rtk_arena *arena = &bvh->draft->arena;
    rtk_bytes given = take_name(bvh);
    if (is_end_site) {
        const char *joint = bvh->joints.items[parent].node.name;
        return joined(arena, "EndSite_", (rtk_bytes){(const uint8_t *)joint, strlen(joint)});
    }
    char numbered[sizeof "node_18446744073709551615"];
    snprintf(numbered, sizeof numbered, "node_%zu", bvh->joints.count);
    return joined(arena, given.size ? "" : numbered, given);
}

static rtk_status open_joint(rtk_bvh *bvh, int32_t *open, bool is_end_site) {
    if (bvh->joints.count == RTK_MAX_NODES)
        return rtk_fail(bvh->error, RTK_LIMIT,
                        "line %zu: its nodes are past the limit of %d joints", rtk_bvh_line(bvh),
                        RTK_MAX_NODES);
    rtk_bvh_joint joint = {.node = rtk_node_default(), .is_end_site = is_end_site};
    joint.node.parent = *open;
    joint.node.name = name_of(bvh, *open, is_end_site);
    *open = (int32_t)bvh->joints.count;
    if (!joint.node.name || !rtk_array_push(&bvh->draft->arena.allocator, &bvh->joints, joint))
        return rtk_out_of_memory(bvh->error);
    if (!is_end_site && strlen(joint.node.name) > LONGEST_NAME)
        return rtk_fail(bvh->error, RTK_LIMIT, "line %zu: a name is past the limit of %d bytes",
                        rtk_bvh_line(bvh), LONGEST_NAME);
    return rtk_bvh_expect(bvh, "{");
}

static rtk_status read_offset(rtk_bvh *bvh, rtk_bvh_joint *joint) {
    double offset[3];
    for (int i = 0; i < 3; i++)
        RTK_TRY(rtk_bvh_number(bvh, "a number", &offset[i]));
    joint->node.rest.position = (rtk_vec3){(float)offset[0], (float)offset[1], (float)offset[2]};
    return RTK_OK;
}

static rtk_status read_channel(rtk_bvh *bvh, rtk_bvh_channel *out) {
    static const char *const names[][3] = {
        [RTK_CHANNEL_POSITION] = {"Xposition", "Yposition", "Zposition"},
        [RTK_CHANNEL_ROTATION] = {"Xrotation", "Yrotation", "Zrotation"},
        [RTK_CHANNEL_SCALE] = {"Xscale", "Yscale", "Zscale"},
    };
    for (int i = 0; i < RTK_BVH_MAX_CHANNELS; i++) {
        *out = (rtk_bvh_channel){(rtk_channel)(i / 3), i % 3};
        if (rtk_bvh_accept(bvh, names[out->channel][out->axis]))
            return RTK_OK;
    }
    return rtk_bvh_expected(bvh, "a channel, such as Xrotation");
}

static rtk_status read_channels(rtk_bvh *bvh, rtk_bvh_joint *joint) {
    rtk_bytes word = rtk_bvh_peek(bvh);
    if (word.size != 1 || word.data[0] < '0' || word.data[0] > '0' + RTK_BVH_MAX_CHANNELS)
        return rtk_bvh_expected(bvh, "a count of channels from 0 to 9");
    bvh->rest = rtk_text_skip(bvh->rest, 1);
    joint->channel_count = word.data[0] - '0';
    for (uint32_t i = 0; i < joint->channel_count; i++)
        RTK_TRY(read_channel(bvh, &joint->channels[i]));
    return RTK_OK;
}

/* Reads one statement inside the open joint, which may open or close another. */
static rtk_status read_statement(rtk_bvh *bvh, int32_t *open, int *depth) {
    rtk_bvh_joint *joint = &bvh->joints.items[*open];
    if (rtk_bvh_accept(bvh, "OFFSET"))
        return read_offset(bvh, joint);
    if (rtk_bvh_accept(bvh, "}")) {
        *open = joint->node.parent;
        --*depth;
        return RTK_OK;
    }
    if (joint->is_end_site)
        return rtk_bvh_expected(bvh, "OFFSET or }");
    if (rtk_bvh_accept(bvh, "CHANNELS"))
        return read_channels(bvh, joint);
    bool is_end_site = rtk_bvh_accept(bvh, "End") || rtk_bvh_accept(bvh, "EndSite");
    if (!is_end_site && !rtk_bvh_accept(bvh, "JOINT"))
        return rtk_bvh_expected(bvh, "OFFSET, CHANNELS, JOINT, End Site or }");
    if (++*depth > RTK_DEEPEST_FILE_NESTING)
        return rtk_fail(bvh->error, RTK_LIMIT, "line %zu: nesting is past the limit of %d deep",
                        rtk_bvh_line(bvh), RTK_DEEPEST_FILE_NESTING);
    return open_joint(bvh, open, is_end_site);
}

static rtk_status keep_nodes(rtk_bvh *bvh) {
    rtk_arena *arena = &bvh->draft->arena;
    rtk_node *nodes = rtk_arena_new(arena, rtk_node, bvh->joints.count);
    rtk_map counts = {0};
    bool ok = nodes != NULL;
    for (size_t i = 0; ok && i < bvh->joints.count; i++) {
        rtk_bvh_joint *joint = &bvh->joints.items[i];
        nodes[i] = joint->node;
        ok = rtk_count_namesake(&arena->allocator, &counts, joint->node.name, &joint->occurrence);
    }
    rtk_map_free(&arena->allocator, &counts);
    bvh->draft->model.nodes = nodes;
    bvh->draft->model.node_count = (uint32_t)bvh->joints.count;
    return ok ? RTK_OK : rtk_out_of_memory(bvh->error);
}

rtk_status rtk_bvh_read_hierarchy(rtk_bvh *bvh) {
    RTK_TRY(rtk_bvh_expect(bvh, "HIERARCHY"));
    RTK_TRY(rtk_bvh_expect(bvh, "ROOT"));
    do {
        int32_t open = RTK_NO_INDEX;
        RTK_TRY(open_joint(bvh, &open, false));
        for (int depth = 1; depth;)
            RTK_TRY(read_statement(bvh, &open, &depth));
    } while (rtk_bvh_accept(bvh, "ROOT"));
    return keep_nodes(bvh);
}
