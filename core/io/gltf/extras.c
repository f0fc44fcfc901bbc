/* The `extras` that any object may have, which can be any JSON. */
#include "io/gltf/reader.h"

#include <math.h>

/* Every number was parsed as a real one. Those that are whole and exact become integers again. */
static rtk_value value_of(rtk_gltf *gltf, const json_t *json) {
    double number = json_number_value(json);
    if (json_is_number(json))
        return fabs(number) <= 0x1p53 && number == floor(number)
                   ? rtk_integer_value((int64_t)number)
                   : rtk_number_value(number);
    if (json_is_string(json))
        return rtk_text_value(rtk_gltf_keep_text(gltf, json_string_value(json)));
    return json_is_boolean(json) ? rtk_bool_value(json_is_true(json)) : (rtk_value){RTK_TYPE_NIL};
}

/* A plain value becomes a list of one. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth has a limit */
static rtk_extras members_of(rtk_gltf *gltf, const json_t *json, int depth, bool *is_too_deep) {
    bool is_object = json_is_object(json), is_list = json_is_array(json);
    size_t count = is_object ? json_object_size(json) : is_list ? json_array_size(json) : 1;
    rtk_extra *items = rtk_gltf_new(gltf, rtk_extra, count);
    void *member = json_object_iter((json_t *)json);
    for (size_t i = 0; items && i < count; i++) {
        const json_t *item = is_list ? json_array_get(json, i) : json;
        if (is_object) {
            items[i].name = rtk_gltf_keep_text(gltf, json_object_iter_key(member));
            item = json_object_iter_value(member);
            member = json_object_iter_next((json_t *)json, member);
        }
        if (!json_is_object(item) && !json_is_array(item))
            items[i].value = value_of(gltf, item);
        else if (depth + 1 < RTK_MAX_NESTING)
            items[i].members = members_of(gltf, item, depth + 1, is_too_deep);
        else
            *is_too_deep = true;
    }
    return (rtk_extras){items, (uint32_t)count};
}

rtk_extras rtk_gltf_extras(rtk_gltf *gltf, const json_t *owner) {
    if (!rtk_gltf_has(owner, "extras"))
        return (rtk_extras){0};
    bool is_too_deep = false;
    rtk_extras extras = members_of(gltf, json_object_get(owner, "extras"), 0, &is_too_deep);
    if (is_too_deep)
        rtk_gltf_warn(gltf, owner, "extras that nest more than 32 deep are left out");
    return extras;
}
