//! `Rumo.scope` and `keep`.

use std::collections::HashSet;

use magnus::r_hash::ForEach;
use magnus::rb_sys::AsRawValue;
use magnus::{RArray, RHash, Value};

use crate::call::Call;
use crate::error::{Error, Result};
use crate::interpreter::{FiberScopes, NArray, ruby, source_location, values};
use crate::scopes::{MemberId, Membership, Scope};

pub fn scope(_call: &Call) -> Result<Value> {
    if !ruby().block_given() {
        return Err(Error::argument("Rumo.scope needs a block"));
    }
    let scopes = FiberScopes::find_or_make()?;
    FiberScopes::open_in(&scopes).push(Scope::default());
    let outcome = ruby().yield_values::<_, Value>(()).map_err(Error::from);
    let ending = FiberScopes::open_in(&scopes).pop().unwrap_or_default();

    let returned = match &outcome {
        Ok(result) => Some(members_in(*result)?),
        Err(error) if error.is_exception() => Some(Vec::new()),
        // The value of a `return`, `break` or `throw` cannot be seen, and may be any of the arrays.
        Err(_) => None,
    };
    let survives = |member| returned.as_ref().is_none_or(|returned| returned.binary_search(&member).is_ok());
    let name = source_location().map_or("a Rumo.scope".into(), |place| format!("the Rumo.scope at {place}"));
    ending.end(name, survives, FiberScopes::open_in(&scopes).last_mut());
    values::keep_alive(scopes);
    outcome
}

pub fn keep(call: &Call) -> Result<Value> {
    call.this()?.with_membership(Membership::leave);
    Ok(call.receiver)
}

/// Those of a value, and of the arrays at any depth of its Arrays and Hashes, sorted. No Ruby code runs, so nothing
/// moves or dies meanwhile.
fn members_in(result: Value) -> Result<Vec<MemberId>> {
    let (mut members, mut unread, mut seen) = (Vec::new(), vec![result], HashSet::new());
    let may_hold_arrays = |&value: &Value| {
        NArray::from_value(value).is_some()
            || RArray::from_value(value).is_some()
            || RHash::from_value(value).is_some()
    };
    while let Some(value) = unread.pop() {
        if let Some(array) = NArray::from_value(value) {
            members.extend(array.with_membership(Membership::id));
        } else if let Some(list) = RArray::from_value(value).filter(|_| seen.insert(value.as_raw())) {
            unread.extend(values::entries(list).filter(may_hold_arrays));
        } else if let Some(hash) = RHash::from_value(value).filter(|_| seen.insert(value.as_raw())) {
            hash.foreach(|key: Value, entry: Value| {
                unread.extend([key, entry].into_iter().filter(may_hold_arrays));
                Ok(ForEach::Continue)
            })?;
        }
    }
    members.sort_unstable();
    Ok(members)
}
