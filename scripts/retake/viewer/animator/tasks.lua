--- A world's tasks as rows: whose each is, the line at which it waits, and what for.
local cameras = require "retake.viewer.cameras"
local internal = require("retake.core").internal
local ui = require "retake.viewer.ui"

local tasks = { ROW = 32 }

local waits = {
  condition = "a condition", task = "a task", tasks = "one of its tasks", nothing = "nothing",
}

---@type table<retake.viewer.Texts, table<string, string>> By the files' texts, and then by place.
local lines_of = setmetatable({}, { __mode = "k" })

---@param texts retake.viewer.Texts
---@param place string
---@return string
local function line_at(texts, place)
  local lines = lines_of[texts] or {}
  lines_of[texts] = lines
  if not lines[place] then
    local path, number = place:match "^(.*):(%d+)$"
    local next_line, line = (texts[path] or ""):gmatch "([^\n]*)\n?", nil
    for _ = 1, tonumber(number) or 0 do
      line = next_line()
    end
    lines[place] = (line or ""):match "^%s*(.-)%s*$"
  end
  return lines[place]
end

---@param task retake.Task
---@param wait table
---@return string
local function describe_wait(task, wait)
  local left = wait.seconds_left and ("%.2f s"):format(math.max(0, wait.seconds_left))
  local text = wait.wait == "time" and ((wait.seconds_left or 0) > 0 and left or "the next tick")
    or (wait.event and ("'%s'"):format(wait.event) or waits[wait.wait])
      .. (left and " or " .. left or "")
  return (task.paused and "paused; waits for " or "waits for ") .. text
end

---@param canvas retake.viewer.Canvas
---@param session retake.viewer.Session
---@param task retake.Task
---@param row retake.viewer.Rect
function tasks.draw(canvas, session, task, row)
  local wait = internal.describe_task(task)
  -- After a rewind, reading the place builds the task again from its file, which may be gone.
  local is_known, place = pcall(function() return task.place end)
  place = is_known and place or nil
  local owner, waiting = wait.owner and cameras.name_of(wait.owner) or "world",
    describe_wait(task, wait)
  local right = row.x + row.width - canvas:text(waiting, 0, 0, 11, 0)
  local x = row.x + 8
    + canvas:text(ui.fit(canvas, owner, 12, row.width / 3), row.x, row.y + 8, 12, ui.text)
  canvas:text(ui.fit(canvas, place and place:match "[^/\\]*$" or "no line of the script", 12,
    right - x - 8), x, row.y + 8, 12, ui.accent)
  canvas:text(waiting, right, row.y + 8, 11, ui.dim)
  canvas:text(ui.fit(canvas, place and line_at(session.texts, place) or "", 11, row.width - 10),
    row.x + 10, row.y + 22, 11, ui.dim)
end

return tasks
