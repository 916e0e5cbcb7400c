    /// Where a transform puts a shape. Shapes take no notice of its scale.
    static constexpr Placement of(const Transform& at) { return {at.position, at.rotation}; }
