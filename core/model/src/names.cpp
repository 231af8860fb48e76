#include "names.hpp"
#include "sane.hpp"

#include <tuple>

namespace evscope::modelling {
namespace {

constexpr std::size_t max_busiest_flows = 64;
constexpr int max_schema_depth = 4 * max_field_depth;

/// Its memory; or more than a model has room for, if it is not one that a bus could have sent.
std::size_t bytes_of(const FieldType& type, int depth = 0) {
    if (depth > max_schema_depth || type.kind > FieldKind::any || type.name.size() > model_limits::name_length) {
        return model_limits::name_bytes + 1;
    }
    std::size_t bytes = (depth > 0 ? sizeof type : 0) + type.name.size();
    for (const Enumerator& named : type.enumerators) {
        bytes += sizeof named + named.name.size();
    }
    for (const FieldType& member : type.members) {
        bytes += bytes_of(member, depth + 1);
    }
    return bytes;
}

template <class Id> void set_member(std::vector<Id>& sorted, Id id, bool member) {
    const auto place = std::ranges::lower_bound(sorted, id);
    const bool there = place != sorted.end() && *place == id;
    if (member && !there) {
        sorted.insert(place, id);
    } else if (!member && there) {
        sorted.erase(place);
    }
}

void extend(FrameRange& range, FrameId frame) noexcept {
    range = {range.empty() ? frame : range.begin, FrameId{raw(frame) + 1}};
}

/// Once a quarter of a table's limit has ended, forgets the older half of those, so that the cost is spread thin.
template <class T, class Forget> void make_room(Table<T>& table, std::size_t limit, std::size_t& gone, Forget forget) {
    if (gone >= limit / 4) {
        table.erase_if([&](const T& item) {
            const bool forgotten = gone > limit / 8 && forget(item);
            gone -= forgotten ? 1 : 0;
            return forgotten;
        });
    }
}

} // namespace

std::string_view bounded(std::string_view text) noexcept {
    return text.substr(0, model_limits::name_length);
}

bool Names::reserve(std::size_t before, std::size_t now) noexcept {
    const bool fits = name_bytes_ - before + now <= model_limits::name_bytes;
    name_bytes_ += fits ? now - before : 0;
    return fits;
}

bool Names::rename(std::string& name, std::string_view wanted) {
    wanted = bounded(wanted);
    if (name != wanted && reserve(name.size(), wanted.size())) {
        std::string{wanted}.swap(name); // Assigning would keep the room of a longer name.
        ++revision;
    }
    return name == wanted;
}

bool Names::apply(const SiteRecord& record) {
    if (record.id == SiteId::none || raw(record.id) >= model_limits::sites) {
        return false;
    }
    sites.resize(std::max<std::size_t>(sites.size(), raw(record.id) + 1));
    SiteRecord& site = sites[raw(record.id)];
    site.id = record.id;
    site.line = record.line;
    ++revision;
    return rename(site.file, record.file) && rename(site.function, record.function);
}

OwnerInfo* Names::owner_for(OwnerId id, FrameId frame) {
    if (id == OwnerId::none) {
        return nullptr;
    }
    OwnerInfo* owner = owners.find(raw(id));
    if (owner == nullptr) {
        if (owners.size() >= model_limits::owners) {
            forget_owners();
        }
        owner = &owners.add({{.id = id}});
        ++revision;
    }
    owner->last_seen = frame;
    return owner;
}

void Names::forget_owners() {
    const auto worth = [](const OwnerInfo& it) { return std::tuple{it.subscriptions > 0, it.last_seen, it.id}; };
    std::vector<std::tuple<bool, FrameId, OwnerId>> worths;
    std::ranges::transform(owners.items(), std::back_inserter(worths), worth);
    const auto middle = worths.begin() + static_cast<std::ptrdiff_t>(worths.size() / 2);
    std::ranges::nth_element(worths, middle);
    owners.erase_if([&](const OwnerInfo& owner) { return worth(owner) < *middle && reserve(owner.name.size(), 0); });
}

bool Names::apply(const OwnerRecord& record, FrameId frame) {
    OwnerInfo* const owner = owner_for(record.id, frame);
    return owner != nullptr && (record.name.empty() || rename(owner->name, record.name));
}

NodeId Names::node_for(std::string_view name) {
    NodeId id = NodeId::root;
    for (std::size_t begin = 0, end = 0; begin <= name.size(); begin = end + 1) {
        const std::uint32_t depth = tree[raw(id)].depth + 1;
        end = depth < model_limits::tree_depth ? std::min(name.find('.', begin), name.size()) : name.size();
        const std::string_view label = name.substr(begin, end - begin);
        std::vector<NodeId>& children = tree[raw(id)].children;
        const auto place = std::ranges::lower_bound(
            children, label, {}, [&](NodeId child) { return std::string_view{tree[raw(child)].label}; });
        if (place != children.end() && tree[raw(*place)].label == label) {
            id = *place;
        } else if (reserve(0, sizeof(CategoryNode) + label.size() + end)) {
            const NodeId parent = id;
            id = *children.insert(place, static_cast<NodeId>(tree.size()));
            tree.push_back({std::string{label}, std::string{name.substr(0, end)}, parent, depth});
        } else {
            return NodeId::root;
        }
    }
    return id;
}

template <class Visit> void Names::up_from(NodeId id, Visit visit) {
    for (; id != NodeId::root; id = tree[raw(id)].parent) {
        visit(tree[raw(id)]);
    }
    visit(tree.front());
}

bool Names::apply(const CategoryRecord& record, FrameId frame) {
    if (raw(record.id) >= model_limits::categories) {
        return false;
    }
    while (categories.size() <= raw(record.id)) {
        categories.push_back({{.id = static_cast<CategoryId>(categories.size())}});
    }
    CategoryInfo& category = categories[raw(record.id)];
    if (category.name.empty() && !record.name.empty() && reserve(0, 2 * bounded(record.name).size())) {
        category.name = bounded(record.name);
        category.first_seen = frame;
        if (category_ids.emplace(category.name, record.id).second) {
            category.node = node_for(category.name);
        }
        if (category.node != NodeId::root) {
            tree[raw(category.node)].category = record.id;
        }
    }
    category.priority = sane(record.priority, Priority::low, Priority::normal);
    category.limit = record.limit;
    category.overflow = sane(record.overflow, Overflow::drop_oldest, Overflow::refuse);
    category.muted = record.muted;
    category.postable = record.postable;
    set_member(muted_categories, record.id, record.muted);
    ++revision;
    if (!reserve(bytes_of(category.schema), bytes_of(record.schema))) {
        return false;
    }
    category.schema = FieldType{record.schema};
    return rename(category.type_name, record.type_name);
}

void Names::count(CategoryId id, const Counts& counts, FrameId frame) {
    const std::uint64_t arrived = counts.posted + counts.sent;
    std::uint64_t growth = counts.posted - counts.dispatched - counts.coalesced - counts.dropped;
    NodeId node = NodeId::root;
    if (raw(id) < categories.size()) {
        CategoryInfo& category = categories[raw(id)];
        growth = counts.queued - category.totals.queued;
        node = category.node;
        category.totals.add(counts);
        category.rate.add(frame, arrived);
        if (arrived > 0) {
            extend(category.active, frame);
        }
    }
    up_from(node, [&](CategoryNode& above) {
        const std::uint64_t queued = above.totals.queued + growth;
        above.totals.add(counts);
        above.totals.queued = queued;
        above.rate.add(frame, arrived);
        above.sparkline.add(frame, arrived);
    });
}

void Names::set_subscribed(const SubscriberInfo& subscriber, bool subscribed, FrameId frame) {
    const auto adjust = [&](std::uint64_t& count) { count = subscribed ? count + 1 : count - (count > 0 ? 1 : 0); };
    CategoryInfo& category = categories[raw(subscriber.category)];
    set_member(category.subscribers, subscriber.id, subscribed);
    up_from(category.node, [&](CategoryNode& node) { adjust(node.subscribers); });
    if (OwnerInfo* const owner = owner_for(subscriber.owner, frame)) {
        adjust(owner->subscriptions);
    }
}

SubscriberInfo* Names::add_subscriber(const SubscriberRecord& record, FrameId frame) {
    make_room(subscribers, model_limits::subscribers, subscribers_gone_, [&](const SubscriberInfo& old) {
        return !old.active && reserve(old.name.size() + old.pattern.size(), 0);
    });
    // Calls are stored with 32 bits of their subscriber's id.
    if (record.id == SubscriberId::none || raw(record.id) > UINT32_MAX || raw(record.category) >= categories.size() ||
        subscribers.size() >= model_limits::subscribers) {
        return nullptr;
    }
    SubscriberInfo& subscriber = subscribers.add({{.id = record.id,
                                                   .category = record.category,
                                                   .mailbox = record.mailbox,
                                                   .owner = record.owner,
                                                   .site = record.site,
                                                   .once = record.once,
                                                   .typed = record.typed},
                                                  frame});
    rename(subscriber.name, record.name);
    rename(subscriber.pattern, record.pattern);
    mailbox_for(record.mailbox, frame);
    set_subscribed(subscriber, true, frame);
    return &subscriber;
}

bool Names::apply(const SubscriberRecord& record, FrameId frame) {
    SubscriberInfo* subscriber = subscribers.find(raw(record.id));
    subscriber = subscriber != nullptr ? subscriber : add_subscriber(record, frame);
    if (subscriber == nullptr || !subscriber->active) {
        return subscriber != nullptr && !record.active;
    }
    subscriber->muted = record.muted;
    set_member(muted_subscribers, record.id, record.muted && record.active);
    if (!record.active) {
        subscriber->active = false;
        subscriber->left = frame;
        set_subscribed(*subscriber, false, frame);
        ++subscribers_gone_;
    }
    ++revision;
    return true;
}

bool Names::apply(const CallCountRecord& record, FrameId frame) {
    SubscriberInfo* const subscriber = subscribers.find(raw(record.subscriber));
    if (subscriber != nullptr && record.calls > 0) {
        subscriber->calls += record.calls;
        subscriber->rate.add(frame, record.calls);
        extend(subscriber->called, frame);
        if (OwnerInfo* const owner = owner_for(subscriber->owner, frame)) {
            owner->calls += record.calls;
        }
    }
    return subscriber != nullptr;
}

MailboxInfo* Names::mailbox_for(MailboxId id, FrameId frame) {
    if (MailboxInfo* const known = mailboxes.find(raw(id)); known != nullptr || id == MailboxId::none) {
        return known;
    }
    make_room(mailboxes, model_limits::mailboxes, mailboxes_gone_,
              [&](const MailboxInfo& old) { return !old.alive && reserve(old.name.size(), 0); });
    if (mailboxes.size() >= model_limits::mailboxes) {
        return nullptr;
    }
    ++revision;
    MailboxInfo mailbox;
    mailbox.id = id;
    mailbox.first_seen = frame;
    return &mailboxes.add(std::move(mailbox));
}

/// The bus tells how many messages are unread and which is the oldest; that picks them from those delivered.
void Names::settle_contents(MailboxInfo& mailbox, bool oldest_changed) {
    std::deque<EventId>& contents = mailbox.contents;
    mail_ -= contents.size();
    if (oldest_changed && mailbox.oldest_unread != EventId::none) {
        auto oldest = std::ranges::find(contents, mailbox.oldest_unread);
        if (oldest == contents.end()) { // It came in a gap.
            oldest = std::ranges::find_if(contents, [&](EventId id) { return id > mailbox.oldest_unread; });
        }
        contents.erase(contents.begin(), oldest);
    }
    const std::size_t kept = mailbox.alive ? std::min<std::uint64_t>(contents.size(), mailbox.unread()) : 0;
    if (!contents.empty() && contents.front() == mailbox.oldest_unread) {
        contents.resize(kept); // The newest were refused.
    } else {
        contents.erase(contents.begin(), contents.end() - static_cast<std::ptrdiff_t>(kept));
    }
    mail_ += contents.size();
}

bool Names::apply(const MailboxRecord& record, FrameId frame) {
    MailboxInfo* const mailbox = mailbox_for(record.id, frame);
    if (mailbox == nullptr || !mailbox->alive) {
        return mailbox != nullptr && !record.alive;
    }
    const bool oldest_changed = record.oldest_unread != mailbox->oldest_unread;
    const bool read_some = record.read != mailbox->read;
    if (record.reads != mailbox->reads) {
        mailbox->last_read = frame;
    }
    std::string name = std::move(mailbox->name);
    static_cast<MailboxRecord&>(*mailbox) = record;
    mailbox->name.swap(name);
    settle_contents(*mailbox, oldest_changed);
    if (mailbox->unread() == 0 || !record.alive) {
        mailbox->unread_since.reset();
    } else if (!mailbox->unread_since || read_some) {
        mailbox->unread_since = frame;
    }
    mailboxes_gone_ += record.alive ? 0 : 1;
    revision += record.alive ? 0 : 1;
    return rename(mailbox->name, record.name);
}

inline void Names::note_post(const PostRecord& post, FrameId frame) {
    FlowEdge* edge = flows.find_again(flow_key(post.site, post.category));
    if (edge == nullptr && flows.size() < model_limits::flows) {
        if (busiest_flows.size() < max_busiest_flows) {
            busiest_flows.push_back(static_cast<std::uint32_t>(flows.size()));
        }
        edge = &flows.add({post.site, post.category});
        ++revision;
    }
    if (edge != nullptr) {
        ++edge->events;
        edge->rate.add(frame, 1);
    }
    if (post.owner != OwnerId::none) {
        OwnerInfo& owner = *owner_for(post.owner, frame);
        ++owner.posts;
        owner.rate.add(frame, 1);
    }
}

inline void Names::note_call(const CallRecord& call, FrameId frame) {
    SubscriberInfo* const subscriber = subscribers.find_again(raw(call.subscriber));
    if (subscriber == nullptr) {
        return;
    }
    const std::uint64_t time = nanoseconds(call.time);
    if (time >= subscriber->times.max()) {
        subscriber->worst_event = call.event;
        subscriber->worst_frame = frame;
    }
    subscriber->times.add(time);
    if (subscriber->mailbox != MailboxId::none && call.event != EventId::none && mail_ < model_limits::mail) {
        if (MailboxInfo* const mailbox = mailboxes.find(raw(subscriber->mailbox)); mailbox && mailbox->alive) {
            mailbox->contents.push_back(call.event);
            ++mail_;
        }
    }
}

void Names::note_events(const Batch& batch, FrameId frame) {
    for (const PostRecord& post : batch.posts) {
        if (raw(post.category) < categories.size()) {
            note_post(post, frame);
        }
    }
    for (const CallRecord& call : batch.calls) {
        note_call(call, frame);
    }
}

void Names::choose_busiest_flows(FrameId first, FrameId now) {
    std::vector<std::pair<double, std::uint32_t>> ranked;
    for (const FlowEdge& edge : flows.items()) {
        ranked.emplace_back(-edge.rate.per_frame(first, now), static_cast<std::uint32_t>(ranked.size()));
    }
    std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(busiest_flows.size()));
    for (std::size_t i = 0; i < busiest_flows.size(); ++i) {
        busiest_flows[i] = ranked[i].second;
    }
}

} // namespace evscope::modelling
