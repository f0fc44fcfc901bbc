-- state_test.c sees only the kinds that a catalog lists, so none may be left out of one.
local scenario = require "retake.scenario"
local sources = require "tests.lua.structure.sources"

local function read_sources()
  local tree, texts = sources.read(), {}
  for index, path in ipairs(sources.paths(tree)) do
    texts[index] = tree[path]
  end
  return (table.concat(texts):gsub("/%*.-%*/", ""))
end

-- Gives the symbols of the kinds that the text defines and does not list.
local function unlisted_kinds(text)
  -- A struct that starts with a kind, such as rtk_vcam_kind, is a kind too.
  local is_kind = { rtk_kind = true }
  for name in text:gmatch "struct ([%w_]+) {%s*rtk_kind [%w_]+;" do is_kind[name] = true end

  -- The reference describes what all objects share as a kind, which has no objects of its own.
  local listed = { any_object = true }
  for word in text:gmatch "%f[%w_]each%(([%w_]+)%)" do
    listed["rtk_" .. word .. "_modifier"] = true
  end
  for symbol in text:gmatch "%f[%w_]X%(([%w_]+)%)" do listed[symbol] = true end
  for list in text:gmatch "%*const [%w_]+%[%] =%s*(%b{})" do
    for symbol in list:gmatch "&([%w_]+)" do listed[symbol] = true end
  end

  local missing = {}
  local function check(symbol)
    if not listed[symbol] then missing[#missing + 1] = symbol end
  end
  for type_name, symbol in text:gmatch "\n[%a ]-%f[%w_](rtk_[%w_]+) ([%w_]+)[%[%]]* =" do
    if is_kind[type_name] then check(symbol) end
  end
  for symbol in text:gmatch "\nRTK_[%u_]*COMPONENT%(([%w_]+)," do check(symbol) end
  for word in text:gmatch "\nRTK_[%u_]*MODIFIER%(([%w_]+)," do
    check("rtk_" .. word .. "_modifier")
  end
  return table.concat(missing, ", ")
end

scenario("every kind in the sources is in a catalog", function(t)
  local text = read_sources()
  t:equal(text:find("const rtk_kind rtk_entity_kind =", 1, true) ~= nil, true)
  local missing = unlisted_kinds(text)
  if missing ~= "" then error("core/catalog/catalog.c does not list " .. missing) end
end)

scenario("a kind that no list has is noticed, however it is defined", function(t)
  t:equal(unlisted_kinds [[

typedef struct rtk_vcam_kind {
    rtk_kind kind;
} rtk_vcam_kind;
const rtk_kind rtk_listed_kind = {0};
const rtk_vcam_kind rtk_mixer_kind = {0};
const rtk_asset_kind rtk_clip_kind = {0};
static const rtk_kind spring_kind = {0};
const rtk_vcam_kind rtk_drone_kind = {0};
RTK_COMPONENT(rtk_extension_sway, RTK_EXTENSION, sway, "");
#define KINDS(X) X(rtk_listed_kind)
const rtk_vcam_kind *const rtk_vcam_kinds[] = {&rtk_mixer_kind, NULL};
]], "spring_kind, rtk_drone_kind, rtk_extension_sway")
end)
