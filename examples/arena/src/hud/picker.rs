//! The screen on which a player picks a hero, and whom to fight.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy::ui::FocusPolicy;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire::{self, ArchetypeId, Describe, Rules, Seed};

use super::icons::Icons;
use super::{cover, label, panel, row, tooltip};
use crate::controls::Focus;
use crate::display::{self, Aims, Look, Part};
use crate::game::{LOADING, Pick};
use crate::palette;

const HELP: &str = "\
W A S D  walk      1 to 4  hold to aim, let go to cast      Esc  stop aiming
Left and right button  cast 1 and 2 at once      Point at a button or an icon for its tooltip
H  this screen      L  try a worse link      I  inspector";
const KIT_WIDTH: f32 = 900.0;

/// What the player has chosen so far.
#[derive(Resource, Default)]
struct Choice(Pick);

#[derive(Component)]
struct Picker;

#[derive(Component, Clone)]
#[require(Button)]
enum Offer {
    Hero(String),
    Boss(Option<String>),
    Fight,
}

pub fn plugin(app: &mut App) {
    let is_open = || in_state(Focus::Picking).and_then(not(in_state(Phase::NONE)));
    let is_stale = resource_changed::<Choice>.or_else(not(any_with_component::<Picker>));
    app.init_resource::<Choice>()
        .add_systems(OnEnter(LOADING), hold_match)
        .add_systems(
            OnEnter(Phase::NONE),
            |mut focus: ResMut<NextState<Focus>>| focus.set(Focus::Picking),
        )
        .add_systems(
            Update,
            (choose, build.run_if(is_stale)).chain().run_if(is_open()),
        )
        .add_systems(Update, toggle.run_if(input_just_pressed(KeyCode::KeyH)))
        .add_observer(|_: On<RulesReloaded>, mut choice: ResMut<Choice>| choice.set_changed());
}

fn hold_match(mut commands: Commands) {
    commands.spawn((
        PhaseTask::new(LOADING, "The host is picking a hero"),
        DespawnOnExit(Focus::Picking),
    ));
}

fn toggle(
    focus: Res<State<Focus>>,
    mut next: ResMut<NextState<Focus>>,
    own: Query<(), With<LocalActor>>,
) {
    match **focus {
        Focus::Playing => next.set(Focus::Picking),
        Focus::Picking if !own.is_empty() => next.set(Focus::Playing),
        Focus::Picking => {}
    }
}

fn choose(
    offers: Query<(&Offer, &Interaction), Changed<Interaction>>,
    keys: Res<ButtonInput<KeyCode>>,
    mut choice: ResMut<Choice>,
    mut focus: ResMut<NextState<Focus>>,
    mut commands: Commands,
) {
    let clicked = offers
        .iter()
        .find(|it| *it.1 == Interaction::Pressed)
        .map(|it| it.0.clone());
    match clicked.or(keys.just_pressed(KeyCode::Space).then_some(Offer::Fight)) {
        Some(Offer::Hero(hero)) => choice.0.hero = hero,
        Some(Offer::Boss(boss)) => choice.0.boss = boss,
        Some(Offer::Fight) => {
            commands.send_to_server(choice.0.encode());
            focus.set(Focus::Playing);
        }
        None => {}
    }
}

fn build(
    old: Query<Entity, With<Picker>>,
    mut choice: ResMut<Choice>,
    (spellwire, icons): (Res<Spellwire>, Res<Icons>),
    mut commands: Commands,
) {
    let Some(rules) = spellwire.rules() else {
        return;
    };
    old.iter().for_each(|it| commands.entity(it).despawn());
    if let Some(first) = Part::Hero
        .cast(rules)
        .next()
        .filter(|_| !choice.0.fits(rules))
    {
        choice.0 = Pick {
            hero: rules.name(first).into(),
            boss: None,
        };
    }
    let Pick { hero, boss } = &choice.0;
    let card = |archetype, offer, is_chosen| {
        let look = Look::of(rules, archetype, 0.0);
        button(offer, look.name, look.color, is_chosen)
    };
    let heroes = Part::Hero.cast(rules).map(|it| {
        let name = rules.name(it);
        card(it, Offer::Hero(name.into()), name == hero)
    });
    let bosses = Part::Boss.cast(rules).map(|it| {
        let name = rules.name(it);
        card(
            it,
            Offer::Boss(Some(name.into())),
            Some(name) == boss.as_deref(),
        )
    });
    let others = button(
        Offer::Boss(None),
        "Other heroes".into(),
        palette::SHIELD,
        boss.is_none(),
    );
    let heroes = Vec::from_iter(heroes);
    let foes = Vec::from_iter([others].into_iter().chain(bosses));
    let kit = rules
        .archetype(hero)
        .ok()
        .and_then(|it| kit(rules, it, &icons))
        .unwrap_or_default();
    let shelf = Node {
        flex_wrap: FlexWrap::Wrap,
        row_gap: px(8),
        justify_content: JustifyContent::Center,
        ..row(8.0)
    };
    let page = Node {
        flex_direction: FlexDirection::Column,
        row_gap: px(9),
        width: px(KIT_WIDTH),
        max_width: percent(96),
        min_height: px(340),
        padding: UiRect::all(px(16)),
        ..default()
    };
    commands.spawn((
        Picker,
        DespawnOnExit(Focus::Picking),
        DespawnOnEnter(Phase::NONE),
        Node {
            row_gap: px(14),
            ..cover()
        },
        BackgroundColor(palette::NIGHT),
        FocusPolicy::Block,
        GlobalZIndex(3),
        children![
            label("SPELLWIRE ARENA", 34.0, palette::GOLD),
            (
                shelf.clone(),
                Children::spawn(SpawnIter(heroes.into_iter()))
            ),
            (
                panel(page, palette::EDGE),
                Children::spawn(SpawnIter(kit.into_iter()))
            ),
            (
                shelf,
                Children::spawn((
                    Spawn(label("against ", 15.0, palette::FAINT)),
                    SpawnIter(foes.into_iter())
                ))
            ),
            button(Offer::Fight, "Fight (Space)".into(), palette::GOLD, true),
            (
                label(HELP, 12.0, palette::FAINT),
                TextLayout::justify(Justify::Center)
            ),
        ],
    ));
}

fn button(offer: Offer, text: String, color: Color, is_chosen: bool) -> impl Bundle {
    let node = Node {
        padding: UiRect::axes(px(16), px(9)),
        border: UiRect::all(px(1.5)),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    let (ground, ink) = if is_chosen {
        (color, palette::NIGHT)
    } else {
        (palette::PANEL, color)
    };
    (
        offer,
        node,
        BackgroundColor(ground),
        BorderColor::all(color),
        children![label(text, 16.0, ink)],
    )
}

/// A hero's description, its passive and its abilities. Their numbers need an actor, so it gets
/// one in a world of its own.
fn kit(rules: &Rules, hero: ArchetypeId, icons: &Icons) -> Option<Vec<impl Bundle + use<>>> {
    let mut world = spellwire::World::new(rules.clone(), Seed(0));
    let actor = world.spawn(hero).ok()?;
    let color = Look::of(rules, hero, 0.0).color;
    let entry = |aims, tint, title: &str, facts: &str, text: Option<&str>| {
        let heading = children![
            label(title, 15.0, color),
            label(facts, 12.0, palette::FAINT)
        ];
        let words = Node {
            flex_direction: FlexDirection::Column,
            ..default()
        };
        let words = (
            words,
            children![
                (row(12.0), heading),
                label(text.unwrap_or_default(), 12.0, palette::TEXT)
            ],
        );
        (row(12.0), children![icons.of(aims, 28.0, tint), words])
    };

    let about = world
        .describe_archetype(actor, hero, Describe::new())
        .ok()?;
    let mut entries = vec![entry(
        Aims::Nowhere,
        Color::NONE,
        display::title(rules, hero),
        "",
        about.text(),
    )];
    if let Some(passive) = about
        .get_str("passive")
        .and_then(|it| rules.effect(it).ok())
    {
        let about = world
            .describe_effect(actor, passive, Describe::new())
            .ok()?;
        let title = display::title(rules, passive);
        entries.push(entry(
            Aims::Nowhere,
            palette::EDGE,
            title,
            "passive",
            about.display.text(),
        ));
    }
    for &(ability, _) in rules.starting_abilities(hero) {
        let about = world
            .describe_ability(actor, ability, Describe::new())
            .ok()?;
        let (aims, title) = (
            Aims::of(rules, rules.name(ability)),
            display::title(rules, ability),
        );
        entries.push(entry(
            aims,
            color,
            title,
            &tooltip::facts(&about, rules),
            about.display.text(),
        ));
    }
    Some(entries)
}
