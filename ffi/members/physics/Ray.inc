    /// The ray that ends at `to`.
    static Ray between(Vector from, Vector to) { return {from, to - from, from.distance(to)}; }
