// The library's paths are UTF-8. Windows' narrow functions would read them in the ANSI code page.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <string>

#ifdef _WIN32
#include <share.h>

// As in <windows.h>, which would bring its macros into every game.
extern "C" __declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, unsigned long,
                                                                   const char*, int, wchar_t*, int);
#endif

namespace ss::detail {

#ifdef _WIN32
inline constexpr unsigned utf8_code_page = 65001;
#endif

// Null, with the cause in `errno`, if it fails.
inline std::FILE* open_for_reading(const char* path) {
#ifdef _WIN32
    constexpr unsigned long refuse_invalid = 8;
    const int length = MultiByteToWideChar(utf8_code_page, refuse_invalid, path, -1, nullptr, 0);
    if (length == 0) {
        errno = EILSEQ;
        return nullptr;
    }
    std::wstring wide(static_cast<std::size_t>(length), L'\0');
    MultiByteToWideChar(utf8_code_page, refuse_invalid, path, -1, wide.data(), length);
    // Shared, since an editor may have the file open.
    return _wfsopen(wide.c_str(), L"rb", _SH_DENYNO);
#else
    return std::fopen(path, "rb");
#endif
}

}  // namespace ss::detail
