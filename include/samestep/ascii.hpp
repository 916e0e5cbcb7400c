// Text functions that touch only ASCII. Unlike with <cctype>, no locale can change a result.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ss {
namespace detail {

constexpr char change_case(char symbol, char from, char to) {
    return symbol >= from && symbol < from + 26 ? static_cast<char>(symbol - from + to) : symbol;
}

}  // namespace detail

namespace ascii {

/// Returns a copy with A to Z in lower case.
inline std::string to_lower(std::string_view text) {
    std::string copy(text);
    for (char& symbol : copy) symbol = detail::change_case(symbol, 'A', 'a');
    return copy;
}

/// Returns a copy with a to z in upper case.
inline std::string to_upper(std::string_view text) {
    std::string copy(text);
    for (char& symbol : copy) symbol = detail::change_case(symbol, 'a', 'A');
    return copy;
}

/// Without the spaces, tabs, line ends and form feeds at either end.
constexpr std::string_view trim(std::string_view text) {
    constexpr std::string_view spaces = " \t\n\r\f";
    const std::size_t first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return text.substr(0, 0);
    return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

/// Compares the two in lower case, as unsigned bytes. Returns -1, 0 or 1.
constexpr int compare_ignoring_case(std::string_view a, std::string_view b) {
    for (std::size_t place = 0; place < a.size() && place < b.size(); ++place) {
        const auto left = static_cast<unsigned char>(detail::change_case(a[place], 'A', 'a'));
        const auto right = static_cast<unsigned char>(detail::change_case(b[place], 'A', 'a'));
        if (left != right) return left < right ? -1 : 1;
    }
    return (a.size() > b.size() ? 1 : 0) - (a.size() < b.size() ? 1 : 0);
}

/// Whether the two are the same in lower case.
constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
    return compare_ignoring_case(a, b) == 0;
}

}  // namespace ascii
}  // namespace ss
