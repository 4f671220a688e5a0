//! Which dynamic attributes are set as DOM properties.
