    /// A match that `winner` alone has won on `tick`; a draw if that is nobody. A game's own
    /// systems may set the singleton to it. Without triggers, the game declares that itself.
    static Victory won_by(Player winner, std::uint32_t tick) {
        const unsigned bit = winner >= 1 && winner <= 16 ? 1U << (winner - 1U) : 0U;
        return {tick, static_cast<std::uint16_t>(bit), true, 0};
    }

    /// Whether `player` is among the winners.
    bool has_won(Player player) const {
        return player >= 1 && player <= 16 && (players & (1U << (player - 1U))) != 0;
    }
