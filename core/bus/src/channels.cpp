// Declaring, finding and tuning categories.
#include "core.hpp"

namespace evscope {
namespace detail {

void Channel::list(Parcel* parcel) noexcept {
    parcel->listed = true;
    parcel->next = nullptr;
    parcel->previous = std::exchange(newest, parcel);
    (parcel->previous != nullptr ? parcel->previous->next : oldest) = parcel;
    listed.add(1);
}

void Channel::unlist(Parcel* parcel) noexcept {
    parcel->listed = false;
    (parcel->previous != nullptr ? parcel->previous->next : oldest) = parcel->next;
    (parcel->next != nullptr ? parcel->next->previous : newest) = parcel->previous;
    listed.add(-1);
}

ParcelRef Channel::replace(Parcel* pending, ParcelRef next) {
    Parcel* const heir = next.operator->();
    heir->event = pending->event;
    if (pending->listed) {
        heir->listed = true;
        heir->previous = pending->previous;
        heir->next = pending->next;
        (heir->previous != nullptr ? heir->previous->next : oldest) = heir;
        (heir->next != nullptr ? heir->next->previous : newest) = heir;
    }
    Record{pending->record}.hold(std::move(next), pending->lane);
    return ParcelRef{pending};
}

Channel* Core::find_channel(std::string_view category) const {
    const auto found = channels_by_name.find(or_default(category));
    return found != channels_by_name.end() ? found->second : nullptr;
}

Channel* Core::channel_named(std::string_view category) {
    if (Channel* const known = find_channel(category)) {
        return known;
    }
    if (channels.size() >= max_categories) {
        report(ErrorKind::bad_argument, category,
               "category " + in_quotes(category) + " would be one more than " + std::to_string(max_categories) +
                   ". Put ids in payloads or keys, not in names");
        return nullptr;
    }
    Channel& channel = *channels.emplace_back(
        std::make_unique<Channel>(*this, static_cast<CategoryId>(channels.size()), or_default(category)));
    channels_by_name.emplace(channel.name, &channel);
    channel.slot = static_cast<std::uint32_t>(targets.size());
    channel.lane = &lane(channel.priority);
    targets.emplace_back();
    streaks.resize(targets.size());
    retarget(channel);
    announce(channel);
    for (Subscriber* const wildcard : wildcards) {
        if (matches_pattern(wildcard->pattern, channel.name)) {
            seat(*wildcard, channel);
        }
    }
    return &channel;
}

void Core::change_priority(Channel& channel, Priority priority) {
    collect_inbox();
    channel.priority = priority;
    channel.lane = channel.limit.get() == 0 ? &lane(priority) : &no_room;
    announce(channel);
}

void Core::change_limit(Channel& channel, std::size_t events, Overflow overflow) {
    if (!check_count("a category's limit", events)) {
        return;
    }
    collect_inbox();
    if (events == 0) {
        while (channel.oldest != nullptr) {
            channel.unlist(channel.oldest);
        }
    } else if (channel.limit.get() == 0 && depth() > 0) {
        interrupt();
        for (std::size_t index = 0; index < priority_count; ++index) {
            lanes[index].for_each([&](Record record, FrameId) {
                if (&channel_at(record) == &channel) {
                    if (record.parcel() == nullptr) {
                        record.hold(copy_to_parcel(channel, record.contents()), static_cast<Priority>(index));
                    }
                    channel.list(record.parcel());
                }
            });
        }
    }
    channel.limit.set(events);
    channel.overflow = overflow;
    change_priority(channel, channel.priority);
}

void Core::announce(const Channel& channel) {
    if (!observed()) {
        return;
    }
    CategoryRecord record{.id = channel.id,
                          .name = channel.name,
                          .priority = channel.priority,
                          .limit = channel.limit.get(),
                          .overflow = channel.overflow,
                          .muted = channel.muted};
    if (channel.typed()) {
        const PayloadType& type = channel.payload_type();
        record.type_name = type.name;
        record.postable = type.decode != nullptr;
        record.schema = channel.orphan_schema;
        if (type.describe != nullptr) {
            type.describe(record.schema = {});
        }
    }
    hooks->category_changed(record);
}

ChannelHead* EVSCOPE_DECLARE_CATEGORY(CoreHead& head, std::string_view name, const PayloadType& type,
                                      const CategoryOptions& options, Module& module) {
    auto& core = static_cast<Core&>(head);
    Channel* const channel = core.check_thread("Bus::category") ? core.channel_named(name) : nullptr;
    if (channel == nullptr) {
        return nullptr;
    }
    const bool first = !channel->typed();
    const bool orphaned = !first && channel->providers.empty();
    // A private type matches only itself, but its reloaded module has a new self.
    if (!first && !same_type(channel->payload_type(), type) &&
        !(orphaned && channel->orphan.name == type.name && channel->orphan.size == type.size)) {
        const auto spell = [](const PayloadType& t) {
            return std::string{t.name} + " (" + std::to_string(t.size) + " bytes)";
        };
        core.report(ErrorKind::type_mismatch, channel->name,
                    "category " + in_quotes(channel->name) + " carries " + spell(channel->payload_type()) +
                        ", so it can't be used with the different type " + spell(type));
        return nullptr;
    }
    if (std::ranges::find(channel->providers, &module, &Channel::Provider::module) == channel->providers.end()) {
        channel->providers.push_back({&module, &type});
        core.note_module(module);
    }
    if (first || orphaned) {
        channel->type = &type;
        core.retarget(*channel);
        if (first && !channel->limit_tuned) {
            core.change_limit(*channel, options.limit, options.overflow);
        }
        core.change_priority(*channel, first && !channel->priority_tuned ? options.priority : channel->priority);
    }
    return channel;
}

} // namespace detail

std::string_view CategoryHandle::name() const noexcept {
    return *this ? detail::channel_of(*channel_).name : std::string_view{};
}

CategoryId CategoryHandle::id() const noexcept {
    return *this ? detail::channel_of(*channel_).id : CategoryId{};
}

std::uint64_t CategoryHandle::dropped() const noexcept {
    return *this ? detail::channel_of(*channel_).dropped.load() : 0;
}

std::size_t CategoryHandle::clear() const {
    const detail::CoreRef core = core_;
    return *this && core.get()->check_thread("Category::clear")
               ? core.get()->remove_queued(&detail::channel_of(*channel_))
               : 0;
}

} // namespace evscope
