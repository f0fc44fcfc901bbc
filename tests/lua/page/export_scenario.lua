-- These need no web runtime: a page with only its two blanks stands in for it. tests/web/ has the
-- tests that open a page in a browser.
local bundle = require "retake.page.bundle"
local command = require "tests.support.command"
local html = require "retake.page.html"
local pictures = require "tests.support.pictures"
local scenario = require "retake.scenario"
local system = require "retake.system"

local RUNTIME = "<title>@RETAKE_TITLE@</title><script>@RETAKE_BUNDLE@</script>"
local WORLD = 'local retake = require "retake"\nlocal world = retake.world()\n'

-- The command runs in the folder, so that paths are relative.
local function export(folder, ...)
  system.set_variable("RETAKE_WEB_RUNTIME", "runtime.html")
  return folder:run("export", ...)
end

local function project(t, files)
  pictures.need_viewer(t)
  local folder = command.folder()
  folder:write("runtime.html", RUNTIME)
  for name, text in pairs(files) do
    folder:write(name, text)
  end
  return folder
end

local function from_base64(text)
  local digits, bytes, bits, count = {}, {}, 0, 0
  for value, digit in ipairs {
    ("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"):byte(1, -1),
  } do
    digits[digit] = value - 1
  end
  for digit in text:gmatch "[^=]" do
    bits, count = bits << 6 | digits[digit:byte()], count + 6
    if count >= 8 then
      count = count - 8
      bytes[#bytes + 1] = string.char(bits >> count & 255)
    end
  end
  return table.concat(bytes)
end

local function exported(t, folder, ...)
  local status, output = export(folder, "-o", "page.html", ...)
  t:equal(status == 0 or output, true)
  local title, data = folder:read("page.html")
    :match "^<title>([^<>]*)</title><script>([%w+/=]*)</script>$"
  return bundle.unpack(from_base64(data)), title, output
end

local function names_in(contents)
  local names = {}
  for name in pairs(contents.files) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

scenario("a bundle goes in as the Base64 of RFC 4648", function(t)
  for bytes, text in pairs {
    [""] = "", f = "Zg==", fo = "Zm8=", foo = "Zm9v", foob = "Zm9vYg==", fooba = "Zm9vYmE=",
    foobar = "Zm9vYmFy", ["\xFB\xFF\xFE\0"] = "+//+AA==",
  } do
    t:equal(html.fill("@RETAKE_BUNDLE@", "", bytes), text)
  end
end)

scenario("a title is not markup, nor another blank", function(t)
  t:equal(html.fill(RUNTIME, "</title>&%1@RETAKE_BUNDLE@", "foo"),
    "<title>&#60;/title&#62;&#38;%1@RETAKE_BUNDLE@</title><script>Zm9v</script>")
end)

scenario("a script and its arguments keep every byte, and none of them is markup", function(t)
  local all = {}
  for byte = 0, 255 do
    all[#all + 1] = string.char(byte)
  end
  -- On Windows, Lua reads a script as text, which ends at Ctrl+Z.
  if command.on_windows then
    table.remove(all, 1 + 26)
  end
  local text = "\xEF\xBB\xBF" .. WORLD .. "--[==[</script><!-- <script> @RETAKE_TITLE@ %1\r\n"
    .. table.concat(all) .. "]==]\nreturn world"
  local folder <close> = project(t, { ["a&b.lua"] = text })
  local contents, title = exported(t, folder, "a&b.lua", "--", "</script>", "--x")
  t:equal(contents.files, { ["a&b.lua"] = text })
  t:equal(contents.scenes[1].arguments, { "</script>", "--x" })
  t:equal(title, "A&#38;b")
end)

scenario("what a scene reads or names is inside, and nothing else", function(t)
  local folder <close> = project(t, {
    ["game/main.lua"] = WORLD .. [[
      require("rig" .. "s.hero")
      retake.load_model "art/box.gltf"
      io.open("table.csv"):close()
      io.open("log.txt", "w"):close()
      local unread = "secret.txt"
      world:after(1, function() world:sound { file = "step" .. 1 .. ".wav" } end)
      retake.sequence { tracks = {
        retake.track.audio { { start = 60, stop = 61, file = "line" .. 1 .. ".ogg" } },
      } }
      world:on("tick", function()
        if world.input:pressed "fire" then
          require "later"
        end
      end)
      return world]],
    ["game/rigs/hero.lua"] = "", ["game/later.lua"] = 'return "shot.wav"', ["game/unused.lua"] = "",
    ["game/art/box.gltf"] = [[{ "asset": { "version": "2.0" }, "nodes": [{ "mesh": 0 }],
      "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
      "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
      "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
      "buffers": [{ "uri": "caf\u00e9%20x.bin", "byteLength": 36 }] }]],
    ["game/art/café x.bin"] = ("\0"):rep(36),
    ["table.csv"] = "1,2", ["secret.txt"] = "", ["game/shot.wav"] = "", ["game/step1.wav"] = "",
    ["game/line1.ogg"] = "", ["extra/deep/a.dat"] = "", ["extra/.hidden"] = "",
  })
  local contents, title, output = exported(t, folder, "game/main.lua", "--include", "extra/")
  t:equal(names_in(contents), {
    "extra/deep/a.dat", "game/art/box.gltf", "game/art/café x.bin", "game/later.lua",
    "game/line1.ogg", "game/main.lua", "game/rigs/hero.lua", "game/shot.wav", "game/step1.wav",
    "table.csv",
  })
  t:equal(contents.scenes[1].scripts, { "game/main.lua", "game/later.lua", "game/rigs/hero.lua" })
  t:equal(title, "Game")
  command.expect(output, "\n  table.csv\n")
end)

scenario("several scripts make a gallery, each with its own modules and a poster", function(t)
  local folder <close> = project(t, {
    ["a/red_ball.lua"] = "-- A ball,\r\n-- in red.\r\n--\r\n-- More.\r\n" .. WORLD
      .. 'assert(require "kit" == "a") return world',
    ["b/main.lua"] = WORLD .. 'assert(require "kit" == "b") return world',
    ["a/kit.lua"] = 'return "a"', ["b/kit.lua"] = 'return "b"',
  })
  local first, second = table.unpack(exported(t, folder, "a/red_ball.lua", "b/main.lua").scenes)
  t:equal({ first.title, first.summary, first.scripts },
    { "Red ball", "A ball, in red.", { "a/red_ball.lua", "a/kit.lua" } })
  t:equal({ second.title, second.scripts }, { "B", { "b/main.lua", "b/kit.lua" } })
  t:equal(second.poster:sub(1, 3), "\xFF\xD8\xFF")
end)

scenario("with no runtime, the command names the script that builds it", function(t)
  local folder <close> = project(t, { ["scene.lua"] = WORLD .. "return world" })
  os.remove(folder.path .. "/runtime.html")
  local status, output = export(folder, "scene.lua", "-o", "page.html")
  t:equal(status, 1)
  command.expect(output, "the web runtime is not built")
  t:equal(system.kind_of(output:match "Run (%S+)"), "file")
end)

scenario("a failure names its cause, and keeps the old page", function(t)
  local folder <close> = project(t, {
    ["scene.lua"] = WORLD .. "return world", ["broken.lua"] = WORLD .. "error 'no'",
    ["none.lua"] = "", ["page.html"] = "old",
    ["draco.lua"] = WORLD .. 'pcall(retake.load_model, "a.gltf") return world',
    ["a.gltf"] = '{ "extensionsRequired": ["KHR_draco_mesh_compression"] }',
  })
  for _, case in ipairs {
    { 1, "broken.lua:3: no", "broken.lua" },
    { 1, "none.lua must return its world", "none.lua" },
    { 1, "cannot open gone.lua", "scene.lua", "gone.lua" },
    { 1, "cannot include gone", "scene.lua", "--include", "gone" },
    { 1, "a.gltf: a page cannot read Draco meshes", "draco.lua" },
    { 2, "--shots does not apply to a page", "scene.lua", "--shots" },
    { 2, "--load does not apply to a page", "scene.lua", "--load", "a.save" },
    { 2, "--save does not apply to a page", "scene.lua", "--save", "a.save" },
    { 2, "only an .html holds several scenes", "scene.lua", "none.lua", "-o", "a.glb" },
    { 2, "--include applies only to a page", "scene.lua", "--include", "a.gltf", "-o", "a.glb" },
  } do
    local status, output = export(folder, "-o", "page.html", table.unpack(case, 3))
    command.expect(output, case[2])
    t:equal({ status, folder:read "page.html" }, { case[1], "old" })
  end
end)

-- A backslash separates names only there.
if command.on_windows then
  scenario("a path that only Windows can open is refused, with its line", function(t)
    local folder <close> = project(t, {
      ["game/scene.lua"] = WORLD .. [[local _ = "sounds\\step.wav" return world]],
      ["game/sounds/step.wav"] = "",
    })
    local status, output = export(folder, "game/scene.lua", "-o", "page.html")
    command.expect(output,
      "scene.lua:3: a page cannot open a path with backslashes: write 'sounds/step.wav'")
    t:equal(status, 1)
  end)
end
