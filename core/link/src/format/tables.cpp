// To store a new field or record, add it here. Older readers skip it, and older captures leave it at its default.
// A new enumerator, or a new meaning for a name, needs a new format version. docs/format.md lists all names.
#include "tables.hpp"

namespace evscope::wire {
namespace {

/// The last valid value of each enumeration. Ids and plain integers may have any.
template <class Value> constexpr std::uint64_t last_value = UINT64_MAX >> (64 - 8 * sizeof(Value));
template <> constexpr std::uint64_t last_value<bool> = 1;
template <> constexpr std::uint64_t last_value<Level> = raw(Level::trace);
template <> constexpr std::uint64_t last_value<Priority> = raw(Priority::low);
template <> constexpr std::uint64_t last_value<Overflow> = raw(Overflow::drop_oldest);
template <> constexpr std::uint64_t last_value<Method> = raw(Method::debugger);
template <> constexpr std::uint64_t last_value<Outcome> = raw(Outcome::cancelled);
template <> constexpr std::uint64_t last_value<StopReason> = raw(StopReason::refused);
template <> constexpr std::uint64_t last_value<NoticeKind> = raw(NoticeKind::breakpoint);

/// Is shown the fields of one record, and notes where each lies.
class Fields {
public:
    template <class Record>
    explicit Fields(const Record& record) : record_{reinterpret_cast<const char*>(std::addressof(record))} {}

    template <class Value> Fields& operator()(std::string_view name, const Value& field) {
        Column column{.name = name,
                      .offset = static_cast<std::size_t>(reinterpret_cast<const char*>(&field) - record_)};
        if constexpr (std::is_same_v<Value, std::string>) {
            column.storage = Storage::string;
        } else if constexpr (std::is_same_v<Value, std::vector<std::byte>>) {
            column.storage = Storage::byte_vector;
        } else if constexpr (std::is_same_v<Value, FieldType>) {
            column.storage = Storage::field_type;
        } else if constexpr (std::is_same_v<Value, std::byte>) {
            column.storage = Storage::byte;
        } else {
            static_assert(std::is_trivially_copyable_v<Value> && sizeof(Value) <= sizeof(std::uint64_t));
            column.width = sizeof(Value);
            column.max = last_value<Value>;
        }
        columns.push_back(column);
        return *this;
    }

    std::vector<Column> columns;

private:
    const char* record_;
};

// clang-format off
void list(Fields& f, const Batch& r) {
    f("frame", r.frame)("folded", r.folded)("gap", r.gap)("snapshot", r.snapshot)("last", r.last);
}
void list(Fields& f, const SourceRecord& r) {
    const Capabilities& can = r.capabilities;
    f("name", r.name)("level", r.level)("can_cap", can.cap)("can_budget", can.budget)
     ("can_tune_categories", can.category_tuning)("can_hold", can.hold)("can_mute", can.mute)("can_post", can.post);
}
void list(Fields& f, const SettingsRecord& r) {
    f("max_per_frame", r.max_per_frame)("time_budget", r.time_budget)("capacity", r.capacity)("held", r.held);
}
void list(Fields& f, const SiteRecord& r) { f("id", r.id)("file", r.file)("function", r.function)("line", r.line); }
void list(Fields& f, const OwnerRecord& r) { f("id", r.id)("name", r.name); }
void list(Fields& f, const CategoryRecord& r) {
    f("id", r.id)("name", r.name)("type_name", r.type_name)("schema", r.schema)("priority", r.priority)
     ("limit", r.limit)("overflow", r.overflow)("muted", r.muted)("postable", r.postable);
}
void list(Fields& f, const SubscriberRecord& r) {
    f("id", r.id)("category", r.category)("name", r.name)("pattern", r.pattern)("mailbox", r.mailbox)
     ("owner", r.owner)("site", r.site)("once", r.once)("typed", r.typed)("muted", r.muted)("active", r.active);
}
void list(Fields& f, const PostRecord& r) {
    f("id", r.id)("cause", r.cause)("owner", r.owner)("key", r.key)("category", r.category)("site", r.site)
     ("payload_size", r.payload_size)("phase", r.phase)("thread", r.thread)("method", r.method)
     ("priority", r.priority)("untyped", r.untyped);
}
void list(Fields& f, const BacklogRecord& r) { list(f, r.post); f("posted", r.posted); }
void list(Fields& f, const std::byte& r) { f("byte", r); }
void list(Fields& f, const FateRecord& r) { f("event", r.event)("outcome", r.outcome)("survivor", r.survivor); }
void list(Fields& f, const DispatchRecord& r) {
    f("event", r.event)("start", r.start)("depth", r.depth)("outcome", r.outcome);
}
void list(Fields& f, const CallRecord& r) { f("event", r.event)("subscriber", r.subscriber)("time", r.time); }
void list(Fields& f, const MailboxRecord& r) {
    f("id", r.id)("name", r.name)("capacity", r.capacity)("delivered", r.delivered)("read", r.read)
     ("dropped", r.dropped)("reads", r.reads)("oldest_unread", r.oldest_unread)("alive", r.alive);
}
void list(Fields& f, const CountRecord& r) {
    f("category", r.category)("posted", r.posted)("dispatched", r.dispatched)("coalesced", r.coalesced)
     ("dropped", r.dropped)("queued", r.queued)("sent", r.sent)("unheard", r.unheard)("muted", r.muted)
     ("cancelled", r.cancelled)("wait_total", r.wait_total)("wait_max", r.wait_max)("handler_time", r.handler_time);
}
void list(Fields& f, const CallCountRecord& r) { f("subscriber", r.subscriber)("calls", r.calls); }
void list(Fields& f, const NoticeRecord& r) { f("kind", r.kind)("text", r.text)("event", r.event); }
void list(Fields& f, const DrainRecord& r) {
    f("start", r.start)("time", r.time)("budget", r.budget)("cap", r.cap)("dispatched", r.dispatched)
     ("remaining", r.remaining)("oldest_wait", r.oldest_wait)("passed_over_high", r.passed_over[0])
     ("passed_over_normal", r.passed_over[1])("passed_over_low", r.passed_over[2])("stopped", r.stopped);
}
void list(Fields& f, const End& r) { f("refusal", r.refusal); }

void list(Fields& f, const command::SetMaxPerFrame& r) { f("value", r.value); }
void list(Fields& f, const command::SetTimeBudget& r) { f("value", r.value); }
void list(Fields& f, const command::SetPriority& r) { f("category", r.category)("value", r.value); }
void list(Fields& f, const command::SetLimit& r) { f("category", r.category)("value", r.value)("overflow", r.overflow); }
void list(Fields& f, const command::Hold& r) { f("held", r.held); }
void list(Fields&, const command::StepFrame&) {}
void list(Fields&, const command::StepEvent&) {}
void list(Fields& f, const command::SetBreakpoint& r) { f("id", r.id)("filter", r.filter); }
void list(Fields& f, const command::ClearBreakpoint& r) { f("id", r.id); }
void list(Fields& f, const command::MuteCategory& r) { f("category", r.category)("muted", r.muted); }
void list(Fields& f, const command::MuteSubscriber& r) { f("subscriber", r.subscriber)("muted", r.muted); }
void list(Fields& f, const command::Post& r) { f("category", r.category)("payload", r.payload)("untyped", r.untyped); }
// clang-format on

template <class Record> Table describe(std::string_view name) {
    const Record record{};
    Fields fields{record};
    list(fields, record);
    return {.name = name, .columns = std::move(fields.columns)};
}

template <class Record> Rows rows_at(Record* first, std::size_t count) {
    return {reinterpret_cast<char*>(first), sizeof(Record), count};
}

template <class Record> ConstRows rows_at(const Record* first, std::size_t count) {
    return {reinterpret_cast<const char*>(first), sizeof(Record), first != nullptr ? count : 0};
}

/// For a table that has one row in a message, which `make` returns.
template <class Make> auto add_one(Make make) {
    return [make](Message& message, std::size_t count, std::size_t following, Allowance&) {
        if (count != 1 || following != 0) {
            throw FormatError{"a record that comes alone came with others"};
        }
        return rows_at(&make(message), 1);
    };
}

template <class Record> Table part(std::string_view name, std::vector<Record> Batch::* member) {
    Table table = describe<Record>(name);
    table.in_batch = [member](const Batch& batch) { return rows_at((batch.*member).data(), (batch.*member).size()); };
    table.add = [member](Message& message, std::size_t count, std::size_t following, Allowance& allowance) {
        std::vector<Record>& records = std::get<Batch>(message).*member;
        if (records.empty()) {
            allowance.spend(count + following, sizeof(Record));
            records.reserve(count + following);
        } else if (count > records.capacity() - records.size()) {
            throw FormatError{"a batch has more records than it announced"};
        }
        records.resize(records.size() + count);
        return rows_at(records.data() + records.size() - count, count);
    };
    return table;
}

template <class Record> Table part(std::string_view name, std::optional<Record> Batch::* member) {
    Table table = describe<Record>(name);
    table.in_batch = [member](const Batch& batch) { return rows_at(batch.*member ? &*(batch.*member) : nullptr, 1); };
    table.add = add_one([member](Message& message) -> Record& { return (std::get<Batch>(message).*member).emplace(); });
    return table;
}

Table per_event(Table table) {
    table.per_event = true;
    return table;
}

Table batch_table() {
    Table table = describe<Batch>("batch");
    table.completes = true;
    table.in_batch = [](const Batch& batch) { return rows_at(&batch, 1); };
    table.add = add_one([](Message& message) -> Batch& { return std::get<Batch>(message); });
    return table;
}

Table end_table() {
    Table table = describe<End>("end");
    table.completes = true;
    table.in_message = [](const Message& message) { return rows_at(std::get_if<End>(&message), 1); };
    table.add = add_one([](Message& message) -> End& { return message.emplace<End>(); });
    return table;
}

template <class Kind> Table command_table(std::string_view name) {
    Table table = describe<Kind>(name);
    table.completes = true;
    table.in_message = [](const Message& message) {
        return rows_at(std::get_if<Kind>(std::get_if<Command>(&message)), 1);
    };
    table.add = add_one([](Message& message) -> Kind& { return std::get<Kind>(message.emplace<Command>(Kind{})); });
    return table;
}

} // namespace

const std::vector<Table>& tables(Sender sender) {
    // Never destroyed: a Recorder or Server with static lifetime still writes while the program exits.
    static const auto* const from_game = new std::vector<Table>{
        part("source", &Batch::source),
        part("settings", &Batch::settings),
        part("site", &Batch::sites),
        part("owner", &Batch::owners),
        part("category", &Batch::categories),
        part("subscriber", &Batch::subscribers),
        per_event(part("backlog", &Batch::backlog)),
        per_event(part("post", &Batch::posts)),
        per_event(part("payload", &Batch::payloads)),
        per_event(part("fate", &Batch::fates)),
        per_event(part("dispatch", &Batch::dispatches)),
        per_event(part("call", &Batch::calls)),
        part("mailbox", &Batch::mailboxes),
        part("count", &Batch::counts),
        part("call_count", &Batch::call_counts),
        part("notice", &Batch::notices),
        part("drain", &Batch::drain),
        batch_table(),
        end_table(),
    };
    static const auto* const from_debugger = new std::vector<Table>{
        command_table<command::SetMaxPerFrame>("set_max_per_frame"),
        command_table<command::SetTimeBudget>("set_time_budget"),
        command_table<command::SetPriority>("set_priority"),
        command_table<command::SetLimit>("set_limit"),
        command_table<command::Hold>("hold"),
        command_table<command::StepFrame>("step_frame"),
        command_table<command::StepEvent>("step_event"),
        command_table<command::SetBreakpoint>("set_breakpoint"),
        command_table<command::ClearBreakpoint>("clear_breakpoint"),
        command_table<command::MuteCategory>("mute_category"),
        command_table<command::MuteSubscriber>("mute_subscriber"),
        command_table<command::Post>("post_event"),
    };
    static_assert(std::variant_size_v<Command> == 12, "give the new command a table");
    return sender == Sender::game ? *from_game : *from_debugger;
}

} // namespace evscope::wire
