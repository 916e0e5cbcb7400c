// A program's arguments as UTF-8, in which the library takes every path and name.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <string>
#include <vector>

#include "detail/utf8.hpp"

#ifdef _WIN32
#ifdef _MSC_VER
#pragma comment(lib, "shell32")
#endif

// As in <windows.h>, which would bring its macros into every game.
extern "C" {
__declspec(dllimport) wchar_t* __stdcall GetCommandLineW();
__declspec(dllimport) wchar_t** __stdcall CommandLineToArgvW(const wchar_t*, int*);
__declspec(dllimport) void* __stdcall LocalFree(void*);
__declspec(dllimport) int __stdcall WideCharToMultiByte(unsigned, unsigned long, const wchar_t*,
                                                        int, char*, int, const char*, int*);
}
#endif

namespace ss {

#ifdef _WIN32
namespace detail {

inline std::string to_utf8(const wchar_t* wide) {
    const auto convert = [wide](char* text, int size) {
        return WideCharToMultiByte(utf8_code_page, 0, wide, -1, text, size, nullptr, nullptr);
    };
    const int size = convert(nullptr, 0);
    std::string text(static_cast<std::size_t>(size), '\0');
    convert(text.data(), size);
    return text.c_str();
}

}  // namespace detail
#endif

/// Copies the arguments of `main`, or the last `argc` of them.
///
/// Windows gives `main` its arguments in the ANSI code page, with `?` for the letters that it
/// lacks, so there they are read again from the command line. A word that the program has supplied
/// itself is taken to be UTF-8 already.
inline std::vector<std::string> utf8_arguments(int argc, const char* const* argv) {
    std::vector<std::string> words(argv, argv + argc);
#ifdef _WIN32
    int count = 0;
    wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
    // A program that starts at `wmain` has no `__argv`, and one that expands wildcards has more.
    if (wide && __argv && count == __argc) {
        for (auto word = words.rbegin(); word != words.rend() && count-- > 0; ++word) {
            if (*word == __argv[count]) *word = detail::to_utf8(wide[count]);
        }
    }
    LocalFree(static_cast<void*>(wide));
#endif
    return words;
}

}  // namespace ss
