//! The house widgets. Each is big enough for a pen.

use egui::{Align2, Response, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use lightbox_core::Id;
use lucide_icons::Icon;

use super::number::Change;
pub use super::number::Number;
use super::theme::{self, GAP, RADIUS, ROW};

pub fn paint_icon(ui: &Ui, center: egui::Pos2, icon: Icon, size: f32, color: egui::Color32) {
    paint_icon_with(ui.painter(), center, icon, size, color);
}

pub fn paint_icon_with(
    painter: &egui::Painter,
    center: egui::Pos2,
    icon: Icon,
    size: f32,
    color: egui::Color32,
) {
    // The icon font sits a little high in its line.
    painter.text(center + vec2(0.0, 1.0), Align2::CENTER_CENTER, icon.unicode(), theme::icons(size), color);
}

/// A square button. `name` is what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, side: f32, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), on, name));
    if on || response.hovered() {
        ui.painter().rect_filled(rect, RADIUS, if on { theme::ACCENT_DIM } else { theme::HOVER });
    }
    paint_icon(
        ui,
        rect.center(),
        icon,
        (side * 0.28).round() * 2.0,
        if on { theme::ACCENT } else { theme::TEXT },
    );
    response
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(theme::strong(13.0)));
}

/// The button that a dialog most expects.
pub fn main_button(ui: &mut Ui, text: &str) -> Response {
    ui.add(
        egui::Button::new(RichText::new(text).font(theme::strong(13.0)).color(theme::WELL))
            .fill(theme::ACCENT),
    )
}

/// Gives the keyboard to the text field `id`, with all of its text selected.
pub fn select_all(ui: &Ui, id: egui::Id) {
    let mut state = egui::text_edit::TextEditState::default();
    let ends = [0, usize::MAX / 2].map(egui::text::CCursor::new);
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// A field for one line, as high as a row.
pub fn text_field(text: &mut String) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text).align(Align2::LEFT_CENTER).margin(vec2(2.0 * GAP, 1.5 * GAP))
}

/// A row of choices of which one is on.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) =
            (1.0, if choices.len() > 3 { 2.0 } else { 2.5 } * GAP);
        for &(choice, label) in choices {
            if ui.add(egui::Button::new(label).selected(*value == choice)).clicked() {
                *value = choice;
            }
        }
    });
}

/// A panel's heading, with room for buttons at its right.
pub fn header(ui: &mut Ui, text: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        heading(ui, text);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            buttons(ui);
        });
    });
}

/// A row of a list, as wide as the panel. Gives its response, and a place to put its contents.
pub fn list_row(ui: &mut Ui, name: &str, height: f32, on: bool) -> (Response, Ui) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, on, name));
    if on || response.contains_pointer() {
        ui.painter().rect_filled(rect, RADIUS, if on { theme::ACCENT_DIM } else { theme::RAISED });
    }
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let mut inside = ui.new_child(egui::UiBuilder::new().id_salt(response.id).max_rect(rect).layout(layout));
    inside.spacing_mut().item_spacing.x = GAP;
    (response, inside)
}

/// A row with a name, and at its right a fainter note.
pub fn text_row(ui: &mut Ui, name: &str, note: &str, on: bool) -> Response {
    let (response, inside) = list_row(ui, name, ROW, on);
    let (rect, color) = (
        inside.max_rect().shrink2(vec2(2.0 * GAP, 0.0)),
        if ui.is_enabled() { theme::TEXT } else { theme::TEXT_FAINT },
    );
    let written =
        inside.painter_at(rect).text(rect.left_center(), Align2::LEFT_CENTER, name, theme::body(), color);
    let rest = inside.painter_at(rect.with_min_x(written.right() + 2.0 * GAP));
    rest.text(rect.right_center(), Align2::RIGHT_CENTER, note, theme::body(), theme::TEXT_DIM);
    response
}

/// A field that shows `name`, and gives what was typed in its place once the typing is over. `width` is
/// its own.
pub fn name_field(ui: &mut Ui, label: &str, name: &str, width: f32) -> Option<String> {
    let id = ui.scope_id().with((label, name));
    let mut text: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| name.to_owned());
    let field = ui.add_sized([width, ROW], text_field(&mut text).id(id)).accessible_name(label);
    if field.gained_focus() {
        select_all(ui, id);
    }
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    let is_kept = !ui.input(|input| input.key_pressed(egui::Key::Escape));
    Some(text.trim().to_owned()).filter(|typed| is_kept && !typed.is_empty() && typed != name.trim())
}

/// Writes a name in what is left of a row, without taking the row's taps.
pub fn paint_name(ui: &Ui, name: &str, color: egui::Color32) {
    let rest = ui.available_rect_before_wrap();
    ui.painter_at(rest).text(rest.left_center(), Align2::LEFT_CENTER, name, theme::body(), color);
}

/// A tick box with its words, all of which can be tapped.
pub fn switch(ui: &mut Ui, label: &str, on: bool) -> Response {
    let words = ui.painter().layout_no_wrap(label.to_owned(), theme::body(), theme::TEXT);
    let (rect, response) = ui.allocate_exact_size(vec2(words.size().x + 6.0 * GAP, ROW), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), on, label));
    let square =
        egui::Rect::from_center_size(rect.left_center() + vec2(2.0 * GAP, 0.0), egui::Vec2::splat(4.0 * GAP));
    let edge = egui::Stroke::new(1.0, if response.hovered() { theme::TEXT } else { theme::TEXT_FAINT });
    ui.painter().rect(
        square,
        3,
        if on { theme::ACCENT } else { theme::WELL },
        edge,
        egui::StrokeKind::Inside,
    );
    if on {
        paint_icon(ui, square.center(), Icon::Check, 13.0, theme::WELL);
    }
    ui.painter().galley(rect.left_center() + vec2(6.0 * GAP, -words.size().y / 2.0), words, theme::TEXT);
    response
}

/// A button that shows `now`, and opens a list. Gives what was chosen from that.
pub fn choice<T, I: Iterator<Item = (T, String)>>(
    ui: &mut Ui,
    name: &str,
    now: &str,
    width: f32,
    choices: impl FnOnce() -> I,
) -> Option<T> {
    let button = ui.add_sized([width, ROW], egui::Button::new((now, egui::Atom::grow(), "   ")).truncate());
    button.widget_info(|| WidgetInfo::labeled(Role::ComboBox, ui.is_enabled(), name));
    paint_icon(
        ui,
        button.rect.right_center() - vec2(3.5 * GAP, 0.0),
        Icon::ChevronDown,
        14.0,
        theme::TEXT_DIM,
    );
    let list = |ui: &mut Ui| {
        ui.set_width(width.max(40.0 * GAP));
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows =
            |ui: &mut Ui| choices().filter(|(_, text)| text_row(ui, text, "", text == now).clicked()).last();
        egui::ScrollArea::vertical().max_height(12.0 * ROW).show(ui, rows).inner
    };
    Some(egui::Popup::menu(&button).show(list)?.inner?.0)
}

/// Chooses how many frames each picture lasts.
pub fn step_choice(ui: &mut Ui, name: &str, now: u32) -> Option<u32> {
    let words = |step: u32| format!("On {step}s");
    choice(ui, name, &words(now), 22.0 * GAP, || {
        [1, 2, 3, 4, 6, 8].into_iter().map(|step| (step, words(step)))
    })
}

/// An icon button as high as a row, with its name as its tooltip. Gives whether it was tapped.
pub fn tool_button(ui: &mut Ui, icon: Icon, name: &str) -> bool {
    icon_button(ui, icon, name, ROW, false).on_hover_text(name).clicked()
}

/// A thing's name in a field, and a button that deletes it. Gives its new name, or nothing for one that is to be deleted.
pub fn named_row(ui: &mut Ui, kind: &str, id: &Id) -> Option<Option<Id>> {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.add_sized([12.0 * GAP, ROW], egui::Label::new(RichText::new(kind).weak()));
        let name = name_field(ui, &format!("{kind} name"), id.as_str(), ui.available_width() - ROW - GAP)
            .and_then(|name| Id::try_from(name).ok());
        if tool_button(ui, Icon::Trash2, &format!("Delete {kind}")) { Some(None) } else { name.map(Some) }
    };
    ui.horizontal(row).inner
}

/// A square button with a name at its foot. Gives a place for its picture too.
pub fn tile(ui: &mut Ui, name: &str, side: f32, on: bool) -> (Response, egui::Painter, egui::Rect) {
    let (rect, response) = ui.allocate_exact_size(vec2(side, side), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, on, name));
    let (painter, idle) = (ui.painter_at(rect), if response.hovered() { theme::RAISED } else { theme::WELL });
    painter.rect_filled(rect, RADIUS, if on { theme::ACCENT_DIM } else { idle });
    painter.text(
        rect.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        name,
        theme::small(),
        theme::TEXT,
    );
    (response, painter, rect.shrink(GAP).with_max_y(rect.bottom() - 4.5 * GAP))
}

/// A `switch` that turns its value over.
pub fn flip(ui: &mut Ui, label: &str, on: &mut bool) -> Change {
    let change = Change::tapped(switch(ui, label, *on).clicked());
    *on ^= change.changed;
    change
}
