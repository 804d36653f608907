#include "ui/ui.h"

#include <SDL.h>
#include <imgui.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <deque>
#include <numeric>
#include <string>
#include <vector>

static_assert(sizeof(rp_ui_vertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == 2,
              "meshes are handed out as they are");

namespace {

constexpr float font_size = 13;
constexpr size_t most_events = 1024, most_letters = 8000;

std::deque<SDL_Event> events;
std::string edit_buffer; // what is in the text box that is being edited
std::string clipboard;   // as last pasted

// Of this frame.
std::vector<const ImGuiWindow *> behind;
bool box_is_active; // ImGui says so only in the next
SDL_Keycode pressed_key;

bool is_typing() { return box_is_active || ImGui::GetIO().WantTextInput; }

int watch(void *, SDL_Event *event) {
    if (event->type >= SDL_KEYDOWN && event->type <= SDL_MOUSEWHEEL &&
        events.size() < most_events)
        events.push_back(*event);
    return 0;
}

// Input is set in fields before ImGui 1.87, and queued as events from then on.
#if IMGUI_VERSION_NUM < 18700
constexpr ImGuiKey ImGuiKey_KeypadEnter = ImGuiKey_KeyPadEnter;

void set_up_input(ImGuiIO &io) { std::iota(std::begin(io.KeyMap), std::end(io.KeyMap), 0); }
void set_pointer(ImGuiIO &io, float x, float y) { io.MousePos = {x, y}; }
void set_button(ImGuiIO &io, int button, bool down) { io.MouseDown[button] = down; }
void set_key(ImGuiIO &io, ImGuiKey key, bool down) { io.KeysDown[key] = down; }

void turn_wheel(ImGuiIO &io, float x, float y) {
    io.MouseWheelH += x;
    io.MouseWheel += y;
}

void set_modifiers(ImGuiIO &io, bool control, bool shift, bool alt) {
    io.KeyCtrl = control;
    io.KeyShift = shift;
    io.KeyAlt = alt;
}
#else
#if IMGUI_VERSION_NUM < 18900
constexpr ImGuiKey ImGuiMod_Ctrl = ImGuiKey_ModCtrl, ImGuiMod_Shift = ImGuiKey_ModShift,
                   ImGuiMod_Alt = ImGuiKey_ModAlt;
#endif

void set_up_input(ImGuiIO &io) { io.ConfigInputTrickleEventQueue = false; } // see feed()
void set_pointer(ImGuiIO &io, float x, float y) { io.AddMousePosEvent(x, y); }
void set_button(ImGuiIO &io, int button, bool down) {
    io.AddMouseButtonEvent(button, down);
}
void set_key(ImGuiIO &io, ImGuiKey key, bool down) { io.AddKeyEvent(key, down); }
void turn_wheel(ImGuiIO &io, float x, float y) { io.AddMouseWheelEvent(x, y); }

void set_modifiers(ImGuiIO &io, bool control, bool shift, bool alt) {
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
    io.AddKeyEvent(ImGuiMod_Alt, alt);
}
#endif

// The keys that editing text takes.
constexpr std::pair<SDL_Keycode, ImGuiKey> keys[] = {{SDLK_TAB, ImGuiKey_Tab},
                                                     {SDLK_LEFT, ImGuiKey_LeftArrow},
                                                     {SDLK_RIGHT, ImGuiKey_RightArrow},
                                                     {SDLK_UP, ImGuiKey_UpArrow},
                                                     {SDLK_DOWN, ImGuiKey_DownArrow},
                                                     {SDLK_HOME, ImGuiKey_Home},
                                                     {SDLK_END, ImGuiKey_End},
                                                     {SDLK_PAGEUP, ImGuiKey_PageUp},
                                                     {SDLK_PAGEDOWN, ImGuiKey_PageDown},
                                                     {SDLK_DELETE, ImGuiKey_Delete},
                                                     {SDLK_BACKSPACE, ImGuiKey_Backspace},
                                                     {SDLK_RETURN, ImGuiKey_Enter},
                                                     {SDLK_KP_ENTER, ImGuiKey_KeypadEnter},
                                                     {SDLK_ESCAPE, ImGuiKey_Escape},
                                                     {SDLK_a, ImGuiKey_A},
                                                     {SDLK_c, ImGuiKey_C},
                                                     {SDLK_v, ImGuiKey_V},
                                                     {SDLK_x, ImGuiKey_X},
                                                     {SDLK_y, ImGuiKey_Y},
                                                     {SDLK_z, ImGuiKey_Z}};

bool feed_key(ImGuiIO &io, const SDL_KeyboardEvent &event) {
    const SDL_Keycode code = SDL_GetKeyFromScancode(event.keysym.scancode);
    const bool control = event.keysym.mod & KMOD_CTRL;
    set_modifiers(io, control, event.keysym.mod & KMOD_SHIFT, event.keysym.mod & KMOD_LALT);
    for (const auto &key : keys)
        if (key.first == code)
            set_key(io, key.second, event.state);
    const bool command =
        event.state && !event.repeat && (control || code < ' ' || code >= SDLK_DELETE);
    if (command && !is_typing())
        pressed_key = code;
    return command;
}

// ImGui sees only how things stand in each frame. Returns whether EVENT needs one to
// itself.
bool feed(ImGuiIO &io, const SDL_Event &event, float zoom) {
    switch (event.type) {
    case SDL_MOUSEMOTION:
        set_pointer(io, float(event.motion.x) / zoom, float(event.motion.y) / zoom);
        return false;
    case SDL_MOUSEWHEEL:
        turn_wheel(io, -event.wheel.preciseX, event.wheel.preciseY);
        return false;
    case SDL_TEXTINPUT:
        io.AddInputCharactersUTF8(event.text.text);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        set_pointer(io, float(event.button.x) / zoom, float(event.button.y) / zoom);
        if (event.button.button <= SDL_BUTTON_RIGHT)
            set_button(io, std::array<int, 4>{0, 0, 2, 1}[event.button.button],
                       event.button.state);
        return true;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return feed_key(io, event.key);
    default:
        return false;
    }
}

// An ImTextureID is a pointer before ImGui 1.91.4, and an integer from then on.
ImTextureID to_texture_id(unsigned texture) { return ImTextureID(uintptr_t(texture)); }
unsigned from_texture_id(ImTextureID id) { return unsigned(uintptr_t(id)); }

ImVec4 color_of(int32_t rgb) {
    return rgb < 0 ? ImGui::GetStyle().Colors[ImGuiCol_Text]
                   : ImVec4(ImColor(rgb >> 16 & 0xff, rgb >> 8 & 0xff, rgb & 0xff));
}

void set_style(ImGuiStyle &style) {
    const std::pair<ImGuiCol, int32_t> colors[] = {
        {ImGuiCol_Text, 0xe4e2ee},          {ImGuiCol_WindowBg, 0x1e1d28},
        {ImGuiCol_PopupBg, 0x15141d},       {ImGuiCol_Border, 0x3a3950},
        {ImGuiCol_FrameBg, 0x2c2b3c},       {ImGuiCol_Button, 0x37364c},
        {ImGuiCol_ButtonHovered, 0x4c4b6c}, {ImGuiCol_ButtonActive, 0x4a6cc0},
        {ImGuiCol_Header, 0x3c508c},        {ImGuiCol_TableHeaderBg, 0x2c2b3c},
        {ImGuiCol_ScrollbarBg, 0x1e1d28},   {ImGuiCol_TableRowBgAlt, 0x23222f}};
    for (const auto &color : colors)
        style.Colors[color.first] = color_of(color.second);
    style.AntiAliasedLines = style.AntiAliasedFill = false; // a triangle has one colour
    style.WindowPadding = {6, 6};
    style.ItemSpacing = {5, 4};
    style.CellPadding = {3, 1};
    style.FramePadding = {5, 2};
    style.ScrollbarSize = 11;
    style.WindowMinSize = {120, 28};
}

// ImGui aborts on an id that comes to nothing: an empty one, or one that ends in ###.
std::string hidden(const char *id) { return std::string("##") + id + "."; }
std::string shown(const char *label) { return std::string(label) + "##."; }

// ImGui aborts on one text of more letters than its 16-bit indices can draw.
const char *end_of(const char *text) { return text + strnlen(text, most_letters); }

float row_height() { return ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().CellPadding.y; }

void set_width(float width) { ImGui::SetNextItemWidth(width != 0 ? width : -FLT_MIN); }

} // namespace

void rp_ui_open(void *font, size_t size, float density) {
    static const ImWchar ranges[] = {0x20,   0x17f,  0x370,  0x45f,  0x2010, 0x2026, 0x2190,
                                     0x2195, 0x2588, 0x2588, 0x25a0, 0x25cf, 0};
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
#if IMGUI_VERSION_NUM >= 19120
    io.ConfigDebugHighlightIdConflicts = false; // it offers a button that ends the process
#endif
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.SetClipboardTextFn = [](void *, const char *text) { SDL_SetClipboardText(text); };
    io.GetClipboardTextFn = [](void *) {
        char *text = SDL_GetClipboardText();
        clipboard = text;
        SDL_free(text);
        return clipboard.c_str();
    };
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    io.Fonts->AddFontFromMemoryTTF(font, int(size), font_size * density, &config, ranges);
    int width, height;
    rp_ui_font(&width, &height); // which builds it: ImGui 1.92 cannot, in a frame
    io.Fonts->SetTexID(to_texture_id(RP_UI_FONT_TEXTURE));
    io.FontGlobalScale = 1 / density;
    set_up_input(io);
    set_style(ImGui::GetStyle());
    SDL_AddEventWatch(watch, nullptr);
}

void rp_ui_close(void) {
    SDL_DelEventWatch(watch, nullptr); // what it has queued is for a UI of another scale
    ImGui::DestroyContext();
}

void rp_ui_forget_input(void) {
    ImGuiIO &io = ImGui::GetIO();
    events.clear();
    io.ClearInputKeys();
    std::fill(std::begin(io.MouseDown), std::end(io.MouseDown), false);
    io.MousePos = {-FLT_MAX, -FLT_MAX};
}

const uint8_t *rp_ui_font(int *width, int *height) {
    unsigned char *alphas;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&alphas, width, height);
    return alphas;
}

void rp_ui_begin(float width, float height, float zoom, float seconds) {
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = {width, height};
    io.DeltaTime = std::clamp(seconds, 1e-4F, 0.1F);
    pressed_key = SDLK_UNKNOWN;
    for (bool enough = false; !enough && !events.empty(); events.pop_front())
        enough = feed(io, events.front(), zoom);
    box_is_active = false;
    behind.clear();
    ImGui::NewFrame();
}

void rp_ui_finish(void (*paint)(const rp_ui_mesh *mesh, void *context), void *context) {
    ImVector<ImGuiWindow *> &windows = ImGui::GetCurrentContext()->Windows; // back to front
    std::stable_partition(windows.begin(), windows.end(), [](const ImGuiWindow *window) {
        return std::find(behind.begin(), behind.end(), window->RootWindow) != behind.end();
    });
    ImGui::Render();
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImDrawList *list = data->CmdLists[i];
        for (const ImDrawCmd &command : list->CmdBuffer) {
            const ImVec4 clip = command.ClipRect;
            const rp_ui_mesh mesh = {from_texture_id(command.GetTexID()),
                                     {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y},
                                     reinterpret_cast<const rp_ui_vertex *>(
                                         list->VtxBuffer.Data + command.VtxOffset),
                                     list->IdxBuffer.Data + command.IdxOffset,
                                     command.ElemCount};
            paint(&mesh, context);
        }
    }
}

bool rp_ui_window(const char *id, rp_ui_box *box, bool placed, bool fixed) {
    const ImGuiCond when = placed ? ImGuiCond_Always : ImGuiCond_Appearing;
    ImGui::SetNextWindowPos({box->x, box->y}, when);
    ImGui::SetNextWindowSize({box->width, box->height}, when);
    ImGui::Begin(hidden(id).c_str(), nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoScrollbar |
                     ImGuiWindowFlags_NoScrollWithMouse |
                     (fixed ? ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove : 0));
    *box = {ImGui::GetWindowPos().x, ImGui::GetWindowPos().y, ImGui::GetWindowWidth(),
            ImGui::GetWindowHeight()};
    return true;
}

void rp_ui_keep_behind(void) { behind.push_back(ImGui::GetCurrentWindowRead()); }

bool rp_ui_region(const char *id, float width, float height) {
    ImGui::BeginChild(hidden(id).c_str(), {width, height}, {},
                      ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoMove);
    return true;
}

bool rp_ui_popup(const char *id, bool opening) {
    if (opening)
        ImGui::OpenPopup(hidden(id).c_str());
    if (!ImGui::BeginPopup(hidden(id).c_str()))
        return false;
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false))
        ImGui::CloseCurrentPopup();
    return true;
}

bool rp_ui_fold(const char *label, bool open_at_first) {
    return ImGui::TreeNodeEx(hidden(label).c_str(),
                             open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0, "%s",
                             label);
}

bool rp_ui_table(const char *id, int columns, float height) {
    if (!ImGui::BeginTable(hidden(id).c_str(), columns,
                           ImGuiTableFlags_ScrollX | ImGuiTableFlags_ScrollY |
                               ImGuiTableFlags_Resizable | ImGuiTableFlags_RowBg |
                               ImGuiTableFlags_NoBordersInBody,
                           {0, height}))
        return false;
    ImGui::TableSetupScrollFreeze(columns > 1, 1);
    return true;
}

bool rp_ui_id(const char *id) {
    ImGui::PushID(id);
    return true;
}

void rp_ui_end(rp_ui_scope scope) {
    void (*const ends[])() = {ImGui::End,     ImGui::EndChild, ImGui::EndPopup,
                              ImGui::TreePop, ImGui::EndTable, ImGui::PopID};
    ends[scope]();
}

void rp_ui_column(const char *heading, float width) {
    ImGui::TableSetupColumn(heading, ImGuiTableColumnFlags_WidthFixed, width);
}

void rp_ui_rows(int count, int *first, int *end) {
    ImGui::TableHeadersRow();
    *first = std::clamp(int(ImGui::GetScrollY() / row_height()), 0, count);
    *end = std::min(count, *first + int(ImGui::GetWindowHeight() / row_height()) + 1);
    if (*first % 2) // so that the stripes keep to their rows
        ImGui::TableNextRow(0, row_height());
    rp_ui_skip_rows(*first - *first % 2);
}

void rp_ui_skip_rows(int count) {
    for (const int half : {count / 2, count - count / 2})
        if (half > 0)
            ImGui::TableNextRow(0, float(half) * row_height());
}

bool rp_ui_cell(int column) {
    if (column == 0)
        ImGui::TableNextRow(0, row_height());
    const bool visible = ImGui::TableSetColumnIndex(column);
    ImGui::AlignTextToFramePadding();
    return visible;
}

void rp_ui_label(const char *text, int32_t color, bool wrapped) {
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(color));
    ImGui::PushTextWrapPos(wrapped ? 0 : -1);
    ImGui::TextUnformatted(text, end_of(text));
    ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
}

bool rp_ui_button(const char *label, bool lit) {
    ImGui::PushStyleColor(
        ImGuiCol_Button,
        ImGui::GetStyle().Colors[lit ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
    const bool clicked = ImGui::Button(shown(label).c_str());
    ImGui::PopStyleColor();
    return clicked;
}

bool rp_ui_checkbox(const char *label, bool on) {
    return ImGui::Checkbox(shown(label).c_str(), &on);
}

bool rp_ui_selectable(const char *label, bool selected, int32_t color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(color));
    const bool clicked = ImGui::Selectable(shown(label).c_str(), selected);
    ImGui::PopStyleColor();
    return clicked;
}

bool rp_ui_slider(const char *id, double *value, double least, double most, float width) {
    set_width(width);
    return ImGui::SliderScalar(
        hidden(id).c_str(), ImGuiDataType_Double, value, &least, &most, "%.4g",
        ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

const char *rp_ui_text_box(const char *id, const char *text, const char *hint, float width,
                           float height, bool live, int32_t color) {
    std::string edited = text;
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(color));
    set_width(width);
    const bool changed =
        height != 0
            ? ImGui::InputTextMultiline(hidden(id).c_str(), &edited,
                                        {width != 0 ? width : -FLT_MIN, height})
            : ImGui::InputTextWithHint(hidden(id).c_str(), hint, &edited,
                                       live ? 0 : ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleColor();
    box_is_active = box_is_active || ImGui::IsItemActive();
    const bool finished =
        ImGui::IsItemDeactivatedAfterEdit() && !ImGui::IsKeyPressed(ImGuiKey_Escape);
    if (changed)
        edit_buffer = edited;
    return (live ? changed : finished) ? edit_buffer.c_str() : nullptr;
}

void rp_ui_picture(const char *id, unsigned texture, float width, float height) {
    ImGui::InvisibleButton(hidden(id).c_str(), {width, height},
                           ImGuiButtonFlags_MouseButtonLeft |
                               ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    ImGui::GetWindowDrawList()->AddImage(to_texture_id(texture), ImGui::GetItemRectMin(),
                                         ImGui::GetItemRectMax());
}

void rp_ui_same_line(void) { ImGui::SameLine(); }

void rp_ui_shift(float across, float down) {
    const ImVec2 place = {ImGui::GetCursorPosX() + across, ImGui::GetCursorPosY() + down};
    ImGui::SetCursorPos(place);
    ImGui::Dummy({0, 0}); // ImGui 1.92 aborts if an error keeps the widget from following
    ImGui::SetCursorPos(place);
}

void rp_ui_separator(void) { ImGui::Separator(); }

void rp_ui_tooltip(const char *text, float x, float y) {
    constexpr float widest = 420, margin = 4;
    const ImVec2 size = ImGui::CalcTextSize(text, end_of(text), false, widest);
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    x = std::floor(std::max(0.F, std::min(x, display.x - size.x - 2 * margin)));
    y = std::floor(std::max(0.F, std::min(y, display.y - size.y - 2 * margin)));
    ImDrawList *list = ImGui::GetForegroundDrawList();
    list->AddRectFilled({x, y}, {x + size.x + 2 * margin, y + size.y + 2 * margin},
                        IM_COL32(255, 226, 140, 255), 3);
    list->AddText(nullptr, 0, {x + margin, y + margin}, IM_COL32(30, 29, 40, 255), text,
                  end_of(text), widest);
}

void rp_ui_close_popup(void) { ImGui::CloseCurrentPopup(); }

rp_ui_state rp_ui_get_state(void) {
    const ImGuiIO &io = ImGui::GetIO();
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    const ImVec2 cursor = ImGui::GetCursorScreenPos(),
                 room = ImGui::GetContentRegionAvail();
    return {{corner.x, corner.y, size.x, size.y},
            {cursor.x, cursor.y, room.x, room.y},
            ImGui::IsItemVisible(),
            ImGui::IsItemHovered(),
            ImGui::IsItemActive(),
            io.MousePos.x,
            io.MousePos.y,
            io.MouseWheel,
            {io.MouseDown[0], io.MouseDown[1], io.MouseDown[2]},
            {io.MouseClicked[0], io.MouseClicked[1], io.MouseClicked[2]},
            io.KeyCtrl,
            io.KeyShift,
            io.KeyAlt,
            is_typing(),
            pressed_key};
}
