//! What it costs to load a table app: its bytes, and the time to its first paint.

use std::io::{self, Read};
use std::time::Duration;

use axum::body::Bytes;
use planlab_rounds::{Measurement, Metric, Part};
use serde_json::json;

use super::{Result, Visit, table};
use crate::Action;
use crate::error::{transient, wrong};
use crate::server::Served;

/// As js-framework-benchmark waits, so that what an app fetches late is counted.
const NETWORK_IDLE: Duration = Duration::from_millis(500);

/// js-framework-benchmark's server sends shorter files as they are.
const SHORTEST_COMPRESSED: usize = 1024;

/// The files that the app loads, other than the styles that all apps share.
pub(crate) async fn files(visit: &mut Visit<'_>, action: &Action) -> Result<Vec<Bytes>> {
    table::open(visit).await?;
    visit.server.idle(NETWORK_IDLE).await;
    table::perform(visit.tab, [action]).await?;
    visit.server.idle(NETWORK_IDLE).await;
    let mut served = visit.server.served();
    served.retain(|path, _| !path.starts_with("/css/"));
    let read = |(path, file): (&String, &Served)| {
        file.read()
            .map_err(|error| wrong(format!("cannot read {path}: {error}")))
    };
    served.iter().map(read).collect()
}

/// Compresses each file by itself, at the highest level.
pub(crate) fn size(files: &[Bytes]) -> Result<Measurement> {
    let kib = |compress: fn(&[u8]) -> Box<dyn Read + '_>| -> Result<f64> {
        let length = |file: &Bytes| match file.len() {
            short @ ..SHORTEST_COMPRESSED => Ok(short as u64),
            _ => io::copy(&mut compress(file), &mut io::sink()).map_err(transient),
        };
        Ok(files.iter().map(length).sum::<Result<u64>>()? as f64 / 1024.0)
    };
    let raw = kib(|file| Box::new(file))?;
    let gzip = kib(|file| {
        Box::new(flate2::read::GzEncoder::new(
            file,
            flate2::Compression::best(),
        ))
    })?;
    let brotli = kib(|file| Box::new(brotli::CompressorReader::new(file, 1 << 16, 11, 22)))?;
    Ok(Measurement::of(Metric::Size, brotli)
        .with_part(Part::Raw, raw)
        .with_part(Part::Gzip, gzip)
        .with_part(Part::Brotli, brotli))
}

pub(crate) async fn first_paint(
    visit: &mut Visit<'_>,
    action: &Action,
    throttle: f64,
) -> Result<Measurement> {
    table::begin_loading(visit, throttle).await?;
    visit.tab.awaited = "the first paint".into();
    let time = table::SCRIPT
        .call(visit.tab, "firstPaint", json!([]))
        .await?;
    visit.tab.set_throttle(1.0).await?;
    // An app that paints early and does not work must not get a timing.
    table::finish_loading(visit).await?;
    table::perform(visit.tab, [action]).await?;
    Ok(Measurement::of(Metric::FirstPaint, time))
}
