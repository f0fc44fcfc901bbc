/* What a script can do with a controller. */
#include "lua_bindings/animation/controller.h"
#include "lua_bindings/module.h"

static const rtkl_member functions[] = {
    RTKL_FUNCTION("controller", rtkl_controller_new, "fun(options: table): retake.Controller",
                  "State machines, from `parameters`, `states`, `transitions` and `layers`."),
    {0},
};

void rtkl_open_controllers(lua_State *L) {
    rtkl_add_functions(L, NULL, functions);
    rtkl_extend_asset(L, &rtk_controller_kind, NULL);
}
