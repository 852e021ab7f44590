//! The interface's size, the tablet and the keys.

use egui::{Event, Key, Pos2, Sense, Ui, vec2};

use crate::editor::{COMMANDS, Command, Editor, Notice, Preferences, SCALES};
use crate::gui::theme::{self, GAP, RADIUS, ROW};
use crate::gui::widgets::{self, Number};
use crate::gui::{curve_editor, keys};

/// How many samples the tablet tester shows.
const MOST_DOTS: usize = 1500;

#[derive(Default)]
pub(super) struct State {
    on_keys: bool,
    /// The command that the next key is for.
    awaiting: Option<Command>,
    /// Each sample's place in the tester, and its pressure.
    dots: Vec<(egui::Vec2, f32)>,
}

impl State {
    pub fn awaits_key(&self) -> bool {
        self.awaiting.is_some()
    }
}

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, state: &mut State) {
    Number::percent("Interface size", SCALES).show(ui, &mut editor.preferences.scale);
    ui.add_space(GAP);
    ui.horizontal(|ui| widgets::segments(ui, &mut state.on_keys, &[(false, "Tablet"), (true, "Keys")]));
    state.awaiting = state.awaiting.filter(|_| state.on_keys);
    if state.on_keys { remap(ui, editor, state) } else { tablet(ui, editor, state) }
}

fn tablet(ui: &mut Ui, editor: &mut Editor, state: &mut State) {
    let pen = editor.hover().unwrap_or_default();
    widgets::header(ui, "Pressure curve", |ui| {
        if ui.button("Reset").clicked() {
            editor.preferences.pressure = Preferences::default().pressure;
        }
    });
    curve_editor::show(ui, &mut editor.preferences.pressure, 0.0..=1.0, ["Light", "Firm"], pen.pressure);
    widgets::header(ui, "Tablet tester", |_| {});
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 36.0 * GAP), Sense::DRAG);
    if response.drag_started() {
        state.dots.clear();
    }
    if response.dragged() || response.drag_stopped() {
        state.dots.extend(editor.latest_samples.iter().map(|sample| {
            let place = Pos2::from(sample.position.as_vec2().to_array()) / ui.pixels_per_point();
            (
                place - rect.min,
                sample.pressure.map_or(1.0, |pressure| editor.preferences.pressure.at(pressure)) as f32,
            )
        }));
        state.dots.drain(..state.dots.len().saturating_sub(MOST_DOTS));
    }
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, RADIUS, theme::WELL);
    if state.dots.is_empty() {
        painter.text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            "Draw here. Each sample leaves a dot.",
            theme::body(),
            theme::TEXT_DIM,
        );
    }
    for &(offset, pressure) in &state.dots {
        painter.circle_filled(rect.min + offset, 0.75 + 5.0 * pressure, theme::TEXT);
    }
    let device = match pen.pressure {
        None => "Mouse, or a pen with no pressure".to_owned(),
        Some(pressure) => {
            let end = if pen.eraser { "Eraser end" } else { "Pen" };
            format!(
                "{end}    Pressure {:.0}%    Tilt {:.0}°, {:.0}°",
                pressure * 100.0,
                pen.tilt.x,
                pen.tilt.y
            )
        }
    };
    let buttons = [
        (egui::PointerButton::Middle, "    Lower button"),
        (egui::PointerButton::Secondary, "    Upper button"),
    ];
    ui.label(
        buttons
            .iter()
            .filter(|pair| ui.input(|input| input.pointer.button_down(pair.0)))
            .fold(device, |text, pair| text + pair.1),
    );
}

fn remap(ui: &mut Ui, editor: &mut Editor, state: &mut State) {
    let is_modifier =
        |key: Key| ["Shift", "Control", "Alt", "Super"].iter().any(|name| key.name().starts_with(name));
    let pressed = ui.input(|input| {
        input.events.iter().find_map(|event| match *event {
            Event::Key { key, modifiers, pressed: true, .. } if !is_modifier(key) && key != Key::Space => {
                Some((key, modifiers))
            }
            _ => None,
        })
    });
    if let Some((key, modifiers)) = pressed
        && let Some(command) = state.awaiting.take().filter(|_| key != Key::Escape)
    {
        let text = (key != Key::Backspace).then(|| keys::chord_text(key, modifiers));
        let loser = editor.preferences.remap(command, text.as_deref());
        editor.notice =
            loser.map(|loser| Notice::Info(format!("That key no longer does “{}”.", loser.info().label)));
    }
    ui.horizontal(|ui| {
        if ui.button("Reset All").clicked() {
            editor.preferences.reset_keys();
        }
        ui.weak("Tap a command, then press its new key.");
    });
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().id_salt("keys").max_height(14.0 * ROW).min_scrolled_height(14.0 * ROW).show(
        ui,
        |ui| {
            for info in COMMANDS {
                let is_awaited = state.awaiting == Some(info.command);
                let key = if is_awaited {
                    "Press a key, or Backspace for none".to_owned()
                } else {
                    keys::shown(&editor.preferences, info.command)
                };
                if widgets::text_row(ui, info.label, &key, is_awaited).clicked() {
                    state.awaiting = (!is_awaited).then_some(info.command);
                }
            }
        },
    );
}
