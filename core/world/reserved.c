#include "world/reserved.h"

#include "base/name_list.h"
#include "world/store.h"

const rtk_reserved_names rtk_reserved_fields[] = {
    {NULL, "name|rewindable"},
    {"entity", "animator|color|forward|model|parent|position|render_position|render_rotation|"
               "right|rotation|scale|up|visible|world_position|world_rotation"},
    {"animator", "controller|delta_position|delta_rotation|entity|foot_ik|matching|parameters|"
                 "root_motion|speed|unscaled"},
    {"vcam", "aim|blend_hint|body|channel|enabled|follow|inherit_position|lens|look_at|noise|"
             "position|priority|rotation|standby|state|weight"},
    {"clear_shot", "activate_after|active|best_distance|default_blend|min_duration"},
    {"state_camera", "activate_after|active|animator|default_blend|layer|min_duration"},
    {"shot_list", "active|default_blend|loop|time"},
    {0},
};

bool rtk_is_reserved(const rtk_reserved_names *table, const rtk_kind *kind, const char *name,
                     size_t length) {
    for (; table->names; table++) {
        if ((!table->kind || rtk_kind_answers_to(kind, table->kind)) &&
            rtk_name_list_has(table->names, name, length))
            return true;
    }
    return false;
}
