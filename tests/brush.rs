//! Each brush setting does what the manual says.

use lightbox_core::brush::{Dabs, Walk};
use lightbox_core::document::Form;
use lightbox_core::{Color, Document};
use lightbox_render::Image;
use serde_json::{Value, json};

use crate::corpus::wedge;
use crate::support::*;

pub fn dabs_of(document: &Document) -> Dabs {
    let Form::Stroke(stroke) = &document.layers[0].drawings[&0].marks[0].form else { panic!("not a stroke") };
    Walk::new(stroke, true).dabs
}

fn along_a_line(brush: Value) -> Document {
    sheet(stroke(brush, json!([[20, 128, 1], [220, 128, 1]]), json!({"color": "#40a040"})))
}

fn one_dab(brush: Value, more: Value) -> Image {
    picture(&sheet(json!([wedge(), stroke(brush, json!([[128, 128, 1]]), more)])), 0)
}

fn range(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(least, most), value| (least.min(value), most.max(value)))
}

#[test]
fn a_round_dab_follows_its_formula() {
    for (radius, hardness, flow) in [(1.0, 1.0, 1.0), (6.0, 0.9, 1.0), (40.0, 0.0, 0.6)] {
        let image = one_dab(json!({"size": 2.0 * radius, "hardness": hardness, "flow": flow}), json!({}));
        for (x, y) in (80..176).flat_map(|y| (80..176).map(move |x| (x, y))) {
            let distance = (f64::from(x) - 127.5).hypot(f64::from(y) - 127.5);
            let expected = ((radius + 0.5 - distance) / (radius * (1.0 - hardness) + 1.0)).clamp(0.0, 1.0)
                * flow
                * 255.0;
            assert!((f64::from(alpha(&image, x, y)) - expected).abs() <= 0.51, "radius {radius} at {x}, {y}");
        }
    }
}

#[test]
fn spacing_follows_the_current_diameter() {
    assert_eq!(dabs_of(&along_a_line(json!({"size": 20, "spacing": 0.25}))).count(), 41);
    assert_eq!(dabs_of(&along_a_line(json!({"size": 1}))).count(), 401);
    let tapered = Vec::from_iter(
        dabs_of(&sheet(stroke(json!({"size": 40}), json!([[0, 0, 0.2], [200, 0, 1]]), json!({})))).iter(),
    );
    assert!(
        tapered
            .windows(2)
            .all(|pair| ((pair[1].t - pair[0].t) * 200.0 - f64::from(pair[0].radius) * 0.2).abs() < 1e-4)
    );
}

#[test]
fn flow_builds_up_and_opacity_caps_the_stroke() {
    let middle = |brush| alpha(&picture(&along_a_line(brush), 0), 120, 128);
    assert_eq!(middle(json!({"size": 20, "spacing": 0.35, "hardness": 1, "flow": 0.5})), 223);
    assert_eq!(middle(json!({"size": 20, "opacity": 0.4})), 102);
}

#[test]
fn roundness_and_angle_make_a_turned_ellipse() {
    let flat = json!({"size": 40, "hardness": 1, "roundness": 0.25});
    let level = one_dab(flat.clone(), json!({}));
    assert!((ink(&level) / (std::f64::consts::PI * 20.0 * 5.0) - 1.0).abs() < 0.02);
    assert_eq!([alpha(&level, 145, 128), alpha(&level, 128, 135)], [255, 0]);
    let clockwise = one_dab(merged(flat.clone(), json!({"angle": 45})), json!({}));
    assert_eq!([alpha(&clockwise, 139, 139), alpha(&clockwise, 139, 117)], [255, 0]);
    assert_eq!(one_dab(merged(flat, json!({"aim": "tilt"})), json!({"tilt": [[30, 30]]})), clockwise);
}

#[test]
fn a_tip_is_stamped_the_right_way_up_with_its_longer_side_as_the_diameter() {
    let image = one_dab(json!({"size": 48, "tip": "wedge"}), json!({}));
    assert_eq!([(102, 128), (154, 128), (110, 110), (145, 116)].map(|(x, y)| alpha(&image, x, y)), [0; 4]);
    assert!(alpha(&image, 107, 116) > 240 && (80..130).contains(&alpha(&image, 145, 138)));
}

#[test]
fn pressure_and_tilt_steer_through_curves() {
    let curves = json!({"size": {"pressure": [[0, 1]], "tilt": [[0, 1], [1, 3]]}, "flow": {"pressure": [[0, 0], [0.5, 0.2], [1, 1]]}});
    let dab = dabs_of(&sheet(stroke(
        json!({"size": 10, "curves": curves}),
        json!([[9, 9, 0.75]]),
        json!({"tilt": [[0, 45]]}),
    )))
    .get(0);
    assert_eq!((dab.radius, dab.flow), (10.0, 0.6));
}

#[test]
fn each_jitter_spans_its_range() {
    let jitters = json!({"scatter": 2, "sizeJitter": 0.5, "flowJitter": 0.4, "angleJitter": 30, "hueJitter": 36, "saturationJitter": 0.2, "valueJitter": 0.1});
    let dabs = dabs_of(&along_a_line(merged(json!({"size": 10, "spacing": 0}), jitters)));
    let details = &dabs.details;
    let shift = |channel: usize| {
        range(
            details
                .iter()
                .map(|detail| (detail.color.to_hsv() - Color([0x40, 0xa0, 0x40, 255]).to_hsv())[channel]),
        )
    };
    let spans = [
        (range(dabs.iter().map(|dab| dab.offset.y)), (-10.0, 10.0)),
        (range(dabs.iter().map(|dab| dab.radius)), (2.5, 5.0)),
        (range(dabs.iter().map(|dab| dab.flow)), (0.6, 1.0)),
        (range(details.iter().map(|detail| detail.axis.to_angle().to_degrees())), (-30.0, 30.0)),
        (shift(0), (-0.1, 0.1)),
        (shift(1), (-0.2, 0.2)),
        (shift(2), (-0.1, 0.1)),
    ];
    for (actual, expected) in spans {
        let slack = (expected.1 - expected.0) * 0.03;
        assert!(
            (actual.0 - expected.0).abs() < slack && (actual.1 - expected.1).abs() < slack,
            "{actual:?} is not {expected:?}"
        );
    }
    let image = picture(&along_a_line(json!({"size": 10, "spacing": 0.5, "hueJitter": 90})), 0);
    let (least, most) = range((30..210).map(|x| image.pixel(x, 128)[0].into()));
    assert!(most - least > 60.0, "the jitter does not reach the pixels");
}

#[test]
fn grain_lets_the_paper_through() {
    let alphas = |grain: f64| {
        let image = picture(&along_a_line(json!({"size": 30, "grain": grain})), 0);
        range((30..210).map(|x| alpha(&image, x, 128).into()))
    };
    assert_eq!(alphas(0.0), (255.0, 255.0));
    assert!(alphas(1.0).0 < 80.0 && alphas(1.0).1 == 255.0 && alphas(0.5).0 > 127.0);
}

#[test]
fn pressing_on_one_spot_grows_a_dot() {
    let image =
        picture(&sheet(stroke(json!({"size": 40}), json!([[128, 128, 0], [128, 128, 1]]), json!({}))), 0);
    assert!(width_at(&image, 128) > 30.0);
}
