#include "actions.hpp"

namespace frontier::window {
namespace {

/// Units before upgrades, and the cheapest first.
std::vector<Product> products_of(const ss::View& view, Type maker) {
    std::vector<Product> products;
    const auto offer = [&](Product product) {
        const Recipe* recipe = recipe_of(view, product);
        if (recipe && recipe->maker == maker) products.push_back(product);
    };
    for (const auto& row : view.rows<rts::UnitType>()) offer({row.ref, {}});
    std::stable_sort(products.begin(), products.end(), [&](Product a, Product b) {
        return recipe_of(view, a)->ore < recipe_of(view, b)->ore;
    });
    for (const auto& row : view.rows<Upgrade>()) offer({{}, row.ref});
    return products;
}

/// Fills the upper row from the first unit that makes anything.
void add_products(std::vector<Action>& actions, const Scene& scene,
                  const std::vector<ss::Entity>& units) {
    constexpr std::string_view keys = "qwer";
    for (const ss::Entity unit : units) {
        if (!actions.empty()) return;
        if (scene.view.has<Site>(unit)) continue;
        const bool builds = scene.view.has<Worker>(unit);
        for (const Product product : products_of(scene.view, type_of(scene.view, unit))) {
            if (actions.size() == keys.size()) return;
            Action action{builds ? Action::Kind::build : Action::Kind::produce,
                          static_cast<int>(actions.size()), keys[actions.size()],
                          scene.name_of(product)};
            action.product = product;
            action.refusal =
                builds ? can_afford(scene.view, scene.player, *recipe_of(scene.view, product))
                       : can_produce(scene.view, scene.player, product);
            actions.push_back(action);
        }
    }
}

}  // namespace

std::vector<Action> actions_for(const Scene& scene, const std::vector<ss::Entity>& units) {
    std::vector<Action> actions;
    add_products(actions, scene, units);
    const auto walks = [&](ss::Entity unit) { return !scene.view.has<Building>(unit); };
    const auto is_busy = [&](ss::Entity unit) { return !scene.frame.list<Job>(unit).empty(); };
    if (std::any_of(units.begin(), units.end(), walks)) {
        actions.push_back({Action::Kind::order, 4, 'a', "attack", rts::OrderKind::attack_move});
        actions.push_back({Action::Kind::order, 5, 's', "stop", rts::OrderKind::stop});
        actions.push_back({Action::Kind::order, 6, 'p', "patrol", rts::OrderKind::patrol});
        actions.push_back({Action::Kind::order, 7, 'h', "hold", rts::OrderKind::hold});
    } else if (std::any_of(units.begin(), units.end(), is_busy)) {
        actions.push_back({Action::Kind::cancel, 7, 'x', "cancel"});
    }
    return actions;
}

}  // namespace frontier::window
