//! Run files, the round schedule, statistics, tables and plots.
