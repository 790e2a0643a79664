//! A campaign's state as the named records that its file holds.

use astragal_rules::{Condition, Result, fault};
use serde::{Deserialize, Serialize};

use crate::store::{Records, from_json, to_json};
use crate::world::{Id, Member, State};

pub const RULES: &str = "rules";
const WORLD: &str = "world";
const MELEE: &str = "melee";
const MEMBER: &str = "member/";

#[derive(Serialize, Deserialize)]
struct MemberRecord<M, C> {
    member: M,
    condition: C,
}

pub fn records_of(state: &State) -> Records {
    let member =
        |(id, member)| (format!("{MEMBER}{id}"), to_json(&MemberRecord { member, condition: &state.conditions[id] }));
    state
        .world
        .members
        .iter()
        .map(member)
        .chain([(WORLD.to_owned(), to_json(&state.world)), (MELEE.to_owned(), to_json(&state.melee))])
        .collect()
}

pub fn record<'r>(records: &'r Records, key: &str) -> Result<&'r str> {
    records
        .get(key)
        .map(String::as_str)
        .ok_or_else(|| fault!("the campaign file is damaged: its {key} record is missing"))
}

pub fn state_of(records: &Records) -> Result<State> {
    let mut state = State {
        world: from_json(record(records, WORLD)?)?,
        melee: from_json(record(records, MELEE)?)?,
        conditions: Default::default(),
    };
    for (key, value) in records {
        if let Some(id) = key.strip_prefix(MEMBER) {
            let (id, record): (Id, MemberRecord<Member, Condition>) = (from_json(id)?, from_json(value)?);
            state.world.members.insert(id, record.member);
            state.conditions.insert(id, record.condition);
        }
    }
    Ok(state)
}
