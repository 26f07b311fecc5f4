//! The amounts at the nodes, cell by cell, before it is settled what each one limits.

use foldhash::HashMap;

use super::arcs::Arcs;
use super::choose::Chosen;
use super::scaled::{Found, Scaled, is_unlimited, no_number};
use super::strips::owners;
use crate::refusal::Refusal;
use crate::table::cells::{At, Relation, Sheet, Sign};
use crate::table::layout::{Amounts, Part, Role, typed_role};
use crate::table::names::Names;
use crate::table::settings::{Settings, ask, choice, literal};
use crate::text::quoted;

#[derive(Default)]
pub struct Entries<'p> {
    pub strips: Vec<Strip<'p>>,
    pub list: Vec<Entry>,
    /// The cells of a margin that hold nothing.
    pub blanks: Vec<Entry>,
    /// One for each of `list`. A cost is in `costs` instead.
    pub amounts: Scaled,
    pub costs: Scaled,
}

pub struct Strip<'p> {
    pub part: &'p Part,
    pub amounts: &'p Amounts,
    /// The line that holds the nodes' names.
    pub names: Option<u32>,
    pub has_negative: bool,
    pub has_positive: bool,
    /// How a refusal calls it.
    pub called: String,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub node: u32,
    pub role: Role,
    pub relation: Option<Relation>,
    pub strip: usize,
    pub at: At,
}

impl<'p> Entries<'p> {
    pub fn read(chosen: &'p Chosen, arcs: &mut Arcs, settings: &Settings) -> Result<Self, Refusal> {
        let mut entries = Self::default();
        let mut unknown = None;
        for (part, amounts) in
            chosen.all().flat_map(|part| part.amounts.iter().map(move |it| (part, it)))
        {
            let Some(owners) = owners(part, amounts, chosen, arcs)? else { continue };
            if amounts.role == Role::Unknown {
                unknown.get_or_insert((part, amounts));
                continue;
            }
            part.trouble.clone().map_or(Ok(()), Err)?;
            let (names, called) = (owners.line, quoted(&amounts.title));
            entries.strips.push(Strip {
                part,
                amounts,
                names,
                called,
                has_negative: false,
                has_positive: false,
            });
            let first = entries.list.len();
            for (&along, node) in amounts.strip.along.iter().zip(owners.nodes) {
                entries.add(along, node, settings)?;
            }
            if amounts.adds_up {
                entries.add_up(first)?;
            }
        }
        entries.refuse_repeats(&arcs.names)?;
        // Unexplained numbers beside the nodes' names may be just what the costs lack.
        let is_complete = entries.has(Role::Supply) && entries.has(Role::Demand)
            || entries.strips.iter().any(|strip| strip.has_negative);
        let may_lack = !is_complete
            && settings.question.is_none()
            && chosen.networks.iter().any(needs_amounts);
        match unknown {
            Some((part, amounts)) if may_lack => Err(what_is(part, amounts)),
            _ => Ok(entries),
        }
    }

    /// Each entry with its amount. `None` is unlimited.
    pub fn iter(&self) -> impl Iterator<Item = (Entry, Option<i64>)> + Clone {
        self.list.iter().enumerate().map(|(place, &entry)| match entry.role {
            Role::Cost => (entry, self.costs.get(place, None)),
            _ => (entry, self.amounts.get(place, None)),
        })
    }

    /// The entries that are not 0.
    pub fn nonzero(&self) -> impl Iterator<Item = Entry> + Clone {
        self.iter().filter(|&(_, amount)| amount != Some(0)).map(|(entry, _)| entry)
    }

    pub fn has(&self, role: Role) -> bool {
        self.nonzero().any(|entry| entry.role == role)
    }

    /// Whether supplies and demands share a column.
    pub fn are_signed(&self) -> bool {
        self.has(Role::Balance) || self.strips.iter().any(|strip| strip.has_negative)
    }

    pub fn sheet(&self, entry: Entry) -> &Sheet {
        &self.strips[entry.strip].part.grid.sheet
    }

    /// Reads a cell of the last strip.
    fn add(&mut self, along: u32, node: Option<u32>, settings: &Settings) -> Result<(), Refusal> {
        let place = self.strips.len() - 1;
        let Strip { part, amounts, called, has_negative, has_positive, .. } =
            &mut self.strips[place];
        let (sheet, strip) = (&part.grid.sheet, &amounts.strip);
        let at = strip.at(along, strip.values);
        let scaled = if amounts.role == Role::Cost { &mut self.costs } else { &mut self.amounts };
        let found = match amounts.role {
            Role::Limit if is_unlimited(sheet, at, settings) => Found::Sign(Sign::Infinite),
            _ => scaled.read(sheet, at, called, settings)?,
        };
        let written =
            strip.relations.and_then(|line| Relation::of(sheet.text_at(strip.at(along, line))));
        let relation = written.or(amounts.relation);
        let mut entry = match (node, found) {
            (Some(node), _) => Entry { node, role: amounts.role, relation, strip: place, at },
            (None, Found::Number(..)) => {
                let message = format!(
                    "expected a name beside this {called}, found none; add it, or remove the number"
                );
                return Err(sheet.refuse(at, message));
            }
            (None, _) => return Ok(()),
        };
        match (amounts.role, found) {
            (_, Found::Empty) if amounts.end.is_some() && !amounts.repeats => {
                self.blanks.push(entry);
                return Ok(());
            }
            (_, Found::Empty | Found::Sign(Sign::Nothing))
            | (Role::Typed(_), Found::Number(0, _)) => return Ok(()),
            (Role::Typed(types), _) => entry.role = role_at(sheet, strip.at(along, types))?,
            _ => {}
        }
        scaled.pad(self.list.len(), None);
        match found {
            Found::Number(units, places) => {
                *has_negative |= units < 0;
                *has_positive |= units > 0;
                scaled.push(units, places, sheet, at)?;
            }
            Found::Sign(Sign::Infinite) if matches!(entry.role, Role::Supply | Role::Limit) => {
                scaled.push_none()
            }
            _ => return Err(no_number(sheet, at, called)),
        }
        self.list.push(entry);
        Ok(())
    }

    /// Leaves one entry for each node among those from `first` on.
    fn add_up(&mut self, first: usize) -> Result<(), Refusal> {
        let mut places = HashMap::default();
        for (entry, old_place) in self.list.split_off(first).into_iter().zip(first..) {
            let amount = self.amounts.get(old_place, None);
            let place = *places.entry(entry.node).or_insert(self.list.len());
            if place == self.list.len() {
                self.list.push(entry);
                self.amounts.set(place, amount, None);
            } else {
                let sheet = &self.strips[entry.strip].part.grid.sheet;
                self.amounts.add(place, amount.unwrap_or(0), sheet, entry.at)?;
            }
        }
        self.amounts.truncate(self.list.len());
        Ok(())
    }

    /// An amount may be given again in another table, or on each of a node's arcs, but must not differ.
    fn refuse_repeats(&self, names: &Names) -> Result<(), Refusal> {
        let mut seen = HashMap::default();
        for (entry, amount) in self.iter() {
            // Limits may be on either side of a node, or hold together.
            let own_strip = Some(entry.strip).filter(|_| entry.role == Role::Limit);
            let bound = self.strips[entry.strip].amounts.relation.map(|it| it == Relation::AtLeast);
            let key = (entry.node, entry.role.key(), bound, own_strip);
            let Some((earlier, its_amount)) = seen.insert(key, (entry, amount)) else { continue };
            let is_twice =
                earlier.strip == entry.strip && !self.strips[entry.strip].amounts.repeats;
            if its_amount != amount || is_twice {
                return Err(self.repeated(
                    earlier,
                    entry,
                    &quoted(&names.list[entry.node as usize]),
                ));
            }
        }
        Ok(())
    }

    fn repeated(&self, earlier: Entry, entry: Entry, name: &str) -> Refusal {
        let (first, second, what) =
            (self.sheet(earlier), self.sheet(entry), &self.strips[entry.strip].called);
        if first.file != second.file {
            let doubt = format!(
                "two sets of tables fit: {} and {} both give {name} its {what}",
                first.called(),
                second.called()
            );
            let line = format!(
                "files = [{}]  # or {}; with the arcs and every other file that belongs",
                literal(&first.file),
                literal(&second.file)
            );
            return ask(doubt, &[line]);
        }
        let message = format!(
            "expected one {what} for {name}, found another in cell {}; flowd solves one commodity at a time, so keep one or add them up",
            first.reference(earlier.at)
        );
        second.refuse(entry.at, message)
    }
}

fn needs_amounts(part: &Part) -> bool {
    part.has_costs() || !part.has_capacities()
}

fn role_at(sheet: &Sheet, at: At) -> Result<Role, Refusal> {
    let word = sheet.text_at(at);
    let message = || format!("expected `supply` or `demand`, found {}; correct it", quoted(word));
    typed_role(word).ok_or_else(|| sheet.refuse(at, message()))
}

fn what_is(part: &Part, amounts: &Amounts) -> Refusal {
    let title = [&*amounts.title];
    let doubt = format!("nothing says what the numbers under {} are", quoted(&amounts.title));
    let is_of_shops = typed_role(&part.grid.columns[0].title) == Some(Role::Demand);
    let mut keys = ["columns.supply", "columns.demand"];
    keys.rotate_left(usize::from(is_of_shops));
    let mut lines = vec![choice(keys[0], title)];
    let other_keys = [keys[1], "columns.balance", "columns.capacity", "ignore"];
    lines.extend(other_keys.map(|key| format!("# or {}", choice(key, title))));
    let at = At { column: amounts.strip.values, ..part.grid.corners()[0] };
    part.grid.sheet.locate(at, ask(doubt, &lines))
}
