#include "fixture.hpp"
#include "plugin.hpp"

#include <evscope/probe.hpp>

#include <dlfcn.h>

using namespace evscope;
using namespace evscope::test;

namespace {

void* start_plugin(Bus& bus, Texts& heard) {
    void* const plugin = dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_LOCAL);
    REQUIRE_MESSAGE(plugin != nullptr, dlerror());
    reinterpret_cast<PluginEntry*>(dlsym(plugin, "plugin_start"))(bus, heard);
    return plugin;
}

void unload(void* plugin) {
    dlclose(plugin);
    REQUIRE(dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_NOLOAD) == nullptr);
}

} // namespace

TEST_CASE("a plugin posts and subscribes and unloads and its history still reads") {
    Errors errors;
    Bus bus{errors.options()};
    Probe probe{bus};
    Mailbox spy;
    bus.subscribe(spy, "secret");
    for (int load = 0; load < 2; ++load) {
        Texts heard;
        void* const plugin = start_plugin(bus, heard);
        const auto chat = bus.category<Chat>("chat");
        const Subscription host = chat.subscribe("host", [&](const Chat& said) { heard.push_back(said.line); });
        chat.send({"hi"});
        unload(plugin);
        CHECK(errors.mention("\"secret\" lost"));

        CHECK(bus.drain().dispatched == 3);
        CHECK(heard ==
              Texts{"plugin: hi", "hi", "posted by the plugin, and long enough for the heap", "set by the plugin"});
        CHECK(spy.get().begin()->category() == "secret");
    }
    CHECK(errors.count(ErrorKind::type_mismatch) == 0);
    bool site_named = false;
    while (const BatchPtr batch = probe.take()) {
        site_named = site_named || std::ranges::any_of(batch->sites, [](const SiteRecord& site) {
                         return site.file.ends_with("plugin.cpp");
                     });
    }
    CHECK(site_named);
}

TEST_CASE("a plugin may unload after the bus is gone") {
    Texts heard;
    auto bus = std::make_unique<Bus>();
    void* const plugin = start_plugin(*bus, heard);
    bus.reset();
    unload(plugin);
}
