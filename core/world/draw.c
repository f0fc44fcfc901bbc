#include "world/draw.h"

#include "base/maths.h"
#include "world/events.h"
#include "world/property.h"

typedef struct draw_list {
    rtk_observer observer;
    rtk_world *world;
    RTK_ARRAY(rtk_drawing) drawings;
    RTK_ARRAY(char) texts; /* While the list is open, each `text_key` is an offset into this. */
    bool is_open, is_current;
} draw_list;

static const char *const type_names[] = {"text", "box", "bar", "line", NULL};
static const char *const space_names[] = {"screen", "world", NULL};
static const char *const align_names[] = {"center", "left", "right", NULL};

static const rtk_field drawing_fields[] = {
    RTK_TEXT(rtk_drawing, text, "What a text says."),
    RTK_OBJECT(rtk_drawing, brain, "brain", "The only brain that shows it."),
    RTK_ENUM(rtk_drawing, type, type_names, "What it is."),
    RTK_ENUM(rtk_drawing, space, space_names, "Where its points are."),
    RTK_VEC3(rtk_drawing, position, "Its place, or the start of a line."),
    RTK_VEC3(rtk_drawing, to, "The end of a line."),
    RTK_VEC3(rtk_drawing, size, "Its full size.", .initial = {0.04, 0.04, 0.04}, RTK_AT_LEAST(0),
             .flags = RTK_UNIFORM),
    RTK_QUAT(rtk_drawing, rotation, "The rotation of a box in the world."),
    RTK_COLOR(rtk_drawing, color, "Its colour and opacity.", .initial = {1, 1, 1, 1}),
    RTK_COLOR(rtk_drawing, background, "The empty part of a bar.", .initial = {0, 0, 0, 0.6}),
    RTK_FLOAT(rtk_drawing, value, "How full a bar is.", .initial = {1}),
    RTK_FLOAT(rtk_drawing, thickness, "The width of its lines.", .initial = {0.003},
              RTK_RANGE(0, 1)),
    RTK_ENUM(rtk_drawing, align, align_names, "The side of it that lies at its position."),
    RTK_BOOL(rtk_drawing, filled, "Whether a box on the screen is filled.", .initial = {true}),
};

const rtk_struct rtk_drawing_table = {RTK_STRUCT("drawing", rtk_drawing, drawing_fields)};

const rtk_kind rtk_draw_kind = {
    .name = "draw",
    .help = "What a \"draw\" callback draws with.",
    .flags = RTK_KIND_UNRECORDED,
    .size = sizeof(rtk_object),
};

/* ---- Running the handlers ---- */

/* A handler may run twice for one frame, so a change that it made would not be replayed. */
static rtk_status check_unchanged(rtk_world *world, uint64_t revision) {
    for (size_t i = 0; world->store.revision != revision && i < world->store.pools.count; i++) {
        const rtk_pool *pool = world->store.pools.items[i];
        if (pool->kind->flags & (RTK_KIND_UNHASHED | RTK_KIND_UNRECORDED))
            continue;
        RTK_EACH_CHANGED (rtk_object, changed, pool, revision)
            return rtk_refuse(world, RTK_INVALID,
                              "a 'draw' callback changed %s; it may only read the world, so do "
                              "that in a 'tick' or 'frame' callback",
                              rtk_label_of(changed).text);
    }
    return RTK_OK;
}

static void run_handlers(draw_list *self, bool checks_scripts) {
    rtk_world *world = self->world;
    self->drawings.count = self->texts.count = 0;
    self->is_current = true;
    if (!rtk_first(world, &rtk_draw_connection_kind))
        return;
    const rtk_object *pen = rtk_first(world, &rtk_draw_kind);
    if (!pen && !(pen = rtk_create(world, &rtk_draw_kind, NULL, 0))) {
        rtk_defer(world, world->error.status);
        return;
    }
    if (checks_scripts)
        rtk_defer(world, rtk_gather(world));
    uint64_t revision = world->store.revision;
    self->is_open = true;
    rtk_call_connections(world, &rtk_draw_connection_kind, "draw", rtk_object_value(pen->id));
    self->is_open = false;
    if (checks_scripts)
        rtk_defer(world, rtk_gather(world));
    rtk_defer(world, check_unchanged(world, revision));
    for (size_t i = 0; i < self->drawings.count; i++) {
        rtk_drawing *drawing = &self->drawings.items[i];
        drawing->text =
            drawing->type == RTK_DRAW_TEXT ? self->texts.items + drawing->text_key : NULL;
    }
}

/* Gathering the tables of scripts twice more would cost every frame too much. */
static void frame_done(rtk_observer *observer) {
    run_handlers((draw_list *)observer, false);
}

static void restored(rtk_observer *observer) {
    ((draw_list *)observer)->is_current = false;
}

static void open_list(rtk_world *world, void *context) {
    draw_list *self = context;
    *self = (draw_list){{.frame_done = frame_done, .restored = restored}, world};
    rtk_observe(world, &self->observer);
}

static void destroy_list(rtk_world *world, void *context) {
    draw_list *self = context;
    rtk_array_free(&world->allocator, &self->drawings);
    rtk_array_free(&world->allocator, &self->texts);
}

const rtk_system rtk_draw_system = {
    .context_size = sizeof(draw_list),
    .open = open_list,
    .destroy = destroy_list,
};

/* ---- The public calls ---- */

rtk_drawing rtk_drawing_default(rtk_drawing_type type) {
    rtk_drawing drawing;
    rtk_struct_defaults(&rtk_drawing_table, &drawing);
    drawing.type = type;
    return drawing;
}

static bool keep_text(draw_list *self, rtk_drawing *drawing) {
    const char *text = drawing->text ? drawing->text : "";
    size_t start = self->texts.count, size = strlen(text) + 1;
    if (!rtk_array_reserve(&self->world->allocator, &self->texts, start + size))
        return false;
    memcpy(self->texts.items + start, text, size);
    self->texts.count += size;
    drawing->text_key = start;
    return true;
}

rtk_status rtk_draw(rtk_world *world, const rtk_drawing *drawing) {
    draw_list *self = rtk_system_context(world, &rtk_draw_system);
    if (!self)
        return RTK_NO_MEMORY;
    if (!self->is_open)
        return rtk_refuse(world, RTK_BUSY, "draw: only a 'draw' callback can draw");
    RTK_TRY_AT(rtk_def_check(world, &rtk_drawing_table, drawing), &world->error, "draw: ");
    rtk_drawing copy = *drawing;
    copy.value = rtk_clampf(copy.value, 0, 1);
    copy.rotation = rtk_quat_normalize(copy.rotation);
    if ((copy.type == RTK_DRAW_TEXT && !keep_text(self, &copy)) ||
        !rtk_array_push(&world->allocator, &self->drawings, copy))
        return rtk_out_of_memory(&world->error);
    return RTK_OK;
}

rtk_status rtk_world_drawings(rtk_world *world, const rtk_drawing **out, size_t *count) {
    *out = NULL;
    *count = 0;
    draw_list *self = rtk_system_context(world, &rtk_draw_system);
    if (!self)
        return RTK_NO_MEMORY;
    if (self->is_open)
        return rtk_refuse(world, RTK_BUSY, "drawings: a 'draw' callback cannot read the list");
    rtk_status status = RTK_OK;
    if (!self->is_current && !rtk_is_busy(world)) {
        run_handlers(self, true);
        status = rtk_settle(world);
    }
    *out = self->drawings.items;
    *count = self->drawings.count;
    return status;
}
