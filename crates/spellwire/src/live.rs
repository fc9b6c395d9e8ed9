//! Help for a server that runs while its rules are being written.

mod faults;
mod loss;

pub use faults::FaultFilter;
pub use loss::Loss;
