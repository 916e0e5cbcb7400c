#include "battle.hpp"

namespace frontier {
namespace {

/// No armour stops this share of a blow.
constexpr ss::Fixed piercing_share = 0.25_fx;

void apply_armour(ss::Tick& tick) {
    for (rts::Damage& blow : tick.list<rts::Damage>(ss::world)) {
        const auto* armour = tick.get<Armour>(blow.target);
        if (!armour || blow.amount <= 0) continue;
        blow.amount = ss::max(blow.amount - armour->points, blow.amount * piercing_share);
    }
}

void credit_kill(ss::Tick& tick, ss::Entity killer) {
    auto* veteran =
        tick.has<Veteran>(killer) ? tick.get<Veteran>(killer) : tick.add<Veteran>(killer);
    ++veteran->kills;
    // A modifier replaces the one with the same source and number, so ranks do not pile up.
    for (const rts::Stat stat : {rts::Stat::damage, rts::Stat::health}) {
        rts::Modifier bonus;
        bonus.source = ss::key_of("frontier.veteran");
        bonus.stat = stat;
        bonus.increase = ss::Fixed::from_ratio(veteran->rank(), 10);
        rts::add_modifier(tick, killer, bonus);
    }
}

void promote_killers(ss::Tick& tick) {
    for (const auto& death : tick.events<rts::Died>()) {
        if (tick.is_alive(death->killer) && death->owner != death->killer_owner) {
            credit_kill(tick, death->killer);
        }
    }
}

}  // namespace

void define_battle(ss::Builder& game) {
    carried_component<Armour>(game, ss::Audience::seen);
    game.component<Veteran>(ss::Audience::seen);
    game.system(ss::System("frontier.armour").after("rts.combat.fire").before("rts.combat.resolve"),
                apply_armour);
    game.system(ss::System("frontier.veterans").after("rts.combat.resolve"), promote_killers);
}

}  // namespace frontier
