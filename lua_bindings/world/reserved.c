/* The members that release 1 had. These lists never grow; see world/reserved.h. */
#include "world/reserved.h"
#include "lua_bindings/world/handle.h"

static const rtk_reserved_names reserved_members[] = {
    {NULL, "alive|destroy|id|kind|on|world"},
    {"entity", "after|avatar|children|data|every|face|get_position|get_rotation|"
               "get_world_position|matrix|morph_weights|move|node|physics|properties|set_position|"
               "set_rotation|shape|skin_matrices|socket|solid|trigger|vcam|warp"},
    {"animator", "add_layer|aim|body|clips|crossfade|get|has_tag|layer_weight|layers|look_at|"
                 "match_target|muscles|play|predict|queue|reset_trigger|set|set_body_offset|"
                 "set_ik|set_layer_weight|state|stop|trigger|weights"},
    {"vcam", "add|data|extensions|prioritize|snap"},
    {"mixer", "children|remove|weights"},
    {"clear_shot", "blend|blends|children|remove"},
    {"state_camera", "blend|blends|children|remove|states"},
    {"shot_list", "blend|blends|children|remove|shots"},
    {0},
};

bool rtkl_is_reserved(const rtk_kind *kind, const char *name) {
    return rtk_is_reserved(reserved_members, kind, name, strlen(name)) ||
           rtk_is_reserved(rtk_reserved_fields, kind, name, strlen(name));
}
