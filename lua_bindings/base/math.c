/* `retake.math`: the functions of Lua's `math` whose bits depend on the C library. */
#include "base/scalar.h"
#include "lua_bindings/module.h"

#define OF_ONE_NUMBER(name, result)                                                                \
    static int math_##name(lua_State *L) {                                                         \
        double x = luaL_checknumber(L, 1);                                                         \
        lua_pushnumber(L, result);                                                                 \
        return 1;                                                                                  \
    }

OF_ONE_NUMBER(sin, rtk_sin(x))
OF_ONE_NUMBER(cos, rtk_cos(x))
OF_ONE_NUMBER(tan, rtk_tan(x))
OF_ONE_NUMBER(asin, fabs(x) <= 1 ? rtk_asin(x) : NAN)
OF_ONE_NUMBER(acos, fabs(x) <= 1 ? rtk_acos(x) : NAN)
OF_ONE_NUMBER(atan, rtk_atan2(x, luaL_optnumber(L, 2, 1)))
OF_ONE_NUMBER(sinh, rtk_sinh(x))
OF_ONE_NUMBER(cosh, rtk_cosh(x))
OF_ONE_NUMBER(tanh, rtk_tanh(x))
OF_ONE_NUMBER(exp, rtk_exp(x))
OF_ONE_NUMBER(log, lua_isnoneornil(L, 2) ? rtk_log(x) : rtk_log_in_base(x, luaL_checknumber(L, 2)))
OF_ONE_NUMBER(log10, rtk_log_in_base(x, 10))
OF_ONE_NUMBER(pow, rtk_pow(x, luaL_checknumber(L, 2)))

#define UNARY "fun(x: number): number"

static const rtkl_member functions[] = {
    RTKL_FUNCTION("sin", math_sin, UNARY, "The sine of an angle in radians."),
    RTKL_FUNCTION("cos", math_cos, UNARY, "The cosine of an angle in radians."),
    RTKL_FUNCTION("tan", math_tan, UNARY, "The tangent of an angle in radians."),
    RTKL_FUNCTION("asin", math_asin, UNARY, "The angle of a sine, in radians."),
    RTKL_FUNCTION("acos", math_acos, UNARY, "The angle of a cosine, in radians."),
    RTKL_FUNCTION("atan", math_atan, "fun(y: number, x?: number): number",
                  "The angle of the point (x, y), in radians. By default x is 1."),
    RTKL_FUNCTION("atan2", math_atan, "fun(y: number, x: number): number", "The same as `atan`."),
    RTKL_FUNCTION("sinh", math_sinh, UNARY, "The hyperbolic sine."),
    RTKL_FUNCTION("cosh", math_cosh, UNARY, "The hyperbolic cosine."),
    RTKL_FUNCTION("tanh", math_tanh, UNARY, "The hyperbolic tangent."),
    RTKL_FUNCTION("exp", math_exp, UNARY, "The number e to the power of x."),
    RTKL_FUNCTION("log", math_log, "fun(x: number, base?: number): number",
                  "The logarithm. By default the base is e."),
    RTKL_FUNCTION("log10", math_log10, UNARY, "The logarithm in base 10."),
    RTKL_FUNCTION("pow", math_pow, "fun(x: number, y: number): number", "The power `x ^ y`."),
    {0},
};

void rtkl_open_math(lua_State *L) {
    rtkl_add_functions(L, "math", functions);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    rtkl_push_group(L, "math");
    /* The rest of `math` is exact already, and with it this table can stand in for that one. */
    lua_getmetatable(L, -1);
    lua_getfield(L, -3, "math");
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
    /* As a loaded module, its functions are hashed and saved by their names. */
    lua_setfield(L, -2, "retake.math");
    lua_pop(L, 1);
}

void rtk_lua_replace_math(lua_State *L) {
    luaL_checkstack(L, 3, NULL);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, "math") != LUA_TTABLE)
        luaL_error(L, "rtk_lua_replace_math: the state has no `math`; call luaL_openlibs first");
    for (const rtkl_member *each = functions; each->name; each++) {
        lua_pushcfunction(L, each->call);
        lua_setfield(L, -2, each->name);
    }
    lua_pop(L, 2);
}
