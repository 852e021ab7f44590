//! Damaged input to each parser that we wrote. It is refused, or it gives something that works.
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` send these further.

use std::sync::LazyLock;

use lightbox_core::evaluate::Evaluator;
use lightbox_core::{Document, assist, query};
use lightbox_io::{format, import, read_text};
use lightbox_render::{View, cpu};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::stored::stored;
use crate::support::*;

fn config() -> ProptestConfig {
    let config =
        ProptestConfig { failure_persistence: None, max_shrink_iters: 64, ..ProptestConfig::default() };
    let rng_seed = if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed };
    ProptestConfig { rng_seed, ..config }
}

fn assert_works(document: &Document, frame: u32) {
    assert!(reloaded(document) == *document);
    query::inspect(document, frame, true);
    query::timeline(document, false);
    let view = View::whole([200, 160].into(), 1.0).unwrap().through(document.lens(frame));
    cpu::render(Evaluator::default().evaluate(document, frame), view);
}

/// One damage: the way down to a value, and what to do to it.
type Damage = (Vec<Index>, Index);

fn damage() -> impl Strategy<Value = Damage> {
    (prop::collection::vec(any::<Index>(), 1..14), any::<Index>())
}

/// Most damage keeps the type of a value, so that it gets past serde to our own checks.
fn spoil(mut value: &mut Value, (way, choice): &Damage) {
    for step in way {
        let count = value.as_array().map(Vec::len).or(value.as_object().map(|fields| fields.len()));
        let Some(place) = count.filter(|&count| count > 0).map(|count| step.index(count)) else { break };
        value = match value {
            Value::Object(fields) => fields.values_mut().nth(place).unwrap(),
            items => &mut items[place],
        };
    }
    let numbers =
        json!([0, 1, 2, 7, -1, 0.5, 1e-300, 1e-9, -720, 999, 4096, 999_999, 9e6, 4_294_967_295u32, 1e308]);
    let words = json!([
        "", "art", "Side", "upper.L", "lower.L", "goal", "hair", "L 1.1", "arm", "turn", "bent", "mouth",
        "rest", "edge", "\0/…"
    ]);
    match value {
        Value::Number(_) => *value = choice.get(numbers.as_array().unwrap()).clone(),
        Value::String(_) => *value = choice.get(words.as_array().unwrap()).clone(),
        Value::Bool(own) => *own = !*own,
        Value::Array(items) if !items.is_empty() => match (choice.index(4), way[0].index(items.len())) {
            (0, _) => items.clear(),
            (1, place) => drop(items.remove(place)),
            (2, place) => items.push(items[place].clone()),
            _ => items.reverse(),
        },
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields.keys().nth(choice.index(fields.len())).unwrap().clone();
            fields.remove(&key);
        }
        _ => {}
    }
}

/// A good file with some stretches of it replaced.
fn spoilt(good: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    let words: &[&[u8]] = &[
        b"",
        b"0",
        b"-",
        b"9",
        b"99999",
        b"e30",
        b"e-30",
        b"nan",
        b"\n",
        b" ",
        b"\"",
        b"{",
        b"\xff",
        b"\0",
        "é".as_bytes(),
    ];
    prop::collection::vec((0..good.len(), 0..3usize, prop::sample::select(words.to_vec())), 1..4).prop_map(
        |changes| {
            let mut bytes = good.to_vec();
            for (place, length, word) in changes {
                bytes.splice(place.min(bytes.len())..(place + length).min(bytes.len()), word.iter().copied());
            }
            bytes
        },
    )
}

fn json_of(name: &str) -> Value {
    serde_json::from_str(&read_text(&stored(name)).unwrap()).unwrap()
}

/// Each edit of a script that uses them all, with the document that it meets.
static STEPS: LazyLock<Vec<(Document, Value)>> = LazyLock::new(|| {
    let mut document = Document::default();
    let step = |step: &Value| {
        let next = edit(&document, step.clone());
        (std::mem::replace(&mut document, next), step.clone())
    };
    json_of("version1.json").as_array().unwrap().iter().map(step).collect()
});

const SVG: &[u8] = br##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90">
<radialGradient id="g" r=".2" fx=".4" spreadMethod="reflect"><stop offset="0"/><stop offset="1" stop-color="red"/></radialGradient>
<linearGradient id="l" x2=".3" spreadMethod="repeat" href="#g"/><clipPath id="c"><circle cx="40" cy="40" r="35"/></clipPath>
<g clip-path="url(#c)" transform="matrix(1 0 .1 1 2 3)"><path d="M5 5C30 0 60 9 80 40A9 7 0 1 1 9 70Z" fill="url(#g)"
stroke="red" stroke-width="3" stroke-dasharray="4 2" stroke-dashoffset="1"/></g><rect x="9" y="9" width="30" height="9" fill="url(#l)" stroke="red"/></svg>"##;
const PAPAGAYO: &[u8] = b"lipsync version 1\na.wav\n24\n50\n1\n\tVoice\n\thi\n\t1\n\t\thi\n\t\t2\n\t\t9\n\t\t1\n\t\t\thi 2 9 2\n\t\t\t\t2 etc\n\t\t\t\t5 AI\n";
const RHUBARB: &[u8] = br#"{"mouthCues": [{"start": 0.0, "value": "X"}, {"start": 0.25, "value": "D"}]}"#;
const GIMP_BRUSH: &[u8] =
    b"\0\0\0\x1e\0\0\0\x02\0\0\0\x02\0\0\0\x02\0\0\0\x01GIMP\0\0\0\x19a\0\xff\x40\x80\xff";
const SKETCH: &[u8] = br##"Here: {"marks": [{"stroke": "10,20 30,40,0.5", "pen": 0}, {"fill": "1,1 90,1 9,90", "color": "#102030"}]}"##;

/// Applies an edit whose `file` holds these bytes.
fn with_file(document: &Document, name: &str, bytes: &[u8], step: Value) -> Result<Document, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    try_edit(document, merged(step, json!({"file": folder.path().join(name)})))
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn documents(damage in damage(), frame in 0..13u32) {
        static GOOD: LazyLock<Value> = LazyLock::new(|| json_of("version1.lightbox"));
        let mut stored = GOOD.clone();
        spoil(&mut stored, &damage);
        format::read(&stored.to_string()).iter().for_each(|document| assert_works(document, frame));
    }

    #[test]
    fn scripts(step in any::<Index>(), damage in damage(), frame in 0..13u32) {
        let (document, mut step) = step.get(&STEPS).clone();
        spoil(&mut step, &damage);
        try_edit(&document, step).iter().for_each(|document| assert_works(document, frame));
    }

    #[test]
    fn svg(bytes in spoilt(SVG)) {
        import::svg_from_bytes(&bytes, Some(160)).iter().for_each(|imported| assert_works(&imported.document, 0));
    }

    #[test]
    fn lip_sync(bytes in prop_oneof![spoilt(PAPAGAYO), spoilt(RHUBARB), spoilt(b"MohoSwitch1\n1 rest\n7 AI\n"), spoilt(b"0.0\tX\n0.5\tD\n")]) {
        let mouth = sheet(json!({"op": "addSwap", "id": "mouth", "symbols": ["rest", "etc", "AI", "X", "D"]}));
        with_file(&mouth, "timing", &bytes, json!({"op": "lipSync", "swap": "mouth"})).iter().for_each(|document| assert_works(document, 5));
    }

    #[test]
    fn gimp_brushes(bytes in spoilt(GIMP_BRUSH)) {
        for document in with_file(&sheet(json!([])), "tip.gbr", &bytes, json!({"op": "addTexture", "id": "tip"})).iter() {
            assert_works(&edit(document, stroke(json!({"size": 30, "tip": "tip"}), json!([[50, 50, 1]]), json!({}))), 0);
        }
    }

    #[test]
    fn a_models_replies(bytes in spoilt(SKETCH)) {
        let document = sheet(json!([arm(), line(&[[20, 128], [230, 128]], json!({"weights": {"upper": 1}}))]));
        for sketch in assist::parse_sketch(&String::from_utf8_lossy(&bytes)).iter() {
            try_edit(&document, on_art("fillGaps", json!({"marks": sketch.marks}))).iter().for_each(|document| assert_works(document, 0));
        }
    }
}
