    /// With limits.
    [[nodiscard]] constexpr Joint with_limits(Fixed lowest, Fixed highest) const {
        Joint joint = *this;
        joint.min = lowest;
        joint.max = highest;
        joint.has_limits = true;
        return joint;
    }
    /// With a spring.
    [[nodiscard]] constexpr Joint with_spring(Fixed hertz, Fixed damping) const {
        Joint joint = *this;
        joint.spring_hertz = hertz;
        joint.spring_damping = damping;
        return joint;
    }
    /// With a motor.
    [[nodiscard]] constexpr Joint with_motor(Fixed speed, Fixed force) const {
        Joint joint = *this;
        joint.motor_speed = speed;
        joint.motor_force = force;
        return joint;
    }
