//! Steadies a path. Each result starts and ends where the pen does, so lifting the pen changes nothing, and
//! goes by distance, so the sample rate does not matter.

use glam::DVec2;
use lightbox_core::document::PenPoint;
use lightbox_core::geometry::Segment;

/// Each point becomes the mean of the path within `reach` of it either way, or as far as the nearer end.
pub(super) fn averaged(samples: &[PenPoint], reach: f64) -> Vec<PenPoint> {
    // The length of the path so far, and the integral of its position over that length.
    let mut sums = vec![(0.0, DVec2::ZERO)];
    for pair in samples.windows(2) {
        let (step, (arc, sum)) = (Segment(pair[0].position, pair[1].position), sums[sums.len() - 1]);
        sums.push((arc + step.length(), sum + step.at(0.5) * step.length()));
    }
    let integral = |arc: f64| {
        let at = sums.partition_point(|sum| sum.0 <= arc).max(1) - 1;
        let (from, beyond) = (samples[at].position, arc - sums[at].0);
        let heading =
            samples.get(at + 1).map_or(DVec2::ZERO, |next| (next.position - from).normalize_or_zero());
        sums[at].1 + (from + heading * beyond / 2.0) * beyond
    };
    let total = sums[sums.len() - 1].0;
    let mean = |(sample, &(arc, _)): (&PenPoint, &(f64, DVec2))| match reach.min(arc).min(total - arc) {
        half if half > 1e-3 => {
            PenPoint { position: (integral(arc + half) - integral(arc - half)) / (2.0 * half), ..*sample }
        }
        _ => *sample,
    };
    samples.iter().zip(&sums).map(mean).collect()
}

/// The path of a weight that the pen drags on a string, and then the string itself.
pub(super) fn pulled(samples: &[PenPoint], length: f64) -> Vec<PenPoint> {
    let (mut path, mut passed) = (vec![samples[0]], 0);
    for sample in samples {
        let weight = path[path.len() - 1].position;
        let taut = sample.position.distance(weight) - length;
        if taut > 0.0 {
            let position = weight + (sample.position - weight).normalize() * taut;
            // The ink takes the pressure that the pen had where it passed, so tapers stay in their place.
            let distance =
                |at: usize| samples.get(at).map_or(f64::INFINITY, |other| other.position.distance(position));
            while distance(passed + 1) <= distance(passed) {
                passed += 1;
            }
            path.push(PenPoint { position, ..samples[passed] });
        }
    }
    let (string, left) = (
        Segment(path[path.len() - 1].position, samples[samples.len() - 1].position),
        samples.len() - 1 - passed,
    );
    path.extend(
        (1..=left).map(|step| PenPoint {
            position: string.at(step as f64 / left as f64),
            ..samples[passed + step]
        }),
    );
    path
}

/// The path with no step shorter than `step`, but for the last.
pub(super) fn thinned(path: &[PenPoint], step: f64) -> Vec<PenPoint> {
    let mut kept = path.to_vec();
    kept.dedup_by(|later, earlier| later.position.distance(earlier.position) < step);
    kept.extend(path.last().filter(|&last| Some(last) != kept.last()).copied());
    kept
}
