local scenario = require "retake.scenario"
local layers = require "tests.lua.structure.layers"
local sources = require "tests.lua.structure.sources"

scenario("includes point the way that docs/architecture.md draws", function()
  local drawing = sources.text_of "docs/architecture.md":match "\n## Layers.-```text(.-)```"
  sources.expect(layers.faults(assert(drawing, "the drawing is gone"), sources.read()), {})
end)

local SMALL_DRAWING = [[
+- lua_bindings -> world
|    lua_bindings     Lua
+- animation [animation.h] -> world
|    animation/high   The upper layer
|    animation/low    The lower layer
+- physics -> world, animation.h
|    physics          Shapes
+- world -> base
|    world            Pools
+- base
|    base             Errors
]]
local IN_DRAWING = " in the drawing in docs/architecture.md"

local function faults_with(changes)
  local tree = {
    ["lua_bindings/io/a.c"] = '#include "base/a.h"\n#include <retake/animation.h>',
    ["core/include/retake/animation.h"] = "#include <stdint.h>",
    ["core/animation/high/a.h"] = '#include "animation/low/a.h"\n#include "base/a.h"',
    ["core/animation/low/a.h"] = "#include <retake/animation.h>",
    ["core/physics/a.h"] = "#include <retake/animation.h>",
    ["core/world/a.h"] = '#include "base/a.h"',
    ["core/base/a.h"] = "",
  }
  for path, text in pairs(changes) do
    tree[path] = text or nil
  end
  return layers.faults(SMALL_DRAWING, tree)
end

scenario("an include that breaks a rule is named, with its file and the rule", function()
  sources.expect(faults_with {}, {})
  for _, case in ipairs {
    { "core/animation/low/b.c", '"animation/high/a.h"',
      "includes point down, and animation/high is above animation/low" .. IN_DRAWING },
    { "core/base/b.c", "<world/a.h>", "base does not use world" .. IN_DRAWING },
    { "core/world/b.c", "<retake/animation.h>", "world does not use animation" .. IN_DRAWING },
    { "core/physics/b.c", '"animation/low/a.h"', "physics does not use animation" .. IN_DRAWING },
    { "core/animation/low/b.c", '"physics/a.h"', "animation does not use physics" .. IN_DRAWING },
    { "core/include/retake/animation.h", '"base/a.h"',
      "a public header includes only public headers" },
    { "lua_bindings/b.c", '"physics/a.h"',
      "the bindings include only platform/, base/, world/ and the public headers" },
    { "core/base/b.c", '"../world/a.h"',
      "an include gives the whole path from core/, or from lua_bindings/ on" },
  } do
    sources.expect(faults_with { [case[1]] = "#include " .. case[2] },
      { ("%s includes %s: %s"):format(table.unpack(case)) })
  end
end)

scenario("the drawing and the folders must agree", function()
  sources.expect(faults_with {
    ["core/animation/loose.c"] = "",
    ["core/include/retake/sound.h"] = "",
    ["core/sound/a.c"] = "",
    ["core/physics/a.h"] = false,
  }, {
    "core/animation/loose.c: core/animation has no loose files; put it in one of the layers",
    "core/include/retake/sound.h: no system has this public header" .. IN_DRAWING,
    "core/sound/a.c: its folder is not" .. IN_DRAWING,
    "core/physics: it is" .. IN_DRAWING .. ", but not in the sources",
  })
end)

scenario("a circle of headers is refused, even inside one folder", function()
  sources.expect(faults_with {
    ["core/base/a.h"] = '#include "base/b.h"',
    ["core/base/b.h"] = '#include "base/a.h"',
  }, { "headers may not form a circle: core/base/a.h -> core/base/b.h -> core/base/a.h" })
end)
