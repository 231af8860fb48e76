#include <evscope/batch.hpp>

#include <algorithm>
#include <unordered_map>

namespace evscope {
namespace {

constexpr std::size_t max_folded_notices = 256;
constexpr std::size_t max_folded_owners = 65'536;

template <class Self, class Visit> void for_each_list(Self& batch, Visit visit) {
    [&](auto&... lists) { (visit(lists), ...); }(batch.settings, batch.sites, batch.owners, batch.categories,
                                                 batch.subscribers, batch.backlog, batch.posts, batch.payloads,
                                                 batch.fates, batch.dispatches, batch.calls, batch.mailboxes,
                                                 batch.counts, batch.call_counts, batch.notices);
}

/// Appends `later` to `records`, except that a record whose key is already there is combined with that one.
template <class Record, class Key, class Combine>
void merge(std::vector<Record>& records, const std::vector<Record>& later, Key Record::* key, Combine combine) {
    if (later.empty()) {
        return;
    }
    std::unordered_map<Key, std::size_t> places;
    for (std::size_t i = 0; i < records.size(); ++i) {
        places[records[i].*key] = i;
    }
    for (const Record& record : later) {
        const auto [place, added] = places.try_emplace(record.*key, records.size());
        if (added) {
            records.push_back(record);
        } else {
            combine(records[place->second], record);
        }
    }
}

void add_counts(CountRecord& sum, const CountRecord& next) {
    for (const auto field : {&CountRecord::posted, &CountRecord::dispatched, &CountRecord::coalesced,
                             &CountRecord::dropped, &CountRecord::sent, &CountRecord::unheard, &CountRecord::muted,
                             &CountRecord::cancelled, &CountRecord::wait_total}) {
        sum.*field += next.*field;
    }
    sum.queued = next.queued;
    sum.wait_max = std::max(sum.wait_max, next.wait_max);
    sum.handler_time += next.handler_time;
}

/// Merges by id, and bounds the number of records for things that have ended.
template <class Record>
void merge_lives(std::vector<Record>& records, const std::vector<Record>& later, bool Record::* alive) {
    merge(records, later, &Record::id, [](Record& kept, const Record& next) { kept = next; });
    // Ids rise, so among those that ended, the lowest are the ones that the observer may have seen begin.
    constexpr std::ptrdiff_t max_ended = 65'536;
    if (std::ranges::count(records, false, alive) > 2 * max_ended) {
        std::ranges::stable_sort(records, {}, &Record::id);
        std::ptrdiff_t ended = 0;
        std::erase_if(records, [&](const Record& record) { return !(record.*alive) && ++ended > max_ended; });
    }
}

template <class Record> void keep_last(std::vector<Record>& records, std::size_t count) {
    if (records.size() > count) {
        records.erase(records.begin(), records.end() - static_cast<std::ptrdiff_t>(count));
    }
}

void drop_events(Batch& batch) {
    batch.snapshot = false;
    batch.backlog.clear();
    batch.posts.clear();
    batch.payloads.clear();
    batch.fates.clear();
    batch.dispatches.clear();
    batch.calls.clear();
}

} // namespace

std::size_t Batch::bytes() const noexcept {
    std::size_t total = sizeof(Batch);
    for_each_list(*this, [&]<class Record>(const std::vector<Record>& list) { total += list.size() * sizeof(Record); });
    return total;
}

void Batch::clear() noexcept {
    frame = {};
    folded = {};
    gap = snapshot = last = false;
    source.reset();
    drain.reset();
    for_each_list(*this, [](auto& list) { list.clear(); });
}

Batch Batch::without_events() const {
    return {.frame = frame,
            .folded = folded,
            .gap = gap || !backlog.empty() || !posts.empty() || !fates.empty() || !dispatches.empty(),
            .last = last,
            .source = source,
            .settings = settings,
            .sites = sites,
            .owners = owners,
            .categories = categories,
            .subscribers = subscribers,
            .mailboxes = mailboxes,
            .counts = counts,
            .call_counts = call_counts,
            .notices = notices,
            .drain = drain};
}

void Batch::fold(const Batch& later) {
    const auto replace = [](auto& kept, const auto& next) { kept = next; };
    drop_events(*this);
    gap = true;
    folded.count += raw(later.frame) - raw(frame);
    frame = later.frame;
    last = later.last;
    drain = later.drain;
    settings.insert(settings.end(), later.settings.begin(), later.settings.end());
    keep_last(settings, 1);
    sites.insert(sites.end(), later.sites.begin(), later.sites.end());
    merge(owners, later.owners, &OwnerRecord::id, replace);
    keep_last(owners, max_folded_owners);
    merge(categories, later.categories, &CategoryRecord::id, replace);
    merge_lives(subscribers, later.subscribers, &SubscriberRecord::active);
    merge_lives(mailboxes, later.mailboxes, &MailboxRecord::alive);
    merge(counts, later.counts, &CountRecord::category, add_counts);
    merge(call_counts, later.call_counts, &CallCountRecord::subscriber,
          [](CallCountRecord& sum, const CallCountRecord& next) { sum.calls += next.calls; });
    call_counts.resize(std::min<std::size_t>(call_counts.size(), std::size_t{1} << 20U));
    notices.insert(notices.end(), later.notices.begin(), later.notices.end());
    keep_last(notices, max_folded_notices);
}

} // namespace evscope
