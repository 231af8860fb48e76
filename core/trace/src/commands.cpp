#include <evscope/commands.hpp>

namespace evscope {

bool Capabilities::* capability_for(const Command& what) noexcept {
    using namespace command;
    return is_one_of<SetMaxPerFrame>(what)                 ? &Capabilities::cap
           : is_one_of<SetTimeBudget>(what)                ? &Capabilities::budget
           : is_one_of<SetPriority, SetLimit>(what)        ? &Capabilities::category_tuning
           : is_one_of<MuteCategory, MuteSubscriber>(what) ? &Capabilities::mute
           : is_one_of<Post>(what)                         ? &Capabilities::post
                                                           : &Capabilities::hold;
}

} // namespace evscope
