---@meta

---@class retake.Spring: retake.SpringOptions
---@field node string|integer
---@field towards? string|integer
---@field center? string|integer
---@field colliders? integer[]

---@class retake.SpringCollider: retake.SpringColliderOptions
---@field node string|integer

---@class retake.SpringList
---@field [integer] retake.Spring
---@field colliders? retake.SpringCollider[]
