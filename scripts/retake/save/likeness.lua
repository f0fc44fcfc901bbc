--- Describes a function of the script without its code, and finds the one that a description means,
--- even after an edit.
local code = require "retake.save.code"
local instruction = require "retake.task.instruction"

local likeness = {}

--- This share of features must be the same in an edited function.
local LEAST_LIKENESS = 0.4

--- The names and words that it uses, in a fixed order.
---@param self retake.save.Function
---@return string[]
local function words_of(self)
  if not self.words then
    local prototype = self.prototype
    self.words = { "parameters " .. prototype.parameters }
    for _, each in ipairs(prototype.upvalues) do
      table.insert(self.words, "up " .. (each.name or "?"))
    end
    for _, each in ipairs(prototype.locals) do
      table.insert(self.words, "local " .. (each.name or "?"))
    end
    for _, text in ipairs(code.strings_of(prototype)) do
      self.words[#self.words + 1] = text and "word " .. text or nil
    end
  end
  return self.words
end

--- How many functions before it in its file use the same words. Only that tells them apart once
--- their numbers and their lines have changed.
---@param self retake.save.Function
---@return integer
local function count_alike(self)
  local family, words, count = {}, table.concat(words_of(self), "\0"), 0
  code.add_family(self, family)
  for _, each in ipairs(family) do
    if each == self then
      break
    elseif #each.prototype.upvalues == #self.prototype.upvalues
      and table.concat(words_of(each), "\0") == words then
      count = count + 1
    end
  end
  return count
end

--- The hashes of its words, of its shape, and of its place among those with the same words.
---@param self retake.save.Function
---@return table<integer, true>
local function features_of(self)
  if not self.features then
    local shape, alike = {}, count_alike(self)
    for pc, word in ipairs(self.prototype.code) do
      shape[pc] = instruction.decode(word):gsub("^LOAD[IFK]$", "LOAD")
    end
    self.features = { [code.hash(table.concat(shape))] = true }
    for _, word in ipairs(words_of(self)) do
      self.features[code.hash(word)] = true
    end
    if alike > 0 then
      self.features[code.hash("alike " .. alike)] = true
    end
  end
  return self.features
end

---@param self retake.save.Function
---@return table description Its file, its line, its digest and its features.
function likeness.describe(self)
  local features = {}
  for feature in next, features_of(self) do
    features[#features + 1] = feature
  end
  table.sort(features)
  for i, feature in ipairs(features) do
    features[i] = ("<I4"):pack(feature)
  end
  return { self.file, self.prototype.first_line, self.digest, table.concat(features) }
end

---@param features string
---@param candidate retake.save.Function
---@return number
local function share_of(features, candidate)
  local own, shared, count = features_of(candidate), 0, 0
  for at = 1, #features - 3, 4 do
    shared = shared + (own[("<I4"):unpack(features, at)] and 1 or 0)
  end
  for _ in next, own do
    count = count + 1
  end
  return shared / (count + #features // 4 - shared)
end

--- An edited function is the likest of those that the saved script did not have. Of equals, the
--- one in the same file and nearest to the old line is taken.
---@param description table
---@param candidates retake.save.Function[]
---@param unchanged? table<integer, true> The saved script's digests. Without, none is edited.
---@param hint? retake.save.Function It stands where the described one stood.
---@return retake.save.Function?
function likeness.find(description, candidates, unchanged, hint)
  local file, line, digest, features = table.unpack(description, 1, 4)
  local best, best_score = nil, 0
  for _, each in ipairs(candidates) do
    local score = each.digest == digest and 3
      or unchanged and not unchanged[each.digest] and share_of(features, each) or 0
    score = score + (score > 0 and each == hint and LEAST_LIKENESS / 2 or 0)
    if score >= LEAST_LIKENESS and (line == 0) == (each.prototype.first_line == 0) then
      score = score + (each.file == file and 0.1 or 0)
        + 0.001 / (1 + math.abs(each.prototype.first_line - line))
      if score > best_score then
        best, best_score = each, score
      end
    end
  end
  return best
end

return likeness
