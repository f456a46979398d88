//! What the values of a survival status column mean, and the plain forms in which names are compared.

/// Phrases are compared in lower case, without spaces or punctuation.
const DEATH: &str = "dead deceased died death expired dod deadofdisease diedofdisease \
    deadwithtumor deadwithtumour deadwithdisease event";
const OTHER_DEATH: &str = "doc deadofothercause deadofothercauses diedofothercause \
    diedofothercauses deadtumorfree deadtumourfree";
const PROGRESSION: &str = "recurred recurrence recurredprogressed progressed progression relapse \
    relapsed metastasis";
const NO_EVENT: &str = "alive living survived censored censor noevent ned noevidenceofdisease \
    diseasefree tumorfree tumourfree progressionfree recurrencefree relapsefree eventfree \
    norecurrence notrecurred norelapse noprogression nometastasis aliveordeadtumorfree \
    aliveordeadtumourfree losttofollowup";
const ALIVE_WITH_DISEASE: &str = "awd alivewithdisease alivewithtumor alivewithtumour";

/// Parts of column names for which "yes" or 1 may well mean that nothing happened.
const REVERSING_NAMES: &str = "cens cnsr alive living survived survivor free";
const PROGRESSION_NAMES: &str = "dfs dfi pfs pfi rfs efs dmfs free recur relaps progress";
const DISEASE_SPECIFIC_NAMES: &str = "dss css specific";

/// Whether `label` in the column `name` says that the event happened. `None` if it is unclear.
pub fn is_event(name: &str, label: &str) -> Option<bool> {
    let (name, legend) = split_legend(name);
    let entries = legend.split([',', ';', '/']).filter_map(|entry| {
        let (left, right) = entry.split_once('=')?;
        let (left, right) = (squash(left), squash(right));
        Some(if right.len() < left.len() { (right, left) } else { (left, right) })
    });
    let entries: Vec<(String, String)> = entries.collect();
    let is_code = label.parse::<u8>().is_ok();
    match (entries.iter().find(|(code, _)| *code == squash(label)), &entries[..]) {
        (Some((_, phrase)), _) => meaning(name, phrase),
        (None, [(_, phrase)]) if is_code => meaning(name, phrase).map(|is_event| !is_event),
        (None, [_, _, ..]) if is_code => None,
        _ => meaning(name, label),
    }
}

/// A column's name, and the key to its codes in a name such as `status (0=dead, 1=alive)`.
pub fn split_legend(name: &str) -> (&str, &str) {
    match name.split_once(['(', '[', ':']) {
        Some(parts) if parts.1.contains('=') => parts,
        _ if name.contains('=') => name.split_once(' ').unwrap_or((name, "")),
        _ => (name, ""),
    }
}

fn meaning(name: &str, label: &str) -> Option<bool> {
    let name = squash(name);
    let named = |parts: &str| parts.split(' ').any(|part| name.contains(part));
    let code = label.split_once(':').map_or(label, |(code, _)| code);
    let among = |phrases: &str| is_phrase(label, phrases);

    if among(NO_EVENT) {
        Some(false)
    } else if among(DEATH) || among(PROGRESSION) {
        Some(true)
    } else if among(OTHER_DEATH) && !named(PROGRESSION_NAMES) {
        Some(!named(DISEASE_SPECIFIC_NAMES))
    } else if among(ALIVE_WITH_DISEASE) {
        Some(named(PROGRESSION_NAMES))
    } else if named(REVERSING_NAMES) && !name.ends_with("event") {
        None
    } else {
        match code.trim().to_lowercase().as_str() {
            "1" | "yes" | "y" | "true" | "t" => Some(true),
            "0" | "no" | "n" | "false" | "f" => Some(false),
            _ => None,
        }
    }
}

/// Whether `label` tells of a relapse, and so not of whether the patient died.
pub fn is_progression(label: &str) -> bool {
    is_phrase(label, PROGRESSION)
}

pub fn is_death(label: &str) -> bool {
    is_phrase(label, DEATH) && squash(label) != "event"
}

fn is_phrase(label: &str, phrases: &str) -> bool {
    // cBioPortal writes both a code and its meaning, as in "1:DECEASED".
    let phrase = squash(label.split_once(':').map_or(label, |(_, phrase)| phrase));
    phrases.split(' ').any(|known| known == phrase)
}

/// Whether `label` says that a status is not known.
pub fn is_unknown(label: &str) -> bool {
    let unknown = ["", "unknown", "unk", "notreported", "notavailable", "missing", "nd"];
    unknown.contains(&squash(label).as_str())
}

/// `text` in lower case, with only its letters and digits.
pub fn squash(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of a name in lower case: `daysToLast.followup` has four.
pub fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for letter in name.chars() {
        if after_lowercase && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        after_lowercase = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
