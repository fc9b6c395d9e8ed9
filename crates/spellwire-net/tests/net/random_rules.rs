//! The self-check mode, on random rulesets and commands.

use spellwire::{AbilityId, Action, Command, EffectId, Rules, Target};
use spellwire_net::{ClientConfig, ClientStats, Conditions, ServerConfig, Turn};

use crate::dice::Dice;
use crate::game::*;

/// In a template, `#` stands for a number from 0 to 3 and `@` for a time.
const EFFECT_KEYS: &[&[&str]] = &[
    &[
        "duration = @",
        "duration = @",
        "duration = 'infinite'",
        "duration = '0.1 + Power / 20'",
    ],
    &[
        "modifiers = [{ attribute = 'Power', add = # }]",
        "modifiers = [{ attribute = 'Power', multiply = 1.# }]",
        "modifiers = [{ attribute = 'MaxMana', add = 'snapshot(source.Mana) / 7 + Power' }]",
        "period = @\nmodifiers = [{ attribute = 'Mana', add = '1.# - stacks' }]",
        "period = @\nexecute_on_apply = false\non_execute = [{ send = 'Event.E#', value = # }]",
    ],
    &[
        "",
        "grants = ['Tag.T#']",
        "cue = 'Cue.C#'",
        "abilities = ['Extra']",
        "removes = ['Tag.T#']",
    ],
    &[
        "",
        "stacking = { limit = 3, expiry = 'remove_one' }",
        "stacking = { limit = 2, duration = 'extend', period = 'execute', overflow = 'clear' }",
        "stacking = { by = 'source', carry = 0.3, period = 'reset' }",
    ],
    &[
        "",
        "",
        "active_if = 'Health > 4#'\non_resume = 'execute'",
        "remove_if = 'Health < 3#'",
    ],
    &[
        "",
        "on_expire = [{ apply = 'E#' }]",
        "on_end = [{ modify = 'Health', add = 7 }]",
        "params = { Left = 2 }\non_event = [{ event = 'Event.E#', cooldown = @, steps = [\
         { set = 'param.Left', value = 'param.Left - 1' }, { remove = true, when = 'param.Left < 1' }] }]",
    ],
];
const ABILITY_KEYS: &[&[&str]] = &[
    &["", "cost = { Mana = 1.# }", "cost = { Health = # }"],
    &[
        "",
        "cooldown = @",
        "cooldown = { time = @, charges = 2 }",
        "cooldown = { time = @, group = 'G' }",
    ],
    &["", "global_cooldown = @", "queue = @"],
    &["", "retrigger = 'restart'", "retrigger = 'parallel'"],
    &[
        "",
        "grants = ['Tag.T#']",
        "effects = ['E#']",
        "cancel_if = 'has(Tag.T#)'",
    ],
    &[
        "",
        "on_end = [{ cue = 'Cue.C#' }]",
        "on_cancel = [{ apply = 'E#' }]",
    ],
];
const PREDICTABLE_STEPS: &[&str] = &[
    "{ apply = 'E#' }",
    "{ apply = 'E#', stacks = 2 }",
    "{ remove = 'E#', stacks = 1 }",
    "{ dispel = 'Tag' }",
    "{ modify = 'Health', add = '9.# - Power' }",
    "{ cue = 'Cue.C#', value = 'Mana' }",
    "{ send = 'Event.E#', value = # }",
    "{ modify_cooldown = 'A#', add = -0.2 }",
    "{ let = 'x', value = 'Mana / 9' }, { wait = @ }, { modify = 'Mana', add = 'x' }",
    "{ cast = @ }, { commit = true }",
    "{ wait_input = 'press', buffer = @, timeout = @, on_timeout = 'continue' }",
    "{ wait_until = 'Mana > snapshot(Mana)', timeout = @ }",
    "{ repeat = 3, steps = [{ wait = @ }, { apply = 'E#' }] }",
    "{ race = [[{ wait_input = 'release' }], [{ wait_event = 'Event.E#' }], [{ cast = @ }]] }",
    "{ all = [[{ wait = @ }, { cue = 'Cue.C#' }], [{ wait = @ }]] }",
    "{ target = 'point', timeout = @ }",
];
const SECRET_STEPS: &[&str] = &[
    "{ apply = 'E#', when = 'chance(50%)' }",
    "{ modify = 'Mana', add = 'Luck' }",
    "{ modify = 'Damage', add = # }",
    "{ area = 5, team = 'any' }, { apply = 'E#', on = 'targets' }",
    "{ target = 'actor', timeout = @ }, { emit = 'Bolt', effect = 'E#', speed = 9 }",
];
const FIXED: &str = "
    [attributes]
    Power = 10
    MaxMana = 40
    Mana = { base = 30, min = 0, max = 'MaxMana', on_max_change = 'keep_ratio' }
    Health = { base = 50, min = 0, max = 99, on_change = [{ send = 'Event.E0', when = 'Health < previous' }] }
    Luck = { base = 2, replicate = 'none' }
    Damage = { meta = true, resolve = [{ modify = 'Health', add = '-amount' }] }
    [abilities.Extra]
    trigger = 'Event.E1'
    steps = [{ wait = 0.2 }, { modify = 'Mana', add = 'amount' }]
    [archetypes.Duelist]
    abilities = ['A0', 'A1', 'A2', 'A3']
";

fn random_rules(dice: &mut Dice, steps: &[&str]) -> Rules {
    let mut template = FIXED.to_owned();
    for n in 0..4 {
        let keys = |dice: &mut Dice, keys: &[&[&str]]| -> String {
            keys.iter()
                .map(|choices| dice.pick(choices).to_owned() + "\n")
                .collect()
        };
        template += &format!("[effects.E{n}]\n{}", keys(dice, EFFECT_KEYS));
        template += &format!("[abilities.A{n}]\n{}", keys(dice, ABILITY_KEYS));
        let steps: Vec<_> = (0..=dice.below(4)).map(|_| dice.pick(steps)).collect();
        template += &format!("steps = [{}]\n", steps.join(", "));
    }
    let fill = |c| match c {
        '#' => dice.below(4).to_string(),
        '@' => format!("'{}ms'", 50 + dice.below(900)),
        c => c.to_string(),
    };
    let text: String = template.chars().map(fill).collect();
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// Plays random commands, with the owner's state sent on every tick that changes it.
fn play(seed: u64, steps: &[&str], conditions: Conditions, disturbed: bool) -> ClientStats {
    println!("seed {seed}");
    let mut dice = Dice::new(seed);
    let rules = random_rules(&mut dice, steps);
    let config = (
        ServerConfig::new().with_send_rate(60),
        ClientConfig::new().with_self_check(true),
    );
    let mut game = Game::with(&rules, config, 1 + usize::from(disturbed), conditions, seed);
    let actors = game.actors.clone();
    game.play(4.0, |turn| match turn {
        Turn::Client(_, client) if dice.one_in(6) => {
            let target = Target::actor(dice.pick(&actors)).with_point([0.123, 4.0, 0.0]);
            let action = match dice.below(9) {
                0 => Action::Press,
                1 => Action::Release,
                2 => Action::Cancel,
                3 => Action::Aim(target, None),
                4 => Action::Activate(target),
                _ => Action::Activate(Target::none()),
            };
            client
                .command(Command::new(AbilityId::from_index(dice.below(4)), action))
                .unwrap();
        }
        Turn::Server(server) if disturbed && dice.one_in(30) => {
            server
                .world_mut()
                .apply(dice.pick(&actors), EffectId::from_index(dice.below(4)))
                .unwrap();
        }
        _ => {}
    });
    let stats = game.client(FIRST).stats();
    assert!(stats.self_checks > 200 && stats.rollbacks > 10, "{stats:?}");
    stats
}

#[test]
fn whatever_needs_no_secret_is_predicted_exactly() {
    for seed in 0..40 {
        let stats = play(seed, PREDICTABLE_STEPS, link("120ms"), false);
        assert_eq!(
            (
                stats.mispredictions,
                stats.corrections,
                stats.self_check_failures
            ),
            (0, 0, 0)
        );
    }
}

#[test]
fn a_rollback_through_the_codec_replays_to_the_same_state() {
    let steps = [PREDICTABLE_STEPS, SECRET_STEPS, SECRET_STEPS].concat();
    let mut mispredictions = 0;
    for seed in 100..125 {
        let stats = play(seed, &steps, Conditions::BAD, true);
        assert_eq!(stats.self_check_failures, 0);
        mispredictions += stats.mispredictions;
    }
    assert!(
        mispredictions > 40,
        "the server's interference must be noticed"
    );
}
