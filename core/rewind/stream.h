/* Bytes in a chain of equal chunks: it grows without moving, and any chunk can serve again. */
#ifndef RTK_REWIND_STREAM_H
#define RTK_REWIND_STREAM_H

#include "rewind/blocks.h"

enum { RTK_CHUNK_SIZE = 1024 };

typedef struct rtk_stream_place {
    struct rtk_chunk *chunk;
    size_t offset;
} rtk_stream_place;

/* Starts as all zeros. */
typedef struct rtk_stream {
    struct rtk_chunk *first;
    rtk_stream_place end;
    size_t chunk_count;
} rtk_stream;

static inline rtk_stream_place rtk_stream_start(const rtk_stream *stream) {
    return (rtk_stream_place){stream->first, 0};
}

/* False when out of memory, with a part written. */
bool rtk_stream_write(rtk_blocks *blocks, rtk_stream *stream, const void *bytes, size_t size);
/* With NULL for `out`, skips. */
void rtk_stream_read(rtk_stream_place *place, void *out, size_t size);
/* Drops all that follows the place. */
void rtk_stream_cut(rtk_blocks *blocks, rtk_stream *stream, rtk_stream_place place);
void rtk_stream_clear(rtk_blocks *blocks, rtk_stream *stream);

#endif
