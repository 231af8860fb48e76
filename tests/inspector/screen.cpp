#include "screen.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

namespace evscope::testing {
namespace {

/// Long enough that two clicks are never a double click, and too short for a key to repeat.
constexpr float frame_seconds = 0.1F;
constexpr int named_keys[] = {ImGuiKey_Enter, ImGuiKey_Tab, ImGuiKey_Escape,    ImGuiKey_UpArrow, ImGuiKey_DownArrow,
                              ImGuiKey_Home,  ImGuiKey_End, ImGuiKey_Backspace, ImGuiKey_A,       ImGuiKey_C};

#if IMGUI_VERSION_NUM < 18700
/// GLFW's codes, in the order of Keystroke.
constexpr int glfw_keys[] = {257, 258, 256, 265, 264, 268, 269, 259, 65, 67, 87, 290};
constexpr int glfw_left_arrow = 263;
#endif

const ImFontGlyph* glyph_of(char letter) {
#if IMGUI_VERSION_NUM >= 19200
    return ImGui::GetFontBaked()->FindGlyph(static_cast<ImWchar>(letter));
#else
    return ImGui::GetFont()->FindGlyph(static_cast<ImWchar>(letter));
#endif
}

struct Glyph {
    char letter;
    ImVec2 offset;
    float advance;
};
using Glyphs = std::map<std::pair<float, float>, Glyph>;

/// By their corner in the font's texture.
Glyphs current_glyphs() {
    Glyphs glyphs;
    for (int pass = 0; pass < 2; ++pass) { // Loading a glyph may move the others.
        glyphs.clear();
        for (char letter = '!'; letter <= '~'; ++letter) {
            const ImFontGlyph& glyph = *glyph_of(letter);
            glyphs[{glyph.U0, glyph.V0}] = {letter, {glyph.X0, glyph.Y0}, glyph.AdvanceX};
        }
    }
    return glyphs;
}

void add_glyph(std::vector<Label>& labels, const Glyph& glyph, ImVec2 corner) {
    constexpr float half_line = 6;
    const ImVec2 pen{corner.x - glyph.offset.x, corner.y - glyph.offset.y + half_line};
    if (!labels.empty() && labels.back().at.y == pen.y) {
        Label& last = labels.back();
        const float spaces = (pen.x - last.at.x) / glyph.advance - static_cast<float>(last.text.size());
        if (spaces == 0 || spaces == 1) {
            last.text.append(static_cast<std::size_t>(spaces), ' ').push_back(glyph.letter);
            return;
        }
    }
    labels.push_back({std::string(1, glyph.letter), pen, glyph.advance});
}

void read_list(const ImDrawList& list, const Glyphs& glyphs, std::vector<Label>& labels) {
    for (const ImDrawCmd& command : list.CmdBuffer) {
        for (unsigned index = command.IdxOffset; index < command.IdxOffset + command.ElemCount; index += 3) {
            const int first = list.IdxBuffer[static_cast<int>(index)];
            const ImDrawVert& corner = list.VtxBuffer[first];
            const auto glyph = glyphs.find({corner.uv.x, corner.uv.y});
            const ImVec4& clip = command.ClipRect;
            const bool inside =
                corner.pos.x >= clip.x && corner.pos.y >= clip.y && corner.pos.x < clip.z && corner.pos.y < clip.w;
            if (glyph != glyphs.end() && inside && list.IdxBuffer[static_cast<int>(index) + 1] == first + 1) {
                add_glyph(labels, glyph->second, corner.pos);
            }
        }
    }
}

void install_clipboard(std::string& clipboard) {
#if IMGUI_VERSION_NUM >= 19110
    ImGui::GetPlatformIO().Platform_ClipboardUserData = &clipboard;
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) {
        *static_cast<std::string*>(ImGui::GetPlatformIO().Platform_ClipboardUserData) = text;
    };
#else
    ImGui::GetIO().ClipboardUserData = &clipboard;
    ImGui::GetIO().SetClipboardTextFn = [](void* target, const char* text) {
        *static_cast<std::string*>(target) = text;
    };
#endif
}

} // namespace

Screen::Screen(ImVec2 size) : context_{ImGui::CreateContext()} {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = size;
    io.DeltaTime = frame_seconds;
    io.KeyRepeatDelay = 1000;
    install_clipboard(clipboard);
#if IMGUI_VERSION_NUM >= 19200
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
    io.Fonts->AddFontDefaultBitmap();
    context_->ErrorCallbackUserData = &errors;
    context_->ErrorCallback = [](ImGuiContext*, void* list, const char* message) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(message);
    };
#else
    io.Fonts->Build();
#endif
#if IMGUI_VERSION_NUM < 18700
    for (std::size_t key = 0; key < std::size(named_keys); ++key) {
        io.KeyMap[named_keys[key]] = glfw_keys[key];
    }
    io.KeyMap[ImGuiKey_LeftArrow] = glfw_left_arrow;
    io.KeyMap[ImGuiKey_Space] = ' ';
#else
    io.ConfigInputTrickleEventQueue = false;
#endif
}

Screen::~Screen() {
    ImGui::DestroyContext(context_);
}

void Screen::frames(int count) {
    for (int frame = 1; frame <= count; ++frame) {
        const bool read_now = reading && frame == count;
        ImGui::NewFrame();
        const Glyphs glyphs = read_now ? current_glyphs() : Glyphs{};
        draw();
        ImGui::Render();
#if IMGUI_VERSION_NUM >= 19200
        for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
            const bool unwanted = texture->Status == ImTextureStatus_WantDestroy;
            texture->SetTexID(unwanted ? ImTextureID_Invalid : 1);
            texture->SetStatus(unwanted ? ImTextureStatus_Destroyed : ImTextureStatus_OK);
        }
#endif
        if (!errors.empty()) {
            throw std::logic_error{"ImGui: " + errors.front()};
        }
        if (read_now) {
            labels_.clear();
            for (int list = 0; list < ImGui::GetDrawData()->CmdListsCount; ++list) {
                read_list(*ImGui::GetDrawData()->CmdLists[list], glyphs, labels_);
            }
            measure();
        }
    }
}

void Screen::measure() {
    const ImDrawData& data = *ImGui::GetDrawData();
    vertices_ = data.TotalVtxCount;
    for (int list = 0; list < data.CmdListsCount; ++list) {
        most_vertices_ = std::max(most_vertices_, data.CmdLists[list]->VtxBuffer.Size);
        for (const ImDrawVert& vertex : data.CmdLists[list]->VtxBuffer) {
            finite_ = finite_ && std::isfinite(vertex.pos.x) && std::isfinite(vertex.pos.y);
        }
    }
}

std::optional<ImVec4> Screen::bounds_of(ImU32 color) const {
    std::optional<ImVec4> bounds;
    const ImDrawData& data = *ImGui::GetDrawData();
    for (int list = 0; list < data.CmdListsCount; ++list) {
        for (const ImDrawVert& vertex : data.CmdLists[list]->VtxBuffer) {
            if (vertex.col == color) {
                const ImVec2 p = vertex.pos;
                const ImVec4 old = bounds.value_or(ImVec4{p.x, p.y, p.x, p.y});
                bounds = ImVec4{std::min(old.x, p.x), std::min(old.y, p.y), std::max(old.z, p.x), std::max(old.w, p.y)};
            }
        }
    }
    return bounds;
}

void Screen::fill_screen(const std::function<void()>& contents) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("host", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    contents();
    ImGui::End();
}

std::string Screen::text() const {
    constexpr float same_row = 4;
    std::vector<Label> sorted = labels_;
    std::ranges::stable_sort(sorted, {}, [](const Label& label) { return label.at.y; });
    std::string all;
    for (auto first = sorted.begin(); first != sorted.end();) {
        const auto last =
            std::find_if(first, sorted.end(), [&](const Label& l) { return l.at.y > first->at.y + same_row; });
        std::stable_sort(first, last, [](const Label& a, const Label& b) { return a.at.x < b.at.x; });
        for (; first != last; ++first) {
            all += first->text + (first + 1 == last ? "\n" : " | ");
        }
    }
    return all;
}

bool Screen::shows(std::string_view part) const {
    return text().find(part) != std::string::npos;
}

std::string Screen::row_with(std::string_view part) const {
    const float y = place_of(part).y;
    std::vector<Label> row;
    std::ranges::copy_if(labels_, std::back_inserter(row),
                         [y](const Label& label) { return std::abs(label.at.y - y) <= 4; });
    std::ranges::stable_sort(row, {}, [](const Label& label) { return label.at.x; });
    std::string joined;
    for (const Label& label : row) {
        joined += (joined.empty() ? "" : " | ") + label.text;
    }
    return joined;
}

std::optional<ImVec2> Screen::find(std::string_view part) const {
    for (const bool whole : {true, false}) {
        std::optional<ImVec2> best;
        for (const Label& label : labels_) {
            const std::size_t start = label.text.find(part);
            if (start != std::string::npos && (!whole || label.text == part) && (!best || label.at.y < best->y)) {
                const float letters = static_cast<float>(start) + static_cast<float>(part.size()) / 2;
                best = ImVec2{label.at.x + label.advance * letters, label.at.y};
            }
        }
        if (best) {
            return best;
        }
    }
    return std::nullopt;
}

ImVec2 Screen::place_of(std::string_view part) const {
    const std::optional<ImVec2> place = find(part);
    if (!place) {
        throw std::logic_error{'"' + std::string{part} + "\" is not on screen:\n" + text()};
    }
    return *place;
}

#if IMGUI_VERSION_NUM >= 18700
void Screen::move(ImVec2 to) {
    ImGui::GetIO().AddMousePosEvent(to.x, to.y);
    frames(2);
}

void Screen::set_button(ImGuiMouseButton button, bool down) {
    ImGui::GetIO().AddMouseButtonEvent(button, down);
}

void Screen::wheel(float steps) {
    ImGui::GetIO().AddMouseWheelEvent(0, steps);
    frames(2);
}

void Screen::set_key(Keystroke key, bool down) {
    const int code = key == Keystroke::f1  ? ImGuiKey_F1
                     : key == Keystroke::w ? ImGuiKey_W
                                           : named_keys[static_cast<int>(key)];
    ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(code), down);
    frames();
}

void Screen::set_control(bool down) {
    ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, down);
}
#else
void Screen::move(ImVec2 to) {
    ImGui::GetIO().MousePos = to;
    frames(2);
}

void Screen::set_button(ImGuiMouseButton button, bool down) {
    ImGui::GetIO().MouseDown[button] = down;
}

void Screen::wheel(float steps) {
    ImGui::GetIO().MouseWheel = steps;
    frames(2);
}

void Screen::set_key(Keystroke key, bool down) {
    ImGui::GetIO().KeysDown[glfw_keys[static_cast<int>(key)]] = down;
    frames();
}

void Screen::set_control(bool down) {
    ImGui::GetIO().KeyCtrl = down;
}
#endif

void Screen::click(ImVec2 at, ImGuiMouseButton button) {
    move(at);
    set_button(button, true);
    frames();
    set_button(button, false);
    frames(3);
}

void Screen::click(std::string_view label, ImGuiMouseButton button) {
    click(place_of(label), button);
}

void Screen::drag(ImVec2 from, ImVec2 to) {
    move(from);
    set_button(ImGuiMouseButton_Left, true);
    frames();
    move({(from.x + to.x) / 2, (from.y + to.y) / 2});
    move(to);
    set_button(ImGuiMouseButton_Left, false);
    frames(2);
}

void Screen::press(Keystroke key, bool with_control) {
    set_control(with_control);
    set_key(key, true);
    set_control(false);
    set_key(key, false);
    frames(2);
}

void Screen::type(std::string_view text) {
    ImGui::GetIO().AddInputCharactersUTF8(std::string{text}.c_str());
    frames(3);
}

void Screen::enter(ImVec2 field, std::string_view text) {
    click(field);
    press(Keystroke::a, true);
    text.empty() ? press(Keystroke::backspace) : type(text);
    press(Keystroke::enter);
}

} // namespace evscope::testing
