//! Finds any command by its words.

use egui::{Key, Modifiers};

use crate::editor::Command;
use crate::gui::theme::{GAP, ROW};
use crate::gui::{Desk, keys, widgets};

const ROWS: f32 = 12.0;

#[derive(Default)]
pub(super) struct State {
    search: String,
    row: usize,
}

/// Gives whether it is still open.
pub(super) fn show(context: &egui::Context, desk: &mut Desk, state: &mut State) -> bool {
    let pressed = |key| context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let (down, up, enter) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp), pressed(Key::Enter));
    let (id, mut chosen) = (egui::Id::unique("palette"), None);
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 24.0 * GAP]);
    let frame = egui::Frame::window(&context.global_style()).inner_margin(2.0 * GAP);
    let shown = egui::Modal::new(id).area(area).frame(frame).show(context, |ui| {
        ui.set_width(120.0 * GAP);
        ui.memory_mut(|memory| memory.request_focus(id.with("search")));
        let field = widgets::text_field(&mut state.search)
            .id(id.with("search"))
            .hint_text("Find a command")
            .desired_width(f32::INFINITY);
        if ui.add(field).accessible_name("Find a command").changed() {
            state.row = 0;
        }
        let found = Command::matching(&state.search);
        state.row = (state.row + usize::from(down))
            .saturating_sub(usize::from(up))
            .min(found.len().saturating_sub(1));
        chosen = found.get(state.row).copied().filter(|_| enter);
        if found.is_empty() {
            ui.weak("No command has those words.");
        }
        egui::ScrollArea::vertical().max_height(ROWS * ROW).min_scrolled_height(ROWS * ROW).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (row, command) in found.into_iter().enumerate() {
                let (info, key) = (command.info(), keys::shown(&desk.editor.preferences, command));
                let item = |ui: &mut egui::Ui| {
                    widgets::text_row(
                        ui,
                        info.label,
                        if key.is_empty() { info.menu } else { &key },
                        row == state.row,
                    )
                };
                let response = ui.add_enabled(desk.editor.can_run(command), item);
                if row == state.row && (up || down) {
                    response.scroll_to_me(None);
                }
                chosen = response.clicked().then_some(command).or(chosen);
            }
        });
    });
    desk.queued.extend(chosen);
    let is_open = chosen.is_none() && !shown.should_close();
    if !is_open {
        context.memory_mut(egui::Memory::stop_text_input);
    }
    is_open
}
