#include "camera/group.h"

#include "world/property.h"

static const rtk_field member_fields[] = {
    RTK_OBJECT(rtk_group_member, target, "entity|group", "The member.", .flags = RTK_REQUIRED),
    RTK_FLOAT(rtk_group_member, weight, "Its pull on the middle; 0 leaves it out.", .initial = {1},
              RTK_AT_LEAST(0)),
    RTK_FLOAT(rtk_group_member, radius, "The room to leave around it, in metres.", RTK_AT_LEAST(0)),
};

const rtk_struct rtk_group_member_table = {RTK_STRUCT("member", rtk_group_member, member_fields)};

/* ---- Where it is ---- */

typedef struct tally {
    double weight, sum[3];
    float heaviest;
    uint32_t warps;
} tally;

static tally tally_members(const rtk_world *world, const rtk_group_object *group) {
    tally total = {0};
    const rtk_group_member *members = rtk_items(group, RTK_MEMBERS);
    for (uint32_t i = 0; i < rtk_item_count(group, RTK_MEMBERS); i++) {
        rtk_sampled_target member =
            rtk_sample_target(world, rtk_lookup_any(world, members[i].target));
        if (!member.target.id)
            continue;
        double weight = members[i].weight;
        total.weight += weight;
        total.sum[0] += weight * member.target.position.x;
        total.sum[1] += weight * member.target.position.y;
        total.sum[2] += weight * member.target.position.z;
        total.heaviest = rtk_maxf(total.heaviest, members[i].weight);
        total.warps += member.warps;
    }
    return total;
}

static rtk_vec3 mean_of(const tally *total) {
    return (rtk_vec3){(float)(total->sum[0] / total->weight),
                      (float)(total->sum[1] / total->weight),
                      (float)(total->sum[2] / total->weight)};
}

static void visit_members(const rtk_world *world, const rtk_group_object *group, const tally *total,
                          rtk_sphere_visitor *visit, void *context) {
    const rtk_group_member *members = rtk_items(group, RTK_MEMBERS);
    for (uint32_t i = 0; i < rtk_item_count(group, RTK_MEMBERS); i++) {
        rtk_target member =
            rtk_sample_target(world, rtk_lookup_any(world, members[i].target)).target;
        if (!member.id || members[i].weight == 0)
            continue;
        /* Only a weight below 1 fades a member out: a heavy neighbour must not push it off. */
        float share = rtk_minf(members[i].weight / rtk_minf(total->heaviest, 1), 1);
        visit(context, rtk_vec3_lerp(mean_of(total), member.position, share),
              (members[i].radius + member.radius) * share);
    }
}

void rtk_each_sphere(const rtk_world *world, const rtk_target *target, rtk_sphere_visitor *visit,
                     void *context) {
    const rtk_group_object *group = rtk_lookup(world, target->id, &rtk_group_kind);
    if (!group) {
        visit(context, target->position, 0);
        return;
    }
    tally total = tally_members(world, group);
    visit_members(world, group, &total, visit, context);
}

static void widen_box(void *context, rtk_vec3 center, float radius) {
    rtk_vec3 *low = context, *high = low + 1;
    *low = (rtk_vec3){rtk_minf(low->x, center.x - radius), rtk_minf(low->y, center.y - radius),
                      rtk_minf(low->z, center.z - radius)};
    *high = (rtk_vec3){rtk_maxf(high->x, center.x + radius), rtk_maxf(high->y, center.y + radius),
                       rtk_maxf(high->z, center.z + radius)};
}

static void widen_sphere(void *context, rtk_vec3 center, float radius) {
    rtk_target *whole = context;
    whole->radius = rtk_maxf(whole->radius, rtk_vec3_distance(center, whole->position) + radius);
}

rtk_sampled_target rtk_sample_group(const rtk_world *world, const rtk_group_object *group) {
    tally total = tally_members(world, group);
    if (total.weight == 0)
        return rtk_sample_target(world, NULL);
    rtk_target whole = {group->object.id, mean_of(&total), group->def.rotation, 0};
    if (group->def.center == RTK_CENTER_OF_BOUNDS) {
        rtk_vec3 box[2] = {whole.position, whole.position};
        visit_members(world, group, &total, widen_box, box);
        whole.position = rtk_vec3_lerp(box[0], box[1], 0.5F);
    }
    visit_members(world, group, &total, widen_sphere, &whole);
    return (rtk_sampled_target){whole, total.warps};
}

/* ---- The kind ---- */

static rtk_value get_position(rtk_world *world, const void *object) {
    return rtk_vec3_value(rtk_sample_group(world, object).target.position);
}

static rtk_value get_radius(rtk_world *world, const void *object) {
    return rtk_number_value(rtk_sample_group(world, object).target.radius);
}

static const char *const center_names[] = {"average", "bounds", NULL};

static const rtk_field group_options[] = {
    RTK_NAME_OPTION(rtk_target_group_def),
    RTK_ENUM(rtk_target_group_def, center, center_names,
             "Its position: the members' weighted mean, or the middle of the box around them."),
    RTK_QUAT(rtk_target_group_def, rotation, "The way it faces, for bindings that turn with it."),
};

static const rtk_field group_fields[] = {
    RTK_GETTER(RTK_FIELD_VEC3, "position", get_position, "Its middle."),
    RTK_GETTER(RTK_FIELD_VEC3, "world_position", get_position, "The same, as for an entity."),
    RTK_GETTER(RTK_FIELD_FLOAT, "radius", get_radius, "Of the sphere there that holds them all."),
};

static rtk_status check_group(rtk_world *world, const void *object);

const rtk_kind rtk_group_kind = {
    .name = "group",
    .check = check_group,
    .help = "One camera target made of several.",
    .size = sizeof(rtk_group_object),
    .def = &(const rtk_struct){RTK_STRUCT("group", rtk_target_group_def, group_options)},
    .def_offset = offsetof(rtk_group_object, def),
    .fields = &(const rtk_struct){RTK_STRUCT("group", rtk_group_object, group_fields)},
    .lists = {[RTK_MEMBERS] = {"members", sizeof(rtk_group_member), &rtk_group_member_table}},
};

rtk_target_group_def rtk_target_group_default(void) {
    rtk_target_group_def def;
    rtk_struct_defaults(rtk_group_kind.def, &def);
    return def;
}

rtk_status rtk_target_group_create(rtk_world *world, const rtk_target_group_def *def,
                                   rtk_target_group *out) {
    const rtk_object *self = rtk_create(world, &rtk_group_kind, def, 0);
    if (!self)
        return world->error.status;
    if (out)
        out->id = self->id;
    return RTK_OK;
}

/* ---- Members ---- */

typedef struct nesting {
    rtk_world *world;
    const rtk_object *path[RTK_MAX_GROUP_DEPTH];
} nesting;

static rtk_status check_nesting(nesting *self, rtk_id id, size_t depth) {
    rtk_world *world = self->world;
    const rtk_object *group = rtk_lookup(world, id, &rtk_group_kind);
    if (!group)
        return RTK_OK;
    for (size_t first = 0; first < depth; first++) {
        if (self->path[first] != group)
            continue;
        rtk_error_set(&world->error, RTK_INVALID, "would make a cycle: ");
        for (size_t i = first; i < depth; i++)
            rtk_error_append(&world->error, "%s -> ", rtk_label_of(self->path[i]).text);
        rtk_error_append(&world->error, "%s", rtk_label_of(group).text);
        return RTK_INVALID;
    }
    if (depth == RTK_MAX_GROUP_DEPTH)
        return rtk_refuse(world, RTK_LIMIT, "groups would be past the limit of %d deep",
                          RTK_MAX_GROUP_DEPTH);
    self->path[depth] = group;
    const rtk_group_member *members = rtk_items(group, RTK_MEMBERS);
    for (uint32_t i = 0; i < rtk_item_count(group, RTK_MEMBERS); i++)
        RTK_TRY(check_nesting(self, members[i].target, depth + 1));
    return RTK_OK;
}

static rtk_status check_group(rtk_world *world, const void *object) {
    return check_nesting(&(nesting){world}, ((const rtk_object *)object)->id, 0);
}

/* The group itself goes first, so that a cycle is told from where it was made. */
static rtk_status check_all_nesting(rtk_world *world, rtk_id changed) {
    nesting search = {world};
    RTK_TRY(check_nesting(&search, changed, 0));
    RTK_EACH (rtk_object, group, world, &rtk_group_kind)
        RTK_TRY(check_nesting(&search, group->id, 0));
    return RTK_OK;
}

static void drop_member(rtk_world *world, const rtk_object *group, rtk_id target) {
    const rtk_group_member *members = rtk_items(group, RTK_MEMBERS);
    for (uint32_t i = rtk_item_count(group, RTK_MEMBERS); i-- > 0;) {
        if (members[i].target == target || !rtk_alive(world, members[i].target))
            rtk_remove_item(group, RTK_MEMBERS, i);
    }
}

rtk_status rtk_target_group_add(rtk_world *world, rtk_target_group group, rtk_group_member member) {
    const rtk_object *self = rtk_require(world, group.id, &rtk_group_kind);
    if (!self)
        return world->error.status;
    RTK_TRY_AT(rtk_def_check(world, &rtk_group_member_table, &member), &world->error,
               "%s: add: ", rtk_label_of(self).text);
    /* The destroyed are kept for a while, since a rewind that spares the group may revive them. */
    enum { MEMBERS_BETWEEN_SWEEPS = 64 };
    if (rtk_item_count(self, RTK_MEMBERS) % MEMBERS_BETWEEN_SWEEPS == 0)
        drop_member(world, self, 0);
    const rtk_group_member *members = rtk_items(self, RTK_MEMBERS);
    uint32_t count = rtk_item_count(self, RTK_MEMBERS);
    for (uint32_t i = 0; i < count; i++) {
        if (members[i].target == member.target) {
            rtk_write(self, &members[i], &member, sizeof member);
            return RTK_OK;
        }
    }
    RTK_TRY(rtk_append_item(self, RTK_MEMBERS, &member));
    if (!rtk_lookup(world, member.target, &rtk_group_kind) ||
        check_all_nesting(world, group.id) == RTK_OK)
        return RTK_OK;
    rtk_remove_item(self, RTK_MEMBERS, count);
    rtk_error_prepend(&world->error, "%s: add: ", rtk_label_of(self).text);
    return world->error.status;
}

/* The new go after the old until all are known to be good. */
rtk_status rtk_target_group_set(rtk_world *world, rtk_target_group group,
                                const rtk_group_member *members, size_t count) {
    const rtk_object *self = rtk_require(world, group.id, &rtk_group_kind);
    if (!self)
        return world->error.status;
    for (size_t i = 0; i < count; i++)
        RTK_TRY_AT(rtk_def_check(world, &rtk_group_member_table, &members[i]), &world->error,
                   "%s: members[%zu].", rtk_label_of(self).text, i + 1);
    size_t old_count = rtk_item_count(self, RTK_MEMBERS);
    RTK_TRY(rtk_resize_items(self, RTK_MEMBERS, old_count + count));
    rtk_group_member *stored = rtk_edit_items(self, RTK_MEMBERS);
    bool nests = false;
    for (size_t i = 0; i < count; i++) {
        stored[old_count + i] = members[i];
        nests |= rtk_lookup(world, members[i].target, &rtk_group_kind) != NULL;
    }
    rtk_status status = nests ? check_all_nesting(world, group.id) : RTK_OK;
    if (status != RTK_OK)
        rtk_error_prepend(&world->error, "%s: members: ", rtk_label_of(self).text);
    else if (count)
        memmove(stored, stored + old_count, count * sizeof *stored);
    rtk_resize_items(self, RTK_MEMBERS, status == RTK_OK ? count : old_count);
    return status;
}

rtk_status rtk_target_group_remove(rtk_world *world, rtk_target_group group, rtk_id target) {
    const rtk_object *self = rtk_require(world, group.id, &rtk_group_kind);
    if (!self)
        return world->error.status;
    drop_member(world, self, target);
    return RTK_OK;
}

size_t rtk_target_group_members(const rtk_world *world, rtk_target_group group,
                                rtk_group_member *out, size_t capacity) {
    const rtk_object *self = rtk_lookup(world, group.id, &rtk_group_kind);
    size_t count = 0;
    for (uint32_t i = 0; self && i < rtk_item_count(self, RTK_MEMBERS); i++) {
        rtk_group_member member = ((const rtk_group_member *)rtk_items(self, RTK_MEMBERS))[i];
        if (rtk_alive(world, member.target) && count++ < capacity)
            out[count - 1] = member;
    }
    return count;
}
