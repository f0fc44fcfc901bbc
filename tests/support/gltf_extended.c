#include "support/gltf_extended.h"

#include <stdio.h>

void gltf_animate_pointer(test_gltf *gltf, const char *pointer, const char *interpolation,
                          int input, int output) {
    const json_t *animation = json_array_get(json_object_get(gltf->root, "animations"), 0);
    gltf_set(gltf, "animations/0/channels/-",
             "{'sampler': %zu, 'target': {'path': 'pointer',"
             " 'extensions': {'KHR_animation_pointer': {'pointer': '%s'}}}}",
             json_array_size(json_object_get(animation, "samplers")), pointer);
    gltf_set(gltf, "animations/0/samplers/-", "{'input': %d, 'output': %d, 'interpolation': '%s'}",
             input, output, interpolation);
}

test_gltf *gltf_create_level(void) {
    test_gltf *gltf = gltf_create(
        "{'extensionsUsed': ['KHR_node_visibility', 'KHR_lights_punctual', 'KHR_xmp_json_ld'],"
        " 'nodes': [{'name': 'trees', 'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing':"
        "   {'attributes': {'TRANSLATION': 2, 'ROTATION': 3, 'SCALE': 4}}}},"
        "  {'name': 'rail', 'mesh': 1, 'translation': [0, 5, 0]}, {'name': 'eye', 'camera': 0},"
        "  {'name': 'secret', 'children': [4],"
        "   'extensions': {'KHR_node_visibility': {'visible': false}}}, {'name': 'gem'}],"
        " 'meshes': [{'primitives': [{'material': 0, 'targets': [{'POSITION': 1}],"
        "   'attributes': {'POSITION': 0, 'NORMAL': 1}}]},"
        "  {'primitives': [{'mode': 1, 'attributes': {'POSITION': 5}}]}],"
        " 'materials': [{'alphaMode': 'MASK', 'alphaCutoff': 0.25}],"
        " 'cameras': [{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1, 'zfar': 9}}],"
        " 'animations': [{'channels': [], 'samplers': []}]}");
    gltf_add(gltf, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    gltf_add(gltf, "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    gltf_add(gltf, "VEC3", 10, 0, 0, 20, 0, 0);
    gltf_add(gltf, "VEC4", 0, 0.70710678F, 0, 0.70710678F, 0, 0, 0, 1);
    gltf_add(gltf, "VEC3", 2, 3, 4, -1, 1, 1);
    /* The segments share no vertices, are out of order, and one runs the other way. */
    gltf_add(gltf, "VEC3", 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0);
    int ends = gltf_add(gltf, "SCALAR", 0, 2), thirds = gltf_add(gltf, "SCALAR", 0, 0.5F, 1.5F);
    gltf_animate_pointer(gltf, "/cameras/0/perspective/yfov", "LINEAR", ends,
                         gltf_add(gltf, "SCALAR", 1, 0.5F));
    gltf_animate_pointer(gltf, "/cameras/0/perspective/zfar", "CUBICSPLINE", ends,
                         gltf_add(gltf, "SCALAR", 0, 9, 0, 0, 19, 0));
    gltf_animate_pointer(gltf, "/nodes/0/extensions/KHR_node_visibility/visible", "STEP", thirds,
                         gltf_add_as(gltf, "SCALAR", GLTF_U8, 1, 0, 7));
    gltf_animate_pointer(gltf, "/nodes/0/weights/0", "LINEAR", ends,
                         gltf_add(gltf, "SCALAR", 0, 1));
    return gltf;
}

/* The parts of each side, from the thigh and from the upper arm. */
static const char *const limb_bones[] = {"UpperLeg", "LowerLeg", "Foot",
                                         "UpperArm", "LowerArm", "Hand"};
static const float limb_offsets[][2] = {{0.1F, 0},    {0, -0.45F}, {0, -0.45F},
                                        {0.2F, 0.3F}, {0.3F, 0},   {0.3F, 0}};

static void name_bone(test_gltf *gltf, int version, const char *side, const char *bone, int node) {
    char path[80];
    snprintf(path, sizeof path, "extensions/VRMC_vrm/humanoid/humanBones/%s%s", side, bone);
    if (version)
        gltf_set(gltf, path, "{'node': %d}", node);
    else
        gltf_set(gltf, "extensions/VRM/humanoid/humanBones/-", "{'bone': '%s%s', 'node': %d}", side,
                 bone, node);
}

test_gltf *gltf_create_vrm(int version) {
    test_gltf *gltf = gltf_create("{'nodes': [{'translation': [0, 1, 0], 'children': [1, 3, 9]},"
                                  " {'translation': [0, 0.1, 0], 'children': [2, 6, 12]},"
                                  " {'translation': [0, 0.5, 0]}],"
                                  " 'animations': [{'channels': [], 'samplers': []}]}");
    gltf_set(gltf, "extensions", "{'%s': {'humanoid': {'humanBones': %s}}}",
             version ? "VRMC_vrm" : "VRM", version ? "{}" : "[{'bone': 'jaw', 'node': -1}]");
    name_bone(gltf, version, "", "hips", 0);
    name_bone(gltf, version, "", "spine", 1);
    name_bone(gltf, version, "", "head", 2);
    for (int i = 0; i < 12; i++) {
        bool is_left = i < 6;
        float x = limb_offsets[i % 6][0] * (is_left == (version == 1) ? 1.0F : -1.0F);
        char child[8] = "";
        if (i % 3 != 2)
            snprintf(child, sizeof child, "%d", 4 + i);
        gltf_set(gltf, "nodes/-", "{'translation': [%g, %g, 0], 'children': [%s]}", x,
                 limb_offsets[i % 6][1], child);
        name_bone(gltf, version, is_left ? "left" : "right", limb_bones[i % 6], 3 + i);
    }
    int times = gltf_add(gltf, "SCALAR", 0, 1);
    gltf_animate(gltf, 0, 0, "translation", "LINEAR", times,
                 gltf_add(gltf, "VEC3", 0, 1, 0, 0, 1, version ? 2 : -2));
    gltf_animate(gltf, 0, 0, "rotation", "LINEAR", times,
                 gltf_add(gltf, "VEC4", 0, 0, 0, 1, version ? 0.6F : -0.6F, 0, 0, 0.8F));
    return gltf;
}
