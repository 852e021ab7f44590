//! Lays a part of a view of the sheet over the same part of the rig, by a move, turn, mirror and even scale.

use glam::{DAffine2, DMat2, DVec2};

use crate::document::{Form, Mark};
use crate::geometry::contour::{hull, signed_area};
use crate::geometry::{Rect, Segment, nearest_on, turn};
use crate::skin::segment_ends;

/// The most places on the rig's lines, and segments on the view's.
const PLACES: usize = 80;
const SEGMENTS: usize = 400;
const ROUNDS: usize = 16;
/// The degrees that a search starts from.
const TURNS: [f64; 8] = [0.0, -35.0, 35.0, -80.0, 80.0, -130.0, 130.0, 180.0];
/// How far the scale may stray from what the sizes suggest. Unbounded, the best fit would shrink a part to a point on a line.
const SCALE_SLACK: f64 = 1.3;

pub(super) struct Fit {
    /// From the view to the rig.
    pub transform: DAffine2,
    /// How far the lines then lie apart, as a share of the part's size.
    pub error: f64,
    pub is_copy: bool,
}

/// Whether one is a copy of the other, point for point.
pub(super) fn is_copy(a: &Mark, b: &Mark) -> bool {
    a.id == b.id
        && match (&a.form, &b.form) {
            (Form::Stroke(a), Form::Stroke(b)) => a.seed == b.seed && a.knots == b.knots,
            (a @ Form::Fill(_), b @ Form::Fill(_)) => {
                a.run_lengths() == b.run_lengths() && a.color() == b.color()
            }
            _ => false,
        }
}

/// The place and size of some art.
fn extent<'a>(forms: impl Iterator<Item = &'a Form>) -> (DVec2, f64) {
    let hull = hull(forms.flat_map(Form::positions).collect());
    (
        Rect::around(hull.iter().copied()).center(),
        if hull.len() < 3 { 1.0 } else { signed_area(&hull).sqrt().max(1.0) },
    )
}

/// `whole` is all of the rig's art, for a view that is not cut into parts.
pub(super) fn fit(view: &[&Mark], part: &[(&Mark, &Form)], whole: Option<&[&Form]>) -> Option<Fit> {
    let (part_center, size) = extent(part.iter().map(|own| own.1));
    let by_id = rustc_hash::FxHashMap::from_iter(view.iter().map(|mark| (&mark.id, *mark)));
    let copies = part.iter().filter_map(|(mark, form)| {
        by_id.get(&mark.id).filter(|copy| is_copy(mark, copy)).map(|copy| (form, copy))
    });
    let pairs = Vec::from_iter(
        copies.flat_map(|(form, copy)| form.positions().into_iter().zip(copy.form.positions())),
    );
    if let Some(to_view) = similarity(&pairs, [1e-3, 1e3]) {
        let transform = to_view.inverse();
        let error =
            pairs.iter().map(|&(own, other)| transform.transform_point2(other).distance(own)).sum::<f64>();
        return Some(Fit { transform, error: error / pairs.len() as f64 / size, is_copy: true });
    }
    let (segments, (view_center, view_size)) =
        (lines(view.iter().map(|mark| &mark.form), SEGMENTS), extent(view.iter().map(|mark| &mark.form)));
    let places =
        Vec::from_iter(lines(part.iter().map(|own| own.1), PLACES).into_iter().map(|segment| segment.0));
    let (center, scale) = whole.map_or((part_center, size), |all| extent(all.iter().copied()));
    let scale = view_size / scale;
    let search = |(degrees, hand): (f64, f64)| {
        let places = Vec::from_iter(places.iter().map(|&place| (place - center) * DVec2::new(hand, 1.0)));
        let heading = turn(degrees) * scale;
        let (mut to_view, mut error) = (DAffine2::from_cols(heading, heading.perp(), view_center), 0.0);
        for _ in 0..ROUNDS {
            let nearest = |&place: &DVec2| {
                let found = nearest_on(segments.iter().copied(), to_view.transform_point2(place))?;
                Some((found.distance, (place, segments[found.index].at(found.t))))
            };
            let mut pairs = places.iter().map(nearest).collect::<Option<Vec<_>>>()?;
            error = pairs.iter().map(|pair| pair.0).sum::<f64>()
                / pairs.len() as f64
                / to_view.x_axis.length()
                / size;
            // The worst fifth are taken for lines that the view does not have.
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            let best = Vec::from_iter(pairs[..pairs.len() - pairs.len() / 5].iter().map(|pair| pair.1));
            to_view = similarity(&best, [scale / SCALE_SLACK, scale * SCALE_SLACK])?;
        }
        let transform =
            (to_view * DAffine2::from_scale(DVec2::new(hand, 1.0)) * DAffine2::from_translation(-center))
                .inverse();
        // A torso fits nearly as well upside down or mirrored, and a sheet seldom has it so.
        Some(Fit {
            transform,
            error: error + 0.02 * degrees.abs() / 180.0 + 0.005 * f64::from(hand < 0.0),
            is_copy: false,
        })
    };
    let turns = &TURNS[..if whole.is_some() { 1 } else { TURNS.len() }];
    turns
        .iter()
        .flat_map(|&degrees| [(degrees, 1.0), (degrees, -1.0)])
        .filter_map(search)
        .min_by(|a, b| a.error.total_cmp(&b.error))
}

/// About `count` segments along the strokes; or with no strokes, round the fills.
fn lines<'a>(forms: impl Iterator<Item = &'a Form> + Clone, count: usize) -> Vec<Segment> {
    let has_strokes = forms.clone().any(|form| matches!(form, Form::Stroke(_)));
    let all = Vec::from_iter(forms.filter(|form| matches!(form, Form::Stroke(_)) == has_strokes).flat_map(
        |form| {
            let points = form.positions();
            Vec::from_iter(
                segment_ends(form)
                    .into_iter()
                    .enumerate()
                    .map(|(from, to)| Segment(points[from], points[to])),
            )
        },
    ));
    let (step, mut lines) =
        ((all.iter().map(|own| own.length()).sum::<f64>() / count as f64).max(1e-6), Vec::<Segment>::new());
    for segment in all {
        let steps = (segment.length() / step).ceil().max(1.0);
        for piece in (0..steps as u32)
            .map(|at| Segment(segment.at(f64::from(at) / steps), segment.at(f64::from(at + 1) / steps)))
        {
            match lines
                .last_mut()
                .filter(|last| last.1.distance(piece.0) < 1e-6 && last.length() + piece.length() <= step)
            {
                Some(last) => last.1 = piece.1,
                None => lines.push(piece),
            }
        }
    }
    lines.iter().copied().step_by(lines.len() / (3 * count) + 1).collect()
}

/// The turn, scale and move that best take each first place to its second.
fn similarity(pairs: &[(DVec2, DVec2)], [least, most]: [f64; 2]) -> Option<DAffine2> {
    let (from, to) =
        pairs.iter().fold((DVec2::ZERO, DVec2::ZERO), |sum, pair| (sum.0 + pair.0, sum.1 + pair.1));
    let (from, to) = (from / pairs.len() as f64, to / pairs.len() as f64);
    let heading: DVec2 =
        pairs.iter().map(|&(a, b)| DVec2::new((a - from).dot(b - to), (a - from).perp_dot(b - to))).sum();
    let spread: f64 = pairs.iter().map(|pair| pair.0.distance_squared(from)).sum();
    let heading = heading.try_normalize()? * (heading.length() / spread).clamp(least, most);
    let matrix = DMat2::from_cols(heading, heading.perp());
    Some(DAffine2::from_mat2_translation(matrix, to - matrix * from))
}
