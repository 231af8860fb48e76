// The encoding itself. These reach below the public API, to write what today's writer never would.
#include "format/stream.hpp"
#include "support.hpp"

#include <random>

using namespace evscope;
using namespace evscope::wire;
using namespace link_test;

namespace {

constexpr std::size_t ample = std::size_t{64} << 20U;

/// Feeds the decoder in pieces of `piece` bytes.
std::vector<Message> decode(Sender sender, std::string_view bytes, std::size_t piece) {
    Decoder decoder{sender, ample};
    std::vector<Message> messages;
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
        decoder.input().append(bytes.substr(at, piece));
        while (std::optional<Message> message = decoder.next()) {
            messages.push_back(std::move(*message));
        }
    }
    return messages;
}

/// Sections written by hand, as docs/format.md describes them.
class Handmade {
public:
    struct Layout {
        std::string_view name;
        std::vector<std::pair<std::string_view, int>> columns;
    };

    explicit Handmade(const std::vector<Layout>& tables) {
        Buffer body;
        body.varint(tables.size());
        for (const Layout& table : tables) {
            body.text(table.name);
            body.varint(table.columns.size());
            for (const auto& [name, type] : table.columns) {
                body.text(name);
                body.varint(type);
            }
        }
        bytes_.varint(0);
        bytes_.text(body.view());
    }

    Handmade& section(std::uint64_t table, const std::vector<std::uint64_t>& numbers) {
        Buffer body;
        for (const std::uint64_t number : numbers) {
            body.varint(number);
        }
        bytes_.varint(table);
        bytes_.text(body.view());
        return *this;
    }

    Batch read() { return std::get<Batch>(SectionReader{Sender::game, ample}.read(bytes_).value()); }

    std::string error() {
        try {
            read();
        } catch (const FormatError& error) {
            return error.what();
        }
        return "none";
    }

private:
    Buffer bytes_;
};

constexpr int integer = 0;
constexpr int text = 1;
constexpr std::uint64_t plain = 2;

/// Numbers of every width, and runs of them that suit each of the patterns.
class Numbers {
public:
    explicit Numbers(unsigned seed) : random_{seed} {}
    std::uint64_t any() { return random_() >> (random_() % 64); }
    std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
    template <class T> T next() { return static_cast<T>(any()); }
    std::string name() { return std::string(below(5), static_cast<char>(any())); }

private:
    std::mt19937_64 random_;
};

Batch random_batch(Numbers& n) {
    const auto flag = [&] { return n.below(2) == 1; };
    const auto time = [&] { return Duration{n.next<Duration::rep>()}; };
    const auto post = [&](std::uint64_t id) {
        return PostRecord{EventId{id},
                          n.next<EventId>(),
                          flag() ? OwnerId::none : n.next<OwnerId>(),
                          n.any(),
                          n.next<CategoryId>(),
                          n.next<SiteId>(),
                          static_cast<std::uint32_t>(n.below(200)),
                          n.next<std::uint32_t>(),
                          n.next<ThreadId>(),
                          static_cast<Method>(n.below(7)),
                          static_cast<Priority>(n.below(3)),
                          flag()};
    };
    Batch batch{n.next<FrameId>(), {n.any()}, flag(), flag(), flag()};
    batch.source = {n.name(), {flag(), flag(), flag(), flag(), flag(), flag()}, static_cast<Level>(flag())};
    batch.drain = {time(),
                   time(),
                   time(),
                   n.any(),
                   n.any(),
                   n.any(),
                   {n.any()},
                   {n.next<std::uint8_t>(), n.next<std::uint8_t>(), n.next<std::uint8_t>()},
                   static_cast<StopReason>(n.below(7))};
    const FieldType mood{n.name(), FieldKind::signed_integer, 2, {}, {{n.next<std::int64_t>(), n.name()}}};
    const std::uint64_t first = n.any();
    const std::uint64_t step = n.below(3) - 1;
    for (std::uint64_t i = 0, rows = n.below(flag() ? 4 : 1200); i < rows; ++i) {
        batch.settings.push_back({n.any(), time(), n.any(), flag()});
        batch.sites.push_back({n.next<SiteId>(), n.name(), n.name(), n.next<std::uint32_t>()});
        batch.owners.push_back({n.next<OwnerId>(), n.name()});
        batch.categories.push_back({n.next<CategoryId>(), n.name(), n.name(), flag() ? message_schema() : mood,
                                    static_cast<Priority>(n.below(3)), n.any(), static_cast<Overflow>(flag()), flag(),
                                    flag()});
        batch.subscribers.push_back({n.next<SubscriberId>(), n.next<CategoryId>(), n.name(), n.name(),
                                     n.next<MailboxId>(), n.next<OwnerId>(), n.next<SiteId>(), flag(), flag(), flag(),
                                     flag()});
        batch.backlog.push_back({post(first + i * 1000 + n.below(9)), n.next<FrameId>()});
        batch.posts.push_back(post(first + i * step));
        batch.payloads.insert(batch.payloads.end(),
                              batch.backlog.back().post.payload_size + batch.posts.back().payload_size,
                              n.next<std::byte>());
        batch.fates.push_back({n.next<EventId>(), static_cast<Outcome>(n.below(10)), n.next<EventId>()});
        batch.dispatches.push_back(
            {n.next<EventId>(), time(), n.next<std::uint8_t>(), static_cast<Outcome>(n.below(10))});
        batch.calls.push_back({n.next<EventId>(), n.next<SubscriberId>(), time()});
        batch.mailboxes.push_back(
            {n.next<MailboxId>(), n.name(), n.any(), n.any(), n.any(), n.any(), n.any(), n.next<EventId>(), flag()});
        batch.counts.push_back({n.next<CategoryId>(), n.any(), n.any(), n.any(), n.any(), n.any(), n.any(), n.any(),
                                n.any(), n.any(), n.any(), n.any(), time()});
        batch.call_counts.push_back({n.next<SubscriberId>(), n.any()});
        batch.notices.push_back({static_cast<NoticeKind>(n.below(3)), n.name(), n.next<EventId>()});
    }
    return batch;
}

} // namespace

TEST_CASE("any batches come back as they went in, however the bytes are cut") {
    for (unsigned seed = 0; seed < 16; ++seed) {
        CAPTURE(seed);
        Numbers numbers{seed};
        Encoder encoder{Sender::game, seed % 2 == 0 ? Effort::file : Effort::socket};
        const std::vector<Message> sent{random_batch(numbers), Batch{}, random_batch(numbers), End{"why"}};
        for (const Message& message : sent) {
            message.index() == 0 ? encoder.write(std::get<Batch>(message)) : encoder.write(std::get<End>(message));
        }
        encoder.flush();
        CHECK((decode(Sender::game, encoder.output().view(), 1 + numbers.below(5000)) == sent));
    }
}

TEST_CASE("every command comes back as it went in") {
    using namespace command;
    const std::vector<Message> sent{Command{SetMaxPerFrame{UINT64_MAX}},
                                    Command{SetTimeBudget{Duration{-5}}},
                                    Command{SetPriority{CategoryId{3}, Priority::low}},
                                    Command{SetLimit{CategoryId{4}, 9, Overflow::drop_oldest}},
                                    Command{Hold{false}},
                                    Command{StepFrame{}},
                                    Command{StepEvent{}},
                                    Command{SetBreakpoint{BreakpointId{7}, "combat.* wait>3"}},
                                    Command{ClearBreakpoint{BreakpointId{7}}},
                                    Command{MuteCategory{CategoryId{2}, false}},
                                    Command{MuteSubscriber{SubscriberId{8}, false}},
                                    Command{Post{CategoryId{1}, {std::byte{0}, std::byte{255}}, true}}};
    REQUIRE(sent.size() == std::variant_size_v<Command>);
    Encoder encoder{Sender::debugger, Effort::socket};
    for (const Message& message : sent) {
        encoder.write(std::get<Command>(message));
    }
    encoder.flush();
    CHECK((decode(Sender::debugger, encoder.output().view(), 1) == sent));
}

TEST_CASE("a reader skips tables and columns that it does not know, and defaults those that are absent") {
    const Batch batch = Handmade{{{"weather", {{"wind", 77}}},
                                  {"call", {{"colour", integer}, {"time", integer}, {"note", text}}},
                                  {"batch", {{"frame", integer}}}}}
                            .section(1, {9, 9, 9})
                            .section(2, {2, 0, plain, 1000, 2000, plain, 5, 6, 0, 0})
                            .section(3, {1, 0, plain, 42})
                            .read();
    CHECK((batch == Batch{.frame = FrameId{42}, .calls = {{.time = Duration{5}}, {.time = Duration{6}}}}));
}

TEST_CASE("values and lengths that make no sense are refused by name") {
    const auto post = [](std::string_view column, const std::vector<std::uint64_t>& numbers) {
        return Handmade{{{"post", {{column, integer}}}, {"batch", {}}}}.section(1, numbers).section(2, {1, 0}).error();
    };
    CHECK(post("method", {1, 0, plain, 6}) == "none");
    CHECK(post("method", {1, 0, plain, 7}) == "'method' cannot be 7");
    CHECK(post("untyped", {3, 0, 1, 0, 2}) == "'untyped' cannot be 2");
    CHECK(post("thread", {1, 0, plain, 65'536}) == "'thread' cannot be 65536");
    CHECK(post("payload_size", {1, 0, plain, 1}) == "a batch's payloads do not match its posts");
    CHECK(post("id", {2, 0, plain, 1}) == "a number does not end");
    CHECK(post("id", {1, 0, plain, 1, 1}) == "a section is longer than its rows");
    CHECK(post("id", {0, 0}) == "a section has no rows");
    CHECK(contains(post("id", {1, 0, 4, 1}), "pattern is 4"));
    CHECK(contains(post("id", {65'537, 0, 0, 0}), "rows is 65537"));
    CHECK(contains(post("id", {1, ample, 0, 0}), "more than the limit of 67108864 bytes"));
    CHECK(contains(Handmade{{{"post", {{"id", text}}}}}.error(), "wrong type"));
    CHECK(contains(Handmade{{{"batch", {}}}}.section(2, {1, 0}).error(), "no table"));
    CHECK(contains(Handmade{{{"batch", {}}}}.section(1, {2, 0}).error(), "comes alone"));
    CHECK(contains(Handmade{{{"call", {}}}}.section(1, {1, 0}).section(1, {1, 0}).error(), "than it announced"));
}

TEST_CASE("a payload type that nests without end is refused, and an overlong text is cut") {
    Batch batch{.categories = {{.name = std::string(max_text_bytes + 1, 'x')}}};
    const auto reread = [&] {
        Encoder encoder{Sender::game, Effort::file};
        encoder.write(batch);
        encoder.flush();
        return std::get<Batch>(decode(Sender::game, encoder.output().view(), 4096).at(0));
    };
    CHECK(reread().categories.at(0).name.size() == max_text_bytes);
    FieldType* type = &batch.categories[0].schema;
    for (int depth = 0; depth < 100; ++depth) {
        type = &type->members.emplace_back();
    }
    CHECK_THROWS_WITH(reread(), "a payload type nests deeper than 18");
}

TEST_CASE("the manual names every table and column") {
    const std::string manual = read_file(path_from_utf8(EVSCOPE_FORMAT_MANUAL));
    for (const Sender sender : {Sender::game, Sender::debugger}) {
        for (const Table& table : tables(sender)) {
            const std::size_t start = manual.find("\n| `" + std::string{table.name} + "` |");
            REQUIRE_MESSAGE(start != std::string::npos, table.name);
            const std::string row = manual.substr(start, manual.find('\n', start + 1) - start);
            for (const Column& column : table.columns) {
                const std::string name = "`" + std::string{column.name} + "`";
                const bool as_post = table.name == "backlog" && contains(row, "`post`") && column.name != "posted";
                CHECK_MESSAGE((as_post || contains(row, name)), table.name, ".", column.name);
            }
        }
    }
}
