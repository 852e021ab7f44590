//! What the drawing tools show over the art: the cursor, the selection and the line of symmetry.

use egui::{CursorIcon, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2};
use glam::DVec2;
use lightbox_core::document::Form;
use lightbox_core::edit::EraseMode;
use lightbox_core::geometry::turn;
use lightbox_core::query::Ink;

use super::Overlay;
use crate::editor::Editor;
use crate::editor::tools::{Gesture, Handle, LINE_ERASER, Steer, Tool, Workspace, handles};
use crate::gui::theme;

/// With more marks than this selected, only their box shows.
const MOST_OUTLINED: usize = 400;

pub(super) fn paint_selection(overlay: &Overlay, editor: &Editor) {
    let (painter, line) = (&overlay.painter, Stroke::new(1.5, theme::ACCENT));
    let on_screen = |points: &[DVec2]| points.iter().map(|&point| overlay.at(point)).collect::<Vec<Pos2>>();
    if let Some(axis) = editor.symmetry.filter(|_| editor.workspace != Workspace::Rig) {
        let ends = [DVec2::new(axis, 0.0), DVec2::new(axis, editor.document().canvas.height.into())];
        painter.add(Shape::line(on_screen(&ends), Stroke::new(1.0, theme::ACCENT)));
    }
    if let Some(Gesture::Marquee(marquee)) = editor.gesture() {
        paint_outline(overlay, on_screen(&marquee.outline()));
    }
    if !matches!(editor.tool, Tool::Select | Tool::Lasso | Tool::Repair) && editor.workspace != Workspace::Rig
        || editor.reference().is_some()
    {
        return;
    }
    let forms = editor.selected_forms();
    for form in forms.iter().filter(|_| forms.len() <= MOST_OUTLINED) {
        match form {
            Form::Stroke(stroke) => {
                let ink = Ink::of(stroke);
                let unerased = ink.0.split(|spot| spot.erased_by >= 0.0);
                unerased.for_each(|spots| paint_line(overlay, spots.iter().map(|spot| spot.position), line));
            }
            Form::Fill(fill) => fill.contours.iter().for_each(|contour| {
                paint_line(overlay, contour.iter().chain(contour.first()).copied(), line)
            }),
        }
    }
    let Some((frame, handles)) =
        handles(editor).filter(|_| editor.tool != Tool::Repair && editor.gesture().is_none())
    else {
        return;
    };
    painter.add(Shape::closed_line(on_screen(&frame.corners()), Stroke::new(1.0, theme::ACCENT)));
    let edge = Stroke::new(1.25, theme::OVER_ART_EDGE);
    for (handle, place) in handles {
        if handle == Handle::Turn {
            painter.add(Shape::line(
                on_screen(&[place, place.with_y(frame.min.y)]),
                Stroke::new(1.0, theme::ACCENT),
            ));
            painter.circle(overlay.at(place), 6.5, theme::ACCENT, edge);
        } else {
            painter.rect(
                Rect::from_center_size(overlay.at(place), Vec2::splat(10.0)),
                1,
                theme::OVER_ART,
                edge,
                StrokeKind::Middle,
            );
        }
    }
}

/// Breaks the line where it doubles back, since egui would mitre that corner into a long spike.
fn paint_line(overlay: &Overlay, points: impl Iterator<Item = DVec2>, stroke: Stroke) {
    let mut points = Vec::from_iter(points.map(|point| overlay.at(point)));
    points.dedup_by(|next, kept| next.distance(*kept) < 0.5);
    let turns_back = |at: &usize| (points[*at] - points[at - 1]).dot(points[at + 1] - points[*at]) < 0.0;
    let (last, mut start) = (points.len().saturating_sub(1), 0);
    for end in (1..last).filter(turns_back).chain([last]).filter(|&end| end > 0) {
        overlay.painter.add(Shape::line(points[std::mem::replace(&mut start, end)..=end].to_vec(), stroke));
    }
}

pub(super) fn paint_gaps(overlay: &Overlay, editor: &Editor) {
    for contour in editor.gaps().into_iter().flatten().flat_map(|gap| &gap.contours) {
        let points = Vec::from_iter(contour.iter().chain(contour.first()).map(|&point| overlay.at(point)));
        overlay.painter.add(Shape::line(points.clone(), Stroke::new(2.5, theme::UNBOUND[1])));
        overlay.painter.extend(Shape::dashed_line(&points, Stroke::new(2.5, theme::UNBOUND[0]), 6.0, 3.0));
    }
}

/// Paints the tool's outline at `pointer`, and gives the system's cursor to go with it.
pub(super) fn paint_cursor(overlay: &Overlay, editor: &Editor, pointer: DVec2) -> CursorIcon {
    let steer = match editor.gesture() {
        Some(Gesture::Steer(steering)) => Some(steering.steer),
        Some(_) => None,
        None => editor.steer(),
    };
    let (options, brush) = (&editor.preferences.tools, &editor.brush.settings);
    let (size, roundness) = match (steer, editor.tool_in_hand()) {
        (Some(Steer::Pan), _) | (None, Tool::Hand) => return CursorIcon::Grab,
        (Some(Steer::Zoom), _) => return CursorIcon::ZoomIn,
        (Some(Steer::Turn), _) => return CursorIcon::Alias,
        (None, Tool::Pose | Tool::Select | Tool::Joint | Tool::Anchor | Tool::Pairs | Tool::Camera) => {
            return CursorIcon::Default;
        }
        (None, Tool::Fill | Tool::LassoFill | Tool::Lasso | Tool::Picker | Tool::Bone | Tool::Cut) => {
            return CursorIcon::Crosshair;
        }
        (None, Tool::Brush) => {
            (brush.size, if brush.aim == Default::default() { brush.roundness } else { 1.0 })
        }
        (None, Tool::Eraser) if options.eraser_mode == EraseMode::Partial => (options.eraser_size, 1.0),
        (None, Tool::Eraser) => (options.eraser_size.min(LINE_ERASER), 1.0),
        (None, Tool::Repair) => (options.repair_size, 1.0),
        (None, Tool::Weights) => (options.weight_size, 1.0),
    };
    let (center, radius) =
        (editor.viewport.to_canvas(pointer), (size / 2.0).max(editor.viewport.canvas_length(2.0)));
    let rim = |step: u32| {
        overlay.at(center
            + turn(brush.angle).rotate(turn(f64::from(step) * 6.0) * DVec2::new(1.0, roundness)) * radius)
    };
    paint_outline(overlay, (0..60).map(rim).collect());
    if overlay.length(radius) < 4.0 { CursorIcon::Crosshair } else { CursorIcon::None }
}

pub(super) fn paint_outline(overlay: &Overlay, points: Vec<Pos2>) {
    // Two points that close on themselves have no width.
    let line = if points.len() > 2 { Shape::closed_line } else { Shape::line };
    overlay.painter.add(line(points.clone(), Stroke::new(2.5, theme::OVER_ART.gamma_multiply(0.7))));
    overlay.painter.add(line(points, Stroke::new(1.0, theme::OVER_ART_EDGE)));
}
