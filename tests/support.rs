//! Short ways to build documents and to look at their pictures.

use std::path::{Path, PathBuf};

use glam::DVec2;
use lightbox_core::Document;
use lightbox_core::evaluate::{Evaluator, Frame};
use lightbox_core::query::{inspect, posed_forms};
use lightbox_render::{Image, View, cpu};
use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_lightbox");
pub const RED: [u8; 4] = [255, 0, 0, 255];

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Lists in the script, at any depth, are spliced into it.
pub fn try_edit(document: &Document, script: Value) -> Result<Document, String> {
    fn splice(value: Value) -> Vec<Value> {
        match value {
            Value::Array(items) => items.into_iter().flat_map(splice).collect(),
            edit => vec![edit],
        }
    }
    let edits = lightbox_io::read_script(&Value::from(splice(script)).to_string(), Path::new(""));
    document.edited(&edits.map_err(|error| error.to_string())?).map_err(|error| error.to_string())
}

pub fn edit(document: &Document, script: Value) -> Document {
    try_edit(document, script).unwrap()
}

/// A transparent 256 x 256 canvas with one layer, `art`, and then the script.
pub fn sheet(script: Value) -> Document {
    edit(
        &Document::default(),
        json!([{"op": "setCanvas", "width": 256, "height": 256}, {"op": "addLayer", "id": "art"}, script]),
    )
}

pub fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// A black stroke on `art` at frame 0, with a brush of its own. `more` adds or replaces fields.
pub fn stroke(brush: Value, points: Value, more: Value) -> Value {
    let stroke = json!({"op": "addStroke", "layer": "art", "frame": 0, "brush": "b", "color": "#000000", "points": points});
    json!([merged(json!({"op": "addBrush", "id": "b"}), brush), merged(stroke, more)])
}

pub fn fill(contours: Value, more: Value) -> Value {
    merged(
        json!({"op": "addFill", "layer": "art", "frame": 0, "color": "#ff0000", "contours": contours}),
        more,
    )
}

pub fn rectangle(left: f64, top: f64, right: f64, bottom: f64) -> Value {
    json!([[left, top], [right, top], [right, bottom], [left, bottom]])
}

pub fn bone(id: &str, parent: Option<&str>, head: [i32; 2], tip: [i32; 2]) -> Value {
    json!({"op": "addBone", "id": id, "parent": parent, "head": head, "tip": tip})
}

/// `upper` and `lower`, along y = 128 from x = 28 to 228, with the elbow in the middle of the canvas.
pub fn arm() -> Value {
    json!([bone("upper", None, [28, 128], [128, 128]), bone("lower", Some("upper"), [128, 128], [228, 128])])
}

pub fn key(frame: u32, bones: Value) -> Value {
    json!({"op": "keyPose", "frame": frame, "ease": "linear", "bones": bones})
}

pub fn bind() -> Value {
    json!({"op": "autoBind", "layer": "art"})
}

pub fn bake(from: u32, to: u32) -> Value {
    json!({"op": "bake", "layer": "art", "from": from, "to": to, "into": "baked"})
}

/// An edit of the drawing that `art` shows at frame 0.
pub fn on_art(op: &str, more: Value) -> Value {
    merged(json!({"op": op, "layer": "art", "frame": 0}), more)
}

pub fn view_of(document: &Document, scale: f64) -> View {
    View::whole(document.canvas.size(), scale).unwrap()
}

pub fn picture_at(document: &Document, frame: u32, scale: f64) -> Image {
    cpu::render(
        Evaluator::default().evaluate(document, frame),
        view_of(document, scale).through(document.lens(frame)),
    )
}

pub fn picture(document: &Document, frame: u32) -> Image {
    picture_at(document, frame, 1.0)
}

pub fn alpha(image: &Image, x: u32, y: u32) -> u8 {
    image.pixel(x, y)[3]
}

/// The sum of alpha, in whole pixels.
pub fn ink(image: &Image) -> f64 {
    image.pixels.iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum()
}

/// The sum of alpha down one column: the width of a level line.
pub fn width_at(image: &Image, x: u32) -> f64 {
    (0..image.size.y).map(|y| f64::from(alpha(image, x, y)) / 255.0).sum()
}

/// The greatest difference in any premultiplied channel of any pixel, out of 255.
pub fn worst(a: &Image, b: &Image) -> f64 {
    assert_eq!(a.size, b.size);
    let channel = |pixel: &[u8; 4], at: usize| {
        f64::from(pixel[at]) * if at < 3 { f64::from(pixel[3]) / 255.0 } else { 1.0 }
    };
    let differences = a
        .pixels
        .iter()
        .zip(&b.pixels)
        .flat_map(|(a, b)| (0..4).map(move |at| (channel(a, at) - channel(b, at)).abs()));
    differences.fold(0.0, f64::max)
}

/// The picture with each pixel fetched from where `source` says; clear where that is outside.
pub fn rearranged(image: &Image, source: impl Fn(i32, i32) -> (i32, i32)) -> Image {
    let (width, height) = (image.size.x as i32, image.size.y as i32);
    let fetch = |at: i32| match source(at % width, at / width) {
        (x, y) if (0..width).contains(&x) && (0..height).contains(&y) => image.pixel(x as u32, y as u32),
        _ => [0; 4],
    };
    Image { size: image.size, pixels: (0..width * height).map(fetch).collect() }
}

pub fn saved(document: &Document) -> String {
    let mut bytes = Vec::new();
    lightbox_io::format::write(document, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

pub fn reloaded(document: &Document) -> Document {
    lightbox_io::format::read(&saved(document)).unwrap()
}

/// The posed points of a stroke of the bottom layer.
pub fn points(document: &Document, frame: u32, stroke: usize) -> Vec<DVec2> {
    let points = inspect(document, frame, true).layers.remove(0).strokes.remove(stroke).points.unwrap();
    points.into_iter().map(|[x, y, _]| DVec2::new(x, y)).collect()
}

/// A bone's weight at the control point that lies nearest a place in the bind pose, on one mark of the bottom layer.
pub fn weight_near(document: &Document, mark: usize, bone: &'static str, place: [f64; 2]) -> f64 {
    let (mark, distance) = (&marks_of(document)[mark], |point: DVec2| point.distance(place.into()));
    let points = mark.form.positions().into_iter().zip(mark.rows());
    points.min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))).unwrap().1.weight(&bone.into())
}

pub fn marks_of(document: &Document) -> &[std::sync::Arc<lightbox_core::document::Mark>] {
    &document.layers[0].drawings[&0].marks
}

/// The farthest that any point of a mark of the bottom layer lies from its place in the bind pose.
pub fn moved_by(document: &Document, frame: u32, mark: usize) -> f64 {
    let posed = posed_forms(&Frame::new(document, frame), &document.layers[0]).remove(mark).1.positions();
    posed
        .iter()
        .zip(marks_of(document)[mark].form.positions())
        .map(|(a, b)| a.distance(b))
        .fold(0.0, f64::max)
}

#[track_caller]
pub fn assert_bound(document: &Document) {
    let mut rows = marks_of(document).iter().flat_map(|mark| mark.rows());
    assert!(rows.all(|row| (row.share(|_| true) - 1.0).abs() < 1e-9 && row.iter().all(|(_, weight)| weight > 0.0)));
}

/// A 4 px line through places.
pub fn line(places: &[[i32; 2]], more: Value) -> Value {
    stroke(json!({"size": 4}), places.iter().map(|[x, y]| json!([x, y, 1])).collect(), more)
}

pub fn tip(document: &Document, frame: u32, bone: &'static str) -> DVec2 {
    inspect(document, frame, false).bones[&bone.into()].tip
}

#[track_caller]
pub fn assert_near(actual: DVec2, expected: [f64; 2]) {
    assert!(actual.distance(expected.into()) < 1e-9, "{actual} is not {expected:?}");
}

pub fn into(focus: Value, edits: Value) -> Value {
    let edits = Vec::from_iter(
        edits
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|edit| edit.as_array().cloned().unwrap_or(vec![edit.clone()])),
    );
    let (brushes, edits): (Vec<Value>, Vec<Value>) =
        edits.into_iter().partition(|edit| edit["op"] == "addBrush");
    json!([brushes, on_art("drawInto", json!({"into": focus, "edits": edits}))])
}

/// A dial from -1 to 1 with a stop at 1, both called `turn`, keyed to go from 0 at frame 0 to 1 at frame 4.
pub fn dial() -> Value {
    let keys = [0, 4].map(
        |frame| json!({"op": "keyPose", "frame": frame, "ease": "linear", "dials": {"turn": frame / 4}}),
    );
    json!([{"op": "addDriver", "id": "turn", "min": -1, "max": 1}, {"op": "addStop", "id": "turn", "driver": "turn", "at": 1}, keys])
}

pub fn depth(bone: &str, depth: f64) -> Value {
    json!({"op": "setDepth", "bone": bone, "depth": depth})
}

#[track_caller]
pub fn assert_refused(document: &Document, script: Value, reason: &str) {
    let error = try_edit(document, script).unwrap_err();
    assert!(error.contains(reason), "{error}");
}

pub fn solved_turn(document: &Document, frame: u32, bone: &'static str) -> f64 {
    Frame::new(document, frame).pose.get(&bone.into()).map_or(0.0, |pose| pose.rotate)
}

pub fn image_of(picture: image::RgbaImage) -> Image {
    Image { size: picture.dimensions().into(), pixels: picture.as_chunks().0.to_vec() }
}

pub fn read_png(path: &Path) -> Image {
    image_of(image::open(path).unwrap().into_rgba8())
}
