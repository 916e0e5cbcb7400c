// How a system is declared.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "detail/describe.hpp"

namespace ss {

/// When a system runs. A tick applies input, commands and timers, then runs early, update and late.
enum class Phase : std::uint32_t {
    /// Once, to read the set-up and produce tick 0.
    start = SS_PHASE_START,
    early = SS_PHASE_EARLY,
    update = SS_PHASE_UPDATE,
    late = SS_PHASE_LATE,
};

/// A system's stable ID and its place in the running order. Systems are ordered by phase, then by
/// `before`, `after` and `last`, then by ID. A plain ID converts to a system in `Phase::update`.
class System {
public:
    System(std::string id) : id_(std::move(id)) {}
    System(const char* id) : id_(id ? id : "") {}

    /// Runs it in another phase.
    System& phase(Phase when) {
        phase_ = when;
        return *this;
    }
    /// Runs it after the other systems of its phase, except those that are also `last` or must run
    /// after it.
    System& last() {
        is_last_ = true;
        return *this;
    }
    /// Runs it after the system with this ID, which must exist.
    System& after(std::string id) {
        after_.push_back(std::move(id));
        return *this;
    }
    /// Runs it before the system with this ID, which must exist.
    System& before(std::string id) {
        before_.push_back(std::move(id));
        return *this;
    }

    /// Makes a parallel system skip entities that have the component `T`.
    template <class T>
    System& without() {
        return touch(detail::type_as<T, detail::Role::component>(), SS_ACCESS_WITHOUT);
    }
    /// Lets a parallel system read the component or list `T` of any entity. It may not write it.
    template <class T>
    System& looks_up() {
        return touch(detail::type_as<T, detail::Role::component, detail::Role::list>(),
                     SS_ACCESS_LOOKUP);
    }
    /// Lets a parallel system edit its own entity's list of `T`.
    template <class T>
    System& edits_list() {
        return touch(detail::type_as<T, detail::Role::list>(), SS_ACCESS_EDIT_LIST);
    }

private:
    friend class Builder;

    System& touch(const ss_type* type, std::uint32_t access) {
        terms_.push_back({type, access});
        return *this;
    }

    // Calls `declare` with this system's options, whose pointers live until it returns.
    template <class Declare>
    void with_options(std::vector<ss_term> terms, const Declare& declare) const {
        const std::vector<const char*> earlier = c_strings(after_), later = c_strings(before_);
        for (const ss_term& term : terms_) terms.push_back(term);
        ss_system_options options = ss_system_options_default(id_.c_str());
        options.phase = static_cast<std::uint32_t>(phase_);
        options.is_last = is_last_;
        options.after = earlier.data();
        options.after_count = earlier.size();
        options.before = later.data();
        options.before_count = later.size();
        options.terms = terms.data();
        options.term_count = terms.size();
        declare(&options);
    }

    static std::vector<const char*> c_strings(const std::vector<std::string>& ids) {
        std::vector<const char*> pointers;
        pointers.reserve(ids.size());
        for (const std::string& id : ids) pointers.push_back(id.c_str());
        return pointers;
    }

    std::string id_;
    Phase phase_ = Phase::update;
    bool is_last_ = false;
    std::vector<std::string> after_, before_;
    std::vector<ss_term> terms_;
};

}  // namespace ss
