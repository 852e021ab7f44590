//! The menu bar, the tool bar and the status bar.

use egui::{Align, Layout, RichText, Ui};
use lucide_icons::Icon;

use crate::editor::tools::{Tool, Workspace};
use crate::editor::{COMMANDS, Command, Notice, OnRig, OnTime, Pane};
use crate::gui::theme::{self, GAP, ROW, TOOL};
use crate::gui::{Desk, keys, widgets};

pub fn menus(ui: &mut Ui, desk: &mut Desk) {
    egui::Panel::top("menus").frame(theme::panel(2, 1)).show(ui, |ui| {
        egui::MenuBar::new().ui(ui, |ui| {
            (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.x) = (2.5 * GAP, 0.0);
            let listed: Vec<_> = COMMANDS.iter().filter(|info| !info.menu.is_empty()).collect();
            for rows in listed.chunk_by(|a, b| a.menu == b.menu) {
                ui.menu_button(rows[0].menu, |ui| {
                    ui.set_min_width(58.0 * GAP);
                    (ui.spacing_mut().button_padding.x, ui.spacing_mut().item_spacing.y) = (2.0 * GAP, 0.0);
                    for info in rows {
                        if info.starts_group {
                            ui.separator();
                        }
                        let is_on = matches!(info.command, Command::Time(OnTime::Toggle(switch)) if desk.editor.is_on(switch)) || info.command == Command::Rig(OnRig::KeepVolume) && desk.editor.document().armature.keep_volume;
let button = egui::Button::new(label(desk, info.command)).selected(is_on)
                            .shortcut_text(keys::shown(&desk.editor.preferences, info.command));
                        if ui.add_enabled(desk.editor.can_run(info.command), button).clicked() {
                            desk.queued.push(info.command);
                        }
                    }
                });
            }
            ui.add_space((ui.max_rect().center().x - 26.0 * GAP - ui.cursor().left()).max(2.0 * GAP));
            let mut workspace = desk.editor.workspace;
            widgets::segments(
                ui,
                &mut workspace,
                &Workspace::ALL.map(|workspace| (workspace, Command::Enter(workspace).info().label)),
            );
            desk.queued.extend((workspace != desk.editor.workspace).then_some(Command::Enter(workspace)));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                desk.button(ui, Icon::Search, Command::Show(Pane::Palette), ROW, false);
                desk.button(ui, Icon::Redo2, Command::Redo, ROW, false);
                desk.button(ui, Icon::Undo2, Command::Undo, ROW, false);
                ui.add_space(3.0 * GAP);
                let session = &desk.editor.session;
                let state = if session.has_unsaved_work() { "  •  not saved" } else { "" };
                ui.add(
                    egui::Label::new(RichText::new(format!("{}{state}", session.name())).weak()).truncate(),
                );
            });
        });
    });
}

fn label(desk: &Desk, command: Command) -> String {
    let history = &desk.editor.session.history;
    let step = match command {
        Command::Undo if desk.editor.can_undo_test_pose() => Some("Test Pose"),
        Command::Redo if desk.editor.can_redo_test_pose() => Some("Test Pose"),
        Command::Undo => history.undo_label(),
        Command::Redo => history.redo_label(),
        _ => None,
    };
    [command.info().label].into_iter().chain(step).collect::<Vec<_>>().join(" ")
}

pub fn tools(ui: &mut Ui, desk: &mut Desk) {
    egui::Panel::left("tools").resizable(false).exact_size(TOOL + 2.0 * GAP).frame(theme::panel(1, 1)).show(
        ui,
        |ui| {
            for tool in desk.editor.tools() {
                let icon = match tool {
                    Tool::Brush => Icon::Brush,
                    Tool::Eraser => Icon::Eraser,
                    Tool::Fill => Icon::PaintBucket,
                    Tool::LassoFill => Icon::Shapes,
                    Tool::Select => Icon::MousePointer2,
                    Tool::Lasso => Icon::Lasso,
                    Tool::Repair => Icon::Spline,
                    Tool::Picker => Icon::Pipette,
                    Tool::Bone => Icon::Bone,
                    Tool::Joint => Icon::Waypoints,
                    Tool::Pose => Icon::PersonStanding,
                    Tool::Weights => Icon::Flame,
                    Tool::Cut => Icon::Scissors,
                    Tool::Anchor => Icon::Anchor,
                    Tool::Pairs => Icon::GitCompareArrows,
                    Tool::Camera => Icon::Video,
                    Tool::Hand => Icon::Hand,
                };
                desk.button(ui, icon, Command::Use(tool), TOOL, desk.editor.tool == tool);
            }
        },
    );
}

pub fn status(ui: &mut Ui, desk: &mut Desk) {
    egui::Panel::bottom("status").resizable(false).exact_size(ROW + GAP).frame(theme::panel(3, 0)).show(
        ui,
        |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                let viewport = desk.editor.viewport;
                desk.button(ui, Icon::Maximize, Command::Fit, ROW, false);
                desk.button(ui, Icon::FlipVertical2, Command::Mirror, ROW, viewport.is_mirrored());
                desk.button(ui, Icon::ZoomIn, Command::ZoomIn, ROW, false);
                ui.add_sized([12.0 * GAP, ROW], egui::Label::new(format!("{:.0}%", viewport.zoom() * 100.0)));
                desk.button(ui, Icon::ZoomOut, Command::ZoomOut, ROW, false);
                if viewport.degrees() != 0.0 {
                    ui.weak(format!("{:.0}°", viewport.degrees()));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if let Some((label, done)) = desk.editor.job() {
                        ui.label(label);
                        ui.add(
                            egui::ProgressBar::new(done as f32)
                                .desired_width(50.0 * GAP)
                                .desired_height(2.0 * GAP)
                                .fill(theme::ACCENT),
                        );
                        return desk.button(ui, Icon::X, Command::Cancel, ROW, false);
                    }
                    let mut job = egui::text::LayoutJob::default();
                    let mut add = |text: &str, gap: f32, color| {
                        job.append(text, gap, egui::TextFormat::simple(theme::body(), color))
                    };
                    match &desk.editor.notice {
                        Some(Notice::Problem(text)) => add(text, 0.0, theme::PROBLEM),
                        Some(Notice::Info(text)) => add(text, 0.0, theme::TEXT),
                        None => desk.editor.tool.hints(desk.editor.workspace).iter().enumerate().for_each(
                            |(place, (key, effect))| {
                                add(key, if place == 0 { 0.0 } else { 5.0 * GAP }, theme::TEXT);
                                add(effect, 1.5 * GAP, theme::TEXT_DIM);
                            },
                        ),
                    }
                    ui.add(egui::Label::new(job).truncate());
                });
            });
        },
    );
}
