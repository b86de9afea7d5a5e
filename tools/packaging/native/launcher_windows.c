/* The launcher for Windows. It runs Python inside its own process, so there is only one process to end. */
#include <Python.h>
#include <conio.h>
#include <windows.h>

#define TEXT_OF(number) L"" #number
#define LIBRARY(major, minor) L"\\python" TEXT_OF(major) TEXT_OF(minor) L".dll"
/* Python's library is not beside this program, so its functions are looked up after it has been loaded. */
#define PYTHON(function) ((__typeof__(&function))(void *)GetProcAddress(library, #function))
enum { CANNOT_START = 2, INTERRUPTED = 130, LONGEST_PATH = 32768 };

/* A double click opens a window that would close before its message could be read. */
static int fail(int status) {
    DWORD process, mode;
    if (GetConsoleProcessList(&process, 1) == 1 && GetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), &mode)) {
        fputs("Press a key to close this window.\n", stderr);
        _getch();
    }
    return status;
}

int wmain(int count, wchar_t **given) {
    static wchar_t path[LONGEST_PATH + MAX_PATH];
    GetModuleFileNameW(NULL, path, LONGEST_PATH);
    wcscpy(wcsrchr(path, L'\\'), L"\\runtime");
    AddDllDirectory(path);
    wchar_t *file_name = path + wcslen(path);
    wcscpy(file_name, LIBRARY(PY_MAJOR_VERSION, PY_MINOR_VERSION));
    HMODULE library = LoadLibraryExW(path, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library) {
        fprintf(stderr, "error: cannot load Python from the folder \"runtime\" (Windows error %lu).\n", GetLastError());
        fputs("Extract the whole archive, and keep Zermelo's folder together.\n", stderr);
        return fail(CANNOT_START);
    }

    /* Commands start their workers with sys.executable, which must therefore be a plain Python. */
    wcscpy(file_name, L"\\python.exe");
    wchar_t *arguments[count + 4], **next = arguments;
    *next++ = path;
    *next++ = L"-m";
    *next++ = L"engine";
#ifdef OPENS_APP
    *next++ = L"app";
#endif
    for (int index = 1; index < count; index++) *next++ = given[index];

    PyConfig config;
    PYTHON(PyConfig_InitPythonConfig)(&config);
    config.use_environment = 0;
    PYTHON(PyConfig_SetArgv)(&config, next - arguments, arguments);
    PYTHON(PyConfig_SetString)(&config, &config.executable, path);
    PYTHON(PyConfig_SetString)(&config, &config.base_executable, path);
    PyStatus status = PYTHON(Py_InitializeFromConfig)(&config);
    if (PYTHON(PyStatus_Exception)(status)) {
        fprintf(stderr, "error: cannot start Python: %s\n", status.err_msg);
        return fail(CANNOT_START);
    }
    int result = PYTHON(Py_RunMain)();
    return result == 0 || result == INTERRUPTED ? result : fail(result);
}
