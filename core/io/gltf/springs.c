/* Reads VRMC_springBone with its extended colliders, and the `secondaryAnimation` of VRM 0.x. */
#include "base/maths.h"
#include "io/gltf/reader.h"

#include <retake/springs.h>

/* Each bone tests each of its colliders on every tick, so a small file could ask for hours. */
enum { MOST_COLLIDER_TESTS = 1 << 20, LONGEST_BONE_IN_NODES = 256 };

typedef struct collider_list {
    uint32_t *items;
    uint32_t count;
} collider_list;

typedef struct reader {
    rtk_gltf *gltf;
    const rtk_node *nodes;
    uint32_t node_count;
    rtk_spring *springs; /* It has room for one to each node. */
    bool *swings;        /* It says which nodes have one. */
    rtk_spring_collider *colliders;
    uint32_t spring_count, collider_count;
    collider_list *groups;
    size_t group_count;
    uint64_t tests;
} reader;

/* Exporters write -1 for what an artist has deleted, and other programs pass over it. */
static int32_t index_below(const json_t *value, size_t count) {
    double index = json_is_number(value) ? json_number_value(value) : -1;
    return index >= 0 && index < (double)count ? (int32_t)index : RTK_NO_INDEX;
}

static int32_t node_at(const reader *self, const json_t *owner, const char *key) {
    return index_below(json_object_get(owner, key), self->node_count);
}

static float not_negative(reader *self, const json_t *owner, const char *key, float fallback) {
    return rtk_maxf(rtk_gltf_float(self->gltf, owner, key, fallback), 0);
}

static const collider_list *group_at(const reader *self, const json_t *indices, size_t position) {
    static const collider_list none;
    int32_t index = index_below(json_array_get(indices, position), self->group_count);
    return index == RTK_NO_INDEX ? &none : &self->groups[index];
}

/* Reads what both versions give once for a whole chain. */
static rtk_spring read_chain(reader *self, const json_t *json) {
    rtk_spring spring = rtk_spring_default();
    spring.center = node_at(self, json, "center");
    const json_t *groups = rtk_gltf_array(self->gltf, json, "colliderGroups");
    uint64_t count = 0;
    for (size_t i = 0; i < json_array_size(groups); i++)
        count += group_at(self, groups, i)->count;
    self->tests += count;
    rtk_gltf_limit(self->gltf, json, NULL, self->tests, MOST_COLLIDER_TESTS, "collider tests");
    uint32_t *colliders = rtk_gltf_new(self->gltf, uint32_t, count);
    for (size_t i = 0; colliders && i < json_array_size(groups); i++) {
        const collider_list *group = group_at(self, groups, i);
        for (uint32_t k = 0; k < group->count; k++)
            colliders[spring.collider_count++] = group->items[k];
    }
    spring.colliders = colliders;
    return spring;
}

static void read_settings(reader *self, const json_t *json, const char *stiffness_key,
                          rtk_vec3 down, rtk_spring *spring) {
    spring->stiffness = not_negative(self, json, stiffness_key, 1);
    spring->drag = rtk_minf(not_negative(self, json, "dragForce", 0.5F), 1);
    spring->radius = not_negative(self, json, "hitRadius", 0);
    spring->gravity = rtk_vec3_scale(down, rtk_gltf_float(self->gltf, json, "gravityPower", 0));
}

/* A node swings once, by the first spring that names it. */
static void add_spring(reader *self, const json_t *json, rtk_spring spring, int32_t node) {
    if (node == RTK_NO_INDEX || self->swings[node])
        return;
    self->swings[node] = true;
    spring.node = node;
    self->springs[self->spring_count++] = spring;
    self->tests += spring.collider_count;
    rtk_gltf_limit(self->gltf, json, NULL, self->tests, MOST_COLLIDER_TESTS, "collider tests");
}

/* ---- VRM 1.0 ---- */

static rtk_vec3 read_vector(reader *self, const json_t *owner, const char *key, rtk_vec3 fallback) {
    float v[3];
    return rtk_gltf_floats(self->gltf, owner, key, v, 3) ? (rtk_vec3){v[0], v[1], v[2]} : fallback;
}

/* Returns false unless the owner has a shape that is known. */
static bool read_shape(reader *self, const json_t *owner, rtk_spring_collider *out) {
    static const char *const keys[] = {[RTK_SPRING_SPHERE] = "sphere",
                                       [RTK_SPRING_CAPSULE] = "capsule",
                                       [RTK_SPRING_PLANE] = "plane"};
    const json_t *shapes = rtk_gltf_object(self->gltf, owner, "shape");
    for (size_t shape = 0; shape < RTK_COUNT(keys); shape++) {
        const json_t *json = rtk_gltf_object(self->gltf, shapes, keys[shape]);
        if (!json)
            continue;
        out->shape = (rtk_spring_shape)shape;
        out->offset = read_vector(self, json, "offset", RTK_ZERO);
        out->tail = read_vector(self, json, "tail", RTK_ZERO);
        out->normal = read_vector(self, json, "normal", RTK_Z);
        out->radius = not_negative(self, json, "radius", 0);
        out->inside = rtk_gltf_flag(self->gltf, json, "inside");
        return !rtk_vec3_equal(out->normal, RTK_ZERO);
    }
    return false;
}

static void read_colliders(reader *self, const json_t *root, const json_t *groups) {
    rtk_gltf *gltf = self->gltf;
    const json_t *list = rtk_gltf_array(gltf, root, "colliders");
    size_t count = json_array_size(list);
    self->colliders = rtk_gltf_new(gltf, rtk_spring_collider, count);
    int32_t *places = rtk_gltf_new(gltf, int32_t, count);
    for (size_t i = 0; i < count && rtk_gltf_ok(gltf); i++) {
        const json_t *json = rtk_gltf_item(gltf, list, i);
        const json_t *extended =
            rtk_gltf_extension(gltf, json, "VRMC_springBone_extended_collider");
        rtk_spring_collider *collider = &self->colliders[self->collider_count];
        collider->node = node_at(self, json, "node");
        bool is_whole = collider->node != RTK_NO_INDEX &&
                        (read_shape(self, extended, collider) || read_shape(self, json, collider));
        places[i] = is_whole ? (int32_t)self->collider_count++ : RTK_NO_INDEX;
        if (!is_whole)
            rtk_gltf_warn(gltf, json, "a collider with no node or no shape is left out");
    }
    for (size_t i = 0; i < self->group_count && rtk_gltf_ok(gltf); i++) {
        const json_t *members = rtk_gltf_array(gltf, rtk_gltf_item(gltf, groups, i), "colliders");
        collider_list *group = &self->groups[i];
        group->items = rtk_gltf_new(gltf, uint32_t, json_array_size(members));
        for (size_t k = 0; group->items && k < json_array_size(members); k++) {
            int32_t index = index_below(json_array_get(members, k), count);
            if (index != RTK_NO_INDEX && places[index] != RTK_NO_INDEX)
                group->items[group->count++] = (uint32_t)places[index];
        }
    }
}

/* The count of steps keeps a deep file quick, and ends a circle of parents. */
static bool is_below(const reader *self, int32_t node, int32_t above) {
    for (uint32_t i = 0; node != RTK_NO_INDEX && i < LONGEST_BONE_IN_NODES; i++) {
        node = self->nodes[node].parent;
        if (node == above)
            return above != RTK_NO_INDEX;
    }
    return false;
}

static void read_spring(reader *self, const json_t *json) {
    rtk_gltf *gltf = self->gltf;
    rtk_spring spring = read_chain(self, json);
    const json_t *joints = rtk_gltf_array(gltf, json, "joints");
    for (size_t i = 0; i + 1 < json_array_size(joints) && rtk_gltf_ok(gltf); i++) {
        const json_t *joint = rtk_gltf_item(gltf, joints, i);
        int32_t node = node_at(self, joint, "node");
        spring.towards = node_at(self, rtk_gltf_item(gltf, joints, i + 1), "node");
        read_settings(self, joint, "stiffness",
                      read_vector(self, joint, "gravityDir", (rtk_vec3){0, -1, 0}), &spring);
        if (rtk_gltf_extension(gltf, joint, "VRMC_springBone_limit"))
            rtk_gltf_warn(gltf, joint, "a spring's limit is left out");
        if (is_below(self, spring.towards, node))
            add_spring(self, json, spring, node);
        else
            rtk_gltf_warn(gltf, joint, "a spring joint that is not above the next does not swing");
    }
}

/* ---- VRM 0.x ---- */

/* These vectors are in Unity's axes, whose Z is the opposite of the file's. */
static rtk_vec3 read_old_vector(reader *self, const json_t *owner, const char *key,
                                rtk_vec3 fallback) {
    rtk_gltf *gltf = self->gltf;
    const json_t *json = rtk_gltf_object(gltf, owner, key);
    if (!json)
        return fallback;
    float x = rtk_gltf_float(gltf, json, "x", 0), y = rtk_gltf_float(gltf, json, "y", 0);
    return (rtk_vec3){x, y, -rtk_gltf_float(gltf, json, "z", 0)};
}

static void read_old_colliders(reader *self, const json_t *groups) {
    rtk_gltf *gltf = self->gltf;
    size_t count = 0;
    for (size_t i = 0; i < self->group_count; i++)
        count += json_array_size(rtk_gltf_array(gltf, rtk_gltf_item(gltf, groups, i), "colliders"));
    self->colliders = rtk_gltf_new(gltf, rtk_spring_collider, count);
    for (size_t i = 0; i < self->group_count && rtk_gltf_ok(gltf); i++) {
        const json_t *json = rtk_gltf_item(gltf, groups, i);
        const json_t *spheres = rtk_gltf_array(gltf, json, "colliders");
        rtk_spring_collider collider = rtk_spring_collider_default();
        collider.node = node_at(self, json, "node");
        if (collider.node == RTK_NO_INDEX)
            continue;
        collider_list *group = &self->groups[i];
        group->items = rtk_gltf_new(gltf, uint32_t, json_array_size(spheres));
        for (size_t k = 0; group->items && k < json_array_size(spheres); k++) {
            const json_t *sphere = rtk_gltf_item(gltf, spheres, k);
            collider.offset = read_old_vector(self, sphere, "offset", RTK_ZERO);
            collider.radius = not_negative(self, sphere, "radius", 0);
            group->items[group->count++] = self->collider_count;
            self->colliders[self->collider_count++] = collider;
        }
    }
}

/* Every node below each of its roots swings towards its first child. */
static void read_old_spring(reader *self, const json_t *json) {
    rtk_gltf *gltf = self->gltf;
    rtk_spring spring = read_chain(self, json);
    rtk_vec3 down = read_old_vector(self, json, "gravityDir", (rtk_vec3){0, -1, 0});
    /* The model is turned to face +Z, and its gravity with it. The key's spelling is the file's. */
    read_settings(self, json, "stiffiness", (rtk_vec3){-down.x, down.y, -down.z}, &spring);
    const json_t *roots = rtk_gltf_array(gltf, json, "bones");
    uint32_t next = self->spring_count;
    for (size_t i = 0; i < json_array_size(roots); i++)
        add_spring(self, json, spring, index_below(json_array_get(roots, i), self->node_count));
    for (; next < self->spring_count; next++) {
        rtk_spring *parent = &self->springs[next];
        const json_t *children = rtk_gltf_array(gltf, gltf->nodes[parent->node].json, "children");
        parent->towards = index_below(json_array_get(children, 0), self->node_count);
        for (size_t i = 0; i < json_array_size(children); i++)
            add_spring(self, json, spring,
                       index_below(json_array_get(children, i), self->node_count));
    }
}

/* ---- Either ---- */

static const rtk_springs_def *read_springs(rtk_gltf *gltf) {
    const json_t *root = rtk_gltf_extension(gltf, gltf->root, "VRMC_springBone");
    bool is_old = !root;
    if (is_old)
        root = rtk_gltf_object(gltf, rtk_gltf_extension(gltf, gltf->root, "VRM"),
                               "secondaryAnimation");
    if (!root)
        return NULL;
    const json_t *groups = rtk_gltf_array(gltf, root, "colliderGroups");
    const json_t *springs = rtk_gltf_array(gltf, root, is_old ? "boneGroups" : "springs");
    reader self = {gltf, gltf->draft->model.nodes, rtk_gltf_count(gltf, "nodes"),
                   .group_count = json_array_size(groups)};
    self.springs = rtk_gltf_new(gltf, rtk_spring, self.node_count);
    self.swings = rtk_gltf_new(gltf, bool, self.node_count);
    self.groups = rtk_gltf_new(gltf, collider_list, self.group_count);
    rtk_springs_def *def = rtk_gltf_new(gltf, rtk_springs_def, 1);
    if (!def)
        return NULL;
    if (is_old)
        read_old_colliders(&self, groups);
    else
        read_colliders(&self, root, groups);
    for (size_t i = 0; i < json_array_size(springs) && rtk_gltf_ok(gltf); i++)
        (is_old ? read_old_spring : read_spring)(&self, rtk_gltf_item(gltf, springs, i));
    *def = (rtk_springs_def){self.springs, self.spring_count, self.colliders, self.collider_count};
    return def;
}

bool rtk_gltf_read_springs(rtk_gltf *gltf) {
    if (!rtk_gltf_begin_optional(gltf))
        return false;
    const rtk_springs_def *def = read_springs(gltf);
    if (rtk_gltf_end_optional(gltf, "the file's springs are left out"))
        gltf->draft->model.springs = def;
    return rtk_gltf_ok(gltf);
}
