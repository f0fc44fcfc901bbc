/* VRM 0.x, VRM 1.0 and VRM animations: which node is which bone, and which way the body faces. */
#include "io/gltf/reader.h"

#include <retake/humanoid.h>

#include <stdio.h>
#include <string.h>

enum { LONGEST_BONE_NAME = 40 };

/* VRM spells "left_upper_arm" as "leftUpperArm". From 1.0 on, it has the anatomist's thumb. */
static void spell_bone(const char *bone, bool is_version_0, char out[LONGEST_BONE_NAME]) {
    size_t length = 0;
    for (const char *at = bone; *at; at++)
        out[length++] = (char)(*at == '_' ? *++at - 'a' + 'A' : *at);
    out[length] = '\0';
    char *thumb = is_version_0 ? NULL : strstr(out, "Thumb");
    if (thumb && strcmp(thumb, "ThumbDistal") != 0)
        snprintf(thumb, LONGEST_BONE_NAME - (size_t)(thumb - out), "Thumb%s",
                 strcmp(thumb, "ThumbProximal") == 0 ? "Metacarpal" : "Proximal");
}

/* Version 0 has a list, where an unused bone may have the node -1. */
static const json_t *find_in_list(rtk_gltf *gltf, const json_t *list, const char *name) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = rtk_gltf_item(gltf, list, i);
        const char *bone = rtk_gltf_text(gltf, entry, "bone");
        if (bone && !strcmp(bone, name) && rtk_gltf_float(gltf, entry, "node", -1) >= 0)
            return entry;
    }
    return NULL;
}

static void read_bones(rtk_gltf *gltf, const json_t *extension, bool is_version_0) {
    const json_t *humanoid = rtk_gltf_object(gltf, extension, "humanoid");
    const json_t *map = is_version_0 ? rtk_gltf_array(gltf, humanoid, "humanBones")
                                     : rtk_gltf_object(gltf, humanoid, "humanBones");
    rtk_avatar_bone *bones = rtk_gltf_new(gltf, rtk_avatar_bone, RTK_BONE_COUNT);
    uint32_t count = 0;
    for (uint32_t bone = 0; bones && bone < RTK_BONE_COUNT; bone++) {
        char name[LONGEST_BONE_NAME];
        spell_bone(rtk_bone_name(bone), is_version_0, name);
        const json_t *entry =
            is_version_0 ? find_in_list(gltf, map, name) : rtk_gltf_object(gltf, map, name);
        int32_t node = rtk_gltf_index(gltf, entry, "node", "nodes");
        if (node != RTK_NO_INDEX)
            bones[count++] = (rtk_avatar_bone){rtk_bone_name(bone), gltf->nodes[node].kept->name,
                                               gltf->nodes[node].occurrence};
    }
    gltf->draft->bones = bones;
    gltf->draft->bone_count = rtk_gltf_ok(gltf) ? count : 0;
}

/* Gives positions or rotations half a turn about +Y. It is linear, so it suits tangents too. */
static void turn_round(const float *from, size_t width, float *to) {
    const float v[] = {from[0], from[1], from[2], width == 4 ? from[3] : 0};
    const float position[] = {-v[0], v[1], -v[2]}, rotation[] = {v[2], v[3], -v[0], -v[1]};
    memcpy(to, width == 4 ? rotation : position, width * sizeof *to);
}

static const float *turned_rows(rtk_gltf *gltf, const float *rows, size_t count, size_t width) {
    size_t total = count * width;
    float *turned = rows ? rtk_gltf_new(gltf, float, total) : NULL;
    for (size_t at = 0; turned && at < total; at += width)
        turn_round(rows + at, width, turned + at);
    return turned;
}

void rtk_gltf_turn_root_keys(rtk_gltf *gltf, int32_t node, rtk_keys *keys) {
    if (!gltf->faces_backwards || gltf->nodes[node].kept->parent != RTK_NO_INDEX)
        return;
    keys->values = turned_rows(gltf, keys->values, keys->count, keys->width);
    keys->tangents = turned_rows(gltf, keys->tangents, 2 * (size_t)keys->count, keys->width);
}

/* Entities face +Z, as VRM 1.0 does. Only the roots change, so all other local axes still hold. */
static void face_forwards(rtk_gltf *gltf) {
    for (uint32_t i = 0; i < gltf->draft->model.node_count; i++) {
        rtk_node *node = gltf->nodes[i].kept;
        if (node->parent != RTK_NO_INDEX)
            continue;
        turn_round((const float *)&node->rest.position, 3, (float *)&node->rest.position);
        turn_round((const float *)&node->rest.rotation, 4, (float *)&node->rest.rotation);
    }
}

static void warn_of_face(rtk_gltf *gltf, const json_t *animation) {
    const json_t *expressions = rtk_gltf_object(gltf, animation, "expressions");
    if (json_object_size(rtk_gltf_object(gltf, expressions, "preset")) ||
        json_object_size(rtk_gltf_object(gltf, expressions, "custom")))
        rtk_gltf_warn(gltf, expressions, "they move their nodes, but do not drive a face");
    const json_t *gaze = rtk_gltf_object(gltf, animation, "lookAt");
    if (rtk_gltf_has(gaze, "node"))
        rtk_gltf_warn(gltf, gaze, "it moves its node, but does not turn the eyes");
}

bool rtk_gltf_read_vrm(rtk_gltf *gltf) {
    if (!rtk_gltf_begin_optional(gltf))
        return false;
    const json_t *avatar = rtk_gltf_extension(gltf, gltf->root, "VRMC_vrm");
    const json_t *animation = rtk_gltf_extension(gltf, gltf->root, "VRMC_vrm_animation");
    const json_t *version_0 = avatar ? NULL : rtk_gltf_extension(gltf, gltf->root, "VRM");
    gltf->faces_backwards = version_0 != NULL;
    if (version_0)
        face_forwards(gltf);
    if (avatar || version_0 || animation)
        read_bones(gltf, avatar ? avatar : version_0 ? version_0 : animation, version_0 != NULL);
    warn_of_face(gltf, animation);
    rtk_gltf_end_optional(gltf, "the file's bone map is left out");
    return rtk_gltf_ok(gltf);
}
