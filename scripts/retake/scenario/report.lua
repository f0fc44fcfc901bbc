--- The results of scenarios: for a person, as TAP, and as JUnit XML.
local report = {}

---@class retake.Reporter
---@field begin fun(count: integer)
---@field starting fun(case: retake.Case, number: integer)
---@field finished fun(case: retake.Case, number: integer)
---@field finish fun(cases: retake.Case[])

---@param cases retake.Case[]
---@return { passed: integer, failed: integer, skipped: integer, seconds: number }
function report.totals(cases)
  local totals = { passed = 0, failed = 0, skipped = 0, seconds = 0 }
  for _, case in ipairs(cases) do
    totals[case.status] = totals[case.status] + 1
    totals.seconds = totals.seconds + case.seconds
  end
  return totals
end

---@param cases retake.Case[]
---@return string
local function summary(cases)
  local totals = report.totals(cases)
  return ("%d passed, %d failed%s"):format(totals.passed, totals.failed,
    totals.skipped > 0 and (", %d skipped"):format(totals.skipped) or "")
end

---@param prefix string
---@param text string?
local function write_lines(prefix, text)
  for line in (text or ""):gmatch "[^\n]+" do
    io.write(prefix, (line:gsub("\t", "  ")), "\n")
  end
end

---@param on_terminal boolean Brings colour and a line of progress.
---@return retake.Reporter
function report.plain(on_terminal)
  local colours = { passed = 32, failed = 31, skipped = 33 }
  local labels = { passed = "ok  ", failed = "FAIL", skipped = "skip" }
  local coloured = on_terminal and (os.getenv "NO_COLOR" or "") == ""
  local total, file
  return {
    begin = function(count) total = count end,
    starting = function(case, number)
      if case.file ~= file then
        file = case.file
        print(file)
      end
      if on_terminal then
        io.write(("  running %d of %d"):format(number, total)):flush()
      end
    end,
    finished = function(case)
      local label = labels[case.status]
      io.write(on_terminal and "\r\27[K" or "", "  ",
        coloured and ("\27[%dm%s\27[0m"):format(colours[case.status], label) or label,
        " ", case.name, "\n")
      write_lines("       ", case.output)
      write_lines("       ", case.message)
    end,
    finish = function(cases) print("\n" .. summary(cases)) end,
  }
end

---@return retake.Reporter
function report.tap()
  ---@param text string
  local function one_line(text)
    return (text:gsub("[\\#]", "\\%0"):gsub("[\r\n]", " "))
  end
  return {
    begin = function(count) io.write("TAP version 13\n1..", count, "\n") end,
    starting = function() end,
    finished = function(case, number)
      local skip = case.status == "skipped" and " # SKIP " .. one_line(case.message) or ""
      io.write(case.status == "failed" and "not ok " or "ok ", number, " - ", one_line(case.name),
        skip, "\n")
      write_lines("# ", case.output)
      write_lines("# ", case.status == "failed" and case.message or nil)
    end,
    finish = function(cases) print("# " .. summary(cases)) end,
  }
end

local entities = {
  ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&apos;",
  ["\n"] = "&#10;", ["\r"] = "&#13;", ["\t"] = "&#9;",
}

--- XML has no way to write most control characters, or bytes that are not UTF-8.
---@param text string
---@return string
local function xml(text)
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(text, from)
    parts[#parts + 1] = text:sub(from, (bad or 0) - 1)
    if not bad then
      break
    end
    from = bad + 1
  end
  return (table.concat(parts, "\u{FFFD}"):gsub("\xEF\xBF[\xBE\xBF]", "\u{FFFD}")
    :gsub("[&<>\"'\0-\31]", function(character) return entities[character] or "\u{FFFD}" end))
end

---@param cases retake.Case[]
---@return string
local function counts(cases)
  local totals = report.totals(cases)
  return ('tests="%d" failures="%d" errors="0" skipped="%d" time="%.3f"'):format(
    #cases, totals.failed, totals.skipped, totals.seconds)
end

---@param case retake.Case
---@return string
local function junit_case(case)
  local inside = ""
  if case.status == "failed" then
    inside = ('<failure message="%s">%s</failure>'):format(
      xml(case.message:match "[^\n]*"), xml(case.message))
  elseif case.status == "skipped" then
    inside = ('<skipped message="%s"/>'):format(xml(case.message))
  end
  if case.output ~= "" then
    inside = inside .. "<system-out>" .. xml(case.output) .. "</system-out>"
  end
  return ('    <testcase name="%s" classname="%s" time="%.3f">%s</testcase>'):format(
    xml(case.name), xml(case.file), case.seconds, inside)
end

---@param cases retake.Case[]
---@return string document
function report.junit(cases)
  local suites = {}
  for index, case in ipairs(cases) do
    if index == 1 or cases[index - 1].file ~= case.file then
      suites[#suites + 1] = {}
    end
    table.insert(suites[#suites], case)
  end
  local lines = { '<?xml version="1.0" encoding="UTF-8"?>', "<testsuites " .. counts(cases) .. ">" }
  for _, suite in ipairs(suites) do
    lines[#lines + 1] = ('  <testsuite name="%s" %s>'):format(xml(suite[1].file), counts(suite))
    for _, case in ipairs(suite) do
      lines[#lines + 1] = junit_case(case)
    end
    lines[#lines + 1] = "  </testsuite>"
  end
  return table.concat(lines, "\n") .. "\n</testsuites>\n"
end

return report
