---@meta retake.viewer_core
-- The viewer's C module, for the type checker. Colours are 0xRRGGBBAA, and places are in pixels
-- from the top left.

---@class retake.viewer.Rect
---@field x number
---@field y number
---@field width number
---@field height number

--- A brain's output is one too.
---@class retake.viewer.Camera
---@field position retake.Vec3
---@field rotation retake.Quat
---@field projection string
---@field fov number
---@field ortho_size number
---@field near number
---@field far number
---@field subject? retake.Vec3
---@field shift? retake.Vec3

---@class retake.viewer.Event
---@field control string A key, button or stick; or "mouse", "wheel", "window" or "quit".
---@field value number
---@field x number Of the mouse's events, as are the next three.
---@field y number
---@field dx number
---@field dy number
---@field position? string Of a key: the name of the key in that place on a US keyboard.
---@field text? string What was typed, while the canvas takes text. Its control is "text".
---@field repeated? boolean
---@field ctrl? boolean
---@field shift? boolean

---@alias retake.viewer.Point retake.Vec3|false

---@class retake.viewer.Canvas
--- In a hurry, and with no graphics card, edges are not smoothed.
---@field begin fun(self, width: integer, height: integer, color: integer, hurry?: boolean)
--- Takes in what is visible in a world, and gives its bounds if there is anything.
---@field stage fun(self, world: any): retake.Vec3?, retake.Vec3?
--- Draws the stage. `focus` is how far away the interest lies. `sharp` leaves out depth of field.
---@field shot fun(self, view: table, camera: table, aspect: number, focus: number, sharp?: boolean)
--- These three go by the last shot. A `false` breaks a path.
---@field path fun(self, points: retake.viewer.Point[], color: integer, width?: number)
---@field bones fun(self, color: integer, width: number)
---@field project fun(self, point: retake.Vec3): number?, number
---@field clip fun(self, area?: retake.viewer.Rect)
---@field rect fun(self, x: number, y: number, w: number, h: number, color: integer, round?: number)
---@field line fun(self, x: number, y: number, x2: number, y2: number, color: integer, w?: number)
--- Gives its width. `y` is its middle, and a colour of 0 only measures.
---@field text fun(self, text: string, x: number, y: number, size: number, color: integer): number
---@field pixels fun(self): string RGB, from the top row down.
---@field png fun(self): string
---@field jpeg fun(self): string
---@field size fun(self): integer, integer Of its window, as are all that follow.
---@field present fun(self)
---@field events fun(self, patience: number): retake.viewer.Event[]
---@field set_title fun(self, title: string)
---@field copy fun(self, text: string): boolean
---@field take_text fun(self, wanted: boolean)
---@field key_at fun(self, position: string): string The key's name in the present layout.
---@field capture_mouse fun(self, captured: boolean)

---@class retake.viewer.Core
--- With a title it is a window, or nil if there is no display.
---@field open fun(title?: string, width?: integer, height?: integer): retake.viewer.Canvas?
---@field stamp fun(path: string): string? Changes when the file does.
---@field process_id fun(): integer
local core = {}

return core
