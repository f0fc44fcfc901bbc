#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { READ_END, WRITE_END };

/* ---- Starting others ---- */

/* Returns our end of a new pipe, or NULL. Neither end is inherited as it is. */
static FILE *open_pipe(int our_end, int *theirs) {
    int ends[2];
    if (pipe(ends) != 0)
        return NULL;
    fcntl(ends[READ_END], F_SETFD, FD_CLOEXEC);
    fcntl(ends[WRITE_END], F_SETFD, FD_CLOEXEC);
    *theirs = ends[!our_end];
    FILE *file = fdopen(ends[our_end], our_end == WRITE_END ? "w" : "r");
    if (!file)
        close(ends[our_end]);
    return file;
}

/* Takes its three standard streams, with -1 for ours. Returns 0, or why it did not start. */
static int spawn_on(pid_t *process, const char *const *words, const int streams[3]) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = STDIN_FILENO; i <= STDERR_FILENO && !failure; i++)
        failure = streams[i] < 0 ? 0 : posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!failure)
        failure = posix_spawnp(process, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void close_pipe(FILE **ours, int theirs, bool keeps_ours) {
    if (theirs >= 0)
        close(theirs);
    if (theirs >= 0 && *ours && !keeps_ours)
        fclose(*ours);
}

bool rtk_os_process_spawn(rtk_os_process *out, const char *const *words, FILE **input,
                          FILE **output) {
    int its_input = -1, its_output = -1;
    bool has_pipes = (!input || (*input = open_pipe(WRITE_END, &its_input))) &&
                     (!output || (*output = open_pipe(READ_END, &its_output)));
    const int streams[] = {its_input, its_output, input ? -1 : its_output};
    pid_t process = 0;
    int failure = has_pipes ? spawn_on(&process, words, streams) : errno;
    close_pipe(input, its_input, !failure);
    close_pipe(output, its_output, !failure);
    if (failure) {
        errno = failure;
        return false;
    }
    if (input)
        signal(SIGPIPE, SIG_IGN);
    *out = (rtk_os_process){process, -1};
    return true;
}

/* Nothing is ever sent, so the read returns only when the parent has gone, however it ended. */
static void *end_with_parent(void *lifeline) {
    char unused;
    while (read(*(const int *)lifeline, &unused, 1) < 0 && errno == EINTR)
        continue;
    kill(0, SIGKILL);
    return NULL;
}

/* The copy leads a process group, so that whatever it starts can be ended with it. */
static bool watch_parent(int lifeline) {
    static int watched;
    watched = lifeline;
    sigset_t all, before;
    sigfillset(&all);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started =
        setpgid(0, 0) == 0 && pthread_create(&thread, NULL, end_with_parent, &watched) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started && pthread_detach(thread) == 0;
}

/* The lifeline is a pair of sockets. Each process holds one, and so sees when the other ends. */
bool rtk_os_process_isolate(rtk_os_process *out, const rtk_os_isolated_work *work) {
    enum { PARENT, CHILD };
    int lifeline[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, lifeline) != 0)
        return false;
    fcntl(lifeline[PARENT], F_SETFD, FD_CLOEXEC);
    fcntl(lifeline[CHILD], F_SETFD, FD_CLOEXEC);
    /* Otherwise both processes would print what is still buffered. */
    fflush(NULL);
    pid_t process = fork();
    if (process == 0) {
        close(lifeline[PARENT]);
        dup2(fileno(work->output), STDOUT_FILENO);
        dup2(fileno(work->output), STDERR_FILENO);
        exit(watch_parent(lifeline[CHILD]) ? work->body(work->context) : EXIT_FAILURE);
    }
    close(lifeline[CHILD]);
    if (process < 0)
        close(lifeline[PARENT]);
    else
        *out = (rtk_os_process){process, lifeline[PARENT]};
    return process > 0;
}

/* ---- Being isolated ---- */

/* A copy never starts again. */
FILE *rtk_os_join_parent(const char *first_word) {
    (void)first_word;
    return NULL;
}

void rtk_os_on_stop_request(void (*handler)(int unused)) {
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = handler ? handler : SIG_DFL}, NULL);
}

/* ---- Ending them ---- */

bool rtk_os_process_ends_within(const rtk_os_process *process, double seconds) {
    const double longest_wait = 3600;
    struct pollfd lifeline = {.fd = (int)process->lifeline, .events = POLLIN};
    double deadline = rtk_os_now() + seconds;
    for (;;) {
        double left = deadline - rtk_os_now();
        if (left <= 0)
            return false;
        int milliseconds = (int)((left < longest_wait ? left : longest_wait) * 1000) + 1;
        if (poll(&lifeline, 1, milliseconds) > 0)
            return true;
    }
}

void rtk_os_process_ask_to_stop(const rtk_os_process *process) {
    kill((pid_t)process->handle, SIGTERM);
}

void rtk_os_process_kill(const rtk_os_process *process) {
    if (process->lifeline >= 0)
        kill(-(pid_t)process->handle, SIGKILL);
    kill((pid_t)process->handle, SIGKILL);
}

bool rtk_os_process_wait(const rtk_os_process *process, rtk_os_ending *out) {
    int status;
    pid_t ended;
    do {
        ended = waitpid((pid_t)process->handle, &status, 0);
    } while (ended < 0 && errno == EINTR);
    if (process->lifeline >= 0)
        close((int)process->lifeline);
    if (ended < 0)
        return false;
    if (WIFSIGNALED(status))
        *out = (rtk_os_ending){WTERMSIG(status), strsignal(WTERMSIG(status))};
    else
        *out = (rtk_os_ending){WEXITSTATUS(status), NULL};
    return true;
}
