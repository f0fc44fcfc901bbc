-- The viewer's window with a canvas that draws nothing, so that tests can work it by its events.
local command = require "tests.support.command"
local pictures = require "tests.support.pictures"

local WIDTH, HEIGHT = 1162, 720

local open_file = io.open

local function blank_canvas()
  local canvas = { size = function() return WIDTH, HEIGHT end, written = {}, shots = {} }
  function canvas.begin()
    canvas.written, canvas.shots = {}, {}
  end
  function canvas.text(_, text, x, y, _, color)
    canvas.written[#canvas.written + 1] = color ~= 0 and { text = text, x = x, y = y } or nil
    return 6 * #text
  end
  function canvas.stage(_, world)
    canvas.staged = world
  end
  function canvas.shot(_, area, camera)
    table.insert(canvas.shots, { area = area, camera = camera, world = canvas.staged })
  end
  function canvas.copy(_, text)
    canvas.clipboard = text
    return true
  end
  return setmetatable(canvas, { __index = function() return function() end end })
end

local Viewer = {}
Viewer.__index = Viewer

function Viewer:send(event)
  self.window:handle(event)
  self.window:draw()
end

-- A key such as "u", "ctrl+w" or "shift+tab", on a US keyboard unless a position is given.
function Viewer:key(name, position)
  local key = name:match "[^+]+$"
  for _, value in ipairs { 1, 0 } do
    self:send {
      control = key, position = position or key, value = value, ctrl = name:find "ctrl%+" ~= nil,
      shift = value == 1 and name:find "shift%+" ~= nil,
    }
  end
end

function Viewer:drag(x, y, to_x, to_y, with_shift)
  self:send { control = "left_shift", position = "left_shift", value = 0, shift = with_shift }
  self:send { control = "mouse_left", value = 1, x = x, y = y }
  for _, share in ipairs { 0.5, 1 } do
    self:send {
      control = "mouse", value = 0, x = x + share * (to_x - x), y = y + share * (to_y - y),
      dx = (to_x - x) / 2, dy = (to_y - y) / 2,
    }
    self.app.editor:catch_up()
  end
  self:send { control = "mouse_left", value = 0, x = to_x, y = to_y }
end

function Viewer:click(x, y)
  self:drag(x, y, x, y)
end

-- Where the last frame wrote a text, if it did.
function Viewer:sees(text)
  for _, each in ipairs(self.app.canvas.written) do
    if each.text == text then
      return each
    end
  end
end

-- All the text of the last frame, a line for each piece.
function Viewer:screen()
  local lines = {}
  for index, each in ipairs(self.app.canvas.written) do
    lines[index] = each.text
  end
  return table.concat(lines, "\n")
end

-- One step, as a drag in the tuning panel makes.
function Viewer:tune(vcam, path, value)
  self.app.editor:tune(vcam, { { path = path, value = value } })
  self.app.editor:finish()
end

function Viewer:find(name)
  return self.app.session.world:find(name)
end

function Viewer:text(name)
  return self.folder:read(name or "scene.lua")
end

-- Saves the script as a text editor would. The viewer takes `io.open` for the script's own writing.
function Viewer:save(text)
  local file <close> = assert(open_file(self.folder.path .. "/scene.lua", "wb"))
  file:write(text)
end

-- In a process of its own, where nothing of the viewer's is in place.
function Viewer:expect_take_to_match(t)
  local test = self.folder:write("take_scenario.lua", ([[
    require "retake.scenario"("matches", function(t) t:load %q; t:matches_take %q end)]])
    :format(self.folder.path .. "/scene.lua", self.folder.path .. "/scene.take"))
  local status, output = command.run("test", test)
  t:equal(status, 0, output)
end

function Viewer:__close()
  rawset(io, "stdout", self.stdout)
  self.folder:__close()
end

-- Opens scene.lua, of the files given by name, and pauses it. Hold it in a `<close>` variable.
return function(t, files, ticks)
  pictures.need_viewer(t)
  local folder = command.folder()
  for name, text in pairs(type(files) == "string" and { ["scene.lua"] = files } or files) do
    folder:write(name, text)
  end
  local self = setmetatable({ folder = folder, stdout = io.stdout }, Viewer)
  rawset(io, "stdout", io.tmpfile())
  self.app = require("retake.viewer.app").new(blank_canvas(),
    { path = folder.path .. "/scene.lua", arguments = {} })
  assert(self.app.session, self.app.failure)
  self.window = require("retake.viewer.window").new(self.app)
  self.app:step_by(ticks or 2)
  self.window:draw()
  return self
end
