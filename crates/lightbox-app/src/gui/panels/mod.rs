//! The bars and panels round the canvas.

mod bars;
mod color;
mod layers;
mod options;

pub(super) use bars::{menus, status, tools};
pub(super) use options::options;

use super::Desk;
use super::theme::{self, GAP};

pub(super) fn side(ui: &mut egui::Ui, desk: &mut Desk) {
    egui::Panel::right("side").resizable(false).exact_size(62.0 * GAP).frame(theme::panel(3, 2)).show(
        ui,
        |ui| {
            color::show(ui, desk);
            ui.add_space(GAP);
            ui.separator();
            layers::show(ui, desk);
        },
    );
}
