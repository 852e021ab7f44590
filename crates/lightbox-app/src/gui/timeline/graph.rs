//! One channel as a curve, with keys and handles to drag.

use egui::{Align2, Pos2, Rect, Stroke, Ui};
use lightbox_core::document::{CurveId, Handle};
use lightbox_core::edit::{KeyChange, Retime, SetKeys};

use super::plot::{Knob, Plot, with_unit};
use super::rows::{channel_name, subjects};
use super::{Axis, SLACK, Touch, diamond, paint_box, touchable};
use crate::editor::{Cells, Editor};
use crate::gui::theme::{self, GAP};
use crate::gui::widgets;

/// How near a press must be to a key, a handle or the curve, in points.
const REACH: f32 = 12.0;

#[derive(Default)]
pub(super) struct Graph {
    curve: Option<CurveId>,
    /// The bone that was picked in the last pass.
    bone: Option<lightbox_core::Id>,
    /// The values at the bottom and the top. They stay while something is dragged.
    values: [f64; 2],
    /// Where the press was, whether it has moved since, and what it took.
    drag: Option<(Pos2, bool, Grab)>,
}

#[derive(Clone, Copy)]
enum Grab {
    Box,
    Keys,
    Handle(Knob),
}

impl Graph {
    pub fn show(&mut self, ui: &mut Ui, editor: &mut Editor, axis: &Axis, body: Rect, rect: Rect) {
        self.list(ui, editor, body.with_max_x(rect.left() - GAP));
        let (track, painter) = (editor.document().pose_track.clone(), ui.painter_at(rect));
        let Some(curve) = &self.curve.clone() else {
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Pose a bone to key it, and its curve shows here.",
                theme::body(),
                theme::TEXT_DIM,
            );
            return;
        };
        let plot = Plot { track: &track, curve, axis, rect, values: self.values };
        let plot = if self.drag.is_none() { plot.fitted() } else { plot };
        self.values = plot.values;
        let marquee =
            self.take(Touch::of(ui, &touchable(ui, rect, "Curve"), self.drag.is_some()), editor, &plot);

        plot.paint_scale(&painter);
        for (other, _) in track.curves_of(curve.of.as_ref()).filter(|(other, _)| *other != curve) {
            Plot { curve: other, ..plot }.fitted().paint_line(&painter, Stroke::new(1.0, theme::HOVER));
        }
        plot.paint_line(&painter, Stroke::new(2.0, theme::to_egui(theme::BONES[0].0)));
        for knob in plot.knobs(&editor.time.cells) {
            painter.line_segment([knob.key, knob.at], Stroke::new(1.0, theme::ACCENT));
            painter.circle(knob.at, 4.5, theme::WELL, Stroke::new(1.5, theme::ACCENT));
        }
        for (frame, at) in plot.keys() {
            let is_selected = editor.time.cells.keys.contains(&(curve.clone(), frame));
            painter.add(diamond(at, 6.5, if is_selected { theme::ACCENT } else { theme::TEXT }));
            if let Some(key) =
                track.key(curve, frame).filter(|_| is_selected && editor.time.cells.keys.len() == 1)
            {
                painter.text(
                    at - egui::vec2(0.0, 2.5 * GAP),
                    Align2::CENTER_BOTTOM,
                    with_unit(curve.channel, key.value),
                    theme::small(),
                    theme::TEXT,
                );
            }
        }
        marquee.into_iter().for_each(|rect| paint_box(&painter, rect));
    }

    /// Every curve, to pick from. Picking a bone elsewhere picks its first.
    fn list(&mut self, ui: &mut Ui, editor: &mut Editor, rect: Rect) {
        let document = editor.document().clone();
        let curves = Vec::from_iter(
            subjects(&document, editor)
                .into_iter()
                .flat_map(|of| document.pose_track.curves_of(of))
                .map(|(id, _)| id),
        );
        let is_stale = self.bone != editor.picked_bone
            || self.curve.as_ref().is_none_or(|curve| !curves.contains(&curve));
        if is_stale {
            self.curve = curves
                .iter()
                .find(|curve| curve.of == editor.picked_bone)
                .or(curves.first())
                .map(|&curve| curve.clone());
        }
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if let Some(place) = curves.iter().position(|&curve| is_stale && Some(curve) == self.curve.as_ref()) {
            area = area.vertical_scroll_offset(place as f32 * theme::ROW);
        }
        area.show_rows(&mut ui, theme::ROW, curves.len(), |ui, range| {
            for &curve in &curves[range] {
                let name = curve.of.as_ref().map_or("Camera", |bone| bone.as_str());
                if widgets::text_row(
                    ui,
                    name,
                    channel_name(curve.channel),
                    Some(curve) == self.curve.as_ref(),
                )
                .clicked()
                {
                    (self.curve, editor.picked_bone) = (Some(curve.clone()), curve.of.clone());
                }
            }
        });
        self.bone = editor.picked_bone.clone();
    }

    /// Gives the box that is being dragged out, if one is.
    fn take(&mut self, touch: Touch, editor: &mut Editor, plot: &Plot) -> Option<Rect> {
        let cells = |frames: Vec<u32>| Cells {
            keys: frames.into_iter().map(|frame| (plot.curve.clone(), frame)).collect(),
            ..Cells::default()
        };
        if let Some(press) = touch.pressed {
            let keys = plot.keys().map(|(frame, at)| (at, Grab::Keys, frame));
            let knobs = plot
                .knobs(&editor.time.cells)
                .into_iter()
                .map(|knob| (knob.at, Grab::Handle(knob), knob.frame));
            let nearest =
                keys.chain(knobs).min_by(|a, b| a.0.distance(press).total_cmp(&b.0.distance(press)));
            let nearest = nearest.filter(|(at, ..)| at.distance(press) <= REACH);
            let (under, selected) = (
                cells(Vec::from_iter(nearest.map(|(.., frame)| frame))),
                std::mem::take(&mut editor.time.cells),
            );
            let is_kept = editor.held.shift || nearest.is_some() && selected.holds(&under);
            let own = selected
                .keys
                .into_iter()
                .filter(|(curve, _)| is_kept && curve == plot.curve)
                .map(|key| key.1);
            editor.time.cells = cells(own.collect()).with(under);
            editor.hold_cells();
            self.drag = Some((press, false, nearest.map_or(Grab::Box, |(_, grab, _)| grab)));
        }
        let (from, has_moved, grab) = self.drag.as_mut()?;
        let to = touch.at.unwrap_or(*from);
        *has_moved |= to.distance(*from) >= SLACK;
        let (moved, has_moved, grab, rect) = (to - *from, *has_moved, *grab, Rect::from_two_pos(*from, to));
        let change = |frame: u32| KeyChange::of(plot.curve.clone(), frame);
        match (editor.held_cells().cloned(), grab) {
            (Some(held), Grab::Box) if has_moved => {
                editor.time.cells = held
                    .with(cells(plot.keys().filter(|(_, at)| rect.contains(*at)).map(|key| key.0).collect()))
            }
            // A tap on the curve adds a key.
            (Some(_), Grab::Box) if touch.is_up => {
                let frame = plot.axis.frame(to.x);
                if (plot.at(0.0, plot.spline(frame.into()).at(frame.into())).y - to.y).abs() <= REACH {
                    editor.preview(&[SetKeys { keys: vec![change(frame)] }.into()]);
                    editor.time.cells = cells(vec![frame]);
                }
            }
            (Some(held), Grab::Keys) if has_moved => {
                let (track, rise) =
                    (&editor.session.history.document().pose_track, f64::from(moved.y) * plot.per_point());
                let raised = |(curve, frame): &(CurveId, u32)| {
                    Some(KeyChange { value: Some(track.key(curve, *frame)?.value + rise), ..change(*frame) })
                };
                let keys =
                    held.keys.iter().filter(|_| moved.y.abs() >= SLACK / 2.0).filter_map(raised).collect();
                editor.drag_cells(Some(SetKeys { keys }.into()), |retime| Retime {
                    by: (moved.x / plot.axis.cell).round() as i32,
                    ..retime
                });
            }
            (Some(_), Grab::Handle(knob)) if has_moved => {
                let offset = knob.at + moved - knob.key;
                let reach = (f64::from(offset.x / plot.axis.cell) / knob.duration)
                    .clamp(*Handle::REACHES.start(), *Handle::REACHES.end());
                let slope = f64::from(offset.y) * plot.per_point() / (reach * knob.duration);
                let (own, other) = (
                    Some(Handle { slope, reach }),
                    knob.other.filter(|_| !editor.held.alt).map(|other| Handle { slope, ..other }),
                );
                let (arrive, leave) = if knob.duration < 0.0 { (own, other) } else { (other, own) };
                editor.preview(&[
                    SetKeys { keys: vec![KeyChange { arrive, leave, ..change(knob.frame) }] }.into()
                ]);
            }
            _ => {}
        }
        if self.drag.take_if(|_| touch.is_up).is_some() {
            editor.drop_cells("Edit Curve");
        }
        (self.drag.is_some() && has_moved && matches!(grab, Grab::Box)).then_some(rect)
    }
}
