/* A list of names in one piece of text, with a bar between each two: "enemy|wall". */
#ifndef RTK_BASE_NAME_LIST_H
#define RTK_BASE_NAME_LIST_H

#include <stdbool.h>
#include <string.h>

#define RTK_NAME_SEPARATOR "|"

static inline bool rtk_name_list_has(const char *list, const char *name, size_t length) {
    for (; *list; list += *list == *RTK_NAME_SEPARATOR) {
        size_t listed = strcspn(list, RTK_NAME_SEPARATOR);
        if (listed == length && memcmp(list, name, length) == 0)
            return true;
        list += listed;
    }
    return false;
}

static inline bool rtk_name_can_be_listed(const char *name) {
    return *name && !strpbrk(name, RTK_NAME_SEPARATOR);
}

#endif
