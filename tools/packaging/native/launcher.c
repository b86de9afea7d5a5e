/* The launcher for Linux and macOS. It becomes the Python beside it, so there is only one process to end. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#define PYTHON "/runtime/bin/python"
enum { CANNOT_START = 2 };

/* This program's file, even if it was started through a link. */
static char *own_path(char *path) {
#ifdef __APPLE__
    char started_as[PATH_MAX];
    uint32_t size = sizeof started_as;
    return _NSGetExecutablePath(started_as, &size) ? NULL : realpath(started_as, path);
#else
    return realpath("/proc/self/exe", path);
#endif
}

#if defined(OPENS_APP) && !defined(__APPLE__)
/* Linux's file managers start a program with no terminal. The app needs one: it ends when that window is closed.
 * Desktops share no command for this. `command` has two free cells before it. Returns if none of these exists. */
static void run_in_terminal(char **command) {
    static char *terminals[][2] = {
        {"xdg-terminal-exec", "--"}, {"x-terminal-emulator", "-e"}, {"ptyxis", "--"}, {"gnome-terminal", "--"},
        {"konsole", "-e"},           {"xfce4-terminal", "-x"},      {"xterm", "-e"},
    };
    for (size_t index = 0; index < sizeof terminals / sizeof *terminals; index++) {
        memcpy(command - 2, terminals[index], sizeof *terminals);
        execvp(command[-2], command - 2);
    }
}
#endif

int main(int count, char **given) {
    char python[PATH_MAX + sizeof PYTHON];
    char *cells[count + 7], **arguments = cells + 2, **next = arguments;
    if (!own_path(python)) {
        perror("error: Zermelo cannot find its own folder");
        return CANNOT_START;
    }
    strcpy(strrchr(python, '/'), PYTHON);
    *next++ = python;
    *next++ = "-m";
    *next++ = "engine";
#ifdef OPENS_APP
    *next++ = "app";
#endif
    for (int index = 1; index < count; index++) *next++ = given[index];
    *next = NULL;
#if defined(OPENS_APP) && !defined(__APPLE__)
    if (count == 1 && !isatty(STDERR_FILENO) && (getenv("DISPLAY") || getenv("WAYLAND_DISPLAY"))) run_in_terminal(arguments);
#endif
    execv(python, arguments);
    fprintf(stderr, "error: cannot start %s: %s. Keep Zermelo's folder together.\n", python, strerror(errno));
    return CANNOT_START;
}
