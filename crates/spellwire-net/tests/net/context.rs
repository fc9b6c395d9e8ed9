//! Effect contexts and target data on the wire.

use std::num::NonZeroU32;

use spellwire::{AbilityId, ActorId, Context, FieldId, FieldValue, Hit, Rules, Target, Tick, Vec3};
use spellwire_net::ContextCodec;
use spellwire_wire::{NetIndex, PackageMap, WireError};

fn rules(fields: &str) -> Rules {
    format!("tags = {{ Fire = '' }}\n[context]\n{fields}")
        .parse()
        .unwrap()
}

fn two_flags() -> Rules {
    rules("blocked = 'flag'\ncritical = 'flag'")
}

fn actor(index: u32) -> ActorId {
    ActorId::new(index, NonZeroU32::MIN)
}

fn flagged(rules: &Rules) -> Context {
    let mut context = Context::new()
        .with_instigator(actor(127))
        .with_causer(actor(90));
    rules
        .all()
        .for_each(|flag| context.set(rules, flag, FieldValue::Flag).unwrap());
    context.with_ability(AbilityId::from_index(3))
}

fn full(rules: &Rules) -> Context {
    let hit = Hit::new(Some(actor(77)), [999.99, -1000.0, 12.34], [0.0, -1.0, 0.0]);
    flagged(rules)
        .with_hit(hit)
        .with_origin(Vec3::new(-1000.0, 633.3, 1000.0))
}

#[test]
fn a_usual_context_has_its_five_golden_bytes() {
    let rules = two_flags();
    let codec = ContextCodec::unmapped(&rules);
    assert_eq!(
        codec.write(&flagged(&rules)).unwrap(),
        [0x87, 0xff, 0xb4, 0x06, 0x00]
    );
    assert_eq!(
        codec.read(&[0x87, 0xff, 0xb4, 0x06, 0x00]),
        Ok(flagged(&rules))
    );
}

#[test]
fn a_hit_and_an_origin_within_a_kilometre_fit_26_bytes_and_come_back_within_5_mm() {
    let rules = two_flags();
    let (codec, sent) = (ContextCodec::unmapped(&rules), full(&rules));
    let bytes = codec.write(&sent).unwrap();
    assert!(bytes.len() <= 26);
    let read = codec.read(&bytes).unwrap();
    assert!(read.origin().unwrap().distance(sent.origin().unwrap()) < 0.005);
    assert!(
        read.hit()
            .unwrap()
            .point
            .distance(sent.hit().unwrap().point)
            < 0.005
    );
    assert_eq!(read.hit().unwrap().actor, Some(actor(77)));
    assert_eq!(codec.write(&read), Ok(bytes));
}

#[test]
fn a_cut_context_is_an_error() {
    let rules = two_flags();
    let codec = ContextCodec::unmapped(&rules);
    let context = full(&rules)
        .with_source_object(u64::MAX)
        .with_actors([actor(5), actor(700)]);
    let bytes = codec.write(&context).unwrap();
    assert_eq!(codec.read(&bytes).unwrap().actors(), context.actors());
    for length in 0..bytes.len() {
        assert_eq!(codec.read(&bytes[..length]), Err(WireError::Truncated));
    }
}

#[test]
fn a_context_that_the_wire_cannot_hold_is_an_error() {
    let rules = two_flags();
    let write = |context| ContextCodec::unmapped(&rules).write(&context);
    let crowd = Context::new().with_actors((0..65).map(actor));
    assert_eq!(
        write(crowd),
        Err(WireError::TooLong {
            length: 65,
            limit: 64
        })
    );
    assert_eq!(
        write(Context::new().with_origin(Vec3::new(f64::NAN, 0.0, 0.0))),
        Err(WireError::OutOfRange)
    );
}

#[test]
fn the_switches_keep_the_instigator_or_the_causer_off_the_wire() {
    let rules = two_flags();
    let (codec, context) = (ContextCodec::unmapped(&rules), flagged(&rules));
    let anonymous = codec.with_instigator(false).write(&context);
    assert_eq!(
        anonymous,
        codec.write(&context.clone().with_instigator(None))
    );
    assert_eq!(
        codec.with_causer(false).write(&context),
        codec.write(&context.with_causer(None))
    );
}

#[test]
fn an_actor_that_either_map_lacks_reads_as_absent() {
    let rules = two_flags();
    let (mut sender, mut receiver) = (PackageMap::new(), PackageMap::new());
    let [known, unannounced, unseen] = [actor(5000), actor(6000), actor(7000)];
    receiver.bind(sender.assign(known), known);
    assert_eq!(sender.assign(unannounced), NetIndex(1));
    let context = Context::new()
        .with_instigator(unannounced)
        .with_causer(unseen);
    let context = context.with_actors([unseen, known, unannounced]);
    let bytes = ContextCodec::new(&rules, &sender).write(&context).unwrap();
    assert_eq!(
        ContextCodec::new(&rules, &receiver).read(&bytes),
        Ok(Context::new().with_actors([known]))
    );
}

#[test]
fn every_field_of_the_context_table_gets_a_bit_of_the_mask() {
    let flags: String = (0..20).map(|n| format!("flag{n:02} = 'flag'\n")).collect();
    let rules = rules(&format!(
        "{flags}force = 'number'\npush = 'vector'\nschool = 'tag'"
    ));
    let values = [
        ("flag19", FieldValue::Flag),
        ("force", FieldValue::Number(0.1 + 0.2)),
        ("push", FieldValue::Vector(Vec3::new(1.5, 0.0, -2.0))),
        ("school", FieldValue::Tag(rules.tag("Fire").unwrap())),
    ];
    let (codec, mut context) = (ContextCodec::unmapped(&rules), Context::new());
    assert_eq!(
        codec.write(&context).unwrap().len(),
        (7 + rules.all::<FieldId>().len()).div_ceil(8)
    );
    for (name, value) in values {
        context
            .set(&rules, rules.field(name).unwrap(), value)
            .unwrap();
        assert_eq!(
            codec.read(&codec.write(&context).unwrap()).as_ref(),
            Ok(&context)
        );
    }
}

#[test]
fn target_data_of_every_kind_comes_back() {
    let rules = two_flags();
    let codec = ContextCodec::unmapped(&rules);
    let hit = Target::hit(Hit::new(None, [1.0, 2.0, 3.5], [0.0, 0.0, 1.0]));
    let seen = Target::actors([actor(1), actor(300)]).with_view_tick(Tick(1 << 40));
    for target in [Target::none(), Target::point([0.0; 3]), hit, seen] {
        assert_eq!(
            codec.read_target(&codec.write_target(&target).unwrap()),
            Ok(target)
        );
    }
    assert_eq!(
        codec.write_target(&Target::actor(actor(9))).unwrap(),
        [0x11, 0x09]
    );
}
