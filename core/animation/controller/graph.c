/* A controller as Graphviz text: a cluster for each machine, and an arrow for each transition. */
#include "animation/controller/controller.h"
#include "base/error.h"

#include <stdio.h>

typedef struct printer {
    const rtk_controller *controller;
    char *text;
    size_t size, length;
} printer;

static RTK_PRINTF(2) void print(printer *self, const char *format, ...) {
    bool fits = self->length < self->size;
    va_list arguments;
    va_start(arguments, format);
    self->length += (size_t)vsnprintf(fits ? self->text + self->length : NULL,
                                      fits ? self->size - self->length : 0, format, arguments);
    va_end(arguments);
}

static void print_escaped(printer *self, const char *text) {
    for (; *text; text++) {
        if (*text == '\n')
            print(self, "\\n");
        else if (*text == '&')
            print(self, "&amp;");
        else if ((unsigned char)*text < ' ') /* Graphviz would copy it into SVG, and break that. */
            print(self, "%s", *text == '\r' ? "" : " ");
        else
            print(self, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
}

static void print_label(printer *self, const char *text) {
    print(self, "label=\"");
    print_escaped(self, text);
    print(self, "\"");
}

static void print_state(printer *self, int32_t index, int indent) {
    const rtk_state *state = &self->controller->states[index];
    const rtk_motion *motion = state->def.motion;
    print(self, "%*sstate_%d [label=\"", indent, "", index);
    print_escaped(self, state->def.name);
    if (rtk_asset_is(motion, &rtk_clip_kind))
        motion = rtk_controller_clip(self->controller, motion);
    if (motion) {
        print(self, "\\n(");
        print_escaped(self, *rtk_asset_name(motion) ? rtk_asset_name(motion)
                                                    : rtk_asset_kind_name(motion));
        print(self, ")");
    }
    print(self, "\"];\n");
}

/* One from a machine to a state within has no edge of a cluster to start at. */
static bool starts_at_any(const rtk_controller *controller, const rtk_transition *transition) {
    const rtk_state *source = &controller->states[transition->source];
    return transition->origin == RTK_FROM_ANY ||
           (transition->origin == RTK_FROM_STATE && rtk_state_is_machine(source) &&
            rtk_state_within(controller, transition->target, transition->source));
}

/* A machine's own node is its entry. */
static void print_machine(printer *self, int32_t index, const char *name, int indent) {
    const rtk_state *states = self->controller->states, *machine = &states[index];
    bool has_any = false, has_exit = machine->exit != NULL;
    for (uint32_t i = 0; i < self->controller->transition_count; i++) {
        const rtk_transition *each = &self->controller->transitions[i];
        has_any |= each->source == index && starts_at_any(self->controller, each);
        has_exit |= each->exits && each->target == index;
    }
    print(self, "%*ssubgraph cluster_%d {\n%*s", indent, "", index, indent + 2, "");
    print_label(self, name);
    print(self, ";\n%*sstate_%d [label=\"entry\", shape=oval];\n", indent + 2, "", index);
    if (has_any)
        print(self, "%*sany_%d [label=\"any\", shape=oval];\n", indent + 2, "", index);
    if (has_exit)
        print(self, "%*sexit_%d [label=\"exit\", shape=oval];\n", indent + 2, "", index);
    for (int32_t inner = index + 1; inner < machine->end; inner = states[inner].end) {
        if (rtk_state_is_machine(&states[inner]))
            print_machine(self, inner, states[inner].def.name, indent + 2);
        else
            print_state(self, inner, indent + 2);
    }
    if (machine->default_state != RTK_NO_INDEX)
        print(self, "%*sstate_%d -> state_%d [style=bold];\n", indent + 2, "", index,
              machine->default_state);
    print(self, "%*s}\n", indent, "");
}

static void print_transition(printer *self, const rtk_transition *transition) {
    const rtk_state *source = &self->controller->states[transition->source];
    bool from_any = starts_at_any(self->controller, transition);
    const char *from = source->exit == transition ? "exit" : from_any ? "any" : "state";
    print(self, "  %s_%d -> %s_%d [label=\"", from, transition->source,
          transition->exits ? "exit" : "state", transition->target);
    if (transition->def.when)
        print_escaped(self, transition->def.when);
    if (transition->def.exit_time >= 0)
        print(self, "%sat %g", transition->def.when ? "\\n" : "", transition->def.exit_time);
    if (rtk_is_timed_between(&transition->def))
        print(self, "%sfrom %g", transition->def.when ? "\\n" : "", transition->def.earliest);
    if (transition->def.latest > 0 && isfinite(transition->def.latest))
        print(self, " to %g", transition->def.latest);
    print(self, "\"");
    if (transition->origin == RTK_FROM_STATE && rtk_state_is_machine(source) && !from_any)
        print(self, ", ltail=cluster_%d", transition->source);
    print(self, "%s];\n", transition->active ? "" : ", style=dashed, color=gray");
}

size_t rtk_controller_graph(const rtk_controller *controller, char *text, size_t size) {
    printer self = {controller, text, size};
    print(&self, "digraph controller {\n  compound=true;\n  node [shape=box];\n  ");
    print_label(&self, controller->asset.name);
    print(&self, ";\n");
    for (uint32_t i = 0; i < controller->layer_count; i++) {
        const rtk_controller_layer *layer = &controller->layers[i];
        if (layer->leader == (int32_t)i) {
            print_machine(&self, layer->root, layer->def.name, 2);
            continue;
        }
        print(&self, "  layer_%u [shape=note, ", i);
        print_label(&self, layer->def.name);
        print(&self, "];\n  layer_%u -> state_%d [label=\"sync\", style=dotted];\n", i,
              layer->root);
    }
    for (uint32_t i = 0; i < controller->transition_count; i++)
        print_transition(&self, &controller->transitions[i]);
    print(&self, "}\n");
    return self.length;
}
