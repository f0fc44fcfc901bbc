--- The bytes of a script's values; see lua_bindings/save/encoding.h.
local internal = require("retake.core").internal

return {
  write = internal.encode_values,
  read = internal.decode_values,
  ---@return any
  malformed = function() error("the save's script values are malformed", 0) end,
}
