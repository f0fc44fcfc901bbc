/* either     = both { "or" both }
 * both       = negation { "and" negation }
 * negation   = "not" negation | "(" either ")" | window | comparison
 * window     = "in_window" "(" name in quotes ")"
 * comparison = operand [ relation operand ] */
#include "animation/controller/condition.h"

#include "animation/controller/controller.h"
#include "base/error.h"
#include "base/scalar.h"

#include <stdio.h>
#include <string.h>

typedef enum operation { EITHER, BOTH, NOT, COMPARE, IN_WINDOW } operation;
/* A relation is the set of outcomes that it accepts. */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

typedef struct operand {
    double constant;
    int32_t parameter; /* Or RTK_NO_INDEX. */
    rtk_parameter_type type;
} operand;

/* Terms lie in prefix order: those inside one follow it. */
struct rtk_condition {
    operation operation;
    uint32_t size; /* Itself and all inside it. */
    unsigned relation;
    operand left, right;
    const char *window;
    rtk_name window_name;
};

/* ---- Compiling ---- */

typedef struct parser {
    rtk_controller *controller;
    const char *at;
    int depth;
    RTK_ARRAY(rtk_condition) terms;
    rtk_error *error;
} parser;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_part(char c) {
    return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c & 0x80;
}

static void skip_space(parser *self) {
    self->at += strspn(self->at, " \t\r\n");
}

static bool accept(parser *self, const char *token) {
    size_t length = strlen(token);
    skip_space(self);
    if (strncmp(self->at, token, length) != 0 ||
        (is_word_part(*token) && is_word_part(self->at[length])))
        return false;
    self->at += length;
    return true;
}

static rtk_status expected(parser *self, const char *what) {
    skip_space(self);
    if (!*self->at)
        return rtk_fail(self->error, RTK_INVALID, "expected %s at the end", what);
    return rtk_fail(self->error, RTK_INVALID, "expected %s at '%.40s'", what, self->at);
}

/* Returns how many digits it appended to `number`. */
static int read_digits(parser *self, double *number) {
    int count = 0;
    for (; is_digit(*self->at); count++)
        *number = *number * 10 + (*self->at++ - '0');
    return count;
}

/* strtod would follow the host's locale. Up to 15 digits, this rounds exactly as it does. */
static rtk_status parse_number(parser *self, double *out) {
    const char *start = self->at;
    double sign = accept(self, "-") ? -1 : 1, digits = 0, exponent = 0;
    skip_space(self);
    int whole = read_digits(self, &digits), decimals = 0;
    if (*self->at == '.') {
        self->at++;
        decimals = read_digits(self, &digits);
    }
    bool valid = whole + decimals > 0;
    if (*self->at == 'e' || *self->at == 'E') {
        bool negative = *++self->at == '-';
        self->at += negative || *self->at == '+';
        valid &= read_digits(self, &exponent) > 0;
        exponent = negative ? -exponent : exponent;
    }
    exponent -= decimals;
    double scale = rtk_pow(10, fabs(exponent));
    *out = sign * (exponent < 0 ? digits / scale : digits * scale);
    if (valid && isfinite(*out) && !is_word_part(*self->at))
        return RTK_OK;
    self->at = start;
    return expected(self, "a number");
}

static rtk_status parse_operand(parser *self, operand *out) {
    *out = (operand){0, RTK_NO_INDEX, RTK_PARAMETER_FLOAT};
    bool is_true = accept(self, "true");
    if (is_true || accept(self, "false")) {
        *out = (operand){is_true, RTK_NO_INDEX, RTK_PARAMETER_BOOL};
        return RTK_OK;
    }
    if (is_digit(*self->at) || *self->at == '-' || *self->at == '.')
        return parse_number(self, &out->constant);
    size_t length = 0;
    while (is_word_part(self->at[length]))
        length++;
    if (!length)
        return expected(self, "a parameter or a number");
    out->parameter =
        rtk_controller_parameter(self->controller, rtk_name_of_bytes(self->at, length));
    if (out->parameter == RTK_NO_INDEX) {
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)length, self->at);
        return rtk_controller_lacks_parameter(self->controller, name, self->error);
    }
    out->type = self->controller->parameters[out->parameter].type;
    self->at += length;
    return RTK_OK;
}

static unsigned parse_relation(parser *self) {
    static const struct {
        const char *token;
        unsigned relation;
    } relations[] = {{"==", EQUAL},        {"~=", LESS | GREATER},  {"!=", LESS | GREATER},
                     {"<=", LESS | EQUAL}, {">=", GREATER | EQUAL}, {"<", LESS},
                     {">", GREATER}};
    for (size_t i = 0; i < RTK_COUNT(relations); i++) {
        if (accept(self, relations[i].token))
            return relations[i].relation;
    }
    return 0;
}

static rtk_status add_term(parser *self, rtk_condition term) {
    return rtk_array_push(&self->controller->asset.arena.allocator, &self->terms, term)
               ? RTK_OK
               : rtk_out_of_memory(self->error);
}

static bool is_flag(const operand *value) {
    return value->type >= RTK_PARAMETER_BOOL;
}

static rtk_status parse_comparison(parser *self) {
    rtk_condition term = {COMPARE, 1, .right = {1, RTK_NO_INDEX, RTK_PARAMETER_BOOL}};
    const char *start = self->at;
    RTK_TRY(parse_operand(self, &term.left));
    term.relation = parse_relation(self);
    if (term.relation)
        RTK_TRY(parse_operand(self, &term.right));
    else if (is_flag(&term.left))
        term.relation = EQUAL;
    else
        return rtk_fail(self->error, RTK_INVALID,
                        "a number needs a comparison, such as == or >, at '%.40s'", start);
    bool orders = term.relation != EQUAL && term.relation != (LESS | GREATER);
    if (is_flag(&term.left) != is_flag(&term.right) || (orders && is_flag(&term.left)))
        return rtk_fail(self->error, RTK_INVALID,
                        "a bool or a trigger cannot be compared as a number, at '%.40s'", start);
    return add_term(self, term);
}

/* A parameter may be called in_window too, so only the bracket tells. */
static bool starts_window(parser *self) {
    const char *start = self->at;
    if (accept(self, "in_window") && accept(self, "("))
        return true;
    self->at = start;
    return false;
}

static rtk_status parse_window(parser *self) {
    skip_space(self);
    const char *end =
        *self->at == '\'' || *self->at == '"' ? strchr(self->at + 1, *self->at) : NULL;
    if (!end)
        return expected(self, "a window's name in quotes");
    size_t length = (size_t)(end - self->at);
    char *name = rtk_arena_copy(&self->controller->asset.arena, self->at + 1, length, 1);
    if (!name)
        return rtk_out_of_memory(self->error);
    name[length - 1] = '\0';
    self->at = end + 1;
    if (!accept(self, ")"))
        return expected(self, "')'");
    return add_term(
        self, (rtk_condition){IN_WINDOW, 1, .window = name, .window_name = rtk_name_of(name)});
}

static rtk_status parse_series(parser *self, operation joint);

static rtk_status parse_negation(parser *self) {
    bool negates = accept(self, "not");
    if (!negates && !accept(self, "("))
        return starts_window(self) ? parse_window(self) : parse_comparison(self);
    if (++self->depth > RTK_MAX_NESTING)
        return rtk_fail(self->error, RTK_LIMIT, "it is nested past the limit of %d",
                        RTK_MAX_NESTING);
    size_t first = self->terms.count;
    if (negates) {
        RTK_TRY(add_term(self, (rtk_condition){NOT}));
        RTK_TRY(parse_negation(self));
        self->terms.items[first].size = (uint32_t)(self->terms.count - first);
    } else {
        RTK_TRY(parse_series(self, EITHER));
        if (!accept(self, ")"))
            return expected(self, "')'");
    }
    self->depth--;
    return RTK_OK;
}

static rtk_status parse_series(parser *self, operation joint) {
    size_t first = self->terms.count, parts = 0;
    RTK_TRY(add_term(self, (rtk_condition){joint}));
    do {
        RTK_TRY(joint == EITHER ? parse_series(self, BOTH) : parse_negation(self));
        parts++;
    } while (accept(self, joint == EITHER ? "or" : "and"));
    rtk_condition *series = &self->terms.items[first];
    series->size = (uint32_t)(self->terms.count - first);
    if (parts == 1)
        memmove(series, series + 1, (--self->terms.count - first) * sizeof *series);
    return RTK_OK;
}

rtk_status rtk_condition_compile(rtk_controller *controller, const char *text,
                                 const rtk_condition **out, rtk_error *error) {
    rtk_arena *arena = &controller->asset.arena;
    parser self = {controller, text, .error = error};
    rtk_status status = parse_series(&self, EITHER);
    if (status == RTK_OK && *self.at)
        status = expected(&self, "'and' or 'or'");
    if (status == RTK_OK) {
        *out = rtk_arena_copy(arena, self.terms.items, self.terms.count, sizeof **out);
        status = *out ? RTK_OK : rtk_out_of_memory(error);
    }
    rtk_array_free(&arena->allocator, &self.terms);
    return status;
}

static rtk_status check_window(const rtk_condition *term, const rtk_controller *controller,
                               rtk_error *error) {
    rtk_suggestion suggestion = {.wrong = term->window};
    for (size_t i = 0; i < controller->clips.count; i++) {
        const rtk_clip *clip = controller->clips.items[i];
        for (uint32_t n = 0; n < clip->window_count; n++) {
            if (clip->window_names[n] == term->window_name)
                return RTK_OK;
            rtk_suggest(&suggestion, clip->windows[n].name);
        }
    }
    return rtk_fail_unknown(error, "window", &suggestion);
}

rtk_status rtk_condition_check_windows(const rtk_condition *condition,
                                       const rtk_controller *controller, rtk_error *error) {
    for (uint32_t i = 0; condition && i < condition->size; i++) {
        if (condition[i].operation == IN_WINDOW)
            RTK_TRY(check_window(&condition[i], controller, error));
    }
    return RTK_OK;
}

/* ---- Testing ---- */

#define EACH_INSIDE(term, outer)                                                                   \
    for (const rtk_condition *term = (outer) + 1; (term) < (outer) + (outer)->size; /* NOLINT */   \
         (term) += (term)->size)

static double value_of(const operand *value, const rtk_parameter *parameters) {
    return value->parameter == RTK_NO_INDEX ? value->constant : parameters[value->parameter].value;
}

static bool is_open(rtk_name window, const rtk_condition_inputs *inputs) {
    for (uint32_t i = 0; i < inputs->window_count; i++) {
        if (inputs->windows[i].name == window)
            return true;
    }
    return false;
}

static RTK_NO_INLINE bool compound_holds(const rtk_condition *condition,
                                         const rtk_condition_inputs *inputs) {
    if (condition->operation == IN_WINDOW)
        return is_open(condition->window_name, inputs);
    if (condition->operation == NOT)
        return !rtk_condition_holds(condition + 1, inputs);
    bool decisive = condition->operation == EITHER;
    EACH_INSIDE(term, condition) {
        if (rtk_condition_holds(term, inputs) == decisive)
            return decisive;
    }
    return !decisive;
}

bool rtk_condition_holds(const rtk_condition *condition, const rtk_condition_inputs *inputs) {
    if (!condition)
        return true;
    if (condition->operation != COMPARE)
        return compound_holds(condition, inputs);
    double left = value_of(&condition->left, inputs->parameters);
    double right = value_of(&condition->right, inputs->parameters);
    return condition->relation & (left < right ? LESS : left > right ? GREATER : EQUAL);
}

bool rtk_condition_has_trigger(const rtk_condition *condition) {
    for (uint32_t i = 0; condition && i < condition->size; i++) {
        if (condition[i].left.type == RTK_PARAMETER_TRIGGER ||
            condition[i].right.type == RTK_PARAMETER_TRIGGER)
            return true;
    }
    return false;
}

static void spend_operand(const operand *value, rtk_parameter *parameters) {
    if (value->type == RTK_PARAMETER_TRIGGER && parameters[value->parameter].value != 0)
        parameters[value->parameter].spent = true;
}

static void spend(const rtk_condition *condition, bool outcome, const rtk_condition_inputs *inputs,
                  rtk_parameter *parameters) {
    if (rtk_condition_holds(condition, inputs) != outcome)
        return;
    spend_operand(&condition->left, parameters);
    spend_operand(&condition->right, parameters);
    EACH_INSIDE(term, condition) {
        spend(term, condition->operation == NOT ? !outcome : outcome, inputs, parameters);
    }
}

void rtk_condition_spend(const rtk_condition *condition, const rtk_condition_inputs *inputs,
                         rtk_parameter *parameters) {
    if (condition)
        spend(condition, true, inputs, parameters);
}
