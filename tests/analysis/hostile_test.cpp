// Real streams with records damaged at random: whatever a model makes of them, every question has a safe answer.
#include "model/watched.hpp"

#include <doctest/doctest.h>
#include <evscope/analysis.hpp>
#include <evscope/payload.hpp>
#include <evscope/search.hpp>

using namespace evscope;
using test::Dice;

namespace {

std::vector<Batch> real_stream() {
    Bus bus{test::quiet_bus(5)};
    const auto hits = bus.category<int>("a.hit", {Priority::low, 12, Overflow::drop_oldest});
    const auto echoes = bus.category<int>("a.echo");
    test::post_many(hits, 8);
    Probe probe{bus, {.buffer_bytes = 4000}};
    Mailbox mailbox{"box", {.capacity = 5}};
    bus.subscribe(mailbox, "a.*");
    const Subscription handler = hits.subscribe("h", [&](int value) {
        echoes.send(value);
        echoes.post_latest(value % 2, value, {1, "one"});
        echoes.post_after(Frames{1}, value);
    });
    std::vector<Batch> batches;
    for (int frame = 0; frame < 24; ++frame) {
        test::post_many(hits, frame % 5);
        bus.set_max_per_frame(3 + frame % 7);
        bus.set_limit("a.echo", frame % 3 * 4);
        if (frame % 6 == 0) {
            hits.clear();
            probe.poll();
        }
        bus.drain();
        while (const BatchPtr batch = frame < 8 || frame > 13 ? probe.take() : nullptr) {
            batches.push_back(*batch);
        }
    }
    return batches;
}

class Vandal {
public:
    explicit Vandal(std::uint64_t seed) : dice_{seed}, odds_{std::uint64_t{20} << dice_.below(6)} {}

    void damage(Batch& batch) {
        hit(batch.frame, batch.folded.count, batch.gap, batch.snapshot);
        each(batch.settings, [&](auto& it) { hit(it.max_per_frame, it.time_budget, it.capacity, it.held); });
        each(batch.sites, [&](auto& it) { hit(it.id); });
        each(batch.categories,
             [&](auto& it) { hit(it.id, it.priority, it.limit, it.overflow, it.schema.kind, it.schema.width); });
        each(batch.subscribers, [&](auto& it) { hit(it.id, it.category, it.mailbox, it.owner, it.active, it.muted); });
        each(batch.backlog, [&](auto& it) { hit(it.posted, it.post.id, it.post.category, it.post.method); });
        each(batch.posts, [&](auto& it) {
            hit(it.id, it.cause, it.owner, it.key, it.category, it.site, it.payload_size, it.phase, it.method,
                it.priority, it.untyped);
        });
        each(batch.fates, [&](auto& it) { hit(it.event, it.outcome, it.survivor); });
        each(batch.dispatches, [&](auto& it) { hit(it.event, it.start, it.depth, it.outcome); });
        each(batch.calls, [&](auto& it) { hit(it.event, it.subscriber, it.time); });
        each(batch.mailboxes,
             [&](auto& it) { hit(it.id, it.delivered, it.read, it.dropped, it.oldest_unread, it.alive); });
        each(batch.counts,
             [&](auto& it) { hit(it.category, it.posted, it.dispatched, it.queued, it.unheard, it.handler_time); });
        if (DrainRecord* const it = batch.drain ? &*batch.drain : nullptr) {
            hit(it->start, it->time, it->cap, it->dispatched, it->remaining, it->passed_over[2], it->stopped);
        }
        if (dice_.one_in(odds_)) {
            batch.drain.reset();
        }
    }

private:
    template <class Record, class Visit> void each(std::vector<Record>& records, Visit visit) {
        if (!records.empty() && dice_.one_in(odds_)) {
            records.push_back(Record{records[dice_.below(records.size())]});
        }
        for (Record& record : records) {
            visit(record);
        }
    }

    template <class... Fields> void hit(Fields&... fields) {
        ((fields = dice_.one_in(odds_) ? static_cast<Fields>(wrong_number()) : fields), ...);
    }

    std::uint64_t wrong_number() {
        const std::uint64_t choices[] = {0, dice_.below(5), dice_.below(200), UINT64_MAX,
                                         dice_.any() >> dice_.below(44)};
        return choices[dice_.below(std::size(choices))];
    }

    Dice dice_;
    std::uint64_t odds_;
};

void ask_about_events(const Model& model) {
    const Filter filter = Filter::parse("value>1 or time>1s or depth>3 or site=x or owner=y or \"z\"");
    for (std::uint64_t i = 0; i < model.rows().size(); ++i) {
        const EventInfo event = model.event_at(model.rows()[i]);
        REQUIRE(model.row_of(event.id) == model.rows()[i]);
        REQUIRE(model.category(event.category) != nullptr);
        REQUIRE(model.matches(event, filter) == model.matches(*model.event(event.id), filter));
        REQUIRE(payload_text(*event.schema, event.payload, 10).size() < 20);
        if (i % 16 == 0) {
            REQUIRE_FALSE(why_late(model, event.id).sentence.empty());
            REQUIRE(cause_tree(model, event.id).total_events >= 1);
        }
    }
    for (std::uint64_t i = 0; i < model.queue().listed; ++i) {
        REQUIRE(model.queue_position(model.queued_at(i)) == i);
    }
    for (const FrameInfo* frame = model.frame_from({}); frame; frame = model.frame_from(FrameId{raw(frame->id) + 1})) {
        for (std::uint64_t i = 0; i < model.dispatch_count(frame->id); ++i) {
            REQUIRE(model.dispatch_at(frame->id, i).time >= Duration::zero());
        }
    }
}

void ask_about_the_run(const Model& model) {
    std::vector<FrameBin> bins;
    model.bins({}, 5, bins);
    REQUIRE(bins.size() <= 5);
    REQUIRE_FALSE(advise(model, {.max_cap = 12}).sentence.empty());
    REQUIRE_FALSE(why_not(model, {.category = "a.hit"}).findings.empty());
    REQUIRE_FALSE(why_not(model, {.subscriber = SubscriberId{2}, .range = {FrameId{3}, FrameId{9}}}).findings.empty());
    REQUIRE(check(model, {Frames{1}, 1, 1, Duration{1}, 1, 90}).checks.size() == 5);
    REQUIRE_FALSE(diff(model, model).first);
    REQUIRE_FALSE(first_difference(model, model));
}

} // namespace

TEST_CASE("a damaged stream cannot crash or hang a model, or any analysis of it") {
    const std::vector<Batch> stream = real_stream();
    const ModelOptions options[] = {
        {}, {.history_bytes = 3000, .summary_bytes = 9000}, {.detail = FrameRange{FrameId{3}, FrameId{7}}}};
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        Vandal vandal{seed};
        Model model{options[seed % std::size(options)]};
        // These are stepped between batches, as a window does.
        EventSearch search{Filter::parse("wait>0")};
        ProblemSearch problems;
        CapAdvisor advisor;
        for (Batch batch : stream) {
            vandal.damage(batch);
            model.apply(batch);
            search.update(model, {});
            REQUIRE((search.size() == 0 || search[search.size() - 1] < model.rows().end));
            if (model.revision() > 10) {
                problems.step(model, {});
                advisor.step(model, {});
            }
        }
        ask_about_events(model);
        ask_about_the_run(model);
    }
}
