//! Reading what someone means to cast, and on what.

use astragal_rules::gear::Possession;
use astragal_rules::magic::spell::Enchantment;
use astragal_rules::magic::{self, Aim, Casting};
use astragal_rules::name::{counted, find, listed};

use astragal_rules::{JointCue, Name, Profile, Result, Rules, Sheet, Status, ensure, fault, seen};

use crate::action::{Cast, UseUp};
use crate::direct::Director;
use crate::direct::harm::site;
use crate::direct::passage::Duties;
use crate::world::Id;

/// The spells that someone has learnt or holds in a matrix.
fn repertoire(sheet: &Sheet, rules: &Rules) -> impl Iterator<Item = Name> {
    rules.magic.spells.names().filter(|spell| sheet.magic.learnt(*spell) + sheet.magic.held(*spell) > 0)
}

/// Finds a spell that someone can cast, and spells it out in the action.
fn known_spell(typed: &mut String, sheet: &Sheet, rules: &Rules) -> Result<Name> {
    let own = || find("spell", typed, repertoire(sheet, rules).map(|name| (name.as_str(), name)));
    let spell = rules.magic.spells.find("spell", typed).or_else(|fault| own().map_err(|_| fault))?;
    if repertoire(sheet, rules).all(|known| known != spell) {
        let known = listed(repertoire(sheet, rules));
        let known = if known.is_empty() { "or any other".to_owned() } else { format!("only {known}") };
        return Err(fault!("{} does not know {spell}, {known}; `learn` teaches it", sheet.name));
    }
    *typed = spell.to_string();
    Ok(spell)
}

/// The points that a spell is cast with.
fn points(asked: Option<i32>, spell: Name, sheet: &Sheet, rules: &Rules) -> Result<i32> {
    let (kind, fixed) = (rules.magic.kind_of(spell), rules.magic.spells[spell].points);
    let known = sheet.magic.learnt(spell) + sheet.magic.held(spell);
    let points = asked.unwrap_or(rules.magic.usual_points(spell, known));
    if let Some(fixed) = fixed {
        ensure!(points == fixed, "{spell} is a {fixed}-point spell; leave out --points");
    }
    ensure!(kind.arts.is_some() || points <= known, "{} knows only {} of {spell}", sheet.name, counted(known, "point"));
    Ok(points)
}

/// The weapon that is named, or else the first of their `favourites` that the spell suits.
fn weapon(
    typed: Option<&str>,
    spell: Name,
    suits: &Enchantment,
    sheet: &Sheet,
    favourites: &dyn Fn() -> Vec<Name>,
    rules: &Rules,
) -> Result<Name> {
    let carried = sheet.gear.iter().filter(|it| it.damage.is_some() || rules.gear.item(it.kind()).damage.is_some());
    let natural = rules.characters.species[sheet.species].weapons.iter().map(|weapon| Possession::new(weapon.0, 1));
    let things: Vec<_> = carried.cloned().chain(natural).collect();
    let weapons = things.iter().map(|thing| thing.name);
    let fits = |weapon: &Name| things.iter().any(|thing| thing.name == *weapon && suits.fits(&rules.arms(thing)));
    let Some(typed) = typed else {
        return favourites()
            .into_iter()
            .chain(weapons)
            .find(fits)
            .ok_or_else(|| fault!("{} has no weapon that {spell} works on", sheet.name));
    };
    let weapon = find(&format!("weapon of {}'s", sheet.name), typed, weapons.map(|name| (name.as_str(), name)))?;
    ensure!(fits(&weapon), "{spell} does not work on a {weapon}");
    Ok(weapon)
}

/// What of the target's a spell is cast on, for a spell that needs to be told.
fn aim(
    spell: Name,
    on: Option<&str>,
    target: &Profile,
    favourites: &dyn Fn() -> Vec<Name>,
    rules: &Rules,
) -> Result<Aim> {
    let (does, sheet) = (&rules.magic.spells[spell], &target.sheet);
    let needed = |what| on.ok_or_else(|| fault!("say which {what} {spell} is cast on, with --on"));
    let on = match (&does.instant, &does.lasting.weapon) {
        (Some(instant), _) if instant.dispels => on.map(|typed| rules.magic.spells.find("spell", typed)).transpose()?,
        (Some(instant), _) if instant.repairs => {
            let names = target.locations(rules).names().chain(sheet.gear.iter().map(|thing| thing.name));
            let kind = format!("item or location of {}'s", sheet.name);
            Some(find(&kind, needed("item or location")?, names.map(|name| (name.as_str(), name)))?)
        }
        (None, Some(suits)) => Some(weapon(on, spell, suits, sheet, favourites, rules)?),
        (None, None) if does.lasting.chosen.is_stated() => {
            Some(find("characteristic", needed("characteristic")?, rules.characteristic_spellings())?)
        }
        // What a spell that is only words is cast on is only words too.
        (None, None) if does.says.is_some() => on.map(astragal_rules::sheet::label).transpose()?,
        _ => None,
    };
    Ok(Aim { spell, on })
}

impl Director<'_> {
    pub(super) fn cast_spell(&mut self, cast: &mut Cast) -> Result<()> {
        let caster = self.one(&mut cast.caster)?;
        let target = cast.target.as_mut().map_or(Ok(caster), |typed| self.one(typed))?;
        let counterer = cast.countered_by.as_mut().map(|typed| self.one(typed)).transpose()?;
        ensure!(counterer != Some(caster), "{} cannot counter their own spell", cast.caster);
        let mut casting = self.casting(cast, caster, target)?;
        casting.counter = counterer.map(|id| self.counter_spell(id)).transpose()?;

        // In a fight the rounds of a ceremony have been played already, along with everyone else's.
        let turns = casting.turns(&self.profile(caster), self.rules);
        let rounds = casting.ceremony + i32::from(turns) - 1;
        if rounds > 0 && self.world.fight.is_none() {
            let what = if casting.ceremony > 0 { "holds a ceremony" } else { "gathers the spell" };
            let text = format!("{} {what} for {}.", cast.caster, counted(rounds, "round"));
            self.stage.tell(self.world.now, (text, seen!("{} {}.", self.world.name(caster), what)).into());
            let until = self.world.now + i64::from(rounds) * self.rules.units.round;
            self.pass_rounds(rounds, &Duties::new())?;
            if self.world.now < until {
                return Ok(());
            }
        }
        let parts: Vec<_> = [caster].into_iter().chain(counterer).chain([target]).collect();
        self.loose(&parts, Casting { cloud: cast.cloud, ..casting }, turns)
    }

    pub(super) fn use_up(&mut self, it: &mut UseUp) -> Result<()> {
        let (rules, who) = (self.rules, self.one(&mut it.who)?);
        let target = it.target.as_mut().map_or(Ok(who), |typed| self.one(typed))?;
        let Possession { name, count, place, .. } = *self.owned(who, &it.thing)?;
        it.thing = name.to_string();
        let (spell, points) =
            self.spell_in(name).ok_or_else(|| fault!("the {name} holds no spell that can be used up"))?;
        let does = &rules.magic.spells[spell];
        ensure!(it.target.is_some() || !does.is_hostile() || does.lasting.personal, "say whom the {name} is used on");
        ensure!(!self.stops || self.world.members[&who].status == Status::Up, "{} cannot act", it.who);
        ensure!(place.is_none() || !self.world.is_fighting(who), "the {name} is stowed; `fetch` it first");
        let aim = self.aim(spell, it.on.as_deref(), target)?;
        ensure!(it.on.is_none() || aim.on.is_some(), "{spell} is not cast on any one thing; leave out --on");
        let site = site(it.location.as_deref(), &self.profile(target), rules)?;
        self.sheet_mut(who).keep(name, count - 1);
        self.stage.tell(self.world.now, seen!("{} uses up the {}.", self.world.name(who), name).into());
        self.loose(
            &[who, target],
            Casting { ready_made: true, site, willing: it.willing, ..Casting::of(aim, points) },
            1,
        )
    }

    fn aim(&self, spell: Name, on: Option<&str>, target: Id) -> Result<Aim> {
        let alone = [vec![target], Vec::new()];
        let favourites = || self.world.arena(&alone, self.shared).map(|arena| arena.favourites(0)).unwrap_or_default();
        aim(spell, on, &self.world.profile(target, self.rules), &favourites, self.rules)
    }

    /// Lets a spell go under today's sky, from the first of `parts` to the last.
    fn loose(&mut self, parts: &[Id], mut casting: Casting, turns: u8) -> Result<()> {
        let today = || self.world.weather_on(self.world.today(), self.rules).cloud;
        casting.cloud = casting.cloud.or_else(|| self.world.tracking.weather.then(today));
        let touch = self.rules.magic.spells[casting.aim.spell].touch && casting.distance.is_none();
        self.join_in_turn(parts, JointCue::Magic(magic::JointCue::Cast(casting.into())), turns, touch)
    }

    fn casting(&mut self, cast: &mut Cast, caster: Id, target: Id) -> Result<Casting> {
        let (rules, profile) = (self.rules, self.profile(target));
        let (magic, sheet) = (&rules.magic, self.sheet(caster));
        let name = known_spell(&mut cast.spell, sheet, rules)?;
        let spell = &magic.spells[name];
        let is_hostile = spell.is_hostile();
        ensure!(cast.target.is_some() || !is_hostile || spell.lasting.personal, "say whom {name} is cast at");
        let is_shaped = cast.duration + cast.range > 0 || !cast.with.is_empty();
        ensure!(
            !is_shaped || magic.kind_of(name).arts.is_some(),
            "{} magic cannot be shaped; leave out --duration, --range and --with",
            spell.kind
        );
        ensure!(cast.ceremony.is_none() || magic.ceremony.is_some(), "these rules have no ceremony");
        ensure!(!cast.unseen || !rules.checks.grades.is_empty(), "these rules have no grades; use --modifier");

        ensure!(
            cast.their_luck.is_none() || (spell.resisted.is_some() && !cast.willing),
            "{name} is not resisted; leave out --their-luck"
        );
        let first = self.aim(name, cast.on.as_deref(), target)?;
        let mut with: Vec<Aim> = Vec::new();
        for typed in &mut cast.with {
            let other = known_spell(typed, sheet, rules)?;
            ensure!(magic.spells[other].kind == spell.kind, "{other} is not {} magic, as {name} is", spell.kind);
            ensure!(other != name && with.iter().all(|it| it.spell != other), "{other} is named twice");
            // --on is for the first spell that can use it.
            let on = cast.on.as_deref().filter(|_| first.on.is_none() && with.iter().all(|it| it.on.is_none()));
            with.push(self.aim(other, on, target)?);
        }
        let is_aimed = first.on.is_some() || with.iter().any(|it| it.on.is_some());
        ensure!(cast.on.is_none() || is_aimed, "{name} is not cast on any one thing; leave out --on");
        Ok(Casting {
            with,
            boost: cast.boost,
            duration: cast.duration,
            range: cast.range,
            ceremony: cast.ceremony.unwrap_or(0),
            modifier: cast.modifier,
            harder: cast.unseen.into(),
            own: cast.own,
            luck: [self.luck(cast.luck)?, self.luck(cast.their_luck)?],
            willing: cast.willing,
            site: site(cast.location.as_deref(), &profile, rules)?,
            distance: cast.distance.as_deref().map(str::parse).transpose()?,
            lasts: cast.lasting.as_ref().map(|span| rules.units.parse(span)).transpose()?,
            ..Casting::of(first, points(cast.points, name, sheet, rules)?)
        })
    }

    fn counter_spell(&self, id: Id) -> Result<Name> {
        let counters = |spell: &Name| self.rules.magic.spells[*spell].instant.as_ref().is_some_and(|it| it.counters);
        let spell = repertoire(self.sheet(id), self.rules).find(counters);
        spell.ok_or_else(|| fault!("{} knows no spell that can be cast in answer to another", self.world.name(id)))
    }
}
