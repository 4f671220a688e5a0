//! A report's `index.html`, opened from disk in the real browser.

use std::path::Path;
use std::time::Duration;

use planlab_reports::Report;
use planlab_rounds::{SampleError, load, write_report};
use serde_json::json;
use url::Url;

use crate::Options;
use crate::browser::Browser;
use crate::chrome::Tab;

const LOADED: &str = "new Promise((done) => document.readyState === 'complete' ? done() : addEventListener('load', () => done()))";

/// The contrast ratios of the text, the verdicts and the plots' labels with the page's background.
const CONTRASTS: &str = r"(() => {
  const linear = (value) => (value /= 255) <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
  const light = (colour) => {
    const [r, g, b] = colour.match(/[\d.]+/g).map(linear);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paper = light(getComputedStyle(document.body).backgroundColor);
  const inks = [...document.querySelectorAll('h1, p, a, td, svg text')].map((element) => {
    const style = getComputedStyle(element);
    return light(element instanceof SVGElement ? style.fill : style.color);
  });
  return [paper, Math.min(...inks.map((ink) => Math.max(ink / paper, paper / ink)))];
})()";

/// Opens the report of the frozen fixture, with one target renamed as a hostile user might.
fn on_the_page(test: impl AsyncFnOnce(&mut Tab) -> Result<(), SampleError>) {
    let fixture =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../reports/tests/fixtures/format-1.json");
    let mut runs = load(&fixture).unwrap();
    runs[0].targets[1].name = "<i>plan".into();
    let folder = tempfile::tempdir().unwrap();
    let report = Report::new(runs);
    write_report(folder.path(), report.runs(), &report.files().unwrap()).unwrap();
    let url = Url::from_file_path(folder.path().join("index.html")).unwrap();

    let mut browser = Browser::start(Options::default(), false).unwrap();
    let visit = async |tab: &mut Tab, _: &_| {
        tab.navigate(url.as_str()).await?;
        tab.evaluate::<()>(LOADED).await?;
        test(tab).await
    };
    browser.attempt(Duration::from_secs(120), visit).unwrap();
}

async fn press(tab: &Tab, key: &str, code: u8, text: &str) -> Result<(), SampleError> {
    for kind in ["keyDown", "keyUp"] {
        let event = json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
        tab.cdp("Input.dispatchKeyEvent", event).await?;
    }
    Ok(())
}

#[test]
fn it_fetches_nothing_and_is_readable_in_light_and_dark_and_on_a_phone() {
    on_the_page(async |tab| {
        let foreign = "performance.getEntriesByType('resource').length + document.querySelectorAll('i').length";
        assert_eq!(tab.evaluate::<usize>(foreign).await?, 0);
        let title: String = tab
            .evaluate("document.querySelector('h1').textContent")
            .await?;
        assert!(title.starts_with("<i>plan against base"), "{title}");

        for (scheme, is_dark) in [("light", false), ("dark", true)] {
            let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
            tab.cdp("Emulation.setEmulatedMedia", media).await?;
            let [paper, contrast]: [f64; 2] = tab.evaluate(CONTRASTS).await?;
            assert_eq!(paper < 0.5, is_dark);
            assert!(contrast >= 4.5, "{scheme}: {contrast}");
        }

        let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 2, "mobile": true});
        tab.cdp("Emulation.setDeviceMetricsOverride", phone).await?;
        let width = "document.querySelectorAll('details').forEach((it) => (it.open = true)); document.documentElement.scrollWidth";
        assert_eq!(tab.evaluate::<usize>(width).await?, 360);
        Ok(())
    });
}

#[test]
fn the_keyboard_reaches_every_link_and_opens_a_row() {
    on_the_page(async |tab| {
        let links: usize = tab.evaluate("document.links.length").await?;
        let mut reached = 0;
        for _ in 0..100 {
            press(tab, "Tab", 9, "").await?;
            let focus = "['a:focus-visible', 'details:not([open]) > :focus-visible'].map((it) => document.activeElement.matches(it))";
            let [is_link, is_closed_row]: [bool; 2] = tab.evaluate(focus).await?;
            reached += usize::from(is_link);
            if is_closed_row {
                break;
            }
        }
        assert!(links > 0 && reached == links, "{reached} of {links}");
        press(tab, "Enter", 13, "\r").await?;
        let is_open = "document.activeElement.parentElement.open === true";
        assert!(tab.evaluate::<bool>(is_open).await?);
        Ok(())
    });
}
