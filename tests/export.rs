//! Exports that are made of frames, and what holds for every export.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use image::AnimationDecoder;
use lightbox_app::editor::{Editor, ExportPlan, Session};
use lightbox_core::{Color, Document, Progress};
use lightbox_io::export::{Format, Layout, Options, Source, export};
use lightbox_render::Image;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const NEED_NO_FFMPEG: [Format; 7] =
    [Format::Png, Format::Gif, Format::Apng, Format::Sheet, Format::Rig, Format::Godot, Format::DragonBones];

/// A new folder, in which the document has been exported as `art` to `path`.
pub fn exported(document: &Document, options: &Options, path: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    export(&[Source { name: "art", document }], options, &folder.path().join(path), &Progress::default())
        .unwrap();
    folder
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

pub fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let of = |entry: fs::DirEntry| match entry.path().is_dir() {
        true => files_in(&entry.path())
            .into_iter()
            .map(|(path, bytes)| (Path::new(&entry.file_name()).join(path), bytes))
            .collect(),
        false => vec![(entry.file_name().into(), fs::read(entry.path()).unwrap())],
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| of(entry.unwrap())).collect()
}

/// A half-opaque red bar that swings for 24 frames on 2s, as the clips `swing` and, from frame 16, `hop`.
fn swinging() -> Document {
    sheet(json!([
        arm(), fill(json!([rectangle(128.0, 120.0, 200.0, 136.0)]), json!({"color": "#ff000080", "weights": {"lower": 1}})),
        {"op": "setTiming", "fps": 24, "frames": 24}, {"op": "setStep", "interval": 2}, {"op": "setAnchor", "id": "hand", "bone": "lower", "at": [200, 128]},
        {"op": "setClip", "id": "swing", "from": 0, "to": 15}, {"op": "setClip", "id": "hop", "from": 16, "to": 23, "loops": false},
        key(0, json!({"lower": {"rotate": 0}})), key(8, json!({"lower": {"rotate": 90}})),
        key(16, json!({"upper": {"translate": [0, 0]}})), key(22, json!({"upper": {"translate": [0, -90]}})),
    ]))
}

#[test]
fn frames_have_no_dark_fringe_and_follow_the_range_clip_scale_camera_and_background() {
    let document =
        edit(&swinging(), json!({"op": "setKeys", "keys": [{"channel": "panX", "frame": 16, "value": 30}]}));
    let first =
        |options: Options| read_png(&exported(&document, &options, "out").path().join("out/frame_0000.png"));
    let options =
        Options { clip: Some("hop".into()), from: Some(2), to: Some(3), ..Options::new(Format::Png) };
    assert_eq!(files_in(exported(&document, &options, "out").path()).len(), 2);
    assert_eq!(first(Options { scale: 2.0, ..options.clone() }), picture_at(&document, 18, 2.0));
    assert_eq!(first(Options { camera: false, ..options.clone() }), picture(&swinging(), 18));
    assert_eq!(first(Options::new(Format::Png)).pixel(160, 128), [255, 0, 0, 128]);
    assert_eq!(
        first(Options { background: Some(Color::BLACK), ..Options::new(Format::Png) }).pixel(160, 128),
        [128, 0, 0, 255]
    );
}

#[test]
fn an_apng_has_our_pixels() {
    let (document, folder) = (swinging(), exported(&swinging(), &Options::new(Format::Apng), "a.png"));
    let decoder = image::codecs::png::PngDecoder::new(std::io::Cursor::new(
        fs::read(folder.path().join("a.png")).unwrap(),
    ))
    .unwrap();
    let frames = decoder.apng().unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(frames.len(), 24);
    for (number, frame) in (0..).zip(frames) {
        assert_eq!(frame.delay().numer_denom_ms(), (125, 3));
        assert_eq!(image_of(frame.into_buffer()), picture(&document, number));
    }
}

#[test]
fn gif_timing_does_not_drift_and_no_delay_is_under_two_hundredths() {
    for (fps, count, total) in [(24, 24, 100), (60, 18, 40)] {
        let document = edit(
            &swinging(),
            json!([{"op": "setTiming", "fps": fps, "frames": 24}, {"op": "setCanvas", "width": 256, "height": 256, "background": "#fbf5e8"}]),
        );
        let folder = exported(&document, &Options::new(Format::Gif), "a.gif");
        let mut decoder = gif::DecodeOptions::new();
        decoder.set_color_output(gif::ColorOutput::RGBA);
        let frames = Vec::from_iter(
            decoder
                .read_info(fs::File::open(folder.path().join("a.gif")).unwrap())
                .unwrap()
                .into_iter()
                .map(Result::unwrap),
        );
        assert!(
            frames.iter().all(|frame| frame.delay >= 2) && frames.len() >= count - 2 * usize::from(fps > 50)
        );
        assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), total);
        assert!(
            worst(
                &Image { size: [256; 2].into(), pixels: frames[0].buffer.as_chunks().0.to_vec() },
                &picture(&document, 0)
            ) <= 1.0
        );
    }
    let empty = exported(&sheet(json!([])), &Options::new(Format::Gif), "a.gif");
    assert_eq!(files_in(empty.path()).len(), 1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffprobe_reads_the_length_and_the_frames_and_the_sound_is_in_time() {
    let sounds = tempfile::tempdir().unwrap();
    crate::sound::write_tone(&sounds.path().join("tone.wav"));
    let document = edit(
        &swinging(),
        json!([{"op": "setSound", "file": sounds.path().join("tone.wav"), "start": 3}, {"op": "setCanvas", "width": 255, "height": 201}]),
    );
    let run = |program: &str, before: &str, file: &Path, after: &str| {
        let output = Command::new(program)
            .args(["-v", "error"])
            .args(before.split(' '))
            .arg(file)
            .args(after.split_whitespace())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    };
    for (format, name) in [(Format::Gif, "a.gif"), (Format::Apng, "a.png"), (Format::Mp4, "-a b:c.mp4")] {
        let folder = exported(&document, &Options::new(format), name);
        let file = folder.path().join(name);
        let probed: Value =
            serde_json::from_slice(&run("ffprobe", "-select_streams v -show_packets -of json", &file, ""))
                .unwrap();
        let durations = Vec::from_iter(
            probed["packets"]
                .as_array()
                .unwrap()
                .iter()
                .map(|packet| packet["duration_time"].as_str().unwrap().parse::<f64>().unwrap()),
        );
        assert!(
            durations.len() == 24 && (durations.iter().sum::<f64>() - 1.0).abs() < 1e-3,
            "{name}: {durations:?}"
        );
        if format == Format::Mp4 {
            let sound = run("ffmpeg", "-i", &file, "-ac 1 -f s16le -");
            let onset = sound
                .as_chunks()
                .0
                .iter()
                .position(|&sample| i16::from_le_bytes(sample).abs() > 4000)
                .unwrap();
            assert!(onset.abs_diff(30_000) < 100, "{onset}");
            let first = run("ffmpeg", "-i", &file, "-frames 1 -pix_fmt rgb24 -f rawvideo -");
            assert!(
                first[(128 * 256 + 160) * 3..][..3]
                    .iter()
                    .zip([255, 127, 127])
                    .all(|(own, ours)| own.abs_diff(ours) <= 4)
            );
        }
    }
}

/// Every frame of a sheet's pages, put back on its canvas, with the JSON of each page.
fn unpacked(folder: &Path) -> (Vec<Image>, Vec<Value>) {
    let first = read_json(&folder.join("art.json"));
    let pages = first["meta"]["pages"].as_array().map_or(vec![first.clone()], |names| {
        names.iter().map(|name| read_json(&folder.join(name.as_str().unwrap()))).collect()
    });
    let frames = pages.iter().flat_map(|page| {
        let atlas = read_png(&folder.join(page["meta"]["image"].as_str().unwrap()));
        page["frames"].as_array().unwrap().iter().map(move |frame| {
            let [at, to] = ["frame", "spriteSourceSize"]
                .map(|key| ["x", "y", "w", "h"].map(|own| frame[key][own].as_u64().unwrap() as u32));
            let mut image =
                Image::clear(["w", "h"].map(|own| frame["sourceSize"][own].as_u64().unwrap() as u32).into());
            for (x, y) in (0..at[2]).flat_map(|x| (0..at[3]).map(move |y| (x, y))) {
                image.pixels[((to[1] + y) * image.size.x + to[0] + x) as usize] =
                    atlas.pixel(at[0] + x, at[1] + y);
            }
            image
        })
    });
    (frames.collect(), pages)
}

#[test]
fn a_sheet_gives_back_every_frame_whole_in_any_layout_with_one_pivot() {
    let (document, packed) = (swinging(), Options::new(Format::Sheet));
    let grid = Options { layout: Layout::Grid, ..packed.clone() };
    let layouts = [
        (packed.clone(), 1, 5),
        (grid.clone(), 1, 8),
        (Options { merge: false, trim: false, ..grid }, 1, 24),
        (Options { page: 100, ..packed }, 4, 0),
    ];
    for (options, least_pages, stored) in layouts {
        let (frames, pages) = unpacked(&exported(&document, &options, "out").path().join("out"));
        assert!(
            frames.len() == 24
                && (0..).zip(&frames).all(|(number, frame)| worst(frame, &picture(&document, number)) == 0.0)
        );
        let all = Vec::from_iter(pages.iter().flat_map(|page| page["frames"].as_array().unwrap()));
        assert!(pages.len() >= least_pages && all.iter().all(|frame| frame["pivot"] == all[0]["pivot"]));
        assert_eq!(all.iter().map(|frame| frame["duration"].as_u64().unwrap()).sum::<u64>(), 1000);
        if let [page] = &pages[..] {
            assert_eq!(
                std::collections::BTreeSet::from_iter(all.iter().map(|frame| frame["frame"].to_string()))
                    .len(),
                stored
            );
            let hop = &page["meta"]["frameTags"][1];
            assert_eq!(
                json!([hop["name"], hop["from"], hop["to"], hop["repeat"]]),
                json!(["hop", 16, 23, "1"])
            );
            assert_eq!(
                page["meta"]["slices"][0]["keys"][4],
                json!({"frame": 8, "bounds": {"x": 0, "y": 0, "w": 256, "h": 256}, "pivot": {"x": 128, "y": 200}})
            );
        }
    }
}

#[test]
fn the_window_and_the_command_line_write_the_same_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let [file, other] = ["art", "dot"].map(|name| folder.path().join(format!("{name}.lightbox")));
    lightbox_io::save(&swinging(), &file).unwrap();
    lightbox_io::save(&sheet(line(&[[9, 9]], json!({}))), &other).unwrap();
    let editor = Editor::new(Session::open(&file).unwrap().0);
    for format in NEED_NO_FFMPEG {
        let (name, others) = (
            format!("{format:?}").to_lowercase(),
            Vec::from_iter((format == Format::Sheet).then(|| other.clone())),
        );
        let mut command = Command::new(BINARY);
        command
            .arg("export")
            .arg(&file)
            .args(&others)
            .args(["--format", &name, "--scale", "0.5", "-o"])
            .arg(folder.path().join("typed").join(&name));
        assert!(command.env("RAYON_NUM_THREADS", "3").output().unwrap().status.success());
        let plan = ExportPlan { options: Options { scale: 0.5, ..Options::new(format) }, others };
        editor.start_export(plan, &folder.path().join("window").join(&name)).thread.join().unwrap().unwrap();
    }
    assert!(files_in(&folder.path().join("window")) == files_in(&folder.path().join("typed")));
    let tags = read_json(&folder.path().join("typed/sheet/art.json"))["meta"]["frameTags"].take();
    assert_eq!([&tags[1]["name"], &tags[2]["name"]], ["art/hop", "dot/animation"]);
}

#[test]
fn a_failed_or_cancelled_export_leaves_earlier_files_as_they_were() {
    let (document, cancelled) = (edit(&swinging(), line(&[[9, 9], [90, 9]], json!({}))), Progress::default());
    cancelled.cancel();
    for format in NEED_NO_FFMPEG {
        let (folder, options) = (exported(&swinging(), &Options::new(format), "out"), Options::new(format));
        let attempt = |path: &str, progress: &Progress| {
            export(
                &[Source { name: "art", document: &document }],
                &options,
                &folder.path().join(path),
                progress,
            )
            .unwrap_err()
            .to_string()
        };
        let before = files_in(folder.path());
        assert!(["out", "new/deep"].into_iter().all(|path| attempt(path, &cancelled).contains("cancelled")));
        assert!(files_in(folder.path()) == before && !folder.path().join("new").exists());
        let last = folder.path().join(before.keys().rfind(|file| !file.ends_with("project.godot")).unwrap());
        let mut permissions = last.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(last, permissions).unwrap();
        assert!(
            attempt("out", &Progress::default()).contains("read-only") && files_in(folder.path()) == before
        );
    }
}
