//! Thins values that were sampled on every frame down to keys.

use super::model::Keys;

/// The frames where a value changes.
pub fn changes<T: PartialEq>(values: impl IntoIterator<Item = (u32, T)>) -> Keys<T> {
    let mut keys = Vec::from_iter(values);
    keys.dedup_by(|later, earlier| later.1 == earlier.1);
    keys
}

/// The keys without those inside a stretch where the value stays the same.
pub fn without_holds<T: PartialEq + Clone>(keys: Keys<T>) -> Keys<T> {
    let runs = Vec::from_iter(keys.chunk_by(|a, b| a.1 == b.1));
    let ends = |run: &&[(u32, T)]| {
        [run[0].clone()].into_iter().chain(run.last().filter(|_| run.len() > 1 && runs.len() > 1).cloned())
    };
    runs.iter().flat_map(ends).collect()
}

/// Few enough of the frames that straight lines between them pass within `tolerance` of every point on the others, by
/// Douglas and Peucker's method.
pub fn simplified(frames: Vec<Vec<[f64; 2]>>, tolerance: f64) -> Keys<Vec<[f64; 2]>> {
    let last = frames.len() - 1;
    let (mut kept, mut pending) = (std::collections::BTreeSet::from([0, last]), vec![(0, last)]);
    while let Some((from, to)) = pending.pop() {
        let error = |frame: usize| {
            let t = (frame - from) as f64 / (to - from) as f64;
            let points = frames[frame].iter().zip(frames[from].iter().zip(&frames[to]));
            points
                .map(|(&own, (&from, &to))| glam::DVec2::from(from).lerp(to.into(), t).distance(own.into()))
                .fold(0.0, f64::max)
        };
        if let Some((_, worst)) = (from + 1..to)
            .map(|frame| (error(frame), frame))
            .filter(|own| own.0 > tolerance)
            .max_by(|a, b| a.0.total_cmp(&b.0))
        {
            kept.insert(worst);
            pending.extend([(from, worst), (worst, to)]);
        }
    }
    without_holds(
        frames
            .into_iter()
            .enumerate()
            .filter(|(frame, _)| kept.contains(frame))
            .map(|(frame, own)| (frame as u32, own))
            .collect(),
    )
}
