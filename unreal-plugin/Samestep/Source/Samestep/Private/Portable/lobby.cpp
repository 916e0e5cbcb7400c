#include "lobby.hpp"

namespace ss::unreal {
namespace {

constexpr std::uint32_t exported_ticks = 600;

std::string toml_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code >= ' ' && code != 0x7f && letter != '"' && letter != '\\') {
            quoted += letter;
            continue;
        }
        quoted += "\\u00";
        for (const int digit : {code >> 4, code & 15}) quoted += "0123456789abcdef"[digit];
    }
    return quoted + "\"";
}

// Scenarios take any value as a string. Plain numbers and bools read better without the quotes.
std::string toml_value(const std::string& text) {
    const Result<Fixed> number = Fixed::parse(text);
    const bool is_bare =
        text == "true" || text == "false" || (number && number->to_string() == text);
    return is_bare ? text : toml_string(text);
}

std::string top_level_keys(const Lobby& lobby, const std::string& stem) {
    std::string text = lobby.map.empty() ? "" : "map = " + toml_string(stem + ".map") + "\n";
    if (!lobby.heights.empty()) {
        text += "heights = { file = " + toml_string(stem + ".raw") +
                ", metres = " + lobby.metres.to_string() + " }\n";
    }
    return text + "seed = " + toml_value(std::to_string(lobby.seed)) +
           "\nplayers = " + std::to_string(lobby.players) + "\n";
}

std::string seats_and_spawns(const Lobby& lobby) {
    std::string text;
    std::size_t player = 0;
    for (const std::int32_t team : lobby.teams) {
        text += "\n[[seat]]\nplayer = " + std::to_string(++player) +
                "\nteam = " + std::to_string(team) + "\n";
    }
    for (const Army& army : lobby.armies) {
        text += "\n[[spawn]]\nplayer = " + std::to_string(army.player) +
                "\nunit = " + toml_string(army.unit) + "\ncount = " + std::to_string(army.count) +
                "\nat = [" + army.at.x.to_string() + ", " + army.at.y.to_string() + "]\n";
    }
    return text;
}

std::string settings_and_content(const Definition& game) {
    std::string settings = "\n[settings]\n", content;
    for (const ManifestEntry& entry : game.entries()) {
        const std::string id(entry.id), field(entry.field);
        const std::string assignment = " = " + toml_value(std::string(entry.value)) + "\n";
        if (entry.kind == "setting") settings += toml_string(id) + assignment;
        if (entry.kind != "content") continue;
        if (field.empty()) {
            const std::size_t dot = id.rfind('.');
            content += "\n[content." + toml_string(id.substr(0, dot)) + id.substr(dot) + "]\n";
        } else if (field.find('[') == std::string::npos) {
            content += field + assignment;
        } else {
            settings += toml_string((id + ".").append(field));
            settings += assignment;
        }
    }
    return settings + content;
}

// Nobody has seen the text, so its line numbers would only puzzle.
Error without_place(Error error) {
    error.message.replace(0, error.message.find(": "), "match options");
    error.message = error.message.substr(0, error.message.find('\n'));
    return error;
}

}  // namespace

Result<Setup> Lobby::setup(const Definition& game) const {
    Result<Scenario> parsed =
        Scenario::parse("lobby", top_level_keys(*this, "grid") + seats_and_spawns(*this));
    if (!parsed) return without_place(parsed.error());
    while (const char* needed = parsed->needed_file()) {
        const Result<> given =
            parsed->give_file(std::string_view(needed) == "grid.map" ? map : heights);
        if (!given) return without_place(given.error());
    }
    const Result<Plan> plan = parsed->plan(game);
    if (!plan) return without_place(plan.error());
    Setup chosen = plan->setup();
    Player player = 0;
    for (const Value& faction : factions) {
        const ss_status status = ss_setup_set_typed_seat(chosen.handle(), ++player,
                                                         faction.type.to_c(), faction.words.data());
        if (status != SS_OK) return detail::last_error(status);
    }
    return chosen;
}

std::string Lobby::scenario(const Definition& game, const std::string& stem) const {
    return "# Written by Samestep.Export. Fingerprint " + game.fingerprint() + "\n" +
           top_level_keys(*this, stem) + "ticks = " + std::to_string(exported_ticks) + "\n" +
           settings_and_content(game) + seats_and_spawns(*this);
}

Result<std::string> map_text(std::int32_t width, std::int32_t height,
                             Span<const std::uint8_t> cells, std::string_view letters) {
    const auto columns = static_cast<std::size_t>(width);
    if (width < 1 || height < 1 || cells.size() != columns * static_cast<std::size_t>(height)) {
        return Error{SS_INVALID_ARGUMENT, "the walk grid has not been baked"};
    }
    std::string text = "type octile\nheight " + std::to_string(height) + "\nwidth " +
                       std::to_string(width) + "\nmap\n";
    for (std::size_t cell = 0; cell != cells.size(); ++cell) {
        if (cells[cell] >= letters.size()) {
            return Error{SS_INVALID_ARGUMENT,
                         "cell " + std::to_string(cell) + " of the walk grid is no terrain"};
        }
        text += letters[cells[cell]];
        if ((cell + 1) % columns == 0) text += '\n';
    }
    return text;
}

}  // namespace ss::unreal
