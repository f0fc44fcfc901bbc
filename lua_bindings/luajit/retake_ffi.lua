--- Retake's C interface for LuaJIT's FFI. scripts/generate.sh makes this file from the headers,
--- whose comments are its reference. Do not edit it.
---
---     local rtk = require("retake_ffi").load()
---     local def = rtk.entity_default()
---
--- Functions, data and constants lose their `rtk_` or `RTK_`. Types keep their C names.
local ffi = require "ffi"
local jit = require "jit"

ffi.cdef [[
const char *rtk_version(void);
typedef enum rtk_status { RTK_OK, RTK_INVALID, RTK_NOT_FOUND, RTK_DEAD, RTK_BUSY, RTK_LIMIT,
  RTK_NO_MEMORY, RTK_IO, RTK_MALFORMED, RTK_CALLBACK, } rtk_status;
typedef struct rtk_error { rtk_status status; char message[512]; } rtk_error;
typedef struct rtk_allocator { void *(*reallocate)(void *context, void *block, size_t size); void
  *context; } rtk_allocator;
typedef void rtk_job(void *argument, uint32_t index);
typedef void rtk_parallel_for(void *context, uint32_t count, rtk_job *job, void *argument);
typedef struct rtk_bytes { const uint8_t *data; size_t size; } rtk_bytes;
typedef struct rtk_vec2 { float x, y; } rtk_vec2;
typedef struct rtk_vec3 { float x, y, z; } rtk_vec3;
typedef struct rtk_quat { float x, y, z, w; } rtk_quat;
typedef struct rtk_color { float r, g, b, a; } rtk_color;
typedef struct rtk_mat4 { float m[16]; } rtk_mat4;
typedef struct rtk_transform { rtk_vec3 position; rtk_quat rotation; rtk_vec3 scale; }
  rtk_transform;
typedef struct rtk_angles { float yaw, pitch, roll; } rtk_angles;
rtk_quat rtk_facing(rtk_angles angles);
rtk_quat rtk_camera_facing(rtk_angles angles);
double rtk_damp_share(double damping, double dt);
typedef struct rtk_frame_rate { int32_t numerator, denominator; } rtk_frame_rate;
typedef struct rtk_frame_time { int64_t frame; double subframe; } rtk_frame_time;
rtk_status rtk_frame_rate_of(double per_second, rtk_frame_rate *out, rtk_error *error);
rtk_status rtk_frame_rate_parse(const char *text, rtk_frame_rate *out, rtk_error *error);
rtk_status rtk_convert_frame(rtk_frame_time time, rtk_frame_rate from, rtk_frame_rate to,
  rtk_frame_time *out, rtk_error *error);
rtk_status rtk_time_parse(const char *text, rtk_frame_rate rate, double *seconds, rtk_error *error);
typedef struct rtk_timecode { char text[48]; } rtk_timecode;
rtk_status rtk_timecode_of(int64_t frame, rtk_frame_rate rate, bool drop_frame, rtk_timecode *out,
  rtk_error *error);
rtk_status rtk_timecode_parse(const char *text, rtk_frame_rate rate, int64_t *frame, rtk_error
  *error);
void rtk_retain(const void *asset);
void rtk_release(const void *asset);
const char *rtk_asset_name(const void *asset);
const char *rtk_asset_kind_name(const void *asset);
size_t rtk_asset_bytes(const void *asset);
typedef struct rtk_world rtk_world;
typedef uint64_t rtk_id;
typedef enum rtk_type { RTK_TYPE_NIL, RTK_TYPE_BOOL, RTK_TYPE_INTEGER, RTK_TYPE_NUMBER,
  RTK_TYPE_VEC2, RTK_TYPE_VEC3, RTK_TYPE_QUAT, RTK_TYPE_COLOR, RTK_TYPE_TEXT, RTK_TYPE_OBJECT,
  RTK_TYPE_ASSET, } rtk_type;
typedef struct rtk_value { rtk_type type; union { bool boolean; int64_t integer; double number;
  rtk_vec2 vec2; rtk_vec3 vec3; rtk_quat quat; rtk_color color; float floats[4]; const char *text;
  rtk_id object; const void *asset; }; } rtk_value;
typedef struct rtk_event { const char *name; rtk_id source; uint32_t argument_count; rtk_value
  arguments[4]; } rtk_event;
typedef rtk_status rtk_handler(void *context, rtk_world *world, const rtk_event *event);
typedef struct rtk_host_value_def { rtk_handler *call; void *context; void (*release)(void
  *context); } rtk_host_value_def;
typedef struct rtk_host_value rtk_host_value;
rtk_status rtk_host_value_create(const rtk_allocator *allocator, const rtk_host_value_def *def,
  rtk_host_value **out, rtk_error *error);
void *rtk_host_value_context(const rtk_host_value *value);
typedef enum rtk_interpolation { RTK_LINEAR, RTK_STEP, RTK_CUBIC } rtk_interpolation;
typedef enum rtk_wrap { RTK_WRAP_CLAMP, RTK_WRAP_LOOP, RTK_WRAP_PING_PONG } rtk_wrap;
typedef struct rtk_keys { uint32_t count; uint32_t width; rtk_interpolation interpolation; rtk_wrap
  wrap; bool rotation; const double *times; const float *values; const float *tangents; const
  uint8_t *modes; } rtk_keys;
rtk_status rtk_keys_check(const rtk_keys *keys, rtk_error *error);
void rtk_keys_sample(const rtk_keys *keys, double time, float *out);
typedef struct rtk_curve rtk_curve;
rtk_status rtk_curve_create(const rtk_allocator *allocator, const char *name, const rtk_keys *keys,
  rtk_curve **out, rtk_error *error);
const rtk_curve *rtk_stock_curve(const char *name);
float rtk_curve_at(const rtk_curve *curve, double time);
typedef enum rtk_field_type { RTK_FIELD_BOOL, RTK_FIELD_INT, RTK_FIELD_INT64, RTK_FIELD_FLOAT,
  RTK_FIELD_DOUBLE, RTK_FIELD_VEC2, RTK_FIELD_VEC3, RTK_FIELD_DAMPING, RTK_FIELD_QUAT,
  RTK_FIELD_COLOR, RTK_FIELD_ENUM, RTK_FIELD_TEXT, RTK_FIELD_ASSET, RTK_FIELD_CURVE,
  RTK_FIELD_OBJECT, RTK_FIELD_STRUCT, RTK_FIELD_INT8, RTK_FIELD_INT16, RTK_FIELD_UINT8,
  RTK_FIELD_UINT16, RTK_FIELD_UINT32, RTK_FIELD_UINT64, RTK_FIELD_VALUE, RTK_FIELD_SMALL_VALUE,
  RTK_FIELD_PADDING, } rtk_field_type;
enum { RTK_READ_ONLY = 1 << 0, RTK_HIDDEN = 1 << 1, RTK_COMPUTED = 1 << 2, RTK_REQUIRED = 1 << 3,
  RTK_ENDLESS = 1 << 4, RTK_POSITIVE = 1 << 5, RTK_UNIFORM = 1 << 6, RTK_LOOKS_BACK = 1 << 7,
  RTK_NAME_LIST = 1 << 8, RTK_WORLD_POINT = 1 << 12, RTK_PARENT_POINT = 1 << 13, RTK_NO_POINTS = 1
  << 14, RTK_MAX_IS_LIMIT = 1 << 15, };
typedef struct rtk_struct rtk_struct;
typedef struct rtk_field { const char *name; const char *help; rtk_field_type type; uint32_t offset;
  uint32_t flags; double initial[4]; const char *initial_text; double min, max; const char *const
  *choices; const char *refers_to; const rtk_struct *nested; rtk_value (*get)(rtk_world *world,
  const void *object); rtk_status (*set)(rtk_world *world, const void *object, rtk_value value);
  size_t size; } rtk_field;
struct rtk_struct { const char *name; size_t size; const rtk_field *fields; size_t field_count;
  rtk_status (*check)(const void *instance, rtk_error *error); void (*shift)(rtk_world *world, void
  *instance, rtk_vec3 by); };
void rtk_struct_defaults(const rtk_struct *table, void *instance);
rtk_status rtk_struct_check(const rtk_struct *table, const void *instance, rtk_error *error);
typedef struct rtk_clip rtk_clip;
typedef struct rtk_root_motion rtk_root_motion;
typedef enum rtk_channel { RTK_CHANNEL_POSITION, RTK_CHANNEL_ROTATION, RTK_CHANNEL_SCALE,
  RTK_CHANNEL_MORPH_WEIGHTS, RTK_CHANNEL_PROPERTY, RTK_CHANNEL_PARAMETER, RTK_CHANNEL_MUSCLE, }
  rtk_channel;
typedef struct rtk_clip_track { rtk_channel channel; const char *target; uint32_t occurrence;
  rtk_keys keys; } rtk_clip_track;
typedef struct rtk_clip_event { double time; const char *name; rtk_value payload; } rtk_clip_event;
typedef struct rtk_clip_window { double start, stop; const char *name; } rtk_clip_window;
typedef struct rtk_clip_marker { double time; const char *name; } rtk_clip_marker;
typedef struct rtk_clip_def { const char *name; double duration; bool loop; const rtk_clip_track
  *tracks; uint32_t track_count; const rtk_clip_event *events; uint32_t event_count; const
  rtk_clip_window *windows; uint32_t window_count; const rtk_clip_marker *markers; uint32_t
  marker_count; } rtk_clip_def;
rtk_clip_def rtk_clip_default(void);
rtk_status rtk_clip_create(const rtk_allocator *allocator, const rtk_clip_def *def, rtk_clip **out,
  rtk_error *error);
typedef struct rtk_clip_options { const char *name; bool loop; const rtk_clip_event *events;
  uint32_t event_count; const rtk_clip *additive_reference; const struct rtk_avatar *avatar; bool
  mirror; const rtk_root_motion *root_motion; const rtk_clip_window *windows; uint32_t window_count;
  const rtk_clip_marker *markers; uint32_t marker_count; } rtk_clip_options;
rtk_clip_options rtk_clip_get_options(const rtk_clip *clip);
rtk_status rtk_clip_derive(const rtk_allocator *allocator, const rtk_clip *source, const
  rtk_clip_options *options, rtk_clip **out, rtk_error *error);
rtk_status rtk_clip_add_tracks(const rtk_allocator *allocator, const rtk_clip *source, const
  rtk_clip_track *tracks, uint32_t count, rtk_clip **out, rtk_error *error);
double rtk_clip_duration(const rtk_clip *clip);
size_t rtk_clip_bytes(const rtk_clip *clip);
typedef struct rtk_model rtk_model;
typedef struct rtk_extras { const struct rtk_extra *items; uint32_t count; } rtk_extras;
typedef struct rtk_extra { const char *name; rtk_value value; rtk_extras members; } rtk_extra;
const rtk_extra *rtk_extras_find(rtk_extras extras, const char *name);
typedef struct rtk_node { const char *name; int32_t parent; rtk_transform rest; const float
  *morph_weights; uint32_t morph_count; rtk_extras extras; uint32_t visibility_weight; } rtk_node;
typedef struct rtk_image { const char *name; const char *media_type; const uint8_t *bytes; size_t
  size; } rtk_image;
typedef enum rtk_alpha_mode { RTK_ALPHA_COLOR, RTK_ALPHA_OPAQUE, RTK_ALPHA_MASK, RTK_ALPHA_BLEND, }
  rtk_alpha_mode;
typedef struct rtk_material { const char *name; rtk_color color; int32_t image; bool double_sided;
  rtk_extras extras; rtk_alpha_mode alpha_mode; float alpha_cutoff; } rtk_material;
typedef struct rtk_morph_target { const char *name; const rtk_vec3 *positions; const rtk_vec3
  *normals; } rtk_morph_target;
typedef struct rtk_mesh { const char *name; int32_t node; int32_t skin; uint32_t vertex_count; const
  rtk_vec3 *positions; const rtk_vec3 *normals; const rtk_vec2 *uvs; const uint16_t *joints; const
  float *weights; const uint32_t *indices; uint32_t index_count; const rtk_morph_target
  *morph_targets; uint32_t morph_count; rtk_material material; rtk_extras extras; } rtk_mesh;
typedef struct rtk_skin { const char *name; const int32_t *joints; const rtk_mat4
  *inverse_bind_matrices; uint32_t joint_count; } rtk_skin;
typedef enum rtk_lens_weight { RTK_LENS_WEIGHT_SIZE, RTK_LENS_WEIGHT_NEAR, RTK_LENS_WEIGHT_FAR,
  RTK_LENS_WEIGHT_COUNT, } rtk_lens_weight;
typedef struct rtk_model_camera { const char *name; int32_t node; bool orthographic; float fov;
  float ortho_size; float aspect; float near_plane; float far_plane; uint32_t lens_weights; }
  rtk_model_camera;
typedef struct rtk_model_line { int32_t node; const rtk_vec3 *points; uint32_t point_count; bool
  closed; } rtk_model_line;
typedef struct rtk_model_def { const char *name; const rtk_node *nodes; uint32_t node_count; const
  rtk_mesh *meshes; uint32_t mesh_count; const rtk_skin *skins; uint32_t skin_count; const rtk_image
  *images; uint32_t image_count; const rtk_model_camera *cameras; uint32_t camera_count; const
  rtk_clip *const *clips; uint32_t clip_count; const char *const *warnings; uint32_t warning_count;
  rtk_extras extras; const rtk_model_line *lines; uint32_t line_count; const struct rtk_springs_def
  *springs; } rtk_model_def;
rtk_node rtk_node_default(void);
rtk_mesh rtk_mesh_default(void);
rtk_model_def rtk_model_default(void);
rtk_status rtk_model_create(const rtk_allocator *allocator, const rtk_model_def *def, rtk_model
  **out, rtk_error *error);
const rtk_model_def *rtk_model_contents(const rtk_model *model);
int32_t rtk_model_find_node(const rtk_model *model, const char *name, uint32_t occurrence);
const rtk_clip *rtk_model_find_clip(const rtk_model *model, const char *name);
typedef struct rtk_pose rtk_pose;
typedef struct rtk_weighted_clip { const rtk_clip *clip; double time; float weight; }
  rtk_weighted_clip;
rtk_status rtk_pose_create(const rtk_allocator *allocator, const rtk_model *model, rtk_pose **out,
  rtk_error *error);
void rtk_pose_destroy(rtk_pose *pose);
const rtk_model *rtk_pose_model(const rtk_pose *pose);
uint64_t rtk_pose_hash(const rtk_pose *pose);
rtk_status rtk_pose_sample(rtk_pose *pose, const rtk_clip *clip, double time, rtk_error *error);
rtk_status rtk_pose_blend(rtk_pose *pose, const rtk_weighted_clip *clips, uint32_t count, rtk_error
  *error);
rtk_transform rtk_pose_local(const rtk_pose *pose, int32_t node);
rtk_mat4 rtk_pose_matrix(const rtk_pose *pose, int32_t node);
rtk_transform rtk_pose_node(const rtk_pose *pose, int32_t node);
const float *rtk_pose_morph_weights(const rtk_pose *pose, int32_t node, uint32_t *count);
void rtk_pose_skin_matrices(const rtk_pose *pose, const rtk_skin *skin, const rtk_mat4 *placement,
  rtk_mat4 *out);
rtk_status rtk_clip_cut(const rtk_allocator *allocator, const rtk_clip *source, double start, double
  stop, rtk_clip **out, rtk_error *error);
typedef struct rtk_additive_def { const rtk_pose *pose; const rtk_clip *clip; double time; }
  rtk_additive_def;
rtk_additive_def rtk_additive_default(void);
rtk_status rtk_clip_make_additive(const rtk_allocator *allocator, const rtk_clip *source, const
  rtk_additive_def *def, rtk_clip **out, rtk_error *error);
typedef struct rtk_reduce_def { const rtk_model *model; double tolerance; double distance; }
  rtk_reduce_def;
rtk_status rtk_clip_reduce_with(const rtk_allocator *allocator, const rtk_clip *source, const
  rtk_reduce_def *def, rtk_clip **out, rtk_error *error);
rtk_status rtk_clip_reduce(const rtk_allocator *allocator, const rtk_clip *source, const rtk_model
  *model, double tolerance, rtk_clip **out, rtk_error *error);
typedef void rtk_motion;
typedef struct rtk_blend_tree rtk_blend_tree;
typedef enum rtk_blend_mode { RTK_BLEND_1D, RTK_BLEND_SIMPLE_DIRECTIONAL,
  RTK_BLEND_FREEFORM_DIRECTIONAL, RTK_BLEND_FREEFORM_CARTESIAN, RTK_BLEND_DIRECT, } rtk_blend_mode;
typedef struct rtk_blend_child { const rtk_motion *motion; double x, y; const char *parameter;
  double speed; double cycle_offset; } rtk_blend_child;
typedef struct rtk_blend_tree_def { const char *name; rtk_blend_mode mode; const char
  *parameters[2]; const rtk_blend_child *children; uint32_t child_count; bool normalize; bool sync;
  bool thresholds_from_speed; const rtk_model *model; } rtk_blend_tree_def;
rtk_blend_child rtk_blend_child_default(void);
rtk_blend_tree_def rtk_blend_tree_default(void);
rtk_status rtk_blend_tree_create(const rtk_allocator *allocator, const rtk_blend_tree_def *def,
  rtk_blend_tree **out, rtk_error *error);
rtk_blend_tree_def rtk_blend_tree_contents(const rtk_blend_tree *tree);
void rtk_blend_tree_weights(const rtk_blend_tree *tree, const double *values, double *weights);
typedef struct rtk_controller rtk_controller;
typedef enum rtk_parameter_type { RTK_PARAMETER_FLOAT, RTK_PARAMETER_INT, RTK_PARAMETER_BOOL,
  RTK_PARAMETER_TRIGGER, } rtk_parameter_type;
typedef struct rtk_parameter_def { const char *name; rtk_parameter_type type; double initial; }
  rtk_parameter_def;
typedef enum rtk_interrupt { RTK_INTERRUPT_ANY, RTK_INTERRUPT_SOURCE, RTK_INTERRUPT_DESTINATION,
  RTK_INTERRUPT_SOURCE_THEN_DESTINATION, RTK_INTERRUPT_DESTINATION_THEN_SOURCE, RTK_INTERRUPT_NONE,
  } rtk_interrupt;
typedef enum rtk_transition_blend { RTK_TRANSITION_DEFAULT, RTK_TRANSITION_CROSSFADE,
  RTK_TRANSITION_INERTIAL, } rtk_transition_blend;
typedef struct rtk_transition_def { const char *from, *to; const char *when; double exit_time;
  double duration; double duration_cycles; double offset; rtk_interrupt interrupt; bool ordered;
  bool to_self; bool mute, solo; double earliest, latest; const char *const *also_from; uint32_t
  also_from_count; rtk_transition_blend blend; bool sync; } rtk_transition_def;
typedef struct rtk_state_def rtk_state_def;
typedef struct rtk_machine_def { const rtk_state_def *states; uint32_t state_count; const char
  *default_state; const rtk_transition_def *transitions; uint32_t transition_count; }
  rtk_machine_def;
struct rtk_state_def { const char *name; const rtk_motion *motion; rtk_machine_def machine; double
  speed; const char *speed_parameter; double cycle_offset; bool foot_ik; const char *const *tags;
  uint32_t tag_count; const rtk_host_value *on_enter, *on_update, *on_exit; };
typedef struct rtk_mask rtk_mask;
typedef struct rtk_mask_node { const char *name; float weight; } rtk_mask_node;
rtk_status rtk_mask_create(const rtk_allocator *allocator, const rtk_mask_node *nodes, uint32_t
  count, rtk_mask **out, rtk_error *error);
typedef enum rtk_layer_mode { RTK_LAYER_OVERRIDE, RTK_LAYER_ADDITIVE } rtk_layer_mode;
typedef enum rtk_layer_space { RTK_LAYER_LOCAL_SPACE, RTK_LAYER_MODEL_SPACE } rtk_layer_space;
typedef struct rtk_layer_def { const char *name; rtk_layer_mode mode; double weight; const rtk_mask
  *mask; const char *sync; bool timing; rtk_machine_def machine; bool ik; rtk_layer_space space; }
  rtk_layer_def;
typedef struct rtk_controller_def { const char *name; const rtk_parameter_def *parameters; uint32_t
  parameter_count; rtk_machine_def machine; const rtk_layer_def *layers; uint32_t layer_count; bool
  ik; rtk_transition_blend blend; } rtk_controller_def;
rtk_transition_def rtk_transition_default(void);
rtk_state_def rtk_state_default(void);
rtk_layer_def rtk_layer_default(void);
rtk_controller_def rtk_controller_default(void);
rtk_status rtk_controller_create(const rtk_allocator *allocator, const rtk_controller_def *def,
  rtk_controller **out, rtk_error *error);
typedef struct rtk_clip_override { const char *name; const rtk_clip *clip; const rtk_clip
  *replacement; } rtk_clip_override;
rtk_status rtk_controller_derive(const rtk_allocator *allocator, const rtk_controller *source, const
  char *name, const rtk_clip_override *overrides, uint32_t count, rtk_controller **out, rtk_error
  *error);
const rtk_parameter_def *rtk_controller_parameters(const rtk_controller *controller, uint32_t
  *count);
size_t rtk_controller_graph(const rtk_controller *controller, char *text, size_t size);
typedef struct rtk_world_def { int32_t tick_rate; int32_t threads; int64_t seed; double time_scale;
  double max_frame_time; bool interpolate; bool paused; rtk_allocator allocator; } rtk_world_def;
rtk_world_def rtk_world_default(void);
rtk_status rtk_world_create(const rtk_world_def *def, rtk_world **out, rtk_error *error);
void rtk_world_destroy(rtk_world *world);
rtk_status rtk_world_set_parallel_for(rtk_world *world, rtk_parallel_for *parallel_for, void
  *context, uint32_t jobs);
const char *rtk_world_error(const rtk_world *world);
rtk_status rtk_world_fail(rtk_world *world, const char *message);
rtk_id rtk_world_id(const rtk_world *world);
rtk_status rtk_world_step(rtk_world *world, int64_t frames);
rtk_status rtk_world_run(rtk_world *world, double seconds);
rtk_status rtk_world_update(rtk_world *world, double dt);
int64_t rtk_world_tick(const rtk_world *world);
double rtk_world_time(const rtk_world *world);
rtk_status rtk_world_shift_origin(rtk_world *world, rtk_vec3 offset);
double rtk_random(rtk_world *world);
int64_t rtk_random_integer(rtk_world *world, int64_t low, int64_t high);
typedef struct rtk_selection { const rtk_id *only; size_t only_count; const rtk_id *except; size_t
  except_count; } rtk_selection;
rtk_status rtk_world_hash(rtk_world *world, const rtk_selection *selection, uint64_t *out);
bool rtk_alive(const rtk_world *world, rtk_id object);
rtk_status rtk_destroy(rtk_world *world, rtk_id object);
const char *rtk_kind_name(const rtk_world *world, rtk_id object);
rtk_id rtk_find(const rtk_world *world, const char *path, const char *kind);
size_t rtk_objects(const rtk_world *world, const char *kind, rtk_id *out, size_t capacity);
rtk_status rtk_get(rtk_world *world, rtk_id object, const char *path, rtk_value *out);
rtk_status rtk_set(rtk_world *world, rtk_id object, const char *path, rtk_value value);
size_t rtk_fields(const rtk_world *world, rtk_id object, const rtk_field **out, size_t capacity);
const char *rtk_own_property(rtk_world *world, rtk_id object, size_t index, rtk_value *out);
rtk_status rtk_on(rtk_world *world, rtk_id source, const char *event, rtk_handler *handler, void
  *context, rtk_id *out);
rtk_status rtk_connect(rtk_world *world, rtk_id source, const char *event, const rtk_host_value
  *handler, rtk_id *out);
rtk_status rtk_event_declare(rtk_world *world, rtk_id source, const char *name);
const char *rtk_declared_event(const rtk_world *world, rtk_id source, size_t index);
rtk_status rtk_event_emit(rtk_world *world, rtk_id source, const char *name, const rtk_value
  *arguments, size_t count);
typedef struct rtk_timer_def { union { const char *name; uint64_t name_key; }; union { const
  rtk_host_value *handler; uint64_t handler_key; }; double seconds; bool repeats; bool unscaled; }
  rtk_timer_def;
rtk_timer_def rtk_timer_default(void);
rtk_status rtk_timer_create(rtk_world *world, rtk_id owner, const rtk_timer_def *def, rtk_id *out);
rtk_status rtk_after(rtk_world *world, rtk_id owner, double seconds, rtk_handler *handler, void
  *context, rtk_id *out);
rtk_status rtk_input_set(rtk_world *world, const char *action, rtk_value value);
rtk_status rtk_input_add(rtk_world *world, const char *action, rtk_value delta);
typedef struct rtk_action { rtk_vec3 axis; double value; rtk_value delta; bool down, pressed,
  released; } rtk_action;
rtk_action rtk_input_read(const rtk_world *world, const char *action);
typedef struct rtk_entity { rtk_id id; } rtk_entity;
typedef struct rtk_model rtk_model;
typedef struct rtk_entity_def { union { const char *name; uint64_t name_key; }; union { const
  rtk_model *model; uint64_t model_key; }; rtk_entity parent; rtk_vec3 position; rtk_quat rotation;
  rtk_vec3 scale; rtk_color color; bool visible; union { const char *layer; uint64_t layer_key; };
  union { const char *layers; uint64_t layers_key; }; } rtk_entity_def;
rtk_entity_def rtk_entity_default(void);
rtk_status rtk_entity_create(rtk_world *world, const rtk_entity_def *def, rtk_entity *out);
rtk_status rtk_entity_declare(rtk_world *world, rtk_entity entity, const char *name, rtk_value
  value);
size_t rtk_entity_children(const rtk_world *world, rtk_entity entity, rtk_entity *out, size_t
  capacity);
rtk_status rtk_entity_set_position(rtk_world *world, rtk_entity entity, rtk_vec3 position);
rtk_status rtk_entity_set_rotation(rtk_world *world, rtk_entity entity, rtk_quat rotation);
rtk_status rtk_entity_transform(rtk_world *world, rtk_entity entity, rtk_transform *out);
rtk_status rtk_entity_matrix(rtk_world *world, rtk_entity entity, rtk_mat4 *out);
rtk_status rtk_entity_face(rtk_world *world, rtk_entity entity, rtk_vec3 direction);
rtk_status rtk_entity_warp(rtk_world *world, rtk_entity entity, const rtk_vec3 *position, const
  rtk_quat *rotation);
typedef struct rtk_animator { rtk_id id; } rtk_animator;
typedef struct rtk_animator_def { union { const char *name; uint64_t name_key; }; rtk_entity entity;
  union { const rtk_controller *controller; uint64_t controller_key; }; double speed; bool unscaled;
  bool root_motion; bool foot_ik; bool foot_lock; bool stride_warping, orientation_warping; }
  rtk_animator_def;
rtk_animator_def rtk_animator_default(void);
rtk_status rtk_animator_create(rtk_world *world, const rtk_animator_def *def, rtk_animator *out);
rtk_status rtk_animator_set(rtk_world *world, rtk_animator animator, const char *name, rtk_value
  value);
rtk_status rtk_animator_get(rtk_world *world, rtk_animator animator, const char *name, rtk_value
  *out);
rtk_status rtk_animator_set_damped(rtk_world *world, rtk_animator animator, const char *name, double
  target, double damping);
rtk_status rtk_animator_trigger(rtk_world *world, rtk_animator animator, const char *name, double
  expires);
rtk_status rtk_animator_reset_trigger(rtk_world *world, rtk_animator animator, const char *name);
typedef struct rtk_play_def { const char *state; const rtk_motion *motion; const char *layer; double
  fade; double time; rtk_transition_blend blend; bool sync; } rtk_play_def;
rtk_play_def rtk_play_default(void);
rtk_status rtk_animator_play(rtk_world *world, rtk_animator animator, const rtk_play_def *def);
rtk_status rtk_animator_queue(rtk_world *world, rtk_animator animator, const rtk_play_def *def);
rtk_status rtk_animator_add_layer(rtk_world *world, rtk_animator animator, const rtk_layer_def
  *def);
rtk_status rtk_animator_set_layer_weight(rtk_world *world, rtk_animator animator, const char *layer,
  double weight);
const char *rtk_animator_layer_name(const rtk_world *world, rtk_animator animator, uint32_t index);
typedef struct rtk_state_info { const char *name; double normalized_time; double duration; double
  time; const char *const *tags; uint32_t tag_count; } rtk_state_info;
typedef struct rtk_layer_info { const char *name; double weight; rtk_state_info current, next; bool
  in_transition; double progress; } rtk_layer_info;
rtk_status rtk_animator_state(rtk_world *world, rtk_animator animator, const char *layer,
  rtk_layer_info *out);
rtk_status rtk_animator_in_window(rtk_world *world, rtk_animator animator, const char *name, bool
  *out);
bool rtk_state_has_tag(const rtk_state_info *state, const char *tag);
rtk_status rtk_animator_clips(rtk_world *world, rtk_animator animator, const char *layer,
  rtk_weighted_clip *out, uint32_t capacity, uint32_t *count);
typedef enum rtk_space { RTK_SPACE_LOCAL, RTK_SPACE_MODEL, RTK_SPACE_WORLD } rtk_space;
typedef struct rtk_node_edit { int32_t node; rtk_space space; const rtk_vec3 *position; const
  rtk_quat *rotation; const rtk_vec3 *scale; } rtk_node_edit;
rtk_status rtk_animator_edit_node(rtk_world *world, rtk_animator animator, const rtk_node_edit
  *edit);
rtk_status rtk_animator_edit_morph_weights(rtk_world *world, rtk_animator animator, int32_t node,
  const float *weights, uint32_t count);
rtk_status rtk_entity_pose(rtk_world *world, rtk_entity entity, const rtk_pose **out);
rtk_status rtk_entity_tick_pose(rtk_world *world, rtk_entity entity, const rtk_pose **out);
rtk_status rtk_entity_node(rtk_world *world, rtk_entity entity, int32_t node, rtk_transform *out);
rtk_status rtk_entity_socket(rtk_world *world, rtk_entity entity, int32_t node, rtk_entity *out);
rtk_status rtk_entity_skin_matrices(rtk_world *world, rtk_entity entity, uint32_t skin, rtk_mat4
  *out);
rtk_status rtk_world_update_poses(rtk_world *world);
typedef enum rtk_projection { RTK_PERSPECTIVE, RTK_ORTHOGRAPHIC } rtk_projection;
typedef struct rtk_sensor { float width, height; } rtk_sensor;
typedef struct rtk_lens { rtk_projection projection; float fov; float ortho_size; float near_plane;
  float far_plane; float dutch; float focal_length; rtk_sensor sensor; rtk_vec2 shift; float
  aperture; float focus_distance; bool physical; uint8_t unused[7]; float flatness, flat_depth;
  rtk_vec3 resolved; } rtk_lens;
void rtk_lens_resolve(rtk_lens *lens);
typedef enum rtk_blend_hint { RTK_HINT_LINEAR, RTK_HINT_SPHERICAL, RTK_HINT_CYLINDRICAL }
  rtk_blend_hint;
typedef struct rtk_camera { rtk_vec3 position; rtk_quat rotation; rtk_lens lens; rtk_vec3 subject;
  rtk_blend_hint blend_hint; bool has_subject; bool watches_subject; bool has_focus; uint8_t
  unused[1]; rtk_vec3 focus; rtk_vec3 anchor; } rtk_camera;
typedef enum rtk_depth_range { RTK_DEPTH_MINUS_ONE_TO_ONE, RTK_DEPTH_ZERO_TO_ONE } rtk_depth_range;
rtk_vec3 rtk_camera_project(const rtk_camera *camera, float aspect, rtk_vec3 point);
rtk_vec3 rtk_camera_unproject(const rtk_camera *camera, float aspect, rtk_vec3 screen);
rtk_mat4 rtk_camera_view_matrix(const rtk_camera *camera);
rtk_mat4 rtk_camera_projection_matrix(const rtk_camera *camera, float aspect, rtk_depth_range
  depth);
void rtk_camera_face(rtk_camera *camera, rtk_vec3 direction, rtk_vec3 up);
typedef struct rtk_vcam { rtk_id id; } rtk_vcam;
typedef struct rtk_component rtk_component;
typedef enum rtk_standby { RTK_STANDBY_ALWAYS, RTK_STANDBY_ROUND_ROBIN, RTK_STANDBY_NEVER }
  rtk_standby;
typedef struct rtk_vcam_def { union { const char *name; uint64_t name_key; }; union { const char
  *channel; uint64_t channel_key; }; union { const rtk_component *body; uint64_t body_key; }; union
  { const rtk_component *aim; uint64_t aim_key; }; union { const rtk_component *noise; uint64_t
  noise_key; }; rtk_id follow, look_at; double priority; rtk_vec3 position; rtk_quat rotation;
  rtk_lens lens; rtk_standby standby; rtk_blend_hint blend_hint; float weight; bool enabled; bool
  inherit_position; uint8_t unused[6]; rtk_id focus_target; rtk_vec3 focus_offset; float
  focus_damping; rtk_id volume; rtk_id volume_target; double volume_margin; } rtk_vcam_def;
rtk_vcam_def rtk_vcam_default(void);
rtk_status rtk_vcam_create(rtk_world *world, const rtk_vcam_def *def, rtk_vcam *out);
rtk_status rtk_entity_vcam(rtk_world *world, rtk_entity entity, uint32_t camera, rtk_vcam *out);
rtk_status rtk_vcam_add(rtk_world *world, rtk_vcam vcam, const rtk_component *component, rtk_id
  *out);
rtk_status rtk_vcam_set_extensions(rtk_world *world, rtk_vcam vcam, const rtk_component *const
  *extensions, size_t count);
size_t rtk_vcam_extensions(const rtk_world *world, rtk_vcam vcam, rtk_id *out, size_t capacity);
rtk_status rtk_vcam_state(rtk_world *world, rtk_vcam vcam, rtk_camera *out);
rtk_status rtk_vcam_snap(rtk_world *world, rtk_vcam vcam);
rtk_status rtk_vcam_prioritize(rtk_world *world, rtk_vcam vcam);
rtk_status rtk_vcam_declare(rtk_world *world, rtk_vcam vcam, const char *name, rtk_value value);
rtk_value rtk_camera_property(rtk_world *world, rtk_id camera, const char *name);
const char *rtk_camera_property_at(rtk_world *world, rtk_id camera, size_t index, rtk_value *out);
typedef struct rtk_brain { rtk_id id; } rtk_brain;
typedef enum rtk_update_mode { RTK_UPDATE_SMART, RTK_UPDATE_LATE, RTK_UPDATE_FIXED,
  RTK_UPDATE_MANUAL } rtk_update_mode;
typedef enum rtk_blend_clock { RTK_BLENDS_AUTO, RTK_BLENDS_LATE, RTK_BLENDS_FIXED } rtk_blend_clock;
typedef struct rtk_blend_def { union { const rtk_curve *curve; uint64_t curve_key; }; double
  duration; } rtk_blend_def;
typedef struct rtk_blend_rule { union { const char *from; uint64_t from_key; }; union { const char
  *to; uint64_t to_key; }; rtk_blend_def blend; } rtk_blend_rule;
typedef struct rtk_brain_def { union { const char *name; uint64_t name_key; }; rtk_blend_def
  default_blend; float aspect; rtk_vec3 up; rtk_update_mode update; rtk_blend_clock blend_update;
  bool unscaled; bool avoid_solids; uint8_t unused[6]; union { const char *layers; uint64_t
  layers_key; }; } rtk_brain_def;
rtk_blend_def rtk_blend_default(void);
rtk_brain_def rtk_brain_default(void);
rtk_status rtk_brain_create(rtk_world *world, const rtk_brain_def *def, rtk_brain *out);
rtk_status rtk_set_blends(rtk_world *world, rtk_id chooser, const rtk_blend_rule *rules, size_t
  count);
size_t rtk_blend_rules(const rtk_world *world, rtk_id chooser, rtk_blend_rule *out, size_t
  capacity);
rtk_status rtk_brain_set_channels(rtk_world *world, rtk_brain brain, const char *const *channels,
  size_t count);
bool rtk_brain_channels(const rtk_world *world, rtk_brain brain, const char **out, size_t capacity,
  size_t *count);
rtk_status rtk_brain_advance(rtk_world *world, rtk_brain brain, double dt);
rtk_status rtk_brain_output(rtk_world *world, rtk_brain brain, rtk_camera *out);
bool rtk_brain_is_live(const rtk_world *world, rtk_brain brain, rtk_vcam vcam);
typedef struct rtk_blend_progress { rtk_vcam from, to; double time, duration; float weight; }
  rtk_blend_progress;
bool rtk_brain_blend(const rtk_world *world, rtk_brain brain, rtk_blend_progress *out);
rtk_status rtk_brain_relative(rtk_world *world, rtk_brain brain, rtk_vec3 axis, rtk_vec3 *out);
typedef struct rtk_override { rtk_id id; } rtk_override;
rtk_status rtk_override_create(rtk_world *world, rtk_brain brain, rtk_id owner, rtk_override *out);
rtk_status rtk_override_set(rtk_world *world, rtk_override layer, rtk_vcam a, rtk_vcam b, float
  weight);
typedef struct rtk_target_group { rtk_id id; } rtk_target_group;
typedef enum rtk_group_center { RTK_CENTER_OF_WEIGHT, RTK_CENTER_OF_BOUNDS } rtk_group_center;
typedef struct rtk_target_group_def { union { const char *name; uint64_t name_key; }; rtk_quat
  rotation; rtk_group_center center; uint8_t unused[4]; } rtk_target_group_def;
typedef struct rtk_group_member { rtk_id target; float weight, radius; } rtk_group_member;
rtk_target_group_def rtk_target_group_default(void);
rtk_status rtk_target_group_create(rtk_world *world, const rtk_target_group_def *def,
  rtk_target_group *out);
rtk_status rtk_target_group_add(rtk_world *world, rtk_target_group group, rtk_group_member member);
rtk_status rtk_target_group_set(rtk_world *world, rtk_target_group group, const rtk_group_member
  *members, size_t count);
rtk_status rtk_target_group_remove(rtk_world *world, rtk_target_group group, rtk_id target);
size_t rtk_target_group_members(const rtk_world *world, rtk_target_group group, rtk_group_member
  *out, size_t capacity);
typedef enum rtk_manager_type { RTK_STATE_CAMERA, RTK_CLEAR_SHOT, RTK_SHOT_LIST, RTK_MIXER }
  rtk_manager_type;
typedef struct rtk_child { rtk_vcam vcam; union { const char *state; uint64_t state_key; }; double
  hold; rtk_blend_def blend; } rtk_child;
rtk_status rtk_manager_create(rtk_world *world, rtk_manager_type type, const rtk_vcam_def *def,
  rtk_vcam *out);
rtk_status rtk_manager_set_children(rtk_world *world, rtk_vcam manager, const rtk_child *children,
  size_t count);
size_t rtk_manager_children(const rtk_world *world, rtk_vcam manager, rtk_child *out, size_t
  capacity);
bool rtk_manager_blend(const rtk_world *world, rtk_vcam manager, rtk_blend_progress *out);
typedef enum rtk_impulse_shape { RTK_IMPULSE_BUMP, RTK_IMPULSE_RECOIL, RTK_IMPULSE_EXPLOSION,
  RTK_IMPULSE_RUMBLE } rtk_impulse_shape;
typedef struct rtk_impulse_def { union { const char *name; uint64_t name_key; }; union { const char
  *channel; uint64_t channel_key; }; union { const rtk_curve *curve; uint64_t curve_key; }; double
  duration; rtk_vec3 position, direction; float strength, radius, inner_radius, speed;
  rtk_impulse_shape shape; bool unscaled; uint8_t unused[3]; } rtk_impulse_def;
rtk_impulse_def rtk_impulse_default(void);
rtk_status rtk_impulse_create(rtk_world *world, const rtk_impulse_def *def, rtk_id *out);
typedef struct rtk_spline rtk_spline;
typedef struct rtk_spline_def { const char *name; const rtk_vec3 *points; size_t point_count; bool
  closed; bool straight; const float *rolls; } rtk_spline_def;
typedef struct rtk_spline_point { rtk_vec3 position; rtk_vec3 tangent; float roll; }
  rtk_spline_point;
rtk_status rtk_spline_create(const rtk_allocator *allocator, const rtk_spline_def *def, rtk_spline
  **out, rtk_error *error);
double rtk_spline_length(const rtk_spline *spline);
bool rtk_spline_is_closed(const rtk_spline *spline);
rtk_spline_point rtk_spline_at(const rtk_spline *spline, double progress);
double rtk_spline_nearest(const rtk_spline *spline, rtk_vec3 point);
double rtk_spline_nearest_from(const rtk_spline *spline, rtk_vec3 point, double progress);
typedef enum rtk_slot { RTK_BODY, RTK_AIM, RTK_NOISE, RTK_EXTENSION } rtk_slot;
typedef enum rtk_phase { RTK_ON_ACTIVATE, RTK_ON_WARP, RTK_UPDATE, RTK_BEFORE, RTK_AFTER_BODY,
  RTK_AFTER_AIM, RTK_AFTER_NOISE, RTK_AFTER_FINALIZE, RTK_PHASE_COUNT } rtk_phase;
typedef struct rtk_target { rtk_id id; rtk_vec3 position; rtk_quat rotation; float radius; }
  rtk_target;
typedef struct rtk_camera_step { rtk_world *world; rtk_vcam vcam; rtk_id component; double dt; float
  aspect; rtk_vec3 up; rtk_target follow; rtk_target look_at; rtk_vcam previous; rtk_vec3 warp; bool
  snap; bool warped; bool inherited; bool activated; bool is_repeat; bool aimed; bool turned;
  rtk_quat level; rtk_vec3 shake; } rtk_camera_step;
typedef void rtk_component_function(void *settings, void *memory, const rtk_camera_step *step,
  rtk_camera *camera);
typedef struct rtk_component_type { const char *name; const char *help; rtk_slot slot; const
  rtk_struct *settings; size_t memory_size; const rtk_struct *memory; rtk_component_function
  *run[RTK_PHASE_COUNT]; bool aims_first; const void *internal; rtk_component_function *constrain; }
  rtk_component_type;
rtk_status rtk_component_create(const rtk_allocator *allocator, const rtk_component_type *type,
  const void *def, rtk_component **out, rtk_error *error);
const char *rtk_camera_step_text(const rtk_camera_step *step, uint64_t key);
const void *rtk_camera_step_asset(const rtk_camera_step *step, uint64_t key);
void rtk_camera_step_fail(const rtk_camera_step *step, const char *message);
const rtk_component_type *const *rtk_stock_components(void);
typedef struct rtk_zones { rtk_vec2 screen, dead_zone, soft_zone; float lookahead,
  lookahead_smoothing; } rtk_zones;
typedef struct rtk_recenter { float wait, time; bool enabled; uint8_t unused[3]; } rtk_recenter;
typedef struct rtk_look { union { const char *input; uint64_t input_key; }; float yaw, pitch;
  rtk_vec2 yaw_range, pitch_range; rtk_vec2 sensitivity, turn_rate; rtk_recenter recenter; bool
  turns_with_target; uint8_t unused[3]; } rtk_look;
typedef enum rtk_strategy { RTK_PULL_IN, RTK_SLIDE, RTK_KEEP_HEIGHT } rtk_strategy;
typedef enum rtk_sight_target { RTK_SIGHT_AUTO, RTK_SIGHT_FOLLOW, RTK_SIGHT_LOOK_AT }
  rtk_sight_target;
typedef struct rtk_ignored { rtk_id targets[8]; } rtk_ignored;
typedef struct rtk_avoidance { union { const char *layers; uint64_t layers_key; }; rtk_ignored
  ignore; rtk_strategy strategy; rtk_sight_target target; float ease_in; float max_speed; float
  patience; float thin; bool keep_in_frame; uint8_t unused[7]; } rtk_avoidance;
typedef struct rtk_lock_def { rtk_vec3 offset, damping; } rtk_lock_def;
extern const rtk_component_type rtk_body_lock;
rtk_lock_def rtk_lock_default(void);
typedef enum rtk_follow_binding { RTK_BIND_WORLD, RTK_BIND_YAW, RTK_BIND_NO_ROLL, RTK_BIND_FULL,
  RTK_BIND_ON_ASSIGN, RTK_BIND_LAZY } rtk_follow_binding;
typedef struct rtk_follow_def { rtk_vec3 offset; rtk_follow_binding binding; rtk_vec3 damping; float
  angular_damping; } rtk_follow_def;
extern const rtk_component_type rtk_body_follow;
rtk_follow_def rtk_follow_default(void);
typedef struct rtk_framing_def { rtk_vec3 offset; float distance; rtk_zones zones; rtk_vec3 damping;
  } rtk_framing_def;
extern const rtk_component_type rtk_body_framing;
rtk_framing_def rtk_framing_default(void);
typedef struct rtk_ring { float height, radius; } rtk_ring;
typedef struct rtk_rings { rtk_ring top, middle, bottom; } rtk_rings;
typedef struct rtk_orbit_def { rtk_look look; rtk_vec3 offset; float radius; rtk_rings rings;
  rtk_vec3 damping; float angular_damping; } rtk_orbit_def;
extern const rtk_component_type rtk_body_orbit;
rtk_orbit_def rtk_orbit_default(void);
typedef struct rtk_third_person_def { rtk_vec3 shoulder; float distance; rtk_vec3 damping; float
  radius, ease_out; bool avoid_solids; float min_distance; rtk_avoidance avoidance; }
  rtk_third_person_def;
extern const rtk_component_type rtk_body_third_person;
rtk_third_person_def rtk_third_person_default(void);
typedef struct rtk_dolly_def { union { const rtk_spline *spline; uint64_t spline_key; }; double
  progress; float speed; rtk_vec3 offset; float damping; bool automatic; bool face_ahead; float
  trail; float switch_distance; } rtk_dolly_def;
extern const rtk_component_type rtk_body_dolly;
rtk_dolly_def rtk_dolly_default(void);
typedef struct rtk_mount_def { rtk_vec3 offset; } rtk_mount_def;
extern const rtk_component_type rtk_body_mount;
rtk_mount_def rtk_mount_default(void);
typedef struct rtk_look_at_def { rtk_vec3 offset; } rtk_look_at_def;
extern const rtk_component_type rtk_aim_look_at;
rtk_look_at_def rtk_look_at_default(void);
typedef struct rtk_pan_tilt_def { rtk_look look; float damping; } rtk_pan_tilt_def;
extern const rtk_component_type rtk_aim_pan_tilt;
rtk_pan_tilt_def rtk_pan_tilt_default(void);
typedef struct rtk_same_as_follow_def { float damping; } rtk_same_as_follow_def;
extern const rtk_component_type rtk_aim_same_as_follow;
rtk_same_as_follow_def rtk_same_as_follow_default(void);
typedef struct rtk_composer_def { rtk_vec3 offset; rtk_zones zones; rtk_vec3 damping; }
  rtk_composer_def;
extern const rtk_component_type rtk_aim_composer;
rtk_composer_def rtk_composer_default(void);
typedef struct rtk_noise_layer { float frequency; rtk_vec3 position; rtk_angles rotation; }
  rtk_noise_layer;
typedef struct rtk_noise_profile rtk_noise_profile;
rtk_status rtk_noise_profile_create(const rtk_allocator *allocator, const char *name, const
  rtk_noise_layer *layers, size_t count, rtk_noise_profile **out, rtk_error *error);
const rtk_noise_profile *rtk_stock_noise_profile(const char *name);
const char *const *rtk_stock_noise_names(void);
typedef struct rtk_perlin_def { union { const rtk_noise_profile *profile; uint64_t profile_key; };
  float amplitude, frequency; int64_t seed; } rtk_perlin_def;
extern const rtk_component_type rtk_noise_perlin;
rtk_perlin_def rtk_perlin_default(void);
typedef struct rtk_deocclude_def { float radius, min_distance, damping, hold; rtk_avoidance
  avoidance; } rtk_deocclude_def;
extern const rtk_component_type rtk_extension_deocclude;
rtk_deocclude_def rtk_deocclude_default(void);
typedef struct rtk_polygon rtk_polygon;
typedef enum rtk_plane { RTK_PLANE_AUTO, RTK_PLANE_XY, RTK_PLANE_XZ, RTK_PLANE_ZY } rtk_plane;
rtk_status rtk_polygon_create(const rtk_allocator *allocator, const rtk_vec2 *points, size_t count,
  rtk_plane plane, rtk_polygon **out, rtk_error *error);
typedef struct rtk_confine_def { union { const rtk_polygon *polygon; uint64_t polygon_key; };
  rtk_vec3 min, max; float damping; } rtk_confine_def;
extern const rtk_component_type rtk_extension_confine;
rtk_confine_def rtk_confine_default(void);
typedef enum rtk_group_fit { RTK_FIT_BY_DISTANCE, RTK_FIT_BY_FOV } rtk_group_fit;
typedef struct rtk_group_framing_def { float size; rtk_group_fit adjust; float damping; rtk_vec2
  distance_range, fov_range, ortho_size_range; } rtk_group_framing_def;
extern const rtk_component_type rtk_extension_group_framing;
rtk_group_framing_def rtk_group_framing_default(void);
typedef struct rtk_follow_zoom_def { float width, damping; rtk_vec2 fov_range; }
  rtk_follow_zoom_def;
extern const rtk_component_type rtk_extension_follow_zoom;
rtk_follow_zoom_def rtk_follow_zoom_default(void);
typedef struct rtk_offset_def { rtk_vec3 offset; bool before_aim; } rtk_offset_def;
extern const rtk_component_type rtk_extension_offset;
rtk_offset_def rtk_offset_default(void);
typedef struct rtk_lock_on_def { float angle; float turn_rate; } rtk_lock_on_def;
extern const rtk_component_type rtk_extension_lock_on;
rtk_lock_on_def rtk_lock_on_default(void);
typedef struct rtk_two_fighters_def { float angle; float turn_rate; } rtk_two_fighters_def;
extern const rtk_component_type rtk_extension_two_fighters;
rtk_two_fighters_def rtk_two_fighters_default(void);
typedef struct rtk_impulse_listener_def { union { const char *channel; uint64_t channel_key; };
  float gain, tilt; bool in_camera_axes; } rtk_impulse_listener_def;
extern const rtk_component_type rtk_extension_impulse_listener;
rtk_impulse_listener_def rtk_impulse_listener_default(void);
typedef struct rtk_aim_point_def { union { const char *layers; uint64_t layers_key; }; rtk_vec3
  muzzle; rtk_vec2 screen; float distance; bool steady; } rtk_aim_point_def;
extern const rtk_component_type rtk_extension_aim_point;
rtk_aim_point_def rtk_aim_point_default(void);
const rtk_struct *rtk_stock_options(const char *kind);
const char *rtk_stock_kind_name(size_t index);
const rtk_struct *rtk_stock_struct(const char *name);
typedef enum rtk_root_reference { RTK_BASED_ON_ORIGINAL, RTK_BASED_ON_BODY, RTK_BASED_ON_FEET, }
  rtk_root_reference;
typedef struct rtk_root_motion_def { const char *node; bool bake_x, bake_y, bake_z, bake_rotation;
  rtk_root_reference ground, height, turning; rtk_vec3 offset; float turn; float smoothing; rtk_vec3
  velocity; } rtk_root_motion_def;
rtk_status rtk_root_motion_create(const rtk_allocator *allocator, const rtk_root_motion_def *def,
  rtk_root_motion **out, rtk_error *error);
rtk_status rtk_animator_predict(rtk_world *world, rtk_animator animator, const char *part, double
  normalized_time, rtk_transform *out);
typedef struct rtk_match_def { const char *part; const rtk_vec3 *position; const rtk_quat *rotation;
  rtk_vec3 weight; float rotation_weight; double start, stop; } rtk_match_def;
rtk_match_def rtk_match_default(void);
rtk_status rtk_animator_match_target(rtk_world *world, rtk_animator animator, const rtk_match_def
  *def);
typedef struct rtk_limb_goal { const rtk_vec3 *position; const rtk_quat *rotation; const rtk_vec3
  *hint; float weight, position_weight, rotation_weight, hint_weight; const char *upper, *lower; }
  rtk_limb_goal;
rtk_limb_goal rtk_limb_goal_default(void);
rtk_status rtk_animator_set_ik(rtk_world *world, rtk_animator animator, const char *end, const
  rtk_limb_goal *goal);
rtk_status rtk_animator_set_body_offset(rtk_world *world, rtk_animator animator, rtk_vec3 offset);
typedef struct rtk_look_goal { const rtk_vec3 *position; float weight; float body, head, eyes; float
  limit, eye_limit; } rtk_look_goal;
rtk_look_goal rtk_look_goal_default(void);
rtk_status rtk_animator_look_at(rtk_world *world, rtk_animator animator, const rtk_look_goal *goal);
typedef struct rtk_aim_goal { const rtk_vec3 *position; rtk_vec3 axis; float weight; float limit; }
  rtk_aim_goal;
rtk_aim_goal rtk_aim_goal_default(void);
rtk_status rtk_animator_aim(rtk_world *world, rtk_animator animator, const char *node, const
  rtk_aim_goal *goal);
typedef struct rtk_gait rtk_gait;
typedef enum rtk_foot { RTK_LEFT_FOOT, RTK_RIGHT_FOOT } rtk_foot;
typedef struct rtk_footfall { double down; double up; rtk_foot foot; } rtk_footfall;
typedef struct rtk_gait_info { float speed; rtk_vec3 velocity; bool in_place; const rtk_footfall
  *footfalls; uint32_t footfall_count; } rtk_gait_info;
rtk_status rtk_gait_create(const rtk_allocator *allocator, const rtk_model *model, const rtk_clip
  *clip, rtk_gait **out, rtk_error *error);
rtk_gait_info rtk_gait_describe(const rtk_gait *gait);
bool rtk_gait_is_planted(const rtk_gait *gait, rtk_foot foot, double time);
typedef struct rtk_foot_placement_def { double reach; double damping; } rtk_foot_placement_def;
rtk_foot_placement_def rtk_foot_placement_default(void);
rtk_status rtk_animator_plant_feet(rtk_world *world, rtk_animator animator, const
  rtk_foot_placement_def *def, rtk_id *out);
typedef struct rtk_chain_goal { const char *root; const rtk_vec3 *position; const rtk_quat
  *rotation; const rtk_vec3 *hint; float weight; } rtk_chain_goal;
rtk_chain_goal rtk_chain_goal_default(void);
rtk_status rtk_animator_set_chain_ik(rtk_world *world, rtk_animator animator, const char *end, const
  rtk_chain_goal *goal);
typedef enum rtk_constraint_move { RTK_MOVE_AUTO, RTK_MOVE_LIMB, RTK_MOVE_NODE, }
  rtk_constraint_move;
typedef struct rtk_constraint_def { rtk_entity entity; const char *node; rtk_vec3 offset; rtk_quat
  turn; float weight; float position_weight; float rotation_weight; rtk_constraint_move move; }
  rtk_constraint_def;
rtk_constraint_def rtk_constraint_default(void);
rtk_status rtk_animator_constrain(rtk_world *world, rtk_animator animator, const char *node, const
  rtk_constraint_def *def);
typedef struct rtk_detail_level { float distance; int32_t interval; float joint_size; }
  rtk_detail_level;
typedef struct rtk_detail_def { const rtk_detail_level *levels; uint32_t level_count; const
  rtk_brain *brains; uint32_t brain_count; float fov; } rtk_detail_def;
rtk_detail_level rtk_detail_level_default(void);
rtk_status rtk_world_set_detail(rtk_world *world, const rtk_detail_def *def);
rtk_status rtk_entity_set_detail(rtk_world *world, rtk_entity entity, int32_t level);
int32_t rtk_entity_detail(const rtk_world *world, rtk_entity entity);
typedef struct rtk_drawn_detail { int32_t level; uint32_t joint_count; uint64_t period; }
  rtk_drawn_detail;
rtk_status rtk_entity_drawn_detail(rtk_world *world, rtk_entity entity, rtk_drawn_detail *out);
typedef struct rtk_state_image rtk_state_image;
typedef struct rtk_difference { bool found; char object[160]; char field[200]; char in_world[100];
  char in_image[100]; } rtk_difference;
rtk_status rtk_state_image_create(rtk_world *world, const rtk_selection *selection, rtk_state_image
  **out);
void rtk_state_image_destroy(rtk_state_image *image);
rtk_status rtk_state_image_compare(rtk_world *world, const rtk_selection *selection, const
  rtk_state_image *image, rtk_difference *out);
typedef struct rtk_rewind_report { int64_t frames; int64_t seeks; int64_t from_tick; int64_t tick;
  rtk_difference difference; rtk_error failure; char caller[400]; const rtk_host_value *callback; }
  rtk_rewind_report;
rtk_status rtk_rewind_check_start(rtk_world *world);
rtk_status rtk_rewind_check_finish(rtk_world *world, rtk_rewind_report *out);
typedef enum rtk_drawing_type { RTK_DRAW_TEXT, RTK_DRAW_BOX, RTK_DRAW_BAR, RTK_DRAW_LINE, }
  rtk_drawing_type;
typedef enum rtk_drawing_space { RTK_ON_SCREEN, RTK_IN_WORLD, } rtk_drawing_space;
typedef enum rtk_align { RTK_ALIGN_CENTER, RTK_ALIGN_LEFT, RTK_ALIGN_RIGHT } rtk_align;
typedef struct rtk_drawing { union { const char *text; uint64_t text_key; }; rtk_id brain;
  rtk_drawing_type type; rtk_drawing_space space; rtk_vec3 position; rtk_vec3 to; rtk_vec3 size;
  rtk_quat rotation; rtk_color color; rtk_color background; float value; float thickness; rtk_align
  align; bool filled; } rtk_drawing;
rtk_drawing rtk_drawing_default(rtk_drawing_type type);
rtk_status rtk_draw(rtk_world *world, const rtk_drawing *drawing);
rtk_status rtk_world_drawings(rtk_world *world, const rtk_drawing **out, size_t *count);
const char *rtk_bone_name(uint32_t bone);
typedef struct rtk_avatar rtk_avatar;
typedef struct rtk_avatar_bone { const char *bone, *node; uint32_t occurrence; } rtk_avatar_bone;
typedef struct rtk_avatar_def { const rtk_model *model; const rtk_avatar_bone *bones; uint32_t
  bone_count; float twist; float feet_spacing; bool clamp; } rtk_avatar_def;
rtk_avatar_def rtk_avatar_default(void);
rtk_status rtk_avatar_create(const rtk_allocator *allocator, const rtk_avatar_def *def, rtk_avatar
  **out, rtk_error *error);
rtk_status rtk_avatar_node(const rtk_avatar *avatar, const char *bone, int32_t *node, rtk_error
  *error);
rtk_avatar_bone rtk_avatar_describe(const rtk_avatar *avatar, uint32_t bone);
float rtk_avatar_leg_length(const rtk_avatar *avatar);
const rtk_avatar *rtk_model_avatar(const rtk_model *model);
rtk_status rtk_model_with_avatar(const rtk_allocator *allocator, const rtk_model *source, const
  rtk_avatar *avatar, rtk_model **out, rtk_error *error);
typedef struct rtk_muscle_info { const char *name; const char *bone; float least, most; }
  rtk_muscle_info;
rtk_muscle_info rtk_muscle_describe(uint32_t muscle);
typedef struct rtk_muscles { float values[162]; rtk_vec3 position; rtk_quat rotation; } rtk_muscles;
rtk_status rtk_pose_muscles(const rtk_pose *pose, rtk_muscles *out, rtk_error *error);
typedef struct rtk_humanoid_def { const rtk_avatar *avatar; bool translations; } rtk_humanoid_def;
rtk_humanoid_def rtk_humanoid_default(void);
rtk_status rtk_clip_make_humanoid(const rtk_allocator *allocator, const rtk_clip *source, const
  rtk_humanoid_def *def, rtk_clip **out, rtk_error *error);
bool rtk_clip_is_humanoid(const rtk_clip *clip);
rtk_status rtk_clip_mirror(const rtk_allocator *allocator, const rtk_clip *source, rtk_clip **out,
  rtk_error *error);
typedef struct rtk_state_outline { const char *name, *path; int32_t parent; int32_t default_state; }
  rtk_state_outline;
typedef struct rtk_transition_outline { const rtk_transition_def *def; int32_t source; int32_t
  target; bool from_any, from_entry, exits; bool active; } rtk_transition_outline;
bool rtk_controller_state(const rtk_controller *controller, uint32_t index, rtk_state_outline *out);
bool rtk_controller_transition(const rtk_controller *controller, uint32_t index,
  rtk_transition_outline *out);
int32_t rtk_controller_machine(const rtk_controller *controller, uint32_t layer);
typedef struct rtk_parameter_value { const char *name; rtk_parameter_type type; double value; }
  rtk_parameter_value;
typedef struct rtk_state_change { rtk_animator animator; const char *layer; const char *from, *to;
  int32_t transition; double cycles; double seconds; bool interrupts; const rtk_parameter_value
  *parameters; const char *const *open_windows; uint32_t parameter_count, open_window_count; }
  rtk_state_change;
typedef struct rtk_animator_watcher { void (*before_tick)(void *context); void (*state_changes)(void
  *context, const rtk_state_change *change); void *context; } rtk_animator_watcher;
rtk_status rtk_watch_animators(rtk_world *world, const rtk_animator_watcher *watcher);
double rtk_sin(double angle);
double rtk_cos(double angle);
double rtk_tan(double angle);
double rtk_asin(double sine);
double rtk_acos(double cosine);
double rtk_atan2(double y, double x);
double rtk_sinh(double x);
double rtk_cosh(double x);
double rtk_tanh(double x);
double rtk_exp(double x);
double rtk_log(double x);
double rtk_log_in_base(double x, double base);
double rtk_pow(double base, double exponent);
typedef struct rtk_motion_database rtk_motion_database;
typedef struct rtk_motion_terms { float foot_position; float foot_velocity; float body_velocity;
  float path; float facing; float penalty; } rtk_motion_terms;
typedef struct rtk_database_clip { const rtk_clip *clip; const char *tags; float cost; bool mirror;
  bool keep_root_motion; rtk_vec3 velocity; } rtk_database_clip;
typedef struct rtk_motion_database_def { const char *name; const rtk_model *model; const
  rtk_database_clip *clips; uint32_t clip_count; bool mirror; const char *feet[2]; rtk_motion_terms
  weights; double interval; double blend_time; double damping; double jump_cost; bool warp; }
  rtk_motion_database_def;
rtk_motion_database_def rtk_motion_database_default(void);
rtk_status rtk_motion_database_create(const rtk_allocator *allocator, const rtk_motion_database_def
  *def, rtk_motion_database **out, rtk_error *error);
typedef struct rtk_motion_database_info { uint32_t clip_count; uint32_t frame_count; double
  duration; } rtk_motion_database_info;
rtk_motion_database_info rtk_motion_database_describe(const rtk_motion_database *database);
typedef struct rtk_steering { rtk_vec3 velocity; rtk_vec3 facing; const char *tags; const char
  *without; } rtk_steering;
rtk_status rtk_animator_steer(rtk_world *world, rtk_animator animator, const rtk_steering
  *steering);
typedef enum rtk_jump_reason { RTK_JUMP_START, RTK_JUMP_BETTER, RTK_JUMP_CLIP_END, RTK_JUMP_TAGS,
  RTK_JUMP_STUCK, } rtk_jump_reason;
typedef struct rtk_path_point { rtk_vec3 position; rtk_vec3 facing; } rtk_path_point;
typedef struct rtk_motion_choice { const rtk_motion_database *database; const rtk_clip *clip;
  uint32_t source; bool mirrored; double time; rtk_jump_reason reason; double age; float
  chosen_cost; float rejected_cost; rtk_motion_terms costs; float tempo; float stride;
  rtk_path_point wanted[4]; rtk_path_point matched[4]; } rtk_motion_choice;
rtk_status rtk_animator_explain(rtk_world *world, rtk_animator animator, const char *layer,
  rtk_motion_choice *out);
rtk_status rtk_model_resolve_node(const rtk_model *model, const char *name, int32_t *node, rtk_error
  *error);
rtk_status rtk_entity_set_mesh_visible(rtk_world *world, rtk_entity entity, const char *name, bool
  visible);
rtk_status rtk_entity_set_hidden_meshes(rtk_world *world, rtk_entity entity, const char *const
  *names, size_t count);
const char *rtk_entity_hidden_mesh(const rtk_world *world, rtk_entity entity, size_t index);
bool rtk_entity_mesh_visible(const rtk_world *world, rtk_entity entity, uint32_t mesh);
bool rtk_model_node_visible(const rtk_model *model, const rtk_pose *pose, int32_t node);
rtk_model_camera rtk_pose_camera(const rtk_pose *pose, uint32_t camera);
struct rtk_spline;
rtk_status rtk_model_spline(const rtk_allocator *allocator, const rtk_model *model, uint32_t line,
  const rtk_mat4 *placement, struct rtk_spline **out, rtk_error *error);
typedef enum rtk_shape_type { RTK_SHAPE_NONE, RTK_SHAPE_BOX, RTK_SHAPE_SPHERE, RTK_SHAPE_CAPSULE,
  RTK_SHAPE_MESH, } rtk_shape_type;
typedef struct rtk_shape_def { union { const rtk_model *model; uint64_t model_key; }; rtk_shape_type
  type; rtk_vec3 center; rtk_vec3 size; float radius; float height; float step_height; float
  slope_limit; bool solid; bool trigger; bool carries; uint8_t unused[1]; union { const char
  *trigger_layers; uint64_t trigger_layers_key; }; } rtk_shape_def;
rtk_shape_def rtk_shape_default(void);
rtk_status rtk_entity_set_shape(rtk_world *world, rtk_entity entity, const rtk_shape_def *def);
rtk_shape_def rtk_entity_shape(const rtk_world *world, rtk_entity entity);
size_t rtk_trigger_inside(const rtk_world *world, rtk_entity trigger, rtk_entity *out, size_t
  capacity);
typedef enum rtk_among { RTK_AMONG_SOLIDS, RTK_AMONG_SHAPES, RTK_AMONG_ALL, } rtk_among;
typedef struct rtk_filter { const rtk_entity *ignore; size_t ignore_count; rtk_among among; const
  char *layers; } rtk_filter;
typedef struct rtk_ray { rtk_vec3 from; rtk_vec3 direction; float distance; float radius; rtk_filter
  filter; } rtk_ray;
typedef struct rtk_hit { bool found; rtk_entity entity; rtk_vec3 position; rtk_vec3 normal; float
  distance; } rtk_hit;
rtk_status rtk_raycast(rtk_world *world, const rtk_ray *ray, rtk_hit *out);
rtk_status rtk_overlap_sphere(rtk_world *world, rtk_vec3 center, float radius, const rtk_filter
  *filter, rtk_entity *out, size_t capacity, size_t *count);
rtk_status rtk_solid_at(rtk_world *world, rtk_vec3 point, const rtk_filter *filter, rtk_entity
  *out);
typedef rtk_status rtk_caster(void *context, rtk_world *world, const rtk_ray *ray, rtk_hit *out);
rtk_status rtk_world_set_caster(rtk_world *world, rtk_caster *caster, void *context);
typedef struct rtk_move_result { bool grounded; bool wall; bool ceiling; rtk_vec3 normal; rtk_entity
  entity; } rtk_move_result;
rtk_status rtk_entity_move(rtk_world *world, rtk_entity entity, rtk_vec3 motion, rtk_move_result
  *out);
rtk_status rtk_entity_move_among(rtk_world *world, rtk_entity entity, rtk_vec3 motion, const char
  *layers, rtk_move_result *out);
typedef struct rtk_physics_def { rtk_vec3 velocity; rtk_vec3 spin; float gravity; float bounce;
  float friction; union { const char *layers; uint64_t layers_key; }; } rtk_physics_def;
rtk_physics_def rtk_physics_default(void);
rtk_status rtk_entity_set_physics(rtk_world *world, rtk_entity entity, const rtk_physics_def *def);
rtk_id rtk_entity_physics(const rtk_world *world, rtk_entity entity);
typedef struct rtk_recorder { rtk_id id; } rtk_recorder;
typedef struct rtk_recorder_def { union { const char *name; uint64_t name_key; }; double seconds;
  int64_t max_bytes; } rtk_recorder_def;
rtk_recorder_def rtk_recorder_default(void);
rtk_status rtk_recorder_create(rtk_world *world, const rtk_recorder_def *def, const rtk_selection
  *selection, rtk_recorder *out);
rtk_status rtk_recorder_add(rtk_world *world, rtk_recorder recorder, rtk_id object);
rtk_status rtk_recorder_remove(rtk_world *world, rtk_recorder recorder, rtk_id object);
typedef enum rtk_point_type { RTK_POINT_DEFAULT, RTK_POINT_TICK, RTK_POINT_AGO, RTK_POINT_MARKER }
  rtk_point_type;
typedef struct rtk_point { rtk_point_type type; int64_t tick; double ago; const char *marker; }
  rtk_point;
typedef struct rtk_marker { const char *name; int64_t tick; } rtk_marker;
rtk_status rtk_recorder_mark(rtk_world *world, rtk_recorder recorder, const char *name);
size_t rtk_recorder_markers(const rtk_world *world, rtk_recorder recorder, rtk_marker *out, size_t
  capacity);
rtk_status rtk_recorder_seek(rtk_world *world, rtk_recorder recorder, rtk_point point);
typedef struct rtk_playback_def { rtk_point from; rtk_point to; double speed; bool hold; }
  rtk_playback_def;
rtk_playback_def rtk_playback_default(void);
rtk_status rtk_recorder_rewind(rtk_world *world, rtk_recorder recorder, const rtk_playback_def
  *def);
rtk_status rtk_recorder_play(rtk_world *world, rtk_recorder recorder, const rtk_playback_def *def);
rtk_status rtk_recorder_resume(rtk_world *world, rtk_recorder recorder);
typedef struct rtk_include_def { rtk_status (*record)(void *context, rtk_world *world, rtk_bytes
  *out); rtk_status (*restore)(void *context, rtk_world *world, rtk_bytes state); void *context;
  const rtk_host_value *keeps; const char *name; } rtk_include_def;
rtk_status rtk_recorder_include(rtk_world *world, rtk_recorder recorder, const rtk_include_def *def,
  rtk_id *out);
rtk_status rtk_world_include(rtk_world *world, const rtk_include_def *def, rtk_id *out);
typedef struct rtk_snapshot { rtk_id id; } rtk_snapshot;
rtk_status rtk_snapshot_create(rtk_world *world, rtk_snapshot *out);
rtk_status rtk_snapshot_save(rtk_world *world, rtk_snapshot snapshot);
rtk_status rtk_snapshot_restore(rtk_world *world, rtk_snapshot snapshot);
typedef struct rtk_logged_changes { double delta[3]; uint32_t toggles; bool was_set; }
  rtk_logged_changes;
typedef struct rtk_logged_action { const char *name; rtk_vec3 axis; double value; bool
  delta_is_vector; rtk_logged_changes for_ticks, for_frames; } rtk_logged_action;
typedef struct rtk_logged_frame { int64_t tick; double dt; bool is_step; bool paused; uint32_t
  cut_after; const rtk_logged_action *actions; size_t action_count; bool has_tick; }
  rtk_logged_frame;
typedef rtk_status rtk_frame_visitor(void *context, const rtk_logged_frame *frame);
typedef rtk_status rtk_tick_visitor(void *context, rtk_world *world);
rtk_status rtk_recorder_each_frame(rtk_world *world, rtk_recorder recorder, rtk_frame_visitor
  *visit, void *context);
rtk_status rtk_recorder_each_tick(rtk_world *world, rtk_recorder recorder, rtk_tick_visitor *visit,
  void *context);
rtk_status rtk_world_replay(rtk_world *world, const rtk_logged_frame *frame);
bool rtk_world_is_resimulating(const rtk_world *world);
void rtk_world_end_resimulation(rtk_world *world);
rtk_status rtk_world_name_asset(rtk_world *world, const char *name, const void *asset);
rtk_status rtk_world_name_function(rtk_world *world, const char *name, rtk_handler *call, void
  *context);
rtk_status rtk_world_serialize(rtk_world *world, rtk_bytes *out);
rtk_status rtk_world_deserialize(rtk_world *world, rtk_bytes save);
rtk_status rtk_world_difference(rtk_world *world, rtk_bytes save, rtk_difference *out);
typedef struct rtk_saved_kind_info { const char *name; size_t count; } rtk_saved_kind_info;
typedef struct rtk_saved_asset_info { const char *kind; const char *name; } rtk_saved_asset_info;
typedef struct rtk_save_info { uint32_t version; const char *release; int64_t tick; int32_t
  tick_rate; const rtk_saved_kind_info *kinds; size_t kind_count; const rtk_saved_asset_info
  *assets; size_t asset_count; rtk_bytes script; } rtk_save_info;
bool rtk_is_save(rtk_bytes bytes);
rtk_status rtk_save_info_create(const rtk_allocator *allocator, rtk_bytes save, rtk_save_info **out,
  rtk_error *error);
void rtk_save_info_destroy(rtk_save_info *info);
typedef struct rtk_sequence rtk_sequence;
typedef struct rtk_spline rtk_spline;
typedef struct rtk_sequencer { rtk_id id; } rtk_sequencer;
typedef enum rtk_sequencer_status { RTK_SEQUENCER_STOPPED, RTK_SEQUENCER_PLAYING,
  RTK_SEQUENCER_PAUSED } rtk_sequencer_status;
typedef enum rtk_finish { RTK_FINISH_INHERIT, RTK_FINISH_RESTORE, RTK_FINISH_KEEP } rtk_finish;
typedef enum rtk_section_mode { RTK_SECTION_ABSOLUTE, RTK_SECTION_ADDITIVE, RTK_SECTION_RELATIVE, }
  rtk_section_mode;
typedef struct rtk_keyed { rtk_value constant; rtk_keys keys; const rtk_value *steps; bool facing; }
  rtk_keyed;
typedef struct rtk_alias { const char *name, *target; } rtk_alias;
typedef enum rtk_section_phase { RTK_SECTION_ENTER, RTK_SECTION_UPDATE, RTK_SECTION_EXIT }
  rtk_section_phase;
typedef struct rtk_section_update { rtk_section_phase phase; rtk_sequencer sequencer; rtk_id target;
  const char *name; rtk_value payload; double time, previous_time; double start, stop; double rate;
  int32_t direction; rtk_sequencer_status status; bool jumped; float weight; } rtk_section_update;
typedef rtk_status rtk_section_handler(void *context, rtk_world *world, const rtk_section_update
  *update);
typedef struct rtk_section_def { const char *name; double start, stop; double ease_in, ease_out;
  const rtk_curve *curve; float weight; rtk_section_mode mode; rtk_keyed value; rtk_keyed position,
  rotation, scale; const rtk_spline *spline; bool face; bool loop, root_motion; const rtk_clip
  *clip; double clip_start, clip_stop; double offset, rate; const rtk_sequence *sequence; const
  rtk_alias *bindings; size_t binding_count; const char *vcam; const char *parent, *node; rtk_color
  color; rtk_section_handler *handler; const rtk_host_value *context; rtk_value payload; const char
  *object; const char *text; const char *speaker; const char *file; rtk_keyed volume; bool
  loop_sound; bool until_released; } rtk_section_def;
rtk_section_def rtk_section_default(void);
typedef enum rtk_track_type { RTK_TRACK_PROPERTY, RTK_TRACK_TRANSFORM, RTK_TRACK_VISIBILITY,
  RTK_TRACK_ANIMATION, RTK_TRACK_CAMERA, RTK_TRACK_EVENT, RTK_TRACK_SEQUENCE, RTK_TRACK_ATTACH,
  RTK_TRACK_TIME_SCALE, RTK_TRACK_FADE, RTK_TRACK_CUSTOM, RTK_TRACK_SUBTITLE, RTK_TRACK_AUDIO, }
  rtk_track_type;
typedef struct rtk_sequence_event { double time; const char *name; rtk_value payload; bool
  skippable; bool hold; } rtk_sequence_event;
typedef struct rtk_track_def { rtk_track_type type; const char *name; const char *target; const char
  *property; const char *parameter; rtk_finish finish; bool optional; bool mute; const
  rtk_section_def *sections; size_t section_count; const rtk_sequence_event *events; size_t
  event_count; bool accumulate; } rtk_track_def;
typedef enum rtk_option_form { RTK_OPTION_PLAIN, RTK_OPTION_TIME, RTK_OPTION_RANGE_START,
  RTK_OPTION_RANGE_STOP, RTK_OPTION_TARGET, RTK_OPTION_KEYED, RTK_OPTION_KEYED_ANY,
  RTK_OPTION_KEY_STYLE, RTK_OPTION_PAYLOAD, RTK_OPTION_ALIASES, RTK_OPTION_HANDLER, }
  rtk_option_form;
typedef struct rtk_track_option { rtk_option_form form; rtk_field field; } rtk_track_option;
typedef struct rtk_track_options { const rtk_track_option *items; size_t count; } rtk_track_options;
typedef struct rtk_track_type_info { const char *name; const char *help; rtk_track_options track;
  rtk_track_options section; rtk_track_options event; } rtk_track_type_info;
const rtk_track_type_info *rtk_track_type_describe(rtk_track_type type);
typedef rtk_status rtk_spawner(void *context, rtk_world *world, rtk_id *out);
typedef struct rtk_spawnable_def { const char *name; double start, stop; const rtk_entity_def
  *entity; rtk_spawner *spawn; const rtk_host_value *context; const rtk_alias *links; size_t
  link_count; } rtk_spawnable_def;
rtk_spawnable_def rtk_spawnable_default(void);
typedef struct rtk_sequence_marker { const char *name; double time; } rtk_sequence_marker;
typedef struct rtk_sequence_def { const char *name; rtk_frame_rate rate; double duration; const
  rtk_track_def *tracks; size_t track_count; const rtk_spawnable_def *spawnables; size_t
  spawnable_count; const rtk_sequence_marker *markers; size_t marker_count; } rtk_sequence_def;
rtk_sequence_def rtk_sequence_default(void);
rtk_status rtk_sequence_create(const rtk_allocator *allocator, const rtk_sequence_def *def,
  rtk_sequence **out, rtk_error *error);
typedef struct rtk_section_info { const char *name; double start, stop, ease_in, ease_out; const
  rtk_sequence *sequence; const rtk_spline *spline; const char *text, *speaker; const char *file;
  double offset, rate; bool loop; bool until_released; } rtk_section_info;
typedef struct rtk_track_info { const char *kind; const char *name, *target, *property; const char
  *label; const rtk_section_info *sections; size_t section_count; } rtk_track_info;
typedef struct rtk_sequence_info { rtk_frame_rate rate; double duration; const rtk_track_info
  *tracks; size_t track_count; const rtk_sequence_marker *markers; size_t marker_count; }
  rtk_sequence_info;
const rtk_sequence_info *rtk_sequence_describe(const rtk_sequence *sequence);
rtk_status rtk_sequence_time(const rtk_sequence *sequence, const char *text, double *seconds,
  rtk_error *error);
rtk_status rtk_sequence_def_time(const rtk_sequence_def *def, const char *text, double *seconds,
  rtk_error *error);
typedef struct rtk_sequencer_def { union { const char *name; uint64_t name_key; }; union { const
  rtk_sequence *sequence; uint64_t sequence_key; }; double rate; double repeats; double range_start,
  range_stop; rtk_entity origin; rtk_vec3 origin_position; rtk_quat origin_rotation; rtk_finish
  finish; bool ping_pong; bool frame_locked; bool unscaled; bool use_origin_scale; }
  rtk_sequencer_def;
rtk_sequencer_def rtk_sequencer_default(void);
rtk_status rtk_sequencer_create(rtk_world *world, const rtk_sequencer_def *def, rtk_sequencer *out);
typedef struct rtk_target_binding { const char *target; const rtk_id *objects; size_t object_count;
  const char *path; bool optional; } rtk_target_binding;
rtk_status rtk_sequencer_bind(rtk_world *world, rtk_sequencer sequencer, const rtk_target_binding
  *bindings, size_t count);
typedef struct rtk_bound_object { const char *target; size_t index; rtk_id object; }
  rtk_bound_object;
rtk_status rtk_sequencer_bound_objects(rtk_world *world, rtk_sequencer sequencer, rtk_bound_object
  *out, size_t capacity, size_t *count);
rtk_status rtk_sequencer_play(rtk_world *world, rtk_sequencer sequencer);
rtk_status rtk_sequencer_reverse(rtk_world *world, rtk_sequencer sequencer);
rtk_status rtk_sequencer_pause(rtk_world *world, rtk_sequencer sequencer);
rtk_status rtk_sequencer_stop(rtk_world *world, rtk_sequencer sequencer);
rtk_status rtk_sequencer_seek(rtk_world *world, rtk_sequencer sequencer, double seconds);
rtk_status rtk_sequencer_skip(rtk_world *world, rtk_sequencer sequencer);
rtk_status rtk_sequencer_release(rtk_world *world, rtk_sequencer sequencer, bool *released);
typedef struct rtk_explanation { const rtk_track_info *track; const char *sequence; const char
  *section, *target, *property; double start, stop; float weight; rtk_id object; rtk_value value;
  rtk_value written; } rtk_explanation;
rtk_status rtk_sequencer_explain(rtk_world *world, rtk_sequencer sequencer, rtk_explanation *out,
  size_t capacity, size_t *count);
typedef struct rtk_subtitle { rtk_sequencer sequencer; uint32_t section; const char *text; const
  char *speaker; double time; double start, stop; double rate; float weight; } rtk_subtitle;
rtk_status rtk_world_subtitles(rtk_world *world, rtk_subtitle *out, size_t capacity, size_t *count);
typedef struct rtk_fade { float amount; rtk_color color; } rtk_fade;
rtk_fade rtk_world_fade(const rtk_world *world);
rtk_status rtk_world_set_fade(rtk_world *world, rtk_fade fade);
typedef enum rtk_shot_type { RTK_SHOT_CLOSE_UP, RTK_SHOT_MEDIUM, RTK_SHOT_FULL,
  RTK_SHOT_OVER_THE_SHOULDER, RTK_SHOT_TWO_SHOT } rtk_shot_type;
typedef enum rtk_shot_side { RTK_SIDE_LEFT, RTK_SIDE_RIGHT } rtk_shot_side;
typedef struct rtk_shot_def { rtk_shot_type type; rtk_shot_side side; float angle; float elevation;
  float headroom; float look_room; float dead_zone; float damping; bool auto_focus; } rtk_shot_def;
extern const rtk_component_type rtk_body_shot;
rtk_shot_def rtk_shot_default(void);
typedef struct rtk_sound_def { union { const char *name; uint64_t name_key; }; union { const char
  *file; uint64_t file_key; }; rtk_entity target; double offset; double rate; double duration; float
  volume; bool unscaled; uint8_t unused[3]; } rtk_sound_def;
rtk_sound_def rtk_sound_default(void);
rtk_status rtk_sound_create(rtk_world *world, const rtk_sound_def *def, rtk_id *out);
typedef struct rtk_playing_sound { rtk_id source; uint32_t section; const char *file; rtk_entity
  target; double time; double from, to; double rate; float volume; bool loop; } rtk_playing_sound;
rtk_status rtk_world_sounds(rtk_world *world, rtk_playing_sound *out, size_t capacity, size_t
  *count);
typedef enum rtk_spring_shape { RTK_SPRING_SPHERE, RTK_SPRING_CAPSULE, RTK_SPRING_PLANE, }
  rtk_spring_shape;
typedef struct rtk_spring_collider { int32_t node; rtk_spring_shape shape; rtk_vec3 offset; rtk_vec3
  tail; rtk_vec3 normal; float radius; bool inside; } rtk_spring_collider;
typedef struct rtk_spring { int32_t node; int32_t towards; int32_t center; float stiffness; float
  drag; rtk_vec3 gravity; float radius; float tip; const uint32_t *colliders; uint32_t
  collider_count; } rtk_spring;
typedef struct rtk_springs_def { const rtk_spring *springs; uint32_t spring_count; const
  rtk_spring_collider *colliders; uint32_t collider_count; } rtk_springs_def;
rtk_spring rtk_spring_default(void);
rtk_spring_collider rtk_spring_collider_default(void);
rtk_status rtk_model_with_springs(const rtk_allocator *allocator, const rtk_model *source, const
  rtk_springs_def *def, rtk_model **out, rtk_error *error);
rtk_id rtk_entity_springs(const rtk_world *world, rtk_entity entity);
rtk_status rtk_springs_reset(rtk_world *world, rtk_id springs);
typedef rtk_status rtk_file_supplier(void *context, const char *path, rtk_bytes *out, rtk_error
  *error);
typedef struct rtk_import_def { const char *path; const void *bytes; size_t size; const char
  *folder; double scale; double reduce; rtk_file_supplier *read_file; void *read_context; }
  rtk_import_def;
rtk_import_def rtk_import_default(void);
rtk_status rtk_model_import(const rtk_allocator *allocator, const rtk_import_def *def, rtk_model
  **out, rtk_error *error);
rtk_status rtk_model_load(const rtk_allocator *allocator, const char *path, rtk_model **out,
  rtk_error *error);
typedef struct rtk_exporter rtk_exporter;
typedef enum rtk_export_format { RTK_EXPORT_GLB, RTK_EXPORT_SRT, RTK_EXPORT_OTIO, }
  rtk_export_format;
typedef struct rtk_exporter_def { rtk_export_format format; bool shots; rtk_frame_rate rate; }
  rtk_exporter_def;
rtk_exporter_def rtk_exporter_default(void);
rtk_status rtk_exporter_create_with(const rtk_allocator *allocator, rtk_world *world, const
  rtk_exporter_def *def, rtk_exporter **out, rtk_error *error);
rtk_status rtk_exporter_create(const rtk_allocator *allocator, rtk_world *world, rtk_exporter **out,
  rtk_error *error);
void rtk_exporter_destroy(rtk_exporter *exporter);
rtk_status rtk_exporter_capture(rtk_exporter *exporter, double time, rtk_error *error);
rtk_status rtk_exporter_save(rtk_exporter *exporter, const char *path, rtk_error *error);
const char *rtk_exporter_warning(const rtk_exporter *exporter, size_t index);
rtk_status rtk_world_export(const rtk_allocator *allocator, rtk_world *world, const char *path,
  double seconds, rtk_error *error);
rtk_status rtk_file_write(const char *path, const rtk_bytes *parts, size_t part_count, rtk_error
  *error);
rtk_status rtk_world_save(rtk_world *world, const char *path, rtk_error *error);
rtk_status rtk_world_load(const rtk_allocator *allocator, rtk_world *world, const char *path,
  rtk_error *error);
typedef struct rtk_take rtk_take;
typedef struct rtk_take_channel { const char *field; const int64_t *ticks; const rtk_value *values;
  size_t key_count; } rtk_take_channel;
typedef struct rtk_take_subject { const char *kind; const char *name; const rtk_take_channel
  *channels; size_t channel_count; } rtk_take_subject;
typedef struct rtk_take_info { uint32_t version; int32_t tick_rate; int64_t first_tick, last_tick;
  const rtk_logged_frame *frames; size_t frame_count; const rtk_marker *markers; size_t
  marker_count; const rtk_take_subject *subjects; size_t subject_count; } rtk_take_info;
rtk_status rtk_take_record(const rtk_allocator *allocator, rtk_world *world, rtk_recorder recorder,
  rtk_take **out, rtk_error *error);
rtk_status rtk_take_save(const rtk_take *take, const char *path, rtk_error *error);
size_t rtk_take_encode(const rtk_take *take, void *buffer, size_t capacity);
size_t rtk_take_encode_bound(const rtk_take *take);
rtk_status rtk_take_load(const rtk_allocator *allocator, const char *path, rtk_take **out, rtk_error
  *error);
rtk_status rtk_take_decode(const rtk_allocator *allocator, const char *name, const void *bytes,
  size_t size, rtk_take **out, rtk_error *error);
const rtk_take_info *rtk_take_describe(const rtk_take *take);
const rtk_take_channel *rtk_take_find_channel(const rtk_take_subject *subject, const char *field);
rtk_value rtk_take_value_at(const rtk_take_channel *channel, int64_t tick);
typedef struct rtk_take_tolerance { double distance; double degrees; } rtk_take_tolerance;
typedef struct rtk_take_difference { int64_t tick; const char *kind, *name, *field; rtk_value
  expected, actual; } rtk_take_difference;
bool rtk_takes_differ(const rtk_take *expected, const rtk_take *actual, rtk_take_tolerance
  tolerance, rtk_take_difference *out);
typedef struct rtk_take_sequence_def { const char *const *only; size_t only_count; bool world_space;
  } rtk_take_sequence_def;
rtk_status rtk_take_sequence(const rtk_allocator *allocator, const rtk_take *take, const
  rtk_take_sequence_def *def, rtk_sequence **out, rtk_error *error);
const rtk_take_channel *rtk_take_find_field(const rtk_take *take, const char *name, const char
  *field);
]]

local constants = {
  MAX_EVENT_ARGUMENTS = 4,
  MAX_KEYS = 10000000,
  MAX_MARKERS = 64,
  NO_INDEX = -1,
  MAX_NODES = 65535,
  MAX_MORPH_TARGETS = 65535,
  MAX_MORPH_WEIGHTS = 1048576,
  JOINTS_PER_VERTEX = 4,
  MAX_NESTING = 32,
  MAX_EXPANDED = 1000000,
  MAX_STATES = 4096,
  MAX_LAYERS = 256,
  MAX_TRANSITION_HOPS = 64,
  UNSET = -1,
  USABLE_RANGE = 4096,
  MAX_ENTITIES = 16777216,
  MAX_ENTITY_DEPTH = 4096,
  MAX_CAMERA_DEPTH = 64,
  MAX_CHAINED_BLENDS = 8,
  MAX_GROUP_DEPTH = 8,
  MAX_SPLINE_POINTS = 1000000,
  MAX_COMPONENT_SIZE = 1024,
  MAX_IGNORED = 8,
  MAX_NOISE_LAYERS = 16,
  MAX_POLYGON_POINTS = 1024,
  MAX_DETAIL_LEVELS = 16,
  FULL_DETAIL = 0,
  DETAIL_BY_DISTANCE = -1,
  BONE_COUNT = 55,
  MUSCLE_COUNT = 162,
  MAX_MOTION_TAGS = 64,
  MAX_MOTION_FRAMES = 4194304,
  PATH_POINTS = 4,
  SAVE_VERSION = 2,
  MAX_SAVE_BYTES = 1073741824,
  MAX_SEQUENCE_DEPTH = 32,
  MAX_SEQUENCE_NODES = 1000000,
  MAX_SEQUENCE_SECONDS = 1000000000,
  MAX_SEQUENCE_LAPS = 64,
  TAKE_VERSION = 1,
}

-- A struct does not keep alive the Lua string that it points to, so this table does.
local texts = setmetatable({}, { __mode = "k" }) -- luacheck: ignore 241

---@param value any
---@return boolean
local function is_set(value)
  return value ~= nil and value ~= 0
end

local inline = {}

function inline.bool_value(content)
  local value = ffi.new("rtk_value",
    ffi.C.RTK_TYPE_BOOL)
  value.boolean = content
  return value
end

function inline.integer_value(content)
  local value = ffi.new("rtk_value",
    ffi.C.RTK_TYPE_INTEGER)
  value.integer = content
  return value
end

function inline.number_value(content)
  local value = ffi.new("rtk_value",
    ffi.C.RTK_TYPE_NUMBER)
  value.number = content
  return value
end

function inline.vec2_value(content)
  local value = ffi.new("rtk_value",
    ffi.C.RTK_TYPE_VEC2)
  value.vec2 = content
  return value
end

function inline.vec3_value(content)
  local value = ffi.new("rtk_value",
    ffi.C.RTK_TYPE_VEC3)
  value.vec3 = content
  return value
end

function inline.quat_value(content)
  local value = ffi.new("rtk_value",
    ffi.C.RTK_TYPE_QUAT)
  value.quat = content
  return value
end

function inline.color_value(content)
  local value = ffi.new("rtk_value",
    ffi.C.RTK_TYPE_COLOR)
  value.color = content
  return value
end

function inline.text_value(content)
  local value = ffi.new("rtk_value",
    is_set(content) and ffi.C.RTK_TYPE_TEXT or ffi.C.RTK_TYPE_NIL)
  value.text = content
  texts[value] = content
  return value
end

function inline.object_value(content)
  local value = ffi.new("rtk_value",
    is_set(content) and ffi.C.RTK_TYPE_OBJECT or ffi.C.RTK_TYPE_NIL)
  value.object = content
  return value
end

function inline.asset_value(content)
  local value = ffi.new("rtk_value",
    is_set(content) and ffi.C.RTK_TYPE_ASSET or ffi.C.RTK_TYPE_NIL)
  value.asset = content
  return value
end

function inline.nil_value()
  return inline.object_value(0)
end

function inline.at_tick(tick)
  local point = ffi.new("rtk_point",
    ffi.C.RTK_POINT_TICK, tick, 0, nil)
  return point
end

function inline.ago(seconds)
  local point = ffi.new("rtk_point",
    ffi.C.RTK_POINT_AGO, 0, seconds, nil)
  return point
end

function inline.at_marker(name)
  local point = ffi.new("rtk_point",
    ffi.C.RTK_POINT_MARKER, 0, 0, name)
  texts[point] = name
  return point
end

-- The file's name has the version of the structs, so a library with other sizes is not loaded.
local FILE_NAMES = { Windows = "%s.dll", OSX = "lib%s.1.dylib" }

---@param folder? string
---@param name string
---@return any
local function open(folder, name)
  local file = (FILE_NAMES[ffi.os] or "lib%s.so.1"):format(name)
  local prefix = folder and folder .. "/" or ""
  -- MinGW starts the name of a DLL with "lib", and MSVC does not.
  if ffi.os == "Windows" and pcall(ffi.load, prefix .. "lib" .. file) then
    file = "lib" .. file
  end
  local opened, library = pcall(ffi.load, prefix .. file)
  return opened and library or error(("cannot load Retake's library: %s"):format(library), 0)
end

---@param table any
---@param key string
---@return any
local function index(table, key)
  return table[key]
end

--- LuaJIT aborts the program if C calls back into Lua from compiled code, and many of Retake's
--- functions may call a handler. So each is called from the interpreter.
---@param call any
---@return function
local function interpreted(call)
  local function wrapper(...)
    local result = call(...)
    return result
  end
  jit.off(wrapper)
  return wrapper
end

--- Opens libretake, and libretake_io when one of its functions is first named.
---@param folder? string Where the libraries are. By default the system looks for them.
---@return table<string, any>
local function load(folder)
  local core, files = open(folder, "retake"), nil
  -- Functions are looked up here as they are in C, with no wrapper.
  local raw = setmetatable({}, {
    __index = function(self, name)
      local symbol = (name:find "^%u" and "RTK_" or "rtk_") .. name
      local found, value = pcall(index, core, symbol)
      if not found and value:find "missing declaration" then
        error(("Retake's C interface has no %s"):format(symbol), 0)
      elseif not found then
        files = files or open(folder, "retake_io")
        value = files[symbol]
      end
      self[name] = value
      return value
    end,
  })
  local rtk = setmetatable({ raw = raw }, {
    __index = function(self, name)
      local value = constants[name] or inline[name] or raw[name]
      local is_call = type(value) == "cdata" and tostring(ffi.typeof(value)):find "%(%)>$"
      self[name] = is_call and interpreted(value) or value
      return self[name]
    end,
  })

  --- Raises the message of a call that failed.
  ---@param status any
  ---@param source any The call's `rtk_world *`, or the `rtk_error` that it was given.
  function rtk.check(status, source)
    if status == rtk.OK then
      return
    elseif source == nil then -- So is a null pointer, which C would read through.
      error("the call failed: give check its world or its rtk_error, to learn why", 2)
    end
    local is_error = ffi.istype("rtk_error", source)
    error(ffi.string(is_error and source.message or rtk.world_error(source)), 2)
  end

  --- Makes an `rtk_handler *` that lasts until its `free` is called. An error must not unwind
  --- through C, so it becomes the failure of the frame.
  ---@param handle fun(world: any, event: any, context: any)
  ---@return any
  function rtk.handler(handle)
    return ffi.cast("rtk_handler *", function(context, world, event)
      local succeeded, problem = pcall(handle, world, event, context)
      return succeeded and rtk.OK or rtk.world_fail(world, tostring(problem))
    end)
  end

  return rtk
end

return { load = load }
