//! The bars and panels round the canvas.

mod animation;
mod banner;
mod bars;
mod binding;
mod bones;
mod brushes;
mod color;
mod constraints;
mod drivers;
mod history;
mod layers;
mod options;
mod parts;
mod poses;
mod references;
mod rig_options;
mod sheet;
mod steps;
mod swatches;
mod symbols;
mod time_options;

pub(super) use banner::banner;
pub(super) use bars::{menus, status, tools};
pub(super) use drivers::words as reading_words;
use lightbox_core::edit::Focus;
pub(super) use options::options;
pub(super) use sheet::sheet;

use super::theme::{self, GAP};
use super::{Desk, widgets};
use crate::editor::Editor;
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
    egui::Panel::right("side")
        .resizable(false)
        .exact_size(if workspace == Workspace::Draw { 66.0 } else { 74.0 } * GAP)
        .frame(theme::panel(3, 2))
        .show(ui, |ui| {
            let section: Option<fn(&mut egui::Ui, &mut Desk)> =
                match (workspace != Workspace::Draw).then(|| upper_tab(ui, desk)) {
                    Some(Upper::Constraints) => Some(constraints::show),
                    Some(Upper::Parts) => Some(parts::show),
                    Some(Upper::Drivers) => Some(drivers::show),
                    Some(Upper::Own) | None => None,
                };
            if let Some(section) = section {
                return egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| section(ui, desk))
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
            if let Some((Focus::Symbol(own), swap)) =
                desk.editor.focus().cloned().zip(desk.editor.swap().cloned())
            {
                let library = |ui: &mut egui::Ui| {
                    symbols::grid(ui, desk, &swap, &own.symbol);
                    symbols::names(ui, desk.editor, own)
                };
                return egui::ScrollArea::vertical().auto_shrink(false).show(ui, library).inner;
            }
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
        });
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Upper {
    /// That of the workspace: weights in Rig, and colours in Animate.
    #[default]
    Own,
    Constraints,
    Parts,
    Drivers,
}

/// A tab comes to the front when something of its kind is picked.
fn upper_tab(ui: &mut egui::Ui, desk: &Desk) -> Upper {
    let Editor { picked_constraint, picked_swap, picked_driver, workspace, .. } = &*desk.editor;
    let (id, picked) =
        (egui::Id::unique("upper tab"), [picked_constraint, picked_swap, picked_driver].map(Clone::clone));
    let (mut tab, last): (Upper, [Option<lightbox_core::Id>; 3]) =
        ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let own = if *workspace == Workspace::Rig { "Weights" } else { "Paint" };
    let tabs = [
        (Upper::Own, own),
        (Upper::Constraints, "Constraints"),
        (Upper::Parts, "Parts"),
        (Upper::Drivers, "Drivers"),
    ];
    // What a drag on the canvas picks does not take a rigger away from a tab that they chose.
    let fresh = (0..3).rfind(|&kind| {
        picked[kind].is_some()
            && picked[kind] != last[kind]
            && (tab == Upper::Own || desk.editor.gesture().is_none())
    });
    tab = fresh.map_or(tab, |kind| tabs[kind + 1].0);
    ui.horizontal(|ui| widgets::segments(ui, &mut tab, &tabs));
    ui.data_mut(|data| data.insert_temp(id, (tab, picked)));
    tab
}
