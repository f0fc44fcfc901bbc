--- Finds scenarios and runs each in a process of its own, which loads its file afresh: so one can
--- neither see what another did, nor take the rest down by crashing or never returning.
local Scenario = require "retake.scenario.context"
local internal = require("retake.core").internal
local rewind_check = require "retake.rewind_check"
local scenario = require "retake.scenario"
local script = require "retake.script"
local system = require "retake.system"

local runner = {}

--- Whether a scenario must also replay exactly in order to pass.
runner.checks_rewind = false

---@class retake.Case
---@field file string
---@field name string
---@field index? integer Among its file's scenarios. A file that does not load is a case without.
---@field status? "passed"|"failed"|"skipped"
---@field message? string
---@field output? string What it printed.
---@field seconds? number

---@param folder string
---@param files string[]
local function add_files_in(folder, files)
  local names = assert(system.list(folder))
  table.sort(names)
  for _, name in ipairs(names) do
    local path = (folder == "." and "" or folder:gsub("/*$", "/", 1)) .. name
    local kind, is_link = system.kind_of(path)
    if kind == "folder" and not is_link and not name:find "^%." then
      add_files_in(path, files)
    elseif kind == "file" and name:find "_scenario%.lua$" then
      files[#files + 1] = path
    end
  end
end

--- A file is taken whatever its name; a folder is searched for `*_scenario.lua`.
---@param paths string[]
---@return string[] files
function runner.find_files(paths)
  local found, files, seen = {}, {}, {}
  for _, path in ipairs(paths) do
    local kind = system.kind_of(path)
    if kind == "folder" then
      add_files_in(path, found)
    else
      found[#found + 1] = kind and path or error(path .. ": no such file or folder", 0)
    end
  end
  for _, path in ipairs(found) do
    files[#files + 1], seen[path] = not seen[path] and path or nil, true
  end
  return files
end

---@param strings string[]
---@return string
local function pack(strings)
  return ("s"):rep(#strings):pack(table.unpack(strings))
end

---@param packed string
---@return string[]
local function unpack(packed)
  local strings, position = {}, 1
  while position <= #packed do
    strings[#strings + 1], position = ("s"):unpack(packed, position)
  end
  return strings
end

--- Runs `body`, which gives a status and any more strings, and fills in the case's result.
---@param case retake.Case
---@param timeout number
---@param body fun(): string[]
---@return string[] strings
local function isolate(case, timeout, body)
  local overdue = ("timed out: still running after the limit of %g s"):format(timeout)
  local started = system.now()
  local ending, packed, output = system.isolate(function()
    local ok, strings = xpcall(body, script.describe_failure)
    return pack(ok and strings or { "failed", strings })
  end, timeout, function()
    local moment = Scenario.running and Scenario.running:moment()
    return pack { "failed", script.describe_failure(internal.where() .. overdue, moment) }
  end)
  local strings = unpack(packed)
  if #strings == 0 or (ending ~= "returned" and ending ~= "timeout") then
    local reason = ending == "returned" and "the process exited before the end" or ending
    strings = { "failed", ("%s: %s"):format(case.file, ending == "timeout" and overdue or reason) }
  end
  case.status, case.message = strings[1], strings[2]
  case.output, case.seconds = output, system.now() - started
  return strings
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

---@param file string
---@param timeout number
---@return retake.Case[]
function runner.list_cases(file, timeout)
  local whole = { file = file, name = "loading the file" }
  local strings = isolate(whole, timeout, function()
    local names = { "passed" }
    for index, declared in ipairs(load(file)) do
      names[index + 1] = declared.name
    end
    return names
  end)
  if whole.status == "failed" then
    return { whole }
  end
  local cases = {}
  for index = 1, #strings - 1 do
    cases[index] = { file = file, name = strings[index + 1], index = index }
  end
  return cases
end

---@param case retake.Case
---@param timeout number
---@param on_failure? fun(case: retake.Case, world: retake.World): string? Gives a line to add.
function runner.run_case(case, timeout, on_failure)
  if not case.index then
    return
  end
  ---@param records boolean
  local function run(records)
    local finish_check = runner.checks_rewind and rewind_check.start()
    local outcome = Scenario.execute(load(case.file)[case.index].body, records)
    if finish_check and outcome.status == "passed" then
      local matched, report = finish_check()
      if not matched then
        return { "failed", report }
      end
    end
    local failed_in_world = outcome.status == "failed" and outcome.world and outcome.world.alive
    local more = on_failure and failed_in_world and on_failure(case, outcome.world)
    return { outcome.status, outcome.message and outcome.message .. (more and "\n" .. more or "") }
  end
  if isolate(case, timeout, function() return run(false) end)[1] == "unrecorded" then
    isolate(case, timeout, function() return run(true) end)
  end
end

return runner
