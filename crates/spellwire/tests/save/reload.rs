//! What becomes of a running world whose rules change.

use spellwire::save::{Misfit, MisfitKind, ReloadError};
use spellwire::{
    ActorId, ActorSpec, EffectSpec, EventKind, Operation, Seed, Target, TaskId, Time, World, limits,
};

use crate::{effects, lines, rules, run, value};

/// One actor, who has had every effect applied and has started every ability.
struct Match {
    text: String,
    world: World,
    hero: ActorId,
}

impl Match {
    fn new(text: &str) -> Self {
        let rules = rules(text);
        let mut world = World::new(rules.clone(), Seed(1));
        let hero = world.spawn(ActorSpec::new()).unwrap();
        for effect in rules
            .all::<spellwire::EffectId>()
            .filter(|&id| rules.name(id) != "Held")
        {
            world.apply(hero, effect).unwrap();
        }
        for ability in rules.all() {
            world.grant(hero, ability, 1.0).unwrap();
            world.activate(hero, ability, Target::none()).unwrap();
        }
        let text = text.to_owned();
        Self { text, world, hero }
    }

    fn edit(&mut self, from: &str, to: &str) -> Vec<Misfit> {
        assert!(self.text.contains(from), "{from}");
        self.text = self.text.replace(from, to);
        self.world.drain_events().for_each(drop);
        self.world.reload(rules(&self.text)).unwrap()
    }

    fn after(&mut self, seconds: f64, attribute: &str) -> f64 {
        run(&mut self.world, seconds);
        value(&self.world, self.hero, attribute)
    }

    fn effects(&self) -> Vec<&str> {
        effects(&self.world, self.hero)
    }
}

const BUFF: &str = "attributes.Power = 10
    [effects.Buff]
    duration = 5
    modifiers = [{ attribute = 'Power', add = 1 }]";

#[test]
fn changed_modifiers_derivations_and_bounds_take_effect_at_once() {
    let mut game = Match::new(&format!(
        "attributes.Might = {{ derive = 'Power * 2' }}\nattributes.Mana = {{ base = 80, max = 90 }}\n{BUFF}"
    ));
    assert_eq!(game.edit("add = 1", "add = 5"), []);
    assert_eq!(game.after(0.0, "Might"), 30.0);
    game.edit("Power * 2", "Power * 3");
    assert_eq!(game.after(0.0, "Might"), 45.0);
    game.edit("max = 90", "max = 'Might'");
    assert_eq!(game.after(0.0, "Mana"), 45.0);
}

#[test]
fn a_stored_base_is_state_and_a_new_attribute_starts_at_its_own() {
    let mut game = Match::new(BUFF);
    game.edit(
        "Power = 10",
        "Power = 99\nattributes.Armor = 'base(Power) + 1'",
    );
    assert_eq!(game.after(0.0, "Power"), 11.0);
    assert_eq!(game.after(0.0, "Armor"), 11.0);
}

#[test]
fn a_reload_sets_off_the_reactions_to_what_it_changes() {
    let mut game = Match::new(&format!("attributes.Was = 0\n{BUFF}"));
    let hook = "Power = { base = 10, on_change = [{ modify = 'Was', override = 'previous' }] }";
    game.edit("Power = 10", hook);
    assert_eq!(game.after(0.0, "Was"), 0.0);
    game.edit("add = 1", "add = 2");
    assert_eq!(game.after(0.0, "Was"), 11.0);
    game.edit("duration = 5", "duration = 5\nactive_if = 'Was < 1'");
    assert_eq!(game.after(0.0, "Power"), 10.0);
    game.edit("active_if = 'Was < 1'", "");
    assert_eq!(game.after(0.0, "Power"), 12.0);
    game.edit("duration = 5", "duration = 5\nremove_if = 'Was > 1'");
    assert!(game.effects().is_empty());
}

#[test]
fn what_the_rules_lost_is_dropped_and_reported_once_for_all_actors() {
    let mut game = Match::new(&format!(
        "tags.Odd = ''\nattributes.Luck = 1\nabilities.Dash = {{ cooldown = 9, steps = [{{ wait = 1 }}] }}\n{BUFF}"
    ));
    let other = game.world.spawn(ActorSpec::new()).unwrap();
    game.world
        .add_tag(other, game.world.rules().tag("Odd").unwrap())
        .unwrap();
    let misfits = game.edit(&game.text.clone(), "attributes.Power = 10");
    assert_eq!(
        lines(&misfits),
        [
            "the attribute \"Luck\" lost its value: the rules no longer store it (2 actors)",
            "the tag \"Odd\" was dropped: the rules no longer have it (actor #1)",
            "the effect \"Buff\" was dropped: the rules no longer have it (actor #0)",
            "the ability \"Dash\" was dropped: the rules no longer have it (actor #0)",
            "the use of \"Dash\" was dropped: the rules no longer have it (actor #0)",
            "the cooldown of \"Dash\" was dropped: the rules no longer have it (actor #0)",
        ]
    );
    assert_eq!(misfits[0].actors(), [game.hero, other]);
    assert_eq!(game.after(0.0, "Power"), 10.0);
}

#[test]
fn a_running_duration_is_kept_and_a_gained_one_starts_now() {
    let mut game = Match::new(BUFF);
    game.edit("duration = 5", "duration = 1");
    assert_eq!(game.after(4.0, "Power"), 11.0);
    game.edit("duration = 1", "duration = 'infinite'");
    assert_eq!(game.after(4.0, "Power"), 11.0);
    game.edit("duration = 'infinite'", "duration = 2");
    assert_eq!(game.after(1.9, "Power"), 11.0);
    assert_eq!(game.after(0.1, "Power"), 10.0);
}

#[test]
fn a_gained_period_starts_now_and_a_changed_one_after_the_next_execution() {
    let mut game = Match::new(BUFF);
    game.edit("duration = 5", "duration = 5\nperiod = 1");
    assert_eq!(game.after(1.0, "Power"), 11.0);
    game.edit("period = 1", "period = 0.5");
    assert_eq!(game.after(2.0, "Power"), 14.0);
    game.edit("period = 0.5", "");
    assert_eq!(game.after(1.0, "Power"), 15.0);
}

#[test]
fn an_effect_that_cannot_go_on_is_reported() {
    for (from, to, why) in [
        ("duration = 5", "", "no longer lasts"),
        ("add = 1", "add = 'param.New'", "without a default"),
        (
            "duration = 5",
            "duration = 5\nperiod = 'Power * 0'",
            "no time at all",
        ),
    ] {
        let mut game = Match::new(BUFF);
        assert!(lines(&game.edit(from, to))[0].contains(why), "{why}");
        assert!(game.effects().is_empty());
    }
}

#[test]
fn stacks_above_a_new_limit_are_reported_and_cut() {
    let mut game = Match::new(&format!("{BUFF}\nstacking = {{ limit = 9 }}"));
    let buff = EffectSpec::new(game.world.rules().effect("Buff").unwrap());
    game.world.apply(game.hero, buff.with_stacks(6)).unwrap();
    assert_eq!(game.edit("limit = 9", "limit = 4")[0].name(), "Buff");
    assert_eq!(game.after(0.0, "Power"), 14.0);
}

#[test]
fn a_snapshot_keeps_what_it_read_of_the_source_and_a_new_one_is_taken_now() {
    let text = format!("attributes.Wit = 3\nattributes.Grit = 100\n{BUFF}");
    let mut game = Match::new(&text.replace("add = 1", "add = 'snapshot(source.Wit * 2)'"));
    let wit = game.world.rules().attribute("Wit").unwrap();
    game.world
        .modify(game.hero, wit, Operation::Override, 50.0)
        .unwrap();
    game.edit(
        "'snapshot(source.Wit * 2)'",
        "'snapshot(Grit) + snapshot(source.Wit * 3)'",
    );
    assert_eq!(game.after(0.0, "Power"), 119.0);
}

const SPELL: &str = "attributes.Power = 10
    effects.Held = { duration = 'infinite' }
    [abilities.Spell]
    effects = ['Held']
    cooldown = 9
    steps = [{ let = 'x', value = 5 }, { cast = 2 }, { modify = 'Power', add = 'x' }]";

#[test]
fn a_running_ability_goes_on_with_its_changed_steps() {
    let mut game = Match::new(SPELL);
    run(&mut game.world, 1.0);
    game.edit("{ let = 'x'", "{ let = 'a', value = 100 }, { let = 'x'");
    assert_eq!(game.edit("add = 'x'", "add = 'x * 2 + a'"), []);
    assert_eq!(game.effects(), ["Held"]);
    assert_eq!(game.after(0.9, "Power"), 10.0);
    assert_eq!(game.after(0.1, "Power"), 20.0);
}

#[test]
fn a_running_ability_whose_waits_changed_is_cancelled_and_lets_go_of_its_effects() {
    let mut game = Match::new(SPELL);
    let misfits = game.edit("{ cast = 2 }", "{ wait = 1 }, { cast = 2 }");
    assert_eq!(misfits[0].kind(), MisfitKind::Activation);
    let is_cancellation =
        |event: spellwire::Event| matches!(event.kind, EventKind::Cancelled { .. });
    assert!(game.world.drain_events().any(is_cancellation));
    assert!(game.effects().is_empty());
    assert_eq!(game.after(5.0, "Power"), 10.0);
}

#[test]
fn a_cooldown_follows_its_ability_into_a_group_and_outlives_it_there() {
    let mut game = Match::new("abilities.Old = { cooldown = 9 }");
    game.edit("cooldown = 9", "cooldown = { time = 1, group = 'Spells' }");
    game.edit("Old", "New");
    let new = game.world.rules().ability("New").unwrap();
    game.world.grant(game.hero, new, 1.0).unwrap();
    let cooldown = game.world.cooldown(game.hero, new).unwrap();
    assert_eq!(cooldown.remaining, Time::from_seconds(9.0));
}

#[test]
fn phases_are_kept_by_name_and_a_lost_one_gives_way_to_the_restart_phase() {
    let mut game = Match::new(
        "phases = { order = ['Lobby', 'Duel'], hold = ['Lobby', 'Duel'], restart = 'Lobby' }",
    );
    let duel = game.world.rules().phase("Duel").unwrap();
    game.world.set_phase(duel).unwrap();
    game.world.add_task(TaskId(1), duel, "Bow", None).unwrap();
    assert_eq!(game.edit("order = [", "order = ['Boot', "), []);
    assert_eq!(game.world.rules().name(game.world.phase()), "Duel");
    assert_eq!(game.world.tasks()[0].phase(), game.world.phase());
    let kinds = Vec::from_iter(game.edit("Duel", "Brawl").iter().map(Misfit::kind));
    assert_eq!(kinds, [MisfitKind::Phase, MisfitKind::Task]);
    assert_eq!(game.world.rules().name(game.world.phase()), "Lobby");
}

#[test]
fn another_tick_rate_is_refused_and_changes_nothing() {
    let mut game = Match::new(BUFF);
    let before = game.world.save().to_bytes().unwrap();
    let refusal = game.world.reload(rules("tick_rate = 30"));
    assert!(matches!(
        refusal,
        Err(ReloadError::TickRate { from, to, .. }) if (from.get(), to.get()) == (60, 30)
    ));
    assert_eq!(game.world.save().to_bytes().unwrap(), before);
}

#[test]
fn rules_with_too_many_values_for_the_actors_are_refused() {
    const ATTRIBUTES: usize = 8192;
    let mut world = World::new(rules(""), Seed(1));
    for _ in 0..=limits::VALUES / ATTRIBUTES {
        world.spawn(ActorSpec::new()).unwrap();
    }
    let wide = String::from_iter((0..ATTRIBUTES).map(|n| format!("attributes.A{n} = 0\n")));
    let before = world.state_hash();
    assert_eq!(world.reload(rules(&wide)), Err(ReloadError::TooManyValues));
    assert_eq!(world.state_hash(), before);
}

#[test]
fn undrained_events_of_the_old_rules_are_reported() {
    let mut game = Match::new(BUFF);
    let misfits = game.world.reload(rules(&BUFF.replace('5', "6"))).unwrap();
    assert_eq!(misfits[0].kind(), MisfitKind::Events);
}

#[test]
fn a_world_tells_what_a_reload_would_drop_and_stays_as_it_is() {
    let mut world = World::new(rules("attributes.Luck = 3"), Seed(1));
    let actor = world.spawn(spellwire::ActorSpec::new()).unwrap();
    let foreseen = world.misfits_under(&rules("")).unwrap();
    assert_eq!(
        (foreseen[0].name(), value(&world, actor, "Luck")),
        ("Luck", 3.0)
    );
    world.drain_events().for_each(drop);
    assert_eq!(world.reload(rules("")).unwrap(), foreseen);
}
