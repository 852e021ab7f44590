//! What drivers and parts show over the art: the controls of dials, lattices, and the marks that fade out at a stop.

use egui::{Align2, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use glam::DVec2;
use lightbox_core::document::{Form, Mark};

use super::Overlay;
use crate::editor::Editor;
use crate::editor::tools::controls;
use crate::gui::theme::{self, GAP};

pub(super) fn paint_controls(overlay: &Overlay, editor: &Editor) {
    let (controls, painter) = (controls(editor), &overlay.painter);
    let Some(frame) = (!controls.is_empty()).then(|| editor.posed()) else { return };
    let at = |screen: DVec2| overlay.at(editor.viewport.to_canvas(screen));
    for control in controls {
        let (driver, [card, track]) = (
            &control.driver,
            [control.card, control.track].map(|own| Rect::from_two_pos(at(own.min), at(own.max))),
        );
        let (reading, is_picked) = (
            frame.reading(&driver.id).unwrap_or_default(),
            editor.picked_driver.as_ref() == Some(&driver.id),
        );
        painter.rect(
            card,
            2.0 * GAP,
            theme::PANEL.gamma_multiply(0.92),
            Stroke::new(1.0, if is_picked { theme::ACCENT } else { theme::HOVER }),
            StrokeKind::Inside,
        );
        let words = card.shrink2(vec2(2.5 * GAP, 1.5 * GAP));
        let value = painter.text(
            words.right_top(),
            Align2::RIGHT_TOP,
            crate::gui::panels::reading_words(driver, reading),
            theme::small(),
            theme::TEXT_DIM,
        );
        painter.with_clip_rect(words.with_max_x(value.left() - GAP)).text(
            words.left_top(),
            Align2::LEFT_TOP,
            &driver.id,
            theme::strong(11.0),
            theme::TEXT,
        );
        painter.rect_filled(track.expand(2.5), theme::RADIUS, theme::LINE);
        let (rest, knob) = (at(control.place(driver.rest())), at(control.place(reading)));
        painter.vline(rest.x, track.expand(GAP).y_range(), Stroke::new(1.0, theme::TEXT_FAINT));
        painter.hline(track.x_range(), rest.y, Stroke::new(1.0, theme::TEXT_FAINT));
        painter.line_segment([rest, knob], Stroke::new(2.0, theme::ACCENT));
        driver
            .stops
            .iter()
            .for_each(|stop| _ = painter.circle_filled(at(control.place(stop.at)), 3.0, theme::TEXT));
        painter.circle(knob, 7.0, theme::ACCENT, Stroke::new(1.25, theme::OVER_ART_EDGE));
    }
}

pub(super) fn paint_lattices(overlay: &Overlay, editor: &Editor) {
    let armature = &editor.document().armature;
    for lattice in armature
        .lattices
        .iter()
        .filter(|own| armature.bone(&own.points[0][0]).is_some_and(|point| editor.offers(point)))
    {
        let skeleton = editor.posed().skeleton;
        let row = |row: &Vec<_>| {
            Vec::from_iter(
                row.iter()
                    .filter_map(|id| armature.bone(id))
                    .map(|point| overlay.at(skeleton.segment(point).0)),
            )
        };
        let rows = Vec::from_iter(lattice.points.iter().map(row));
        let columns =
            Vec::from_iter((0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).collect()));
        for line in rows.into_iter().chain(columns) {
            overlay
                .painter
                .add(Shape::line(line.clone(), Stroke::new(2.5, theme::OVER_ART_EDGE.gamma_multiply(0.6))));
            overlay.painter.add(Shape::line(line, Stroke::new(1.0, theme::OVER_ART)));
        }
    }
}

/// Dashed, as a guide for drawing them anew.
pub(super) fn paint_faded(overlay: &Overlay, editor: &Editor) {
    let (Some(stop), Some(drawing)) = (editor.focused_stop(), editor.drawing()) else { return };
    let (posing, seen) = (editor.posing(), overlay.painter.clip_rect());
    // A stroke that is only partly erased is still there to see.
    let seed = |mark: &Mark| {
        if let Form::Stroke(stroke) = &mark.form { Some(std::sync::Arc::as_ptr(&stroke.seed)) } else { None }
    };
    let left = Vec::from_iter(
        drawing.marks.iter().filter(|mark| mark.latent && posing.reaches(mark)).filter_map(|mark| seed(mark)),
    );
    let is_gone = |mark: &Mark| {
        mark.fix(stop).is_some_and(|fix| fix.fade < 0.0)
            && !posing.reaches(mark)
            && seed(mark).is_none_or(|seed| !left.contains(&seed))
    };
    for mark in drawing.marks.iter().filter(|mark| is_gone(mark)) {
        let lines = match posing.form(mark) {
            Form::Fill(fill) => {
                fill.contours.iter().map(|contour| [contour, &contour[..1]].concat()).collect()
            }
            stroke => vec![stroke.positions()],
        };
        for line in
            lines.into_iter().map(|line| Vec::from_iter(line.into_iter().map(|point| overlay.at(point))))
        {
            let near = line
                .split(|point: &Pos2| !seen.expand(seen.width()).contains(*point))
                .filter(|part| part.len() > 1);
            overlay.painter.extend(near.flat_map(|part| {
                Shape::dashed_line(part, Stroke::new(1.0, theme::to_egui(theme::BONES[0].0)), 4.0, 4.0)
            }));
        }
    }
}
