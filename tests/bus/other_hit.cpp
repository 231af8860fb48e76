#include <evscope/bus.hpp>

namespace {
struct Hit {
    float force;
};
} // namespace

bool declare_other_hit(evscope::Bus& bus, std::string_view name) {
    return static_cast<bool>(bus.category<Hit>(name));
}
