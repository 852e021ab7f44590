//! The bars and panels round the canvas.

mod bars;
mod brushes;
mod color;
mod layers;
mod lists;
mod options;
mod references;
mod swatches;

pub(super) use bars::{menus, status, tools};
pub(super) use options::options;

use super::theme::{self, GAP};
use super::{Desk, widgets};
use crate::editor::tools::Workspace;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Layers,
    References,
    History,
}

pub(super) fn side(ui: &mut egui::Ui, desk: &mut Desk) {
    let workspace = desk.editor.workspace;
    if workspace == Workspace::Draw {
        egui::Panel::left("brushes")
            .resizable(false)
            .exact_size(40.0 * GAP)
            .frame(theme::panel(2, 2))
            .show(ui, |ui| brushes::show(ui, desk));
    }
    egui::Panel::right("side").resizable(false).exact_size(66.0 * GAP).frame(theme::panel(3, 2)).show(
        ui,
        |ui| {
            let upper =
                egui::ScrollArea::vertical().id_salt("upper").max_height(ui.available_height() * 0.48);
            upper.show(ui, |ui| match workspace {
                Workspace::Draw | Workspace::Animate => {
                    color::show(ui, desk);
                    swatches::show(ui, desk);
                }
                Workspace::Rig => lists::bones(ui, desk.editor),
            });
            ui.separator();
            let id = egui::Id::unique("side tab");
            let mut tab: Tab = ui.data(|data| data.get_temp(id)).unwrap_or_default();
            if desk.editor.reference().is_some() {
                tab = Tab::References;
            }
            ui.horizontal(|ui| {
                widgets::segments(
                    ui,
                    &mut tab,
                    &[(Tab::Layers, "Layers"), (Tab::References, "References"), (Tab::History, "History")],
                )
            });
            ui.data_mut(|data| data.insert_temp(id, tab));
            ui.add_space(GAP);
            if tab != Tab::References {
                desk.editor.picked_reference = None;
            }
            match tab {
                Tab::Layers => layers::show(ui, desk),
                Tab::References => references::show(ui, desk),
                Tab::History => lists::history(ui, desk.editor),
            }
        },
    );
}
