//! The exchange that `docs/protocol.md` shows, byte for byte.

use spellwire::{Action, Command, Rules, Target};
use spellwire_net::ServerConfig;

use crate::game::spawn;
use crate::wiretap::Wiretap;

const RULES: &str = r#"
attributes.Health = 100
abilities.Jab.steps = [{ modify = "Health", add = -5, on = "targets" }]
archetypes.Duelist.abilities = ["Jab"]
"#;

fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_join_and_a_jab_have_their_golden_bytes() {
    let rules: Rules = RULES.parse().unwrap();
    let mut tap = Wiretap::new(&rules, ServerConfig::new());
    let other = spawn(tap.server.world_mut());
    tap.run(70);
    let jab = Action::Activate(Target::actor(other));
    tap.client
        .command(Command::new(rules.ability("Jab").unwrap(), jab))
        .unwrap();
    tap.run(12);
    let down = tap.sent_to(tap.id);
    let hello = [
        &[0x01, 0x02][..],
        &rules.hash().to_le_bytes(),
        &[0x00, 0x00],
    ]
    .concat();
    assert_eq!(tap.up[0], hello);
    let golden = [
        (&tap.up[34][..], "b4 11 f4 fe ff ff ff ff 0f 0c ca 00 00 00"),
        (
            &tap.up[35],
            "38 12 f8 fe ff ff ff ff 1f 0c cc 00 00 06 22 02 02",
        ),
        (down[35], "fc fe 3b 02 00"),
        (down[36], "00 ff 4b 02 90 57 02 94 00"),
        (
            down[37],
            "04 ff 5b 02 80 64 00 f0 01 80 19 18 00 03 01 05 02 0e 04 20 02 00 10 00 01 e1 1b 00",
        ),
    ];
    assert_eq!(golden.map(|it| hex(it.0)), golden.map(|it| it.1));
}
