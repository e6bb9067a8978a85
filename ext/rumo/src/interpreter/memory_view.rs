//! memory_view

pub fn register(_ruby: &magnus::Ruby) -> Result<(), magnus::Error> {
    Ok(())
}
