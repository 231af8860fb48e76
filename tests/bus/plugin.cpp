// A plugin with hidden symbols and its own copy of the library, which leaves things behind on purpose.
#include "plugin.hpp"

namespace {

struct Secret {
    std::string text;
};
EVSCOPE_FIELDS(Secret, text);

evscope::Subscription scoped;

} // namespace

extern "C" __attribute__((visibility("default"))) void plugin_start(evscope::Bus& bus,
                                                                    std::vector<std::string>& heard) {
    const auto chat = bus.category<Chat>("chat");
    scoped = chat.subscribe("scoped", [&heard](const Chat& said) { heard.push_back("plugin: " + said.line); });
    chat.subscribe("forgotten", [held = std::string(100, 'x')] {}).detach();
    chat.post({"posted by the plugin, and long enough for the heap"});
    chat.post_after(evscope::Frames{0}, {"set by the plugin"});
    const auto secret = bus.category<Secret>("secret");
    secret.send({std::string(100, 's')});
    secret.post({std::string(100, 's')});
    secret.post_after(evscope::Frames{0}, {std::string(100, 's')});
    bus.category<int>("number").post(7);
}
