/* A bad file can make Assimp abort, overflow its stack or never end, so it runs in a copy of this
 * process. The copy makes its draft in shared memory, where the pointers hold for both. */
#include "io/assimp/scene.h"

#include <errno.h>
#include <stdalign.h>

enum { LEAST_SECONDS = 10, BYTES_PER_FURTHER_SECOND = 100000 };
/* Less is taken where addresses are short or rationed. */
#define MOST_SHARED_BYTES (2 * RTK_MAX_DECODED_BYTES)
#define LEAST_SHARED_BYTES (UINT64_C(1) << 24)

typedef struct shared {
    size_t size, used; /* They are in bytes, and include this struct. */
    rtk_draft draft;
    rtk_error error;
    rtk_status status;
    bool finished;
} shared;

/* Each block follows its size. Nothing is reused, because all of it is dropped together. */
static void *reallocate(void *context, void *block, size_t size) {
    shared *self = context;
    size_t start = rtk_align_up(self->used + sizeof size, alignof(max_align_t));
    if (!size || start > self->size || size > self->size - start)
        return NULL;
    size_t *fresh = (size_t *)((char *)self + start);
    size_t old_size = block ? ((size_t *)block)[-1] : 0;
    fresh[-1] = size;
    self->used = start + size;
    return block ? memcpy(fresh, block, old_size < size ? old_size : size) : fresh;
}

static shared *create_shared(void) {
    for (uint64_t size = MOST_SHARED_BYTES; size >= LEAST_SHARED_BYTES; size /= 2) {
        shared *self = size <= SIZE_MAX ? rtk_os_shared_create((size_t)size) : NULL;
        if (!self)
            continue;
        *self = (shared){(size_t)size, sizeof *self, {.model = rtk_model_default(), .unit = 1}};
        self->draft.arena.allocator = (rtk_allocator){reallocate, self};
        return self;
    }
    return NULL;
}

static void destroy_shared(void *memory) {
    rtk_os_shared_destroy(memory, ((shared *)memory)->size);
}

typedef struct job {
    rtk_assimp reader;
    shared *answer;
} job;

static void run_job(void *context) {
    job *self = context;
    self->reader.draft = &self->answer->draft;
    self->reader.error = &self->answer->error;
    self->answer->status = rtk_assimp_convert(&self->reader);
    self->answer->finished = true;
}

rtk_status rtk_assimp_convert_apart(const rtk_assimp *reader) {
    rtk_draft *draft = reader->draft;
    job work = {*reader, create_shared()};
    if (!work.answer)
        return rtk_out_of_memory(reader->error);
    draft->borrowed = work.answer->draft.borrowed = work.answer;
    draft->return_borrowed = work.answer->draft.return_borrowed = destroy_shared;
    unsigned seconds = LEAST_SECONDS + (unsigned)(reader->file.size / BYTES_PER_FURTHER_SECOND);
    rtk_os_ending ending;
    if (!rtk_os_run_isolated(run_job, &work, seconds, &ending)) {
        char reason[100];
        rtk_os_error_text(errno, reason, sizeof reason);
        return rtk_fail(reader->error, RTK_IO, "cannot start a process for Assimp: %s", reason);
    }
    if (!work.answer->finished)
        return rtk_fail(reader->error, RTK_MALFORMED,
                        "Assimp crashed on it, or took over %u s (%s): convert it to glTF", seconds,
                        ending.killed_by ? ending.killed_by : "it exited");
    if (work.answer->status != RTK_OK)
        return rtk_fail(reader->error, work.answer->status, "%s", work.answer->error.message);
    rtk_arena own = draft->arena;
    *draft = work.answer->draft;
    draft->arena = own;
    return RTK_OK;
}
