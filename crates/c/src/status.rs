//! Errors, as a code and a message.

use std::ffi::c_char;

use urlslice_columns::Error;
use urlslice_native::{Failure, without_panic};

/// How a call has ended. Later versions may add codes, so take any but `URLSLICE_OK` as a failure.
pub type Status = i32;

/// It has succeeded.
pub const URLSLICE_OK: Status = 0;
/// An argument is wrong, such as a NULL, a plan or an array's type; or a plan's list cannot be read.
pub const URLSLICE_INVALID: Status = 1;
/// There are more rows than the columns have room for.
pub const URLSLICE_NO_ROOM: Status = 2;
/// A URL has about 4 GiB or more, or an array or a column of its result over 2 GiB.
pub const URLSLICE_TOO_LARGE: Status = 3;
/// The library has a bug. Please report it.
pub const URLSLICE_BUG: Status = 4;

/// Why a call has failed. A call that succeeds leaves it alone.
#[repr(C)]
pub struct ErrorMessage {
    /// UTF-8, with a NUL at its end. A longer message is cut.
    pub message: [c_char; 1024],
}

pub(crate) struct Refusal(pub Status, pub String);

impl Refusal {
    pub fn invalid(cause: impl ToString) -> Self {
        Self(URLSLICE_INVALID, cause.to_string())
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Self {
        let status = match failure {
            Failure::Bug(_) => URLSLICE_BUG,
            Failure::Refused(Error::TooLarge) => URLSLICE_TOO_LARGE,
            Failure::Refused(_) => URLSLICE_INVALID,
        };
        Self(status, failure.to_string())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Failure::Refused(error).into()
    }
}

/// Runs the body of a call. `error` is null, or can be written to.
#[inline]
pub(crate) unsafe fn report(
    error: *mut ErrorMessage,
    work: impl FnOnce() -> Result<(), Refusal>,
) -> Status {
    let Err(Refusal(status, text)) = without_panic(work) else { return URLSLICE_OK };
    if !error.is_null() {
        let mut message = [0; _];
        let fitting = &text[..text.floor_char_boundary(size_of::<ErrorMessage>() - 1)];
        message.iter_mut().zip(fitting.bytes()).for_each(|(to, byte)| *to = byte as c_char);
        // SAFETY: it is not null, so the caller vouches for it.
        unsafe { error.write(ErrorMessage { message }) };
    }
    status
}
