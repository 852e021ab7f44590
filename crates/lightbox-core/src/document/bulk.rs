//! The limits on how much a document holds. Loading and editing apply the same ones, so that whatever can be
//! made can be opened.

use std::sync::Arc;

use super::{Armature, Document, Drawing, Form, Stroke};
use crate::brush::LEAST_GAP;
use crate::{Invalid, limits};

impl Document {
    /// Leaves out what it shares with `checked`, and the count of bones, which is checked before any work on them.
    pub(crate) fn check_bulk(&self, checked: &Self) -> Result<(), Invalid> {
        if !Arc::ptr_eq(&self.armature, &checked.armature) {
            let deepest = self.armature.tree().into_iter().find(|(depth, _)| *depth >= limits::NESTING);
            deepest.iter().try_for_each(|(_, bone)| {
                Err(Invalid::new(
                    "",
                    format_args!("bone {:?} lies more than {} bones deep", bone.id, limits::NESTING),
                ))
            })?;
        }
        for (index, layer) in self.layers.iter().enumerate() {
            let old = checked.layers.get(index);
            if old.is_some_and(|old| Arc::ptr_eq(old, layer)) {
                continue;
            }
            for (frame, drawing) in &layer.drawings {
                if old.and_then(|old| old.drawings.get(frame)).is_none_or(|old| !Arc::ptr_eq(old, drawing)) {
                    check_drawing(drawing).map_err(|problem| {
                        Invalid::new(
                            "",
                            format_args!("the drawing of {:?} at frame {frame} {problem}", layer.id),
                        )
                    })?;
                }
            }
        }
        Ok(())
    }
}

impl Armature {
    pub(crate) fn check_count(&self) -> Result<(), Invalid> {
        let most = limits::BONES;
        Invalid::unless(
            self.bones.len() <= most,
            "",
            format_args!("a document can have at most {most} bones"),
        )
    }
}

fn check_drawing(drawing: &Drawing) -> Result<(), String> {
    let mut dabs = 0.0;
    for mark in &drawing.marks {
        let points = mark.form.point_count();
        if points > limits::POINTS {
            return Err(format!("has {points} points in mark {:?}; the most is {}", mark.id, limits::POINTS));
        }
        if let Form::Stroke(stroke) = &mark.form {
            dabs += most_dabs(stroke);
        }
    }
    match limits::DABS {
        most if dabs > most => {
            Err(format!("has room for {dabs:.0} dabs; the most is {most}, so spread it over several layers"))
        }
        _ => Ok(()),
    }
}

/// A dab that swells on the spot is stamped again as if it had moved.
fn most_dabs(stroke: &Stroke) -> f64 {
    let radius = stroke.brush.settings.size / 2.0;
    let step = |[from, to]: &[[f64; 3]; 2]| {
        (to[0] - from[0]).abs() + (to[1] - from[1]).abs() + (to[2] - from[2]).abs() * radius
    };
    1.0 + stroke.seed.points.array_windows().map(step).sum::<f64>() / LEAST_GAP
}
