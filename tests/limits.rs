//! Past each limit comes a refusal that names it, from a script and from a file alike.

use std::io::Write;

use lightbox_core::limits;
use lightbox_io::format;
use lightbox_io::import::svg_from_bytes;
use serde_json::{Value, json};

use crate::support::*;

fn bones(count: usize, is_chain: bool) -> Value {
    let parent = |number: usize| (is_chain && number > 0).then(|| (number - 1).to_string());
    (0..count).map(|number| bone(&number.to_string(), parent(number).as_deref(), [0, 0], [9, 0])).collect()
}

fn refusal_of_file(document: &lightbox_core::Document, change: impl FnOnce(&mut Value)) -> String {
    let mut file = serde_json::from_str(&saved(document)).unwrap();
    change(&mut file);
    format::read(&file.to_string()).unwrap_err().to_string()
}

#[test]
fn bones_are_limited_in_number_and_in_depth() {
    for (most, is_chain, reason) in
        [(limits::BONES, false, "at most 4096 bones"), (limits::NESTING, true, "more than 256 bones deep")]
    {
        let (full, last) = (reloaded(&sheet(bones(most, is_chain))), (most - 1).to_string());
        assert_refused(&full, bone("more", Some(&last), [0, 0], [9, 0]), reason);
        let more = json!({"id": "more", "parent": last, "head": [0, 0], "tip": [9, 0]});
        assert!(
            refusal_of_file(&full, |file| file["armature"]["bones"].as_array_mut().unwrap().push(more))
                .contains(reason)
        );
    }
}

#[test]
fn dabs_and_points_are_limited() {
    let long = || line(&[[0, 0], [490_000, 0]], json!({}));
    let full = reloaded(&sheet((0..51).map(|_| long()).collect()));
    assert_refused(&full, long(), "dabs; the most is 50000000");
    let longer = |file: &mut Value| {
        file["seeds"].as_array_mut().unwrap().fill(json!({"points": [[0, 0, 1], [500_000, 0, 1]]}))
    };
    assert!(refusal_of_file(&full, longer).contains("dabs; the most is"));

    let mut file = saved(&sheet(line(&[[1, 1]], json!({}))));
    file = file.replace("[1.0,1.0,1.0]", &["[1,1,1]"].repeat(limits::POINTS + 1).join(","));
    assert!(format::read(&file).unwrap_err().to_string().contains("1000001 points"));
}

#[test]
fn an_svg_cannot_swell_without_end() {
    let svg =
        |body: &str| format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{body}</svg>"#);
    let refusal = |bytes: &[u8]| svg_from_bytes(bytes, None).err().unwrap().to_string();

    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..=limits::SVG_BYTES >> 20).for_each(|_| bomb.write_all(&vec![b' '; 1 << 20]).unwrap());
    assert!(refusal(&bomb.finish().unwrap()).contains("larger than 256 MB"));

    let nested = |depth: usize| {
        svg(&format!(
            r#"{}<rect width="5" height="5"/>{}"#,
            r#"<g opacity=".999">"#.repeat(depth),
            "</g>".repeat(depth)
        ))
    };
    assert_eq!(marks_of(&svg_from_bytes(nested(100).as_bytes(), None).unwrap().document).len(), 1);
    assert!(refusal(nested(100_000).as_bytes()).contains("deep"));

    let dashed = svg(r#"<path d="M0 0H400000" stroke="red" stroke-dasharray="1"/>"#);
    assert_eq!(marks_of(&svg_from_bytes(dashed.as_bytes(), None).unwrap().document).len(), 1);
}
