//! Which arrays a `Rumo.scope` has made, so that it can free them without waiting for the collector.

use std::sync::{Arc, Mutex};

use magnus::Value;
use rumo_core::array::Storage;
use rumo_core::lock;
use rumo_core::memory::Shared;

use crate::interpreter::FiberScopes;

/// The arrays that have been made in one call, in order.
#[derive(Default)]
pub struct Scope(Vec<Shared<Member>>);

/// What a scope knows of an array. It is emptied when the array is kept or collected, so a long scope holds on to
/// nothing that the collector could free.
struct Member(Mutex<Option<Shared<Storage>>>);

/// An array's part in the scope that made it.
pub struct Membership(Shared<Member>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberId(usize);

impl MemberId {
    fn of(member: &Shared<Member>) -> Self {
        Self(Shared::as_ptr(member).addr())
    }
}

impl Membership {
    /// For the storage of a new array, if this fiber is inside a scope.
    #[inline(always)]
    pub fn join(storage: &Shared<Storage>) -> Option<Self> {
        FiberScopes::find().and_then(|scopes| Self::join_innermost(scopes, storage))
    }

    fn join_innermost(scopes: Value, storage: &Shared<Storage>) -> Option<Self> {
        let mut open = FiberScopes::open_in(&scopes);
        let scope = open.last_mut()?;
        let member = Shared::new(Member(Mutex::new(Some(storage.clone()))));
        scope.add(member.clone());
        Some(Self(member))
    }

    /// Follows an array that is initialised again.
    pub fn move_to(&self, storage: &Shared<Storage>) {
        if let Some(own) = lock(&self.0.0).as_mut() {
            *own = storage.clone();
        }
    }

    pub fn leave(&self) {
        lock(&self.0.0).take();
    }

    pub fn id(&self) -> MemberId {
        MemberId::of(&self.0)
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        if !self.0.is_unique() {
            self.leave();
        }
    }
}

impl Scope {
    fn add(&mut self, member: Shared<Member>) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|member| !member.is_unique());
            self.0.reserve(self.0.len().max(32));
        }
        self.0.push(member);
    }

    /// Frees the arrays, but for the survivors, which pass to the scope around this one if there is any.
    pub fn end(self, name: String, survives: impl Fn(MemberId) -> bool, mut outer: Option<&mut Self>) {
        let name = Arc::new(name);
        // Pending results go before what they read, which then has nothing left to keep it.
        for member in self.0.into_iter().rev() {
            if survives(MemberId::of(&member)) {
                outer.iter_mut().for_each(|outer| outer.add(member.clone()));
            } else if let Some(storage) = lock(&member.0).take() {
                storage.free_for_good(name.clone());
            }
        }
    }
}
