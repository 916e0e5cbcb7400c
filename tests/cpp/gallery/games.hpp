// A sound little game, and the mistakes that `check` must find in it. Do not copy from the latter.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <map>
#include <memory>
#include <samestep.hpp>
#include <string>
#include <thread>
#include <utility>

struct Sheep {
    std::uint8_t mood;  // Padding follows it.
    std::int64_t wool;
};
SAMESTEP_COMPONENT(Sheep, "herd.sheep", mood, wool);

struct Tag {
    std::int64_t number;
};
SAMESTEP_COMPONENT(Tag, "herd.tag", number);

struct Wolf {};
SAMESTEP_COMPONENT(Wolf, "herd.wolf");

struct Whistle {
    std::int32_t pitch;
};
SAMESTEP_COMMAND(Whistle, "herd.whistle", pitch);

struct Shear {};
SAMESTEP_COMMAND(Shear, "herd.shear");

struct Bleat {
    std::uint8_t mood;  // Padding follows it.
    std::int64_t volume;
};
SAMESTEP_MESSAGE(Bleat, "flock.bleat", mood, volume);

struct Startled {
    std::int64_t count;
};
SAMESTEP_EVENT(Startled, "flock.startled", count);

inline constexpr ss::Entity bellwether{0, 1};

inline void sound(ss::Builder& game) {
    game.component<Tag>();
    game.start_system("herd.start", [](ss::Tick& tick) {
        for (int number = 0; number < 40; ++number) tick.spawn(1, ss::Transform{}, Sheep{}, Tag{});
    });
    game.on_command([](ss::Tick& tick, ss::Command<Whistle> whistle) {
        tick.get<Sheep>(bellwether)->wool += whistle->pitch + tick.random().range(0, 9);
    });
    game.on_command(
        [](ss::Tick& tick, ss::Command<Shear>) { tick.get<Sheep>(bellwether)->wool = 0; });
    game.parallel_system("herd.graze", [](ss::Step& step, ss::Transform& at, Sheep& sheep) {
        at.position.x += step.dt();
        sheep.wool += step.random().range(0, 3);
    });
    game.parallel_system("herd.hunt",
                         [](ss::Step& step, const Wolf&) { step.destroy(bellwether); });
    game.system("herd.tally", [](ss::Tick& tick) {
        tick.get<Sheep>(bellwether)->wool += tick.get<Tag>(bellwether)->number % 7;
    });
}

inline void static_counter(ss::Builder& game) {
    game.system("bad.number", [](ss::Tick& tick) {
        static std::int64_t issued = 0;
        if (tick.tick() >= 5) tick.get<Tag>(bellwether)->number = ++issued;
    });
}

// Tidy enough to survive being played twice.
inline void static_counter_with_reset(ss::Builder& game) {
    static std::int64_t issued = 0;
    game.start_system("reset", [](ss::Tick&) { issued = 0; });
    game.system("bad.number", [](ss::Tick& tick) { tick.get<Tag>(bellwether)->number = ++issued; });
}

inline void captured_variable(ss::Builder& game) {
    const auto streak = std::make_shared<std::int64_t>();
    game.start_system("reset", [streak](ss::Tick&) { *streak = 0; });
    game.system("bad.streak", [streak](ss::Tick& tick) {
        *streak += tick.random().range(1, 6);
        tick.get<Tag>(bellwether)->number = *streak;
    });
}

// Right on one thread. On several, each sheep gets the number of whoever came before it.
inline void data_race(ss::Builder& game) {
    const auto next = std::make_shared<std::atomic<std::int64_t>>();
    game.system(ss::System("reset").before("bad.queue"), [next](ss::Tick&) { *next = 0; });
    game.parallel_system("bad.queue", [next](ss::Step&, Tag& tag) {
        tag.number = *next;
        std::this_thread::yield();
        *next = tag.number + 1;
    });
}

inline void kept_pointer(ss::Builder& game) {
    static Tag* favourite = nullptr;
    game.start_system("choose", [](ss::Tick&) { favourite = nullptr; });
    game.system("remember", [](ss::Tick& tick) {
        Tag* tag = tick.get<Tag>(bellwether);
        if (tick.tick() == 3) favourite = tag;
    });
    game.system("bad.pamper", [](ss::Tick&) {
        if (favourite) favourite->number += 1;
    });
}

// It is found only if neither way of reading has opened the tags for writing.
inline void write_through_const(ss::Builder& game) {
    game.system("bad.forge", [](ss::Tick& tick) {
        tick.each([](ss::Entity, const Tag&) {});
        if (tick.tick() == 8) const_cast<Tag*>(tick.get<const Tag>(bellwether))->number = 7;
    });
}

// The pointer is fresh on every tick, so every run gives the same result.
inline void undeclared_write(ss::Builder& game) {
    const auto lent = std::make_shared<Tag*>();
    game.system(ss::System("lend").before("bad.brand"),
                [lent](ss::Tick& tick) { *lent = tick.get<Tag>(bellwether); });
    game.parallel_system("bad.brand", [lent](ss::Step& step, const Sheep&) {
        if (step.entity() == bellwether && step.tick() == 6) (*lent)->number = 99;
    });
}

inline void address_order(ss::Builder& game) {
    game.system("bad.rank", [](ss::Tick& tick) {
        std::map<std::unique_ptr<ss::Entity>, Tag*> by_address;
        tick.each([&](ss::Entity sheep, Tag& tag) {
            by_address.emplace(std::make_unique<ss::Entity>(sheep), &tag);
        });
        std::int64_t rank = 0;
        for (const auto& entry : by_address) entry.second->number = rank++;
    });
}

inline void wall_clock(ss::Builder& game) {
    game.system("bad.stamp", [](ss::Tick& tick) {
        if (tick.tick() == 9) tick.get<Tag>(bellwether)->number = std::time(nullptr);
    });
}

inline void extra_draw(ss::Builder& game) {
    game.system("bad.greet", [](ss::Tick& tick) {
        static bool has_greeted = false;
        if (tick.tick() == 2 && !std::exchange(has_greeted, true)) tick.random().range(0, 9);
    });
}

// The same throughout one process.
inline void process_constant(ss::Builder& game) {
    game.system("bad.salt", [](ss::Tick& tick) {
        static const auto salt = std::chrono::steady_clock::now().time_since_epoch().count();
        tick.get<Tag>(bellwether)->number = salt;
    });
}

inline void stale_cache(ss::Builder& game) {
    const auto cache = game.cache<std::int64_t>("wool");
    game.system("bad.appraise", [cache](ss::Tick& tick) {
        std::int64_t& wool = *tick.cache(cache);
        if (wool == 0) wool = 1 + tick.get<Sheep>(bellwether)->wool;
        tick.get<Tag>(bellwether)->number = wool;
    });
}

inline void drawing_writes(ss::Builder& game) {
    game.frame_buffer("outline", [](const ss::View& view, ss::Player, ss::FrameBuffer&) {
        if (view.tick() == 7) const_cast<Tag*>(view.get<Tag>(bellwether))->number = 5;
    });
}

// What the end of one match leaves is read early in the next.
inline void left_over(ss::Builder& game) {
    game.system("bad.recall", [](ss::Tick& tick) {
        static bool has_ended = false;
        if (tick.tick() == 2 && has_ended) tick.get<Tag>(bellwether)->number = 1;
        if (tick.tick() == 15) has_ended = true;
    });
}

// Wrong only once a match with another seed has been played.
inline void first_seed_kept(ss::Builder& game) {
    game.system("bad.omen", [](ss::Tick& tick) {
        if (tick.tick() != 1) return;
        const auto drawn = tick.random().range(0, 999999);
        static const auto first = drawn;
        static std::int64_t strangers = 0;
        if (drawn != first) tick.get<Tag>(bellwether)->number = ++strangers;
    });
}

// Right in any order and any batches, as long as the stepping thread runs them all.
inline void thread_local_value(ss::Builder& game) {
    static thread_local std::int64_t bonus = 0;
    game.start_system("prepare", [](ss::Tick&) { bonus = 7; });
    game.parallel_system("bad.reward", [](ss::Step& step, Tag& tag) {
        if (step.tick() == 3) tag.number = bonus;
    });
}

inline void bleating(ss::Builder& game, const char* sender, std::int64_t (*volume)(),
                     void (*hear)(ss::Tick&, std::int64_t)) {
    game.parallel_system(sender, [volume](ss::Step& step, const Sheep&) {
        if (step.tick() == 5 && step.entity() == bellwether) step.send({}, Bleat{0, volume()});
    });
    game.on_message(
        [hear](ss::Tick& tick, ss::Message<Bleat> bleat) { hear(tick, bleat->volume); });
}

inline std::int64_t constant() { return 1; }

inline std::int64_t counted() {
    static std::int64_t count = 0;
    return ++count;
}

inline void static_in_sender(ss::Builder& game) {
    bleating(game, "bad.call", counted, [](ss::Tick& tick, std::int64_t volume) {
        tick.get<Tag>(bellwether)->number = volume;
    });
}

inline void static_in_handler(ss::Builder& game) {
    bleating(game, "flock.call", constant,
             [](ss::Tick& tick, std::int64_t) { tick.get<Tag>(bellwether)->number = counted(); });
}

inline void failing_handler(ss::Builder& game) {
    bleating(game, "flock.call", constant, [](ss::Tick& tick, std::int64_t) { tick.fail("deaf"); });
}

inline void static_in_event(ss::Builder& game) {
    game.event<Startled>(ss::Audience::all);
    game.system("bad.startle", [](ss::Tick& tick) { tick.emit(ss::world, Startled{counted()}); });
}

inline void crash_in_second_match(ss::Builder& game) {
    game.system("bad.quit", [](ss::Tick& tick) {
        if (tick.tick() == 9 && counted() == 2) std::_Exit(70);
    });
}

inline const std::map<std::string, void (*)(ss::Builder&)> mistakes = {
    {"none", [](ss::Builder&) {}},
    {"static-counter", static_counter},
    {"static-counter-with-reset", static_counter_with_reset},
    {"captured-variable", captured_variable},
    {"data-race", data_race},
    {"kept-pointer", kept_pointer},
    {"write-through-const", write_through_const},
    {"undeclared-write", undeclared_write},
    {"address-order", address_order},
    {"wall-clock", wall_clock},
    {"extra-draw", extra_draw},
    {"process-constant", process_constant},
    {"stale-cache", stale_cache},
    {"drawing-writes", drawing_writes},
    {"left-over", left_over},
    {"first-seed-kept", first_seed_kept},
    {"thread-local-value", thread_local_value},
    {"static-in-sender", static_in_sender},
    {"static-in-handler", static_in_handler},
    {"failing-handler", failing_handler},
    {"static-in-event", static_in_event},
    {"crash-in-second-match", crash_in_second_match},
};
