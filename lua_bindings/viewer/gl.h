/* The renderer keeps to what OpenGL 3.3 and WebGL 2 have in common. */
#ifndef RTKV_GL_H
#define RTKV_GL_H

#ifdef RTKV_WEB
#include <GLES3/gl3.h>
#define RTKV_GLSL_VERSION "#version 300 es\n"
/* This is from EXT_depth_clamp, which not every browser has. */
#define GL_DEPTH_CLAMP 0x864F
#else
#include <epoxy/gl.h>
#define RTKV_GLSL_VERSION "#version 330 core\n"
#endif

#endif
