#include "widgets/controls.hpp"

#include "widgets/text.hpp"

namespace evscope::ui {
namespace {

constexpr std::size_t longest_paragraph = 2000;
constexpr std::size_t suggestions_shown = 10;

struct InputContext {
    std::string& text;
    const InputCallback& callback;
};

int on_input_event(ImGuiInputTextCallbackData* data) {
    auto& context = *static_cast<InputContext*>(data->UserData);
    if (data->EventFlag == ImGuiInputTextFlags_CallbackResize) {
        context.text.resize(static_cast<std::size_t>(data->BufTextLen));
        data->Buf = context.text.data();
    } else if (context.callback) {
        context.callback(*data);
    }
    return 0;
}

void replace_text(ImGuiInputTextCallbackData& data, int from, int to, const std::string& text) {
    data.DeleteChars(from, to - from);
    data.InsertChars(from, text.c_str());
}

} // namespace

void label(std::string_view text, ImU32 color) {
    const std::string shown = displayable(text.substr(0, longest_paragraph));
    ImGui::PushStyleColor(ImGuiCol_Text, color != 0 ? color : color::text());
    ImGui::TextUnformatted(shown.data(), shown.data() + shown.size());
    ImGui::PopStyleColor();
}

void caption(std::string_view text, ImU32 color) {
    ImGui::AlignTextToFramePadding();
    label(text, color);
}

void paragraph(std::string_view text, ImU32 color) {
    ImGui::PushTextWrapPos(0);
    label(text, color);
    ImGui::PopTextWrapPos();
}

void paint_swatch(Canvas& canvas, Rect& part, ImU32 color) {
    const float size = em(0.6F);
    const float top = std::floor(part.center().y - size / 2);
    canvas.fill({part.left, top, part.left + size, top + size}, color);
    part.cut_left(size + inset());
}

bool link(const char* id, std::string_view text, ImU32 swatch) {
    const float wanted = text_width(displayable(text)) + (swatch != 0 ? em(0.6F) + inset() : 0) + 1;
    Canvas canvas{id, {std::max(std::min(wanted, ImGui::GetContentRegionAvail().x), 1.0F), em()}};
    Rect part = canvas.area();
    if (swatch != 0) {
        paint_swatch(canvas, part, swatch);
    }
    const bool whole = canvas.text(part, text, color::link);
    if (canvas.hovered()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        canvas.horizontal(part.left, part.right, part.bottom - 1, color::link);
        if (!whole) {
            tooltip(printable(text));
        }
    }
    return canvas.clicked();
}

void tooltip(std::string_view text) {
    if (text.empty()) {
        return;
    }
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2{em(0.6F), em(0.45F)});
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(34));
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        label(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

void hint(std::string_view text) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && !ImGui::IsItemActive()) {
        tooltip(text);
    }
}

Unavailable::Unavailable(std::string_view reason) : reason_{reason} {
    ImGui::BeginDisabled(!reason_.empty());
}

Unavailable::~Unavailable() {
    ImGui::EndDisabled();
    hint(reason_);
}

bool button(const char* text, std::string_view help, std::string_view unavailable) {
    const Unavailable guard{unavailable};
    const bool pressed = ImGui::Button(text);
    if (unavailable.empty()) {
        hint(help);
    }
    return pressed;
}

bool toggle(const char* text, bool on, std::string_view help, std::string_view unavailable) {
    if (on) {
        ImGui::PushStyleColor(ImGuiCol_Button, color::selection);
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, color::selection);
        ImGui::PushStyleColor(ImGuiCol_Text, color::white);
    }
    const bool pressed = button(text, help, unavailable);
    ImGui::PopStyleColor(on ? 3 : 0);
    return pressed;
}

float button_width(const char* text) {
    return ImGui::CalcTextSize(text, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
}

void same_line_if_room(float width) {
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    if (ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + width <= right) {
        ImGui::SameLine();
    }
}

void empty_state(std::string_view why, std::string_view what_to_do) {
    Canvas canvas{"empty"};
    const Rect& area = canvas.area();
    canvas.fill(area, color::recessed);
    const float wrap = std::max(std::min(area.width() - em(2), em(36)), em(4));
    const std::string first = displayable(why);
    const std::string second = displayable(what_to_do);
    const ImVec2 first_size = ImGui::CalcTextSize(first.c_str(), nullptr, false, wrap);
    const ImVec2 second_size = ImGui::CalcTextSize(second.c_str(), nullptr, false, wrap);
    const float top = std::max(area.center().y - (first_size.y + inset() + second_size.y) / 2, area.top);
    const auto write = [&](const std::string& text, float width, float y, ImU32 color) {
        canvas.list().AddText(ImGui::GetFont(), ImGui::GetFontSize(),
                              {std::floor(area.center().x - width / 2), std::floor(y)}, color, text.c_str(), nullptr,
                              wrap);
    };
    write(first, first_size.x, top, color::text());
    write(second, second_size.x, top + first_size.y + inset(), color::dim());
}

bool progress(std::string_view what, float fraction) {
    {
        Canvas canvas{"progress", {em(10), ImGui::GetFrameHeight()}};
        Rect bar = canvas.area();
        canvas.fill(bar, color::recessed);
        canvas.fill(bar.cut_left(bar.width() * std::clamp(fraction, 0.0F, 1.0F)), faded(color::selection, 0.6F));
        canvas.text(canvas.area(), std::string{what} + ' ' + decimal(fraction * 100, 0) + '%', color::text(),
                    Align::center);
    }
    ImGui::SameLine();
    return button("Cancel");
}

bool text_input(const char* id, const char* placeholder, std::string& text, float width, ImGuiInputTextFlags flags,
                const InputCallback& callback) {
    InputContext context{text, callback};
    ImGui::SetNextItemWidth(std::max(width > 0 ? width : ImGui::GetContentRegionAvail().x, em(2)));
    return ImGui::InputTextWithHint(id, placeholder, text.data(), text.capacity() + 1,
                                    flags | ImGuiInputTextFlags_CallbackResize, on_input_event, &context);
}

bool search_box(std::string& text, float width) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2{em(1.6F), padding.y});
    const bool changed = text_input("##search", "Search", text, width);
    ImGui::PopStyleVar();

    const ImVec2 lens{ImGui::GetItemRectMin().x + em(0.75F), ImGui::GetItemRectMin().y + padding.y + em(0.42F)};
    const float radius = em(0.27F);
    constexpr int lens_sides = 12;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddCircle(lens, radius, color::dim(), lens_sides);
    list.AddLine({lens.x + radius / 2, lens.y + radius / 2}, {lens.x + em(0.5F), lens.y + em(0.5F)}, color::dim());
    return changed;
}

std::optional<std::string> ValueFields::draw(const char* id, std::string value, float width) {
    const ImGuiID key = ImGui::GetID(id);
    Draft draft{value, std::move(value)};
    const auto open = drafts_.extract(key);
    if (open) {
        draft = open.mapped();
    }
    text_input(id, "", draft.text, width, ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemActive()) {
        drafts_.emplace(key, std::move(draft));
    } else if (open && draft.text != draft.original) {
        return std::move(draft.text);
    }
    return std::nullopt;
}

std::optional<std::size_t> choice(const char* id, std::span<const std::string_view> names, std::size_t current) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 origin = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const float room = ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - padding.x;
    const bool open = ImGui::BeginCombo(id, "");
    // ImGui would cut a preview or a label at "##".
    const std::string preview = fitted(current < names.size() ? names[current] : "", room);
    list.AddText({origin.x + padding.x, origin.y + padding.y}, color::text(), preview.c_str());
    std::optional<std::size_t> picked;
    if (!open) {
        return picked;
    }
    for (std::size_t index = 0; index < names.size(); ++index) {
        ImGui::PushID(static_cast<int>(index));
        const std::string name = displayable(names[index]);
        const ImVec2 at = ImGui::GetCursorScreenPos();
        if (ImGui::Selectable("##item", index == current, 0, {std::max(text_width(name), room + em()), 0})) {
            picked = index;
        }
        ImGui::GetWindowDrawList()->AddText(at, color::text(), name.c_str());
        ImGui::PopID();
    }
    ImGui::EndCombo();
    return picked;
}

float chip_width(std::string_view text) {
    return std::min(text_width(displayable(text)), em(14)) + em(2.2F);
}

bool chip(const char* id, std::string_view text) {
    Canvas canvas{id, {std::min(chip_width(text), ImGui::GetContentRegionAvail().x), ImGui::GetFrameHeight()}};
    canvas.fill(canvas.area(), faded(color::selection, canvas.hovered() ? 0.7F : 0.4F), em(0.3F));
    Rect part = canvas.area().shrunk(inset(), 0);
    canvas.text(part.cut_right(em()), "x", color::white, Align::center);
    canvas.text(part, text, color::white);
    if (canvas.hovered()) {
        tooltip("Only " + printable(text) + " is shown. Click to show all.");
    }
    return canvas.clicked();
}

CompletingInput::Result CompletingInput::draw(const char* id, const char* placeholder, float width,
                                              const Completer& completer) {
    constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackEdit |
                                          ImGuiInputTextFlags_CallbackCompletion | ImGuiInputTextFlags_CallbackHistory;
    const std::string before = text;
    Result result;
    result.entered = text_input(id, placeholder, text, width, flags,
                                [&](ImGuiInputTextCallbackData& data) { on_event(data, completer); });
    result.edited = text != before;
    if (ImGui::IsItemActive()) {
        draw_suggestions();
    } else {
        suggestions_ = {};
        steps_back_ = 0;
    }
    return result;
}

void CompletingInput::on_event(ImGuiInputTextCallbackData& data, const Completer& completer) {
    if (data.CursorPos != suggested_at_) {
        suggestions_ = {};
    }
    const std::size_t count = suggestions_.items.size();
    if (data.EventFlag == ImGuiInputTextFlags_CallbackHistory) {
        if (count == 0) {
            recall(data);
        } else {
            chosen_ = (chosen_ + (data.EventKey == ImGuiKey_UpArrow ? count - 1 : 1)) % count;
        }
        return;
    }
    const bool tab = data.EventFlag == ImGuiInputTextFlags_CallbackCompletion;
    if (tab && count > 0) {
        replace_text(data, static_cast<int>(suggestions_.start), data.CursorPos, suggestions_.items[chosen_].text);
    }
    const std::string_view typed{data.Buf, static_cast<std::size_t>(data.CursorPos)};
    suggestions_ = typed.empty() && !tab ? Suggestions{} : completer(typed);
    suggestions_.start = std::min(suggestions_.start, typed.size());
    suggested_at_ = data.CursorPos;
    chosen_ = 0;
}

void CompletingInput::recall(ImGuiInputTextCallbackData& data) {
    if (history == nullptr || history->empty()) {
        return;
    }
    const bool older = data.EventKey == ImGuiKey_UpArrow;
    steps_back_ = std::min(older ? steps_back_ + 1 : steps_back_ - (steps_back_ > 0 ? 1 : 0), history->size());
    replace_text(data, 0, data.BufTextLen, steps_back_ == 0 ? "" : (*history)[history->size() - steps_back_]);
}

void CompletingInput::draw_suggestions() const {
    const auto& items = suggestions_.items;
    if (items.empty()) {
        return;
    }
    const std::size_t first = chosen_ < suggestions_shown ? 0 : chosen_ + 1 - suggestions_shown;
    const std::span shown{items.data() + first, std::min(items.size() - first, suggestions_shown)};
    const std::string footer =
        "Tab completes" + (items.size() > 1 ? ", arrows choose among " + format_count(items.size()) : "");
    float text_column = 0;
    float help_column = 0;
    for (const Suggestions::Item& item : shown) {
        text_column = std::min(std::max(text_column, text_width(displayable(item.text)) + em()), em(24));
        help_column = std::min(std::max(help_column, text_width(displayable(item.help))), em(36));
    }

    const bool above = ImGui::GetItemRectMin().y > ImGui::GetMainViewport()->GetCenter().y;
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, above ? ImGui::GetItemRectMin().y : ImGui::GetItemRectMax().y},
                            ImGuiCond_Always, {0, above ? 1.0F : 0.0F});
    ImGui::BeginTooltip();
    {
        Canvas canvas{"suggestions",
                      {std::max(text_column + help_column, text_width(footer)) + 2 * inset(),
                       row_height() * static_cast<float>(shown.size() + 1)}};
        Rect rest = canvas.area();
        for (const Suggestions::Item& item : shown) {
            const bool chosen = &item == &items[chosen_];
            Rect row = rest.cut_top(row_height());
            canvas.fill(row, chosen ? color::selection : 0);
            row = row.shrunk(inset(), 0);
            canvas.text(row.cut_left(text_column), item.text, chosen ? color::white : color::text());
            canvas.text(row, item.help, chosen ? color::white : color::dim());
        }
        canvas.text(rest.shrunk(inset(), 0), footer, color::dim());
    }
    ImGui::EndTooltip();
}

} // namespace evscope::ui
