    /// A dynamic body of so many kilograms.
    static constexpr Body dynamic(Fixed kilograms) {
        Body body;
        body.mass = kilograms;
        return body;
    }
    /// A kinematic body.
    static constexpr Body kinematic(Vector moving_at = {}) {
        Body body{moving_at};
        body.kind = BodyKind::kinematic;
        return body;
    }
    /// Keeps it in a plane, for a 2D game. `normal` is 0, 1 or 2 for the X, Y or Z axis: the one
    /// that it cannot move along, and the only one that it turns about.
    [[nodiscard]] constexpr Body in_plane(int normal) const {
        Body body = *this;
        body.lock_position = {normal == 0, normal == 1, normal == 2};
        body.lock_rotation = {normal != 0, normal != 1, normal != 2};
        return body;
    }
