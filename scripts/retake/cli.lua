--- The retake command: finds the subcommand, reads its arguments and reports what goes wrong.
--- Each subcommand is a module in commands/.
local retake = require "retake"
local internal = require("retake.core").internal
local script = require "retake.script"

---@class retake.Flag
---@field name string Without the dashes.
---@field short? string One letter.
---@field value? string What the help calls its value. A flag without one is a switch.
---@field many? boolean It may be repeated or given several values, and reads as a list.
---@field parse? fun(text: string): any, string? Gives the value, or nil and what was expected.
---@field help string

---@class retake.Call
---@field operands string[]
---@field flags table<string, any> By name, with `_` for `-`.
---@field arguments string[] What follows `--`.

---@class retake.Command
---@field summary string
---@field usage string What follows the command's name.
---@field operands [integer, number] The fewest and the most.
---@field flags retake.Flag[]
---@field run fun(call: retake.Call): integer?, string? The exit status, and a complaint.

local command_names = {
  "run", "test", "view", "render", "audit", "tune", "export", "inspect", "new",
}

local WRONG_CALL = 2

---@param name string
---@return retake.Command
local function load_command(name)
  return (require("retake.commands." .. name))
end

local function print_overview()
  print "Retake: virtual cameras, animator controllers, sequences and time rewind, in Lua.\n"
  print "usage: retake COMMAND [ARGUMENTS]\n"
  for _, name in ipairs(command_names) do
    print(("  %-9s %s"):format(name, load_command(name).summary))
  end
  print "\n`retake COMMAND --help` lists its flags. `retake --version` gives the version."
  print "Exit status: 0 success, 1 a script error or failed scenario, 2 a wrong call."
end

---@param name string
---@param command retake.Command
local function print_help(name, command)
  print(("usage: retake %s %s\n\n%s\n"):format(name, command.usage, command.summary))
  for _, flag in ipairs(command.flags) do
    local form = (flag.short and "-" .. flag.short .. ", " or "") .. "--" .. flag.name
    local value = flag.value and " " .. flag.value .. (flag.many and "..." or "")
    print(("  %-22s %s"):format(form .. (value or ""), flag.help))
  end
end

---@param command retake.Command
---@return table<string, retake.Flag>
local function flags_by_spelling(command)
  local help = { name = "help", help = "" }
  local spellings = { ["--help"] = help, ["-h"] = help }
  for _, flag in ipairs(command.flags) do
    spellings["--" .. flag.name] = flag
    spellings[flag.short and "-" .. flag.short or "--" .. flag.name] = flag
  end
  return spellings
end

---@param flag retake.Flag
---@param text string?
---@return any value
---@return string? complaint
local function read_flag_value(flag, text)
  if not text then
    return nil, ("--%s needs a value: %s"):format(flag.name, flag.value)
  elseif not flag.parse then
    return text
  end
  local value, expected = flag.parse(text)
  return value, expected and ("--%s: expected %s, got '%s'"):format(flag.name, expected, text)
end

---@param command retake.Command
---@param words string[]
---@return retake.Call? call
---@return string? complaint
local function parse(command, words)
  local spellings = flags_by_spelling(command)
  local call = { operands = {}, flags = {}, arguments = {} }
  while #words > 0 do
    local word = table.remove(words, 1)
    local spelling, attached = word:match "^(%-%-[^=]+)=(.*)$"
    local flag = spellings[spelling or word]
    if word == "--" then
      call.arguments = words
      break
    elseif flag and flag.value then
      local value, complaint = read_flag_value(flag, attached or table.remove(words, 1))
      if complaint then
        return nil, complaint
      end
      local key = flag.name:gsub("-", "_")
      if flag.many then
        call.flags[key] = call.flags[key] or {}
        table.insert(call.flags[key], value)
        -- A word that could still be the script is not another value.
        if not attached and #call.operands >= command.operands[2] and words[1]
          and not words[1]:find "^%-." then
          table.insert(words, 1, word)
        end
      else
        call.flags[key] = value
      end
    elseif flag and not attached then
      call.flags[flag.name:gsub("-", "_")] = true
    elseif flag then
      return nil, spelling .. " takes no value"
    elseif word:find "^%-." then
      return nil, internal.unknown("flag", spelling or word, spellings)
    else
      table.insert(call.operands, word)
    end
  end
  return call
end

---@param status integer
---@param complaint string
---@return integer
local function complain(status, complaint)
  io.stdout:flush()
  io.stderr:write("retake: ", complaint, "\n")
  return status
end

---@param name string
---@param words string[]
---@return integer status
local function run_command(name, words)
  local command = load_command(name)
  local call, complaint = parse(command, words)
  if call and call.flags.help then
    print_help(name, command)
    return 0
  elseif call and #call.operands < command.operands[1] then
    complaint = "an argument is missing"
  elseif call and #call.operands > command.operands[2] then
    complaint = ("unexpected argument '%s'"):format(call.operands[#call.operands])
  end
  if complaint or not call then
    return complain(WRONG_CALL, ("%s\nusage: retake %s %s"):format(complaint, name, command.usage))
  end

  local ok, result, message = xpcall(command.run, script.describe_failure, call)
  if not ok then
    return complain(1, tostring(result))
  end
  return message and complain(result or 1, message) or result or 0
end

---@param words string[] The command line, without the program's name.
---@return integer status
return function(words)
  local name = table.remove(words, 1)
  if name == nil or name == "--help" or name == "-h" or name == "help" then
    print_overview()
    return name and 0 or WRONG_CALL
  elseif name == "--version" then
    print("retake " .. retake.version)
    return 0
  end
  local known = {}
  for _, each in ipairs(command_names) do
    known[each] = true
  end
  if not known[name] then
    return complain(WRONG_CALL, internal.unknown("command", name, known))
  end
  return run_command(name, words)
end
