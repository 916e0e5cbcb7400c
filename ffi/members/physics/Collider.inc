    /// A sensor in the first layer.
    static constexpr Collider sensor(const Shape& of_shape) {
        Collider collider{of_shape};
        collider.is_sensor = true;
        return collider;
    }
