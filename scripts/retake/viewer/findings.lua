--- The audit's findings in a take: where they are, and their row of the timeline.
local Audit = require "retake.audit"
local ui = require "retake.viewer.ui"

local findings = {}

local LEAST_WIDTH = 3 -- Pixels. A pop lasts for one tick, and must still show.
local NONE = {}

---@type table<retake.audit.Kind, { title: string, color: integer }>
local styles = {
  inside = { title = "In a solid", color = ui.red },
  off_screen = { title = "Off screen", color = 0xFF9D6CFF },
  hidden = { title = "Hidden", color = 0xC79BFFFF },
  pop = { title = "Pop", color = 0xFFE866FF },
  jump_cut = { title = "Jump cut", color = 0x5FDDD6FF },
  line_crossing = { title = "Crossed line", color = 0x7EDC9AFF },
}

---@class retake.viewer.Finding One kind of fault, on ticks in a row.
---@field kind retake.audit.Kind
---@field first integer A tick.
---@field last integer
---@field moment retake.audit.Moment

--- All that the take has, in order of time.
---@param session retake.viewer.Session
---@return retake.viewer.Finding[]
function findings.list(session)
  local list, open, faults = {}, {}, session.history.faults
  for tick = session.recorder.first_tick, session.recorder.last_tick do
    for _, kind in ipairs(faults[tick] and Audit.kinds or NONE) do
      local moment, finding = faults[tick][kind], open[kind]
      if moment and finding and finding.last == tick - 1 then
        finding.last = tick
      elseif moment then
        open[kind] = { kind = kind, first = tick, last = tick, moment = moment }
        list[#list + 1] = open[kind]
      end
    end
  end
  return list
end

---@param finding retake.viewer.Finding
---@return string
function findings.describe(finding)
  return ("%s (%s): %s"):format(styles[finding.kind].title, finding.moment.camera,
    finding.moment.text)
end

--- Goes to the start of the next finding or of the one before, and round at the ends.
---@param app retake.viewer.App
---@param direction integer
function findings.jump(app, direction)
  local session = assert(app.session)
  if app.preview then
    return app:say "The findings are in the take. Close this timeline with U"
  end
  local list, tick = findings.list(session), session.world.tick
  if #list == 0 then
    return app:say "The audit has found nothing in this take"
  end
  local from, to = direction > 0 and 1 or #list, direction > 0 and #list or 1
  local chosen = from
  for index = from, to, direction do
    if (list[index].first - tick) * direction > 0 then
      chosen = index
      break
    end
  end
  app.shown.timeline = true
  app:seek(list[chosen].first)
  app:say(("Finding %d of %d"):format(chosen, #list))
end

--- A bar has its title only if no other bar covers that.
---@param canvas retake.viewer.Canvas
---@param bars { left: number, right: number, kind: retake.audit.Kind }[] From the bottom up.
---@param middle number
local function draw_titles(canvas, bars, middle)
  for index, bar in ipairs(bars) do
    local title = styles[bar.kind].title
    local right = bar.left + canvas:text(title, 0, 0, 10, 0) + 6
    local is_clear = right <= bar.right
    for above = index + 1, is_clear and #bars or 0 do
      is_clear = is_clear and (bars[above].left >= right or bars[above].right <= bar.left)
    end
    if is_clear then
      canvas:text(title, bar.left + 4, middle, 10, ui.background)
    end
  end
end

--- Faults that last are bars, with the worst kinds on top. Those of an instant are taller marks.
---@param canvas retake.viewer.Canvas
---@param list retake.viewer.Finding[]
---@param timeline retake.viewer.Timeline
---@param row retake.viewer.Rect
function findings.paint(canvas, list, timeline, row)
  local bars, marks = {}, {}
  for rank = #Audit.kinds, 1, -1 do
    for _, finding in ipairs(list) do
      local left = math.max(row.x, timeline:x_of(finding.first - 1))
      local right = math.min(row.x + row.width, timeline:x_of(finding.last))
      if finding.kind == Audit.kinds[rank] and left < right then
        table.insert(right - left > LEAST_WIDTH and bars or marks,
          { left = left, right = right, kind = finding.kind })
      end
    end
  end
  for _, bar in ipairs(bars) do
    canvas:rect(bar.left, row.y + 1, bar.right - bar.left, row.height - 2,
      styles[bar.kind].color, 2)
  end
  draw_titles(canvas, bars, row.y + row.height // 2)
  for _, mark in ipairs(marks) do
    canvas:rect((mark.right - LEAST_WIDTH / 2) // 1, row.y, LEAST_WIDTH, row.height,
      styles[mark.kind].color)
  end
end

--- Names the findings between two ticks, in labels that go up from `bottom`.
---@param canvas retake.viewer.Canvas
---@param list retake.viewer.Finding[]
---@param ticks { first: number, last: number }
---@param at { x: number, bottom: number, right: number }
function findings.label(canvas, list, ticks, at)
  local named, y = {}, at.bottom - 12
  for _, finding in ipairs(list) do
    if finding.first <= ticks.last and finding.last >= ticks.first and not named[finding.kind] then
      local text = ui.fit(canvas, findings.describe(finding), 12, at.right - 30)
      local width = canvas:text(text, 0, 0, 12, 0) + 14
      local x = math.max(4, math.min(at.x - width / 2, at.right - width - 4)) // 1
      canvas:rect(x, y - 10, width, 20, ui.background, 5)
      ui.label(canvas, text, x, y, styles[finding.kind].color)
      named[finding.kind], y = true, y - 22
    end
  end
end

return findings
