    /// Whether it stands on something.
    constexpr bool is_on_ground() const { return ground != Entity{}; }
