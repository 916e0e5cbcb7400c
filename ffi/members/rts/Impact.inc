    /// An effect with neither caster nor owner, around a point.
    static constexpr Impact at(Ref<Effect> what, Vector2 spot) { return {spot, what}; }
    /// An effect with neither caster nor owner, on a unit or around it.
    static constexpr Impact on(Ref<Effect> what, Entity unit) { return {{}, what, {}, unit}; }
    /// The same, caused by `unit`.
    constexpr Impact by(Entity unit) const { return {point, effect, unit, target, owner}; }
