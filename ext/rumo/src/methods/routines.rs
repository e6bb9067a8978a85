//! routines
