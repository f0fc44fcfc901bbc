-- Outside core/platform, the sources are standard C11.
local scenario = require "retake.scenario"
local sources = require "tests.lua.structure.sources"

local function set_of(words)
  local set = {}
  for word in words:gmatch "%S+" do
    set[word] = true
  end
  return set
end

-- Threads, signals and clocks are left out, because the systems differ on them.
local STANDARD_HEADERS = set_of [[assert.h ctype.h errno.h float.h inttypes.h limits.h math.h
  setjmp.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h]]
-- A library is known by how its headers' names start.
local LIBRARIES = set_of [[assimp cglm draco epoxy GLES3 jansson lauxlib lua lualib lz4
  meshoptimizer SDL stb zlib]]
local STANDARD_NAMES = set_of [[_Alignas _Alignof _Atomic _Bool _Exit _Generic _Noreturn
  _Static_assert _Thread_local __FILE__ __LINE__ __VA_ARGS__ __cplusplus __func__]]
-- The standard's own headers declare these on some systems.
local EXTENSIONS = set_of [[M_PI PATH_MAX alloca asm asprintf fdopen fileno getline memmem mkstemp
  popen posix_memalign qsort_r realpath setenv ssize_t stpcpy strcasecmp strdup strerror_r
  strncasecmp strndup strnlen strtok_r typeof]]

local function is_kernel(path)
  return path:find "^core/animation/kernels/[^/]*%.[ch]$"
end

local function is_intrinsic(name)
  return name:find "^__m%d" or name:find "^_MM_" or name:find "^_CMP_" or name == "__asm__"
    or name == "__aarch64__"
end

local function may_include(path, include)
  if include.path then
    return not include.path:find "^core/platform/" or include.name == "platform/platform.h"
  end
  return include.written:find '^"' or STANDARD_HEADERS[include.name]
    or LIBRARIES[include.name:match "^%w+"]
    or path:find "%.cpp$" and (include.name == "cstdio" or include.name == "exception")
    or is_kernel(path) and (include.name:find "intrin%.h$" or include.name == "arm_neon.h")
end

local function may_name(path, name)
  if not name:find "^_[_%u]" then
    return not EXTENSIONS[name]
  end
  -- An installed header cannot include platform.h, so base.h marks exported names by itself.
  return STANDARD_NAMES[name] or path == "core/include/retake/base.h"
    or is_kernel(path) and is_intrinsic(name)
end

local function faults_of(tree)
  local faults = {}
  local function report(path, what)
    faults[#faults + 1] = ("%s %s, which belongs behind platform/platform.h"):format(path, what)
  end
  for _, path in ipairs(sources.paths(tree)) do
    if not path:find "^core/platform/" then
      for _, include in ipairs(sources.includes(tree, path)) do
        if not may_include(path, include) then
          report(path, "includes " .. include.written)
        end
      end
      -- What a macro pastes on is only the end of a name.
      local code, seen = sources.code_of(tree[path]):gsub("##%s*", ""), {}
      for name in code:gmatch "[%w_]+" do
        if not seen[name] and not may_name(path, name) then
          report(path, "uses " .. name)
        end
        seen[name] = true
      end
      if code:find "# *pragma" then
        report(path, "uses #pragma")
      end
    end
  end
  return faults
end

scenario("only core/platform depends on the compiler or the system", function()
  sources.expect(faults_of(sources.read()), {})
end)

scenario("each kind of dependence is found", function()
  for text, what in pairs {
    ["#include <unistd.h>"] = "includes <unistd.h>",
    ["#include <immintrin.h>"] = "includes <immintrin.h>",
    ['#include "platform/compiler.h"'] = 'includes "platform/compiler.h"',
    ["#pragma once"] = "uses #pragma",
    ["#ifdef _WIN32"] = "uses _WIN32",
    ["char quote = '\"'; __int128 big;"] = "uses __int128",
    ['puts("/*\\\\"); n = 1 / __builtin_clz(n); /* */'] = "uses __builtin_clz",
    ["// It's a copy.\ncopy = strdup(text);"] = "uses strdup",
  } do
    sources.expect(faults_of { ["core/base/a.c"] = text, ["core/platform/compiler.h"] = "" },
      { "core/base/a.c " .. what .. ", which belongs behind platform/platform.h" })
  end
end)

scenario("comments, strings and the kernels' intrinsics are let through", function()
  sources.expect(faults_of {
    ["core/base/a.c"] = '/* __int128 */ name = "\\"__index";',
    ["core/animation/kernels/a.c"] = "#include <immintrin.h>\n__m256 lanes;",
  }, {})
end)

-- For a quoted name, MSVC looks first in the folder of every file on the way to the include.
local function shadowed_headers(tree)
  local folders, names, faults = {}, {}, {}
  for _, path in ipairs(sources.paths(tree)) do
    folders[path:match "^.*/"] = true
    for _, include in ipairs(sources.includes(tree, path)) do
      names[include.name] = include.path
    end
  end
  for name, meant in pairs(names) do
    for folder in pairs(folders) do
      if tree[folder .. name] and folder .. name ~= meant then
        faults[#faults + 1] = ("MSVC may take %s for %s"):format(folder .. name, meant)
      end
    end
  end
  return faults
end

scenario("no header can be taken for another", function()
  sources.expect(shadowed_headers(sources.read()), {})
  sources.expect(shadowed_headers { ["lua_bindings/a.c"] = '#include "world/a.h"',
    ["lua_bindings/world/a.h"] = "", ["core/world/a.h"] = "" },
    { "MSVC may take lua_bindings/world/a.h for core/world/a.h" })
end)
