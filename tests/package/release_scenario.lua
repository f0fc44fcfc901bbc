-- This build keeps all that each release offered, and the comparison notices each kind of loss.
local add_c = dofile "tests/package/release/c_interface.lua"
local command = dofile "tests/support/command.lua"
local interface_of = dofile "tests/package/release/interface.lua"
local lists = dofile "tests/package/release/list.lua"
local scenario = require "retake.scenario"

local build = os.getenv "RETAKE_BUILD_DIR" or "build"

local function this_build(t)
  local _ <close> = io.open(build .. "/lib/libretake.so") or t:skip "a static build has no soname"
  return interface_of(".", build)
end

scenario("every release's names, declarations, flags and sizes are kept", function(t)
  local interface = this_build(t)
  local status, paths = command.shell "ls tests/package/release/*.txt"
  t:equal(status, 0, paths)
  for path in paths:gmatch "[^\n]+" do
    local file <close> = assert(io.open(path))
    local breaks = interface:breaks(file:read "a")
    assert(#breaks == 0, ('see "What a release keeps" in CONTRIBUTING.md; of %s:\n%s')
      :format(path, table.concat(breaks, "\n")))
  end
end)

local HEADER = [[
#include <stdint.h>
#define RTK_API __attribute__((visibility("default")))
#define RTK_MAX_DOORS 8
#define RTK_NONE (-1)
#define RTK_DOOR(width) {width}
typedef enum rtk_side { RTK_LEFT, RTK_RIGHT } rtk_side;
typedef struct rtk_door { float width, height; uint8_t locked; uint8_t unused[3]; } rtk_door;
RTK_API int rtk_open(const rtk_door *door, float speed);
RTK_API extern const rtk_door rtk_exit;
]]

local DOOR_LIST = [[
constant RTK_NONE: -1
data rtk_exit: RTK_API const rtk_door rtk_exit
enum rtk_side: RTK_LEFT=0 RTK_RIGHT=1
function rtk_open: RTK_API int rtk_open(const rtk_door *, float)
header retake/door.h: RTK_API RTK_DOOR RTK_MAX_DOORS RTK_NONE rtk_door rtk_exit rtk_open rtk_side
limit RTK_MAX_DOORS: 8
macro RTK_DOOR: (_)
size rtk_door: 12
soname libretake: 0
struct rtk_door: float width; float height; uint8_t locked;
]]

local function list_of(header, soname)
  local folder <close> = command.folder()
  folder:write("retake/door.h", header)
  local list = lists.new()
  list:set("soname", "libretake", soname)
  add_c(list, folder.path)
  return list
end

scenario("a header is listed as it is declared", function(t)
  t:equal(list_of(HEADER, 0):text(), DOOR_LIST)
end)

-- After its name, a case has a pattern, what replaces it, the complaint if any, and the soname.
for _, case in ipairs {
  { "a removed function", "rtk_open", "rtk_unlock", "function rtk_open is gone" },
  { "a changed signature", "float speed", "double speed", "function rtk_open was" },
  { "a hidden function", "RTK_API int", "int", "function rtk_open was" },
  { "a removed data symbol", "rtk_exit", "rtk_gate", "data rtk_exit is gone" },
  { "an inserted enum value", "RTK_RIGHT", "RTK_TOP, RTK_RIGHT", "lost RTK_RIGHT=1" },
  { "a changed constant", "%(%-1%)", "(-2)", "constant RTK_NONE was" },
  { "a lowered limit", "DOORS 8", "DOORS 4", "RTK_MAX_DOORS fell from 8 to 4" },
  { "a changed macro", "DOOR%(width", "%0, height", "macro RTK_DOOR was" },
  { "an inserted member", "height;", "depth, height;", "may only gain last members", 1 },
  { "a swap of members", "width, height", "height, width", "may only gain last members" },
  { "growth under the old soname", "%[3%];", "%0 float depth;", "from 12 to 16 bytes" },
  { "growth under a new soname", "%[3%];", "%0 float depth;", nil, 1 },
  { "a member in the padding", "unused%[3%]", "open, unused[2]" },
  { "a renamed parameter", "speed", "rate" },
  { "a raised limit", "DOORS 8", "DOORS (8 * 2)" },
  { "an added enum value and function", "RTK_RIGHT } rtk_side;",
    "RTK_RIGHT, RTK_TOP } rtk_side; RTK_API void rtk_close(void);" },
} do
  local name, old, new, complaint, soname = table.unpack(case, 1, 5)
  scenario(name .. (complaint and " is a break" or " is no break"), function(t)
    local changed, count = HEADER:gsub(old, new)
    t:equal(count, 1)
    local breaks = list_of(changed, soname or 0):breaks(DOOR_LIST)
    if complaint then
      command.expect(table.concat(breaks, "\n"), complaint)
    else
      t:equal(breaks, {})
    end
  end)
end

scenario("a Lua name, option, event or flag that a build lacks is a break", function(t)
  t:equal(this_build(t):breaks [[
class retake.Animator: play rewind play.fade play.swell on="enter" on="trip"
class retake.Door: open
module t: near nearly
command run: --seconds= --seconds
]], {
    'class retake.Animator lost rewind, play.swell, on="trip"',
    "class retake.Door is gone",
    "module t lost nearly",
    "command run lost --seconds",
  })
end)
