//! Live rigs, as our own format holds them and as real engines play them. `.ci/run` puts those in `target`.

use std::path::Path;
use std::process::{Command, Output};

use glam::{DAffine2, DVec2};
use lightbox_core::evaluate::Frame;
use lightbox_core::{Color, Document};
use lightbox_io::export::rig::{Clip, Keys, Rig, Transform};
use lightbox_io::export::{Format, Options};
use lightbox_render::Image;
use serde_json::{Value, json};

use crate::export::{exported, read_json};
use crate::sample::fox;
use crate::support::*;

const ODD_NAMES: [&str; 5] = ["../a/b.c", "..:a:b_c", "say \"hi\" \\ 100%", "腕\n@é", "constructor"];

/// Oddly named bones that stretch, mirror and turn twice round, in two clips, with a part that changes depth, and a baked layer.
fn odd() -> Document {
    let bones = (0..5).map(|at: usize| {
        bone(
            ODD_NAMES[at],
            at.checked_sub(1).map(|parent| ODD_NAMES[parent]),
            [20 + 40 * at as i32, 128],
            [60 + 40 * at as i32, 128],
        )
    });
    sheet(json!([
        Vec::from_iter(bones), fill(json!([rectangle(20.0, 116.0, 220.0, 140.0)]), json!({})), line(&[[20, 116], [220, 116]], json!({})), bind(),
        {"op": "setAnchor", "id": "a/b", "bone": ODD_NAMES[1], "at": [70, 100]},
        {"op": "setClip", "id": "run/fast: [1]", "from": 0, "to": 7}, {"op": "setClip", "id": "RESET", "from": 10, "to": 13, "loops": false},
        key(0, json!({ODD_NAMES[1]: {"rotate": 0, "scale": [1, 1]}, ODD_NAMES[3]: {"rotate": 0, "depth": 0}})),
        key(4, json!({ODD_NAMES[1]: {"rotate": 40, "scale": [1.5, 0.8]}, ODD_NAMES[3]: {"rotate": -120, "depth": 1}})),
        key(10, json!({ODD_NAMES[0]: {"rotate": 0}, ODD_NAMES[2]: {"scale": [1, -1]}})), key(13, json!({ODD_NAMES[0]: {"rotate": 400}})),
        {"op": "addLayer", "id": "../dot.s"}, line(&[[30, 30]], json!({"layer": "../dot.s"})), line(&[[60, 30]], json!({"layer": "../dot.s", "frame": 3})),
    ]))
}

fn rig_of(document: &Document) -> Rig {
    let folder = exported(document, &Options::new(Format::Rig), "out");
    serde_json::from_value(read_json(&folder.path().join("out/art.rig.json"))).unwrap()
}

/// The keys on either side of a frame, and how far it lies between them.
fn round<T>(keys: &Keys<T>, frame: u32) -> (&T, &T, f64) {
    let next = keys.partition_point(|key| key.0 <= frame);
    let (from, to) = (&keys[next - 1], keys.get(next).unwrap_or(&keys[next - 1]));
    (&from.1, &to.1, f64::from(frame - from.0) / f64::from((to.0 - from.0).max(1)))
}

fn track<T>(tracks: &[(usize, Keys<T>)], of: usize) -> Option<&Keys<T>> {
    tracks.iter().find(|own| own.0 == of).map(|own| &own.1)
}

/// Each bone on the canvas, as the manual says to play the format.
fn matrices(rig: &Rig, clip: &Clip, frame: u32) -> Vec<DAffine2> {
    let mut all: Vec<DAffine2> = Vec::new();
    for (place, bone) in rig.bones.iter().enumerate() {
        let own: &Transform = track(&clip.bones, place).map_or(&bone.rest, |keys| round(keys, frame).0);
        all.push(bone.parent.map_or(DAffine2::IDENTITY, |parent| all[parent]) * own.matrix());
    }
    all
}

/// The parts that show, from the back, each with its vertices.
fn shown(rig: &Rig, clip: &Clip, frame: u32) -> Vec<(usize, Vec<DVec2>)> {
    let motions = Vec::from_iter(
        matrices(rig, clip, frame)
            .into_iter()
            .zip(rig.rest_matrices())
            .map(|(now, rest)| now * rest.inverse()),
    );
    let mut order = if clip.order.is_empty() {
        (0..rig.parts.len()).collect()
    } else {
        round(&clip.order, frame).0.clone()
    };
    order.retain(|&part| {
        track(&clip.opacities, part).map_or(rig.parts[part].opacity, |keys| *round(keys, frame).0) > 0.0
    });
    let vertex = |part: usize, at: usize| {
        let offset = track(&clip.offsets, part)
            .map(|keys| round(keys, frame))
            .map_or(DVec2::ZERO, |(from, to, t)| DVec2::from(from[at]).lerp(to[at].into(), t));
        let (point, weights) =
            (DVec2::from(rig.parts[part].vertices[at]) + offset, rig.parts[part].weights.get(at));
        weights.map_or(point, |row| {
            row.iter().map(|&(bone, weight)| motions[bone].transform_point2(point) * weight).sum()
        })
    };
    order
        .into_iter()
        .map(|part| (part, (0..rig.parts[part].vertices.len()).map(|at| vertex(part, at)).collect()))
        .collect()
}

/// Checks every bone's head and tip on every frame of every clip against the document.
fn assert_bones(document: &Document, played: &Value, name_of: impl Fn(&str) -> String) {
    for clip in &document.pose_track.clips {
        let frames = played[clip.id.as_str()].as_array().unwrap();
        assert_eq!(frames.len(), clip.frames().len());
        for (number, frame) in clip.frames().zip(frames) {
            let skeleton = Frame::new(document, number).skeleton;
            for bone in &document.armature.bones {
                let (ours, [x, y, tip_x, tip_y]) = (
                    skeleton.segment(bone),
                    serde_json::from_value(frame["bones"][name_of(bone.id.as_str())].clone()).unwrap(),
                );
                let error = ours.0.distance(DVec2::new(x, y)).max(ours.1.distance(DVec2::new(tip_x, tip_y)));
                assert!(error < 0.1, "{:?} on frame {number} is {error} px off", bone.id);
            }
        }
    }
}

#[test]
fn our_rig_has_the_bones_depths_and_symbols_of_every_frame() {
    for document in [fox(), odd()] {
        let rig = rig_of(&document);
        let frame = |clip: &Clip, frame: u32| {
            let ends = rig.bones.iter().zip(matrices(&rig, clip, frame)).map(|(bone, own)| {
                (
                    bone.name.clone(),
                    json!(
                        [own.translation, own.transform_point2(DVec2::X * bone.length)]
                            .map(Into::<[f64; 2]>::into)
                            .as_flattened()
                    ),
                )
            });
            json!({"bones": Value::Object(ends.collect())})
        };
        assert_bones(
            &document,
            &Value::Object(
                rig.clips
                    .iter()
                    .map(|clip| (clip.name.clone(), (0..clip.frames).map(|at| frame(clip, at)).collect()))
                    .collect(),
            ),
            str::to_owned,
        );
        assert!(rig.clips[0].order.len() > 1);
        for number in 0..rig.clips[0].frames {
            let symbols = shown(&rig, &rig.clips[0], number)
                .into_iter()
                .filter_map(|(part, _)| rig.parts[part].symbol.clone());
            assert_eq!(
                std::collections::BTreeMap::from_iter(symbols.map(|own| (own.swap, own.symbol))),
                std::collections::BTreeMap::from_iter(Frame::new(&document, number).showing.symbols.clone())
            );
        }
    }
}

#[test]
fn a_mesh_carries_its_line_to_where_bones_a_corrective_and_a_lattice_put_it() {
    let push = json!({"op": "repair", "mode": "push", "path": [[128, 128, 1], [140, 116, 1]], "radius": 60, "strength": 1});
    let document = sheet(json!([
        arm(), line(&[[28, 128], [228, 128]], json!({})), bind(), {"op": "setSkinning", "keepVolume": true}, {"op": "addLattice", "id": "L", "bones": ["upper"]},
        dial(), into(json!({"stop": "turn"}), json!([push])), key(0, json!({"lower": {"rotate": 0}})), key(4, json!({"lower": {"rotate": 100}, "L 2.2": {"translate": [0, 3]}})),
    ]));
    let rig = rig_of(&document);
    assert!(
        rig.parts.len() == 1 && rig.clips.len() == 1 && rig.notes.iter().any(|note| note.contains("“turn”"))
    );
    let rest = Vec::from_iter(rig.parts[0].vertices.iter().map(|&own| DVec2::from(own)));
    let mut errors = Vec::new();
    for frame in [2, 4] {
        let posed = shown(&rig, &rig.clips[0], frame).remove(0).1;
        for (stored, live) in
            marks_of(&document)[0].form.positions().into_iter().zip(points(&document, frame, 0))
        {
            let carried = rig.parts[0].triangles.iter().find_map(|&[a, b, c]| {
                let share = DAffine2::from_cols(rest[b] - rest[a], rest[c] - rest[a], rest[a])
                    .inverse()
                    .transform_point2(stored);
                (share.min_element() > -1e-9 && share.element_sum() < 1.0 + 1e-9)
                    .then(|| posed[a] + (posed[b] - posed[a]) * share.x + (posed[c] - posed[a]) * share.y)
            });
            errors.push(carried.unwrap().distance(live));
        }
    }
    // A cell is 3.3 px here, and rounds the corner of the elbow by less than half of that.
    assert!(
        errors.iter().all(|&own| own < 1.6) && errors.iter().sum::<f64>() / (errors.len() as f64) < 0.3,
        "{errors:?}"
    );
}

#[test]
fn a_rig_that_is_made_of_baked_drawings_says_so() {
    let says = |document: &Document| {
        rig_of(document).notes.iter().any(|note| note.contains("no bone moves: “baked”"))
    };
    assert!(says(&edit(&odd(), bake(0, 1))) && !says(&odd()));
}

#[test]
fn the_published_schema_is_the_present_one() {
    assert_eq!(
        read_json(&repository().join("docs/rig.schema.json")),
        json!(lightbox_io::export::rig::schema())
    );
}

#[track_caller]
fn quietly(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !said.contains("ERROR") && !said.contains("Error"), "{said}");
    output
}

fn play_in_godot(document: &Document, folder: &Path, pictures: &[u32]) -> Value {
    let godot = repository().join("target/godot/godot");
    std::fs::write(
        folder.join("override.cfg"),
        "[rendering]\nenvironment/defaults/default_clear_color=Color(1, 1, 1, 1)\n",
    )
    .unwrap();
    quietly(Command::new(&godot).args(["--headless", "--import", "--path"]).arg(folder));
    let mut command = Command::new("xvfb-run");
    command
        .args(["-a", "-s", "-screen 0 1600x1200x24"])
        .arg(godot)
        .args("--audio-driver Dummy --rendering-driver opengl3 --path".split(' '))
        .arg(folder);
    command
        .arg("-s")
        .arg(repository().join("tests/engines/check.gd"))
        .args(["--", "art.tscn"])
        .arg(document.timing.fps.to_string());
    quietly(command.args(pictures.iter().map(u32::to_string)));
    read_json(&folder.join("played.json"))
}

/// The share of the 4 px squares with any art in which the pictures differ plainly.
fn unlike(ours: &Image, theirs: &Image) -> f64 {
    assert_eq!(ours.size, theirs.size);
    let mean = |image: &Image, x: u32, y: u32| {
        (0..16).map(|at| Color(image.pixel(x + at % 4, y + at / 4)).to_unit()).sum::<glam::Vec4>() / 16.0
    };
    let squares = (0..ours.size.y / 4).flat_map(|y| {
        (0..ours.size.x / 4).map(move |x| [ours, theirs].map(|image| mean(image, 4 * x, 4 * y)))
    });
    let painted = Vec::from_iter(squares.filter(|both| both.iter().any(|own| own.min_element() < 0.98)));
    painted.iter().filter(|[a, b]| (a - b).abs().max_element() > 0.2).count() as f64 / painted.len() as f64
}

#[test]
#[ignore = "needs Godot and Xvfb"]
fn godot_plays_the_fox_and_odd_names_with_our_bones_and_our_picture() {
    for (mut document, pictures) in [(fox(), vec![0, 6, 17, 27]), (odd(), vec![5])] {
        let folder = exported(&document, &Options::new(Format::Godot), "out");
        assert_bones(
            &document,
            &play_in_godot(&document, &folder.path().join("out"), &pictures),
            str::to_owned,
        );
        document.canvas.background = Some(Color::WHITE);
        for frame in pictures {
            let (theirs, name) = (
                read_png(&folder.path().join(format!("out/frame_{frame}.png"))),
                format!("target/godot/frame_{frame}.png"),
            );
            lightbox_io::export::png(&theirs, &repository().join(name)).unwrap();
            let [same, next] = [frame, frame + 1].map(|frame| unlike(&picture(&document, frame), &theirs));
            assert!(same < 0.02 && next > 0.1, "frame {frame}: {same}, {next}");
        }
    }
}

#[test]
#[ignore = "needs Node.js and the DragonBones runtime"]
fn a_dragonbones_runtime_has_our_bones_vertices_depths_and_symbols() {
    for document in [fox(), odd()] {
        let folder = exported(&document, &Options::new(Format::DragonBones), "out");
        let mut node = Command::new("node");
        node.arg(repository().join("tests/engines/check.mjs")).arg(repository().join("target/dragonbones"));
        let played: Value = serde_json::from_slice(
            &quietly(node.args(["ske", "tex"].map(|own| folder.path().join(format!("out/art_{own}.json")))))
                .stdout,
        )
        .unwrap();
        assert_bones(&document, &played, |name| name.replace("constructor", "constructor 2"));
        let rig = lightbox_io::export::dragonbones_rig(
            lightbox_io::export::Source { name: "art", document: &document },
            &Options::new(Format::DragonBones),
            &Default::default(),
        )
        .unwrap()
        .0;
        for (clip, frame) in
            rig.clips.iter().flat_map(|clip| (0..clip.frames).map(move |frame| (clip, frame)))
        {
            let (ours, theirs): (_, Vec<(String, Vec<f64>)>) = (
                shown(&rig, clip, frame),
                serde_json::from_value(played[&clip.name][frame as usize]["slots"].clone()).unwrap(),
            );
            assert_eq!(
                Vec::from_iter(ours.iter().map(|own| &rig.parts[own.0].name)),
                Vec::from_iter(theirs.iter().map(|own| &own.0)),
                "frame {frame}"
            );
            for ((_, ours), (name, theirs)) in ours.iter().zip(&theirs) {
                let error = ours
                    .iter()
                    .zip(theirs.chunks(2))
                    .map(|(ours, theirs)| ours.distance(DVec2::from_slice(theirs)))
                    .fold(0.0, f64::max);
                assert!(
                    error < 0.1 && theirs.len() == 2 * ours.len(),
                    "{name} on frame {frame} is {error} px off"
                );
            }
        }
    }
}

#[test]
fn a_big_dragonbones_rig_is_coarsened_to_fit() {
    let hatch = (0..160).map(|row| {
        line(
            &[[10, 6 + 12 * row], [1990, 6 + 12 * row]],
            json!({"weights": {"upper": [1, 0], "lower": [0, 1]}}),
        )
    });
    let document =
        sheet(json!([{"op": "setCanvas", "width": 1000, "height": 1000}, arm(), Vec::from_iter(hatch)]));
    let floats = |rig: &Rig| {
        rig.parts
            .iter()
            .map(|part| 4 * part.vertices.len() + 3 * part.weights.iter().map(Vec::len).sum::<usize>())
            .sum::<usize>()
    };
    let source = lightbox_io::export::Source { name: "art", document: &document };
    let fitted =
        lightbox_io::export::dragonbones_rig(source, &Options::new(Format::DragonBones), &Default::default())
            .unwrap()
            .0;
    assert!(floats(&rig_of(&document)) > 65_536 && (20_000..65_536).contains(&floats(&fitted)));
    assert!(fitted.notes.iter().any(|note| note.contains("format's limits")));
}

#[test]
fn no_name_leads_out_of_the_folder() {
    for format in [Format::Sheet, Format::Rig, Format::Godot, Format::DragonBones] {
        let (folder, document) = (tempfile::tempdir().unwrap(), odd());
        let source = lightbox_io::export::Source { name: "../../a\"b\\", document: &document };
        lightbox_io::export::export(
            &[source],
            &Options::new(format),
            &folder.path().join("in/out"),
            &Default::default(),
        )
        .unwrap();
        let files = crate::export::files_in(folder.path());
        assert!(
            files.len() >= 2 && files.keys().all(|file| file.parent() == Some(Path::new("in/out"))),
            "{:?}",
            files.keys()
        );
    }
}
