#include <evscope/baseline.hpp>

#include <algorithm>
#include <span>

namespace evscope {
namespace {

/// Owners come and go without notice. Those in use are sent again from time to time, so older ones can be let go.
constexpr std::size_t owners_per_generation = 262'144;

template <class Id, class Record> void put_all(std::map<Id, Record>& known, const std::vector<Record>& records) {
    for (const Record& record : records) {
        known.insert_or_assign(record.id, record);
    }
}

template <class Id, class Record>
void put_living(std::map<Id, Record>& known, const std::vector<Record>& records, bool Record::* alive) {
    for (const Record& record : records) {
        if (record.*alive) {
            known.insert_or_assign(record.id, record);
        } else {
            known.erase(record.id);
        }
    }
}

template <class Id, class Record> std::vector<Record> values_of(const std::map<Id, Record>& known) {
    std::vector<Record> records;
    records.reserve(known.size());
    for (const auto& entry : known) {
        records.push_back(entry.second);
    }
    return records;
}

/// Hands out a batch's payloads in order.
class Payloads {
public:
    explicit Payloads(const Batch& batch) : rest_{batch.payloads} {}

    std::span<const std::byte> next(const PostRecord& post) {
        const auto payload = rest_.first(std::min<std::size_t>(post.payload_size, rest_.size()));
        rest_ = rest_.subspan(payload.size());
        return payload;
    }

private:
    std::span<const std::byte> rest_;
};

} // namespace

void Baseline::add(const Batch& batch) {
    frame_ = FrameId{raw(batch.frame) + (batch.drain ? 1 : 0)};
    add_names(batch);
    for (const CountRecord& count : batch.counts) {
        queued_[count.category] = count.queued;
    }
    if (batch.gap || batch.snapshot) {
        backlog_.clear();
        backlog_known_ = batch.snapshot;
    }
    if (backlog_known_) {
        add_events(batch);
    }
}

void Baseline::add_names(const Batch& batch) {
    if (batch.source) {
        source_ = batch.source;
    }
    if (!batch.settings.empty()) {
        settings_ = batch.settings.back();
    }
    put_all(sites_, batch.sites);
    put_all(categories_, batch.categories);
    put_living(subscribers_, batch.subscribers, &SubscriberRecord::active);
    put_living(mailboxes_, batch.mailboxes, &MailboxRecord::alive);
    if (owners_.size() > owners_per_generation) {
        older_owners_ = std::move(owners_);
        owners_.clear();
    }
    put_all(owners_, batch.owners);
}

void Baseline::add_events(const Batch& batch) {
    Payloads payloads{batch};
    const auto keep = [this](const BacklogRecord& record, std::span<const std::byte> payload) {
        backlog_.insert_or_assign(backlog_.end(), record.post.id, Waiting{record, {payload.begin(), payload.end()}});
    };
    for (const BacklogRecord& waiting : batch.backlog) {
        keep(waiting, payloads.next(waiting.post));
    }

    // Most events end in the batch that posts them. Their ids are consecutive, so they need no entry in the map.
    std::vector<bool> ended(batch.posts.size());
    const std::uint64_t first_id = batch.posts.empty() ? 0 : raw(batch.posts.front().id);
    const auto end = [&](EventId event) {
        if (const std::uint64_t index = raw(event) - first_id; index < ended.size()) {
            ended[index] = true;
        } else {
            backlog_.erase(event);
        }
    };
    for (const FateRecord& fate : batch.fates) {
        end(fate.event);
    }
    for (const DispatchRecord& dispatch : batch.dispatches) {
        end(dispatch.event);
    }
    for (std::size_t i = 0; i < batch.posts.size(); ++i) {
        const auto payload = payloads.next(batch.posts[i]);
        if (!ended[i] && !is_immediate(batch.posts[i].method)) {
            keep({batch.posts[i], batch.frame}, payload);
        }
    }
}

Batch Baseline::opening() const {
    Batch batch{.frame = frame_, .source = source_};
    if (settings_) {
        batch.settings = {*settings_};
    }
    std::map<OwnerId, OwnerRecord> owners = owners_;
    owners.insert(older_owners_.begin(), older_owners_.end());
    batch.owners = values_of(owners);
    batch.sites = values_of(sites_);
    batch.categories = values_of(categories_);
    batch.subscribers = values_of(subscribers_);
    batch.mailboxes = values_of(mailboxes_);
    for (const auto& [category, queued] : queued_) {
        if (queued > 0) {
            batch.counts.push_back({.category = category, .posted = queued, .queued = queued});
        }
    }
    if (backlog_known_ && source_ && source_->level == Level::trace) {
        list_backlog(batch);
    }
    batch.gap = !backlog_known_;
    return batch;
}

void Baseline::list_backlog(Batch& batch) const {
    batch.snapshot = true;
    for (const Priority priority : {Priority::high, Priority::normal, Priority::low}) {
        for (const auto& [id, waiting] : backlog_) {
            if (waiting.record.post.priority == priority) {
                batch.backlog.push_back(waiting.record);
                batch.payloads.insert(batch.payloads.end(), waiting.payload.begin(), waiting.payload.end());
            }
        }
    }
}

} // namespace evscope
