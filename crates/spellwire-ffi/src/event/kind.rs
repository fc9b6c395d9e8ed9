//! The types of event, under numbers that stay the same from release to release.

use spellwire::EventType;

/// What an event reports. A later release may add types, so pass over those that you do not know.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SwEventType {
    /// A type that this header has no name for.
    #[default]
    Other = 0,
    /// An effect, the subject, was accepted.
    Applied = 1,
    /// An effect was refused, for a reason.
    Refused = 2,
    /// An instant or periodic effect executed.
    Executed = 3,
    /// An instance ran out.
    Expired = 4,
    /// An instance was removed before it ran out.
    Removed = 5,
    /// An ability, the subject, started.
    Activated = 6,
    /// An activation was refused, for a reason.
    Rejected = 7,
    /// An activation paid.
    Committed = 8,
    /// An activation ended normally.
    Ended = 9,
    /// An activation was cancelled, for a reason.
    Cancelled = 10,
    /// A cast began. The value is its seconds.
    CastStarted = 11,
    /// A cast ended. The value is 1 if it ran its whole time.
    CastStopped = 12,
    /// A one-shot cue, the subject, with its value.
    Cue = 13,
    /// A looping cue began.
    CueAdded = 14,
    /// A looping cue ended.
    CueRemoved = 15,
    /// A phase, the subject, was entered.
    Phase = 16,
    /// A client took back an activation that it had predicted.
    Corrected = 17,
    /// The rules asked for something that cannot be done. The event's text says what.
    Error = 18,
    /// A phase's task, named in the details, ran out of time.
    TaskTimedOut = 19,
    /// An `emit` step hands the game a payload to apply later. The subject is its effect, and the bytes are its name.
    Emitted = 20,
    /// A `target` step took its data. It must be asked for.
    Targeted = 21,
    /// An attribute went from the previous value to the value. It must be asked for.
    AttributeChanged = 22,
    /// A tag's count is now the value. It must be asked for.
    TagChanged = 23,
    /// An instance's stacks are now the value. It must be asked for.
    StacksChanged = 24,
    /// A modifier or a cost changed a base by the value. It must be asked for.
    Modified = 25,
    /// The event's text explains the refusal before it. It must be asked for.
    Explained = 26,
    /// A `spawn` step made the actor, of the subject's archetype.
    Spawned = 27,
    /// A summon went.
    Despawned = 28,
    /// The actor fired a shot, of the subject's kind. The details have its flight.
    ShotLaunched = 29,
    /// One of the actor's shots has ended. The details say which, and where.
    ShotStopped = 30,
    /// On a client: it is accepted, and its clock is in step.
    Connected = 100,
    /// On a client: the server gave it the actor, or took its actor away.
    Assigned = 101,
    /// On a client: the actor came into view.
    ActorEntered = 102,
    /// On a client: the actor left the view, or the world.
    ActorLeft = 103,
    /// On a client: later ids belong to new rules.
    RulesReloaded = 104,
    /// On a client: it was refused, or the connection is over, for a reason.
    Disconnected = 105,
    /// The other end's game sent the event's bytes. On a server, the details name the player.
    Message = 106,
    /// On a server: the details' player was accepted. The actor is the one that it already has, if any.
    Joined = 107,
    /// On a server: the details' player has loaded.
    Loaded = 108,
    /// On a server: the details' player left or was refused, for a reason.
    Left = 109,
    /// On a server: the last packet for the details' connection has been made, so its transport may close.
    Closed = 110,
}

macro_rules! same_names {
    ($($name:ident)*) => {
        impl From<EventType> for SwEventType {
            #[inline]
            fn from(of: EventType) -> Self {
                match of {
                    $(EventType::$name => Self::$name,)*
                    _ => Self::Other,
                }
            }
        }
    };
}

same_names! {
    Applied Refused Executed Expired Removed Activated Rejected Committed Ended Cancelled
    CastStarted CastStopped Cue CueAdded CueRemoved Phase Corrected Error TaskTimedOut Emitted
    Targeted AttributeChanged TagChanged StacksChanged Modified Explained Spawned Despawned
    ShotLaunched ShotStopped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_type_of_event_has_a_number() {
        for &of in EventType::ALL {
            assert_eq!(format!("{:?}", SwEventType::from(of)), format!("{of:?}"));
        }
    }
}
