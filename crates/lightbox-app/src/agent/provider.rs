//! Where a model is, and the two forms of request and reply.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::http::Uri;

use super::Failure;
use super::prompt::{Part, Prompt};

const ANTHROPIC_VERSION: &str = "2026-10-21";
/// The Messages API needs a limit. Compatible servers disagree on the name of theirs, so they are given none.
const MOST_TOKENS: u32 = 16_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// The Anthropic Messages API.
    Anthropic,
    /// The chat completions of OpenAI, or of any server that is compatible.
    Openai,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provider {
    pub api: Api,
    /// What comes before `/messages` or `/chat/completions`.
    pub url: String,
    pub model: String,
    /// The seconds that one attempt may take.
    pub timeout: u32,
}

impl Api {
    /// Its makers' own.
    pub fn url(self) -> &'static str {
        match self {
            Self::Anthropic => "https://api.anthropic.com/v1",
            Self::Openai => "https://api.openai.com/v1",
        }
    }
}

impl Provider {
    pub const TIMEOUT: u32 = 300;

    pub fn new(api: Api) -> Self {
        Self { api, url: api.url().to_owned(), model: String::new(), timeout: Self::TIMEOUT }
    }

    pub(super) fn endpoint(&self) -> Result<Uri, Failure> {
        let path = if self.api == Api::Anthropic { "messages" } else { "chat/completions" };
        let uri = format!("{}/{path}", self.url.trim().trim_end_matches('/')).parse::<Uri>().ok();
        // A password in the address would be kept with the preferences.
        let is_plain = |uri: &Uri| {
            matches!(uri.scheme_str(), Some("http" | "https"))
                && uri.query().is_none()
                && uri.authority().is_some_and(|own| !own.as_str().contains('@'))
        };
        uri.filter(is_plain).ok_or_else(|| {
            Failure::Setting(format!(
                "the server's address should be like {}, with no name, password or query",
                self.api.url()
            ))
        })
    }

    /// With its port, if that is given.
    pub fn host(&self) -> Result<String, Failure> {
        Ok(self.endpoint()?.authority().map(|own| own.as_str().to_lowercase()).unwrap_or_default())
    }

    pub fn is_local(&self) -> bool {
        let is_loopback = |host: &str| {
            host == "localhost"
                || host
                    .trim_matches(['[', ']'])
                    .parse::<std::net::IpAddr>()
                    .is_ok_and(|own| own.is_loopback())
        };
        self.endpoint().is_ok_and(|uri| uri.host().is_some_and(is_loopback))
    }

    pub(super) fn headers(&self) -> &'static [(&'static str, &'static str)] {
        if self.api == Api::Anthropic { &[("anthropic-version", ANTHROPIC_VERSION)] } else { &[] }
    }

    pub(super) fn request(&self, prompt: &Prompt) -> Value {
        let part = |part: &Part| match (part, self.api) {
            (Part::Text(text), _) => json!({"type": "text", "text": text}),
            (Part::Png(data), Api::Anthropic) => {
                json!({"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": data}})
            }
            (Part::Png(data), Api::Openai) => {
                json!({"type": "image_url", "image_url": {"url": format!("data:image/png;base64,{data}")}})
            }
        };
        let (model, user) = (
            self.model.trim(),
            json!({"role": "user", "content": Vec::from_iter(prompt.parts.iter().map(part))}),
        );
        match self.api {
            Api::Anthropic => {
                json!({"model": model, "max_tokens": MOST_TOKENS, "system": prompt.system, "messages": [user]})
            }
            Api::Openai => {
                json!({"model": model, "messages": [{"role": "system", "content": prompt.system}, user]})
            }
        }
    }

    /// What the model wrote, or what the server did instead.
    pub(super) fn text_of(&self, reply: &Value) -> Result<String, String> {
        let (choice, blocks) = (&reply["choices"][0], reply["content"].as_array());
        let (reason, text) = match self.api {
            Api::Anthropic => (
                &reply["stop_reason"],
                blocks.map(|blocks| blocks.iter().filter_map(|block| block["text"].as_str()).collect()),
            ),
            Api::Openai => {
                (&choice["finish_reason"], choice["message"]["content"].as_str().map(str::to_owned))
            }
        };
        match (reason.as_str(), choice["message"]["refusal"].as_str().filter(|words| !words.is_empty())) {
            (_, Some(words)) => Err(format!("says that the model refused: {words}")),
            (Some("refusal" | "content_filter"), _) => Err("says that the model refused".to_owned()),
            (Some("max_tokens" | "model_context_window_exceeded" | "length"), _) => {
                Err("cut the reply off at the model's limit; ask for less at once".to_owned())
            }
            _ => text.ok_or_else(|| {
                "sent a reply with no message in it; check the address and the kind of server".to_owned()
            }),
        }
    }
}
