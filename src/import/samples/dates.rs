//! Columns of dates, and whether they start with the day or the month.

use foldhash::HashMap;
use jiff::civil::Date;

use super::RawColumn;
use crate::data::Notice;
use crate::error::{Error, Result};
use crate::import::names;
use crate::import::review::{Decision, Reviewer};
use crate::import::text::date::{self, Order};

const ORDERS: [(Order, &str); 2] =
    [(Order::DayFirst, "day-first"), (Order::MonthFirst, "month-first")];

/// The values of a column of dates, or the question that must be answered first.
pub type DateValues = Result<Vec<Option<Date>>>;
/// By the name of the column.
pub type Dates = HashMap<String, DateValues>;

fn read_date(column: &RawColumn, text: &str, order: Order) -> Option<Date> {
    let is_named = |_: &Date| names::has_word(&column.name, "date dob dod");
    date::parse(text, order).or_else(|| date::parse_number(text).filter(is_named))
}

fn fits(column: &RawColumn, order: Order) -> usize {
    column.present().filter(|text| read_date(column, text, order).is_some()).count()
}

/// How many cells are dates in the order that fits best.
pub fn count_dates(column: &RawColumn) -> usize {
    fits(column, Order::DayFirst).max(fits(column, Order::MonthFirst))
}

/// The order that the user chose for a column, or that its dates show.
pub fn shown_order(column: &RawColumn, reviewer: &Reviewer) -> Option<&'static str> {
    let choice = reviewer.choice(&format!("dates:{}", column.name));
    let [day_first, month_first] = ORDERS.map(|(order, _)| fits(column, order));
    let shown =
        (day_first != month_first).then_some(ORDERS[usize::from(month_first > day_first)].1);
    ORDERS.iter().map(|order| order.1).find(|&order| Some(order) == choice).or(shown)
}

pub fn read_dates(
    column: &RawColumn,
    sheet_order: Option<&'static str>,
    reviewer: &mut Reviewer,
) -> Result<DateValues> {
    let name = &column.name;
    let differs = |text: &&str| {
        read_date(column, text, Order::DayFirst) != read_date(column, text, Order::MonthFirst)
    };
    let mut order = Order::DayFirst;
    if let Some(example) = column.present().find(differs) {
        let question = format!("In \"{name}\", does {example} start with the day or the month?");
        let decision = Decision::on_column("dates", name, &question)
            .or(ORDERS[0].1, "The day")
            .or(ORDERS[1].1, "The month")
            .guess(shown_order(column, reviewer).or(sheet_order));
        match reviewer.decide(decision)? {
            Some(chosen) => order = ORDERS[usize::from(chosen == ORDERS[1].1)].0,
            None => {
                return Ok(Err(Error::Input(format!(
                    "{question} Choose the order (dates:{name})."
                ))));
            }
        }
    }
    let lost = column.present().filter(|text| read_date(column, text, order).is_none());
    let text = format!("Not dates, and read as missing in \"{name}\"");
    reviewer.list(Notice::warning, &text, "value", lost.map(Into::into).collect());
    Ok(Ok(column.cells.iter().map(|text| read_date(column, text, order)).collect()))
}
