//! The curve through the keys of one channel.

use super::Ease;
use crate::document::{Channel, Handle, Key, Span};
use crate::geometry::lerp;

/// Halvings that find where a Bézier reaches a time.
const STEPS: u32 = 40;

/// The first key holds before itself and the last after, unless they lie in a clip that loops.
pub struct Spline<'a> {
    channel: Channel,
    pub keys: &'a [Key],
    period: Option<f64>,
}

impl<'a> Spline<'a> {
    pub fn new(channel: Channel, curve: &'a [Key], span: &Span) -> Self {
        let keys = span.keys(curve);
        let holds_all = |frames: &std::ops::Range<u32>| {
            [keys.first(), keys.last()].iter().all(|key| key.is_some_and(|key| frames.contains(&key.frame)))
        };
        let cycle = span.clip.filter(|clip| clip.loops).map(|clip| clip.frames()).filter(holds_all);
        Self { channel, keys, period: cycle.map(|frames| frames.len() as f64) }
    }

    /// A key and its time. In a loop, `index` runs on into the laps before and after.
    pub fn key(&self, index: isize) -> Option<(f64, &'a Key)> {
        let count = self.keys.len() as isize;
        let lap =
            if (0..count).contains(&index) { 0.0 } else { self.period? * index.div_euclid(count) as f64 };
        let key = &self.keys[index.rem_euclid(count) as usize];
        Some((f64::from(key.frame) + lap, key))
    }

    /// How many frames lie between the first lap and the one that `frame` is in. It is 0 unless the curve loops.
    pub(super) fn lapped(&self, span: &Span, frame: u32) -> u32 {
        let since = frame.saturating_sub(span.clip.map_or(frame, |clip| clip.from));
        self.period.map_or(0, |period| since - since % period as u32)
    }

    pub fn at(&self, time: f64) -> f64 {
        let Some(first) = self.keys.first() else { return self.channel.rest() };
        let start = f64::from(first.frame);
        let time = self.period.map_or(time, |period| start + (time - start).rem_euclid(period));
        let index = self.keys.partition_point(|key| f64::from(key.frame) <= time) as isize - 1;
        let Some((since, from)) = self.key(index) else { return first.value };
        let Some((until, to)) = self.key(index + 1).filter(|_| !self.channel.holds()) else {
            return from.value;
        };
        let (t, duration) = ((time - since) / (until - since), until - since);
        let is_preset = from.ease != Ease::Smooth && from.leave.is_none() && to.arrive.is_none();
        let Some([leave, arrive]) = (!is_preset && t > 0.0).then(|| self.handles(index)).flatten() else {
            return lerp(from.value, to.value, from.ease.progress(t));
        };
        let (times, mut place, mut half) = ([leave.reach, 1.0 - arrive.reach, 1.0], 0.5, 0.25);
        for _ in 0..STEPS {
            place += if bezier(times, place) < t { half } else { -half };
            half /= 2.0;
        }
        let (rise, lift) = (to.value - from.value, |handle: Handle| handle.slope * handle.reach * duration);
        let range = self.channel.range();
        (from.value + bezier([lift(leave), rise - lift(arrive), rise], place))
            .clamp(*range.start(), *range.end())
    }

    /// The handles at the two ends of the stretch that starts at a key. A hold has none.
    pub fn handles(&self, index: isize) -> Option<[Handle; 2]> {
        let ((_, from), (_, to), (slope, _)) = (self.key(index)?, self.key(index + 1)?, self.chord(index)?);
        let slopes = match if self.channel.holds() { Ease::Hold } else { from.ease } {
            Ease::Linear => [slope, slope],
            Ease::EaseIn => [0.0, 2.0 * slope],
            Ease::EaseOut => [2.0 * slope, 0.0],
            Ease::EaseInOut => [0.0, 0.0],
            Ease::Smooth => [index, index + 1].map(|index| self.automatic_slope(index).unwrap_or(0.0)),
            Ease::Hold => return None,
        };
        Some([from.leave.unwrap_or(Handle::of(slopes[0])), to.arrive.unwrap_or(Handle::of(slopes[1]))])
    }

    /// The slope and the duration of the straight line from a key to the next.
    fn chord(&self, index: isize) -> Option<(f64, f64)> {
        let ((since, from), (until, to)) = (self.key(index)?, self.key(index + 1)?);
        Some(((to.value - from.value) / (until - since), until - since))
    }

    /// A weighted harmonic mean is at most three times the lesser chord, which keeps a cubic from overshooting.
    /// Nothing at an end or an extreme.
    fn automatic_slope(&self, index: isize) -> Option<f64> {
        let ((before, earlier), (after, later)) = (self.chord(index - 1)?, self.chord(index)?);
        let weights = [earlier + 2.0 * later, 2.0 * earlier + later];
        (before * after > 0.0).then(|| (weights[0] + weights[1]) / (weights[0] / before + weights[1] / after))
    }
}

/// The cubic that starts at 0 and has these other control values.
fn bezier([first, second, end]: [f64; 3], t: f64) -> f64 {
    t * (3.0 * (1.0 - t) * ((1.0 - t) * first + t * second) + t * t * end)
}
