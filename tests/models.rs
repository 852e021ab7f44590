//! Both providers, against a server on this computer that says what each test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use lightbox_app::agent::{Api, Provider};
use lightbox_app::editor::{Command, Editor, Notice, OnSheet};
use lightbox_core::Document;
use lightbox_core::document::Role;
use serde_json::{Value, json};

use crate::editor::{drag, editor_of};
use crate::gaps::{notched, with_sheet};
use crate::support::*;

const APIS: [Api; 2] = [Api::Anthropic, Api::Openai];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const PATCH: &str = "Here it is:\n```json\n{ \"marks\": [{\"fill\": \"110,85 146,85 146,200 110,200\", \"color\": \"#00ff00\"}]}\n```";
/// In place of a reply: the connection stays open and silent.
const SILENCE: &str = "";

fn http(status: u16, headers: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}

/// `reasons` are Anthropic's and OpenAI's for why the reply ends.
fn reply(api: Api, text: &str, reasons: [&str; 2]) -> String {
    let body = match api {
        Api::Anthropic => {
            json!({"content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}], "stop_reason": reasons[0]})
        }
        Api::Openai => {
            json!({"choices": [{"message": {"content": text, "refusal": null}, "finish_reason": reasons[1]}]})
        }
    };
    http(200, "", &body.to_string())
}

fn good(api: Api, text: &str) -> String {
    reply(api, text, ["end_turn", "stop"])
}

/// Gives each reply to one request, whose head and body it passes on.
fn server(api: Api, replies: Vec<String>) -> (Provider, Receiver<(String, Value)>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}/v1/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (reply, stream) in replies.into_iter().zip(listener.incoming()) {
            let (mut stream, mut head) = (BufReader::new(stream.unwrap()), String::new());
            while stream.read_line(&mut head).unwrap() > 2 {}
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
            let body = serde_json::from_reader((&mut stream).take(length.parse().unwrap())).unwrap();
            _ = sender.send((head, body));
            _ = stream.get_mut().write_all(reply.as_bytes());
            if reply == SILENCE {
                _ = stream.read(&mut [0]);
            }
        }
    });
    (Provider { api, url, model: "painter".to_owned(), timeout: 60 }, requests)
}

fn asking(document: Document, frame: u32, provider: Provider, action: OnSheet) -> Editor {
    let mut editor = editor_of(document);
    editor.preferences.model = Some(provider);
    editor.go_to(frame);
    editor.run(Command::Sheet(action));
    editor
}

fn wait(editor: &mut Editor) {
    while editor.asked().is_some() && !editor.has_draft() {
        std::thread::sleep(Duration::from_millis(2));
        editor.tick(0.0);
    }
}

#[test]
fn a_good_reply_is_a_draft_until_it_is_accepted_as_one_step() {
    for api in APIS {
        let (provider, requests) = server(api, vec![good(api, PATCH); 2]);
        let mut editor = asking(with_sheet(), 4, provider, OnSheet::FillGaps);
        assert!(editor.asked().unwrap().starts_with("painter at 127.0.0.1:"));
        wait(&mut editor);
        assert_eq!(
            (picture(editor.document(), 4).pixel(128, 150), editor.session.has_unsaved_work()),
            (GREEN, false),
            "{:?}",
            editor.notice
        );
        editor.run(Command::Cancel);
        assert_eq!(**editor.document(), with_sheet());

        editor.run(Command::Sheet(OnSheet::FillGaps));
        editor.pointer(drag(&[[10.0, 10.0, 1.0], [40.0, 10.0, 1.0]]));
        wait(&mut editor);
        editor.run(Command::Sheet(OnSheet::Accept));
        let kept = picture(&reloaded(editor.session.history.document()), 4);
        assert_eq!(
            (kept.pixel(128, 150), alpha(&kept, 25, 10), editor.session.history.labels().0.len()),
            (GREEN, 255, 3)
        );

        let (head, body) = requests.recv().unwrap();
        let parts = body["messages"].as_array().unwrap().last().unwrap()["content"].as_array().unwrap();
        let (path, pictures) = match api {
            Api::Anthropic => {
                ("messages", parts.iter().filter(|part| part["source"]["media_type"] == "image/png").count())
            }
            Api::Openai => (
                "chat/completions",
                parts
                    .iter()
                    .filter_map(|part| {
                        part["image_url"]["url"].as_str()?.strip_prefix("data:image/png;base64,iVBOR")
                    })
                    .count(),
            ),
        };
        let facts: Value = parts
            .iter()
            .find_map(|part| serde_json::from_str(part["text"].as_str()?.strip_prefix("Facts: ")?).ok())
            .unwrap();
        assert!(
            head.starts_with(&format!("POST /v1/{path} "))
                && head.contains("anthropic-version") == (api == Api::Anthropic)
        );
        assert!(
            pictures == 3
                && body["model"] == "painter"
                && facts["gaps"][0]["part"] == "torso"
                && facts["marks"][1]["stroke"].as_str().unwrap().starts_with("112,200 80,200")
        );
    }
}

#[test]
fn a_bad_reply_changes_nothing_and_says_why() {
    for api in APIS {
        let (error, whole) = (r#"{"error": {"message": "No."}}"#, good(api, PATCH));
        let cases = [
            (vec![SILENCE.to_owned()], "did not answer within 1 s"),
            (vec![whole[..whole.len() - 20].to_owned(); 3], "broke off its reply"),
            (vec![reply(api, &PATCH[..60], ["max_tokens", "length"])], "cut the reply off"),
            (vec![reply(api, "", ["refusal", "content_filter"])], "the model refused"),
            (vec![http(401, "", error)], "refused the key (401): No."),
            (vec![http(429, "retry-after: 0\r\n", error); 3], "limiting the rate"),
            (vec![http(429, "retry-after: 3600\r\n", error)], "limiting the rate"),
            (vec![http(307, "location: /elsewhere\r\n", "")], "has moved"),
            (vec![good(api, &"x".repeat(5 << 20))], "more than 4 MB"),
            (vec![http(200, "", "<html>")], "not JSON"),
            (vec![http(200, "", "[]")], "no message"),
            (vec![good(api, "I would love to help.")], "no object with"),
            (vec![good(api, r#"{"marks": [{"stroke": 7}]}"#)], "marks[0].stroke"),
            (vec![good(api, r#"{"marks": [{"stroke": "128,150 1e30,4"}]}"#)], "far off the canvas"),
            (vec![good(api, r#"{"marks": [{"stroke": "1,1 5,5"}]}"#)], "lies in no gap"),
        ];
        for (replies, reason) in cases {
            let (count, timeout) = (replies.len(), if replies[0] == SILENCE { 1 } else { 60 });
            let (provider, requests) = server(api, [replies, vec![whole.clone()]].concat());
            let mut editor = asking(notched(), 4, Provider { timeout, ..provider }, OnSheet::FillGaps);
            wait(&mut editor);
            assert!(
                matches!(&editor.notice, Some(Notice::Problem(text)) if text.contains(reason)),
                "{reason}: {:?}",
                editor.notice
            );
            assert!(**editor.document() == notched() && requests.try_iter().count() == count, "{reason}");
        }
    }
}

#[test]
fn a_busy_server_is_tried_again_unless_the_artist_cancels() {
    for api in APIS {
        let busy = |seconds| http(529, &format!("retry-after: {seconds}\r\n"), "");
        let mut editor =
            asking(notched(), 4, server(api, vec![busy(0), good(api, PATCH)]).0, OnSheet::FillGaps);
        wait(&mut editor);
        assert!(editor.has_draft());
        let (provider, requests) = server(api, vec![busy(1), good(api, PATCH)]);
        let mut editor = asking(notched(), 4, provider, OnSheet::FillGaps);
        requests.recv().unwrap();
        editor.run(Command::Cancel);
        assert!(editor.asked().is_none() && requests.recv_timeout(Duration::from_millis(1500)).is_err());
    }
}

#[test]
fn nothing_is_sent_for_what_cannot_be_drawn_and_a_draft_goes_when_its_pose_does() {
    let (provider, requests) = server(Api::Openai, vec![good(Api::Openai, PATCH)]);
    let mut editor = asking(notched(), 0, provider, OnSheet::FillGaps);
    wait(&mut editor);
    assert!(editor.notice.is_some() && requests.try_recv().is_err());
    editor.go_to(4);
    editor.run(Command::Sheet(OnSheet::FillGaps));
    wait(&mut editor);
    editor.apply(
        "Pose",
        &lightbox_core::edit::parse_script(&json!([key(4, json!({"torso": {"rotate": 30}}))]).to_string())
            .unwrap(),
    );
    editor.tick(0.0);
    assert!(editor.asked().is_none() && marks_of(editor.document()).len() == 3);
}

/// Runs `lightbox draft` with a key, and gives what it said, the head of its request, and what it wrote.
fn draft(document: &Document, arguments: &str, reply: String) -> (String, String, Option<Document>) {
    let (folder, (provider, requests)) = (tempfile::tempdir().unwrap(), server(Api::Openai, vec![reply]));
    lightbox_io::save(document, &folder.path().join("a.lightbox")).unwrap();
    let mut command = std::process::Command::new(BINARY);
    command.current_dir(folder.path()).args(
        format!("draft a.lightbox {arguments} -o b.lightbox --api openai --model m --url {}", provider.url)
            .split(' '),
    );
    let output =
        command.env("LIGHTBOX_AI_KEY", "sk-secret").env("OPENAI_API_KEY", "sk-other").output().unwrap();
    let written = lightbox_io::load(&folder.path().join("b.lightbox")).ok();
    assert_eq!(output.status.success(), written.is_some());
    (String::from_utf8(output.stderr).unwrap(), requests.try_recv().unwrap_or_default().0, written)
}

#[test]
fn the_key_goes_to_the_server_and_nowhere_else() {
    let (said, head, written) = draft(&notched(), "gaps --layer art --frame 4", good(Api::Openai, PATCH));
    assert!(
        head.contains("authorization: Bearer sk-secret")
            && !(said + &saved(&written.unwrap())).contains("sk-")
    );
    let (said, ..) =
        draft(&notched(), "gaps --layer art --frame 4", http(401, "", r#"{"error": "sk-secret is wrong"}"#));
    assert!(said.contains("[the key] is wrong"), "{said}");
}

#[test]
fn the_same_path_drafts_completions_extremes_inbetweens_and_frames() {
    let drafted = |document: &Document, arguments, reply: Value| {
        let (said, _, written) = draft(document, arguments, good(Api::Openai, &reply.to_string()));
        written.expect(&said)
    };
    let patch = json!({"fill": "110,85 146,85 146,200 110,200", "color": "#00ff00", "part": "torso"});
    let completed = drafted(&notched(), "part --layer art --bone torso", json!({"marks": [patch]}));
    assert_eq!([0, 4].map(|frame| picture(&completed, frame).pixel(128, 150)), [[0, 0, 255, 255], GREEN]);

    let level = sheet(json!([line(&[[20, 100], [220, 100]], json!({"id": "a"})), dial()]));
    let turned = drafted(
        &level,
        "stop --layer art --stop turn",
        json!({"replaces": ["a"], "marks": [{"stroke": "20,140 220,140"}]}),
    );
    assert!(points(&turned, 2, 0).iter().all(|point| (point.y - 120.0).abs() < 0.5));

    let keys = edit(&level, line(&[[20, 200], [220, 200]], json!({"frame": 4})));
    let between =
        drafted(&keys, "inbetween --layer art --frame 2", json!({"marks": [{"stroke": "20,150 220,150"}]}));
    assert!(
        between.layers[0].drawings[&2].role == Role::Inbetween
            && width_at(&picture(&between, 2), 99) == width_at(&picture(&keys, 0), 99)
    );

    let empty = edit(&with_sheet(), json!({"op": "addLayer", "id": "clean"}));
    let whole = drafted(
        &empty,
        "frame --layer clean --frame 4",
        json!({"marks": [{"stroke": "10,30 60,30", "color": "#00ff00", "part": "arm"}]}),
    );
    assert!(
        picture(&whole, 4).pixel(30, 30) == GREEN
            && whole.layers[1].drawings[&4].marks[0].part() == Some(&"arm".into())
    );
}
