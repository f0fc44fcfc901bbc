/* The hierarchy, and the file's axes and unit. */
#include "base/key.h"
#include "io/assimp/scene.h"

rtk_mat4 rtk_assimp_matrix(const struct aiMatrix4x4 *matrix) {
    const struct aiMatrix4x4 m = *matrix;
    return (rtk_mat4){{m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4,
                       m.b4, m.c4, m.d4}};
}

static uint64_t key_of(const char *name) {
    return rtk_hash_bytes(0, name, strlen(name)) | 1;
}

int32_t rtk_assimp_find_node(const rtk_assimp *self, const char *name) {
    const rtk_map_entry *entry = rtk_map_find(&self->nodes_by_name, key_of(name));
    return entry ? (int32_t)entry->number - 1 : RTK_NO_INDEX;
}

/* ---- Axes and unit ---- */

/* Assimp leaves the conversion in a root of its own making. */
static void find_frame(rtk_assimp *self) {
    rtk_mat4 matrix = rtk_assimp_matrix(&self->scene->mRootNode->mTransformation);
    rtk_transform frame = rtk_mat4_to_transform(&matrix);
    self->turn = frame.rotation;
    self->draft->unit = frame.scale.y > 0 && isfinite(frame.scale.y) ? frame.scale.y : 1;
}

rtk_transform rtk_assimp_reorient(const rtk_assimp *self, rtk_transform root) {
    root.position = rtk_quat_rotate(self->turn, root.position);
    root.rotation = rtk_quat_mul(self->turn, root.rotation);
    return root;
}

/* ---- Nodes ---- */

typedef struct visit {
    const struct aiNode *node;
    int32_t parent;
} visit;

typedef RTK_ARRAY(visit) visits;

static bool push_children(const rtk_allocator *allocator, visits *waiting,
                          const struct aiNode *node, int32_t index) {
    for (unsigned i = node->mNumChildren; i-- > 0;) {
        if (!rtk_array_push(allocator, waiting, (visit){node->mChildren[i], index}))
            return false;
    }
    return true;
}

/* Depth first, as the file has them. Assimp's root is kept only if it draws something. */
static bool list_nodes(const rtk_assimp *self, visits *found) {
    const rtk_allocator *allocator = &self->draft->arena.allocator;
    const struct aiNode *root = self->scene->mRootNode;
    visits waiting = {0};
    bool ok = root->mNumMeshes ? rtk_array_push(allocator, &waiting, (visit){root, RTK_NO_INDEX})
                               : push_children(allocator, &waiting, root, RTK_NO_INDEX);
    while (ok && waiting.count && found->count <= RTK_MAX_NODES) {
        visit next = waiting.items[--waiting.count];
        ok = push_children(allocator, &waiting, next.node, (int32_t)found->count) &&
             rtk_array_push(allocator, found, next);
    }
    rtk_array_free(allocator, &waiting);
    return ok;
}

static rtk_transform rest_of(const rtk_assimp *self, const visit *at) {
    rtk_mat4 matrix = rtk_assimp_matrix(&at->node->mTransformation);
    bool is_frame = at->node == self->scene->mRootNode;
    rtk_transform rest = is_frame ? RTK_NO_TRANSFORM : rtk_mat4_to_transform(&matrix);
    return at->parent == RTK_NO_INDEX ? rtk_assimp_reorient(self, rest) : rest;
}

static rtk_status keep_nodes(rtk_assimp *self, const visit *found, uint32_t count) {
    rtk_arena *arena = &self->draft->arena;
    if (count > RTK_MAX_NODES)
        return rtk_fail(self->error, RTK_LIMIT, "its nodes are past the limit of %d joints",
                        RTK_MAX_NODES);
    self->nodes = rtk_arena_new(arena, rtk_node, count);
    self->sources = rtk_arena_new(arena, const struct aiNode *, count);
    if (!self->nodes || !self->sources)
        return rtk_out_of_memory(self->error);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = rtk_arena_text(arena, found[i].node->mName.data);
        rtk_map_entry *first =
            name ? rtk_map_insert(&arena->allocator, &self->nodes_by_name, key_of(name)) : NULL;
        if (!first)
            return rtk_out_of_memory(self->error);
        self->names_repeat |= first->number != 0;
        if (!first->number)
            first->number = i + 1;
        self->nodes[i] = (rtk_node){name, found[i].parent, rest_of(self, &found[i])};
        self->sources[i] = found[i].node;
    }
    self->draft->model.nodes = self->nodes;
    self->draft->model.node_count = self->source_count = count;
    return RTK_OK;
}

rtk_status rtk_assimp_read_nodes(rtk_assimp *self) {
    find_frame(self);
    visits found = {0};
    rtk_status status = list_nodes(self, &found)
                            ? keep_nodes(self, found.items, (uint32_t)found.count)
                            : rtk_out_of_memory(self->error);
    rtk_array_free(&self->draft->arena.allocator, &found);
    return status;
}
