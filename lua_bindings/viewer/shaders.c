/* The scene's shaders. They are written to be quick without a graphics card too: few texture
 * reads, and no pow. */
#include "lua_bindings/viewer/scene.h"

#define GLSL(...) #__VA_ARGS__ "\n"

/* clang-format off */
const char rtkv_glsl_shot[] = GLSL(
    layout(std140) uniform shot {
        mat4 to_clip, to_shadow;
        vec4 eye;       /* w: 1 if orthographic. */
        vec4 forward;   /* w: the distance of interest. */
        vec4 right;     /* Scaled by the aspect. w: half the view's height at the eye. */
        vec4 up;        /* w: what each metre of depth adds to that. */
        vec4 sun;       /* w: a shadow texel in metres. */
        vec4 grid;      /* x: the size of a cell; y: a shadow texel in the map. */
        vec4 shift;     /* xy: the lens's, in half screens. */
    };
    uniform highp sampler2DShadow shadow_map;

    const vec3 HAZE = vec3(0.60, 0.66, 0.73);

    /* A gamma of 2.2, near enough. */
    vec3 to_display(vec3 linear) {
        vec3 root = sqrt(linear);
        return mix(root, sqrt(root), 0.16);
    }

    float sunlight(vec3 point) {
        vec3 place = (to_shadow * vec4(point, 1.0)).xyz;
        float edge = max(abs(place.x), abs(place.y));
        if (edge >= 1.0)
            return 1.0;
        place = min(place * 0.5 + 0.5, 0.9999);
        vec3 aside = vec3(0.5, 0.5, 0.0) * grid.y;
        float lit = textureLod(shadow_map, place + aside, 0.0) +
                    textureLod(shadow_map, place - aside, 0.0);
        return mix(lit * 0.5, 1.0, smoothstep(0.9, 1.0, edge));
    }

    vec3 light(vec3 normal, float sun_share) {
        vec3 ambient = mix(vec3(0.22, 0.20, 0.19), vec3(0.36, 0.42, 0.54), normal.y * 0.5 + 0.5);
        return ambient + vec3(0.86, 0.76, 0.60) * sun_share * max(dot(normal, sun.xyz), 0.0);
    }

    vec3 hazed(vec3 color, vec3 point) {
        float far = (1.0 - eye.w) * distance(point, eye.xyz) / (60.0 * grid.x + 12.0 * forward.w);
        return mix(HAZE, color, 1.0 / (1.0 + far * far));
    }
);

const char rtkv_glsl_surface_vertex[] = GLSL(
    layout(location = 0) in vec3 position;
    layout(location = 1) in vec3 normal;
    layout(location = 2) in vec2 uv;
    layout(location = 3) in vec4 joints;
    layout(location = 4) in vec4 weights;
    uniform highp sampler2D matrices;
    uniform int first_matrix;
    uniform mat4 placement;
    uniform vec3 checker;
    out vec3 point, outward, tile;
    out vec2 texel;

    mat4 joint(float index) {
        int number = first_matrix + int(index);
        ivec2 at = ivec2(4 * (number & 255), number >> 8); /* A row holds 256 matrices. */
        return mat4(texelFetch(matrices, at, 0), texelFetch(matrices, at + ivec2(1, 0), 0),
                    texelFetch(matrices, at + ivec2(2, 0), 0),
                    texelFetch(matrices, at + ivec2(3, 0), 0));
    }

    void main() {
        mat4 m = placement;
        if (SKINNED) {
            m = joint(joints.x) * weights.x;
            for (int i = 1; i < 4; i++) {
                if (weights[i] > 0.0)
                    m += joint(joints[i]) * weights[i];
            }
        }
        point = (m * vec4(position, 1.0)).xyz;
        vec3 x = m[0].xyz, y = m[1].xyz, z = m[2].xyz;
        mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
        outward = cofactors * normal * sign(dot(x, cofactors[0]));
        outward /= max(length(outward), 1e-30);
        texel = uv;
        tile = (position + 1.0) * checker * (1.0 - abs(normal)) + 0.5 * abs(normal);
        gl_Position = (CASTER ? to_shadow : to_clip) * vec4(point, 1.0);
    }
);

const char rtkv_glsl_surface_fragment[] = GLSL(
    uniform vec4 color;
    uniform vec3 checker;
    uniform mediump sampler2D image;
    uniform bool image_blends;
    uniform vec2 mask; /* x: the material's alpha; y: the cutoff. */
    in vec3 point, outward, tile;
    in vec2 texel;
    out vec4 pixel;

    /* Tiles of a metre show a box's size, and its motion past the camera. Its top is darker,
     * so that a floor sets off what stands on it. */
    float tiling() {
        vec3 blur = fwidth(tile) + 1e-4;
        vec3 wave = clamp((abs(fract(tile * 0.5 + 0.25) - 0.5) * 4.0 - 1.0) / blur, -1.0, 1.0);
        float shade = (1.0 + 0.06 * wave.x * wave.y * wave.z) * (1.0 - 0.52 * max(outward.y, 0.0));
        return checker.x > 0.0 ? shade : 1.0;
    }

    void main() {
        vec4 painted = TEXTURED ? texture(image, texel) : vec4(1.0);
        if (MASKED && mask.x * painted.a < mask.y)
            discard;
        pixel = color;
        if (CASTER)
            return;
        vec4 base = color * painted;
        if (!SKINNED && !TEXTURED)
            base.rgb *= tiling();

        vec3 to_eye = eye.w > 0.0 ? -forward.xyz : normalize(eye.xyz - point);
        vec3 face = normalize(cross(dFdx(point), dFdy(point)));
        vec3 normal = gl_FrontFacing ? outward : -outward;
        normal = dot(normal, normal) > 0.01 ? normalize(normal) : face;

        float lit = sunlight(point + normal * 2.0 * sun.w);
        float facing = max(dot(normal, to_eye), 0.0), rim = (1.0 - facing) * (1.0 - facing);
        float gloss = max(dot(normal, normalize(to_eye + sun.xyz)), 0.0);
        gloss = gloss / (48.0 - 47.0 * gloss);
        vec3 shade = base.rgb * (light(normal, lit) + vec3(0.30, 0.24, 0.15) * facing);
        shade += 0.10 * gloss * gloss * lit + HAZE * 0.05 * rim * rim;
        shade -= 0.6 * max(shade - 0.8, 0.0);
        pixel = vec4(to_display(hazed(max(shade, 0.0), point)), image_blends ? base.a : color.a);
    }
);

const char rtkv_glsl_backdrop_vertex[] = GLSL(
    out vec2 screen;

    void main() {
        screen = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
        gl_Position = vec4(screen, 1.0, 1.0);
    }
);

const char rtkv_glsl_backdrop_fragment[] = GLSL(
    in vec2 screen;
    out vec4 pixel;

    /* Lines a pixel wide, which fade before they crowd. */
    float lines(vec2 cell, vec2 blur) {
        vec2 cover = max(1.0 - abs(fract(cell + 0.5) - 0.5) / blur, 0.0);
        cover *= 1.0 - smoothstep(0.03, 0.3, blur);
        return max(cover.x, cover.y);
    }

    void main() {
        vec3 offset = right.xyz * (screen.x + shift.x) + up.xyz * (screen.y + shift.y);
        vec3 origin = eye.xyz + offset * right.w;
        vec3 ray = normalize(forward.xyz + offset * up.w);
        vec3 point = origin - ray * origin.y / min(ray.y, -1e-5);
        vec2 cell = point.xz / grid.x, blur = fwidth(cell) + 1e-6;

        float height = eye.w > 0.0 ? 0.2 + 0.19 * screen.y : max(ray.y, 0.0);
        vec3 shade = mix(HAZE, vec3(0.16, 0.30, 0.58), 1.25 * height / (height + 0.3));
        if (ray.y < -1e-4 && (origin.y >= 0.0 || eye.w > 0.0)) {
            float marks = 0.35 * lines(cell, blur) + 0.6 * lines(cell * 0.2, blur * 0.25);
            vec3 ground = vec3(0.135, 0.15, 0.175) * (1.0 + marks);
            shade = hazed(ground * light(vec3(0.0, 1.0, 0.0), sunlight(point)), point);
        }
        pixel = vec4(to_display(shade), 1.0);
    }
);
/* clang-format on */
