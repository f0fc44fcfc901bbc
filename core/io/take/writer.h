/* Writing the pieces of a take's body. Running out of memory is remembered, to be asked once. */
#ifndef RTK_IO_TAKE_WRITER_H
#define RTK_IO_TAKE_WRITER_H

#include "io/take/take.h"

typedef struct rtk_take_writer {
    const rtk_allocator *allocator;
    RTK_ARRAY(uint8_t) bytes;
    bool failed;
} rtk_take_writer;

void rtk_take_put_bytes(rtk_take_writer *self, const void *bytes, size_t size);
void rtk_take_put_unsigned(rtk_take_writer *self, uint64_t number, size_t size);
void rtk_take_put_text(rtk_take_writer *self, const char *text);
/* Of a type that rtk_take_value_types has. */
void rtk_take_put_value(rtk_take_writer *self, rtk_value value);
void rtk_take_put_frame(rtk_take_writer *self, const rtk_logged_frame *frame);

#endif
