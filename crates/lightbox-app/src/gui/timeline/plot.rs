//! Where a curve, its keys and their handles lie in the graph editor, and how they are painted.

use egui::{Align2, Painter, Pos2, Rect, Shape, Stroke, pos2};
use lightbox_core::animate::Spline;
use lightbox_core::document::{Channel, CurveId, Handle, PoseTrack};

use super::Axis;
use crate::editor::Cells;
use crate::gui::theme::{self, GAP};

/// One handle of a selected key.
#[derive(Clone, Copy)]
pub(super) struct Knob {
    pub frame: u32,
    pub key: Pos2,
    pub at: Pos2,
    /// The frames to the key on its side; negative if that comes before.
    pub duration: f64,
    /// The handle on the key's other side.
    pub other: Option<Handle>,
}

pub(super) struct Plot<'a> {
    pub track: &'a PoseTrack,
    pub curve: &'a CurveId,
    pub axis: &'a Axis,
    pub rect: Rect,
    pub values: [f64; 2],
}

impl Plot<'_> {
    pub fn spline(&self, time: f64) -> Spline<'_> {
        Spline::new(self.curve.channel, self.track.keys(self.curve), &self.track.span(time as u32))
    }

    pub fn per_point(&self) -> f64 {
        (self.values[0] - self.values[1]) / f64::from(self.rect.height())
    }

    pub fn at(&self, time: f64, value: f64) -> Pos2 {
        pos2(self.axis.x(time), self.rect.top() + ((value - self.values[1]) / self.per_point()) as f32)
    }

    pub fn samples(&self) -> Vec<(f64, f64)> {
        let times = (0..=self.rect.width() as u32 / 2)
            .map(|step| f64::from(self.axis.time(self.rect.left() + 2.0 * step as f32)));
        times.filter(|&time| time >= 0.0).map(|time| (time, self.spline(time).at(time))).collect()
    }

    pub fn fitted(self) -> Self {
        let (least, most) =
            self.samples().iter().fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), sample| {
                (least.min(sample.1), most.max(sample.1))
            });
        let margin = ((most - least) * 0.15).max(
            if self.curve.channel.rest() == 1.0
                || matches!(self.curve.channel, Channel::Mix | Channel::Value | Channel::ValueY)
            {
                0.05
            } else {
                2.0
            },
        );
        Self { values: [least - margin, most + margin], ..self }
    }

    pub fn keys(&self) -> impl Iterator<Item = (u32, Pos2)> {
        let (keys, seen) = (self.track.keys(self.curve).iter(), self.axis.seen());
        keys.filter(move |key| seen.contains(&key.frame))
            .map(|key| (key.frame, self.at(key.frame.into(), key.value)))
    }

    pub fn knobs(&self, selected: &Cells) -> Vec<Knob> {
        let of_key = |(frame, key): (u32, Pos2)| {
            let spline = self.spline(frame.into());
            let index = spline.keys.partition_point(|key| key.frame < frame) as isize;
            let sides = [
                (-1, spline.handles(index - 1).map(|ends| ends[1])),
                (1, spline.handles(index).map(|ends| ends[0])),
            ];
            [0, 1].map(|side| {
                let (handle, duration) =
                    (sides[side].1?, spline.key(index + sides[side].0)?.0 - f64::from(frame));
                let (time, value) = (handle.reach * duration, spline.keys[index as usize].value);
                Some(Knob {
                    frame,
                    key,
                    at: self.at(f64::from(frame) + time, value + handle.slope * time),
                    duration,
                    other: sides[1 - side].1,
                })
            })
        };
        self.keys()
            .filter(|(frame, _)| selected.keys.contains(&(self.curve.clone(), *frame)))
            .flat_map(of_key)
            .flatten()
            .collect()
    }

    pub fn paint_line(&self, painter: &Painter, stroke: Stroke) {
        painter.add(Shape::line(
            self.samples().into_iter().map(|(time, value)| self.at(time, value)).collect(),
            stroke,
        ));
    }

    pub fn paint_scale(&self, painter: &Painter) {
        let steps = (-3..8).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
        let step = steps.into_iter().find(|step| step / -self.per_point() > 28.0).unwrap_or(1e8);
        for value in ((self.values[0] / step).ceil() as i64..=(self.values[1] / step) as i64)
            .map(|line| line as f64 * step)
        {
            let y = self.at(0.0, value).y;
            painter.hline(self.rect.x_range(), y, Stroke::new(1.0, theme::PANEL));
            painter.text(
                pos2(self.rect.right() - GAP, y),
                Align2::RIGHT_BOTTOM,
                with_unit(self.curve.channel, value),
                theme::small(),
                theme::TEXT_FAINT,
            );
        }
    }
}

pub(super) fn with_unit(channel: Channel, value: f64) -> String {
    let tidy = |value: f64| (value * 10.0).round() / 10.0;
    match channel {
        Channel::Rotate | Channel::Roll => format!("{}°", tidy(value)),
        Channel::Bend | Channel::Parent | Channel::Depth | Channel::Symbol => tidy(value).to_string(),
        Channel::Value | Channel::ValueY => (tidy(value * 10.0) / 10.0).to_string(),
        Channel::Along | Channel::Across | Channel::Zoom | Channel::Mix => {
            format!("{}%", tidy(value * 100.0))
        }
        _ => format!("{} px", tidy(value)),
    }
}
