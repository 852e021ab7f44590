//! A stroke, a contour, or several strokes end to end, by the share of its length.

use glam::DVec2;

use crate::document::Form;
use crate::geometry::Segment;
use crate::geometry::contour::largest;

/// A stroke whose ends lie within this share of its length of each other is a loop.
const CLOSING: f64 = 0.03;

#[derive(Clone)]
pub(crate) struct Path {
    /// At least two. A contour has its first point again at its end.
    pub points: Vec<DVec2>,
    /// How far along each point lies, from 0 to 1.
    pub shares: Vec<f64>,
    pub length: f64,
    pub is_closed: bool,
    /// Whether each end touches another mark, if that is known.
    pub ties: Option<[bool; 2]>,
}

impl Path {
    pub fn new(mut points: Vec<DVec2>) -> Self {
        points.extend((points.len() == 1).then(|| points[0]));
        let mut shares = vec![0.0];
        points.array_windows().for_each(|[a, b]| shares.push(shares[shares.len() - 1] + a.distance(*b)));
        let (last, length) = (points.len() - 1, shares[points.len() - 1]);
        for (index, share) in shares.iter_mut().enumerate() {
            *share = if length > 0.0 { *share / length } else { index as f64 / last as f64 };
        }
        Self {
            is_closed: points[0].distance(points[last]) < length * CLOSING,
            points,
            shares,
            length,
            ties: None,
        }
    }

    pub fn ring(contour: &[DVec2]) -> Self {
        Self { is_closed: true, ..Self::new(contour.iter().chain(contour.first()).copied().collect()) }
    }

    /// A stroke, or the largest contour of a fill.
    pub fn of(form: &Form) -> Self {
        match form {
            Form::Stroke(_) => Self::new(form.positions()),
            Form::Fill(fill) => Self::ring(largest(&fill.contours).expect("a fill has a contour")),
        }
    }

    /// The index of the point at or before a share, and the fraction of the way to the next.
    pub fn place(&self, share: f64) -> (usize, f64) {
        let index = self.shares.partition_point(|&own| own <= share).clamp(1, self.shares.len() - 1) - 1;
        let (from, to) = (self.shares[index], self.shares[index + 1]);
        (index, if to > from { ((share - from) / (to - from)).clamp(0.0, 1.0) } else { 0.0 })
    }

    pub fn at(&self, share: f64) -> DVec2 {
        let (index, t) = self.place(share);
        Segment(self.points[index], self.points[index + 1]).at(t)
    }

    /// Evenly along it, with both ends.
    pub fn samples<const COUNT: usize>(&self) -> [DVec2; COUNT] {
        std::array::from_fn(|index| self.at(index as f64 / (COUNT - 1) as f64))
    }

    pub fn ends(&self) -> [DVec2; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    /// The paths joined at their nearest ends, with the index in that of each of their own points.
    pub fn joined(pieces: &[&Self]) -> (Self, Vec<Vec<usize>>) {
        let own = |piece: usize| (0..pieces[piece].points.len()).map(move |point| (piece, point));
        let at = |(piece, point): (usize, usize)| pieces[piece].points[point];
        let (mut order, mut left) = (Vec::from_iter(own(0)), Vec::from_iter(1..pieces.len()));
        let gap = |order: &[(usize, usize)], &(piece, at_start, is_turned): &(usize, bool, bool)| {
            at(order[if at_start { 0 } else { order.len() - 1 }])
                .distance(pieces[piece].ends()[usize::from(is_turned)])
        };
        let ways = |left: &[usize]| {
            Vec::from_iter(
                left.iter().flat_map(|&piece| (0..4).map(move |way| (piece, way > 1, way % 2 == 1))),
            )
        };
        while let Some((piece, at_start, is_turned)) =
            ways(&left).into_iter().min_by(|a, b| gap(&order, a).total_cmp(&gap(&order, b)))
        {
            if at_start {
                order.reverse();
            }
            if is_turned {
                order.extend(own(piece).rev())
            } else {
                order.extend(own(piece))
            }
            left.retain(|&other| other != piece);
        }
        let mut indices: Vec<_> = pieces.iter().map(|piece| vec![0; piece.points.len()]).collect();
        order.iter().enumerate().for_each(|(index, &(piece, point))| indices[piece][point] = index);
        let whole = if let [only] = pieces {
            Self::clone(only)
        } else {
            Self::new(order.into_iter().map(at).collect())
        };
        (whole, indices)
    }
}

pub(super) fn mean(points: &[DVec2]) -> DVec2 {
    points.iter().sum::<DVec2>() / points.len() as f64
}
