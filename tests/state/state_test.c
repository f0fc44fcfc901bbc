/* The field tables describe all state, in the core and in the Lua bindings. */
#include "support/test.h"

#include "lua_bindings/catalog.h"
#include "lua_bindings/command/system.h"
#include "save/layout.h"
#include "support/state_audit.h"
#include "world/property.h"

#include <retake/lua.h>

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>

#define assert_clean(audit) ck_assert_msg(!(audit).faults, "%s", (audit).text)

START_TEST(every_byte_of_every_kind_has_one_row) {
    state_audit audit = {0};
    const rtk_kind *kind;
    for (size_t i = 0; (kind = rtkl_kind_at(i)); i++)
        audit_kind(&audit, kind);
    assert_clean(audit);
}
END_TEST

START_TEST(every_kind_is_found_by_its_name) {
    const rtk_kind *kind;
    for (size_t i = 0; (kind = rtkl_kind_at(i)); i++)
        ck_assert_msg(rtkl_find_kind(kind->name) == kind, "two kinds are named %s", kind->name);
    ck_assert_ptr_nonnull(rtkl_find_kind("entity"));
    ck_assert_ptr_nonnull(rtkl_find_kind("data"));
    ck_assert_ptr_nonnull(rtkl_find_kind("extension.custom"));
    ck_assert_ptr_null(rtkl_find_kind("body"));
}
END_TEST

static const rtk_layout *find_part(const rtk_kind_layout *kind, const char *name) {
    for (unsigned i = 0; i < kind->part_count; i++) {
        if (strcmp(kind->parts[i].name, name) == 0)
            return &kind->parts[i];
    }
    return NULL;
}

/* A load converts between floats and doubles. */
static int widened(int type) {
    return type == RTK_SAVED_FLOAT ? RTK_SAVED_DOUBLE : type;
}

static bool has_row(const rtk_layout *part, int type, const char *name) {
    for (size_t i = 0; i < part->rows.count; i++) {
        const rtk_row *row = &part->rows.items[i];
        if (widened((int)row->type) == widened(type) && strcmp(row->name, name) == 0)
            return true;
    }
    return false;
}

/* A load passes over a row that it does not know, so a renamed one would be lost in silence. Each
 * line of the file is "kind/list", and then the type and the name of each row. */
START_TEST(every_row_of_version_1_saves_is_still_read) {
    FILE *file = fopen("tests/lua/save/fixture/version_1_rows.txt", "r");
    ck_assert_ptr_nonnull(file);
    rtk_arena arena = {0};
    int parts = 0;
    for (char line[4096]; fgets(line, sizeof line, file); parts++) {
        char *list = strchr(strtok(line, ","), '/');
        *list++ = '\0';
        const rtk_kind *kind = rtkl_find_kind(line);
        ck_assert_msg(kind, "the kind '%s' is gone", line);
        const rtk_layout *part = find_part(rtk_lay_out(&arena, kind), list);
        ck_assert_msg(part, "%s: the list '%s' is gone", line, list);
        for (const char *row; (row = strtok(NULL, ",\r\n"));)
            ck_assert_msg(has_row(part, row[0] - '0', row + 2),
                          "%s/%s: the row '%s' is gone, or has another type", line, list, row + 2);
    }
    ck_assert_int_eq(parts, 158);
    rtk_arena_free(&arena);
    fclose(file);
}
END_TEST

/* Lua calls it with a world. Its upvalue is the audit. */
static int audit_world(lua_State *L) {
    state_audit *audit = lua_touserdata(L, lua_upvalueindex(1));
    rtk_world *world = rtk_lua_to_world(L, 1);
    assert_ok(rtk_gather(world));
    for (size_t i = 0; i < world->store.pools.count; i++) {
        const rtk_kind *kind = world->store.pools.items[i]->kind;
        if (rtkl_find_kind(kind->name) != kind)
            audit_fault(audit, "kind '%s' is missing from the catalog", kind->name);
        state_audit tables = {0};
        audit_kind(&tables, kind);
        if (!tables.faults)
            audit_objects(audit, world, kind);
    }
    return 0;
}

START_TEST(running_worlds_hold_what_their_rows_say) {
    state_audit audit = {0};
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    rtk_lua_open(L, "scripts");
    luaL_requiref(L, "retake.system", rtkl_open_system, false);
    ck_assert_msg(!luaL_loadfile(L, "tests/state/worlds.lua"), "%s", lua_tostring(L, -1));
    lua_pushlightuserdata(L, &audit);
    lua_pushcclosure(L, audit_world, 1);
    ck_assert_msg(!lua_pcall(L, 1, 0, 0), "%s", lua_tostring(L, -1));
    lua_close(L);
    assert_clean(audit);
}
END_TEST

/* ---- The audit itself, on a kind with each mistake in turn ---- */

typedef struct sample {
    rtk_object object;
    rtk_id target;      /* Bytes 32 to 39. */
    rtk_stored payload; /* 40 to 63. */
    int16_t counts[3];  /* 64 to 69. */
    bool ready;         /* 70. */
    uint8_t unused;
} sample;

enum { TARGET, PAYLOAD, COUNTS, READY, UNUSED, ROWS };

static const rtk_field sample_fields[ROWS] = {
    RTK_STATE_OBJECT(sample, target), RTK_STATE(sample, payload),  RTK_STATE(sample, counts),
    RTK_STATE(sample, ready),         RTK_PADDING(sample, unused),
};

/* Audits a living sample whose table has one row replaced. */
static state_audit audit_sample(size_t row, rtk_field replacement) {
    rtk_field fields[ROWS];
    memcpy(fields, sample_fields, sizeof fields);
    fields[row] = replacement;
    rtk_struct table = {RTK_STRUCT("sample", sample, fields)};
    rtk_kind kind = {.name = "test", .size = sizeof(sample), .fields = &table};
    state_audit audit = {0};
    audit_kind(&audit, &kind);
    if (audit.faults)
        return audit;

    rtk_world_def def = rtk_world_default();
    rtk_world *world;
    assert_ok(rtk_world_create(&def, &world, NULL));
    sample *self = rtk_create(world, &kind, NULL, 0);
    self->target = rtk_world_id(world);
    self->ready = true;
    assert_ok(rtk_value_store(world, rtk_text_value("hello"), &self->payload));
    audit_objects(&audit, world, &kind);
    rtk_world_destroy(world);
    return audit;
}

static const struct {
    size_t row;
    rtk_field replacement;
    const char *message;
} mistakes[] = {
    {COUNTS,
     {"counts", .flags = RTK_COMPUTED},
     "kind 'test': bytes 64 to 69 have no row, after `payload` of struct sample"},
    {UNUSED, {"unused", .flags = RTK_COMPUTED}, "bytes 71 to 71 have no row"},
    {READY, RTK_INT(sample, ready, ""), "`ready` and `unused` overlap"},
    {UNUSED, RTK_FIELD(RTK_FIELD_INT, sample, unused, ""), "`unused` goes past the end"},
    {COUNTS, RTK_STATE_OBJECT(sample, counts), "`counts` has 6 bytes, but its row's type has 8"},
    {READY, RTK_STATE_ROW("immune", RTK_FIELD_BOOL, sample, ready, NULL),
     "two rows are named `immune`"},
    {TARGET,
     {"target", .type = RTK_FIELD_DOUBLE, .offset = offsetof(sample, target) + 4},
     "the number `target` is not at a multiple of 8 bytes"},
    {UNUSED, RTK_STATE(sample, unused), "`unused` is not declared as padding"},
    {READY, RTK_FIELD(RTK_FIELD_UINT8, sample, ready, ""), "is only for hidden rows"},
    {TARGET, RTK_STATE_UINT64(sample, target), "`target` holds a key"},
    {TARGET, RTK_STATE_ASSET(sample, target), "`target` holds something other"},
    {PAYLOAD, RTK_STATE_UINT64(sample, payload), "`payload[0]` holds a key"},
    {READY, RTK_PADDING(sample, ready), "`ready` holds something other"},
};

START_TEST(the_audit_names_each_mistake) {
    state_audit audit = audit_sample(TARGET, sample_fields[TARGET]);
    assert_clean(audit);
    for (size_t i = 0; i < RTK_COUNT(mistakes); i++) {
        audit = audit_sample(mistakes[i].row, mistakes[i].replacement);
        assert_contains(audit.text, mistakes[i].message);
    }
}
END_TEST

START_TEST(the_audit_names_a_list_without_a_table) {
    state_audit audit = {0};
    audit_kind(&audit, &(rtk_kind){.name = "test",
                                   .size = sizeof(rtk_object),
                                   .lists = {{"members", sizeof(rtk_id)}}});
    assert_contains(audit.text, "kind 'test', list 'members': bytes 0 to 7 have no row");
}
END_TEST

START_TEST(hidden_rows_are_not_properties) {
    rtk_struct table = {RTK_STRUCT("sample", sample, sample_fields)};
    rtk_kind kind = {.name = "test", .size = sizeof(sample), .fields = &table};
    rtk_world_def def = rtk_world_default();
    rtk_world *world;
    assert_ok(rtk_world_create(&def, &world, NULL));
    const sample *self = rtk_create(world, &kind, NULL, 0);
    ck_assert_uint_eq(rtk_fields(world, self->object.id, NULL, 0), 0);
    for (size_t i = 0; i < ROWS; i++) {
        rtk_value value;
        ck_assert_int_eq(rtk_get(world, self->object.id, sample_fields[i].name, &value),
                         RTK_NOT_FOUND);
    }
    rtk_world_destroy(world);
}
END_TEST

TEST_MAIN(every_byte_of_every_kind_has_one_row, every_kind_is_found_by_its_name,
          every_row_of_version_1_saves_is_still_read, running_worlds_hold_what_their_rows_say,
          the_audit_names_each_mistake, the_audit_names_a_list_without_a_table,
          hidden_rows_are_not_properties)
