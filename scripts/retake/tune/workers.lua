--- Runs audits side by side. Each is a process of its own, so it starts from a fresh script.
local system = require "retake.system"

local workers = {}

---@param words string[]
---@return file*
local function start(words)
  return assert(system.spawn("r", system.executable(), "audit", table.unpack(words)))
end

--- The figures are the numbers at the top level of the JSON, which follows whatever the script
--- printed. An audit that is past its limits still has them.
---@param pipe file*
---@return table<string, number>? figures
---@return string output
local function finish(pipe)
  local output, figures = pipe:read "a", {}
  pipe:close()
  local json = output:match '.*({\n  "acceleration".*)' or ""
  for key, value in json:gmatch '\n  "([%w_]+)": ([^,\n]+)' do
    figures[key] = tonumber(value)
  end
  return figures.score and figures or nil, output
end

--- Raises the first failure, once every process has ended.
---@param calls string[][] The words after `retake audit`, for each run.
---@param at_once integer
---@param on_done fun()
---@return table<string, number>[] figures
function workers.audit_all(calls, at_once, on_done)
  local pipes, results, failure = {}, {}, nil
  for index = 1, #calls do
    while not failure and #pipes < math.min(#calls, index + at_once - 1) do
      pipes[#pipes + 1] = start(calls[#pipes + 1])
    end
    if pipes[index] then
      local figures, output = finish(pipes[index])
      results[index] = figures
      failure = failure or not figures and ("a run failed: retake audit %s\n%s"):format(
        table.concat(calls[index], " "), output:gsub("\n$", ""))
      on_done()
    end
  end
  return failure and error(failure, 0) or results
end

return workers
