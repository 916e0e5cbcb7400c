#include "text.hpp"

#include <algorithm>

#include <initializer_list>

namespace ss::unreal {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

std::string tuple_text(std::initializer_list<Fixed> numbers) {
    std::string text;
    for (const Fixed number : numbers) text += (text.empty() ? "(" : ",") + number.to_string();
    return text + ")";
}

std::vector<std::string_view> tuple_items(std::string_view text) {
    text = trimmed(text);
    if (text.size() < 2 || text.front() != '(' || text.back() != ')') return {};
    return split(text.substr(1, text.size() - 2), ',');
}

bool read_tuple(std::string_view text, std::initializer_list<Fixed*> numbers) {
    const std::vector<std::string_view> items = tuple_items(text);
    if (items.size() != numbers.size()) return false;
    std::vector<Fixed> read(items.size());
    for (std::size_t index = 0; index != items.size(); ++index) {
        if (!from_text(items[index], read[index])) return false;
    }
    auto next = read.begin();
    for (Fixed* number : numbers) *number = *next++;
    return true;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    const std::size_t first = text.find_first_not_of(spaces);
    if (first == std::string_view::npos) return text.substr(0, 0);
    return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

std::string lower_cased(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string suggestion(std::string_view wanted, const std::vector<std::string>& names) {
    std::string best;
    std::size_t fewest = wanted.size() / 3 + 2;
    for (const std::string& name : names) {
        // How many edits turn each start of the name into the letters of `wanted` so far.
        std::vector<std::size_t> edits(name.size() + 1);
        for (std::size_t at = 0; at != edits.size(); ++at) edits[at] = at;
        for (const char letter : wanted) {
            std::size_t before = edits[0]++;
            for (std::size_t at = 1; at != edits.size(); ++at) {
                const std::size_t swap = before + (name[at - 1] == letter ? 0 : 1);
                before = edits[at];
                edits[at] = (std::min)({swap, before + 1, edits[at - 1] + 1});
            }
        }
        if (edits.back() >= fewest) continue;
        fewest = edits.back();
        best = "; did you mean `" + name + "`?";
    }
    return best;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        pieces.push_back(text.substr(start, text.find(separator, start) - start));
        start += pieces.back().size() + 1;
    }
    return pieces;
}

std::string to_text(Fixed value) { return value.to_string(); }
std::string to_text(Vector value) { return tuple_text({value.x, value.y, value.z}); }
std::string to_text(Quaternion value) { return tuple_text({value.x, value.y, value.z, value.w}); }

std::string to_text(const Transform& value) {
    const auto& [at, turn, scale] = value;
    return tuple_text(
        {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale.x, scale.y, scale.z});
}

std::string to_text(const Random& value) {
    const ss_random raw = value.to_c();
    return "(" + std::to_string(raw.state) + "," + std::to_string(raw.increment) + "," +
           std::to_string(raw.draws) + ")";
}

std::string to_text(Entity value) {
    return value ? std::to_string(value.index) + "v" + std::to_string(value.generation) : "null";
}

std::string to_text(const ss_seat_claim& claim) {
    std::string text = std::to_string(claim.player) + ":";
    for (const std::size_t byte : claim.token) {
        text += {hex_digits[byte >> 4], hex_digits[byte & 15]};
    }
    return text;
}

bool from_text(std::string_view text, Fixed& value) {
    const Result<Fixed> read = Fixed::parse(trimmed(text));
    if (read) value = *read;
    return static_cast<bool>(read);
}

bool from_text(std::string_view text, Vector& value) {
    return read_tuple(text, {&value.x, &value.y, &value.z});
}

bool from_text(std::string_view text, Quaternion& value) {
    return read_tuple(text, {&value.x, &value.y, &value.z, &value.w});
}

bool from_text(std::string_view text, Transform& value) {
    auto& [at, turn, scale] = value;
    return read_tuple(text, {&at.x, &at.y, &at.z, &turn.x, &turn.y, &turn.z, &turn.w, &scale.x,
                             &scale.y, &scale.z});
}

bool from_text(std::string_view text, Random& value) {
    std::vector<std::uint64_t> words;
    for (const std::string_view item : tuple_items(text)) {
        const auto word = parse_integer<std::uint64_t>(trimmed(item));
        if (!word) return false;
        words.push_back(*word);
    }
    if (words.size() != 3) return false;
    value = Random::from_c({words[0], words[1], words[2]});
    return true;
}

bool from_text(std::string_view text, Entity& value) {
    text = trimmed(text);
    const std::vector<std::string_view> halves = split(text == "null" ? "0v0" : text, 'v');
    if (halves.size() != 2) return false;
    const auto index = parse_integer<std::uint32_t>(halves[0]);
    const auto generation = parse_integer<std::uint32_t>(halves[1]);
    if (!index || !generation) return false;
    value = {*index, *generation};
    return true;
}

bool from_text(std::string_view text, ss_seat_claim& claim) {
    const std::vector<std::string_view> halves = split(trimmed(text), ':');
    const auto player = halves.size() == 2 ? parse_integer<Player>(halves[0]) : std::nullopt;
    if (!player || halves[1].size() != 2 * sizeof claim.token) return false;
    ss_seat_claim read = {*player, true, {}};
    for (std::size_t at = 0; at != halves[1].size(); ++at) {
        const std::size_t digit = hex_digits.find(halves[1][at]);
        if (digit == std::string_view::npos) return false;
        read.token[at / 2] |= static_cast<std::uint8_t>(at % 2 == 0 ? digit << 4 : digit);
    }
    claim = read;
    return true;
}

}  // namespace ss::unreal
