/* Files on disk: models as people save them, and writing that cannot lose the old file. */
#include "io/file.h"
#include "support/gltf_file.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[] = "/tmp/retake-files-XXXXXX";

static void enter_scratch_folder(void) {
    memset(strrchr(scratch, '-') + 1, 'X', 6);
    ck_assert(mkdtemp(scratch) && chdir(scratch) == 0 && mkdir("my models", 0777) == 0);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void) {
    ck_assert(chdir("/") == 0 && nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

static void save(const char *path, const void *bytes, size_t size) {
    assert_ok(rtk_file_write(path, &(rtk_bytes){bytes, size}, 1, NULL));
}

static void assert_holds(const char *path, const char *text) {
    rtk_arena arena = {0};
    rtk_bytes file;
    assert_ok(rtk_file_read(&arena, path, &file, NULL));
    ck_assert_uint_eq(file.size, strlen(text));
    ck_assert_mem_eq(file.data, text, file.size);
    rtk_arena_free(&arena);
}

static void assert_is_the_character(const char *path) {
    rtk_model *model;
    rtk_error error;
    ck_assert_msg(rtk_model_load(NULL, path, &model, &error) == RTK_OK, "%s", error.message);
    ck_assert_str_eq(rtk_asset_name(model), "hero");
    ck_assert_str_eq(rtk_model_contents(model)->nodes[1].name, "bone");
    assert_vec3(rtk_model_contents(model)->meshes[0].positions[2], 0, 1, 0, 0);
    rtk_release(model);
}

static void assert_cannot_load(const char *path, rtk_status status, const char *message) {
    rtk_model *model;
    rtk_error error;
    ck_assert_int_eq(rtk_model_load(NULL, path, &model, &error), status);
    assert_contains(error.message, message);
}

START_TEST(a_byte_order_mark_crlf_and_capitals_change_nothing) {
    enter_scratch_folder();
    test_gltf *gltf = gltf_create_character();
    char *text = gltf_to_text(gltf), *windows = malloc(strlen(text) * 2 + 4);
    char *end = stpcpy(windows, "\xEF\xBB\xBF");
    for (const char *c = text; *c; *end++ = *c++) {
        if (*c == '\n')
            *end++ = '\r';
    }
    save("hero.gltf", windows, (size_t)(end - windows));
    assert_is_the_character("hero.gltf");

    size_t size;
    uint8_t *binary = gltf_to_binary(gltf, &size);
    save("my models/hero.GLB", binary, size);
    assert_is_the_character("my models/hero.GLB");
    free(binary);
    free(windows);
    free(text);
    gltf_destroy(gltf);
    remove_scratch_folder();
}
END_TEST

START_TEST(a_buffer_is_found_beside_its_file_however_it_is_spelled) {
    static const char *const spellings[][2] = {
        {"a%20b.bin", "my models/a b.bin"},   {"c d.bin", "my models/c d.bin"},
        {"e%20f.bin", "my models/e%20f.bin"}, {"100%.bin", "my models/100%.bin"},
        {"..\\\\up.bin", "up.bin"},           {"./%C3%A9.bin", "my models/\xC3\xA9.bin"},
    };
    enter_scratch_folder();
    test_gltf *gltf = gltf_create_character();
    for (size_t i = 0; i < RTK_COUNT(spellings); i++) {
        gltf_set(gltf, "buffers/0/uri", "'%s'", spellings[i][0]);
        char *text = gltf_to_text(gltf);
        save("my models/hero.gltf", text, strlen(text));
        free(text);
        assert_cannot_load("my models/hero.gltf", RTK_IO, "hero.gltf: buffers[0].uri: my models/");
        save(spellings[i][1], gltf->data, gltf->size);
        assert_is_the_character("my models/hero.gltf");
    }
    gltf_destroy(gltf);
    remove_scratch_folder();
}
END_TEST

START_TEST(bytes_open_no_file_unless_given_a_folder) {
    enter_scratch_folder();
    test_gltf *gltf = gltf_create_character();
    gltf_set(gltf, "buffers/0/uri", "'hero.bin'");
    save("hero.bin", gltf->data, gltf->size);
    char *text = gltf_to_text(gltf);
    rtk_import_def def = {.scale = 1, .bytes = text, .size = strlen(text)};
    rtk_model *model;
    ck_assert_int_eq(rtk_model_import(NULL, &def, &model, NULL), RTK_IO);
    def.folder = scratch;
    assert_ok(rtk_model_import(NULL, &def, &model, NULL));
    rtk_release(model);
    free(text);
    gltf_destroy(gltf);
    remove_scratch_folder();
}
END_TEST

START_TEST(what_is_not_a_readable_file_is_refused_at_once) {
    enter_scratch_folder();
    assert_cannot_load("absent.glb", RTK_IO, "absent.glb: cannot open it: No such file");
    assert_cannot_load("my models", RTK_IO, "my models: it is a folder");
    ck_assert(mkfifo("pipe.glb", 0666) == 0);
    assert_cannot_load("pipe.glb", RTK_IO, "pipe.glb: it is a pipe");
    save("huge.glb", "", 0);
    ck_assert(truncate("huge.glb", RTK_MAX_FILE_BYTES + 1) == 0);
    assert_cannot_load("huge.glb", RTK_LIMIT, "past the limit of 2 GiB");
    remove_scratch_folder();
}
END_TEST

/* Most of it is a hole in a chunk of no known type, and it is mapped, so it takes no memory. */
START_TEST(a_file_of_2_gib_loads_and_one_byte_more_does_not) {
    enter_scratch_folder();
    test_gltf *gltf = gltf_create_character();
    size_t size;
    uint8_t *start = gltf_to_binary(gltf, &size);
    const uint32_t whole = RTK_MAX_FILE_BYTES, chunk[] = {whole - (uint32_t)size - 8, 'X'};
    memcpy(start + 8, &whole, sizeof whole);
    const rtk_bytes parts[] = {{start, size}, {(const uint8_t *)chunk, sizeof chunk}};
    assert_ok(rtk_file_write("hero.glb", parts, 2, NULL));
    ck_assert(truncate("hero.glb", RTK_MAX_FILE_BYTES + 1) == 0);
    int file = open("hero.glb", O_RDONLY);
    void *bytes = mmap(NULL, RTK_MAX_FILE_BYTES + 1, PROT_READ, MAP_PRIVATE, file, 0);
    ck_assert(bytes != MAP_FAILED);

    rtk_model *model;
    ck_assert_int_eq(import_bytes(bytes, RTK_MAX_FILE_BYTES + 1, &model, NULL), RTK_LIMIT);
    assert_ok(import_bytes(bytes, RTK_MAX_FILE_BYTES, &model, NULL));
    ck_assert_str_eq(rtk_model_contents(model)->nodes[1].name, "bone");
    rtk_release(model);

    /* By its path, it gets as far as asking for the memory. */
    ck_assert(truncate("hero.glb", RTK_MAX_FILE_BYTES) == 0);
    test_memory memory = {.fail_at = 1};
    rtk_allocator refusing = test_allocator(&memory);
    ck_assert_int_eq(rtk_model_load(&refusing, "hero.glb", &model, NULL), RTK_NO_MEMORY);
    munmap(bytes, RTK_MAX_FILE_BYTES + 1);
    close(file);
    free(start);
    gltf_destroy(gltf);
    remove_scratch_folder();
}
END_TEST

START_TEST(a_write_that_fails_leaves_the_old_file_whole) {
    enter_scratch_folder();
    save("take", "old", 3);
    static const uint8_t large[1 << 20];
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, usual.rlim_max});
    rtk_error error;
    rtk_status status = rtk_file_write("take", &(rtk_bytes){large, sizeof large}, 1, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_int_eq(status, RTK_IO);
    assert_contains(error.message, "take: cannot write it");
    assert_holds("take", "old");
    ck_assert(access("take.0.tmp", F_OK) != 0);
    remove_scratch_folder();
}
END_TEST

START_TEST(a_write_joins_its_parts_and_keeps_links_and_permissions) {
    enter_scratch_folder();
    save("take", "old", 3);
    ck_assert(chmod("take", 0600) == 0 && symlink("take", "latest") == 0);
    const rtk_bytes parts[] = {{(const uint8_t *)"ne", 2}, {(const uint8_t *)"w!", 2}};
    assert_ok(rtk_file_write("latest", parts, 2, NULL));
    assert_holds("take", "new!");
    struct stat about;
    ck_assert(stat("take", &about) == 0 && (about.st_mode & 0777) == 0600);
    remove_scratch_folder();
}
END_TEST

TEST_MAIN(a_byte_order_mark_crlf_and_capitals_change_nothing,
          a_buffer_is_found_beside_its_file_however_it_is_spelled,
          bytes_open_no_file_unless_given_a_folder, what_is_not_a_readable_file_is_refused_at_once,
          a_file_of_2_gib_loads_and_one_byte_more_does_not,
          a_write_that_fails_leaves_the_old_file_whole,
          a_write_joins_its_parts_and_keeps_links_and_permissions)
