//! A document of each format version, as that version saved it, with its frames. They are never made again once
//! the version is released: every later release must open them whole, to the same picture.

use std::path::PathBuf;

use lightbox_core::Document;
use lightbox_render::Image;
use serde_json::Value;

use crate::support::*;

pub fn stored(name: &str) -> PathBuf {
    repository().join("tests/stored").join(name)
}

/// Every value of `old` is in `new`, in the same place.
fn assert_holds(new: &Value, old: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, old)| assert_holds(&new[key], old, &format!("{place}.{key}")))
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, old)| assert_holds(&new[index], old, &format!("{place}[{index}]"))),
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn version_1_opens_whole_and_to_the_same_pictures() {
    let document = lightbox_io::load(&stored("version1.lightbox")).unwrap();
    let text = lightbox_io::read_text(&stored("version1.lightbox")).unwrap();
    assert_holds(
        &serde_json::from_str(&saved(&document)).unwrap(),
        &serde_json::from_str(&text).unwrap(),
        "",
    );

    // The frames lie one below another.
    let (frames, size) = (image::open(stored("version1.png")).unwrap().into_rgba8(), document.canvas.size());
    assert_eq!(frames.dimensions(), (size.x, size.y * document.frame_count()));
    for (pixels, frame) in frames.as_chunks().0.chunks(size.element_product() as usize).zip(0..) {
        let difference = worst(&picture(&document, frame), &Image { size, pixels: pixels.to_vec() });
        assert!(difference <= 2.0, "frame {frame} differs by {difference}");
    }
}

#[test]
fn the_script_of_that_document_uses_every_edit_that_stores_anything_of_its_own() {
    let script: Value =
        serde_json::from_str(&lightbox_io::read_text(&stored("version1.json")).unwrap()).unwrap();
    let schema = serde_json::to_value(lightbox_core::edit::script_schema()).unwrap().to_string();
    let ops = schema
        .split(r#""op":{"#)
        .skip(1)
        .filter_map(|rest| rest.split(r#""const":""#).nth(1)?.split('"').next());
    let unused = ops.filter(|op| script.as_array().unwrap().iter().all(|edit| edit["op"] != *op));
    assert_eq!(Vec::from_iter(unused), ["fillGaps"]);
    let document = edit(&Document::default(), script);
    assert_eq!(reloaded(&document), document);
}
