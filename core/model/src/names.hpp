// Everything in a run that has a name, with its running figures. A member that returns false has ignored its record.
#pragma once

#include "containers.hpp"

#include <evscope/model.hpp>

#include <map>

namespace evscope::modelling {

constexpr std::uint64_t flow_key(SiteId site, CategoryId category) noexcept {
    return std::uint64_t{raw(site)} << 32U | raw(category);
}

constexpr std::uint64_t edge_key(const FlowEdge& edge) noexcept {
    return flow_key(edge.site, edge.category);
}

/// `text`, cut to the longest that a model keeps.
[[nodiscard]] std::string_view bounded(std::string_view text) noexcept;

class Names {
public:
    bool apply(const SiteRecord& record);
    bool apply(const OwnerRecord& record, FrameId frame);
    bool apply(const CategoryRecord& record, FrameId frame);
    bool apply(const SubscriberRecord& record, FrameId frame);
    bool apply(const MailboxRecord& record, FrameId frame);
    bool apply(const CallCountRecord& record, FrameId frame);

    /// Adds one batch's counts to a category and to the nodes above it. The root takes those of unknown categories.
    void count(CategoryId id, const Counts& counts, FrameId frame);
    /// Adds a batch's posts to their flows and owners, and its calls to their subscribers and mailboxes.
    void note_events(const Batch& batch, FrameId frame);
    void choose_busiest_flows(FrameId first, FrameId now);

    std::vector<CategoryInfo> categories;
    std::map<std::string, CategoryId, std::less<>> category_ids;
    std::vector<CategoryNode> tree{1};
    std::vector<SiteRecord> sites;
    Table<SubscriberInfo> subscribers;
    Table<MailboxInfo> mailboxes;
    Table<OwnerInfo> owners;
    Table<FlowEdge, edge_key> flows;
    std::vector<std::uint32_t> busiest_flows;
    std::vector<CategoryId> muted_categories;
    std::vector<SubscriberId> muted_subscribers;
    std::uint64_t revision = 0;

private:
    /// Accounts for names of `now` bytes replacing ones of `before`, if there is room.
    bool reserve(std::size_t before, std::size_t now) noexcept;
    bool rename(std::string& name, std::string_view wanted);
    NodeId node_for(std::string_view name);
    template <class Visit> void up_from(NodeId id, Visit visit);
    OwnerInfo* owner_for(OwnerId id, FrameId frame);
    MailboxInfo* mailbox_for(MailboxId id, FrameId frame);
    SubscriberInfo* add_subscriber(const SubscriberRecord& record, FrameId frame);
    void set_subscribed(const SubscriberInfo& subscriber, bool subscribed, FrameId frame);
    void settle_contents(MailboxInfo& mailbox, bool oldest_changed);
    void forget_owners();
    void note_post(const PostRecord& post, FrameId frame);
    void note_call(const CallRecord& call, FrameId frame);

    std::size_t name_bytes_ = 0;
    std::size_t subscribers_gone_ = 0;
    std::size_t mailboxes_gone_ = 0;
    std::size_t mail_ = 0;
};

} // namespace evscope::modelling
