//! The key for a server. It is read when a call is made, and kept nowhere but in the system's key store.

use super::{Api, Failure, Provider};

pub const KEY_VARIABLE: &str = "LIGHTBOX_AI_KEY";

/// Keys are kept by host, so that changing the address cannot send one to another server.
fn entry(provider: &Provider) -> Result<keyring::Result<keyring::Entry>, Failure> {
    Ok(keyring::Entry::new("Lightbox", &provider.host()?))
}

pub fn store_key(provider: &Provider, key: &str) -> Result<(), Failure> {
    let stored = entry(provider)?.and_then(|entry| entry.set_password(key));
    stored.map_err(|_| {
        Failure::Setting(format!("the system's key store does not answer, so put the key in {KEY_VARIABLE}"))
    })
}

/// Nothing if there is none, as local servers need none.
pub(super) fn key_for(provider: &Provider) -> Result<Option<String>, Failure> {
    let is_makers = provider.host()? == Provider::new(provider.api).host()?;
    let makers = is_makers.then_some(if provider.api == Api::Anthropic {
        "ANTHROPIC_API_KEY"
    } else {
        "OPENAI_API_KEY"
    });
    let mut variables = [KEY_VARIABLE].into_iter().chain(makers).filter_map(|name| std::env::var(name).ok());
    let key = variables
        .find(|key| !key.trim().is_empty())
        .or_else(|| entry(provider).ok()?.ok()?.get_password().ok());
    match (key.map(|key| key.trim().to_owned()), makers) {
        (None, Some(name)) => Err(Failure::Setting(format!(
            "there is no key for {}; store one, or set {name}",
            provider.host()?
        ))),
        (Some(_), _) if provider.endpoint()?.scheme_str() != Some("https") && !provider.is_local() => {
            Err(Failure::Setting("a key is sent only over https, or to this computer".to_owned()))
        }
        (key, _) => Ok(key),
    }
}
