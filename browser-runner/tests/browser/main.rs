//! The browser executor against a real Chrome, on pages whose behaviour is planted.

mod catalogue;
#[cfg(target_os = "linux")]
mod duets;
mod failures;
mod host;
mod isolation;
mod pages;
#[cfg(target_os = "linux")]
mod processes;
mod remote;
mod support;
mod table;
mod targets;
