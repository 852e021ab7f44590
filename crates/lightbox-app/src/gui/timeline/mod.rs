//! The timeline: a bar of controls, a ruler, and under it the sheet of drawings and keys, or the graph.

mod axis;
mod bar;
mod graph;
mod lip_sync;
mod plot;
mod rows;
mod ruler;
mod sheet;
mod sheet_drag;

use axis::Axis;
use egui::{Pos2, Rect, Response, Sense, Ui};

use super::Desk;
use super::theme::{self, GAP, ROW};
use crate::editor::Switch;
use crate::editor::tools::Workspace;

/// The width of the names at the left.
const NAMES: f32 = 51.0 * GAP;
const RULER: f32 = 9.0 * GAP;
const SCROLL: f32 = 4.0 * GAP;
/// A press that moves less than this many points is a tap.
const SLACK: f32 = 5.0;

#[derive(Default)]
pub(super) struct Timeline {
    axis: Axis,
    ruler: ruler::Ruler,
    sheet: sheet::Sheet,
    graph: graph::Graph,
}

/// What the pen has done to a part of the timeline in this pass. A quick tap does all three.
struct Touch {
    pressed: Option<Pos2>,
    at: Option<Pos2>,
    is_up: bool,
}

impl Touch {
    /// `is_held` tells whether the press was seen in an earlier pass.
    fn of(ui: &Ui, response: &Response, is_held: bool) -> Self {
        let (origin, at, is_down) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.interact_pos(), input.pointer.any_down())
        });
        let is_down = is_down && response.is_pointer_button_down_on();
        let begins = !is_held && (is_down || response.clicked());
        if begins || is_held {
            ui.ctx().request_repaint();
        }
        Self { pressed: origin.or(at).filter(|_| begins), at, is_up: !is_down }
    }
}

fn touchable(ui: &Ui, rect: Rect, name: &str) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Group, true, name));
    response
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (id, rows) =
            if desk.editor.workspace == Workspace::Animate { ("timeline", 8.0) } else { ("exposures", 3.0) };
        let height = |rows: f32| theme::TOOL + 3.0 * GAP + RULER + SCROLL + rows * sheet::ROW;
        let panel = egui::Panel::bottom(id)
            .resizable(true)
            .default_size(height(rows))
            .size_range(height(1.0)..=(ui.available_height() * 0.7).max(height(1.0)));
        panel.frame(theme::panel(2, 1)).show(ui, |ui| self.fill(ui, desk));
    }

    pub fn fill(&mut self, ui: &mut Ui, desk: &mut Desk) {
        bar::show(ui, desk, &mut self.axis);
        let (all, _) =
            ui.allocate_exact_size(ui.available_size().max(egui::vec2(NAMES + ROW, 0.0)), Sense::hover());
        let (editor, frames) = (&mut *desk.editor, all.with_min_x(all.left() + NAMES));
        let (top, bottom) = (all.top() + RULER, all.bottom() - SCROLL);
        self.axis.lay_out(ui, editor, frames.with_max_x(frames.right() - SCROLL).with_min_y(bottom), frames);
        let body = all.with_min_y(top).with_max_y(bottom);
        let grid = body.with_min_x(frames.left()).with_max_x(frames.right() - SCROLL);
        ui.painter().rect_filled(grid, 0, theme::WELL);
        self.axis.paint_grid(&ui.painter_at(grid), editor);
        match editor.is_on(Switch::Graph) {
            true => self.graph.show(ui, editor, &self.axis, body, grid),
            false => self.sheet.show(ui, editor, &self.axis, body, grid),
        }
        self.ruler.show(ui, editor, &self.axis, grid.with_min_y(all.top()).with_max_y(top), grid);
    }
}

fn diamond(center: Pos2, radius: f32, fill: egui::Color32) -> egui::Shape {
    let corners = [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]
        .map(|corner| center + egui::Vec2::from(corner) * radius);
    egui::Shape::convex_polygon(corners.to_vec(), fill, egui::Stroke::new(1.0, theme::LINE))
}

fn paint_box(painter: &egui::Painter, rect: Rect) {
    painter.rect(
        rect,
        0,
        theme::ACCENT.gamma_multiply(0.12),
        egui::Stroke::new(1.0, theme::ACCENT),
        egui::StrokeKind::Inside,
    );
}

/// A bar whose thumb shows `seen` of `whole`, along x or y. Gives how far the view was dragged.
fn scroll_bar(ui: &Ui, track: Rect, along: usize, seen: [f32; 2], whole: f32) -> f32 {
    if seen[0] <= 0.0 && seen[1] >= whole {
        return 0.0;
    }
    let (response, length) =
        (touchable(ui, track, ["Scroll Frames", "Scroll Rows"][along]), track.size()[along]);
    let (mut thumb, [from, to]) =
        (track.shrink(GAP * 0.75), seen.map(|end| track.min[along] + length * (end / whole).clamp(0.0, 1.0)));
    (thumb.min[along], thumb.max[along]) =
        (from.min(track.max[along] - ROW), to.max(from + ROW).min(track.max[along]));
    ui.painter().rect_filled(
        thumb,
        theme::RADIUS,
        if response.hovered() || response.dragged() { theme::TEXT_FAINT } else { theme::HOVER },
    );
    let jump = response
        .interact_pointer_pos()
        .filter(|place| response.clicked() && !thumb.expand(GAP).contains(*place));
    jump.map_or(response.drag_delta(), |place| place - thumb.center())[along] * whole / length
}
