--- What the runner's processes do: list the scenarios of a file, or run one. On Windows such a
--- process starts from nothing, so all that it needs is in the words of its request.
require "retake"
local Scenario = require "retake.scenario.context"
local internal = require("retake.core").internal
local paths = require "retake.paths"
local rewind_check = require "retake.rewind_check"
local scenario = require "retake.scenario"
local script = require "retake.script"
local system = require "retake.system"
local takes = require "retake.scenario.takes"

local worker = {}

---@class retake.WorkerRequest
---@field timeout number
---@field file? string
---@field index? integer Which scenario to run. With none, the worker lists their names.
---@field records? boolean Whether its worlds are recorded from the start.
---@field checks_rewind? boolean Whether it must also replay exactly in order to pass.
---@field updates_takes? boolean
---@field pictures? string The folder for a picture of the failing tick.

---@param request retake.WorkerRequest
---@return string ...
function worker.words_of(request)
  local words = {}
  for key, value in pairs(request) do
    words[#words + 1] = value and ("%s=%s"):format(key, value) or nil
  end
  return table.unpack(words)
end

---@param ... string
---@return retake.WorkerRequest
local function request_of(...)
  local request = {}
  for _, word in ipairs { ... } do
    local key, value = word:match "^(.-)=(.*)$"
    request[key] = value
  end
  request.index = request.index and tonumber(request.index)
  request.timeout = tonumber(request.timeout) or math.huge
  return request
end

---@param strings string[]
---@return string
local function pack(strings)
  return ("s"):rep(#strings):pack(table.unpack(strings))
end

---@param packed string
---@return string[]
function worker.unpack(packed)
  local strings, position = {}, 1
  while position <= #packed do
    strings[#strings + 1], position = ("s"):unpack(packed, position)
  end
  return strings
end

---@param timeout number
---@return string
function worker.overdue(timeout)
  return ("timed out: still running after the limit of %g s"):format(timeout)
end

---@param file string
---@return retake.DeclaredScenario[]
local function load(file)
  local declared = {}
  scenario.collected = declared
  script.run(file)
  scenario.collected = nil
  return declared
end

---@param request retake.WorkerRequest
---@return string[]
local function list(request)
  local names = { "passed" }
  for index, declared in ipairs(load(request.file)) do
    names[index + 1] = declared.name
  end
  return names
end

--- The viewer is loaded only once there is a failure to draw.
---@param request retake.WorkerRequest
---@param name string
---@param world retake.World
---@return string line
local function take_picture(request, name, world)
  local path = paths.join(request.pictures, ("%s-%d-%s.png"):format(
    paths.name(request.file):gsub("%.lua$", ""), request.index, name:gsub("%W+", "-"):sub(1, 80)))
  local drawn, failure = pcall(function()
    for _, folder in ipairs(paths.folders_down_to(request.pictures)) do
      assert(system.make_folder(folder))
    end
    require("retake.viewer.film").snapshot(world, path)
  end)
  return drawn and "picture: " .. path or "no picture: " .. tostring(failure)
end

---@param request retake.WorkerRequest
---@return string[]
local function run(request)
  takes.update = request.updates_takes ~= nil
  local finish_check = request.checks_rewind and rewind_check.start()
  local declared = load(request.file)[request.index]
  local outcome = Scenario.execute(declared.body, request.records ~= nil)
  if finish_check and outcome.status == "passed" then
    local matched, report = finish_check()
    if not matched then
      return { "failed", report }
    end
  end
  local failed_in_world = outcome.status == "failed" and outcome.world and outcome.world.alive
  local more = request.pictures and failed_in_world
    and take_picture(request, declared.name, outcome.world)
  return { outcome.status, outcome.message and outcome.message .. (more and "\n" .. more or "") }
end

---@param ... string
---@return string packed A status, and then a message or the names.
function worker.run(...)
  local request = request_of(...)
  local ok, strings = xpcall(request.index and run or list, script.describe_failure, request)
  return pack(ok and strings or { "failed", strings })
end

---@param ... string
---@return string packed
function worker.on_timeout(...)
  local moment = Scenario.running and Scenario.running:moment()
  local failure = internal.where() .. worker.overdue(request_of(...).timeout)
  return pack { "failed", script.describe_failure(failure, moment) }
end

return worker
