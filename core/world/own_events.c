#include "world/own_events.h"

#include "world/events.h"

enum { NAMES };

const rtk_kind rtk_own_events_kind = {
    .name = "own events",
    .size = sizeof(rtk_object),
    .lists = {[NAMES] = RTK_LIST_OF("names", rtk_name, RTK_FIELD_TEXT)},
};

const char *rtk_declared_event(const rtk_world *world, rtk_id source, size_t index) {
    const void *self = rtk_first_owned(world, source, &rtk_own_events_kind);
    if (!self || index >= rtk_item_count(self, NAMES))
        return NULL;
    return rtk_text(world, ((const rtk_name *)rtk_items(self, NAMES))[index]);
}

bool rtk_has_own_event(const rtk_world *world, rtk_id source, const char *name) {
    const void *self = rtk_first_owned(world, source, &rtk_own_events_kind);
    rtk_name key = rtk_name_of(name);
    for (uint32_t i = 0; self && i < rtk_item_count(self, NAMES); i++) {
        if (((const rtk_name *)rtk_items(self, NAMES))[i] == key)
            return true;
    }
    return false;
}

void rtk_suggest_own_events(const rtk_world *world, rtk_id source, rtk_suggestion *suggestion) {
    const char *name;
    for (size_t i = 0; (name = rtk_declared_event(world, source, i)); i++)
        rtk_suggest(suggestion, name);
}

rtk_status rtk_check_own_event(rtk_world *world, const void *source, const char *name) {
    if (!name || !*name)
        return rtk_refuse(world, RTK_INVALID, "an event needs a name");
    if (rtk_is_built_in_event(source, name))
        return rtk_refuse(world, RTK_INVALID, "'%s' is a built-in event", name);
    return RTK_OK;
}

rtk_status rtk_event_declare(rtk_world *world, rtk_id source, const char *name) {
    const rtk_object *owner = rtk_require(world, source, NULL);
    if (!owner)
        return world->error.status;
    RTK_TRY_AT(rtk_check_own_event(world, owner, name), &world->error,
               "%s: events: ", rtk_label_of(owner).text);
    if (rtk_has_own_event(world, source, name))
        return RTK_OK;
    rtk_name key;
    RTK_TRY(rtk_intern(world, name, &key));
    const void *self = rtk_first_owned(world, source, &rtk_own_events_kind);
    if (!self && !(self = rtk_create(world, &rtk_own_events_kind, NULL, source)))
        return world->error.status;
    rtk_status status = rtk_append_item(self, NAMES, &key);
    if (!rtk_item_count(self, NAMES))
        rtk_remove(self);
    return status;
}

static rtk_status check_emit(rtk_world *world, const rtk_object *source, const char *name,
                             size_t count) {
    RTK_TRY(rtk_check_own_event(world, source, name));
    if (!rtk_has_own_event(world, source->id, name)) {
        rtk_suggestion suggestion = {.wrong = name};
        rtk_suggest_own_events(world, source->id, &suggestion);
        rtk_error_set_unknown(&world->error, "event", &suggestion);
        rtk_error_append(&world->error, " (an event must be declared in `events` first)");
        return RTK_NOT_FOUND;
    }
    if (count > RTK_MAX_EVENT_ARGUMENTS)
        return rtk_refuse(world, RTK_LIMIT,
                          "'%s' is past the limit of %d arguments; put them in one table", name,
                          RTK_MAX_EVENT_ARGUMENTS);
    return rtk_count_event(world, name);
}

/* The handlers run at once, so that an entity can emit "died" and then destroy itself. */
rtk_status rtk_event_emit(rtk_world *world, rtk_id source, const char *name,
                          const rtk_value *arguments, size_t count) {
    const rtk_object *owner = rtk_require(world, source, NULL);
    if (!owner)
        return world->error.status;
    RTK_TRY_AT(check_emit(world, owner, name, count), &world->error,
               "%s: emit: ", rtk_label_of(owner).text);
    rtk_event event = {name, source, (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        event.arguments[i] = arguments[i];
    rtk_announce(world, &event);
    return rtk_settle(world);
}
