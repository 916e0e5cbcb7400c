    /// Finds every solid collider but that of `entity`.
    static constexpr Filter ignoring(Entity entity) { return {entity}; }
    /// Finds the solid colliders in any of these layers.
    static constexpr Filter in_layers(std::uint32_t bits) { return {{}, bits}; }
