/* Rewrites COLLADA's text into what Assimp can read. */
#include "base/key.h"
#include "io/assimp/scene.h"
#include "io/text.h"

/* Assimp refuses some numbers if space comes before them, which XML allows. */
static bool trim_elements(rtk_arena *arena, rtk_bytes *text) {
    uint8_t *trimmed = rtk_arena_allocate(arena, text->size, 1);
    size_t size = 0;
    for (size_t i = 0; trimmed && i < text->size; i++) {
        if (text->data[i] > ' ' || (size && trimmed[size - 1] != '>'))
            trimmed[size++] = text->data[i];
    }
    *text = (rtk_bytes){trimmed, size};
    return trimmed != NULL;
}

/* ---- Morphs ----
 *
 * Assimp misreads a <morph>, and then leaves out its mesh or refuses the whole file. So each is cut
 * out with the channels of its weights, and whatever named it names its base mesh. */

/* Up to and including the first `end`; empty if there is none. */
static rtk_bytes through(rtk_bytes text, const char *end) {
    rtk_bytes rest = rtk_text_after(text, end);
    return (rtk_bytes){text.data, rest.data ? text.size - rest.size : 0};
}

/* An element cannot reach past the next of its name. Looking no further keeps a file of unclosed
 * ones from taking quadratic time. Empty unless the text starts with `tag`. */
static rtk_bytes before_next(rtk_bytes text, const char *tag) {
    if (!rtk_text_starts(text, tag))
        return (rtk_bytes){text.data, 0};
    rtk_bytes rest = rtk_text_after(rtk_text_skip(text, 1), tag);
    return (rtk_bytes){text.data, rest.data ? text.size - rest.size - strlen(tag) : text.size};
}

static bool is_quote(uint8_t c) {
    return c == '"' || c == '\'';
}

static rtk_bytes until_quote(rtk_bytes text) {
    size_t size = 0;
    while (size < text.size && !is_quote(text.data[size]))
        size++;
    return (rtk_bytes){text.data, size};
}

/* Of the tag that the text starts in. `name` ends in '='. Empty if there is none. */
static rtk_bytes attribute(rtk_bytes text, const char *name) {
    rtk_bytes rest = through(text, ">");
    while ((rest = rtk_text_after(rest, name)).size) {
        if (rest.data[-(ptrdiff_t)strlen(name) - 1] <= ' ' && is_quote(rest.data[0]))
            return until_quote(rtk_text_skip(rest, 1));
    }
    return (rtk_bytes){text.data, 0};
}

static uint64_t key_of(rtk_bytes id) {
    return rtk_hash_bytes(0, id.data, id.size) | 1;
}

/* The morph controller that the text starts with, or nothing. */
static rtk_bytes morph_at(rtk_bytes text) {
    rtk_bytes whole = through(before_next(text, "<controller"), "</controller>");
    return rtk_text_after(whole, "<morph").data ? whole : (rtk_bytes){0};
}

/* Likewise a channel whose target is no part of a node. */
static rtk_bytes weight_channel_at(rtk_bytes text) {
    text = before_next(text, "<channel");
    if (!text.size || rtk_text_after(attribute(text, "target="), "/").data)
        return (rtk_bytes){0};
    rtk_bytes tag = through(text, ">");
    return tag.size && tag.data[tag.size - 2] == '/' ? tag : through(text, "</channel>");
}

/* From each morph's id to where its base mesh's reference, "#id", is in the file. */
static rtk_status find_morphs(rtk_assimp *self, rtk_map *bases) {
    for (rtk_bytes rest = self->file; rest.size; rest = rtk_text_skip(rest, 1)) {
        rtk_bytes morph = rest.data[0] == '<' ? morph_at(rest) : (rtk_bytes){0};
        if (!morph.size)
            continue;
        rtk_bytes id = attribute(morph, "id=");
        rtk_bytes base = attribute(rtk_text_after(morph, "<morph"), "source=");
        rtk_map_entry *entry = rtk_map_insert(&self->draft->arena.allocator, bases, key_of(id));
        if (!entry)
            return rtk_out_of_memory(self->error);
        entry->number = (uint64_t)(base.data - self->file.data);
        RTK_TRY(rtk_assimp_warn(self, "morph '%.*s': left out, as COLLADA's are not supported",
                                id.size < 100 ? (int)id.size : 100, (const char *)id.data));
        rest = rtk_text_skip(rest, morph.size - 1);
    }
    return RTK_OK;
}

/* What the text starts with, and what is to stand for it. */
typedef struct rewriting {
    size_t size;
    rtk_bytes replacement;
} rewriting;

static rewriting rewrite(rtk_bytes file, const rtk_map *bases, rtk_bytes text) {
    size_t cut = text.data[0] == '<' ? morph_at(text).size + weight_channel_at(text).size : 0;
    if (cut)
        return (rewriting){cut, {text.data, 0}};
    if (text.data[0] == '#' && text.data > file.data && is_quote(text.data[-1])) {
        rtk_bytes id = until_quote(rtk_text_skip(text, 1));
        const rtk_map_entry *base = rtk_map_find(bases, key_of(id));
        if (base)
            return (rewriting){1 + id.size, until_quote(rtk_text_skip(file, base->number))};
    }
    return (rewriting){1, {text.data, 1}};
}

/* Returns the size. With no `out` it only counts. */
static size_t copy_without_morphs(rtk_bytes file, const rtk_map *bases, uint8_t *out) {
    size_t size = 0;
    for (rtk_bytes rest = file; rest.size;) {
        rewriting next = rewrite(file, bases, rest);
        if (out)
            memcpy(out + size, next.replacement.data, next.replacement.size);
        size += next.replacement.size;
        rest = rtk_text_skip(rest, next.size);
    }
    return size;
}

static rtk_status cut_morphs(rtk_assimp *self, rtk_map *bases) {
    RTK_TRY(find_morphs(self, bases));
    size_t size = copy_without_morphs(self->file, bases, NULL);
    if (size > RTK_MAX_FILE_BYTES)
        return rtk_fail(self->error, RTK_LIMIT, "its references are past the limit of 2 GiB");
    uint8_t *text = rtk_assimp_new(self, uint8_t, size);
    if (!text)
        return rtk_out_of_memory(self->error);
    self->file = (rtk_bytes){text, copy_without_morphs(self->file, bases, text)};
    return RTK_OK;
}

rtk_status rtk_assimp_prepare_collada(rtk_assimp *self) {
    if (!trim_elements(&self->draft->arena, &self->file))
        return rtk_out_of_memory(self->error);
    if (!rtk_text_after(self->file, "<morph").data)
        return RTK_OK;
    rtk_map bases = {0};
    rtk_status status = cut_morphs(self, &bases);
    rtk_map_free(&self->draft->arena.allocator, &bases);
    return status;
}
