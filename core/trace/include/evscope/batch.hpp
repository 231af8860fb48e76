// The unit in which records travel: through memory, a socket or a file.
#pragma once

#include <evscope/records.hpp>

#include <memory>
#include <optional>
#include <vector>

namespace evscope {

/// The records of one frame, or of a part of one, a list for each kind. Apply the lists in the order declared: what
/// a record refers to is in an earlier list or batch, unless it fell in a gap or before the stream began.
struct Batch {
    FrameId frame{};
    /// Whole frames just before `frame` whose counts are folded into this batch, and which have no record of their
    /// own. Not 0 only when an observer has long been stalled.
    Frames folded;
    /// Events were left out here because the observer fell behind. Counts are exact all the same. The next batch
    /// that has events is preceded by a snapshot.
    bool gap = false;
    /// `backlog` lists all that waits now, by priority and then in order, and replaces what the observer believed.
    bool snapshot = false;
    /// The bus is gone, or the observer detached: nothing follows.
    bool last = false;

    std::optional<SourceRecord> source;
    std::vector<SettingsRecord> settings;
    std::vector<SiteRecord> sites;
    std::vector<OwnerRecord> owners;
    std::vector<CategoryRecord> categories;
    std::vector<SubscriberRecord> subscribers;
    std::vector<BacklogRecord> backlog;
    std::vector<PostRecord> posts;
    std::vector<std::byte> payloads; ///< Those of `backlog`, then those of `posts`.
    std::vector<FateRecord> fates;
    std::vector<DispatchRecord> dispatches;
    std::vector<CallRecord> calls;
    std::vector<MailboxRecord> mailboxes;
    std::vector<CountRecord> counts;
    std::vector<CallCountRecord> call_counts;
    std::vector<NoticeRecord> notices;
    std::optional<DrainRecord> drain; ///< Present if the batch ends its frame.

    /// About how much memory the records take.
    [[nodiscard]] std::size_t bytes() const noexcept;
    /// Empties the batch and keeps its storage.
    void clear() noexcept;
    /// A copy with names, counts and the drain, but no events, marked as a gap if it had any.
    [[nodiscard]] Batch without_events() const;
    /// Adds the names and counts of `later`, the next batch, to this one, which becomes a gap. The result grows with
    /// the number of live names, not with the number of batches folded.
    void fold(const Batch& later);

    friend bool operator==(const Batch&, const Batch&) = default;
};

/// Batches are shared between all observers of a bus, and never change once handed out.
using BatchPtr = std::shared_ptr<const Batch>;

} // namespace evscope
