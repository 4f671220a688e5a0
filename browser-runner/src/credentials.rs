//! Keeps the user and the password of a URL out of everything that planlab writes.

use percent_encoding::percent_decode_str;
use url::Url;

const PLACEHOLDER: &str = "CREDENTIALS@";

/// `text` with a placeholder for the user and password of each URL in it. The user goes too,
/// since it may be a token.
pub fn without_credentials(text: &str) -> String {
    let hide = |rest: &str| {
        let authority = rest.split(['/', '?', '#', '\n']).next().unwrap_or_default();
        match authority.rfind('@') {
            Some(at) => format!("{PLACEHOLDER}{}", &rest[at + 1..]),
            None => rest.to_owned(),
        }
    };
    let mut parts = text.split("://");
    let before = parts.next().map(String::from);
    let parts: Vec<_> = before.into_iter().chain(parts.map(hide)).collect();
    parts.join("://")
}

/// The URL without its credentials, and those as the `user:password` of basic authentication.
pub(crate) fn split(url: &Url) -> (Url, Option<Vec<u8>>) {
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    let mut bare = url.clone();
    // These fail only for a URL that cannot have credentials.
    let _ = (bare.set_username(""), bare.set_password(None));
    let credentials = (bare != *url).then(|| percent_decode_str(&pair).collect());
    (bare, credentials)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_credentials_is_hidden_and_nothing_else() {
        for secret in ["ann:pw", "t0ken", ":pw", "a%40b:p%2Fw", "a:p@w", "a:p w"] {
            let text = format!("--webdriver=https://{secret}@grid/wd http://{secret}@b");
            let hidden = "--webdriver=https://CREDENTIALS@grid/wd http://CREDENTIALS@b";
            assert_eq!(without_credentials(&text), hidden);
        }
        for text in [
            "peer:ember@7",
            "http://host/@scope/app",
            "http://host?to=a@b",
        ] {
            assert_eq!(without_credentials(text), text);
        }
    }
}
