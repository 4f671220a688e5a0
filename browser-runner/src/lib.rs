//! Takes samples in Chrome through chromedriver.

pub mod peers;
pub mod site;
