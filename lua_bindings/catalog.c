#include "lua_bindings/catalog.h"

#include "lua_bindings/data/mirror.h"
#include "lua_bindings/task/task.h"

#include <string.h>

static const rtk_kind *const kinds[] = {&rtkl_mirror_kind,     &rtkl_slice_kind,
                                        &rtkl_locals_kind,     &rtkl_task_kind,
                                        &rtkl_task_stack_kind, &rtkl_task_result_kind};

const rtk_kind *rtkl_kind_at(size_t index) {
    if (index < RTK_COUNT(kinds))
        return kinds[index];
    index -= RTK_COUNT(kinds);
    for (const rtk_kind *const *kind = rtkl_custom_component_kinds; *kind; kind++)
        if (index-- == 0)
            return *kind;
    return rtk_stock_kind_at(index);
}

const rtk_kind *rtkl_find_kind(const char *name) {
    const rtk_kind *kind;
    for (size_t i = 0; (kind = rtkl_kind_at(i)); i++)
        if (strcmp(kind->name, name) == 0)
            return kind;
    return NULL;
}
