//! The way back from a mark as it shows to the mark as it is stored.

use glam::{DVec2, Vec2};

use super::lbs::{blended_transform, frames};
use crate::document::{Fill, Form, Mark, Placed, Row, Stroke};
use crate::rig::{Motion, Skeleton};

/// A blend that shrinks areas to less than this share of what its strongest bone does is too near singular to undo.
pub(crate) const LEAST_AREA: f64 = 0.05;

/// The mark that `skeleton` poses to where `shown` lies. Where the blend cannot be undone, a point follows its
/// strongest bone alone. If that is squashed flat, the result fails its check.
pub(crate) fn unposed(shown: Mark, skeleton: Option<&Skeleton>) -> Mark {
    let (Some(weights), Some(skeleton)) = (&shown.weights, skeleton) else { return shown };
    if weights.bones().iter().all(|bone| *skeleton.motion(bone) == Motion::NONE) {
        return shown;
    }
    let area = |row: &Row| blended_transform(row, skeleton).matrix2.determinant().abs();
    let rows: Vec<Row> = (shown.rows())
        .map(|row| {
            row.strongest().map(Row::of).filter(|alone| area(&row) < LEAST_AREA * area(alone)).unwrap_or(row)
        })
        .collect();
    let mark = shown.with_rows(&rows);
    let Some(weights) = &mark.weights else { return mark };
    let back = |index: usize, point: DVec2| {
        blended_transform(&rows[index], skeleton).inverse().transform_point2(point)
    };
    let form = match &mark.form {
        Form::Stroke(stroke) => {
            let undo = |(index, (point, by)): (usize, (&Placed, Placed))| {
                let turn =
                    Vec2::new(point.turn.dot(by.turn), point.turn.dot(by.turn.perp()) * by.width.signum());
                Placed { position: back(index, point.position), turn, width: point.width / by.width }
            };
            let placed = stroke
                .points()
                .iter()
                .zip(frames(weights, skeleton, stroke.len()).iter().copied())
                .enumerate()
                .map(undo)
                .collect();
            Form::Stroke(Stroke { placed: Some(placed), ..stroke.clone() })
        }
        Form::Fill(fill) => {
            let mut contours = fill.contours.to_vec();
            contours.iter_mut().flatten().enumerate().for_each(|(index, point)| *point = back(index, *point));
            let paint = fill.paint.transformed(|| blended_transform(&weights.mean(), skeleton).inverse());
            Form::Fill(Fill { contours: contours.into(), paint })
        }
    };
    Mark { form, ..mark }
}
