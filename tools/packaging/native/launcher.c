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

int main(int count, char **given) {
    char python[PATH_MAX + sizeof PYTHON];
    char **arguments = calloc(count + 4, sizeof *arguments), **next = arguments;
    if (!arguments || !own_path(python)) {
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
    execv(python, arguments);
    fprintf(stderr, "error: cannot start %s: %s. Keep Zermelo's folder together.\n", python, strerror(errno));
    return CANNOT_START;
}
