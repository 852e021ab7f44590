//! The canvas area: takes the pointer, and shows the picture with what is drawn over it.

mod bones;
mod chrome;
mod constraints;
mod drivers;
mod heat;
mod picture;
mod references;
mod ribbon;
mod rig_chrome;
mod time_chrome;

use egui::{Painter, Pos2, Rect, Sense, Stroke};
use glam::{DAffine2, DVec2, UVec2};
pub use heat::HeatMap;
use picture::Picture;
use references::References;

use super::theme;
use crate::editor::tools::{Heat, Tool, Workspace};
use crate::editor::{Editor, Notice};
use crate::pen::{Event, Phase};

/// Scrolling this many points doubles the zoom.
const SCROLL_PER_DOUBLING: f32 = 240.0;

pub(super) struct Canvas {
    picture: Picture,
    references: References,
    heat: Option<HeatMap>,
    /// Where the area lay in the last pass, which is what the user was pointing at.
    area: Rect,
    /// The whole window then, in pixels.
    window: Rect,
    /// Whether a menu was open then. The press that closes it must not draw.
    had_popup: bool,
}

/// Paints over the art, from canvas coordinates.
struct Overlay {
    painter: Painter,
    /// From the canvas to the window's points.
    to_points: DAffine2,
}

impl Overlay {
    fn at(&self, canvas: DVec2) -> Pos2 {
        self.to_points.transform_point2(canvas).as_vec2().to_array().into()
    }

    /// Words on a dark card, above and to the right of a place in the window.
    fn label(&self, place: Pos2, text: String) {
        let words = self.painter.layout_no_wrap(text, theme::body(), theme::TEXT);
        let card = egui::Align2::LEFT_BOTTOM.anchor_size(place + egui::vec2(18.0, -14.0), words.size());
        self.painter.rect_filled(card.expand(theme::GAP), theme::RADIUS, theme::OVER_ART_EDGE);
        self.painter.galley(card.min, words, theme::TEXT);
    }

    fn length(&self, canvas: f64) -> f32 {
        (self.to_points.matrix2.x_axis.length() * canvas) as f32
    }
}

impl Canvas {
    pub fn new(render_state: Option<&eframe::egui_wgpu::RenderState>) -> Self {
        Self {
            picture: Picture::new(render_state),
            references: References::default(),
            heat: None,
            area: Rect::NOTHING,
            window: Rect::NOTHING,
            had_popup: false,
        }
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// Passes events on to the editor. A press counts only if it lands on the canvas and that is `open`.
    pub fn take_pointer(&self, context: &egui::Context, editor: &mut Editor, events: Vec<Event>, open: bool) {
        let scale = context.pixels_per_point();
        let corner = DVec2::new(self.area.min.x.into(), self.area.min.y.into()) * f64::from(scale);
        let is_ours = |event: &Event| {
            let place = Pos2::from(event.sample.position.as_vec2().to_array()) / scale;
            let is_bare = context.layer_id_at(place).is_none_or(|layer| {
                layer.order == egui::Order::Background || layer.order == egui::Order::Tooltip
            });
            !matches!(event.phase, Phase::Down(_))
                || open && !self.had_popup && self.area.contains(place) && is_bare
        };
        editor.pointer(events.into_iter().filter(is_ours).map(|mut event| {
            event.sample.position -= corner;
            event
        }));
    }

    pub fn show(&mut self, ui: &mut egui::Ui, editor: &mut Editor) {
        let scale = ui.pixels_per_point();
        // On whole pixels, the picture is shown without resampling.
        let room = ui.available_rect_before_wrap() * scale;
        let pixels = Rect::from_min_max(
            room.min.round(),
            room.max.round().max(room.min.round() + egui::Vec2::splat(1.0)),
        );
        let window = ui.ctx().content_rect() * scale;
        // When panels come and go, the art stays under the pen. Only a fitted view of the whole drawing is fitted again.
        if std::mem::replace(&mut self.window, window) == window {
            let [middle, corner] =
                [self.area.center() * scale - pixels.center(), self.area.min * scale - pixels.min]
                    .map(|moved| DVec2::new(moved.x.into(), moved.y.into()).round());
            editor.viewport.shift(middle);
            editor.shift_hover(corner);
        }
        (self.area, self.had_popup) = (pixels / scale, egui::Popup::is_any_open(ui.ctx()));
        let response = ui.allocate_rect(self.area, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Drawing Area"));
        if response.is_pointer_button_down_on() {
            ui.memory_mut(egui::Memory::stop_text_input);
        }
        let corner = DVec2::new(pixels.min.x.into(), pixels.min.y.into());

        editor.viewport.pixels_per_point = scale.into();
        if let Some(place) = response.hover_pos().filter(|_| editor.gesture().is_none()) {
            let factor = ui.input(|input| {
                (input.smooth_scroll_delta.y / SCROLL_PER_DOUBLING).exp2() * input.zoom_delta()
            });
            if factor != 1.0 {
                editor.viewport.zoom_about(
                    DVec2::new(place.x.into(), place.y.into()) * f64::from(scale) - corner,
                    factor.into(),
                );
            }
        }
        let canvas = editor.document().canvas.size();
        editor.viewport.lay_out(UVec2::new(pixels.width() as u32, pixels.height() as u32), canvas);

        if editor.gesture().is_none() {
            editor.viewport.lens = editor.lens();
        }
        let ghosts = editor.ghosts();
        if let Some(error) = self.picture.update(ui.ctx(), editor, &ghosts) {
            editor.notice = Some(Notice::Problem(format!("The canvas is now drawn on the CPU: {error}")));
        }
        let from_screen =
            DAffine2::from_scale(DVec2::splat(f64::from(scale).recip())) * DAffine2::from_translation(corner);
        let to_points = from_screen * editor.viewport.to_screen();
        let overlay = Overlay { painter: ui.painter_at(self.area), to_points };
        if self.picture.needs_paper(editor.document()) {
            overlay.painter.rect_filled(
                self.area,
                0,
                theme::to_egui(crate::screen::paper(editor.document())),
            );
        }
        self.references.paint(&overlay, editor);
        for &texture in &self.picture.textures {
            overlay.painter.image(
                texture,
                self.area,
                Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
                egui::Color32::WHITE,
            );
        }
        if editor.heat() != Heat::Off {
            overlay.painter.rect_filled(self.area, 0, theme::PAPER.gamma_multiply(0.75));
            overlay
                .painter
                .extend(self.heat.get_or_insert_with(|| HeatMap::new(ui.ctx())).shapes(editor, to_points));
        }
        let page = Overlay {
            painter: overlay.painter.clone(),
            to_points: from_screen * editor.viewport.page_to_screen(),
        };
        paint_desk(&page, canvas.as_dvec2(), f64::from(self.area.size().length() / page.length(1.0)));
        time_chrome::paint_ghosts(&overlay, editor, &ghosts);

        let pointer = editor
            .hover()
            .filter(|_| response.hovered() || editor.gesture().is_some())
            .map(|sample| sample.position);
        chrome::paint_selection(&overlay, editor);
        let on_canvas = pointer.map(|pointer| editor.viewport.to_canvas(pointer));
        chrome::paint_gaps(&overlay, editor);
        if editor.view().is_none()
            && (!editor.is_on(crate::editor::Switch::HideBones) || editor.tool.needs_bind_pose())
            && (editor.tool == Tool::Pose && editor.playback.is_none() || editor.workspace == Workspace::Rig)
        {
            constraints::paint(&overlay, editor);
            drivers::paint_lattices(&overlay, editor);
            bones::paint(&overlay, editor, on_canvas);
        }
        if editor.workspace == Workspace::Rig {
            rig_chrome::paint(&overlay, editor, on_canvas);
        }
        constraints::paint_knobs(&overlay, editor, on_canvas);
        time_chrome::paint(&overlay, editor);
        drivers::paint_faded(&overlay, editor);
        drivers::paint_controls(&overlay, editor);
        if let Some(pointer) = pointer {
            ui.ctx().set_cursor_icon(chrome::paint_cursor(&overlay, editor, pointer));
        }
    }
}

/// Dims all that lies outside the canvas. `reach` is the size of the area on the canvas.
fn paint_desk(overlay: &Overlay, canvas: DVec2, reach: f64) {
    let middle = overlay.painter.clip_rect().center();
    let middle = overlay.to_points.inverse().transform_point2(DVec2::new(middle.x.into(), middle.y.into()));
    let seen = lightbox_core::geometry::Rect::around([middle]).grown(reach);
    let page = lightbox_core::geometry::Rect {
        min: DVec2::ZERO.clamp(seen.min, seen.max),
        max: canvas.clamp(seen.min, seen.max),
    };
    let mut mesh = egui::Mesh::default();
    for corner in seen.corners().into_iter().chain(page.corners()) {
        mesh.colored_vertex(overlay.at(corner), theme::VEIL);
    }
    for (side, next) in (0..4).map(|side| (side, (side + 1) % 4)) {
        mesh.add_triangle(side, next, side + 4);
        mesh.add_triangle(next, next + 4, side + 4);
    }
    overlay.painter.add(mesh);
    overlay.painter.add(egui::Shape::closed_line(
        page.corners().map(|corner| overlay.at(corner)).to_vec(),
        Stroke::new(1.0, theme::LINE),
    ));
}
