//! One request to a model, with its retries.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lightbox_core::Progress;
use serde_json::Value;
use ureq::tls::TlsConfig;

use super::key::key_for;
use super::prompt::Prompt;
use super::{Failure, Provider};

const ATTEMPTS: u32 = 3;
/// A server that asks for a longer wait is not tried again.
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MOST_BYTES: u64 = 4 << 20;
/// The most letters of a server's own words that are shown.
const MOST_QUOTED: usize = 300;

/// What the server did, and how long to wait if it is worth trying again.
type Setback = (String, Option<Duration>);

/// Gives what the model wrote. Once cancelled it sends nothing more, but cannot call back what it has sent.
pub(super) fn ask(provider: &Provider, prompt: &Prompt, progress: &Progress) -> Result<String, Failure> {
    if provider.model.trim().is_empty() {
        return Err(Failure::Setting("no model is named".to_owned()));
    }
    let (endpoint, host, key, body) =
        (provider.endpoint()?, provider.host()?, key_for(provider)?, provider.request(prompt).to_string());
    #[expect(
        deprecated,
        reason = "the other provider adds post-quantum key exchange, and minutes of C to every cold build"
    )]
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    // A redirect would take the art somewhere that the artist was not told of.
    let config = ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).tls_config(tls);
    let config = config
        .timeout_global(Some(Duration::from_secs(provider.timeout.into())))
        .proxy(ureq::Proxy::try_from_env().filter(|_| !provider.is_local()));
    let (agent, mut attempt, mut due) = (config.build().new_agent(), 1, Instant::now());
    loop {
        while !progress.is_cancelled() && Instant::now() < due {
            std::thread::sleep(Duration::from_millis(20));
        }
        if progress.is_cancelled() {
            return Err(Failure::Cancelled);
        }
        let request = provider
            .headers()
            .iter()
            .fold(agent.post(&endpoint), |request, (name, value)| request.header(*name, *value));
        let request =
            key.iter().fold(request, |request, key| request.header("authorization", format!("Bearer {key}")));
        let pause = Duration::from_millis(250 << attempt);
        match read(request.content_type("application/json").send(&body), provider, pause) {
            Ok(text) => return Ok(text),
            Err((_, Some(wait))) if attempt < ATTEMPTS && wait <= LONGEST_WAIT => {
                (attempt, due) = (attempt + 1, Instant::now() + wait)
            }
            Err((what, _)) => {
                // Some servers repeat the key that they refuse.
                let what = key.iter().fold(what, |what, key| what.replace(key, "[the key]"));
                return Err(Failure::Server {
                    host,
                    what: what.chars().filter(|own| !own.is_control()).take(MOST_QUOTED).collect(),
                });
            }
        }
    }
}

fn read(
    response: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
    provider: &Provider,
    pause: Duration,
) -> Result<String, Setback> {
    let broken = |error, what: &str| match error {
        ureq::Error::Timeout(_) => (format!("did not answer within {} s", provider.timeout), None),
        ureq::Error::BodyExceedsLimit(_) => (format!("sent more than {} MB", MOST_BYTES >> 20), None),
        ureq::Error::Io(error) => (format!("{what}: {error}"), Some(pause)),
        error => (format!("{what}: {error}"), None),
    };
    let (head, mut body) = response.map_err(|error| broken(error, "cannot be reached"))?.into_parts();
    let reply = serde_json::from_slice::<Value>(
        &body
            .with_config()
            .limit(MOST_BYTES)
            .read_to_vec()
            .map_err(|error| broken(error, "broke off its reply"))?,
    );
    if head.status.is_success() {
        let reply =
            reply.map_err(|_| ("sent something that is not JSON; check the address".to_owned(), None))?;
        return provider.text_of(&reply).map_err(|what| (what, None));
    }
    let (reply, status) = (reply.unwrap_or_default(), head.status.as_u16());
    let words = reply["error"]["message"]
        .as_str()
        .or(reply["error"].as_str())
        .map(|words| format!(": {words}"))
        .unwrap_or_default();
    let what = match status {
        401 | 403 => "refused the key",
        429 => "is limiting the rate of requests",
        300..=399 => "has moved, and is not followed",
        500.. => "has a fault or is overloaded",
        _ => "refused the request",
    };
    let asked = head
        .headers
        .get("retry-after")
        .and_then(|value| Duration::try_from_secs_f64(value.to_str().ok()?.parse().ok()?).ok());
    Err((
        format!("{what} ({status}){words}"),
        matches!(status, 408 | 409 | 429 | 500..).then(|| asked.unwrap_or(pause)),
    ))
}
