--- The reference page.

local PREFACE = [[
# Reference

Every object, asset and function, made from the bindings and field tables by `scripts/generate.sh`.
The tables that build assets have their plain options here, and their nested parts in the guides.
A property that can be set is also an option of the call that makes its object. From C, `rtk_get`
and `rtk_set` take the same names for plain properties.
]]

---@param text string
---@return string
local function code(text)
  return "`" .. text:gsub("retake%.", ""):gsub("|table", ""):gsub("|", "\\|") .. "`"
end

---@param lines string[]
---@param heading string[]
---@param entries generate.Entry[]
---@param cells_of fun(entry: generate.Entry): string[]
local function add_table(lines, heading, entries, cells_of)
  if #entries > 0 then
    lines[#lines + 1] = "\n| " .. table.concat(heading, " | ") .. " |"
    lines[#lines + 1] = "|" .. (" --- |"):rep(#heading)
  end
  for _, entry in ipairs(entries) do
    lines[#lines + 1] = "| " .. table.concat(cells_of(entry), " | ") .. " |"
  end
end

---@param entry generate.Entry
---@return string[]
local function call_cells(entry)
  return { code(entry.name .. entry.type:gsub("^fun", "")), entry.help }
end

---@param classes generate.Class[]
---@return string
return function(classes)
  local lines, links = {}, {}
  for _, class in ipairs(classes) do
    local options = class.sort == "options" and class.options or {}
    local is_empty = #options + #class.properties + #class.functions + #class.events == 0
    if class.title ~= "retake.internal" and (class.help or not is_empty) then
      local anchor = class.title:gsub("%.", ""):gsub(" ", "-")
      links[#links + 1] = ("[%s](#%s)"):format(class.title, anchor)
      lines[#lines + 1] = "\n## " .. class.title .. (class.help and "\n\n" .. class.help or "")
      add_table(lines, { "Property", "Type", "Default; range", "Meaning" }, class.properties,
        function(entry)
          local notes = entry.notes or ""
          if not entry.writable and class.sort ~= "asset" then
            notes = notes == "" and "read-only" or notes .. "; fixed once made"
          end
          return { code(entry.name), code(entry.type), notes, entry.help }
        end)
      add_table(lines, { "Option", "Type", "Default; range", "Meaning" }, options, function(entry)
        return { code(entry.name), code(entry.type), entry.notes or "", entry.help }
      end)
      add_table(lines, { class.sort == "functions" and "Function" or "Method", "Meaning" },
        class.functions, call_cells)
      add_table(lines, { "Event", "When" }, class.events, call_cells)
    end
  end
  return PREFACE .. "\n" .. table.concat(links, " ·\n") .. "\n" .. table.concat(lines, "\n") .. "\n"
end
