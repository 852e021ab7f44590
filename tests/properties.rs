//! What holds after any sequence of edits.

use lightbox_core::History;
use lightbox_core::evaluate::Evaluator;
use lightbox_render::cpu;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::corpus::{brushes, wedge};
use crate::support::*;

/// Some of these are refused, as when they name a mark or bone that has gone.
fn any_edit() -> impl Strategy<Value = Value> {
    let numbers = (0..50, prop::array::uniform8(0.0..256.0f64), 0..3u32, 0..8usize);
    numbers.prop_map(|(kind, [a, b, c, d, e, f, g, h], frame, choice)| {
        let (path, triangle) = (json!([[a, b, g / 256.0], [c, d, 1], [e, f, h / 256.0]]), json!([[a, b], [c, d], [e, f]]));
        let (bone, mark) = (["upper", "lower"][choice % 2], format!("s{}", choice % 3 + 1));
        let at = |op: &str, more: Value| merged(on_art(op, more), json!({"frame": frame}));
        match kind {
            0 | 1 => stroke(brushes()[choice].clone(), path, json!({"frame": frame, "color": "#3060c0c0"})),
            2 => fill(json!([triangle]), json!({"frame": frame})),
            3 => bind(),
            4 | 5 => key(frame, json!({bone: {"rotate": a * 2.0, "translate": [b / 9.0, c / 9.0], "scale": [d / 64.0 - 1.0, e / 100.0 - 0.5]}})),
            6 => at("erase", json!({"path": path, "size": 1.0 + g / 8.0})),
            7 => at("cutMarks", json!({"region": triangle})),
            8 => at("moveMarks", json!({"marks": [mark], "rotate": a, "pivot": [b, c], "scale": [d / 128.0 - 1.0, 1]})),
            9 => json!([at("commitPose", json!({})), at("setFrozen", json!({"frozen": choice < 3}))]),
            10 => at("orderMarks", json!({"marks": [mark], "to": "front"})),
            11 => json!([bake(0, 2), {"op": "setLayer", "layer": "art", "hidden": false, "opacity": 0.5}]),
            12 => at("erase", json!({"path": path, "size": 9, "mode": if choice < 6 { "trim" } else { "whole" }})),
            13 => at("repair", json!({"path": path, "radius": 5.0 + g, "strength": 1, "mode": (["push", "smooth", "thicken", "thin"][choice % 4])})),
            14 => at("bucketFill", json!({"at": [a, b], "gap": c / 8.0, "color": "#80c040"})),
            15 => at("copyMarks", json!({"fromLayer": "art", "fromFrame": 0})),
            16 => json!([{"op": "setSwatch", "id": "w", "color": format!("#{choice}00000")}, at("recolorMarks", json!({"marks": [mark], "swatch": "w"}))]),
            17 => at("paintWeights", json!({"bone": bone, "mode": (["add", "subtract", "smooth", "replace"][choice / 2]), "path": path, "radius": 2.0 + g, "strength": 1, "mirror": (h > 128.0).then_some(h / 2.0)})),
            18 => at("cutPart", json!({"region": triangle, "bones": if choice < 4 { vec![bone] } else { vec!["upper", "lower"] }})),
            19 => at("attachMarks", json!({"marks": [mark]})),
            20 => json!([{"op": "setSkinning", "keepVolume": choice < 5}, at("moveMarks", json!({"rotate": a, "pivot": [b, c], "posed": true}))]),
            21 => json!([{"op": "splitBone", "id": bone, "into": mark}, {"op": "setBone", "id": bone, "head": [a, b], "control": choice == 0}]),
            22 => json!([at("mirrorWeights", json!({"axis": a, "from": "left"})), at("pruneWeights", json!({"below": b / 512.0}))]),
            23 | 24 => json!([stroke(brushes()[choice].clone(), path, json!({"frame": 6})), fill(json!([triangle]), json!({"frame": 6})), {"op": "inbetween", "layer": "art", "from": frame, "to": 6, "armature": ([None, Some(true), Some(false)][choice % 3])}]),
            25 => json!({"op": "retime", "keys": [{"frame": frame}], "by": choice as i32 - 2, "copy": a > 128.0}),
            26 => json!({"op": "insertFrames", "at": frame, "count": choice as i32 - 4}),
            27 => json!({"op": "setClip", "id": mark, "from": frame, "to": frame as usize + choice / 2}),
            28 => json!([{"op": "setAnchor", "id": mark, "bone": bone, "at": [a, b]}, at("pinAnchor", json!({"anchor": mark, "at": [c, d]})), {"op": "savePose", "id": mark, "frame": frame}]),
            29 => json!([at("addDrawing", json!({"frame": frame + 1, "copyOf": 0})), {"op": "setKeys", "keys": [{"channel": "zoom", "frame": frame, "value": a / 99.0, "leave": {"slope": -b}}]}]),
            30 => json!([{"op": "addBone", "id": "goal", "head": [a, b], "tip": [c, d]}, {"op": "addIk", "id": bone, "bones": ["upper", "lower"], "target": "goal", "bend": 1, "stretch": choice > 3}]),
            31 => json!({"op": "addSpring", "id": mark, "bones": [bone], "gravity": a * 9.0}),
            32 => json!([{"op": "switchIk", "id": bone, "frame": frame, "on": choice > 3}, {"op": "bakeConstraint", "id": bone}]),
            33 | 34 => depth(bone, a - 128.0),
            35 => json!([{"op": "addStop", "id": mark, "driver": "turn", "at": a / 128.0 - 1.0}, {"op": "drivePose", "stop": "turn", "bones": {bone: {"rotate": b}}}]),
            36..=42 => {
                let focus = [json!({"stop": "turn"}), json!({"stop": "turn"}), json!({"symbol": {"swap": "dot", "symbol": "b"}}), json!({"part": [bone]})];
                let edits = [
                    stroke(brushes()[choice].clone(), path.clone(), json!({})),
                    fill(json!([triangle]), json!({})),
                    json!({"op": "erase", "path": path, "size": 30, "mode": (["partial", "trim", "whole"][frame as usize])}),
                    json!({"op": "repair", "path": path, "radius": 5.0 + g, "strength": 1, "mode": (["push", "redraw", "thin"][frame as usize])}),
                    json!({"op": "moveMarks", "marks": [mark], "rotate": a, "pivot": [b, c]}),
                    json!({"op": "recolorMarks", "color": "#40c080"}),
                    json!({"op": "removeMarks", "marks": [mark]}),
                ];
                into(focus[choice / 2].clone(), json!([edits[kind as usize - 36]]))
            }
            43 => at("matchStop", json!({"stop": "turn"})),
            44 => json!([{"op": "addLattice", "id": "L", "bones": [bone]}, key(frame, json!({"L 2.2": {"translate": [a / 4.0, b / 4.0]}}))]),
            45 => json!([{"op": "keyPose", "frame": frame, "symbols": {"dot": "b"}}, {"op": "addSymbol", "swap": "dot", "symbol": mark, "copyOf": "b"}]),
            46 => [json!({"op": "removeDriver", "id": "turn"}), json!({"op": "removeSwap", "id": "dot"}), json!({"op": "removeSymbol", "swap": "dot", "symbol": "b"})][frame as usize].clone(),
            47 => json!({"op": "addView", "id": mark, "copyOf": "art", "frame": frame}),
            48 => at("fillGaps", json!({})),
            _ => json!({"op": "removeBone", "id": bone}),
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn documents_reload_and_undo_exactly_and_draw_the_same_cached_as_afresh(steps in prop::collection::vec((any_edit(), 0..3u32), 1..20)) {
        let mut document = sheet(json!([wedge(), crate::drivers::dots(), dial()]));
        let (mut evaluator, mut canvas) = (Evaluator::default(), cpu::Canvas::default());
        let (mut history, mut earlier) = (History::new(document.clone().into()), Vec::new());
        for (step, frame) in steps {
            let before = saved(&document);
            document = try_edit(&document, step).unwrap_or(document);
            prop_assert!(reloaded(&document) == document);
            canvas.draw(evaluator.evaluate(&document, frame), view_of(&document, 1.0).through(document.lens(frame)));
            prop_assert_eq!(canvas.image(), &picture(&document, frame));
            history.commit("", document.clone().into());
            earlier.push((before, frame));
        }
        for (text, frame) in earlier.into_iter().rev() {
            history.undo();
            let document = history.document();
            prop_assert!(saved(document) == text);
            canvas.draw(evaluator.evaluate(document, frame), view_of(document, 1.0).through(document.lens(frame)));
            prop_assert_eq!(canvas.image(), &picture(document, frame));
        }
    }
}
