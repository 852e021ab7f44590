//! The bars and panels round the canvas.

mod animation;
mod bars;
mod binding;
mod bones;
mod brushes;
mod color;
mod constraints;
mod history;
mod layers;
mod options;
mod poses;
mod references;
mod rig_options;
mod swatches;
mod time_options;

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
    let left = |name, steps: f32| {
        egui::Panel::left(name).resizable(false).exact_size(steps * GAP).frame(theme::panel(2, 2))
    };
    match workspace {
        Workspace::Draw => drop(left("brushes", 40.0).show(ui, |ui| brushes::show(ui, desk))),
        Workspace::Rig => drop(left("bones", 58.0).show(ui, |ui| bones::show(ui, desk))),
        Workspace::Animate => drop(left("animation", 58.0).show(ui, |ui| animation::show(ui, desk))),
    }
    egui::Panel::right("side").resizable(false).exact_size(66.0 * GAP).frame(theme::panel(3, 2)).show(
        ui,
        |ui| {
            let shows_constraints = workspace != Workspace::Draw && constraints_tab(ui, desk);
            if shows_constraints {
                return egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| constraints::show(ui, desk))
                    .inner;
            }
            let share = if workspace == Workspace::Rig {
                0.6
            } else if workspace == Workspace::Animate {
                0.5
            } else {
                0.48
            };
            let upper =
                egui::ScrollArea::vertical().id_salt("upper").max_height(ui.available_height() * share);
            upper.show(ui, |ui| match workspace {
                Workspace::Draw | Workspace::Animate => {
                    color::show(ui, desk);
                    swatches::show(ui, desk);
                }
                Workspace::Rig => binding::show(ui, desk),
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
            // In a low window it is cut off, and does not push the panel over the timeline.
            let ui = &mut ui.new_child(egui::UiBuilder::new());
            match tab {
                Tab::Layers => layers::show(ui, desk),
                Tab::References => references::show(ui, desk),
                Tab::History => history::show(ui, desk.editor),
            }
        },
    );
}

/// Gives whether the constraints show. They come to the front when one is picked.
fn constraints_tab(ui: &mut egui::Ui, desk: &Desk) -> bool {
    let (id, picked) = (egui::Id::unique("upper tab"), desk.editor.picked_constraint.clone());
    let (mut is_on, last): (bool, Option<lightbox_core::Id>) =
        ui.data(|data| data.get_temp(id)).unwrap_or_default();
    is_on |= picked.is_some() && picked != last;
    let other = if desk.editor.workspace == Workspace::Rig { "Weights" } else { "Paint" };
    ui.horizontal(|ui| widgets::segments(ui, &mut is_on, &[(false, other), (true, "Constraints")]));
    ui.data_mut(|data| data.insert_temp(id, (is_on, picked)));
    is_on
}
