#include "animation/machine/parameters.h"

#include "animation/machine/windows.h"
#include "base/field.h"
#include "base/value.h"
#include "world/property.h"

static rtk_parameter *edit(const rtk_animator_view *view, const rtk_parameter *parameter) {
    rtk_edit(view->animator);
    return (rtk_parameter *)parameter;
}

static inline void assign(const rtk_animator_view *view, const rtk_parameter *parameter,
                          double value, double target, double seconds) {
    if (parameter->value != value || parameter->target != target || parameter->seconds != seconds)
        *edit(view, parameter) =
            (rtk_parameter){parameter->name, value + 0.0, target + 0.0, seconds, parameter->type};
}

void rtk_write_parameter(const rtk_animator_view *view, const rtk_parameter *parameter,
                         double value) {
    if (parameter->type == RTK_PARAMETER_INT)
        value = floor(rtk_clamp(value, -0x1p53, 0x1p53));
    else if (parameter->type != RTK_PARAMETER_FLOAT)
        value = value >= 0.5;
    assign(view, parameter, value, 0, 0);
}

rtk_status rtk_declare_parameter(rtk_animator_view *view, const char *name,
                                 rtk_parameter_type type) {
    rtk_parameter parameter = {.type = (uint8_t)type};
    RTK_TRY(rtk_intern(view->world, name, &parameter.name));
    RTK_TRY(rtk_append_item(view->animator, RTK_ANIMATOR_PARAMETERS, &parameter));
    view->parameters = rtk_items(view->animator, RTK_ANIMATOR_PARAMETERS);
    view->parameter_count++;
    return RTK_OK;
}

/* ---- In a tick ---- */

void rtk_damp_parameters(const rtk_animator_view *view, double dt) {
    for (uint32_t i = 0; i < view->parameter_count; i++) {
        const rtk_parameter *self = &view->parameters[i];
        if (self->seconds == 0 || self->type != RTK_PARAMETER_FLOAT)
            continue;
        double gap = (self->target - self->value) * (1 - rtk_damp_share(self->seconds, dt));
        /* It must arrive, or it would be recorded for ever and never equal its target. */
        if (fabs(gap) <= 1e-9 * rtk_max(fabs(self->target), 1) || isinf(gap))
            assign(view, self, self->target, 0, 0);
        else if (dt > 0)
            assign(view, self, self->target - gap, self->target, self->seconds);
    }
}

void rtk_spend_triggers(const rtk_animator_view *view, const rtk_transition *transition) {
    if (!transition->has_trigger)
        return;
    rtk_parameter *parameters = edit(view, view->parameters);
    rtk_condition_inputs inputs = rtk_condition_inputs_of(view);
    rtk_condition_spend(transition->condition, &inputs, parameters);
    for (uint32_t i = 0; i < view->parameter_count; i++) {
        if (parameters[i].spent)
            parameters[i].value = 0;
    }
}

void rtk_rearm_triggers(const rtk_animator_view *view) {
    for (uint32_t i = 0; i < view->parameter_count; i++) {
        if (view->parameters[i].spent)
            edit(view, &view->parameters[i])->value = 1;
    }
}

void rtk_expire_triggers(const rtk_animator_view *view, double dt) {
    for (uint32_t i = 0; i < view->parameter_count; i++) {
        const rtk_parameter *self = &view->parameters[i];
        if (self->type != RTK_PARAMETER_TRIGGER || (self->seconds == 0 && !self->spent))
            continue;
        if (self->spent || self->seconds - dt <= RTK_TIME_TOLERANCE)
            *edit(view, self) = (rtk_parameter){self->name, .type = self->type};
        else
            assign(view, self, 1, 0, self->seconds - dt);
    }
}

/* ---- As values ---- */

static const rtk_field *field_of(rtk_parameter_type type) {
    static const rtk_field fields[] = {
        {.name = "parameter", .type = RTK_FIELD_DOUBLE},
        {.name = "parameter", .type = RTK_FIELD_INT64, RTK_RANGE(-0x1p53, 0x1p53)},
        {.name = "parameter", .type = RTK_FIELD_BOOL},
        {.name = "parameter", .type = RTK_FIELD_BOOL},
    };
    return &fields[type];
}

static rtk_value value_of(const rtk_parameter *parameter) {
    if (parameter->type == RTK_PARAMETER_FLOAT)
        return rtk_number_value(parameter->value);
    if (parameter->type == RTK_PARAMETER_INT)
        return rtk_integer_value((int64_t)parameter->value);
    return rtk_bool_value(parameter->value != 0);
}

static double number_of(rtk_value value) {
    if (value.type == RTK_TYPE_BOOL)
        return value.boolean;
    return value.type == RTK_TYPE_INTEGER ? (double)value.integer : value.number;
}

static void suggest_names(const rtk_animator_view *view, rtk_suggestion *suggestion) {
    for (uint32_t i = 0; view->parameters && i < view->parameter_count; i++)
        rtk_suggest(suggestion, rtk_text(view->world, view->parameters[i].name));
}

/* ---- As properties, of the animator or of its `parameters` ---- */

static rtk_animator_view playback_behind(rtk_world *world, const rtk_object *object) {
    bool is_view = rtk_kind_of(object) == &rtk_parameters_kind;
    const void *animator = is_view ? rtk_lookup_any(world, object->owner) : object;
    return animator ? rtk_animator_view_of(world, animator) : (rtk_animator_view){.world = world};
}

static const rtk_field *property_field(rtk_world *world, const void *object, rtk_name name) {
    rtk_animator_view view = playback_behind(world, object);
    const rtk_parameter *parameter = rtk_find_parameter(&view, name);
    return parameter ? field_of(parameter->type) : NULL;
}

static rtk_value get_property(rtk_world *world, const void *object, rtk_name name) {
    rtk_animator_view view = playback_behind(world, object);
    const rtk_parameter *parameter = rtk_find_parameter(&view, name);
    return parameter ? value_of(parameter) : rtk_nil_value();
}

static rtk_status set_property(rtk_world *world, const void *object, rtk_name name,
                               rtk_value value) {
    rtk_animator_view view = playback_behind(world, object);
    const rtk_parameter *parameter = rtk_find_parameter(&view, name);
    if (!parameter)
        return rtk_refuse(world, RTK_NOT_FOUND, "is no longer a parameter");
    rtk_write_parameter(&view, parameter, number_of(value));
    return RTK_OK;
}

static const char *property_at(rtk_world *world, const void *object, size_t index) {
    rtk_animator_view view = playback_behind(world, object);
    return index < view.parameter_count ? rtk_text(world, view.parameters[index].name) : NULL;
}

const rtk_dynamic_properties rtk_parameter_properties = {property_field, get_property, set_property,
                                                         property_at};

const rtk_kind rtk_parameters_kind = {
    .name = "parameters",
    .owned_by = "animator",
    .help = "An animator's parameters, each as a property.",
    .size = sizeof(rtk_object),
    .dynamic = &rtk_parameter_properties,
};

/* ---- Public calls ---- */

static rtk_status need(const rtk_animator_view *view, const char *name, const rtk_parameter **out) {
    if (!name)
        return rtk_refuse(view->world, RTK_INVALID, "the parameter's name is missing");
    *out = rtk_find_parameter(view, rtk_name_of(name));
    if (*out)
        return RTK_OK;
    rtk_suggestion suggestion = {.wrong = name};
    suggest_names(view, &suggestion);
    return rtk_fail_unknown(&view->world->error, "parameter", &suggestion);
}

static rtk_status need_type(const rtk_animator_view *view, const char *name,
                            rtk_parameter_type type, const rtk_parameter **out) {
    RTK_TRY(need(view, name, out));
    if ((*out)->type == type)
        return RTK_OK;
    return rtk_refuse(view->world, RTK_INVALID, "%s: its type is %s, not %s", name,
                      rtk_parameter_type_names[(*out)->type], rtk_parameter_type_names[type]);
}

static rtk_status accept(const rtk_animator_view *view, const char *name, const rtk_field *field,
                         rtk_value *value) {
    rtk_error *error = &view->world->error;
    RTK_TRY_AT(rtk_field_accept(field, value, error), error, "%s: ", name);
    return RTK_OK;
}

static rtk_status declare_if_free(rtk_animator_view *view, const char *name, rtk_value value) {
    if (view->controller || !name || rtk_find_parameter(view, rtk_name_of(name)))
        return RTK_OK;
    rtk_parameter_type type =
        value.type == RTK_TYPE_BOOL ? RTK_PARAMETER_BOOL : RTK_PARAMETER_FLOAT;
    RTK_TRY(accept(view, name, field_of(type), &value));
    return rtk_declare_parameter(view, name, type);
}

static rtk_status set(rtk_animator_view *view, const char *name, rtk_value value) {
    const rtk_parameter *parameter;
    RTK_TRY(declare_if_free(view, name, value));
    RTK_TRY(need(view, name, &parameter));
    RTK_TRY(accept(view, name, field_of(parameter->type), &value));
    rtk_write_parameter(view, parameter, number_of(value));
    return RTK_OK;
}

static rtk_status set_damped(rtk_animator_view *view, const char *name, rtk_value target,
                             rtk_value damping) {
    static const rtk_field seconds = {.type = RTK_FIELD_DOUBLE, RTK_AT_LEAST(0)};
    const rtk_parameter *parameter;
    RTK_TRY(accept(view, "damping", &seconds, &damping));
    RTK_TRY(declare_if_free(view, name, target));
    RTK_TRY(need_type(view, name, RTK_PARAMETER_FLOAT, &parameter));
    RTK_TRY(accept(view, name, field_of(RTK_PARAMETER_FLOAT), &target));
    if (damping.number == 0 || target.number == parameter->value)
        rtk_write_parameter(view, parameter, target.number);
    else
        assign(view, parameter, parameter->value, target.number, damping.number);
    return RTK_OK;
}

static rtk_status set_trigger(rtk_animator_view *view, const char *name, bool armed,
                              double expires) {
    const rtk_parameter *parameter;
    RTK_TRY(need_type(view, name, RTK_PARAMETER_TRIGGER, &parameter));
    if (!(expires >= 0))
        return rtk_refuse(view->world, RTK_INVALID, "expires: must be at least 0, not %g", expires);
    /* Even the shortest life lasts through one tick. */
    assign(view, parameter, armed, 0, isinf(expires) ? 0 : rtk_max(expires, RTK_TIME_TOLERANCE));
    return RTK_OK;
}

/* Steering a crowd sets floats that exist to numbers that are finite, and then nothing can fail. */
static bool steer(rtk_world *world, rtk_animator animator, const char *name, double number) {
    const rtk_animator_data *self = rtk_lookup(world, animator.id, &rtk_animator_kind);
    bool must_settle =
        !rtk_is_busy(world) && (world->events.count || world->deferred.status != RTK_OK);
    if (!self || !isfinite(number) || must_settle)
        return false;
    const rtk_parameter *parameter = rtk_items(self, RTK_ANIMATOR_PARAMETERS);
    rtk_name key = rtk_name_of(name);
    for (uint32_t left = rtk_item_count(self, RTK_ANIMATOR_PARAMETERS); left; left--, parameter++) {
        if (parameter->name == key && parameter->type == RTK_PARAMETER_FLOAT) {
            assign(&(rtk_animator_view){.animator = self}, parameter, number, 0, 0);
            return true;
        }
    }
    return false;
}

rtk_status rtk_animator_set(rtk_world *world, rtk_animator animator, const char *name,
                            rtk_value value) {
    if (value.type == RTK_TYPE_NUMBER && steer(world, animator, name, value.number))
        return RTK_OK;
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, set(&view, name, value));
}

rtk_status rtk_animator_get(rtk_world *world, rtk_animator animator, const char *name,
                            rtk_value *out) {
    rtk_animator_view view;
    const rtk_parameter *parameter = NULL;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    rtk_status status = need(&view, name, &parameter);
    if (status == RTK_OK)
        *out = value_of(parameter);
    return rtk_animator_close(&view, status);
}

rtk_status rtk_animator_set_damped(rtk_world *world, rtk_animator animator, const char *name,
                                   double target, double damping) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(
        &view, set_damped(&view, name, rtk_number_value(target), rtk_number_value(damping)));
}

rtk_status rtk_animator_trigger(rtk_world *world, rtk_animator animator, const char *name,
                                double expires) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, set_trigger(&view, name, true, expires));
}

rtk_status rtk_animator_reset_trigger(rtk_world *world, rtk_animator animator, const char *name) {
    rtk_animator_view view;
    RTK_TRY(rtk_animator_open(world, animator, &view));
    return rtk_animator_close(&view, set_trigger(&view, name, false, INFINITY));
}
