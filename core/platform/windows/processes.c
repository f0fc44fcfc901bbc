#include "platform/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <process.h>

enum { LONGEST_LINE = 32767 }; /* Windows takes no more characters than this, with the zero. */

/* The handles that a new process inherits. Only an isolated one has the last two. */
enum { ITS_INPUT, ITS_OUTPUT, ITS_ERRORS, RESULT, STOP, HANDLE_COUNT };

#define PARENT_WORD "--isolated-by=%llu,%llu"

/* ---- The command line, which the C library of the new process splits into words again ---- */

typedef struct command_line {
    char text[LONGEST_LINE];
    size_t length; /* It goes on counting when the text is full. */
} command_line;

static void put(command_line *line, char c, size_t times) {
    for (; times; times--, line->length++) {
        if (line->length < LONGEST_LINE)
            line->text[line->length] = c;
    }
}

/* Backslashes are doubled where a quote follows them, and only there. */
static void put_word(command_line *line, const char *word) {
    bool quoted = !word[0] || strpbrk(word, " \t\n\"*?");
    put(line, ' ', line->length > 0);
    put(line, '"', quoted);
    size_t backslashes = 0;
    for (; *word; word++) {
        put(line, '\\', *word == '"' ? backslashes + 1 : 0);
        put(line, *word, 1);
        backslashes = *word == '\\' ? backslashes + 1 : 0;
    }
    put(line, '\\', quoted ? backslashes : 0);
    put(line, '"', quoted);
}

static void put_words(command_line *line, const char *const *words) {
    for (; *words; words++)
        put_word(line, *words);
}

/* ---- Starting others ---- */

static HANDLE handle_of(FILE *stream) {
    int descriptor = _fileno(stream);
    return descriptor < 0 ? NULL : (HANDLE)_get_osfhandle(descriptor);
}

/* Returns NULL for a handle that is not open. */
static HANDLE inheritable(HANDLE handle) {
    HANDLE self = GetCurrentProcess(), copy;
    return handle && handle != INVALID_HANDLE_VALUE &&
                   DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS)
               ? copy
               : NULL;
}

/* A process inherits only these handles, so it cannot hold another's pipe open. They are closed. */
static bool start(command_line *line, const HANDLE handles[HANDLE_COUNT], DWORD flags,
                  PROCESS_INFORMATION *out) {
    HANDLE open[HANDLE_COUNT];
    size_t count = 0;
    for (int i = 0; i < HANDLE_COUNT; i++) {
        if (handles[i])
            open[count++] = handles[i];
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = handles[ITS_INPUT],
                        .hStdOutput = handles[ITS_OUTPUT],
                        .hStdError = handles[ITS_ERRORS]},
        .lpAttributeList = malloc(size),
    };
    LPPROC_THREAD_ATTRIBUTE_LIST list = startup.lpAttributeList;
    bool has_list = list && rtk_win32_check(InitializeProcThreadAttributeList(list, 1, 0, &size));
    wchar_t wide[LONGEST_LINE];
    put(line, '\0', 1);
    if (line->length > LONGEST_LINE)
        errno = E2BIG;
    bool started =
        has_list && line->length <= LONGEST_LINE &&
        rtk_win32_widen(line->text, wide, LONGEST_LINE) &&
        rtk_win32_check(UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, open,
                                                  count * sizeof *open, NULL, NULL) &&
                        CreateProcessW(NULL, wide, NULL, NULL, TRUE,
                                       flags | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                                       &startup.StartupInfo, out));
    if (has_list)
        DeleteProcThreadAttributeList(list);
    free(list);
    while (count)
        CloseHandle(open[--count]);
    return started;
}

enum { READ_END, WRITE_END };

/* Returns our end of a new pipe, or NULL. Neither end is inherited as it is. */
static FILE *open_pipe(int our_end, int *theirs) {
    enum { PIPE_BYTES = 1 << 16 };
    int ends[2];
    if (_pipe(ends, PIPE_BYTES, _O_BINARY | _O_NOINHERIT) != 0)
        return NULL;
    *theirs = ends[!our_end];
    FILE *file = _fdopen(ends[our_end], our_end == WRITE_END ? "wb" : "rb");
    if (!file)
        _close(ends[our_end]);
    return file;
}

static void close_pipe(FILE **ours, int theirs, bool keeps_ours) {
    if (theirs >= 0)
        _close(theirs);
    if (theirs >= 0 && *ours && !keeps_ours)
        fclose(*ours);
}

static HANDLE pipe_or(int pipe_end, FILE *otherwise) {
    return inheritable(pipe_end < 0 ? handle_of(otherwise) : (HANDLE)_get_osfhandle(pipe_end));
}

bool rtk_os_process_spawn(rtk_os_process *out, const char *const *words, FILE **input,
                          FILE **output) {
    int its_input = -1, its_output = -1;
    PROCESS_INFORMATION process;
    bool started = false;
    if ((!input || (*input = open_pipe(WRITE_END, &its_input))) &&
        (!output || (*output = open_pipe(READ_END, &its_output)))) {
        HANDLE handles[HANDLE_COUNT] = {
            [ITS_INPUT] = pipe_or(its_input, stdin),
            [ITS_OUTPUT] = pipe_or(its_output, stdout),
            [ITS_ERRORS] = pipe_or(input ? -1 : its_output, stderr),
        };
        command_line line = {.length = 0};
        put_words(&line, words);
        started = start(&line, handles, 0, &process);
    }
    int failure = errno;
    close_pipe(input, its_input, started);
    close_pipe(output, its_output, started);
    if (!started) {
        errno = failure;
        return false;
    }
    CloseHandle(process.hThread);
    *out = (rtk_os_process){.handle = (intptr_t)process.hProcess};
    return true;
}

/* The job holds the process and all that it starts. They die with its handle, and so with us. */
static HANDLE create_job(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (job)
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/* The process starts suspended, so that it starts nothing before it is in the job. */
static HANDLE start_in_job(const rtk_os_isolated_work *work, HANDLE job, HANDLE stop) {
    char program[RTK_PATH_SIZE], parent[64];
    if (!rtk_os_executable_path(program))
        return NULL;
    HANDLE handles[HANDLE_COUNT] = {
        [ITS_INPUT] = inheritable(handle_of(stdin)),
        [ITS_OUTPUT] = inheritable(handle_of(work->output)),
        [ITS_ERRORS] = inheritable(handle_of(work->output)),
        [RESULT] = inheritable(handle_of(work->result)),
        [STOP] = inheritable(stop),
    };
    /* An inherited handle has the same number in both processes. */
    snprintf(parent, sizeof parent, PARENT_WORD, (unsigned long long)(uintptr_t)handles[RESULT],
             (unsigned long long)(uintptr_t)handles[STOP]);
    command_line line = {.length = 0};
    put_words(&line, (const char *const[]){program, parent, NULL});
    put_words(&line, work->words);
    PROCESS_INFORMATION process;
    if (!start(&line, handles, CREATE_SUSPENDED, &process))
        return NULL;
    bool runs = rtk_win32_check(AssignProcessToJobObject(job, process.hProcess) &&
                                ResumeThread(process.hThread) != (DWORD)-1);
    CloseHandle(process.hThread);
    if (runs)
        return process.hProcess;
    TerminateProcess(process.hProcess, EXIT_FAILURE);
    CloseHandle(process.hProcess);
    return NULL;
}

bool rtk_os_process_isolate(rtk_os_process *out, const rtk_os_isolated_work *work) {
    HANDLE job = create_job(), stop = CreateEventW(NULL, TRUE, FALSE, NULL);
    HANDLE process = rtk_win32_check(job && stop) ? start_in_job(work, job, stop) : NULL;
    *out = (rtk_os_process){(intptr_t)process, (intptr_t)job, (intptr_t)stop};
    if (!process && job)
        CloseHandle(job);
    if (!process && stop)
        CloseHandle(stop);
    return process != NULL;
}

/* ---- Being isolated ---- */

static HANDLE stop_request, main_thread;
static void (*volatile stop_handler)(int unused);

/* The main thread stands still while the handler runs, as it would for a signal. */
static unsigned __stdcall wait_for_stop_request(void *unused) {
    (void)unused;
    WaitForSingleObject(stop_request, INFINITE);
    SuspendThread(main_thread);
    /* Suspending is only a request, but this call waits until it has happened. */
    GetThreadContext(main_thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
    if (stop_handler)
        stop_handler(0);
    else
        TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
    ResumeThread(main_thread);
    return 0;
}

FILE *rtk_os_join_parent(const char *first_word) {
    unsigned long long result, stop;
    if (sscanf(first_word, PARENT_WORD, &result, &stop) != 2)
        return NULL;
    /* A crash must end the process, and not wait for someone to close a box. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    stop_request = (HANDLE)(uintptr_t)stop;
    main_thread =
        OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, GetCurrentThreadId());
    int descriptor = _open_osfhandle((intptr_t)result, _O_BINARY);
    if (descriptor < 0 || !_beginthreadex(NULL, 0, wait_for_stop_request, NULL, 0, NULL))
        return NULL;
    return _fdopen(descriptor, "wb");
}

void rtk_os_on_stop_request(void (*handler)(int unused)) {
    stop_handler = handler;
}

/* ---- Ending them ---- */

bool rtk_os_process_ends_within(const rtk_os_process *process, double seconds) {
    double milliseconds = seconds * 1000 + 1;
    DWORD wait = milliseconds < INFINITE ? (DWORD)milliseconds : INFINITE;
    return WaitForSingleObject((HANDLE)process->handle, wait) == WAIT_OBJECT_0;
}

void rtk_os_process_ask_to_stop(const rtk_os_process *process) {
    SetEvent((HANDLE)process->stop_request);
}

void rtk_os_process_kill(const rtk_os_process *process) {
    if (process->lifeline)
        TerminateJobObject((HANDLE)process->lifeline, EXIT_FAILURE);
    else
        TerminateProcess((HANDLE)process->handle, EXIT_FAILURE);
}

/* A crash ends a process with the code of its exception. */
static const char *crash_of(DWORD code) {
    const DWORD severity_bits = 0xF0000000, an_error = 0xC0000000;
    if (code == EXCEPTION_ACCESS_VIOLATION)
        return "Access violation";
    if (code == EXCEPTION_STACK_OVERFLOW)
        return "Stack overflow";
    return (code & severity_bits) == an_error ? "Unhandled exception" : NULL;
}

bool rtk_os_process_wait(const rtk_os_process *process, rtk_os_ending *out) {
    HANDLE handle = (HANDLE)process->handle;
    DWORD code = 0;
    bool ended = rtk_win32_check(WaitForSingleObject(handle, INFINITE) == WAIT_OBJECT_0 &&
                                 GetExitCodeProcess(handle, &code));
    CloseHandle(handle);
    if (process->lifeline) {
        CloseHandle((HANDLE)process->lifeline);
        CloseHandle((HANDLE)process->stop_request);
    }
    if (ended)
        *out = (rtk_os_ending){(int)code, crash_of(code)};
    return ended;
}
