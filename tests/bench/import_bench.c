/* Loading an FBX or BVH file may take no longer than Assimp takes only to parse and triangulate it.
 * With no arguments it makes a large character: a grid of quads and many baked joints.
 *
 * usage: import_bench [FILE...] */
#include "io/file.h"
#include "io/library.h"
#include "support/bench.h"
#include "support/fbx_file.h"
#include "support/test.h"

#include <retake/io.h>

#include <stdlib.h>

enum { SIDE = 600, JOINTS = 100, FRAMES = 1500, RUNS = 2, ASSIMP_TRIANGULATE = 8 };

/* They are declared here so that this builds without Assimp's headers. */
typedef struct peer {
    const void *(*aiImportFileFromMemory)(const void *, unsigned, unsigned, const char *);
    void (*aiReleaseImport)(const void *);
} peer;

static uint64_t seed = 1;

static void put_noise(FILE *out, const char *name, int count, double size) {
    fprintf(out, "%s: *%d {\na: ", name, count);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%.6g", i ? "," : "", size * test_random(&seed));
    fputs("\n}\n", out);
}

static void put_mesh(FILE *out) {
    int points = (SIDE + 1) * (SIDE + 1);
    fputs("Model: 1, \"Model::body\", \"Mesh\" {\nVersion: 232\n}\n", out);
    fprintf(out, "Geometry: 2, \"Geometry::\", \"Mesh\" {\nVertices: *%d {\na: ", 3 * points);
    for (int i = 0; i < points; i++)
        fprintf(out, "%s%d,%d,%.6g", i ? "," : "", i % (SIDE + 1), i / (SIDE + 1),
                test_random(&seed));
    fprintf(out, "\n}\nPolygonVertexIndex: *%d {\na: ", 4 * SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int at = i + i / SIDE;
        fprintf(out, "%s%d,%d,%d,%d", i ? "," : "", at, at + 1, at + SIDE + 2,
                -(at + SIDE + 1) - 1);
    }
    /* Every corner has its own normal, so no vertex is shared, which is the slowest case. */
    fputs("\n}\nLayerElementNormal: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n"
          "ReferenceInformationType: \"Direct\"\n",
          out);
    put_noise(out, "Normals", 12 * SIDE * SIDE, 1);
    fputs("}\nLayer: 0 {\nLayerElement: {\nType: \"LayerElementNormal\"\nTypedIndex: 0\n}\n}\n}\n",
          out);
}

/* A joint's id is a multiple of ten, and its curve node and three curves follow it. */
static void put_joint(FILE *out, int id) {
    fprintf(out, "Model: %d, \"Model::joint%d\", \"LimbNode\" {\nVersion: 232\n}\n", id, id);
    fprintf(out, "AnimationCurveNode: %d, \"AnimCurveNode::R\", \"\" {\n}\n", id + 1);
    for (int axis = 0; axis < 3; axis++) {
        fprintf(out, "AnimationCurve: %d, \"AnimCurve::\", \"\" {\nKeyTime: *%d {\na: 0",
                id + 2 + axis, FRAMES);
        for (long long frame = 1; frame < FRAMES; frame++)
            fprintf(out, ",%lld", frame * (46186158000 / 30));
        fputs("\n}\n", out);
        put_noise(out, "KeyValueFloat", FRAMES, 10);
        fputs("}\n", out);
    }
}

static rtk_bytes make_character(void) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fputs("; FBX 7.4.0\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
          "AnimationStack: 3, \"AnimStack::take\", \"\" {\n}\n"
          "AnimationLayer: 4, \"AnimLayer::\", \"\" {\n}\n",
          out);
    put_mesh(out);
    for (int id = 10; id <= 10 * JOINTS; id += 10)
        put_joint(out, id);
    fputs("}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",4,3\n", out);
    for (int id = 10; id <= 10 * JOINTS; id += 10) {
        fprintf(out, "C: \"OO\",%d,%d\nC: \"OO\",%d,4\nC: \"OP\",%d,%d,\"Lcl Rotation\"\n", id,
                id - 10, id + 1, id + 1, id);
        for (int axis = 0; axis < 3; axis++)
            fprintf(out, "C: \"OP\",%d,%d,\"d|%c\"\n", id + 2 + axis, id + 1, 'X' + axis);
    }
    fputs("}\n", out);
    fclose(out);
    return (rtk_bytes){(const uint8_t *)text, size};
}

static bool is_as_fast(const peer *assimp, const char *name, rtk_bytes file) {
    rtk_import_def def = {.path = name, .bytes = file.data, .size = file.size, .scale = 1};
    double ours = INFINITY, theirs = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        rtk_model *model;
        double start = cpu_seconds();
        MUST(rtk_model_import(NULL, &def, &model, NULL));
        ours = rtk_min(ours, cpu_seconds() - start);
        rtk_release(model);
        start = cpu_seconds();
        const void *scene = assimp->aiImportFileFromMemory(
            file.data, (unsigned)file.size, ASSIMP_TRIANGULATE, strrchr(name, '.') + 1);
        theirs = rtk_min(theirs, cpu_seconds() - start);
        if (!scene)
            give_up("Assimp refuses", name);
        assimp->aiReleaseImport(scene);
    }
    printf("%s, %.1f MB: %.3f s; Assimp %.3f s; ratio %.2f\n", name, (double)file.size / 1e6, ours,
           theirs, ours / theirs);
    return ours <= theirs;
}

int main(int argc, char **argv) {
    static const rtk_symbol symbols[] = {RTK_SYMBOL(peer, aiImportFileFromMemory),
                                         RTK_SYMBOL(peer, aiReleaseImport)};
    peer assimp;
    MUST(rtk_library_load("libassimp.so.5", symbols, RTK_COUNT(symbols), &assimp, NULL));
    bool met = true;
    for (int i = 1; i < argc; i++) {
        rtk_arena arena = {0};
        rtk_bytes file;
        if (!strchr(argv[i], '.'))
            give_up("a file needs its extension", argv[i]);
        MUST(rtk_file_read(&arena, argv[i], &file, NULL));
        met &= is_as_fast(&assimp, argv[i], file);
        rtk_arena_free(&arena);
    }
    if (argc == 1) {
        rtk_bytes text = make_character(),
                  binary = fbx_to_binary((const char *)text.data, 7400, true);
        met = is_as_fast(&assimp, "text.fbx", text) & is_as_fast(&assimp, "binary.fbx", binary);
        free((void *)text.data);
        free((void *)binary.data);
    }
    return !met;
}
