-- The interface of a build as a list of entries, and the rules by which a later build keeps one.
-- An entry has a kind, a name and a value, and is written as the line "kind name: value".
local list = {}

local List = {}
List.__index = List

function list.new()
  return setmetatable({ values = {}, words = {} }, List)
end

function List:set(kind, name, value)
  self.values[kind .. " " .. name] = tostring(value)
end

-- Adds a word to an entry that is a set. A word that the entry only inherits or includes is not
-- written, but it counts as kept, so a name may move to a parent class or an included header.
function List:add(kind, name, word, is_indirect)
  local key = kind .. " " .. name
  self.words[key] = self.words[key] or {}
  self.words[key][word] = self.words[key][word] or not is_indirect
end

function List:writes(kind, name, word)
  return self.words[kind .. " " .. name][word]
end

function List:text()
  local lines = {}
  for key, value in pairs(self.values) do
    lines[#lines + 1] = key .. ": " .. value
  end
  for key, words in pairs(self.words) do
    local written = {}
    for word, is_direct in pairs(words) do
      written[#written + 1] = is_direct and word or nil
    end
    table.sort(written)
    lines[#lines + 1] = #written > 0 and key .. ": " .. table.concat(written, " ") or nil
  end
  table.sort(lines)
  return table.concat(lines, "\n") .. "\n"
end

-- Each rule says what is wrong with the change from the old value to the new, or gives nothing.
local rules = {}

local function unchanged(old, new)
  return old ~= new and ("was `%s`, and is now `%s`"):format(old, new)
end

function rules.limit(old, new)
  return tonumber(new) < tonumber(old) and ("fell from %s to %s"):format(old, new)
end

rules.soname = rules.limit

function rules.struct(old, new)
  -- A union at the end may gain members too, so its closing brace is not compared.
  local members = old:gsub(" };$", "")
  return new:sub(1, #members) ~= members and
    ("may only gain last members; it %s"):format(unchanged(old, new))
end

function rules.size(old, new, has_new_soname)
  return old ~= new and not has_new_soname and
    ("went from %s to %s bytes, so RETAKE_SOVERSION must rise"):format(old, new)
end

local function lost_words(old, words)
  local lost = {}
  for word in old:gmatch "%S+" do
    lost[#lost + 1] = words[word] == nil and word or nil
  end
  return #lost > 0 and "lost " .. table.concat(lost, ", ")
end

-- Gives a sentence for each entry of a release's list that this one does not keep.
function List:breaks(release)
  local has_new_soname = true
  for key, old in release:gmatch "\n(soname %S+): (%d+)" do
    has_new_soname = has_new_soname and tonumber(self.values[key] or 0) > tonumber(old)
  end
  local breaks = {}
  for line in release:gmatch "[^\n]+" do
    local key, kind, old = line:match "^((%a+) %S+): (.*)$"
    assert(key, "this line of the list cannot be read: " .. line)
    local complaint = "is gone"
    if self.words[key] then
      complaint = lost_words(old, self.words[key])
    elseif self.values[key] then
      complaint = (rules[kind] or unchanged)(old, self.values[key], has_new_soname)
    end
    breaks[#breaks + 1] = complaint and key .. " " .. complaint or nil
  end
  return breaks
end

return list
