#include "debugger.hpp"

#include <algorithm>

namespace evscope::ui {
namespace {

/// Long enough for a slow link to answer; after that a refused change stops showing.
constexpr int frames_to_confirm = 60;
constexpr std::ptrdiff_t undo_steps = 256;

std::optional<CategoryId> tuned_category(const Command& what) {
    if (const auto* priority = std::get_if<command::SetPriority>(&what)) {
        return priority->category;
    }
    const auto* limit = std::get_if<command::SetLimit>(&what);
    return limit != nullptr ? std::optional{limit->category} : std::nullopt;
}

bool same_setting(const Command& a, const Command& b) {
    return a.index() == b.index() && tuned_category(a) == tuned_category(b);
}

} // namespace

bool in_branch(const Model& model, NodeId node, NodeId branch) {
    while (node != branch && node != NodeId::root) {
        node = model.tree()[raw(node)].parent;
    }
    return node == branch;
}

void Debugger::update() {
    for (Pending& pending : pending_) {
        pending.frames_left = reported(pending.command) == pending.command ? 0 : pending.frames_left - 1;
    }
    std::erase_if(pending_, [](const Pending& pending) { return pending.frames_left <= 0; });
    mute_outside_solo();
}

Capabilities Debugger::capabilities() const {
    constexpr Capabilities none{false, false, false, false, false, false};
    return sink_ != nullptr && !model_.ended() ? model_.source().capabilities : none;
}

std::string_view Debugger::lacks(bool Capabilities::* ability) const {
    return capabilities().*ability ? ""
           : sink_ == nullptr      ? "Unavailable: a capture cannot be changed."
           : model_.ended()        ? "Unavailable: the game has ended."
                                   : "Unavailable: this source does not allow it.";
}

std::string_view Debugger::lacks(const Command& command) const {
    return lacks(capability_for(command));
}

std::optional<Command> Debugger::reported(const Command& like) const {
    if (is_one_of<command::SetMaxPerFrame>(like)) {
        return command::SetMaxPerFrame{model_.settings().max_per_frame};
    }
    if (is_one_of<command::SetTimeBudget>(like)) {
        return command::SetTimeBudget{model_.settings().time_budget};
    }
    const std::optional<CategoryId> id = tuned_category(like);
    const CategoryInfo* category = id ? model_.category(*id) : nullptr;
    if (category == nullptr) {
        return std::nullopt;
    }
    if (is_one_of<command::SetPriority>(like)) {
        return command::SetPriority{*id, category->priority};
    }
    return command::SetLimit{*id, category->limit, category->overflow};
}

std::optional<Command> Debugger::expected(const Command& like) const {
    for (const Pending& pending : pending_) {
        if (same_setting(pending.command, like)) {
            return pending.command;
        }
    }
    return reported(like);
}

std::uint64_t Debugger::cap() const {
    return std::get<command::SetMaxPerFrame>(*expected(command::SetMaxPerFrame{})).value;
}

Duration Debugger::budget() const {
    return std::get<command::SetTimeBudget>(*expected(command::SetTimeBudget{})).value;
}

bool Debugger::send(Command command) {
    if (const std::string_view reason = lacks(command); !reason.empty()) {
        log_.add(LogLevel::warning, reason);
        return false;
    }
    if (reported(command)) {
        std::erase_if(pending_, [&](const Pending& pending) { return same_setting(pending.command, command); });
        pending_.push_back({command, frames_to_confirm});
    }
    sink_->submit(std::move(command));
    return true;
}

bool Debugger::submit(Command command, Step step) {
    const std::optional<Command> before = expected(command);
    if (!send(command)) {
        return false;
    }
    if (!before || *before == command) {
        return true;
    }
    history_.resize(done_);
    if (step == Step::continued && !history_.empty() && same_setting(history_.back().after, command)) {
        history_.back().after = std::move(command);
    } else {
        history_.push_back({*before, std::move(command), step == Step::joined});
    }
    if (std::ranges::count(history_, false, &Change::joined) > undo_steps) {
        history_.erase(history_.begin(),
                       std::ranges::find(history_.begin() + 1, history_.end(), false, &Change::joined));
    }
    done_ = history_.size();
    return true;
}

void Debugger::submit_together(std::span<const Command> commands) {
    bool begun = false;
    for (const Command& command : commands) {
        const bool changes = expected(command).value_or(command) != command;
        begun = (submit(command, begun ? Step::joined : Step::separate) && changes) || begun;
    }
}

void Debugger::undo() {
    while (can_undo() && send(history_[done_ - 1].before)) {
        if (!history_[--done_].joined) {
            return;
        }
    }
}

void Debugger::redo() {
    while (can_redo() && send(history_[done_].after)) {
        ++done_;
        if (!can_redo() || !history_[done_].joined) {
            return;
        }
    }
}

std::string Debugger::add_breakpoint(std::string_view filter) {
    const Filter parsed = Filter::parse(filter);
    if (parsed.error()) {
        return "At column " + std::to_string(parsed.error()->position + 1) + ": " + parsed.error()->message;
    }
    if (const std::string_view reason = lacks(&Capabilities::hold); !reason.empty()) {
        return std::string{reason};
    }
    if (std::ranges::find(breakpoints_, filter, &Breakpoint::filter) == breakpoints_.end()) {
        breakpoints_.push_back({BreakpointId{++last_breakpoint_}, std::string{filter}});
        send(command::SetBreakpoint{breakpoints_.back().id, breakpoints_.back().filter});
    }
    return {};
}

bool Debugger::remove_breakpoint(BreakpointId id) {
    const bool known = std::erase_if(breakpoints_, [id](const Breakpoint& point) { return point.id == id; }) > 0;
    if (known && capabilities().hold) {
        send(command::ClearBreakpoint{id});
    }
    return known;
}

void Debugger::solo(std::optional<NodeId> branch) {
    if (branch && !capabilities().mute) {
        log_.add(LogLevel::warning, lacks(&Capabilities::mute));
        return;
    }
    // Those that the next solo leaves muted must stay ours, although the model already shows them as muted.
    std::erase_if(muted_by_solo_, [&](CategoryId id) {
        const bool freed = !branch || in_branch(model_, model_.category(id)->node, *branch);
        if (freed && capabilities().mute) {
            send(command::MuteCategory{id, false});
        }
        return freed;
    });
    solo_ = branch;
    categories_soloed_ = 0;
    mute_outside_solo();
}

void Debugger::mute_outside_solo() {
    if (!solo_ || !capabilities().mute) {
        return;
    }
    for (const CategoryInfo& category : model_.categories().subspan(categories_soloed_)) {
        const bool known = model_.category(category.id) == &category;
        if (known && !category.muted && !in_branch(model_, category.node, *solo_)) {
            send(command::MuteCategory{category.id, true});
            muted_by_solo_.push_back(category.id);
        }
    }
    categories_soloed_ = model_.categories().size();
}

void Debugger::mute_branch(NodeId branch, bool muted) {
    const CategoryNode& node = model_.tree()[raw(branch)];
    if (node.category) {
        send(command::MuteCategory{*node.category, muted});
    }
    for (const NodeId child : node.children) {
        mute_branch(child, muted);
    }
}

void Debugger::unmute_all() {
    solo(std::nullopt);
    for (const CategoryId category : model_.muted_categories()) {
        send(command::MuteCategory{category, false});
    }
    for (const SubscriberId subscriber : model_.muted_subscribers()) {
        send(command::MuteSubscriber{subscriber, false});
    }
}

} // namespace evscope::ui
