//! The transport, and the buttons for drawings and keys.

use egui::{Align, Layout, Ui};
use lightbox_core::animate::Ease;
use lightbox_core::document::Role;
use lightbox_core::edit::SetStep;
use lucide_icons::Icon;

use super::Axis;
use crate::editor::tools::Workspace;
use crate::editor::{Command, OnTime, Pane, Switch};
use crate::gui::Desk;
use crate::gui::theme::{self, GAP, ROW, TOOL};
use crate::gui::widgets;

const ZOOM_STEP: f32 = 1.6;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, axis: &mut Axis) {
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), TOOL),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().item_spacing.x = 0.5 * GAP;
            for (icon, name, factor) in [
                (Icon::MoveHorizontal, "Fit Frames", 1.0),
                (Icon::ZoomIn, "Wider Frames", ZOOM_STEP),
                (Icon::ZoomOut, "Narrower Frames", ZOOM_STEP.recip()),
            ] {
                if widgets::tool_button(ui, icon, name) {
                    if factor == 1.0 { axis.fit() } else { axis.zoom(factor, None) }
                }
            }
            switch(ui, desk, Icon::ChartSpline, Switch::Graph);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let area = egui::ScrollArea::horizontal()
                    .auto_shrink(false)
                    .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
                area.show(ui, |ui| {
                    transport(ui, desk);
                    drawings(ui, desk);
                    if desk.editor.workspace == Workspace::Animate {
                        keys(ui, desk);
                    }
                });
            });
        },
    );
}

fn switch(ui: &mut Ui, desk: &mut Desk, icon: Icon, switch: Switch) {
    desk.button(ui, icon, Command::Time(OnTime::Toggle(switch)), ROW, desk.editor.is_on(switch));
}

fn transport(ui: &mut Ui, desk: &mut Desk) {
    let (playing, fps) = (desk.editor.playback.is_some(), desk.editor.document().timing.fps);
    desk.button(ui, Icon::SkipBack, Command::FirstFrame, ROW, false);
    desk.button(ui, Icon::ChevronLeft, Command::PreviousFrame, ROW, false);
    desk.button(ui, if playing { Icon::Pause } else { Icon::Play }, Command::Play, TOOL, playing);
    desk.button(ui, Icon::ChevronRight, Command::NextFrame, ROW, false);
    switch(ui, desk, Icon::Repeat, Switch::Loop);
    switch(ui, desk, Icon::Layers, Switch::Onion);
    let rate = desk.editor.playback.as_ref().and_then(|playback| playback.rate(fps));
    let (text, color) = match rate {
        Some(rate) => {
            (format!("{rate:.0} fps"), if rate < 0.95 * fps { theme::PROBLEM } else { theme::TEXT })
        }
        None => (
            format!(
                "{:.2} s",
                f64::from(desk.editor.frame().saturating_sub(desk.editor.range().start)) / fps
            ),
            theme::TEXT_DIM,
        ),
    };
    ui.add_sized([15.0 * GAP, ROW], egui::Label::new(egui::RichText::new(text).color(color)));
}

fn drawings(ui: &mut Ui, desk: &mut Desk) {
    ui.separator();
    for (icon, action) in [
        (Icon::FilePlus, OnTime::NewDrawing),
        (Icon::CopyPlus, OnTime::DuplicateDrawing),
        (Icon::Trash2, OnTime::DeleteDrawing),
        (Icon::FoldHorizontal, OnTime::ShorterHold),
        (Icon::UnfoldHorizontal, OnTime::LongerHold),
        (Icon::Blend, OnTime::Inbetween),
    ] {
        desk.button(ui, icon, Command::Time(action), ROW, false);
    }
    let roles = [(Role::Key, "Key"), (Role::Breakdown, "Breakdown"), (Role::Inbetween, "Inbetween")];
    let now = desk.editor.drawing().map(|drawing| roles[drawing.role as usize].1);
    let choose = |ui: &mut Ui| {
        widgets::choice(ui, "Role", now.unwrap_or("Role"), 30.0 * GAP, || {
            roles.into_iter().map(|(role, name)| (role, name.to_owned()))
        })
    };
    desk.queued
        .extend(ui.add_enabled_ui(now.is_some(), choose).inner.map(|role| Command::Time(OnTime::Mark(role))));
}

fn keys(ui: &mut Ui, desk: &mut Desk) {
    ui.separator();
    desk.button(ui, Icon::DiamondPlus, Command::Time(OnTime::Key), ROW, false);
    switch(ui, desk, Icon::CircleDot, Switch::AutoKey);
    let (eases, command) = (desk.editor.eases(), |ease| Command::Time(OnTime::Ease(ease)));
    let now = if let [ease] = eases[..] { command(ease).info().label } else { "Ease" };
    let all =
        [Ease::Linear, Ease::EaseIn, Ease::EaseOut, Ease::EaseInOut, Ease::Smooth, Ease::Hold].map(command);
    let choose = |ui: &mut Ui| {
        widgets::choice(ui, "Ease", now, 38.0 * GAP, || {
            all.into_iter().map(|command| (command, command.info().label.to_owned()))
        })
    };
    desk.queued.extend(ui.add_enabled_ui(!eases.is_empty(), choose).inner);
    if let Some(step) = widgets::step_choice(ui, "Step", desk.editor.document().pose_track.step.unwrap_or(1))
    {
        desk.editor.apply("Step", &[SetStep { interval: (step > 1).then_some(step) }.into()]);
    }
    ui.separator();
    desk.button(ui, Icon::Stamp, Command::Time(OnTime::Commit), ROW, false);
    desk.button(
        ui,
        Icon::Snowflake,
        Command::Time(OnTime::Freeze),
        ROW,
        desk.editor.drawing().is_some_and(|drawing| drawing.frozen),
    );
    desk.text_button(ui, "Bake…", Command::Show(Pane::Bake), 17.0 * GAP);
}
