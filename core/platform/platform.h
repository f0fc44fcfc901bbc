/* All that depends on the compiler or the operating system. The rest of Retake is standard C11.
 *
 * Each system has a folder here that defines these functions, with a file for each part below, so
 * that a library links only the parts that it uses. No type of the system appears in this header.
 * Paths are UTF-8. A function that fails returns false and leaves the reason in `errno`. */
#ifndef RTK_PLATFORM_PLATFORM_H
#define RTK_PLATFORM_PLATFORM_H

#include "platform/compiler.h"

#include <stdio.h>

/* ---- Threads. A system that has none fails to start one, and its locks do nothing. ---- */

/* This is room for one of the system's own objects, which must not move while it is in use. */
typedef struct rtk_os_storage {
    uint64_t words[8];
} rtk_os_storage;

typedef struct rtk_os_mutex {
    rtk_os_storage storage;
} rtk_os_mutex;

typedef struct rtk_os_condition {
    rtk_os_storage storage;
} rtk_os_condition;

typedef struct rtk_os_thread {
    rtk_os_storage storage;
    void (*run)(void *argument);
    void *argument;
} rtk_os_thread;

bool rtk_os_thread_start(rtk_os_thread *thread, void (*run)(void *argument), void *argument);
void rtk_os_thread_join(rtk_os_thread *thread);

void rtk_os_mutex_init(rtk_os_mutex *mutex);
void rtk_os_mutex_destroy(rtk_os_mutex *mutex);
void rtk_os_lock(rtk_os_mutex *mutex);
void rtk_os_unlock(rtk_os_mutex *mutex);

void rtk_os_condition_init(rtk_os_condition *condition);
void rtk_os_condition_destroy(rtk_os_condition *condition);
/* A wait may end without a signal. */
void rtk_os_condition_wait(rtk_os_condition *condition, rtk_os_mutex *mutex);
void rtk_os_condition_signal(rtk_os_condition *condition);
void rtk_os_condition_broadcast(rtk_os_condition *condition);

/* ---- Text ---- */

/* Compares no more than `most` bytes. */
bool rtk_os_equal_ignoring_case(const char *a, const char *b, size_t most);
/* Describes a value of `errno`. Unlike strerror, it is safe on any thread. */
void rtk_os_error_text(int code, char *text, size_t size);

/* ---- Files ---- */

enum { RTK_PATH_SIZE = 4096 }; /* The most bytes in a path, with its final zero. */

typedef enum rtk_os_file_type { RTK_OS_REGULAR, RTK_OS_FOLDER, RTK_OS_DEVICE } rtk_os_file_type;

typedef struct rtk_os_file_info {
    rtk_os_file_type type;        /* A pipe counts as a device. */
    uint64_t size;                /* It is in bytes. */
    int64_t seconds, nanoseconds; /* They say when it was last written. */
    uint64_t identity;            /* It changes when another file takes this one's name. */
} rtk_os_file_info;

/* An open file is binary, and other programs do not inherit it. */
typedef struct rtk_os_file {
    intptr_t handle;
} rtk_os_file;

/* Never waits, even if the path names a pipe. */
bool rtk_os_file_open(const char *path, rtk_os_file *out);
/* Fails with EEXIST if the name is taken. */
bool rtk_os_file_create(const char *path, rtk_os_file *out);
bool rtk_os_file_describe(rtk_os_file file, rtk_os_file_info *out);
/* Does nothing where it cannot. */
void rtk_os_file_copy_permissions(rtk_os_file file, const char *from_path);
/* Reads fewer than `size` bytes only at the end of the file. */
bool rtk_os_file_read(rtk_os_file file, void *data, size_t size, size_t *done);
bool rtk_os_file_write(rtk_os_file file, const void *data, size_t size);
/* Waits until what was written is on the disk. */
bool rtk_os_file_sync(rtk_os_file file);
bool rtk_os_file_close(rtk_os_file file);

/* Follows links. */
bool rtk_os_path_describe(const char *path, rtk_os_file_info *out);
bool rtk_os_path_is_link(const char *path);
bool rtk_os_path_is_absolute(const char *path);
/* Returns what follows the last separator, or the whole path if there is none. */
const char *rtk_os_path_name(const char *path);
/* Gives the absolute path of an existing file, with every link followed. */
bool rtk_os_path_resolve(const char *path, char out[RTK_PATH_SIZE]);
/* Renames in one step, even if `to` exists. */
bool rtk_os_path_replace(const char *from, const char *to);
/* Takes a file, a link or an empty folder. */
bool rtk_os_path_remove(const char *path);

/* Fails with EEXIST if the name is taken. */
bool rtk_os_folder_create(const char *path);
/* Makes it the working folder of the whole process. */
bool rtk_os_folder_enter(const char *path);
/* Visits each name but "." and "..", in no set order. */
bool rtk_os_folder_list(const char *path, void (*visit)(void *context, const char *name),
                        void *context);

/* ---- Shared libraries ---- */

/* Returns NULL on failure, and then writes why into `reason`. */
void *rtk_os_library_open(const char *file, char *reason, size_t size);
/* Returns NULL if the library has no such name. */
void *rtk_os_library_find(void *library, const char *name);
/* The library's code stays in memory, so what was found in it can still be called. */
void rtk_os_library_close(void *library);

/* ---- This program. Only the command and the viewer use these. ---- */

/* Makes standard output and error carry UTF-8, byte for byte. */
void rtk_os_prepare_streams(void);
/* Returns seconds on a clock that only goes forwards. */
double rtk_os_now(void);
/* Returns how many threads the machine can run at once, which is at least 1. */
int rtk_os_core_count(void);
bool rtk_os_executable_path(char out[RTK_PATH_SIZE]);
int64_t rtk_os_process_id(void);
bool rtk_os_is_terminal(FILE *stream);
/* Sets a variable of the environment, or with NULL removes it. */
bool rtk_os_set_variable(const char *name, const char *value);

/* ---- Processes. Only the command uses these. ---- */

typedef struct rtk_os_process {
    intptr_t handle;
    intptr_t lifeline, stop_request; /* Only an isolated process may have these handles. */
} rtk_os_process;

typedef struct rtk_os_ending {
    int code;              /* It is the exit status, or the signal that killed the process. */
    const char *killed_by; /* It describes the signal, and is NULL after an exit. */
} rtk_os_ending;

/* Starts a program from a list of words that ends in NULL, with no shell to interpret them. It
 * gives a pipe to its `input`, one from its `output`, or both; the other may be NULL. With no
 * `input`, its errors come with its output. If the program ends early, a write to its input fails
 * and does not end this process. */
bool rtk_os_process_spawn(rtk_os_process *out, const char *const *words, FILE **input,
                          FILE **output);

/* A system that can copy a process runs `body` in the copy, which exits with what `body` returns.
 * Any other starts this program again, with a word for rtk_os_join_parent and then `words`. */
typedef struct rtk_os_isolated_work {
    int (*body)(void *context);
    void *context;
    const char *const *words;
    FILE *output; /* It takes all that the process prints. */
    FILE *result; /* The process may write to it as well. */
} rtk_os_isolated_work;

/* Starts a process that ends when this one does, together with all that it has started. */
bool rtk_os_process_isolate(rtk_os_process *out, const rtk_os_isolated_work *work);
/* Takes the program's first argument. Returns the work's `result` if the program was started again
 * to do isolated work, and otherwise NULL. */
FILE *rtk_os_join_parent(const char *first_word);
/* These two take only an isolated process. */
bool rtk_os_process_ends_within(const rtk_os_process *process, double seconds);
void rtk_os_process_ask_to_stop(const rtk_os_process *process);
void rtk_os_process_kill(const rtk_os_process *process);
/* Waits for the end, and releases the handles. A failure leaves `out` as it was. */
bool rtk_os_process_wait(const rtk_os_process *process, rtk_os_ending *out);
/* Sets what this process does when it is asked to stop; NULL makes it end at once. The handler may
 * interrupt any code, as a signal's does. */
void rtk_os_on_stop_request(void (*handler)(int unused));

/* ---- Isolation. Only the COLLADA reader uses these. ---- */

/* Returns zeroed memory that this process shares with its later copies, at the same address, or
 * NULL. Only the pages that are used cost anything. */
void *rtk_os_shared_create(size_t size);
void rtk_os_shared_destroy(void *memory, size_t size);
/* Runs `body` in a silent copy of this process, and waits until it returns, dies or has taken the
 * seconds. It can answer only through shared memory. `out` may say what killed it. */
bool rtk_os_run_isolated(void (*body)(void *context), void *context, unsigned seconds,
                         rtk_os_ending *out);

/* ---- The desktop. Only the viewer uses these. ---- */

bool rtk_os_has_display(void);
/* Names SDL's video driver for drawing without a window, or returns NULL for the usual one. */
const char *rtk_os_offscreen_driver(void);
/* Lists where a sans-serif font may be. The list has at least one path, and ends in NULL. */
const char *const *rtk_os_font_paths(void);

#endif
