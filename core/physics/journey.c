#include "physics/journey.h"

#include "physics/query.h"

enum { MOST_HALVINGS = 20, MOST_POSES = 64 };

/* In metres. It is well under the skin, so a shape that turns on a floor does not touch it. */
static const double PRECISION = 1e-4;
/* A stretch that turns no more than this bends so evenly that its middle shows how much. */
static const double DEGREES_A_STRETCH = 15;
static const double POSES_A_SECOND = 1000;

/* ---- Where it set out from ---- */

/* The last link stands for all that is above it. Its position is measured from the shape's entity,
 * which keeps the numbers small far from the origin. */
static uint32_t links_of(const rtk_world *world, const rtk_entity_state *entity, rtk_vec3 place,
                         rtk_link *out) {
    uint32_t count = 0;
    for (const rtk_entity_state *parent;
         count + 1 < RTK_MOST_LINKS && (parent = rtk_entity_parent(world, entity));
         entity = parent) {
        const rtk_entity_def *def = &entity->def;
        out[count++] = (rtk_link){entity->object.id, def->position, def->rotation, def->scale};
    }
    rtk_transform top = rtk_entity_placed(world, entity);
    out[count] =
        (rtk_link){entity->object.id, rtk_vec3_sub(top.position, place), top.rotation, top.scale};
    return count + 1;
}

rtk_status rtk_note_place(const rtk_world *world, const rtk_shape *shape) {
    const rtk_entity_state *entity = rtk_lookup(world, shape->object.owner, &rtk_entity_kind);
    if (!entity)
        return RTK_OK;
    rtk_transform placed = rtk_entity_placed(world, entity);
    int32_t warps = (int32_t)rtk_entity_warps(world, entity);
    rtk_link links[RTK_MOST_LINKS];
    uint32_t count = entity->object.owner ? links_of(world, entity, placed.position, links) : 0;
    if (count != rtk_item_count(shape, RTK_SEEN_LINKS))
        RTK_TRY(rtk_resize_items(shape, RTK_SEEN_LINKS, count));
    if (count)
        rtk_write(shape, rtk_items(shape, RTK_SEEN_LINKS), links, count * sizeof *links);
    if (shape->seen && shape->seen_warps == warps && shape->seen_error == 0 &&
        rtk_vec3_equal(shape->seen_at, placed.position) &&
        rtk_quat_equal(shape->seen_rotation, placed.rotation))
        return RTK_OK;
    rtk_shape *self = rtk_edit(shape);
    self->seen_at = placed.position;
    self->seen_rotation = placed.rotation;
    self->seen_warps = warps;
    self->seen_error = 0;
    self->seen = true;
    return RTK_OK;
}

static bool recall_links(const rtk_world *world, const rtk_entity_state *entity, rtk_vec3 place,
                         rtk_journey *self) {
    const rtk_link *seen = rtk_items(self->shape, RTK_SEEN_LINKS);
    self->link_count = rtk_item_count(self->shape, RTK_SEEN_LINKS);
    if (!self->link_count || links_of(world, entity, place, self->to) != self->link_count)
        return false;
    for (uint32_t i = 0; i < self->link_count; i++) {
        if (seen[i].entity != self->to[i].entity)
            return false;
        self->from[i] = seen[i];
    }
    return true;
}

static rtk_transform between(const rtk_link *from, const rtk_link *to, double share) {
    return (rtk_transform){rtk_vec3_lerp(from->position, to->position, (float)share),
                           rtk_quat_slerp(from->rotation, to->rotation, (float)share),
                           rtk_vec3_lerp(from->scale, to->scale, (float)share)};
}

/* With a world, sockets follow their holders' poses. The straight way back is left out. */
static rtk_transform place_at(rtk_world *world, const rtk_journey *self, double share) {
    rtk_transform place = RTK_NO_TRANSFORM;
    for (uint32_t i = 0; i < self->link_count; i++) {
        rtk_transform link = between(&self->from[i], &self->to[i], share);
        if (world && world->socket_during && share > 0 && share < 1 && i + 1 < self->link_count)
            world->socket_during(world, self->to[i].entity, (float)share, &link);
        place = i ? rtk_transform_mul(&link, &place) : link;
    }
    return place;
}

void rtk_journey_of(const rtk_world *world, const rtk_shape *shape, rtk_journey *out) {
    out->shape = shape;
    out->moved = out->curved = false;
    out->back = out->place = DVEC_ZERO;
    out->degrees = 0;
    const rtk_entity_state *entity = rtk_lookup(world, shape->object.owner, &rtk_entity_kind);
    if (!entity || !shape->seen)
        return;
    out->moved = shape->seen_warps != (int32_t)rtk_entity_warps(world, entity);
    if (out->moved)
        return;
    rtk_transform placed = rtk_entity_placed(world, entity);
    out->place = dvec_from(placed.position);
    out->back = dvec_sub(dvec_from(shape->seen_at), out->place);
    out->moved = dvec_length(out->back) > (entity->object.owner ? shape->seen_error : 0);
    if (!recall_links(world, entity, placed.position, out)) {
        out->link_count = 1;
        out->from[0] = (rtk_link){0, RTK_ZERO, shape->seen_rotation, RTK_ONE};
        out->to[0] = (rtk_link){0, RTK_ZERO, placed.rotation, RTK_ONE};
    }
    for (uint32_t i = 0; i < out->link_count; i++) {
        if (!rtk_quat_equal(out->from[i].rotation, out->to[i].rotation))
            out->degrees += rtk_quat_angle(out->from[i].rotation, out->to[i].rotation);
    }
    out->curved = out->degrees > 0;
    if (out->curved)
        out->end = place_at(NULL, out, 1);
}

/* ---- Where it was on the way ---- */

/* It takes the shape from where it is now to where it was. */
typedef struct motion {
    dvec offset;
    rtk_quat turn; /* It turns about the entity's present place. */
} motion;

static dvec turned(rtk_quat q, dvec v) {
    dvec axis = {q.x, q.y, q.z}, twice = dvec_scale(dvec_cross(axis, v), 2);
    return dvec_add(dvec_add_scaled(v, twice, q.w), dvec_cross(axis, twice));
}

static motion motion_at(rtk_world *world, const rtk_journey *self, double share) {
    motion result = {dvec_scale(self->back, 1 - share), RTK_IDENTITY};
    if (!self->curved)
        return result;
    rtk_transform place = place_at(world, self, share);
    result.offset =
        dvec_add(result.offset, dvec_sub(dvec_from(place.position), dvec_from(self->end.position)));
    result.turn =
        rtk_quat_normalize(rtk_quat_mul(place.rotation, rtk_quat_inverse(self->end.rotation)));
    return result;
}

static rtk_hull moved(rtk_hull hull, dvec from, rtk_quat turn, dvec to) {
    hull.center = dvec_add(to, turned(turn, dvec_sub(hull.center, from)));
    for (int i = 0; i < 3; i++)
        hull.axes[i] = turned(turn, hull.axes[i]);
    return hull;
}

static rtk_hull hull_after(const rtk_journey *self, motion by) {
    return moved(rtk_collider_of(self->shape)->hull, self->place, by.turn,
                 dvec_add(self->place, by.offset));
}

/* No point of the hull is further than this from halfway between its places in the other two. */
static double deviation(const rtk_hull *hull, const rtk_hull *a, const rtk_hull *b) {
    dvec reach = dvec_add(hull->half, hull->oval);
    const double arms[] = {reach.x, reach.y, reach.z};
    double sum = dvec_length(dvec_add_scaled(hull->center, dvec_add(a->center, b->center), -0.5));
    for (int i = 0; i < 3; i++)
        sum += arms[i] *
               dvec_length(dvec_add_scaled(hull->axes[i], dvec_add(a->axes[i], b->axes[i]), -0.5));
    return sum;
}

static int stretches_for(double degrees) {
    return 1 + (int)(degrees / DEGREES_A_STRETCH);
}

static bool is_posed(rtk_world *world, const rtk_journey *self) {
    for (uint32_t i = 0; world->socket_during && self->curved && i + 1 < self->link_count; i++) {
        if (world->socket_during(world, self->to[i].entity, 1, NULL))
            return true;
    }
    return false;
}

static double even_stray(const rtk_journey *self) {
    int count = self->curved ? stretches_for(self->degrees) : 0;
    double most = 0;
    for (int i = 0; i < count; i++) {
        double share = (double)i / count;
        rtk_hull there = hull_after(self, motion_at(NULL, self, share));
        rtk_hull straight =
            hull_after(self, (motion){dvec_scale(self->back, 1 - share), RTK_IDENTITY});
        most = rtk_max(most, deviation(&there, &straight, &straight));
    }
    /* It may have strayed a little further between two of those moments. */
    return 1.25 * most;
}

/* A pose is taken to leave the even way by no more than the whole length of that way. */
static double leeway(rtk_world *world, const rtk_journey *self) {
    return is_posed(world, self) ? dvec_length(self->back) + even_stray(self) : 0;
}

double rtk_journey_stray(rtk_world *world, const rtk_journey *journey) {
    return even_stray(journey) + leeway(world, journey);
}

/* ---- Two journeys ---- */

/* The mover's hull at a moment, as the obstacle saw it. So the obstacle can stay where it is. */
typedef struct moment {
    double share;
    rtk_hull hull;
} moment;

typedef struct crossing {
    rtk_query query;
    const rtk_journey *mover, *obstacle;
    rtk_world *posing; /* Unless it is NULL, poses are built, and the way between two is direct. */
    moment first, middle, last;
    double margin;
    bool found;
} crossing;

static moment moment_at(const crossing *self, double share) {
    const rtk_journey *obstacle = self->obstacle;
    rtk_hull hull = hull_after(self->mover, motion_at(self->posing, self->mover, share));
    motion its = motion_at(self->posing, obstacle, share);
    return (moment){share, moved(hull, dvec_add(obstacle->place, its.offset),
                                 rtk_quat_inverse(its.turn), obstacle->place)};
}

static moment halfway(const crossing *self, const moment *first, const moment *last) {
    moment middle = {(first->share + last->share) / 2, first->hull};
    if (!self->posing)
        return moment_at(self, middle.share);
    middle.hull.center = dvec_scale(dvec_add(first->hull.center, last->hull.center), 0.5);
    dvec *axes = middle.hull.axes;
    axes[1] = dvec_unit(dvec_add(axes[1], last->hull.axes[1]));
    axes[2] = dvec_unit(dvec_cross(dvec_add(axes[0], last->hull.axes[0]), axes[1]));
    axes[0] = dvec_cross(axes[1], axes[2]);
    return middle;
}

static double clearance(const rtk_hull *hull, const rtk_contact *plane) {
    dvec nearest = dvec_add(hull->center, rtk_hull_support(hull, dvec_scale(plane->normal, -1)));
    return dvec_dot(plane->normal, dvec_sub(nearest, plane->point)) - hull->radius;
}

/* A stretch is clear if one plane parts the obstacle from both of its ends, by more than the
 * stretch bends. Otherwise it is halved, and each half bends a quarter as much. */
static bool meets(const crossing *self, const moment *first, const moment *middle,
                  const moment *last, const rtk_hull *obstacle, int halvings) {
    rtk_contact plane;
    if (!rtk_hulls_apart(&middle->hull, obstacle, &plane) || plane.gap <= self->margin)
        return true;
    double bend = 2 * deviation(&middle->hull, &first->hull, &last->hull);
    if (rtk_min(clearance(&first->hull, &plane), clearance(&last->hull, &plane)) - bend >
        self->margin)
        return false;
    if (halvings == MOST_HALVINGS || deviation(&first->hull, &last->hull, &last->hull) < PRECISION)
        return true;
    moment early = halfway(self, first, middle), late = halfway(self, middle, last);
    return meets(self, first, &early, middle, obstacle, halvings + 1) ||
           meets(self, middle, &late, last, obstacle, halvings + 1);
}

static void meet_piece(rtk_query *query, const rtk_hull *obstacle, rtk_piece piece) {
    (void)piece;
    crossing *self = (crossing *)query;
    self->found = self->found || meets(self, &self->first, &self->middle, &self->last, obstacle, 0);
}

static bool cross(crossing self, int stretches, double until) {
    self.query.meet = meet_piece;
    self.last = moment_at(&self, 0);
    for (int i = 1; i <= stretches && !self.found; i++) {
        self.first = self.last;
        self.last = moment_at(&self, until * i / stretches);
        self.middle = halfway(&self, &self.first, &self.last);
        double reach = deviation(&self.first.hull, &self.last.hull, &self.last.hull) +
                       2 * deviation(&self.middle.hull, &self.first.hull, &self.last.hull);
        rtk_query_aim(&self.query, &self.middle.hull, rtk_path_of(DVEC_ZERO), reach + self.margin);
        rtk_query_shape(&self.query, self.obstacle->shape);
    }
    return self.found;
}

/* Poses are dear, so they are built only for a pair that the even way brings close. */
bool rtk_journeys_cross(rtk_world *world, const rtk_journey *mover, const rtk_journey *obstacle,
                        bool only_at_start) {
    crossing self = {.mover = mover, .obstacle = obstacle};
    if (only_at_start)
        return cross(self, 1, 0);
    double poses = rtk_min(ceil(POSES_A_SECOND / world->root->def.tick_rate), MOST_POSES);
    self.margin = poses > 1 ? leeway(world, mover) + leeway(world, obstacle) : 0;
    bool is_close = cross(self, stretches_for(mover->degrees + obstacle->degrees), 1);
    if (!is_close || self.margin <= PRECISION)
        return is_close;
    self.margin = 0;
    self.posing = world;
    return cross(self, (int)poses, 1);
}
