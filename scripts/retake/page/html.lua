--- Puts a bundle into the runtime's page. It is Base64, so none of it can be read as markup.
local Sources = require "retake.viewer.sources"
local paths = require "retake.paths"
local system = require "retake.system"

local html = {}

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

---@param bytes string
---@return string
local function base64(bytes)
  local twelve_bits, missing = {}, -#bytes % 3
  for bits = 0, 4095 do
    local high, low = (bits >> 6) + 1, (bits & 63) + 1
    twelve_bits[bits] = DIGITS:sub(high, high) .. DIGITS:sub(low, low)
  end
  local text = (bytes .. ("\0"):rep(missing)):gsub("...", function(three)
    local bits = string.unpack(">I3", three)
    return twelve_bits[bits >> 12] .. twelve_bits[bits & 4095]
  end)
  return text:sub(1, #text - missing) .. ("="):rep(missing)
end

--- The page with no scene in it, which scripts/build_web.sh makes.
---@return string? runtime
---@return string? complaint
function html.read_runtime()
  local prefix = paths.with_slashes(system.executable()):match "^(.*)/.*/"
  local path = os.getenv "RETAKE_WEB_RUNTIME" or prefix .. "/share/retake/runtime.html"
  local runtime = Sources.read(path)
  if runtime and runtime:find("@RETAKE_BUNDLE@", 1, true) then
    return runtime
  end
  return nil, ("%s %s.\nRun scripts/build_web.sh in Retake's source folder to build it."):format(
    runtime and "this is not the web runtime:" or "the web runtime is not built: there is no", path)
end

---@param runtime string
---@param title string
---@param bundle string
---@return string page
function html.fill(runtime, title, bundle)
  local escaped = title:gsub("[%c<>&]", function(each) return ("&#%d;"):format(each:byte()) end)
  return (runtime:gsub("@RETAKE_(%u+)@", { TITLE = escaped, BUNDLE = base64(bundle) }))
end

return html
