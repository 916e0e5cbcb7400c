    /// A ball.
    static constexpr Shape sphere(Fixed of_radius) { return {{}, of_radius}; }
    /// An upright capsule, centred on its origin. `height` includes both round ends.
    static constexpr Shape capsule(Fixed of_radius, Fixed height) {
        // Rounding must not make a capsule that is all ends too short.
        const Fixed straight = height - of_radius * 2;
        const bool is_round = straight.raw() >= -2 && straight.raw() <= 2;
        return {{0, 0, is_round ? Fixed(0) : straight / 2}, of_radius, ShapeKind::capsule};
    }
    /// A box with these whole sides, centred on its origin.
    static constexpr Shape cuboid(Vector sides) { return {sides / 2, 0, ShapeKind::box}; }
    /// The level's shape of this number, counted from 0, which must be of this kind.
    static constexpr Shape stored(ShapeKind of_kind, std::uint32_t number) {
        return {{}, 0, of_kind, number};
    }
