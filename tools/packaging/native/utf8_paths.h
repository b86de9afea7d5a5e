/* Put in front of Fathom's source on Windows, so that it takes paths in UTF-8 as on other systems. */
#define NOMINMAX
#include <windows.h>

static HANDLE create_file(const char *name, DWORD access, DWORD sharing, LPSECURITY_ATTRIBUTES security, DWORD creation,
                          DWORD attributes, HANDLE model) {
    wchar_t wide[MultiByteToWideChar(CP_UTF8, 0, name, -1, NULL, 0)];
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, ARRAYSIZE(wide));
    return CreateFileW(wide, access, sharing, security, creation, attributes, model);
}

#undef CreateFile
#define CreateFile create_file
