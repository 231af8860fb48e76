// Problems that only the events themselves show: feedback loops, and posts that could coalesce.
#include "rules.hpp"

#include <algorithm>
#include <map>

namespace evscope::analysis {
namespace {

/// A long chain of events, each posted by the handler of the last, in which a category keeps coming back. A timer
/// breaks the chain: one that sets itself again is a schedule, not a loop.
class Feedback final : public Detector {
public:
    void see_events(const Model& model, std::span<const EventInfo> events) override {
        for (const EventInfo& event : events) {
            if (event.cause == EventId::none || event.method == Method::post_after) {
                continue;
            }
            const std::optional<Row> row = model.row_of(event.id);
            const std::optional<Row> cause = model.row_of(event.cause);
            first_row_ = lengths_.empty() ? raw(*row) : first_row_;
            lengths_.resize(raw(*row) - first_row_ + 1);
            const int before = cause && raw(*cause) >= first_row_ ? lengths_[raw(*cause) - first_row_] : 0;
            lengths_.back() = static_cast<std::uint8_t>(std::min(before + 1, min_chain));
            if (lengths_.back() == min_chain) {
                see_long_chain(model, event);
            }
        }
    }

    void report(const Model& model, std::vector<Problem>& found) override {
        for (const auto& [first, loop] : loops_) {
            Problem problem = blaming(model, first, Severity::error);
            std::string path;
            for (const CategoryId category : loop.cycle) {
                path += format_category(model, category) + " -> ";
            }
            problem.site = loop.site;
            problem.example = loop.example;
            problem.frames = loop.frames;
            problem.count = loop.events;
            problem.title = problem.key + " feeds itself";
            problem.sentence = "handlers go round " + path + problem.key + ", closed at " +
                               format_site(model, loop.site) + ": " + events_text(loop.events) + " in " +
                               format_frames(loop.frames);
            problem.fix =
                "stop the handler from posting when nothing has changed; to repeat on purpose, use post_after";
            found.push_back(std::move(problem));
        }
    }

private:
    static constexpr int min_chain = 12;
    static constexpr std::size_t max_walk = 64;
    static constexpr std::ptrdiff_t min_returns = 3;

    struct Loop {
        std::vector<CategoryId> cycle; ///< From its lowest id on.
        SiteId site{};                 ///< That posts the first of them again.
        EventId example{};
        FrameRange frames{FrameId{}, FrameId{}};
        std::uint64_t events = 0;
    };

    struct Suspect {
        std::uint64_t sightings = 0;
        Loop* loop = nullptr;
    };

    void see_long_chain(const Model& model, const EventInfo& event) {
        suspects_.resize(std::max<std::size_t>(suspects_.size(), raw(event.category) + 1));
        Suspect& suspect = suspects_[raw(event.category)];
        // Most that lie on a long chain but on no loop never will, so they are looked into ever more rarely.
        if (suspect.loop == nullptr && std::has_single_bit(++suspect.sightings)) {
            suspect.loop = find_loop(model, event);
        }
        if (suspect.loop != nullptr) {
            ++suspect.loop->events;
            cover(suspect.loop->frames, event.posted);
        }
    }

    Loop* find_loop(const Model& model, const EventInfo& event) {
        std::vector<EventInfo> chain{event};
        while (chain.size() < max_walk && chain.back().method != Method::post_after &&
               model.event(chain.back().cause)) {
            chain.push_back(*model.event(chain.back().cause));
        }
        if (std::ranges::count(chain, event.category, &EventInfo::category) <= min_returns) {
            return nullptr;
        }
        chain.erase(std::ranges::find(chain.begin() + 1, chain.end(), event.category, &EventInfo::category),
                    chain.end());
        std::ranges::reverse(chain);
        std::ranges::rotate(chain, std::ranges::min_element(chain, {}, &EventInfo::category));
        const auto [place, added] = loops_.try_emplace(chain.front().category, Loop{{}, chain.front().site, event.id});
        for (std::size_t i = 0; added && i < chain.size(); ++i) {
            place->second.cycle.push_back(chain[i].category);
        }
        return &place->second;
    }

    std::deque<std::uint8_t> lengths_; ///< For each row, the events that led to it, up to `min_chain`.
    std::uint64_t first_row_ = 0;
    std::vector<Suspect> suspects_;
    std::map<CategoryId, Loop> loops_;
};

/// Frame after frame, most of a category's posts are for an owner that it has already posted for in that frame.
class Coalescing final : public Detector {
public:
    void see_events(const Model& /*model*/, std::span<const EventInfo> events) override {
        for (const EventInfo& event : events) {
            if (event.method != Method::post || event.owner == OwnerId::none) {
                continue;
            }
            tallies_.resize(std::max<std::size_t>(tallies_.size(), raw(event.category) + 1));
            Tally& tally = tallies_[raw(event.category)];
            ++tally.posts;
            const Post post{event.owner, event.posted, event.category};
            // Posts that share a place hide each other, which can only lower the count.
            Post& last = latest_[(raw(event.owner) * golden + raw(event.category)) * golden >> (64U - table_bits)];
            if (last == post) {
                ++tally.repeats;
                tally.frames_with_repeats += tally.frames.contains(event.posted) ? 0 : 1;
                tally.site = event.site;
                tally.example = event.id;
                cover(tally.frames, event.posted);
            }
            last = post;
        }
    }

    void report(const Model& model, std::vector<Problem>& found) override {
        for (std::size_t i = 0; i < tallies_.size(); ++i) {
            const Tally& tally = tallies_[i];
            if (tally.repeats < min_repeats || tally.repeats * 2 < tally.posts ||
                tally.frames_with_repeats < min_frames ||
                tally.frames_with_repeats * max_spacing < tally.frames.size()) {
                continue;
            }
            Problem problem = blaming(model, static_cast<CategoryId>(i), Severity::hint);
            problem.site = tally.site;
            problem.example = tally.example;
            problem.frames = tally.frames;
            problem.count = tally.repeats;
            problem.title = problem.key + " could coalesce";
            problem.sentence = format_count(tally.repeats) + " of " + format_quantity(tally.posts, "post") + " (" +
                               format_percent(tally.repeats, tally.posts) + ") in " + format_frames(tally.frames) +
                               " repeat an owner within a frame, as at " + format_site(model, tally.site);
            problem.fix = "if only the last value matters, use post_latest with the owner's id as the key; to add them "
                          "up, post_merged";
            found.push_back(std::move(problem));
        }
    }

private:
    static constexpr std::uint64_t min_repeats = 200;
    static constexpr std::uint64_t min_frames = 30;
    static constexpr std::uint64_t max_spacing = 10; ///< Frames with repeats that are rarer than this are bursts.
    static constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    static constexpr unsigned table_bits = 14;

    struct Post {
        OwnerId owner = OwnerId::none;
        FrameId frame{};
        CategoryId category{};
        friend bool operator==(const Post&, const Post&) = default;
    };

    struct Tally {
        std::uint64_t posts = 0;
        std::uint64_t repeats = 0;
        std::uint64_t frames_with_repeats = 0;
        FrameRange frames{FrameId{}, FrameId{}};
        SiteId site{};
        EventId example{};
    };

    std::vector<Post> latest_ = std::vector<Post>(std::size_t{1} << table_bits);
    std::vector<Tally> tallies_;
};

} // namespace

std::unique_ptr<Detector> feedback_detector() {
    return std::make_unique<Feedback>();
}

std::unique_ptr<Detector> coalescing_detector() {
    return std::make_unique<Coalescing>();
}

} // namespace evscope::analysis
