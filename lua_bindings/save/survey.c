/* The search of scripts/retake/save/survey.lua, for what the loading script has. */
#include "lua_bindings/data/digest.h"
#include "lua_bindings/data/fingerprint.h"
#include "lua_bindings/save/save.h"
#include "lua_bindings/save/walk.h"

/* These are stack slots. The last three are fields of the survey. */
enum { SURVEY = 1, ROOTS, SEEN, CONSTANTS, LISTS };

typedef struct search {
    rtkl_walk walk;
    rtk_save_index *index;
    bool has_prototypes;
} search;

/* The survey gives the list for the closures of one prototype, or false to pass over them. */
static bool add_closure(const search *self) {
    lua_State *L = self->walk.L;
    const void *prototype = rtkl_prototype_of(L, -1, self->has_prototypes);
    if (lua_rawgetp(L, LISTS, prototype) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_getfield(L, SURVEY, "list_for");
        lua_pushvalue(L, SURVEY);
        lua_pushvalue(L, -3);
        lua_call(L, 2, 1);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LISTS, prototype);
    }
    bool is_listed = lua_istable(L, -1);
    if (is_listed) {
        lua_pushvalue(L, -2);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    lua_pop(L, 1);
    return is_listed;
}

static void add_constant(lua_State *L) {
    uint64_t digest;
    rtkl_is_fixed(L, -1, &digest);
    if (lua_rawgeti(L, CONSTANTS, (lua_Integer)digest) == LUA_TNIL) {
        lua_pushvalue(L, -2);
        lua_rawseti(L, CONSTANTS, (lua_Integer)digest);
    }
    lua_pop(L, 1);
}

static bool meet(rtkl_walk *walk, rtkl_sort sort) {
    const search *self = (search *)walk;
    if (sort == RTKL_CLOSURE)
        return add_closure(self);
    if (sort == RTKL_CONSTANT)
        add_constant(walk->L);
    else if (sort == RTKL_ASSET)
        rtkl_check_memory(walk->L, rtk_offer_asset(self->index, rtkl_to_asset(walk->L, -1)));
    return sort != RTKL_OTHER;
}

int rtkl_survey_values(lua_State *L) {
    rtk_save_index *index = lua_touserdata(L, lua_upvalueindex(1));
    lua_settop(L, ROOTS);
    lua_getfield(L, SURVEY, "seen");
    lua_getfield(L, SURVEY, "constants");
    lua_getfield(L, SURVEY, "lists");
    search self = {{L, index->world, SEEN, meet}, index, rtkl_can_read_prototypes(L)};
    lua_pushvalue(L, ROOTS);
    rtkl_walk_from(&self.walk);
    return 0;
}
