---@meta

--- What `retake.math` does not replace, such as `floor` and `pi`, comes from Lua's own `math`.
---@class retake.MathFunctions: mathlib
