/* There are three passes. The first measures each pixel's circle of confusion. The second finds how
 * far the blur of the foreground reaches into each tile, so that a sharp part of the picture costs
 * little. The third gathers, for each pixel, the neighbours whose circles cover it. */
#include "lua_bindings/viewer/depth_of_field.h"

/* The radius of the widest blur is this share of the picture's height. */
#define WIDEST_BLUR 0.025f

/* The scene keeps textures bound to the units below these. */
enum { FIRST_UNIT = 4, SECOND_UNIT };
enum { MOST_SAMPLES = 64, HURRIED_SAMPLES = 16 };

#define GLSL(...) #__VA_ARGS__ "\n"

/* A radius is in pixels, and negative in front of the focus. */
/* clang-format off */
static const char shared[] = GLSL(
    uniform highp sampler2D first, second;
    uniform ivec2 size;
    uniform float widest;

    /* The square root leaves more of the eight bits for small circles. */
    float packed_radius(float radius) {
        return (128.0 + 127.0 * sign(radius) * sqrt(min(abs(radius) / widest, 1.0))) / 255.0;
    }

    float radius_of(vec4 texel) {
        float root = (texel.a * 255.0 - 128.0) / 127.0;
        return root * abs(root) * widest;
    }

    vec4 fetch(ivec2 at) {
        return texelFetch(first, clamp(at, ivec2(0), size - 1), 0);
    }
);

static const char vertex[] = GLSL(
    out vec2 screen;

    void main() {
        screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
        gl_Position = vec4(screen * 2.0 - 1.0, 0.0, 1.0);
    }
);

static const char measure_fragment[] = GLSL(
    uniform vec4 projection; /* These four entries of the matrix turn a distance into a depth. */
    uniform vec3 ground;     /* One over the distance to the ground is linear across the screen. */
    uniform vec2 lens;       /* x is the radius at infinity, and y the distance that is sharp. */
    in vec2 screen;
    out vec4 pixel;

    float depth_at(ivec2 at) {
        return texelFetch(second, clamp(at, ivec2(0), size - 1), 0).r * 2.0 - 1.0;
    }

    void main() {
        ivec2 at = ivec2(gl_FragCoord.xy);
        /* A smoothed edge has both sides' colours, and must blur as the nearer side does. */
        float depth = min(min(depth_at(at + ivec2(1, 0)), depth_at(at - ivec2(1, 0))),
                          min(depth_at(at + ivec2(0, 1)), depth_at(at - ivec2(0, 1))));
        depth = min(depth, depth_at(at));
        float nearness = (depth * projection.z - projection.x) /
                         (depth * projection.w - projection.y);
        /* The ground and the sky write no depth. */
        if (depth >= 1.0)
            nearness = max(dot(ground, vec3(screen, 1.0)), 0.0);
        pixel = vec4(fetch(at).rgb, packed_radius(lens.x * (1.0 - lens.y * nearness)));
    }
);

static const char spread_fragment[] = GLSL(
    out vec4 pixel;

    void main() {
        int tile = int(widest), stride = max(tile / 6, 1);
        ivec2 corner = ivec2(gl_FragCoord.xy) * tile;
        float nearest = 0.0;
        for (int y = -tile; y < 2 * tile; y += stride) {
            for (int x = -tile; x < 2 * tile; x += stride)
                nearest = min(nearest, radius_of(fetch(corner + ivec2(x, y))));
        }
        pixel = vec4(packed_radius(nearest));
    }
);

static const char gather_fragment[] = GLSL(
    uniform float most_samples;
    in vec2 screen;
    out vec4 pixel;

    /* Turning by the golden angle spreads any number of samples evenly over a disc. */
    const mat2 TURN = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

    void main() {
        ivec2 at = ivec2(screen * vec2(size));
        vec4 own = fetch(at);
        float own_radius = radius_of(own);
        float reach = max(abs(own_radius), -radius_of(texelFetch(second, at / int(widest), 0)));
        float count = reach < 0.5 ? 0.0 : min(ceil(4.0 * reach * reach) + 4.0, most_samples);
        vec3 behind = own.rgb * own.rgb, in_front = vec3(0.0);
        float behind_weight = 1.0, in_front_weight = 0.0;
        /* Each part has a disc of its own, so that a slight blur is sampled as densely as a wide. */
        vec2 direction = vec2(1.0, 0.0);
        float foreground = 1.25 * abs(own_radius) + 0.5;
        for (float i = 0.5; i < count; i += 1.0) {
            float share = sqrt(i / count);
            direction = TURN * direction;
            float away = share * abs(own_radius);
            vec4 other = fetch(at + ivec2(round(direction * away)));
            /* What is nearer and sharper must not leak into this pixel's blur. */
            float other_radius = radius_of(other);
            float covers = other_radius >= own_radius ? 1.0
                         : -other_radius > foreground ? 0.0
                         : clamp(abs(other_radius) - away + 1.0, 0.0, 1.0);
            behind += other.rgb * other.rgb * covers;
            behind_weight += covers;
            if (reach <= foreground)
                continue;
            away = share * reach;
            other = fetch(at + ivec2(round(direction * away)));
            other_radius = -radius_of(other);
            /* A circle spreads its light over its area. */
            covers = other_radius > foreground
                         ? clamp(other_radius - away + 0.5, 0.0, 1.0) * reach * reach /
                               (other_radius * other_radius * count) : 0.0;
            in_front += other.rgb * other.rgb * covers;
            in_front_weight += covers;
        }
        vec3 light = mix(behind / behind_weight, in_front / max(in_front_weight, 1e-6),
                         min(in_front_weight, 1.0));
        pixel = vec4(sqrt(light), 1.0);
    }
);
/* clang-format on */

bool rtkv_has_depth_of_field(const rtk_camera *camera) {
    const rtk_lens *lens = &camera->lens, usual = rtk_vcam_default().lens;
    bool is_set = camera->has_focus || lens->aperture != usual.aperture ||
                  lens->focus_distance != usual.focus_distance;
    return is_set && lens->aperture > 0 && lens->projection == RTK_PERSPECTIVE;
}

/* ---- The lens ---- */

/* A thin lens blurs a point at infinity to a circle f² / (N (s - f)) wide on its sensor. */
static float radius_at_infinity(const rtkv_shot *shot) {
    const rtk_lens *lens = &shot->camera.lens;
    float focal = lens->focal_length;
    float beyond = glm_max(1000 * lens->focus_distance - focal, 1);
    float millimetres = focal * focal / (lens->aperture * beyond);
    return millimetres / 2 / lens->sensor.height * (float)shot->height;
}

/* This is one over the depth at which a point of the screen shows the ground. */
static float ground_nearness(const rtkv_shot *shot, float x, float y) {
    rtk_camera camera = shot->camera;
    float height = camera.position.y;
    camera.position = RTK_ZERO;
    return height > 0 ? -rtk_camera_unproject(&camera, shot->aspect, (rtk_vec3){x, y, 1}).y / height
                      : 0;
}

static void describe_lens(GLuint program, const rtkv_shot *shot) {
    rtk_mat4 matrix =
        rtk_camera_projection_matrix(&shot->camera, shot->aspect, RTK_DEPTH_MINUS_ONE_TO_ONE);
    glUniform4f(glGetUniformLocation(program, "projection"), matrix.m[10], matrix.m[14],
                matrix.m[11], matrix.m[15]);
    float corner = ground_nearness(shot, -0.5f, -0.5f);
    glUniform3f(glGetUniformLocation(program, "ground"),
                ground_nearness(shot, 0.5f, -0.5f) - corner,
                ground_nearness(shot, -0.5f, 0.5f) - corner, corner);
    glUniform2f(glGetUniformLocation(program, "lens"), radius_at_infinity(shot),
                shot->camera.lens.focus_distance);
}

/* ---- Layers ---- */

static void attach_texture(GLuint *texture, bool is_depth, int width, int height) {
    if (!*texture)
        glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexImage2D(GL_TEXTURE_2D, 0, is_depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, width, height, 0,
                 is_depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                 is_depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glFramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                           GL_TEXTURE_2D, *texture, 0);
}

/* A layer only grows, because viewports of several sizes share it. `depth` may be NULL. */
static void draw_into(rtkv_layer *layer, GLuint *depth, int width, int height) {
    if (!layer->framebuffer)
        glGenFramebuffers(1, &layer->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, layer->framebuffer);
    glViewport(0, 0, width, height);
    if (width <= layer->width && height <= layer->height)
        return;
    layer->width = width > layer->width ? width : layer->width;
    layer->height = height > layer->height ? height : layer->height;
    attach_texture(&layer->texture, false, layer->width, layer->height);
    if (depth)
        attach_texture(depth, true, layer->width, layer->height);
}

/* ---- Passes ---- */

static int widest_radius(const rtkv_shot *shot) {
    return (int)ceilf(WIDEST_BLUR * (float)shot->height);
}

static void start_pass(lua_State *L, GLuint *program, const char *fragment, const rtkv_shot *shot,
                       GLuint first, GLuint second) {
    if (!*program)
        *program = rtkv_link_program(L, shared, vertex, fragment);
    glUseProgram(*program);
    glUniform1i(glGetUniformLocation(*program, "first"), FIRST_UNIT);
    glUniform1i(glGetUniformLocation(*program, "second"), SECOND_UNIT);
    glUniform2i(glGetUniformLocation(*program, "size"), shot->width, shot->height);
    glUniform1f(glGetUniformLocation(*program, "widest"), (float)widest_radius(shot));
    glActiveTexture(GL_TEXTURE0 + FIRST_UNIT);
    glBindTexture(GL_TEXTURE_2D, first);
    glActiveTexture(GL_TEXTURE0 + SECOND_UNIT);
    glBindTexture(GL_TEXTURE_2D, second);
    glActiveTexture(GL_TEXTURE0);
}

void rtkv_draw_depth_of_field(lua_State *L, rtkv_depth_of_field *self, const rtkv_shot *shot,
                              GLuint source, GLuint destination, int x, int y, bool in_a_hurry) {
    int width = shot->width, height = shot->height, tile = widest_radius(shot);
    if (!self->no_vertices)
        glGenVertexArrays(1, &self->no_vertices);
    glBindVertexArray(self->no_vertices);
    glDisable(GL_BLEND);

    draw_into(&self->sharp, &self->depth, width, height);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_NEAREST);

    draw_into(&self->measured, NULL, width, height);
    start_pass(L, &self->measure, measure_fragment, shot, self->sharp.texture, self->depth);
    describe_lens(self->measure, shot);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    draw_into(&self->tiles, NULL, (width + tile - 1) / tile, (height + tile - 1) / tile);
    start_pass(L, &self->spread, spread_fragment, shot, self->measured.texture, 0);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    glBindFramebuffer(GL_FRAMEBUFFER, destination);
    glViewport(x, y, width, height);
    start_pass(L, &self->gather, gather_fragment, shot, self->measured.texture,
               self->tiles.texture);
    glUniform1f(glGetUniformLocation(self->gather, "most_samples"),
                in_a_hurry ? HURRIED_SAMPLES : MOST_SAMPLES);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
