// Plays Frontier's window with made-up clicks and keys, drawing into memory. Its arguments are the
// address and the certificate of a relay.

#include <expect.h>

#include <chrono>

#include "../../../examples/frontier/bot/bot.hpp"
#include "../../../examples/frontier/window/app.hpp"

namespace {

using namespace frontier;
using namespace frontier::window;

/// Someone at a window.
class Person {
public:
    explicit Person(const std::vector<std::string>& arguments)
        : match_(*Match::open(*Options::parse(arguments))) {}

    const App& app() const { return app_; }
    const Scene& scene() const { return *app_.scene(); }
    Match& match() { return match_; }
    const std::vector<ss::Entity>& selected() const {
        return app_.controls()->selection().entities();
    }
    std::vector<Thing> all(ss::Player owner, Type type) const {
        std::vector<Thing> found;
        for (const Thing& thing : scene().things) {
            if (thing.owner == owner && thing.type == type) found.push_back(thing);
        }
        return found;
    }
    Point on_screen(Point on_map) const { return app_.controls()->camera().to_screen(on_map); }
    Point on_minimap(Point on_map) const {
        return Camera::fitting(scene().map_size, layout::minimap).to_screen(on_map);
    }

    void live_to(ss::Microseconds now) {
        now_ = now;
        static_cast<void>(app_.advance(now_).value());
    }
    void wait(ss::Microseconds time) { live_to(now_ + time); }
    template <class Condition>
    bool until(int seconds, Condition holds) {
        for (int left = seconds * 4; left > 0 && !holds(); --left) wait(250'000);
        return holds();
    }

    void key(SDL_Keycode code, Uint16 modifiers = 0) {
        SDL_Event event{};
        event.type = SDL_KEYDOWN;
        event.key.keysym.sym = code;
        event.key.keysym.mod = modifiers;
        app_.handle(event);
    }
    void point(Point at) {
        SDL_Event event{};
        event.type = SDL_MOUSEMOTION;
        event.motion.x = static_cast<int>(at.x);
        event.motion.y = static_cast<int>(at.y);
        app_.handle(event);
    }
    void drag(Point from, Point to, Uint8 button = SDL_BUTTON_LEFT) {
        for (const bool is_press : {true, false}) {
            point(is_press ? from : to);
            SDL_Event event{};
            event.type = is_press ? SDL_MOUSEBUTTONDOWN : SDL_MOUSEBUTTONUP;
            event.button.button = button;
            app_.handle(event);
        }
    }
    void click(Point at) { drag(at, at); }
    void right_click(Point at) { drag(at, at, SDL_BUTTON_RIGHT); }
    void select_all() { drag({10, 40}, {1270, 625}); }

    void look() {
        app_.draw();
        SDL_RenderPresent(renderer_.get());
    }
    Color pixel(Point at) const {
        const auto* row = static_cast<const Color*>(screen_->pixels) + int(at.y) * screen_->w;
        return row[int(at.x)];
    }

private:
    Match match_;
    std::unique_ptr<SDL_Surface, void (*)(SDL_Surface*)> screen_{
        SDL_CreateRGBSurfaceWithFormat(0, 1280, 800, 32, SDL_PIXELFORMAT_RGBA32), SDL_FreeSurface};
    std::unique_ptr<SDL_Renderer, void (*)(SDL_Renderer*)> renderer_{
        SDL_CreateSoftwareRenderer(screen_.get()), SDL_DestroyRenderer};
    App app_{match_, renderer_.get()};
    ss::Microseconds now_ = 0;
};

constexpr const char* duel = "examples/frontier/duel.toml";
constexpr Point building_site{25, 54};

void builds_where_the_preview_is_green(Person& person) {
    person.select_all();
    EXPECT(person.selected().size() == 5);
    person.key('w');
    for (const bool is_free : {false, true}) {
        const Point place = is_free ? building_site : Point{15, 54};
        person.point(person.on_screen(place));
        person.look();
        // The preview's outline lies a cell beyond the building.
        const Color edge = person.pixel(person.on_screen(place + Point{0, -3}) + Point{0, 1});
        EXPECT((edge.green > edge.red + 50) == is_free && (edge.red > edge.green + 50) != is_free);
        person.click(person.on_screen(place));
        person.wait(50'000);
        EXPECT(person.all(1, bot::barracks).size() == std::size_t{is_free});
    }
    const ss::Entity site = person.all(1, bot::barracks)[0].entity;
    EXPECT(person.until(25, [&] { return !person.scene().frame.get<Site>(site); }));
}

void trains_and_researches(Person& person) {
    person.click(person.on_screen(building_site));
    person.key('q');
    person.click(layout::button(2).middle());
    EXPECT(person.until(30, [&] { return !person.scene().frame.list<rts::Modifier>(1).empty(); }));
    EXPECT(person.all(1, bot::trooper).size() == 1);
}

void gives_each_order(Person& person) {
    person.key(SDLK_F2);
    const ss::Entity unit = person.selected().at(0);
    const auto next_task = [&] {
        person.wait(50'000);
        const auto* task = person.scene().frame.get<rts::Task>(unit);
        return task ? task->kind : rts::OrderKind::stop;
    };
    person.key('p');
    person.click(person.on_screen({25, 47}));
    EXPECT(next_task() == rts::OrderKind::patrol);
    person.key('h');
    EXPECT(next_task() == rts::OrderKind::hold);
    person.key('a');
    person.click(person.on_screen({25, 47}));
    EXPECT(next_task() == rts::OrderKind::attack_move);
    person.key('s');
    EXPECT(next_task() == rts::OrderKind::stop);

    person.right_click(person.on_screen({30, 60}));
    person.key(SDLK_LSHIFT, KMOD_LSHIFT);
    person.right_click(person.on_screen({30, 47}));
    person.key(SDLK_LSHIFT);
    EXPECT(next_task() == rts::OrderKind::move);
    EXPECT(rts::queued_tasks(person.scene().view, unit).size() == 1);

    // It moves on the screen between two ticks.
    person.wait(500'000);
    const Point before = person.scene().find(unit)->at;
    const std::uint32_t tick = person.scene().frame.tick();
    person.wait(25'000);
    EXPECT(person.scene().frame.tick() == tick);
    EXPECT((person.scene().find(unit)->at - before).length() > 0.05f);
}

void scouts_and_remembers(Person& person) {
    const Point enemy_base{80.5f, 15.5f};
    const auto shows_enemy = [&] {
        person.look();
        return person.pixel(person.on_minimap(enemy_base)).red == color::of(2).red;
    };
    const auto bases = [&] { return person.all(2, bot::headquarters); };
    EXPECT(!shows_enemy() && bases().empty());
    person.right_click(person.on_minimap({80, 26}));
    EXPECT(person.until(40, [&] { return !bases().empty(); }) && !bases()[0].is_remembered);

    const ss::Entity unit = person.selected().at(0);
    person.click(person.on_minimap(enemy_base));
    person.right_click(person.on_screen(enemy_base));
    person.wait(50'000);
    EXPECT(person.scene().frame.get<rts::Task>(unit)->target == bases()[0].entity);
    EXPECT(person.until(30, [&] { return person.selected().empty(); }));
    person.wait(250'000);
    EXPECT(bases()[0].is_remembered && shows_enemy() && person.all(2, bot::worker).empty());
}

void plays_against_the_bot() {
    Person person({duel, "--bot", "easy"});
    person.wait(0);
    builds_where_the_preview_is_green(person);
    trains_and_researches(person);
    gives_each_order(person);
    scouts_and_remembers(person);
}

void two_play_through_a_relay(const char* address, const char* certificate) {
    const std::vector<std::string> arguments = {duel, "--relay", address, "--certificate",
                                                certificate};
    Person first(arguments);
    auto leaver = std::make_unique<Person>(arguments);
    Person& second = *leaver;
    std::vector<Person*> people{&first, &second};
    const auto start = std::chrono::steady_clock::now();
    const auto play_until = [&](auto holds) {
        while (!holds()) {
            const auto passed = std::chrono::steady_clock::now() - start;
            EXPECT(passed < std::chrono::seconds(120));
            for (Person* person : people) {
                person->live_to(ss::Microseconds(passed / std::chrono::microseconds(1)));
            }
            SDL_Delay(10);
        }
    };
    play_until([&] { return first.app().scene() && second.app().scene(); });
    EXPECT(first.scene().player + second.scene().player == 3);

    for (Person* person : people) {
        person->select_all();
        person->key('w');
        person->click(
            person->on_screen(person->scene().player == 1 ? building_site : Point{71, 18}));
    }
    const auto has_built = [](const Person& person) {
        return person.all(person.scene().player, bot::barracks).size() == 1;
    };
    play_until([&] {
        return has_built(first) && has_built(second) &&
               first.scene().frame.tick() == second.scene().frame.tick();
    });
    EXPECT(first.match().hash() == second.match().hash());
    EXPECT(first.all(second.scene().player, bot::barracks).empty());

    people.pop_back();
    leaver.reset();
    play_until([&] { return first.scene().frame.singleton<Outcome>()->is_over(); });
    EXPECT(first.scene().frame.singleton<Outcome>()->winner == first.scene().player);
}

}  // namespace

int main(int argc, char** argv) {
    EXPECT(argc == 3);
    EXPECT(!Options::parse({duel, "--bot"}) && !Options::parse({duel, "--bots", "easy"}));
    plays_against_the_bot();
    two_play_through_a_relay(argv[1], argv[2]);
}
