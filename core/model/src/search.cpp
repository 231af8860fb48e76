#include <evscope/search.hpp>

#include <algorithm>
#include <set>
#include <utility>

namespace evscope {
namespace {

constexpr std::size_t max_vocabulary_fields = 65'536;

void collect_fields(const FieldType& type, const std::string& path, std::set<std::string>& paths) {
    for (const FieldType& member : type.members) {
        if (paths.size() >= max_vocabulary_fields) {
            return;
        }
        if (type.kind == FieldKind::list) {
            collect_fields(member, path, paths);
        } else if (!member.name.empty() && path.size() + member.name.size() < model_limits::name_length) {
            collect_fields(member, *paths.insert(path.empty() ? member.name : path + "." + member.name).first, paths);
        }
    }
}

std::set<std::string> field_paths(const Model& model) {
    std::set<std::string> paths;
    collect_fields(message_schema(), {}, paths);
    for (const CategoryInfo& category : model.categories()) {
        if (category.schema.kind != FieldKind::structure && category.schema.kind != FieldKind::opaque) {
            paths.insert("value");
        }
        collect_fields(category.schema, {}, paths);
    }
    return paths;
}

/// A field as a filter may write it, without list indices or a prefix that names the whole payload.
std::string plain_path(std::string_view written) {
    std::string path;
    for (std::size_t begin = 0, end = 0; begin < written.size(); begin = end + 1) {
        end = std::min(written.find_first_of(".[]", begin), written.size());
        const std::string_view part = written.substr(begin, end - begin);
        if (part.find_first_not_of("0123456789") != std::string_view::npos && (begin > 0 || part != "payload")) {
            (path += path.empty() ? "" : ".") += part;
        }
    }
    return path;
}

} // namespace

EventSearch::EventSearch(Filter filter, FrameRange range) : filter_{std::move(filter)}, range_{range} {
    volatile_ = std::ranges::any_of(std::array{Fact::wait, Fact::outcome, Fact::time, Fact::depth},
                                    [&](Fact fact) { return filter_.uses(fact); });
}

bool EventSearch::update(const Model& model, Duration budget) {
    reopen();
    return step(model, budget);
}

bool EventSearch::advance(const Model& model) {
    rows_ = filter_.error() ? RowRange{} : model.rows(range_);
    if (filter_.empty()) {
        return true;
    }
    forget_before(rows_.begin);
    if (!sweeping_ && swept_revision_ != model.revision()) {
        swept_revision_ = model.revision();
        sweeping_ = volatile_ && !blocks_.empty();
        retest_block_ = first_block_;
    }
    if (scanned_ < raw(rows_.end)) {
        scan_new(model);
    } else if (sweeping_) {
        retest_next(model);
    }
    set_progress(scanned_ - raw(rows_.begin), rows_.size());
    return scanned_ >= raw(rows_.end) && !sweeping_ && swept_revision_ == model.revision();
}

void EventSearch::forget_before(Row row) {
    for (; !blocks_.empty() && first_block_ < raw(row) / slice; ++first_block_) {
        blocks_.pop_front();
    }
    scanned_ = std::max(scanned_, raw(row));
    first_block_ = raw(row) / slice;
}

void EventSearch::test(const Model& model, Block& block, std::uint64_t row) {
    const EventInfo event = model.event_at(Row{row});
    const std::uint64_t word = row % slice / word_bits;
    const std::uint64_t bit = std::uint64_t{1} << (row % word_bits);
    if (model.matches(event, filter_) != ((block.matched[word] & bit) != 0)) {
        block.matched[word] ^= bit;
        block.matches = (block.matched[word] & bit) != 0 ? block.matches + 1 : block.matches - 1;
    }
    // A lost event comes back if the snapshot that ends the gap lists it.
    if (volatile_ && (event.waiting() || (event.lost && !model.queue().known))) {
        block.unsettled[word] |= bit;
        block.any_unsettled = true;
    }
}

void EventSearch::scan_new(const Model& model) {
    if (scanned_ / slice >= first_block_ + blocks_.size()) {
        blocks_.push_back({.before = blocks_.empty() ? 0 : blocks_.back().before + blocks_.back().matches});
    }
    for (const std::uint64_t end = std::min(raw(rows_.end), (scanned_ / slice + 1) * slice); scanned_ < end;) {
        test(model, blocks_.back(), scanned_++);
    }
}

void EventSearch::retest_next(const Model& model) {
    std::size_t index = std::max(retest_block_, first_block_) - first_block_;
    while (index < blocks_.size() && !blocks_[index].any_unsettled) {
        ++index;
    }
    sweeping_ = index < blocks_.size();
    if (!sweeping_) {
        return;
    }
    retest_block_ = first_block_ + index + 1;
    Block& block = blocks_[index];
    const std::uint64_t matches = block.matches;
    block.any_unsettled = false;
    for (std::uint64_t word = 0; word < block_words; ++word) {
        for (std::uint64_t bits = std::exchange(block.unsettled[word], 0); bits != 0; bits &= bits - 1) {
            const std::uint64_t row =
                (first_block_ + index) * slice + word * word_bits + static_cast<unsigned>(std::countr_zero(bits));
            if (row >= raw(rows_.begin)) {
                test(model, block, row);
            }
        }
    }
    while (block.matches != matches && ++index < blocks_.size()) {
        blocks_[index].before += block.matches - matches;
    }
}

std::uint64_t EventSearch::matches_before(std::uint64_t row) const noexcept {
    if (blocks_.empty()) {
        return 0;
    }
    if (row / slice >= first_block_ + blocks_.size()) {
        return blocks_.back().before + blocks_.back().matches;
    }
    const Block& block = blocks_[row / slice - first_block_];
    const std::uint64_t last_word = row % slice / word_bits;
    int count = std::popcount(block.matched[last_word] & ((std::uint64_t{1} << (row % word_bits)) - 1));
    for (std::uint64_t word = 0; word < last_word; ++word) {
        count += std::popcount(block.matched[word]);
    }
    return block.before + static_cast<std::uint64_t>(count);
}

std::uint64_t EventSearch::rank(Row row) const noexcept {
    row = std::clamp(row, rows_.begin, rows_.end);
    return filter_.empty() ? raw(row) - raw(rows_.begin) : matches_before(raw(row)) - matches_before(raw(rows_.begin));
}

std::uint64_t EventSearch::size() const noexcept {
    return rank(rows_.end);
}

Row EventSearch::operator[](std::uint64_t index) const noexcept {
    if (filter_.empty()) {
        return rows_[index];
    }
    index += matches_before(raw(rows_.begin));
    const auto block = std::prev(std::ranges::upper_bound(blocks_, index, {}, &Block::before));
    index -= block->before;
    std::uint64_t word = 0;
    for (; index >= static_cast<unsigned>(std::popcount(block->matched[word])); ++word) {
        index -= static_cast<unsigned>(std::popcount(block->matched[word]));
    }
    std::uint64_t bits = block->matched[word];
    for (; index > 0; --index) {
        bits &= bits - 1;
    }
    return Row{(first_block_ + static_cast<std::uint64_t>(block - blocks_.begin())) * slice + word * word_bits +
               static_cast<unsigned>(std::countr_zero(bits))};
}

FilterVocabulary filter_vocabulary(const Model& model) {
    FilterVocabulary vocabulary;
    for (const CategoryInfo& category : model.categories()) {
        vocabulary.categories.push_back(category.name);
    }
    std::set<std::string> owners;
    for (const OwnerInfo& owner : model.owners()) {
        owners.insert(owner.name);
    }
    std::set<std::string> files;
    for (const SiteRecord& site : model.sites()) {
        files.insert(site.file.substr(site.file.find_last_of("/\\") + 1));
    }
    const auto named = [](const std::set<std::string>& names) {
        return std::vector<std::string>{names.upper_bound(""), names.end()};
    };
    vocabulary.fields = named(field_paths(model));
    vocabulary.owners = named(owners);
    vocabulary.files = named(files);
    return vocabulary;
}

std::vector<std::string> unknown_fields(const Model& model, const Filter& filter) {
    std::vector<std::string> fields = filter.fields();
    if (!fields.empty()) {
        const std::set<std::string> known = field_paths(model);
        std::erase_if(fields, [&](const std::string& field) {
            const std::string path = plain_path(field);
            return path.empty() || known.contains(path);
        });
    }
    return fields;
}

} // namespace evscope
