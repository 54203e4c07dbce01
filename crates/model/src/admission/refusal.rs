//! Reads a quota's refusal out of the server's message, whatever a webhook or a controller has put before it.

use crate::quantity::{Amounts, Quantity};
use crate::text::Text;

#[derive(Clone, Debug, PartialEq)]
pub struct QuotaRefusal {
    /// A cluster quota and a project's own ResourceQuota refuse in the same words.
    pub quota: Text,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// What was asked of each resource that has no room.
    Exceeded(Amounts),
    /// The figures that some container does not state.
    Unstated(Vec<Text>),
    StatusUnknown,
}

impl QuotaRefusal {
    pub fn parse(message: &str) -> Option<Self> {
        let after = |start: &str, end: &str| message.split_once(start)?.1.split_once(end);
        let exceeded = after("exceeded quota: ", ", requested: ").and_then(|(quota, rest)| {
            let amount = |pair: &str| {
                pair.split_once('=')
                    .and_then(|(name, amount)| Some((Text::from(name), Quantity::parse_uncapped(amount).ok()?)))
            };
            Some((quota, Cause::Exceeded(rest.split_once(", used: ")?.0.split(',').filter_map(amount).collect())))
        });
        let unstated = || {
            let (quota, rest) = after("failed quota: ", ": must specify ")?;
            Some((
                quota,
                Cause::Unstated(rest.split("; ").filter_map(|part| part.split(' ').next()).map(Text::from).collect()),
            ))
        };
        let unknown = || Some((after("status unknown for quota: ", ",")?.0, Cause::StatusUnknown));
        exceeded.or_else(unstated).or_else(unknown).map(|(quota, cause)| Self { quota: quota.into(), cause })
    }
}
