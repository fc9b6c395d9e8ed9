//! A player's command on the wire.

use spellwire::{Action, Command, Rules, Target};
use spellwire_wire::{Archive, WireError};

use super::ContextCodec;

/// The ability and the action. The key and the lateness follow from the command's place in the
/// stream, so a client cannot choose them. Nor does it name who acts.
pub(crate) fn command<A: Archive>(
    archive: &mut A,
    rules: &Rules,
    command: &mut Command,
) -> Result<(), WireError> {
    let kinds = [
        Action::Activate(Target::none()),
        Action::Aim(Target::none(), None),
        Action::Press,
        Action::Release,
        Action::Cancel,
    ];
    super::id(archive, rules, &mut command.ability)?;
    super::variant(archive, &mut command.action, &kinds, 8)?;
    match &mut command.action {
        Action::Activate(target) => ContextCodec::whole(rules).wire_target(archive, target),
        Action::Aim(target, activation) => {
            super::key(archive, activation)?;
            ContextCodec::whole(rules).wire_target(archive, target)
        }
        _ => Ok(()),
    }
}
