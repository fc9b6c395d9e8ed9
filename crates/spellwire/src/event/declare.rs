//! Turns the table of events into its two enums, and all that each row implies.

macro_rules! events {
    (|$line:ident| $(
        $(#[$doc:meta])*
        $variant:ident
        $({ $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })?
        $(($only:ident: $only_type:ty))?
        = $name:literal, told: $audience:ident, counted: $counted:literal,
        text: ($($text:tt)*);
    )*) => {
        use $crate::event::detail::{Detail, DetailMut, Field};

        /// What an [`Event`](crate::Event) reports.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum EventKind {$(
            $(#[$doc])*
            $variant $({ $($(#[$field_doc])* $field: $type,)* })? $(($only_type))?,
        )*}

        /// An [`EventKind`] without its fields.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum EventType {$(
            $(#[$doc])*
            $variant,
        )*}

        impl EventType {
            /// Every type of event.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, such as `cast_started`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The clients that a server tells of it.
            pub const fn audience(self) -> $crate::Audience {
                match self {
                    $(Self::$variant => $crate::Audience::$audience,)*
                }
            }

            /// Whether a scenario's `count` can ask for it.
            pub const fn is_counted(self) -> bool {
                match self {
                    $(Self::$variant => $counted,)*
                }
            }
        }

        /// An event of a type, for a reader to fill in.
        pub fn blank_event(of: EventType) -> EventKind {
            match of {$(
                EventType::$variant => EventKind::$variant
                    $({ $($field: Field::blank(),)* })? $((<$only_type>::blank()))?,
            )*}
        }

        /// Calls `visit` with each field of an event in turn.
        ///
        /// # Errors
        /// The first that `visit` gives.
        pub fn visit_details<E>(
            kind: &mut EventKind,
            mut visit: impl FnMut(DetailMut<'_>) -> Result<(), E>,
        ) -> Result<(), E> {
            match kind {$(
                EventKind::$variant $({ $($field,)* })? $(($only))? => {
                    $($(visit($field.detail_mut())?;)*)?
                    $(visit($only.detail_mut())?;)?
                }
            )*}
            Ok(())
        }

        impl EventKind {
            /// Which variant it is.
            #[inline]
            pub fn event_type(&self) -> EventType {
                match self {
                    $(Self::$variant { .. } => EventType::$variant,)*
                }
            }

            /// Calls `see` with the name and value of each field in turn: for a log, a binding or
            /// an editor that handles every kind of event alike.
            #[inline]
            pub fn for_each_detail<'a>(&'a self, mut see: impl FnMut(&'static str, Detail<'a>)) {
                match self {$(
                    Self::$variant $({ $($field,)* })? $(($only))? => {
                        $($(see(stringify!($field), $field.detail());)*)?
                        $(see(stringify!($only), $only.detail());)?
                    }
                )*}
            }

            /// Whether dropping it may free anything.
            #[inline(always)]
            pub(crate) fn owns_memory(&self) -> bool {
                match self {$(
                    Self::$variant $({ $($field,)* })? $(($only))? => {
                        $($($field.owns_memory())||*)? $($only.owns_memory())?
                    }
                )*}
            }

            pub(super) fn write<N: std::fmt::Display>(
                &self,
                $line: &super::display::Line<'_, N>,
                f: &mut std::fmt::Formatter<'_>,
            ) -> std::fmt::Result {
                match self {
                    $(Self::$variant $({ $($field,)* })? $(($only))? => write!(f, $($text)*),)*
                }
            }
        }
    };
}

pub(super) use events;
