--- The helper of a load. It finds what a save names, for lua_bindings/save/load.h.
---
--- A method that starts with `find` may give nil. One that starts with `need` refuses the save.
local LateModules = require "retake.save.late_modules"
local Modules = require "retake.save.modules"
local Survey = require "retake.save.survey"
local code = require "retake.save.code"
local frames = require "retake.save.frames"
local list_anchors = require "retake.save.anchors"

---@class retake.save.Finder
---@field access retake.save.Access
---@field survey retake.save.Survey
---@field descriptions table[] Of the saved functions, as `likeness.describe` gives them.
---@field digests table<integer, true> Those of every function that the saved script had.
---@field anchored table<string, any>
---@field anchors table<any, string>
---@field new_modules table<string, any> The load gives each its saved value.
---@field later_modules string[] Play has required these since the save, so the load forgets them.
---@field hints table<integer, table> The constant in the place of each saved one, by its digest.
---@field library? table<string, any>
---@field library_names? table<any, string>
---@field privileged? table<any, string>
local Finder = { number_calls = frames.number_calls }
Finder.__index = Finder

for _, part in ipairs { "assets", "functions", "values" } do
  for name, method in next, (require("retake.save.finder." .. part)) do
    Finder[name] = method
  end
end

--- Learns the functions of the saved modules that this process has not loaded.
---@param saved table[] Each starts with a module's name.
function Finder:read_modules(saved)
  local is_saved, required = {}, nil
  for _, module in ipairs(saved) do
    local name = module[1]
    is_saved[name] = true
    if not package.loaded[name] then
      self.survey:widen()
      required = required or Modules.new(self.survey.functions)
      local main, obstacle = required:open(name)
      code.add_family(main or error(("the save needs the module '%s', and %s; require it at set-up")
        :format(name, obstacle), 0), self.survey.functions)
      self.new_modules[name] = true
    end
  end
  self.later_modules =
    LateModules.new(self.access.notes.inventory):list_unsaved(is_saved, self.survey.functions)
end

function Finder:commit()
  for _, name in ipairs(self.later_modules) do
    package.loaded[name] = nil
  end
  for name, value in next, self.new_modules do
    package.loaded[name] = value
  end
end

---@param access retake.save.Access
---@param descriptions table[]
---@param digests string
---@param modules table[]
---@return retake.save.Finder
return function(access, descriptions, digests, modules)
  code.begin(access)
  local self = setmetatable({
    access = access, survey = Survey.new(access), descriptions = descriptions, digests = {},
    new_modules = {}, hints = {},
  }, Finder)
  self.anchored, self.anchors = list_anchors(access)
  for at = 1, #digests - 3, 4 do
    self.digests[("<I4"):unpack(digests, at)] = true
  end
  self:read_modules(modules)
  return self
end
