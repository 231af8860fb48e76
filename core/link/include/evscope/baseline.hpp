// Lets a stream of batches be cut: what was left out is summed up in one opening batch.
#pragma once

#include <evscope/batch.hpp>

#include <map>

namespace evscope {

/// The names, settings and backlog that some batches leave behind. It grows with those, not with the batches.
class Baseline {
public:
    /// Give it every batch from the start of a stream, in order.
    void add(const Batch& batch);

    /// What a probe attached just after those batches would have got first. Followed by the batches that came next,
    /// it makes a whole stream. Before any `add`, it has no `source` and is not needed.
    [[nodiscard]] Batch opening() const;

private:
    struct Waiting {
        BacklogRecord record;
        std::vector<std::byte> payload;
    };

    void add_names(const Batch& batch);
    void add_events(const Batch& batch);
    void list_backlog(Batch& batch) const;

    FrameId frame_{};
    std::optional<SourceRecord> source_;
    std::optional<SettingsRecord> settings_;
    std::map<SiteId, SiteRecord> sites_;
    std::map<OwnerId, OwnerRecord> owners_;
    std::map<OwnerId, OwnerRecord> older_owners_;
    std::map<CategoryId, CategoryRecord> categories_;
    std::map<SubscriberId, SubscriberRecord> subscribers_;
    std::map<MailboxId, MailboxRecord> mailboxes_;
    std::map<CategoryId, std::uint64_t> queued_;
    std::map<EventId, Waiting> backlog_;
    bool backlog_known_ = true;
};

} // namespace evscope
