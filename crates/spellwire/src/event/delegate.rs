//! Multicast delegates: many observers of one subject.

use std::collections::VecDeque;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Observer<T> = Box<dyn FnMut(&T) + Send>;

/// Names one bound observer, to unbind it. No two are alike, whatever their delegates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding(u64);

impl Binding {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Calls every bound observer with each value that is broadcast, in the order of binding.
///
/// A clone is the same delegate, so an observer can hold one, and bind, unbind or broadcast
/// while it is being called. One that is unbound during a broadcast is not called again, one
/// that is bound during it waits for the next, and a value that is broadcast during it goes out
/// once it has finished.
///
/// ```
/// use std::sync::mpsc::channel;
///
/// let (heard, log) = channel();
/// let deaths = spellwire::Delegate::new();
/// let binding = deaths.bind(move |name: &&str| heard.send(*name).unwrap());
/// deaths.broadcast("goblin");
/// deaths.unbind(binding);
/// deaths.broadcast("troll");
/// assert_eq!(log.iter().collect::<Vec<_>>(), ["goblin"]);
/// ```
pub struct Delegate<T>(Arc<Mutex<Shared<T>>>);

struct Shared<T> {
    /// Sorted. An observer is taken out while it runs, so that the lock is free for it.
    observers: Vec<(Binding, Option<Observer<T>>)>,
    /// Each with the first binding that is too new to hear it.
    waiting: VecDeque<(T, Binding)>,
    broadcasting: bool,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Delegate<T> {
    /// A delegate with no observers.
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Shared {
            observers: Vec::new(),
            waiting: VecDeque::new(),
            broadcasting: false,
        })))
    }

    /// Adds an observer.
    pub fn bind(&self, observer: impl FnMut(&T) + Send + 'static) -> Binding {
        let mut shared = lock(&self.0);
        let binding = Binding::next();
        shared.observers.push((binding, Some(Box::new(observer))));
        binding
    }

    /// Removes an observer, and says whether it was bound.
    pub fn unbind(&self, binding: Binding) -> bool {
        let mut shared = lock(&self.0);
        let found = shared
            .observers
            .binary_search_by_key(&binding, |bound| bound.0);
        let removed = found.map(|at| shared.observers.remove(at));
        // Dropping an observer runs the game's code, which may come back here.
        drop(shared);
        removed.is_ok()
    }

    /// Whether any observer is bound.
    pub fn is_bound(&self) -> bool {
        !lock(&self.0).observers.is_empty()
    }

    /// Calls every observer with a value.
    pub fn broadcast(&self, value: T) {
        let mut shared = lock(&self.0);
        shared.waiting.push_back((value, Binding::next()));
        if std::mem::replace(&mut shared.broadcasting, true) {
            return;
        }
        while let Some((value, too_new)) = shared.waiting.pop_front() {
            drop(shared);
            let mut last = None;
            while let Some(binding) = self.call_next(&value, last, too_new) {
                last = Some(binding);
            }
            shared = lock(&self.0);
        }
        shared.broadcasting = false;
    }

    /// Calls the observer after `last`, and gives its binding.
    fn call_next(&self, value: &T, last: Option<Binding>, too_new: Binding) -> Option<Binding> {
        let mut shared = lock(&self.0);
        let at = shared
            .observers
            .partition_point(|bound| Some(bound.0) <= last);
        let (binding, slot) = shared
            .observers
            .get_mut(at)
            .filter(|bound| bound.0 < too_new)?;
        let (binding, mut observer) = (*binding, slot.take()?);
        drop(shared);
        observer(value);
        let mut shared = lock(&self.0);
        if let Ok(at) = shared
            .observers
            .binary_search_by_key(&binding, |bound| bound.0)
        {
            shared.observers[at].1 = Some(observer);
        }
        drop(shared);
        Some(binding)
    }
}

/// A [`Delegate`] that keeps its value, for something that may have happened before anyone
/// listens.
pub struct Latch<T> {
    value: Arc<Mutex<Option<T>>>,
    changes: Delegate<T>,
}

impl<T: Clone> Latch<T> {
    /// A latch that is not set.
    pub fn new() -> Self {
        Self {
            value: Arc::default(),
            changes: Delegate::new(),
        }
    }

    /// Its value, if it is set.
    pub fn get(&self) -> Option<T> {
        lock(&self.value).clone()
    }

    /// Keeps a value, and broadcasts it.
    pub fn set(&self, value: T) {
        *lock(&self.value) = Some(value.clone());
        self.changes.broadcast(value);
    }

    /// Consumes its value.
    pub fn take(&self) -> Option<T> {
        lock(&self.value).take()
    }

    /// Adds an observer of later values.
    pub fn bind(&self, observer: impl FnMut(&T) + Send + 'static) -> Binding {
        self.changes.bind(observer)
    }

    /// Adds an observer and, if the latch is set, calls that one alone with the value now.
    pub fn bind_or_fire(&self, mut observer: impl FnMut(&T) + Send + 'static) -> Binding {
        if let Some(value) = self.get() {
            observer(&value);
        }
        self.bind(observer)
    }

    /// Removes an observer, and says whether it was bound.
    pub fn unbind(&self, binding: Binding) -> bool {
        self.changes.unbind(binding)
    }
}

impl<T> Clone for Delegate<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Clone for Latch<T> {
    fn clone(&self) -> Self {
        Self {
            value: self.value.clone(),
            changes: self.changes.clone(),
        }
    }
}

impl<T> Default for Delegate<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Clone> Default for Latch<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Delegate<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delegate")
            .field("observers", &lock(&self.0).observers.len())
            .finish()
    }
}

impl<T: fmt::Debug> fmt::Debug for Latch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Latch").field(&*lock(&self.value)).finish()
    }
}
