//! The real binary.

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use lightbox_core::edit::{Edit, parse_script};
use lightbox_render::Image;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

struct Folder(TempDir);

impl Folder {
    /// Holds `wave.lightbox`, the example.
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.ok(
            "edit wave.lightbox -",
            &fs::read_to_string(repository().join("examples/wave.json")).unwrap(),
        );
        folder
    }

    fn run(&self, arguments: &str, input: &str) -> Output {
        let mut command = Command::new(BINARY);
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    fn ok(&self, arguments: &str, input: &str) -> Value {
        let output = self.run(arguments, input);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() }
    }

    /// Checks the exit code and that no file changed, and gives the message.
    fn fails(&self, code: i32, arguments: &str, input: &str) -> String {
        let contents = || {
            let paths = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
            paths
                .map(|path| (path.clone(), fs::read(path).ok()))
                .collect::<std::collections::BTreeMap<_, _>>()
        };
        let (before, output) = (contents(), self.run(arguments, input));
        assert_eq!((output.status.code(), output.stdout.len()), (Some(code), 0), "{arguments} {input}");
        assert!(contents() == before, "{arguments} changed a file");
        String::from_utf8(output.stderr).unwrap()
    }

    fn image(&self, name: &str) -> Image {
        read_png(&self.0.path().join(name))
    }
}

#[test]
fn render_and_export_show_what_the_document_holds() {
    let folder = Folder::new();
    let document = lightbox_io::load(&folder.0.path().join("wave.lightbox")).unwrap();
    folder.ok("render wave.lightbox -o a.png --frame 7 --scale 0.5", "");
    folder.ok("export wave.lightbox --format png -o out --scale 0.5", "");
    assert_eq!(folder.image("a.png"), picture_at(&document, 7, 0.5));
    assert_eq!(folder.image("out/frame_0007.png"), folder.image("a.png"));
    assert_eq!(fs::read_dir(folder.0.path().join("out")).unwrap().count(), 24);

    fs::write(folder.0.path().join("out/notes.txt"), "mine").unwrap();
    folder.ok(
        "edit wave.lightbox - -o short.lightbox",
        "\u{feff}[{\"op\": \"setTiming\",\r\n\"fps\": 12, \"frames\": 3.0}]",
    );
    folder.ok("export short.lightbox --format png -o out", "");
    assert_eq!(fs::read_dir(folder.0.path().join("out")).unwrap().count(), 4);
    assert_eq!(folder.ok("inspect wave.lightbox", "")["frames"], 24);
}

#[test]
fn a_clip_is_rendered_exported_and_listed_by_name_through_the_camera() {
    let folder = Folder::new();
    let zoom = json!({"op": "setKeys", "keys": [{"channel": "zoom", "frame": 12, "value": 2}]});
    folder.ok(
        "edit wave.lightbox -",
        &json!([{"op": "setClip", "id": "back", "from": 12, "to": 15}, zoom]).to_string(),
    );
    let document = lightbox_io::load(&folder.0.path().join("wave.lightbox")).unwrap();
    folder.ok("render wave.lightbox -o a.png --clip back --frame 5 --scale 0.25", "");
    folder.ok("export wave.lightbox --format png -o out --clip back --scale 0.25", "");
    assert_eq!(
        [folder.image("a.png"), folder.image("out/frame_0001.png")],
        [0, 1].map(|_| picture_at(&document, 13, 0.25))
    );
    assert_eq!(fs::read_dir(folder.0.path().join("out")).unwrap().count(), 4);
    assert_eq!(folder.ok("inspect wave.lightbox --clip back", "")["camera"]["zoom"], 2.0);
    assert_eq!(folder.ok("timeline wave.lightbox", "")["clips"][0]["id"], "back");
    assert!(
        folder
            .fails(1, "inspect wave.lightbox --clip run", "")
            .contains(r#"no clip "run"; the clips are ["back"]"#)
    );
}

#[test]
fn inspect_gives_the_posed_frame() {
    let folder = Folder::new();
    let script = json!([
        {"op": "addLayer", "id": "腕 \"/"}, {"op": "addBrush", "id": "b", "size": 2}, bone("arm", None, [0, 0], [100, 0]),
        {"op": "addStroke", "layer": "腕 \"/", "frame": 0, "brush": "b", "color": "#000000", "points": [[0, 0, 1], [10, 0, 0.5]], "weights": {"arm": 2}},
        key(6, json!({"arm": {"rotate": 90}})),
    ]);
    folder.ok("edit new.lightbox -", &script.to_string());
    let stroke = json!({"id": "s1", "color": "#000000", "points": [[0.0, 0.0, 1.0], [0.0, 10.0, 0.5]], "weights": {"arm": [1.0, 1.0]}});
    let expected = json!({
        "frame": 6, "frames": 7, "fps": 24.0, "canvas": {"width": 1920, "height": 1080},
        "bones": {"arm": {"head": [0.0, 0.0], "tip": [0.0, 100.0]}},
        "layers": [{"id": "腕 \"/", "drawing": "d1", "strokes": [stroke], "fills": []}],
    });
    assert_eq!(folder.ok("inspect new.lightbox --frame 6 --points", ""), expected);
    assert_eq!(
        folder.ok("inspect new.lightbox", "")["layers"][0]["strokes"],
        json!([{"id": "s1", "color": "#000000"}])
    );
}

#[test]
fn a_bad_script_names_the_edit_and_the_field_and_changes_nothing() {
    let folder = Folder::new();
    let line = |more| {
        merged(
            on_art(
                "addStroke",
                json!({"brush": "ink", "color": "#000000", "points": [[0, 0, 1], [9, 9, 1]]}),
            ),
            more,
        )
    };
    let cases = [
        (json!({"op": "addLyer"}), "field `op`: there is no op \"addLyer\""),
        (json!({"op": "addLayer", "id": "art"}), "(addLayer): field `id`"),
        (json!({"op": "addLayer", "id": "x", "colour": 1}), "unknown field `colour`"),
        (json!({"op": "addBone", "id": "x", "head": [0, 0]}), "missing field `tip`"),
        (json!({"op": "addBrush", "id": "x", "size": "big"}), "(addBrush): field `size`"),
        (
            json!({"op": "addBrush", "id": "x", "size": 3, "flow": 2}),
            "field `flow`: must be from 0 to 1, not 2",
        ),
        (json!({"op": "addTexture", "id": "x", "file": "gone.png"}), "field `file`: gone.png"),
        (json!({"op": "setCanvas", "width": 0, "height": 9}), "field `width`"),
        (line(json!({"color": "red"})), "field `color`"),
        (line(json!({"frame": -1})), "field `frame`"),
        (line(json!({"points": [[0, 0, 1], [1, 1]]})), "field `points[1]`"),
        (line(json!({"weights": {"pot": [1, 1, 1]}})), "field `weights.pot`: has 3 weights for 2 points"),
        (line(json!({"weights": {"pot": [1, 0]}})), "point 1 has no weight"),
        (key(0, json!({"tail": {"rotate": 1}})), "field `bones`: there is no bone \"tail\""),
        (bake(5, 2), "field `to`"),
    ];
    for (bad, expected) in cases {
        for file in ["wave.lightbox", "wave.lightbox -o other.lightbox"] {
            let message = folder.fails(
                1,
                &format!("edit {file} -"),
                &json!([{"op": "addLayer", "id": "fine"}, bad]).to_string(),
            );
            assert!(message.contains("standard input: edit 1") && message.contains(expected), "{message}");
        }
    }
    assert!(folder.fails(1, "edit new.lightbox -", "[\n{]").contains("line 2"));
}

#[test]
fn bad_files_and_wrong_usage_are_told_apart() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("cut.lightbox"), "{\"format\": \"lightbox\", \"ver").unwrap();
    for command in [
        "inspect cut.lightbox",
        "edit cut.lightbox wave.lightbox",
        "import cut.lightbox -o wave.lightbox",
        "cut.lightbox",
    ] {
        assert!(folder.fails(1, command, "").contains("cut.lightbox: not a"), "{command}");
    }
    assert!(folder.fails(1, "render gone.lightbox -o a.png", "").contains("gone.lightbox: cannot be read"));
    assert!(folder.fails(1, "render wave.lightbox -o wave.lightbox", "").contains("overwritten"));
    assert!(
        folder.fails(1, "export wave.lightbox --format png -o out --scale 999", "").contains("scale of 999")
    );
    assert!(folder.fails(2, "render wave.lightbox -o a.png --scale 0", "").contains("--scale"));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_it_prints_the_headless_command() {
    let message = Folder::new().fails(1, "wave.lightbox", "");
    assert!(message.contains("no display") && message.contains("lightbox render wave.lightbox"), "{message}");
}

#[test]
fn import_and_a_tip_from_a_file_reach_the_picture() {
    let folder = Folder::new();
    fs::write(
        folder.0.path().join("a.svg"),
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4"><rect width="2" height="4"/></svg>"#,
    )
    .unwrap();
    image::GrayImage::from_fn(20, 20, |x, _| [if x < 10 { 0 } else { 255 }].into())
        .save(folder.0.path().join("tip.png"))
        .unwrap();
    folder.ok("import a.svg -o a.lightbox --height 40", "");
    let [brush, dab] =
        [0, 1].map(|at| stroke(json!({"size": 20, "tip": "t"}), json!([[50, 20, 1]]), json!({}))[at].clone());
    folder.ok(
        "edit a.lightbox -",
        &json!([{"op": "addTexture", "id": "t", "file": "tip.png"}, brush, dab]).to_string(),
    );
    fs::remove_file(folder.0.path().join("tip.png")).unwrap();
    folder.ok("render a.lightbox -o a.png", "");
    assert_eq!([10, 30, 45, 55].map(|x| alpha(&folder.image("a.png"), x, 20)), [255, 0, 255, 0]);
}

#[test]
fn bench_reports_both_times_and_the_adapter() {
    let report = Folder::new().ok("bench wave.lightbox", "");
    assert!(report["solveMs"].as_f64() > Some(0.0) && report["frameMs"].as_f64() > Some(0.0));
    assert!(report["adapter"].as_str().unwrap().starts_with("CPU"));
}

#[test]
fn the_schema_and_the_manual_cover_every_op() {
    let (schema, manual) = (
        Folder::new().ok("schema", "").to_string(),
        fs::read_to_string(repository().join("docs/scripting.md")).unwrap(),
    );
    for op in Edit::OPS {
        assert!(
            schema.contains(&format!("\"const\":\"{op}\"")) && manual.contains(&format!("| `{op}` |")),
            "{op}"
        );
    }
    let example = manual
        .split("```json")
        .map(|rest| rest.split("```").next().unwrap())
        .find(|block| block.starts_with("\n["))
        .unwrap();
    let edits = parse_script(example).unwrap();
    assert_near(
        tip(&lightbox_core::Document::default().edited(&edits).unwrap(), 12, "lower"),
        [300.0, 400.0],
    );
    assert_eq!(parse_script(&serde_json::to_string(&edits).unwrap()).unwrap(), edits);
}
