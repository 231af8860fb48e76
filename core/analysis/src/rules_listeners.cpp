// Problems at the receiving end: slow handlers, unheard posts, unread mail, and subscriptions that pile up.
#include "rules.hpp"
#include "similar_names.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace evscope::analysis {
namespace {

/// A share of a handler's calls are slow, or one is very slow. A few alone may be the operating system's doing.
class SlowHandler final : public Detector {
public:
    explicit SlowHandler(Duration slow_call) : slow_call_{slow_call} {}

    void report(const Model& model, std::vector<Problem>& found) override {
        for (const SubscriberInfo& subscriber : model.subscribers()) {
            if (subscriber.worst() <= slow_call_) {
                continue;
            }
            std::uint64_t slow = 0;
            for (const Histogram::Bucket& bucket : subscriber.times.buckets()) {
                slow += Duration{bucket.low} > slow_call_ ? bucket.count : 0;
            }
            if ((slow >= min_calls && slow * rarest >= subscriber.times.count()) ||
                subscriber.worst() / freeze > slow_call_) {
                found.push_back(describe(model, subscriber, slow));
            }
        }
    }

private:
    static constexpr std::uint64_t min_calls = 3;
    static constexpr std::uint64_t rarest = 20; ///< One call in this many.
    static constexpr int freeze = 250;          ///< Times the threshold.

    [[nodiscard]] Problem describe(const Model& model, const SubscriberInfo& subscriber, std::uint64_t slow) const {
        const std::string name = format_subscriber(model, subscriber.id);
        return {.severity = Severity::warning,
                .key = name,
                .category = subscriber.category,
                .subscriber = subscriber.id,
                .site = subscriber.site,
                .example = subscriber.worst_event,
                .frames = FrameRange::only(subscriber.worst_frame),
                .count = slow,
                .title = "The handler " + name + " is slow",
                .sentence = format_count(slow) + " of " + format_quantity(subscriber.times.count(), "timed call") +
                            " for " + format_category(model, subscriber.category) + " took over " +
                            format_duration(slow_call_) + "; the worst took " + format_duration(subscriber.worst()) +
                            " in " + format_frames(FrameRange::only(subscriber.worst_frame)),
                .fix = "move the work at " + format_site(model, subscriber.site) +
                       " to a worker or spread it over frames: no cap or budget can shorten one call"};
    }

    Duration slow_call_;
};

/// A category has no subscriber, and at least half of what it delivered went to no one.
class Unheard final : public Detector {
public:
    void see_events(const Model& /*model*/, std::span<const EventInfo> events) override {
        for (const EventInfo& event : events) {
            if (event.outcome == Outcome::unheard) {
                examples_.resize(std::max<std::size_t>(examples_.size(), raw(event.category) + 1));
                examples_[raw(event.category)] = {event.id, event.site};
            }
        }
    }

    void report(const Model& model, std::vector<Problem>& found) override {
        std::vector<const CategoryInfo*> unheard;
        std::vector<bool> ever_subscribed(model.categories().size());
        for (const SubscriberInfo& subscriber : model.subscribers()) {
            ever_subscribed[raw(subscriber.category)] = true;
        }
        for (const CategoryInfo& category : model.categories()) {
            const Counts& counts = category.totals;
            if (counts.unheard > 0 && category.subscribers.empty() &&
                counts.unheard * 2 >= counts.dispatched + counts.sent) {
                unheard.push_back(&category);
            }
        }
        std::ranges::stable_sort(unheard, std::greater{}, [](const CategoryInfo* it) { return it->totals.unheard; });
        examples_.resize(model.categories().size());
        for (std::size_t i = 0; i < unheard.size(); ++i) {
            // Each search for a spelling reads every name, so it is spent only on those likely to be listed.
            const CategoryInfo* const meant =
                i >= 2 * ProblemReport::max_per_rule || ever_subscribed[raw(unheard[i]->id)]
                    ? nullptr
                    : similar_category(model, unheard[i]->name,
                                       [&](const CategoryInfo& it) { return ever_subscribed[raw(it.id)]; });
            found.push_back(describe(model, *unheard[i], meant));
        }
    }

private:
    [[nodiscard]] Problem describe(const Model& model, const CategoryInfo& category, const CategoryInfo* meant) const {
        Problem problem = blaming(model, category.id, meant != nullptr ? Severity::error : Severity::warning);
        std::tie(problem.example, problem.site) = examples_[raw(category.id)];
        problem.frames = category.active;
        problem.count = category.totals.unheard;
        problem.title = "Nobody hears " + problem.key;
        problem.sentence = events_text(problem.count) + " in " + format_frames(problem.frames) + " had no subscriber" +
                           (problem.site != SiteId::none ? ", such as from " + format_site(model, problem.site) : "");
        problem.fix = "subscribe to it, or stop posting it";
        if (meant != nullptr) {
            problem.related = meant->id;
            problem.sentence += "; did you mean " + format_category(model, meant->id) + "?";
            problem.fix = "spell it " + format_category(model, meant->id);
        }
        return problem;
    }

    std::vector<std::pair<EventId, SiteId>> examples_;
};

/// A mailbox has held mail for a long time without being read.
class UnreadMail final : public Detector {
public:
    void report(const Model& model, std::vector<Problem>& found) override {
        std::map<MailboxId, const SubscriberInfo*> busiest;
        for (const SubscriberInfo& subscriber : model.subscribers()) {
            if (subscriber.mailbox != MailboxId::none) {
                const SubscriberInfo*& most = busiest[subscriber.mailbox];
                most = most == nullptr || subscriber.calls > most->calls ? &subscriber : most;
            }
        }
        for (const MailboxInfo& mailbox : model.mailboxes()) {
            if (!mailbox.unread_since) {
                continue;
            }
            const FrameRange idle{std::max(*mailbox.unread_since, mailbox.last_read.value_or(FrameId{})), model.now()};
            if (idle.size() >= min_frames) {
                found.push_back(describe(model, mailbox, busiest[mailbox.id], idle));
            }
        }
    }

private:
    static constexpr std::uint64_t min_frames = 120;

    static Problem describe(const Model& model, const MailboxInfo& mailbox, const SubscriberInfo* source,
                            FrameRange idle) {
        const std::string name = format_mailbox(model, mailbox.id);
        Problem problem{.severity = Severity::warning,
                        .key = name,
                        .mailbox = mailbox.id,
                        .example = mailbox.oldest_unread,
                        .frames = idle,
                        .count = mailbox.unread(),
                        .title = "The mailbox " + name + " is not read",
                        .sentence = "it holds " + format_quantity(mailbox.unread(), "message") + ", and " +
                                    (mailbox.reads == 0 ? "has never been read"
                                                        : "has not been read for " + frames_text({idle.size()})),
                        .fix = "call its get() once a frame, or unsubscribe it"};
        if (source != nullptr) {
            problem.category = source->category;
            problem.subscriber = source->id;
            problem.site = source->site;
            problem.sentence += "; most of its mail is " + format_category(model, source->category);
        }
        return problem;
    }
};

/// One line of code keeps subscribing to one category, for the same owners or for none, and few ever leave.
class Leak final : public Detector {
public:
    void report(const Model& model, std::vector<Problem>& found) override {
        std::map<std::pair<CategoryId, SiteId>, Group> groups;
        for (const SubscriberInfo& it : model.subscribers()) {
            if (model.category(it.category)->subscribers.size() < min_active) {
                continue;
            }
            Group& group = groups[{it.category, it.site}];
            if (!it.active) {
                ++group.left;
                continue;
            }
            ++group.active;
            group.occasions += group.frames.contains(it.joined) ? 0 : 1;
            group.holders.insert({it.owner, it.mailbox});
            group.latest = it.id;
            cover(group.frames, it.joined);
        }
        for (const auto& [key, group] : groups) {
            if (group.active >= min_active && group.occasions >= min_occasions && group.left * 4 < group.active &&
                group.holders.size() * 2 <= group.active) {
                found.push_back(describe(model, key.first, key.second, group));
            }
        }
    }

private:
    static constexpr std::uint64_t min_active = 32;
    static constexpr std::uint64_t min_occasions = 16;

    struct Group {
        std::uint64_t active = 0;
        std::uint64_t left = 0;
        std::uint64_t occasions = 0;
        std::set<std::pair<OwnerId, MailboxId>> holders;
        FrameRange frames{FrameId{}, FrameId{}};
        SubscriberId latest{};
    };

    static Problem describe(const Model& model, CategoryId category, SiteId site, const Group& group) {
        Problem problem = blaming(model, category, Severity::warning);
        problem.subscriber = group.latest;
        problem.site = site;
        problem.frames = group.frames;
        problem.count = group.active;
        problem.title = "Subscriptions to " + problem.key + " pile up";
        problem.sentence = format_subscriber(model, group.latest) + " holds " +
                           format_quantity(group.active, "subscription") + ", made at " + format_site(model, site) +
                           " over " + format_frames(group.frames) + ", and " + format_count(group.left) + " ended";
        problem.fix = "keep the Subscription in the object that it serves, so that both end together";
        return problem;
    }
};

} // namespace

std::unique_ptr<Detector> slow_handler_detector(Duration slow_call) {
    return std::make_unique<SlowHandler>(slow_call);
}

std::unique_ptr<Detector> unheard_detector() {
    return std::make_unique<Unheard>();
}

std::unique_ptr<Detector> unread_mail_detector() {
    return std::make_unique<UnreadMail>();
}

std::unique_ptr<Detector> leak_detector() {
    return std::make_unique<Leak>();
}

} // namespace evscope::analysis
