#include "animation/clip/sparse_tracks.h"

#include "animation/clip/packed_rotation.h"
#include "base/curve.h"

enum {
    LONGEST_SPAN = INT16_MAX, /* Of a page, or between two keys: what 16-bit stamps can compare. */
    SHORTEST_SPAN = 16,
    SHORTEST_PAGE = 4096, /* Any shorter, and the table would outweigh the keys. */
    WIDEST_TURN = 45,     /* Degrees between two keys; see gently_even_share in the kernels. */
};

/* The most that rounding a key's time may move a track, in its own units. */
#define SHIFT_TOLERANCE 1e-4

/* ---- Stamping ---- */

typedef struct stamper {
    const rtk_keys *keys;
    double start;
    uint32_t room;
    rtk_stamped_keys out;
} stamper;

static void append(stamper *self, uint32_t stamp, const float *value) {
    memcpy(self->out.values[self->out.count], value, self->keys->width * sizeof *value);
    self->out.stamps[self->out.count++] = stamp;
}

/* In the units of the track, which for a rotation are half radians. */
static double distance(const rtk_keys *keys, const float *a, const float *b) {
    if (keys->rotation)
        return rtk_radians(rtk_quat_angle(rtk_key_rotation(a), rtk_key_rotation(b))) / 2;
    return rtk_vec3_distance((rtk_vec3){a[0], a[1], a[2]}, (rtk_vec3){b[0], b[1], b[2]});
}

/* Adds a key, after as many on the way to it as the kernels need. `shift` is how far rounding
 * moved either end, in stamps. False if the track does not suit. */
static bool extend(stamper *self, uint32_t stamp, const float *value, double shift) {
    uint32_t last = self->out.stamps[self->out.count - 1], span = stamp - last;
    double way = distance(self->keys, self->out.values[self->out.count - 1], value);
    double turns = self->keys->rotation ? 2 * rtk_degrees(way) / WIDEST_TURN : 1;
    uint32_t pieces = (uint32_t)ceil(rtk_max(turns, (double)span / LONGEST_SPAN));
    if (span < SHORTEST_SPAN || way * shift > SHIFT_TOLERANCE * span ||
        pieces > self->room - self->out.count)
        return false;
    for (uint64_t piece = 1; piece < pieces; piece++) {
        uint32_t between = last + (uint32_t)(span * piece / pieces);
        float passed[4];
        rtk_keys_sample(self->keys, self->start + between / RTK_STAMPS_A_SECOND, passed);
        append(self, between, passed);
    }
    append(self, stamp, value);
    return true;
}

static bool stamp_all(stamper *self, uint32_t length) {
    const rtk_keys *keys = self->keys;
    const float *value = keys->values;
    uint32_t stamp = 0;
    double last_shift = 0;
    append(self, 0, value);
    for (uint32_t key = 0; key < keys->count; key++) {
        double exact = (keys->times[key] - self->start) * RTK_STAMPS_A_SECOND;
        stamp = (uint32_t)rtk_min(round(exact), length);
        value = keys->values + (size_t)key * keys->width;
        double shift = fabs(exact - stamp);
        if ((key || stamp) && !extend(self, stamp, value, rtk_max(shift, last_shift)))
            return false;
        last_shift = shift;
    }
    return stamp == length || extend(self, length, value, 0);
}

/* A page must leave room in the window for the key that lies past its end. */
static uint32_t longest_page(const rtk_stamped_keys *track) {
    const uint32_t held = RTK_SPARSE_WINDOW - 1;
    uint32_t longest = LONGEST_SPAN;
    for (uint32_t i = held; i < track->count; i++) {
        if (track->stamps[i] - track->stamps[i - held] < longest)
            longest = track->stamps[i] - track->stamps[i - held];
    }
    return longest;
}

bool rtk_keys_stamp(rtk_arena *scratch, const rtk_keys *keys, double start, double end,
                    rtk_stamped_keys *out) {
    double length = round((end - start) * RTK_STAMPS_A_SECOND);
    *out = (rtk_stamped_keys){0};
    if (!(length >= SHORTEST_SPAN && length <= INT32_MAX))
        return true;
    /* With more keys added than this, the track's float keys would be the smaller. */
    stamper self = {keys, start, .room = 3 * keys->count + 8};
    self.out.stamps = rtk_arena_new(scratch, uint32_t, self.room);
    self.out.values = rtk_arena_allocate(scratch, self.room, sizeof *self.out.values);
    if (!self.out.stamps || !self.out.values)
        return false;
    if (stamp_all(&self, (uint32_t)length))
        self.out.longest_page = longest_page(&self.out);
    if (self.out.longest_page >= SHORTEST_PAGE)
        *out = self.out;
    return true;
}

/* ---- Packing ---- */

static void pack_rotations(const rtk_stamped_keys *track, int16_t *out) {
    rtk_quat before = {0, 0, 0, 0};
    for (uint32_t key = 0; key < track->count; key++)
        rtk_pack_rotation(track->values[key], &before, out + 4 * (size_t)key, 1);
}

static void pack_vectors(const rtk_stamped_keys *track, int16_t *out, float *ranges, size_t plane) {
    for (size_t axis = 0; axis < 3; axis++) {
        double least = track->values[0][axis], most = least;
        for (uint32_t key = 1; key < track->count; key++) {
            least = rtk_min(least, track->values[key][axis]);
            most = rtk_max(most, track->values[key][axis]);
        }
        double middle = (least + most) / 2, step = (most - middle) / INT16_MAX;
        ranges[axis * plane] = (float)middle;
        ranges[(3 + axis) * plane] = (float)step;
        for (size_t key = 0; step > 0 && key < track->count; key++)
            out[4 * key + axis] = (int16_t)lround((track->values[key][axis] - middle) / step);
    }
}

/* Fills in one column of the table. `first` is the place of the track's first key. */
static void index_track(const rtk_sparse_tracks *self, const rtk_stamped_keys *track,
                        uint32_t first, uint32_t *column) {
    uint32_t next = 0;
    for (size_t start = 0; start < self->length; start += self->page_length) {
        while (track->stamps[next] <= start)
            next++;
        *column = first + next;
        column += rtk_align_up(self->count, RTK_LANES);
    }
}

const rtk_sparse_tracks *rtk_sparse_pack(rtk_arena *arena, const rtk_stamped_keys *tracks,
                                         uint32_t count, bool rotations, double start) {
    rtk_sparse_tracks head = {start, tracks->stamps[tracks->count - 1], LONGEST_SPAN, count};
    size_t keys = 0, columns = rtk_align_up(count, RTK_LANES);
    for (uint32_t i = 0; i < count; i++) {
        keys += tracks[i].count;
        if (tracks[i].longest_page < head.page_length)
            head.page_length = tracks[i].longest_page;
    }
    size_t entries = columns * ((head.length - 1) / head.page_length + 1);
    size_t floats = rotations ? 0 : 5 * (size_t)count + columns;
    size_t size = sizeof head + entries * sizeof *head.pages + floats * sizeof *head.ranges +
                  keys * 4 * sizeof *head.values + (keys + RTK_SPARSE_WINDOW) * sizeof *head.stamps;
    rtk_sparse_tracks *self = rtk_arena_allocate(arena, 1, size);
    if (!self)
        return NULL;
    uint32_t *pages = (void *)(self + 1);
    float *ranges = (void *)(pages + entries);
    int16_t *values = (void *)(ranges + floats);
    uint16_t *stamps = (void *)(values + 4 * keys);
    *self = head;
    self->pages = pages;
    self->ranges = rotations ? NULL : ranges;
    self->values = values;
    self->stamps = stamps;

    uint32_t first = 0;
    for (uint32_t i = 0; i < count; first += tracks[i++].count) {
        if (rotations)
            pack_rotations(&tracks[i], values + 4 * (size_t)first);
        else
            pack_vectors(&tracks[i], values + 4 * (size_t)first, ranges + i, count);
        for (uint32_t key = 0; key < tracks[i].count; key++)
            stamps[first + key] = (uint16_t)tracks[i].stamps[key];
        index_track(self, &tracks[i], first, pages + i);
    }
    for (size_t spare = count; spare < columns; spare++)
        index_track(self, tracks, 0, pages + spare);
    return self;
}

/* ---- Unpacking ---- */

bool rtk_sparse_unpack(rtk_arena *arena, const rtk_sparse_tracks *self, uint32_t track,
                       rtk_keys *out) {
    const size_t first = self->pages[track] - 1;
    const uint16_t *stamps = self->stamps + first;
    out->count = 1;
    for (uint32_t stamp = 0; stamp < self->length; out->count++)
        stamp += (uint16_t)(stamps[out->count] - stamp);
    double *times = rtk_arena_new(arena, double, out->count);
    float *value = rtk_arena_new(arena, float, (size_t)out->count * out->width);
    out->times = times;
    out->values = value;
    if (!times || !value)
        return false;
    for (uint32_t key = 0, stamp = 0; key < out->count; key++, value += out->width) {
        const int16_t *packed = self->values + 4 * (first + key);
        stamp += (uint16_t)(stamps[key] - stamp);
        times[key] = self->start + stamp / RTK_STAMPS_A_SECOND;
        if (!self->ranges)
            rtk_unpack_rotation(packed, 1, value);
        for (size_t axis = 0; self->ranges && axis < 3; axis++) {
            const float *middle = self->ranges + axis * self->count + track;
            value[axis] = *middle + (float)packed[axis] * middle[3 * (size_t)self->count];
        }
    }
    return true;
}
