--- An audit's figures as text, and the limits that they are held to.
local report = {}

---@class retake.audit.Figure
---@field key string In the report. Its limit is the option `max_` and this.
---@field label string
---@field unit "share"|"count"|"metres"
---@field default? number The limit if none is given.

---@type retake.audit.Figure[]
report.figures = {
  { key = "inside", label = "inside a solid", unit = "share", default = 0 },
  { key = "off_screen", label = "subject off screen", unit = "share" },
  { key = "hidden", label = "subject hidden", unit = "share" },
  { key = "pops", label = "pops", unit = "count" },
  { key = "largest_step", label = "largest step", unit = "metres" },
  { key = "jump_cuts", label = "jump cuts", unit = "count" },
  { key = "line_crossings", label = "crossings of the line", unit = "count" },
}

---@param figure retake.audit.Figure
---@return string option Such as "max_hidden".
function report.limit_name(figure)
  return figure.key == "largest_step" and "max_step" or "max_" .. figure.key
end

---@param figure retake.audit.Figure
---@param value number
---@return string
function report.show(figure, value)
  if figure.unit == "share" then
    -- One bad frame in an hour must not read as none.
    return (value > 0 and value < 0.001 and "%.1g%%" or "%.1f%%"):format(100 * value)
  end
  return (figure.unit == "metres" and "%.2f m" or "%.3g"):format(value)
end

--- A sentence for each figure that is past its limit.
---@param figures retake.audit.Report
---@param limits table<string, any>
---@return string[]
function report.breaches(figures, limits)
  local breaches = {}
  for _, figure in ipairs(report.figures) do
    local limit, value = limits[report.limit_name(figure)] or figure.default, figures[figure.key]
    if limit and value > limit then
      breaches[#breaches + 1] = ("%s: %s, past the limit of %s"):format(
        figure.label, report.show(figure, value), report.show(figure, limit))
    end
  end
  return breaches
end

---@param moment retake.audit.Moment
---@return string
function report.describe(moment)
  return moment.text .. (moment.frames > 1 and (", for %.2f s"):format(moment.seconds) or "")
end

---@param figures retake.audit.Report
---@return string
function report.text(figures)
  local lines = { ("%d frames in %.1f s, with %d %s"):format(
    figures.frames, figures.seconds, figures.cuts, figures.cuts == 1 and "cut" or "cuts"), "" }
  for _, figure in ipairs(report.figures) do
    lines[#lines + 1] =
      ("  %-22s %8s"):format(figure.label, report.show(figure, figures[figure.key]))
  end
  lines[#lines + 1] = ("  %-22s %8.2f  (lower is better)"):format("score", figures.score)
  lines[#lines + 1] = #figures.worst > 0 and "\nThe worst moments:" or nil
  for _, moment in ipairs(figures.worst) do
    lines[#lines + 1] = ("  %7.2f s  tick %-6d %s: %s"):format(
      moment.time, moment.tick, moment.camera, report.describe(moment))
  end
  return table.concat(lines, "\n")
end

return report
