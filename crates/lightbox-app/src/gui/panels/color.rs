//! The colour wheel: a ring of hues round a square of saturation and value.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use egui::{Color32, Mesh, Pos2, Rect, Sense, Stroke, Ui, Vec2, vec2};
use glam::Vec3;
use lightbox_core::Color;

use crate::gui::Desk;
use crate::gui::theme::{self, GAP, RADIUS, ROW};
use crate::gui::widgets;

const DIAMETER: f32 = 44.0 * GAP;
const RING: f32 = 4.0 * GAP;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let color = &mut desk.editor.color;
    ui.horizontal(|ui| {
        widgets::heading(ui, "Colour");
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            hex_field(ui, color);
            let (chip, _) = ui.allocate_exact_size(Vec2::splat(ROW), Sense::hover());
            ui.painter().rect(
                chip,
                RADIUS,
                theme::to_egui(*color),
                Stroke::new(1.0, theme::TEXT_FAINT),
                egui::StrokeKind::Inside,
            );
        });
    });
    wheel(ui, color);
}

fn hex_field(ui: &mut Ui, color: &mut Color) {
    let id = ui.scope_id().with("hex");
    let typed = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text: String = typed.unwrap_or_else(|| color.to_string());
    let field =
        ui.add_sized([21.0 * GAP, ROW], widgets::text_field(&mut text).id(id)).accessible_name("Colour code");
    if field.gained_focus() {
        widgets::select_all(ui, id);
    }
    if field.changed() {
        *color = Color::try_from(format!("#{}", text.trim().trim_start_matches('#'))).unwrap_or(*color);
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

fn wheel(ui: &mut Ui, color: &mut Color) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), DIAMETER), Sense::DRAG);
    let (center, outer) = (rect.center(), DIAMETER / 2.0);
    let square = Rect::from_center_size(center, Vec2::splat((outer - RING - GAP) * 2.0 * FRAC_1_SQRT_2));
    // A grey has no hue and black no saturation, so the wheel remembers them.
    let remembered = ui.data(|data| data.get_temp(response.id));
    let mut hsv: Vec3 =
        remembered.filter(|&hsv| Color::from_hsv(hsv) == *color).unwrap_or_else(|| color.to_hsv());
    if let Some(place) = response.interact_pointer_pos() {
        if response.drag_started() {
            ui.data_mut(|data| {
                data.insert_temp(response.id, place.distance(center) > outer - RING - GAP / 2.0)
            });
        }
        let began_on_ring = ui.data(|data| data.get_temp(response.id)).unwrap_or(false);
        if began_on_ring {
            hsv.x = ((place - center).angle() / TAU + 0.25).rem_euclid(1.0);
        } else {
            let share = ((place - square.min) / square.size()).clamp(Vec2::ZERO, Vec2::splat(1.0));
            (hsv.y, hsv.z) = (share.x, 1.0 - share.y);
        }
        *color = Color::from_hsv(hsv);
    }
    ui.data_mut(|data| data.insert_temp(response.id, hsv));

    let on_ring = |hue: f32, radius: f32| center + Vec2::angled((hue - 0.25) * TAU) * radius;
    let shade = |hue, saturation, value| theme::to_egui(Color::from_hsv(Vec3::new(hue, saturation, value)));
    let painter = ui.painter();
    painter.add(grid(96, 1, |hue, across| (on_ring(hue, outer - RING * across), shade(hue, 1.0, 1.0))));
    painter.add(grid(12, 12, |x, y| (square.lerp_inside(vec2(x, y)), shade(hsv.x, x, 1.0 - y))));
    // A mesh has no antialiasing, and these lines hide its edges.
    for radius in [outer - 0.75, outer - RING - 0.75] {
        painter.circle_stroke(center, radius, Stroke::new(1.5, theme::PANEL));
    }
    for knob in [on_ring(hsv.x, outer - RING / 2.0), square.lerp_inside(vec2(hsv.y, 1.0 - hsv.z))] {
        painter.circle_stroke(knob, 6.0, Stroke::new(1.0, theme::OVER_ART_EDGE));
        painter.circle_stroke(knob, 4.0, Stroke::new(2.0, theme::OVER_ART));
    }
}

/// A mesh of `columns` by `rows` cells. `vertex` takes shares of each from 0 to 1.
fn grid(columns: u32, rows: u32, vertex: impl Fn(f32, f32) -> (Pos2, Color32)) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (place, color) = vertex(column as f32 / columns as f32, row as f32 / rows as f32);
        let at = mesh.vertices.len() as u32;
        mesh.colored_vertex(place, color);
        if row > 0 && column > 0 {
            mesh.add_triangle(at, at - 1, at - columns - 1);
            mesh.add_triangle(at - 1, at - columns - 1, at - columns - 2);
        }
    }
    mesh
}
