// The hooks that write records. They run for every event, so each is a few stores and at most one clock read.
#pragma once

#include "clock.hpp"
#include "names.hpp"

#include <mutex>

namespace evscope::detail {

class Scribe : public Hooks {
public:
    void settings_changed(const SettingsRecord& settings) final;
    void category_changed(const CategoryRecord& category) final;
    void subscriber_changed(SubscriberRecord subscriber, const Origin& origin) final;
    void mailbox_changed(const MailboxRecord& mailbox) final;
    void waiting(Ticket& ticket, const EventView& event, std::uint64_t key, FrameId posted) final;
    void posted(Ticket& ticket, const EventView& event, const Posting& posting) final;
    void posted_plainly(Ticket& ticket, CategoryId category, Priority priority, PayloadView payload,
                        const Origin& origin) final;
    void ended(EventId event, CategoryId category, Outcome outcome, EventId survivor) final;
    void refused_elsewhere(CategoryId category, std::uint64_t count) final;
    [[nodiscard]] EventId current_event() const final;
    void drain_began() final;
    void delivery_began(const Ticket& ticket, CategoryId category, Frames wait) final;
    void called(Listener& listener) final;
    void delivery_ended(Outcome outcome) final;
    void deliver_to_one(const Ticket& ticket, CategoryId category, Frames wait, Listener& listener,
                        const Call& call) final;
    void counted_in_bulk(const CountRecord& posts_and_dispatches) final;
    void called_in_bulk(Listener& listener, std::uint64_t calls) final;
    std::size_t went_untimed(std::size_t deliveries) final;
    void error_reported(std::string_view message) final;
    void module_unloading() final;

protected:
    /// Hands what has been written so far to the observers.
    virtual void flush() = 0;

    void end_drain(DrainRecord drain);
    /// Ends the batch that is being written, and starts the next. Null if there is nothing in it.
    BatchPtr seal(FrameId frame);
    /// Has the bus list its names and backlog, into a batch of their own. The current batch must be empty.
    Batch take_snapshot(Controls& bus);

    bool tracing_ = false; ///< Whether any observer wants events.
    Batch batch_;
    Names names_;
    TraceClock clock_;
    std::vector<CategoryRecord> categories_;

private:
    struct Delivery {
        EventId event;
        EventId outer; ///< The event whose delivery this one is nested in.
        CategoryId category;
        bool timed;
        std::size_t dispatch = 0; ///< Its place among all DispatchRecords ever written.
        Timestamp last_mark{};
    };

    /// Storage of large batches, on its way back from the observers.
    struct Spares {
        std::mutex mutex;
        std::vector<std::unique_ptr<Batch>> batches;
    };

    EVSCOPE_ALWAYS_INLINE CountRecord& counts(CategoryId category) {
        Tally& tally = tallies_[raw(category)];
        if (!tally.touched) [[unlikely]] {
            touch(category);
        }
        return tally.counts;
    }
    EVSCOPE_COLD void touch(CategoryId category);
    void count_post(CategoryId category, Method method);
    Delivery begin(const Ticket& ticket, CategoryId category, Frames wait);
    void count_calls(Listener& listener, std::uint64_t calls = 1);
    void time_call(Delivery& delivery, SubscriberId subscriber);
    void end(const Delivery& delivery, Outcome outcome);
    EVSCOPE_NOINLINE void flush_between_events();
    void record_post(Ticket& ticket, const EventView& event, const Posting& posting);
    void write_post(PostRecord& record, const Ticket& ticket, const EventView& event, std::uint64_t key);
    EVSCOPE_NOINLINE void flush_if_large();
    BatchPtr hand_over();

    struct Tally {
        CountRecord counts;
        bool touched = false;
    };

    std::vector<Tally> tallies_; ///< By category.
    std::vector<CategoryId> touched_;
    std::vector<Delivery> deliveries_; ///< Those begun by `delivery_began`.
    EventId current_{};
    std::size_t depth_ = 0;
    ByteBuffer payloads_;
    std::uint64_t last_event_ = 0;
    std::size_t dispatches_ = 0;
    std::size_t sealed_dispatches_ = 0;
    std::uint32_t phase_ = 0;
    std::uint32_t until_sample_ = 1;
    bool draining_ = false;
    Timestamp drain_start_{};
    Timestamp last_mark_{};
    Timestamp last_seal_{};
    std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
};

} // namespace evscope::detail
