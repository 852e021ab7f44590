//! The running fox, which uses all of the single-layer character at once.

use std::collections::BTreeSet;

use glam::{DAffine2, DVec2, UVec2};
use lightbox_core::Document;
use lightbox_core::evaluate::{Evaluator, Figure, Frame, Stage};
use lightbox_render::{View, cpu};
use serde_json::json;

use crate::support::*;

pub fn fox() -> Document {
    lightbox_io::load(&repository().join("assets/samples/fox.lightbox")).unwrap()
}

#[test]
fn the_fox_is_one_layer_that_changes_depths_and_symbols_as_it_runs() {
    let fox = fox();
    let frames = Vec::from_iter((0..fox.frame_count()).map(|number| Frame::new(&fox, number).showing));
    assert!(fox.art_layers().len() == 1 && fox.layers[0].drawings.len() == 1);
    assert_eq!(
        BTreeSet::from_iter(frames.iter().map(|frame| frame.depth(&"forearm.L".into()) > 0.0)).len(),
        2
    );
    assert_eq!(BTreeSet::from_iter(frames.iter().map(|frame| &frame.symbols[&"Eyes".into()])).len(), 3);
    assert!(
        ["elbow.R", "body turned", "head turned"]
            .into_iter()
            .all(|stop| frames.iter().any(|frame| frame.weight(&stop.into()) > 0.8))
    );
    let baked = edit(&fox, json!({"op": "bake", "layer": "Fox", "from": 16, "to": 19, "into": "baked"}));
    assert!((16..20).all(|frame| worst(&picture(&baked, frame), &picture(&fox, frame)) <= 1.0));
}

#[test]
fn every_stroke_of_the_fox_has_the_same_dabs_on_every_frame() {
    let (fox, mut first) = (fox(), std::collections::HashMap::new());
    for number in 0..fox.frame_count() {
        let (list, mut strokes) =
            (Evaluator::default().evaluate(&fox, number), std::collections::HashMap::<_, Vec<_>>::new());
        for item in list.sheets[0].items.iter().filter(|item| !item.painted) {
            if let Figure::Stamps(stamps) = &item.shape.figure {
                let dabs = stamps
                    .walk
                    .dabs
                    .iter()
                    .map(|dab| [dab.radius, dab.flow, dab.offset.x, dab.offset.y].map(f32::to_bits));
                strokes.entry(std::sync::Arc::as_ptr(&stamps.walk.seed)).or_default().extend(dabs);
            }
        }
        assert!(strokes.len() > 500);
        for (seed, mut dabs) in strokes {
            dabs.sort_unstable();
            assert!(*first.entry(seed).or_insert_with(|| dabs.clone()) == dabs, "frame {number}");
        }
    }
}

#[test]
fn the_grain_of_the_fox_rides_its_bone() {
    let (fox, mut evaluator) = (fox(), Evaluator::default());
    // The shaded back of the head and its outline, seen from the head's own bone, with no turn to morph them.
    let mut close_up = |number: u32, slip: f64| {
        let frame = Frame::staged(
            &fox,
            number,
            &Stage { readings: [("Head turn".into(), DVec2::ZERO)].into(), ..Stage::default() },
        );
        let transform = DAffine2::from_translation(DVec2::new(slip - 519.0, -296.0))
            * frame.skeleton.motion(&"head".into()).transform.inverse();
        cpu::render(
            evaluator.evaluate_frame(&frame),
            View { transform, size: UVec2::new(60, 40), premultiplied: false },
        )
    };
    let (first, slipped) = (close_up(0, 0.0), close_up(0, 1.0));
    assert!(worst(&first, &slipped) > 60.0);
    for number in 1..fox.frame_count() {
        let difference = worst(&first, &close_up(number, 0.0));
        assert!(difference <= 2.0, "frame {number}: {difference}");
    }
}
