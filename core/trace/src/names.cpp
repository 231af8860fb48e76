#include "names.hpp"

#include <algorithm>

namespace evscope::detail {

SiteId Names::look_up(const std::source_location& location, Batch& batch) {
    if (location.line() == 0) {
        return SiteId::none;
    }
    const std::tuple<std::uint32_t, std::string_view, std::string_view> key{location.line(), location.file_name(),
                                                                            location.function_name()};
    if (const auto known = site_ids_.find(key); known != site_ids_.end()) {
        return known->second;
    }
    const auto id = static_cast<SiteId>(sites_.size() + 1);
    site_ids_.emplace(key, id);
    sites_.push_back({id, location.file_name(), location.function_name(), location.line()});
    batch.sites.push_back(sites_.back());
    return id;
}

ThreadId Names::look_up(ThreadToken token) {
    constexpr std::size_t most = UINT16_MAX;
    if (threads_.size() + 1 >= most && !threads_.contains(token)) {
        return static_cast<ThreadId>(most);
    }
    return threads_.try_emplace(token, static_cast<ThreadId>(threads_.size() + 1)).first->second;
}

void Names::note_owner(const Owner& entity, Batch& batch) {
    if (owners_.empty()) {
        owners_.resize(std::size_t{1} << owner_cache_bits);
    }
    const std::string_view name = entity.name.substr(0, max_recorded_text);
    OwnerRecord& cached = owners_[spread(raw(entity.id), owner_cache_bits)];
    if (cached.id != entity.id || (!name.empty() && cached.name != name)) {
        cached = {entity.id, std::string{name}};
        batch.owners.push_back(cached);
    }
}

const SiteRecord* Names::find(SiteId id) const noexcept {
    return id != SiteId::none ? &sites_[raw(id) - 1] : nullptr;
}

std::string_view Names::name_of(OwnerId id) const noexcept {
    const OwnerRecord* const cached = owners_.empty() ? nullptr : &owners_[spread(raw(id), owner_cache_bits)];
    return cached != nullptr && cached->id == id ? cached->name : std::string_view{};
}

void Names::list_all(Batch& batch) const {
    batch.sites = sites_;
    // Those that the batch named itself stay, since they may have pushed each other out of the cache.
    std::ranges::copy_if(owners_, std::back_inserter(batch.owners),
                         [](const OwnerRecord& owner) { return owner.id != OwnerId::none; });
    std::ranges::stable_sort(batch.owners, {}, &OwnerRecord::id);
    batch.owners.erase(std::unique(batch.owners.begin(), batch.owners.end()), batch.owners.end());
}

} // namespace evscope::detail
