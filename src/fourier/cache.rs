//! The plans that were used last, within a bound on their memory.

use std::any::Any;
use std::sync::{Arc, Mutex};

use super::recipe::Form;
use crate::error::Result;
use crate::lock;
use crate::process_local::ProcessLocal;
use crate::tuning::{MOST_TRANSFORM_PLAN_BYTES, MOST_TRANSFORM_PLANS};

/// A form and a number of points. Plans of the two precisions differ in type.
pub type Key = (Form, usize);

pub trait Cached: Any + Send + Sync {
    fn bytes(&self) -> usize;
}

/// The latest comes last.
static PLANS: ProcessLocal<Mutex<Vec<Entry>>> = ProcessLocal::new();

struct Entry {
    key: Key,
    bytes: usize,
    plan: Arc<dyn Any + Send + Sync>,
}

/// No lock is held while `make` runs, so two threads may both make the same plan.
pub fn get_or_make<P: Cached>(key: Key, make: impl FnOnce() -> Result<P>) -> Result<Arc<P>> {
    if let Some(plan) = find(key) {
        return Ok(plan);
    }
    let plan = Arc::new(make()?);
    keep(Entry { key, bytes: plan.bytes(), plan: plan.clone() });
    Ok(plan)
}

fn find<P: Cached>(key: Key) -> Option<Arc<P>> {
    let mut plans = lock(PLANS.get());
    let position = plans.iter().rposition(|entry| entry.key == key && entry.plan.is::<P>())?;
    plans[position..].rotate_left(1);
    plans.last()?.plan.clone().downcast().ok()
}

fn keep(entry: Entry) {
    if entry.bytes > MOST_TRANSFORM_PLAN_BYTES {
        return;
    }
    let mut plans = lock(PLANS.get());
    plans.push(entry);
    let bytes = |plans: &[Entry]| plans.iter().map(|entry| entry.bytes).sum::<usize>();
    while plans.len() > MOST_TRANSFORM_PLANS || bytes(&plans) > MOST_TRANSFORM_PLAN_BYTES {
        plans.remove(0);
    }
}
