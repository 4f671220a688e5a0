//! Where a run was measured.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The machine and the tools. Samples from different environments are never pooled.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Environment {
    /// planlab's version.
    pub planlab: String,
    pub os: String,
    pub os_version: String,
    pub cpu: String,
    pub cores: usize,
    pub memory_bytes: u64,
    /// Name and version, such as `chrome 156.0.8078.73`. A native run has none.
    pub browser: Option<String>,
    /// Anything else worth printing, by name: the driver, valgrind, the build profile.
    pub tools: BTreeMap<String, String>,
}

impl Environment {
    /// This machine, with no browser.
    pub fn detect() -> Self {
        let system = System::new_with_specifics(
            RefreshKind::nothing()
                .with_cpu(CpuRefreshKind::nothing())
                .with_memory(MemoryRefreshKind::nothing().with_ram()),
        )
        .ok();
        let cpu = system.as_ref().and_then(|system| system.cpus().first());
        Self {
            planlab: env!("CARGO_PKG_VERSION").to_owned(),
            os: System::name().unwrap_or_else(|_| std::env::consts::OS.to_owned()),
            os_version: System::os_version().unwrap_or_default(),
            cpu: cpu
                .map_or("unknown CPU", |cpu| cpu.brand().trim())
                .to_owned(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory_bytes: system.as_ref().map_or(0, System::total_memory),
            browser: None,
            tools: BTreeMap::new(),
        }
    }
}
