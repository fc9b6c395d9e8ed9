//! How a failure or a panic becomes a status and a message.

use std::any::Any;
use std::ffi::c_char;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use spellwire::{DescribeError, FieldError, LoadError, UnknownName, WorldError, save};
use spellwire_net::{CommandError, ConfigError, GameInputError, MessageError, ServerError};

/// What came of a call. Unless it is a panic, a call that fails has changed nothing.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwStatus {
    /// It was done.
    Ok = 0,
    /// A pointer that is needed was null.
    Null = 1,
    /// An argument makes no sense, such as a number that is not finite.
    Invalid = 2,
    /// A text is not UTF-8.
    NotUtf8 = 3,
    /// The buffer is too short. Its count says how much is needed.
    ShortBuffer = 4,
    /// The actor, instance, task, event or connection has gone, or never was.
    Gone = 5,
    /// An id belongs to other rules, or is of another kind.
    ForeignId = 6,
    /// The rules have no such name.
    UnknownName = 7,
    /// The rules or the formula have mistakes.
    BadRules = 8,
    /// The bytes are no save that can be loaded.
    BadSave = 9,
    /// One of the limits would be passed.
    Limit = 10,
    /// The call does not suit this handle now, as a spawn does not suit a client's world.
    NotAllowed = 11,
    /// The handle is in use by a call further up the stack: this one came from a callback.
    Busy = 12,
    /// A socket, a certificate or a key could not be used, or there is no connection.
    Network = 13,
    /// A bug in Spellwire. The world that it happened in can only be destroyed.
    Panic = 14,
}

/// Why a call failed. A function writes it only when it fails, and takes null in its place.
#[repr(C)]
#[derive(Debug)]
pub struct SwError {
    /// What the function returned.
    pub status: SwStatus,
    /// The cause, in UTF-8 and ended by a zero. A longer one is cut short.
    pub message: [c_char; 1020],
}

/// Boxed, so that a result fits in registers.
pub(crate) struct Failure(Box<(SwStatus, String)>);

pub(crate) type Fallible<T = ()> = Result<T, Failure>;

impl SwStatus {
    #[cold]
    pub(crate) fn because(self, cause: impl Display) -> Failure {
        Failure(Box::new((self, cause.to_string())))
    }
}

impl Failure {
    #[cold]
    fn of_panic(payload: Box<dyn Any + Send>) -> Self {
        let text = (payload.downcast_ref::<String>().map(String::as_str))
            .or_else(|| payload.downcast_ref::<&str>().copied());
        SwStatus::Panic.because(format_args!("a bug in Spellwire: {}", text.unwrap_or("?")))
    }

    #[cold]
    unsafe fn report(self, error: *mut SwError) -> SwStatus {
        let (status, text) = *self.0;
        if !error.is_null() {
            let mut message = [0; 1020];
            let kept = &text[..text.floor_char_boundary(message.len() - 1)];
            for (to, byte) in message.iter_mut().zip(kept.bytes()) {
                *to = byte as c_char;
            }
            error.write(SwError { status, message });
        }
        status
    }
}

/// The body of every function that can fail.
#[inline]
pub(crate) unsafe fn guard(error: *mut SwError, body: impl FnOnce() -> Fallible) -> SwStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => SwStatus::Ok,
        Ok(Err(failure)) => failure.report(error),
        Err(payload) => Failure::of_panic(payload).report(error),
    }
}

macro_rules! statuses {
    ($($type:ty { $($pattern:pat => $status:ident,)* })*) => {$(
        impl From<$type> for Failure {
            #[cold]
            fn from(error: $type) -> Self {
                match &error { $($pattern => SwStatus::$status,)* }.because(error)
            }
        }
    )*};
}

statuses! {
    WorldError {
        WorldError::NoSuchActor(_) | WorldError::NoSuchInstance(_) | WorldError::NoSuchTask(_) => Gone,
        WorldError::ForeignId(_) => ForeignId,
        WorldError::UnknownParameter(_) => UnknownName,
        WorldError::Limit(_) => Limit,
        WorldError::Aborted | WorldError::NotAuthority => NotAllowed,
        _ => Invalid,
    }
    CommandError {
        CommandError::NoActor | CommandError::NoMovement => NotAllowed,
        CommandError::TooManyPending | CommandError::TooFast => Limit,
        _ => Invalid,
    }
    DescribeError {
        DescribeError::World(WorldError::NoSuchActor(_) | WorldError::NoSuchInstance(_)) => Gone,
        DescribeError::Text(_) => BadRules,
        _ => Invalid,
    }
    save::SaveError { save::SaveError::World(_) | save::SaveError::TooLarge { .. } => Limit, _ => BadSave, }
    ServerError { ServerError::NoSuchActor(_) => Gone, _ => Limit, }
    MessageError { MessageError::NotConnected => Network, _ => Limit, }
    GameInputError { _ => Limit, }
    LoadError { _ => BadRules, }
    UnknownName { _ => UnknownName, }
    FieldError { _ => Invalid, }
    ConfigError { _ => Invalid, }
    save::ReloadError { _ => NotAllowed, }
    spellwire_net::ReloadError { _ => NotAllowed, }
    spellwire_net::ConditionsError { _ => Invalid, }
    spellwire_udp::SetupError { spellwire_udp::SetupError::Config(_) => Invalid, _ => Network, }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;
    use std::mem::MaybeUninit;

    use super::*;

    #[test]
    fn a_panic_becomes_a_message_that_is_cut_between_characters() {
        let mut error = MaybeUninit::uninit();
        let status = unsafe { guard(error.as_mut_ptr(), || panic!("{}", "é".repeat(2000))) };
        let error = unsafe { error.assume_init() };
        let message = unsafe { CStr::from_ptr(error.message.as_ptr()) };
        assert_eq!((status, error.status), (SwStatus::Panic, SwStatus::Panic));
        assert!(
            message
                .to_str()
                .unwrap()
                .starts_with("a bug in Spellwire: éé")
        );
    }
}
