//! Takes samples in Chrome through chromedriver.
