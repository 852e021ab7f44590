//! The brushes that come with the program, and the form in which the user's own are kept.

use std::sync::{Arc, LazyLock};

use lightbox_core::brush::{Aim, Brush, BrushSettings, Curve, Curves, PenCurves, Texture, tips};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preset {
    pub name: String,
    pub settings: BrushSettings,
    pub tip: Option<Arc<Texture>>,
    pub paper: Option<Arc<Texture>>,
}

impl Preset {
    pub fn brush(&self) -> Brush {
        Brush { settings: self.settings.clone(), tip: self.tip.clone(), paper: self.paper.clone() }
    }
}

/// A curve of pressure through outputs at evenly spaced inputs.
fn pressure(outputs: &[f64]) -> PenCurves {
    let points =
        outputs.iter().enumerate().map(|(at, &output)| [at as f64 / (outputs.len() - 1) as f64, output]);
    PenCurves { pressure: Some(Curve(points.collect())), tilt: None }
}

fn curves(size: &[f64], flow: &[f64]) -> Curves {
    Curves { size: pressure(size), flow: pressure(flow), ..Curves::default() }
}

/// The same, but broader and fainter when the pen lies on its side.
fn shading(mut curves: Curves, broader: f64) -> Curves {
    curves.size.tilt = Some(Curve(vec![[0.45, 1.0], [0.7, broader]]));
    curves.flow.tilt = Some(Curve(vec![[0.45, 1.0], [0.7, 0.3]]));
    curves
}

pub static BUILT_IN: LazyLock<Vec<Preset>> = LazyLock::new(|| {
    let round = BrushSettings::round;
    let preset = |name: &str, tip, settings| Preset { name: name.to_owned(), settings, tip, paper: None };
    let (block, crumbs) = (Some(tips::block()), Some(tips::crumbs()));
    vec![
        preset("Ink Pen", None, BrushSettings { spacing: 0.08, hardness: 1.0, ..round(6.0) }),
        preset(
            "Pencil",
            None,
            BrushSettings {
                hardness: 0.4,
                flow: 0.55,
                scatter: 0.15,
                grain: 0.72,
                grain_size: 0.7,
                opacity: 0.92,
                curves: shading(curves(&[0.6, 1.0], &[0.0, 0.5, 0.75, 0.9, 1.0]), 4.0),
                ..round(5.0)
            },
        ),
        preset(
            "Fineliner",
            None,
            BrushSettings {
                hardness: 1.0,
                curves: curves(&[0.8, 1.0], &[0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]),
                ..round(3.0)
            },
        ),
        preset(
            "Brush Pen",
            None,
            BrushSettings {
                spacing: 0.05,
                hardness: 1.0,
                curves: Curves { size: pressure(&[0.0, 0.13, 0.32, 0.62, 1.0]), ..Curves::default() },
                ..round(22.0)
            },
        ),
        preset(
            "Broad Nib",
            None,
            BrushSettings {
                hardness: 1.0,
                roundness: 0.18,
                angle: -40.0,
                curves: Curves { size: pressure(&[0.0, 0.7, 0.85, 0.95, 1.0]), ..Curves::default() },
                ..round(18.0)
            },
        ),
        preset(
            "Marker",
            block.clone(),
            BrushSettings {
                spacing: 0.06,
                roundness: 0.5,
                angle: -60.0,
                flow: 0.5,
                opacity: 0.62,
                grain: 0.08,
                curves: curves(&[0.85, 1.0], &[0.0, 0.9, 1.0, 1.0]),
                ..round(24.0)
            },
        ),
        preset(
            "Charcoal",
            crumbs.clone(),
            BrushSettings {
                flow: 0.5,
                angle_jitter: 180.0,
                size_jitter: 0.3,
                scatter: 0.15,
                grain: 0.8,
                grain_size: 1.1,
                curves: shading(curves(&[0.5, 1.0], &[0.0, 0.45, 1.0]), 2.5),
                ..round(20.0)
            },
        ),
        preset(
            "Chalk",
            block,
            BrushSettings {
                flow: 0.24,
                angle: 20.0,
                angle_jitter: 14.0,
                scatter: 0.1,
                grain: 1.0,
                grain_size: 1.1,
                curves: curves(&[0.75, 1.0], &[0.0, 0.6, 1.0]),
                ..round(22.0)
            },
        ),
        preset(
            "Crayon",
            None,
            BrushSettings {
                hardness: 0.7,
                flow: 0.36,
                scatter: 0.1,
                grain: 1.0,
                value_jitter: 0.03,
                curves: curves(&[0.7, 1.0], &[0.0, 0.55, 1.0]),
                ..round(13.0)
            },
        ),
        preset(
            "Dry Brush",
            Some(tips::bristles()),
            BrushSettings {
                spacing: 0.028,
                flow: 0.52,
                aim: Aim::Path,
                grain: 0.55,
                curves: curves(&[0.55, 1.0], &[0.0, 0.6, 1.0]),
                ..round(34.0)
            },
        ),
        preset(
            "Gouache",
            crumbs,
            BrushSettings {
                spacing: 0.03,
                flow: 0.7,
                aim: Aim::Path,
                value_jitter: 0.02,
                curves: curves(&[0.3, 1.0], &[0.0, 0.9, 1.0, 1.0]),
                ..round(40.0)
            },
        ),
        preset(
            "Airbrush",
            None,
            BrushSettings {
                spacing: 0.04,
                hardness: 0.0,
                flow: 0.1,
                curves: curves(&[0.7, 1.0], &[0.0, 0.35, 1.0]),
                ..round(90.0)
            },
        ),
    ]
});
