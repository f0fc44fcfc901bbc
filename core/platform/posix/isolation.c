/* POSIX 2008 has no anonymous mappings, though every system does. */
#define _DEFAULT_SOURCE  /* NOLINT: the C library reads it */
#define _DARWIN_C_SOURCE /* NOLINT: the C library reads it */

#include "platform/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

void *rtk_os_shared_create(size_t size) {
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void rtk_os_shared_destroy(void *memory, size_t size) {
    munmap(memory, size);
}

/* The host must not take the copy's death for its own: no crash handler, message or core file. */
static void leave_the_host(void) {
    static const int fatal[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGSEGV, SIGTERM};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

bool rtk_os_run_isolated(void (*body)(void *context), void *context, unsigned seconds,
                         rtk_os_ending *out) {
    pid_t copy = fork();
    if (copy < 0)
        return false;
    if (copy == 0) {
        leave_the_host();
        alarm(seconds);
        body(context);
        _exit(0);
    }
    /* Where the host reaps its children itself, this fails once the copy has ended. */
    int status = 0;
    while (waitpid(copy, &status, 0) < 0 && errno == EINTR)
        continue;
    *out = WIFSIGNALED(status) ? (rtk_os_ending){WTERMSIG(status), strsignal(WTERMSIG(status))}
                               : (rtk_os_ending){WEXITSTATUS(status), NULL};
    return true;
}
