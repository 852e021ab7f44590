//! The character sheet beside the canvas, with the gaps and the model.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align2, Sense, Ui, vec2};
use lightbox_core::document::Layer;
use lightbox_core::edit::{RemoveLayer, SetLayer};
use lucide_icons::Icon;

use crate::editor::{Command, OnSheet, Pane, Request, counted};
use crate::gui::previews::paint_texture;
use crate::gui::theme::{self, GAP, ROW};
use crate::gui::view_pictures::ViewPictures;
use crate::gui::{Desk, widgets};

pub fn sheet(ui: &mut Ui, desk: &mut Desk, pictures: &mut ViewPictures) {
    if !desk.editor.sheet.is_open {
        return;
    }
    egui::Panel::right("sheet").resizable(false).exact_size(58.0 * GAP).frame(theme::panel(3, 2)).show(
        ui,
        |ui| {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                gaps(ui, desk);
                ui.separator();
                if desk.editor.preferences.model.is_some() {
                    model(ui, desk);
                    ui.separator();
                }
                widgets::header(ui, "Sheet", |ui| {
                    desk.button(ui, Icon::FolderOpen, Command::Ask(Request::ImportView), ROW, false);
                    desk.button(ui, Icon::Copy, Command::Sheet(OnSheet::CopyToView), ROW, false);
                    desk.button(ui, Icon::Plus, Command::Sheet(OnSheet::NewView), ROW, false);
                });
                let document = desk.editor.session.history.document().clone();
                if document.views().is_empty() {
                    ui.weak("Draw, copy or import views of the whole character. Gaps are filled from them.");
                }
                document
                    .views()
                    .iter()
                    .for_each(|own| view(ui, desk, own, pictures.of(ui.ctx(), &document, own)));
                if desk.editor.preferences.model.is_none() {
                    ui.separator();
                    model(ui, desk);
                }
            });
        },
    );
}

fn gaps(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "Gaps", |ui| desk.button(ui, Icon::X, Command::Sheet(OnSheet::Show), ROW, false));
    let words = match desk.editor.gaps() {
        None => String::new(),
        Some([]) => "This pose uncovers none.".to_owned(),
        Some(gaps) => {
            let parts = BTreeSet::from_iter(gaps.iter().map(|gap| format!("“{}”", gap.part)));
            format!("{}, in {}", counted(gaps.len(), "gap"), Vec::from_iter(parts).join(", "))
        }
    };
    ui.add(egui::Label::new(egui::RichText::new(words).weak()).truncate());
    let has_model = desk.editor.preferences.model.is_some();
    desk.text_button(
        ui,
        if has_model { "Pose → Fill Gaps, by AI" } else { "Pose → Fill Gaps" },
        Command::Sheet(OnSheet::FillGaps),
        ui.available_width(),
    );
    if has_model {
        desk.text_button(ui, "From the Sheet Alone", Command::Sheet(OnSheet::Borrow), ui.available_width());
    }
}

fn view(ui: &mut Ui, desk: &mut Desk, view: &Arc<Layer>, picture: Option<&egui::TextureHandle>) {
    let (editor, width) = (&mut *desk.editor, ui.available_width());
    let is_open = editor.view().is_some_and(|own| own.id == view.id);
    let height =
        picture.map_or(2.0 * ROW, |picture| (width / picture.aspect_ratio()).clamp(2.0 * ROW, 1.2 * width));
    let (room, response) = ui.allocate_exact_size(vec2(width, height), Sense::CLICK);
    response.widget_info(|| {
        egui::WidgetInfo::selected(
            egui::accesskit::Role::Button,
            true,
            is_open,
            format!("View {}", view.name()),
        )
    });
    let edge = egui::Stroke::new(2.0, if is_open { theme::ACCENT } else { theme::WELL });
    ui.painter().rect(room, theme::RADIUS, theme::WELL, edge, egui::StrokeKind::Inside);
    match picture {
        Some(picture) => {
            let size =
                picture.resolution_vec2() * (room.shrink(2.0).size() / picture.resolution_vec2()).min_elem();
            paint_texture(
                ui.painter(),
                picture,
                Align2::CENTER_CENTER.align_size_within_rect(size, room),
                theme::PAPER,
            );
        }
        None => drop(ui.painter().text(
            room.center(),
            Align2::CENTER_CENTER,
            "Empty",
            theme::body(),
            theme::TEXT_DIM,
        )),
    }
    match (response.on_hover_text("Tap to draw in it, or to cut it into parts").clicked(), is_open) {
        (true, true) => desk.queued.push(Command::Sheet(OnSheet::LeaveView)),
        (true, false) => editor.open_view(view.id.clone()),
        _ => {}
    }
    let name = view.name().to_owned().try_into().unwrap_or(view.id.clone());
    match ui.push_id(view.id.as_str(), |ui| widgets::named_row(ui, "View", &name)).inner {
        Some(Some(name)) => editor.apply(
            "Rename View",
            &[SetLayer { name: Some(name.to_string()), ..SetLayer::of(view.id.clone()) }.into()],
        ),
        Some(None) => editor.apply("Delete View", &[RemoveLayer { layer: view.id.clone() }.into()]),
        None => {}
    }
    if is_open {
        let marks = view.drawings.values().flat_map(|drawing| &drawing.marks);
        let parts = Vec::from_iter(BTreeSet::from_iter(marks.filter_map(|mark| Some(mark.part()?.as_str()))));
        ui.weak(if parts.is_empty() {
            "It is not cut into parts.".to_owned()
        } else {
            format!("Parts: {}", parts.join(", "))
        });
    }
    ui.add_space(GAP);
}

fn model(ui: &mut Ui, desk: &mut Desk) {
    widgets::header(ui, "AI Model", |ui| {
        desk.button(ui, Icon::Settings2, Command::Show(Pane::Model), ROW, false)
    });
    let Some(model) = &desk.editor.preferences.model else {
        return drop(ui.weak("None is set up, so nothing leaves this computer."));
    };
    ui.weak(format!(
        "When you ask, this frame and the sheet go to {} at {}.",
        model.model,
        model.host().unwrap_or_default()
    ));
    ui.add(
        widgets::text_field(&mut desk.editor.sheet.note)
            .hint_text("A note for the model")
            .desired_width(f32::INFINITY),
    );
    for (text, action) in [
        ("Draft This Part or Stop", OnSheet::DraftFocus),
        ("Draft This Inbetween", OnSheet::DraftInbetween),
        ("Draft from the Skeleton", OnSheet::DraftFrame),
    ] {
        desk.text_button(ui, text, Command::Sheet(action), ui.available_width());
    }
}
