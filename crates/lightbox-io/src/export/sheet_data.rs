//! The JSON beside a page of a sprite sheet, in the array layout that Aseprite writes.

use std::collections::BTreeMap;

use glam::{DVec2, UVec2};
use lightbox_core::evaluate::Frame;
use lightbox_core::query::shown_anchors;
use serde_json::{Value, json};

use super::sheet::{Page, Sheet};

fn area(corner: UVec2, size: UVec2) -> Value {
    json!({"x": corner.x, "y": corner.y, "w": size.x, "h": size.y})
}

/// `stems` name all the pages.
pub(super) fn describe(sheet: &Sheet, page: &Page, stem: &str, stems: &[String]) -> Value {
    let (mut frames, mut slices) = (Vec::new(), BTreeMap::<String, Vec<Value>>::new());
    for (place, (sprite, &corner)) in page.sprites.iter().zip(&page.corners).enumerate() {
        let (reel, take, pivot) =
            (&sheet.reels[sprite.reel], &sheet.takes[sprite.take], sheet.pivots[sprite.reel]);
        let (number, whole) = (sprite.frame - take.frames.start, reel.view.size);
        // Whole milliseconds that add up to the true time.
        let time = |number: u32| (f64::from(number) * 1000.0 / reel.document.timing.fps).round() as u64;
        frames.push(json!({
            "filename": format!("{} {number}", take.name),
            "frame": area(corner, sprite.area.size),
            "rotated": false,
            "trimmed": sprite.area.size != whole,
            "spriteSourceSize": area(sprite.area.corner, sprite.area.size),
            "sourceSize": {"w": whole.x, "h": whole.y},
            "duration": time(number + 1) - time(number),
            "pivot": {"x": pivot.x / f64::from(whole.x), "y": pivot.y / f64::from(whole.y)},
        }));
        let mut key = |name: &str, at: DVec2| {
            let (at, keys) = (at.round().as_i64vec2(), slices.entry(name.to_owned()).or_default());
            let key =
                json!({"frame": place, "bounds": area(UVec2::ZERO, whole), "pivot": {"x": at.x, "y": at.y}});
            if keys.last().is_none_or(|last| last["pivot"] != key["pivot"] || last["bounds"] != key["bounds"])
            {
                keys.push(key);
            }
        };
        key("pivot", pivot);
        for (name, at) in shown_anchors(&Frame::new(reel.document, sprite.frame))
            .into_iter()
            .filter(|own| own.0.as_str() != "pivot")
        {
            key(name.as_str(), reel.view_at(sprite.frame).transform.transform_point2(at));
        }
    }
    let mut next = 0;
    let tags = page.sprites.chunk_by(|a, b| a.take == b.take).map(|own| {
        let (take, from) = (&sheet.takes[own[0].take], next);
        next = from + own.len();
        let mut tag = json!({"name": take.name, "from": from, "to": next - 1, "direction": "forward", "color": "#000000ff"});
        if !take.loops {
            tag["repeat"] = "1".into();
        }
        tag
    });
    let mut meta = json!({
        "app": "Lightbox", "version": env!("CARGO_PKG_VERSION"), "image": format!("{stem}.png"), "format": "RGBA8888",
        "size": {"w": page.size.x, "h": page.size.y}, "scale": "1", "frameTags": Vec::from_iter(tags), "layers": [],
        "slices": Vec::from_iter(slices.into_iter().map(|(name, keys)| json!({"name": name, "color": "#0000ffff", "keys": keys}))),
    });
    if stems.len() > 1 {
        meta["pages"] = stems.iter().map(|stem| format!("{stem}.json")).collect();
    }
    json!({"frames": frames, "meta": meta})
}
