//! Paints the drawings of each layer, and under them the keys. Only what is in view costs anything.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align2, Painter, Rect, Stroke, Ui, pos2, vec2};
use lightbox_core::animate::Ease;
use lightbox_core::document::{Layer, Role};
use lightbox_core::edit::DrawingAt;
use lightbox_core::query::strays;
use lightbox_core::{Document, Id};
use lucide_icons::Icon;

use super::rows::{Row, rows};
use super::sheet_drag::Drag;
use super::{Axis, Touch, diamond, paint_box, scroll_bar, touchable};
use crate::editor::Editor;
use crate::gui::theme::{self, GAP};
use crate::gui::widgets;

pub(super) const ROW: f32 = 6.0 * GAP;
/// Drawings and keys that lie closer together than this many points show as one.
const CROWDED: f32 = 5.0;

#[derive(Default)]
pub(super) struct Sheet {
    scrolled: f32,
    open: BTreeSet<Option<Id>>,
    drag: Option<Drag>,
    /// The layer that was picked in the last pass.
    picked: Option<Id>,
    /// A document, and the ids of its drawings whose limbs stray.
    strays: (Arc<Document>, BTreeSet<Id>),
}

impl Sheet {
    pub fn show(&mut self, ui: &Ui, editor: &mut Editor, axis: &Axis, body: Rect, grid: Rect) {
        let document = editor.document().clone();
        let rows = rows(&document, editor, &self.open);
        self.scroll(ui, editor, &rows, body, grid);
        let top = body.top() - self.scrolled;
        let (names, response) = (body.with_max_x(grid.left()), touchable(ui, grid, "Drawings and Keys"));
        let touch = Touch::of(ui, &response, self.drag.is_some());
        if let Some(press) = touch.pressed {
            self.drag = Some(Drag::begin(editor, &document, &rows, axis, top, press));
        }
        if let (Some(drag), Some(at)) = (&mut self.drag, touch.at) {
            drag.move_to(editor, &document, &rows, axis, top, at);
        }
        if let Some(drag) = self.drag.take_if(|_| touch.is_up) {
            drag.finish(editor, axis);
        }
        let tapped =
            Some(touchable(ui, names, "Rows")).inspect(|names| self.scrolled -= names.drag_delta().y);
        if let Some(place) =
            tapped.filter(egui::Response::clicked).and_then(|names| names.interact_pointer_pos())
        {
            match rows.get(((place.y - top) / ROW) as usize) {
                Some(&Row::Subject(of))
                    if place.x < names.left() + ROW + GAP && !self.open.remove(&of.cloned()) =>
                {
                    _ = self.open.insert(of.cloned())
                }
                Some(Row::Layer(layer)) if place.x < names.left() + ROW => editor.show_or_hide(layer),
                row => row.into_iter().for_each(|row| row.pick(editor)),
            }
        }

        self.find_strays(editor.session.history.document());
        let (painter, left) = (ui.painter_at(grid), ui.painter_at(names));
        for (index, row) in rows
            .iter()
            .enumerate()
            .skip((self.scrolled / ROW) as usize)
            .take((body.height() / ROW) as usize + 2)
        {
            let line = Rect::from_x_y_ranges(
                body.x_range(),
                top + index as f32 * ROW..=top + (index + 1) as f32 * ROW,
            );
            self.paint_name(&left, editor, row, line.with_max_x(grid.left() - GAP));
            painter.hline(grid.x_range(), line.bottom(), Stroke::new(1.0, theme::PANEL));
            match row {
                Row::Layer(layer) => self.paint_drawings(&painter, editor, layer, axis, line),
                Row::Sound(sound) => super::lip_sync::paint_wave(&painter, editor, sound, axis, line),
                _ => paint_keys(&painter, editor, &document, row, axis, line.center().y),
            }
            if let Row::Subject(Some(id)) = row
                && let Some(swap) = document.armature.swap(id)
            {
                super::lip_sync::paint_symbols(&painter, editor, swap, axis, line.center().y);
            }
        }
        if rows.is_empty() {
            painter.text(
                grid.center(),
                Align2::CENTER_CENTER,
                "Draw something, and it shows here.",
                theme::body(),
                theme::TEXT_DIM,
            );
        }
        self.drag.iter().filter_map(Drag::marquee).for_each(|rect| paint_box(&painter, rect));
    }

    /// A layer that is picked elsewhere comes into view.
    fn scroll(&mut self, ui: &Ui, editor: &Editor, rows: &[Row], body: Rect, grid: Rect) {
        let picked = editor.layer().map(|layer| layer.id.clone());
        let is_new = |row: &Row| picked != self.picked && row.is_picked(editor);
        if let Some(index) = rows.iter().position(is_new).filter(|_| self.drag.is_none()) {
            self.scrolled =
                self.scrolled.max((index + 1) as f32 * ROW - body.height()).min(index as f32 * ROW);
        }
        let (whole, wheel) = (rows.len() as f32 * ROW, ui.input(|input| input.smooth_scroll_delta.y));
        let dragged = scroll_bar(
            ui,
            body.with_min_x(grid.right()),
            1,
            [self.scrolled, self.scrolled + body.height()],
            whole,
        );
        self.scrolled += dragged - if ui.rect_contains_pointer(body) { wheel } else { 0.0 };
        (self.scrolled, self.picked) = (self.scrolled.min(whole - body.height()).max(0.0), picked);
    }

    fn find_strays(&mut self, document: &Arc<Document>) {
        if !Arc::ptr_eq(&self.strays.0, document) {
            let drawings = document
                .layers
                .iter()
                .filter(|_| !document.armature.anchors.is_empty())
                .flat_map(|layer| &layer.drawings);
            let straying = drawings.filter(|(start, drawing)| !strays(document, **start, drawing).is_empty());
            self.strays = (document.clone(), straying.map(|(_, drawing)| drawing.id.clone()).collect());
        }
    }

    fn paint_name(&self, painter: &Painter, editor: &Editor, row: &Row, rect: Rect) {
        if row.is_picked(editor) {
            painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)), theme::RADIUS, theme::ACCENT_DIM);
        }
        let (icon, indent, color) = match *row {
            Row::Layer(layer) if layer.style.hidden => (Some(Icon::EyeOff), 0.0, theme::TEXT_FAINT),
            Row::Layer(_) => (Some(Icon::Eye), 0.0, theme::TEXT),
            Row::Sound(_) => (Some(Icon::AudioLines), 0.0, theme::TEXT),
            Row::Pose => (Some(Icon::PersonStanding), 0.0, theme::TEXT),
            Row::Subject(of) if self.open.contains(&of.cloned()) => {
                (Some(Icon::ChevronDown), GAP, theme::TEXT)
            }
            Row::Subject(_) => (Some(Icon::ChevronRight), GAP, theme::TEXT),
            Row::Curve(_) => (None, 4.0 * GAP, theme::TEXT_DIM),
        };
        let start = rect.left_center() + vec2(indent + ROW / 2.0, 0.0);
        icon.into_iter()
            .for_each(|icon| widgets::paint_icon_with(painter, start, icon, 14.0, theme::TEXT_DIM));
        painter.with_clip_rect(rect).text(
            start + vec2(ROW / 2.0 + GAP, 0.0),
            Align2::LEFT_CENTER,
            row.name(),
            theme::body(),
            color,
        );
    }

    fn paint_drawings(&self, painter: &Painter, editor: &Editor, layer: &Layer, axis: &Axis, line: Rect) {
        let (seen, length, edge) =
            (axis.seen(), editor.timeline_length(), |frame: u32| axis.x(frame) - axis.cell / 2.0);
        let first = layer.drawing_at(seen.start).map_or(seen.start, |(start, _)| start);
        // A plain mesh costs far less than rounded shapes do.
        let (mut next, mut slivers) = (layer.drawings.range(first..).next(), egui::Mesh::default());
        while let Some((&start, drawing)) = next.filter(|(start, _)| **start < seen.end) {
            next = layer.drawings.range(start + (CROWDED / axis.cell).ceil() as u32..).next();
            let end = next.map_or(length.max(start + 1), |(&end, _)| end);
            let bar = Rect::from_x_y_ranges(
                edge(start).max(line.left()) + 1.0..=edge(end).min(line.right()),
                line.shrink(2.0).y_range(),
            );
            let is_selected =
                editor.time.cells.drawings.contains(&DrawingAt { layer: layer.id.clone(), frame: start });
            let fill = match drawing.role {
                _ if is_selected => theme::ACCENT_DIM,
                _ if drawing.marks.is_empty() || layer.style.hidden => theme::PANEL,
                Role::Inbetween => theme::RAISED,
                _ => theme::HOVER,
            };
            let is_roomy = bar.width() > 2.5 * GAP;
            if is_roomy {
                painter.rect_filled(bar, 3, fill);
            } else {
                slivers.add_colored_rect(bar, fill);
            }
            if self.strays.1.contains(&drawing.id) {
                slivers.add_colored_rect(bar.with_min_y(bar.bottom() - 3.0), theme::PROBLEM);
            }
            let (head, ink) = (
                pos2(axis.x(start).max(edge(start) + 1.5 * GAP), line.center().y),
                if is_selected { theme::ACCENT } else { theme::TEXT },
            );
            if is_roomy {
                if end > start + 1 && bar.right() > head.x + 4.0 * GAP {
                    painter.hline(
                        head.x.max(line.left()) + 2.0 * GAP..=bar.right() - 1.5 * GAP,
                        head.y,
                        if drawing.is_live() {
                            Stroke::new(2.0, theme::to_egui(theme::BONES[0].0))
                        } else {
                            Stroke::new(1.0, theme::TEXT_FAINT)
                        },
                    );
                }
                match drawing.role {
                    Role::Key => painter.circle_filled(head, 4.5, ink),
                    Role::Breakdown => painter.circle_stroke(head, 3.75, Stroke::new(1.5, ink)),
                    Role::Inbetween => painter.circle_filled(
                        head,
                        2.0,
                        if drawing.generated { ink.gamma_multiply(0.5) } else { ink },
                    ),
                };
            }
        }
        painter.add(slivers);
    }
}

/// A hold is square, and a key that only some of the row's curves have selected is half lit.
fn paint_keys(painter: &Painter, editor: &Editor, document: &Document, row: &Row, axis: &Axis, y: f32) {
    let (seen, selected) = (axis.seen(), &editor.time.cells.keys);
    let together = (CROWDED / axis.cell).ceil() as u32;
    // For each place: its frame, and how many keys there are, how many are selected, and how many hold.
    let mut places = vec![[0u32; 4]; (seen.end / together - seen.start / together) as usize + 1];
    for (id, key) in row.keys(document, seen.clone()) {
        let place = &mut places[(key.frame / together - seen.start / together) as usize];
        let is_selected = !selected.is_empty() && selected.contains(&(id.clone(), key.frame));
        *place = [
            key.frame,
            place[1] + 1,
            place[2] + u32::from(is_selected),
            place[3] + u32::from(key.ease == Ease::Hold),
        ];
    }
    let (radius, mut blocks) = (if matches!(row, Row::Pose) { 7.0 } else { 5.5 }, egui::Mesh::default());
    for [frame, count, lit, holds] in places.into_iter().filter(|place| place[1] > 0) {
        let (center, fill) = (
            pos2(axis.x(frame), y),
            theme::TEXT
                .lerp_to_gamma(theme::ACCENT, f32::from(lit > 0) * 0.5 + f32::from(lit == count) * 0.5),
        );
        let block = |size: egui::Vec2| Rect::from_center_size(center, size);
        match (together > 1, holds == count) {
            (true, _) => blocks.add_colored_rect(block(vec2(2.0, 2.0 * radius)), fill),
            (_, true) => blocks.add_colored_rect(block(egui::Vec2::splat(1.5 * radius)), fill),
            _ => _ = painter.add(diamond(center, radius, fill)),
        }
    }
    painter.add(blocks);
}
