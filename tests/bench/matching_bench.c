/* What motion matching costs: its search against trying every frame, and a character's whole tick.
 *
 *     matching_bench MODEL_FILE CAPTURE_FILE...
 *
 * The captures are mirrored. The queries are those of a character whose stick changes every one to
 * three seconds, to any direction and any speed up to 3.5 leg lengths a second. */
#include "animation/machine/matcher.h"
#include "support/bench.h"

#include <retake/io.h>
#include <retake/rewind.h>

#include <stdio.h>
#include <stdlib.h>

enum { QUERIES = 2000, TICKS_A_QUERY = 6, RUNS = 7 };

typedef struct query {
    rtk_features features;
    uint32_t frame; /* This one was playing. */
    float limit;    /* It is the cost of that frame. */
} query;

static rtk_model *import(const char *path) {
    rtk_import_def def = rtk_import_default();
    def.path = path;
    rtk_model *model;
    rtk_error error;
    if (rtk_model_import(NULL, &def, &model, &error) != RTK_OK)
        give_up(path, error.message);
    return model;
}

static rtk_motion_database *build(char **paths, uint32_t count) {
    rtk_database_clip *clips = calloc(count, sizeof *clips);
    rtk_motion_database_def def = rtk_motion_database_default();
    def.model = import(paths[0]);
    def.mirror = true;
    def.clips = clips;
    for (uint32_t i = 1; clips && i < count; i++)
        clips[def.clip_count++].clip = rtk_model_contents(import(paths[i]))->clips[0];
    rtk_motion_database *database;
    rtk_error error;
    double start = cpu_seconds();
    if (rtk_motion_database_create(NULL, &def, &database, &error) != RTK_OK)
        give_up("the database", error.message);
    printf("%u frames, built in %.2f s\n", database->tree.point_count, cpu_seconds() - start);
    free(clips);
    return database;
}

static double next_random(uint64_t *count) {
    return (double)(rtk_hash_word(1, ++*count) >> 11) * 0x1p-53;
}

static query present_query(rtk_world *world, rtk_animator animator,
                           const rtk_motion_database *database) {
    rtk_animator_view view;
    MUST(rtk_animator_open(world, animator, &view));
    rtk_database_place place = rtk_head_place(database, &view.layers[0].current);
    const rtk_matched_clip *clip = &database->clips.items[place.clip];
    rtk_motion_goal goal = rtk_goal_of(&view, rtk_matcher_of(&view), database);
    rtk_features pose = rtk_motion_frame_at(database, place).features;
    query made = {
        rtk_make_query(database, &pose, &goal, rtk_choose_pace(database, &goal, (rtk_vec2){0})),
        clip->first_frame + (uint32_t)(place.fraction * clip->steps)};
    made.limit =
        rtk_cost_of(database, &made.features, &database->frames.items[made.frame].features);
    return made;
}

static void play(const rtk_motion_database *database, query *queries) {
    rtk_world *world;
    MUST(rtk_world_create(NULL, &world, NULL));
    rtk_entity_def entity = rtk_entity_default();
    entity.model = database->def.model;
    rtk_animator_def def = rtk_animator_default();
    def.root_motion = true;
    rtk_animator animator;
    rtk_play_def motion = rtk_play_default();
    motion.motion = database;
    MUST(rtk_entity_create(world, &entity, &def.entity));
    MUST(rtk_animator_create(world, &def, &animator));
    MUST(rtk_animator_play(world, animator, &motion));
    uint64_t seed = 0;
    double seconds = 0;
    for (int i = 0, change = 0; i < QUERIES; i++) {
        if (i == change) {
            change += 10 + (int)(20 * next_random(&seed));
            double speed = rtk_max(4.2 * next_random(&seed) - 0.7, 0) * database->figure.size;
            rtk_vec2 velocity = rtk_ground_scale(rtk_from_bearing(360 * next_random(&seed)), speed);
            MUST(rtk_animator_steer(world, animator, &(rtk_steering){rtk_from_ground(velocity)}));
        }
        queries[i] = present_query(world, animator, database);
        double start = cpu_seconds();
        MUST(rtk_world_step(world, TICKS_A_QUERY));
        seconds += cpu_seconds() - start;
    }
    printf("%-22s %7.2f us\n", "a tick, with its jumps", seconds * 1e6 / QUERIES / TICKS_A_QUERY);
    rtk_world_destroy(world);
}

static float try_all(const rtk_search_tree *tree, const rtk_distance_kernels *kernels,
                     const query *asked) {
    float least = asked->limit, distances[RTK_BLOCK_SIZE];
    for (uint32_t block = 0; block * RTK_BLOCK_SIZE < tree->point_count; block++) {
        if (!kernels->to_points(asked->features.all, &tree->points[block], least, distances))
            continue;
        for (int lane = 0; lane < RTK_BLOCK_SIZE; lane++)
            least = rtk_minf(distances[lane], least);
    }
    return least;
}

static float use_tree(const rtk_search_tree *tree, const rtk_distance_kernels *kernels,
                      const query *asked) {
    return rtk_search_nearest(tree, kernels, &(rtk_point_query){asked->features.all, asked->limit})
        .distance;
}

typedef float searcher(const rtk_search_tree *tree, const rtk_distance_kernels *kernels,
                       const query *asked);

static double time_searches(const rtk_search_tree *tree, const rtk_distance_kernels *kernels,
                            const query *queries, searcher *search, double *sum) {
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = cpu_seconds();
        *sum = 0;
        for (int i = 0; i < QUERIES; i++)
            *sum += search(tree, kernels, &queries[i]);
        best = rtk_min(best, (cpu_seconds() - start) / QUERIES);
    }
    return best;
}

int main(int count, char **arguments) {
    if (count < 3)
        give_up("usage", "matching_bench MODEL_FILE CAPTURE_FILE...");
    const rtk_motion_database *database = build(arguments + 1, (uint32_t)count - 1);
    static query queries[QUERIES];
    play(database, queries);
    for (const rtk_distance_kernels *const *set = rtk_usable_distance_kernels(); *set; set++) {
        double found, expected;
        double tree = time_searches(&database->tree, *set, queries, use_tree, &found);
        double all = time_searches(&database->tree, *set, queries, try_all, &expected);
        if (found != expected)
            give_up((*set)->name, "the search missed the nearest frame");
        printf("a search, %-12s %7.2f us, %.1f times as fast as trying every frame\n", (*set)->name,
               tree * 1e6, all / tree);
    }
    return 0;
}
