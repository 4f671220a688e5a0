//! The browser executor against a real Chrome, on pages whose behaviour is planted.

mod catalogue;
mod failures;
mod pages;
#[cfg(target_os = "linux")]
mod processes;
mod support;
mod table;
mod targets;
