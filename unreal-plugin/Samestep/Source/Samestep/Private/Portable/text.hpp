// Exact text for the values that the editor and Blueprint handle.
#pragma once

#include <charconv>
#include <optional>
#include <samestep.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace ss::unreal {

/// None unless all of `text` is a decimal integer that fits.
template <class Integer>
std::optional<Integer> parse_integer(std::string_view text) {
    Integer value = 0;
    const char* end = text.data() + text.size();
    const auto outcome = std::from_chars(text.data(), end, value);
    if (outcome.ptr != end || outcome.ec != std::errc{}) return std::nullopt;
    return value;
}

/// Without the spaces round it.
std::string_view trimmed(std::string_view text);
/// With its ASCII letters in lower case.
std::string lower_cased(std::string_view text);
/// The pieces between separators; none for empty text.
std::vector<std::string_view> split(std::string_view text, char separator);
/// "; did you mean `NAME`?" for the name that is most like `wanted`, or nothing if none is much.
std::string suggestion(std::string_view wanted, const std::vector<std::string>& names);

/// "1.5", "(1,2,3)", ten numbers for a transform, "(state,increment,draws)", and "12v1" or "null".
std::string to_text(Fixed value);
std::string to_text(Vector value);
std::string to_text(Quaternion value);
std::string to_text(const Transform& value);
std::string to_text(const Random& value);
std::string to_text(Entity value);

/// Reads what `to_text` wrote, with any spaces round its numbers. On failure `value` stays.
bool from_text(std::string_view text, Fixed& value);
bool from_text(std::string_view text, Vector& value);
bool from_text(std::string_view text, Quaternion& value);
bool from_text(std::string_view text, Transform& value);
bool from_text(std::string_view text, Random& value);
bool from_text(std::string_view text, Entity& value);

/// A seat and its token as one string, such as "2:" and 32 hex digits.
std::string to_text(const ss_seat_claim& claim);
bool from_text(std::string_view text, ss_seat_claim& claim);

}  // namespace ss::unreal
