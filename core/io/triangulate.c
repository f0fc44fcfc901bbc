/* Ear clipping. Cutting off an ear changes only its two neighbours, so a queue holds the corners
 * that are worth a test. Only a reflex corner can lie inside an ear, and a tree of boxes over runs
 * of the outline finds those. A face of n sides then takes about n log n steps. */
#include "io/triangulate.h"

#include "base/maths.h"

enum {
    SMALL_FACE = 16, /* One of up to this many sides is cut without allocating. */
    /* A tangled outline could take quadratic time, so past this the rest is cut without tests. */
    STEPS_PER_CORNER = 400,
};

typedef struct point {
    double x, y;
} point;

typedef struct corner {
    point at;
    uint32_t previous, next;
    uint32_t next_in_queue;
    bool queued, reflex, cut;
} corner;

typedef struct box {
    point least, most;
} box;

typedef struct outline {
    corner *corners;
    box *boxes; /* Box i holds boxes 2i and 2i + 1, and box `leaves + i` holds corner i. */
    uint32_t count, leaves;
    uint32_t first_in_queue, last_in_queue, queue_length;
    int64_t steps_left;
} outline;

static const box no_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

/* It is positive where `c` lies to the left of the line from `a` to `b`. */
static double side(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static box joined(box a, box b) {
    return (box){{rtk_min(a.least.x, b.least.x), rtk_min(a.least.y, b.least.y)},
                 {rtk_max(a.most.x, b.most.x), rtk_max(a.most.y, b.most.y)}};
}

/* Drops the axis that the face looks along, in the way that leaves it anticlockwise. */
static void flatten(outline *self, const rtk_vec3 *points, const uint32_t *face) {
    double normal[3] = {0};
    for (uint32_t i = 0; i < self->count; i++) {
        rtk_vec3 a = points[face[i]], b = points[face[(i + 1) % self->count]];
        normal[0] += ((double)a.y - b.y) * ((double)a.z + b.z);
        normal[1] += ((double)a.z - b.z) * ((double)a.x + b.x);
        normal[2] += ((double)a.x - b.x) * ((double)a.y + b.y);
    }
    int axis = fabs(normal[1]) > fabs(normal[0]);
    axis = fabs(normal[2]) > fabs(normal[axis]) ? 2 : axis;
    for (uint32_t i = 0; i < self->count; i++) {
        const double p[] = {points[face[i]].x, points[face[i]].y, points[face[i]].z};
        self->corners[i] = (corner){
            .at = {p[(axis + 1) % 3], normal[axis] < 0 ? -p[(axis + 2) % 3] : p[(axis + 2) % 3]},
            .previous = (i ? i : self->count) - 1,
            .next = (i + 1) % self->count};
    }
}

/* A straight corner counts too, because no cut may pass through it. */
static bool is_reflex(const outline *self, const corner *c) {
    return !(side(self->corners[c->previous].at, c->at, self->corners[c->next].at) > 0);
}

static void set_reflex(outline *self, uint32_t index, bool reflex) {
    corner *c = &self->corners[index];
    if (c->reflex == reflex)
        return;
    c->reflex = reflex;
    size_t at = (size_t)self->leaves + index;
    self->boxes[at] = reflex ? (box){c->at, c->at} : no_box;
    while (at /= 2)
        self->boxes[at] = joined(self->boxes[2 * at], self->boxes[2 * at + 1]);
}

static bool touches(const point ear[3], const box *around_ear, const box *b) {
    if (b->least.x > around_ear->most.x || b->most.x < around_ear->least.x ||
        b->least.y > around_ear->most.y || b->most.y < around_ear->least.y)
        return false;
    for (int i = 0; i < 3; i++) {
        point from = ear[i], to = ear[(i + 1) % 3];
        point innermost = {to.y > from.y ? b->least.x : b->most.x,
                           to.x > from.x ? b->most.y : b->least.y};
        if (side(from, to, innermost) < 0)
            return false;
    }
    return true;
}

/* An outline passes a point twice where a hole is bridged, and that twin is in nobody's way. */
static bool is_corner_of(const point ear[3], point p) {
    for (int i = 0; i < 3; i++) {
        if (ear[i].x == p.x && ear[i].y == p.y)
            return true;
    }
    return false;
}

static bool is_ear(outline *self, const corner *c) {
    if (c->reflex)
        return false;
    const point ear[] = {self->corners[c->previous].at, c->at, self->corners[c->next].at};
    box around = no_box;
    for (int i = 0; i < 3; i++)
        around = joined(around, (box){ear[i], ear[i]});
    for (size_t at = 1; at; self->steps_left--) {
        bool touched = touches(ear, &around, &self->boxes[at]);
        if (touched && at < self->leaves) {
            at *= 2;
            continue;
        }
        if (touched && !is_corner_of(ear, self->boxes[at].least))
            return false;
        while (at % 2)
            at /= 2;
        at += at != 0;
    }
    return true;
}

static void enqueue(outline *self, uint32_t index) {
    self->steps_left--;
    if (self->corners[index].queued)
        return;
    self->corners[index].queued = true;
    if (self->queue_length++)
        self->corners[self->last_in_queue].next_in_queue = index;
    else
        self->first_in_queue = index;
    self->last_in_queue = index;
}

/* Finds nothing once the queue is empty. */
static bool find_ear(outline *self, uint32_t *ear) {
    while (self->queue_length && self->steps_left > 0) {
        uint32_t index = self->first_in_queue;
        corner *c = &self->corners[index];
        self->first_in_queue = c->next_in_queue;
        self->queue_length--;
        c->queued = false;
        if (!c->cut && is_ear(self, c)) {
            *ear = index;
            return true;
        }
    }
    return false;
}

/* `start` is any corner that is left. It is also the answer where the outline has no ear. */
static uint32_t choose_corner(outline *self, uint32_t start, uint32_t left) {
    uint32_t chosen = start;
    if (left == 3 || find_ear(self, &chosen))
        return chosen;
    for (uint32_t i = 0, at = start; i < left && self->steps_left > 0; i++) {
        enqueue(self, at);
        at = self->corners[at].next;
    }
    find_ear(self, &chosen);
    return chosen;
}

/* A neighbour that was just queued waits for its turn, which keeps triangles from fanning out. */
static void requeue(outline *self, uint32_t index) {
    set_reflex(self, index, is_reflex(self, &self->corners[index]));
    enqueue(self, index);
}

static void clip_ears(outline *self, const uint32_t *face, uint32_t *triangles) {
    for (size_t i = 0; i < 2 * (size_t)self->leaves; i++)
        self->boxes[i] = no_box;
    for (uint32_t i = 0; i < self->count; i++)
        set_reflex(self, i, is_reflex(self, &self->corners[i]));
    /* Every other corner goes first, so that each round halves the outline. */
    for (uint32_t i = 1; i < self->count; i += 2)
        enqueue(self, i);
    for (uint32_t i = 0; i < self->count; i += 2)
        enqueue(self, i);
    for (uint32_t left = self->count, start = 1; left >= 3; left--) {
        uint32_t index = choose_corner(self, start, left);
        corner *c = &self->corners[index];
        *triangles++ = face[c->previous];
        *triangles++ = face[index];
        *triangles++ = face[c->next];
        c->cut = true;
        set_reflex(self, index, false);
        self->corners[c->previous].next = start = c->next;
        self->corners[c->next].previous = c->previous;
        requeue(self, c->previous);
        requeue(self, c->next);
    }
}

/* Of a quad's two diagonals, the one that is inside gives triangles that face the same way. */
static void cut_quad(const rtk_vec3 *points, const uint32_t *face, uint32_t *triangles) {
    rtk_vec3 origin = points[face[0]], diagonal = rtk_vec3_sub(points[face[2]], origin);
    uint32_t first =
        rtk_vec3_dot(rtk_vec3_cross(rtk_vec3_sub(points[face[1]], origin), diagonal),
                     rtk_vec3_cross(diagonal, rtk_vec3_sub(points[face[3]], origin))) < 0;
    static const uint32_t order[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < 6; i++)
        triangles[i] = face[(first + order[i]) % 4];
}

bool rtk_triangulate_within(const rtk_allocator *allocator, const rtk_vec3 *points,
                            const uint32_t *face, uint32_t count, uint32_t *triangles,
                            int64_t *steps_left) {
    if (count == 3)
        memcpy(triangles, face, 3 * sizeof *face);
    if (count == 4)
        cut_quad(points, face, triangles);
    if (count <= 4)
        return true;
    corner few_corners[SMALL_FACE];
    box few_boxes[2 * SMALL_FACE];
    int64_t steps = (int64_t)count * STEPS_PER_CORNER;
    steps = steps < *steps_left ? steps : *steps_left;
    outline self = {few_corners, few_boxes, count, 1, .steps_left = steps};
    while (self.leaves < count)
        self.leaves *= 2;
    if (count > SMALL_FACE) {
        self.corners = rtk_allocate(allocator, count, sizeof(corner));
        self.boxes = rtk_allocate(allocator, self.leaves, 2 * sizeof(box));
    }
    bool ok = self.corners && self.boxes;
    if (ok) {
        flatten(&self, points, face);
        clip_ears(&self, face, triangles);
        *steps_left -= steps - self.steps_left;
    }
    if (count > SMALL_FACE) {
        rtk_free(allocator, self.corners);
        rtk_free(allocator, self.boxes);
    }
    return ok;
}

bool rtk_triangulate(const rtk_allocator *allocator, const rtk_vec3 *points, const uint32_t *face,
                     uint32_t count, uint32_t *triangles) {
    return rtk_triangulate_within(allocator, points, face, count, triangles, &(int64_t){INT64_MAX});
}
