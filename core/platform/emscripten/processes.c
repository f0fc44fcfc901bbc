/* Processes, for a program under Node.js. It can only wait for one from start to end, so a process
 * runs to its end inside the first call that needs anything of it. */
#include "platform/platform.h"

#include <errno.h>
#include <math.h>
#include <signal.h>

enum { NO_FILE = -1, RESULT_FILE = 3 };

static const char isolated_word[] = "--isolated";

/* node.js fills it in. */
typedef struct outcome {
    int32_t failure; /* It is a value of `errno`, or 0 if the program started. */
    int32_t status, signal, has_timed_out;
} outcome;

/* These are in node.js. With a `first_word`, the program is this one. */
void rtk_node_run(const char *first_word, const char *const *words, int output, int result,
                  double seconds, outcome *out);
void rtk_node_adopt(int descriptor);

typedef struct child {
    rtk_os_isolated_work work;
    bool has_run;
    outcome outcome;
} child;

static child *child_of(const rtk_os_process *process) {
    return (child *)process->handle; /* NOLINT(performance-no-int-to-ptr): it was a pointer */
}

/* The program's input would have to be whole before it started, so only its output can be had. */
bool rtk_os_process_spawn(rtk_os_process *out, const char *const *words, FILE **input,
                          FILE **output) {
    if (input) {
        errno = ENOSYS;
        return false;
    }
    child *self = calloc(1, sizeof *self);
    FILE *file = self ? tmpfile() : NULL;
    if (!file) {
        free(self);
        return false;
    }
    rtk_node_run(NULL, words, fileno(file), NO_FILE, INFINITY, &self->outcome);
    int failure = self->outcome.failure;
    if (failure) {
        fclose(file);
        free(self);
        errno = failure;
        return false;
    }
    self->has_run = true;
    *out = (rtk_os_process){(intptr_t)self};
    *output = file;
    return true;
}

bool rtk_os_process_isolate(rtk_os_process *out, const rtk_os_isolated_work *work) {
    child *self = calloc(1, sizeof *self);
    if (self) {
        self->work = *work;
        *out = (rtk_os_process){(intptr_t)self};
    }
    return self != NULL;
}

FILE *rtk_os_join_parent(const char *first_word) {
    if (strcmp(first_word, isolated_word) != 0)
        return NULL;
    rtk_node_adopt(RESULT_FILE);
    return fdopen(RESULT_FILE, "w");
}

/* A process that is out of time has been killed when this returns. */
bool rtk_os_process_ends_within(const rtk_os_process *process, double seconds) {
    child *self = child_of(process);
    if (self->has_run)
        return true;
    self->has_run = true;
    rtk_node_run(isolated_word, self->work.words, fileno(self->work.output),
                 fileno(self->work.result), seconds, &self->outcome);
    return !self->outcome.has_timed_out;
}

/* No signal interrupts WebAssembly, so a process cannot be asked anything. */
void rtk_os_on_stop_request(void (*handler)(int unused)) {
    (void)handler;
}

void rtk_os_process_ask_to_stop(const rtk_os_process *process) {
    (void)process;
}

/* It has either ended or not begun. */
void rtk_os_process_kill(const rtk_os_process *process) {
    child *self = child_of(process);
    if (!self->has_run)
        *self = (child){.has_run = true, .outcome.signal = SIGKILL};
}

bool rtk_os_process_wait(const rtk_os_process *process, rtk_os_ending *out) {
    rtk_os_process_ends_within(process, INFINITY);
    outcome last = child_of(process)->outcome;
    free(child_of(process));
    if (last.signal)
        *out = (rtk_os_ending){last.signal, strsignal(last.signal)};
    else
        *out = (rtk_os_ending){last.failure ? EXIT_FAILURE : last.status, NULL};
    return true;
}
