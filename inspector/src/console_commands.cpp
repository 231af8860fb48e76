// The console's own commands. Each answers only if it has something to say that the panels do not show.
#include "actions.hpp"
#include "console.hpp"
#include "toolbar.hpp"
#include "widgets/text.hpp"

#include <charconv>
#include <set>

namespace evscope::ui {
namespace {

using Words = std::vector<std::string>;
using Text = std::string_view;

/// Empty text is no error.
ConsoleReply failure(std::string text) {
    return {std::move(text), LogLevel::error};
}

ConsoleReply no_such(Text kind, Text name) {
    return failure(name.empty() ? "Name a " + std::string{kind} + '.'
                                : "There is no " + std::string{kind} + " called " + quote(name) + '.');
}

std::optional<std::uint64_t> parse_id(Text text) {
    text.remove_prefix(text.starts_with('#') ? 1 : 0);
    std::uint64_t id = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional{id} : std::nullopt;
}

Words category_names(const Model& model) {
    Words names;
    for (const CategoryNode& node : model.tree()) {
        if (node.category) {
            names.push_back(model.category(*node.category)->name);
        }
    }
    std::ranges::sort(names);
    return names;
}

/// Categories, the patterns that cover their branches, and subscribers.
Words target_names(const Model& model, Text before) {
    if (!before.empty()) {
        return {};
    }
    std::set<std::string> others;
    for (const CategoryNode& node : model.tree()) {
        if (node.depth > 0 && !node.children.empty()) {
            others.insert(node.path + ".*");
        }
    }
    for (const SubscriberInfo& subscriber : model.subscribers()) {
        if (subscriber.active && !subscriber.name.empty()) {
            others.insert(subscriber.name);
        }
    }
    Words names = category_names(model);
    names.insert(names.end(), others.begin(), others.end());
    return names;
}

ConsoleReply cap(Session& session, Text text) {
    return text.empty() ? ConsoleReply{"MAX_PER_FRAME is " + cap_text(session.debugger.cap())}
                        : failure(set_cap(session, text));
}

ConsoleReply budget(Session& session, Text text) {
    return text.empty() ? ConsoleReply{"The budget is " + budget_text(session.debugger.budget())}
                        : failure(set_budget(session, text));
}

ConsoleReply priority(Session& session, const CategoryInfo& category, Text text) {
    if (text.empty()) {
        return {printable(category.name) + " has " + std::string{to_string(category.priority)} + " priority"};
    }
    for (const Priority value : {Priority::high, Priority::normal, Priority::low}) {
        if (equal_ignoring_case(text, to_string(value))) {
            session.debugger.submit(command::SetPriority{category.id, value});
            return {};
        }
    }
    return failure("A priority is high, normal or low, not " + quote(text) + '.');
}

ConsoleReply limit(Session& session, const CategoryInfo& category, Text text) {
    if (text.empty()) {
        return {"The limit of " + printable(category.name) + " is " +
                (category.limit == 0 ? "off" : format_count(category.limit))};
    }
    const std::string count = take_word(text);
    for (const Overflow overflow : {Overflow::refuse, Overflow::drop_oldest}) {
        if (text.empty() ? overflow == category.overflow : text == to_string(overflow)) {
            return failure(set_limit(session, category.id, count, overflow));
        }
    }
    return failure("At its limit a category can refuse or drop_oldest, not " + quote(text) + '.');
}

ConsoleReply post_fields(Session& session, CategoryId category, bool untyped, const FieldType& type,
                         const FieldValue& start, Text text) {
    ParsedValue parsed = text.empty() ? ParsedValue{start} : parse_value(type, text, start);
    if (untyped && !text.empty() && !text.starts_with('{') && !text.starts_with("text=") &&
        !text.starts_with("args=")) {
        parsed = {start};
        parsed.value.items.front().text = text;
    }
    if (parsed.error.empty()) {
        session.debugger.submit(command::Post{category, encode_payload(type, parsed.value), untyped});
    }
    return failure(parsed.error);
}

ConsoleReply post(Session& session, const CategoryInfo& category, Text text) {
    if (const Text reason = cannot_post(session, category); !reason.empty()) {
        return failure(std::string{reason});
    }
    const bool untyped = category.type_name.empty();
    const FieldType& type = untyped ? message_schema() : category.schema;
    return post_fields(session, category.id, untyped, type, default_value(type), text);
}

ConsoleReply post_again(Session& session, Text text) {
    const std::string id = take_word(text);
    const std::optional<EventInfo> event = session.model.event(EventId{parse_id(id).value_or(0)});
    if (!event) {
        return failure("There is no event " + quote(id) + " in the history.");
    }
    if (const Text reason = cannot_repost(session, *event); !reason.empty()) {
        return failure(std::string{reason});
    }
    return post_fields(session, event->category, event->untyped, *event->schema,
                       *decode_payload(*event->schema, event->payload), text);
}

ConsoleReply mute(Session& session, Text text, bool muted) {
    if (const Text reason = session.debugger.lacks(&Capabilities::mute); !reason.empty()) {
        return failure(std::string{reason});
    }
    const std::string name = take_word(text);
    if (name.empty() && !muted) {
        session.debugger.unmute_all();
        return {};
    }
    std::vector<Command> commands;
    for (const CategoryInfo& category : session.model.categories()) {
        if (!name.empty() && matches_pattern(name, category.name)) {
            commands.emplace_back(command::MuteCategory{category.id, muted});
        }
    }
    if (commands.empty() && !name.empty()) {
        for (const SubscriberId id : find_subscribers(session.model, name)) {
            if (session.model.subscriber(id)->active) {
                commands.emplace_back(command::MuteSubscriber{id, muted});
            }
        }
    }
    for (const Command& command : commands) {
        session.debugger.submit(command);
    }
    return commands.empty() ? no_such("category or subscriber", name) : ConsoleReply{};
}

ConsoleReply solo(Session& session, Text text) {
    std::string name = take_word(text);
    if (name.empty()) {
        session.debugger.solo(std::nullopt);
        return {};
    }
    name.resize(name.size() - (name.ends_with(".*") ? 2 : 0));
    const std::span<const CategoryNode> tree = session.model.tree();
    const auto node = std::ranges::find(tree, name, &CategoryNode::path);
    if (node == tree.end()) {
        return no_such("category", name);
    }
    session.debugger.solo(static_cast<NodeId>(node - tree.begin()));
    return {};
}

ConsoleReply step(Session& session, Text text) {
    if (!text.empty() && text != "frame" && text != "event") {
        return failure("Step a frame or an event, not " + quote(text) + '.');
    }
    session.debugger.submit(text == "event" ? Command{command::StepEvent{}} : Command{command::StepFrame{}});
    return {};
}

ConsoleReply add_breakpoint(Session& session, Text filter) {
    if (!filter.empty()) {
        break_on(session, filter);
        return {};
    }
    std::string list;
    for (const Breakpoint& point : session.debugger.breakpoints()) {
        list += std::to_string(raw(point.id)) + ": " + (point.filter.empty() ? "any event" : printable(point.filter)) +
                '\n';
    }
    return {list.empty() ? "There are no breakpoints." : list};
}

ConsoleReply remove_breakpoints(Session& session, Text text) {
    bool found = text.empty();
    for (const Breakpoint& point : std::vector{session.debugger.breakpoints()}) {
        if (text.empty() || parse_id(text) == raw(point.id)) {
            found = session.debugger.remove_breakpoint(point.id);
        }
    }
    return found ? ConsoleReply{} : no_such("breakpoint", text);
}

ConsoleReply freeze(Session& session, Text text) {
    const std::optional<std::uint64_t> frame = text.empty() ? raw(session.model.now()) : parse_id(text);
    if (!frame) {
        return failure("A frame is a whole number, not " + quote(text) + '.');
    }
    session.scrub_to(FrameId{*frame});
    return {};
}

ConsoleReply select(Session& session, Text text) {
    const Model& model = session.model;
    const std::string name = take_word(text);
    const std::vector<SubscriberId> subscribers =
        name.empty() ? std::vector<SubscriberId>{} : find_subscribers(model, name);
    const auto owner = std::ranges::find(model.owners(), name, &OwnerInfo::name);
    if (const CategoryInfo* category = model.find_category(name)) {
        session.select(category->id);
    } else if (const auto frame = parse_id(text); frame && name == "frame") {
        session.select(FrameId{*frame});
    } else if (const auto event = parse_id(name); event && model.event(EventId{*event})) {
        session.select(EventId{*event});
    } else if (!subscribers.empty()) {
        session.select(subscribers.back());
    } else if (!name.empty() && owner != model.owners().end()) {
        session.select(owner->id);
    } else {
        return no_such("category, subscriber, owner or event", name);
    }
    session.panel_request = Panel::details;
    return {};
}

ConsoleReply why(Session& session, Console& console, Text text) {
    const std::string name = take_word(text);
    if (name.empty()) {
        return no_such("category or subscriber", name);
    }
    const std::vector<SubscriberId> subscribers = find_subscribers(session.model, name);
    const bool of_subscriber = !subscribers.empty() && session.model.find_category(name) == nullptr;
    console.ask({name, of_subscriber ? subscribers.back() : SubscriberId::none});
    return {};
}

ConsoleReply silence(ProblemWatch& problems, Text text) {
    const std::string entry = take_word(text);
    if (!parse_rule(entry)) {
        return no_such("rule", entry);
    }
    problems.silence(entry);
    return {};
}

Words rule_names(Text) {
    Words names;
    for (std::size_t rule = 0; rule < rule_count; ++rule) {
        names.emplace_back(to_string(static_cast<Rule>(rule)));
    }
    return names;
}

Words field_names(const Model& model, Text before) {
    Words names;
    if (const CategoryInfo* category = model.find_category(take_word(before))) {
        for (const FieldType& member : category->schema.members) {
            names.push_back(member.name + '=');
        }
    }
    return names;
}

/// Turns the functions above into what a ConsoleCommand holds.
struct Binder {
    Session& session;

    auto operator()(ConsoleReply (*run)(Session&, Text)) const {
        return [&target = session, run](Text text) { return run(target, text); };
    }
    /// The first word must name a category.
    auto operator()(ConsoleReply (*run)(Session&, const CategoryInfo&, Text)) const {
        return [&target = session, run](Text text) {
            const std::string name = take_word(text);
            const CategoryInfo* category = name.empty() ? nullptr : target.model.find_category(name);
            return category != nullptr ? run(target, *category, text) : no_such("category", name);
        };
    }
    /// For a command that takes no arguments.
    auto operator()(void (*run)(Session&)) const {
        return [&target = session, run](Text text) {
            if (text.empty()) {
                run(target);
            }
            return failure(text.empty() ? "" : "That command takes no arguments.");
        };
    }
    [[nodiscard]] auto category_then(Words words) const {
        return [&model = session.model, words = std::move(words)](Text before) {
            return before.empty() ? category_names(model) : words;
        };
    }
};

} // namespace

std::vector<ConsoleCommand> built_in_commands(Session& session, ProblemWatch& problems, Console& console) {
    const Binder bind{session};
    const Model& model = session.model;
    const auto targets = [&model](Text before) { return target_names(model, before); };
    const std::string filter{filter_argument};
    return {
        {"MAX_PER_FRAME", "[N]", "Show or set the most queued events that one drain handles.", bind(cap)},
        {"budget", "[TIME|off]", "Show or set a drain's time budget, such as 2ms.", bind(budget)},
        {"priority", "CATEGORY [high|normal|low]", "Show or set a category's priority.", bind(priority),
         bind.category_then({"high", "normal", "low"})},
        {"limit", "CATEGORY [N|off] [drop_oldest]", "Show or set how many of a category's events may wait.",
         bind(limit), bind.category_then({"off", "refuse", "drop_oldest"})},
        {"undo", "", "Undo the last tuning change.", bind(+[](Session& s) { s.debugger.undo(); })},
        {"redo", "", "Make it again.", bind(+[](Session& s) { s.debugger.redo(); })},
        {"post", "CATEGORY [FIELD=VALUE ...]", "Queue an event.", bind(post),
         [&model](Text before) { return before.empty() ? category_names(model) : field_names(model, before); }},
        {"repost", "EVENT [FIELD=VALUE ...]", "Queue a recorded event again, with any fields changed.",
         bind(post_again)},
        {"mute", "NAME", "Mute a category, a pattern such as ai.*, or a subscriber.",
         [&session](Text text) { return mute(session, text, true); }, targets},
        {"unmute", "[NAME]", "Lift one mute, or all.", [&session](Text text) { return mute(session, text, false); },
         targets},
        {"solo", "[CATEGORY]", "Mute all other categories; with no name, stop.", bind(solo), bind.category_then({})},
        {"hold", "", "Hold the queue.", bind(+[](Session& s) { s.debugger.submit(command::Hold{true}); })},
        {"resume", "", "Let it go.", bind(+[](Session& s) { s.debugger.submit(command::Hold{false}); })},
        {"step", "[frame|event]", "Let one drain or one event through, then hold.", bind(step),
         [](Text) { return Words{"frame", "event"}; }},
        {"break", filter, "Hold before a matching event, as in wait>3 or depth>500; or list.", bind(add_breakpoint)},
        {"unbreak", "[NUMBER]", "Remove one breakpoint, or all.", bind(remove_breakpoints)},
        {"freeze", "[FRAME]", "Freeze the view while the game runs on.", bind(freeze)},
        {"live", "", "Unfreeze it.", bind(+[](Session& s) { s.freeze(false); })},
        {"filter", filter, "Filter the Event log.",
         [&session](Text text) {
             session.show_in_log(std::string{text});
             return ConsoleReply{};
         }},
        {"select", "NAME|EVENT|frame N", "Select something, and show it in Details.", bind(select), targets},
        {"why", "NAME", "Say why a category or subscriber did not fire.",
         [&session, &console](Text text) { return why(session, console, text); }, targets},
        {"silence", "RULE[:SUBJECT]", "Stop listing a problem, or a kind of problem.",
         [&problems](Text text) { return silence(problems, text); }, rule_names},
        {"unsilence", "RULE[:SUBJECT]", "List it again.",
         [&problems](Text text) {
             const std::string entry = take_word(text);
             return problems.unsilence(entry) ? ConsoleReply{} : no_such("silenced problem", entry);
         },
         [&problems](Text) { return problems.silenced(); }},
        {"clear", "", "Empty the Output log.", bind(+[](Session& s) { s.log.clear(); })},
    };
}

} // namespace evscope::ui
