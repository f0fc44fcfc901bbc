/* What the viewer's files share. Any function that takes a lua_State may raise an error. */
#ifndef RTKV_VIEWER_H
#define RTKV_VIEWER_H

#include "base/maths.h"
#include "lua_bindings/viewer/gl.h"
#include "lua_bindings/viewer_api.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

const rtkl_viewer_api *rtkv_api(lua_State *L);
_Noreturn void rtkv_error(lua_State *L, const char *format, ...) RTK_PRINTF(2);

typedef struct rtkv_rect {
    int x, y, width, height; /* In pixels, from the top left. */
} rtkv_rect;

typedef struct rtkv_sphere {
    rtk_vec3 center;
    float radius;
} rtkv_sphere;

typedef struct rtkv_box {
    rtk_vec3 min, max;
} rtkv_box;

#define RTKV_EMPTY_BOX                                                                             \
    ((rtkv_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool rtkv_box_is_empty(const rtkv_box *box) {
    return !(box->min.x <= box->max.x);
}

void rtkv_box_add(rtkv_box *box, rtk_vec3 point);
/* Adds what the matrix makes of another box. */
void rtkv_box_add_placed(rtkv_box *box, const rtkv_box *other, const rtk_mat4 *matrix);
rtkv_sphere rtkv_box_sphere(const rtkv_box *box);

rtk_mat4 rtkv_multiply(const rtk_mat4 *a, const rtk_mat4 *b);
/* Gives clip space when the matrix projects. */
void rtkv_transform(const rtk_mat4 *matrix, rtk_vec3 point, float out[4]);
rtk_vec3 rtkv_point(const rtk_mat4 *matrix, rtk_vec3 point);

#define RTKV_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a declaration */                       \
        size_t count, capacity;                                                                    \
    }
/* Makes room for `extra` more items in an RTKV_ARRAY, and gives the first of them. */
#define RTKV_APPEND(L, array, extra)                                                               \
    ((array)->items = rtkv_grow((L), (array)->items, &(array)->capacity, (array)->count + (extra), \
                                sizeof *(array)->items),                                           \
     (array)->count += (extra), (array)->items + (array)->count - (extra))
void *rtkv_grow(lua_State *L, void *items, size_t *capacity, size_t wanted, size_t item_size);

/* `header` goes ahead of both sources. */
GLuint rtkv_link_program(lua_State *L, const char *header, const char *vertex,
                         const char *fragment);

#endif
