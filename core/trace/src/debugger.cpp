#include "debugger.hpp"

#include <evscope/bus.hpp>

#include <algorithm>

namespace evscope::detail {

struct Debugger::Applier {
    using Refusal = std::optional<std::string>;

    static constexpr std::size_t max_breakpoints = 256;

    Debugger& debugger;
    Claims& claims;
    Controls& bus;
    Capabilities can = bus.capabilities();

    static Refusal unavailable(std::string_view what) { return "This bus does not offer " + std::string{what} + "."; }
    static Refusal unless(bool found, std::string_view what) {
        return found ? Refusal{} : "The bus has no such " + std::string{what} + ".";
    }
    static Refusal too_large(std::string_view what) {
        return std::string{what} + " is at most " + std::to_string(max_event_count) + ".";
    }

    Refusal operator()(const command::SetMaxPerFrame& set) const {
        if (!can.cap || set.value > max_event_count) {
            return can.cap ? too_large("MAX_PER_FRAME") : unavailable("a cap that can be changed");
        }
        bus.set_max_per_frame(set.value);
        return {};
    }

    Refusal operator()(const command::SetTimeBudget& set) const {
        if (!can.budget || set.value < Duration::zero()) {
            return can.budget ? "A time budget can't be negative." : unavailable("a time budget");
        }
        bus.set_time_budget(set.value);
        return {};
    }

    Refusal operator()(const command::SetPriority& set) const {
        return can.category_tuning ? unless(bus.set_priority(set.category, set.value), "category")
                                   : unavailable("priorities");
    }

    Refusal operator()(const command::SetLimit& set) const {
        if (!can.category_tuning || set.value > max_event_count) {
            return can.category_tuning ? too_large("A limit") : unavailable("limits");
        }
        return unless(bus.set_limit(set.category, set.value, set.overflow), "category");
    }

    Refusal operator()(const command::Hold& hold) const {
        if (!can.hold) {
            return unavailable("holding or stepping");
        }
        if (hold.held) {
            claims.holds = true;
        } else {
            for (auto& [tap, others] : debugger.claims_) {
                others.holds = false;
            }
        }
        debugger.update_hold(bus);
        return {};
    }

    Refusal operator()(const command::StepFrame& /*step*/) const {
        debugger.frame_steps_ += can.hold ? 1 : 0;
        return (*this)(command::Hold{});
    }

    Refusal operator()(const command::StepEvent& /*step*/) const {
        debugger.event_steps_ += can.hold ? 1 : 0;
        return (*this)(command::Hold{});
    }

    Refusal operator()(const command::SetBreakpoint& set) const {
        if (!can.hold) {
            return unavailable("breakpoints");
        }
        if (claims.breakpoints.size() >= max_breakpoints && !claims.breakpoints.contains(set.id)) {
            return "A debugger may have at most " + std::to_string(max_breakpoints) + " breakpoints.";
        }
        Filter filter = Filter::parse(set.filter);
        if (const auto& error = filter.error()) {
            return "The breakpoint's filter is wrong at character " + std::to_string(error->position + 1) + ": " +
                   error->message;
        }
        claims.breakpoints.insert_or_assign(set.id, Breakpoint{set.filter, std::move(filter)});
        return {};
    }

    Refusal operator()(const command::ClearBreakpoint& clear) const {
        claims.breakpoints.erase(clear.id);
        return {};
    }

    Refusal operator()(const command::MuteCategory& set) const {
        return mute(&Claims::muted_categories, set.category, set.muted, "category");
    }

    Refusal operator()(const command::MuteSubscriber& set) const {
        return mute(&Claims::muted_subscribers, set.subscriber, set.muted, "subscriber");
    }

    Refusal operator()(const command::Post& post) const {
        if (!can.post) {
            return unavailable("posting from a debugger");
        }
        return bus.post(post.category, post.payload, post.untyped)
                   ? Refusal{}
                   : "Nothing was posted: the category's type can't be built from these fields, or a text or list in "
                     "them was cut short.";
    }

    /// Unmuting is for everyone, so that a banner can be lifted by whoever sees it.
    template <class Id> Refusal mute(std::set<Id> Claims::* muted_ids, Id id, bool muted, std::string_view what) const {
        if (!can.mute) {
            return unavailable("muting");
        }
        const bool found = bus.mute(id, muted);
        if (found && muted) {
            (claims.*muted_ids).insert(id);
        } else {
            for (auto& [tap, others] : debugger.claims_) {
                (others.*muted_ids).erase(id);
            }
        }
        return unless(found, what);
    }
};

std::optional<std::string> Debugger::apply(const Tap& from, const Command& command, Controls& bus) {
    if (from.read_only()) {
        return "This link is read-only.";
    }
    return std::visit(Applier{*this, claims_[&from], bus}, command);
}

void Debugger::forget(const Tap& tap, Controls& bus) {
    const auto gone = claims_.extract(&tap);
    if (gone.empty()) {
        return;
    }
    const auto unmute = [&](auto muted_ids) {
        for (const auto id : gone.mapped().*muted_ids) {
            if (std::ranges::none_of(claims_,
                                     [&](const auto& other) { return (other.second.*muted_ids).contains(id); })) {
                bus.mute(id, false);
            }
        }
    };
    unmute(&Claims::muted_categories);
    unmute(&Claims::muted_subscribers);
    update_hold(bus);
}

void Debugger::update_hold(Controls& bus) {
    held_ = std::ranges::any_of(claims_, [](const auto& each) { return each.second.holds; });
    if (!held_) {
        frame_steps_ = event_steps_ = 0;
    }
    bus.set_held(held_);
}

bool Debugger::has_breakpoints() const noexcept {
    return std::ranges::any_of(claims_, [](const auto& each) { return !each.second.breakpoints.empty(); });
}

bool Debugger::begin_drain() noexcept {
    stepping_frame_ = frame_steps_ > 0;
    frame_steps_ -= stepping_frame_ ? 1 : 0;
    return std::ranges::any_of(claims_, [](const auto& each) {
        const Claims& claims = each.second;
        return claims.holds || !claims.breakpoints.empty() || !claims.muted_categories.empty() ||
               !claims.muted_subscribers.empty();
    });
}

Debugger::Verdict Debugger::next_event() noexcept {
    if (!held_ || stepping_frame_) {
        return Verdict::run;
    }
    if (event_steps_ == 0) {
        return Verdict::hold;
    }
    --event_steps_;
    return Verdict::step;
}

const std::string* Debugger::break_at(const EventFacts& event, Controls& bus) {
    for (auto& [tap, claims] : claims_) {
        for (const auto& [id, breakpoint] : claims.breakpoints) {
            if (breakpoint.filter.matches(event)) {
                claims.holds = true;
                frame_steps_ = 0;
                update_hold(bus);
                return &breakpoint.text;
            }
        }
    }
    return nullptr;
}

} // namespace evscope::detail
