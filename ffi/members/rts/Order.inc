    /// Drop all orders. A queued one ends an order that would go on for ever.
    static constexpr Order stop() { return {}; }
    /// Go there, ignoring enemies.
    static constexpr Order move_to(Vector2 to) { return {to, {}, OrderKind::move}; }
    /// Go for it until it dies. If it slips out of sight, attack-move to where it was.
    static constexpr Order attack(Entity enemy) { return {{}, enemy, OrderKind::attack}; }
    /// Go there, fighting enemies on the way.
    static constexpr Order attack_move(Vector2 to) { return {to, {}, OrderKind::attack_move}; }
    /// Attack-move there and back, for ever. A queued one adds a point to the round.
    static constexpr Order patrol(Vector2 to) { return {to, {}, OrderKind::patrol}; }
    /// Stand without being pushed, and shoot at what is in range.
    static constexpr Order hold() { return {{}, {}, OrderKind::hold}; }
    /// Stay by a unit or at a point, and go for enemies nearby. Add `on` or `at`.
    static constexpr Order guard() { return {{}, {}, OrderKind::guard}; }
    /// Keep near it, without going for enemies.
    static constexpr Order follow(Entity leader) { return {{}, leader, OrderKind::follow}; }
    /// Go until a unit or a point is so near. Add `on` or `at`.
    static constexpr Order approach(Fixed gap) { return Order{{}, {}, OrderKind::approach}.within(gap); }
    /// Shoot at a point.
    static constexpr Order attack_ground(Vector2 spot) { return {spot, {}, OrderKind::attack_ground}; }
    /// Go to a transport or a building, and get in.
    static constexpr Order enter(Entity transport) { return {{}, transport, OrderKind::enter}; }
    /// Go there, and set all passengers down.
    static constexpr Order unload(Vector2 spot) { return {spot, {}, OrderKind::unload}; }
    /// A passenger gets out. Any other unit sets its passengers down where it is.
    static constexpr Order leave() { return {{}, {}, OrderKind::leave}; }
    /// Add `on` or `at` if the ability takes a target.
    static constexpr Order cast(Ref<Ability> which) { return {{}, {}, OrderKind::cast, {}, {}, 0, {}, which}; }
    /// Do one of the game's own kinds of order.
    static constexpr Order perform(Ref<CustomOrder> which) { return {{}, {}, OrderKind::custom, {}, {}, 0, {}, {}, which}; }

    /// The same order, with this point.
    constexpr Order at(Vector2 spot) const { return with(&Order::point, spot); }
    /// The same order, with this target.
    constexpr Order on(Entity entity) const { return with(&Order::target, entity); }
    /// The same order, with this distance.
    constexpr Order within(Fixed gap) const { return with(&Order::distance, gap); }
    /// The same order, with this formation.
    constexpr Order in_formation(Ref<Formation> shape) const { return with(&Order::formation, shape); }
    /// The same order, with this facing.
    constexpr Order faced(Vector2 direction) const { return with(&Order::facing, direction); }
    /// The same order, to follow those that a unit has.
    constexpr Order queued() const { return with(&Order::queueing, Queueing::append); }
    /// The same order, to come before those that a unit has.
    constexpr Order first() const { return with(&Order::queueing, Queueing::prepend); }

private:
    template <class T>
    constexpr Order with(T Order::*field, T value) const {
        Order order = *this;
        order.*field = value;
        return order;
    }
