#include "base/value.h"

#include <inttypes.h>
#include <stdio.h>

const char *rtk_type_name(rtk_type type) {
    static const char *const names[] = {"nil",         "a boolean", "an integer", "a number",
                                        "a 2D vector", "a vector",  "a rotation", "a colour",
                                        "a string",    "an object", "an asset"};
    return (unsigned)type <= RTK_TYPE_ASSET ? names[type] : "a value of no known type";
}

uint32_t rtk_type_floats(rtk_type type) {
    switch (type) {
    case RTK_TYPE_VEC2:
        return 2;
    case RTK_TYPE_VEC3:
        return 3;
    case RTK_TYPE_QUAT:
    case RTK_TYPE_COLOR:
        return 4;
    default:
        return 0;
    }
}

const char *rtk_value_format(rtk_value value, char *text, size_t size) {
    const float *f = value.floats;
    switch (value.type) {
    case RTK_TYPE_BOOL:
        snprintf(text, size, "%s", value.boolean ? "true" : "false");
        break;
    case RTK_TYPE_INTEGER:
        snprintf(text, size, "%" PRId64, value.integer);
        break;
    case RTK_TYPE_NUMBER:
        snprintf(text, size, "%.9g", value.number);
        break;
    case RTK_TYPE_VEC2:
        snprintf(text, size, "(%.7g, %.7g)", f[0], f[1]);
        break;
    case RTK_TYPE_VEC3:
        snprintf(text, size, "(%.7g, %.7g, %.7g)", f[0], f[1], f[2]);
        break;
    case RTK_TYPE_QUAT:
    case RTK_TYPE_COLOR:
        snprintf(text, size, "(%.7g, %.7g, %.7g, %.7g)", f[0], f[1], f[2], f[3]);
        break;
    case RTK_TYPE_TEXT:
        snprintf(text, size, "'%s'", value.text);
        break;
    case RTK_TYPE_ASSET:
        snprintf(text, size, "%s '%s'", rtk_asset_kind_name(value.asset),
                 rtk_asset_name(value.asset));
        break;
    default:
        snprintf(text, size, "%s", rtk_type_name(value.type));
    }
    return text;
}

int rtk_type_float_named(rtk_type type, char letter) {
    const char *letters = type == RTK_TYPE_COLOR ? "rgba" : "xyz";
    for (int i = 0; type != RTK_TYPE_QUAT && i < (int)rtk_type_floats(type); i++) {
        if (letters[i] == letter)
            return i;
    }
    return -1;
}
