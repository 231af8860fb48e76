#include "stream.hpp"

#include <evscope/entt_dispatcher.hpp>

using namespace evscope;
using evscope::test::Stream;

namespace combat {
struct Hit {
    int amount;
};
EVSCOPE_FIELDS(Hit, amount);
struct Death {};
struct Ignored {};
} // namespace combat

namespace {

/// The same game on either dispatcher.
template <class Dispatcher> struct Game {
    void on_hit(const combat::Hit& hit) {
        log.push_back(hit.amount);
        if (hit.amount == 2) {
            dispatcher.enqueue(combat::Death{});
            dispatcher.trigger(combat::Hit{20});
            dispatcher.enqueue(combat::Hit{5});
        }
    }
    void on_death() { log.push_back(-1); }

    void play() {
        dispatcher.template sink<combat::Hit>().template connect<&Game::on_hit>(*this);
        dispatcher.template sink<combat::Death>().template connect<&Game::on_death>(*this);
        const combat::Hit first{1};
        dispatcher.enqueue(first);
        dispatcher.template enqueue<combat::Hit>(2);
        dispatcher.template enqueue<combat::Hit>(combat::Hit{3});
        static_cast<entt::dispatcher&>(dispatcher).enqueue(combat::Hit{4});
        dispatcher.template enqueue<combat::Ignored>();
        dispatcher.update();
        dispatcher.update();
        dispatcher.enqueue(combat::Hit{6});
        dispatcher.clear();
        dispatcher.update();
    }

    Dispatcher dispatcher;
    std::vector<int> log;
};

} // namespace

TEST_CASE("an observed EnTT dispatcher delivers as a plain one does and its books balance") {
    Game<entt::dispatcher> plain;
    plain.play();
    Game<EnttDispatcher> observed;
    Stream stream{observed.dispatcher.source()};
    observed.play();
    CHECK(observed.log == plain.log);

    const Batch& all = stream.read();
    CHECK(all.categories.at(0).name == "combat.Hit");
    CHECK(all.categories[0].schema.members.at(0).name == "amount");
    CHECK_FALSE(all.source->capabilities.cap);
    CHECK(stream.totals[CategoryId{0}] ==
          CountRecord{.posted = 6, .dispatched = 5, .dropped = 1, .sent = 1, .wait_total = 1, .wait_max = 1});
    CHECK(stream.totals[CategoryId{2}].unheard == 1);
    const auto death = std::ranges::find(all.posts, CategoryId{1}, &PostRecord::category);
    REQUIRE(death != all.posts.end());
    CHECK(death->cause == all.posts[1].id);
    CHECK(stream.drains.size() == 3);
}
