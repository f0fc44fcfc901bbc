#include "rewind/stream.h"

#include <string.h>

enum { ROOM = RTK_CHUNK_SIZE - sizeof(void *) };

struct rtk_chunk {
    struct rtk_chunk *next;
    uint8_t bytes[ROOM];
};

static size_t span_at(const rtk_stream_place *place, size_t wanted) {
    return wanted < ROOM - place->offset ? wanted : ROOM - place->offset;
}

bool rtk_stream_write(rtk_blocks *blocks, rtk_stream *stream, const void *bytes, size_t size) {
    rtk_stream_place *end = &stream->end;
    for (size_t done = 0; done < size;) {
        if (!end->chunk || end->offset == ROOM) {
            struct rtk_chunk *chunk = rtk_block_take(blocks, sizeof *chunk);
            if (!chunk)
                return false;
            chunk->next = NULL;
            *(end->chunk ? &end->chunk->next : &stream->first) = chunk;
            *end = (rtk_stream_place){chunk, 0};
            stream->chunk_count++;
        }
        size_t span = span_at(end, size - done);
        memcpy(end->chunk->bytes + end->offset, (const uint8_t *)bytes + done, span);
        end->offset += span;
        done += span;
    }
    return true;
}

void rtk_stream_read(rtk_stream_place *place, void *out, size_t size) {
    for (size_t done = 0; done < size;) {
        if (place->offset == ROOM)
            *place = (rtk_stream_place){place->chunk->next, 0};
        size_t span = span_at(place, size - done);
        if (out)
            memcpy((uint8_t *)out + done, place->chunk->bytes + place->offset, span);
        place->offset += span;
        done += span;
    }
}

void rtk_stream_cut(rtk_blocks *blocks, rtk_stream *stream, rtk_stream_place place) {
    struct rtk_chunk **link = place.chunk ? &place.chunk->next : &stream->first;
    while (*link) {
        struct rtk_chunk *chunk = *link;
        *link = chunk->next;
        rtk_block_give(blocks, chunk, sizeof *chunk);
        stream->chunk_count--;
    }
    stream->end = place;
}

void rtk_stream_clear(rtk_blocks *blocks, rtk_stream *stream) {
    rtk_stream_cut(blocks, stream, (rtk_stream_place){0});
}
