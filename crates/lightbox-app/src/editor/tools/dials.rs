//! The sliders and pads on the canvas. They keep their size on the screen, and stay upright.

use glam::DVec2;
use lightbox_core::Id;
use lightbox_core::document::{Dial, Driver};
use lightbox_core::edit::SetDriver;
use lightbox_core::geometry::Rect;

use super::Tool;
use crate::editor::Editor;

/// In points: half a slider's length, half a pad's side, the margin round either that can be pressed, and the height of
/// the name above, by which it is moved.
const SLIDER: f64 = 64.0;
const PAD: f64 = 44.0;
const MARGIN: f64 = 13.0;
const NAME: f64 = 20.0;
/// Within so many points of a stop or of rest, the knob snaps to it.
const SNAP: f64 = 4.0;

/// One dial's control, in the viewport's screen coordinates.
#[derive(Clone)]
pub struct Control {
    pub driver: Driver,
    dial: Dial,
    /// Where its knob can go.
    pub track: Rect,
    /// All of it, with its name.
    pub card: Rect,
}

pub fn controls(editor: &Editor) -> Vec<Control> {
    let (viewport, drivers) = (&editor.viewport, editor.document().armature.drivers.iter());
    let control = |driver: &Driver| {
        let (dial, point) = (*driver.dial()?, viewport.pixels_per_point);
        let (middle, half) = (
            viewport.to_screen().transform_point2(dial.at),
            if dial.is_pad() { DVec2::splat(PAD) } else { DVec2::new(SLIDER, 0.0) },
        );
        let track = Rect { min: middle - half * point, max: middle + half * point };
        let card = track.grown(MARGIN * point);
        Some(Control {
            driver: driver.clone(),
            dial,
            track,
            card: Rect { min: card.min - DVec2::Y * NAME * point, ..card },
        })
    };
    drivers.filter(|_| editor.tool == Tool::Pose && editor.focus().is_none()).filter_map(control).collect()
}

impl Control {
    /// Where the knob lies for a reading. A pad's y rises downward, as the canvas's does.
    pub fn place(&self, reading: DVec2) -> DVec2 {
        self.track.min
            + self.track.size() * (reading - self.dial.min)
                / (self.dial.max - self.dial.min).max(DVec2::splat(f64::MIN_POSITIVE))
    }

    fn reading(&self, place: DVec2, snap: f64) -> DVec2 {
        let range = self.dial.max - self.dial.min;
        let along = |axis: usize| {
            let marked = self.driver.stops.iter().map(|stop| stop.at).chain([self.driver.rest()]);
            let near = marked
                .map(|at| ((self.place(at) - place)[axis].abs(), at[axis]))
                .filter(|near| near.0 <= snap);
            let share =
                ((place - self.track.min)[axis] / self.track.size()[axis].max(1.0) * 200.0).round() / 200.0;
            near.min_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(self.dial.min[axis] + range[axis] * share, |near| near.1)
        };
        self.driver.clamped(DVec2::new(along(0), along(1)))
    }
}

pub struct DialDrag {
    control: Control,
    /// If its name is held: from the pointer to the control, on the canvas.
    carried: Option<DVec2>,
}

impl DialDrag {
    /// `place` is on the screen.
    pub(super) fn begin(editor: &mut Editor, place: DVec2) -> Option<Self> {
        let control = controls(editor).into_iter().rfind(|control| control.card.distance(place) == 0.0)?;
        let is_on_name = place.y < control.card.min.y + NAME * editor.viewport.pixels_per_point;
        let drag =
            Self { carried: is_on_name.then(|| control.dial.at - editor.viewport.to_canvas(place)), control };
        editor.picked_driver = Some(drag.id().clone());
        if !is_on_name {
            drag.move_to(editor, place);
        }
        Some(drag)
    }

    fn id(&self) -> &Id {
        &self.control.driver.id
    }

    pub(super) fn move_to(&self, editor: &mut Editor, place: DVec2) {
        match self.carried {
            Some(offset) => editor.preview(&[SetDriver {
                at: Some((editor.viewport.to_canvas(place) + offset).round()),
                ..SetDriver::of(self.id().clone())
            }
            .into()]),
            None => editor.preview_dial(
                &self.control.driver,
                self.control.reading(place, SNAP * editor.viewport.pixels_per_point),
            ),
        }
    }

    pub(super) fn finish(self, editor: &mut Editor) {
        editor.session.commit(if self.carried.is_some() { "Move Control" } else { "Key Dial" });
        editor.finish_pose();
    }
}
