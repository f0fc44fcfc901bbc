--- Finds scenarios and runs each in a process of its own, which loads its file afresh: so one can
--- neither see what another did, nor take the rest down by crashing or never returning.
local paths = require "retake.paths"
local system = require "retake.system"
local worker = require "retake.scenario.worker"

local runner = {}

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
    local path = folder == "." and name or paths.join(folder, name)
    local kind, is_link = system.kind_of(path)
    if kind == "folder" and not is_link and not name:find "^%." then
      add_files_in(path, files)
    elseif kind == "file" and name:find "_scenario%.lua$" then
      files[#files + 1] = path
    end
  end
end

--- A file is taken whatever its name; a folder is searched for `*_scenario.lua`.
---@param given string[]
---@return string[] files
function runner.find_files(given)
  local found, files, seen = {}, {}, {}
  for _, path in ipairs(given) do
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

--- Has a worker do what is asked, and fills in the case's result.
---@param case retake.Case
---@param request retake.WorkerRequest
---@return string[] strings A status, and whatever follows it.
local function isolate(case, request)
  request.file, request.index = case.file, case.index
  local started = system.now()
  local ending, packed, output =
    system.isolate(request.timeout, "retake.scenario.worker", worker.words_of(request))
  local strings = worker.unpack(packed)
  if #strings == 0 or (ending ~= "returned" and ending ~= "timeout") then
    local reason = ending == "returned" and "the process exited before the end"
      or ending == "timeout" and worker.overdue(request.timeout) or ending
    strings = { "failed", ("%s: %s"):format(case.file, reason) }
  end
  case.status, case.message = strings[1], strings[2]
  case.output, case.seconds = output, system.now() - started
  return strings
end

---@param file string
---@param timeout number
---@return retake.Case[]
function runner.list_cases(file, timeout)
  local whole = { file = file, name = "loading the file" }
  local strings = isolate(whole, { timeout = timeout })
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
---@param request retake.WorkerRequest
function runner.run_case(case, request)
  if case.index and isolate(case, request)[1] == "unrecorded" then
    request.records = true
    isolate(case, request)
  end
end

return runner
