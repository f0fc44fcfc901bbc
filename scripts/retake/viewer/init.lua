--- retake.viewer: what a script may tell the viewer. It costs nothing under `run` and `test`.
local internal = require("retake.core").internal

local viewer = {}

--- The controls that the script has bound, by action.
---@type table<string, string[]|table<string, string>>
viewer.bindings = {}

---@class retake.viewer.GeneratedSound
---@field seconds number
---@field sample fun(time: number): number

--- The sounds that the script has defined, by name.
---@type table<string, retake.viewer.GeneratedSound>
viewer.sounds = {}

local LONGEST_GENERATED_SOUND = 3600

local named_controls = {}
for name in ([[
  space return tab escape backspace delete insert home end pageup pagedown up down left right
  left_shift right_shift left_ctrl right_ctrl left_alt right_alt capslock
  f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 wheel
  mouse_left mouse_middle mouse_right mouse_back mouse_forward
  pad_a pad_b pad_x pad_y pad_back pad_start pad_leftstick pad_rightstick
  pad_leftshoulder pad_rightshoulder pad_lefttrigger pad_righttrigger
  pad_dpup pad_dpdown pad_dpleft pad_dpright pad_leftx pad_lefty pad_rightx pad_righty
]]):gmatch "%S+" do
  named_controls[name] = true
end

local spellings = {
  shift = "left_shift", ctrl = "left_ctrl", alt = "left_alt", enter = "return", esc = "escape",
}
local directions = { left = true, right = true, forward = true, back = true }

---@param action string
---@param given any
---@return string control
local function check_control(action, given)
  local control = tostring(given):lower():gsub(" ", "_")
  control = spellings[control] or control
  if not named_controls[control] and utf8.len(control) ~= 1 then
    internal.fail(("bind: %s: %s"):format(action,
      internal.unknown("control", control, named_controls)))
  end
  return control
end

--- Gives each action a control, a list of them, or an axis's `left`, `right`, `forward` and `back`.
---@param actions table<string, string|table>
function viewer.bind(actions)
  if type(actions) ~= "table" or #actions > 0 then
    internal.fail "bind: expected a table such as { dash = \"left_shift\" }"
  end
  local checked = {}
  for action, controls in pairs(actions) do
    checked[action] = {}
    for key, control in pairs(type(controls) == "table" and controls or { controls }) do
      if type(key) ~= "number" and not directions[key] then
        internal.fail(("bind: %s: %s"):format(action,
          internal.unknown("direction", tostring(key), directions)))
      end
      checked[action][key] = check_control(action, control)
    end
  end
  for action, controls in pairs(checked) do
    viewer.bindings[action] = controls
  end
end

--- Makes a sound that a `file` can name. Its function gives the sample, from -1 to 1, at a time.
---@param name string
---@param seconds number
---@param sample fun(time: number): number
function viewer.define_sound(name, seconds, sample)
  if type(name) ~= "string" or type(seconds) ~= "number" or type(sample) ~= "function" then
    internal.fail "define_sound: expected a name, a number of seconds and a function"
  elseif not (seconds >= 0 and seconds <= LONGEST_GENERATED_SOUND) then
    internal.fail(("define_sound: seconds: must be from 0 to %d, not %g")
      :format(LONGEST_GENERATED_SOUND, seconds))
  end
  viewer.sounds[name] = { seconds = seconds, sample = sample }
end

return viewer
